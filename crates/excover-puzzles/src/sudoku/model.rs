//! Sudoku as an exact cover problem.
//!
//! An option puts a digit in a cell. It covers the cell, and the digit in each of the cell's houses: 729 options and
//! 324 items for classic 9x9. The variants add to that.
//!
//! - Two cells a chess move apart have a secondary item for each digit.
//! - A cage has an item for each digit and one for itself. For each set of digits with the right sum, an option covers
//!   the cage and the digits *outside* the set, which leaves exactly the set to the cage's cells.

use excover::{BuildError, ItemId, OptionId, Problem, ProblemBuilder};

use super::rules::digit_sets;
use super::sets::bits;
use super::{Candidate, Error, Grid, House, Rules, cell_name};

/// The option that puts a digit in a cell, in the problem of the empty grid.
pub(crate) fn option_of(size: usize, candidate: Candidate) -> OptionId {
    OptionId::new(candidate.cell * size + usize::from(candidate.digit) - 1)
}

/// The digit and cell of an option in the problem of the empty grid, unless it is a cage's.
pub(crate) fn candidate_of(size: usize, option: OptionId) -> Option<Candidate> {
    let (cell, digit) = (option.index() / size, option.index() % size);
    (cell < size * size).then_some(Candidate { cell, digit: digit as u8 + 1 })
}

/// The options of the blank grid's problem that place a digit and agree with a puzzle's givens. They are the first
/// options of the puzzle's own problem, in this order.
pub(crate) fn kept_options(puzzle: &Grid) -> impl Iterator<Item = OptionId> {
    let size = puzzle.size();
    let agrees = move |&index: &usize| [0, index % size + 1].contains(&usize::from(puzzle.cells()[index / size]));
    (0..size * size * size).filter(agrees).map(OptionId::new)
}

fn house_name(house: House) -> String {
    let (letter, index) = match house {
        House::Box(index) | House::Region(index) => ('b', index),
        House::Row(index) => ('r', index),
        House::Column(index) => ('c', index),
        House::Diagonal(index) => ('d', index),
        House::Window(index) => ('w', index),
    };
    format!("{letter}{}", index + 1)
}

impl Rules {
    /// The exact cover problem of a puzzle, whose solutions are the puzzle's. A given's cell has only its own option.
    ///
    /// Items are named as in `r1c2` for a cell and `b3=7` for 7 in box 3, and stay within Knuth's eight characters.
    ///
    /// ```
    /// # use excover_puzzles::sudoku::{Grid, Rules};
    /// let problem = Rules::classic(9)?.problem(&Grid::empty(9)?)?;
    /// assert_eq!((problem.item_count(), problem.option_count()), (324, 729));
    /// # Ok::<(), excover_puzzles::sudoku::Error>(())
    /// ```
    pub fn problem(&self, puzzle: &Grid) -> Result<Problem, Error> {
        self.check_size(puzzle)?;
        self.build(puzzle).map_err(|error| Error::Rules(error.to_string()))
    }

    fn build(&self, puzzle: &Grid) -> Result<Problem, BuildError> {
        let (size, mut builder) = (self.size(), ProblemBuilder::new());
        // For each cell and digit, the items of its option.
        let mut options: Vec<Vec<ItemId>> = Vec::new();
        for cell in 0..size * size {
            options.extend(std::iter::repeat_n(vec![builder.primary(cell_name(size, cell))], size));
        }
        let mut join = |cells: &[usize], digit: usize, item: ItemId| {
            cells.iter().for_each(|&cell| options[cell * size + digit].push(item));
            item
        };
        for (&house, cells) in self.houses().iter().zip(&self.house_cells) {
            for digit in 0..size {
                join(cells, digit, builder.primary(format!("{}={}", house_name(house), digit + 1)));
            }
        }
        let mut cage_options = Vec::new();
        for (number, cage) in (1..).zip(self.cages()) {
            let itself = builder.primary(format!("k{number}"));
            let digits: Vec<_> = (0..size)
                .map(|digit| join(&cage.cells, digit, builder.primary(format!("k{number}={}", digit + 1))))
                .collect();
            let all = (1 << size) - 1;
            digit_sets(all, cage.cells.len(), cage.sum, 0, &mut |set| {
                cage_options.push([itself].into_iter().chain(bits(all & !set).map(|digit| digits[digit])).collect());
            });
        }
        for (number, pair) in (1..).zip(&self.chess_pairs) {
            for digit in 0..size {
                join(pair, digit, builder.secondary(format!("m{number}={}", digit + 1)));
            }
        }
        for option in kept_options(puzzle) {
            builder.option(std::mem::take(&mut options[option.index()]))?;
        }
        cage_options.into_iter().try_for_each(|items: Vec<_>| builder.option(items).map(drop))?;
        Ok(builder.build())
    }
}
