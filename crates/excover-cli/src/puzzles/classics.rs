//! The arguments of the classic puzzles.

use std::path::PathBuf;

use clap::Args;
use excover_puzzles::insanity::Insanity;
use excover_puzzles::langford::Langford;
use excover_puzzles::latin::Latin;
use excover_puzzles::matching::Matching;

use super::{Distinct, NoDistinct, Setup, read};
use crate::failure::Failure;
use crate::flags::SearchFlags;
use crate::input::Source;

#[derive(Debug, Args)]
pub struct LatinArgs {
    /// The order of an empty square, or a file with a partial one: a row a line, with `.` for an empty cell; `-` or
    /// none is standard input
    #[arg(value_name = "N|FILE")]
    square: Option<PathBuf>,
    /// Only squares whose first row and first column are in order
    #[arg(long)]
    reduced: bool,
}

impl Setup for LatinArgs {
    type Puzzle = Latin;
    type Classes = NoDistinct;
    type Search = SearchFlags;

    fn puzzle(&self) -> Result<Latin, Failure> {
        let is_number = |word: &&str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
        let latin = match self.square.as_ref().and_then(|path| path.to_str()).filter(is_number) {
            Some(order) => Latin::new(order.parse().unwrap_or(usize::MAX))?,
            None => read(Source::new(self.square.as_deref()), Latin::read)?,
        };
        Ok(if self.reduced { latin.reduced() } else { latin })
    }
}

#[derive(Debug, Args)]
pub struct LangfordArgs {
    /// The number of pairs
    #[arg(value_name = "N")]
    pairs: usize,
}

impl Setup for LangfordArgs {
    type Puzzle = Langford;
    type Classes = Distinct;
    type Search = SearchFlags;

    fn puzzle(&self) -> Result<Langford, Failure> {
        Ok(Langford::new(self.pairs)?)
    }
}

#[derive(Debug, Args)]
pub struct InsanityArgs {
    /// The cubes, one a line: the colours of top, front, right, back, left and bottom; `-` is standard input
    /// [default: the classic four]
    file: Option<PathBuf>,
}

impl Setup for InsanityArgs {
    type Puzzle = Insanity;
    type Classes = Distinct;
    type Search = SearchFlags;

    fn puzzle(&self) -> Result<Insanity, Failure> {
        self.file
            .as_deref()
            .map_or_else(|| Ok(Insanity::classic()), |file| read(Source::new(Some(file)), Insanity::read))
    }
}

#[derive(Debug, Args)]
pub struct MatchingArgs {
    /// The edges, one a line: two names, then perhaps a weight; `-` or none is standard input
    file: Option<PathBuf>,
}

impl Setup for MatchingArgs {
    type Puzzle = Matching;
    type Classes = NoDistinct;
    type Search = SearchFlags;

    fn puzzle(&self) -> Result<Matching, Failure> {
        read(Source::new(self.file.as_deref()), Matching::read)
    }
}
