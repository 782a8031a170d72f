//! The reader's part for puzzles that bring rules of their own: links, JSON of f-puzzles, killers and pencil marks.

use std::io::BufRead;

use super::line::{is_comment, is_separator};
use super::{Entry, ReadError, Reader, coded, links, pencil};
use crate::sudoku::{Alphabet, Grid, Variant};

/// Whether the first long field of a line is a puzzle of givens. Of the puzzles on a line, the first counts.
fn starts_with_givens(text: &str) -> bool {
    let first = text.split(is_separator).find(|word| word.len() >= 36);
    !text.trim_start_matches([' ', '"']).starts_with(':')
        && first.is_some_and(|word| links::is_cells(word) && word.contains(['.', '0']))
}

impl<R: BufRead> Reader<R> {
    /// Reads the JSON that was held back as from f-puzzles, or else line by line.
    pub(super) fn end_document(&mut self) -> Result<(), ReadError> {
        let document = std::mem::take(&mut self.document);
        if !document.is_f_puzzles() {
            return (document.line..)
                .zip(document.text.lines())
                .try_for_each(|(line, text)| self.take_text(line, text));
        }
        match document.puzzles() {
            Ok(puzzles) => puzzles.into_iter().try_for_each(|puzzle| self.take_own(document.line, Ok(puzzle))),
            Err((line, why)) => self.fail(ReadError::at(line, why)),
        }
    }

    /// Takes in a puzzle that has its own rules.
    fn take_own(&mut self, line: u64, read: Result<(Variant, Grid), String>) -> Result<(), ReadError> {
        let (variant, grid) = match read {
            Ok(puzzle) => puzzle,
            Err(why) => return self.fail(ReadError::at(line, why)),
        };
        self.end_block(None)?;
        let is_plain = variant == Variant { size: variant.size, ..Variant::default() };
        self.ready.push_back(Ok(Entry {
            grid,
            alphabet: Alphabet::Digits,
            line,
            variant: (!is_plain).then(|| variant.into()),
        }));
        Ok(())
    }

    /// Takes in a line if it holds more than givens, and returns whether it does.
    pub(super) fn take_with_rules(&mut self, line: u64, text: &str) -> Result<bool, ReadError> {
        if let Some(read) = links::f_puzzles(text)
            .or_else(|| coded::read(text))
            .filter(|_| self.pencil.is_none() && !starts_with_givens(text))
        {
            return self.take_own(line, read).map(|()| true);
        }
        if self.pencil.is_none() && self.size.is_none_or(|size| size == 9) && pencil::has_marks(text) {
            self.pencil = self.block.take_as_marks(line);
        }
        let Some((first, mut marks)) = self.pencil.take() else { return Ok(false) };
        match pencil::row(text) {
            Some(row) => marks.extend(row),
            None if is_comment(text) || !text.contains(char::is_alphanumeric) => {}
            None => {
                let why =
                    format!("a row of the pencil marks from line {first} on is nine cells, each of digits in order");
                return Err(ReadError::at(line, why));
            }
        }
        if marks.len() == 81 {
            self.take_own(first, pencil::puzzle(&marks))?;
        } else {
            self.pencil = Some((first, marks));
        }
        Ok(true)
    }
}
