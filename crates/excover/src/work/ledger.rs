//! The driver's side: the open work, and the result so far.
//!
//! The answer is always the result so far together with that of the open tasks, lent or not. A task leaves only in
//! exchange for its report, and only once, so a task that is lost or done twice changes nothing.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize, Serializer};

use super::task::Lot;
use super::{Report, Task};
use crate::optimize::{CostUnits, Ranking};
use crate::plan::Saved;
use crate::problem::serial::digits;
use crate::{Gap, Objective, Optimum, OptionId, Piece, Problem, Progress, Question, Solver, verify};

/// Open work is kept in about this many tasks for each worker, so that none waits and the last end together.
const TASKS_PER_WORKER: usize = 3;

/// A ledger as a checkpoint or a job holds it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Stored {
    /// The answer is this count and those of the open lots, over the divisor.
    #[serde(with = "digits")]
    pub count: BigUint,
    pub divisor: NonZeroUsize,
    /// The best first.
    pub solutions: Vec<Vec<OptionId>>,
    /// The work of all runs.
    pub ticks: f64,
    pub open: Vec<Lot>,
}

impl Stored {
    pub fn with_open(open: Vec<Lot>) -> Self {
        Self { count: BigUint::ZERO, divisor: NonZeroUsize::MIN, solutions: Vec::new(), ticks: 0.0, open }
    }

    pub fn fresh() -> Self {
        Self::with_open(vec![Lot::new(Saved::Start, 1.0)])
    }
}

/// The open work of a [`Question`], and its result so far. A listing is taken to be a search for the first solution.
#[derive(Clone, Debug)]
pub struct Ledger {
    problem: Problem,
    pub(super) question: Question,
    /// All but the open lots.
    pub(super) result: Stored,
    /// The count over its divisor. That of a job is not divided, since only the sum of all jobs can be.
    count: BigUint,
    is_of_a_job: bool,
    pub(super) open: BTreeMap<u64, Lot>,
    /// The tasks that are not lent, by the bits of their sizes, which order as the numbers do.
    waiting: BTreeSet<(u64, Reverse<u64>)>,
    next_id: u64,
    /// The sum of the open tasks' sizes, and the most it has been since it was added up afresh.
    open_size: f64,
    peak_size: f64,
    /// The work since it was made or opened.
    ticks: f64,
    nodes: u64,
}

/// As a checkpoint holds it, with the tasks that are lent as open.
impl Serialize for Ledger {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored { open: self.open.values().cloned().collect(), ..self.result.clone() }.serialize(serializer)
    }
}

impl Ledger {
    /// A ledger with all the work open, for the solver's problem and assumptions.
    pub fn new(solver: &Solver, question: Question) -> Self {
        Self::restored(solver.problem(), question, Stored::fresh())
    }

    pub(super) fn restored(problem: &Problem, question: Question, mut stored: Stored) -> Self {
        let open = std::mem::take(&mut stored.open);
        let mut ledger = Self {
            problem: problem.clone(),
            question,
            count: &stored.count / stored.divisor.get(),
            is_of_a_job: false,
            result: stored,
            open: BTreeMap::new(),
            waiting: BTreeSet::new(),
            next_id: 0,
            open_size: 0.0,
            peak_size: 0.0,
            ticks: 0.0,
            nodes: 0,
        };
        open.into_iter()
            .for_each(|lot| ledger.enter(Lot { age: lot.age, bound: lot.bound, ..Lot::new(lot.plan, lot.size) }));
        ledger
    }

    pub(super) fn of_a_job(self) -> Self {
        Self { is_of_a_job: true, ..self }
    }

    fn enter(&mut self, lot: Lot) {
        self.waiting.insert((lot.size.to_bits(), Reverse(self.next_id)));
        self.open_size += lot.size;
        self.peak_size = self.peak_size.max(self.open_size);
        self.open.insert(self.next_id, lot);
        self.next_id += 1;
    }

    fn strike(&mut self, id: u64) -> Option<Lot> {
        let lot = self.open.remove(&id)?;
        self.waiting.remove(&(lot.size.to_bits(), Reverse(id)));
        self.open_size -= lot.size;
        if self.open_size < 1e-6 * self.peak_size {
            // What is left of the sum is mostly rounding.
            self.open_size = self.open.values().map(|lot| lot.size).sum();
            self.peak_size = self.open_size;
        }
        Some(lot)
    }

    /// Makes one task of all that are open nodes of an optimisation, so that one search takes the best of them first.
    pub(super) fn gather_pieces(&mut self) {
        let ids: Vec<u64> =
            self.open.iter().filter(|(_, lot)| lot.plan.pieces().is_some()).map(|(&id, _)| id).collect();
        if ids.len() > 1 {
            let bound = ids.iter().map(|id| self.bound_of(&self.open[id])).min().map(|bound| self.units().cost(bound));
            let lots: Vec<Lot> = ids.into_iter().filter_map(|id| self.strike(id)).collect();
            let pieces = lots.iter().filter_map(|lot| lot.plan.pieces()).flatten().cloned().collect();
            self.enter(Lot { bound, ..Lot::new(Saved::Pieces(pieces), lots.iter().map(|lot| lot.size).sum()) });
        }
    }

    /// The largest task that is not lent, if there is one. It knows how finely to cut what it leaves over, so that
    /// there is work for all of the `workers`.
    pub fn lend(&mut self, workers: usize) -> Option<Task> {
        let (_, Reverse(id)) = self.waiting.pop_last()?;
        let lot = self.open.get(&id)?.clone();
        let fair = (TASKS_PER_WORKER.saturating_mul(workers) as f64 * lot.size / self.open_size.max(lot.size)) as usize;
        let parts = match workers {
            0 | 1 => 1,
            _ if self.waiting.len() < workers => fair.max(2),
            _ => fair.max(1),
        };
        Some(Task { id, question: self.question, lot, parts, known: self.result.solutions.clone() })
    }

    /// Takes back a task that was lost, so that it can be lent again.
    pub fn recall(&mut self, id: u64) {
        self.waiting.extend(self.open.get(&id).map(|lot| (lot.size.to_bits(), Reverse(id))));
    }

    /// Swaps a task for its report. Returns false, and changes nothing, if the task is no longer open.
    pub fn settle(&mut self, report: Report) -> bool {
        let open = self.strike(report.id).is_some();
        if open {
            self.book(report);
        }
        open
    }

    fn book(&mut self, report: Report) {
        self.ticks += report.ticks as f64;
        self.result.ticks += report.ticks as f64;
        self.nodes += report.nodes;
        report.left.into_iter().for_each(|lot| self.enter(lot));
        match self.question {
            Question::Count => {
                self.result.count += report.count;
                self.result.divisor = report.divisor.filter(|_| !self.is_of_a_job).unwrap_or(self.result.divisor);
                self.count = &self.result.count / self.result.divisor.get();
            }
            Question::First | Question::List if report.solutions.is_empty() => {}
            Question::First | Question::List => {
                self.result.solutions = report.solutions;
                self.open.clear();
                self.waiting.clear();
            }
            Question::Optimum(goal) => {
                self.result.solutions.extend(report.solutions);
                let mut ranking = self.ranking();
                ranking.sort_unstable();
                ranking.dedup();
                self.result.solutions =
                    ranking.into_iter().take(goal.best.max(1)).map(|(_, options)| options).collect();
            }
        }
    }

    /// For the questions that look for solutions: tells it of one that was found elsewhere. It must agree with the
    /// assumptions. Returns whether it is a solution.
    pub fn offer(&mut self, options: &[OptionId]) -> bool {
        let valid = verify(&self.problem, options).is_ok();
        if valid && !self.is_finished() {
            let mut options = options.to_vec();
            options.sort_unstable();
            self.book(Report { solutions: vec![options], ..Report::default() });
        }
        valid
    }

    fn units(&self) -> CostUnits {
        let objective = if let Question::Optimum(goal) = self.question { goal.objective } else { Objective::default() };
        CostUnits::new(objective, &self.problem)
    }

    fn ranking(&self) -> Ranking {
        let units = self.units();
        self.result
            .solutions
            .iter()
            .map(|options| (units.of_solution(options, &self.problem), options.clone()))
            .collect()
    }

    /// Whether the result is the answer.
    pub fn is_finished(&self) -> bool {
        self.open.is_empty()
    }

    /// How many tasks are open, lent or not.
    pub fn open_tasks(&self) -> usize {
        self.open.len()
    }

    /// For [`Question::Count`]: the sum so far.
    pub fn count(&self) -> &BigUint {
        &self.count
    }

    /// For the other questions: the best solution so far.
    pub fn solution(&self) -> Option<Vec<OptionId>> {
        self.result.solutions.first().cloned()
    }

    /// No solution in the lot costs less than this.
    fn bound_of(&self, lot: &Lot) -> i128 {
        let units = self.units();
        let of_piece = |piece: &Piece| piece.bound.map(|bound| units.no_better_than(bound));
        let of_pieces = lot.plan.pieces().and_then(|pieces| pieces.iter().map(of_piece).min()?);
        let least = |option| units.of_option(option, &self.problem).min(0) * i128::from(self.problem.repeats(option));
        let before_any_search = || self.problem.options().map(least).sum();
        lot.bound.map(|bound| units.no_better_than(bound)).max(of_pieces).unwrap_or_else(before_any_search)
    }

    /// For [`Question::Optimum`]: the best solutions so far, and what is proved of them.
    pub fn optimum(&self) -> Optimum {
        self.units().optimum(self.ranking(), self.open.values().map(|lot| self.bound_of(lot)).min())
    }

    /// How far it has come since it was made or opened.
    pub fn progress(&self) -> Progress {
        let gap = matches!(self.question, Question::Optimum(_)).then(|| self.optimum());
        Progress {
            fraction: if self.is_finished() { 1.0 } else { self.ticks / (self.ticks + self.open_size.max(1.0)) },
            nodes: self.nodes,
            solutions: u64::try_from(&self.count).unwrap_or(u64::MAX),
            gap: gap.map(|best| Gap { cost: best.solutions.first().map(|best| best.cost), bound: best.bound }),
        }
    }
}
