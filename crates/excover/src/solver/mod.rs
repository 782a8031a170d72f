//! The solver: one problem, asked any number of questions.

mod estimate;
pub(crate) mod explain;
mod family;
mod optimizer;
mod orbit_samples;
mod part;
mod proved;
mod run;
mod soft;
mod solutions;
mod symmetry;

use std::ops::ControlFlow;
use std::sync::Arc;

pub use estimate::{Estimate, Figure};
pub use family::Analysis;
use num_bigint::BigUint;
pub use optimizer::Optimizer;
pub use run::Advance;
pub(crate) use run::Run;
pub use solutions::{Solutions, Uniqueness};
pub use symmetry::Scope;
use symmetry::Symmetries;

use crate::optimize::Incumbents;
use crate::plan::{Aim, Method, Plain, Plan, Planner, Race, check_amounts};
use crate::search::Effort;
use crate::{Control, Decision, Error, OptionId, Problem, Progress, Proof, Question, Settings, Stats};

/// The ticks between two reports of progress: some tens of milliseconds.
const REPORT_TICKS: u64 = 60_000_000;

/// Answers questions about one problem. Its tables are built once, and serve every question and set of assumptions.
///
/// ```
/// use excover::{Decision, OptionId, Problem, Solver};
///
/// let problem: Problem = "a b c\na\nb\nc\na b\nb c".parse()?;
/// let mut solver = Solver::new(&problem);
/// assert_eq!(solver.count()?, 3u32.into());
///
/// solver.assume([Decision::Take(OptionId::new(3))])?;
/// assert_eq!(solver.first()?, Some(vec![OptionId::new(2), OptionId::new(3)]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver {
    problem: Problem,
    settings: Settings,
    control: Control,
    assumptions: Vec<Decision>,
    symmetries: Symmetries,
    /// When it samples a case of another solver's problem: how many rounds of cases led to it.
    rounds_of_cases: usize,
    plain: Option<Plain>,
    planner: Option<Arc<dyn Planner>>,
    /// The planner's latest plan, which may have taken long to make.
    planned: Option<(Question, Option<Plan>)>,
    /// The proof that the next question writes.
    proof: Option<Proof>,
    run: Option<Run>,
    /// The work of the earlier steps of a question that takes several.
    earlier: Effort,
    /// What those steps were: a `"part"` each, or a `"case"`.
    step: &'static str,
}

impl Solver {
    /// A solver with the default [`Settings`] and no limits.
    pub fn new(problem: &Problem) -> Self {
        Self::with_settings(problem, Settings::default())
    }

    /// A solver with these settings.
    pub fn with_settings(problem: &Problem, mut settings: Settings) -> Self {
        settings.memory = settings.usable_memory();
        Self {
            problem: problem.clone(),
            settings,
            control: Control::default(),
            assumptions: Vec::new(),
            symmetries: Symmetries::default(),
            rounds_of_cases: 0,
            plain: None,
            planner: None,
            planned: None,
            proof: None,
            run: None,
            earlier: Effort::default(),
            step: "part",
        }
    }

    /// The same solver, which counts and lists by the plans of `planner`. Those take no assumptions.
    pub fn with_planner(self, planner: Arc<dyn Planner>) -> Self {
        Self { planner: Some(planner), planned: None, ..self }
    }

    pub(crate) fn planner(&self) -> Option<&dyn Planner> {
        self.planner.as_deref()
    }

    /// The same solver under these limits.
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Replaces the limits. A question that they stopped can then [`advance`](Self::advance) further.
    pub fn set_control(&mut self, control: Control) {
        self.control = control;
    }

    /// The limits.
    pub fn control(&self) -> &Control {
        &self.control
    }

    /// The problem.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Returns the threads that it had.
    pub(crate) fn set_threads(&mut self, threads: usize) -> usize {
        std::mem::replace(&mut self.settings.threads, threads)
    }

    /// Makes later questions be about the solutions that agree with these decisions, in place of any before.
    /// Decisions that contradict each other leave no solution.
    pub fn assume(&mut self, decisions: impl IntoIterator<Item = Decision>) -> Result<(), Error> {
        let decisions: Vec<Decision> = decisions.into_iter().collect();
        self.problem.check_options(&decisions)?;
        self.assumptions = decisions;
        self.forget_symmetries();
        Ok(())
    }

    /// The decisions assumed.
    pub fn assumptions(&self) -> &[Decision] {
        &self.assumptions
    }

    /// The number of solutions.
    pub fn count(&mut self) -> Result<BigUint, Error> {
        self.begin(Question::Count)?;
        self.finish_count()
    }

    fn finish_count(&mut self) -> Result<BigUint, Error> {
        loop {
            if let Advance::Finished(count) = self.advance(u64::MAX)? {
                return Ok(count.clone());
            }
        }
    }

    /// Calls `visitor` with each solution, ascending, until it breaks. Nothing is allocated for a solution, and
    /// `visitor` is only called on this thread.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use excover::{Problem, Solver};
    ///
    /// let problem: Problem = "0:2|a\na\na\na".parse()?;
    /// let mut options = 0;
    /// let ended = Solver::new(&problem).visit(|solution| {
    ///     options += solution.len();
    ///     ControlFlow::<()>::Continue(())
    /// })?;
    /// assert_eq!((ended, options), (ControlFlow::Continue(()), 9));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn visit<B>(
        &mut self,
        mut visitor: impl FnMut(&[OptionId]) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>, Error> {
        self.begin(Question::List)?;
        loop {
            match self.advance(u64::MAX)? {
                Advance::Paused => {}
                Advance::Finished(_) => return Ok(ControlFlow::Continue(())),
                Advance::Solution(solution) => {
                    if let ControlFlow::Break(value) = visitor(solution) {
                        return Ok(ControlFlow::Break(value));
                    }
                }
            }
        }
    }

    /// Begins a question, and drops the one before. It is for callers who need the thread back now and then, as an
    /// event loop does; the others can call [`count`](Self::count) or [`solutions`](Self::solutions).
    ///
    /// ```
    /// use excover::{Advance, Problem, Question, Solver};
    ///
    /// let problem: Problem = "a b\na\nb\na b".parse()?;
    /// let mut solver = Solver::new(&problem);
    /// solver.begin(Question::Count)?;
    /// let count = loop {
    ///     if let Advance::Finished(count) = solver.advance(3_000_000)? {
    ///         break count.clone();
    ///     }
    ///     // About a millisecond has passed: do something else.
    /// };
    /// assert_eq!(count, 2u32.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn begin(&mut self, question: Question) -> Result<(), Error> {
        self.earlier = Effort::default();
        check_amounts(&self.settings, &self.problem)?;
        self.begin_with(question, &[])
    }

    /// Begins a question with `more` decisions than those assumed.
    fn begin_with(&mut self, question: Question, more: &[Decision]) -> Result<(), Error> {
        // The last run leaves its engine for this one.
        self.run = None;
        if let Some(proof) = self.proof.take() {
            if !more.is_empty() {
                return Err(Error::Declined("a part of a search has no proof".into()));
            }
            return self.begin_proved(question, &proof);
        }
        if let Question::Optimum(goal) = question
            && goal.objective.needs_costs()
            && self.problem.has_soft_bounds()
        {
            return self.begin_padded(goal, more);
        }
        self.prepare_scope()?;
        self.searched().check_options(more)?;
        let aim = match question {
            Question::Count => Aim::Count,
            Question::List | Question::First => Aim::List,
            Question::Optimum(goal) => {
                if goal.objective.needs_costs() {
                    self.problem.require_costs()?;
                }
                self.refuse_classes("optimum")?;
                Aim::Optimize(Arc::new(Incumbents::new(&self.problem, goal, self.symmetries.substitute.as_deref())))
            }
        };
        if let Some(group) = self.group().filter(|_| self.scope() != Scope::Invariant) {
            let costs = aim.incumbents().map(|incumbents| incumbents.units.of_options(&self.problem));
            group.check_keeps(&self.assumptions, &costs.unwrap_or_default())?;
        }
        let mut plan = if aim.incumbents().is_none() { self.plan(question)? } else { None };
        let is_planned = plan.is_some();
        if self.scope() == Scope::Distinct {
            plan = Some(self.class_plan(&aim)?);
        }
        let (method, divisor): (Box<dyn Method>, _) = match plan {
            Some(plan) => (plan.start(&self.settings)?, plan.divisor),
            None => {
                (Box::new(Race::new(self.subject_with_group(more), aim.clone(), &self.settings, &mut self.plain)?), 1)
            }
        };
        // A planner's plan lists by the ids of the solver's own problem.
        let substitute = self.symmetries.substitute.clone().filter(|_| !is_planned);
        self.run = Some(Run::new(method, aim, divisor, substitute));
        Ok(())
    }

    /// The planner's plan, if there is one.
    fn plan(&mut self, question: Question) -> Result<Option<Plan>, Error> {
        let Some(planner) = &self.planner else { return Ok(None) };
        if !self.assumptions.is_empty() || self.scope() != Scope::All {
            return Err(Error::Declined("a solver with a planner takes no assumptions, and no scope".into()));
        }
        if self.planned.as_ref().is_none_or(|&(planned, _)| planned != question) {
            self.planned = Some((question, planner.plan(question, &self.settings, &self.control)?));
        }
        Ok(self.planned.as_ref().and_then(|(_, plan)| plan.clone()))
    }

    /// Works on the question begun for at most about `ticks`, each about a processor cycle. How the work is cut into
    /// calls changes nothing else.
    ///
    /// # Panics
    /// If no question was begun.
    pub fn advance(&mut self, ticks: u64) -> Result<Advance<'_>, Error> {
        let run = self.run.as_mut().expect("a question must be begun before it can advance");
        run.advance(ticks, &self.settings, &self.control, self.earlier.nodes)
    }

    /// The question that was begun.
    pub(crate) fn run(&self) -> &Run {
        self.run.as_ref().expect("a question was begun")
    }

    /// The work done on the question under way, in all its steps.
    pub(crate) fn effort(&self) -> Effort {
        self.earlier + self.run.iter().map(|run| run.method.effort()).sum()
    }

    /// How far the latest question has come.
    pub fn progress(&self) -> Progress {
        self.run.as_ref().map(Run::progress).unwrap_or_default()
    }

    /// What was done for the latest question, and why.
    pub fn stats(&self) -> Stats {
        let mut stats = match &self.run {
            Some(run) => Stats::of(&*run.method),
            None if self.earlier == Effort::default() => Stats::named("none"),
            None => Stats::named(&format!("several, {0} by {0}", self.step)),
        };
        stats.nodes += self.earlier.nodes;
        stats.ticks += self.earlier.ticks;
        stats
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver")
            .field("settings", &self.settings)
            .field("assumptions", &self.assumptions)
            .finish_non_exhaustive()
    }
}
