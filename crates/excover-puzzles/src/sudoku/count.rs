//! Counting the solutions of one puzzle, however many.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use excover::{BigUint, Progress};

use super::kernel::{Goal, Job};
use super::sets::bits;
use super::solver::LONG_SEARCH;
use super::{Error, Grid, Rules, Solver, in_parallel};

/// A long count is started again in this many parts, so that threads share the work evenly and progress
/// is smooth.
const PARTS: usize = 512;

/// Splits a puzzle into puzzles that between them have each of its solutions once.
fn split(rules: &Rules, puzzle: &Grid) -> Result<Vec<Grid>, Error> {
    let (mut open, mut full) = (std::collections::VecDeque::from([puzzle.clone()]), Vec::new());
    while open.len() < PARTS
        && let Some(mut part) = open.pop_front()
    {
        let marks = rules.pencil_marks(&part)?;
        match rules.cells().filter(|&cell| part.cells()[cell] == 0).min_by_key(|&cell| marks[cell].count_ones()) {
            Some(cell) => open.extend(bits(marks[cell]).map(|digit| {
                part.set(cell, digit as u8 + 1);
                part.clone()
            })),
            None => full.push(part),
        }
    }
    full.extend(open);
    Ok(full)
}

impl Solver {
    /// The number of solutions, or `limit` if there are more. A long count uses every thread and reports its progress.
    ///
    /// ```
    /// # use excover_puzzles::sudoku::*;
    /// assert_eq!(Solver::new(Rules::classic(4)?).count(&Grid::empty(4)?, None)?, 288u32.into());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn count(&mut self, puzzle: &Grid, limit: Option<u64>) -> Result<BigUint, Error> {
        let mut only = BigUint::ZERO;
        self.count_all([puzzle], limit, |count| only = count)?;
        Ok(only)
    }

    /// [Counts](Self::count) for each puzzle, and hands over the counts in order. On the kernel this is many times
    /// faster than one at a time.
    pub fn count_all<'a>(
        &mut self,
        puzzles: impl IntoIterator<Item = &'a Grid>,
        limit: Option<u64>,
        mut visit: impl FnMut(BigUint),
    ) -> Result<(), Error> {
        let most = limit.unwrap_or(u64::MAX);
        // A node limit is for a whole puzzle, so under one nothing is split.
        let lists = self.uses_kernel() || self.propagates();
        if (limit.is_some() && !lists) || (lists && self.control.node_limit().is_some()) {
            return self.solve_all(puzzles, most, |answer| visit(answer.solutions.min(most).into()));
        }
        self.in_batches(puzzles, |solver, jobs| {
            if !lists {
                return jobs.iter().try_for_each(|job| solver.count_exact_covers(job.puzzle).map(&mut visit));
            }
            let mut counts = Vec::with_capacity(jobs.len());
            let searched =
                solver.search(jobs, Goal { solutions: most.max(1), budget: LONG_SEARCH }, &mut |found, _| {
                    counts.push((found.nodes <= LONG_SEARCH).then_some(found.solutions));
                });
            for (job, count) in jobs.iter().zip(counts) {
                visit(match count {
                    Some(count) => count.min(most).into(),
                    // The planner counts without listing, by symmetry and from tables.
                    None if limit.is_none() && solver.propagates() && solver.rules.is_without_arithmetic() => {
                        solver.count_exact_covers(job.puzzle)?
                    }
                    None => solver.count_long(*job, most)?.min(most).into(),
                });
            }
            searched
        })
    }

    fn count_long(&mut self, job: Job, most: u64) -> Result<u64, Error> {
        if self.may_stall()
            && let solutions @ 0..=1 = self.ask_planner(job)?.solutions
        {
            return Ok(solutions);
        }
        let (parts, control) = (split(self.rules(), job.puzzle)?, self.control.clone());
        let (total, nodes) = (AtomicU64::new(0), AtomicU64::new(0));
        let mut workers: Vec<_> = self.team().into_iter().enumerate().collect();
        let results = in_parallel(&mut workers, parts.len(), |(number, solver), part| {
            let Some(wanted) = most.checked_sub(total.load(Relaxed)).filter(|&wanted| wanted > 0) else {
                return Ok(());
            };
            let answer = solver.solve_up_to(&parts[part], wanted)?;
            let solutions = total.fetch_add(answer.solutions, Relaxed) + answer.solutions;
            let nodes = nodes.fetch_add(answer.nodes, Relaxed) + answer.nodes;
            if *number == 0 {
                control.report(|| Progress { fraction: part as f64 / parts.len() as f64, nodes, solutions, gap: None });
            }
            Ok(())
        });
        self.nodes += nodes.into_inner();
        results.into_iter().collect::<Result<(), Error>>().map(|()| total.into_inner())
    }
}
