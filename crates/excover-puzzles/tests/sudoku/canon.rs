//! Canonical forms, against trying every arrangement.

use excover_puzzles::sudoku::{Error, GridSet, Rules, canonical};
use rand::Rng;

use super::*;

fn permutations(count: usize) -> Vec<Vec<usize>> {
    let Some(last) = count.checked_sub(1) else { return vec![Vec::new()] };
    let insertions = |shorter: Vec<usize>| (0..count).map(move |at| [&shorter[..at], &[last], &shorter[at..]].concat());
    permutations(last).into_iter().flat_map(insertions).collect()
}

/// Every order of the lines that keeps chutes of `lines` together.
fn orders(size: usize, lines: usize) -> Vec<Vec<usize>> {
    let keeps_chutes =
        |order: &Vec<usize>| order.chunks(lines).all(|chute| chute.iter().all(|line| line / lines == chute[0] / lines));
    permutations(size).into_iter().filter(keeps_chutes).collect()
}

fn rearranged(puzzle: &Grid, rows: &[usize], columns: &[usize], transpose: bool) -> Vec<u8> {
    let at = |row: usize, column: usize| if transpose { column * rows.len() + row } else { row * rows.len() + column };
    rows.iter().flat_map(|&row| columns.iter().map(move |&column| puzzle.cells()[at(row, column)])).collect()
}

fn least_by_brute_force(puzzle: &Grid, shape: BoxShape) -> Vec<u8> {
    let (mut least, column_orders) = (vec![u8::MAX], orders(puzzle.size(), shape.width));
    for rows in orders(puzzle.size(), shape.height) {
        for columns in &column_orders {
            for transpose in [false, shape.height == shape.width] {
                let (mut cells, mut seen) = (rearranged(puzzle, &rows, columns, transpose), vec![0]);
                for digit in &mut cells {
                    seen.extend((!seen.contains(digit)).then_some(*digit));
                    *digit = seen.iter().position(|other| other == digit).unwrap() as u8;
                }
                least = least.min(cells);
            }
        }
    }
    least
}

/// A random equivalent of a 9x9 puzzle.
pub fn disguised(puzzle: &Grid, random: &mut ChaCha8Rng) -> Grid {
    let mut order = || {
        let mut chutes = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];
        chutes.shuffle(random);
        chutes.iter_mut().for_each(|chute| chute.shuffle(random));
        chutes.concat()
    };
    let (rows, columns, mut names) = (order(), order(), [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
    names[1..].shuffle(random);
    let cells: Vec<_> =
        rearranged(puzzle, &rows, &columns, random.random()).iter().map(|&digit| names[usize::from(digit)]).collect();
    Grid::from_cells(&cells).unwrap()
}

#[test]
fn the_canonical_form_is_the_least_of_all_arrangements() {
    let mut random = random(3);
    for (height, width, count) in [(2, 2, 200), (2, 3, 25), (3, 2, 25)] {
        let (shape, size) = (BoxShape { height, width }, height * width);
        let variant = Variant { boxes: Some(shape), ..Variant::default() };
        for new in generate(solver(&variant, size), &Request::default(), count) {
            let mut puzzle = sample(&new.solution, random.random_range(0..=size * size), &mut random);
            if random.random_ratio(1, 3) {
                puzzle.set(random.random_range(0..size * size), 1);
            }
            let least = canonical(&variant.rules(size).unwrap(), &puzzle).unwrap();
            assert_eq!(least.cells(), least_by_brute_force(&puzzle, shape), "{puzzle}");
        }
    }
}

#[test]
fn equivalent_puzzles_have_one_form_and_others_do_not() {
    let (rules, mut random, mut forms) = (Rules::classic(9).unwrap(), random(4), GridSet::default());
    for (index, new) in generate(classic(9), &Request::default(), 82).into_iter().enumerate() {
        for puzzle in [sample(&new.solution, index, &mut random), new.puzzle.clone()] {
            let least = canonical(&rules, &puzzle).unwrap();
            assert_eq!(canonical(&rules, &disguised(&puzzle, &mut random)).unwrap(), least);
            assert!(least <= puzzle && least.clues() == puzzle.clues());
            assert!(forms.insert(&least) && !forms.insert(&least));
        }
    }
}

#[test]
fn variants_and_large_grids_have_no_canonical_form() {
    let diagonal = Variant { diagonal: true, ..Variant::default() }.rules(9).unwrap();
    assert_eq!(canonical(&diagonal, &grid(AI_ESCARGOT)), Err(Error::NoCanonicalForm));
    assert_eq!(canonical(&Rules::classic(16).unwrap(), &Grid::empty(16).unwrap()), Err(Error::NoCanonicalForm));
}
