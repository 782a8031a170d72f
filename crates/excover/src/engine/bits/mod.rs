//! A bitset that shrinks as the search goes down.
//!
//! A node is a set of live options and a set of open items. Taking an option subtracts its row of conflicts from the
//! first and its items from the second, so secondary items and colours cost nothing at a node. Nearly all nodes lie
//! near the leaves, where few options are left; there the sets are packed into a shorter [`Frame`]. Where it can,
//! the engine hands whole subtrees over to a batch.

mod frame;
mod hand_over;
mod isa;
mod look_ahead;
mod packing;
mod position;
mod scan;
mod tables;
mod walk;
mod weights;

use std::sync::Arc;

use fearless_simd::Simd;
use frame::{Frame, PackScratch};
pub(crate) use hand_over::Batching;
use hand_over::HandOver;
use isa::{Isa, Lanes, with_isa};
use packing::Packing;
pub(crate) use packing::{KINDS, kind_of};
pub(crate) use position::Settled;
pub(crate) use tables::{Tables, Unsuitable};
use walk::Branch;
use weights::Weights;
pub(crate) use weights::{Rule, item_weights};

use super::{Engine, Path, Resume, Step, Tally, Tree};
use crate::{Decision, bitset};

/// What shapes the search tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Strategy {
    pub rule: Rule,
    /// Before branching, look ahead from the items with at most this many options.
    pub look_ahead: u32,
    pub batching: Batching,
}

#[derive(Clone, Debug)]
pub(crate) struct Bits {
    tables: Arc<Tables>,
    strategy: Strategy,
    bounded: bool,
    /// The frame of the current node, the frames around it from the top down, and spare frames to reuse.
    frame: Frame,
    outers: Vec<Frame>,
    spares: Vec<Frame>,
    path: Path<Branch>,
    resume: Resume,
    /// Whether the current node was settled in the outer frame, and what is to be learnt from its subtree.
    just_packed: bool,
    packed_sample: Option<(u8, u64)>,
    /// For each capped item, how many more options it can take.
    room: Vec<u32>,
    /// The options counted against bounds: each by its number in its frame, and by its id.
    log: Vec<(u32, u32)>,
    tally: Tally,
    scans: u64,
    /// Look-ahead stops when the tally's ticks get here.
    look_until: u64,
    packing: Packing,
    weights: Weights,
    hand_over: HandOver,
    // Buffers that are kept only to save allocations.
    counts: Vec<Lanes>,
    forced: Vec<u64>,
    conflicting: Vec<u64>,
    full: Vec<u32>,
    part: Vec<u64>,
    scratch: PackScratch,
}

/// Evaluates `$body` with the constants `W` and `G` that fit `$frame`: see `scan`.
macro_rules! with_shape {
    ($frame:expr, $body:expr) => {
        with_shape!(@match ($frame.words, $frame.groups), $body, (1, 1), (2, 1), (4, 1), (8, 1), (1, 0), (2, 0), (4, 0), (8, 0))
    };
    (@match $shape:expr, $body:expr, $(($words:literal, $groups:literal)),*) => {
        match $shape {
            $(($words, groups) if $groups == 0 || groups == $groups => {
                const W: usize = $words;
                const G: usize = $groups;
                $body
            })*
            _ => {
                const W: usize = 0;
                const G: usize = 0;
                $body
            }
        }
    };
}

impl Bits {
    pub fn new(tables: Arc<Tables>, strategy: Strategy) -> Self {
        let weights = Weights::new(&tables.matrix, strategy.rule);
        let mut frame = tables.top.clone();
        frame.prepare(tables.caps.len(), tables.should_cache_rows());
        frame.weigh(&weights.of_items);
        Self {
            strategy,
            bounded: tables.bounded,
            outers: Vec::new(),
            spares: Vec::new(),
            path: Path::default(),
            resume: Resume::Retreat,
            just_packed: false,
            packed_sample: None,
            room: tables.caps.clone(),
            log: Vec::new(),
            tally: Tally::default(),
            scans: 0,
            look_until: u64::MAX,
            packing: Packing::default(),
            weights,
            counts: vec![Lanes::default(); frame.blocks()],
            forced: vec![0; frame.groups],
            conflicting: vec![0; frame.words],
            full: vec![0; tables.caps.len() + 1],
            part: Vec::new(),
            scratch: PackScratch::default(),
            hand_over: HandOver::new(tables.batching(strategy)),
            frame,
            tables,
        }
    }

    /// Packs a settled node into a new frame, and goes on there.
    #[inline(always)]
    fn enter_frame(&mut self, isa: Isa<impl Simd>, node: usize, kind: Option<u8>) {
        isa.call(
            #[inline(always)]
            || {
                let mut inner = self.spares.pop().unwrap_or_default();
                self.tally.ticks += inner.pack(isa, &self.frame, node, self.room.len(), &mut self.scratch);
                inner.base = self.path.levels.len();
                self.outers.push(std::mem::replace(&mut self.frame, inner));
                self.just_packed = true;
                self.packed_sample = kind.map(|kind| (kind, self.scans));
            },
        );
    }

    /// Goes back to the outer frame, if there is one.
    #[inline(never)]
    fn leave_frame(&mut self) -> bool {
        let Some(outer) = self.outers.pop() else { return false };
        self.spares.push(std::mem::replace(&mut self.frame, outer));
        true
    }

    /// Goes back to the top frame, whose first node is to be made a new root.
    fn drop_path(&mut self) {
        while self.leave_frame() {}
        self.path.clear();
        self.log.clear();
        self.hand_over.cancel();
        self.just_packed = false;
        self.packed_sample = None;
        self.resume = Resume::Enter;
    }

    /// Stands at the root of the whole problem.
    fn rewind(&mut self) {
        self.drop_path();
        let (tables, frame) = (&self.tables, &mut self.frame);
        frame.nodes[..frame.words].copy_from_slice(&tables.live);
        bitset::fill_first(&mut frame.nodes[frame.words..][..frame.groups], tables.lane_items.len());
        if self.bounded {
            self.room.copy_from_slice(&tables.caps);
            frame.set_extra(
                tables.lane_items.iter().map(|&item| u64::from(tables.matrix.bounds[item as usize].min - 1)),
            );
        }
    }

    /// Makes the decisions at the root, unless they contradict each other.
    #[inline(always)]
    fn assume(&mut self, isa: Isa<impl Simd>, job: &[Decision]) -> bool {
        self.conflicting.fill(0);
        for &decision in job {
            let option = decision.option().index();
            let (taken, live) =
                (bitset::contains(&self.conflicting, option), bitset::contains(&self.frame.nodes, option));
            match decision {
                Decision::Take(_) if live => {
                    self.take::<0, 0>(isa, 0, 0, option);
                    self.tally.forget_node(self.path.depth - 1);
                    bitset::insert(&mut self.conflicting, option);
                }
                Decision::Take(_) if !taken => return false,
                Decision::Ban(_) if taken => return false,
                Decision::Ban(_) if live => {
                    bitset::remove(&mut self.frame.nodes, option);
                    self.path.ban(option as u32);
                }
                _ => {}
            }
        }
        true
    }
}

impl Engine for Bits {
    fn start(&mut self, job: &[Decision]) {
        self.rewind();
        if !with_isa!(self.tables.level, isa => isa.call(#[inline(always)] || self.assume(isa, job))) {
            self.resume = Resume::Retreat;
        }
    }

    fn run(&mut self, until: u64, listing: bool) -> Step {
        self.hand_over.listing = listing;
        with_isa!(self.tables.level, isa => loop {
            let step = with_shape!(self.frame, isa.call(#[inline(always)] || self.walk::<W, G>(isa, until, listing)));
            if let Some(step) = step {
                return step;
            }
        })
    }

    fn pass(&mut self) {
        self.hand_over.cancel();
        let parent = (self.path.levels.len() - self.frame.base - 1) * self.frame.node_length();
        let option = self.next_option::<0, 0>(parent);
        let id = with_isa!(self.tables.level, isa => self.need_row(isa, option));
        self.path.take(id);
        self.path.retreat();
        // The level has skipped a child, so its size is no sample of a whole subtree's.
        self.path.levels.last_mut().into_iter().for_each(|level| level.own.sample = None);
    }

    fn reset(&mut self) {
        self.rewind();
        self.tally.clear();
        self.hand_over.forget();

        self.packing = Packing::default();
        if self.strategy.rule.learns() {
            self.weights = Weights::new(&self.tables.matrix, self.strategy.rule);
            self.frame.weigh(&self.weights.of_items);
        }
    }

    fn fork(&self) -> Box<dyn Engine> {
        let mut other = Self::new(self.tables.clone(), self.strategy);
        other.packing = self.packing.clone();
        other.weights = self.weights.clone();
        other.frame.weigh(&other.weights.of_items);
        Box::new(other)
    }

    fn forgo_batches(&mut self) {
        self.hand_over = HandOver::new(Batching::Never);
    }

    fn tally(&self) -> &Tally {
        &self.tally
    }

    fn tree(&self) -> &dyn Tree {
        &self.path
    }

    fn tree_mut(&mut self) -> &mut dyn Tree {
        &mut self.path
    }

    fn failure_weights(&self) -> Vec<u16> {
        self.weights.failures.iter().map(|&failures| failures as u16).collect()
    }

    fn set_failure_weights(&mut self, weights: &[u16]) {
        if !weights.is_empty() && weights.len() == self.weights.failures.len() {
            self.weights.failures = weights.iter().map(|&failures| failures.into()).collect();
            self.reweigh();
        }
    }
}
