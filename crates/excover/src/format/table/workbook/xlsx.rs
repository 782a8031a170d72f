//! The cells of an `.xlsx` sheet. They are read one at a time, so the empty ones cost nothing.

use calamine::{DataRef, Style, Xlsx};

use super::cells::{Cells, NumberStyle, spell};
use super::{File, damaged};
use crate::format::Diagnostic;
use crate::format::table::sheet::NO_RESULT;

pub(super) fn has_cells(xlsx: &mut Xlsx<File<'_>>, sheet: &str) -> Result<bool, Diagnostic> {
    let mut reader = xlsx.worksheet_cells_reader(sheet).map_err(damaged)?;
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        if *cell.get_value() != DataRef::Empty {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(super) fn cells(xlsx: &mut Xlsx<File<'_>>, sheet: &str) -> Result<Cells, Diagnostic> {
    let (mut cells, mut has_empty_cells) = (Cells::default(), false);
    let mut reader = xlsx.worksheet_cells_reader(sheet).map_err(damaged)?;
    let styles: Vec<_> = reader.styles().iter().map(number_style).collect();
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
        let style = styles.get(style).copied().unwrap_or(NumberStyle::Plain);
        has_empty_cells |= *cell.get_value() == DataRef::Empty;
        cells.set(cell.get_position(), &spell(cell.get_value().clone().into(), style))?;
    }
    drop(reader);
    // Programs other than spreadsheets write formulas without results, and such a cell must not pass for an empty one.
    if has_empty_cells {
        let mut reader = xlsx.worksheet_cells_reader(sheet).map_err(damaged)?;
        while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
            if cell.formula.is_some() && cell.value == DataRef::Empty {
                cells.set(cell.pos, NO_RESULT)?;
            }
        }
    }
    cells.merge(&xlsx.merge_cells_by_sheet_name(sheet).map_err(damaged)?)?;
    Ok(cells)
}

fn number_style(style: &Style) -> NumberStyle {
    /// More digits than a spreadsheet keeps.
    const MOST_DIGITS: usize = 20;
    let code = style.number_format.as_ref().map_or("", |format| &format.format_code);
    // A percent sign in quotes or after a backslash is only a label.
    if code.split('"').step_by(2).any(|part| part.replace("\\%", "").contains('%')) {
        NumberStyle::Percent
    } else if (2..MOST_DIGITS).contains(&code.len()) && code.bytes().all(|byte| byte == b'0') {
        NumberStyle::Padded(code.len())
    } else {
        NumberStyle::Plain
    }
}
