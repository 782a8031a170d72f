//! Finding the separator, the header, and the columns of names and costs in a table of options.

use std::cmp::Reverse;
use std::ops::Deref;

use crate::format::option_cells::{OptionCells, mark, repeats_column};
use crate::format::table::{Headed, Row, SAMPLE, Separator, Table, is_one_of};
use crate::format::{Diagnostic, TableOptions};

const NAME_HEADINGS: [&str; 5] = ["option", "options", "name", "names", "id"];

/// The names of the rows that are no options. The bounds come first, and their prices follow in the same order.
const BOUND_NAMES: [&[&str]; 4] = [&["min", "minimum"], &["max", "maximum"], &["price under"], &["price over"]];

/// Where the parts of a table of options stand.
pub(super) struct Layout<'a> {
    headed: Headed<'a>,
    /// The column that says `min` and `max`.
    pub label: usize,
    pub cells: OptionCells,
}

impl<'a> Deref for Layout<'a> {
    type Target = Headed<'a>;

    fn deref(&self) -> &Headed<'a> {
        &self.headed
    }
}

/// The index among the [`BOUND_NAMES`] of a row's `label` cell. With an `x` in it, the row is an option for someone of
/// that name.
fn bound_of(row: &Row<'_>, label: usize) -> Option<usize> {
    let bound = BOUND_NAMES.iter().position(|words| is_one_of(row.cell(label), words))?;
    row.filled().all(|(_, cell)| !is_one_of(cell, &["x"])).then_some(bound)
}

fn marks(row: &Row<'_>) -> usize {
    row.filled().filter(|(_, cell)| mark(cell).is_some()).count()
}

/// The index of the header, which is the fullest row above the first row of marks. The others there are titles.
fn find_header(rows: &[Row<'_>]) -> Option<usize> {
    let is_data = |row: &Row<'_>| {
        let marks = marks(row);
        marks > 0 && 2 * marks + 1 >= row.filled().count() || row.filled().any(|(at, _)| bound_of(row, at).is_some())
    };
    let above = rows.iter().take(SAMPLE).enumerate().take_while(|(place, row)| *place == 0 || !is_data(row));
    // The first column needs no heading.
    let fullness = |row: &Row<'_>| row.filled().filter(|&(column, _)| column > 0).count();
    above.min_by_key(|(_, row)| Reverse(fullness(row))).map(|(place, _)| place)
}

impl<'a> Layout<'a> {
    /// The separator is the one that yields the most marks, or else the most cells, or else the table's own.
    pub fn find(table: Table<'a>, options: &TableOptions) -> Result<Self, Diagnostic> {
        let merit = |rows: &[Row<'_>]| (rows.iter().map(marks).sum(), rows.iter().map(Row::width).sum());
        let separators = Separator::SAVED.into_iter().chain([table.separator]);
        let table = table.with_best_separator::<(usize, usize)>(separators, merit);
        let rows = table.rows().take(2 * SAMPLE).collect::<Result<Vec<_>, _>>()?;
        let place = find_header(&rows).ok_or_else(|| table.text.at_start("the table is empty"))?;
        let headed = Headed { table, header: rows[place].clone(), skipped: place + 1, names: None };
        let repeats = options.repeats.as_deref().map(|heading| headed.column(heading)).transpose()?;
        let cost = headed.cost_column(options.cost.as_deref())?;
        let cells = OptionCells::new(&headed, cost, repeats, options.reading.decimal);
        let first = rows[place..].iter().filter_map(|row| Some(row.filled().next()?.0)).min().unwrap_or(0);
        let mut layout = Self { headed, label: first, cells };
        layout.headed.names = layout.find_names(&rows[place + 1..]);
        layout.label = layout.names.unwrap_or(first);
        layout.cells.repeats = repeats.or_else(|| layout.find_repeats());
        layout.check_header(options.reading.header)?;
        Ok(layout)
    }

    /// The column headed `repeats`, unless it could be an item of that name, which has only marks or has bounds.
    fn find_repeats(&self) -> Option<usize> {
        let column = repeats_column(&self.header).filter(|&column| self.holds_marks(column))?;
        let rows = || self.body().map_while(Result::ok);
        let has_bounds = rows().any(|row| self.bound_of(&row).is_some() && !row.cell(column).is_empty());
        (!has_bounds && rows().any(|row| mark(row.cell(column)).is_none())).then_some(column)
    }

    /// The column of names: the first if its heading or its cells say so, or else another if both do.
    fn find_names(&self, rows: &[Row<'a>]) -> Option<usize> {
        let has_words = |column| {
            2 * rows.iter().filter(|row| mark(row.cell(column)).is_none()).count() > rows.len()
                || rows.iter().any(|row| bound_of(row, column).is_some())
        };
        let is_headed = |column| is_one_of(self.header.cell(column), &NAME_HEADINGS);
        let first = self.label;
        if !self.cells.has_column(first) && (has_words(first) || is_headed(first) || self.header.cell(first).is_empty())
        {
            return Some(first);
        }
        self.header.filled().map(|(column, _)| column).find(|&column| is_headed(column) && has_words(column))
    }

    fn check_header(&self, has_header: Option<bool>) -> Result<(), Diagnostic> {
        let error = |message, help| Err(self.table.text.at(self.header.place, message).with_help(help));
        if self.items().next().is_none() {
            return error(
                "this row names no item",
                "give each item a column, with commas, semicolons or tabs between them",
            );
        }
        let is_headed = self.cells.cost.is_some() || is_one_of(self.name(&self.header), &NAME_HEADINGS);
        let could_be_option =
            !is_headed && self.header.width() > 1 && self.items().all(|(_, cell)| mark(cell).is_some());
        if has_header.map_or(could_be_option, |has_header| !has_header) {
            let help = "if this row does, say so with `--header yes`; for bare zeros and ones, use `--format matrix`";
            return error("a table starts with a row that names its items", help);
        }
        Ok(())
    }

    pub fn holds_marks(&self, column: usize) -> bool {
        !self.cells.has_column(column) && self.names != Some(column)
    }

    /// The column and the name of each item.
    pub fn items(&self) -> impl Iterator<Item = (usize, &str)> {
        self.header.filled().filter(|&(column, _)| self.holds_marks(column))
    }

    pub fn bound_of(&self, row: &Row<'_>) -> Option<usize> {
        bound_of(row, self.label).filter(|_| !self.holds_marks(self.label))
    }

    /// Refuses a row with a cell in a column that has no heading.
    pub fn check_headed(&self, row: &Row<'a>) -> Result<(), Diagnostic> {
        match row.filled().find(|&(column, _)| self.holds_marks(column) && self.header.cell(column).is_empty()) {
            Some((column, _)) => Err(self
                .bad_cell(row, column, "this cell has no heading")
                .with_help("name its item in the header, or quote a name or a cost that has the separator in it")),
            None => Ok(()),
        }
    }
}
