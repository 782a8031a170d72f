//! How a question gets answered: one trait for methods, and three ways to combine them.
//!
//! ```text
//! plan     Race(candidates) | Product(independent parts) | Sum(weighted cases) | a method
//! method   tree search, memo, sweep, clause learning, local search, branch and bound, a puzzle's kernel, ...
//! ```
//!
//! The three combinators are [`Method`]s themselves, so they nest, and the [`Saved`] work of a plan is a tree of the
//! same shape. Most programs never need this module, since a [`Solver`](crate::Solver) plans for itself. It is for
//! those that bring a method of their own, as the puzzles do: they describe it in a [`Plan`], which a [`Planner`] gives
//! to the solver.
//!
//! Every choice is made by ticks, so with one thread a plan goes the same way on every machine, however often it pauses.

mod builder;
mod methods;
mod product;
mod race;
mod saved;
mod stats;
mod subject;
mod sum;

pub use builder::{Case, Plan, Planner};
pub(crate) use methods::{Plain, check_amounts, check_settings, is_free};
use num_bigint::BigUint;
pub(crate) use race::{PATIENCE, Race};
pub use saved::Saved;
pub use stats::Stats;
pub(crate) use subject::{Aim, Subject};

pub use crate::search::{Effort, Found, Ration, Splitting};
pub use crate::symmetry::{Cut, CutCase};
use crate::{Error, Goal, Stop};

/// What a solver is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Question {
    /// How many solutions are there?
    Count,
    /// What are they?
    List,
    /// What is one of them? This is a listing that is left after its first solution.
    First,
    /// Which are the best?
    Optimum(Goal),
}

/// The work that a method expects still to need.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    /// The ticks of all threads together.
    pub ticks: f64,
    /// The factor by which that may well be too low. It is infinite for a mere guess.
    pub error_factor: f64,
    /// How many times faster than one thread its threads are in the long run.
    pub speedup: f64,
}

impl Forecast {
    /// The forecast of a method that can't tell yet.
    pub const UNKNOWN: Self = Self::new(f64::INFINITY, f64::INFINITY);

    /// A forecast for one thread.
    pub const fn new(ticks: f64, error_factor: f64) -> Self {
        Self { ticks, error_factor, speedup: 1.0 }
    }

    /// The ticks that will pass on the clock.
    pub(crate) fn time(self) -> f64 {
        self.ticks / self.speedup
    }

    /// The same, if the forecast is as wrong as it may well be.
    pub(crate) fn cautious_time(self) -> f64 {
        if self.error_factor.is_finite() { self.time() * self.error_factor } else { f64::INFINITY }
    }
}

/// What a method loses when it is saved and restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    /// Next to nothing.
    Little,
    /// What it has learnt, such as a memo. It would still get on, but more slowly.
    Learning,
    /// All that it has done since it began or was restored.
    Everything,
}

/// Saved work in parts that have no solution in common, each with its estimated ticks.
pub type Parts = Vec<(Saved, f64)>;

/// One way to answer a question. Only the first three methods are needed.
pub trait Method: Send {
    /// What it is called in the statistics.
    fn name(&self) -> String;

    /// Works for about one ration, and never for long. Once it is finished it returns the number of solutions.
    ///
    /// A call that sets up should do nothing else, so that the race goes the same way however it is paused.
    ///
    /// A method that can't go on returns [`Error::Declined`] or [`Stop::Memory`], and a race goes on without it.
    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error>;

    /// The work done by this process.
    fn effort(&self) -> Effort;

    /// The work still to come.
    fn forecast(&self) -> Forecast {
        Forecast::UNKNOWN
    }

    /// Works on the forecast, which for most methods is to work on the answer. When listing, the ration has a place for
    /// solutions only until the first is found.
    fn probe(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        self.advance(ration)
    }

    /// What its first turn costs, however short that is. A race lets it wait until the others have had as much.
    fn setup_ticks(&self) -> u64 {
        0
    }

    /// For a method whose first probes decide whether it can be of any use: the share of the forecast run that they may
    /// take. They then come before those of the others. With a share of 0 it is never probed, as it must not be if it
    /// would not find a solution again that a probe had no place for.
    fn probe_share(&self) -> Option<f64> {
        None
    }

    /// For a method that can make no forecast, and so never leads: the time that it should get for each tick of a
    /// leader that lists no new solution. The race has run for `_race_ticks`. Such a method lists at most one solution
    /// a call, and may repeat itself.
    fn time_share(&self, _race_ticks: u64) -> Option<f64> {
        None
    }

    /// Whether it steers by the dead ends that it has met. Where every tree is too large to finish, such a search tends
    /// to find a first solution soonest, so it leads.
    fn learns_from_dead_ends(&self) -> bool {
        false
    }

    /// For a tree search of this crate: how it branches.
    #[doc(hidden)]
    fn search_rule(&self) -> Option<methods::SearchRule> {
        None
    }

    /// For a method that searches as the tree searches do, but leaves out symmetric cases: how many times less work it
    /// has. Its own forecast would be too rough to set against theirs.
    fn gain_over_search(&self) -> Option<f64> {
        None
    }

    /// How many of the threads `offered` are worth starting now.
    fn threads(&self, _offered: usize) -> usize {
        1
    }

    /// The solutions that it has met one by one, for reports of progress.
    fn solutions(&self) -> u64 {
        0
    }

    /// When optimising: no solution that it has not offered costs less than this, in the objective's integer units.
    fn bound(&self) -> i128 {
        i128::MIN
    }

    /// Adds what only it knows to the statistics.
    fn report(&self, _stats: &mut Stats) {}

    /// The name that its saved work goes by, if others can restore that work too. It must never change.
    fn id(&self) -> String {
        String::new()
    }

    /// Where it stands. All solutions that it has found must have been handed out.
    fn save(&self) -> Saved {
        Saved::Start
    }

    /// Drops its own progress and goes on from saved work. If that is another method's, it changes nothing and returns
    /// [`Error::SavedWorkMismatch`].
    fn restore(&mut self, _saved: &Saved) -> Result<(), Error> {
        Err(Error::SavedWorkMismatch)
    }

    /// What would be lost if it were saved or split now, and went on in another process.
    fn loss_if_moved(&self) -> Loss {
        Loss::Everything
    }

    /// Its open work in parts whose counts add up to its own, or none if it can't be split. All solutions that it
    /// has found must have been handed out.
    fn split(&self, _splitting: Splitting<'_>) -> Result<Parts, Stop> {
        Ok(Vec::new())
    }
}
