//! Depth-first search over the filters.
//!
//! It guesses at the variable that has been in the most conflicts, for the candidates it has. Deciding which digits a
//! cage holds before where they go makes the trees of hard killers several times smaller, so choices count for more than
//! cells.

use excover::{Control, Stop};
use fearless_simd::{Level, Simd, dispatch};

use super::domains::{Conflict, Domains};
use super::{Filter, Network, Source};
use crate::sudoku::kernel::Job;
use crate::sudoku::{Grid, Rules};

/// The filters that run between two checks of the limits, which is under a millisecond.
const RUNS_PER_CHECK: u64 = 16_384;
/// The work that one run of a filter counts as. Some 150 units of work take a microsecond.
const WORK_PER_RUN: u64 = 8;

// The weights were settled on hard killers and their mirror images. A third or three times of any one makes the trees
// up to twice as large. Letting old conflicts fade, and restarting, made them no smaller.
/// What the cells of a filter share when it fails.
const CONFLICT_WEIGHT: f32 = 3.0;
/// What the last guess gets for a conflict.
const GUESS_WEIGHT: f32 = 2.5;
/// See `choice_weight`.
const CHOICE_WEIGHT: f32 = 0.4;

/// Why a search paused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// It is at a solution.
    Found,
    /// There is no further solution.
    Finished,
    /// It has spent its budget of nodes.
    Paused,
}

/// A guess whose other side is still to be tried.
#[derive(Clone, Copy, Debug)]
struct Guess {
    variable: u16,
    /// The candidate that it kept.
    kept: u32,
    /// That candidate, and the digits that every cell had or lacked together with it. If it leads to no solution, then
    /// by renaming neither do they.
    alike: u32,
}

/// The state of one search, which can be used again for the next. Its course depends on the puzzle alone.
#[derive(Clone, Debug)]
pub(crate) struct Propagator {
    level: Level,
    domains: Domains,
    /// The filters that have to run, as a bit set.
    pending: Vec<[u64; 4]>,
    /// The candidates of all variables before each guess whose other side is still to be tried.
    saved: Vec<u32>,
    guesses: Vec<Guess>,
    /// How many of the guesses have had a solution below them.
    fruitful: usize,
    /// Whether the rules treat all digits alike.
    has_symmetry: bool,
    /// The variable that was narrowed to make the present node.
    last_guessed: u16,
    /// For each variable, how much it has had to do with conflicts.
    weights: Vec<f32>,
    /// Whether the present node is used up, as a solution or a conflict.
    must_backtrack: bool,
    /// The nodes: one for the puzzle itself, and one for each side of each guess.
    pub nodes: u64,
    /// How often a filter has run.
    runs: u64,
    next_check: u64,
    /// What the weight of a cell, and of a choice, is multiplied by for each number of candidates.
    preferences: [[f32; 33]; 2],
}

/// What a filter's choice gets at the start, and for each cell of the filter at each of its conflicts.
fn choice_weight(filter: &Filter) -> f32 {
    if filter.source == Source::Houses { 3.0 * CHOICE_WEIGHT } else { CHOICE_WEIGHT }
}

impl Propagator {
    pub fn new(level: Level) -> Self {
        let (pending, saved, guesses, weights) = Default::default();
        // These use no power function, whose last digit may differ between machines.
        let table =
            |cost: fn(f32) -> f32| std::array::from_fn(|count| if count < 2 { 0.0 } else { 1.0 / cost(count as f32) });
        let preferences = [table(|count| count * count * count.sqrt()), table(|count| count * count)];
        let domains = Domains::new(&[]);
        Self {
            level,
            domains,
            pending,
            saved,
            guesses,
            fruitful: 0,
            has_symmetry: false,
            last_guessed: 0,
            weights,
            must_backtrack: true,
            nodes: 0,
            runs: 0,
            next_check: 0,
            preferences,
        }
    }

    /// Begins the search of a puzzle that fits the rules.
    pub fn start(&mut self, rules: &Rules, job: Job) {
        let network = rules.network();
        self.has_symmetry = rules.treats_digits_alike();
        self.weights.clear();
        self.weights.resize(network.peers.len(), 0.0);
        for filter in &network.filters {
            // Until there are conflicts, the cells of short filters are the most likely to have them.
            let share = 1.0 / (filter.cells.len() * filter.cells.len()) as f32;
            filter.cells().for_each(|cell| self.weights[cell] += share);
            filter.choice().into_iter().for_each(|choice| self.weights[usize::from(choice)] = choice_weight(filter));
        }
        self.restart(rules, job, None);
    }

    /// Begins another search with the weights that the last has left. `allowed` may take candidates from any cells.
    pub fn restart(&mut self, rules: &Rules, job: Job, allowed: Option<&[u32]>) {
        let network = rules.network();
        self.guesses.clear();
        self.fruitful = 0;
        self.pending.clear();
        self.pending.resize(network.blocks, [0; 4]);
        (0..network.filters.len())
            .for_each(|filter| self.pending.as_flattened_mut()[filter / 64] |= 1 << (filter % 64));
        (self.nodes, self.runs, self.next_check, self.last_guessed) = (1, 0, 0, 0);

        let mut start = std::mem::take(&mut self.saved);
        start.clear();
        start.extend(rules.allowed.iter().chain(&network.choices.start));
        job.puzzle.givens().for_each(|given| start[given.cell] &= 1 << (given.digit - 1));
        job.ban.into_iter().for_each(|ban| start[ban.cell] &= !(1 << (ban.digit - 1)));
        start.iter_mut().zip(allowed.unwrap_or_default()).for_each(|(digits, allowed)| *digits &= allowed);
        self.domains.load(&start);
        rules
            .cells()
            .filter(|&cell| start[cell].is_power_of_two())
            .for_each(|cell| self.domains.note_settled(cell as u16));
        self.must_backtrack = rules.cells().any(|cell| start[cell] == 0);
        start.clear();
        self.saved = start;
    }

    /// Goes on to the next solution, unless the nodes of the whole search pass `budget` before it.
    pub fn advance(&mut self, rules: &Rules, budget: u64, control: &Control) -> Result<Outcome, Stop> {
        let network = rules.network();
        dispatch!(self.level, simd => self.search(simd, network, budget, control))
    }

    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, network: &Network, budget: u64, control: &Control) -> Result<Outcome, Stop> {
        let variables = self.weights.len();
        loop {
            if self.must_backtrack {
                let Some(Guess { variable, kept, alike }) = self.guesses.pop() else { return Ok(Outcome::Finished) };
                let start = self.saved.len() - variables;
                self.domains.sets[..variables].copy_from_slice(&self.saved[start..]);
                self.saved.truncate(start);
                self.domains.changes = 0;
                self.pending.fill([0; 4]);
                let is_fruitful = self.guesses.len() < self.fruitful;
                self.fruitful = self.fruitful.min(self.guesses.len());
                self.enter(variable, if is_fruitful { !kept } else { !alike });
                if self.must_backtrack {
                    continue;
                }
            }
            if self.nodes > budget {
                return Ok(Outcome::Paused);
            }
            if self.runs >= self.next_check {
                self.next_check = self.runs + RUNS_PER_CHECK;
                control.check(0)?;
            }
            self.must_backtrack = true;
            if self.propagate(simd, network).is_ok() {
                let Some(variable) = self.choose_variable(network) else {
                    self.fruitful = self.guesses.len();
                    return Ok(Outcome::Found);
                };
                let set = self.domains.get(variable);
                let kept = set & set.wrapping_neg();
                self.saved.extend_from_slice(&self.domains.sets[..variables]);
                let alike = if self.has_symmetry { self.digits_like(kept, network) } else { kept };
                self.guesses.push(Guess { variable, kept, alike });
                self.enter(variable, kept);
            }
        }
    }

    /// The digits that are candidates of just the same cells as `digit`.
    #[inline(always)]
    fn digits_like(&self, digit: u32, network: &Network) -> u32 {
        let cells = &self.domains.sets[..network.choices.first];
        cells.iter().fold(u32::MAX, |alike, &set| alike & if set & digit != 0 { set } else { !set })
    }

    /// Makes a node in which a variable loses some of its candidates, or all.
    fn enter(&mut self, variable: u16, kept: u32) {
        self.nodes += 1;
        self.last_guessed = variable;
        self.must_backtrack = self.domains.keep(variable, kept).is_err();
    }

    /// The work so far, in the generator's unit.
    pub fn work(&self) -> u64 {
        WORK_PER_RUN * (self.runs + self.weights.len() as u64)
    }

    /// The solution that the search is at.
    pub fn solution(&self, size: usize) -> Grid {
        let mut grid = Grid::blank(size);
        let digit = |set: u32| (u32::BITS - set.leading_zeros()) as u8;
        grid.cells_mut().iter_mut().zip(self.domains.sets.iter()).for_each(|(cell, &set)| *cell = digit(set));
        grid
    }

    /// Takes each placed digit from its peers and runs the filters of each changed variable, until nothing changes.
    #[inline(always)]
    fn propagate<S: Simd>(&mut self, simd: S, network: &Network) -> Result<(), Conflict> {
        loop {
            while let Some((variable, is_settled)) = self.domains.pop_change() {
                for (pending, watchers) in
                    self.pending.iter_mut().zip(&network.watchers[usize::from(variable) * network.blocks..])
                {
                    *pending = [
                        pending[0] | watchers[0],
                        pending[1] | watchers[1],
                        pending[2] | watchers[2],
                        pending[3] | watchers[3],
                    ];
                }
                if is_settled {
                    let (digit, peers) = (self.domains.get(variable), &network.peers[usize::from(variable)]);
                    if let Err(peer) = self.domains.take_from_all(peers, digit) {
                        return Err(self.blame(&[variable, peer], network));
                    }
                }
            }
            let pending = self.pending.as_flattened_mut();
            let Some(word) = pending.iter().position(|&filters| filters != 0) else { return Ok(()) };
            let filter = &network.filters[64 * word + pending[word].trailing_zeros() as usize];
            pending[word] &= pending[word] - 1;
            self.runs += 1;
            if filter.narrow(simd, Some(&network.choices), &mut self.domains).is_err() {
                if let Some(choice) = filter.choice() {
                    self.weights[usize::from(choice)] += choice_weight(filter) * filter.cells.len() as f32;
                }
                return Err(self.blame(&filter.cells, network));
            }
        }
    }

    /// Adds to the weights of the cells of a conflict, and of the guess that led to it.
    fn blame(&mut self, cells: &[u16], network: &Network) -> Conflict {
        let (share, guessed) = (CONFLICT_WEIGHT / cells.len() as f32, usize::from(self.last_guessed));
        cells.iter().for_each(|&cell| self.weights[usize::from(cell)] += share);
        self.weights[guessed] += if guessed < network.choices.first { GUESS_WEIGHT } else { 2.0 * GUESS_WEIGHT };
        Conflict
    }

    /// The variable with the most weight for its candidates, among those with several.
    #[inline(always)]
    fn choose_variable(&self, network: &Network) -> Option<u16> {
        let (mut best, mut best_score) = (None, 0.0);
        for (variable, (&set, &weight)) in (0..).zip(self.domains.sets.iter().zip(&self.weights)) {
            let score = weight
                * self.preferences[usize::from(usize::from(variable) >= network.choices.first)]
                    [set.count_ones() as usize];
            if score > best_score {
                (best, best_score) = (Some(variable), score);
            }
        }
        best
    }
}
