//! `excover sudoku convert`, and the forms in which a puzzle is written with its rules.

use clap::{Args, ValueEnum};
use excover_puzzles::sudoku::{Error, Grid, Variant};

use super::stream::Task;
use crate::failure::Failure;
use crate::output::Output;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Form {
    /// An f-puzzles link, which SudokuPad opens too
    #[value(aliases = ["f-puzzles", "fpuzzles"])]
    Link,
    /// The JSON of f-puzzles, on one line
    Json,
    /// A TOML file, which holds one puzzle
    Toml,
}

impl Form {
    /// The puzzle, without a line break at its end.
    pub fn write(self, variant: &Variant, givens: &Grid) -> Result<String, Error> {
        match self {
            Self::Link => variant.to_link(givens),
            Self::Json => variant.to_f_puzzles(givens),
            Self::Toml => Ok(variant.to_toml(givens).trim_end().into()),
        }
    }
}

#[derive(Debug, Args)]
pub struct Convert {
    /// The form to write
    #[arg(long, value_name = "FORM", default_value = "link")]
    to: Form,
    #[command(flatten)]
    task: Task,
}

impl Convert {
    pub fn run(self) -> Result<(), Failure> {
        if self.to == Form::Toml {
            let (puzzles, entry, rules) = self.task.puzzles.only_puzzle("a TOML file holds one")?;
            let mut output = Output::stdout();
            let text = self.to.write(rules.variant(), &entry.grid).map_err(|error| puzzles.failure(&entry, error))?;
            std::io::Write::write_all(&mut output, format!("{text}\n").as_bytes())?;
            return output.finish();
        }
        self.task.answer(|solver, entries, sheet| {
            entries.iter().try_for_each(|entry| {
                self.to.write(solver.rules().variant(), &entry.grid).map(|line| sheet.add_line(line))
            })
        })
    }
}
