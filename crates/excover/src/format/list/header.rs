//! Finding the header of a list or of a table of bounds, and the rows below it.

use std::cmp::Reverse;

use crate::Cost;
use crate::format::table::{Headed, NumberColumn, Row, Separator, Table, is_about_totals, is_number};
use crate::format::{DecimalMark, Diagnostic};

const MAY_BE_SUMS: &str = "this row may be an option or the sums of the columns";

/// The table below the row that has the most `headings` that are looked for, or else the most cells. Rows above it are
/// titles.
pub(super) fn find<'a>(table: Table<'a>, headings: impl Fn(&Row<'_>) -> usize) -> Result<Headed<'a>, Diagnostic> {
    let separators = Separator::SAVED.into_iter().chain([table.separator]);
    let table = table.with_best_separator(separators, |rows| rows.iter().map(&headings).max());
    let rows = table.sample();
    // The first column needs no heading.
    let fullness = |row: &Row<'_>| row.filled().filter(|&(column, _)| column > 0).count();
    match rows.iter().zip(1..).min_by_key(|(row, _)| Reverse((headings(row), fullness(row)))) {
        Some((header, skipped)) => Ok(Headed { table, header: header.clone(), skipped, names: None }),
        None => Err(table.rows().find_map(Result::err).unwrap_or_else(|| table.text.at_start("the table is empty"))),
    }
}

/// The number of columns, up to the last that has a heading.
pub(super) fn width(table: &Headed<'_>) -> usize {
    table.header.filled().next_back().map_or(0, |(column, _)| column + 1)
}

/// The rows below the header, without any copies of it such as joined files have.
pub(super) fn rows<'a>(table: &Headed<'a>) -> Result<Vec<Row<'a>>, Diagnostic> {
    let mut rows = Vec::new();
    for row in table.body() {
        let row = row?;
        if let Some((column, _)) = row.filled().find(|&(column, _)| column >= width(table)) {
            let help = "give its column a heading, or put quotes round a cell that has the separator in it";
            return Err(table.bad_cell(&row, column, "this cell has no heading").with_help(help));
        }
        // An option may be named Total, but then it has all its cells, and they are not all numbers.
        if let Some((column, _)) = row.filled().next().filter(|(_, cell)| is_about_totals(cell)) {
            let refuse = |help: &str| Err(table.bad_cell(&row, column, MAY_BE_SUMS).with_help(help));
            if table.header.filled().any(|(column, _)| row.cell(column).is_empty()) {
                return refuse("delete it, or if it is an option, write `-` in its empty cells");
            }
            if row.filled().len() > 1 && row.filled().skip(1).all(|(_, cell)| is_number(cell)) {
                return refuse("delete it, or if it is an option, rename it");
            }
        }
        if !row.filled().eq(table.header.filled()) {
            rows.push(row);
        }
    }
    if rows.is_empty() {
        return Err(table.table.text.at(table.header.place, "there is no row below this header"));
    }
    Ok(rows)
}

/// Refuses a last row whose numbers are all the sums of their columns, whatever its name and its language.
pub(super) fn check_last_row<'a>(
    list: &Headed<'a>,
    rows: &[Row<'a>],
    decimal: Option<DecimalMark>,
) -> Result<(), Diagnostic> {
    let [above @ .., last] = rows else { return Ok(()) };
    let columns: Vec<usize> = last.filled().filter(|(_, cell)| is_number(cell)).map(|(column, _)| column).collect();
    let sum_in = |&column: &usize| {
        let mut numbers = NumberColumn::new(list.table.separator, decimal);
        rows.iter().for_each(|row| numbers.see(row.cell(column)));
        let mut cells = above.iter().filter_map(|row| numbers.read(row.cell(column)).ok());
        let sum = cells.try_fold(Cost::new(0, 0), Cost::checked_add)?;
        (numbers.read(last.cell(column)) == Ok(sum)).then_some(sum)
    };
    // One number, or a few rows, may add up by chance. So the row must also look like a total, or else have more to show.
    let looks_so = last.cell(0).is_empty() || last.filled().any(|(_, cell)| is_about_totals(cell));
    let is_telling = if looks_so { above.len() > 1 } else { above.len() > 2 && columns.len() > 1 };
    let sums = is_telling.then(|| columns.iter().map(sum_in).collect::<Option<Vec<Cost>>>()).flatten();
    match sums.is_some_and(|sums| sums.iter().any(|&sum| sum != Cost::new(0, 0))) {
        true => {
            Err(list.bad_cell(last, columns[0], MAY_BE_SUMS).with_help("delete it, or if it is an option, move it up"))
        }
        false => Ok(()),
    }
}
