//! What a ledger and its workers send each other.

use std::num::NonZeroUsize;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::{FileError, envelope};
use crate::plan::Saved;
use crate::problem::serial::digits;
use crate::{Cost, OptionId, Question};

/// Sizes stop here, so that their sums are finite.
const HUGE: f64 = 1e290;

/// Some open work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Lot {
    /// Its estimated ticks, and those of the slices that have led to it.
    pub size: f64,
    pub age: u64,
    /// When optimising: none of its solutions is better than this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bound: Option<Cost>,
    pub plan: Saved,
}

impl Lot {
    pub fn new(plan: Saved, size: f64) -> Self {
        Self { size: if size < HUGE { size.max(1.0) } else { HUGE }, age: 0, bound: None, plan }
    }
}

/// Work that a [`Ledger`](super::Ledger) has lent, for [`Solver::work`](crate::Solver::work).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub(super) id: u64,
    pub(super) question: Question,
    pub(super) lot: Lot,
    /// Into how many parts to cut what is left.
    pub(super) parts: usize,
    /// When optimising: the best solutions so far.
    pub(super) known: Vec<Vec<OptionId>>,
}

/// What came of a slice of work on a [`Task`], for [`Ledger::settle`](super::Ledger::settle).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub(super) id: u64,
    #[serde(with = "digits")]
    pub(super) count: BigUint,
    /// What the sum of all counts is to be divided by, if a plan was run.
    pub(super) divisor: Option<NonZeroUsize>,
    pub(super) solutions: Vec<Vec<OptionId>>,
    pub(super) left: Vec<Lot>,
    pub(super) ticks: u64,
    pub(super) nodes: u64,
}

impl Task {
    /// What tells it from the ledger's other tasks.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Its estimated ticks.
    pub fn size(&self) -> f64 {
        self.lot.size
    }

    /// The form in which it travels.
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::seal("task", self)
    }

    /// Reads that form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        envelope::unseal("task", bytes)
    }
}

impl Report {
    /// The work that the slice took.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The form in which it travels.
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::seal("report", self)
    }

    /// Reads that form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        envelope::unseal("report", bytes)
    }
}
