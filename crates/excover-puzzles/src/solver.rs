//! The verbs, written once for all puzzles.

use std::sync::Arc;

use excover::{
    BigUint, Control, Decision, Error, Estimate, Goal, Optimizer, OptionId, Question, Settings, Solver, Stats, Stop,
};

use crate::fill::Fill;
use crate::search::{Plan, Search, Step, Term};
use crate::symmetry::{Cut, Group, symmetric_problem};
use crate::{Answer, Puzzle, Solutions};

/// Which solutions a question is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Which {
    /// All of them.
    #[default]
    All,
    /// One of each class under the puzzle's [symmetries](Puzzle::symmetries).
    Distinct,
}

/// Answers questions about one puzzle.
#[derive(Debug)]
pub struct PuzzleSolver<P> {
    pub(crate) puzzle: Arc<P>,
    pub(crate) settings: Settings,
    pub(crate) control: Control,
    pub(crate) stats: Stats,
}

impl<P> Clone for PuzzleSolver<P> {
    fn clone(&self) -> Self {
        let (puzzle, settings, control) = (self.puzzle.clone(), self.settings.clone(), self.control.clone());
        Self { puzzle, settings, control, stats: self.stats.clone() }
    }
}

impl<P: Puzzle> PuzzleSolver<P> {
    /// A solver with the default [`Settings`] and no limits.
    pub fn new(puzzle: P) -> Self {
        Self::with_settings(puzzle, Settings::default())
    }

    /// A solver with these settings.
    pub fn with_settings(puzzle: P, settings: Settings) -> Self {
        Self { puzzle: Arc::new(puzzle), settings, control: Control::default(), stats: Stats::default() }
    }

    /// The same solver under these limits. Clones share the puzzle, so each question can have its own.
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// The puzzle.
    pub fn puzzle(&self) -> &P {
        &self.puzzle
    }

    /// The number of solutions, or of their classes.
    pub fn count(&mut self, which: Which) -> Result<BigUint, Error> {
        let mut search = self.begin_count(which)?;
        let count = loop {
            match search.advance(u64::MAX) {
                Ok(Step::Finished(count)) => break Ok(count),
                Ok(_) => {}
                Err(error) => break Err(error),
            }
        };
        self.stats = search.stats();
        count
    }

    /// Begins a count, for a caller who needs the thread back now and then.
    pub fn begin_count(&self, which: Which) -> Result<Box<dyn Search>, Error> {
        self.count_plan(which)?.start(&self.settings, self.control.clone())
    }

    /// Runs one step of the set-up, unless the time is up or the work is cancelled. For a large puzzle, each step takes
    /// some tenths of a second.
    pub(crate) fn set_up<T>(&self, step: impl FnOnce(&P) -> T) -> Result<T, Stop> {
        self.control.check_setup().map(|()| step(&self.puzzle))
    }

    /// The puzzle's symmetries.
    pub(crate) fn group(&self) -> Result<Group, Stop> {
        let symmetries = self.set_up(P::symmetries)?;
        self.set_up(|puzzle| Group::new(puzzle.problem(), symmetries, &self.control))?
    }

    fn count_plan(&self, which: Which) -> Result<Plan, Stop> {
        if let Some(obstacle) = self.set_up(P::obstacle)? {
            return Ok(Plan::sum(Vec::new(), 1, obstacle));
        }
        let (problem, dead) = (self.puzzle.problem(), Arc::new(self.set_up(P::dead_options)?));
        let group = Arc::new(self.group()?);
        let total = match self.puzzle.plan(Question::Count) {
            Some(own) => own,
            None => {
                let cut = self.set_up(|_| Cut::new(problem, &group, &dead))?;
                let fill =
                    self.set_up(|puzzle| Fill::new(problem, &puzzle.fill_order(), &dead, &cut, &self.settings))?;
                let rival = || Some(self.plain_nodes(&dead)? / group.order() as f64);
                self.set_up(|_| {
                    fill.and_then(|fill| fill.plan(rival)).unwrap_or_else(|| cut.plan(problem, Question::Count))
                })?
            }
        };
        if which == Which::All || group.order() == 1 {
            return Ok(total);
        }
        // Burnside's lemma: there are as many classes as a symmetry leaves solutions unchanged, on average.
        let unchanged = (1..group.order()).map(|index| {
            let (problem, group, dead) = (problem.clone(), group.clone(), dead.clone());
            let plan = Plan::later(move || {
                Plan::cover(&symmetric_problem(&problem, &group.members()[index], &dead), Vec::new(), Question::Count)
            });
            Term { plan, weight: 1u32.into(), share: 0.001 }
        });
        let terms = [Term { plan: total, weight: 1u32.into(), share: 1.0 }].into_iter().chain(unchanged).collect();
        let why = format!("classes: the mean over {} symmetries of the solutions that each keeps", group.order());
        Ok(Plan::sum(terms, group.order(), why))
    }

    /// A quick estimate of the plain search, which no setting changes.
    fn plain_nodes(&self, dead: &[OptionId]) -> Option<f64> {
        const PROBES: u64 = 100;
        let mut solver = Solver::new(self.puzzle.problem());
        solver.assume(bans(dead)).ok()?;
        Some(solver.estimate(Some(PROBES)).ok()?.nodes.value)
    }

    /// The solutions, or one of each class, found as they are asked for.
    pub fn solutions(&self, which: Which) -> Solutions<P> {
        Solutions::new(self.clone(), which)
    }

    /// A solution, if there is one.
    pub fn first(&self) -> Result<Option<Answer<P::Solution>>, Error> {
        self.solutions(Which::All).next().transpose()
    }

    /// So many independent, exactly uniform solutions, by the seed of the settings. None if there is no solution.
    pub fn sample(&mut self, samples: usize) -> Result<Vec<Answer<P::Solution>>, Error> {
        if self.set_up(P::obstacle)?.is_some() {
            return Ok(Vec::new());
        }
        let mut solver = self.cover_solver()?;
        let samples = self.puzzle.sample(&mut solver, samples, &self.settings);
        self.stats = solver.stats();
        Ok(samples?.into_iter().map(|options| Answer::new(self.puzzle(), options)).collect())
    }

    /// Estimates the search for all solutions without the help of symmetry, as [`Solver::estimate`] does.
    pub fn estimate(&self, probes: Option<u64>) -> Result<Estimate, Error> {
        self.puzzle.estimate(self.cover_solver()?, probes, &self.settings, &self.control)
    }

    /// A solver for the puzzle's problem without its dead options, for any other question. [`Answer::new`] decodes
    /// what it finds.
    pub fn cover_solver(&self) -> Result<Solver, Error> {
        let mut solver = Solver::with_settings(self.puzzle.problem(), self.settings.clone());
        solver.assume(bans(&self.puzzle.dead_options()))?;
        Ok(solver.with_control(self.control.clone()))
    }

    /// The search for the best solutions by the costs of the puzzle's problem. [`Answer::new`] decodes them. It starts
    /// with the solution that the puzzle can guess, and with nothing to do if there is an obstacle.
    pub fn optimizer(&self, goal: Goal) -> Result<Optimizer, Error> {
        let solver = self.cover_solver()?;
        if self.puzzle.obstacle().is_some() {
            return solver.optimizer_of(goal, &[]);
        }
        let mut optimizer = solver.optimizer(goal)?;
        if let Some(guess) = self.puzzle.guess(0, &self.settings, &self.control) {
            optimizer.offer(&guess);
        }
        Ok(optimizer)
    }

    /// For a puzzle that was found to have no solution: the plain reason and what would help, as far as they are known.
    pub fn why_none(&self) -> Option<String> {
        let advice = self.puzzle.advice(&self.settings, &self.control.clone().without_progress());
        match (self.puzzle.obstacle(), advice) {
            (Some(obstacle), Some(advice)) => Some(format!("{obstacle}; {advice}")),
            (obstacle, advice) => obstacle.or(advice),
        }
    }

    /// What was done for the latest count or sample, and why.
    pub fn stats(&self) -> Stats {
        self.stats.clone()
    }
}

pub(crate) fn bans(options: &[OptionId]) -> Vec<Decision> {
    options.iter().copied().map(Decision::Ban).collect()
}
