//! The kernels for small packings and the beam search for large ones, as a question reaches them.

use excover::{Control, Engine, Stop};
use excover_puzzles::pack::{Packing, Piece, Spec};
use excover_puzzles::{Puzzle, PuzzleSolver, Which};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::pack::{packing, preset};
use crate::sharing::by_jobs;
use crate::{count, settings};

fn used_kernel(solver: &PuzzleSolver<impl Puzzle>) -> bool {
    solver.stats().method.starts_with("fill")
}

/// A box cut into pieces, which grow from random cells. Now and then one takes a cell from afar.
fn cut_box(rng: &mut ChaCha8Rng) -> Spec {
    let size @ [_, rows, columns] =
        [[1, 4, 5], [1, 5, 5], [1, 8, 8], [1, 3, 12], [3, 3, 3], [2, 3, 4], [4, 4, 4]][rng.random_range(0..7)];
    let place = |cell: usize| [cell / columns / rows, cell / columns % rows, cell % columns];
    let touch = |a, b| place(a).into_iter().zip(place(b)).map(|(a, b)| a.abs_diff(b)).sum::<usize>() == 1;
    let mut left: Vec<usize> = (0..size.iter().product()).collect();
    let cells = left.len();
    left.shuffle(rng);
    let mut pieces: Vec<Vec<usize>> = left.drain(..rng.random_range(4..=6)).map(|cell| vec![cell]).collect();
    while !left.is_empty() {
        let (piece, cell) = (rng.random_range(0..pieces.len()), rng.random_range(0..left.len()));
        if pieces[piece].iter().any(|&other| touch(left[cell], other)) || rng.random_bool(0.002) {
            pieces[piece].push(left.swap_remove(cell));
        }
    }
    let picture = |piece: &Vec<usize>| {
        let sign = |cell| {
            let start = match place(cell) {
                [0, 0, 0] => "",
                [_, 0, 0] => "|",
                [_, _, 0] => "/",
                _ => "",
            };
            [start, if piece.contains(&cell) { "#" } else { "." }]
        };
        Piece::from(&*(0..cells).flat_map(sign).collect::<String>())
    };
    let pieces = pieces.iter().enumerate().map(|(index, piece)| (format!("p{index}"), picture(piece))).collect();
    Spec { size: Some(size.into()), pieces, ..Spec::default() }
}

#[test]
fn the_kernel_counts_as_dancing_links_do() {
    let mut by_kernel = 0;
    for seed in 0..150 {
        let spec = cut_box(&mut ChaCha8Rng::seed_from_u64(seed));
        let puzzle = Packing::new(spec.clone()).unwrap();
        let mut plain = PuzzleSolver::with_settings(puzzle.clone(), settings(|set| set.engine = Engine::Links));
        let mut quick = PuzzleSolver::with_settings(puzzle, settings(|set| set.threads = 1 + seed as usize % 3));
        let expected = count(&mut plain, Which::All);
        assert!(expected > 0 && !used_kernel(&plain));
        assert_eq!(count(&mut quick, Which::All), expected, "{}", spec.to_toml());
        by_kernel += usize::from(used_kernel(&quick));
    }
    assert!(by_kernel > 100, "{by_kernel}");
}

#[test]
fn the_kernel_takes_pieces_that_all_differ_and_leaves_copies_to_the_planner() {
    let dominoes = packing("box = [8, 8]\nset = { name = 'dominoes', count = 32 }");
    for (puzzle, total, kernel) in [(preset("pentominoes"), 9356, true), (dominoes, 12_988_816, false)] {
        let mut solver = PuzzleSolver::new(puzzle);
        assert_eq!((count(&mut solver, Which::All), used_kernel(&solver)), (total, kernel));
    }
}

#[test]
fn the_kernel_stops_near_a_node_limit() {
    let mut solver = PuzzleSolver::new(preset("pentominoes")).with_control(Control::new().with_node_limit(100_000));
    assert_eq!(solver.count(Which::All), Err(Stop::Nodes.into()));
    assert!(used_kernel(&solver) && (100_000..101_000).contains(&solver.stats().nodes));
}

#[test]
fn a_larger_tree_goes_to_the_corner_kernel_and_can_be_split() {
    let puzzle = packing("box = [8, 8]\nset = 'pentominoes'\n[pieces]\nsquare = '##/##'");
    let solver = PuzzleSolver::with_settings(puzzle, settings(|set| set.threads = 2));
    let mut stopped = solver.clone().with_control(Control::new().with_node_limit(100_000));
    assert_eq!(stopped.count(Which::All), Err(Stop::Nodes.into()));
    assert_eq!(stopped.stats().method, "fill, the most enclosed cell first");
    let (total, nodes) = by_jobs(&solver, Which::All, 2);
    assert_eq!((total, nodes.len()), (129_168u32.into(), 2));
}

#[test]
fn the_beam_search_lists_different_solutions_around_fixed_pieces() {
    let rows = (0..15).map(|row| if (6..9).contains(&row) { "#####.....#####" } else { "###############" });
    let board = rows.collect::<Vec<_>>().join("/");
    let puzzle = packing(&format!("board = '{board}'\nset = 'hexominoes'\nfixed = '.....xxxxxx'"));
    let solver = PuzzleSolver::with_settings(puzzle, settings(|set| set.threads = 1));
    let mut solutions = solver.solutions(Which::All);
    let [first, second] = [(); 2].map(|()| solutions.next().unwrap().unwrap());
    assert_eq!(solutions.stats().method, "beam search");
    assert_ne!(first.options, second.options);
    assert_eq!([first, second].map(|answer| solver.puzzle().check(&answer.solution)), [Ok(()), Ok(())]);
}
