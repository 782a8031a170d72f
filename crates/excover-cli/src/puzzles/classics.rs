//! The arguments of the classic puzzles.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use clap::Args;
use excover::internal::printable;
use excover_puzzles::catalog::{Input, Listed};
use excover_puzzles::latin::{self, Latin};
use excover_puzzles::matching::Matching;

use super::{Distinct, NoDistinct, Setup};
use crate::failure::Failure;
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
    type Classes = Distinct;

    fn puzzle(&self, _: Costs) -> Result<Latin, Failure> {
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

// The one argument of a puzzle of the library's table.
#[derive(Debug, Args)]
#[command(mut_arg("header", |flag| flag.hide(takes_number::<P>())), mut_arg("encoding", |flag| flag.hide(takes_number::<P>())))]
pub struct ListedArgs<P: Listed> {
    #[arg(help = P::INPUT_HELP, value_name = if takes_number::<P>() { "N" } else { "FILE" }, required = takes_number::<P>())]
    input: Option<PathBuf>,
    #[command(flatten)]
    reading: TableFlags,
    #[arg(skip)]
    puzzle: PhantomData<P>,
}

fn takes_number<P: Listed>() -> bool {
    matches!(P::INPUT, Input::Number(_))
}

impl<P: Listed> Setup for ListedArgs<P> {
    type Puzzle = P;
    type Classes = Distinct;

    fn puzzle(&self, _: Costs) -> Result<P, Failure> {
        match (P::INPUT, self.input.as_deref()) {
            (Input::Number(make), input) => {
                let word = input.unwrap_or(Path::new("")).to_string_lossy();
                let number = word
                    .parse()
                    .map_err(|_| Failure::Usage(format!("N is a whole number, not `{}`", printable(&word))));
                Ok(make(number?)?)
            }
            (Input::File { default, .. }, None) => Ok(default()),
            (Input::File { read, max_bytes, .. }, file) => {
                let source = Source::new(file).with_encoding(self.reading.encoding);
                read(&source.read_at_most(max_bytes)?, self.reading.options()).map_err(|error| source.bad(error))
            }
        }
    }
}

#[derive(Debug, Args)]
pub struct MatchingArgs {
    /// The edges, one a line: two names, then perhaps a weight; `-` or none is standard input
    file: Option<PathBuf>,
    #[command(flatten)]
    reading: CostTableFlags,
}

impl Setup for MatchingArgs {
    type Puzzle = Matching;
    type Classes = NoDistinct;

    fn puzzle(&self, costs: Costs) -> Result<Matching, Failure> {
        let source = Source::new(self.file.as_deref()).with_encoding(self.reading.table.encoding);
        let matching =
            Matching::read_with(&source.read()?, self.reading.options()).map_err(|error| source.bad(error))?;
        match matching.unknown_weight() {
            Some(error) if costs == Costs::Needed => Err(source.bad(error.clone())),
            _ => Ok(matching),
        }
    }
}
