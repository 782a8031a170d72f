//! A question under way: its plan, the limits, reports of progress, and the solutions that wait to be handed out.

use std::sync::Arc;

use num_bigint::BigUint;

use super::{REPORT_TICKS, Solver};
use crate::optimize::Ranking;
use crate::plan::{Aim, Found, Method, Ration, Saved, check_amounts};
use crate::problem::{Padded, Substitute};
use crate::{Control, Error, Gap, Optimum, OptionId, Piece, Progress, Question, Settings};

/// No node costs fewer ticks, so a ration of this many for each node that is allowed keeps to a node limit.
const NODE_TICKS: u64 = 8;
/// The most solutions that one thread finds ahead in a resumable listing. A stop waits until they are handed out.
const RESUMABLE_BATCH: usize = 8192;

/// What came of some work on a question: see [`Solver::advance`](super::Solver::advance).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advance<'a> {
    /// There is more to do.
    Paused,
    /// The next solution, ascending.
    Solution(&'a [OptionId]),
    /// The question is answered: there are this many solutions. An optimisation counts only the best, which it keeps.
    Finished(&'a BigUint),
}

pub(crate) struct Run {
    pub method: Box<dyn Method>,
    pub aim: Aim,
    pub divisor: usize,
    /// If the method works on orbits of options, or on the digits of repeats: what those stand for.
    substitute: Option<Arc<Substitute>>,
    /// What is optimised or proved in place of a problem with soft bounds. A substitute is then that of the padded problem.
    padded: Option<Padded>,
    /// Once it is finished: what the method counted, and the answer, which is that over the divisor.
    pub total: Option<BigUint>,
    pub(super) answer: Option<BigUint>,
    /// Whether a stop must leave it fit to be saved, with no solution waiting.
    pub(super) is_resumable: bool,
    /// The latest solutions of a listing, how many of those have been handed out, and how many in all.
    found: Found,
    handed: u32,
    total_handed: usize,
    /// The ticks at the last report of progress.
    reported: u64,
    /// When optimising: the gap when there first was one, against which progress is measured.
    first_gap: Option<f64>,
}

impl Run {
    pub(super) fn new(method: Box<dyn Method>, aim: Aim, divisor: usize, substitute: Option<Arc<Substitute>>) -> Self {
        Self {
            method,
            aim,
            divisor,
            substitute,
            padded: None,
            total: None,
            answer: None,
            is_resumable: false,
            found: Found::default(),
            handed: 0,
            total_handed: 0,
            reported: 0,
            first_gap: None,
        }
    }

    pub(super) fn with_padding(self, padded: Option<Padded>) -> Self {
        Self { padded, ..self }
    }

    /// A solution by the ids of the problem that is searched, unless the options are none that is in scope.
    pub fn searched_solution(&self, options: &[OptionId]) -> Option<Vec<OptionId>> {
        let options = self.padded.as_ref().map_or_else(|| options.to_vec(), |padded| padded.pad(options));
        match &self.substitute {
            Some(substitute) => substitute.lower(&options),
            None => Some(options),
        }
    }

    /// Whether a solution is found and not yet handed out.
    pub(super) fn has_waiting(&self) -> bool {
        (self.handed as usize) < self.found.solutions.len()
    }

    pub(super) fn finish(&mut self, total: BigUint) {
        self.answer = Some(self.aim.incumbents().map_or_else(|| &total / self.divisor, |best| best.len().into()));
        self.total = Some(total);
    }

    /// Lets the method work once, whatever the limits say.
    pub(super) fn work(&mut self, ticks: u64, threads: usize, control: &Control) -> Result<(), Error> {
        // Batches grow with what was asked for so far, so that little is found in vain.
        let most = if self.is_resumable { RESUMABLE_BATCH } else { usize::MAX };
        self.found.wanted = most.min(1 + self.total_handed / 4);
        self.found.solutions.clear();
        self.found.stabilizers.clear();
        self.handed = 0;
        let (threads, found) = (self.method.threads(threads), self.aim.is_listing().then_some(&mut self.found));
        if let Some(total) = self.method.advance(Ration { ticks, threads, control, found })? {
            self.finish(total);
        }
        if let Some(substitute) = &self.substitute {
            self.found.solutions = self.found.solutions.iter().map(|options| substitute.lift(options)).collect();
        }
        if let Some(padded) = &self.padded {
            let is_own = |option: &OptionId| option.index() < padded.original.option_count();
            let solutions = self.found.solutions.iter().map(|options| options.iter().copied().take_while(is_own));
            self.found.solutions = solutions.collect();
        }
        Ok(())
    }

    pub(super) fn stabilizer_order(&self) -> Option<&BigUint> {
        self.found.stabilizers.get((self.handed as usize).checked_sub(1)?)
    }

    /// When optimising: the best solutions so far, by the ids of the solver's problem.
    pub fn ranking(&self) -> Ranking {
        let mut ranking = self.aim.incumbents().map(|best| best.ranking()).unwrap_or_default();
        if let Some(substitute) = &self.substitute {
            ranking.iter_mut().for_each(|(_, options)| *options = substitute.lift(options));
        }
        if let Some((padded, best)) = self.padded.as_ref().zip(self.aim.incumbents()) {
            for (cost, options) in &mut ranking {
                padded.strip(options);
                // Before the optimum is proved, a solution may have more padding than it needs.
                *cost = best.units.of_solution(options, &padded.original);
            }
        }
        ranking
    }

    /// The earlier steps of the question have visited `earlier_nodes`, which count towards the limit.
    pub(super) fn advance(
        &mut self,
        ticks: u64,
        settings: &Settings,
        control: &Control,
        earlier_nodes: u64,
    ) -> Result<Advance<'_>, Error> {
        if !self.has_waiting() && self.answer.is_none() {
            let (nodes, threads) = (earlier_nodes + self.method.effort().nodes, settings.usable_threads());
            control.check(nodes)?;
            let allowed = control.node_limit().map_or(u64::MAX, |limit| (limit - nodes).saturating_mul(NODE_TICKS));
            self.work(ticks.min(allowed / threads as u64).max(1), threads, control)?;
            let spent = self.method.effort().ticks;
            if spent >= self.reported + REPORT_TICKS {
                self.reported = spent;
                self.first_gap = self.first_gap.or_else(|| self.gap()?.share());
                control.report(|| self.progress());
            }
        } else if self.total_handed % 4096 == 4095 && !self.is_resumable {
            // A slow visitor with a large batch must not outlast the limits.
            control.check(0)?;
        }
        if self.has_waiting() {
            self.handed += 1;
            self.total_handed += 1;
            return Ok(Advance::Solution(&self.found.solutions[self.handed - 1]));
        }
        Ok(self.answer.as_ref().map_or(Advance::Paused, Advance::Finished))
    }

    /// Unless it is finished: no solution that is not among the best costs less than this.
    pub fn bound(&self) -> Option<i128> {
        self.answer.is_none().then(|| self.method.bound())
    }

    pub(super) fn optimum(&self) -> Option<Optimum> {
        self.aim.incumbents().map(|best| best.units.optimum(self.ranking(), self.bound()))
    }

    pub(super) fn gap(&self) -> Option<Gap> {
        let best = self.aim.incumbents()?;
        let (cost, in_full) = (best.best_cost(), |units| best.units.cost(units));
        Some(Gap { cost: cost.map(in_full), bound: self.bound().into_iter().chain(cost).min().map(in_full) })
    }

    pub(super) fn progress(&self) -> Progress {
        let (effort, gap) = (self.method.effort(), self.gap());
        let fraction = match gap {
            _ if self.answer.is_some() => 1.0,
            Some(gap) => gap.share().zip(self.first_gap).map_or(0.0, |(now, first)| (1.0 - now / first).max(0.0)),
            None => effort.ticks as f64 / (effort.ticks as f64 + self.method.forecast().ticks).max(1.0),
        };
        Progress { fraction, nodes: effort.nodes + 1, solutions: self.method.solutions(), gap }
    }
}

impl Solver {
    /// Begins any question from saved work. An optimisation then has to be offered the solutions that were known.
    pub(crate) fn restore(&mut self, question: Question, saved: &Saved) -> Result<(), Error> {
        // What all pieces share is settled once, before the relaxation is built, and binds the other methods too.
        let shared = Piece::shared_decisions(saved.pieces().unwrap_or_default());
        self.earlier = Default::default();
        check_amounts(&self.settings, &self.problem)?;
        self.begin_with(question, &shared)?;
        let mut run = self.run.take().expect("a question was just begun");
        run.is_resumable = true;
        match saved {
            Saved::Start => {}
            Saved::Finished(count) => run.finish(count * run.divisor),
            saved if self.restore_other_plan(question, saved, &mut run)? => {}
            saved => run.method.restore(saved)?,
        }
        if run.aim.incumbents().is_some() && run.answer.is_none() {
            // The first step of branch and bound gives a bound and the greedy cover, even if the time is up.
            run.work(1, 1, &self.control)?;
        }
        self.run = Some(run);
        Ok(())
    }

    /// Hands the run to the plan that was given to `Plan::or_resume`, if that saved this work. Returns whether it did.
    fn restore_other_plan(&self, question: Question, saved: &Saved, run: &mut Run) -> Result<bool, Error> {
        let planned = self.planned.as_ref().filter(|(planned, _)| *planned == question);
        let Some(other) = planned.and_then(|(_, plan)| plan.as_ref()?.other.as_ref()) else { return Ok(false) };
        let mut method = other.start(&self.settings)?;
        let is_its_work = method.restore(saved).is_ok();
        if is_its_work {
            (run.method, run.divisor) = (method, other.divisor);
        }
        Ok(is_its_work)
    }

    /// Where the count or the listing under way stands, unless solutions wait to be handed out.
    pub(crate) fn saved(&self) -> Option<Saved> {
        let run = self.run.as_ref().filter(|run| !run.has_waiting() && run.aim.incumbents().is_none())?;
        Some(run.answer.clone().map_or_else(|| run.method.save(), Saved::Finished))
    }

    /// Whether solutions that were found wait to be handed out, so that there is no bookmark.
    pub fn has_solutions_waiting(&self) -> bool {
        self.run.as_ref().is_some_and(Run::has_waiting)
    }
}
