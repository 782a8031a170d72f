//! Solutions as a workbook, which unlike text can be written only when all are known.

use std::io::{self, Write};

use super::sheet::{Columns, SHEET_NAME};
use crate::format::table::{Cell, MOST_ROWS, OutputSheet, write_xlsx};
use crate::{BigUint, OptionId, Problem};

/// Collects solutions for an `.xlsx` file. Its first sheet has the rows that CSV would, and a second one has the soft
/// bounds that are missed, if there are any.
#[derive(Debug)]
pub struct SolutionWorkbook {
    problem: Problem,
    columns: Columns,
    solutions: u64,
    chosen: OutputSheet,
    missed: OutputSheet,
}

impl SolutionWorkbook {
    /// A workbook with no solution yet.
    pub fn new(problem: &Problem) -> Self {
        let columns = Columns::new(problem);
        let chosen = OutputSheet::new(SHEET_NAME, columns.headings(false));
        let missed = OutputSheet::new("Missed", ["solution", "item", "has", "bound", "too few", "too many", "price"]);
        Self { problem: problem.clone(), columns, solutions: 0, chosen, missed }
    }

    /// Adds a solution, with the order of its stabiliser if it stands for a class. It fails when a sheet is full.
    pub fn add(&mut self, solution: &[OptionId], stabilizer: Option<&BigUint>) -> io::Result<()> {
        self.solutions += 1;
        if self.solutions == 1 {
            self.chosen.rows[0] = self.columns.headings(stabilizer.is_some());
        }
        self.chosen.rows.extend(self.columns.rows(solution, stabilizer, self.solutions));
        for miss in self.problem.misses(solution) {
            let units = |units: i128| u64::try_from(units).map(Cell::from).unwrap_or_default();
            let (few, many) = (units(-miss.excess()), units(miss.excess()));
            let price = miss.price.map(Cell::from).unwrap_or_default();
            self.missed.push([
                self.solutions.into(),
                miss.name.into(),
                miss.covered.into(),
                miss.bound.into(),
                few,
                many,
                price,
            ]);
        }
        if self.chosen.rows.len().max(self.missed.rows.len()) > MOST_ROWS {
            return Err(io::Error::other(format!(
                "a sheet has at most {MOST_ROWS} rows: ask for fewer solutions, or write CSV"
            )));
        }
        Ok(())
    }

    /// Writes the file.
    pub fn write(self, out: impl Write) -> io::Result<()> {
        let sheets = [self.chosen, self.missed];
        write_xlsx(&sheets[..if sheets[1].rows.len() > 1 { 2 } else { 1 }], out)
    }
}
