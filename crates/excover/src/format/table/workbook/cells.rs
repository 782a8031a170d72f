//! The cells of a workbook's sheet, which become the text of a [`Sheet`](crate::format::table::Sheet).

use super::{MOST_BYTES, damaged, too_many_bytes};
use crate::format::Diagnostic;
use crate::format::table::sheet::LINE_BREAK;
use crate::format::table::{MOST_CELLS, column_letters};

/// A rectangle of cells: its first row and column from 0, and how many it has of each.
#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    pub row: u64,
    pub column: u64,
    pub rows: u64,
    pub columns: u64,
}

impl Area {
    pub fn cell(row: u64, column: u64) -> Self {
        Self { row, column, rows: 1, columns: 1 }
    }
}

#[derive(Default)]
pub(super) struct Cells {
    /// Each row as far as its last cell that isn't empty.
    rows: Vec<Vec<Box<str>>>,
    width: u64,
    /// How many cells and bytes have been set. Only merged cells that overlap set a cell twice.
    cells: u64,
    bytes: u64,
    pub merged: Vec<Area>,
}

impl Cells {
    /// Puts the text in each cell of the area, once that is known to be within the limits.
    pub fn set(&mut self, area: Area, text: &str) -> Result<(), Diagnostic> {
        let text = text.trim();
        if text.is_empty() || area.rows == 0 || area.columns == 0 {
            return Ok(());
        }
        let (bottom, right) = (area.row + area.rows, area.column + area.columns);
        let (height, width) = (bottom.max(self.rows.len() as u64), right.max(self.width));
        if height.saturating_mul(width) > MOST_CELLS {
            let corner = format!("{}{height}", column_letters((width - 1).min(MOST_CELLS) as usize));
            let error = format!("the sheet reaches to {corner}, which passes the limit of {MOST_CELLS} cells");
            return Err(Diagnostic::of_file(error)
                .with_help("delete any stray cells far from the table, or save the sheet as CSV"));
        }
        self.cells += area.rows * area.columns;
        self.bytes += area.rows * area.columns * text.len() as u64;
        if self.bytes > MOST_BYTES {
            return Err(too_many_bytes());
        }
        if self.cells > 2 * MOST_CELLS {
            return Err(damaged("its cells overlap"));
        }
        self.width = width;
        self.rows.resize_with(height as usize, Vec::new);
        for row in &mut self.rows[area.row as usize..bottom as usize] {
            row.resize_with(row.len().max(right as usize), Box::default);
            row[area.column as usize..right as usize].fill(text.into());
        }
        Ok(())
    }

    /// Gives all merged cells the value of their first, within the rows and columns that are in use.
    fn fill_merged(&mut self) -> Result<(), Diagnostic> {
        // A title is alone in its row, and would pass for a header if it were in every column.
        let is_alone: Vec<bool> =
            self.rows.iter().map(|row| row.iter().filter(|cell| !cell.is_empty()).count() < 2).collect();
        for area in std::mem::take(&mut self.merged) {
            let (Ok(row), Ok(column)) = (usize::try_from(area.row), usize::try_from(area.column)) else { continue };
            let Some(text) = self.rows.get(row).and_then(|row| row.get(column)).cloned() else { continue };
            if area.columns == 1 || !is_alone[row] {
                let rows = area.rows.min(self.rows.len() as u64 - area.row);
                self.set(Area { rows, columns: area.columns.min(self.width - area.column), ..area }, &text)?;
            }
        }
        Ok(())
    }

    /// A line for each row, with tabs between the cells.
    pub fn into_text(mut self) -> Result<String, Diagnostic> {
        self.fill_merged()?;
        let mut text = String::new();
        for row in self.rows {
            for (column, cell) in row.iter().enumerate() {
                text.push_str(if column == 0 { "" } else { "\t" });
                let quote = if cell.starts_with('"') { "\"" } else { "" };
                text.push_str(quote);
                let mut letters = cell.chars().peekable();
                while let Some(letter) = letters.next() {
                    match letter {
                        '\r' if letters.peek() == Some(&'\n') => {}
                        '\r' | '\n' => text.push_str(LINE_BREAK),
                        '"' => text.extend([quote, "\""]),
                        _ => text.push(if letter.is_control() { ' ' } else { letter }),
                    }
                }
                text.push_str(quote);
            }
            text.push('\n');
        }
        Ok(text)
    }
}
