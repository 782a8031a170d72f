//! A table with a header: finding columns by their headings, and naming a cell by its row and column.

use std::fmt::Display;

use super::{NumberColumn, Row, Table, column_letters, heading_words, is_one_of};
use crate::Cost;
use crate::format::Diagnostic;
use crate::format::diagnostic::quoted_list;
use crate::format::names::suggest;

/// A table whose header is known.
pub(crate) struct Headed<'a> {
    pub table: Table<'a>,
    pub header: Row<'a>,
    /// The number of rows up to and including the header.
    pub skipped: usize,
    /// The column whose cells name the rows.
    pub names: Option<usize>,
}

/// The columns that have this heading. If none has it exactly, letter case, punctuation and a unit don't count.
pub(crate) fn columns_headed(header: &Row<'_>, heading: &str) -> Vec<usize> {
    let with = |is_it: &dyn Fn(&str) -> bool| header.filled().filter(|cell| is_it(cell.1)).map(|cell| cell.0).collect();
    let (exact, words): (Vec<usize>, _) = (with(&|cell| cell == heading.trim()), heading_words(heading));
    if exact.is_empty() && !words.is_empty() { with(&|cell| heading_words(cell) == words) } else { exact }
}

impl<'a> Headed<'a> {
    /// The rows below the header.
    pub fn body(&self) -> impl Iterator<Item = Result<Row<'a>, Diagnostic>> + use<'a> {
        self.table.rows().skip(self.skipped)
    }

    /// The one column with a heading that the user gave.
    pub fn column(&self, heading: &str) -> Result<usize, Diagnostic> {
        match columns_headed(&self.header, heading)[..] {
            [column] => Ok(column),
            [_, second, ..] => Err(self.table.at(&self.header, second, format!("two columns are headed `{heading}`"))),
            [] => {
                let headings = || self.header.filled().map(|(_, cell)| cell);
                let help = suggest(heading, headings().map(String::from))
                    .unwrap_or_else(|| format!("the headings are {}", quoted_list(headings())));
                Err(self.table.text.at(self.header.place, format!("no column is headed `{heading}`")).with_help(help))
            }
        }
    }

    /// The column of costs: the one with the `given` heading, or else the one headed `cost`.
    pub fn cost_column(&self, given: Option<&str>) -> Result<Option<usize>, Diagnostic> {
        if let Some(heading) = given {
            return self.column(heading).map(Some);
        }
        let is_cost = |cell: &str| {
            cell.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("cost"))
                && matches!(&heading_words(cell)[..], [word] if is_one_of(word, &["cost", "costs"]))
        };
        let mut costs = self.header.filled().filter(|(_, cell)| is_cost(cell)).map(|(column, _)| column);
        match (costs.next(), costs.next()) {
            (_, Some(second)) => Err(self.table.at(&self.header, second, "this is a second column of costs")),
            (first, None) => Ok(first),
        }
    }

    /// The number in a cell. `numbers` has seen its column, and `what` says what the cell is, as in `a price`.
    pub fn number(&self, row: &Row<'a>, column: usize, numbers: &NumberColumn, what: &str) -> Result<Cost, Diagnostic> {
        let located = |(why, help): (String, _)| Diagnostic {
            help,
            ..self.bad_cell(row, column, why.replacen("a cost", what, 1))
        };
        numbers.read(self.table.value(row, column)?).map_err(located)
    }

    /// The row's name, which may be empty.
    pub fn name<'r>(&self, row: &'r Row<'_>) -> &'r str {
        self.names.map_or("", |column| row.cell(column))
    }

    /// An error about a cell, which names its row and column.
    pub fn bad_cell(&self, row: &Row<'a>, column: usize, why: impl Display) -> Diagnostic {
        let quoted = |name: &str| if name.is_empty() { String::new() } else { format!(" (`{name}`)") };
        let (name, heading) = (quoted(self.name(row)), quoted(self.header.cell(column)));
        let line = self.table.at(row, column, "").line;
        self.table.at(row, column, format!("row {line}{name}, column {}{heading}: {why}", column_letters(column)))
    }
}

/// Whether a row with this name is likely to hold the sums of the columns.
pub(crate) fn names_a_total(name: &str) -> bool {
    is_one_of(name.trim_end_matches(':'), &["total", "totals", "grand total", "sum"])
}
