//! A file of tables, which is text or a workbook, and one sheet of it.

use std::borrow::Cow;

use super::{Separator, Table};
use crate::format::{Diagnostic, Text};

/// Stands for a line break within a workbook's cell, so that each line of a sheet's text is one row.
pub(super) const LINE_BREAK: &str = "\u{2424}";

/// The cell of a formula whose result was not saved with it.
pub(super) const NO_RESULT: &str = "#NO-RESULT!";

/// Whether a file is an `.xlsx` or `.ods` workbook. Its first kilobytes are enough.
pub fn is_workbook(start: &[u8]) -> bool {
    // A workbook is a zip archive whose first members have these names.
    const PARTS: [&[u8]; 4] = [b"[Content_Types].xml", b"xl/", b"docProps/", b"opendocument.spreadsheet"];
    let has = |part: &&[u8]| start.windows(part.len()).take(1 << 13).any(|window| window == *part);
    start.starts_with(b"PK\x03\x04") && PARTS.iter().any(has)
}

/// The text of a table: a CSV file or its kin, or the cells of one sheet of a workbook.
///
/// A workbook's sheet has a line for each row and a tab between cells, so a diagnostic's line is the row's number.
///
/// | The workbook has | The cell is |
/// |---|---|
/// | A number | Its first 15 digits, with a decimal point. A zero follows three decimals, which could pass for thousands. |
/// | A percentage, a date, a time, a truth value | `80%`, `2027-01-31`, `07:30`, `TRUE` |
/// | A formula | The result that was saved with it |
/// | An error, or a formula with no saved result | A word such as `#N/A`, which [`Table::value`] refuses |
/// | Merged cells | The same value in each, but for a title that has its row to itself |
///
/// ```
/// use excover::format::table::Sheet;
///
/// let sheet = Sheet::read(b"Person;Hours\nIda;7,5\n", None)?;
/// let table = sheet.table()?;
/// let rows = table.rows().collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(table.value(&rows[1], 1)?, "7,5");
/// assert_eq!(table.at(&rows[1], 1, "too long").line, 2);
/// # Ok::<(), excover::format::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sheet<'a> {
    text: Cow<'a, [u8]>,
    /// The sheet's name, if it is from a workbook.
    name: Option<String>,
}

impl<'a> Sheet<'a> {
    /// The table in a file. Of a workbook it is the sheet with this `name`, or else the only visible one that has cells.
    /// Workbooks need the feature `workbook-input`, which `workbooks` includes.
    pub fn read(file: &'a [u8], name: Option<&str>) -> Result<Self, Diagnostic> {
        #[cfg(feature = "workbook-input")]
        if is_workbook(file) {
            return super::Workbook::open(file)?.sheet(name);
        }
        Text::new(file).check_not_binary()?;
        match name {
            Some(name) => Err(Diagnostic::of_file(format!("this is not a workbook, so it has no sheet `{name}`"))),
            None => Ok(Self::of_text(file)),
        }
    }

    /// The table in a text file.
    pub fn of_text(text: &'a [u8]) -> Self {
        Self { text: text.into(), name: None }
    }

    /// The workbook's sheet that has this [`name`](Self::name) and this [`text`](Self::text).
    pub fn of_workbook(name: impl Into<String>, text: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { text: text.into(), name: Some(name.into()) }
    }

    /// The sheet's name, if it is from a workbook.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its text.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Its table. A text file is cut at the separator that gives the most rows of one width, and
    /// [`Table::with_best_separator`] may choose otherwise.
    pub fn table(&self) -> Result<Table<'_>, Diagnostic> {
        Ok(self.table_cut_at(Separator::COMMA)?.with_even_separator())
    }

    /// Its table, which has this separator unless it is from a workbook.
    pub(crate) fn table_cut_at(&self, separator: Separator) -> Result<Table<'_>, Diagnostic> {
        let table = Table::new(Text::new(self.text()), Separator::TAB)?;
        Ok(Table { is_workbook: self.name.is_some(), ..table }.with_separator(separator))
    }
}
