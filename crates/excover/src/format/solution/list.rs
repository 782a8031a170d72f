//! The solutions of a list, which are shown as the user's own rows and found again by their cells.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use super::index::name_key;
use super::{times_suffix, with_times};
use crate::format::table::{Row, columns_headed, without_apostrophe};
use crate::problem::printable;
use crate::{Cost, ListRows, OptionId, Problem};

/// Writes the chosen rows in columns under the list's headings, each after its option's number.
pub(super) fn write_text(rows: &ListRows, solution: &[OptionId], out: &mut impl Write) -> io::Result<()> {
    let mut lines = vec![(String::new(), rows.headings().iter().map(|cell| printable(cell)).collect::<Vec<_>>(), 1)];
    for (option, times) in with_times(solution) {
        lines.push((format!("{}:", option.number()), rows.row(option).map(printable).collect(), times));
    }
    let widest = |column: usize| lines.iter().map(|line| line.1[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.headings().len()).map(widest).collect();
    let margin = lines.iter().map(|line| line.0.len()).max().unwrap_or(0);
    for (number, cells, times) in &lines {
        let padded = cells
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width - cell.chars().count())));
        let line = format!("{number:>margin$} {}{}", padded.collect::<Vec<_>>().join("  "), times_suffix(*times));
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

/// Whether a line of text has these cells, whatever the spaces between them.
pub(super) fn spells<'a>(line: &str, cells: impl Iterator<Item = &'a str>) -> bool {
    let cells: Vec<_> = cells.map(printable).collect();
    line.split_whitespace().eq(cells.iter().flat_map(|cell| cell.split_whitespace()))
}

/// The columns of a list within a table of solutions.
pub(super) struct ListColumns<'p> {
    problem: &'p Problem,
    rows: &'p ListRows,
    /// Each column of the list other than its costs, and where it stands in the table.
    columns: Vec<(usize, usize)>,
    cost: Option<(usize, usize)>,
    /// The options by their cells in those columns. It is made on first use.
    by_cells: Option<HashMap<Vec<String>, Vec<OptionId>>>,
}

fn key(cell: &str) -> String {
    name_key(without_apostrophe(cell))
}

/// Whether two cells are the same, but for what saving them does: `7.50` may have become `7.5` or `7,5`.
fn is_same(one: &str, other: &str) -> bool {
    let number = |cell: &str| cell.replace(',', ".").parse::<Cost>().ok();
    key(one) == key(other) || number(one).is_some() && number(one) == number(other)
}

impl<'p> ListColumns<'p> {
    /// The list's columns that are in this header. `own` are the columns that excover added.
    pub fn find(problem: &'p Problem, header: &Row<'_>, own: &[Option<usize>]) -> Option<Self> {
        let (rows, mut columns) = (problem.list_rows()?, Vec::<(usize, usize)>::new());
        for (index, heading) in rows.headings().iter().enumerate() {
            let is_free =
                |column: &usize| !own.contains(&Some(*column)) && columns.iter().all(|other| other.1 != *column);
            let found = columns_headed(header, heading).into_iter().find(is_free);
            columns.extend(found.map(|column| (index, column)));
        }
        let cost = columns.iter().position(|column| Some(column.0) == rows.cost_column()).map(|at| columns.remove(at));
        (!columns.is_empty()).then_some(Self { problem, rows, columns, cost, by_cells: None })
    }

    pub fn is_whole(&self) -> bool {
        self.columns.len() + usize::from(self.rows.cost_column().is_some()) == self.rows.headings().len()
    }

    /// The first column in which the row is not this option's, and what is wrong there.
    pub fn check(&self, option: OptionId, row: &Row<'_>) -> Result<(), (usize, String)> {
        match self.columns.iter().find(|&&(own, column)| !is_same(self.rows.cell(option, own), row.cell(column))) {
            Some(&(own, column)) => {
                let (number, known) = (option.number(), self.rows.cell(option, own));
                Err((column, format!("option {number} of this problem has `{known}` here, not `{}`", row.cell(column))))
            }
            None => Ok(()),
        }
    }

    /// The option that has the row's cells. Among identical options it picks one of the same cost that is not yet `taken`.
    /// A row with none of those cells has no option.
    pub fn option(&mut self, row: &Row<'_>, taken: &HashSet<OptionId>) -> Result<Option<OptionId>, (usize, String)> {
        let cells: Vec<_> = self.columns.iter().map(|&(_, column)| key(row.cell(column))).collect();
        if cells.iter().all(String::is_empty) {
            return Ok(None);
        }
        let by_cells = self.by_cells.get_or_insert_with(|| {
            let mut by_cells = HashMap::<_, Vec<_>>::new();
            for option in self.problem.options() {
                let cells = self.columns.iter().map(|&(own, _)| key(self.rows.cell(option, own)));
                by_cells.entry(cells.collect()).or_default().push(option);
            }
            by_cells
        });
        let error = |why: String| (self.columns[0].1, why);
        let twins = by_cells.get(&cells).ok_or_else(|| error(format!("the list has no row `{}`", cells.join(", "))))?;
        if let Some(other) = twins.iter().find(|&&other| !self.problem.uses(other).eq(self.problem.uses(twins[0]))) {
            return Err(error(format!(
                "this could be option {} or {}: give its number",
                twins[0].number(),
                other.number()
            )));
        }
        let differs =
            |option| self.cost.is_some_and(|(own, column)| !is_same(self.rows.cell(option, own), row.cell(column)));
        Ok(twins.iter().copied().min_by_key(|twin| (taken.contains(twin), differs(*twin))))
    }
}
