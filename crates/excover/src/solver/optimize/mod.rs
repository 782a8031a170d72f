//! The best solutions, with a proof.

mod lister;
mod terms;
mod write;

use std::collections::HashSet;

use lister::Lister;
pub use terms::{Gap, Goal, Objective, Optimum, Piece, Ranked, Status};

use super::{Error, REPORT_TICKS, Solver};
use crate::optimize::Search;
use crate::plan::check_settings;
use crate::search::Effort;
use crate::{Control, Cost, Decision, OptionId, Problem, Progress, Settings, Stats, Stop, verify};

impl Solver {
    /// The work done on the question under way.
    pub(crate) fn effort(&self) -> Effort {
        self.run.as_ref().map(|run| run.race.effort()).unwrap_or_default()
    }

    /// The best solutions that agree with the assumptions. If a limit stops the search, the status says so, and the
    /// rest is the best found so far with a true bound.
    ///
    /// ```
    /// use excover::{Goal, Problem, Solver, Status};
    ///
    /// let problem: Problem = "a b\na |1.5\nb |2\na b |4".parse()?;
    /// let optimum = Solver::new(&problem).optimize(Goal::default())?;
    /// assert_eq!(optimum.status, Status::Optimal);
    /// assert_eq!(optimum.solutions[0].cost.to_string(), "3.5");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn optimize(&self, goal: Goal) -> Result<Optimum, Error> {
        self.optimizer(goal)?.run()
    }

    /// An optimisation that has not begun, with this solver's settings, limits and assumptions.
    pub fn optimizer(&self, goal: Goal) -> Result<Optimizer, Error> {
        self.optimizer_of(goal, &[Piece::default()])
    }

    /// The same for what is left of an earlier one: all or some of its [`open_work`](Optimizer::open_work).
    /// [`offer`](Optimizer::offer) it the solutions that were known then.
    ///
    /// Its status and bound speak of these pieces. On its way it may find solutions outside them.
    pub fn optimizer_of(&self, goal: Goal, pieces: &[Piece]) -> Result<Optimizer, Error> {
        let (problem, objective) = (&self.problem, goal.objective);
        check_settings(&self.settings, true).map_err(Error::Declined)?;
        if objective.needs_costs() {
            problem.require_costs()?;
        }
        let mut options = pieces.iter().flat_map(|piece| &piece.decisions).map(|decision| decision.option());
        if let Some(unknown) = options.find(|option| option.index() >= problem.option_count()) {
            return Err(Error::UnknownOption(unknown));
        }
        // What all pieces share is settled once, before the relaxation is built.
        let mut shared = pieces.first().map_or_else(Vec::new, |piece| piece.decisions.clone());
        for piece in pieces.iter().skip(1) {
            if !shared.is_empty() {
                let own: HashSet<&Decision> = piece.decisions.iter().collect();
                shared.retain(|decision| own.contains(decision));
            }
        }
        let job = self.subject(&shared).job;
        let bound = |piece: &Piece| piece.bound.map(|bound| objective.no_better_than(bound, problem));
        let pieces = pieces.iter().map(|piece| (piece.decisions.clone(), bound(piece))).collect();
        let (costs, places) = (objective.units(problem), goal.best.max(1));
        let mut optimizer = Optimizer {
            search: Search::new(problem.matrix(), costs, &job, pieces, places, &self.settings),
            lister: Lister::new(problem, &self.settings, job),
            problem: problem.clone(),
            assumptions: self.assumptions.clone(),
            settings: self.settings.clone(),
            control: self.control.clone(),
            objective,
            first_gap: None,
            reported: 0,
        };
        goal.cutoff.into_iter().for_each(|cutoff| optimizer.cut_off(cutoff));
        optimizer.search.start();
        Ok(optimizer)
    }
}

/// An optimisation under way. It can be paused, asked how it stands, and continued here or elsewhere.
///
/// ```
/// use excover::{Goal, Problem, Solver};
///
/// let problem: Problem = "a b c\na b |2\nb c |2\na c |2\na |3\nb |4\nc |5".parse()?;
/// let solver = Solver::new(&problem);
/// let mut first = solver.optimizer(Goal::default())?;
/// first.advance(1)?;
///
/// let mut second = solver.optimizer_of(Goal::default(), &first.open_work())?;
/// for found in first.optimum().solutions {
///     second.offer(&found.options);
/// }
/// assert_eq!(second.run()?.solutions[0].cost, 5.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Optimizer {
    problem: Problem,
    assumptions: Vec<Decision>,
    settings: Settings,
    control: Control,
    objective: Objective,
    search: Search,
    lister: Lister,
    /// The gap when there first was one, against which progress is measured.
    first_gap: Option<f64>,
    reported: u64,
}

impl Optimizer {
    /// Replaces the limits. Work that they stopped can then go on.
    pub fn set_control(&mut self, control: Control) {
        self.control = control;
    }

    /// Works until the end or a limit. Only settings that can't do the job give an error.
    pub fn run(&mut self) -> Result<Optimum, Error> {
        self.run_until(|_| false)
    }

    /// As [`run`](Self::run), but only until there is a solution. A set cover problem starts with its greedy cover,
    /// so for it this does no search, unless upper bounds have led that into a dead end.
    pub fn run_to_first(&mut self) -> Result<Optimum, Error> {
        self.run_until(|search| search.best_cost().is_some())
    }

    fn run_until(&mut self, enough: impl Fn(&Search) -> bool) -> Result<Optimum, Error> {
        while !self.search.is_finished() && !enough(&self.search) {
            match self.step(u64::MAX) {
                Err(Error::Stopped(stop)) => {
                    return Ok(Optimum { status: Status::Stopped(Some(stop)), ..self.optimum() });
                }
                other => other?,
            }
        }
        Ok(self.optimum())
    }

    /// Works for about `ticks`, each about a processor cycle, and returns whether it is finished. With one thread, how
    /// the work is cut into calls changes nothing else. After an [`Error::Stopped`] it is as good as paused.
    pub fn advance(&mut self, ticks: u64) -> Result<bool, Error> {
        let threads = self.settings.usable_threads() as u64;
        let until = self.effort().ticks.saturating_add(ticks.max(1).saturating_mul(threads));
        while !self.search.is_finished() && self.effort().ticks < until {
            self.step((until - self.effort().ticks) / threads)?;
        }
        Ok(self.search.is_finished())
    }

    fn step(&mut self, ticks: u64) -> Result<(), Error> {
        self.control.check(self.effort().nodes)?;
        if self.search.is_out_of_memory() {
            return Err(Stop::Memory.into());
        }
        if self.lister.is_due(&self.search) {
            self.lister.step(&mut self.search, &self.control)?;
        } else {
            self.search.run(ticks, self.settings.usable_threads(), &self.control);
        }
        if self.effort().ticks >= self.reported + REPORT_TICKS {
            self.reported = self.effort().ticks;
            self.first_gap = self.first_gap.or_else(|| self.gap().share());
            self.control.report(|| self.progress());
        }
        Ok(())
    }

    /// Tells it of a solution that was found elsewhere. Returns whether it is one, and agrees with the assumptions.
    pub fn offer(&mut self, options: &[OptionId]) -> bool {
        let chosen: HashSet<&OptionId> = options.iter().collect();
        let agrees = |decision: &Decision| chosen.contains(&decision.option()) == matches!(decision, Decision::Take(_));
        let valid = verify(&self.problem, options).is_ok() && self.assumptions.iter().all(agrees);
        if valid {
            self.search.offer(options);
            self.search.review();
        }
        valid
    }

    /// From now on, looks only for solutions that are better than `cutoff`. Those already found stay.
    pub fn cut_off(&mut self, cutoff: Cost) {
        self.search.lower_ceiling(self.objective.no_better_than(cutoff, &self.problem).saturating_sub(1));
        self.search.review();
    }

    /// What is left to search, most promising first. The pieces have no solution in common, and hold every one that
    /// could still improve on those found and on the cutoff. Before the first branching there is just one.
    pub fn open_work(&self) -> Vec<Piece> {
        let piece = |(decisions, bound)| Piece { decisions, bound: Some(self.cost(bound)) };
        self.search.open_work().into_iter().map(piece).collect()
    }

    fn cost(&self, units: i128) -> Cost {
        self.objective.cost(units, &self.problem)
    }

    /// The best solutions so far, and what is proved of them.
    pub fn optimum(&self) -> Optimum {
        let bound = self.search.bound();
        let rank = |(cost, options): (i128, _)| Ranked {
            options,
            cost: self.cost(cost),
            bound: self.cost(bound.map_or(cost, |bound| bound.min(cost))),
        };
        let solutions: Vec<Ranked> = self.search.solutions().into_iter().map(rank).collect();
        let status = match (self.search.is_finished(), solutions.is_empty()) {
            (false, _) => Status::Stopped(None),
            (true, false) => Status::Optimal,
            (true, true) => Status::Infeasible,
        };
        Optimum { status, solutions, bound: self.gap().bound }
    }

    /// The best cost so far, and the bound.
    pub fn gap(&self) -> Gap {
        let best = self.search.best_cost();
        let bound = self.search.bound().into_iter().chain(best).min();
        Gap { cost: best.map(|cost| self.cost(cost)), bound: bound.map(|bound| self.cost(bound)) }
    }

    /// How far it has come. The fraction is the share of its first gap that is closed.
    pub fn progress(&self) -> Progress {
        let gap = self.gap();
        let closed = gap.share().zip(self.first_gap).map_or(0.0, |(now, first)| (1.0 - now / first).max(0.0));
        let fraction = if self.search.is_finished() { 1.0 } else { closed };
        Progress { fraction, nodes: self.effort().nodes, gap: Some(gap), ..Progress::default() }
    }

    pub(crate) fn effort(&self) -> Effort {
        self.search.effort() + self.lister.effort()
    }

    /// What was done, and why.
    pub fn stats(&self) -> Stats {
        let mut decisions = self.search.notes();
        decisions.extend(self.lister.method().map(|method| match self.lister.finished {
            true => format!("{method} went through all solutions that the bound had left"),
            false => format!("{method} looked for solutions, for {} ticks", self.lister.effort().ticks),
        }));
        let (Effort { ticks, nodes }, threads) = (self.effort(), self.search.threads());
        Stats { method: "branch and bound".into(), decisions, nodes, ticks, threads, ..Stats::default() }
    }
}

impl std::fmt::Debug for Optimizer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Optimizer")
            .field("objective", &self.objective)
            .field("gap", &self.gap())
            .finish_non_exhaustive()
    }
}
