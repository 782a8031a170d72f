//! Reading a problem from a spreadsheet: a column per item and a row per option.
//!
//! One column, usually the first, may hold the options' names, one may be headed `cost`, and rows named `min` and `max`
//! give bounds.

mod bounds;
mod layout;

use std::collections::BTreeSet;

use bounds::BoundRows;
use layout::{Layout, mark};

use super::names::ProblemReader;
use super::table::{NumberColumn, Row, Separator, is_one_of, whole_number};
use super::{Diagnostic, Parsed, ReadOptions, Text};
use crate::Cost;

pub(super) fn read(text: Text<'_>, usual: Separator, options: ReadOptions) -> Result<Parsed, Diagnostic> {
    let layout = Layout::find(text, usual, options.header)?;
    // The bounds and the decimal mark must be known before the first option is read.
    let (mut bounds, mut costs) = (BoundRows::default(), NumberColumn::new(layout.table.separator, options.decimal));
    for row in layout.body() {
        let row = row?;
        layout.check_headed(&row)?;
        match layout.bound_of(&row) {
            Some(bound) => bounds.add(&layout, bound, row)?,
            None => {
                bounds.note_option(&layout, &row);
                layout.cost.iter().for_each(|&column| costs.see(row.cell(column)));
            }
        }
    }
    let mut reader = ProblemReader::new(text, options);
    bounds.check_unambiguous(&layout, &mut reader)?;
    for (column, name) in layout.items() {
        if reader.is_declared(name.as_bytes()) {
            return Err(layout.table.at(&layout.header, column, format!("two columns are headed `{name}`")));
        }
        reader.declare(name.as_bytes(), layout.header.place.as_bytes(), Some(bounds.of_item(&layout, column)?))?;
    }
    // The items of the options so far, until two of them share one or some option is marked with ones.
    let mut crossed = Some(BTreeSet::new());
    for row in layout.body() {
        let row = row?;
        if layout.bound_of(&row).is_none() {
            check_not_total(&layout, &row, crossed.as_ref())?;
            read_option(&layout, &row, &costs, &mut reader)?;
            if let Some(items) = &mut crossed
                && !marked(&layout, &row).all(|(column, cell)| is_one_of(cell, &["x"]) && items.insert(column))
            {
                crossed = None;
            }
        }
    }
    Ok(reader.finish())
}

fn read_option<'a>(
    layout: &Layout<'a>,
    row: &Row<'a>,
    costs: &NumberColumn,
    reader: &mut ProblemReader<'a>,
) -> Result<(), Diagnostic> {
    let cost = match layout.cost {
        None => Some(Cost::ZERO),
        Some(column) if row.cell(column).is_empty() => {
            reader.empty_cost(|| layout.bad_cell(row, column, "this cost is empty"))
        }
        Some(column) => {
            let located = |(why, help)| Diagnostic { help, ..layout.bad_cell(row, column, why) };
            Some(costs.read(row.cell(column)).map_err(located)?)
        }
    };
    for (column, cell) in row.filled().filter(|&(column, _)| layout.holds_marks(column)) {
        let error = || {
            let help = match whole_number(cell) {
                Some(_) => "an option has an item at most once; bounds go in rows named `min` and `max`",
                None => "every column is an item, but for one of names and one headed `cost`",
            };
            layout.bad_cell(row, column, format!("a cell is 1, x, 0 or empty, not `{cell}`")).with_help(help)
        };
        if mark(cell).ok_or_else(error)? {
            reader.add_use(layout.header.cell(column).as_bytes(), row.place.as_bytes(), None)?;
        }
    }
    let option = reader.end_option(row.place.as_bytes(), cost)?;
    if !layout.name(row).is_empty() {
        reader.builder.set_name(option, layout.name(row));
    }
    Ok(())
}

/// The columns of the row's items, each with its mark.
fn marked<'r>(layout: &Layout<'_>, row: &'r Row<'_>) -> impl Iterator<Item = (usize, &'r str)> {
    row.filled().filter(|&(column, cell)| layout.holds_marks(column) && mark(cell) == Some(true))
}

/// Refuses a row of column sums, whose zeros and ones would pass for an option. Such a row is known by its name, or by
/// having a 1 in just the columns that are `crossed` once above it.
fn check_not_total<'a>(
    layout: &Layout<'a>,
    row: &Row<'a>,
    crossed: Option<&BTreeSet<usize>>,
) -> Result<(), Diagnostic> {
    let is_named = is_one_of(layout.name(row).trim_end_matches(':'), &["total", "totals", "grand total", "sum"]);
    let adds_up =
        |items: &BTreeSet<usize>| !items.is_empty() && marked(layout, row).map(|cell| cell.0).eq(items.iter().copied());
    if !(is_named || crossed.is_some_and(adds_up)) || row.filled().any(|(_, cell)| is_one_of(cell, &["x"])) {
        return Ok(());
    }
    let error = layout.bad_cell(row, layout.label, "this row may be an option or the sums of the columns");
    Err(error.with_help("delete it, or if it is an option, mark its items with `x`"))
}
