//! The ways a command ends without plain success, each with its exit status.

use std::io;

use excover::Stop;
use excover::format::{Diagnostic, WriteError};

use crate::report;

pub const STOPPED: u8 = 3;
pub const INTERRUPTED: u8 = 130;

#[derive(Debug)]
pub enum Failure {
    /// The answer is no, for this reason if it isn't said already. Status 1.
    No(String),
    /// Bad usage, or a file that can't be read or written. Status 2.
    Usage(String),
    /// Bad input at a place in the named file. Status 2.
    Input(String, Box<Diagnostic>),
    /// A limit (status 3) or Ctrl-C (status 130).
    Stopped(Stop),
    /// Whoever read the output has had enough. Status 0.
    ClosedPipe,
}

impl Failure {
    /// Tells the user, and returns the exit status.
    pub fn report(self) -> u8 {
        match self {
            Self::No(why) => {
                if !why.is_empty() {
                    report::note(&why);
                }
                1
            }
            Self::Usage(message) => {
                report::error(&message);
                2
            }
            Self::Input(file, diagnostic) => {
                report::input_error(&file, &diagnostic);
                2
            }
            Self::Stopped(Stop::Cancelled) => {
                report::note("interrupted");
                INTERRUPTED
            }
            Self::Stopped(stop) => {
                report::note(&format!("stopped: {stop}"));
                STOPPED
            }
            Self::ClosedPipe => 0,
        }
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl From<excover::Error> for Failure {
    fn from(error: excover::Error) -> Self {
        match error {
            excover::Error::Stopped(stop) => Self::Stopped(stop),
            other => Self::Usage(other.to_string()),
        }
    }
}

/// For errors in writing the result. Those in reading name their file where they occur.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Usage(format!("can't write the output: {error}")),
        }
    }
}

impl From<WriteError> for Failure {
    fn from(error: WriteError) -> Self {
        match error {
            WriteError::Io(error) => error.into(),
            WriteError::Unwritable(why) => Self::Usage(why),
        }
    }
}
