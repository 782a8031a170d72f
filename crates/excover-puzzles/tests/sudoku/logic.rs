//! Ratings and hints.

use std::collections::BTreeSet;

use excover_puzzles::sudoku::{Alphabet, Candidate, Error, Level, Rating, Step, Technique};

use super::*;

/// Checks each step of the path against the solution and the marks, as a player would keep them.
fn checked_path(solver: &mut Solver, puzzle: &Grid, solution: &Grid) -> Vec<Step> {
    let rules = solver.rules().clone();
    let (mut position, mut marks) = (puzzle.clone(), rules.pencil_marks(puzzle).unwrap());
    let is_true = |candidate: &Candidate| solution.cells()[candidate.cell] == candidate.digit;
    let path = solver.path(puzzle).unwrap();
    for step in &path {
        let words = step.explain(&rules, Alphabet::Digits);
        assert!(words.starts_with(step.technique.name()) && !words.contains("  ") && !words.contains(" ,"), "{words}");
        assert_ne!(step.placement.is_some(), !step.eliminations.is_empty(), "{words}");
        for chain in step.chains.iter().filter(|chain| is_true(&chain[0].candidate) == chain[0].holds) {
            assert!(chain.iter().all(|inference| is_true(&inference.candidate) == inference.holds), "{puzzle} {words}");
        }
        for gone in &step.eliminations {
            assert!(!is_true(gone) && marks[gone.cell] >> (gone.digit - 1) & 1 == 1, "{puzzle} {words}");
            marks[gone.cell] &= !(1 << (gone.digit - 1));
        }
        if let Some(placed @ Candidate { cell, digit }) = step.placement {
            assert!(is_true(&placed) && position.cells()[cell] == 0, "{puzzle} {words}");
            let has_digit = |other: &&usize| marks[**other] >> (digit - 1) & 1 == 1;
            match step.technique {
                Technique::NakedSingle => assert_eq!(marks[cell].count_ones(), 1),
                Technique::HiddenSingle => {
                    assert_eq!(rules.cells_of(step.houses[0]).iter().filter(has_digit).collect::<Vec<_>>(), [&cell])
                }
                _ => {}
            }
            position.set(cell, digit);
            marks[cell] = 0;
            rules.peers(cell).iter().for_each(|&peer| marks[peer] &= !(1 << (digit - 1)));
        }
    }
    assert_eq!(&position, solution);
    path
}

#[test]
fn every_step_agrees_with_the_solution() {
    let (mut solver, mut seen) = (classic(9), BTreeSet::new());
    for new in generate(classic(9), &Request::default(), 900) {
        seen.extend(checked_path(&mut solver, &new.puzzle, &new.solution).iter().map(|step| step.technique));
    }
    assert!(seen.len() >= 31, "{seen:?}");
}

#[test]
fn every_step_in_a_variant_agrees_with_the_solution() {
    for (variant, size) in variants().into_iter().chain([(Variant::default(), 12)]) {
        let clues = Some(size * size / 4..=size * size).filter(|_| size == 9);
        for new in
            generate(solver(&variant, size), &Request { clues, ..Request::default() }, if size > 9 { 1 } else { 5 })
        {
            checked_path(&mut solver(&variant, size), &new.puzzle, &new.solution);
        }
    }
}

#[test]
fn ai_escargot_needs_nested_chains_and_no_search() {
    let (mut solver, puzzle) = (classic(9), grid(AI_ESCARGOT));
    let solution = solver.unique_solution(&puzzle).unwrap();
    let hardest = checked_path(&mut solver, &puzzle, &solution).into_iter().max_by_key(|step| step.rating).unwrap();
    assert!((100..=112).contains(&hardest.rating.tenths()), "{}", hardest.rating);
}

#[test]
fn equivalent_puzzles_rate_the_same_and_as_their_hardest_hint() {
    let (mut solver, mut random) = (classic(9), random(5));
    let request = Request { ratings: Some(Rating::from_tenths(71)..=Rating::MAX), ..Request::default() };
    for new in generate(classic(9), &request, 15) {
        let twin = canon::disguised(&new.puzzle, &mut random);
        let report = solver.rate(&twin).unwrap();
        assert_eq!(Some(report.rating), new.rating);
        assert_eq!(report.techniques, solver.rate(&new.puzzle).unwrap().techniques);
        assert_eq!(solver.path(&twin).unwrap().iter().map(|step| step.rating).max(), new.rating);
    }
}

#[test]
fn levels_meet_where_they_should() {
    let levels = [14, 15, 24, 25, 49, 50, 79, 80].map(|tenths| Rating::from_tenths(tenths).level());
    use Level::*;
    assert_eq!(levels, [Easy, Medium, Medium, Hard, Hard, Expert, Expert, Extreme]);
}

#[test]
fn a_puzzle_that_is_not_unique_gets_no_rating_and_no_hint() {
    assert_eq!(classic(9).rate(&Grid::empty(9).unwrap()), Err(Error::NotUnique));
    assert_eq!(classic(4).hint(&grid("11.............."), None), Err(Error::NoSolution));
}

#[test]
fn a_hint_is_a_sentence() {
    let (mut solver, puzzle) = (classic(4), grid("123434122143432."));
    let step = solver.hint(&puzzle, None).unwrap().unwrap();
    assert_eq!(
        step.explain(solver.rules(), Alphabet::Digits),
        "Last cell: box 4 has one blank left, and lacks only 1, so r4c4 is 1."
    );
    assert_eq!(solver.hint(&grid("1234341221434321"), None), Ok(None));
}

#[test]
fn hints_go_on_from_a_players_marks_until_the_puzzle_is_solved() {
    let mut solver = classic(9);
    let new =
        generate(classic(9), &Request { ratings: Some(Level::Expert.ratings()), ..Request::default() }, 1).remove(0);
    let (mut position, mut marks) = (new.puzzle.clone(), vec![0x1ff; 81]);
    while let Some(step) = solver.hint(&position, Some(&marks)).unwrap() {
        step.placement.iter().for_each(|placed| position.set(placed.cell, placed.digit));
        step.eliminations.iter().for_each(|gone| marks[gone.cell] &= !(1 << (gone.digit - 1)));
    }
    assert_eq!(position, new.solution);

    let cell = new.puzzle.cells().iter().position(|&digit| digit == 0).unwrap();
    marks[cell] = 0x1ff & !(1 << (new.solution.cells()[cell] - 1));
    assert_eq!(solver.hint(&new.puzzle, Some(&marks)), Err(Error::WrongMarks { cell }));
}
