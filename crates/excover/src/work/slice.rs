//! The worker's side: a slice of work on a task, and the report of what is left.

use std::num::NonZeroUsize;

use super::task::Lot;
use super::{Report, Task};
use crate::plan::{Loss, PATIENCE, Parts};
use crate::search::Splitting;
use crate::{Advance, Error, OptionId, Question, Solver};

/// About the ticks it takes a memo to fill a byte. Once it is full, a longer slice gains nothing.
const TICKS_PER_BYTE: u64 = 200;
/// The pieces of a tree in a part. Workers split again whenever one is idle, so their parts need not be very even.
const FINENESS: usize = 4;

impl Solver {
    /// Works on a task until it is finished or `time_is_up`, and reports the result with the work left over. The solver
    /// must have the problem, the assumptions and the planner of the task's ledger, and may have any settings.
    ///
    /// A slice makes progress, or else shares out the work. It overruns its time where leaving off would lose much: for some seconds while the
    /// planner is undecided, and for as long as the task's earlier slices took while a memo or a sweep leads.
    pub fn work(&mut self, task: &Task, mut time_is_up: impl FnMut() -> bool) -> Result<Report, Error> {
        // What is learnt again in each slice stays in proportion if a slice is as long as all before it.
        let patience = task.lot.age.min(TICKS_PER_BYTE.saturating_mul(self.settings().memory as u64)).max(PATIENCE);
        // The first slice ends even if all of it is lost, since the other workers are idle until it does.
        let others_wait = task.parts > 1 && task.lot.age == 0;
        let should_stop = |ticks, loss| {
            (loss == Loss::Little || (loss == Loss::Learning || others_wait) && ticks >= patience) && time_is_up()
        };
        let solution = self.work_on(task.question, &task.lot, &task.known, should_stop)?;
        let mut parts = Parts::new();
        if solution.is_none() && self.run().total.is_none() && task.parts > 1 {
            let ticks = self.effort().ticks;
            // A part that is much shorter than a slice would be mostly set-up.
            parts = self
                .run()
                .method
                .split(Splitting { grain: ticks as f64 / 2.0, ..self.splitting(task.parts, ticks / 32) })?;
        }
        Ok(Report { id: task.id, ..self.report(&task.lot, solution, parts) })
    }

    /// Begins a question where the lot stands. An optimisation starts with the solutions that are `known`.
    pub(super) fn begin_lot(&mut self, question: Question, lot: &Lot, known: &[Vec<OptionId>]) -> Result<(), Error> {
        self.restore(question, &lot.plan)?;
        if let Some(incumbents) = self.run().aim.incumbents() {
            known
                .iter()
                .filter_map(|own| self.run().searched_solution(own))
                .for_each(|own| incumbents.offer_unchecked_ids(&own));
        }
        Ok(())
    }

    /// Works on a lot until its end, or until a listing has a solution, which it returns. It stops before that if
    /// `should_stop` says so of the ticks spent, and of what would be lost by leaving off.
    pub(super) fn work_on(
        &mut self,
        question: Question,
        lot: &Lot,
        known: &[Vec<OptionId>],
        mut should_stop: impl FnMut(u64, Loss) -> bool,
    ) -> Result<Option<Vec<OptionId>>, Error> {
        self.begin_lot(question, lot, known)?;
        let least = 2 * self.effort().ticks + 100 * self.problem().matrix().size() + 100_000;
        loop {
            let spent = self.effort().ticks;
            if spent >= least && should_stop(spent, self.run().method.loss_if_moved()) {
                return Ok(None);
            }
            match self.advance(spent.max(least) / 8)? {
                Advance::Paused => {}
                Advance::Finished(_) => return Ok(None),
                Advance::Solution(options) => return Ok(Some(options.to_vec())),
            }
        }
    }

    /// The usual way to split into this many parts.
    pub(super) fn splitting(&self, parts: usize, budget: u64) -> Splitting<'_> {
        let (seed, control) = (self.settings().seed, self.control());
        Splitting { parts, grain: 0.0, fineness: FINENESS, budget, afresh: false, seed, control }
    }

    /// The report of the work on a lot so far. What is left over is in `parts`, unless there are fewer than two.
    pub(super) fn report(&self, lot: &Lot, solution: Option<Vec<OptionId>>, mut parts: Parts) -> Report {
        let (run, effort) = (self.run(), self.effort());
        if run.total.is_some() || solution.is_some() {
            parts.clear();
        } else if parts.len() < 2 {
            parts = vec![(run.method.save(), run.method.forecast().ticks)];
        }
        let incumbents = run.aim.incumbents();
        let bound = incumbents.zip(run.bound()).map(|(best, bound)| {
            best.units.cost(lot.bound.map_or(bound, |earlier| best.units.no_better_than(earlier).max(bound)))
        });
        let best = run.ranking().into_iter().map(|(_, options)| options);
        let age = lot.age + effort.ticks;
        Report {
            id: 0,
            count: run.total.clone().unwrap_or_default(),
            divisor: NonZeroUsize::new(run.divisor),
            solutions: solution.into_iter().chain(best).collect(),
            left: parts.into_iter().map(|(plan, size)| Lot { age, bound, ..Lot::new(plan, size) }).collect(),
            ticks: effort.ticks,
            nodes: effort.nodes,
        }
    }
}
