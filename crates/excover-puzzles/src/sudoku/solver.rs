//! Solving and counting, on the vector kernel, by propagation, or as an exact cover problem.

use std::sync::Arc;

use excover::{Control, Engine, Settings, Stop, Vectors};

use super::cover::CoverCache;
use super::kernel::{Goal, Job, SudokuKernel};
use super::propagate::{Outcome, Propagator};
use super::{Error, Grid, Rules};

/// How many puzzles the kernel is given at a time. Lanes fall idle at the end of a batch, so it has many puzzles for
/// each lane.
const BATCH: usize = 2048;
/// A search that passes this many nodes, some 25 ms on the kernel in 16x16, is handed to the exact cover planner or
/// split between threads.
pub(super) const LONG_SEARCH: u64 = 50_000;

/// What a search found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The number of solutions, up to the limit of the search.
    pub solutions: u64,
    /// The first solution, if there is one.
    pub solution: Option<Grid>,
    /// The nodes of the search. A puzzle that needs no guess has 1, unless the exact cover problem is searched.
    pub nodes: u64,
}

/// A reusable solver for one set of rules. It also [counts](Self::count), [rates](Self::rate) and gives
/// [hints](Self::hint).
///
/// ```
/// # use excover_puzzles::sudoku::*;
/// let puzzle = "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..".parse()?;
/// let answer = Solver::new(Rules::classic(9)?).solve(&puzzle)?;
/// assert_eq!(answer.solutions, 1);
/// assert!(answer.solution.is_some_and(|grid| grid.to_string().starts_with("162857493")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Solver {
    pub(super) rules: Arc<Rules>,
    pub(super) settings: Settings,
    pub(super) control: Control,
    pub(super) kernel: Option<SudokuKernel>,
    pub(super) propagator: Option<Propagator>,
    pub(super) cover: CoverCache,
    pub(super) nodes: u64,
}

impl Solver {
    /// A solver on one thread, with no limits. Classic 9x9 and 16x16 use the kernel.
    pub fn new(rules: impl Into<Arc<Rules>>) -> Self {
        let (rules, (settings, control, cover)) = (rules.into(), Default::default());
        Self { rules, settings, control, kernel: None, propagator: None, cover, nodes: 0 }
            .with_settings(Settings::default())
    }

    /// The same solver with these settings. Choosing an engine, a method or a branching rule has it search the exact cover problem.
    #[must_use]
    pub fn with_settings(self, settings: Settings) -> Self {
        let is_free = (settings.engine, settings.method, settings.branching) == Default::default();
        let kernel = SudokuKernel::new(self.rules.size(), excover::internal::vector_level(settings.vectors))
            .filter(|_| is_free && self.rules.is_classic());
        // Above 9 digits, rules that only keep cells apart are left to the planner, which can turn to clause learning.
        let suits_propagation = self.rules.digits() <= 9 || !self.rules.is_without_arithmetic();
        let propagator = (is_free && kernel.is_none() && suits_propagation)
            .then(|| Propagator::new(excover::internal::vector_level(settings.vectors)));
        Self { settings, kernel, propagator, cover: CoverCache::default(), ..self }
    }

    /// A solver for other rules, with the settings and the limits of this one.
    #[must_use]
    pub fn for_rules(&self, rules: impl Into<Arc<Rules>>) -> Self {
        let (rules, settings, control, cover) =
            (rules.into(), self.settings.clone(), self.control.clone(), CoverCache::default());
        Self { rules, settings, control, kernel: None, propagator: None, cover, nodes: 0 }
            .with_settings(self.settings.clone())
    }

    /// A search by propagation, whether or not this solver uses one for its puzzles.
    pub(super) fn new_propagator(&self) -> Propagator {
        Propagator::new(excover::internal::vector_level(self.settings.vectors))
    }

    fn with_change(self, change: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = self.settings.clone();
        change(&mut settings);
        self.with_settings(settings)
    }

    /// The same solver on one of the exact cover engines.
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        self.with_change(|settings| settings.engine = engine)
    }

    /// The same solver with no better vector instructions than these.
    #[must_use]
    pub fn with_vectors(self, vectors: Vectors) -> Self {
        self.with_change(|settings| settings.vectors = vectors)
    }

    /// The same solver with so many threads for a long count, a [`team`](Self::team) or a generator.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        self.with_change(|settings| settings.threads = threads)
    }

    /// The same solver under these limits. A node limit is for each puzzle.
    #[must_use]
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// A solver for each thread, to share puzzles between with [`in_parallel`](super::in_parallel). Each works on one
    /// thread and reports no progress.
    pub fn team(&self) -> Vec<Self> {
        let member =
            Self { nodes: 0, ..self.clone() }.with_threads(1).with_control(self.control.clone().without_progress());
        vec![member; self.settings.usable_threads()]
    }

    /// Whether puzzles go to the vector kernel.
    pub fn uses_kernel(&self) -> bool {
        self.kernel.is_some()
    }

    /// Whether puzzles are searched by constraint propagation. If neither this nor the kernel is used, the exact cover
    /// problem is searched.
    pub fn propagates(&self) -> bool {
        self.propagator.is_some()
    }

    /// The nodes of all its searches so far.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The rules, to be kept for longer than the solver.
    pub fn shared_rules(&self) -> Arc<Rules> {
        self.rules.clone()
    }

    /// Finds a solution and looks for a second: `solutions` is 0, 1 or 2.
    pub fn solve(&mut self, puzzle: &Grid) -> Result<Answer, Error> {
        self.solve_up_to(puzzle, 2)
    }

    /// Finds a solution, without asking whether there are others.
    pub fn first_solution(&mut self, puzzle: &Grid) -> Result<Option<Grid>, Error> {
        Ok(self.solve_up_to(puzzle, 1)?.solution)
    }

    /// The only solution, or else [`Error::NoSolution`] or [`Error::NotUnique`].
    pub fn unique_solution(&mut self, puzzle: &Grid) -> Result<Grid, Error> {
        self.solve(puzzle)?.into_unique()
    }

    pub(super) fn solve_up_to(&mut self, puzzle: &Grid, limit: u64) -> Result<Answer, Error> {
        let mut only = Answer::NONE;
        self.solve_all([puzzle], limit, |answer| only = answer)?;
        Ok(only)
    }

    /// Searches each puzzle for up to `limit` solutions (at least 1), and hands over the answers in order. On the
    /// kernel this is many times faster than one at a time, and up to 9x9 it allocates nothing per puzzle.
    ///
    /// After an error, the answers handed over so far stand.
    pub fn solve_all<'a>(
        &mut self,
        puzzles: impl IntoIterator<Item = &'a Grid>,
        limit: u64,
        mut visit: impl FnMut(Answer),
    ) -> Result<(), Error> {
        let goal = Goal { solutions: limit.max(1), budget: u64::MAX };
        self.in_batches(puzzles, |solver, jobs| {
            if !solver.may_stall() || limit > 2 {
                return solver.search(jobs, goal, &mut |answer, _| visit(answer));
            }
            let (mut answers, short) = (Vec::with_capacity(jobs.len()), Goal { budget: LONG_SEARCH, ..goal });
            let searched = solver.search(jobs, short, &mut |answer, _| answers.push(answer));
            for (&job, answer) in jobs.iter().zip(answers) {
                visit(if answer.nodes <= LONG_SEARCH { answer } else { solver.solve_stalled(job, goal.solutions)? });
            }
            searched
        })
    }

    /// Whether plain guessing may take seconds on a puzzle that the planner's methods answer quickly. On sums and lines
    /// they are the slower. A browser does not load the planner for up to 9 digits.
    pub(super) fn may_stall(&self) -> bool {
        let has_planner = !cfg!(target_family = "wasm");
        (self.uses_kernel() && self.rules.size() > 9)
            || (has_planner && self.propagates() && self.rules.is_without_arithmetic())
    }

    /// The exact cover planner's answer to a job that stalled the kernel, with up to two solutions.
    pub(super) fn ask_planner(&mut self, job: Job) -> Result<Answer, Error> {
        let (answer, _) = self.search_cover(job, Goal { solutions: 2, budget: u64::MAX })?;
        Ok(Answer { nodes: LONG_SEARCH + answer.nodes, ..answer })
    }

    /// Solves a job that stalled the kernel. Whether a job stalls depends on the number of lanes, and the solution that
    /// is shown must not. So of several solutions this shows the kernel's first, if one lane finds it soon enough. One
    /// lane does so whenever any number of lanes would.
    fn solve_stalled(&mut self, job: Job, limit: u64) -> Result<Answer, Error> {
        let mut answer = self.ask_planner(job)?;
        if answer.solutions > 1
            && let Some(kernel) = &mut self.kernel
            && let Some(cells) = kernel.first_in_one_lane(job, LONG_SEARCH, &self.control)?
        {
            answer.solution = Some(Grid::trusted(self.rules.size(), cells));
        }
        Ok(Answer { solutions: answer.solutions.min(limit), ..answer })
    }

    /// Hands `work` the puzzles a batch at a time, up to the first of another size.
    pub(super) fn in_batches<'a>(
        &mut self,
        puzzles: impl IntoIterator<Item = &'a Grid>,
        mut work: impl FnMut(&mut Self, &[Job]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (size, mut puzzles, mut jobs) = (self.rules.size(), puzzles.into_iter().peekable(), Vec::new());
        while let Some(first) = puzzles.peek() {
            self.rules.check_size(first)?;
            jobs.clear();
            // Each puzzle of overlapping grids has to be checked for digits in the gaps.
            let most = if self.rules.digits() == size { BATCH } else { 1 };
            jobs.extend(
                std::iter::from_fn(|| puzzles.next_if(|puzzle| puzzle.size() == size)).take(most).map(Job::plain),
            );
            work(self, &jobs)?;
        }
        Ok(())
    }

    /// Searches jobs of the right size, and reports each answer in order, with its work in a measure that is the same
    /// on every machine. An answer with more nodes than the goal's budget is that of a search that was given up.
    pub(super) fn search(
        &mut self,
        jobs: &[Job],
        goal: Goal,
        report: &mut dyn FnMut(Answer, u64),
    ) -> Result<(), Error> {
        let Self { rules, control, kernel: Some(kernel), nodes, .. } = self else {
            return jobs
                .iter()
                .try_for_each(|&job| self.search_one(job, goal).map(|(answer, work)| report(answer, work)));
        };
        control.check(0)?;
        let (size, node_limit) = (rules.size(), control.node_limit().unwrap_or(u64::MAX));
        let (settled, ending) = kernel.search(jobs, Goal { budget: goal.budget.min(node_limit), ..goal }, control);
        for index in 0..settled {
            let tally = kernel.tally(index);
            if tally.nodes > node_limit {
                return Err(Stop::Nodes.into());
            }
            let solution = (tally.solutions > 0).then(|| Grid::trusted(size, kernel.solution(index)));
            // Nodes depend on how lanes shared the work, so every job counts as the same work.
            let work = if size == 9 { 100 } else { 5000 };
            *nodes += tally.nodes;
            report(Answer { solutions: tally.solutions, solution, nodes: tally.nodes }, work);
        }
        Ok(ending?)
    }

    /// Searches without the vector kernel, and returns the answer and the work it took.
    fn search_one(&mut self, job: Job, goal: Goal) -> Result<(Answer, u64), Error> {
        let Self { rules, control, propagator: Some(propagator), .. } = self else {
            return self.search_cover(job, goal);
        };
        let (node_limit, mut answer) = (control.node_limit().unwrap_or(u64::MAX), Answer::NONE);
        propagator.start(rules, job);
        while answer.solutions < goal.solutions
            && propagator.advance(rules, goal.budget.min(node_limit), control)? == Outcome::Found
        {
            answer.solutions += 1;
            let first = answer.solution.get_or_insert_with(|| propagator.solution(rules.size()));
            debug_assert!(
                answer.solutions > 1 || goal.budget < u64::MAX || rules.variant().is_obeyed(first, rules.digits())
            );
        }
        self.nodes += propagator.nodes;
        if propagator.nodes > node_limit {
            return Err(Stop::Nodes.into());
        }
        Ok((Answer { nodes: propagator.nodes, ..answer }, propagator.work()))
    }

    /// The nodes of a search that takes about a millisecond at most.
    pub(super) fn quick_budget(&self) -> u64 {
        if self.kernel.is_some() { 200 } else { 4 * self.rules.size().pow(2) as u64 }
    }
}

impl Answer {
    pub(super) const NONE: Self = Self { solutions: 0, solution: None, nodes: 0 };

    /// The only solution, or else [`Error::NoSolution`] or [`Error::NotUnique`].
    pub(super) fn into_unique(self) -> Result<Grid, Error> {
        if self.solutions > 1 { Err(Error::NotUnique) } else { self.solution.ok_or(Error::NoSolution) }
    }
}
