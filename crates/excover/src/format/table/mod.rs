//! The one reader of tables: options, solutions, and the puzzles' edges, cubes and squares all go through it.
//!
//! A [`Sheet`] is a text file or one sheet of a workbook, and an [`OutputSheet`] is written as either.
//! A [`Table`] gives rows of cells, and a [`NumberColumn`] reads a column of numbers as spreadsheets show them. What the
//! rows mean is for the caller. A reader of a stream cuts each line with a [`RowReader`].
//!
//! ```
//! use excover::format::Text;
//! use excover::format::table::{Separator, Table};
//!
//! let table = Table::new(Text::new("Ann, \"Room, first floor\"\r\n,,\r\nBob,,7"), Separator::COMMA)?;
//! let rows = table.rows().collect::<Result<Vec<_>, _>>()?;
//! assert_eq!([rows[0].cell(1), rows[1].cell(1), rows[1].cell(2)], ["Room, first floor", "", "7"]);
//! # Ok::<(), excover::format::Diagnostic>(())
//! ```

mod headed;
mod number;
mod output;
mod row;
mod sheet;
#[cfg(feature = "workbook-input")]
mod workbook;
#[cfg(feature = "workbooks")]
mod xlsx_output;

use std::fmt::Display;

pub(crate) use headed::{Headed, columns_headed, names_a_total};
pub(crate) use number::unambiguous;
pub use number::{NumberColumn, is_number, whole_number};
pub(crate) use output::{BYTE_ORDER_MARK, write_csv_rows};
pub use output::{Cell, OutputSheet, Value, without_apostrophe};
pub use row::{OpenQuote, Row, RowReader, Separator};
pub use sheet::{Sheet, is_workbook};
#[cfg(feature = "workbook-input")]
pub use workbook::Workbook;
#[cfg(feature = "workbooks")]
pub use xlsx_output::write_xlsx;

use super::{Diagnostic, Text};

/// The rows that are looked at to find the separator and the header. Titles above a header are far fewer.
pub const SAMPLE: usize = 100;

/// The most cells of a sheet that is held whole, from A1 to its last row and column. That many take about a gigabyte.
pub(crate) const MOST_CELLS: u64 = 10_000_000;

/// The most rows that spreadsheets open.
#[cfg(feature = "workbooks")]
pub(crate) const MOST_ROWS: usize = 1 << 20;

/// What spreadsheets show in a cell whose formula has failed.
const ERRORS: [&str; 9] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"];

/// A text of rows and cells.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    /// The input, for diagnostics.
    pub text: Text<'a>,
    /// What stands between its cells.
    pub separator: Separator,
    string: &'a str,
    /// Whether it is a workbook's sheet, whose separator is known.
    is_workbook: bool,
}

impl<'a> Table<'a> {
    /// The table in this text, which must be UTF-8.
    pub fn new(text: Text<'a>, separator: Separator) -> Result<Self, Diagnostic> {
        Ok(Self { text, separator, string: text.to_str()?, is_workbook: false })
    }

    /// The same text, cut at another separator. A workbook's sheet keeps its own.
    #[must_use]
    pub fn with_separator(self, separator: Separator) -> Self {
        if self.is_workbook { self } else { Self { separator, ..self } }
    }

    /// The same text with the separator that cuts the most rows into equally many cells. Where all rows fit two
    /// separators, the rarer in ordinary text wins, since the other is then within cells, as in `Ida;1,5`.
    #[must_use]
    pub fn with_even_separator(self) -> Self {
        let even_rows = |rows: &[Row<'_>]| {
            let widths = || rows.iter().map(Row::width).filter(|&width| width > 1);
            widths().map(|width| widths().filter(|&other| other == width).count()).max()
        };
        let separators = [Separator(b'|'), Separator::COMMA, Separator::SEMICOLON, Separator::TAB];
        self.with_best_separator(separators, even_rows)
    }

    /// The same text with the separator whose first rows have the greatest `merit`. Of equals, the last one wins.
    #[must_use]
    pub fn with_best_separator<M: Ord>(
        self,
        separators: impl IntoIterator<Item = Separator>,
        merit: impl Fn(&[Row<'a>]) -> M,
    ) -> Self {
        let tables = separators.into_iter().map(|separator| self.with_separator(separator));
        tables.max_by_key(|table| merit(&table.sample())).unwrap_or(self)
    }

    /// The first rows, up to one that has an error.
    pub fn sample(self) -> Vec<Row<'a>> {
        self.rows().take(SAMPLE).map_while(Result::ok).collect()
    }

    /// The rows that have something in a cell. They end after an error.
    pub fn rows(self) -> impl Iterator<Item = Result<Row<'a>, Diagnostic>> {
        self.all_rows().filter(|row| !row.as_ref().is_ok_and(Row::is_blank))
    }

    /// As [`rows`](Self::rows), but with the rows that hold only separators.
    pub fn all_rows(self) -> impl Iterator<Item = Result<Row<'a>, Diagnostic>> {
        let (mut reader, mut rest) = (RowReader::new(self.separator), self.string);
        std::iter::from_fn(move || {
            while !rest.is_empty() {
                match reader.read(std::mem::take(&mut rest)) {
                    Err(open) => return Some(Err(self.text.at(open.quote, open).with_help(OpenQuote::HELP))),
                    Ok((mut row, after)) => {
                        rest = after;
                        if self.is_workbook && row.place.contains(sheet::LINE_BREAK) {
                            row.replace(sheet::LINE_BREAK, "\n");
                        }
                        // Excel is told the separator by a line such as `sep=;`.
                        let is_hint = matches!(row.place.as_bytes(), [b's', b'e', b'p', b'=', _]);
                        if !is_hint && (row.width() > 1 || row.filled().next().is_some()) {
                            return Some(Ok(row));
                        }
                    }
                }
            }
            None
        })
    }

    /// A diagnostic that points at a cell.
    pub fn at(self, row: &Row<'a>, column: usize, message: impl Display) -> Diagnostic {
        self.text.at(RowReader::new(self.separator).spelling(row, column), message)
    }

    /// A cell, unless it holds a spreadsheet's error such as `#N/A` in place of a value.
    pub fn value<'r>(self, row: &'r Row<'a>, column: usize) -> Result<&'r str, Diagnostic> {
        match row.cell(column) {
            sheet::NO_RESULT => Err(self
                .at(row, column, "the formula in this cell was saved without its result")
                .with_help("open the workbook in a spreadsheet, and save it again")),
            cell if cell.starts_with('#') && ERRORS.contains(&cell) => Err(self
                .at(row, column, format!("this cell holds the error `{cell}`"))
                .with_help("correct its formula, or type a value")),
            cell => Ok(cell),
        }
    }
}

/// A column's letters in a spreadsheet. Column 0 is `A`.
pub fn column_letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", column_letters(column / 26 - 1)) }
}

/// A heading's words in lower case, without a unit in brackets: `Total cost (€)` is `total` and `cost`.
pub fn heading_words(heading: &str) -> Vec<String> {
    let name = heading.split(['(', '[', '（']).next().unwrap_or(heading);
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// Whether a row or a column with this name holds sums, as `Total`, `Subtotal`, `Total hours` and `Ward total` do.
pub fn is_about_totals(name: &str) -> bool {
    let is_total = |word: &String| is_one_of(word, &["total", "totals", "subtotal", "subtotals"]);
    let words = heading_words(name);
    words == ["sum"] || words.first().is_some_and(is_total) || words.last().is_some_and(is_total)
}

/// Whether the cell is one of these words, in any letter case.
pub fn is_one_of(cell: &str, words: &[&str]) -> bool {
    words.iter().any(|word| cell.eq_ignore_ascii_case(word))
}
