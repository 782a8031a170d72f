//! Finding the header of a list or of a table of bounds, and the rows below it.

use std::cmp::Reverse;

use crate::format::Diagnostic;
use crate::format::table::{Headed, Row, Separator, Table, is_about_totals};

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
        // An option may be named Total, but then it has all its cells.
        if let Some((column, _)) = row.filled().next().filter(|(_, cell)| is_about_totals(cell))
            && table.header.filled().any(|(column, _)| row.cell(column).is_empty())
        {
            let error = table.bad_cell(&row, column, "this row may be an option or the sums of the columns");
            return Err(error.with_help("delete it, or if it is an option, write `-` in its empty cells"));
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
