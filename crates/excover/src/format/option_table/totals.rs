//! Refusing a row of column sums, whose numbers would pass for an option.

use std::collections::BTreeMap;

use super::layout::Layout;
use crate::format::Diagnostic;
use crate::format::option_cells::mark;
use crate::format::table::{Row, is_one_of, names_a_total, whole_number};

/// The sums of the options so far.
#[derive(Default)]
pub(super) struct Totals {
    /// The sum of each item's column, unless it is 0.
    sums: BTreeMap<usize, u64>,
    options: usize,
    /// Whether some cell above is a number, or some item is in two options.
    has_numbers: bool,
}

impl Totals {
    /// Refuses the row if it is named as a total or adds up the options above, and otherwise adds it to them.
    pub fn check<'a>(&mut self, layout: &Layout<'a>, row: &Row<'a>, is_last: bool) -> Result<(), Diagnostic> {
        let amount = |cell: &str| mark(cell).map(u32::from).or_else(|| whole_number(cell)).map_or(0, u64::from);
        let cells = || row.filled().filter(|&(column, _)| layout.holds_marks(column));
        let amounts = || cells().map(|(column, cell)| (column, amount(cell))).filter(|&(_, amount)| amount > 0);
        let adds_up = || !self.sums.is_empty() && amounts().eq(self.sums.iter().map(|(&column, &sum)| (column, sum)));
        // Among options that are written with numbers, a row of sums is likely only at the end of a table of some size.
        let is_likely = !self.has_numbers
            || is_last && self.options > 2 && self.sums.len() > 1 && amounts().any(|(_, amount)| amount > 1);
        if (names_a_total(layout.name(row)) || is_likely && adds_up())
            && !row.filled().any(|(_, cell)| is_one_of(cell, &["x"]))
        {
            let error = layout.bad_cell(row, layout.label, "this row may be an option or the sums of the columns");
            return Err(error.with_help("delete it, or if it is an option, write `x` for each 1, or move it up"));
        }
        self.options += 1;
        for (column, cell) in cells().filter(|(_, cell)| amount(cell) > 0) {
            let sum = self.sums.entry(column).or_default();
            self.has_numbers |= *sum > 0 || !is_one_of(cell, &["x"]);
            *sum += amount(cell);
        }
        Ok(())
    }
}
