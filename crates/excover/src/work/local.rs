//! A ledger and its checkpoint, and doing all of its work in this process.

use std::path::Path;

use super::ledger::Stored;
use super::{Checkpoint, FileError, Fingerprint, Identity, Ledger, Report};
use crate::{Advance, Error, Goal, Objective, Progress, Question, Scope, Solver, Stats, verify};

/// The most ticks between two looks at the checkpoint's clock.
const TURN: u64 = 40_000_000;

impl Solver {
    /// The identity of a checkpoint in which to do this, such as `count`, with its problem, assumptions, group and scope.
    pub fn identity(&self, verb: &str) -> Identity {
        let own = || {
            let mut problem = Fingerprint::of_problem(self.problem(), self.assumptions());
            if let Some(group) = self.group() {
                problem = Fingerprint::of_bytes(
                    &serde_json::to_vec(&(problem, group.generators())).expect("it is plain data"),
                );
            }
            let question = match self.scope() {
                Scope::All => verb.into(),
                Scope::Distinct => format!("{verb} of classes"),
                Scope::Invariant => format!("{verb} of invariant solutions"),
            };
            Identity { problem, question }
        };
        self.planner().and_then(|planner| planner.identity(verb)).unwrap_or_else(own)
    }
}

/// A question as an [`Identity`] has it.
fn in_words(question: Question) -> String {
    match question {
        Question::Count => "count".into(),
        Question::First | Question::List => "first solution".into(),
        Question::Optimum(Goal { objective, best, cutoff }) => {
            let objective = match objective {
                Objective::LeastCost => "least cost",
                Objective::GreatestCost => "greatest cost",
                Objective::FewestOptions => "fewest options",
            };
            let cutoff = cutoff.map_or_else(String::new, |cutoff| format!(", better than {cutoff}"));
            format!("best {} by {objective}{cutoff}", best.max(1))
        }
    }
}

impl Ledger {
    /// The ledger in a checkpoint file, which is made if there is none.
    pub fn open(path: &Path, solver: &Solver, question: Question) -> Result<(Self, Checkpoint), FileError> {
        let (checkpoint, stored) = Checkpoint::open(path, solver.identity(&in_words(question)), Stored::fresh())?;
        if stored.solutions.iter().any(|solution| verify(solver.problem(), solution).is_err()) {
            return Err(FileError::Damaged("a solution in it is none".into()));
        }
        Ok((Self::restored(solver.problem(), question, stored), checkpoint))
    }

    /// Saves it, with the tasks that are lent as open.
    pub fn save(&self, checkpoint: &mut Checkpoint) -> Result<(), FileError> {
        checkpoint.save(self)
    }

    /// Does all the open work with this solver, under its limits, and saves in the background when that is due.
    ///
    /// However it ends, the ledger then holds what was done, and is ready to be [saved](Self::save).
    pub fn run(&mut self, solver: &mut Solver, mut checkpoint: Option<&mut Checkpoint>) -> (Result<(), Error>, Stats) {
        self.gather_pieces();
        let (control, whole) = (solver.control().clone(), self.open.values().map(|lot| lot.size).sum::<f64>());
        let (mut ended, mut stats, mut done) = (Ok(()), Stats::named("none"), 0.0);
        while let Some((&id, lot)) = self.open.first_key_value().filter(|_| ended.is_ok()) {
            // Each task has the limits that are left, and its progress is reported as part of the whole.
            let share = lot.size / whole;
            solver.set_control(
                control.for_part(stats.nodes, move |part| Progress { fraction: done + share * part.fraction, ..*part }),
            );
            ended = self.run_task(id, solver, checkpoint.as_deref_mut());
            let own = solver.stats();
            stats = Stats { nodes: stats.nodes + own.nodes, ticks: stats.ticks + own.ticks, ..own };
            done += share;
        }
        solver.set_control(control);
        (ended, stats)
    }

    fn run_task(&mut self, id: u64, solver: &mut Solver, mut checkpoint: Option<&mut Checkpoint>) -> Result<(), Error> {
        let lot = &self.open[&id];
        solver.begin_lot(self.question, lot, &self.result.solutions)?;
        let report = |solver: &Solver, solution| Report { id, ..solver.report(lot, solution, Vec::new()) };
        let ended = loop {
            match solver.advance(TURN) {
                Ok(Advance::Paused) => {}
                Ok(Advance::Solution(options)) => break Ok(Some(options.to_vec())),
                Ok(Advance::Finished(_)) => break Ok(None),
                Err(error) => break Err(error),
            }
            if let Some(checkpoint) = checkpoint.as_deref_mut()
                && checkpoint.is_due()
            {
                let (mut ledger, report) = (self.clone(), report(solver, None));
                checkpoint.save_in_background(move || {
                    ledger.settle(report);
                    Ok(ledger)
                });
            }
        };
        let report = report(solver, ended.clone().unwrap_or_default());
        self.settle(report);
        ended.map(drop)
    }
}
