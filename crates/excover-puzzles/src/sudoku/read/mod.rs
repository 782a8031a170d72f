//! One reader for puzzles in the forms that people have them in.
//!
//! Every line is a whole puzzle, a row of one, or other text. What looks like cells but does not fit is an error that
//! names the line: it is never padded, skipped or joined to the next.

mod block;
mod brackets;
mod cells;
mod coded;
mod document;
mod line;
mod links;
mod mistakes;
mod own_rules;
mod pencil;
mod quotes;
mod records;
pub(super) mod samurai;
mod symbols;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::sync::Arc;

use excover::format::not_text;

use super::{Alphabet, Error, Grid, Rules, Variant};
use block::Block;
use brackets::Brackets;
use cells::RowReaders;
use document::Document;
use line::{Line, LineContext, is_comment};
use quotes::{Joined, Quotes};
use records::Records;

/// The most bytes in a line, or in a list without inner lists.
const LONGEST_LINE: usize = 64 << 20;

/// A puzzle as it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The puzzle.
    pub grid: Grid,
    /// The symbols it was written in.
    pub alphabet: Alphabet,
    /// The line it starts on, from 1.
    pub line: u64,
    /// The rules that came with it, as those of a link or of pencil marks do. They are part of the puzzle.
    pub variant: Option<Arc<Variant>>,
}

impl Entry {
    /// The rules of the puzzle: its own, if it has any, together with those that are `given`.
    pub fn rules(&self, given: &Variant) -> Result<Rules, Error> {
        match &self.variant {
            Some(own) => given.added_to(own)?.rules(self.grid.size()),
            None => given.rules(self.grid.size()),
        }
    }
}

/// Why text could not be read as puzzles.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// A line is meant as cells and does not fit.
    #[error("line {line}: {why}")]
    Line {
        /// The line, from 1.
        line: u64,
        /// What is wrong with it.
        why: String,
    },
    /// Lines of 16 cells can be read in two ways. [`Reader::with_size`] settles it.
    #[error("line {line}: these lines of 16 cells could be 4x4 puzzles or the rows of a 16x16 puzzle")]
    AmbiguousSize {
        /// The first of the lines.
        line: u64,
    },
    /// The text holds no puzzle.
    #[error("no puzzle found: a puzzle is a line with all its cells, such as 81 for 9x9, or a grid of rows")]
    NoPuzzle,
    /// A line that is no comment has bytes that are not UTF-8 text.
    #[error("line {line}: this is not UTF-8 text: save it as UTF-8")]
    NotUtf8 {
        /// The line, from 1.
        line: u64,
    },
    /// The input is a workbook, an archive or the like.
    #[error("{0}")]
    NotText(&'static str),
    /// The source failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl ReadError {
    fn at(line: u64, why: String) -> Self {
        Self::Line { line, why }
    }
}

/// The puzzles in a stream of UTF-8 text, read in constant memory. It ends after its first error.
///
/// ```
/// # use excover_puzzles::sudoku::Reader;
/// let text = "Grid 1\n1,,,\n,,2,\n,3,,\n,,,4\n";
/// let entries = Reader::new(text.as_bytes()).collect::<Result<Vec<_>, _>>()?;
/// assert_eq!((entries[0].line, entries[0].grid.clues()), (2, 4));
/// # Ok::<(), excover_puzzles::sudoku::ReadError>(())
/// ```
pub struct Reader<R> {
    source: R,
    size: Option<usize>,
    line: u64,
    bytes: Vec<u8>,
    block: Block,
    brackets: Brackets,
    document: Document,
    /// The first line and the cells so far of a grid of pencil marks.
    pencil: Option<(u64, Vec<u32>)>,
    readers: RowReaders,
    quotes: Quotes,
    records: Records,
    ready: VecDeque<Result<Entry, ReadError>>,
    found_any: bool,
    ended: bool,
}

impl<R: BufRead> Reader<R> {
    /// A reader that takes the size of each puzzle from its text.
    pub fn new(source: R) -> Self {
        let (bytes, block, brackets, readers, quotes, records, ready) = Default::default();
        Self {
            source,
            size: None,
            line: 0,
            bytes,
            block,
            brackets,
            document: Document::default(),
            pencil: None,
            readers,
            quotes,
            records,
            ready,
            found_any: false,
            ended: false,
        }
    }

    /// Expects puzzles of one size only. A size without boxes, such as 7, is read only if it is expected.
    #[must_use]
    pub fn with_size(self, size: Option<usize>) -> Self {
        Self { size: size.map(|size| size.clamp(super::MIN_SIZE, super::MAX_SIZE)), ..self }
    }

    /// The source, for instance to see whether it has text waiting.
    pub fn source(&self) -> &R {
        &self.source
    }

    /// Whether the next puzzle, or the end, needs no more text from the source.
    pub fn has_puzzle_ready(&self) -> bool {
        self.ended || !self.ready.is_empty()
    }

    /// Reads text that must hold exactly one puzzle.
    pub fn only(mut self) -> Result<Entry, ReadError> {
        let entry = self.next().unwrap_or(Err(ReadError::NoPuzzle))?;
        match self.next().transpose()? {
            Some(second) => Err(ReadError::at(second.line, "a second puzzle, where one was expected".into())),
            None => Ok(entry),
        }
    }

    /// Reads the next line. A plain 9x9 puzzle is returned at once, and any other line queues the puzzles that it
    /// completes.
    #[inline]
    fn advance(&mut self) -> Result<Option<Entry>, ReadError> {
        let waiting = match self.source.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(None),
            result => result?,
        };
        if waiting.is_empty() {
            return self.finish().map(|()| None);
        }
        if self.line == 0
            && let Some(what) = not_text(waiting)
        {
            return Err(ReadError::NotText(what));
        }
        let is_held_back = self.document.is_open() || self.pencil.is_some() || self.quotes.is_open();
        let is_between_puzzles = self.block.is_empty() && self.brackets.unclosed().is_none() && !is_held_back;
        if is_between_puzzles
            && self.size.is_none_or(|size| size == 9)
            && let Some((digits, length)) = plain_line(waiting)
            && self.records.expects(waiting[81])
        {
            self.source.consume(length);
            self.line += 1;
            let grid = Grid::trusted(9, &digits);
            return Ok(Some(Entry { grid, alphabet: Alphabet::Digits, line: self.line, variant: None }));
        }
        self.read_line().map(|()| None)
    }

    fn finish(&mut self) -> Result<(), ReadError> {
        self.ended = true;
        self.end_document()?;
        if let Some((line, marks)) = &self.pencil {
            return Err(ReadError::at(
                *line,
                format!("the pencil marks that start here have {} rows, and need 9", marks.len() / 9),
            ));
        }
        if let Some((line, _)) = self.brackets.unclosed() {
            return Err(ReadError::at(line, "the text ends before this list is closed".into()));
        }
        self.quotes.finish()?;
        self.end_block(None)?;
        if self.found_any || !self.ready.is_empty() { Ok(()) } else { Err(ReadError::NoPuzzle) }
    }

    fn read_line(&mut self) -> Result<(), ReadError> {
        let mut bytes = std::mem::take(&mut self.bytes);
        bytes.clear();
        self.source.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', &mut bytes)?;
        if bytes.len().max(self.brackets.unclosed().map_or(0, |(_, length)| length)) >= LONGEST_LINE {
            return Err(ReadError::at(self.line + 1, format!("longer than {} MiB", LONGEST_LINE >> 20)));
        }
        let length = bytes.iter().rposition(|byte| !matches!(byte, b'\r' | b'\n')).map_or(0, |last| last + 1);
        // Old Macs end lines with a carriage return alone.
        for line in bytes[..length].split(|&byte| byte == b'\r') {
            self.line += 1;
            let text = String::from_utf8_lossy(line);
            // A comment is never read, so its encoding does not matter.
            if (matches!(text, Cow::Owned(_)) || line.contains(&0)) && !is_comment(&text) {
                return Err(ReadError::NotUtf8 { line: self.line });
            }
            let text = text.trim_start_matches('\u{feff}');
            let is_outside = self.brackets.unclosed().is_none() && !self.quotes.is_open() && !text.trim().is_empty();
            let is_json = self.document.is_open() || (is_outside && Document::may_start(text));
            if !is_json {
                self.take_text(self.line, text)?;
            } else if self.document.feed(self.line, text) {
                self.end_document()?;
            }
        }
        self.bytes = bytes;
        Ok(())
    }

    /// Takes in a line of the file, which may be only a part of a list or of a table's row.
    fn take_text(&mut self, number: u64, text: &str) -> Result<(), ReadError> {
        if !self.quotes.is_open() && self.brackets.is_in_list(text) {
            let mut lines = Vec::new();
            self.brackets.feed(&mut self.readers, number, &format!("{text}\n"), &mut lines);
            return lines.iter().try_for_each(|(line, text)| self.take_plain(*line, text));
        }
        match self.quotes.join(&mut self.readers, self.records.separator(), number, text)? {
            Joined::Alone => self.take_row(number, text),
            Joined::Open => Ok(()),
            Joined::Row(line, text) => self.take_row(line, &text),
            Joined::Lines(first, text) => {
                (first..).zip(text.lines()).try_for_each(|(line, text)| self.take_plain(line, text))
            }
        }
    }

    fn context(&self) -> LineContext {
        LineContext { size: self.size, width: self.block.width() }
    }

    /// Takes in a line that can't be a row of a table of puzzles.
    fn take_plain(&mut self, line: u64, text: &str) -> Result<(), ReadError> {
        if self.take_with_rules(line, text)? {
            return Ok(());
        }
        let read = self.context().classify(&mut self.readers, text);
        self.take_line(line, read)
    }

    /// Takes in a line that may be a row of a table of puzzles.
    fn take_row(&mut self, line: u64, text: &str) -> Result<(), ReadError> {
        if self.take_with_rules(line, text)? {
            return Ok(());
        }
        let context = self.context();
        match self.records.classify(context, &mut self.readers, line, text) {
            Ok(read) => self.take_line(line, read)?,
            Err(error) => self.fail(error)?,
        }
        if let Some(Ok(entry)) = self.ready.back_mut()
            && entry.line == line
            && let Some(note) = links::note_on(text)
        {
            Arc::make_mut(entry.variant.get_or_insert_default()).about.notes.push(note);
        }
        Ok(())
    }

    /// Queues the whole puzzles before an error, and returns the error. It replaces any error about a grid that it cuts
    /// short.
    fn fail(&mut self, error: ReadError) -> Result<(), ReadError> {
        let _ = self.end_block(None);
        Err(error)
    }

    fn take_line(&mut self, line: u64, read: Line) -> Result<(), ReadError> {
        match read {
            Line::Decoration => {}
            Line::Empty => self.block.note_gap(),
            Line::Title => self.end_block(None)?,
            Line::Puzzle(symbols, size) => {
                self.end_block(Some((line, symbols.len())))?;
                self.queue(symbols::entry(&symbols, size, |_| line)?);
            }
            Line::Row(mut row) => {
                self.block.fill_samurai_gaps(&mut row);
                if !self.block.fits(&row) {
                    self.end_block(Some((line, row.symbols.len())))?;
                }
                self.block.push(line, row);
                if self.block.is_settled(self.size) {
                    self.end_block(None)?;
                }
            }
            Line::Fault(why) => return self.fail(ReadError::at(line, why)),
        }
        Ok(())
    }

    fn end_block(&mut self, next: Option<(u64, usize)>) -> Result<(), ReadError> {
        let entries = std::mem::take(&mut self.block).finish(self.size, next)?;
        entries.into_iter().for_each(|entry| self.queue(entry));
        Ok(())
    }

    fn queue(&mut self, mut entry: Entry) {
        if self.size.is_none() && samurai::is_one(&entry.grid) {
            entry.variant = Some(Variant { samurai: true, ..Variant::default() }.into());
        }
        self.ready.push_back(Ok(entry));
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Entry, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.ended {
            match self.advance() {
                Ok(None) => {}
                Ok(Some(entry)) => {
                    self.found_any = true;
                    return Some(Ok(entry));
                }
                Err(error) => {
                    self.ready.push_back(Err(error));
                    self.ended = true;
                }
            }
        }
        self.found_any = true;
        self.ready.pop_front()
    }
}

/// The digits and the length of a line of 81 digits and dots at the start of `text`. It may go on with further fields,
/// if they are ASCII and have no quotes.
#[inline]
fn plain_line(text: &[u8]) -> Option<([u8; 81], usize)> {
    let (line, rest) = text.split_first_chunk::<81>()?;
    let is_plain = line.iter().fold(true, |plain, &byte| plain & (byte.is_ascii_digit() | (byte == b'.')));
    if !is_plain {
        return None;
    }
    // Nearly every byte passes the first comparison.
    let end =
        rest.iter().position(|&byte| byte.cast_signed() <= b'"'.cast_signed() && !matches!(byte, b' ' | b'\t'))?;
    let end = end + usize::from(rest[end] == b'\r');
    let mut digits = *line;
    digits.iter_mut().for_each(|byte| *byte = byte.saturating_sub(b'0'));
    (rest.get(end) == Some(&b'\n')).then_some((digits, 82 + end))
}
