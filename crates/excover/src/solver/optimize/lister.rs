//! The engines' share in an optimisation: listing the solutions that the reduced costs have left.
//!
//! Where the relaxation says little, as in a tiling, that finds the first solution, or shows that there is none, or
//! goes through them all, long before the tree of bounds would.

use crate::optimize::Search;
use crate::search::Effort;
use crate::{Advance, Control, Decision, Error, Problem, Question, Settings, Solver};

const TURN: u64 = 1_000_000;

pub(super) struct Lister {
    solver: Solver,
    job: Vec<Decision>,
    /// The options left open for the listing under way, and the search's epoch when that was last looked at.
    open: Option<usize>,
    epoch: (i128, bool),
    /// The work of earlier listings, and of handing over solutions.
    past: Effort,
    current: Effort,
    /// The share of the listing that is thought to be done, and its ticks when that was asked.
    fraction: (f64, u64),
    pub finished: bool,
}

impl Lister {
    pub fn new(problem: &Problem, settings: &Settings, job: Vec<Decision>) -> Self {
        let solver = Solver::with_settings(problem, Settings { memory: settings.memory / 4, ..settings.clone() });
        let (past, current) = Default::default();
        Self { solver, job, open: None, epoch: (0, false), past, current, fraction: (0.0, 0), finished: false }
    }

    pub fn effort(&self) -> Effort {
        self.past + self.current
    }

    pub fn method(&self) -> Option<String> {
        self.open.map(|_| self.solver.stats().method)
    }

    /// Whether it is its turn: half the time if it may end soon, less while there is no solution, and else little.
    pub fn is_due(&self, search: &Search) -> bool {
        let (own, other) = (self.effort().ticks, search.effort().ticks);
        let left = self.current.ticks as f64 * (1.0 - self.fraction.0) / self.fraction.0;
        let weight = match search.best_cost() {
            _ if left < 20.0 * other as f64 => 1,
            None if search.has_hunted() => 1,
            None => 4,
            Some(_) => 16,
        };
        weight * (own + TURN + 100 * self.solver.problem().matrix().size()) < other
    }

    pub fn step(&mut self, search: &mut Search, control: &Control) -> Result<(), Error> {
        let problem = self.solver.problem().clone();
        if std::mem::replace(&mut self.epoch, search.epoch()) != self.epoch || self.open.is_none() {
            let fixings = search.fixings();
            let open = problem.option_count() - fixings.len();
            self.past.ticks += 10 * problem.option_count() as u64;
            if self.open.is_none_or(|before| 4 * open < 3 * before) {
                self.solver.assume(self.job.iter().copied().chain(fixings))?;
                self.solver.begin(Question::List)?;
                self.past = self.effort() + Effort { ticks: 50 * problem.matrix().size(), nodes: 0 };
                (self.open, self.current, self.fraction) = (Some(open), Effort::default(), (0.0, 0));
            }
        }
        self.solver.set_control(control.clone().without_progress().with_node_limit(u64::MAX));
        let until = self.effort().ticks + TURN;
        while self.effort().ticks < until && !self.finished {
            match self.solver.advance(TURN)? {
                Advance::Paused => self.past.ticks += 100,
                Advance::Finished(_) => self.finished = true,
                Advance::Solution(options) => {
                    self.past.ticks += 200 + 10 * options.len() as u64;
                    search.offer(options);
                }
            }
            self.current = self.solver.effort();
        }
        if self.current.ticks > self.fraction.1 + self.fraction.1 / 8 {
            self.fraction = (self.solver.progress().fraction, self.current.ticks);
        }
        if self.finished {
            search.finish()
        } else {
            search.review()
        }
        Ok(())
    }
}
