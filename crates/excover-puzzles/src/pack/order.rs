//! What the kernels are told about the cells of a board: where they lie, and in which order to fill them.

use excover::{Bounds, ItemId};

use super::Packing;
use super::grid::PERMUTATIONS;
use crate::{CellLayout, fill};

impl Packing {
    pub(super) fn cells_and_neighbors(&self) -> CellLayout {
        CellLayout { coordinates: self.board.cells.clone(), neighbors: self.board.neighbors.clone() }
    }

    /// The order of the axes in which the placements span the fewest cells.
    pub(super) fn cell_order(&self) -> Vec<ItemId> {
        // Copies of a piece lead to the same state again and again, so the memo counts them faster than the kernel
        // would.
        if self.board.len() > fill::MAX_CELLS || self.pieces.kinds.iter().any(|kind| kind.copies != Bounds::ONCE) {
            return Vec::new();
        }
        let order = |axes: [usize; 3]| {
            let mut order: Vec<usize> = (0..self.board.len()).collect();
            order.sort_unstable_by_key(|&cell| axes.map(|axis| self.board.cells[cell][axis]));
            order
        };
        let spans = |order: &Vec<usize>| -> u32 {
            let mut bits = vec![0u64; order.len()];
            order.iter().enumerate().for_each(|(place, &cell)| bits[cell] = 1 << place);
            let masks = self.placements.iter().map(|placement| placement.cells.iter().map(|&cell| bits[cell]).sum());
            masks.map(|mask: u64| mask.ilog2() - mask.trailing_zeros()).sum()
        };
        let best = PERMUTATIONS.map(order).into_iter().min_by_key(spans);
        best.into_iter().flatten().map(ItemId::new).collect()
    }
}
