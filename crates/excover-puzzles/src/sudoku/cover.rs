//! Searching on the exact cover problem, which is built once, with a puzzle's givens as assumptions.
//!
//! `search_cover` is never inlined. The WebAssembly module is split there, so that a browser need not load the planner
//! for up to 9 digits.

use excover::{Advance, BigUint, Decision, OptionId, Proof, Question, Stats};

use super::kernel::{Goal, Job};
use super::model::OptionMap;
use super::{Answer, Error, Grid, Rules, Solver};

/// The ticks between two checks of a search's budget. Fewer keep closer to the budget, and pause more often.
const TICKS_PER_CHECK: u64 = 100_000;

/// The exact cover solver of one set of rules, made when it is first needed. A clone starts without one.
#[derive(Debug, Default)]
pub(super) struct CoverCache {
    /// The solver, its options, and the number of threads that it was made for.
    made: Option<(excover::Solver, OptionMap, usize)>,
}

impl Clone for CoverCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Whether a house has a digit twice. The engines would see it too, but only after covering the givens before it.
fn repeats_in_a_house(rules: &Rules, puzzle: &Grid) -> bool {
    rules.layout.house_cells.iter().any(|cells| {
        let digits = cells.iter().map(|&cell| 1u32 << puzzle.cells()[cell] >> 1);
        digits.clone().sum::<u32>() != digits.fold(0, |seen, digit| seen | digit)
    })
}

/// Visits solutions until the goal is reached or its budget is spent.
fn list(solver: &mut excover::Solver, goal: Goal, mut visit: impl FnMut(&[OptionId])) -> Result<(), Error> {
    solver.begin(Question::List)?;
    let mut solutions = 0;
    while solutions < goal.solutions {
        match solver.advance(if goal.budget == u64::MAX { u64::MAX } else { TICKS_PER_CHECK })? {
            Advance::Solution(options) => {
                solutions += 1;
                visit(options);
            }
            Advance::Finished(_) => break,
            Advance::Paused => {
                if solver.progress().nodes > goal.budget {
                    break;
                }
            }
        }
    }
    Ok(())
}

impl Solver {
    /// The exact cover solver for so many threads, with the job's givens and its ban assumed. There is none if the givens
    /// plainly have no solution.
    fn cover_solver(&mut self, threads: usize, job: Job) -> Result<Option<(&mut excover::Solver, &OptionMap)>, Error> {
        if repeats_in_a_house(&self.rules, job.puzzle) {
            return Ok(None);
        }
        let made = match self.cover.made.take() {
            Some(made) if made.2 == threads => made,
            _ => {
                let (mut settings, blank) = (self.settings.clone(), Grid::blank(self.rules.size()));
                settings.threads = threads;
                (
                    excover::Solver::with_settings(&self.rules.problem(&blank)?, settings),
                    OptionMap::new(&self.rules, &blank),
                    threads,
                )
            }
        };
        let (solver, options, _) = self.cover.made.insert(made);
        solver.set_control(self.control.clone());
        let givens: Option<Vec<_>> =
            job.puzzle.givens().map(|given| options.option(given).map(Decision::Take)).collect();
        let Some(givens) = givens else { return Ok(None) };
        solver.assume(givens.into_iter().chain(job.ban.and_then(|ban| options.option(ban)).map(Decision::Ban)))?;
        Ok(Some((solver, options)))
    }

    /// Searches on one thread, so that the first solution is always the same. Returns the answer and the work it took.
    #[inline(never)]
    pub(super) fn search_cover(&mut self, job: Job, goal: Goal) -> Result<(Answer, u64), Error> {
        let size = self.rules.size();
        let Some((solver, map)) = self.cover_solver(1, job)? else { return Ok((Answer::NONE, 100)) };
        let (mut solutions, mut first) = (0, None);
        list(solver, goal, |options| {
            solutions += 1;
            first.get_or_insert_with(|| map.grid(size, options));
        })?;
        let stats = solver.stats();
        self.nodes += stats.nodes;
        // The work is the search, a fixed cost for each puzzle, and the cost of assuming its givens.
        let work = stats.ticks / 20 + 200 + 10 * (size * size) as u64;
        Ok((Answer { solutions, solution: first, nodes: stats.nodes }, work))
    }

    /// Begins to list the solutions of a puzzle, and returns whether there may be any.
    pub(super) fn begin_cover_listing(&mut self, puzzle: &Grid) -> Result<bool, Error> {
        let Some((solver, _)) = self.cover_solver(1, Job::plain(puzzle))? else { return Ok(false) };
        solver.begin(Question::List)?;
        Ok(true)
    }

    /// The next solution of the listing that was begun.
    pub(super) fn next_cover_solution(&mut self) -> Result<Option<Grid>, Error> {
        let Some((solver, map, _)) = &mut self.cover.made else { return Ok(None) };
        loop {
            match solver.advance(u64::MAX)? {
                Advance::Solution(options) => return Ok(Some(map.grid(self.rules.size(), options))),
                Advance::Finished(_) => {
                    self.nodes += solver.stats().nodes;
                    return Ok(None);
                }
                Advance::Paused => {}
            }
        }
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
        let (map, mut answer) = (OptionMap::new(&self.rules, puzzle), Answer::NONE);
        let listed = list(&mut solver, Goal { solutions: limit.max(1), budget: u64::MAX }, |options| {
            answer.solutions += 1;
            answer.solution.get_or_insert_with(|| map.grid(puzzle.size(), options));
        });
        let stats = solver.stats();
        (listed.map(|()| Answer { nodes: stats.nodes, ..answer }), stats)
    }

    /// Counts by whatever method the planner finds best, on every thread allowed.
    pub(super) fn count_exact_covers(&mut self, puzzle: &Grid) -> Result<BigUint, Error> {
        let Some((solver, _)) = self.cover_solver(self.settings.usable_threads(), Job::plain(puzzle))? else {
            return Ok(BigUint::ZERO);
        };
        let count = solver.count()?;
        self.nodes += solver.stats().nodes;
        Ok(count)
    }
}
