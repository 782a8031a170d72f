//! Sudoku, through the public API.

mod canon;
mod constraints;
mod formats;
mod generate;
mod invent;
mod logic;
mod oracle;
mod print;
mod read;
mod solve;
mod variants;

use excover_puzzles::sudoku::{BoxShape, Constraint, Generated, Generator, Grid, Kind, Request, Solver, Variant};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

const AI_ESCARGOT: &str = "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..";
const SEVENTEEN_CLUES: &str = ".......1.4.........2...........5.4.7..8...3....1.9....3..4..2...5.1........8.6...";

fn grid(text: &str) -> Grid {
    text.parse().unwrap()
}

fn random(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

fn solver(variant: &Variant, size: usize) -> Solver {
    Solver::new(variant.rules(size).unwrap())
}

fn classic(size: usize) -> Solver {
    solver(&Variant::default(), size)
}

fn generate(solver: Solver, request: &Request, count: usize) -> Vec<Generated> {
    Generator::new(solver, request).unwrap().take(count).map(Result::unwrap).collect()
}

/// Some random cells of a grid.
fn sample(full: &Grid, clues: usize, random: &mut ChaCha8Rng) -> Grid {
    let mut cells: Vec<_> = (0..full.cells().len()).collect();
    cells.shuffle(random);
    let mut puzzle = full.clone();
    cells[clues..].iter().for_each(|&cell| puzzle.set(cell, 0));
    puzzle
}

fn cage(sum: usize, cells: &[usize]) -> Constraint {
    Constraint::new(Kind::Cage, cells.iter().copied()).with_values([sum])
}

/// Cages of up to three cells in a row, which a solved grid obeys.
fn cages_for(solution: &Grid) -> Vec<Constraint> {
    let size = solution.size();
    let rows = (0..size).map(|row| (row, (row * size..(row + 1) * size).collect::<Vec<_>>()));
    let groups =
        rows.flat_map(|(row, cells)| cells[row % 3..].chunks(2 + row % 2).map(<[_]>::to_vec).collect::<Vec<_>>());
    groups.map(|cells| cage(cells.iter().map(|&cell| usize::from(solution.cells()[cell])).sum(), &cells)).collect()
}

/// Each variant, and some mixes, with a size at which it has solutions.
fn variants() -> Vec<(Variant, usize)> {
    let plain = Variant::default;
    let regions = Some(Variant::parse_regions("AAABBB AABBBC ADDCCC DDDECC DEEEFF EEFFFF"));
    let solved = |variant: &Variant, size| generate(solver(variant, size), &Request::default(), 1).remove(0).solution;
    let diagonal = Variant { diagonal: true, ..plain() };
    vec![
        (plain(), 4),
        (plain(), 6),
        (Variant { boxes: Some(BoxShape { height: 4, width: 2 }), ..plain() }, 8),
        (Variant { windoku: true, ..plain() }, 9),
        (Variant { anti_knight: true, ..plain() }, 6),
        (Variant { anti_king: true, ..plain() }, 9),
        (Variant { regions, ..plain() }, 6),
        (Variant { constraints: cages_for(&solved(&plain(), 6)), ..plain() }, 6),
        (Variant { constraints: cages_for(&solved(&diagonal, 9)), ..diagonal.clone() }, 9),
        (diagonal, 9),
    ]
}
