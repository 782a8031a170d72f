//! One part of a split count, as a file that needs nothing else.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::ledger::Stored;
use super::{Checkpoint, FileError, Fingerprint, Identity, Ledger, Tally, envelope};
use crate::problem::matrix::Matrix;
use crate::{Cycles, Decision, Error, Group, Problem, Question, Scope, Settings, Solver};

/// Which part of which split something is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Label {
    pub problem: Fingerprint,
    /// Of the problem and all the parts. Another split of the same problem may have other parts.
    pub split: Fingerprint,
    pub part: usize,
    pub parts: usize,
    /// The answer is the sum of the parts' counts over this.
    pub divisor: NonZeroUsize,
}

/// One part of a [`Split`](super::Split), with all that it takes to count it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    #[serde(flatten)]
    pub(super) label: Label,
    pub(super) matrix: Arc<Matrix>,
    pub(super) secondary: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) repeats: Vec<u32>,
    pub(super) assumptions: Vec<Decision>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) planner: Option<serde_json::Value>,
    #[serde(default)]
    pub(super) scope: Scope,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) group: Option<Vec<Cycles>>,
    pub(super) work: Stored,
}

impl Job {
    /// Its number, from 1, and the number of parts.
    pub fn part(&self) -> (usize, usize) {
        (self.label.part, self.label.parts)
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::seal("job", self)
    }

    /// Reads its file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        envelope::unseal("job", bytes)
    }

    /// Its problem, which has no names and no costs.
    pub fn problem(&self) -> Problem {
        Problem::bare(self.matrix.clone(), &self.secondary).with_repeats(&self.repeats)
    }

    /// If the count had a [`Planner`](crate::plan::Planner), as that of a puzzle has: its description. The solver for
    /// the job must have that planner too.
    pub fn planner(&self) -> Option<&serde_json::Value> {
        self.planner.as_ref()
    }

    /// The solver for its ledger, unless it needs a [`planner`](Self::planner).
    pub fn solver(&self, settings: Settings) -> Result<Solver, Error> {
        if self.planner.is_some() {
            return Err(Error::Declined("the job is a puzzle's: use `excover_puzzles::job_solver`".into()));
        }
        let mut solver = Solver::with_settings(&self.problem(), settings);
        solver.assume(self.assumptions.iter().copied())?;
        let group = self.group.as_ref().map(|generators| Group::new(solver.problem(), generators)).transpose()?;
        solver.set_group(group)?;
        solver.set_scope(self.scope);
        Ok(solver)
    }

    fn ledger_of(&self, stored: Stored) -> Ledger {
        Ledger::restored(&self.problem(), Question::Count, stored).of_a_job()
    }

    /// A ledger with its count open.
    pub fn ledger(&self) -> Ledger {
        self.ledger_of(self.work.clone())
    }

    /// Its ledger in a checkpoint file, which is made if there is none.
    pub fn open(&self, path: &Path) -> Result<(Ledger, Checkpoint), FileError> {
        let question = format!("count of part {} of {}", self.label.part, self.label.parts);
        let identity = Identity { problem: self.label.split.clone(), question };
        let (checkpoint, stored) = Checkpoint::open(path, identity, self.work.clone())?;
        Ok((self.ledger_of(stored), checkpoint))
    }

    /// Its result, given the count of its ledger.
    pub fn tally(&self, count: BigUint) -> Tally {
        Tally { label: self.label.clone(), count }
    }
}
