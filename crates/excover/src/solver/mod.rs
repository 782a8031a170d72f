//! The solver: one problem, asked any number of questions.

mod estimate;
pub(crate) mod explain;
mod family;
pub(crate) mod optimize;
mod part;
mod resume;
mod solutions;

use std::ops::ControlFlow;

pub use estimate::{Estimate, Figure};
pub use family::Analysis;
use num_bigint::BigUint;
pub(crate) use resume::Stretch;
pub use solutions::{Solutions, Uniqueness};

use crate::engine::bits::TooLarge;
use crate::engine::{Blueprint, Engine};
use crate::plan::{Outcome, Race, Subject, check_settings};
use crate::search::{Effort, Found, Ration};
use crate::{Control, Decision, OptionId, Problem, Progress, Settings, Stats, Stop};

/// The ticks between two reports of progress: some tens of milliseconds.
const REPORT_TICKS: u64 = 60_000_000;
/// No node costs fewer ticks.
const NODE_TICKS: u64 = 20;

/// Why a question has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The search was stopped. Nothing is known of what it had not reached.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// The settings force a method that can't do the job, for this reason.
    #[error("{0}")]
    Declined(String),
    /// An assumption is about an option that the problem does not have.
    #[error("there is no option {}", .0.number())]
    UnknownOption(OptionId),
    /// The question is about costs, and a file left one of them empty.
    #[error(transparent)]
    UnknownCost(#[from] crate::UnknownCost),
}

impl From<TooLarge> for Error {
    fn from(too_large: TooLarge) -> Self {
        match too_large {
            TooLarge::ForMemory => Stop::Memory.into(),
            TooLarge::ForBitsets => Self::Declined(too_large.to_string()),
        }
    }
}

/// A question that can be worked on a little at a time: see [`Solver::begin`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// How many solutions are there?
    Count,
    /// What are they?
    List,
}

/// What came of [`Solver::advance`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advance<'a> {
    /// There is more to do.
    Paused,
    /// The next solution, ascending.
    Solution(&'a [OptionId]),
    /// The question is answered: there are this many solutions.
    Finished(&'a BigUint),
}

/// A question under way.
struct Run {
    race: Race,
    /// Present when listing, with how many of its solutions have been handed out, and how many in all.
    found: Option<Found>,
    handed: u32,
    total_handed: usize,
    count: Option<BigUint>,
    reported: u64,
    /// Whether a stop must leave it fit for a bookmark, with no solution waiting.
    resumable: bool,
}

impl Run {
    /// Whether a solution is found and not yet handed out.
    fn has_waiting(&self) -> bool {
        self.found.as_ref().is_some_and(|found| (self.handed as usize) < found.solutions.len())
    }
}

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
    plain: Option<Blueprint>,
    run: Option<Run>,
    /// The work of the earlier steps of a question that takes several.
    earlier: Effort,
}

impl Solver {
    /// A solver with the default [`Settings`] and no limits.
    pub fn new(problem: &Problem) -> Self {
        Self::with_settings(problem, Settings::default())
    }

    /// A solver with these settings.
    pub fn with_settings(problem: &Problem, mut settings: Settings) -> Self {
        settings.memory = settings.usable_memory();
        let (problem, control) = (problem.clone(), Control::default());
        Self { problem, settings, control, assumptions: Vec::new(), plain: None, run: None, earlier: Effort::default() }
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

    /// Makes later questions be about the solutions that agree with these decisions, in place of any before.
    /// Decisions that contradict each other leave no solution.
    pub fn assume(&mut self, decisions: impl IntoIterator<Item = Decision>) -> Result<(), Error> {
        let decisions: Vec<Decision> = decisions.into_iter().collect();
        if let Some(unknown) =
            decisions.iter().find(|decision| decision.option().index() >= self.problem.option_count())
        {
            return Err(Error::UnknownOption(unknown.option()));
        }
        self.assumptions = decisions;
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
        self.begin_with(question, &[])
    }

    /// Begins a question with `more` decisions than those assumed.
    fn begin_with(&mut self, question: Question, more: &[Decision]) -> Result<(), Error> {
        let listing = question == Question::List;
        let mut engine: Option<Box<dyn Engine>> = self.run.take().and_then(|run| run.race.retire());
        engine.iter_mut().for_each(|engine| engine.reset());
        let plain = self.plain(listing)?;
        let race = Race::new(self.subject(more), plain, engine, &self.settings, listing);
        let found = listing.then(Found::default);
        self.run = Some(Run { race, found, handed: 0, total_handed: 0, count: None, reported: 0, resumable: false });
        Ok(())
    }

    fn plain(&mut self, listing: bool) -> Result<Blueprint, Error> {
        check_settings(&self.settings, listing).map_err(Error::Declined)?;
        let plain = match self.plain.take() {
            Some(plain) => plain,
            None => Subject::plain_blueprint(self.problem.matrix(), &self.settings)?,
        };
        Ok(self.plain.insert(plain).clone())
    }

    fn subject(&self, more: &[Decision]) -> Subject {
        let idle = self.problem.idle_options().iter().map(|&option| Decision::Ban(option));
        let job = idle.chain(self.assumptions.iter().chain(more).copied()).collect();
        Subject { matrix: self.problem.matrix().clone(), job, lift: None }
    }

    /// Works on the question begun for at most about `ticks`, each about a processor cycle. How the work is cut into
    /// calls changes nothing else.
    ///
    /// # Panics
    /// If no question was begun.
    pub fn advance(&mut self, ticks: u64) -> Result<Advance<'_>, Error> {
        let run = self.run.as_mut().expect("a question must be begun before it can advance");
        if !run.has_waiting() && run.count.is_none() {
            let nodes = self.earlier.nodes + run.race.effort().nodes;
            self.control.check(nodes)?;
            let threads = self.settings.usable_threads();
            let allowed =
                self.control.node_limit().map_or(u64::MAX, |limit| (limit - nodes).saturating_mul(NODE_TICKS));
            if let Some(found) = &mut run.found {
                // Batches grow with what was asked for so far, so that little is found in vain.
                let most = if run.resumable { resume::BATCH } else { usize::MAX };
                (found.wanted, run.handed) = (most.min(1 + run.total_handed / 4), 0);
                found.solutions.clear();
            }
            let ticks = ticks.min(allowed / threads as u64).max(1);
            match run.race.run(Ration { ticks, threads, control: &self.control, found: run.found.as_mut() }) {
                Outcome::Paused => {}
                Outcome::Finished(count) => run.count = Some(count),
                Outcome::Withdrawn(why) => return Err(Error::Declined(why.to_string())),
                Outcome::OutOfMemory => return Err(Stop::Memory.into()),
            }
            let spent = run.race.effort().ticks;
            if spent >= run.reported + REPORT_TICKS {
                run.reported = spent;
                self.control.report(|| run.race.progress());
            }
        } else if run.total_handed % 4096 == 4095 && !run.resumable {
            // A slow visitor with a large batch must not outlast the limits.
            self.control.check(0)?;
        }
        Ok(match (run.has_waiting(), &run.found, &run.count) {
            (true, Some(found), _) => {
                run.handed += 1;
                run.total_handed += 1;
                Advance::Solution(&found.solutions[run.handed - 1])
            }
            (_, _, Some(count)) => Advance::Finished(count),
            _ => Advance::Paused,
        })
    }

    /// How far the latest question has come.
    pub fn progress(&self) -> Progress {
        self.run.as_ref().map(|run| run.race.progress()).unwrap_or_default()
    }

    /// What was done for the latest question, and why.
    pub fn stats(&self) -> Stats {
        let several = || Stats { method: "several, part by part".into(), threads: 1, ..Stats::default() };
        let mut stats = self.run.as_ref().map_or_else(several, |run| run.race.stats());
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
