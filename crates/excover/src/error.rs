//! Why a question has no answer.

use crate::control::Stop;
use crate::problem::UnknownCost;
use crate::{GroupError, OptionId};

/// Why a question has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The search was stopped. Nothing is known of what it had not reached.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// The method that was asked for can't do the job, for this reason.
    #[error("{0}")]
    Declined(String),
    /// The saved work is of another problem, or of a method that the plan does not have.
    #[error("the saved work is of another method or problem: resume with the method and engine that began it")]
    SavedWorkMismatch,
    /// A split was asked for no parts, or for more than this many.
    #[error("a split has from 1 to {0} parts")]
    PartsOutOfRange(usize),
    /// An assumption is about an option that the problem does not have.
    #[error("there is no option {}", .0.number())]
    UnknownOption(OptionId),
    /// The text of a [`Proof`](crate::Proof) could not be written, for this reason.
    #[error("can't write the proof: {0}")]
    ProofNotWritten(String),
    /// The group that was set does not keep the assumptions or the costs.
    #[error(transparent)]
    Group(#[from] GroupError),
    /// The question is about costs, and a file left one of them empty.
    #[error(transparent)]
    UnknownCost(#[from] UnknownCost),
}
