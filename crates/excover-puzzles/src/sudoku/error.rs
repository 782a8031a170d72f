//! What can go wrong.

use excover::Stop;

use super::{MAX_SIZE, MIN_SIZE};

/// Why a Sudoku call gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No grid has this size.
    #[error("sizes run from {MIN_SIZE} to {MAX_SIZE}, not {0}")]
    Size(usize),
    /// No grid has this many cells.
    #[error("{0} cells make no square from {MIN_SIZE}x{MIN_SIZE} to {MAX_SIZE}x{MAX_SIZE}")]
    CellCount(usize),
    /// A digit is too large for its grid.
    #[error("a {size}x{size} grid has no digit {digit}")]
    Digit {
        /// The digit.
        digit: u8,
        /// The size of the grid.
        size: usize,
    },
    /// A grid and its rules differ in size.
    #[error("the puzzle is {grid}x{grid}, but the rules are for {rules}x{rules}")]
    WrongSize {
        /// The size of the grid.
        grid: usize,
        /// The size of the rules.
        rules: usize,
    },
    /// The rules of a variant are invalid.
    #[error("{0}")]
    Rules(String),
    /// An argument is invalid.
    #[error("{0}")]
    Request(String),
    /// The puzzle has no solution, and one was needed.
    #[error("the puzzle has no solution")]
    NoSolution,
    /// The puzzle has several solutions, and one was needed.
    #[error("the puzzle has more than one solution")]
    NotUnique,
    /// A player's pencil marks lack the digit that a cell has in the solution.
    #[error("the pencil marks of a cell lack its digit")]
    WrongMarks {
        /// The first such cell.
        cell: usize,
    },
    /// Only classic puzzles up to 9x9 have a canonical form.
    #[error("only classic puzzles up to 9x9 have a canonical form")]
    NoCanonicalForm,
    /// No puzzle of the kind requested was found.
    #[error("{0}")]
    Unmet(String),
    /// No puzzle of the kind requested was found, because minimal ones are too hard.
    #[error("{0}: minimal puzzles of this kind are nearly always harder")]
    UnmetIfMinimal(String),
    /// The work was cancelled, or reached a limit.
    #[error(transparent)]
    Stopped(#[from] Stop),
}

impl From<excover::Error> for Error {
    fn from(error: excover::Error) -> Self {
        match error {
            excover::Error::Stopped(stop) => Self::Stopped(stop),
            other => Self::Request(other.to_string()),
        }
    }
}

impl From<crate::Invalid> for Error {
    fn from(invalid: crate::Invalid) -> Self {
        Self::Request(invalid.0)
    }
}
