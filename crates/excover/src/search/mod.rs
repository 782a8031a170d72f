//! Driving engines: through a whole tree with any number of threads, or down random paths to estimate it.

mod beliefs;
mod guided;
mod pieces;
mod probe;
mod repair;
mod split;
mod team;

use std::sync::Arc;

pub(crate) use guided::GuidedSearch;
pub(crate) use pieces::{Backlog, OpenBranches};
pub(crate) use probe::{Mean, Probe, Prober};
pub(crate) use repair::Repair;
pub use split::Splitting;
pub(crate) use split::{deal, split};
pub(crate) use team::Team;

use crate::problem::matrix::Lists;
use crate::reduce::Reduction;
use crate::{Control, OptionId};

/// How a search that gives one solution at a time has returned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Paused,
    Solution(Vec<OptionId>),
    /// There is no solution but those that it has given.
    NoMore,
}

/// Term `index` of 1, 1, 2, 1, 1, 2, 4, ..., from 1. Luby, Sinclair and Zuckerman showed that restarting after such
/// times is within a logarithmic factor of the best fixed time, which is never known.
pub(crate) fn luby(mut index: u64) -> u64 {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}

/// Where a listing puts its solutions until they are handed out.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// Each is ascending.
    pub(crate) solutions: Lists<OptionId>,
    /// In a listing of classes: the order of each one's stabiliser.
    pub(crate) stabilizers: Vec<num_bigint::BigUint>,
    /// How many are wanted before the search should return.
    pub(crate) wanted: usize,
}

impl Found {
    const MAX_IDS: usize = 1 << 20;

    /// About the most that one thread's solutions take: in its own list, and again in the list of all threads.
    pub(crate) const BYTES: usize = 2 * Self::MAX_IDS * size_of::<OptionId>();

    pub(crate) fn wanting(wanted: usize) -> Self {
        Self { wanted, ..Self::default() }
    }

    /// Adds a solution.
    pub fn add(&mut self, options: impl IntoIterator<Item = OptionId>) {
        self.add_reduced(None, |solution| solution.extend(options));
    }

    /// Adds the solution that `read` appends, by the ids of a problem that `reduction` leads back from.
    pub(crate) fn add_reduced(&mut self, reduction: Option<&Arc<Reduction>>, read: impl FnOnce(&mut Vec<OptionId>)) {
        self.solutions.push_with(|options| {
            let start = options.len();
            read(options);
            if let Some(reduction) = reduction {
                reduction.lift(options, start);
            }
            options[start..].sort_unstable();
        });
    }

    /// Whether the method should return, so that the solutions can be handed out.
    pub fn is_full(&self) -> bool {
        self.solutions.len() >= self.wanted || self.solutions.values().len() >= Self::MAX_IDS
    }
}

/// What one call of a method may use, and where its solutions go.
#[derive(Debug)]
pub struct Ration<'a> {
    /// The ticks for each thread. A tick is about a processor cycle, but is counted from the work and never by a clock.
    pub ticks: u64,
    /// The most threads.
    pub threads: usize,
    /// A method may look at the limits, and return early for them. The caller looks at them between calls.
    pub control: &'a Control,
    /// `None` unless solutions are to be listed.
    pub found: Option<&'a mut Found>,
}

impl Ration<'_> {
    /// Part of this ration.
    pub(crate) fn part(&mut self, ticks: u64, threads: usize) -> Ration<'_> {
        Ration { ticks: ticks.min(self.ticks), threads, control: self.control, found: self.found.as_deref_mut() }
    }
}

/// Work done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    /// The ticks of all threads.
    pub ticks: u64,
    /// The options taken, or the states reached.
    pub nodes: u64,
}

impl std::ops::AddAssign for Effort {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl std::ops::Add for Effort {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { ticks: self.ticks + other.ticks, nodes: self.nodes + other.nodes }
    }
}

impl std::ops::Sub for Effort {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { ticks: self.ticks - other.ticks, nodes: self.nodes - other.nodes }
    }
}

impl std::iter::Sum for Effort {
    fn sum<I: Iterator<Item = Self>>(efforts: I) -> Self {
        efforts.fold(Self::default(), |sum, effort| sum + effort)
    }
}

impl From<&crate::engine::Tally> for Effort {
    fn from(tally: &crate::engine::Tally) -> Self {
        Self { ticks: tally.ticks, nodes: tally.nodes }
    }
}
