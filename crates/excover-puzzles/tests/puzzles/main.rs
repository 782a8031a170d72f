//! Tests of the puzzles that share the verbs. Those marked `ignore` are slow: `scripts/test-slow` runs them.

mod classics;
mod drawing;
mod files;
mod fill;
mod geometry;
mod pack;
mod pack_burrtools;
mod pack_cards;
mod pack_files;
mod pack_oracle;
mod pack_rules;
mod pack_solids;
mod queens;
mod sharing;
mod verbs;

use std::collections::BTreeSet;

use excover::{OptionId, Settings};
use excover_puzzles::{Puzzle, PuzzleSolver, Which};

fn count(solver: &mut PuzzleSolver<impl Puzzle>, which: Which) -> u64 {
    solver.count(which).unwrap().try_into().unwrap()
}

fn total(puzzle: impl Puzzle) -> u64 {
    count(&mut PuzzleSolver::new(puzzle), Which::All)
}

/// The total and the number of classes.
fn counts(puzzle: impl Puzzle) -> (u64, u64) {
    let mut solver = PuzzleSolver::new(puzzle);
    (count(&mut solver, Which::All), count(&mut solver, Which::Distinct))
}

/// The listed solutions, each checked, and none listed twice.
fn listed<P: Puzzle>(solver: &PuzzleSolver<P>, which: Which) -> Vec<P::Solution> {
    let mut seen: BTreeSet<Vec<OptionId>> = BTreeSet::new();
    let checked = |answer: Result<excover_puzzles::Answer<P::Solution>, _>| {
        let answer = answer.unwrap();
        assert_eq!(solver.puzzle().check(&answer.solution), Ok(()));
        assert_eq!(excover::verify(solver.puzzle().problem(), &answer.options), Ok(()));
        assert!(seen.insert(answer.options));
        answer.solution
    };
    solver.solutions(which).map(checked).collect()
}

fn settings(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}
