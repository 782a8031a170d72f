//! One reader for puzzles in the forms that people have them in.
//!
//! Every line is a whole puzzle, a row of one, or other text. What looks like cells but does not fit is an error that
//! names the line: it is never padded, skipped or joined to the next.

mod block;
mod brackets;
mod line;
mod symbols;

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

use super::{Alphabet, Grid};
use block::Block;
use brackets::Brackets;
use line::{Context, Line};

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
    ready: VecDeque<Result<Entry, ReadError>>,
    found_any: bool,
    ended: bool,
}

impl<R: BufRead> Reader<R> {
    /// A reader that takes the size of each puzzle from its text.
    pub fn new(source: R) -> Self {
        let (bytes, block, brackets, ready) = Default::default();
        Self { source, size: None, line: 0, bytes, block, brackets, ready, found_any: false, ended: false }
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

    /// Reads on by a line. The commonest kind is returned at once, and others queue the puzzles that they complete.
    #[inline]
    fn advance(&mut self) -> Result<Option<Entry>, ReadError> {
        let waiting = match self.source.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(None),
            result => result?,
        };
        if waiting.is_empty() {
            return self.finish().map(|()| None);
        }
        let is_between_puzzles = self.block.width().is_none() && self.brackets.unclosed().is_none();
        if is_between_puzzles
            && self.size.is_none_or(|size| size == 9)
            && let Some((digits, length)) = plain_line(waiting)
        {
            self.source.consume(length);
            self.line += 1;
            return Ok(Some(Entry { grid: Grid::trusted(9, &digits), alphabet: Alphabet::Digits, line: self.line }));
        }
        self.read_line().map(|()| None)
    }

    fn finish(&mut self) -> Result<(), ReadError> {
        self.ended = true;
        if let Some((line, _)) = self.brackets.unclosed() {
            return Err(ReadError::at(line, "the text ends before this list is closed".into()));
        }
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
        let text = String::from_utf8_lossy(&bytes);
        // Old Macs end lines with a carriage return alone.
        for text in text.trim_end_matches(['\r', '\n']).split('\r') {
            self.line += 1;
            if self.brackets.claims(text) {
                let mut lines = Vec::new();
                self.brackets.feed(self.line, &format!("{text}\n"), &mut lines);
                lines.iter().try_for_each(|(line, text)| self.take_line(*line, text))?;
            } else {
                self.take_line(self.line, text)?;
            }
        }
        self.bytes = bytes;
        Ok(())
    }

    fn take_line(&mut self, line: u64, text: &str) -> Result<(), ReadError> {
        match (Context { size: self.size, width: self.block.width(), has_dashes: self.block.has_dashes }).classify(text)
        {
            Line::Decoration => {}
            Line::Empty => self.block.note_gap(),
            Line::Title => self.end_block(None)?,
            Line::Puzzle(symbols, size) => {
                self.end_block(Some((line, symbols.len())))?;
                self.ready.push_back(Ok(symbols::entry(&symbols, size, |_| line)?));
            }
            Line::Row(row) => {
                if self.block.width() != Some(row.symbols.len()) {
                    self.end_block(Some((line, row.symbols.len())))?;
                }
                self.block.push(line, row);
                if self.block.is_settled(self.size) {
                    self.end_block(None)?;
                }
            }
            Line::Fault(why) => {
                // Whole puzzles before the fault still count, but the fault explains any that is cut short.
                let _ = self.end_block(None);
                return Err(ReadError::at(line, why));
            }
        }
        Ok(())
    }

    fn end_block(&mut self, next: Option<(u64, usize)>) -> Result<(), ReadError> {
        let entries = std::mem::take(&mut self.block).finish(self.size, next)?;
        self.ready.extend(entries.into_iter().map(Ok));
        Ok(())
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

/// The digits and the length of a line of 81 digits and dots, perhaps with further fields, at the start of `text`.
#[inline]
fn plain_line(text: &[u8]) -> Option<([u8; 81], usize)> {
    let (line, rest) = text.split_first_chunk::<81>()?;
    if !matches!(rest.first()?, b'\n' | b'\r' | b',' | b' ' | b'\t') {
        return None;
    }
    let end = rest.iter().position(|byte| matches!(byte, b'\n' | b'\r'))?;
    let end = end + usize::from(rest[end] == b'\r');
    let is_plain = line.iter().fold(true, |plain, &byte| plain & (byte.is_ascii_digit() | (byte == b'.')));
    let mut digits = *line;
    digits.iter_mut().for_each(|byte| *byte = byte.saturating_sub(b'0'));
    (is_plain && rest.get(end) == Some(&b'\n')).then_some((digits, 82 + end))
}
