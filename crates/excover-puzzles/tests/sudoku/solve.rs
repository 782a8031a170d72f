//! Classic puzzles, on every engine and every width of vector.

use excover::{Cancel, Control, Engine, Stop, Vectors};
use excover_puzzles::sudoku::{Alphabet, Answer, Error, Grid, Request, Rules, Solver, Variant};
use rand::Rng;

use super::*;

fn every_solver(size: usize) -> Vec<Solver> {
    let kernels =
        [Vectors::Portable, Vectors::Avx2, Vectors::Avx512].map(|vectors| classic(size).with_vectors(vectors));
    kernels.into_iter().chain([Engine::Links, Engine::Bits].map(|engine| classic(size).with_engine(engine))).collect()
}

fn answers(solver: &mut Solver, puzzles: &[Grid], limit: u64) -> Vec<Answer> {
    let mut answers = Vec::new();
    solver.solve_all(puzzles, limit, |answer| answers.push(answer)).unwrap();
    answers
}

/// Random clues from random solved grids, of which every fourth has a random digit added.
fn random_puzzles(size: usize, clues: std::ops::Range<usize>, count: usize) -> Vec<Grid> {
    let mut random = random(size as u64);
    let request = Request { clues: Some(size * size - 1..=size * size - 1), ..Request::default() };
    let spoil = |(index, new): (usize, Generated)| {
        let mut puzzle = sample(&new.solution, random.random_range(clues.clone()), &mut random);
        if index % 4 == 0 {
            puzzle.set(random.random_range(0..size * size), random.random_range(1..=size as u8));
        }
        puzzle
    };
    generate(classic(size), &request, count).into_iter().enumerate().map(spoil).collect()
}

#[test]
fn famous_puzzles_have_one_solution() {
    for mut solver in every_solver(9) {
        for puzzle in [AI_ESCARGOT, SEVENTEEN_CLUES].map(grid) {
            let answer = solver.solve(&puzzle).unwrap();
            assert_eq!(answer.solutions, 1);
            assert!(oracle::solves(&Variant::default(), &puzzle, &answer.solution.unwrap()));
        }
    }
}

#[test]
fn the_empty_grid_of_every_size_has_several_solutions() {
    for size in [4, 6, 8, 9, 10, 12, 14, 15, 16, 18, 20, 21, 22, 24, 25] {
        let empty = Grid::empty(size).unwrap();
        let answer = classic(size).solve(&empty).unwrap();
        assert_eq!(answer.solutions, 2, "size {size}");
        assert!(oracle::solves(&Variant::default(), &empty, &answer.solution.unwrap()));
    }
}

#[test]
fn there_are_288_grids_of_size_four() {
    for mut solver in every_solver(4) {
        assert_eq!(solver.count(&Grid::empty(4).unwrap(), None).unwrap(), 288u32.into());
        assert_eq!(solver.count(&Grid::empty(4).unwrap(), Some(100)).unwrap(), 100u32.into());
        assert_eq!(solver.count(&Grid::empty(4).unwrap(), Some(0)).unwrap(), 0u32.into());
    }
}

#[test]
fn every_engine_counts_as_brute_force_does() {
    for (size, clues, count) in [(9, 28..42, 240), (16, 150..190, 24)] {
        let puzzles = random_puzzles(size, clues, count);
        let expected: Vec<_> = puzzles.iter().map(|puzzle| oracle::count(&Variant::default(), puzzle, 40)).collect();
        assert!(expected.contains(&0) && expected.contains(&1) && expected.iter().any(|&count| count > 2));
        for mut solver in every_solver(size) {
            for ((puzzle, answer), &count) in puzzles.iter().zip(answers(&mut solver, &puzzles, 40)).zip(&expected) {
                assert_eq!((answer.solutions, answer.solution.is_some()), (count, count > 0), "{puzzle}");
                assert!(answer.solution.is_none_or(|solution| oracle::solves(&Variant::default(), puzzle, &solution)));
            }
        }
    }
}

#[test]
fn the_kernel_agrees_with_links_on_sparse_puzzles() {
    let puzzles = random_puzzles(9, 20..28, 150);
    let counts =
        |mut solver| answers(&mut solver, &puzzles, 300).iter().map(|answer| answer.solutions).collect::<Vec<_>>();
    let expected = counts(classic(9).with_engine(Engine::Links));
    every_solver(9).into_iter().take(3).for_each(|solver| assert_eq!(counts(solver), expected));
}

#[test]
fn the_solution_shown_depends_on_neither_the_vectors_nor_the_other_puzzles() {
    let puzzles = random_puzzles(9, 0..30, 100);
    let expected: Vec<_> = answers(&mut classic(9), &puzzles, 1).into_iter().map(|answer| answer.solution).collect();
    for mut solver in every_solver(9).into_iter().take(3) {
        for (puzzle, expected) in puzzles.iter().zip(&expected) {
            assert_eq!(&solver.solve(puzzle).unwrap().solution, expected);
            assert_eq!(&solver.first_solution(puzzle).unwrap(), expected);
        }
    }
}

#[test]
fn a_puzzle_that_stalls_the_kernel_is_settled_by_the_planner() {
    // Three digits have only two cells left in the first row, which guessing in cells takes for ever to notice.
    let mut stalling = Grid::empty(16).unwrap();
    for digit in 0..3 {
        let mut give = |row: usize, column: usize| stalling.set(16 * row + column, digit as u8 + 1);
        give(1, 8 + digit);
        give(2, 12 + digit);
        for (stack, band) in (0..2).flat_map(|stack| (0..3).map(move |band| (stack, band))) {
            give(4 + 4 * band + stack, 4 * stack + 1 + (band + digit) % 3);
        }
    }
    assert!(Rules::classic(16).unwrap().clashes(&stalling).unwrap().is_empty());
    let puzzles = [Grid::empty(16).unwrap(), stalling, Grid::empty(16).unwrap()];
    let found = answers(&mut classic(16), &puzzles, 2);
    assert_eq!(found.iter().map(|answer| answer.solutions).collect::<Vec<_>>(), [2, 0, 2]);
    assert!(found[1].nodes >= 50_000, "the kernel no longer stalls");
    assert_eq!(classic(16).count(&puzzles[1], None).unwrap(), 0u32.into());
}

#[test]
fn a_large_count_is_the_same_on_any_number_of_threads() {
    let mut puzzle = grid(SEVENTEEN_CLUES);
    puzzle.set(7, 0);
    let count = |solver: Solver, threads, limit| solver.with_threads(threads).count(&puzzle, limit).unwrap();
    let expected = count(classic(9), 1, None);
    assert!(expected > 200_000u32.into());
    assert_eq!(count(classic(9), 3, None), expected);
    assert_eq!(count(classic(9).with_engine(Engine::Bits), 2, None), expected);
    assert_eq!(count(classic(9), 3, Some(200_000)), 200_000u32.into());
}

#[test]
fn clashing_givens_have_no_solution_and_are_named() {
    let mut puzzle = grid(AI_ESCARGOT);
    puzzle.set(8, 1);
    every_solver(9).into_iter().for_each(|mut solver| assert_eq!(solver.solve(&puzzle).unwrap().solutions, 0));
    let rules = Rules::classic(9).unwrap();
    let clashes: Vec<_> =
        rules.clashes(&puzzle).unwrap().iter().map(|clash| clash.explain(&rules, Alphabet::Digits)).collect();
    assert_eq!(clashes, ["r1c1 and r1c9 both hold 1, in row 1"]);
}

#[test]
fn a_grid_of_another_size_is_refused() {
    assert_eq!(classic(4).solve(&grid(AI_ESCARGOT)), Err(Error::WrongSize { grid: 9, rules: 4 }));
    assert!(Grid::empty(26).is_err() && Grid::from_cells(&[0; 80]).is_err() && Grid::from_cells(&[5; 16]).is_err());
}

#[test]
fn a_stopped_search_gives_no_answer() {
    let (cancel, empty) = (Cancel::new(), Grid::empty(9).unwrap());
    cancel.cancel();
    for solver in every_solver(9) {
        for (control, stop) in [
            (Control::new().with_cancel(&cancel), Stop::Cancelled),
            (Control::new().with_node_limit(1000), Stop::Nodes),
            (Control::new().with_time_limit(std::time::Duration::from_millis(20)), Stop::Time),
        ] {
            assert_eq!(solver.clone().with_control(control).count(&empty, None), Err(Error::Stopped(stop)));
        }
    }
    let hurried = Control::new().with_time_limit(std::time::Duration::from_millis(1));
    assert_eq!(classic(9).with_control(hurried).rate(&grid(AI_ESCARGOT)), Err(Error::Stopped(Stop::Time)));
}
