//! What tables of options and lists read alike: a row's cost and its repeats.

use super::diagnostic::flag;
use super::names::ProblemReader;
use super::table::{Headed, NumberColumn, Row, is_one_of, whole_number};
use super::{DecimalMark, Diagnostic};
use crate::{Bounds, Cost, OptionId};

/// The columns of costs and of repeats, either of which a table may lack.
pub(super) struct OptionCells {
    pub cost: Option<usize>,
    pub repeats: Option<usize>,
    costs: NumberColumn,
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

/// The column headed `repeats`.
pub(super) fn repeats_column(header: &Row<'_>) -> Option<usize> {
    header.filled().find(|(_, cell)| is_one_of(cell, &["repeats"])).map(|(column, _)| column)
}

/// The advice for a column headed `repeats` that is not taken for one.
pub(super) fn repeats_help(heading: &str) -> String {
    format!("if it says how often an option may be taken, add {}", flag("repeats", heading))
}

impl OptionCells {
    pub fn new(table: &Headed<'_>, cost: Option<usize>, repeats: Option<usize>, decimal: Option<DecimalMark>) -> Self {
        Self { cost, repeats, costs: NumberColumn::new(table.table.separator, decimal) }
    }

    pub fn has_column(&self, column: usize) -> bool {
        self.cost == Some(column) || self.repeats == Some(column)
    }

    /// Learns what a row tells of the decimal mark. It must see all options before it ends one.
    pub fn see(&mut self, row: &Row<'_>) {
        self.cost.iter().for_each(|&column| self.costs.see(row.cell(column)));
    }

    /// Ends the option whose items the reader has been given.
    pub fn end_option<'a>(
        &self,
        table: &Headed<'a>,
        row: &Row<'a>,
        reader: &mut ProblemReader<'a>,
    ) -> Result<OptionId, Diagnostic> {
        let cost = match self.cost {
            None => Some(Cost::ZERO),
            Some(column) if row.cell(column).is_empty() => {
                reader.empty_cost(|| table.bad_cell(row, column, "this cost is empty"))
            }
            Some(column) => Some(table.number(row, column, &self.costs, "a cost")?),
        };
        if let Some(column) = self.repeats.filter(|&column| !row.cell(column).is_empty()) {
            let cell = table.table.value(row, column)?;
            let unlimited = is_one_of(cell, &["any", "*"]).then_some(Bounds::UNLIMITED);
            let times = unlimited.or(whole_number(cell).filter(|times| (1..Bounds::UNLIMITED).contains(times)));
            let why = || format!("the repeats are a whole number from 1 up, or `any`, not `{cell}`");
            reader.set_repeats(times.ok_or_else(|| table.bad_cell(row, column, why()))?, row.place.as_bytes())?;
        }
        reader.end_option(row.place.as_bytes(), cost)
    }
}
