//! The best solutions, with a proof.

use super::Solver;
use crate::optimize::Incumbents;
use crate::plan::Saved;
use crate::{
    Advance, Control, Cost, Decision, Error, Gap, Goal, Optimum, OptionId, Piece, Progress, Question, Stats, Status,
    verify,
};

impl Solver {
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
        let mut solver = Self::with_settings(&self.problem, self.settings.clone()).with_control(self.control.clone());
        solver.assumptions.clone_from(&self.assumptions);
        solver.proof.clone_from(&self.proof);
        solver.symmetries = self.symmetries.afresh();
        let saved = if *pieces == [Piece::default()] { Saved::Start } else { Saved::Pieces(pieces.to_vec()) };
        solver.restore(Question::Optimum(goal), &saved)?;
        Ok(Optimizer { solver, shared_decisions: Piece::shared_decisions(pieces) })
    }

    /// Checks that an optimisation can start from these options: they are a solution, agree with the assumptions, and
    /// are invariant if the scope asks for that. If not, the error is [`Error::Declined`] and says why.
    ///
    /// ```
    /// use excover::{Goal, OptionId, Problem, Solver};
    ///
    /// let problem: Problem = "a b\na |1\nb |2\na b |4".parse()?;
    /// let mut solver = Solver::new(&problem);
    /// let error = solver.check_start(&[OptionId::new(0)]).unwrap_err();
    /// assert_eq!(error.to_string(), "the start is no solution: `b` is not covered");
    ///
    /// solver.check_start(&[OptionId::new(2)])?;
    /// let mut optimizer = solver.optimizer(Goal::default())?;
    /// optimizer.offer(&[OptionId::new(2)]);
    /// assert_eq!(optimizer.run()?.solutions[0].cost, 3.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn check_start(&mut self, options: &[OptionId]) -> Result<(), Error> {
        self.prepare_scope()?;
        self.check_solution(options).map_err(|why| Error::Declined(format!("the start {why}")))
    }

    /// Gives the end of a sentence on why the options are none of the solutions that are searched.
    fn check_solution(&self, options: &[OptionId]) -> Result<(), String> {
        const FAULTS_SHOWN: usize = 3;
        if let Err(violations) = verify(&self.problem, options) {
            let mut faults: Vec<_> =
                violations.iter().take(FAULTS_SHOWN).map(|own| own.describe(&self.problem)).collect();
            if violations.len() > FAULTS_SHOWN {
                faults.push(format!("and {} more", violations.len() - FAULTS_SHOWN));
            }
            return Err(format!("is no solution: {}", faults.join("; ")));
        }
        let mut taken = vec![0; self.problem.option_count()];
        options.iter().for_each(|option| taken[option.index()] += 1);
        for ((allowed, taken), number) in self.problem.allowed_times(&self.assumptions).iter().zip(taken).zip(1..) {
            match taken {
                _ if taken > allowed.max => return Err(format!("has option {number}, which is banned")),
                _ if taken >= allowed.min => {}
                0 => return Err(format!("lacks option {number}, which must be taken")),
                _ => return Err(format!("has too few of option {number}, which must be taken {} times", allowed.min)),
            }
        }
        if self.is_in_scope(options) { Ok(()) } else { Err("is not invariant under the group".into()) }
    }

    /// If the latest question is a [`Question::Optimum`]: the best solutions so far, and what is proved of them.
    pub fn optimum(&self) -> Option<Optimum> {
        self.run.as_ref()?.optimum()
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
#[derive(Debug)]
pub struct Optimizer {
    /// Its question is the optimisation.
    solver: Solver,
    /// What all the pieces that it began with agree on.
    shared_decisions: Vec<Decision>,
}

impl Optimizer {
    /// Replaces the limits. Work that they stopped can then go on.
    pub fn set_control(&mut self, control: Control) {
        self.solver.set_control(control);
    }

    /// Works until the end or a limit. Only settings that can't do the job give an error.
    pub fn run(&mut self) -> Result<Optimum, Error> {
        self.run_until(|_| false)
    }

    /// As [`run`](Self::run), but only until there is a solution. A set cover problem starts with its greedy cover,
    /// so for it this does no search, unless upper bounds have led that into a dead end.
    pub fn run_to_first(&mut self) -> Result<Optimum, Error> {
        self.run_until(|optimizer| optimizer.incumbents().best_cost().is_some())
    }

    fn run_until(&mut self, enough: impl Fn(&Self) -> bool) -> Result<Optimum, Error> {
        while !enough(self) {
            match self.solver.advance(u64::MAX) {
                Ok(Advance::Finished(_)) => break,
                Ok(_) => {}
                Err(Error::Stopped(stop)) => {
                    return Ok(Optimum { status: Status::Stopped(Some(stop)), ..self.optimum() });
                }
                Err(other) => return Err(other),
            }
        }
        Ok(self.optimum())
    }

    /// Works for about `ticks`, each about a processor cycle, and returns whether it is finished. With one thread, how
    /// the work is cut into calls changes nothing else. After an [`Error::Stopped`] it is as good as paused.
    pub fn advance(&mut self, ticks: u64) -> Result<bool, Error> {
        let threads = self.solver.settings.usable_threads() as u64;
        let until = self.solver.effort().ticks.saturating_add(ticks.max(1).saturating_mul(threads));
        while self.solver.run().answer.is_none() && self.solver.effort().ticks < until {
            self.solver.advance((until - self.solver.effort().ticks) / threads)?;
        }
        Ok(self.solver.run().answer.is_some())
    }

    pub(crate) fn effort(&self) -> crate::search::Effort {
        self.solver.effort()
    }

    fn incumbents(&self) -> &Incumbents {
        self.solver.run().aim.incumbents().expect("the question is an optimisation")
    }

    /// Tells it of a solution that was found elsewhere. Returns whether it is one, and agrees with the assumptions.
    /// [`Solver::check_start`] says why not.
    pub fn offer(&mut self, options: &[OptionId]) -> bool {
        let searched =
            self.solver.check_solution(options).ok().and_then(|()| self.solver.run().searched_solution(options));
        let Some(options) = searched else { return false };
        self.incumbents().offer(options.iter().map(|option| option.0));
        self.finish_if_proved();
        true
    }

    /// From now on, looks only for solutions that are better than `cutoff`. Those already found stay.
    pub fn cut_off(&mut self, cutoff: Cost) {
        self.incumbents().cut_off(cutoff);
        self.finish_if_proved();
    }

    fn finish_if_proved(&mut self) {
        let ceiling = self.incumbents().ceiling();
        if let Some(run) = self.solver.run.as_mut().filter(|run| run.method.bound() > ceiling) {
            run.finish(0u32.into());
        }
    }

    /// What is left to search, most promising first. The pieces have no solution in common, and hold every one that
    /// could still improve on those found and on the cutoff, or a symmetric one of the same cost. There is just one
    /// before the first branching, and while independent parts are searched.
    pub fn open_work(&self) -> Vec<Piece> {
        let Some(bound) = self.solver.run().bound() else { return Vec::new() };
        let whole =
            || Piece { decisions: self.shared_decisions.clone(), bound: Some(self.incumbents().units.cost(bound)) };
        self.solver.run().method.save().pieces().map_or_else(|| vec![whole()], <[Piece]>::to_vec)
    }

    /// The best solutions so far, and what is proved of them.
    pub fn optimum(&self) -> Optimum {
        self.solver.optimum().expect("the question is an optimisation")
    }

    /// The best cost so far, and the bound.
    pub fn gap(&self) -> Gap {
        self.solver.run().gap().unwrap_or_default()
    }

    /// How far it has come. The fraction is the share of its first gap that is closed.
    pub fn progress(&self) -> Progress {
        self.solver.progress()
    }

    /// What was done, and why.
    pub fn stats(&self) -> Stats {
        self.solver.stats()
    }
}
