//! `excover sudoku`.

mod book;
mod candidates;
mod convert;
mod equivalents;
mod export;
mod generate;
mod hint;
mod print;
mod proved;
mod puzzles;
mod rate;
mod rules;
mod sheet;
mod solve;
mod stream;

use clap::Subcommand;
use clap::builder::styling::{AnsiColor, Style};
use excover_puzzles::sudoku::{Alphabet, Error, Grid, Rules, print::draw};

use crate::commands::SplitFlags;
use crate::failure::Failure;

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Print each puzzle's solution, and say if it has several or none
    Solve(solve::Solve),
    /// Print each puzzle's number of solutions
    Count(solve::Count),
    /// Print the digits that each cell has in some solution
    Candidates(candidates::Candidates),
    /// Print new puzzles, each with one solution
    Generate(generate::Generate),
    /// Print each puzzle with its rating and level
    Rate(rate::Rate),
    /// Explain the next step, or all of them
    Hint(hint::Hint),
    /// Print the least equivalent of each classic puzzle
    Canon(equivalents::Canon),
    /// Drop puzzles that are equivalent to an earlier one
    Dedup(equivalents::Dedup),
    /// Draw puzzles as SVG, or as a PDF booklet with answers
    Print(print::Print),
    /// Make a graded book of new puzzles, as a PDF
    Book(book::Book),
    /// Write each puzzle with its rules: as an f-puzzles link, its JSON, or TOML
    Convert(convert::Convert),
    /// Cut a puzzle's count into self-contained jobs, for `excover run` on a cluster
    Split(SplitFlags<stream::Task>),
    /// Print a puzzle's exact cover problem, as DLX text or in another format
    Export(export::Export),
}

impl Command {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Solve(command) => command.run(),
            Self::Count(command) => command.run(),
            Self::Candidates(command) => command.run(),
            Self::Book(command) => command.run(),
            Self::Convert(command) => command.run(),
            Self::Generate(command) => command.run(),
            Self::Rate(command) => command.run(),
            Self::Hint(command) => command.run(),
            Self::Canon(command) => command.run(),
            Self::Dedup(command) => command.run(),
            Self::Print(command) => command.run(),
            Self::Split(command) => command.write_jobs(export::start_count),
            Self::Export(command) => command.run(),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Stopped(stop) => Self::Stopped(stop),
            Error::Unmet(why) => Self::No(why),
            Error::UnmetIfMinimal(_) => Self::No(format!("{error}; give --no-minimal")),
            other => Self::Usage(other.to_string()),
        }
    }
}

/// Draws a grid for a terminal, with the digits that `puzzle` lacks in colour.
fn drawn(rules: &Rules, puzzle: &Grid, grid: &Grid, alphabet: Alphabet) -> Result<Vec<u8>, Error> {
    let in_color = anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
    let drawing = draw(rules, grid, alphabet, |cell, symbol| {
        let style = match (puzzle.cells()[cell], grid.cells()[cell]) {
            _ if !in_color => Style::new(),
            (0, 0) => Style::new().dimmed(),
            (0, _) => AnsiColor::Cyan.on_default(),
            _ => Style::new().bold(),
        };
        format!("{style}{symbol}{style:#}")
    });
    drawing.map(String::into_bytes)
}

/// The word for a puzzle that lacks a unique solution. Any other error is handed back.
fn verdict(error: Error) -> Result<&'static str, Error> {
    match error {
        Error::NoSolution => Ok("none"),
        Error::NotUnique => Ok("multiple"),
        other => Err(other),
    }
}
