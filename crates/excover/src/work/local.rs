//! A ledger and its checkpoint, and doing all of its work in this process.

use std::path::Path;

use super::ledger::Stored;
use super::task::Work;
use super::{Checkpoint, FileError, Identity, Ledger, Query, Report};
use crate::search::Effort;
use crate::{Advance, Control, Error, Goal, Progress, Question, Solver, Stats, verify};

/// The most ticks between two looks at the checkpoint's clock.
const TURN: u64 = 40_000_000;

impl Ledger {
    /// The ledger in a checkpoint file, which is made if there is none.
    pub fn open(path: &Path, solver: &Solver, query: Query) -> Result<(Self, Checkpoint), FileError> {
        let (checkpoint, stored) = Checkpoint::open(path, Identity::new(solver, query.words()), Stored::fresh(query))?;
        if stored.solutions.iter().any(|solution| verify(solver.problem(), solution).is_err()) {
            return Err(FileError::Damaged("a solution in it is none".into()));
        }
        Ok((Self::restored(solver.problem(), query, stored), checkpoint))
    }

    /// Saves it, with the tasks that are lent as open.
    pub fn save(&self, checkpoint: &mut Checkpoint) -> Result<(), FileError> {
        checkpoint.save(&self.stored())
    }

    /// Does all the open work with this solver, under its limits, and saves in the background when that is due.
    ///
    /// However it ends, the ledger then holds what was done, and is ready to be [saved](Self::save).
    pub fn run(&mut self, solver: &mut Solver, checkpoint: Option<&mut Checkpoint>) -> (Result<(), Error>, Stats) {
        let (control, stats) =
            (solver.control().clone(), Stats { method: "none".into(), threads: 1, ..Stats::default() });
        let mut runner = Runner { ledger: self, solver, checkpoint, control, stats };
        let ended = match runner.ledger.query {
            Query::Optimum(goal) => runner.optimize(goal),
            Query::Count => runner.search_all(Question::Count),
            Query::First => runner.search_all(Question::List),
        };
        runner.solver.set_control(runner.control);
        (ended, runner.stats)
    }
}

struct Runner<'a> {
    ledger: &'a mut Ledger,
    solver: &'a mut Solver,
    checkpoint: Option<&'a mut Checkpoint>,
    /// The caller's, for all the work together.
    control: Control,
    stats: Stats,
}

impl Runner<'_> {
    /// If it is due, saves the ledger as it would be with this report in place of these tasks.
    fn save_if_due(&mut self, ids: &[u64], report: impl FnOnce(&Solver) -> Report) {
        let Some(checkpoint) = self.checkpoint.as_deref_mut() else { return };
        if checkpoint.is_due() {
            let (mut ledger, report, ids) = (self.ledger.clone(), report(self.solver), ids.to_vec());
            checkpoint.save_in_background(move || {
                ledger.swap(&ids, report);
                Ok(ledger.stored())
            });
        }
    }

    fn search_all(&mut self, question: Question) -> Result<(), Error> {
        let ids: Vec<u64> = self.ledger.open.keys().copied().collect();
        let whole: f64 = self.ledger.open.values().map(|lot| lot.size).sum();
        let mut done = 0.0;
        for id in ids {
            let Some(lot) = self.ledger.open.get(&id) else { break };
            let Work::Search(bookmark) = &lot.work else { return Err(Error::Declined(crate::plan::MISFIT.into())) };
            let share = lot.size / whole;
            self.solver.set_control(self.control_for(done, share));
            self.solver.take_up(question, bookmark)?;
            let (ended, report) = self.search(id);
            self.ledger.swap(&[id], report);
            let (before, own) = (std::mem::take(&mut self.stats), self.solver.stats());
            self.stats = Stats { nodes: before.nodes + own.nodes, ticks: before.ticks + own.ticks, ..own };
            ended?;
            done += share;
        }
        Ok(())
    }

    /// The limits that are left for the next task, whose progress is reported as part of the whole.
    fn control_for(&self, done: f64, share: f64) -> Control {
        self.control
            .for_part(self.stats.nodes, move |part| Progress { fraction: done + share * part.fraction, ..*part })
    }

    fn search(&mut self, id: u64) -> (Result<(), Error>, Report) {
        loop {
            let ended = match self.solver.advance(TURN) {
                Ok(Advance::Paused) => {
                    self.save_if_due(&[id], standing);
                    continue;
                }
                Ok(Advance::Solution(options)) => {
                    return (Ok(()), Report { solutions: vec![options.to_vec()], ..Report::default() });
                }
                Ok(Advance::Finished(_)) => Ok(()),
                Err(error) => Err(error),
            };
            return (ended, standing(self.solver));
        }
    }

    fn optimize(&mut self, goal: Goal) -> Result<(), Error> {
        let (ids, mut pieces): (Vec<u64>, _) = (self.ledger.open.keys().copied().collect(), Vec::new());
        for lot in self.ledger.open.values() {
            let Work::Pieces(own) = &lot.work else { return Err(Error::Declined(crate::plan::MISFIT.into())) };
            pieces.extend_from_slice(own);
        }
        if pieces.is_empty() {
            self.ledger.swap(&ids, Report::default());
            return Ok(());
        }
        let mut optimizer = self.solver.optimizer_of(goal, &pieces)?;
        for options in &self.ledger.solutions {
            optimizer.offer(options);
        }
        let ended = loop {
            match optimizer.advance(TURN) {
                Ok(false) => self.save_if_due(&ids, |_| Report::of_optimizer(&optimizer, 1, 1.0)),
                ended => break ended.map(drop),
            }
        };
        self.ledger.swap(&ids, Report::of_optimizer(&optimizer, 1, 1.0));
        self.stats = optimizer.stats();
        ended
    }
}

impl Ledger {
    fn swap(&mut self, ids: &[u64], report: Report) {
        ids.iter().for_each(|&id| drop(self.strike(id)));
        self.book(report);
    }
}

/// The report of a search that has no solution waiting.
fn standing(solver: &Solver) -> Report {
    let (bookmark, race) = (solver.bookmark().expect("no solution is waiting"), solver.race());
    let effort = Effort { ticks: race.time_spent().1, nodes: solver.effort().nodes };
    Report::of_search(vec![(bookmark, race.forecast().ticks)]).with_effort(effort)
}
