//! A samurai typed as 21 rows. The gaps between its five grids are written as blanks, or left out.

use super::line::BLANK;
use crate::sudoku::Grid;

/// The number of rows and columns, gaps included.
pub(super) const SIZE: usize = 21;
/// The cells in a row that crosses two grids, and in one that crosses only the middle grid.
pub(super) const SHORT_ROWS: [usize; 2] = [18, 9];

fn is_gap(row: usize, column: usize) -> bool {
    let (is_middle, is_outer) = (|at: usize| (9..12).contains(&at), |at: usize| !(6..15).contains(&at));
    (is_middle(row) && is_outer(column)) || (is_outer(row) && is_middle(column))
}

/// Whether a grid has the size of a samurai, some digits but none above 9, and empty gaps. As one grid of 21 digits it
/// would be no puzzle, since twelve of them would be missing.
pub(in crate::sudoku) fn is_one(grid: &Grid) -> bool {
    grid.size() == SIZE
        && grid.clues() > 0
        && grid.givens().all(|given| given.digit <= 9 && !is_gap(given.cell / SIZE, given.cell % SIZE))
}

/// A row with blanks for its gaps, if it has just the cells of that row of a samurai.
pub(super) fn with_gaps(row: usize, symbols: &[u8]) -> Option<Vec<u8>> {
    let mut symbols = symbols.iter().copied();
    let whole = (0..SIZE)
        .map(|column| if is_gap(row, column) { Some(BLANK) } else { symbols.next() })
        .collect::<Option<_>>()?;
    symbols.next().is_none().then_some(whole)
}
