//! A count as self-contained jobs for a batch system, and the sum of their results.

use std::collections::BTreeMap;
use std::path::Path;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::ledger::Stored;
use super::task::{Lot, Work};
use super::{Bookmark, Checkpoint, FileError, Fingerprint, Identity, Ledger, Query, digits, envelope};
use crate::problem::matrix::Matrix;
use crate::search::Cutting;
use crate::solver::Stretch;
use crate::{Decision, Error, Problem, Question, Settings, Solver};

/// The most parts of a split.
pub const MAX_PARTS: usize = 100_000;
/// The ticks for estimating: in any case, and for each part.
const BUDGET: (u64, u64) = (3_000_000_000, 30_000_000);

/// Which part of which split something is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Label {
    problem: Fingerprint,
    /// Of the problem and all the parts. Another split of the same problem may have other parts.
    split: Fingerprint,
    part: usize,
    parts: usize,
}

/// A count cut into parts: see [`split`].
#[derive(Debug)]
pub struct Split {
    problem: Problem,
    assumptions: Vec<Decision>,
    label: Label,
    parts: Vec<(Bookmark, f64)>,
    uncut: Option<String>,
}

/// Cuts the count of the solver's problem into this many parts, from 1 to [`MAX_PARTS`], of about equal estimated size.
///
/// It first searches for up to some seconds, until the planner has chosen a method. With one thread, the parts depend
/// only on the problem and the settings.
pub fn split(solver: &mut Solver, parts: usize) -> Result<Split, Error> {
    if !(1..=MAX_PARTS).contains(&parts) {
        return Err(Error::Declined(format!("a split has from 1 to {MAX_PARTS} parts")));
    }
    let finished = matches!(solver.stretch(Question::Count, &Bookmark::default(), || true)?, Stretch::Finished);
    let order = Cutting { fineness: 32, afresh: true, ..solver.cutting(parts, BUDGET.0 + parts as u64 * BUDGET.1) };
    // A memo that has finished by now would take as long again for each part.
    let mut cut = if finished && !solver.race().is_plain() { Vec::new() } else { solver.race().cut(order)? };
    let uncut = cut.is_empty().then(|| solver.stats().method);
    if cut.is_empty() {
        cut.push((Bookmark::default(), solver.race().effort().ticks as f64));
    }
    cut.resize(parts, (Bookmark::finished(BigUint::ZERO), 0.0));
    let problem = Fingerprint::of_problem(solver.problem(), solver.assumptions());
    let all = (&problem, cut.iter().map(|part| &part.0).collect::<Vec<_>>());
    let label = Label { split: Fingerprint::of_bytes(&envelope::seal("split", &all)), problem, part: 0, parts };
    let idle = solver.problem().idle_options().iter().map(|&option| Decision::Ban(option));
    let assumptions = idle.chain(solver.assumptions().iter().copied()).collect();
    Ok(Split { problem: solver.problem().clone(), assumptions, label, parts: cut, uncut })
}

impl Split {
    /// The jobs, in order.
    pub fn jobs(&self) -> impl ExactSizeIterator<Item = Job> {
        self.parts.iter().enumerate().map(|(place, (bookmark, _))| Job {
            label: Label { part: place + 1, ..self.label.clone() },
            problem: self.problem.clone(),
            assumptions: self.assumptions.clone(),
            bookmark: bookmark.clone(),
        })
    }

    /// The estimated ticks of each job.
    pub fn sizes(&self) -> impl ExactSizeIterator<Item = f64> {
        self.parts.iter().map(|part| part.1)
    }

    /// If the count was not worth cutting, so that the first job has all of it: the method that makes it so.
    pub fn uncut(&self) -> Option<&str> {
        self.uncut.as_deref()
    }
}

/// One part of a [`Split`], with all that it takes to count it.
#[derive(Clone, Debug)]
pub struct Job {
    label: Label,
    problem: Problem,
    assumptions: Vec<Decision>,
    bookmark: Bookmark,
}

#[derive(Serialize, Deserialize)]
struct StoredJob<M> {
    #[serde(flatten)]
    label: Label,
    matrix: M,
    assumptions: Vec<Decision>,
    bookmark: Bookmark,
}

impl Job {
    /// Its number, from 1, and the number of parts.
    pub fn part(&self) -> (usize, usize) {
        (self.label.part, self.label.parts)
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Self { label, assumptions, bookmark, .. } = self.clone();
        envelope::seal("job", &StoredJob { label, matrix: &**self.problem.matrix(), assumptions, bookmark })
    }

    /// Reads its file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let StoredJob::<Matrix> { label, matrix, assumptions, bookmark } = envelope::unseal("job", bytes)?;
        Ok(Self { label, problem: Problem::bare(matrix.into()), assumptions, bookmark })
    }

    /// The solver for its ledger. The problem has no names, and serves for nothing else.
    pub fn solver(&self, settings: Settings) -> Result<Solver, Error> {
        let mut solver = Solver::with_settings(&self.problem, settings);
        solver.assume(self.assumptions.iter().copied())?;
        Ok(solver)
    }

    fn work(&self) -> Stored {
        Stored { open: vec![Lot::new(Work::Search(self.bookmark.clone().into()), 1.0)], ..Stored::default() }
    }

    /// A ledger with its count open.
    pub fn ledger(&self) -> Ledger {
        Ledger::restored(&self.problem, Query::Count, self.work())
    }

    /// Its ledger in a checkpoint file, which is made if there is none.
    pub fn open(&self, path: &Path) -> Result<(Ledger, Checkpoint), FileError> {
        let question = format!("count of part {} of {}", self.label.part, self.label.parts);
        let identity = Identity { problem: self.label.split.clone(), question };
        let (checkpoint, stored) = Checkpoint::open(path, identity, self.work())?;
        Ok((Ledger::restored(&self.problem, Query::Count, stored), checkpoint))
    }

    /// Its result, given its count.
    pub fn tally(&self, count: BigUint) -> Tally {
        Tally { label: self.label.clone(), count }
    }
}

/// The result of a [`Job`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    #[serde(flatten)]
    label: Label,
    #[serde(with = "digits")]
    count: BigUint,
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
        fits.then_some(tally).ok_or_else(|| FileError::Damaged("there is no such part".into()))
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
        if (&label.split, label.parts) != (&first.split, first.parts) {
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
    Ok(results.iter().map(|result| &result.count).sum())
}
