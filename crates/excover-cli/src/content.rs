//! Refusing an output whose extension promises something other than what would be written there.

use std::path::Path;

use excover::format::Target;

use crate::failure::Failure;
use crate::output::plain_file;

// `python/excover/_files.py` has the same lists, and a test compares them.
const WORKBOOKS: &[&str] = &["xlsx", "xls", "xlsm", "xlsb", "xltx", "ods", "fods", "numbers"];
const ARCHIVES: &[&str] = &["zip", "gz", "tgz", "bz2", "xz", "zst", "lz4", "7z", "rar", "tar"];
const OTHERS: &[&str] = &[
    "doc", "docx", "odt", "pptx", "parquet", "feather", "arrow", "sqlite", "npy", "npz", "pkl", "png", "jpg", "jpeg",
    "gif", "webp",
];

/// What a verb writes.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    /// Solutions: a table in a .csv, .tsv or .xlsx file, and otherwise text.
    TableOrText,
    /// A table as CSV or TSV.
    Csv,
    /// An .xlsx workbook.
    Workbook,
    /// Text or JSON, and never a table.
    Text,
    /// The picture that `--svg` asks for.
    Svg,
    /// Text, SVG or PDF, as the verb's own flags say.
    Document,
}

impl From<Target> for Content {
    fn from(target: Target) -> Self {
        match target {
            Target::Csv | Target::Tsv => Self::Csv,
            Target::Xlsx => Self::Workbook,
            _ => Self::Text,
        }
    }
}

/// A file's extension in lower case. It is empty if there is none.
pub fn extension(path: Option<&Path>) -> String {
    path.and_then(Path::extension).unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

impl Content {
    /// That of a problem's solutions, with or without `--json`.
    pub fn of_solutions(json: bool) -> Self {
        if json { Self::Text } else { Self::TableOrText }
    }

    /// Fails if the file's name says that it holds something else. A pipe or a device may have any name.
    pub fn check(self, output: Option<&Path>) -> Result<(), Failure> {
        let Some(path) = plain_file(output) else { return Ok(()) };
        let extension = extension(Some(path));
        let why = match extension.as_str() {
            "xlsx" if matches!(self, Self::TableOrText | Self::Workbook) => return Ok(()),
            "xlsx" => "this output is not a workbook".into(),
            known if WORKBOOKS.contains(&known) => "the only workbooks that excover writes are .xlsx".into(),
            known if ARCHIVES.contains(&known) => {
                "excover does not compress (pipe its output into a program that does)".into()
            }
            known if OTHERS.contains(&known) => format!("excover writes no .{known} files"),
            "csv" | "tsv" if self == Self::Workbook => "this output is a workbook".into(),
            "csv" | "tsv" if !matches!(self, Self::TableOrText | Self::Csv) => "this output is not a table".into(),
            "pdf" if self != Self::Document => "this output is not a PDF".into(),
            "svg" if !matches!(self, Self::Svg | Self::Document) => {
                "this output is not a picture (a puzzle's --svg is)".into()
            }
            _ => return Ok(()),
        };
        let way_out = match self {
            Self::TableOrText => "name a .csv or .xlsx file, which spreadsheets open, or a .txt file",
            Self::Csv => "name a .csv or .tsv file",
            Self::Workbook => "name an .xlsx file",
            Self::Svg => "name a .svg file",
            Self::Text | Self::Document => {
                "name another kind of file, such as .txt; a .csv or .xlsx table comes from `excover solve`, `sample` or `optimize`, \
                 without --json or --unique"
            }
        };
        Err(Failure::Usage(format!("can't write {}: {why}\n{way_out}", path.display())))
    }
}
