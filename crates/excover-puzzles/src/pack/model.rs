//! A packing as an exact cover problem.
//!
//! The items are the cells, then the kinds of piece that need to be counted, then the holes if their number is limited,
//! and last some colours of cells. The options are the placements, and then a hole in each cell that may have one.

use std::collections::BTreeSet;

use excover::{Bounds, Cost, ItemId, Problem, ProblemBuilder};
use rustc_hash::{FxHashMap, FxHashSet};

use super::board::PackingBoard;
use super::pieces::{Kind, Pieces};
use super::place::{Placement, covered};
use super::{Aim, Spec, SpecError};
use crate::puzzle::add_item;

/// The most items for the colours of cells, which bounds the memory.
const MAX_COLOR_ITEMS: usize = 2_000_000;

#[derive(Clone, Debug)]
pub(super) struct Model {
    pub problem: Problem,
    /// The item that counts the copies of each kind, where one is needed.
    pub kind_items: Vec<Option<ItemId>>,
    /// Whether pieces of different kinds may be able to lie on the same cells.
    pub may_coincide: bool,
    /// Where a piece can lie on the same cells with its colours in several ways, each of those placements has an item
    /// for each of its cells and the colour on it. These items exclude nothing, and only tell the placements apart.
    pub color_items: FxHashMap<(usize, char), ItemId>,
}

/// Gives items names that differ.
#[derive(Default)]
struct ItemNames(FxHashSet<String>);

impl ItemNames {
    fn unused(&mut self, wish: &str) -> String {
        let mut name = wish.replace(|sign: char| !sign.is_alphanumeric() && !"'-".contains(sign), "_");
        while name.is_empty() || !self.0.insert(name.clone()) {
            name.push('_');
        }
        name
    }
}

fn cell_name(board: &PackingBoard, cell: usize) -> String {
    match board.position(cell) {
        [_, row, column] if board.lattice.is_flat() => format!("r{row}c{column}"),
        [layer, row, column] => format!("l{layer}r{row}c{column}"),
    }
}

impl Model {
    /// The first `fixed` placements are in every solution. Cells and pieces count towards the goal with this `sign`.
    pub fn new(
        spec: &Spec,
        board: &PackingBoard,
        pieces: &Pieces,
        placements: &[Placement],
        fixed: usize,
        sign: i64,
    ) -> Result<Self, SpecError> {
        const VALID: &str = "placements are within the limits, their cells differ, and ranges go up";
        let (mut builder, mut names, kinds) = (ProblemBuilder::new(), ItemNames::default(), &pieces.kinds);
        let taken = covered(board, &placements[..fixed]);
        for (cell, &taken) in taken.iter().enumerate() {
            // A fixed piece is the only option of its cells, so making them primary forces it.
            add_item(
                &mut builder,
                names.unused(&cell_name(board, cell)),
                board.required[cell] || taken || board.holes.is_some(),
            );
        }
        if board.len() == 0 {
            builder.primary(names.unused("board"));
        }
        // Where two kinds can lie on the same cells, only their items tell those placements apart.
        let has_own_moves = pieces.drawn.iter().any(|piece| piece.flips.or(piece.rotations).is_some());
        let may_coincide = kinds.len() > 1
            && (board.wraps()
                || pieces.has_kinds_of_one_shape()
                || has_own_moves
                || kinds.iter().any(Kind::has_colors));
        let counts_all = may_coincide || spec.partial_mirrors && pieces.unequal_twins(board.lattice).is_some();
        let is_exact = board.required.iter().all(|&required| required);
        let mut declare = |kind: &Kind| {
            let (Bounds { min, max }, room) = (kind.copies, (board.len() / kind.size()) as u32);
            // A count that the board's area enforces would only slow the search.
            if is_exact && !counts_all && max >= room && (min == 0 || kinds.len() == 1 && min <= room) {
                return None;
            }
            let bounds = if max >= room && min < max { Bounds::at_least(min) } else { kind.copies };
            Some(builder.bounded(names.unused(kind.name()), bounds).expect(VALID))
        };
        let kind_items: Vec<Option<ItemId>> = kinds.iter().map(&mut declare).collect();
        let holes = board.holes.map(|holes| builder.bounded(names.unused("holes"), holes).expect(VALID));

        let mut colorings: FxHashMap<(usize, &[usize]), usize> = FxHashMap::default();
        for placement in placements.iter().filter(|placement| !placement.colors.is_empty()) {
            *colorings.entry((placement.kind, &placement.cells)).or_default() += 1;
        }
        let is_ambiguous = |placement: &Placement| {
            !placement.colors.is_empty() && colorings[&(placement.kind, &placement.cells[..])] > 1
        };
        let mut colors = BTreeSet::<char>::new();
        colors.extend(
            placements
                .iter()
                .filter(|placement| is_ambiguous(placement))
                .flat_map(|placement| &placement.colors)
                .flatten(),
        );
        if colors.len() * board.len() > MAX_COLOR_ITEMS {
            return Err(SpecError::new(
                &["pieces"],
                format_args!("the pieces' colours times the board's cells may be at most {MAX_COLOR_ITEMS}"),
            ));
        }
        let (mut color_items, mut items) = (FxHashMap::default(), Vec::new());
        for (cell, color) in (0..board.len()).flat_map(|cell| colors.iter().map(move |&color| (cell, color))) {
            color_items
                .insert((cell, color), builder.secondary(names.unused(&format!("{}-{color}", cell_name(board, cell)))));
        }
        for placement in placements {
            items.clear();
            items.extend(
                kind_items[placement.kind].into_iter().chain(placement.cells.iter().map(|&cell| ItemId::new(cell))),
            );
            if is_ambiguous(placement) {
                items.extend(placement.colored_cells().filter_map(|(cell, color)| Some(color_items[&(cell, color?)])));
            }
            let option = builder.option(items.iter().copied()).expect(VALID);
            if let Some(aim) = spec.goal {
                let cost = cost(&kinds[placement.kind], aim, sign);
                builder.set_cost(option, cost).map_err(|error| SpecError::new(&["goal"], error))?;
            }
        }
        if let Some(holes) = holes {
            for cell in (0..board.len()).filter(|&cell| !board.required[cell] && !taken[cell]) {
                builder.option([holes, ItemId::new(cell)]).expect(VALID);
            }
        }
        Ok(Self { problem: builder.build(), kind_items, may_coincide, color_items })
    }
}

fn cost(kind: &Kind, aim: Aim, sign: i64) -> Cost {
    match aim {
        Aim::MostCells => Cost::from(sign * kind.size() as i64),
        Aim::MostPieces | Aim::FewestPieces => Cost::from(sign),
        Aim::LeastCost => kind.cost.expect("a piece without a cost is refused for this goal"),
    }
}
