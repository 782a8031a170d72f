//! The corner kernel against dancing links. A count would not give it problems that are small enough for that.

use excover::{Engine, ProblemBuilder, Solver, Vectors};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::Puzzle;
use crate::pack::Packing;

fn by_links(problem: &Problem) -> u64 {
    let mut settings = Settings::default();
    settings.engine = Engine::Links;
    Solver::with_settings(problem, settings).count().unwrap().try_into().unwrap()
}

/// The solutions below the starts, and the nodes. The kernel pauses after each block.
fn by_kernel(mut corners: Corners, starts: Vec<WeightedNodes>, jobs: usize) -> (u64, u64) {
    let (mut kernel, mut solutions) = (CornerKernel::new(corners.level), 0);
    for job in corners.split(starts, jobs) {
        kernel.start(&job.nodes);
        solutions += job.weight
            * std::iter::repeat_with(|| kernel.run(&corners.tables, kernel.nodes + 1)).flatten().next().unwrap();
    }
    (solutions, kernel.nodes)
}

/// A ring of cells with random chords, and pieces whose placements are random walks on it. A few placements jump, and
/// one set of placements is a solution.
fn random_packing(rng: &mut ChaCha8Rng) -> (Problem, CellLayout) {
    let (pieces, size) = *[(5, 1), (6, 3), (6, 7), (6, 11), (4, 31)].choose(rng).unwrap();
    let cells = pieces * size;
    let mut neighbors: Vec<Vec<usize>> =
        (0..cells).map(|cell| vec![(cell + 1) % cells, (cell + cells - 1) % cells]).collect();
    for _ in 0..rng.random_range(0..2 * cells) {
        neighbors[rng.random_range(0..cells)].push(rng.random_range(0..cells));
    }
    let (mut builder, may_jump) = (ProblemBuilder::new(), rng.random_bool(0.3));
    let items: Vec<ItemId> = (0..cells + pieces).map(|item| builder.primary(item.to_string())).collect();
    for piece in 0..pieces {
        builder.option((0..size).map(|cell| items[piece * size + cell]).chain([items[cells + piece]])).unwrap();
        for _ in 0..rng.random_range(cells / 2..2 * cells) {
            let mut own = vec![rng.random_range(0..cells)];
            while own.len() < size {
                let last = own[own.len() - 1];
                let step =
                    if rng.random_bool(0.9) { (last + 1) % cells } else { *neighbors[last].choose(rng).unwrap() };
                let next = if own.contains(&step) || may_jump && rng.random_bool(0.02) {
                    rng.random_range(0..cells)
                } else {
                    step
                };
                own.extend((!own.contains(&next)).then_some(next));
            }
            builder.option(own.into_iter().chain([cells + piece]).map(|item| items[item])).unwrap();
        }
    }
    let coordinates = (0..cells as i32).map(|cell| [cell % 3, 0, cell / 3]).collect();
    (builder.build(), CellLayout { coordinates, neighbors })
}

#[test]
fn random_packings_have_the_count_of_dancing_links_and_the_same_nodes_with_all_vectors() {
    let mut large = 0;
    for seed in 0..25 {
        let (problem, layout) = random_packing(&mut ChaCha8Rng::seed_from_u64(seed));
        let results = [Vectors::Avx512, Vectors::Avx2, Vectors::Portable].map(|vectors| {
            let mut settings = Settings::default();
            settings.vectors = vectors;
            let corners = Corners::new(&problem, &layout, &[], &settings).unwrap();
            let starts = corners.starts_of(&Cut::whole(&problem, &[])).unwrap();
            by_kernel(corners, starts, 1 + seed as usize % 3)
        });
        assert_eq!(results, [(by_links(&problem), results[0].1); 3], "seed {seed}");
        large += usize::from(results[0].1 > 20_000);
    }
    assert!(large >= 5, "{large} had enough nodes to fill buckets");
}

#[test]
fn any_piece_may_break_the_symmetry_and_any_may_be_placed_early() {
    let cube = "box = [3, 3, 2]\n[pieces]\nO = '#'\nV = '##/#.'\nL = '###/#..'\nP = '###/##.'\nU = '#.#/###'";
    let fixed = "box = [5, 5]\nfixed = '...../..X/.XXX/..X'\nset = 'trominoes'\n[pieces]\nX = '.#./###/.#.'\nO = '#'\n\
                 L = '###/#..'\nS = '.##/##.'\nP = '###/##.'";
    for text in [cube, fixed, "box = [4, 7]\nset = 'tetrahexes'"] {
        let puzzle = Packing::read(text).unwrap();
        let (problem, layout, dead) = (puzzle.problem(), puzzle.cell_layout().unwrap(), puzzle.dead_options());
        let (group, total) = (Group::from_images(problem, &puzzle.symmetries()).unwrap(), by_links(problem));
        assert!(total > 0);
        for piece in problem.items().skip(layout.len()) {
            let corners = Corners::new(problem, &layout, &dead, &Settings::default()).unwrap();
            let mut starts = corners.starts_of(&Cut::at(piece, &group, &dead, &Control::new()).unwrap()).unwrap();
            let early = &corners.pieces[piece.index() % corners.pieces.len()];
            starts.iter_mut().for_each(|starts| starts.nodes = early.placed_in(&starts.nodes));
            assert_eq!(by_kernel(corners, starts, 2).0, total, "{text}");
        }
    }
}
