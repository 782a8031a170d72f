//! The libraries' errors as the package's exceptions.

use excover::Stop;
use excover::format::Diagnostic;
use excover_puzzles::sudoku;
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError};
use pyo3::{PyErr, import_exception};

import_exception!(excover._errors, InputError);
import_exception!(excover._errors, FormatError);
import_exception!(excover._errors, CheckpointError);
import_exception!(excover._errors, TimeLimit);
import_exception!(excover._errors, NodeLimit);
import_exception!(excover._errors, MemoryLimit);
import_exception!(excover._errors, NoSolution);
import_exception!(excover._errors, NotUnique);
import_exception!(excover._errors, Unmet);

/// An exception that is yet to be raised. It can be made without the interpreter, and raised more than once.
#[derive(Clone, Debug)]
pub enum Failure {
    Input(String),
    /// A message, with its line and column if it has them.
    Format(String, Option<usize>, Option<usize>),
    Checkpoint(String),
    /// Why a file could not be written.
    Unwritten(String),
    Stopped(Stop),
    Sudoku(sudoku::Error),
}

pub type Fallible<T> = Result<T, Failure>;

pub fn input(why: impl ToString) -> Failure {
    Failure::Input(why.to_string())
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl From<excover::Error> for Failure {
    fn from(error: excover::Error) -> Self {
        match error {
            excover::Error::Stopped(stop) => stop.into(),
            excover::Error::ProofNotWritten(_) => Self::Unwritten(error.to_string()),
            other => input(other),
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        let diagnostic = diagnostic.respell_flags(crate::text::keyword);
        let known = |number: usize| (number > 0).then_some(number);
        Self::Format(diagnostic.to_string(), known(diagnostic.line), known(diagnostic.column))
    }
}

impl From<sudoku::Error> for Failure {
    fn from(error: sudoku::Error) -> Self {
        match error {
            sudoku::Error::Stopped(stop) => stop.into(),
            other => Self::Sudoku(other),
        }
    }
}

impl From<sudoku::ReadError> for Failure {
    fn from(error: sudoku::ReadError) -> Self {
        use sudoku::ReadError::{AmbiguousSize, Line, NotUtf8};
        let (line, way_out) = match error {
            Line { line, .. } | AmbiguousSize { line } => (Some(line as usize), ""),
            NotUtf8 { line } => (Some(line as usize), ", or name its encoding, as in `encoding=\"windows-1252\"`"),
            _ => (None, ""),
        };
        Self::Format(format!("{error}{way_out}"), line, None)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Input(why) => InputError::new_err(why),
            Failure::Format(why, line, column) => FormatError::new_err((why, line, column)),
            Failure::Checkpoint(why) => CheckpointError::new_err(why),
            Failure::Unwritten(why) => PyOSError::new_err(why),
            Failure::Stopped(stop) => match stop {
                Stop::Time => TimeLimit::new_err(stop.to_string()),
                Stop::Nodes => NodeLimit::new_err(stop.to_string()),
                Stop::Memory => MemoryLimit::new_err(stop.to_string()),
                Stop::Cancelled => PyKeyboardInterrupt::new_err(()),
            },
            Failure::Sudoku(error) => match error {
                sudoku::Error::NoSolution => NoSolution::new_err(error.to_string()),
                sudoku::Error::NotUnique => NotUnique::new_err(error.to_string()),
                sudoku::Error::Unmet(why) => Unmet::new_err(why),
                sudoku::Error::UnmetIfMinimal(_) => Unmet::new_err(format!("{error}; give minimal=False")),
                other => InputError::new_err(other.to_string()),
            },
        }
    }
}
