//! Sudoku from 4x4 to 25x25 and its variants: solve, count, generate, rate, explain and print.
//!
//! A [`Reader`] turns text into [`Grid`]s. A [`Variant`] at one size gives [`Rules`], and a [`Solver`] for those rules
//! answers every question about a puzzle. A [`Generator`] makes new ones, and [`print`](mod@print) draws them.
//!
//! ```
//! use excover_puzzles::sudoku::{Alphabet, Generator, Level, Request, Rules, Solver};
//!
//! let mut solver = Solver::new(Rules::classic(9)?);
//! let request = Request { seed: 1, ratings: Some(Level::Hard.ratings()), ..Request::default() };
//! let puzzle = Generator::new(solver.clone(), &request)?.next().expect("the stream is endless")?.puzzle;
//!
//! assert_eq!(solver.solve(&puzzle)?.solutions, 1);
//! if let Some(step) = solver.hint(&puzzle, None)? {
//!     println!("{}", step.explain(solver.rules(), Alphabet::Digits));
//! }
//! # Ok::<(), excover_puzzles::sudoku::Error>(())
//! ```

mod advice;
mod book;
mod canon;
mod clash;
mod constraint;
mod count;
mod cover;
mod error;
mod fpuzzles;
mod generate;
mod grid;
mod house_sums;
mod instructions;
mod kernel;
mod layout;
mod listing;
mod logic;
mod model;
mod parallel;
pub mod print;
mod propagate;
mod read;
mod rules;
mod sets;
mod solver;
mod variant;

pub use advice::Report;
pub use book::{Book, BookPuzzle, Section};
pub use canon::{GridSet, canonical};
pub use clash::Clash;
pub use constraint::{Constraint, Kind};
pub use error::Error;
pub use generate::{Generated, Generator, Request, Symmetry};
pub use grid::{Alphabet, Candidate, Grid, cell_name};
pub use layout::{House, HouseKind};
pub use listing::Solutions;
pub use logic::{Inference, Level, Rating, Step, Technique};
pub use parallel::in_parallel;
pub use read::{Entry, ReadError, Reader};
pub use rules::Rules;
pub use solver::{Answer, Solver};
pub use variant::{About, BoxShape, Switch, Variant};

/// The smallest size of a grid.
pub const MIN_SIZE: usize = 4;
/// The largest size of a grid.
pub const MAX_SIZE: usize = 25;
