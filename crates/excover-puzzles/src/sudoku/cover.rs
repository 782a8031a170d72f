//! Searching on the exact cover problem, which is built once, with a puzzle's givens as assumptions.
//!
//! `search_cover` and `solved_grids` are never inlined. The WebAssembly module is split at them, so that a browser need
//! not load the planner for 9x9.

use excover::{Advance, BigUint, Decision, OptionId, Proof, Question, Stats};

use super::kernel::{Goal, Job};
use super::model::{candidate_of, kept_options, option_of};
use super::{Answer, Error, Grid, Rules, Solver};

/// The ticks between two checks of a search's budget. Fewer keep closer to the budget, and pause more often.
const TICKS_PER_CHECK: u64 = 100_000;

/// The exact cover solver of one set of rules, made when it is first needed. A clone starts without one.
#[derive(Debug, Default)]
pub(super) struct CoverCache {
    /// The solver, and the number of threads that it was made for.
    made: Option<(excover::Solver, usize)>,
}

impl Clone for CoverCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Whether a house has a digit twice. The engines would see it too, but only after covering the givens before it.
fn repeats_in_a_house(rules: &Rules, puzzle: &Grid) -> bool {
    rules.house_cells.iter().any(|cells| {
        let digits = cells.iter().map(|&cell| 1u32 << puzzle.cells()[cell] >> 1);
        digits.clone().sum::<u32>() != digits.fold(0, |seen, digit| seen | digit)
    })
}

/// Visits solutions until the goal is reached or its budget is spent, and returns whether all solutions were visited.
fn list(solver: &mut excover::Solver, goal: Goal, mut visit: impl FnMut(&[OptionId])) -> Result<bool, Error> {
    solver.begin(Question::List)?;
    let mut solutions = 0;
    while solutions < goal.solutions {
        match solver.advance(if goal.budget == u64::MAX { u64::MAX } else { TICKS_PER_CHECK })? {
            Advance::Solution(options) => {
                solutions += 1;
                visit(options);
            }
            Advance::Finished(_) => return Ok(true),
            Advance::Paused => {
                if solver.progress().nodes > goal.budget {
                    break;
                }
            }
        }
    }
    Ok(false)
}

/// The grid of a solution of the problem.
fn grid_of(size: usize, options: &[OptionId]) -> Grid {
    let mut grid = Grid::blank(size);
    for placed in options.iter().filter_map(|&option| candidate_of(size, option)) {
        grid.set(placed.cell, placed.digit);
    }
    grid
}

impl Solver {
    /// The exact cover solver for so many threads, with the job's givens and its ban assumed.
    fn cover_solver(&mut self, threads: usize, job: Job) -> Result<&mut excover::Solver, Error> {
        let size = self.rules.size();
        let made = match self.cover.made.take() {
            Some((solver, made_for)) if made_for == threads => solver,
            _ => {
                let mut settings = self.settings.clone();
                settings.threads = threads;
                excover::Solver::with_settings(&self.rules.problem(&Grid::blank(size))?, settings)
            }
        };
        let (solver, _) = self.cover.made.insert((made, threads));
        solver.set_control(self.control.clone());
        let givens = job.puzzle.givens().map(|given| Decision::Take(option_of(size, given)));
        solver.assume(givens.chain(job.ban.map(|ban| Decision::Ban(option_of(size, ban)))))?;
        Ok(solver)
    }

    /// Searches on one thread, so that the first solution is always the same. Returns the answer and the work it took.
    #[inline(never)]
    pub(super) fn search_cover(&mut self, job: Job, goal: Goal) -> Result<(Answer, u64), Error> {
        if repeats_in_a_house(&self.rules, job.puzzle) {
            return Ok((Answer::NONE, 100));
        }
        let (size, solver) = (self.rules.size(), self.cover_solver(1, job)?);
        let (mut solutions, mut first) = (0, None);
        list(solver, goal, |options| {
            solutions += 1;
            first.get_or_insert_with(|| grid_of(size, options));
        })?;
        let stats = solver.stats();
        self.nodes += stats.nodes;
        // The work is the search, a fixed cost for each puzzle, and the cost of assuming its givens.
        let work = stats.ticks / 20 + 200 + 10 * (size * size) as u64;
        Ok((Answer { solutions, solution: first, nodes: stats.nodes }, work))
    }

    /// Searches for up to `limit` solutions, and writes a proof about the puzzle's [problem](Rules::problem). With fewer
    /// solutions than that, it shows that there are no more. The caller [finishes](Proof::finish) it.
    ///
    /// The statistics are there however the search ends.
    pub fn prove(&self, puzzle: &Grid, limit: u64, proof: &Proof) -> (Result<Answer, Error>, Stats) {
        let mut solver = match self.rules.problem(puzzle) {
            Ok(problem) => excover::Solver::with_settings(&problem, self.settings.clone()),
            Err(error) => return (Err(error), Stats::named("none")),
        };
        solver.set_control(self.control.clone());
        solver.set_proof(proof);
        let (kept, mut answer): (Vec<OptionId>, _) = (kept_options(puzzle).collect(), Answer::NONE);
        let listed = list(&mut solver, Goal { solutions: limit.max(1), budget: u64::MAX }, |options| {
            let placed = || options.iter().filter_map(|option| kept.get(option.index()).copied()).collect::<Vec<_>>();
            answer.solutions += 1;
            answer.solution.get_or_insert_with(|| grid_of(puzzle.size(), &placed()));
        });
        let stats = solver.stats();
        (listed.map(|_| Answer { nodes: stats.nodes, ..answer }), stats)
    }

    /// Every solved grid, if there are fewer than the goal's solutions and its budget finds them all.
    #[inline(never)]
    pub(super) fn solved_grids(&mut self, goal: Goal) -> Result<Option<Vec<Grid>>, Error> {
        let (size, mut grids) = (self.rules.size(), Vec::new());
        let solver = self.cover_solver(1, Job::plain(&Grid::blank(size)))?;
        let is_whole = list(solver, goal, |options| grids.push(grid_of(size, options)))?;
        Ok(is_whole.then_some(grids))
    }

    /// Counts by whatever method the planner finds best, on every thread allowed.
    pub(super) fn count_exact_covers(&mut self, puzzle: &Grid) -> Result<BigUint, Error> {
        let solver = self.cover_solver(self.settings.usable_threads(), Job::plain(puzzle))?;
        let count = solver.count()?;
        self.nodes += solver.stats().nodes;
        Ok(count)
    }
}
