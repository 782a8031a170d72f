//! Packing pieces into a board of squares, cubes, hexagons, triangles, spheres or one of a few other grids.
//!
//! Each cell is an item, and so is each shape of piece, with its count as bounds. Each placement is an option.
//!
//! ```
//! use excover_puzzles::pack::Packing;
//! use excover_puzzles::{Puzzle, PuzzleSolver, Which};
//!
//! let dominoes = Packing::read("box = [4, 4]\nset = { name = 'dominoes', count = 'any' }")?;
//! let mut solver = PuzzleSolver::new(dominoes);
//! assert_eq!(solver.count(Which::All)?, 36u32.into());
//! assert_eq!(solver.count(Which::Distinct)?, 9u32.into());
//!
//! let first = solver.first()?.expect("there are 36");
//! assert_eq!(solver.puzzle().draw(&first.solution).text().lines().count(), 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
pub mod burrtools;
pub mod cards;
mod coloring;
mod date;
mod fixed;
mod grid;
mod labels;
mod lattices;
mod model;
mod mosaic;
mod obstacle;
mod order;
mod parts;
mod picture;
mod pieces;
mod place;
mod presets;
mod regions;
mod sets;
mod solution;
mod spec;
mod spec_error;
mod symmetry;
mod values;

use std::sync::Arc;

use board::PackingBoard;
pub use date::Date;
use excover::format::Diagnostic;
use excover::{Control, ItemId, Objective, OptionId, Problem, Settings};
pub use labels::Label;
use model::Model;
pub use parts::{BoardLayout, Part};
use pieces::Pieces;
use place::Placement;
pub use presets::Preset;
use sets::Family;
pub use solution::{Packed, Placed};
pub use spec::{MAX_BYTES, Piece, Set, Spec};
pub use spec_error::SpecError;
pub use values::{Aim, Axis, Count, Grid};

use crate::draw::Drawing;
use crate::partial::PartialSymmetries;
use crate::{CellLayout, Invalid, Puzzle, PuzzleSolver};

/// The most cells of a board.
pub const MAX_CELLS: usize = 100_000;
/// The most pieces with names of their own, those of sets included.
pub const MAX_PIECES: usize = 10_000;
/// The most nodes spent on finding out whether turning pieces over would help. More would give the advice more often,
/// and delay the answer.
const ADVICE_NODES: u64 = 3_000_000;

/// A board and the pieces to put on it.
#[derive(Clone, Debug)]
pub struct Packing {
    spec: Spec,
    grid: Grid,
    board: PackingBoard,
    pieces: Pieces,
    /// The placement of each option, shared between clones. The first `fixed` are the pieces that are in place.
    placements: Arc<[Placement]>,
    fixed: usize,
    /// The name of each fixed piece, if its letter in the picture is the name of a piece.
    fixed_names: Vec<Option<String>>,
    model: Model,
}

impl Packing {
    /// The puzzle that a spec describes.
    pub fn new(spec: Spec) -> Result<Self, SpecError> {
        if let Some(version) = spec.version.filter(|&version| version != spec::VERSION) {
            let message = format_args!("this is version {version} of the format, and only {} is known", spec::VERSION);
            return Err(SpecError::new(&["version"], message));
        }
        let first_set = spec.sets.first().map(|set| Family::named(&set.name)).transpose()?;
        let grid = spec.grid.or(first_set.map(Family::grid)).unwrap_or(Grid::Square);
        let board = PackingBoard::new(&spec, grid)?;
        let mut pieces = Pieces::new(&spec, grid, board.lattice)?;
        if spec.partial_mirrors && pieces.kinds.iter().any(|kind| !kind.rotates) {
            return Err(SpecError::new(
                &["partial_mirrors"],
                "`partial_mirrors` goes only with pieces that may be rotated",
            ));
        }
        let lettered = spec.fixed.as_ref().map_or(Ok(Vec::new()), |text| fixed::read(text, &board, &pieces))?;
        let reserve = |(placement, name): (Placement, String)| {
            let name = Some(name).filter(|name| pieces.kinds[placement.kind].reserve(name));
            (placement, name)
        };
        let (mut placements, fixed_names): (Vec<_>, Vec<_>) = lettered.into_iter().map(reserve).unzip();
        let fixed = placements.len();
        placements.extend(place::free_placements(&board, &pieces.kinds, &placements)?);
        let model = Model::new(&spec, &board, &pieces, &placements, fixed, 1)?;
        Ok(Self { spec, grid, board, pieces, placements: placements.into(), fixed, fixed_names, model })
    }

    /// The puzzle in a TOML file.
    pub fn read(toml: &str) -> Result<Self, Diagnostic> {
        Self::new(Spec::read(toml)?).map_err(|error| error.locate(toml))
    }

    /// The spec that the puzzle was made from.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The problem with costs whose least sum is the puzzle's goal, as files of exact cover problems mean their costs.
    /// For the most cells or pieces, those are the negatives of the costs of [`problem`](Puzzle::problem).
    pub fn least_cost_problem(&self) -> Problem {
        if self.spec.goal.is_none_or(|goal| goal.objective() == Objective::LeastCost) {
            return self.model.problem.clone();
        }
        let model = Model::new(&self.spec, &self.board, &self.pieces, &self.placements, self.fixed, -1);
        model.expect("only the signs of the costs differ").problem
    }

    /// The pieces that are in place from the start.
    pub fn start(&self) -> Packed {
        self.packed(&(0..self.fixed).map(OptionId::new).collect::<Vec<_>>())
    }

    fn advice_to_flip(&self, settings: &Settings, control: &Control) -> Option<String> {
        if self.spec.flips != Some(false) || !self.board.lattice.is_flat() {
            return None;
        }
        let flipped = Self::new(Spec { flips: Some(true), ..self.spec.clone() }).ok()?;
        let control = control.clone().with_node_limit(control.node_limit().unwrap_or(u64::MAX).min(ADVICE_NODES));
        let solver = PuzzleSolver::with_settings(flipped, settings.clone()).with_control(control);
        solver.first().ok()?.map(|_| "it is solvable with flips = true".into())
    }

    /// People who ask for the most cells or pieces often forget that a puzzle demands all of both by default.
    fn advice_to_loosen(&self) -> Option<String> {
        let wants_most = matches!(self.spec.goal, Some(Aim::MostCells | Aim::MostPieces));
        let advice = [
            (!self.board.required.contains(&false), "`holes = \"any\"` lets cells stay empty"),
            (self.pieces.kinds.iter().all(|kind| kind.copies.min > 0), "`count = [0, 1]` lets a piece stay out"),
        ];
        let advice: Vec<&str> = advice.into_iter().filter_map(|(applies, advice)| applies.then_some(advice)).collect();
        (wants_most && !advice.is_empty()).then(|| advice.join(", and "))
    }

    fn fixed(&self) -> &[Placement] {
        &self.placements[..self.fixed]
    }
}

impl Puzzle for Packing {
    type Solution = Packed;

    fn problem(&self) -> &Problem {
        &self.model.problem
    }

    fn decode(&self, options: &[OptionId]) -> Packed {
        self.packed(options)
    }

    fn check(&self, solution: &Packed) -> Result<(), Invalid> {
        self.check_packed(solution)
    }

    fn draw(&self, solution: &Packed) -> Drawing {
        self.mosaic(solution).expect("a solution's pieces lie side by side on the board").into()
    }

    fn symmetries(&self) -> Vec<Vec<ItemId>> {
        self.item_permutations(None)
    }

    fn partial_symmetries(&self) -> Option<PartialSymmetries> {
        self.partial_mirrors()
    }

    fn dead_options(&self) -> Vec<OptionId> {
        self.cutting_placements()
    }

    fn fill_order(&self) -> Vec<ItemId> {
        self.cell_order()
    }

    fn cell_layout(&self) -> Option<CellLayout> {
        Some(self.cells_and_neighbors())
    }

    fn obstacle(&self) -> Option<String> {
        self.find_obstacle()
    }

    fn advice(&self, settings: &Settings, control: &Control) -> Option<String> {
        let argument = || self.obstacle().is_none().then(|| self.any_argument(settings, control))?;
        self.advice_to_loosen().or_else(|| self.advice_to_flip(settings, control)).or_else(argument)
    }
}
