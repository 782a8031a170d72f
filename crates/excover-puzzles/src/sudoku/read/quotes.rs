//! Rows of a table that go on over several lines, because a quoted cell holds line breaks.

use excover::format::table::{OpenQuote, Separator};

use super::cells::{RowReaders, separators};
use super::line::is_comment;
use super::{LONGEST_LINE, ReadError};

/// What to do with a line, now that its quotes have been looked at.
pub(super) enum Joined {
    /// Read the line by itself, since it is no part of a quoted line break.
    Alone,
    /// Wait for more lines, since a quote is still open.
    Open,
    /// Read this text, which starts on this line, as one row of a table.
    Row(u64, String),
    /// Read this text, which starts on this line, a line at a time: it is quoted as a whole, as in a program.
    Lines(u64, String),
}

#[derive(Default)]
pub(super) struct Quotes {
    /// The number of the line with the open quote, and the text from that line on.
    open: Option<(u64, String)>,
}

fn never_closes(line: u64) -> ReadError {
    ReadError::at(line, format!("a quote never closes: {}", OpenQuote::HELP))
}

/// Whether a cell starts with a quote and doesn't end with one, at the `known` separator or else at any that fits.
fn has_open_cell(readers: &mut RowReaders, known: Option<Separator>, text: &str) -> bool {
    match known {
        Some(separator) => readers.cut(separator, text).is_err(),
        None => {
            readers.rows(text).next().is_none() && separators().any(|separator| readers.cut(separator, text).is_err())
        }
    }
}

impl Quotes {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Takes in a line. `known` is the separator of the table that is being read, if there is one.
    pub fn join(
        &mut self,
        readers: &mut RowReaders,
        known: Option<Separator>,
        line: u64,
        text: &str,
    ) -> Result<Joined, ReadError> {
        let quotes = text.bytes().filter(|&byte| byte == b'"').count();
        let Some((start, mut joined)) = self.open.take() else {
            // Quotes with nothing else begin or end a program's string.
            let is_written = || text.contains(|mark: char| mark.is_alphanumeric() || mark == '.');
            if quotes == 0 || is_comment(text) || !is_written() || !has_open_cell(readers, known, text) {
                return Ok(Joined::Alone);
            } else if quotes % 2 == 0 {
                return if known.is_some() { Err(never_closes(line)) } else { Ok(Joined::Alone) };
            }
            self.open = Some((line, text.into()));
            return Ok(Joined::Open);
        };
        joined.extend(["\n", text]);
        if joined.len() >= LONGEST_LINE {
            Err(never_closes(start))
        } else if quotes % 2 == 0 {
            self.open = Some((start, joined));
            Ok(Joined::Open)
        } else if joined.trim().starts_with('"')
            && joined.trim().ends_with('"')
            && known.is_none()
            && readers.rows(&joined).next().is_none()
        {
            Ok(Joined::Lines(start, joined))
        } else if has_open_cell(readers, known, &joined) {
            Err(never_closes(start))
        } else {
            Ok(Joined::Row(start, joined))
        }
    }

    /// Refuses the end of the text within a quote.
    pub fn finish(&self) -> Result<(), ReadError> {
        self.open.as_ref().map_or(Ok(()), |&(line, _)| Err(never_closes(line)))
    }
}
