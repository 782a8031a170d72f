//! Attempts at a puzzle: take a solved grid, and remove clues in random order while the solution stays unique.
//!
//! An attempt depends on its plan and its own number alone. Several attempts advance together, so that their tests fill
//! the kernel's lanes.

use std::ops::Range;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::plan::GeneratorPlan;
use super::{Generated, fill, invent, pattern};
use crate::sudoku::kernel::{Goal, Job};
use crate::sudoku::logic::Techniques;
use crate::sudoku::{Candidate, Error, Grid, Rating, Solver};

/// The nodes that one test may take where puzzles are minimal. An attempt with a longer test is dropped, so that one
/// hard test can't hold up the stream.
const THOROUGH_BUDGET: u64 = 2_000_000;

pub(super) struct Attempt {
    pub puzzle: Option<Generated>,
    pub is_too_hard: bool,
    /// The work that the attempt took, in a measure that is the same on every machine.
    pub work: u64,
}

/// A puzzle from which clues are being removed.
struct Draft {
    random: ChaCha8Rng,
    solution: Grid,
    puzzle: Grid,
    clues: usize,
    /// The orbits in the order they are tried, and those that were removed.
    order: Vec<u16>,
    removed: Vec<u16>,
    is_dropped: bool,
    /// Whether the rules are known to have one solution without any clue.
    needs_no_clues: bool,
    /// The techniques that the last rating used.
    techniques: Techniques,
    work: u64,
}

impl Draft {
    /// Shows the solution's digits in some cells, or blanks those cells.
    fn set(&mut self, cells: &[usize], shown: bool) {
        cells.iter().for_each(|&cell| self.puzzle.set(cell, if shown { self.solution.cells()[cell] } else { 0 }));
        self.clues = if shown { self.clues + cells.len() } else { self.clues - cells.len() };
    }

    fn rating_up_to(&mut self, ceiling: Rating, solver: &Solver) -> Result<Option<Rating>, Error> {
        let (rating, techniques, work) = solver.rating_up_to(&self.puzzle, &self.solution, ceiling)?;
        if rating.is_some() {
            self.techniques = techniques;
        }
        self.work += work;
        Ok(rating)
    }
}

impl GeneratorPlan {
    pub fn attempts(&self, solver: &mut Solver, numbers: Range<u64>) -> Result<Vec<Attempt>, Error> {
        let size = solver.rules().size();
        let mut drafts: Vec<_> = numbers.map(|number| self.draft(size, number)).collect();
        if self.invents() {
            return drafts.into_iter().map(|draft| self.attempt_with_own_rules(solver, draft)).collect();
        }
        add_solutions(solver, &mut drafts)?;
        self.choose_clues(solver, &mut drafts)?;
        drafts.into_iter().map(|draft| self.finish(solver, draft)).collect()
    }

    fn attempt_with_own_rules(&self, base: &mut Solver, mut draft: Draft) -> Result<Attempt, Error> {
        let mut solver = if self.jigsaw {
            let (solver, solution) = invent::jigsaw(base, &mut draft.random, &mut draft.work)?;
            draft.is_dropped = solution.is_none();
            draft.solution = solution.unwrap_or(draft.solution);
            solver
        } else {
            add_solutions(base, std::slice::from_mut(&mut draft))?;
            base.clone()
        };
        if self.killer && !draft.is_dropped {
            let ceiling = self.ratings.as_ref().map(|ratings| *ratings.end());
            match invent::killer(&solver, &draft.solution, ceiling, &mut draft.random, &mut draft.work)? {
                Some(killer) => (solver, draft.needs_no_clues) = (killer, true),
                None => draft.is_dropped = true,
            }
        }
        draft.puzzle = draft.solution.clone();
        self.choose_clues(&mut solver, std::slice::from_mut(&mut draft))?;
        let mut attempt = self.finish(&solver, draft)?;
        attempt.puzzle.iter_mut().for_each(|new| new.variant = Some(solver.rules().variant().clone().into()));
        Ok(attempt)
    }

    /// Leaves each solved draft only the clues that it keeps.
    fn choose_clues(&self, solver: &mut Solver, drafts: &mut [Draft]) -> Result<(), Error> {
        let Some(cells) = &self.pattern else {
            return (0..self.orbits.len()).try_for_each(|turn| self.remove_next(solver, drafts, turn));
        };
        for draft in drafts.iter_mut().filter(|draft| !draft.is_dropped) {
            match pattern::fill(solver, cells, &draft.solution, &mut draft.random, &mut draft.work)? {
                Some((puzzle, solution)) => {
                    (draft.puzzle, draft.solution, draft.clues) = (puzzle, solution, cells.len())
                }
                None => draft.is_dropped = true,
            }
        }
        Ok(())
    }

    fn draft(&self, size: usize, number: u64) -> Draft {
        let mut random = ChaCha8Rng::from_seed(self.key);
        random.set_stream(number);
        let mut order: Vec<_> = (0..self.orbits.len() as u16).collect();
        order.shuffle(&mut random);
        let (solution, puzzle, removed) = (Grid::blank(size), Grid::blank(size), Vec::with_capacity(order.len()));
        let (clues, techniques) = (self.orbits.iter().map(Vec::len).sum(), Techniques::default());
        Draft {
            random,
            solution,
            puzzle,
            clues,
            order,
            removed,
            is_dropped: false,
            needs_no_clues: false,
            techniques,
            work: 0,
        }
    }

    /// Removes each draft's next orbit, if its solution stays unique.
    fn remove_next(&self, solver: &mut Solver, drafts: &mut [Draft], turn: usize) -> Result<(), Error> {
        let orbit = |draft: &Draft| &self.orbits[usize::from(draft.order[turn])];
        let floor = if self.minimal { 0 } else { *self.clues.start() };
        let mut open: Vec<_> =
            drafts.iter_mut().filter(|draft| !draft.is_dropped && draft.clues >= floor + orbit(draft).len()).collect();
        open.iter_mut().for_each(|draft| draft.set(orbit(draft), false));
        open.retain_mut(|draft| {
            draft.removed.extend(draft.needs_no_clues.then_some(draft.order[turn]));
            !draft.needs_no_clues
        });

        // A lone clue can go if no solution has another digit in its cell, which is quicker to see than two solutions.
        let by_ban = self.orbits.iter().all(|orbit| orbit.len() == 1);
        let ban = |draft: &Draft| Candidate { cell: orbit(draft)[0], digit: draft.solution.cells()[orbit(draft)[0]] };
        let jobs: Vec<_> =
            open.iter().map(|draft| Job { puzzle: &draft.puzzle, ban: by_ban.then(|| ban(draft)) }).collect();
        let budget = if solver.rules().digits() <= 9 { THOROUGH_BUDGET } else { solver.quick_budget() };
        let goal = Goal { solutions: if by_ban { 1 } else { 2 }, budget };
        let mut results = Vec::with_capacity(jobs.len());
        solver.search(&jobs, goal, &mut |found, work| results.push((found.solutions, found.nodes > budget, work)))?;

        for (draft, (solutions, gave_up, work)) in open.into_iter().zip(results) {
            draft.work += work;
            if solutions < goal.solutions && !gave_up {
                draft.removed.push(draft.order[turn]);
            } else {
                draft.is_dropped = self.minimal && solutions < goal.solutions;
                draft.set(orbit(draft), true);
            }
        }
        Ok(())
    }

    /// Brings a draft's rating into the plan's range if it can, and keeps the puzzle if it fits the plan.
    fn finish(&self, solver: &Solver, mut draft: Draft) -> Result<Attempt, Error> {
        let mut rating = None;
        let may_fit = !draft.is_dropped && draft.clues <= *self.clues.end() && draft.clues >= *self.clues.start();
        if let Some(ratings) = self.ratings.as_ref().filter(|_| may_fit) {
            let mut spares = self.give_back_spares(&mut draft);
            rating = draft.rating_up_to(*ratings.end(), solver)?;
            // In a small grid or under strong rules, the spare clues can make the puzzle easier than its level.
            while rating.is_some_and(|rating| rating < *ratings.start())
                && let Some(spare) = spares.pop()
            {
                draft.set(&self.orbits[usize::from(spare)], false);
                draft.removed.push(spare);
                rating = draft.rating_up_to(*ratings.end(), solver)?;
            }
            if rating.is_none() && !self.minimal && self.pattern.is_none() {
                rating = self.restore_clues(solver, &mut draft, *ratings.end())?;
            }
        }
        let is_rated =
            self.ratings.as_ref().is_none_or(|ratings| rating.is_some_and(|rating| ratings.contains(&rating)));
        let has_technique = self.needs.is_none_or(|technique| draft.techniques.contains(technique));
        let fits = may_fit && is_rated && has_technique && self.clues.contains(&draft.clues);
        Ok(Attempt {
            work: draft.work,
            is_too_hard: may_fit && !is_rated && rating.is_none(),
            puzzle: fits.then_some(Generated { puzzle: draft.puzzle, solution: draft.solution, rating, variant: None }),
        })
    }

    /// Undoes the last removals until the plan's share of the blanks is filled, and returns those orbits in that order.
    fn give_back_spares(&self, draft: &mut Draft) -> Vec<u16> {
        let blanks = self.orbits.iter().map(Vec::len).sum::<usize>() - draft.clues;
        let enough = draft.clues + blanks * self.spare_percent / 100;
        let mut spares = Vec::new();
        while draft.clues < enough
            && let Some(orbit) = draft.removed.pop()
        {
            draft.set(&self.orbits[usize::from(orbit)], true);
            spares.push(orbit);
        }
        spares
    }

    /// Puts clues back until the rating is within `ceiling`, and returns it.
    fn restore_clues(&self, solver: &Solver, draft: &mut Draft, ceiling: Rating) -> Result<Option<Rating>, Error> {
        let removed: Vec<_> = draft.removed.iter().map(|&orbit| &self.orbits[usize::from(orbit)]).collect();
        // Bisect for the longest run of removals that stays easy enough.
        let (mut easy, mut hard, mut gone) = (0, removed.len(), removed.len());
        let mut keep_gone = |draft: &mut Draft, count: usize| {
            removed[count.min(gone)..count.max(gone)].iter().for_each(|orbit| draft.set(orbit, count < gone));
            gone = count;
        };
        let mut rating = Rating::default();
        while hard - easy > 1 {
            let middle = easy.midpoint(hard);
            keep_gone(draft, middle);
            match draft.rating_up_to(ceiling, solver)? {
                Some(found) => {
                    easy = middle;
                    rating = found;
                }
                None => hard = middle,
            }
        }
        keep_gone(draft, easy);
        // Some of the later removals may keep the puzzle easy enough too. Each needs a rating, which is slow where
        // chains are allowed, so there it stops once the puzzle is in range.
        for orbit in &removed[hard..] {
            let is_enough = self.ratings.as_ref().is_some_and(|ratings| ratings.contains(&rating))
                && self.clues.contains(&draft.clues);
            if is_enough && ceiling >= Rating::from_tenths(50) {
                break;
            }
            draft.set(orbit, false);
            match draft.rating_up_to(ceiling, solver)? {
                Some(found) => rating = found,
                None => draft.set(orbit, true),
            }
        }
        Ok(Some(rating))
    }
}

/// Gives each draft a random solved grid, or drops it.
fn add_solutions(solver: &mut Solver, drafts: &mut [Draft]) -> Result<(), Error> {
    let rules = solver.rules.clone();
    let size = rules.size();
    match rules.boxes().filter(|_| rules.is_classic()) {
        Some(_) if size == 9 => {
            let starts: Vec<_> =
                drafts.iter_mut().map(|draft| fill::diagonal_boxes(&rules, &mut draft.random)).collect();
            let jobs: Vec<_> = starts.iter().map(Job::plain).collect();
            let mut drafts = drafts.iter_mut();
            solver.search(&jobs, Goal { solutions: 1, budget: u64::MAX }, &mut |found, _| {
                if let (Some(draft), Some(solution)) = (drafts.next(), found.solution) {
                    draft.solution = solution;
                }
            })?;
        }
        Some(shape) => {
            drafts.iter_mut().for_each(|draft| draft.solution = fill::solved_by_swaps(&rules, shape, &mut draft.random))
        }
        None => drafts.iter_mut().try_for_each(|draft| complete_random_clues(solver, draft))?,
    }
    for draft in drafts {
        draft.is_dropped = draft.solution.clues() == 0;
        if !draft.is_dropped {
            draft.solution = fill::shuffled(&rules, &draft.solution, &mut draft.random);
            draft.puzzle = draft.solution.clone();
        }
    }
    Ok(())
}

/// Completes random digits to a solved grid, with fewer digits and a longer search after each failure.
fn complete_random_clues(solver: &mut Solver, draft: &mut Draft) -> Result<(), Error> {
    let rules = solver.rules.clone();
    let size = rules.size();
    let (mut clues, mut budget) = (size * size / 6, 40 * (size * size) as u64);
    loop {
        let start = fill::random_clues(&rules, clues, &mut draft.random);
        let mut gave_up = false;
        solver.search(&[Job::plain(&start)], Goal { solutions: 1, budget }, &mut |found, work| {
            draft.work += work;
            gave_up = found.nodes > budget;
            draft.solution = found.solution.unwrap_or_else(|| Grid::blank(size));
        })?;
        if draft.solution.clues() > 0 || (clues == 0 && gave_up) {
            return Ok(());
        }
        if clues == 0 {
            return Err(Error::Unmet("no grid obeys these rules".into()));
        }
        clues = clues * 4 / 5;
        budget = (budget * 2).min(THOROUGH_BUDGET);
    }
}
