//! Searching on the exact cover problem, which is built once, with a puzzle's givens as assumptions.

use excover::{Advance, BigUint, Control, Decision, OptionId, Question, Settings};

use super::kernel::{Goal, Job};
use super::model::{candidate_of, option_of};
use super::solver::Found;
use super::{Error, Grid, Rules};

/// The work between two looks at a search's budget, in ticks.
const RATION: u64 = 100_000;

/// The exact cover solver of one set of rules, made when first needed.
#[derive(Debug, Default)]
pub(super) struct General {
    /// With the number of threads it was made for.
    solver: Option<(excover::Solver, usize)>,
    digits: Vec<u8>,
}

impl Clone for General {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// What a search is to obey.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    pub rules: &'a Rules,
    pub settings: &'a Settings,
    pub control: &'a Control,
}

fn prepared<'a>(
    slot: &'a mut Option<(excover::Solver, usize)>,
    terms: Terms,
    threads: usize,
    job: Job,
) -> Result<&'a mut excover::Solver, Error> {
    let size = terms.rules.size();
    let (solver, _) = match slot.take().filter(|&(_, made_for)| made_for == threads) {
        Some(made) => slot.insert(made),
        None => {
            let mut settings = terms.settings.clone();
            settings.threads = threads;
            slot.insert((excover::Solver::with_settings(&terms.rules.problem(&Grid::blank(size))?, settings), threads))
        }
    };
    solver.set_control(terms.control.clone());
    let givens = job.puzzle.givens().map(|given| Decision::Take(option_of(size, given)));
    solver.assume(givens.chain(job.ban.map(|ban| Decision::Ban(option_of(size, ban)))))?;
    Ok(solver)
}

/// Whether a house has a digit twice. The engines would see it too, but only after covering the givens before it.
fn repeats_in_a_house(rules: &Rules, puzzle: &Grid) -> bool {
    rules.house_cells.iter().any(|cells| {
        let digits = cells.iter().map(|&cell| 1u32 << puzzle.cells()[cell] >> 1);
        digits.clone().sum::<u32>() != digits.fold(0, |seen, digit| seen | digit)
    })
}

/// Visits solutions until the goal is reached or its budget is spent, and says whether those were all.
fn list(solver: &mut excover::Solver, goal: Goal, mut visit: impl FnMut(&[OptionId])) -> Result<bool, Error> {
    solver.begin(Question::List)?;
    let mut solutions = 0;
    while solutions < goal.solutions {
        match solver.advance(if goal.budget == u64::MAX { u64::MAX } else { RATION })? {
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

fn write_digits(size: usize, options: &[OptionId], digits: &mut [u8]) {
    for placed in options.iter().filter_map(|&option| candidate_of(size, option)) {
        digits[placed.cell] = placed.digit;
    }
}

impl General {
    /// Searches on one thread, so that the first solution is always the same.
    pub fn search(&mut self, terms: Terms, job: Job, goal: Goal, report: &mut dyn FnMut(Found)) -> Result<(), Error> {
        if repeats_in_a_house(terms.rules, job.puzzle) {
            report(Found { solutions: 0, first: None, nodes: 0, work: 100 });
            return Ok(());
        }
        let (size, solver) = (terms.rules.size(), prepared(&mut self.solver, terms, 1, job)?);
        self.digits.resize(size * size, 0);
        let mut solutions = 0;
        list(solver, goal, |options| {
            solutions += 1;
            if solutions == 1 {
                write_digits(size, options, &mut self.digits);
            }
        })?;
        let stats = solver.stats();
        let work = stats.ticks / 20 + 200 + 10 * self.digits.len() as u64;
        report(Found { solutions, first: (solutions > 0).then_some(&self.digits), nodes: stats.nodes, work });
        Ok(())
    }

    /// Every solved grid, if there are fewer than the goal's solutions and its budget finds them all.
    pub fn solved_grids(&mut self, terms: Terms, goal: Goal) -> Result<Option<Vec<Grid>>, Error> {
        let (size, mut grids) = (terms.rules.size(), Vec::new());
        let solver = prepared(&mut self.solver, terms, 1, Job::plain(&Grid::blank(size)))?;
        let is_whole = list(solver, goal, |options| {
            let mut grid = Grid::blank(size);
            write_digits(size, options, grid.cells_mut());
            grids.push(grid);
        })?;
        Ok(is_whole.then_some(grids))
    }

    /// Counts by whatever method the planner finds best, on every thread allowed.
    pub fn count(&mut self, terms: Terms, puzzle: &Grid) -> Result<(BigUint, u64), Error> {
        let solver = prepared(&mut self.solver, terms, terms.settings.usable_threads(), Job::plain(puzzle))?;
        Ok((solver.count()?, solver.stats().nodes))
    }
}
