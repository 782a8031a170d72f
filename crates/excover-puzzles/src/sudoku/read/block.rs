//! Rows of one width that follow each other, and the puzzles they make.
//!
//! Most rows make a puzzle as soon as there are enough. Three kinds must wait for the end of their block: lines of 16,
//! which may be 4x4 puzzles; rows of a table, where an empty one may be part of a grid or lie between two; and rows
//! among lines of dashes, which may be borders or rows of blanks.

use super::line::{BLANK, GridRow, MINUS_ONE, is_allowed};
use super::mistakes::wrong_row_length;
use super::{Entry, ReadError, samurai, symbols};
use crate::sudoku::{BoxShape, Rules};

/// The most rows that are held back, which bounds the memory. It is a whole number of grids of every usual size, and of
/// 9x9 grids with an empty row after each.
pub(super) const MOST_ROWS: usize = 16 * 9 * 25 * 7;

#[derive(Default)]
pub(super) struct Block {
    /// The line number and the symbols of each row.
    rows: Vec<(u64, Vec<u8>)>,
    in_table: bool,
    /// The indices of the rows that are nothing but dashes, and whether some other row has `-` for a blank.
    dash_lines: Vec<usize>,
    has_dashes: bool,
    /// Whether some symbol could not be in a 4x4 puzzle.
    beyond_four: bool,
    /// The number of rows before each empty line.
    gaps: Vec<usize>,
    /// Whether the rows are those of a samurai whose gaps are left out.
    lacks_gaps: bool,
}

fn is_empty((_, symbols): &(u64, Vec<u8>)) -> bool {
    symbols.iter().all(|&symbol| symbol == BLANK)
}

impl Block {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The width of the rows, once there is one that can't be a border.
    pub fn width(&self) -> Option<usize> {
        self.rows.first().map(|(_, symbols)| symbols.len()).filter(|_| self.sure_rows() > 0)
    }

    /// The number of rows that can't be borders.
    fn sure_rows(&self) -> usize {
        self.rows.len() - self.dash_lines.len()
    }

    pub fn fits(&self, row: &GridRow) -> bool {
        self.rows.first().is_some_and(|(_, symbols)| symbols.len() == row.symbols.len())
    }

    /// Writes out the gaps of a samurai in a row that leaves them out. The seventh row is the first without a gap, and
    /// shows that the six before it are a samurai's.
    pub fn fill_samurai_gaps(&mut self, row: &mut GridRow) {
        if row.may_be_border || !self.dash_lines.is_empty() {
            return;
        }
        if (self.rows.len(), self.width(), row.symbols.len()) == (6, Some(samurai::SHORT_ROWS[0]), samurai::SIZE) {
            for (_, symbols) in &mut self.rows {
                *symbols = samurai::with_gaps(0, symbols).unwrap_or_default();
            }
            self.lacks_gaps = true;
        }
        if let Some(whole) = samurai::with_gaps(self.rows.len(), &row.symbols).filter(|_| self.lacks_gaps) {
            row.symbols = whole;
        }
    }

    /// Ends the block, if its rows can be the first of a grid of pencil marks that goes on at `line`. Returns where that
    /// grid starts, and its cells so far.
    pub fn take_as_marks(&mut self, line: u64) -> Option<(u64, Vec<u32>)> {
        if self.width().is_some_and(|width| width != 9 || self.sure_rows() >= 9) {
            return None;
        }
        let rows =
            || self.rows.iter().enumerate().filter(|(index, _)| !self.dash_lines.contains(index)).map(|(_, row)| row);
        let marks = rows().flat_map(|(_, symbols)| symbols).map(|symbol| match symbol {
            b'1'..=b'9' => Some(1 << (symbol - b'1')),
            &BLANK | b'0' => Some(0x1ff),
            _ => None,
        });
        let start = (rows().next().map_or(line, |(first, _)| *first), marks.collect::<Option<_>>()?);
        *self = Self::default();
        Some(start)
    }

    pub fn push(&mut self, line: u64, row: GridRow) {
        self.in_table |= row.in_table;
        if row.may_be_border {
            self.dash_lines.push(self.rows.len());
        } else {
            self.has_dashes |= row.has_dashes;
        }
        self.beyond_four |=
            row.symbols.iter().any(|symbol| !matches!(symbol, &(BLANK | MINUS_ONE) | b'0'..=b'4' | b'X'));
        self.rows.push((line, row.symbols));
    }

    pub fn note_gap(&mut self) {
        if !self.rows.is_empty() && self.gaps.last() != Some(&self.rows.len()) {
            self.gaps.push(self.rows.len());
        }
    }

    fn may_be_small_puzzles(&self, size: Option<usize>) -> bool {
        size.is_none() && self.width() == Some(16) && !self.beyond_four
    }

    /// Whether later rows can make no difference to these.
    pub fn is_settled(&self, size: Option<usize>) -> bool {
        let has_doubtful_dashes = self.has_dashes && !self.dash_lines.is_empty();
        let waits = self.in_table || has_doubtful_dashes || self.may_be_small_puzzles(size);
        self.rows.len() >= MOST_ROWS || (!waits && self.width().is_some_and(|width| self.sure_rows() >= width))
    }

    /// The puzzles of the block. If a line of another width ended the block, `next` is that line's number and width.
    pub fn finish(mut self, size: Option<usize>, next: Option<(u64, usize)>) -> Result<Vec<Entry>, ReadError> {
        self.drop_borders(size)?;
        let Some(width) = self.width() else { return Ok(Vec::new()) };
        let count = self.rows.len();
        if self.in_table && count != width && self.rows.iter().all(is_empty) {
            return Ok(Vec::new());
        }
        // A short number above larger puzzles is their count or serial number.
        let is_number = count == 1 && width <= 6 && self.rows[0].1.iter().all(u8::is_ascii_digit);
        if is_number && next.is_some_and(|(_, cells)| cells >= 9) {
            return Ok(Vec::new());
        }
        if self.may_be_small_puzzles(size) {
            return self.small_or_large();
        }
        if self.in_table {
            self.trim_table(size);
        }
        self.grids(size, next)
    }

    /// Decides which lines of dashes are borders, by which reading makes whole grids, and drops those.
    fn drop_borders(&mut self, size: Option<usize>) -> Result<(), ReadError> {
        let dash_lines = std::mem::take(&mut self.dash_lines);
        let Some(&first) = dash_lines.first() else { return Ok(()) };
        let (width, count) = (self.rows[0].1.len(), self.rows.len());
        let is_dashes = |row: &usize| dash_lines.binary_search(row).is_ok();
        let without: Vec<_> = (0..count).filter(|row| !is_dashes(row)).collect();
        let is_whole = |rows: &[usize]| rows.len().is_multiple_of(width);
        let may_be_small = size.is_none() && width == 16 && !self.beyond_four;

        // There are three readings. In `without` all dashes are borders, and in `all` they are all rows. In `within`,
        // those between grids are borders and those within a grid are rows.
        let (all, mut within): (Vec<_>, Vec<_>) = ((0..count).collect(), Vec::new());
        for row in 0..count {
            if !is_dashes(&row) || !is_whole(&within) {
                within.push(row);
            }
        }
        // With dashes above it and as its last row, a grid could as well start a line earlier.
        let could_shift = |grid: &[usize]| grid[0] > 0 && is_dashes(&(grid[0] - 1)) && is_dashes(&grid[grid.len() - 1]);
        let keep = match (is_whole(&without), is_whole(&all), is_whole(&within)) {
            (_, true, _) if without.is_empty() && count == width => all,
            (true, ..) if !self.has_dashes || without.is_empty() => without,
            _ if may_be_small && self.has_dashes => all,
            _ if may_be_small => without,
            (true, false, _) if !is_whole(&within) || within == without => without,
            (false, true, _) if !is_whole(&within) || within == all => all,
            (false, false, true) if !within.chunks(width).any(could_shift) => within,
            // No reading makes whole grids, and the error will count the rows.
            (false, false, false) if self.has_dashes => within,
            (false, false, false) => without,
            _ => {
                let why = "there is no telling which lines of dashes are borders, and which are rows of blanks: write `.` for a blank";
                return Err(ReadError::at(self.rows[first].0, why.into()));
            }
        };
        self.gaps.iter_mut().for_each(|gap| *gap = keep.partition_point(|row| row < gap));
        self.gaps.dedup();
        self.rows = keep.into_iter().map(|row| std::mem::take(&mut self.rows[row])).collect();
        Ok(())
    }

    /// Reads lines of 16 as 4x4 puzzles, or as rows of 16x16 if only that makes valid puzzles.
    fn small_or_large(&self) -> Result<Vec<Entry>, ReadError> {
        let small = self.rows.iter().map(|(line, symbols)| symbols::entry(symbols, 4, |_| *line));
        let small = small.collect::<Result<Vec<_>, _>>()?;
        let Ok(large) = self.grids(None, None) else { return Ok(small) };
        let are_valid = |entries: &[Entry], size: usize| {
            Rules::classic(size).is_ok_and(|rules| {
                entries.iter().all(|entry| rules.clashes(&entry.grid).is_ok_and(|all| all.is_empty()))
            })
        };
        match (are_valid(&small, 4), are_valid(&large, 16)) {
            (true, false) => Ok(small),
            (false, true) => Ok(large),
            _ => Err(ReadError::AmbiguousSize { line: self.rows[0].0 }),
        }
    }

    /// Drops the empty rows and columns of a table that can't be part of its grids.
    fn trim_table(&mut self, size: Option<usize>) {
        let (width, count) = (self.rows[0].1.len(), self.rows.len());
        let is_unused = |column: &usize| self.rows.iter().all(|(_, symbols)| symbols[*column] == BLANK);
        let (left, right) = ((0..width).take_while(is_unused).count(), (0..width).rev().take_while(is_unused).count());
        // With a margin on both sides there is no telling where the grid lies, unless it fills the space between.
        let mut spans = vec![0..width - right, left..width, left..(width - right).max(left), 0..width];
        spans.splice(1..1, (width - right..width).map(|end| 0..end).filter(|_| left == 0));
        spans.retain(|span| {
            let is_sure =
                left == 0 || right == 0 || span.len() == width || span.len() == width.saturating_sub(left + right);
            is_sure && size.map_or(BoxShape::usual(span.len()).is_some(), |size| size == span.len())
        });
        // Margins are assumed only where the rows can't be read without, or make several 9x9 grids.
        spans.sort_by_key(|span| (span.len() != 9 || count == width, span.len() != width));
        for span in spans {
            if let Some(keep) = self.rows_of_grids(span.len()) {
                self.rows =
                    keep.into_iter().map(|row| (self.rows[row].0, self.rows[row].1[span.clone()].to_vec())).collect();
                self.gaps.retain(|_| self.rows.len() == count);
                return;
            }
        }
    }

    /// The rows of a table that belong to grids of a size, if that is certain.
    fn rows_of_grids(&self, size: usize) -> Option<Vec<usize>> {
        let (count, empty) = (self.rows.len(), |row: usize| is_empty(&self.rows[row]));
        let is_parted = (count + 1) % (size + 1) <= 1
            && (size..count).step_by(size + 1).all(empty)
            && (count > size + 1 || !empty(0));
        let filled: Vec<_> = (0..count).filter(|&row| !empty(row)).collect();
        let end = filled.last().map_or(0, |last| last + 1).next_multiple_of(size);
        if is_parted {
            Some((0..count).filter(|row| row % (size + 1) != size).collect())
        } else if count == size || count.is_multiple_of(size) && count - end < size {
            Some((0..count).collect())
        } else if filled.chunk_by(|a, b| a + 1 == *b).all(|run| run.len().is_multiple_of(size)) && !filled.is_empty() {
            Some(filled)
        } else {
            (end == size && end <= count && !empty(0)).then(|| (0..end).collect())
        }
    }

    fn grids(&self, size: Option<usize>, next: Option<(u64, usize)>) -> Result<Vec<Entry>, ReadError> {
        let (first, width) = (self.rows[0].0, self.rows[0].1.len());
        if !is_allowed(width, size) {
            return Err(ReadError::at(first, wrong_row_length(width, size.unwrap_or(9))));
        }
        let read = |(index, rows): (usize, &[(u64, Vec<u8>)])| {
            // Empty lines may set bands apart, but only evenly: otherwise a short grid would borrow from the next.
            let gaps = self.gaps.iter().filter_map(|gap| gap.checked_sub(index * width));
            let mut gaps = gaps.filter(|gap| (1..rows.len()).contains(gap));
            let band = gaps.clone().next().unwrap_or(width);
            let uneven = gaps.find(|gap| !gap.is_multiple_of(band) || !width.is_multiple_of(band));
            let (start, count) = (rows[0].0, uneven.unwrap_or(rows.len()));
            if count == width {
                let symbols: Vec<u8> = rows.iter().flat_map(|(_, symbols)| symbols).copied().collect();
                return symbols::entry(&symbols, width, |row| rows[row].0);
            }
            let (line, why) = match next.filter(|_| uneven.is_none()) {
                Some((line, cells)) if count == 1 => (start, format!("{width} cells, but line {line} has {cells}")),
                Some((line, cells)) => (line, format!("{cells} cells, but the rows from line {start} on have {width}")),
                None if self.in_table && self.rows.iter().any(is_empty) => {
                    let all = self.rows.len();
                    (first, format!("{all} rows of {width} cells, and no telling which empty rows are part of a grid"))
                }
                None => {
                    let rows = if count == 1 { "row" } else { "rows" };
                    (start, format!("the grid that starts here has {count} {rows} of {width} cells, and needs {width}"))
                }
            };
            Err(ReadError::at(line, why))
        };
        self.rows.chunks(width).enumerate().map(read).collect()
    }
}
