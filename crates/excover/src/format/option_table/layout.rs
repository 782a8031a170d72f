//! Finding the separator, the header, and the columns of names and costs in a table of options.

use std::cmp::Reverse;
use std::fmt::Display;

use crate::format::table::{Row, SAMPLE, Separator, Table, column_letters, heading_words, is_one_of, whole_number};
use crate::format::{Diagnostic, Text};

const NAME_HEADINGS: [&str; 5] = ["option", "options", "name", "names", "id"];

/// Where the parts of a table of options stand.
pub(super) struct Layout<'a> {
    pub table: Table<'a>,
    pub header: Row<'a>,
    /// The number of rows up to and including the header.
    skipped: usize,
    /// The column that says `min` and `max`, and whether it holds names.
    pub label: usize,
    named: bool,
    pub cost: Option<usize>,
}

/// Whether a cell says that its option has its item, if it says either.
pub(super) fn mark(cell: &str) -> Option<bool> {
    match cell.as_bytes() {
        b"1" | b"x" | b"X" | b"1.0" => Some(true),
        b"" | b"0" | b"0.0" => Some(false),
        [b'0' | b'1', b'.' | b',', ..] => whole_number(cell).filter(|&number| number <= 1).map(|number| number == 1),
        _ => None,
    }
}

/// Which bound a row gives, 0 for `min` and 1 for `max`, if its `label` cell says so. With an `x` in it, it is an option
/// for someone of that name.
fn bound_of(row: &Row<'_>, label: usize) -> Option<usize> {
    let bound = [["min", "minimum"], ["max", "maximum"]].iter().position(|words| is_one_of(row.cell(label), words))?;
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

/// `cost` or `costs`, perhaps with its unit in brackets or a currency sign.
fn is_cost_heading(cell: &str) -> bool {
    cell.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("cost"))
        && matches!(&heading_words(cell)[..], [word] if is_one_of(word, &["cost", "costs"]))
}

impl<'a> Layout<'a> {
    /// The separator is the one that yields the most marks, or else the most cells, or else the `usual` one.
    pub fn find(text: Text<'a>, usual: Separator, has_header: Option<bool>) -> Result<Self, Diagnostic> {
        let merit = |rows: &[Row<'_>]| (rows.iter().map(marks).sum(), rows.iter().map(Row::width).sum());
        let separators = Separator::SAVED.into_iter().chain([usual]);
        let table = Table::new(text, usual)?.with_best_separator::<(usize, usize)>(separators, merit);
        let rows = table.rows().take(2 * SAMPLE).collect::<Result<Vec<_>, _>>()?;
        let place = find_header(&rows).ok_or_else(|| text.at_start("the table is empty"))?;
        let (header, body) = (rows[place].clone(), &rows[place + 1..]);
        let costs: Vec<usize> = header.filled().filter(|(_, cell)| is_cost_heading(cell)).map(|(at, _)| at).collect();
        if let [_, second, ..] = costs[..] {
            return Err(table.at(&header, second, "this is a second column of costs"));
        }
        let first = rows[place..].iter().filter_map(|row| Some(row.filled().next()?.0)).min().unwrap_or(0);
        let mut layout =
            Self { table, header, skipped: place + 1, label: first, named: false, cost: costs.first().copied() };
        if let Some(names) = layout.find_names(body) {
            layout.label = names;
            layout.named = true;
        }
        layout.check_header(has_header)?;
        Ok(layout)
    }

    /// The column of names: the first if its heading or its cells say so, or else another if both do.
    fn find_names(&self, rows: &[Row<'a>]) -> Option<usize> {
        let has_words = |column| {
            2 * rows.iter().filter(|row| mark(row.cell(column)).is_none()).count() > rows.len()
                || rows.iter().any(|row| bound_of(row, column).is_some())
        };
        let is_headed = |column| is_one_of(self.header.cell(column), &NAME_HEADINGS);
        let first = self.label;
        if self.cost != Some(first) && (has_words(first) || is_headed(first) || self.header.cell(first).is_empty()) {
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
        let is_headed = self.cost.is_some() || is_one_of(self.name(&self.header), &NAME_HEADINGS);
        let could_be_option =
            !is_headed && self.header.width() > 1 && self.items().all(|(_, cell)| mark(cell).is_some());
        if has_header.map_or(could_be_option, |has_header| !has_header) {
            let help = "if this row does, say so with `--header yes`; for bare zeros and ones, use `--format matrix`";
            return error("a table starts with a row that names its items", help);
        }
        Ok(())
    }

    /// The rows below the header.
    pub fn body(&self) -> impl Iterator<Item = Result<Row<'a>, Diagnostic>> + use<'a> {
        self.table.rows().skip(self.skipped)
    }

    pub fn holds_marks(&self, column: usize) -> bool {
        Some(column) != self.cost && !(self.named && column == self.label)
    }

    /// The column and the name of each item.
    pub fn items(&self) -> impl Iterator<Item = (usize, &str)> {
        self.header.filled().filter(|&(column, _)| self.holds_marks(column))
    }

    /// The row's name, which may be empty.
    pub fn name<'r>(&self, row: &'r Row<'_>) -> &'r str {
        if self.named { row.cell(self.label) } else { "" }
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

    /// An error about a cell, which names its row and column.
    pub fn bad_cell(&self, row: &Row<'a>, column: usize, why: impl Display) -> Diagnostic {
        let quoted = |name: &str| if name.is_empty() { String::new() } else { format!(" (`{name}`)") };
        let (name, heading) = (quoted(self.name(row)), quoted(self.header.cell(column)));
        let line = self.table.at(row, column, "").line;
        self.table.at(row, column, format!("row {line}{name}, column {}{heading}: {why}", column_letters(column)))
    }
}
