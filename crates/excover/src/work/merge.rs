//! The results of the jobs of a split, and their sum.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::job::Label;
use super::{FileError, MAX_PARTS, envelope};
use crate::problem::serial::digits;

/// The result of a [`Job`](super::Job).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    #[serde(flatten)]
    pub(super) label: Label,
    #[serde(with = "digits")]
    pub(super) count: BigUint,
}

impl Tally {
    /// As one line.
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::seal("result", self)
    }

    /// Reads that line.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let tally: Self = envelope::unseal("result", bytes)?;
        let fits = (1..=tally.label.parts).contains(&tally.label.part) && tally.label.parts <= MAX_PARTS;
        if fits { Ok(tally) } else { Err(FileError::Damaged("there is no such part".into())) }
    }
}

/// Why results don't add up to a count. Results are named by their places among those given, from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MergeError {
    /// There are none.
    #[error("there are no results")]
    Empty,
    /// This one is of another problem than the first.
    #[error("a result is of another problem")]
    OtherProblem(usize),
    /// This one is of the same problem as the first, but of another split.
    #[error("a result is of another split")]
    OtherSplit(usize),
    /// Two are of the same part.
    #[error("part {part} is there twice")]
    Repeated {
        /// Its number.
        part: usize,
        /// The two results.
        places: [usize; 2],
    },
    /// Some parts have no result.
    #[error("{} of {parts} parts are missing", missing.len())]
    Missing {
        /// Their numbers, ascending.
        missing: Vec<usize>,
        /// The number of all parts.
        parts: usize,
    },
}

/// The count, if these are the results of all parts of one split, each once.
pub fn merge(results: &[Tally]) -> Result<BigUint, MergeError> {
    let first = &results.first().ok_or(MergeError::Empty)?.label;
    let mut seen = BTreeMap::new();
    for (place, Tally { label, .. }) in results.iter().enumerate() {
        if label.problem != first.problem {
            return Err(MergeError::OtherProblem(place));
        }
        if (&label.split, label.parts, label.divisor) != (&first.split, first.parts, first.divisor) {
            return Err(MergeError::OtherSplit(place));
        }
        if let Some(earlier) = seen.insert(label.part, place) {
            return Err(MergeError::Repeated { part: label.part, places: [earlier, place] });
        }
    }
    let missing: Vec<usize> = (1..=first.parts).filter(|part| !seen.contains_key(part)).collect();
    if !missing.is_empty() {
        return Err(MergeError::Missing { missing, parts: first.parts });
    }
    Ok(results.iter().map(|result| &result.count).sum::<BigUint>() / first.divisor.get())
}
