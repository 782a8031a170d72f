//! Random packings of squares with colours, holes, limited moves and boards that wrap round, against brute force.

use std::collections::{BTreeMap, BTreeSet};

use excover::{Cost, Goal};
use excover_puzzles::pack::{Aim, Axis, Count, Packing, Piece, Spec};
use excover_puzzles::{Puzzle, PuzzleSolver, Which};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{count, listed};

/// The colour, or `#`, at each row and column.
type Cells = BTreeMap<[i32; 2], char>;
/// The cells of each piece, with the piece's index.
type Solution = BTreeSet<(usize, Cells)>;

/// One of the eight symmetries of a square. The odd ones mirror, and the first of those keeps the rows.
fn turn(number: usize, [row, column]: [i32; 2]) -> [i32; 2] {
    let start = [row, if number % 2 == 1 { -column } else { column }];
    (0..number / 2).fold(start, |[row, column], _| [column, -row])
}

fn in_corner(cells: &Cells, number: usize) -> Cells {
    let least = [0, 1].map(|axis| cells.keys().map(|&cell| turn(number, cell)[axis]).min().unwrap());
    cells.iter().map(|(&cell, &color)| ([0, 1].map(|axis| turn(number, cell)[axis] - least[axis]), color)).collect()
}

fn picture(cells: &Cells, sign: impl Fn([i32; 2], char) -> char, sides: [i32; 2]) -> String {
    let sign = |cell| cells.get(&cell).map_or('.', |&color| sign(cell, color));
    let row = |row| (0..sides[1]).map(|column| sign([row, column])).collect::<String>();
    (0..sides[0]).map(row).collect::<Vec<_>>().join("/")
}

struct Case {
    sides: [i32; 2],
    wraps: [bool; 2],
    board: Cells,
    /// The most cells that stay empty.
    holes: usize,
    /// Whether red may also lie on blue.
    is_lenient: bool,
    /// The orientations, the most copies and the cost of each piece.
    pieces: Vec<(BTreeSet<Cells>, usize, i64)>,
    spec: Spec,
}

impl Case {
    fn random(rng: &mut ChaCha8Rng) -> Self {
        let sides = [[2, 3], [3, 3], [2, 4], [2, 2], [1, 6]][rng.random_range(0..5)];
        let (wraps, has_colors) = ([rng.random_bool(0.3), rng.random_bool(0.4)], rng.random_bool(0.5));
        let pattern = rng.random_range(0..if has_colors { 3 } else { 1 });
        let color = |[row, column]: [i32; 2]| {
            ['#', ['r', 'b'][(row + column) as usize % 2], ['r', '#'][row as usize % 2]][pattern]
        };
        let cells = (0..sides[0] * sides[1]).map(|index| [index / sides[1], index % sides[1]]);
        let board: Cells = cells.skip(usize::from(rng.random_bool(0.2))).map(|cell| (cell, color(cell))).collect();
        let (holes, is_lenient) = ([0, 0, 1, 2][rng.random_range(0..4)], rng.random_bool(0.3));
        let spec = Spec {
            board: Some(picture(&board, |_, _| '#', sides)),
            colors: Some(picture(&board, |_, color| color, sides)),
            holes: (holes > 0).then_some(Count { min: 0, max: Some(holes as u32) }),
            wrap: [Axis::Rows, Axis::Columns].into_iter().zip(wraps).filter(|axis| axis.1).map(|axis| axis.0).collect(),
            rotations_only: rng.random_bool(0.2),
            ..Spec::default()
        };
        let mut case = Self { sides, wraps, board, holes, is_lenient, pieces: Vec::new(), spec };
        for _ in 0..rng.random_range(1..=3) {
            let shapes: [&[[i32; 2]]; 5] = [
                &[[0, 0], [0, 1]],
                &[[0, 0], [1, 0]],
                &[[0, 0], [0, 1], [1, 0]],
                &[[0, 0], [0, 1], [0, 2]],
                &[[0, 0], [0, 1], [1, 1], [1, 2]],
            ];
            let shape = shapes[rng.random_range(0..5)].iter();
            let cells: Cells = shape
                .map(|&cell| (cell, ['#', '#', 'r', 'b'][rng.random_range(0..if has_colors { 4 } else { 1 })]))
                .collect();
            let (rotates, flips, most, cost) =
                (rng.random_bool(0.6), rng.random_bool(0.5), rng.random_range(2..5), rng.random_range(1..3));
            let turns = (0..8).filter(|number| (rotates || *number < 2) && (flips || number % 2 == 0));
            let orientations = turns.map(|number| in_corner(&cells, number)).collect();
            if case.pieces.iter().any(|piece| piece.0 == orientations) {
                continue;
            }
            let piece = Piece {
                shape: picture(&cells, |_, _| '#', [2, 3]),
                colors: Some(picture(&cells, |_, color| color, [2, 3])),
                count: Count { min: 0, max: Some(most as u32) },
                rotations: Some(rotates),
                flips: Some(flips),
                cost: Some(cost.into()),
            };
            case.spec.pieces.insert(case.pieces.len().to_string(), piece);
            case.pieces.push((orientations, most, cost));
            if is_lenient && cells.values().any(|&color| color == 'r') {
                case.spec.matches.insert("r".into(), "rb".into());
            }
        }
        case
    }

    /// The cells after a symmetry of the square and a shift, unless two come together round the board.
    fn moved(&self, cells: &Cells, number: usize, shift: [i32; 2]) -> Option<Cells> {
        let along = |cell: [i32; 2], axis: usize| {
            let number = turn(number, cell)[axis] + shift[axis];
            if self.wraps[axis] { number.rem_euclid(self.sides[axis]) } else { number }
        };
        let image: Cells = cells.iter().map(|(&cell, &color)| ([0, 1].map(|axis| along(cell, axis)), color)).collect();
        (image.len() == cells.len()).then_some(image)
    }

    fn shifts() -> impl Iterator<Item = [i32; 2]> {
        (-1..8).flat_map(|row| (-1..8).map(move |column| [row, column]))
    }

    fn solutions(&self) -> BTreeSet<Solution> {
        let matches = |(cell, &own): (&[i32; 2], &char)| {
            self.board
                .get(cell)
                .is_some_and(|&color| own == color || own == '#' || color == '#' || own == 'r' && self.is_lenient)
        };
        let mut placements = BTreeSet::new();
        for (index, (orientations, ..)) in self.pieces.iter().enumerate() {
            let moved =
                orientations.iter().flat_map(|cells| Self::shifts().filter_map(|shift| self.moved(cells, 0, shift)));
            placements.extend(moved.filter(|cells| cells.iter().all(matches)).map(|cells| (index, cells)));
        }
        let mut packings = vec![Solution::new()];
        for placement in placements {
            let has_room = |packing: &&Solution| {
                packing.iter().filter(|other| other.0 == placement.0).count() < self.pieces[placement.0].1
                    && packing.iter().all(|other| placement.1.keys().all(|cell| !other.1.contains_key(cell)))
            };
            let more: Vec<Solution> =
                packings.iter().filter(has_room).map(|packing| packing | &[placement.clone()].into()).collect();
            packings.extend(more);
        }
        packings.into_iter().filter(|packing| covered(packing) + self.holes >= self.board.len()).collect()
    }

    fn classes(&self, solutions: &BTreeSet<Solution>) -> usize {
        let periods = [0, 1].map(|axis| self.wraps[axis].then_some(self.sides[axis]));
        let mut symmetries = Vec::new();
        for number in (0..8).filter(|number| {
            (number / 2 % 2 == 0 || periods[0] == periods[1]) && !(self.spec.rotations_only && number % 2 == 1)
        }) {
            let image = |(orientations, most, cost): &(BTreeSet<Cells>, usize, i64)| {
                let image = (orientations.iter().map(|cells| in_corner(cells, number)).collect(), *most, *cost);
                self.pieces.iter().position(|piece| *piece == image)
            };
            let Some(pieces) = self.pieces.iter().map(image).collect::<Option<Vec<_>>>() else { continue };
            let shifts =
                Self::shifts().filter(|&shift| self.moved(&self.board, number, shift).as_ref() == Some(&self.board));
            symmetries.extend(shifts.map(|shift| (number, shift, pieces.clone())));
        }
        let (mut left, mut classes) = (solutions.clone(), 0);
        while let Some(solution) = left.pop_first() {
            classes += 1;
            for (number, shift, pieces) in &symmetries {
                left.remove(
                    &solution
                        .iter()
                        .map(|(piece, cells)| (pieces[*piece], self.moved(cells, *number, *shift).unwrap()))
                        .collect(),
                );
            }
        }
        classes
    }
}

fn covered(solution: &Solution) -> usize {
    solution.iter().map(|(_, cells)| cells.len()).sum()
}

#[test]
fn totals_classes_listings_and_optima_agree_with_brute_force() {
    let (mut solvable, mut wrapped, mut with_two_colorings) = (0, 0, 0);
    for seed in 0..250 {
        let case = Case::random(&mut ChaCha8Rng::seed_from_u64(seed));
        let (solutions, toml) = (case.solutions(), case.spec.to_toml());
        if solutions.len() > 1500 {
            continue;
        }
        let mut solver = PuzzleSolver::new(Packing::read(&toml).unwrap());
        assert_eq!(count(&mut solver, Which::All), solutions.len() as u64, "{toml}");
        let classes = case.classes(&solutions);
        assert_eq!(count(&mut solver, Which::Distinct), classes as u64, "{toml}");
        assert_eq!(listed(&solver, Which::Distinct).len(), classes, "{toml}");
        for packed in listed(&solver, Which::All) {
            let piece = |placed: &excover_puzzles::pack::Placed| {
                let colors = placed.colors.as_deref().unwrap_or("####").chars();
                (
                    placed.name.parse().unwrap(),
                    placed.cells.iter().map(|cell| [cell[1] as i32 - 1, cell[2] as i32 - 1]).zip(colors).collect(),
                )
            };
            assert!(solutions.contains(&packed.pieces.iter().map(piece).collect()), "{toml}");
        }

        let aim = [Aim::MostCells, Aim::MostPieces, Aim::FewestPieces, Aim::LeastCost][seed as usize % 4];
        let figures = solutions.iter().map(|solution| match aim {
            Aim::MostCells => covered(solution) as i64,
            Aim::LeastCost => solution.iter().map(|(piece, _)| case.pieces[*piece].2).sum(),
            _ => solution.len() as i64,
        });
        let best = if seed % 4 < 2 { figures.max() } else { figures.min() };
        let scored = PuzzleSolver::new(Packing::new(Spec { goal: Some(aim), ..case.spec.clone() }).unwrap());
        let optimum = scored.optimizer(Goal::new(aim.objective())).unwrap().run().unwrap();
        assert_eq!(optimum.solutions.first().map(|found| found.cost), best.map(Cost::from), "{aim:?}\n{toml}");

        let problem = solver.puzzle().problem();
        solvable += usize::from(classes > 0);
        wrapped += usize::from(classes > 0 && case.wraps != [false; 2]);
        with_two_colorings += usize::from(classes > 0 && problem.items().any(|item| !problem.is_primary(item)));
    }
    assert!(
        [solvable, wrapped, with_two_colorings].iter().all(|&cases| cases >= 15),
        "{solvable} {wrapped} {with_two_colorings}"
    );
}
