//! The rows and cells of a CSV or TSV file, whatever stands between its cells.

use std::fmt::Display;

use csv::{ByteRecord, ReaderBuilder};

use crate::format::Diagnostic;
use crate::format::text::{Text, trim};

/// The rows that are looked at to find the separator and the header.
pub(super) const SAMPLE: usize = 100;
pub(super) const SEPARATORS: [u8; 4] = *b"|\t;,";

#[derive(Clone, Copy)]
pub(super) struct Grid<'a> {
    pub text: Text<'a>,
    pub separator: u8,
}

/// A row with something in it.
pub(super) struct Row<'a> {
    record: ByteRecord,
    /// The piece of the input that spells it.
    pub place: &'a [u8],
}

impl Row<'_> {
    /// A cell without the white space around it. Those past the row's end are empty.
    pub fn cell(&self, column: usize) -> &[u8] {
        let cell = trim(self.record.get(column).unwrap_or_default());
        match cell.is_ascii() {
            true => cell,
            false => str::from_utf8(cell).map_or(cell, |text| text.trim().as_bytes()),
        }
    }

    /// Whether it has only separators, of whatever kind, or is the `sep=;` that tells Excel which.
    fn is_filler(&self) -> bool {
        let line = trim(self.place);
        line.iter().all(|byte| SEPARATORS.contains(byte)) || matches!(line, [b's', b'e', b'p', b'=', _])
    }

    /// The cells that aren't empty, each after its column.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &[u8])> + Clone {
        (0..self.record.len()).map(|column| (column, self.cell(column))).filter(|(_, cell)| !cell.is_empty())
    }
}

/// Whether a cell says that its option has its item, if it says either.
pub(super) fn mark(cell: &[u8]) -> Option<bool> {
    match cell {
        b"1" | b"x" | b"X" => Some(true),
        b"" | b"0" => Some(false),
        [digit @ (b'0' | b'1'), b'.' | b',', zeros @ ..]
            if zeros.iter().all(|&zero| zero == b'0') && zeros.len() != 3 =>
        {
            Some(*digit == b'1')
        }
        _ => None,
    }
}

impl<'a> Grid<'a> {
    /// The grid of the separator that yields the most marks, or else the most cells, or else of the `usual` one.
    pub fn new(text: Text<'a>, usual: u8) -> Self {
        let merit = |grid: &Self| {
            let count =
                |row: Row<'_>| (row.filled().filter(|(_, cell)| mark(cell).is_some()).count(), row.record.len());
            grid.rows().take(SAMPLE).map(count).fold((0, 0), |sum, own| (sum.0 + own.0, sum.1 + own.1))
        };
        let grids = SEPARATORS.into_iter().chain([usual]).map(|separator| Self { text, separator });
        grids.max_by_key(merit).expect("there are separators")
    }

    /// The rows that have something to say.
    pub fn rows(self) -> impl Iterator<Item = Row<'a>> {
        let bytes = self.text.bytes;
        let mut reader =
            ReaderBuilder::new().delimiter(self.separator).has_headers(false).flexible(true).from_reader(bytes);
        let mut record = ByteRecord::new();
        let rows = std::iter::from_fn(move || {
            let start = reader.position().byte() as usize;
            // Reading bytes from memory into rows of any length has no way to fail.
            reader.read_byte_record(&mut record).ok().filter(|&more| more)?;
            let place = &bytes[start..reader.position().byte() as usize];
            let breaks = place.iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
            Some(Row { record: record.clone(), place: &place[breaks..] })
        });
        rows.filter(|row| row.filled().next().is_some() && !row.is_filler())
    }

    /// The piece of the input that spells a cell.
    pub fn place(self, row: &Row<'a>, column: usize) -> &'a [u8] {
        let mut quoted = false;
        let is_separator = |&byte: &u8| {
            quoted ^= byte == b'"';
            byte == self.separator && !quoted
        };
        trim(row.place.split(is_separator).nth(column).unwrap_or(row.place))
    }

    /// A diagnostic that points at a cell.
    pub fn at(self, row: &Row<'a>, column: usize, message: impl Display) -> Diagnostic {
        self.text.at(self.place(row, column), message)
    }
}

/// A column's letters in a spreadsheet.
pub(super) fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", letters(column / 26 - 1)) }
}
