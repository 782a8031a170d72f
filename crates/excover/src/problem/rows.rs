//! The rows of the list that a problem was read from, so that an answer can show them as the user wrote them.

use super::{OptionId, Problem, ProblemBuilder};

/// The headings of a list, and a row of cells for each option.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct ListRows {
    headings: Vec<String>,
    cost_column: Option<usize>,
    /// The cells of all rows, in order.
    cells: Vec<Box<str>>,
}

impl ListRows {
    pub(crate) fn new(headings: Vec<String>, cost_column: Option<usize>) -> Self {
        Self { headings, cost_column, cells: Vec::new() }
    }

    /// Adds the row of the next option, which has a cell for each heading.
    pub(crate) fn push<'a>(&mut self, row: impl Iterator<Item = &'a str>) {
        self.cells.extend(row.map(Into::into));
        debug_assert!(self.cells.len().is_multiple_of(self.headings.len()));
    }

    /// The heading of each column.
    pub fn headings(&self) -> &[String] {
        &self.headings
    }

    /// The column of costs, from 0.
    pub fn cost_column(&self) -> Option<usize> {
        self.cost_column
    }

    /// The option's cell in a column. It is empty if the list has no such row or column.
    pub fn cell(&self, option: OptionId, column: usize) -> &str {
        let place = (column < self.headings.len()).then(|| option.index() * self.headings.len() + column);
        place.and_then(|place| self.cells.get(place)).map_or("", |cell| cell)
    }

    /// The option's cell in each column.
    pub fn row(&self, option: OptionId) -> impl Iterator<Item = &str> + Clone {
        (0..self.headings.len()).map(move |column| self.cell(option, column))
    }
}

impl ProblemBuilder {
    /// Gives the options the rows that those of another problem [have](Problem::list_rows).
    pub fn set_list_rows(&mut self, rows: ListRows) {
        self.details.list_rows = Some(rows.into());
    }
}

impl Problem {
    /// The user's own rows, if the problem was read from a list.
    pub fn list_rows(&self) -> Option<&ListRows> {
        self.details.list_rows.as_deref()
    }
}
