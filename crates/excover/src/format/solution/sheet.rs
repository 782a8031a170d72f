//! Solutions for a spreadsheet: a row for each chosen option.

use std::io::{self, Write};

use super::with_times;
use crate::format::table::{BYTE_ORDER_MARK, Cell, OutputSheet, Separator, write_csv_rows};
use crate::{BigUint, OptionId, Problem};

/// What stands between an option's items in their cell.
pub(super) const ITEM_SEPARATOR: &str = ", ";

/// The name of the sheet of solutions in a workbook.
pub(super) const SHEET_NAME: &str = "Solutions";

/// The heading of a column of excover's own. It differs from those of a list, whose columns stand beside it.
pub(super) fn own_heading(problem: &Problem, word: &str) -> String {
    let (mut heading, taken) = (word.to_string(), problem.list_rows().map_or(&[][..], |rows| rows.headings()));
    while taken.iter().any(|other| other.eq_ignore_ascii_case(&heading)) {
        heading.push_str(" no.");
    }
    heading
}

/// A solution as the table that [`SolutionWriter::sheet`](super::SolutionWriter::sheet) writes. For a list it has the
/// user's own rows.
pub fn solution_sheet(problem: &Problem, solution: &[OptionId]) -> OutputSheet {
    let columns = Columns::new(problem);
    let mut sheet = OutputSheet::new(SHEET_NAME, columns.headings(false));
    sheet.rows.extend(columns.rows(solution, None, 1));
    sheet
}

/// The columns of a problem's solutions.
#[derive(Debug)]
pub(super) struct Columns {
    problem: Problem,
    /// Whether a column says how often the option is taken.
    has_times: bool,
}

impl Columns {
    pub fn new(problem: &Problem) -> Self {
        Self { problem: problem.clone(), has_times: problem.has_repeats() }
    }

    pub fn headings(&self, has_stabilizer: bool) -> Vec<Cell> {
        let own = |word: &str| Cell::from(own_heading(&self.problem, word));
        let mut headings = vec![own("solution"), own("option")];
        match self.problem.list_rows() {
            Some(rows) => headings.extend(rows.headings().iter().map(Cell::copied)),
            None => headings.extend(["name", "cost", "items"].map(own)),
        }
        headings.extend(self.has_times.then(|| own("times")));
        headings.extend(has_stabilizer.then(|| own("stabilizer")));
        headings
    }

    /// The rows of the solution with this `number`, from 1. The empty solution has one, with no option in it.
    pub fn rows(&self, solution: &[OptionId], stabilizer: Option<&BigUint>, number: u64) -> Vec<Vec<Cell>> {
        let mut rows = Vec::new();
        for (option, times) in with_times(solution) {
            let mut row = vec![number.into(), option.number().into()];
            row.extend(self.cells(option));
            row.extend(self.has_times.then(|| times.into()));
            rows.push(row);
        }
        if solution.is_empty() {
            rows.push(vec![Cell::default(); self.headings(false).len()]);
            rows[0][0] = number.into();
        }
        for row in &mut rows {
            row.extend(stabilizer.map(|order| Cell::copied(order.to_string())));
        }
        rows
    }

    fn cells(&self, option: OptionId) -> Vec<Cell> {
        let problem = &self.problem;
        if let Some(rows) = problem.list_rows() {
            return rows.row(option).map(Cell::copied).collect();
        }
        let cost = if problem.knows_costs(&[option]) { problem.cost(option).into() } else { Cell::default() };
        vec![
            problem.option_name(option).unwrap_or_default().into(),
            cost,
            problem.join_items(option, ITEM_SEPARATOR).into(),
        ]
    }

    /// Writes what stands before the first solution in CSV.
    pub fn write_header(&self, has_stabilizer: bool, separator: Separator, out: &mut impl Write) -> io::Result<()> {
        let headings = self.headings(has_stabilizer);
        let is_ascii = |cells: &[Cell]| cells.iter().all(|cell| cell.text().is_ascii());
        if !is_ascii(&headings) || !self.problem.options().all(|option| is_ascii(&self.cells(option))) {
            out.write_all(BYTE_ORDER_MARK)?;
        }
        if self.problem.list_rows().is_some() {
            return write_csv_rows(&[headings], separator, out);
        }
        let words: Vec<_> = headings.iter().map(Cell::text).collect();
        writeln!(out, "{}", words.join(&char::from(separator.0).to_string()))
    }
}
