//! A whole subtree, searched hundreds of nodes at a time.
//!
//! An engine that looks at one node spends most of its time on branches that the processor can't predict. Here nodes
//! wait on a stack, each as a few words (see [`rules`]). A *round* takes the top 512 and transposes them:
//!
//! ```text
//!             bit 0  bit 1  bit 2                node 0  node 1  node 2 ...
//!   node 0      1      0      0         bit 0      1       0       1        a slice
//!   node 1      0      0      1    =>   bit 1      0       0       1
//!   node 2      1      1      0         bit 2      0       1       0
//! ```
//!
//! Then one pass over the subproblem's entries finds the live options of all 512, a second counts them for each item
//! and picks the item with the fewest, and a third finds the options to take. A node makes all its forced moves at
//! once, or else puts all its children on the stack. The tree is Algorithm X's, but for the order of the visits.

mod moves;
mod round;
mod rules;
mod slice;
mod stack;
mod trail;

use fearless_simd::{Level, Simd, dispatch};
use moves::{Mover, Moves};
use round::{FEW_PLANES, MANY_PLANES, Round};
use rules::Rules;
pub(crate) use rules::Subproblem;
pub(crate) use slice::SLOTS;
use slice::{Slice, WORDS, transpose};
use stack::Stack;
use trail::Trail;

use super::Tally;
use crate::problem::matrix::Matrix;

/// The most options of a subproblem. Far fewer are needed for a batch to pay.
const MAX_OPTIONS: usize = 1 << 15;
/// The most words that the options' masks may take, and the waiting nodes, and the trail.
const MAX_WORDS: usize = 1 << 22;
/// About what a batch takes for each of those words, when its stack and its trail are both full.
const BYTES_PER_WORD: usize = 24;

#[derive(Clone, Debug, Default)]
pub(crate) struct Batch {
    /// `MAX_WORDS`, or fewer if memory is short.
    most_words: usize,
    rules: Rules,
    round: Round,
    mover: Mover,
    stack: Stack,
    forced: Moves,
    children: Moves,
    /// There is a trail only when solutions are listed.
    trail: Option<Trail>,
    /// The depth of the root.
    depth: u32,
    few_planes: bool,
    /// The solutions found and the nodes searched since the batch was loaded.
    pub solutions: u64,
    pub scans: u64,
}

impl Batch {
    pub fn new(bytes: usize) -> Self {
        Self { most_words: (bytes / BYTES_PER_WORD).min(MAX_WORDS), ..Self::default() }
    }

    /// Plans a search of the subproblem. Returns the ticks of a round and of a node, unless it is too large.
    pub fn plan(&mut self, matrix: &Matrix, subproblem: &Subproblem) -> Option<(u64, u64)> {
        self.rules.lay_out(matrix, subproblem);
        let (words, options) = (self.rules.root.len(), subproblem.live.len());
        // An option has its masks, and may be a move of every node of a round.
        let fits = options * (words + SLOTS / 8) <= self.most_words;
        (fits && words * (options + 64 * SLOTS) < MAX_WORDS && options < MAX_OPTIONS)
            .then(|| (self.round_ticks(), 2 * self.move_ticks()))
    }

    fn round_ticks(&self) -> u64 {
        let Rules { root, lanes, size, .. } = &self.rules;
        (500 + 400 * root.len() + 25 * lanes.len() + 8 * size.options + size.tests + 3 * size.counted) as u64
    }

    fn move_ticks(&self) -> u64 {
        5 + 3 * self.rules.root.len() as u64 / 2
    }

    /// Stands at the root of the subproblem planned, which lies at this depth. If `listing`, the useful options are noted.
    pub fn load(&mut self, matrix: &Matrix, subproblem: &Subproblem, depth: u32, listing: bool) {
        self.rules.compile(matrix, subproblem);
        self.round.prepare(&self.rules);
        self.stack.start(&self.rules);
        self.trail = listing.then(|| self.trail.take().unwrap_or_default());
        self.trail.iter_mut().for_each(|trail| trail.start(self.rules.ids.len()));
        let weighed = self.rules.lanes.iter().any(|lane| lane.drop > 0);
        self.few_planes = !weighed && self.rules.columns.iter().all(|column| column.len() <= 1 << FEW_PLANES);
        self.depth = depth;
        self.solutions = 0;
        self.scans = 0;
    }

    pub fn is_finished(&self) -> bool {
        self.stack.len() == 0
    }

    /// When finished and listing: the options that are in no solution.
    pub fn useless(&self) -> impl Iterator<Item = u32> {
        let options = self.rules.ids.iter().zip(self.trail.iter().flat_map(|trail| &trail.useful));
        options.filter(|(_, useful)| !**useful).map(|(&option, _)| option)
    }

    /// Each item that has been a lane, and about how many dead ends it has caused.
    pub fn failures(&self) -> impl Iterator<Item = (u32, u32)> {
        self.rules.lanes.iter().zip(&self.round.failures).map(|(lane, &sample)| (lane.item, WORDS as u32 * sample))
    }

    /// Searches until the tally's ticks reach `until`. Returns false once the subtree turns out too large: for more
    /// than `most` scans, or for the stack.
    pub fn run(&mut self, level: Level, tally: &mut Tally, until: u64, most: u64) -> bool {
        let mut fits = true;
        while tally.ticks < until && !self.is_finished() && fits {
            fits = dispatch!(level, simd => self.advance(simd));
            fits &= self.scans <= most && self.trail.as_ref().is_none_or(|trail| trail.len() <= self.most_words);
            tally.ticks += self.round_ticks() + (self.forced.len() + self.children.len()) as u64 * self.move_ticks();
        }
        self.stack.take_profile(|depth, nodes| tally.count_nodes(self.depth + depth, nodes));
        fits
    }

    /// Searches one round of nodes, unless the stack has no room for their children. Each pass is a function of its
    /// own, which has all registers to itself.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S) -> bool {
        let Self { rules, round, mover, stack, forced, children, .. } = self;
        let count = stack.pop_round(rules);
        let height = stack.len();
        simd.vectorize(
            #[inline(always)]
            || {
                for (nodes, bits) in stack.round.iter().zip(round.bits.as_chunks_mut().0) {
                    transpose(simd, nodes, bits);
                }
            },
        );
        simd.vectorize(
            #[inline(always)]
            || round.find_live(simd, rules),
        );
        match self.few_planes {
            true => simd.vectorize(
                #[inline(always)]
                || round.pick_lanes::<S, FEW_PLANES>(simd, rules, Slice::first(count)),
            ),
            false => simd.vectorize(
                #[inline(always)]
                || round.pick_lanes::<S, MANY_PLANES>(simd, rules, Slice::first(count)),
            ),
        }
        simd.vectorize(
            #[inline(always)]
            || mover.choose(simd, rules, round),
        );
        simd.vectorize(
            #[inline(always)]
            || {
                mover.list(simd, round.forced, forced);
                mover.list(simd, Slice(round.forced.0.map(|word| !word)), children);
            },
        );
        if (height + children.len()) * rules.root.len() > self.most_words {
            return false;
        }
        stack.push_children(rules, children);
        stack.force(rules, forced);
        let mut survivors = [0; SLOTS];
        let survived = stack.push_survivors(rules, &round.forced, &mut survivors);
        if let Some(trail) = &mut self.trail {
            trail.follow(height, children, forced, &survivors[..survived]);
            round.solved.slots().for_each(|slot| trail.note_solution(slot));
        }
        self.scans += count as u64;

        self.solutions += round.solved.0.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
        true
    }
}
