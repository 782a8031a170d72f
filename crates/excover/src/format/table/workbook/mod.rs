//! Reading the sheets of `.xlsx` and `.ods` workbooks, each of which is a zip archive of XML.
//!
//! A small file can stand for a huge sheet, so the limits are checked before the memory is taken. The reader is small
//! enough for a web page, which the general libraries are not, and the tests compare it with one of those.

mod archive;
mod cells;
mod ods;
mod styles;
mod values;
mod xlsx;
mod xml;

use archive::Archive;
use xlsx::Xlsx;

use super::Sheet;
use crate::format::Diagnostic;
use crate::format::diagnostic::{flag, quoted_list};

/// The most bytes that a workbook may unpack to, and the most text in its cells. Ten million cells take some 400 MB.
const MOST_BYTES: u64 = 512 << 20;

enum Kind {
    Xlsx(Xlsx),
    /// The part that holds the sheets, and for each sheet whether it has cells.
    Ods {
        content: Vec<u8>,
        have_cells: Vec<bool>,
    },
}

struct SheetEntry {
    name: String,
    is_visible: bool,
    /// In `.xlsx` the index of its part, and in `.ods` its place among the sheets.
    index: usize,
}

/// An `.xlsx` or `.ods` file.
pub struct Workbook<'a> {
    archive: Archive<'a>,
    kind: Kind,
    sheets: Vec<SheetEntry>,
}

impl<'a> Workbook<'a> {
    /// Opens a file for which [`is_workbook`](super::is_workbook) holds.
    pub fn open(file: &'a [u8]) -> Result<Self, Diagnostic> {
        let archive = Archive::open(file)?;
        let (kind, sheets) = if let Ok(part) = archive.find("content.xml") {
            let content = archive.unpack(part)?.into_owned();
            let (sheets, have_cells) = ods::sheets(&content)?;
            (Kind::Ods { content, have_cells }, sheets)
        } else {
            Xlsx::open(&archive).map(|(xlsx, sheets)| (Kind::Xlsx(xlsx), sheets))?
        };
        Ok(Self { archive, kind, sheets })
    }

    /// The names of the sheets that are visible and have cells.
    pub fn sheet_names(&mut self) -> Result<Vec<String>, Diagnostic> {
        let mut names = Vec::new();
        for sheet in self.sheets.iter().filter(|sheet| sheet.is_visible) {
            let has_cells = match &self.kind {
                Kind::Xlsx(_) => xlsx::has_cells(&self.archive.unpack(sheet.index)?)?,
                Kind::Ods { have_cells, .. } => have_cells[sheet.index],
            };
            if has_cells {
                names.push(sheet.name.clone());
            }
        }
        Ok(names)
    }

    /// The sheet with this name in any letter case, or else the only one of [`sheet_names`](Self::sheet_names).
    pub fn sheet(&mut self, name: Option<&str>) -> Result<Sheet<'static>, Diagnostic> {
        let name = name.map_or_else(|| self.only_sheet(), |name| Ok(name.into()))?;
        let sheet = self.find(&name)?;
        let cells = match &self.kind {
            Kind::Xlsx(xlsx) => xlsx.cells(&self.archive, sheet.index)?,
            Kind::Ods { content, .. } => ods::cells(content, sheet.index)?,
        };
        Ok(Sheet::of_workbook(&sheet.name, cells.into_text()?.into_bytes()))
    }

    fn find(&self, wanted: &str) -> Result<&SheetEntry, Diagnostic> {
        let is_alike = |sheet: &&SheetEntry| sheet.name.trim().eq_ignore_ascii_case(wanted.trim());
        let exact = self.sheets.iter().find(|sheet| sheet.name == wanted);
        exact.or_else(|| self.sheets.iter().find(is_alike)).ok_or_else(|| {
            Diagnostic::of_file(format!("the workbook has no sheet `{wanted}`"))
                .with_help(format!("it has {}", quoted_list(self.sheets.iter().map(|sheet| &sheet.name))))
        })
    }

    fn only_sheet(&mut self) -> Result<String, Diagnostic> {
        match &self.sheet_names()?[..] {
            [] => Err(Diagnostic::of_file("the workbook has no visible sheet with anything in it")),
            [only] => Ok(only.clone()),
            names @ [first, ..] => {
                let message = format!("the workbook has several sheets: {}", quoted_list(names));
                Err(Diagnostic::of_file(message).with_help(format!("choose one, as with {}", flag("sheet", first))))
            }
        }
    }
}

fn too_many_bytes() -> Diagnostic {
    Diagnostic::of_file(format!("the workbook unpacks to more than the limit of {} MB", MOST_BYTES >> 20))
        .with_help("save the sheet as CSV")
}

fn damaged(why: &str) -> Diagnostic {
    Diagnostic::of_file(format!("this can't be read as an .xlsx or .ods workbook: {why}"))
        .with_help("open it in a spreadsheet, and save it again as .xlsx or CSV, without a password")
}
