//! Reading a problem from a spreadsheet: a column per item and a row per option.
//!
//! One column, usually the first, may hold the options' names, one may be headed `cost` and one `repeats`. Rows named
//! `min` and `max` give bounds, and rows named `price under` and `price over` make them soft.

mod bounds;
mod layout;
mod totals;
mod write;

use bounds::BoundRows;
use layout::Layout;
use totals::Totals;
pub use write::problem_sheet;

use super::diagnostic::flag;
use super::names::ProblemReader;
use super::option_cells::{mark, repeats_column, repeats_help};
use super::table::{Row, Table, is_number, is_one_of, whole_number};
use super::{Diagnostic, Parsed, TableOptions};

pub(super) fn read(table: Table<'_>, options: &TableOptions) -> Result<Parsed, Diagnostic> {
    let mut layout = Layout::find(table, options)?;
    // The bounds and the decimal mark must be known before the first option is read.
    let (mut bounds, mut options_left) = (BoundRows::default(), 0);
    for row in layout.body() {
        let row = row?;
        layout.check_headed(&row)?;
        match layout.bound_of(&row) {
            Some(bound) => bounds.add(&layout, bound, row)?,
            None => {
                bounds.note_option(&layout, &row);
                layout.cells.see(&row);
                options_left += usize::from(row.filled().any(|(column, _)| layout.holds_marks(column)));
            }
        }
    }
    let mut reader = ProblemReader::new(table.text, options.reading);
    bounds.check_unambiguous(&layout, &mut reader)?;
    for ((column, name), penalty) in layout.items().zip(bounds.penalties(&layout, options.reading.decimal)?) {
        if reader.is_declared(name.as_bytes()) {
            return Err(layout.table.at(&layout.header, column, format!("two columns are headed `{name}`")));
        }
        reader.declare_soft(
            name.as_bytes(),
            layout.header.place.as_bytes(),
            bounds.of_item(&layout, column)?,
            penalty,
        )?;
    }
    if let Some(column) = repeats_column(&layout.header).filter(|&at| layout.holds_marks(at) && !bounds.are_written(at))
    {
        let warning =
            layout.table.at(&layout.header, column, "this column has no number above 1, so it is read as an item");
        reader.warnings.push(warning.with_help(repeats_help(layout.header.cell(column))));
    }
    let mut totals = Totals::default();
    for row in layout.body() {
        let row = row?;
        if layout.bound_of(&row).is_none() {
            options_left -= usize::from(row.filled().any(|(column, _)| layout.holds_marks(column)));
            totals.check(&layout, &row, options_left == 0)?;
            read_option(&layout, &row, &bounds, &mut reader)?;
        }
    }
    Ok(reader.finish())
}

fn read_option<'a>(
    layout: &Layout<'a>,
    row: &Row<'a>,
    bounds: &BoundRows<'a>,
    reader: &mut ProblemReader<'a>,
) -> Result<(), Diagnostic> {
    for (column, cell) in row.filled().filter(|&(column, _)| layout.holds_marks(column)) {
        let (item, place) = (layout.header.cell(column).as_bytes(), row.place.as_bytes());
        match mark(cell) {
            Some(true) => reader.add_use(item, place, None)?,
            Some(false) => {}
            None => match amount(layout, row, column, bounds)? {
                0 => {}
                amount => reader.add_amount(item, place, amount)?,
            },
        }
    }
    let name = layout.name(row);
    if is_one_of(name, &["under", "over"])
        && !row.filled().any(|(_, cell)| is_one_of(cell, &["x"]))
        && reader.warnings.is_empty()
    {
        let warning = layout.table.at(row, layout.label, "this row is read as an option");
        reader.warnings.push(warning.with_help(format!("if it gives prices, name it `price {}`", name.to_lowercase())));
    }
    let option = layout.cells.end_option(layout, row, reader)?;
    if !name.is_empty() {
        reader.builder.set_name(option, name);
    }
    Ok(())
}

/// The amount in a cell that is no mark. Its item must have written bounds, so that a column of other numbers, such as
/// prices, stays an error.
fn amount<'a>(layout: &Layout<'a>, row: &Row<'a>, column: usize, bounds: &BoundRows<'a>) -> Result<u32, Diagnostic> {
    let cell = layout.table.value(row, column)?;
    let (why, help) = match whole_number(cell) {
        Some(amount) if bounds.are_written(column) => return Ok(amount),
        _ if is_number(cell) && bounds.are_written(column) => (
            format!("an amount is a whole number without a mark for thousands, not `{cell}`"),
            "count the column in a smaller unit, such as minutes for hours".into(),
        ),
        _ if is_number(cell) => (
            format!("a cell is 1, x, 0 or empty, not `{cell}`, unless its item has bounds"),
            format!(
                "for an amount, give the item bounds in rows named `min` and `max`; for costs, add {}",
                flag("cost", layout.header.cell(column))
            ),
        ),
        _ => (
            format!("a cell is 1, x, 0 or empty, or an amount, not `{cell}`"),
            format!(
                "every column is an item, but for those of names, costs and repeats; a list needs rules such as {}",
                flag("each", &format!("{}=1", layout.header.cell(column)))
            ),
        ),
    };
    Err(layout.bad_cell(row, column, why).with_help(help))
}
