//! Finding digits for a fixed pattern of clues, by local search on the number of solutions.
//!
//! The cells of a random solved grid seldom make a unique puzzle. So one clue at a time is changed to the digit that
//! leaves the fewest solutions, but at least one.

use rand_chacha::ChaCha8Rng;

use super::fill::below;
use crate::sudoku::kernel::{Goal, Job};
use crate::sudoku::sets::bits;
use crate::sudoku::{Error, Grid, Solver};

/// The changes that an attempt may try for each clue. A search that is still far from one solution by then seldom gets
/// there sooner than a new one.
const CHANGES_PER_CLUE: usize = 60;
/// Solutions are counted no further than this. Random digits in a pattern of 22 cells have some 100,000, so a lower limit
/// makes the first changes quick but blind.
const MOST_SOLUTIONS: u64 = 3000;

/// A puzzle with one solution whose clues are the `cells`, and that solution. The search starts from a solved grid.
pub(super) fn fill(
    solver: &mut Solver,
    cells: &[usize],
    start: &Grid,
    random: &mut ChaCha8Rng,
    work: &mut u64,
) -> Result<Option<(Grid, Grid)>, Error> {
    let mut puzzle = Grid::blank(start.size());
    cells.iter().for_each(|&cell| puzzle.set(cell, start.cells()[cell]));
    let (mut trials, mut solutions) = (vec![puzzle.clone()], MOST_SOLUTIONS);
    for _ in 0..=CHANGES_PER_CLUE * cells.len() {
        // A change for the worse is allowed now and then, to leave a puzzle that no single change improves.
        let slack = if below(4, random) == 0 { solutions + 2 } else { solutions / 4 };
        let goal = Goal { solutions: (solutions + slack + 1).min(MOST_SOLUTIONS), budget: u64::MAX };
        let (jobs, mut answers) = (trials.iter().map(Job::plain).collect::<Vec<_>>(), Vec::new());
        solver.search(&jobs, goal, &mut |answer, spent| {
            let counted = answer.solutions.min(goal.solutions);
            *work += 2 * spent + 20 * counted;
            answers.push((counted, answer.solution));
        })?;
        let is_allowed = |counted: u64| counted > 0 && (counted < goal.solutions || solutions == MOST_SOLUTIONS);
        let allowed = trials.into_iter().zip(answers).filter(|(_, (counted, _))| is_allowed(*counted));
        if let Some((trial, (counted, solution))) = allowed.min_by_key(|(_, (counted, _))| *counted) {
            if counted == 1 {
                return Ok(solution.map(|solution| (trial, solution)));
            }
            (puzzle, solutions) = (trial, counted);
        }
        let Some(&cell) = cells.get(below(cells.len().max(1), random)) else { break };
        let mut open = puzzle.clone();
        open.set(cell, 0);
        let others = solver.rules().pencil_marks(&open)?[cell] & !(1 << (puzzle.cells()[cell] - 1));
        trials = bits(others)
            .map(|digit| {
                open.set(cell, digit as u8 + 1);
                open.clone()
            })
            .collect();
        let turn = below(trials.len().max(1), random);
        trials.rotate_left(turn);
    }
    Ok(None)
}
