//! Driving engines: through a whole tree with any number of threads, or down random paths to estimate it.

mod cut;
mod pieces;
mod probe;
mod team;

use std::sync::Arc;

pub(crate) use cut::{Cutting, cut};
pub(crate) use pieces::{Backlog, Fan};
pub(crate) use probe::{Mean, Probe, Prober};
pub(crate) use team::Team;

use crate::problem::matrix::Lists;
use crate::reduce::Reduction;
use crate::{Control, OptionId};

/// Solutions waiting to be handed out, each in the user's ids and ascending.
#[derive(Clone, Debug, Default)]
pub(crate) struct Found {
    pub solutions: Lists<OptionId>,
    /// How many are wanted before the search should return.
    pub wanted: usize,
}

impl Found {
    const MAX_IDS: usize = 1 << 20;

    /// About the most that one thread's solutions take: in its own list, and again in the list of all threads.
    pub const BYTES: usize = 2 * Self::MAX_IDS * size_of::<OptionId>();

    /// Adds the solution that `read` appends, in the ids of a problem that `lift` leads back from.
    pub fn add(&mut self, lift: Option<&Arc<Reduction>>, read: impl FnOnce(&mut Vec<OptionId>)) {
        self.solutions.push_with(|options| {
            let start = options.len();
            read(options);
            if let Some(lift) = lift {
                lift.lift(options, start);
            }
            options[start..].sort_unstable();
        });
    }

    pub fn is_full(&self) -> bool {
        self.solutions.len() >= self.wanted || self.solutions.values().len() >= Self::MAX_IDS
    }
}

/// What one stretch of work may use, and where its solutions go.
pub(crate) struct Ration<'a> {
    /// The ticks for each thread.
    pub ticks: u64,
    pub threads: usize,
    /// Watched by threads, which may end the stretch early for it.
    pub control: &'a Control,
    /// `None` when only counting.
    pub found: Option<&'a mut Found>,
}

impl Ration<'_> {
    /// Part of this ration.
    pub fn part(&mut self, ticks: u64, threads: usize) -> Ration<'_> {
        Ration { ticks: ticks.min(self.ticks), threads, control: self.control, found: self.found.as_deref_mut() }
    }
}

/// Work done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effort {
    pub ticks: u64,
    pub nodes: u64,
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
