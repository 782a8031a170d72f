//! The three methods against each other, against OEIS, and against plain recursion.

use std::collections::BTreeSet;

use excover::{Advance, Control, Error, Question, Stop, Vectors};
use excover_puzzles::queens::{Columns, Method, Queens};
use excover_puzzles::{Puzzle, PuzzleSolver, Which};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{count, counts, listed, settings, total};

const METHODS: [Method; 4] = [Method::Auto, Method::Backtrack, Method::Bitwise, Method::Cover];
const VECTORS: [Vectors; 3] = [Vectors::Portable, Vectors::Avx2, Vectors::Avx512];
const A000170: [u64; 18] =
    [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365_596, 2_279_184, 14_772_512, 95_815_104];
const A002562: [u64; 12] = [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341];

fn queens(size: usize, method: Method) -> Queens {
    Queens::new(size, &[], method).unwrap()
}

/// Calls `visit` with every node of the row-by-row tree.
fn walk(size: usize, columns: &mut Vec<usize>, visit: &mut impl FnMut(&[usize])) {
    visit(columns);
    for column in 1..=size {
        if columns.iter().rev().zip(1..).all(|(&other, rows)| other != column && other.abs_diff(column) != rows) {
            columns.push(column);
            walk(size, columns, visit);
            columns.pop();
        }
    }
}

fn solutions(size: usize) -> Vec<Vec<usize>> {
    let mut solutions = Vec::new();
    walk(size, &mut Vec::new(), &mut |columns| solutions.extend((columns.len() == size).then(|| columns.to_vec())));
    solutions
}

#[test]
fn every_method_agrees_with_oeis() {
    for method in METHODS {
        for (size, classes) in A002562.into_iter().enumerate() {
            assert_eq!(counts(queens(size, method)), (A000170[size], classes), "{size} by {method:?}");
        }
    }
}

#[test]
fn vectors_and_threads_change_no_count() {
    for (vectors, threads) in VECTORS.into_iter().flat_map(|vectors| [(vectors, 1), (vectors, 3)]) {
        for (size, expected) in A000170.into_iter().enumerate().take(14) {
            let settings = settings(|settings| (settings.vectors, settings.threads) = (vectors, threads));
            assert_eq!(
                count(&mut PuzzleSolver::with_settings(queens(size, Method::Bitwise), settings), Which::All),
                expected
            );
        }
    }
}

#[test]
#[ignore = "slow"]
fn large_boards_agree_with_oeis() {
    assert_eq!([14, 15, 16, 17].map(|size| total(queens(size, Method::Auto))), A000170[14..]);
}

#[test]
fn placed_queens_leave_the_solutions_that_have_them() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    let all: Vec<_> = (0..10).map(solutions).collect();
    for case in 0..150 {
        let size = rng.random_range(1..10);
        let mut placed: BTreeSet<[usize; 2]> =
            (0..case % 3).map(|_| [0; 2].map(|_| rng.random_range(1..=size))).collect();
        if rng.random_bool(0.4) {
            placed.extend(placed.clone().iter().map(|square| square.map(|line| size + 1 - line)));
        }
        let turned = |square: [usize; 2], turn: usize| {
            let [row, column] = if turn & 4 == 0 { square } else { [square[1], square[0]] };
            [if turn & 1 == 0 { row } else { size + 1 - row }, if turn & 2 == 0 { column } else { size + 1 - column }]
        };
        let turns = (0..8).filter(|&turn| placed.iter().all(|&square| placed.contains(&turned(square, turn))));
        let class = |columns: &Vec<usize>| {
            turns
                .clone()
                .map(|turn| {
                    (1..).zip(columns).map(|(row, &column)| turned([row, column], turn)).collect::<BTreeSet<_>>()
                })
                .min()
        };
        let mut expected = all[size].clone();
        expected.retain(|columns| placed.iter().all(|&[row, column]| columns[row - 1] == column));
        let classes = expected.iter().map(class).collect::<BTreeSet<_>>().len();
        for method in METHODS {
            let puzzle = Queens::new(size, &Vec::from_iter(placed.clone()), method).unwrap();
            let mut solver =
                PuzzleSolver::with_settings(puzzle, settings(|settings| settings.vectors = VECTORS[case / 3 % 3]));
            let mut found: Vec<_> = listed(&solver, Which::All).into_iter().map(|solution| solution.columns).collect();
            found.sort();
            assert_eq!(found, expected, "{size} {placed:?} by {method:?}");
            assert_eq!(count(&mut solver, Which::All), expected.len() as u64);
            assert_eq!(count(&mut solver, Which::Distinct), classes as u64);
            assert_eq!(listed(&solver, Which::Distinct).len(), classes);
        }
    }
}

#[test]
fn the_widest_masks_agree_with_exact_cover() {
    for size in [31, 32] {
        let first = PuzzleSolver::new(queens(size, Method::Auto)).first().unwrap().unwrap().solution.columns;
        let placed: Vec<[usize; 2]> =
            (1..).zip(first).map(Into::into).filter(|square: &[usize; 2]| square[0] % 7 > 2).collect();
        let puzzle = |method| Queens::new(size, &placed, method).unwrap();
        let expected = total(puzzle(Method::Cover));
        // Local search starts the listing, and what it finds must not come twice.
        for method in [Method::Auto, Method::Bitwise] {
            assert_eq!(listed(&PuzzleSolver::new(puzzle(method)), Which::All).len() as u64, expected);
        }
        for vectors in VECTORS {
            let settings = settings(|settings| settings.vectors = vectors);
            assert_eq!(
                count(&mut PuzzleSolver::with_settings(puzzle(Method::Bitwise), settings), Which::All),
                expected
            );
        }
    }
}

#[test]
fn estimates_match_the_true_tree() {
    for (size, &solutions) in A000170.iter().enumerate().take(13).skip(1) {
        let mut nodes = 0u64;
        walk(size, &mut Vec::new(), &mut |_| nodes += 1);
        let mut solver = PuzzleSolver::new(queens(size, Method::Backtrack));
        count(&mut solver, Which::All);
        assert_eq!(solver.stats().nodes, nodes);
        for method in METHODS {
            let estimate = PuzzleSolver::new(queens(size, method)).estimate(Some(4000)).unwrap();
            let is_near =
                |figure: excover::Figure, truth: u64| (figure.value - truth as f64).abs() <= 4.0 * figure.error + 1e-9;
            assert!(is_near(estimate.solutions, solutions), "{size} by {method:?}: {estimate:?}");
            let fits = is_near(estimate.nodes, nodes) && estimate.nodes.error < 0.03 * nodes as f64;
            assert!(method == Method::Cover || fits, "{size} by {method:?}: {nodes} and {estimate:?}");
        }
    }
}

#[test]
fn large_boards_are_solved_with_little_search() {
    for (size, placed) in [(24, &[][..]), (200, &[]), (200, &[[1, 1], [100, 7], [200, 150]])] {
        let solver = PuzzleSolver::new(Queens::new(size, placed, Method::Auto).unwrap());
        let solver = solver.with_control(Control::new().with_node_limit(100));
        let found: BTreeSet<_> =
            solver.solutions(Which::Distinct).take(5).map(|answer| answer.unwrap().solution.columns).collect();
        assert_eq!(found.len(), 5);
        found.into_iter().for_each(|columns| solver.puzzle().check(&Columns { columns }).unwrap());
    }
}

#[test]
fn pausing_at_every_step_changes_nothing() {
    for method in METHODS {
        let mut search = PuzzleSolver::new(queens(9, method)).count_solver(Which::All).unwrap();
        search.begin(Question::Count).unwrap();
        let pauses = (0..).take_while(|_| search.advance(1) == Ok(Advance::Paused)).count();
        assert!(pauses > 100);
        assert_eq!(search.advance(1), Ok(Advance::Finished(&352u32.into())));
    }
}

#[test]
fn every_method_obeys_a_node_limit() {
    for method in METHODS {
        let mut solver = PuzzleSolver::new(queens(22, method)).with_control(Control::new().with_node_limit(10_000));
        assert_eq!(solver.count(Which::Distinct), Err(Error::Stopped(Stop::Nodes)));
        assert!(solver.stats().nodes < 100_000);
    }
}

#[test]
fn bad_boards_and_solutions_are_refused() {
    assert!(Queens::new(1001, &[], Method::Auto).is_err());
    assert!(Queens::new(33, &[], Method::Bitwise).is_err());
    assert!(Queens::new(4, &[[0, 1]], Method::Auto).is_err() && Queens::new(4, &[[1, 5]], Method::Auto).is_err());
    let puzzle = Queens::new(4, &[[1, 2]], Method::Auto).unwrap();
    let passes = |columns: &[usize]| puzzle.check(&Columns { columns: columns.into() }).is_ok();
    assert_eq!(
        [&[2, 4, 1, 3][..], &[3, 1, 4, 2], &[2, 4, 3, 1], &[2, 4, 1], &[2, 4, 1, 0]].map(passes),
        [true, false, false, false, false]
    );
}
