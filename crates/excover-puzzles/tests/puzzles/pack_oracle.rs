//! Random packings against brute force: placements are all subsets of the board, and classes are found by comparing.

use std::collections::{BTreeMap, BTreeSet};

use excover_puzzles::pack::{Count, Grid, Packed, Packing, Piece, Spec};
use excover_puzzles::{Puzzle, PuzzleSolver, Which};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::geometry::{Form, IDENTITY, Isometry, Place, Space, around_mean, points_up};
use crate::{count, listed, settings};

/// The cells of each piece as a mask, ascending.
type Solution = Vec<u32>;

#[derive(Debug)]
struct Case {
    space: Space,
    flips: bool,
    /// Ascending, with a mask of those that may stay empty.
    board: Vec<Place>,
    optional: u32,
    pieces: Vec<(Vec<Place>, Count)>,
    fixed: Vec<u32>,
}

fn picture(space: Space, marks: impl Iterator<Item = (Place, char)>) -> String {
    let marks: BTreeMap<Place, char> = marks.collect();
    let size = [0, 1, 2].map(|axis| marks.keys().map(|place| place[axis] + 1).max().unwrap());
    let sign = |place: Place| match marks.get(&place) {
        Some('#') if space == Space::Triangles => ['v', '^'][usize::from(points_up(place))],
        sign => *sign.unwrap_or(&'.'),
    };
    let row = |layer, row| (0..size[2]).map(|column| sign([layer, row, column])).collect::<String>();
    let layer = |layer| (0..size[1]).map(|number| row(layer, number)).collect::<Vec<_>>().join("/");
    (0..size[0]).map(layer).collect::<Vec<_>>().join("|")
}

impl Case {
    fn random(rng: &mut ChaCha8Rng) -> Self {
        let space = [Space::Squares, Space::Cubes, Space::Hexagons, Space::Triangles][rng.random_range(0..4)];
        let boards: &[&str] = match space {
            Space::Squares => &["###/###/###", "####/####", "####/####/####", ".##./####/####/.##.", "######", "##/##"],
            Space::Cubes => &["##/##|##/##", "###/###|###/###", "###|###|###"],
            Space::Hexagons => {
                &["..#.#/.#.#.#/..#.#", "..#/.#.#/#.#.#/.#.#", "#.#.#/.#.#.#/#.#.#", "#.#.#/.#.#.#/..#.#.#"]
            }
            Space::Triangles => &["###/###", "..#/.###/#####", "#####/#####", "####/.####"],
        };
        let mut board = Vec::new();
        for (layer, text) in boards[rng.random_range(0..boards.len())].split('|').enumerate() {
            for (row, text) in text.split('/').enumerate() {
                board.extend(text.match_indices('#').map(|(column, _)| [layer, row, column]));
            }
        }
        let optional = match rng.random_range(0..8) {
            0 => 1 << rng.random_range(0..board.len()),
            1 if board.len() < 10 => (1 << board.len()) - 1,
            2 => 1 | 1 << (board.len() - 1),
            _ => 0,
        };
        let mut case =
            Self { space, flips: rng.random_bool(0.6), board, optional, pieces: Vec::new(), fixed: Vec::new() };
        for _ in 0..rng.random_range(1..=4) {
            let piece = case.random_piece(rng);
            let (low, most) = (rng.random_range(0..3), if piece.len() == 1 { 2 } else { 4 });
            let count = match rng.random_range(0..5) {
                0 => Count::exactly(1),
                1 => Count::exactly(low),
                2 if piece.len() > 1 => Count { min: low / 2, max: None },
                _ => Count { min: low, max: Some(rng.random_range(low..=most)) },
            };
            if rng.random_bool(0.3) {
                case.pieces.push((piece.iter().map(|&[layer, row, column]| [layer, row, 6 - column]).collect(), count));
            }
            case.pieces.push((piece, count));
        }
        case
    }

    /// Some cells of the board, mostly side by side.
    fn random_piece(&self, rng: &mut ChaCha8Rng) -> Vec<Place> {
        let reach = if self.space == Space::Hexagons { 4.1 } else { 1.4 };
        let touch = |a: Place, b: Place| {
            let (a, b) = (self.space.centre(a), self.space.centre(b));
            (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>() < reach
        };
        let (size, scattered) = (rng.random_range(1..=4), rng.random_bool(0.1));
        let mut piece: Vec<Place> = Vec::new();
        while piece.len() < size {
            let place = self.board[rng.random_range(0..self.board.len())];
            if !piece.contains(&place)
                && (piece.is_empty() || scattered || piece.iter().any(|&other| touch(place, other)))
            {
                piece.push(place);
            }
        }
        piece
    }

    fn spec(&self) -> Spec {
        let board = |sign: &dyn Fn(usize) -> char| {
            picture(self.space, self.board.iter().enumerate().map(|(cell, &place)| (place, sign(cell))))
        };
        let letter = |cell: usize| {
            self.fixed.iter().zip('A'..).find(|(mask, _)| *mask >> cell & 1 == 1).map_or('#', |found| found.1)
        };
        let piece = |(index, (places, count)): (usize, &(Vec<Place>, Count))| {
            (
                format!("p{index}"),
                Piece {
                    shape: picture(self.space, places.iter().map(|&place| (place, '#'))),
                    count: *count,
                    ..Piece::default()
                },
            )
        };
        Spec {
            grid: Some(match self.space {
                Space::Squares | Space::Cubes => Grid::Square,
                Space::Hexagons => Grid::Hexagonal,
                Space::Triangles => Grid::Triangular,
            }),
            board: Some(board(&|cell| if self.optional >> cell & 1 == 1 { '?' } else { '#' })),
            fixed: (!self.fixed.is_empty()).then(|| board(&letter)),
            flips: Some(self.flips),
            pieces: self.pieces.iter().enumerate().map(piece).collect(),
            ..Spec::default()
        }
    }

    /// The forms that a piece, or its mirror image, can take.
    fn forms(&self, places: &[Place], mirrored: bool) -> BTreeSet<Form> {
        let turns_over = self.flips && self.space != Space::Cubes;
        let allowed = self.space.isometries().into_iter().filter(|isometry| turns_over || isometry.mirrors == mirrored);
        allowed.map(|isometry| self.space.form(places, isometry)).collect()
    }

    /// Each shape's forms with its fewest and most copies, for the pieces or for their mirror images.
    fn kinds(&self, mirrored: bool) -> BTreeMap<BTreeSet<Form>, (u32, u32)> {
        let mut kinds: BTreeMap<_, (u32, u32)> = BTreeMap::new();
        for (places, count) in self.pieces.iter().filter(|piece| piece.1.max != Some(0)) {
            let (min, max) = kinds.entry(self.forms(places, mirrored)).or_default();
            (*min, *max) = (*min + count.min, max.saturating_add(count.max.unwrap_or(u32::MAX)));
        }
        kinds
    }

    fn solutions(&self) -> BTreeSet<Solution> {
        let kinds = self.kinds(false);
        let kind_of = |mask: u32| {
            let places: Vec<Place> =
                (0..self.board.len()).filter(|cell| mask >> cell & 1 == 1).map(|cell| self.board[cell]).collect();
            let form = self.space.form(&places, IDENTITY);
            kinds.keys().position(|forms| forms.contains(&form)).map(|kind| (mask, kind))
        };
        let placements: Vec<_> =
            (1..1u32 << self.board.len()).filter(|mask| mask.count_ones() <= 4).filter_map(kind_of).collect();
        let (mut solutions, mut stack) = (BTreeSet::new(), vec![(0u32, Vec::<(u32, usize)>::new())]);
        while let Some((decided, chosen)) = stack.pop() {
            let copies = |kind: usize| chosen.iter().filter(|placement| placement.1 == kind).count() as u32;
            let cell = 1 << decided.trailing_ones();
            if kinds.values().enumerate().any(|(kind, bounds)| copies(kind) > bounds.1) {
                continue;
            } else if cell >> self.board.len() == 0 {
                let fitting = placements.iter().filter(|(mask, _)| mask & cell != 0 && mask & decided == 0);
                stack.extend(fitting.map(|&placement| (decided | placement.0, [&chosen[..], &[placement]].concat())));
                stack.extend((self.optional & cell != 0).then_some((decided | cell, chosen)));
            } else if kinds.values().enumerate().all(|(kind, bounds)| copies(kind) >= bounds.0) {
                solutions.insert(sorted(chosen.iter().map(|placement| placement.0)));
            }
        }
        solutions.retain(|solution| self.fixed.iter().all(|mask| solution.contains(mask)));
        solutions
    }

    /// Where each cell goes, under each symmetry.
    fn symmetries(&self) -> Vec<Vec<usize>> {
        let centres = |isometry: Isometry| {
            around_mean(&self.board.iter().map(|&place| isometry.apply(self.space.centre(place))).collect::<Vec<_>>())
        };
        let (before, has_twins) = (centres(IDENTITY), self.kinds(true) == self.kinds(false));
        let permutation = |isometry| {
            centres(isometry).iter().map(|point| before.iter().position(|old| old == point)).collect::<Option<Vec<_>>>()
        };
        let allowed = self.space.isometries().into_iter().filter(|isometry| has_twins || !isometry.mirrors);
        let keeps = |cells: &Vec<usize>| {
            image(&[self.optional], cells) == [self.optional] && image(&self.fixed, cells) == self.fixed
        };
        allowed.filter_map(permutation).filter(keeps).collect()
    }

    fn masks(&self, packed: &Packed) -> Solution {
        let bit = |position: &[usize; 3]| 1 << self.board.binary_search(&position.map(|number| number - 1)).unwrap();
        sorted(packed.pieces.iter().map(|piece| piece.cells.iter().map(bit).sum()))
    }
}

fn sorted(masks: impl Iterator<Item = u32>) -> Solution {
    masks.collect::<BTreeSet<_>>().into_iter().collect()
}

fn image(masks: &[u32], cells: &[usize]) -> Solution {
    sorted(masks.iter().map(|mask| cells.iter().enumerate().map(|(cell, image)| (mask >> cell & 1) << image).sum()))
}

#[test]
fn totals_classes_and_listings_agree_with_brute_force() {
    let (mut solvable, mut with_symmetric_solutions, mut with_dead_options, mut with_obstacles) = (0, 0, 0, 0);
    for seed in 0..1200 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut case = Case::random(&mut rng);
        // Pictures of hexagons lose their indentation.
        let indent = case.board.iter().map(|place| place[2]).min().unwrap();
        if case.space == Space::Hexagons {
            case.board.iter_mut().for_each(|place| place[2] -= indent);
        }
        let mut solutions = case.solutions();
        if !solutions.is_empty() && rng.random_bool(0.25) {
            case.fixed = solutions.iter().nth(rng.random_range(0..solutions.len())).unwrap().clone();
            case.fixed.retain(|_| rng.random_bool(0.4));
            solutions = case.solutions();
        }
        if solutions.len() > 3000 {
            continue;
        }
        let symmetries = case.symmetries();
        let class = |solution: &Solution| symmetries.iter().map(|cells| image(solution, cells)).min().unwrap();
        let classes: BTreeSet<Solution> = solutions.iter().map(class).collect();

        let toml = case.spec().to_toml();
        let packing = Packing::read(&toml).unwrap_or_else(|error| panic!("{error}\n{toml}"));
        solvable += usize::from(!solutions.is_empty());
        with_symmetric_solutions += usize::from(classes.len() * symmetries.len() > solutions.len());
        with_dead_options += usize::from(!solutions.is_empty() && !packing.dead_options().is_empty());
        with_obstacles += usize::from(packing.obstacle().is_some());
        // With little memory, a listing of classes soon has to do without remembering them.
        let memory = [1 << 30, 300, 0][seed as usize % 3];
        let mut solver = PuzzleSolver::with_settings(packing, settings(|settings| settings.memory = memory));
        assert_eq!(count(&mut solver, Which::All), solutions.len() as u64, "{toml}");
        assert_eq!(count(&mut solver, Which::Distinct), classes.len() as u64, "{toml}");
        let all: BTreeSet<Solution> = listed(&solver, Which::All).iter().map(|packed| case.masks(packed)).collect();
        assert_eq!(all, solutions, "{toml}");
        let mut distinct: Vec<Solution> =
            listed(&solver, Which::Distinct).iter().map(|packed| class(&case.masks(packed))).collect();
        distinct.sort();
        assert_eq!(distinct, Vec::from_iter(classes), "{toml}");
    }
    let met = [solvable, with_symmetric_solutions, with_dead_options, with_obstacles];
    assert!(met.iter().all(|&cases| cases >= 30), "too few cases of some kind: {met:?}");
}
