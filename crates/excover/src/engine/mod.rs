//! Engines: depth-first searches that can pause at any branch.
//!
//! All engines walk the same kind of tree. A node picks an item that still needs covering; its children take that
//! item's options in turn, each child banning the ones before it. Where no item needs covering but options are left,
//! a node takes or bans one of them. What engines differ in is how they know which options are left.
//!
//! Work is counted in *ticks*, each about a processor cycle. Ticks follow from what was done, never from a clock or
//! the processor, so whatever is decided by them is decided alike on every machine.

mod batch;
pub(crate) mod bits;
pub(crate) mod links;
mod path;

use std::sync::Arc;

pub(crate) use path::{JournalEntry, Level, Path, Tree};

use crate::Decision;
use crate::problem::matrix::Matrix;

/// Why an engine returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// The engine has used up its ticks.
    Paused,
    /// The engine stands at a solution.
    Solution,
    /// The engine's job is finished.
    Done,
}

/// Where an engine goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Resume {
    /// Look at the node just reached.
    Enter,
    /// Go to the next child of the deepest level. Engines pause here and nowhere else.
    Advance,
    /// Come back from the node just finished.
    Retreat,
}

/// What an engine has done since it was made or reset.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub ticks: u64,
    /// The options taken by the search.
    pub nodes: u64,
    pub solutions: u64,
    /// The nodes by how many options were taken above them.
    pub profile: Vec<u64>,
}

impl Tally {
    fn clear(&mut self) {
        self.ticks = 0;
        self.nodes = 0;
        self.solutions = 0;
        self.profile.clear();
    }

    #[inline(always)]
    fn count_node(&mut self, depth: u32) {
        self.nodes += 1;
        match self.profile.get_mut(depth as usize) {
            Some(nodes) => *nodes += 1,
            None => self.deepen(depth),
        }
    }

    fn count_nodes(&mut self, depth: u32, nodes: u64) {
        self.nodes += nodes;
        self.profile.resize(self.profile.len().max(depth as usize + 1), 0);
        self.profile[depth as usize] += nodes;
    }

    /// Takes back the count of a node that was an assumption.
    fn forget_node(&mut self, depth: u32) {
        self.nodes -= 1;
        self.profile[depth as usize] -= 1;
    }

    #[cold]
    fn deepen(&mut self, depth: u32) {
        self.profile.resize(depth as usize, 0);
        self.profile.push(1);
    }
}

pub(crate) trait Engine: Send {
    /// Drops the current job, and stands at the root of the solutions that agree with `job`.
    fn start(&mut self, job: &[Decision]);

    /// Searches until the tally's ticks reach `until`. Solutions are counted, and returned at if `listing`.
    fn run(&mut self, until: u64, listing: bool) -> Step;

    /// While paused: goes past the next child of the deepest level without searching it.
    fn pass(&mut self);

    /// Clears the tally and all that was learnt, so that the engine behaves as a new one.
    fn reset(&mut self);

    /// Another engine with what this one has learnt, an empty tally and no job.
    fn fork(&self) -> Box<dyn Engine>;

    /// Turns batches off before a job, as a random probe needs. The engine's forks still use them.
    fn forgo_batches(&mut self) {}

    fn tally(&self) -> &Tally;

    fn tree(&self) -> &dyn Tree;

    fn tree_mut(&mut self) -> &mut dyn Tree;

    /// For each item, how often it has caused a dead end, if the branching rule keeps count.
    fn failure_weights(&self) -> Vec<u16> {
        Vec::new()
    }

    /// Adopts the failure weights of a similar engine. Unsuitable weights can only slow the search down.
    fn set_failure_weights(&mut self, _weights: &[u16]) {}
}

/// A matrix in the form that one kind of engine needs, from which any number of them can be made.
#[derive(Clone)]
pub(crate) enum Blueprint {
    Links(Arc<Matrix>),
    /// Dancing links that branch on the first open item.
    LinksInOrder(Arc<Matrix>),
    Bits(Arc<bits::Tables>, bits::Strategy),
}

impl Blueprint {
    pub fn build(&self) -> Box<dyn Engine> {
        match self {
            Self::Links(matrix) => Box::new(links::Links::new(matrix.clone())),
            Self::LinksInOrder(matrix) => Box::new(links::Links::in_order(matrix.clone())),
            Self::Bits(tables, strategy) => Box::new(bits::Bits::new(tables.clone(), *strategy)),
        }
    }

    /// What its search is called in the statistics.
    pub fn name(&self) -> String {
        match self {
            Self::Links(_) => "links, fewest options first".into(),
            Self::LinksInOrder(_) => "links, first item".into(),
            Self::Bits(_, bits::Strategy { rule, look_ahead: 0, .. }) => format!("bits, {}", rule.words().1),
            Self::Bits(_, bits::Strategy { rule, .. }) => format!("bits, {}, with look-ahead", rule.words().1),
        }
    }

    /// Whether its engines may hand subtrees over to batches.
    pub fn batches(&self) -> bool {
        matches!(self, Self::Bits(tables, strategy) if tables.batching(*strategy) != bits::Batching::Never)
    }

    /// About what it costs to make an engine.
    pub fn build_ticks(&self) -> u64 {
        match self {
            Self::Links(matrix) | Self::LinksInOrder(matrix) => 5_000 + 40 * matrix.size(),
            Self::Bits(tables, _) => 10_000 + 30 * tables.scan_ticks() + 4 * tables.matrix.option_count() as u64,
        }
    }

    /// About what a node near the root costs.
    pub fn node_ticks(&self) -> u64 {
        match self {
            Self::Links(matrix) | Self::LinksInOrder(matrix) => 200 + 10 * links::updates_per_node(matrix),
            Self::Bits(tables, _) => 200 + tables.scan_ticks(),
        }
    }

    /// About how many bytes all its engines share.
    pub fn shared_bytes(&self) -> usize {
        if let Self::Bits(tables, _) = self { tables.bytes() } else { 0 }
    }

    /// About how many bytes one engine takes at most.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Links(matrix) | Self::LinksInOrder(matrix) => 20 * matrix.size() as usize,
            Self::Bits(tables, _) => tables.engine_bytes(),
        }
    }
}
