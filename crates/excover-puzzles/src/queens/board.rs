//! The squares that a queen may stand on, the lines through them, and the board's symmetries.

use excover::{ItemId, OptionId, Problem, ProblemBuilder};

use crate::puzzle::add_item;

/// A row and a column, from 0.
pub(super) type Square = [usize; 2];

/// Some of the three mirrors of a square board, applied in this order.
#[derive(Clone, Copy, Debug)]
pub(super) struct BoardSymmetry {
    transposes: bool,
    flips_rows: bool,
    flips_columns: bool,
}

#[derive(Debug)]
pub(super) struct Chessboard {
    pub size: usize,
    /// The squares of the queens that were placed beforehand, ascending.
    pub placed: Vec<Square>,
    /// The squares that no placed queen attacks, other than its own, ascending. Each is an option.
    open: Vec<Square>,
    /// Where each row starts in `open`, and where the last ends.
    starts: Vec<usize>,
}

impl Chessboard {
    pub fn new(size: usize, mut placed: Vec<Square>) -> Self {
        placed.sort_unstable();
        placed.dedup();
        let mut board = Self { size, placed, open: Vec::new(), starts: vec![0] };
        let mut queens = vec![0; 6 * size];
        board.placed.iter().flat_map(|&square| board.lines(square)).for_each(|line| queens[line] += 1);
        for row in 0..size {
            for square in (0..size).map(|column| [row, column]) {
                let own = usize::from(board.placed.binary_search(&square).is_ok());
                if board.lines(square).into_iter().all(|line| queens[line] == own) {
                    board.open.push(square);
                }
            }
            board.starts.push(board.open.len());
        }
        board
    }

    /// The items of a square's row, column and two diagonals, all below six times the size.
    ///
    /// Rows and columns take turns from the middle outwards, since a search that breaks ties in that order has a
    /// smaller tree.
    pub fn lines(&self, [row, column]: Square) -> [usize; 4] {
        let size = self.size;
        let rank = |line: usize| if line >= size / 2 { 2 * (line - size / 2) } else { 2 * (size / 2 - line) - 1 };
        [2 * rank(row), 2 * rank(column) + 1, 2 * size + row + column, 5 * size - 2 + row - column]
    }

    /// The open squares of a row.
    pub fn row(&self, row: usize) -> &[Square] {
        &self.open[self.starts[row]..self.starts[row + 1]]
    }

    /// The open squares of a row as a mask of columns. The board must have at most 32.
    pub fn mask(&self, row: usize) -> u32 {
        self.row(row).iter().fold(0, |mask, square| mask | 1 << square[1])
    }

    pub fn square(&self, option: OptionId) -> Square {
        self.open[option.index()]
    }

    /// The options of a solution, from the column of each row.
    pub fn options(&self, columns: impl IntoIterator<Item = usize>) -> Vec<OptionId> {
        let option = |(row, column)| self.starts[row] + self.row(row).partition_point(|square| square[1] < column);
        columns.into_iter().enumerate().map(option).map(OptionId::new).collect()
    }

    /// The squares of three edges. Every row, column and diagonal passes through one of them.
    fn border(&self) -> impl Iterator<Item = Square> {
        let last = self.size.saturating_sub(1);
        (0..self.size).flat_map(move |line| [[0, line], [last, line], [line, 0]])
    }

    fn item_count(&self) -> usize {
        (6 * self.size).saturating_sub(2)
    }

    pub fn problem(&self) -> Problem {
        let mut names = vec![String::new(); self.item_count()];
        for [row, column] in self.border() {
            let numbers = [row + 1, column + 1, row + column + 1, self.size + row - column];
            for ((line, letter), number) in self.lines([row, column]).into_iter().zip("rcab".chars()).zip(numbers) {
                names[line] = format!("{letter}{number}");
            }
        }
        self.build(names, 2 * self.size, |square| self.lines(square))
    }

    /// The same solutions, from a problem whose only primary items are the rows, in order.
    pub fn row_by_row_problem(&self) -> Problem {
        self.build(vec![String::new(); self.item_count()], self.size, |square| {
            let [_, _, rising, falling] = self.lines(square);
            [square[0], self.size + square[1], rising, falling]
        })
    }

    /// The problem with items of these names, of which the first `primary` are primary, and an option for each open
    /// square.
    fn build(&self, names: Vec<String>, primary: usize, items: impl Fn(Square) -> [usize; 4]) -> Problem {
        let mut builder = ProblemBuilder::new();
        for (item, name) in names.into_iter().enumerate() {
            add_item(&mut builder, name, item < primary);
        }
        for &square in &self.open {
            builder.option(items(square).map(ItemId::new)).expect("a square's lines are four different items");
        }
        builder.build()
    }

    pub fn image(&self, [row, column]: Square, symmetry: BoardSymmetry) -> Square {
        let [row, column] = if symmetry.transposes { [column, row] } else { [row, column] };
        let flip = |line, flips| if flips { self.size - 1 - line } else { line };
        [flip(row, symmetry.flips_rows), flip(column, symmetry.flips_columns)]
    }

    /// Those of the eight symmetries that keep the placed queens.
    pub fn symmetries(&self) -> Vec<BoardSymmetry> {
        let all = (0..8).map(|bits| BoardSymmetry {
            transposes: bits & 4 != 0,
            flips_rows: bits & 2 != 0,
            flips_columns: bits & 1 != 0,
        });
        let is_placed = |square| self.placed.binary_search(&square).is_ok();
        all.filter(|&symmetry| self.placed.iter().all(|&square| is_placed(self.image(square, symmetry)))).collect()
    }

    /// The image of each item.
    pub fn permutation(&self, symmetry: BoardSymmetry) -> Vec<ItemId> {
        let mut items = vec![ItemId::new(0); self.item_count()];
        for square in self.border() {
            let mut images = self.lines(self.image(square, symmetry));
            if symmetry.transposes {
                images.swap(0, 1);
            }
            if symmetry.flips_rows != symmetry.flips_columns {
                images.swap(2, 3);
            }
            self.lines(square).into_iter().zip(images).for_each(|(line, image)| items[line] = ItemId::new(image));
        }
        items
    }
}
