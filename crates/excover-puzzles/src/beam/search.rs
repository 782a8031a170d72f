//! The rounds of the beam search, one board at a time.

use std::collections::BinaryHeap;

use excover::OptionId;
use excover::plan::Effort;
use rustc_hash::FxHashSet;

use super::board::{PartialTiling, mix, rare_kinds};
use super::moves::Moves;

/// The boards that the first round keeps of each level. Each round keeps half as many again as the one before.
const FIRST_WIDTH: usize = 4;
/// Scores are in this many parts of a unit of roughness. The last part is noise, which breaks ties.
const UNIT: i64 = 16;
/// A move that adds this much more roughness than another counts as half as good a fit. If all fits counted the same,
/// the heptominoes would not be solved in twenty times as long.
const HALF_AS_GOOD: f64 = 7.0;
/// The roughness that is accepted to be rid of a piece that fits half as often as another. From 7 to 14, the
/// heptominoes and the partridge puzzles of orders 9 and 10 all gain.
const AWKWARD_BONUS: f64 = 14.0;
/// About the bytes of a child that has been among the best of its level, with those that it has pushed out.
const CHILD_BYTES: usize = 200;

pub(super) enum Step {
    Working,
    Solution(Vec<OptionId>),
    /// A round has kept all boards, so there is nothing more to find.
    Exhausted,
}

/// A board that has not been made yet. The lowest score is the best.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Child {
    score: i64,
    /// The same for the same open cells and pieces, however they were reached.
    hash: u64,
    /// The place of its parent in the level before, and the move from there.
    parent: u32,
    number: u32,
}

/// How well a kind fits: the sum of the quality of its moves, and the boards on which it had the chance.
#[derive(Clone, Copy)]
struct Record {
    fits: f64,
    chances: f64,
}

pub(super) struct Beam {
    /// The board that has the forced moves, which are those of fixed pieces.
    start: PartialTiling,
    forced: Vec<u32>,
    rare_kinds: Vec<usize>,
    records: Vec<Record>,
    /// What using a copy of each kind takes off the score in this round.
    bonuses: Vec<i64>,
    width: usize,
    memory: usize,
    salt: u64,
    /// Whether this round has dropped a board.
    has_dropped: bool,
    /// The parent and the move of each board of this round, level by level.
    history: Vec<Vec<[u32; 2]>>,
    /// The boards of the level before, and those of this level that are made and that still wait.
    parents: Vec<PartialTiling>,
    boards: Vec<PartialTiling>,
    waiting: Vec<Child>,
    /// The best children so far, with the worst on top, and the hashes of all that were ever among them.
    best: BinaryHeap<Child>,
    met: FxHashSet<u64>,
}

/// The exponent and the fraction of a float's bits are close to its logarithm. Unlike the library's functions, these two
/// give the same on every machine.
fn rough_log2(number: f64) -> f64 {
    number.to_bits() as f64 / (1u64 << 52) as f64 - 1023.0
}

fn rough_exp2(exponent: f64) -> f64 {
    f64::from_bits(((exponent.clamp(-500.0, 500.0) + 1023.0) * (1u64 << 52) as f64) as u64)
}

impl Beam {
    pub fn new(moves: &Moves, seed: u64, memory: usize) -> Self {
        let (mut start, mut forced) = (PartialTiling::empty(moves), Vec::new());
        for groups in &moves.groups {
            if let [group] = &groups[..]
                && let [[kind, number]] = group.moves[..]
                && start.has_left(moves, kind as usize)
                && start.fits(moves, number)
            {
                start.play(moves, number);
                forced.push(number);
            }
        }
        let mut beam = Self {
            start,
            forced,
            rare_kinds: rare_kinds(moves),
            records: vec![Record { fits: 1e-3, chances: 1e-3 }; moves.kinds.len()],
            bonuses: Vec::new(),
            width: FIRST_WIDTH,
            memory,
            salt: seed,
            has_dropped: false,
            history: Vec::new(),
            parents: Vec::new(),
            boards: Vec::new(),
            waiting: Vec::new(),
            best: BinaryHeap::new(),
            met: FxHashSet::default(),
        };
        beam.begin_round();
        beam
    }

    fn begin_round(&mut self) {
        let bonus = |record: &Record| (-AWKWARD_BONUS * rough_log2(record.fits / record.chances)) as i64;
        self.bonuses = self.records.iter().map(bonus).collect();
        self.salt = mix(self.salt);
        self.has_dropped = false;
        self.history.clear();
        self.parents = vec![self.start.clone()];
        self.boards.clear();
        self.waiting.push(Child::default());
    }

    /// Makes one board and scores its children, or goes on to the next level or round.
    pub fn step(&mut self, moves: &Moves, effort: &mut Effort) -> Step {
        effort.ticks += 400 + self.start.bytes() as u64;
        let Some(child) = self.waiting.pop() else { return self.end_level(moves) };
        let mut board = self.parents[child.parent as usize].clone();
        if let Some(level) = self.history.last_mut() {
            board.play(moves, child.number);
            level.push([child.parent, child.number]);
        }
        effort.nodes += 1;
        let step = if board.is_solved() { Step::Solution(self.latest_options(moves)) } else { Step::Working };
        self.score_children(moves, &mut board, child, &mut effort.ticks);
        self.boards.push(board);
        step
    }

    fn end_level(&mut self, moves: &Moves) -> Step {
        self.met.clear();
        if !self.best.is_empty() {
            self.waiting = std::mem::take(&mut self.best).into_vec();
            self.parents = std::mem::take(&mut self.boards);
            self.history.push(Vec::with_capacity(self.waiting.len()));
            return Step::Working;
        }
        if !self.has_dropped {
            return Step::Exhausted;
        }
        let cells = moves.neighbors.len();
        let most_copies = moves.kinds.iter().map(|kind| (cells / kind.size as usize).min(kind.copies.max as usize));
        let levels = most_copies.sum::<usize>().min(cells);
        let widest = (self.memory / (2 * self.start.bytes() + CHILD_BYTES + size_of::<[u32; 2]>() * levels)).max(2);
        let is_widest = self.width == widest;
        self.width = (self.width + self.width / 2).min(widest);
        self.begin_round();
        if is_widest {
            // Memory allows no wider round, so it must differ from the last in more than its ties.
            for (bonus, kind) in self.bonuses.iter_mut().zip(0..) {
                *bonus += (mix(self.salt ^ kind) >> 32) as i64 % AWKWARD_BONUS as i64;
            }
        }
        Step::Working
    }

    fn score_children(&mut self, moves: &Moves, board: &mut PartialTiling, own: Child, ticks: &mut u64) {
        let numbers = board.fewest_moves(moves, &self.rare_kinds, ticks);
        // Every round has the same say in the records, however wide it is.
        let weight = 1.0 / self.width as f64;
        for (kind, record) in self.records.iter_mut().enumerate() {
            if !numbers.is_empty() && board.has_left(moves, kind) {
                record.chances += weight;
            }
        }
        for number in numbers {
            let (kind, size) = (moves.moves[number as usize].kind as usize, moves.moves[number as usize].size);
            let roughness = board.added_roughness(moves, number);
            self.records[kind].fits += weight * rough_exp2(-roughness as f64 / HALF_AS_GOOD);
            *ticks += 100 + 5 * u64::from(size) * (moves.sides * moves.sides) as u64;
            let hash = own.hash.wrapping_add(board.hash_change(moves, number));
            let noise = (mix(hash ^ self.salt) >> 32) as i64 % UNIT;
            let score = UNIT * (own.score.div_euclid(UNIT) + roughness - self.bonuses[kind]) + noise;
            self.offer(Child { score, hash, parent: self.boards.len() as u32, number });
        }
    }

    fn offer(&mut self, child: Child) {
        let is_full = self.best.len() == self.width;
        self.has_dropped |= is_full;
        if is_full && self.best.peek().is_some_and(|worst| *worst <= child) || !self.met.insert(child.hash) {
            return;
        }
        if is_full {
            self.best.pop();
        }
        self.best.push(child);
    }

    /// The options of the board that was made last.
    fn latest_options(&self, moves: &Moves) -> Vec<OptionId> {
        let (mut numbers, mut place) = (self.forced.clone(), self.boards.len());
        for level in self.history.iter().rev() {
            let [parent, number] = level[place];
            numbers.push(number);
            place = parent as usize;
        }
        numbers.into_iter().filter_map(|number| moves.moves[number as usize].option).collect()
    }
}
