//! Tables with a puzzle in each row, beside other fields such as its number, its solution or its rating.
//!
//! The first puzzle shows which column they are in. From then on, and back to the header, a row whose cell in that
//! column is no puzzle is an error: passing it over would put every later answer beside the wrong row.

use excover::format::table::{Row, Separator, is_number};

use super::ReadError;
use super::cells::{RowReaders, is_missing, names_puzzles, names_solutions};
use super::line::{BLANK, Line, LineContext, is_comment, is_separator};
use super::mistakes::not_a_puzzle;

/// The most lines of text above a puzzle that are kept, to find a header among them.
const MOST_TITLES: usize = 1000;

/// Where a table has its puzzles.
struct Layout {
    separator: Separator,
    column: usize,
    /// The other columns that hold grids, which never stand in for a missing puzzle.
    solutions: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Records {
    layout: Option<Layout>,
    /// The lines of text since the last cells, with their numbers.
    titles: Vec<(u64, String)>,
    /// Whether the text began with the header of a table that has just the column of puzzles.
    has_one_column: bool,
}

/// The symbols of a line that is a whole puzzle, or may turn out to be one of 4x4.
fn whole_puzzle(line: &Line) -> Option<&[u8]> {
    match line {
        Line::Puzzle(symbols, _) => Some(symbols),
        Line::Row(row) if row.symbols.len() == 16 && !row.in_table => Some(&row.symbols),
        _ => None,
    }
}

/// Classifies a cell. One that is too short for a puzzle counts as a title.
fn read_cell(context: LineContext, readers: &mut RowReaders, cell: &str) -> Line {
    if cell.len() < 16 { Line::Title } else { context.classify(readers, cell) }
}

fn missing(line: u64, row: &Row, column: usize) -> ReadError {
    let why = not_a_puzzle(row.cell(column));
    ReadError::at(line, format!("in column {}, {why}; to pass over the row, start it with `# `", column + 1))
}

impl Records {
    /// The separator of the table that is being read, unless that is spaces, between which quotes mean nothing.
    pub fn separator(&self) -> Option<Separator> {
        self.layout.as_ref().map(|layout| layout.separator).filter(|&separator| separator != Separator::SPACES)
    }

    /// Whether a line that starts with a puzzle, followed by this byte, can be read as that puzzle without a change of
    /// state here.
    #[inline]
    pub fn expects(&self, after_puzzle: u8) -> bool {
        let is_first = |layout: &Layout| layout.column == 0 && layout.separator.0 == after_puzzle;
        self.titles.is_empty() && (matches!(after_puzzle, b'\n' | b'\r') || self.layout.as_ref().is_some_and(is_first))
    }

    /// Says what a line is, given the table that it may belong to.
    pub fn classify(
        &mut self,
        context: LineContext,
        readers: &mut RowReaders,
        line: u64,
        text: &str,
    ) -> Result<Line, ReadError> {
        let row = match &self.layout {
            Some(layout) if !is_comment(text) => readers.cut(layout.separator, text).ok(),
            _ => None,
        };
        let known = self.layout.take();
        let row = row.filter(|row| !row.is_blank()).zip(known.as_ref());
        if let Some((row, layout)) = row.as_ref().filter(|_| self.titles.is_empty()) {
            let cell = row.cell(layout.column);
            let read = read_cell(context, readers, cell);
            // Between spaces, a cell may be a whole row of another table.
            let is_exact = |symbols: &[u8]| layout.separator != Separator::SPACES || symbols.len() == cell.len();
            let is_alone = |symbols: &[u8]| symbols.len() > 16 || row.width() < 16;
            if whole_puzzle(&read).is_some_and(|symbols| is_exact(symbols) && is_alone(symbols)) {
                self.layout = known;
                return Ok(read);
            }
        }

        let mut read = context.classify(readers, text);
        self.check_one_column(line, text, &read)?;
        let found = match whole_puzzle(&read).map(<[u8]>::len) {
            Some(cells) => self.find_layout(context, readers, line, text, cells)?,
            None => None,
        };
        if let Some((row, layout)) = &row {
            let is_missing = match (&read, &found) {
                (_, Some((new, _))) => {
                    self.titles.is_empty()
                        && new.separator == layout.separator
                        && layout.solutions.contains(&new.column)
                }
                (Line::Title | Line::Decoration, None) => layout.lacks_puzzle(row),
                _ => false,
            };
            if is_missing {
                return Err(missing(line, row, layout.column));
            }
        }
        self.layout = known;
        match &read {
            Line::Title => self.note_title(readers, line, text),
            Line::Puzzle(..) | Line::Row(_) => self.titles.clear(),
            _ => {}
        }
        if let Some((layout, puzzle)) = found {
            self.layout = Some(layout);
            read = puzzle;
        } else if matches!(&read, Line::Row(row) if row.symbols.iter().any(|&symbol| symbol != BLANK)) {
            self.layout = None;
        }
        Ok(read)
    }

    /// Refuses a lone word, such as `TBD`, below the lone heading `puzzle`.
    fn check_one_column(&mut self, line: u64, text: &str, read: &Line) -> Result<(), ReadError> {
        let cell = text.trim().trim_matches('"');
        let is_word = !cell.contains(is_separator) && !is_comment(text);
        if line == 1 {
            // `Sudoku` or `Puzzles` is more likely a title.
            self.has_one_column = is_word && names_puzzles(cell) && (cell == "Puzzle" || cell == cell.to_lowercase());
        }
        let is_border = cell.len() > 2 && !cell.contains(char::is_alphanumeric);
        match read {
            Line::Row(row) if !row.may_be_border && whole_puzzle(read).is_none() => self.has_one_column = false,
            Line::Title | Line::Decoration
                if self.has_one_column && is_word && !is_border && !names_puzzles(cell) && !names_solutions(cell) =>
            {
                let why = format!("{}; to pass over the row, start it with `# `", not_a_puzzle(cell));
                return Err(ReadError::at(line, why));
            }
            _ => {}
        }
        Ok(())
    }

    fn note_title(&mut self, readers: &mut RowReaders, line: u64, text: &str) {
        if readers.rows(text).any(|(_, row)| row.cells().any(names_puzzles)) {
            // A new table may start here, and its first puzzle will tell.
            self.layout = None;
        }
        if self.titles.len() < MOST_TITLES {
            self.titles.push((line, text.into()));
        }
    }

    /// The layout of the table that a line with a puzzle of so many `cells` is a row of, if any, and its puzzle.
    fn find_layout(
        &self,
        context: LineContext,
        readers: &mut RowReaders,
        line: u64,
        text: &str,
        cells: usize,
    ) -> Result<Option<(Layout, Line)>, ReadError> {
        let mut rows: Vec<_> = readers.rows(text).collect();
        if text.trim().contains(' ') {
            rows.extend(readers.cut(Separator::SPACES, text).ok().map(|row| (Separator::SPACES, row)));
        }
        for (separator, row) in rows {
            let mut grids: Vec<_> =
                row.filled().map(|(column, cell)| (column, read_cell(context, readers, cell))).collect();
            grids.retain(|(_, read)| whole_puzzle(read).is_some_and(|symbols| symbols.len() == cells));
            if grids.is_empty() {
                continue;
            }
            let above: Vec<_> = self
                .titles
                .iter()
                .filter_map(|(line, text)| Some((*line, readers.cut(separator, text).ok()?)))
                .collect();
            let is_header =
                |row: &Row| separator != Separator::SPACES && row.width() > 1 && row.cells().any(names_puzzles);
            let header = above.iter().rposition(|(_, row)| is_header(row));
            let column = puzzle_column(header.map(|header| &above[header].1), &row, &grids);
            let solutions = grids.iter().map(|(other, _)| *other).filter(|&other| other != column).collect();
            let layout = Layout { separator, column, solutions };

            // Below a header every row is data. Without one, a row is if it says that its puzzle is missing, or if it
            // has a number where this row has one.
            let is_numbered = |other: &Row| other.filled().any(|(at, cell)| is_number(cell) && is_number(row.cell(at)));
            for (line, other) in &above[header.map_or(0, |header| header + 1)..] {
                if layout.lacks_puzzle(other)
                    && (header.is_some() || is_missing(other.cell(column)) || is_numbered(other))
                {
                    return Err(missing(*line, other, column));
                }
            }
            return match grids.into_iter().find(|(other, _)| *other == column) {
                Some((_, puzzle)) => Ok(Some((layout, puzzle))),
                None => Err(missing(line, &row, column)),
            };
        }
        Ok(None)
    }
}

/// The column in which a row should have its puzzle, given the `grids` that it has.
fn puzzle_column(header: Option<&Row>, row: &Row, grids: &[(usize, Line)]) -> usize {
    let (first, symbols) = (grids[0].0, whole_puzzle(&grids[0].1).unwrap_or_default());
    let Some(header) = header else {
        // A full grid after a missing value is the solution of a missing puzzle.
        let is_full = !symbols.iter().any(|symbol| matches!(symbol, &BLANK | b'0'));
        return if is_full && first > 0 && is_missing(row.cell(first - 1)) { first - 1 } else { first };
    };
    let columns = || grids.iter().map(|(column, _)| *column);
    let named = columns().find(|&column| names_puzzles(header.cell(column)));
    let unsolved = columns().find(|&column| !names_solutions(header.cell(column)));
    named.or(unsolved).or_else(|| header.cells().position(names_puzzles)).unwrap_or(first)
}

impl Layout {
    /// Whether a line of text, which has no puzzle, is a row of this table that should have had one.
    fn lacks_puzzle(&self, row: &Row) -> bool {
        if self.separator == Separator::SPACES {
            return is_missing(row.cell(self.column));
        }
        let is_data = row.width() > 1 || (self.column > 0 && is_number(row.cell(0)));
        is_data && !row.is_blank() && !row.cells().any(names_puzzles)
    }
}
