//! The arguments of the classic puzzles.

use std::path::PathBuf;

use clap::Args;
use excover_puzzles::insanity::{self, Insanity};
use excover_puzzles::langford::Langford;
use excover_puzzles::latin::{self, Latin};
use excover_puzzles::matching::Matching;

use super::{Distinct, NoDistinct, Setup};
use crate::failure::Failure;
use crate::flags::SearchFlags;
use crate::input::{CostTableFlags, Costs, Source, TableFlags};

#[derive(Debug, Args)]
pub struct LatinArgs {
    /// The order of an empty square, or a file with a partial one: a row a line, with `.` for an empty cell; `-` or
    /// none is standard input
    #[arg(value_name = "N|FILE")]
    square: Option<PathBuf>,
    /// Only squares whose first row and first column are in order
    #[arg(long)]
    reduced: bool,
    #[command(flatten)]
    reading: TableFlags,
}

impl Setup for LatinArgs {
    type Puzzle = Latin;
    type Classes = NoDistinct;
    type Search = SearchFlags;

    fn puzzle(&self) -> Result<Latin, Failure> {
        let is_number = |word: &&str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
        let latin = match self.square.as_ref().and_then(|path| path.to_str()).filter(is_number) {
            Some(order) => Latin::new(order.parse().unwrap_or(usize::MAX))?,
            None => {
                let source = Source::new(self.square.as_deref()).with_encoding(self.reading.encoding);
                let text = source.read_at_most(latin::MAX_BYTES)?;
                Latin::read_with(&text, self.reading.options()).map_err(|error| source.bad(error))?
            }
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
    #[command(flatten)]
    reading: TableFlags,
}

impl Setup for InsanityArgs {
    type Puzzle = Insanity;
    type Classes = Distinct;
    type Search = SearchFlags;

    fn puzzle(&self) -> Result<Insanity, Failure> {
        let Some(file) = self.file.as_deref() else { return Ok(Insanity::classic()) };
        let source = Source::new(Some(file)).with_encoding(self.reading.encoding);
        let text = source.read_at_most(insanity::MAX_BYTES)?;
        Insanity::read_with(&text, self.reading.options()).map_err(|error| source.bad(error))
    }
}

#[derive(Debug, Args)]
pub struct MatchingArgs {
    /// The edges, one a line: two names, then perhaps a weight; `-` or none is standard input
    file: Option<PathBuf>,
    #[command(flatten)]
    reading: CostTableFlags,
}

impl MatchingArgs {
    fn source(&self) -> Source<'_> {
        Source::new(self.file.as_deref()).with_encoding(self.reading.table.encoding)
    }
}

impl Setup for MatchingArgs {
    type Puzzle = Matching;
    type Classes = NoDistinct;
    type Search = SearchFlags;

    fn puzzle(&self) -> Result<Matching, Failure> {
        Matching::read_with(&self.source().read()?, self.reading.options()).map_err(|error| self.source().bad(error))
    }

    fn puzzle_with(&self, costs: Costs) -> Result<Matching, Failure> {
        let matching = self.puzzle()?;
        match matching.unknown_weight() {
            Some(error) if costs == Costs::Needed => Err(self.source().bad(error.clone())),
            _ => Ok(matching),
        }
    }
}
