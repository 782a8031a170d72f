//! New puzzles, each with one solution, as a stream that the request and its seed fix.

mod dig;
mod fill;
mod symmetry;

use std::collections::VecDeque;
use std::ops::RangeInclusive;

pub use symmetry::Symmetry;

use super::{Error, Grid, GridSet, Level, MIN_SIZE, Rating, Rules, Solver, in_parallel};
use dig::{Attempt, Plan};

/// What puzzles are wanted.
#[derive(Clone, Debug)]
pub struct Request {
    /// The seed, which fixes the puzzles and their order.
    pub seed: u64,
    /// The symmetry of the clues.
    pub symmetry: Symmetry,
    /// The ratings allowed: see [`Level::ratings`] and [`parse_difficulty`](Self::parse_difficulty).
    pub ratings: Option<RangeInclusive<Rating>>,
    /// The numbers of clues allowed.
    pub clues: Option<RangeInclusive<usize>>,
    /// Whether no clue, or orbit of clues, may be one that could go. This holds up to 9x9, unless `clues` asks for more
    /// clues than minimal puzzles commonly have.
    pub minimal: bool,
    /// How much work may pass without a new puzzle before the request counts as one that can't be met. The default is
    /// some ten seconds of one core.
    pub patience: u64,
}

impl Default for Request {
    fn default() -> Self {
        Self { seed: 0, symmetry: Symmetry::None, ratings: None, clues: None, minimal: true, patience: 1_500_000_000 }
    }
}

/// Reads `A`, `A-B` or `A..B`, where either end may be left out, by the range that each end stands for.
fn parse_range<T: Copy + PartialOrd>(
    text: &str,
    widest: RangeInclusive<T>,
    end: impl Fn(&str) -> Result<RangeInclusive<T>, Error>,
) -> Result<RangeInclusive<T>, Error> {
    let (low, high) = ["..=", "..", "-", ":"].iter().find_map(|dash| text.split_once(dash)).unwrap_or((text, text));
    let end = |part: &str| if part.trim().is_empty() && low != high { Ok(widest.clone()) } else { end(part.trim()) };
    let range = *end(low)?.start()..=*end(high)?.end();
    if range.is_empty() { Err(Error::Request(format!("the range `{text}` runs backwards"))) } else { Ok(range) }
}

impl Request {
    /// Reads a level such as `hard`, a rating such as `4.2`, or a range of either such as `3.0-4.5` or `hard-`.
    pub fn parse_difficulty(text: &str) -> Result<RangeInclusive<Rating>, Error> {
        parse_range(text, Rating::default()..=Rating::MAX, |end| match end.starts_with(char::is_alphabetic) {
            true => end.parse().map(Level::ratings),
            false => end.parse().map(|rating| rating..=rating),
        })
    }

    /// Reads a number of clues such as `24`, or a range such as `22-26`.
    pub fn parse_clues(text: &str) -> Result<RangeInclusive<usize>, Error> {
        parse_range(text, 0..=usize::MAX, |end| {
            end.parse().map(|clues| clues..=clues).map_err(|_| Error::Request(format!("`{end}` is no number of clues")))
        })
    }

    /// Refuses what is known to be impossible.
    fn check(&self, rules: &Rules, orbits: &[Vec<usize>]) -> Result<(), Error> {
        let size = rules.size();
        // Without sums, two missing digits could change places. The other bounds are published results of searches.
        let fewest = match (size, rules.is_classic()) {
            (4, true) => 4,
            (6, true) => 8,
            (9, true) => 17,
            _ if rules.cages().is_empty() => size - 1,
            _ => 0,
        };
        let mut possible = vec![false; size * size + 1];
        possible[0] = true;
        for orbit in orbits {
            (orbit.len()..possible.len()).rev().for_each(|clues| possible[clues] |= possible[clues - orbit.len()]);
        }
        let why = match (&self.clues, &self.ratings) {
            (Some(clues), _) if *clues.end() < fewest => {
                format!("a unique {size}x{size} puzzle has at least {fewest} clues")
            }
            (Some(clues), _) if *clues.start() >= size * size => {
                format!("a {size}x{size} puzzle has fewer than {} clues", size * size)
            }
            (Some(clues), _) if !(fewest..size * size).any(|count| possible[count] && clues.contains(&count)) => {
                format!("no pattern with the symmetry {} has that many clues", self.symmetry)
            }
            (_, Some(ratings)) if ratings.is_empty() || ratings.end().tenths() < 10 => "ratings start at 1.0".into(),
            _ => return Ok(()),
        };
        Err(Error::Unmet(why))
    }
}

/// A new puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generated {
    /// The givens.
    pub puzzle: Grid,
    /// The only solution.
    pub solution: Grid,
    /// The rating, if the request asked for a difficulty.
    pub rating: Option<Rating>,
}

/// An endless stream of different puzzles, the same for any number of threads. It ends after its first error, which is
/// [`Error::Unmet`] or [`Error::UnmetIfMinimal`] if the request's patience runs out.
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
    workers: Vec<Solver>,
    plan: Plan,
    patience: u64,
    attempts_made: u64,
    /// The puzzles handed out, and the work they took.
    made: u64,
    work_done: u64,
    waiting: VecDeque<Attempt>,
    seen: GridSet,
    ended: bool,
}

impl Generator {
    /// A generator with a solver's rules, threads and limits. Another engine may give other puzzles for a seed.
    pub fn new(mut solver: Solver, request: &Request) -> Result<Self, Error> {
        let size = solver.rules().size();
        let orbits = request.symmetry.orbits(size);
        request.check(solver.rules(), &orbits)?;
        let mut plan =
            Plan { seed: 0, orbits, ratings: None, clues: 0..=size * size, minimal: request.minimal && size <= 9 };
        if let Some(clues) = request.clues.as_ref().filter(|clues| plan.minimal && *clues.start() > 0) {
            let sample = plan.attempts(&mut solver, 0..16)?.into_iter().filter_map(|attempt| attempt.puzzle);
            plan.minimal = sample.into_iter().any(|new| new.puzzle.clues() >= *clues.start());
        }
        let clues = request.clues.clone().unwrap_or(0..=size * size);
        let clues = *clues.start()..=(size * size - 1).min(*clues.end());
        let plan = Plan { seed: request.seed, ratings: request.ratings.clone(), clues, ..plan };
        let (waiting, seen) = Default::default();
        let workers = solver.team();
        Ok(Self {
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

    /// Makes as many attempts again as so far, up to what keeps the threads and lanes busy.
    fn make_attempts(&mut self) -> Result<(), Error> {
        let (first, threads, rules) = (self.attempts_made, self.workers.len() as u64, self.workers[0].rules());
        let (most_in_step, most_tasks) = if rules.size() <= 9 && rules.is_classic() { (128, 4) } else { (1, 8) };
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
        while work <= patience.max(self.work_done / self.made.max(1) * 20) {
            let Some(attempt) = self.waiting.pop_front() else {
                self.make_attempts()?;
                continue;
            };
            (attempts, work) = (attempts + 1, work + attempt.work);
            match attempt.puzzle {
                Some(new) if self.seen.insert(&new.puzzle) => {
                    (self.made, self.work_done) = (self.made + 1, self.work_done + work);
                    return Ok(new);
                }
                Some(_) => repeats += 1,
                None => too_hard += u64::from(attempt.is_too_hard),
            }
        }
        let why = format!("{attempts} attempts gave no new puzzle of this kind");
        Err(match repeats {
            0 if self.plan.minimal && too_hard * 2 > attempts => Error::UnmetIfMinimal(why),
            0 => Error::Unmet(format!("{why}: widen the request")),
            _ => Error::Unmet(format!("{why}: there seem to be no more")),
        })
    }
}

impl Iterator for Generator {
    type Item = Result<Generated, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let result = (!self.ended).then(|| self.find())?;
        self.ended = result.is_err();
        Some(result)
    }
}
