//! The verbs, written once for all puzzles.

use std::path::Path;
use std::sync::Arc;

use excover::work::{Checkpoint, FileError, Identity, Ledger};
use excover::{
    BigUint, Control, Error, Estimate, Goal, Group, Optimizer, Proof, Question, Scope, Settings, Solver, Stats, Stop,
};

use crate::planner::{CountPlanner, bans, identity};
use crate::{Answer, Puzzle, Solutions};

/// Which solutions a question is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Which {
    /// Every solution.
    #[default]
    All,
    /// One of each class under the puzzle's [symmetries](Puzzle::symmetries).
    Distinct,
}

impl Which {
    /// `Distinct` if the flag is set, and otherwise `All`.
    pub fn distinct_if(flag: bool) -> Self {
        if flag { Self::Distinct } else { Self::All }
    }
}

/// Answers questions about one puzzle.
#[derive(Debug)]
pub struct PuzzleSolver<P> {
    pub(crate) puzzle: Arc<P>,
    pub(crate) settings: Settings,
    pub(crate) control: Control,
    pub(crate) stats: Stats,
    pub(crate) proof: Option<Proof>,
}

impl<P> Clone for PuzzleSolver<P> {
    fn clone(&self) -> Self {
        let (puzzle, settings, control) = (self.puzzle.clone(), self.settings.clone(), self.control.clone());
        Self { puzzle, settings, control, stats: self.stats.clone(), proof: self.proof.clone() }
    }
}

impl<P: Puzzle> PuzzleSolver<P> {
    /// A solver with the default [`Settings`] and no limits.
    pub fn new(puzzle: P) -> Self {
        Self::with_settings(puzzle, Settings::default())
    }

    /// A solver with these settings.
    pub fn with_settings(puzzle: P, settings: Settings) -> Self {
        Self { puzzle: Arc::new(puzzle), settings, control: Control::default(), stats: Stats::default(), proof: None }
    }

    /// The same solver under these limits. Clones share the puzzle, so each question can have its own.
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Makes a count, a listing or an optimisation write this proof, as [`Solver::set_proof`] does. It is about the
    /// puzzle's [problem](Puzzle::problem) as it stands, so the puzzle's kernels and shortcuts sit out.
    pub fn set_proof(&mut self, proof: &Proof) {
        self.proof = Some(proof.clone());
    }

    /// The puzzle.
    pub fn puzzle(&self) -> &P {
        &self.puzzle
    }

    /// The number of solutions, or of their classes.
    pub fn count(&mut self, which: Which) -> Result<BigUint, Error> {
        let mut solver = self.count_solver(which)?;
        let count = solver.count();
        self.stats = solver.stats();
        count
    }

    /// A solver whose [count](Solver::count) is that of the solutions or of their classes, by the puzzle's symmetries
    /// and kernels. As any count, it can be paused, saved, [split](excover::work::split) or shared out by a [`Ledger`].
    pub fn count_solver(&self, which: Which) -> Result<Solver, Error> {
        if self.proof.is_some() {
            return Ok(self.export_solver(which));
        }
        let planner = CountPlanner::new(&*self.puzzle, which, &self.settings, &self.control)?;
        Ok(self.plain_solver().with_planner(Arc::new(planner)))
    }

    /// A solver for the puzzle's problem as it is exported, which knows nothing of the puzzle. It writes the proof, if one
    /// is set. Its classes are those under all symmetries of the problem.
    pub fn export_solver(&self, which: Which) -> Solver {
        let mut solver = self.plain_solver();
        solver.set_scope(if which == Which::Distinct { Scope::Distinct } else { Scope::All });
        self.proof.iter().for_each(|proof| solver.set_proof(proof));
        solver
    }

    pub(crate) fn plain_solver(&self) -> Solver {
        Solver::with_settings(self.puzzle.problem(), self.settings.clone()).with_control(self.control.clone())
    }

    /// The identity of a checkpoint for a verb such as `count`, on the solutions or on their classes.
    pub fn identity(&self, verb: &str, which: Which) -> Identity {
        let symmetries = || (self.puzzle.symmetries(), self.puzzle.partial_symmetries());
        identity(self.puzzle.problem(), verb, (which == Which::Distinct).then(symmetries))
    }

    /// The ledger of a count in a checkpoint file, which is made if there is none.
    pub fn open_count(&self, which: Which, path: &Path) -> Result<(Ledger, Checkpoint), FileError> {
        let solver =
            self.clone().with_control(Control::new()).count_solver(which).expect("only a limit stops the set-up");
        Ledger::open(path, &solver, Question::Count)
    }

    /// As [`count`](Self::count), but from the `ledger`, saving in the background when that is due. However it ends,
    /// the ledger then holds what was done, and is ready to be [saved](Checkpoint::save).
    pub fn count_from(
        &mut self,
        which: Which,
        ledger: &mut Ledger,
        checkpoint: &mut Checkpoint,
    ) -> Result<BigUint, Error> {
        let (ended, stats) = ledger.run(&mut self.count_solver(which)?, Some(checkpoint));
        self.stats = stats;
        ended.map(|()| ledger.count().clone())
    }

    /// Runs one step of the set-up, unless the time is up or the work is cancelled. For a large puzzle, each step takes
    /// some tenths of a second.
    pub(crate) fn set_up<T>(&self, step: impl FnOnce(&P) -> T) -> Result<T, Stop> {
        self.control.check_setup().map(|()| step(&self.puzzle))
    }

    /// The puzzle's symmetries.
    pub(crate) fn group(&self) -> Result<Group, Error> {
        let symmetries = self.set_up(P::symmetries)?;
        Ok(self.set_up(|puzzle| Group::from_images(puzzle.problem(), &symmetries))??)
    }

    /// The solutions, or one of each class, found as they are asked for.
    pub fn solutions(&self, which: Which) -> Solutions<P> {
        Solutions::new(self.clone(), which)
    }

    /// A solution, if there is one.
    pub fn first(&self) -> Result<Option<Answer<P::Solution>>, Error> {
        self.solutions(Which::All).next().transpose()
    }

    /// Draws independent, exactly uniform solutions, by the seed of the settings. The list is empty if there is no
    /// solution.
    pub fn sample(&mut self, samples: usize) -> Result<Vec<Answer<P::Solution>>, Error> {
        if self.set_up(P::obstacle)?.is_some() {
            return Ok(Vec::new());
        }
        let mut solver = self.cover_solver()?;
        // On a large board a sweep of the whole is likely to be far quicker than a count of each case.
        if !self.puzzle.fill_order().is_empty() {
            solver.set_group(Some(self.group()?))?;
        }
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
        let mut solver = self.plain_solver();
        solver.assume(bans(&self.puzzle.dead_options()))?;
        Ok(solver)
    }

    /// The search for the best solutions by the costs of the puzzle's problem. [`Answer::new`] decodes them. It starts
    /// with the solution that the puzzle can guess, and it is finished at once if there is an obstacle.
    pub fn optimizer(&self, goal: Goal) -> Result<Optimizer, Error> {
        let solver = if self.proof.is_some() { self.export_solver(Which::All) } else { self.cover_solver()? };
        if self.proof.is_none() && self.puzzle.obstacle().is_some() {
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
