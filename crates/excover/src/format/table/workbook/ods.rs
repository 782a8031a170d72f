//! The cells of an `.ods` sheet.
//!
//! `calamine` expands every repeated row and cell as it opens the file, and reports neither merged cells nor
//! percentages. A survey of the file therefore comes first, which checks the limits and notes those two.

use std::collections::HashMap;
use std::io::{BufReader, Cursor};

use calamine::{Data, Dimensions, Reader};
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::cells::{Cells, NumberStyle, check_extent, spell};
use super::{File, MOST_BYTES, damaged, too_many_bytes};
use crate::format::Diagnostic;
use crate::format::table::sheet::NO_RESULT;

/// What the survey found in one sheet.
#[derive(Default)]
struct Survey {
    /// The rows and columns up to the last cell that holds anything.
    extent: (u64, u64),
    merged: Vec<Dimensions>,
    percentages: Vec<Dimensions>,
    formulas_without_results: Vec<Dimensions>,
}

pub(super) struct Ods<'a> {
    values: calamine::Ods<File<'a>>,
    surveys: HashMap<String, Survey>,
}

impl<'a> Ods<'a> {
    pub fn open(file: &'a [u8], archive: &mut ZipArchive<File<'a>>) -> Result<Self, Diagnostic> {
        let surveys = survey(archive)?;
        let values = calamine::Ods::new(Cursor::new(file)).map_err(damaged)?;
        let names = values.sheet_names();
        if names.len() != surveys.len() {
            return Err(damaged("its sheets are nested or have no names"));
        }
        Ok(Self { values, surveys: names.into_iter().zip(surveys).collect() })
    }

    pub fn sheets(&self) -> &[calamine::Sheet] {
        self.values.sheets_metadata()
    }

    pub fn has_cells(&self, sheet: &str) -> bool {
        self.surveys[sheet].extent != (0, 0)
    }

    pub fn cells(&mut self, sheet: &str) -> Result<Cells, Diagnostic> {
        let (range, survey) = (self.values.worksheet_range(sheet).map_err(damaged)?, &self.surveys[sheet]);
        let (mut cells, (top, left)) = (Cells::default(), range.start().unwrap_or_default());
        for (row, column, data) in range.used_cells() {
            cells.set((top + row as u32, left + column as u32), &spell(data.clone(), NumberStyle::Plain))?;
        }
        for place in survey.percentages.iter().flat_map(places) {
            cells.set(place, &spell(range.get_value(place).cloned().unwrap_or(Data::Empty), NumberStyle::Percent))?;
        }
        for place in survey.formulas_without_results.iter().flat_map(places) {
            cells.set(place, NO_RESULT)?;
        }
        cells.merge(&survey.merged)?;
        Ok(cells)
    }
}

fn places(&Dimensions { start, end }: &Dimensions) -> impl Iterator<Item = (u32, u32)> + use<> {
    (start.0..=end.0).flat_map(move |row| (start.1..=end.1).map(move |column| (row, column)))
}

/// The survey's place in the file, and what it has found so far.
#[derive(Default)]
struct Surveyor {
    finished: Vec<Survey>,
    sheet: Survey,
    /// The cells of the finished sheets.
    cells: u64,
    /// The row being read, and the row after its repeats.
    row: u64,
    next_row: u64,
    next_column: u64,
    /// How many cells the one being read stands for, and the bytes of all cells with their repeats.
    copies: u64,
    bytes: u64,
    /// Whether the cell being read is the last of the formulas without results.
    lacks_result: bool,
}

fn survey(archive: &mut ZipArchive<File<'_>>) -> Result<Vec<Survey>, Diagnostic> {
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(archive.by_name("content.xml").map_err(damaged)?));
    reader.config_mut().expand_empty_elements = true;
    let (mut surveyor, mut buffer) = (Surveyor::default(), Vec::new());
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Eof => return Ok(surveyor.finished),
            Event::Start(element) => surveyor.start(&element)?,
            Event::Text(text) => surveyor.add_bytes(text.len() as u64)?,
            // A reference such as `&amp;` stands for one character.
            Event::GeneralRef(_) => surveyor.add_bytes(char::MAX.len_utf8() as u64)?,
            Event::End(element) => match element.name().as_ref() {
                "table:table" => surveyor.end_sheet(),
                "table:table-cell" | "table:covered-table-cell" => {
                    surveyor.copies = 0;
                    surveyor.lacks_result = false;
                }
                _ => {}
            },
            _ => {}
        }
    }
}

impl Surveyor {
    fn start(&mut self, element: &BytesStart<'_>) -> Result<(), Diagnostic> {
        match element.name().as_ref() {
            "table:table-row" => {
                self.row = self.next_row;
                self.next_row += count(element, "table:number-rows-repeated")?;
                self.next_column = 0;
                Ok(())
            }
            "table:table-cell" | "table:covered-table-cell" => self.start_cell(element),
            // A formula whose result is empty text has no value either, but it has a paragraph.
            "text:p" if self.lacks_result => {
                self.sheet.formulas_without_results.pop();
                self.lacks_result = false;
                Ok(())
            }
            "text:s" => self.add_bytes(count(element, "text:c")?),
            _ => self.add_bytes(1),
        }
    }

    fn start_cell(&mut self, cell: &BytesStart<'_>) -> Result<(), Diagnostic> {
        let column = self.next_column;
        self.next_column += count(cell, "table:number-columns-repeated")?;
        let (mut kind, mut has_value, mut has_formula, mut is_merged) = (None, false, false, false);
        for attribute in cell.attributes().with_checks(false) {
            let attribute = attribute.map_err(damaged)?;
            match attribute.key.as_ref() {
                "office:value-type" => kind = Some(attribute.value),
                "table:formula" => has_formula = true,
                "table:number-rows-spanned" | "table:number-columns-spanned" => is_merged = true,
                key => has_value |= key.ends_with("value") || key == "calcext:value-type",
            }
        }
        has_value |= kind.is_some();
        if !has_value && !has_formula {
            return Ok(());
        }
        let (rows, columns) = &mut self.sheet.extent;
        *rows = self.next_row.max(1);
        *columns = self.next_column.max(*columns);
        check_extent(*rows, *columns, self.cells)?;
        let (repeated_rows, repeated_columns) = (self.next_row - self.row, self.next_column - column);
        self.copies = repeated_rows * repeated_columns;
        let start = (self.row as u32, column as u32);
        let range = |rows: u64, columns: u64| {
            let last = |first: u32, count: u64| first.saturating_add(count.saturating_sub(1) as u32);
            Dimensions { start, end: (last(start.0, rows), last(start.1, columns)) }
        };
        if kind.as_deref() == Some("percentage") {
            self.sheet.percentages.push(range(repeated_rows, repeated_columns));
        }
        self.lacks_result = !has_value;
        if self.lacks_result {
            self.sheet.formulas_without_results.push(range(repeated_rows, repeated_columns));
        }
        if is_merged {
            let spanned =
                range(count(cell, "table:number-rows-spanned")?, count(cell, "table:number-columns-spanned")?);
            self.sheet.merged.push(spanned);
        }
        // The attributes of an ordinary cell take less than this, and are not copied.
        const ORDINARY_ATTRIBUTES: usize = 200;
        self.add_bytes(cell.len().saturating_sub(ORDINARY_ATTRIBUTES) as u64)
    }

    fn add_bytes(&mut self, bytes: u64) -> Result<(), Diagnostic> {
        self.bytes += bytes * self.copies;
        if self.bytes > MOST_BYTES { Err(too_many_bytes()) } else { Ok(()) }
    }

    fn end_sheet(&mut self) {
        self.cells += self.sheet.extent.0 * self.sheet.extent.1;
        self.finished.push(std::mem::take(&mut self.sheet));
        self.row = 0;
        self.next_row = 0;
    }
}

/// The number in an attribute, which is 1 if it is absent.
fn count(element: &BytesStart<'_>, name: &str) -> Result<u64, Diagnostic> {
    let Some(attribute) = element.try_get_attribute(name).map_err(damaged)? else { return Ok(1) };
    let count = attribute.value.parse::<u32>().ok().filter(|&count| count > 0);
    count.map(u64::from).ok_or_else(|| damaged(format!("`{name}` is `{}`", attribute.value)))
}
