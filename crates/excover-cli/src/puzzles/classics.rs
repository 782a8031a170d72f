//! The arguments of the classic puzzles.

use std::path::PathBuf;

use clap::Args;
use excover_puzzles::matching::Matching;

use super::{NoDistinct, Setup, read};
use crate::failure::Failure;
use crate::flags::SearchFlags;
use crate::input::Source;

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
