//! Writing `.xlsx`. Text is written as text, so no cell is ever a formula.

use std::io::{self, Write};

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatAlign, Workbook, Worksheet, XlsxError};

use crate::Cost;
use crate::format::table::{Cell, MOST_ROWS, OutputSheet, Value, unambiguous};

/// The most columns that spreadsheets open.
const MOST_COLUMNS: usize = 1 << 14;

/// Writes a workbook with these sheets. The same sheets always give the same bytes.
pub fn write_xlsx(sheets: &[OutputSheet], mut out: impl Write) -> io::Result<()> {
    if sheets.iter().any(|sheet| sheet.rows.len() > MOST_ROWS || sheet.rows.iter().any(|row| row.len() > MOST_COLUMNS))
    {
        let why = format!("a workbook holds at most {MOST_ROWS} rows of {MOST_COLUMNS} cells: write CSV instead");
        return Err(io::Error::other(why));
    }
    out.write_all(&to_bytes(sheets).map_err(io::Error::other)?)
}

fn to_bytes(sheets: &[OutputSheet]) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    for sheet in sheets {
        write_sheet(sheet, workbook.add_worksheet())?;
    }
    workbook.save_to_buffer()
}

fn write_sheet(sheet: &OutputSheet, out: &mut Worksheet) -> Result<(), XlsxError> {
    /// The widest column, in characters. One long note should not push the other columns out of view.
    const WIDEST: usize = 60;
    if !sheet.name.is_empty() {
        out.set_name(&sheet.name)?;
    }
    out.set_freeze_panes(sheet.header_rows, sheet.frozen_columns)?;
    let mut widths = vec![0; sheet.rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (cells, row) in sheet.rows.iter().zip(0..) {
        for (cell, column) in cells.iter().zip(0..) {
            write_cell(cell, row < sheet.header_rows, (row, column), out)?;
            let width = &mut widths[usize::from(column)];
            *width = cell.text().chars().count().clamp(*width, WIDEST);
        }
    }
    for (width, column) in widths.into_iter().zip(0..) {
        // Bold letters are wider than the digits that widths are measured in.
        out.set_column_width(column, 1.1 * width as f64 + 2.0)?;
    }
    Ok(())
}

fn write_cell(cell: &Cell, is_heading: bool, (row, column): (u32, u16), out: &mut Worksheet) -> Result<(), XlsxError> {
    let mut format = Format::new();
    if is_heading {
        format = format.set_bold();
    }
    if let Some(color) = cell.fill {
        format = format.set_background_color(color);
    }
    let (number, date) = match &cell.value {
        Value::Number(number) => (as_float(*number), None),
        Value::Copied(text) => (plain_number(text).and_then(as_float), as_date(text)),
        Value::Empty | Value::Text(_) => (None, None),
    };
    if let Some(number) = number {
        out.write_number_with_format(row, column, number, &format)?;
    } else if let Some(date) = date {
        let format = format.set_num_format("yyyy-mm-dd").set_align(FormatAlign::Left);
        out.write_datetime_with_format(row, column, date, &format)?;
    } else if cell.text().is_empty() {
        out.write_blank(row, column, &format)?;
    } else {
        out.write_string_with_format(row, column, cell.text(), &format)?;
    }
    Ok(())
}

/// The number, unless it has more than the 15 digits that a spreadsheet keeps. It is then written as text.
fn as_float(number: Cost) -> Option<f64> {
    number.units(number.decimals()).filter(|units| units.unsigned_abs() < 10u128.pow(15))?;
    number.to_string().parse().ok()
}

/// The number that the text spells in the shortest way, and in only one way. `007` and `1.200` are not such numbers.
fn plain_number(text: &str) -> Option<Cost> {
    text.parse().ok().filter(|number: &Cost| unambiguous(number.to_string()) == text)
}

fn as_date(text: &str) -> Option<ExcelDateTime> {
    let is_date = text.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte }).eq(*b"0000-00-00");
    if is_date { ExcelDateTime::parse_from_str(text).ok() } else { None }
}
