//! Reading a spreadsheet: a column per item and a row per option.
//!
//! One column, usually the first, may hold the options' names, one may be headed `cost`, and rows named `min` and `max` give bounds.

mod grid;
mod money;
mod sheet;

use grid::{Grid, Row, SAMPLE, letters, mark};
use money::Hint;
pub(super) use sheet::{SavedSheet, Sheet};

use super::names::{Name, Reading};
use super::text::{Text, to_name};
use super::{Diagnostic, Parsed};
use crate::{Bounds, Cost};

fn is_one_of(cell: &[u8], words: &[&str]) -> bool {
    words.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

/// Which bound a row gives, 0 for `min` and 1 for `max`, if its `label` cell says so. With an `x` in it, it is an option
/// for someone of that name.
fn bound_of(row: &Row<'_>, label: usize) -> Option<usize> {
    let bound = [["min", "minimum"], ["max", "maximum"]].iter().position(|words| is_one_of(row.cell(label), words))?;
    row.filled().all(|(_, cell)| !is_one_of(cell, &["x"])).then_some(bound)
}

/// The place of the header among the rows. Above the first row of marks it is the fullest; the others are titles.
fn find_header(grid: Grid<'_>) -> Option<usize> {
    let is_data = |row: &Row<'_>| {
        let marks = row.filled().filter(|(_, cell)| mark(cell).is_some()).count();
        marks > 0 && 2 * marks + 1 >= row.filled().count() || row.filled().any(|(at, _)| bound_of(row, at).is_some())
    };
    let above = grid.rows().take(SAMPLE).enumerate().take_while(|(place, row)| *place == 0 || !is_data(row));
    // The first column needs no heading.
    let fullness = |row: &Row<'_>| row.filled().filter(|&(column, _)| column > 0).count();
    above.min_by_key(|(_, row)| std::cmp::Reverse(fullness(row))).map(|(place, _)| place)
}

struct Table<'a> {
    grid: Grid<'a>,
    header: Row<'a>,
    /// The rows down to the header.
    skipped: usize,
    /// The column that says `min` and `max`, and whether it holds names.
    label: usize,
    named: bool,
    cost: Option<usize>,
}

pub(super) fn read(text: Text<'_>, separator: u8) -> Result<Parsed, Diagnostic> {
    if text.bytes.starts_with(b"PK\x03\x04") {
        return Err(text.at_start("this is a workbook, not text").with_help("save the sheet as CSV"));
    }
    let table = Table::new(Grid::new(text, separator))?;
    let survey = table.survey()?;
    let mut reading = Reading::new(text);
    table.declare_items(&survey.bounds, &mut reading)?;
    for row in table.body().filter(|row| table.bound_of(row).is_none()) {
        table.read_option(&row, survey.decimal_mark, &mut reading)?;
    }
    let mut parsed = reading.finish();
    if let [None, Some(row)] | [Some(row), None] = &survey.bounds
        && table.items().all(|(column, _)| matches!(row.cell(column), b"" | b"1"))
    {
        let warning = table.grid.at(row, table.label, "this row is read as bounds, though it changes none");
        parsed.warnings.push(warning.with_help("if it is an option, mark its items with `x`"));
    }
    if let Some((row, cost)) = &survey.unpriced
        && parsed.problem.has_costs()
    {
        let warning = table.bad_cell(row, *cost, "this cost is empty, so the option is free");
        parsed.warnings.push(warning.with_help("if that is meant, write 0 in every such cell"));
    }
    Ok(parsed)
}

/// What must be known before the first option is read.
struct Survey<'a> {
    /// The rows `min` and `max`.
    bounds: [Option<Row<'a>>; 2],
    decimal_mark: char,
    /// The first option whose cost is empty, and the column of that.
    unpriced: Option<(Row<'a>, usize)>,
}

impl<'a> Table<'a> {
    fn new(grid: Grid<'a>) -> Result<Self, Diagnostic> {
        let place = find_header(grid).ok_or_else(|| grid.text.at_start("the table is empty"))?;
        let header = grid.rows().nth(place).expect("the header is one of the rows");
        if header.filled().count() > 1 && header.filled().all(|(_, cell)| mark(cell).is_some()) {
            let error = grid.text.at(header.place, "a table starts with a row that names its items");
            return Err(error.with_help("for bare zeros and ones, use `--format matrix`"));
        }
        let costs: Vec<usize> = header.filled().filter(|(_, cell)| is_cost_heading(cell)).map(|(at, _)| at).collect();
        if let [_, second, ..] = costs[..] {
            return Err(grid.at(&header, second, "this is a second column of costs"));
        }
        let starts = grid.rows().skip(place).take(SAMPLE).filter_map(|row| row.filled().next().map(|(at, _)| at));
        let (first, cost) = (starts.min().unwrap_or(0), costs.first().copied());
        let mut table = Self { grid, header, skipped: place + 1, label: first, named: false, cost };
        if let Some(names) = table.find_names() {
            (table.label, table.named) = (names, true);
        }
        if table.items().next().is_none() {
            let error = grid.text.at(table.header.place, "this row names no item");
            return Err(error.with_help("give each item a column, with commas, semicolons or tabs between them"));
        }
        Ok(table)
    }

    /// The column of names: the first if its heading or its cells say so, or else another if both do.
    fn find_names(&self) -> Option<usize> {
        let rows: Vec<Row<'a>> = self.body().take(SAMPLE).collect();
        let has_words = |column| {
            2 * rows.iter().filter(|row| mark(row.cell(column)).is_none()).count() > rows.len()
                || rows.iter().any(|row| bound_of(row, column).is_some())
        };
        let is_headed = |column| is_one_of(self.header.cell(column), &["option", "options", "name", "names", "id"]);
        let first = self.label;
        if self.cost != Some(first) && (has_words(first) || is_headed(first) || self.header.cell(first).is_empty()) {
            return Some(first);
        }
        self.header.filled().map(|(column, _)| column).find(|&column| is_headed(column) && has_words(column))
    }

    fn body(&self) -> impl Iterator<Item = Row<'a>> + use<'a> {
        self.grid.rows().skip(self.skipped)
    }

    fn holds_marks(&self, column: usize) -> bool {
        Some(column) != self.cost && !(self.named && column == self.label)
    }

    /// The items' names, each after its column.
    fn items(&self) -> impl Iterator<Item = (usize, &[u8])> {
        self.header.filled().filter(|&(column, _)| self.holds_marks(column))
    }

    fn bound_of(&self, row: &Row<'_>) -> Option<usize> {
        bound_of(row, self.label).filter(|_| !self.holds_marks(self.label))
    }

    /// An error about a cell, which names its row and column.
    fn bad_cell(&self, row: &Row<'a>, column: usize, why: impl std::fmt::Display) -> Diagnostic {
        let quoted = |name: &[u8]| if name.is_empty() { String::new() } else { format!(" (`{}`)", to_name(name)) };
        let (name, heading) = (if self.named { row.cell(self.label) } else { b"" }, self.header.cell(column));
        let line = self.grid.at(row, column, "").line;
        self.grid.at(
            row,
            column,
            format!("row {line}{}, column {}{}: {why}", quoted(name), letters(column), quoted(heading)),
        )
    }

    fn survey(&self) -> Result<Survey<'a>, Diagnostic> {
        let (mut bounds, mut sure, mut doubt, mut unpriced) = ([None, None], None, None, None);
        // Where a comma separates decimals, a semicolon separates cells.
        let usual = if self.grid.separator == b';' { ',' } else { '.' };
        for row in self.body() {
            if let Some((column, _)) =
                row.filled().find(|&(column, _)| self.holds_marks(column) && self.header.cell(column).is_empty())
            {
                return Err(self
                    .bad_cell(&row, column, "this cell has no heading")
                    .with_help("name its item in the header, or quote a name or a cost that has the separator in it"));
            }
            if let Some(bound) = self.bound_of(&row) {
                if let Some(cost) = self.cost.filter(|&cost| cost != self.label && mark(row.cell(cost)) != Some(false))
                {
                    let error = self.bad_cell(&row, cost, "a row of bounds has no cost");
                    return Err(error.with_help("if the row is an option, mark its items with `x`"));
                }
                if bounds[bound].is_some() {
                    return Err(self.bad_cell(&row, self.label, "there is such a row already"));
                }
                bounds[bound] = Some(row);
            } else if let Some(cost) = self.cost.filter(|&cost| row.cell(cost).is_empty()) {
                unpriced.get_or_insert((row, cost));
            } else if let Some(cost) = self.cost.filter(|_| sure.is_none()) {
                match money::hint(&String::from_utf8_lossy(row.cell(cost))) {
                    Hint::Mark(mark) => sure = Some(mark),
                    Hint::Doubt(mark) if mark != usual && doubt.is_none() => doubt = Some((row, cost)),
                    _ => {}
                }
            }
        }
        if let (None, Some((row, cost))) = (sure, doubt) {
            let why = format!("`{}` may have thousands or decimals", to_name(row.cell(cost)));
            return Err(self.bad_cell(&row, cost, why).with_help("leave the mark out, or add a 0 to the decimals"));
        }
        Ok(Survey { bounds, decimal_mark: sure.unwrap_or(usual), unpriced })
    }

    fn declare_items(&self, rows: &[Option<Row<'a>>; 2], reading: &mut Reading<'a>) -> Result<(), Diagnostic> {
        for (column, name) in self.items() {
            let given = |bound: usize| {
                let row = rows[bound].as_ref().filter(|row| !row.cell(column).is_empty())?;
                let cell = row.cell(column);
                let unlimited = (bound == 1 && is_one_of(cell, &["any"])).then_some(Bounds::UNLIMITED);
                let allowed = ["a whole number", "a whole number or `any`"][bound];
                let error = || self.bad_cell(row, column, format!("a bound is {allowed}, not `{}`", to_name(cell)));
                Some(unlimited.or_else(|| whole_number(cell)).ok_or_else(error))
            };
            let min = given(0).unwrap_or(Ok(1))?;
            let max = given(1).unwrap_or(Ok(min.max(1)))?;
            if let Some(row) = rows[1].as_ref().filter(|_| min > max) {
                let error = self.bad_cell(row, column, format!("the max {max} is below the min {min}"));
                return Err(error.with_help("an empty min is 1"));
            }
            if reading.is_declared(name) {
                return Err(self.grid.at(&self.header, column, format!("two columns are headed `{}`", to_name(name))));
            }
            reading.declare(Name { value: name, place: self.header.place }, Some(Bounds::new(min, max)))?;
        }
        Ok(())
    }

    fn read_option(&self, row: &Row<'a>, decimal_mark: char, reading: &mut Reading<'a>) -> Result<(), Diagnostic> {
        let mut cost = Cost::ZERO;
        if let Some(column) = self.cost {
            let cell = String::from_utf8_lossy(row.cell(column));
            cost = money::parse(&cell, decimal_mark)
                .map_err(|error| match money::hint(&cell) {
                    Hint::Mark(_) => {
                        format!("`{cell}` doesn't go with the costs above, whose decimals follow `{decimal_mark}`")
                    }
                    _ => format!("{error}, not `{cell}`"),
                })
                .map_err(|why| self.bad_cell(row, column, why))?;
        }
        for (column, cell) in row.filled().filter(|&(column, _)| self.holds_marks(column)) {
            let error = || {
                let help = match whole_number(cell) {
                    Some(_) => "an option has an item at most once; bounds go in rows named `min` and `max`",
                    None => "every column is an item, but for one of names and one headed `cost`",
                };
                let why = format!("a cell is 1, x, 0 or empty, not `{}`", to_name(cell));
                self.bad_cell(row, column, why).with_help(help)
            };
            if mark(cell).ok_or_else(error)? {
                reading.add_use(self.header.cell(column), row.place, None)?;
            }
        }
        let option = reading.end_option(row.place, cost)?;
        if self.named && !row.cell(self.label).is_empty() {
            reading.name_option(option, to_name(row.cell(self.label)));
        }
        Ok(())
    }
}

/// `cost` or `costs`, perhaps with its unit in brackets.
fn is_cost_heading(cell: &[u8]) -> bool {
    let word = cell.split(|byte| matches!(byte, b'(' | b'[')).next().unwrap_or(cell);
    is_one_of(word.trim_ascii(), &["cost", "costs"])
}

/// Digits, perhaps with one or two zeros as decimals.
fn whole_number(cell: &[u8]) -> Option<u32> {
    let text = str::from_utf8(cell).ok()?;
    let (digits, decimals) = text.split_once(['.', ',']).unwrap_or((text, "0"));
    digits.parse().ok().filter(|&number| number < Bounds::UNLIMITED && matches!(decimals, "0" | "00"))
}
