//! Telling a list from a table of options, and suggesting the flags that read it.

use rustc_hash::FxHashSet;

use super::{header, split};
use crate::format::Diagnostic;
use crate::format::diagnostic::flag_words;
use crate::format::option_cells::{mark, repeats_column};
use crate::format::table::{Headed, Row, Sheet, is_number, is_one_of, whole_number};

/// How a table that looks like a list might be read. The columns are given by their headings.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListHint {
    /// All columns.
    pub headings: Vec<String>,
    /// The columns whose values are likely to be items. There is at least one.
    pub each: Vec<String>,
    /// Those of them whose cells hold several values.
    pub split: Vec<String>,
    /// The column that is likely to hold the costs.
    pub cost: Option<String>,
}

/// A suggestion for reading the sheet, if it looks like a list and not like a table of options.
pub fn list_hint(sheet: &Sheet<'_>) -> Option<ListHint> {
    hint(sheet).map(|(hint, _)| hint)
}

/// The headings of the sheet's columns, if it were read as a list. There are none if it can't be read.
pub fn headings(sheet: &Sheet<'_>) -> Vec<String> {
    let table = sheet.table().and_then(|table| header::find(table, |_| 0));
    table.map(|table| table.header.filled().map(|(_, heading)| heading.into()).collect()).unwrap_or_default()
}

/// The error for a list that was given no rule.
pub(in crate::format) fn missing_rules(sheet: &Sheet<'_>) -> Option<Diagnostic> {
    let (ListHint { each, split, cost, .. }, table) = hint(sheet)?;
    let mut flags: Vec<_> = each.iter().map(|column| flag_words("each", &format!("{column}=1"))).collect();
    flags.extend(split.iter().map(|column| flag_words("split", column)));
    if table.cost_column(None) == Ok(None) {
        flags.extend(cost.iter().map(|column| flag_words("cost", column)));
    }
    let message = "this looks like a list with an option a row: say how often each value is to be chosen";
    let help = format!("add `{}`; in place of 1, write 0:5 for a range, or 1: for at least once", flags.join(" "));
    Some(table.table.text.at(table.header.place, message).with_help(help))
}

fn hint<'a>(sheet: &'a Sheet<'_>) -> Option<(ListHint, Headed<'a>)> {
    /// Enough rows to see values recur, even if the list is sorted.
    const ROWS: usize = 2000;
    let table = header::find(sheet.table().ok()?, |_| 0).ok()?;
    let rows: Vec<_> = table.body().take(ROWS).map_while(Result::ok).collect();
    let (cost, repeats) = (table.cost_column(None).ok()?, repeats_column(&table.header));
    let columns = table.header.filled().map(|cell| cell.0).filter(|&column| ![cost, repeats].contains(&Some(column)));
    let mostly = |column: usize, is_it: &dyn Fn(&str) -> bool| {
        2 * rows.iter().filter(|row| is_it(row.cell(column))).count() > rows.len()
    };
    let is_tick = |cell: &str| mark(cell).is_some() || is_one_of(cell, &["yes", "no", "y", "n", "true", "false", "-"]);
    // Numbers from 1 up, such as those of days, are partly ticks.
    let is_numbered = |column| rows.iter().all(|row| whole_number(row.cell(column)).is_some_and(|number| number > 0));
    let has_values = |column| {
        mostly(column, &|cell| !is_tick(cell))
            || is_numbered(column) && rows.iter().any(|row| !is_tick(row.cell(column)))
    };
    let (values, ticks): (Vec<_>, Vec<_>) = columns.partition(|&column| has_values(column));
    let has_bounds = |row: &Row<'_>| row.filled().next().is_some_and(|cell| is_one_of(cell.1, &["min", "max"]));
    let first = table.header.filled().next()?.0;
    let others = values.iter().filter(|&&column| column != first).count();
    let is_alone = values.len() == 1 && ticks.is_empty() && is_split(&rows, first);
    if !is_alone && others < ticks.len().max(1) || rows.iter().any(has_bounds) {
        return None;
    }
    let (mut numbers, words): (Vec<usize>, Vec<usize>) = values.iter().partition(|&&column| mostly(column, &is_number));
    let cost = cost.or_else(|| if values.len() > 2 { numbers.pop() } else { None });
    let recurs = |&column: &usize| {
        let mut seen = FxHashSet::default();
        is_split(&rows, column) || !rows.iter().all(|row| seen.insert(row.cell(column)))
    };
    let mut each: Vec<usize> = words.iter().copied().filter(recurs).collect();
    if each.len() < 2 && !each.iter().any(|&column| is_split(&rows, column)) {
        each.extend(numbers.iter().copied().filter(recurs));
        each.sort_unstable();
    }
    if each.is_empty() {
        each = words;
    }
    let heading = |column: &usize| table.header.cell(*column).to_string();
    let hint = ListHint {
        headings: table.header.filled().map(|(column, _)| heading(&column)).collect(),
        each: each.iter().map(heading).collect(),
        split: each.iter().filter(|&&column| is_split(&rows, column)).map(heading).collect(),
        cost: cost.as_ref().map(heading),
    };
    (!hint.each.is_empty()).then_some((hint, table))
}

/// Whether the column's cells seem to hold several values. Parts then recur in different cells, which those of
/// names such as `Berg, Ida` seldom do.
pub(super) fn is_split(rows: &[Row<'_>], column: usize) -> bool {
    let cells: FxHashSet<&str> = rows.iter().map(|row| row.cell(column)).filter(|cell| !is_number(cell)).collect();
    let parts = || cells.iter().flat_map(|cell| split(cell));
    let different = parts().collect::<FxHashSet<_>>().len();
    5 * different <= 4 * parts().count() && parts().count() > cells.len()
}
