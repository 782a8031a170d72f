//! The way in to tables of options and lists, whether they are text or a workbook's sheets.

use super::diagnostic::flag_words;
use super::table::{Separator, Sheet, is_workbook};
use super::{Diagnostic, Each, Format, Parsed, ReadOptions, list, option_table, read_with};

/// How to read a table. Columns are named by their headings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableOptions {
    /// What applies to all formats.
    pub reading: ReadOptions,
    /// The rules of a list. With none, and no table of bounds, the table has a column for each item.
    pub each: Vec<Each>,
    /// The columns of a list whose cells hold several values, with commas, semicolons, `|` or line breaks between them.
    pub split: Vec<String>,
    /// The column of costs. By default it is the one headed `cost`.
    pub cost: Option<String>,
    /// The column that says how often an option may be taken. By default it is the one headed `repeats`.
    pub repeats: Option<String>,
}

/// An error in one of several tables.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{diagnostic}")]
pub struct TableError {
    /// 0 for the problem's own table, and from 1 for the tables of bounds.
    pub table: usize,
    /// What is wrong there.
    pub diagnostic: Diagnostic,
}

impl From<Diagnostic> for TableError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { table: 0, diagnostic }
    }
}

/// Reads a list if there are rules or tables of `bounds`, and otherwise a table with a column for each item.
///
/// ```
/// use excover::format::table::Sheet;
/// use excover::format::{self, TableOptions};
/// use excover::{Goal, Solver};
///
/// let list = Sheet::of_text(b"Person,Day,Cost\nIda,Mon,3\nIda,Tue,1\nOla,Mon,2\nOla,Tue,5\n");
/// let mut options = TableOptions::default();
/// options.each = vec!["Person=0:1".parse()?, "Day=1".parse()?];
/// let problem = format::read_table(&list, &[], &options)?.problem;
/// let best = &Solver::new(&problem).optimize(Goal::default())?.solutions[0];
/// assert_eq!(problem.option_name(best.options[0]), Some("Ida, Tue"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_table(sheet: &Sheet<'_>, bounds: &[Sheet<'_>], options: &TableOptions) -> Result<Parsed, TableError> {
    if options.each.is_empty() && bounds.is_empty() && options.split.is_empty() {
        return Ok(read_option_table(sheet, Separator::COMMA, options)?);
    }
    list::read(sheet, bounds, options)
}

pub(super) fn read_option_table(
    sheet: &Sheet<'_>,
    usual: Separator,
    options: &TableOptions,
) -> Result<Parsed, Diagnostic> {
    option_table::read(sheet.table_cut_at(usual)?, options).map_err(|error| list::missing_rules(sheet).unwrap_or(error))
}

/// A file's bytes, and the sheet to read if it is a workbook.
#[derive(Clone, Copy, Debug)]
pub struct InputFile<'a> {
    /// A workbook, or text in UTF-8.
    pub bytes: &'a [u8],
    /// The sheet's name. A workbook with one sheet needs none.
    pub sheet: Option<&'a str>,
}

/// Reads a problem as the command does. A workbook is known by its bytes, whatever the `format`. Text that is given
/// options which only tables have is a table, unless its `format` is one that no table has by default.
pub fn read_file(
    file: InputFile<'_>,
    format: Format,
    bounds: &[InputFile<'_>],
    options: &TableOptions,
) -> Result<Parsed, TableError> {
    let plain = TableOptions { reading: options.reading, ..TableOptions::default() };
    if !is_workbook(file.bytes) {
        if *options == plain && bounds.is_empty() && file.sheet.is_none() {
            return Ok(read_with(file.bytes, format, options.reading)?);
        }
        if !matches!(format, Format::Csv | Format::Tsv | Format::Dlx) {
            return Err(Diagnostic::of_file("only a table has sheets and columns, and this is not one").into());
        }
    }
    let mut sheets = Vec::new();
    for (table, file) in [file].iter().chain(bounds).enumerate() {
        let of_bounds =
            |name: &str, value: &str| flag_words(if name == "sheet" { "bounds-sheet" } else { name }, value);
        let sheet = Sheet::read(file.bytes, file.sheet)
            .map_err(|error| if table == 0 { error } else { error.respell_flags(of_bounds) });
        sheets.push(sheet.map_err(|diagnostic| TableError { table, diagnostic })?);
    }
    read_table(&sheets[0], &sheets[1..], options)
}
