//! New puzzles, each with one solution, as a stream that the request and its seed fix.

mod census;
mod dig;
mod fill;
mod invent;
mod pattern;
mod plan;
mod request;
mod symmetry;

use std::collections::VecDeque;
use std::sync::Arc;

pub use request::Request;
pub use symmetry::Symmetry;

use super::{Error, Grid, GridSet, MIN_SIZE, Rating, Solver, Variant, in_parallel};
use dig::Attempt;
use plan::GeneratorPlan;

/// A census may spend a request's patience divided by this, which is some tenths of a second. After as much work
/// without a new puzzle, a census is taken.
const CENSUS_SHARE: u64 = 30;

/// A new puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generated {
    /// The givens.
    pub puzzle: Grid,
    /// The only solution.
    pub solution: Grid,
    /// The rating, if the request asked for a difficulty.
    pub rating: Option<Rating>,
    /// All the rules of the puzzle, if cages or regions were made for it.
    pub variant: Option<Arc<Variant>>,
}

/// An endless stream of different puzzles, the same for any number of threads. It ends after its first error, which is
/// [`Error::Unmet`] or [`Error::UnmetIfMinimal`] if there are no more puzzles or the request's patience runs out.
///
/// ```
/// # use excover_puzzles::sudoku::*;
/// let request = Request { seed: 1, ratings: Some(Level::Hard.ratings()), ..Request::default() };
/// let mut generator = Generator::new(Solver::new(Rules::classic(9)?), &request)?;
/// let new = generator.next().expect("the stream is endless")?;
/// assert_eq!(new.rating.map(Rating::level), Some(Level::Hard));
/// # Ok::<(), Error>(())
/// ```
pub struct Generator {
    /// The solver for a census. It is none of the workers, so that the stream is the same with a census and without.
    census_solver: Solver,
    workers: Vec<Solver>,
    plan: GeneratorPlan,
    patience: u64,
    attempts_made: u64,
    /// The puzzles handed out, and the work they took.
    made: u64,
    work_done: u64,
    waiting: VecDeque<Attempt>,
    /// The puzzles so far, or their solutions where each has rules of its own.
    seen: GridSet,
    ended: bool,
}

impl Generator {
    /// A generator with a solver's rules, threads and limits. Another engine may give other puzzles for a seed.
    pub fn new(mut solver: Solver, request: &Request) -> Result<Self, Error> {
        let plan = GeneratorPlan::new(&mut solver, request)?;
        // One puzzle brings all its renamings, so a smaller count needs no census until attempts fail.
        if request.count > census::renamings(solver.rules()) {
            census::require(&mut solver, &plan, request.count, request.patience / CENSUS_SHARE)?;
        }
        let (waiting, seen) = Default::default();
        let workers = solver.team();
        Ok(Self {
            census_solver: solver,
            workers,
            plan,
            patience: request.patience,
            attempts_made: 0,
            made: 0,
            work_done: 0,
            waiting,
            seen,
            ended: false,
        })
    }

    /// How many solved grids have been tried so far, some of them ahead of need.
    pub fn attempts(&self) -> u64 {
        self.attempts_made
    }

    /// Doubles the number of attempts so far, but makes no more at once than keep the threads and lanes busy.
    fn make_attempts(&mut self) -> Result<(), Error> {
        let (first, threads, rules) = (self.attempts_made, self.workers.len() as u64, self.workers[0].rules());
        let (most_in_step, most_tasks) =
            if rules.size() <= 9 && rules.is_classic() && !self.plan.invents() && self.plan.pattern.is_none() {
                (128, 4)
            } else {
                (1, 8)
            };
        let in_step = (first / threads).clamp(1, most_in_step);
        let tasks = threads * (first / threads / in_step / 4).clamp(1, most_tasks);
        let plan = &self.plan;
        let results = in_parallel(&mut self.workers, tasks as usize, |solver, task| {
            let start = first + task as u64 * in_step;
            plan.attempts(solver, start..start + in_step)
        });
        self.attempts_made += tasks * in_step;
        results.into_iter().try_for_each(|attempts| attempts.map(|attempts| self.waiting.extend(attempts)))
    }

    fn find(&mut self) -> Result<Generated, Error> {
        let (mut attempts, mut work, mut repeats, mut too_hard) = (0u64, 0u64, 0u64, 0u64);
        // A rare kind that has been coming steadily is not given up for one run of bad luck.
        // The smallest grids have so few puzzles that a kind which exists turns up at once.
        let is_tiny = self.made == 0 && self.workers[0].rules().size() == MIN_SIZE;
        let patience = if is_tiny { self.patience / 20 } else { self.patience };
        let mut census_budget = Some(self.patience / CENSUS_SHARE);
        while work <= patience.max(self.work_done / self.made.max(1) * 20) {
            if let Some(budget) = census_budget.take_if(|&mut budget| work > budget) {
                census::require(&mut self.census_solver, &self.plan, self.made + 1, budget)?;
            }
            let Some(attempt) = self.waiting.pop_front() else {
                self.make_attempts()?;
                continue;
            };
            attempts += 1;
            work += attempt.work;
            match attempt.puzzle {
                Some(new) if self.seen.insert(if self.plan.invents() { &new.solution } else { &new.puzzle }) => {
                    self.made += 1;
                    self.work_done += work;
                    return Ok(new);
                }
                Some(_) => repeats += 1,
                None => too_hard += u64::from(attempt.is_too_hard),
            }
        }
        let why = format!("{attempts} attempts gave no new puzzle of this kind");
        Err(match repeats {
            0 if self.plan.minimal && self.plan.pattern.is_none() && too_hard * 2 > attempts => {
                Error::UnmetIfMinimal(why)
            }
            0 if self.plan.pattern.is_some() => Error::Unmet(format!("{why}: the pattern may have too few clues")),
            0 => Error::Unmet(format!("{why}: widen the request")),
            _ => Error::Unmet(format!("{why}: there seem to be no more")),
        })
    }
}

impl Iterator for Generator {
    type Item = Result<Generated, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let result = self.find();
        self.ended = result.is_err();
        Some(result)
    }
}
