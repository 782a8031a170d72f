//! The worker's side: a slice of work on a task, and the report of what is left.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::{Bookmark, FileError, Query, digits, envelope};
use crate::search::{Cutting, Effort};
use crate::solver::Stretch;
use crate::{Error, Goal, OptionId, Piece, Question, Solver};

/// Sizes stop here, so that their sums are finite.
const HUGE: f64 = 1e290;

/// Some open work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Work {
    /// Of a count, or of a search for one solution.
    Search(Box<Bookmark>),
    /// Of an optimisation.
    Pieces(Vec<Piece>),
}

/// Some open work, with its estimated ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Lot {
    pub size: f64,
    #[serde(flatten)]
    pub work: Work,
}

impl Lot {
    pub fn new(work: Work, size: f64) -> Self {
        Self { work, size: if size < HUGE { size.max(1.0) } else { HUGE } }
    }
}

/// Work that a [`Ledger`](super::Ledger) has lent, for [`Solver::work`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub(super) id: u64,
    pub(super) query: Query,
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

    /// How many tasks are left over.
    pub fn left_over(&self) -> usize {
        self.left.len()
    }

    /// The form in which it travels.
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::seal("report", self)
    }

    /// Reads that form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        envelope::unseal("report", bytes)
    }

    pub(super) fn with_effort(self, effort: Effort) -> Self {
        Self { ticks: effort.ticks, nodes: effort.nodes, ..self }
    }

    /// The report of a search that stands at these bookmarks.
    pub(super) fn of_search(bookmarks: Vec<(Bookmark, f64)>) -> Self {
        let mut report = Self::default();
        for (mut bookmark, size) in bookmarks {
            report.count += bookmark.take_count();
            if !bookmark.is_spent() {
                report.left.push(Lot::new(Work::Search(bookmark.into()), size));
            }
        }
        report
    }

    /// The report of an optimisation, whose pieces are dealt out so that each part has some of the most promising.
    pub(super) fn of_optimizer(optimizer: &crate::Optimizer, parts: usize, size: f64) -> Self {
        let pieces = optimizer.open_work();
        let mut hands = vec![Vec::new(); parts.max(1).min(pieces.len())];
        let parts = hands.len();
        pieces.into_iter().enumerate().for_each(|(place, piece)| hands[place % parts].push(piece));
        let left = hands.into_iter().map(|hand| Lot::new(Work::Pieces(hand), size / parts as f64)).collect();
        let solutions = optimizer.optimum().solutions.into_iter().map(|found| found.options).collect();
        Self { solutions, left, ..Self::default() }.with_effort(optimizer.effort())
    }
}

impl Solver {
    /// Works on a task until it is finished or `time_is_up`, and reports the result with the work left over. The solver
    /// must have the problem and the assumptions of the task's ledger, and may have any settings.
    ///
    /// A slice always makes progress. It overruns its time where leaving off would lose much: for some seconds while the
    /// planner is undecided, and for as long as the task's earlier slices took while a memo or a sweep leads.
    pub fn work(&mut self, task: &Task, time_is_up: impl FnMut() -> bool) -> Result<Report, Error> {
        let report = match (&task.lot.work, task.query) {
            (Work::Search(bookmark), Query::Count) => self.search(Question::Count, bookmark, task.parts, time_is_up),
            (Work::Search(bookmark), Query::First) => self.search(Question::List, bookmark, task.parts, time_is_up),
            (Work::Pieces(pieces), Query::Optimum(goal)) => self.improve(goal, pieces, task, time_is_up),
            _ => Err(Error::Declined(crate::plan::MISFIT.into())),
        };
        Ok(Report { id: task.id, ..report? })
    }

    fn search(
        &mut self,
        question: Question,
        bookmark: &Bookmark,
        parts: usize,
        time_is_up: impl FnMut() -> bool,
    ) -> Result<Report, Error> {
        let stretch = self.stretch(question, bookmark, time_is_up)?;
        let effort = Effort { ticks: self.race().time_spent().1, nodes: self.effort().nodes };
        let mut left = Vec::new();
        match stretch {
            Stretch::Solution(options) => {
                return Ok(Report { solutions: vec![options], ..Report::default() }.with_effort(effort));
            }
            Stretch::Paused if parts > 1 => {
                let order = Cutting { grain: effort.ticks as f64 / 2.0, ..self.cutting(parts, effort.ticks / 32) };
                left = self.race().cut(order)?;
            }
            Stretch::Paused | Stretch::Finished => {}
        }
        if left.len() < 2 {
            left = self.bookmark().map(|bookmark| (bookmark, self.race().forecast().ticks)).into_iter().collect();
        }
        Ok(Report::of_search(left).with_effort(effort))
    }

    fn improve(
        &self,
        goal: Goal,
        pieces: &[Piece],
        task: &Task,
        mut time_is_up: impl FnMut() -> bool,
    ) -> Result<Report, Error> {
        let mut optimizer = self.optimizer_of(goal, pieces)?;
        for options in &task.known {
            optimizer.offer(options);
        }
        let decisions = |pieces: &[Piece]| pieces.iter().map(|piece| piece.decisions.len()).sum::<usize>();
        let given = (pieces.len(), decisions(pieces));
        // The relaxation is solved anew in each slice. One that ends before it has branched would be no progress.
        let mut least = 0;
        while !optimizer.advance(optimizer.effort().ticks.clamp(100_000, 100_000_000) / 8)? {
            let ticks = optimizer.effort().ticks;
            if ticks >= least && time_is_up() {
                let open = optimizer.open_work();
                if least > 0 && (open.len(), decisions(&open)) != given {
                    break;
                }
                least = if (open.len(), decisions(&open)) == given { 2 * ticks } else { ticks };
            }
        }
        Ok(Report::of_optimizer(&optimizer, task.parts, task.lot.size.max(optimizer.effort().ticks as f64)))
    }
}
