//! The rows `min` and `max` of a table of options, their prices, and how they are told from options named Min or Max.

use super::layout::Layout;
use crate::format::names::ProblemReader;
use crate::format::option_cells::mark;
use crate::format::table::{NumberColumn, Row, is_one_of, whole_number};
use crate::format::{DecimalMark, Diagnostic};
use crate::{Bounds, Cost, Penalty};

const IF_OPTION: &str = "if it is an option, mark its items with `x`";

/// The rows of bounds, and what the options around them are like.
#[derive(Default)]
pub(super) struct BoundRows<'a> {
    /// The rows `min`, `max`, `price under` and `price over`, each with the number of options above it.
    rows: [Option<(Row<'a>, usize)>; 4],
    options: usize,
    /// Whether some option marks an item with 1, and whether some option has a cost.
    have_ones: bool,
    have_costs: bool,
}

impl<'a> BoundRows<'a> {
    pub fn add(&mut self, layout: &Layout<'a>, bound: usize, row: Row<'a>) -> Result<(), Diagnostic> {
        if let Some(cost) =
            layout.cells.cost.filter(|&cost| cost != layout.label && mark(row.cell(cost)) != Some(false))
        {
            return Err(layout.bad_cell(&row, cost, "a row of bounds has no cost").with_help(IF_OPTION));
        }
        if self.rows[bound].is_some() {
            return Err(layout.bad_cell(&row, layout.label, "there is such a row already").with_help(IF_OPTION));
        }
        self.rows[bound] = Some((row, self.options));
        Ok(())
    }

    pub fn note_option(&mut self, layout: &Layout<'a>, row: &Row<'a>) {
        self.options += 1;
        self.have_ones =
            self.have_ones || row.filled().any(|(at, cell)| layout.holds_marks(at) && cell.starts_with('1'));
        self.have_costs |= layout.cells.cost.is_some_and(|cost| !row.cell(cost).is_empty());
    }

    /// Refuses a row that may as well be the option of someone called Min or Max.
    pub fn check_unambiguous(&self, layout: &Layout<'a>, reader: &mut ProblemReader<'a>) -> Result<(), Diagnostic> {
        for (bound, entry) in self.rows[..2].iter().enumerate() {
            let Some((row, above)) = entry.as_ref().filter(|(row, _)| could_be_option(layout, row)) else { continue };
            let name = row.cell(layout.label);
            let neighbor = self.rows[1 - bound].as_ref().filter(|other| other.1 == *above);
            let lacks_cost = self.have_costs && layout.cells.cost.is_some_and(|cost| row.cell(cost).is_empty());
            let is_like_the_options = self.have_ones && matches!(name, "Min" | "Max");
            let changes_nothing = layout.items().all(|(at, _)| matches!(row.cell(at), "" | "1"));
            let allows_all_once = |row: &Row<'a>| layout.items().all(|(at, _)| mark(row.cell(at)) == Some(true));
            let is_bounds = match neighbor {
                Some((other, _)) if !could_be_option(layout, other) => true,
                // Bounds usually stand at the top, so there only rows spelt like personal names are in doubt.
                Some((other, _)) if *above == 0 => {
                    !is_like_the_options || allows_all_once(if bound == 1 { row } else { other })
                }
                None if is_like_the_options && changes_nothing => false,
                None if *above == 0 => !is_like_the_options || lacks_cost,
                _ => *above == self.options && (!self.have_ones || lacks_cost),
            };
            if !is_bounds {
                let why = format!("this row may give bounds, or be an option named {name}");
                let help = format!("if it gives bounds, name it `{}`; {IF_OPTION}", ["minimum", "maximum"][bound]);
                return Err(layout.bad_cell(row, layout.label, why).with_help(help));
            }
            if self.rows[1 - bound].is_none() && changes_nothing {
                let warning = layout.table.at(row, layout.label, "this row is read as bounds, though it changes none");
                reader.warnings.push(warning.with_help(IF_OPTION));
            }
        }
        Ok(())
    }

    /// Whether a row of bounds has a cell in this column.
    pub fn are_written(&self, column: usize) -> bool {
        self.rows[..2].iter().flatten().any(|(row, _)| !row.cell(column).is_empty())
    }

    /// The prices of each item, in the order of the columns.
    pub fn penalties(&self, layout: &Layout<'a>, decimal: Option<DecimalMark>) -> Result<Vec<Penalty>, Diagnostic> {
        let mut numbers = NumberColumn::new(layout.table.separator, decimal);
        for (row, _) in self.rows[2..].iter().flatten() {
            layout.items().for_each(|(column, _)| numbers.see(row.cell(column)));
        }
        let price = |side: usize, column: usize| {
            let Some((row, _)) = self.rows[side].as_ref().filter(|(row, _)| !row.cell(column).is_empty()) else {
                return Ok(None);
            };
            match layout.number(row, column, &numbers, "a price")? {
                price if price < Cost::ZERO => Err(layout.bad_cell(row, column, "a price can't be negative")),
                price => Ok(Some(price)),
            }
        };
        layout.items().map(|(column, _)| Ok(Penalty { under: price(2, column)?, over: price(3, column)? })).collect()
    }

    /// The bounds of the item in this column.
    pub fn of_item(&self, layout: &Layout<'a>, column: usize) -> Result<Bounds, Diagnostic> {
        let given = |bound: usize| {
            let (row, _) = self.rows[bound].as_ref().filter(|(row, _)| !row.cell(column).is_empty())?;
            let cell = row.cell(column);
            let unlimited = (bound == 1 && is_one_of(cell, &["any"])).then_some(Bounds::UNLIMITED);
            let allowed = ["a whole number", "a whole number or `any`"][bound];
            let error = || layout.bad_cell(row, column, format!("a bound is {allowed}, not `{cell}`"));
            let number = whole_number(cell).filter(|&number| number < Bounds::UNLIMITED);
            Some(unlimited.or(number).ok_or_else(error))
        };
        let min = given(0).unwrap_or(Ok(1))?;
        let max = given(1).unwrap_or(Ok(min.max(1)))?;
        if let Some((row, _)) = self.rows[1].as_ref().filter(|_| min > max) {
            let error = layout.bad_cell(row, column, format!("the max {max} is below the min {min}"));
            return Err(error.with_help("an empty min is 1"));
        }
        Ok(Bounds::new(min, max))
    }
}

/// Whether a row of bounds has a person's name, and nothing but zeros and at least one 1.
fn could_be_option(layout: &Layout<'_>, row: &Row<'_>) -> bool {
    let marks = || row.filled().filter(|&(column, _)| layout.holds_marks(column)).map(|(_, cell)| mark(cell));
    is_one_of(row.cell(layout.label), &["min", "max"])
        && marks().all(|mark| mark.is_some())
        && marks().any(|mark| mark == Some(true))
}
