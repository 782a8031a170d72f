//! Workbooks: `.xlsx` and `.ods` are read into a [`Sheet`], and `.xlsx` is written.
//!
//! A small file can stand for a huge sheet, so the limits are checked before the memory is taken.

mod cells;
mod ods;
mod write;
mod xlsx;

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{Reader, SheetType, SheetVisible};
use zip::ZipArchive;

pub use write::write_xlsx;

use super::Sheet;
use crate::format::Diagnostic;
use crate::format::diagnostic::{flag, quoted_list};
use cells::Cells;

/// The most bytes that a workbook may unpack to, and the most text in its cells. Ten million cells take some 400 MB.
const MOST_BYTES: u64 = 512 << 20;

type File<'a> = Cursor<&'a [u8]>;

enum Kind<'a> {
    Xlsx(Box<calamine::Xlsx<File<'a>>>),
    Ods(Box<ods::Ods<'a>>),
}

/// An `.xlsx` or `.ods` file.
pub struct Workbook<'a> {
    kind: Kind<'a>,
    sheets: Vec<calamine::Sheet>,
}

impl<'a> Workbook<'a> {
    /// Opens a file for which [`is_workbook`](super::is_workbook) holds.
    pub fn open(file: &'a [u8]) -> Result<Self, Diagnostic> {
        let mut archive = ZipArchive::new(Cursor::new(file)).map_err(damaged)?;
        check_unpacked_size(&mut archive)?;
        let kind = if archive.index_for_name("content.xml").is_some() {
            Kind::Ods(Box::new(ods::Ods::open(file, &mut archive)?))
        } else {
            Kind::Xlsx(Box::new(calamine::Xlsx::new(Cursor::new(file)).map_err(damaged)?))
        };
        let mut sheets = match &kind {
            Kind::Xlsx(xlsx) => xlsx.sheets_metadata().to_vec(),
            Kind::Ods(ods) => ods.sheets().to_vec(),
        };
        sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
        Ok(Self { kind, sheets })
    }

    /// The names of the sheets that are visible and have cells.
    pub fn sheet_names(&mut self) -> Result<Vec<String>, Diagnostic> {
        let mut names = Vec::new();
        for sheet in self.sheets.iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
            let has_cells = match &mut self.kind {
                Kind::Xlsx(xlsx) => xlsx::has_cells(xlsx, &sheet.name)?,
                Kind::Ods(ods) => ods.has_cells(&sheet.name),
            };
            if has_cells {
                names.push(sheet.name.clone());
            }
        }
        Ok(names)
    }

    /// The sheet with this name in any letter case, or else the only one of [`sheet_names`](Self::sheet_names).
    pub fn sheet(&mut self, name: Option<&str>) -> Result<Sheet<'static>, Diagnostic> {
        let name = match name {
            Some(name) => self.find(name)?,
            None => self.only_sheet()?,
        };
        let cells: Cells = match &mut self.kind {
            Kind::Xlsx(xlsx) => xlsx::cells(xlsx, &name)?,
            Kind::Ods(ods) => ods.cells(&name)?,
        };
        Ok(Sheet::of_workbook(name, cells.into_text().into_bytes()))
    }

    fn find(&self, wanted: &str) -> Result<String, Diagnostic> {
        let names = || self.sheets.iter().map(|sheet| &*sheet.name);
        let is_alike = |name: &&str| name.trim().to_lowercase() == wanted.trim().to_lowercase();
        names().find(|&name| name == wanted).or_else(|| names().find(is_alike)).map(String::from).ok_or_else(|| {
            Diagnostic::of_file(format!("the workbook has no sheet `{wanted}`"))
                .with_help(format!("it has {}", quoted_list(names())))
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

/// Unpacks everything once, because the sizes that an archive declares may be false.
fn check_unpacked_size(archive: &mut ZipArchive<File<'_>>) -> Result<(), Diagnostic> {
    let mut left = MOST_BYTES;
    for index in 0..archive.len() {
        let member = archive.by_index(index).map_err(damaged)?;
        if member.size() > left {
            return Err(too_many_bytes());
        }
        let size = io::copy(&mut member.take(left + 1), &mut io::sink()).map_err(damaged)?;
        left = left.checked_sub(size).ok_or_else(too_many_bytes)?;
    }
    Ok(())
}

fn too_many_bytes() -> Diagnostic {
    Diagnostic::of_file(format!("the workbook unpacks to more than the limit of {} MB", MOST_BYTES >> 20))
        .with_help("save the sheet as CSV")
}

fn damaged(error: impl Display) -> Diagnostic {
    Diagnostic::of_file(format!("this can't be read as an .xlsx or .ods workbook: {error}"))
        .with_help("open it in a spreadsheet, and save it again as .xlsx or CSV, without a password")
}
