//! How to search. No setting changes a count or a set of solutions.

mod rlimits;

use rlimits::LIMITS;

use crate::Choice;
use crate::vectors::Vectors;

/// The least memory for engines, samples and solutions, which can't be evicted. A smaller budget still shrinks memos.
/// Every problem of everyday size then runs as it would with any budget.
const LEAST_MEMORY: usize = 32 << 20;

/// What keeps track of the options that are left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The planner's choice.
    #[default]
    Auto,
    /// Plain Algorithm X with dancing links, with no planning. It takes any problem.
    Links,
    /// The shrinking bitset. It declines a problem whose tables would pass 256 MB, and stops on one that
    /// does not fit in its memory.
    Bits,
    /// An encoding for the SAT solver CaDiCaL, which finds solutions one by one. It needs the `sat` feature.
    Sat,
}

impl Choice for Engine {
    const CHOICES: &[(&str, Self, &str)] = &[
        ("auto", Self::Auto, "the planner's choice"),
        ("links", Self::Links, "plain dancing links, with no planning"),
        ("bits", Self::Bits, "the shrinking bitset"),
        ("sat", Self::Sat, "the SAT solver CaDiCaL"),
    ];
}

/// How solutions are counted or found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The planner's choice.
    #[default]
    Auto,
    /// Visit every solution.
    Search,
    /// Search with a memo of subproblems. It only counts.
    Memo,
    /// Go through the items in a fixed order with a narrow frontier, merging equal states.
    Sweep,
    /// Join tables of partial solutions along a tree decomposition. It counts and optimises.
    Decomposition,
    /// Add up one term for each choice of signs for the items, as in Glynn's formula for the permanent. It only counts.
    InclusionExclusion,
    /// Learn a clause from each dead end, and find the solutions one by one.
    Learning,
}

impl Method {
    /// Whether it is an engine of its own, which uses no tree search.
    pub(crate) fn needs_no_engine(self) -> bool {
        matches!(self, Self::Sweep | Self::Decomposition | Self::InclusionExclusion | Self::Learning)
    }
}

impl Choice for Method {
    const CHOICES: &[(&str, Self, &str)] = &[
        ("auto", Self::Auto, "the planner's choice"),
        ("search", Self::Search, "visit every solution"),
        ("memo", Self::Memo, "count with a memo of subproblems"),
        ("sweep", Self::Sweep, "a fixed order of items, merging equal states"),
        ("decomposition", Self::Decomposition, "count or optimise over a tree decomposition"),
        ("inclusion-exclusion", Self::InclusionExclusion, "count by inclusion and exclusion"),
        ("learning", Self::Learning, "learn a clause from each dead end"),
    ];
}

/// Which item to branch on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Branching {
    /// The planner's choice.
    #[default]
    Auto,
    /// The first of those with the fewest options.
    Fewest,
    /// The first open item, on dancing links. It is there to show what `Fewest` saves.
    First,
    /// As `Fewest`, but items whose names start with `#` before all others.
    MarkedFirst,
    /// As `Fewest`, but those items after all others.
    MarkedLast,
    /// As `Fewest`, but items that need few options before those that need many.
    LeastNeed,
    /// The item with the fewest options for each dead end it has caused.
    Failures,
}

impl Choice for Branching {
    const CHOICES: &[(&str, Self, &str)] = &[
        ("auto", Self::Auto, "the planner's choice"),
        ("fewest", Self::Fewest, "the item with the fewest options"),
        ("first", Self::First, "the first open item, on links"),
        ("marked-first", Self::MarkedFirst, "items named with a leading # first"),
        ("marked-last", Self::MarkedLast, "those items last"),
        ("least-need", Self::LeastNeed, "as fewest, but first the items that need the fewest more options"),
        ("failures", Self::Failures, "items weighted by the dead ends they cause"),
    ];
}

/// How a [`Solver`](crate::Solver) searches. By default it plans for itself, on one thread.
///
/// For the switches, `None` leaves the choice to the planner.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The engine.
    pub engine: Engine,
    /// The method.
    pub method: Method,
    /// The branching rule.
    pub branching: Branching,
    /// Whether to drop, at each node, the options that would leave some item uncoverable.
    pub look_ahead: Option<bool>,
    /// Whether to search subtrees hundreds of nodes at a time, where each option has an item with the default bounds.
    pub batches: Option<bool>,
    /// Whether to simplify the problem first.
    pub preprocess: Option<bool>,
    /// Whether to count independent parts one by one.
    pub parts: Option<bool>,
    /// Whether to find the problem's symmetries, and search only one case of each kind.
    pub symmetry: Option<bool>,
    /// The best vector instructions to use, if the processor has them.
    pub vectors: Vectors,
    /// The most threads to use, up to [`Settings::MAX_THREADS`]. With several, solutions come in no fixed order.
    pub threads: usize,
    /// The most bytes that a search takes beyond a few copies of the problem: 1 GiB by default. A solver lowers it to
    /// fit within the limits of `ulimit -v` and `ulimit -d`.
    pub memory: usize,
    /// The seed of all that is random: probes and samples.
    pub seed: u64,
}

impl Settings {
    /// More threads than this are not started.
    pub const MAX_THREADS: usize = 1024;

    /// The threads that will be used at most: one without the `threads` feature, and no more than the limits on the
    /// memory of the process have room for.
    pub fn usable_threads(&self) -> usize {
        let wanted = if cfg!(feature = "threads") { self.threads.clamp(1, Self::MAX_THREADS) } else { 1 };
        LIMITS.iter().map(|limit| limit.threads()).fold(wanted, usize::min)
    }

    /// The memory that will be used at most: less than was given if the limits of the process have no room for that.
    pub fn usable_memory(&self) -> usize {
        self.within_limits(self.memory)
    }

    fn within_limits(&self, memory: usize) -> usize {
        LIMITS.iter().map(|limit| limit.memory(self.usable_threads())).fold(memory, usize::min)
    }

    /// The budget for data that can't be evicted to make room, such as engines and solutions.
    pub(crate) fn firm_memory(&self) -> usize {
        self.within_limits(self.memory.max(LEAST_MEMORY))
    }

    /// The part of the firm memory that is for engines, with their tables and their copies for each rule and thread.
    pub(crate) fn engine_memory(&self) -> usize {
        self.firm_memory() / 2
    }

    /// How many engines of this size fit beside their shared tables, and at least one.
    pub(crate) fn affordable_engines(&self, table_bytes: usize, engine_bytes: usize) -> usize {
        (self.engine_memory().saturating_sub(table_bytes) / engine_bytes.max(1)).max(1)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            engine: Engine::Auto,
            method: Method::Auto,
            branching: Branching::Auto,
            look_ahead: None,
            batches: None,
            preprocess: None,
            parts: None,
            symmetry: None,
            vectors: Vectors::default(),
            threads: 1,
            memory: 1 << 30,
            seed: 0,
        }
    }
}
