//! The driver's side: the open work, and the result so far.
//!
//! The answer is always the result so far together with that of the open tasks, lent or not. A task leaves only in
//! exchange for its report, and only once, so a task that is lost or done twice changes nothing.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::task::{Lot, Work};
use super::{Query, Report, Task, digits};
use crate::{Cost, Gap, Objective, Optimum, OptionId, Piece, Problem, Progress, Ranked, Solver, Status, verify};

/// Open work is kept in about this many tasks for each worker, so that none waits and the last end together.
const TASKS_PER_WORKER: usize = 3;

/// A ledger as a checkpoint holds it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Stored {
    #[serde(with = "digits")]
    pub count: BigUint,
    pub solutions: Vec<Vec<OptionId>>,
    pub ticks: f64,
    pub open: Vec<Lot>,
}

impl Stored {
    pub fn fresh(query: Query) -> Self {
        let work = match query {
            Query::Count | Query::First => Work::Search(Box::default()),
            Query::Optimum(_) => Work::Pieces(vec![Piece::default()]),
        };
        Self { open: vec![Lot::new(work, 1.0)], ..Self::default() }
    }
}

/// The open work of a [`Query`], and its result so far.
#[derive(Clone, Debug)]
pub struct Ledger {
    problem: Problem,
    pub(super) query: Query,
    count: BigUint,
    /// The best first.
    pub(super) solutions: Vec<Vec<OptionId>>,
    pub(super) open: BTreeMap<u64, Lot>,
    /// The tasks that are not lent, by the bits of their sizes, which order as the numbers do.
    waiting: BTreeSet<(u64, Reverse<u64>)>,
    next_id: u64,
    /// The sum of the open tasks' sizes, and the most it has been since it was added up afresh.
    size: (f64, f64),
    /// The work of all runs, and that of earlier ones.
    ticks: (f64, f64),
    nodes: u64,
}

impl Ledger {
    /// A ledger with all the work open, for the solver's problem and assumptions.
    pub fn new(solver: &Solver, query: Query) -> Self {
        Self::restored(solver.problem(), query, Stored::fresh(query))
    }

    pub(super) fn restored(problem: &Problem, query: Query, stored: Stored) -> Self {
        let Stored { count, solutions, ticks, open } = stored;
        let (problem, ticks, size, waiting) = (problem.clone(), (ticks, ticks), (0.0, 0.0), BTreeSet::new());
        let mut ledger = Self {
            problem,
            query,
            count,
            solutions,
            open: BTreeMap::new(),
            waiting,
            next_id: 0,
            size,
            ticks,
            nodes: 0,
        };
        open.into_iter().for_each(|lot| ledger.enter(Lot::new(lot.work, lot.size)));
        ledger
    }

    pub(super) fn stored(&self) -> Stored {
        let (count, solutions) = (self.count.clone(), self.solutions.clone());
        Stored { count, solutions, ticks: self.ticks.0, open: self.open.values().cloned().collect() }
    }

    fn enter(&mut self, lot: Lot) {
        self.waiting.insert((lot.size.to_bits(), Reverse(self.next_id)));
        self.size.0 += lot.size;
        self.size.1 = self.size.1.max(self.size.0);
        self.open.insert(self.next_id, lot);
        self.next_id += 1;
    }

    pub(super) fn strike(&mut self, id: u64) -> Option<Lot> {
        let lot = self.open.remove(&id)?;
        self.waiting.remove(&(lot.size.to_bits(), Reverse(id)));
        self.size.0 -= lot.size;
        if self.size.0 < 1e-6 * self.size.1 {
            // What is left of the sum is mostly rounding.
            let sum = self.open.values().map(|lot| lot.size).sum();
            self.size = (sum, sum);
        }
        Some(lot)
    }

    /// The largest task that is not lent, if there is one. It knows how finely to cut what it leaves over, so that
    /// there is work for all of the `workers`.
    pub fn lend(&mut self, workers: usize) -> Option<Task> {
        let (_, Reverse(id)) = self.waiting.pop_last()?;
        let lot = self.open.get(&id)?.clone();
        let fair = (TASKS_PER_WORKER.saturating_mul(workers) as f64 * lot.size / self.size.0.max(lot.size)) as usize;
        let parts = match workers {
            0 | 1 => 1,
            _ if self.waiting.len() < workers => fair.max(2),
            _ => fair.max(1),
        };
        Some(Task { id, query: self.query, lot, parts, known: self.solutions.clone() })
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

    pub(super) fn book(&mut self, report: Report) {
        self.ticks.0 += report.ticks as f64;
        self.nodes += report.nodes;
        report.left.into_iter().for_each(|lot| self.enter(lot));
        match self.query {
            Query::Count => self.count += report.count,
            Query::First if report.solutions.is_empty() => {}
            Query::First => {
                self.solutions = report.solutions;
                self.open.clear();
                self.waiting.clear();
            }
            Query::Optimum(goal) => {
                let mut solutions = std::mem::take(&mut self.solutions);
                solutions.extend(report.solutions);
                solutions.sort_by(|a, b| self.compare(self.cost(a), self.cost(b)).then_with(|| a.cmp(b)));
                solutions.dedup();
                solutions.truncate(goal.best.max(1));
                self.solutions = solutions;
            }
        }
    }

    /// For the queries that look for solutions: tells it of one that was found elsewhere. It must agree with the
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

    fn objective(&self) -> Objective {
        if let Query::Optimum(goal) = self.query { goal.objective } else { Objective::default() }
    }

    fn cost(&self, solution: &[OptionId]) -> Cost {
        match self.objective() {
            Objective::FewestOptions => Cost::new(solution.len() as i128, 0),
            Objective::LeastCost | Objective::GreatestCost => self.problem.total_cost(solution),
        }
    }

    /// The better is the less.
    fn compare(&self, one: Cost, other: Cost) -> std::cmp::Ordering {
        if self.objective() == Objective::GreatestCost { other.cmp(&one) } else { one.cmp(&other) }
    }

    /// Whether the result is the answer.
    pub fn is_finished(&self) -> bool {
        self.open.is_empty()
    }

    /// How many tasks are open, lent or not.
    pub fn open_tasks(&self) -> usize {
        self.open.len()
    }

    /// For [`Query::Count`]: the sum so far.
    pub fn count(&self) -> &BigUint {
        &self.count
    }

    /// For the other queries: the best solution so far.
    pub fn solution(&self) -> Option<Vec<OptionId>> {
        self.solutions.first().cloned()
    }

    /// No solution in the open tasks is better than this. `None` if there are none.
    fn open_bound(&self) -> Option<Cost> {
        let pieces =
            self.open.values().flat_map(|lot| if let Work::Pieces(pieces) = &lot.work { &pieces[..] } else { &[] });
        let helps = |option: &OptionId| self.compare(self.cost(&[*option]), Cost::ZERO).is_lt();
        let trivial = || self.cost(&self.problem.options().filter(helps).collect::<Vec<_>>());
        pieces.map(|piece| piece.bound.unwrap_or_else(trivial)).min_by(|&a, &b| self.compare(a, b))
    }

    /// For [`Query::Optimum`]: the best solutions so far, and what is proved of them.
    pub fn optimum(&self) -> Optimum {
        let open = self.open_bound();
        let rank = |options: &Vec<OptionId>| {
            let cost = self.cost(options);
            let bound = open.filter(|&open| self.compare(open, cost).is_lt()).unwrap_or(cost);
            Ranked { options: options.clone(), cost, bound }
        };
        let solutions: Vec<Ranked> = self.solutions.iter().map(rank).collect();
        let status = match (self.is_finished(), solutions.is_empty()) {
            (false, _) => Status::Stopped(None),
            (true, false) => Status::Optimal,
            (true, true) => Status::Infeasible,
        };
        Optimum { status, bound: solutions.first().map(|best| best.bound).or(open), solutions }
    }

    /// How far it has come since it was made or opened.
    pub fn progress(&self) -> Progress {
        let spent = self.ticks.0 - self.ticks.1;
        let gap = matches!(self.query, Query::Optimum(_)).then(|| self.optimum());
        Progress {
            fraction: if self.is_finished() { 1.0 } else { spent / (spent + self.size.0.max(1.0)) },
            nodes: self.nodes,
            solutions: u64::try_from(&self.count).unwrap_or(u64::MAX),
            gap: gap.map(|best| Gap { cost: best.solutions.first().map(|best| best.cost), bound: best.bound }),
        }
    }
}
