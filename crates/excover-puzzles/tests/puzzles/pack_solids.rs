//! Random packings of cubes, prisms and spheres against brute force that knows no lattice: a piece fits wherever the
//! distances between the centres of its cells are kept, and it is not mirrored.

use std::collections::{BTreeMap, BTreeSet};

use excover_puzzles::pack::{Count, Grid, Packing, Piece, Spec};
use excover_puzzles::{Puzzle, PuzzleSolver, Which};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::geometry::{Place, Point, Space};
use crate::pack::{packing, preset};
use crate::{count, counts, listed};

fn centre(grid: Grid, place: Place) -> Point {
    let [layer, row, column] = place.map(|number| number as f64);
    match grid {
        Grid::Spheres => [layer / 2f64.sqrt(), row + layer / 2.0, column + layer / 2.0],
        // A prism's height is like no distance within a layer.
        Grid::Prisms => [layer * 1.1, Space::Triangles.centre(place)[1], column],
        _ => [layer, row, column],
    }
}

fn distance(a: Point, b: Point) -> f64 {
    (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>().sqrt()
}

/// The volume of the first four of the points that are not in a plane, with a sign that a reflection changes.
fn signed_volume(points: &[Point]) -> f64 {
    let others = || points[1..].iter().map(|point| [0, 1, 2].map(|axis| point[axis] - points[0][axis]));
    let triples = others().flat_map(|a| others().flat_map(move |b| others().map(move |c| (a, b, c))));
    let mut volumes = triples.map(|(a, b, c)| {
        [(0, 1, 2), (1, 2, 0), (2, 0, 1)].map(|(i, j, k)| a[i] * (b[j] * c[k] - b[k] * c[j])).iter().sum()
    });
    volumes.find(|volume: &f64| volume.abs() > 1e-6).unwrap_or(0.0)
}

/// All ways to take the `cells` of the board to others at the same distances, each with whether it mirrors them.
fn embeddings(board: &[Point], cells: &[usize]) -> Vec<(Vec<usize>, bool)> {
    let mut maps = vec![Vec::<usize>::new()];
    for &cell in cells {
        let extend = |map: Vec<usize>| {
            let keeps = |&image: &usize| {
                let gap = |(&from, &to): (&usize, &usize)| {
                    distance(board[from], board[cell]) - distance(board[to], board[image])
                };
                cells.iter().zip(&map).all(|pair| gap(pair).abs() < 1e-6)
            };
            (0..board.len()).filter(keeps).map(|image| [&map[..], &[image]].concat()).collect::<Vec<_>>()
        };
        maps = maps.into_iter().flat_map(extend).collect();
    }
    let volume = |cells: &[usize]| signed_volume(&cells.iter().map(|&cell| board[cell]).collect::<Vec<_>>());
    maps.into_iter().map(|map| (map.clone(), volume(&map) * volume(cells) < 0.0)).collect()
}

fn picture(places: &[Place]) -> String {
    let row = |layer, row| {
        (0..5).map(|column| if places.contains(&[layer, row, column]) { '#' } else { '.' }).collect::<String>()
    };
    (0..3)
        .map(|layer| (0..3).map(|number| row(layer, number)).collect::<Vec<_>>().join("/"))
        .collect::<Vec<_>>()
        .join("|")
}

fn mask(cells: impl Iterator<Item = usize>) -> u32 {
    cells.map(|cell| 1 << cell).sum()
}

#[test]
fn totals_and_classes_agree_with_brute_force() {
    let (mut solvable, mut with_partial_mirrors) = (0, 0);
    for seed in 0..240 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let grid = [Grid::Square, Grid::Prisms, Grid::Spheres][seed as usize % 3];
        let is_cell = |&[layer, row, column]: &Place| match grid {
            Grid::Spheres => layer + row.max(column) < 3,
            _ => layer < 2 && row < 2 && column < 3,
        };
        let places: Vec<Place> = (0..45).map(|index| [index / 15, index / 5 % 3, index % 5]).filter(is_cell).collect();
        let board: Vec<Point> = places.iter().map(|&place| centre(grid, place)).collect();
        let mut spec =
            Spec { grid: Some(grid), board: Some(picture(&places)), partial_mirrors: true, ..Spec::default() };
        // The fewest and the most copies of the piece that has these placements.
        let mut kinds: BTreeMap<BTreeSet<u32>, (u32, u32)> = BTreeMap::new();
        for name in 0..4 {
            let (mut cells, size) = (vec![rng.random_range(0..board.len())], [2, 4, 4, rng.random_range(3..6)][name]);
            while cells.len() < size {
                let next = rng.random_range(0..board.len());
                if !cells.contains(&next) && cells.iter().any(|&cell| distance(board[cell], board[next]) < 1.2) {
                    cells.push(next);
                }
            }
            let placements =
                embeddings(&board, &cells).into_iter().filter(|map| !map.1).map(|map| mask(map.0.into_iter()));
            let (min, max) = (u32::from(rng.random_bool(0.2)), if size == 2 { 2 } else { rng.random_range(1..3) });
            let kind = kinds.entry(placements.collect()).or_default();
            *kind = (kind.0 + min, kind.1 + max);
            let shape = picture(&cells.iter().map(|&cell| places[cell]).collect::<Vec<_>>());
            spec.pieces
                .insert(name.to_string(), Piece { shape, count: Count { min, max: Some(max) }, ..Piece::default() });
        }

        let (mut solutions, mut open) = (BTreeSet::new(), vec![BTreeSet::<u32>::new()]);
        while let Some(chosen) = open.pop() {
            let filled: u32 = chosen.iter().sum();
            let copies = |placements: &BTreeSet<u32>| placements.intersection(&chosen).count() as u32;
            if filled.count_ones() as usize == board.len()
                && kinds.iter().all(|(placements, kind)| copies(placements) >= kind.0)
            {
                solutions.insert(chosen.clone());
            }
            let placements =
                kinds.iter().filter(|(placements, kind)| copies(placements) < kind.1).flat_map(|kind| kind.0);
            let fitting =
                placements.filter(|&placement| placement & filled == 0 && placement >> filled.trailing_ones() & 1 == 1);
            open.extend(fitting.map(|&placement| &chosen | &[placement].into()));
        }
        let symmetries = embeddings(&board, &Vec::from_iter(0..board.len()));
        let classes = |has_mirrors: bool| {
            let least = |solution: &BTreeSet<u32>| {
                let image = |map: &Vec<usize>| {
                    solution
                        .iter()
                        .map(|piece| mask((0..map.len()).filter(|cell| piece >> cell & 1 == 1).map(|cell| map[cell])))
                        .collect()
                };
                let images =
                    symmetries.iter().filter(|symmetry| has_mirrors || !symmetry.1).map(|symmetry| image(&symmetry.0));
                images.filter(|image: &BTreeSet<u32>| solutions.contains(image)).min()
            };
            solutions.iter().map(least).collect::<BTreeSet<_>>().len() as u64
        };

        let toml = spec.to_toml();
        let mut solver = PuzzleSolver::new(packing(&toml));
        assert_eq!(count(&mut solver, Which::All), solutions.len() as u64, "{toml}");
        let expected = classes(true);
        assert_eq!(count(&mut solver, Which::Distinct), expected, "{toml}");
        assert_eq!(listed(&solver, Which::Distinct).len() as u64, expected, "{toml}");
        let rotated = classes(false);
        assert_eq!(counts(Packing::new(Spec { rotations_only: true, ..spec }).unwrap()).1, rotated, "{toml}");
        solvable += usize::from(expected > 0);
        with_partial_mirrors += usize::from(expected < rotated && solver.puzzle().partial_symmetries().is_some());
    }
    assert!(solvable >= 100 && with_partial_mirrors >= 10, "{solvable} {with_partial_mirrors}");
}

#[test]
fn published_counts_of_solids() {
    assert_eq!(counts(preset("kanoodle-pyramid")), (2448, 306));
    let soma = Spec { rotations_only: true, ..preset("soma").spec().clone() };
    assert_eq!(counts(Packing::new(soma).unwrap()), (11_520, 480));
}

#[test]
fn a_cut_cube_has_the_symmetries_of_its_cuts() {
    // One loose tetrahedron can be any of a cube's 24. Of the five of the other grid, the middle one is larger.
    let loose = |grid: &str, cell: &str| {
        counts(packing(&format!("grid = '{grid}'\nbox = [1, 1, 1]\nholes = 'any'\npieces.a = '{cell}'")))
    };
    assert_eq!(loose("rhombic", "./..#"), (24, 1));
    assert_eq!(loose("tetra-octa", "..#"), (4, 1));
    assert_eq!(loose("tetra-octa", ".|./.#"), (1, 1));
}
