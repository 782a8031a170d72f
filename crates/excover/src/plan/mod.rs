//! Choosing a method by racing the candidates.
//!
//! A [`Race`] starts with the plain search as its leader, so that an easy problem is solved with no planning at all.
//! As the work goes on, a small share of it is spent on scouting: the problem is simplified, and the other methods and
//! branching rules are probed or tried. One that is forecast to finish well before the leader takes the lead. All
//! of this is decided by ticks, so with one thread it goes the same way on every machine, however often it is paused.

mod bookmark;
mod field;
mod heirs;
mod ledger;
mod memoizer;
mod product;
mod race;
mod relaxer;
mod resume;
#[cfg(feature = "sat")]
mod satisfier;
mod searcher;
mod sweeper;

use std::sync::Arc;

pub use bookmark::Bookmark;
pub(crate) use field::{Subject, check_settings};
use num_bigint::BigUint;
pub(crate) use race::Race;
pub(crate) use resume::{MISFIT, PATIENCE};

use crate::engine::Engine;
use crate::search::{Effort, Ration};

/// How a stretch of work ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Paused,
    /// With the number of solutions.
    Finished(BigUint),
    /// The entrant can't go on, for this reason.
    Withdrawn(Arc<str>),
    /// The entrant can't go on within its memory.
    OutOfMemory,
}

/// What an entrant expects still to need.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Forecast {
    pub ticks: f64,
    /// By what factor that may well be too low: infinite while it is a mere guess.
    pub doubt: f64,
}

impl Forecast {
    pub const UNKNOWN: Self = Self { ticks: f64::INFINITY, doubt: f64::INFINITY };
}

/// One way to answer the question.
pub(crate) trait Entrant: heirs::Resumable + Send {
    fn name(&self) -> String;

    /// Whether it is never scouted, but shares the time with a leader that has long found no new solution.
    fn is_reserve(&self) -> bool {
        false
    }

    /// What its first turn will cost however short it is. It waits until the others have had as much.
    fn entry_fee(&self) -> u64 {
        0
    }

    /// Works on the answer.
    fn run(&mut self, ration: Ration<'_>) -> Outcome;

    /// Works on the forecast, in the entrant's turn of scouting with this number. The ration has a place for solutions
    /// only while none has been found.
    fn scout(&mut self, ration: Ration<'_>, _turn: u32) -> Outcome {
        self.run(ration)
    }

    fn effort(&self) -> Effort;

    fn forecast(&self) -> Forecast;

    /// How many of the threads offered it can use in the long run.
    fn best_threads(&self, offered: usize) -> usize;

    /// How many of them are worth starting now.
    fn threads(&self, offered: usize) -> usize {
        self.best_threads(offered)
    }

    /// The solutions it has met one by one.
    fn solutions(&self) -> u64 {
        0
    }

    /// Adds what only it knows.
    fn report(&self, _stats: &mut Stats) {}

    /// Its engine, if that can serve another question about the whole problem.
    fn retire(self: Box<Self>) -> Option<Box<dyn Engine>> {
        None
    }
}

/// What a solver did for its last question.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The engine or method that led at the end.
    pub method: String,
    /// What the planner did, and why, in order.
    pub decisions: Vec<String>,
    /// The options taken and states reached by all methods, the planner's probes included, and one for the root.
    pub nodes: u64,
    /// The work done, in ticks of about a processor cycle. With one thread it is the same on every machine.
    pub ticks: u64,
    /// The part of that which went into planning, and into methods that lost.
    pub planning_ticks: u64,
    /// If a search led: its nodes by how many options were taken, from one up.
    pub profile: Vec<u64>,
    /// The threads used.
    pub threads: usize,
}
