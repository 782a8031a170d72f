//! Splitting one row of a table into cells. The `csv` crate's parser says where each cell ends.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

/// What stands between two cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Separator(pub u8);

impl Separator {
    /// As in CSV.
    pub const COMMA: Self = Self(b',');
    /// As in CSV from a country with decimal commas.
    pub const SEMICOLON: Self = Self(b';');
    /// As in TSV, and in cells that were copied from a spreadsheet.
    pub const TAB: Self = Self(b'\t');
    /// As people type: any run of spaces and tabs. No cell is empty, and a `#` that stands alone starts a comment.
    pub const SPACES: Self = Self(b' ');
    /// The separators that spreadsheets write.
    pub const SAVED: [Self; 4] = [Self(b'|'), Self::TAB, Self::SEMICOLON, Self::COMMA];
}

/// A row of a table. Its cells have no quotes, and no white space at their ends.
#[derive(Clone, Debug)]
pub struct Row<'a> {
    /// The piece of the input that spells it, without the line end.
    pub place: &'a str,
    /// The column and the text of each cell that isn't empty. A wide table has few of those.
    cells: Vec<(usize, Cow<'a, str>)>,
    width: usize,
}

impl Row<'_> {
    /// The cell in this column, from 0. Those past the row's end are empty.
    pub fn cell(&self, column: usize) -> &str {
        match self.cells.get(column) {
            Some((own, cell)) if *own == column => cell,
            _ => self.cells.binary_search_by_key(&column, |cell| cell.0).map_or("", |found| &self.cells[found].1),
        }
    }

    /// All cells, the empty ones too.
    pub fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.width).map(|column| self.cell(column))
    }

    /// The column and the text of each cell that isn't empty.
    pub fn filled(&self) -> impl DoubleEndedIterator<Item = (usize, &str)> + ExactSizeIterator + Clone {
        self.cells.iter().map(|(column, cell)| (*column, &**cell))
    }

    /// The number of cells, the empty ones too.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Replaces a piece of text in every cell.
    pub(super) fn replace(&mut self, from: &str, to: &str) {
        for (_, cell) in &mut self.cells {
            *cell = cell.replace(from, to).into();
        }
    }

    /// Whether it has nothing but separators, of whatever kind.
    pub fn is_blank(&self) -> bool {
        self.cells.is_empty() || self.place.bytes().all(|byte| Separator::SAVED.contains(&Separator(byte)))
    }
}

/// A quote that opens a cell and is not closed where that cell ends.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("this quote never closes")]
pub struct OpenQuote<'a> {
    /// The quote, as a slice of the input.
    pub quote: &'a str,
}

impl OpenQuote<'_> {
    /// What to do about it.
    pub const HELP: &'static str = "end the cell with another quote; a quote within a quoted cell is written twice";
}

/// Reads rows. Making one takes some microseconds, so keep it for a whole stream.
#[derive(Debug)]
pub struct RowReader {
    parser: Reader,
    separator: Separator,
    /// Where the parser writes a cell. Nothing reads it, since cells are borrowed from the input.
    scratch: [u8; 256],
}

impl RowReader {
    /// A reader of rows with this separator.
    pub fn new(separator: Separator) -> Self {
        Self { parser: ReaderBuilder::new().delimiter(separator.0).build(), separator, scratch: [0; 256] }
    }

    /// The first row of `text`, and the text after that row's line end.
    pub fn read<'a>(&mut self, text: &'a str) -> Result<(Row<'a>, &'a str), OpenQuote<'a>> {
        let separator = char::from(self.separator.0);
        let (mut cells, mut width, mut open, mut longest_quoted) = (Vec::new(), 0, None, (0, ""));
        let length = self.cut(text, |spelling| {
            let cell = if spelling.starts_with('"') {
                let separators = spelling.matches(separator).count();
                let has_lines = spelling.contains(['\n', '\r']);
                if has_lines {
                    longest_quoted = longest_quoted.max((separators, spelling));
                }
                unquote(spelling).unwrap_or_else(|| {
                    // Quotes that close early, as in `"Big" Jim`, are part of the name unless they hid a separator.
                    if has_lines || separators > 0 || spelling.matches('"').count() % 2 == 1 {
                        open.get_or_insert(spelling);
                    }
                    spelling.into()
                })
            } else {
                spelling.into()
            };
            if !cell.is_empty() {
                cells.push((width, cell));
            }
            width += 1;
        });
        // A stray quote on a later line closes a forgotten one. The cell then holds a whole row's separators.
        let (separators, spelling) = longest_quoted;
        if self.separator != Separator::SPACES && separators >= (width.max(3) - 1) {
            open.get_or_insert(spelling);
        }
        if let Some(spelling) = open {
            return Err(OpenQuote { quote: &spelling[..1] });
        }
        let (place, rest) = text.split_at(length);
        let rest = rest.strip_prefix("\r\n").or_else(|| rest.get(1..)).unwrap_or(rest);
        Ok((Row { place: place.trim_matches(' '), cells, width }, rest))
    }

    /// The piece of the input that spells a cell of the row, or the whole row if it has no such cell.
    pub(super) fn spelling<'a>(&mut self, row: &Row<'a>, column: usize) -> &'a str {
        let mut spellings = Vec::new();
        self.cut(row.place, |spelling| spellings.push(spelling));
        spellings.get(column).copied().unwrap_or(row.place)
    }

    /// Calls `each` with the spelling of every cell in the first row, and returns that row's length.
    fn cut<'a>(&mut self, text: &'a str, mut each: impl FnMut(&'a str)) -> usize {
        let (bytes, separator, typed) = (text.as_bytes(), self.separator.0, self.separator == Separator::SPACES);
        let ends_row = |at: usize| matches!(bytes.get(at), None | Some(b'\n' | b'\r'));
        let mut at = 0;
        loop {
            // Most cells of a large table are one digit or letter. The parser would take three times as long over them.
            while let Some(&[mark, next]) = bytes.get(at..at + 2)
                && mark.is_ascii_alphanumeric()
                && next == separator
            {
                each(&text[at..=at]);
                at += 2;
            }
            // The parser would take a quote after a space for an ordinary character.
            while bytes.get(at).is_some_and(|&byte| byte == b' ' || byte == b'\t' && separator != b'\t') {
                at += 1;
            }
            if typed && (ends_row(at) || starts_comment(&text[at..])) {
                return at + text[at..].find(['\n', '\r']).unwrap_or(text.len() - at);
            }
            let end = if ends_row(at) || bytes[at] == separator { at } else { at + self.cell_length(&bytes[at..]) };
            each(text[at..end].trim());
            if ends_row(end) {
                return end;
            }
            at = end + 1;
        }
    }

    /// The length of the cell that `input` starts with.
    fn cell_length(&mut self, input: &[u8]) -> usize {
        let mut length = 0;
        while length < input.len() {
            let piece: &[u8] = match &input[length..] {
                // The parser knows one separator, so between typed words it is given a space for each tab.
                [b'\t', ..] if self.separator == Separator::SPACES => b" ",
                rest if self.separator == Separator::SPACES => {
                    &rest[..rest[1..].iter().position(u8::is_ascii_whitespace).map_or(rest.len(), |word| word + 1)]
                }
                rest => rest,
            };
            let (result, read, _) = self.parser.read_field(piece, &mut self.scratch);
            length += read;
            if matches!(result, ReadFieldResult::Field { .. }) {
                return length - 1;
            }
        }
        self.parser.reset();
        length
    }
}

fn starts_comment(text: &str) -> bool {
    text.starts_with('#') && text.trim_start_matches('#').chars().next().is_none_or(char::is_whitespace)
}

/// What stands between the quotes, if there is one at each end and all others are doubled.
fn unquote(spelling: &str) -> Option<Cow<'_, str>> {
    let inner = spelling.strip_prefix('"')?.strip_suffix('"')?.trim();
    if !inner.contains('"') {
        return Some(inner.into());
    }
    inner.split("\"\"").all(|part| !part.contains('"')).then(|| inner.replace("\"\"", "\"").into())
}
