//! Searching on the exact cover problem, which is built once, with a puzzle's givens as assumptions.

use excover::{Advance, BigUint, Control, Decision, Question, Settings};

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

impl General {
    /// Searches on one thread, so that the first solution is always the same.
    pub fn search(&mut self, terms: Terms, job: Job, goal: Goal, report: &mut dyn FnMut(Found)) -> Result<(), Error> {
        if repeats_in_a_house(terms.rules, job.puzzle) {
            report(Found { solutions: 0, first: None, nodes: 0, work: 100 });
            return Ok(());
        }
        let (size, solver) = (terms.rules.size(), prepared(&mut self.solver, terms, 1, job)?);
        self.digits.resize(size * size, 0);
        solver.begin(Question::List)?;
        let mut solutions = 0;
        while solutions < goal.solutions {
            match solver.advance(if goal.budget == u64::MAX { u64::MAX } else { RATION })? {
                Advance::Solution(options) => {
                    solutions += 1;
                    for placed in
                        options.iter().filter(|_| solutions == 1).filter_map(|&option| candidate_of(size, option))
                    {
                        self.digits[placed.cell] = placed.digit;
                    }
                }
                Advance::Finished(_) => break,
                Advance::Paused => {
                    if solver.progress().nodes > goal.budget {
                        break;
                    }
                }
            }
        }
        let stats = solver.stats();
        let work = stats.ticks / 20 + 200 + 10 * self.digits.len() as u64;
        report(Found { solutions, first: (solutions > 0).then_some(&self.digits), nodes: stats.nodes, work });
        Ok(())
    }

    /// Counts by whatever method the planner finds best, on every thread allowed.
    pub fn count(&mut self, terms: Terms, puzzle: &Grid) -> Result<(BigUint, u64), Error> {
        let solver = prepared(&mut self.solver, terms, terms.settings.usable_threads(), Job::plain(puzzle))?;
        Ok((solver.count()?, solver.stats().nodes))
    }
}
