//! A grid of digits and blanks, and how it is written.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;
use smallvec::SmallVec;

use super::{Error, MAX_SIZE, MIN_SIZE, ReadError, Reader};

/// A puzzle or a solution: a square of cells, numbered from 0 row by row, each with a digit from 1 or 0 for a blank.
///
/// Up to 9x9 a grid lives on the stack. It parses from every form that [`Reader`] knows, and displays as one line.
///
/// ```
/// # use excover_puzzles::sudoku::Grid;
/// let grid: Grid = "1 . | . .\n. . | 2 .\n. 3 | . .\n. . | . 4".parse()?;
/// assert_eq!((grid.size(), grid.clues()), (4, 4));
/// assert_eq!(grid.to_string(), "1.....2..3.....4");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid {
    size: u8,
    cells: SmallVec<[u8; 81]>,
}

impl Clone for Grid {
    /// Copies the cells in one go, where the derived method would clone them one by one.
    fn clone(&self) -> Self {
        Self::trusted(self.size(), &self.cells)
    }
}

impl Grid {
    /// A grid of blanks.
    pub fn empty(size: usize) -> Result<Self, Error> {
        if !(MIN_SIZE..=MAX_SIZE).contains(&size) {
            return Err(Error::Size(size));
        }
        Ok(Self::blank(size))
    }

    /// A grid with these cells, whose number gives the size.
    pub fn from_cells(cells: &[u8]) -> Result<Self, Error> {
        let size = cells.len().isqrt();
        if size * size != cells.len() || !(MIN_SIZE..=MAX_SIZE).contains(&size) {
            return Err(Error::CellCount(cells.len()));
        }
        match cells.iter().find(|&&digit| usize::from(digit) > size) {
            Some(&digit) => Err(Error::Digit { digit, size }),
            None => Ok(Self::trusted(size, cells)),
        }
    }

    pub(crate) fn blank(size: usize) -> Self {
        Self { size: size as u8, cells: SmallVec::from_elem(0, size * size) }
    }

    /// A grid whose cells are known to fit its size.
    pub(crate) fn trusted(size: usize, cells: &[u8]) -> Self {
        debug_assert!(cells.len() == size * size && cells.iter().all(|&digit| usize::from(digit) <= size));
        Self { size: size as u8, cells: SmallVec::from_slice(cells) }
    }

    /// The number of rows, of columns and of digits.
    pub fn size(&self) -> usize {
        self.size.into()
    }

    /// The cells, row by row.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    pub(crate) fn cells_mut(&mut self) -> &mut [u8] {
        &mut self.cells
    }

    /// Writes a digit into a cell, or blanks it with 0.
    ///
    /// # Panics
    ///
    /// If the grid has no such cell or no such digit.
    pub fn set(&mut self, cell: usize, digit: u8) {
        assert!(digit <= self.size, "a grid of size {} has no digit {digit}", self.size);
        self.cells[cell] = digit;
    }

    /// The number of cells that hold a digit.
    pub fn clues(&self) -> usize {
        self.cells.iter().filter(|&&digit| digit != 0).count()
    }

    /// The digits, with their cells.
    pub fn givens(&self) -> impl Iterator<Item = Candidate> + '_ {
        self.cells.iter().enumerate().filter(|&(_, &digit)| digit != 0).map(|(cell, &digit)| Candidate { cell, digit })
    }

    /// The grid as one line, with `.` for a blank.
    pub fn line(&self, alphabet: Alphabet) -> String {
        let mut line = Vec::new();
        self.write_line(alphabet, &mut line);
        line.into_iter().map(char::from).collect()
    }

    /// Appends [`line`](Self::line) to a buffer, which is the fast way to write many.
    pub fn write_line(&self, alphabet: Alphabet, out: &mut Vec<u8>) {
        if alphabet == Alphabet::Numbers {
            let numbers: Vec<_> = self.cells.iter().map(|&digit| alphabet.symbol(digit)).collect();
            out.extend_from_slice(numbers.join(" ").as_bytes());
        } else {
            let (start, offset) = (out.len(), alphabet.offset());
            out.extend_from_slice(&self.cells);
            out[start..].iter_mut().for_each(|digit| *digit = byte_of(*digit, offset));
        }
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.line(Alphabet::Digits))
    }
}

impl FromStr for Grid {
    type Err = ReadError;

    /// Reads text that holds exactly one puzzle, and no rules of its own.
    fn from_str(text: &str) -> Result<Self, ReadError> {
        let entry = Reader::new(text.as_bytes()).only()?;
        match entry.variant {
            None => Ok(entry.grid),
            Some(_) => Err(ReadError::Line {
                line: entry.line,
                why: "this puzzle has its own rules, which a grid can't hold: use a `Reader`".into(),
            }),
        }
    }
}

/// The symbols that stand for the digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Alphabet {
    /// `1` to `9`, then `A` onwards: 1-G for 16x16.
    #[default]
    Digits,
    /// `0` to `9`, then `A` onwards: 0-F for 16x16.
    FromZero,
    /// `A` onwards: A-P for 16x16.
    Letters,
    /// Decimal numbers from 1, with spaces between.
    Numbers,
}

impl Alphabet {
    /// The symbol for a digit, or `.` for 0.
    pub fn symbol(self, digit: u8) -> String {
        if self == Self::Numbers && digit != 0 {
            digit.to_string()
        } else {
            char::from(byte_of(digit, self.offset())).into()
        }
    }

    /// What is added to a digit, with wrapping, to give its symbol's place in 0-9A-Z.
    fn offset(self) -> u8 {
        match self {
            Self::Digits | Self::Numbers => 0,
            Self::FromZero => u8::MAX,
            Self::Letters => 9,
        }
    }
}

/// The symbol of a digit, without a branch so that a whole line takes a few vector instructions.
#[inline]
fn byte_of(digit: u8, offset: u8) -> u8 {
    let (value, blank) = (digit.wrapping_add(offset), u8::from(digit == 0).wrapping_neg());
    let symbol = value.wrapping_add(b'0' + (u8::from(value > 9).wrapping_neg() & (b'A' - b'9' - 1)));
    (symbol & !blank) | (b'.' & blank)
}

/// A digit in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Candidate {
    /// The cell, numbered from 0 row by row.
    pub cell: usize,
    /// The digit, from 1.
    pub digit: u8,
}

/// A cell's name, such as `r1c9` for the top right of 9x9.
pub fn cell_name(size: usize, cell: usize) -> String {
    format!("r{}c{}", cell / size + 1, cell % size + 1)
}
