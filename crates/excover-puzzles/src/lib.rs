//! Puzzles as exact cover problems.
//!
//! Every [`Puzzle`] has the same parts: it builds a problem, decodes a solution, checks it by its own rules and draws
//! it. A [`PuzzleSolver`] counts, lists, estimates and samples any of them.
//!
//! The library never prints. Without its `threads` feature it builds for wasm32.

mod beam;
mod calendar;
pub mod catalog;
pub mod draw;
mod fill;
pub mod insanity;
mod jobs;
pub mod langford;
pub mod latin;
mod layout;
pub mod matching;
pub mod pack;
pub mod page;
mod partial;
mod planner;
mod puzzle;
pub mod queens;
mod rows;
mod solutions;
mod solver;
mod spelling;
pub mod sudoku;

#[doc(hidden)]
pub use calendar::{MONTHS, WEEKDAYS};
pub use layout::CellLayout;
pub use planner::job_solver;
pub use puzzle::{Answer, Invalid, Puzzle};
pub use solutions::{ListingMark, Solutions};
pub use solver::{PuzzleSolver, Which};
#[doc(hidden)]
pub use spelling::as_seen;
