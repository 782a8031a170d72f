//! Rosters, exam timetables and cutting stock.
//!
//! Each is a [`Schedule`]: it finds a good solution or the best, checks and prices one by its own rules, says why there
//! is none, and shows one as a table or a chart. [`AsPuzzle`] turns it into an exact cover problem, so that a
//! [`PuzzleSolver`](excover_puzzles::PuzzleSolver) can count, list and sample its solutions.
//!
//! The library never prints. Without its `threads` feature it builds for wasm32.

mod as_puzzle;
pub mod cut;
mod outcome;
pub mod roster;
mod saved;
mod schedule;
pub mod timetable;
mod wording;

pub use as_puzzle::{AsPuzzle, Model};
pub use excover_puzzles::Invalid;
pub use excover_puzzles::draw::{Chart, ChartRow, Label, Paint};
pub use outcome::Outcome;
pub use saved::{Form, read_solutions, write_solution};
pub use schedule::{Aim, Audit, Schedule};
