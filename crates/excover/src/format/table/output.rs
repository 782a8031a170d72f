//! Writing tables as CSV. Text stays text: no cell is written so that a spreadsheet would run it as a formula.

use std::borrow::Cow;
use std::io::{self, Write};

use csv::{QuoteStyle, WriterBuilder};

use super::{Separator, is_number};
use crate::Cost;
use crate::problem::printable;

/// What a cell holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Value {
    /// Nothing.
    #[default]
    Empty,
    /// Text. In CSV an apostrophe goes before text that a spreadsheet would take for a formula, a number or a date.
    Text(String),
    /// A number.
    Number(Cost),
    /// A cell of the user's own table, which is to mean what it meant there. In a workbook a plain number or a date such
    /// as `2027-01-31` becomes one again. In CSV only what would be a formula gets an apostrophe.
    Copied(String),
}

/// A cell to be written. Strings and numbers convert into it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// What it holds.
    pub value: Value,
    /// Its background in a workbook, as `0xRRGGBB`.
    pub fill: Option<u32>,
}

impl Cell {
    /// See [`Value::Copied`].
    pub fn copied(text: impl Into<String>) -> Self {
        Value::Copied(text.into()).into()
    }

    /// The same on a background of the colour `0xRRGGBB`.
    #[must_use]
    pub fn with_fill(self, color: u32) -> Self {
        Self { fill: Some(color), ..self }
    }

    /// What a reader sees in it.
    pub fn text(&self) -> Cow<'_, str> {
        match &self.value {
            Value::Empty => "".into(),
            Value::Text(text) | Value::Copied(text) => text.into(),
            Value::Number(number) => number.to_string().into(),
        }
    }

    fn in_csv(&self) -> Cow<'_, str> {
        match &self.value {
            Value::Text(text) if would_be_converted(text) => format!("'{}", printable(text)).into(),
            Value::Copied(text) if would_be_formula(text) => format!("'{}", printable(text)).into(),
            Value::Text(text) | Value::Copied(text) => printable(text),
            Value::Empty | Value::Number(_) => self.text(),
        }
    }
}

impl From<Value> for Cell {
    fn from(value: Value) -> Self {
        Self { value, fill: None }
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Value::Text(text).into()
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        text.to_string().into()
    }
}

impl From<Cost> for Cell {
    fn from(number: Cost) -> Self {
        Value::Number(number).into()
    }
}

macro_rules! cell_from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Cell {
            fn from(number: $integer) -> Self {
                Cost::new(number as i128, 0).into()
            }
        }
    )*};
}
cell_from_integers!(i32, i64, u32, u64, usize);

/// A table to be written, as CSV or as a sheet of a workbook.
///
/// ```
/// use excover::format::table::{OutputSheet, Separator};
///
/// let mut sheet = OutputSheet::new("Hours", ["Person", "Hours"]);
/// sheet.push(["=Ida".into(), 36.into()]);
/// let mut csv = Vec::new();
/// sheet.write_csv(Separator::COMMA, &mut csv)?;
/// assert_eq!(csv, b"\"Person\",\"Hours\"\n\"'=Ida\",36\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OutputSheet {
    /// Its name in a workbook.
    pub name: String,
    /// Its rows, with the header first. They may differ in length.
    pub rows: Vec<Vec<Cell>>,
    /// How many rows are the header, which in a workbook is bold and stays in view.
    pub header_rows: u32,
    /// How many columns at the left stay in view in a workbook.
    pub frozen_columns: u16,
}

impl OutputSheet {
    /// A sheet with one row, which is its header.
    pub fn new(name: impl Into<String>, header: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        let rows = vec![header.into_iter().map(Into::into).collect()];
        Self { name: name.into(), rows, header_rows: 1, frozen_columns: 0 }
    }

    /// Adds a row.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        self.rows.push(row.into_iter().collect());
    }

    /// Writes CSV in UTF-8, with rows of one length. It starts with a byte order mark unless it is all ASCII.
    pub fn write_csv(&self, separator: Separator, mut out: impl Write) -> io::Result<()> {
        if !self.rows.iter().flatten().all(|cell| cell.text().is_ascii()) {
            out.write_all(BYTE_ORDER_MARK)?;
        }
        write_csv_rows(&self.rows, separator, out)
    }
}

/// Without it Excel takes the text to be in a code page.
pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Writes rows of CSV, and makes them all as long as the longest.
pub(crate) fn write_csv_rows(rows: &[Vec<Cell>], separator: Separator, out: impl Write) -> io::Result<()> {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    // All text is quoted, since a spreadsheet that cuts at another separator could find a formula within a cell.
    let mut writer = WriterBuilder::new().delimiter(separator.0).quote_style(QuoteStyle::NonNumeric).from_writer(out);
    for row in rows {
        for column in 0..width {
            writer.write_field(row.get(column).map(Cell::in_csv).unwrap_or_default().as_bytes())?;
        }
        writer.write_record(None::<&[u8]>)?;
    }
    writer.flush()
}

/// A cell without the apostrophe that CSV has before text that a spreadsheet would change.
pub fn without_apostrophe(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| would_be_converted(text)).unwrap_or(cell)
}

fn would_be_formula(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with(['=', '+', '-', '@']) && text.len() > 1 && !is_number(text)
}

/// Whether a spreadsheet may take the text for a formula, a number, a date or a truth value.
fn would_be_converted(text: &str) -> bool {
    const MONTHS: &str = "january february march april may june july august september october november december";
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    let word = word.to_lowercase();
    let is_month = word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(&word));
    let is_date = is_month && rest.contains(|c: char| c.is_ascii_digit()) && !rest.contains(char::is_alphabetic);
    let is_value = rest.is_empty() && matches!(&*word, "true" | "false" | "inf" | "infinity" | "nan");
    word.is_empty() && !rest.is_empty() || is_date || is_value
}
