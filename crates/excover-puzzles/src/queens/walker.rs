//! Walker's method in its plain form, which lists solutions.
//!
//! Three masks say which columns of the next row are attacked: straight down, and along each diagonal. The diagonal
//! ones shift by a bit from row to row. So all free columns are known at once, and nothing is undone.

use std::sync::Arc;

use super::board::Chessboard;
use super::rows::{RowByRow, RowEvent};

#[derive(Clone, Copy, Default)]
struct RowMasks {
    /// The columns that the placed queens leave to this row.
    open: u32,
    straight: u32,
    left: u32,
    right: u32,
    untried: u32,
    chosen: u32,
}

pub(super) struct Walker {
    /// The masks of each row, and of one past the last, which has no open column.
    levels: Vec<RowMasks>,
    row: usize,
    /// Whether the board has no rows, and its one solution is still to come.
    has_empty_solution: bool,
}

impl Walker {
    /// Puts a queen in the row's first untried column.
    #[inline(always)]
    fn descend(&mut self) {
        let level = &mut self.levels[self.row];
        let bit = level.untried & level.untried.wrapping_neg();
        level.untried ^= bit;
        level.chosen = bit;
        let (straight, left, right) = (level.straight | bit, (level.left | bit) << 1, (level.right | bit) >> 1);
        self.row += 1;
        let below = &mut self.levels[self.row];
        *below = RowMasks { straight, left, right, untried: below.open & !(straight | left | right), ..*below };
    }
}

impl RowByRow for Walker {
    const NAME: &str = "bitwise, one board at a time";

    fn new(board: Arc<Chessboard>) -> Self {
        let masks = (0..board.size).map(|row| board.mask(row)).chain([0]);
        let levels = masks.map(|open| RowMasks { open, untried: open, ..RowMasks::default() }).collect();
        Self { levels, row: 0, has_empty_solution: board.size == 0 }
    }

    fn node_ticks(_: usize) -> u64 {
        25
    }

    fn run(&mut self, budget: &mut u64, profile: &mut [u64]) -> RowEvent {
        if std::mem::take(&mut self.has_empty_solution) {
            return RowEvent::Solution;
        }
        while *budget > 0 {
            if self.levels[self.row].untried == 0 {
                let Some(above) = self.row.checked_sub(1) else { return RowEvent::Exhausted };
                self.row = above;
                continue;
            }
            profile[self.row] += 1;
            *budget -= 1;
            self.descend();
            if self.row + 1 == self.levels.len() {
                return RowEvent::Solution;
            }
        }
        RowEvent::Paused
    }

    fn place(&mut self, column: usize) -> bool {
        self.levels[self.row].untried &= u32::MAX << column;
        let free = self.levels[self.row].untried >> column & 1 == 1;
        if free {
            self.descend();
        }
        free
    }

    fn columns(&self) -> impl Iterator<Item = usize> {
        self.levels[..self.row].iter().map(|level| level.chosen.trailing_zeros() as usize)
    }
}
