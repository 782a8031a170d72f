//! Where the cells of a board lie. The problem doesn't say so, and the methods that look for corners need to know.

use serde::{Deserialize, Serialize};

/// The cells of a puzzle, which are the first items of its problem. It only guides a search, so no answer depends on it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CellLayout {
    /// The coordinates of each cell.
    pub coordinates: Vec<[i32; 3]>,
    /// The cells that touch each cell.
    pub neighbors: Vec<Vec<usize>>,
}

/// A layout's cells, numbered anew so that the board is gone through from one narrow end to the other.
pub(crate) struct SweptCells {
    /// The new number of each cell of the layout.
    pub numbers: Vec<usize>,
    /// The neighbours of each cell, all by their new numbers.
    pub neighbors: Vec<Vec<usize>>,
}

impl CellLayout {
    pub(crate) fn len(&self) -> usize {
        self.neighbors.len()
    }

    /// Whether it could be the layout of a problem with this many items.
    pub(crate) fn is_valid(&self, items: usize) -> bool {
        self.len() <= items
            && self.coordinates.len() == self.len()
            && self.neighbors.iter().flatten().all(|&neighbor| neighbor < self.len())
    }

    /// Sorts the cells by the order of the axes that keeps neighbours closest together.
    pub(crate) fn sweep(&self) -> SweptCells {
        let numbers_by = |axes: [usize; 3]| {
            let key = |key: u64, coordinate: i32| (key << 21).wrapping_add((i64::from(coordinate) + (1 << 20)) as u64);
            let mut order: Vec<usize> = (0..self.len()).collect();
            order.sort_by_cached_key(|&cell| axes.map(|axis| self.coordinates[cell][axis]).into_iter().fold(0, key));
            let mut numbers = vec![0; self.len()];
            order.into_iter().enumerate().for_each(|(number, cell)| numbers[cell] = number);
            numbers
        };
        let distances = |numbers: &Vec<usize>| -> u64 {
            let pairs = numbers.iter().zip(&self.neighbors);
            pairs.flat_map(|(own, others)| others.iter().map(|&other| own.abs_diff(numbers[other]) as u64)).sum()
        };
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let numbers = orders.into_iter().map(numbers_by).min_by_key(distances).expect("there are six");
        let mut neighbors = vec![Vec::new(); self.len()];
        for (&number, others) in numbers.iter().zip(&self.neighbors) {
            neighbors[number] = others.iter().map(|&other| numbers[other]).collect();
        }
        SweptCells { numbers, neighbors }
    }
}
