//! Depth-first search over the filters. It guesses in the cells that have been in conflicts, for the candidates they have.

use excover::{Control, Stop};

use super::{Conflict, Domains, Network, is_single, knob};
use crate::sudoku::kernel::Job;
use crate::sudoku::{Grid, Rules};

/// The filters that run between two checks of the limits, which is about a millisecond.
const RUNS_PER_CHECK: u64 = 16_384;
/// The work that one run of a filter counts as. Some 150 units of work take a microsecond.
const WORK_PER_RUN: u64 = 8;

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

/// The state of one search, which can be used again for the next. Its course depends on the puzzle alone.
#[derive(Clone, Debug)]
pub(crate) struct Propagator {
    domains: Domains,
    cells: usize,
    /// The filters that have to run, as a bit set.
    pending: Vec<u64>,
    /// The candidates before each guess whose other side is still to be tried, one grid after another.
    saved: Vec<u32>,
    /// The cell and the digit of each such guess.
    guesses: Vec<(u16, u32)>,
    /// How much each cell has had to do with conflicts, and what the next conflict adds.
    weights: Vec<f32>,
    bump: f32,
    /// Whether the present node is used up, as a solution or a conflict.
    must_backtrack: bool,
    /// The nodes: one for the puzzle itself, and one for each side of each guess.
    pub nodes: u64,
    /// How often a filter has run.
    runs: u64,
    next_check: u64,
    k: [f32; 6],
    last: u16,
}

impl Propagator {
    pub fn new() -> Self {
        let (pending, saved, guesses, weights) = Default::default();
        let domains = Domains::new(&[]);
        let k = [
            knob("DECAY", 10) as f32 / 1000.0,
            knob("BF", 10) as f32 / 10.0,
            knob("BG", 10) as f32 / 10.0,
            knob("POW", 10) as f32 / 10.0,
            knob("INIT", 10) as f32 / 10.0,
            knob("VAL", 0) as f32,
        ];
        Self {
            domains,
            cells: 0,
            pending,
            saved,
            guesses,
            weights,
            bump: 1.0,
            must_backtrack: true,
            nodes: 0,
            runs: 0,
            next_check: 0,
            k,
            last: 0,
        }
    }

    /// Begins the search of a puzzle that fits the rules.
    pub fn start(&mut self, rules: &Rules, job: Job) {
        let network = rules.network();
        self.cells = rules.allowed.len();
        self.weights.clear();
        self.weights.resize(self.cells, 0.0);
        for filter in &network.filters {
            let share = self.k[4] / (filter.cells.len() * filter.cells.len()) as f32;
            filter.cells().for_each(|cell| self.weights[cell] += share);
        }
        self.bump = 1.0;
        self.restart(rules, job, None);
    }

    /// Begins another search with the weights that the last has left. `allowed` may take candidates from any cells.
    pub fn restart(&mut self, rules: &Rules, job: Job, allowed: Option<&[u32]>) {
        let filters = rules.network().filters.len();
        self.saved.clear();
        self.guesses.clear();
        self.pending.clear();
        self.pending.resize(filters.div_ceil(64), 0);
        (0..filters).for_each(|filter| self.pending[filter / 64] |= 1 << (filter % 64));
        (self.nodes, self.runs, self.next_check) = (1, 0, 0);
        self.domains.changed.clear();
        self.must_backtrack = false;
        for cell in rules.cells() {
            let given = job.puzzle.cells()[cell];
            let banned = job.ban.filter(|ban| ban.cell == cell).map_or(0, |ban| 1 << (ban.digit - 1));
            let digits = rules.allowed[cell] & !banned & if given == 0 { u32::MAX } else { 1 << (given - 1) };
            let digits = digits & allowed.map_or(u32::MAX, |allowed| allowed[cell]);
            self.domains.digits[cell] = digits;
            self.domains.changed.extend(is_single(digits).then_some((cell as u16, true)));
            self.must_backtrack |= digits == 0;
        }
    }

    /// Goes on to the next solution, unless the nodes of the whole search pass `budget` before it.
    pub fn advance(&mut self, rules: &Rules, budget: u64, control: &Control) -> Result<Outcome, Stop> {
        let network = rules.network();
        loop {
            if self.must_backtrack {
                let Some((cell, digit)) = self.guesses.pop() else { return Ok(Outcome::Finished) };
                let start = self.saved.len() - self.cells;
                self.domains.digits[..self.cells].copy_from_slice(&self.saved[start..]);
                self.saved.truncate(start);
                self.domains.changed.clear();
                self.pending.fill(0);
                self.enter(cell, !digit);
            }
            if self.nodes > budget {
                return Ok(Outcome::Paused);
            }
            if self.runs >= self.next_check {
                self.next_check = self.runs + RUNS_PER_CHECK;
                control.check(0)?;
            }
            self.must_backtrack = true;
            if self.propagate(network).is_ok() {
                let Some(cell) = self.choose_cell() else { return Ok(Outcome::Found) };
                let digits = self.domains.get(cell);
                let digit = match self.k[5] as usize {
                    0 => digits & digits.wrapping_neg(),
                    1 => 1 << digits.ilog2(),
                    _ => {
                        let mut d = digits;
                        for _ in 0..digits.count_ones() / 2 {
                            d &= d - 1;
                        }
                        digits ^ d
                    }
                };
                self.saved.extend_from_slice(&self.domains.digits[..self.cells]);
                self.guesses.push((cell, digit));
                self.enter(cell, digit);
            }
        }
    }

    /// Makes a node in which a cell keeps some of its candidates, but not all.
    fn enter(&mut self, cell: u16, digits: u32) {
        self.nodes += 1;
        self.last = cell;
        self.must_backtrack = self.domains.keep(cell, digits).is_err();
        debug_assert!(!self.must_backtrack);
    }

    /// The work so far, in the generator's unit.
    pub fn work(&self) -> u64 {
        WORK_PER_RUN * (self.runs + self.cells as u64)
    }

    /// The solution that the search is at.
    pub fn solution(&self, size: usize) -> Grid {
        let mut grid = Grid::blank(size);
        let digit = |set: u32| (u32::BITS - set.leading_zeros()) as u8;
        grid.cells_mut().iter_mut().zip(self.domains.digits.iter()).for_each(|(cell, &set)| *cell = digit(set));
        grid
    }

    /// Takes each placed digit from its peers and runs the filters of each changed cell, until nothing changes.
    fn propagate(&mut self, network: &Network) -> Result<(), Conflict> {
        loop {
            while let Some((cell, is_placed)) = self.domains.changed.pop() {
                network.watchers[usize::from(cell)].iter().for_each(|&(word, filters)| self.pending[word] |= filters);
                if is_placed {
                    let others = !self.domains.get(cell);
                    for &peer in &network.peers[usize::from(cell)] {
                        self.domains.keep(peer, others).inspect_err(|_| self.blame(&[cell, peer]))?;
                    }
                }
            }
            let Some(word) = self.pending.iter().position(|&filters| filters != 0) else { return Ok(()) };
            let filter = &network.filters[64 * word + self.pending[word].trailing_zeros() as usize];
            self.pending[word] &= self.pending[word] - 1;
            self.runs += 1;
            filter.narrow(&mut self.domains, true).inspect_err(|_| self.blame(&filter.cells))?;
        }
    }

    fn blame(&mut self, cells: &[u16]) {
        let share = self.k[1] * self.bump / cells.len() as f32;
        cells.iter().for_each(|&cell| self.weights[usize::from(cell)] += share);
        self.weights[usize::from(self.last)] += self.k[2] * self.bump;
        self.bump *= 1.0 + self.k[0];
        if self.bump > 1e20 {
            self.weights.iter_mut().for_each(|weight| *weight = *weight / self.bump + 1e-10);
            self.bump = 1.0;
        }
    }

    /// The cell with the most weight for its candidates, among those with several.
    fn choose_cell(&self) -> Option<u16> {
        let (mut best, mut best_score) = (None, 0.0);
        for (cell, (&digits, &weight)) in (0..).zip(self.domains.digits.iter().zip(&self.weights)) {
            if !is_single(digits) {
                let score = weight / (digits.count_ones() as f32).powf(self.k[3]);
                if score > best_score {
                    (best, best_score) = (Some(cell), score);
                }
            }
        }
        best
    }
}
