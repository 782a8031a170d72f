//! A fast exact cover solver.
//!
//! A [`Problem`] has *items* and *options*, each option a set of items; others say columns and rows. A *solution* is a
//! set of options that covers every primary item exactly once, or within its [`Bounds`], and uses every secondary item
//! at most once, or always with one colour.
//!
//! ```
//! use excover::{LabeledBuilder, Solver};
//!
//! let mut builder = LabeledBuilder::new();
//! builder.primaries('a'..='g')?;
//! for option in ["ce", "adg", "bcf", "adf", "bg", "deg"] {
//!     builder.option(option.chars())?;
//! }
//! let mut solver = Solver::new(&builder.build());
//!
//! assert_eq!(solver.count()?, 1u32.into());
//! let solution = solver.first()?.expect("there is one");
//! assert_eq!(solution.iter().map(|option| option.number()).collect::<Vec<_>>(), [1, 4, 5]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - Build a problem with a [`ProblemBuilder`] or a [`LabeledBuilder`], or [read](format::read) it.
//! - Ask a [`Solver`] to count, list, estimate or sample. It picks its own method, unless [`Settings`] force one.
//! - Ask it for the [cheapest](Solver::optimize) solutions, or to [explain](Solver::explain) why there is none.
//! - Ask it to [refute](Solver::refute) a problem by an [`Argument`] that a person can check.
//! - Ask it for the problem's [symmetries](Solver::symmetries), or for [one solution of each class](Solver::set_scope).
//! - Have it write a [`Proof`] of its answer, which the checker VeriPB accepts.
//! - Limit, cancel and follow a search with a [`Control`]. A stopped search gives an [`Error`], never an answer.
//! - Save a search, resume it, or share it among machines with the [`work`] module.
//! - Bring a method of your own, or a sum of cases, with the [`plan`] module.
//! - Check a solution with [`verify`], and watch dancing links at work with a [`Trace`].
//!
//! The library never prints. Without its `threads` feature it builds for wasm32.

mod arithmetic;
mod bitset;
mod choice;
mod control;
mod count;
mod engine;
mod error;
pub mod format;
mod learn;
mod optimize;
mod orbits;
pub mod plan;
pub mod price;
mod problem;
mod progress;
mod proof;
mod reduce;
mod sat;
mod search;
mod settings;
mod solver;
mod symmetry;
#[cfg(test)]
#[path = "../tests/common/mod.rs"]
mod testing;
mod threads;
mod trace;
mod vectors;
mod verify;
pub mod work;
mod zdd;

// The unit tests share the integration tests' random problems, which name this crate.
#[cfg(test)]
extern crate self as excover;

pub use arithmetic::Argument;
pub use choice::Choice;
pub use control::{Cancel, Control, Stop};
pub use engine::links::Event;
pub use error::Error;
pub use num_bigint::BigUint;
pub use optimize::{Goal, Objective, Optimum, Piece, Ranked, Status};
pub use plan::{Question, Stats};
pub use problem::{
    Bounds, BuildError, ColorId, Cost, CostError, Decision, ItemId, LabeledBuilder, ListRows, MAX_AMOUNT, MAX_ENTRIES,
    MAX_REPEATS, Miss, OptionId, Penalty, Problem, ProblemBuilder, UnknownCost, Use,
};
pub use progress::{Gap, Progress};
pub use proof::{Claim, Proof};
pub use settings::{Branching, Engine, Method, Settings};
pub use solver::explain::{Conflict, Explanation};
pub use solver::{Advance, Analysis, Estimate, Figure, Optimizer, Scope, Solutions, Solver, Uniqueness};
pub use symmetry::{Cycles, Group, GroupError, Members, Point};
pub use trace::Trace;
pub use vectors::Vectors;
pub use verify::{Violation, verify};
pub use zdd::Zdd;

/// What the other crates of this project share with this one. It is no part of the API, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::format::names::suggest;
    pub use crate::problem::printable;
    pub use crate::problem::serial::digits;
    pub use crate::threads::run_workers;
    pub use crate::vectors::{level as vector_level, store_chosen};
}
