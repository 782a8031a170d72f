//! `excover sudoku print`.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use excover_puzzles::sudoku::print::{Booklet, Exhibit, Paper, svg};
use excover_puzzles::sudoku::{Entry, Error, Grid, Level, Solver};

use super::stream::Task;
use super::verdict;
use crate::failure::Failure;
use crate::flags::choice;
use crate::output::Output;

/// The most puzzles in one picture or booklet.
const MOST_PUZZLES: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Format {
    /// One picture of the puzzles
    Svg,
    /// A booklet, with the answers at the back
    Pdf,
}

#[derive(Debug, Args)]
pub struct Print {
    /// Write to this file, which is replaced at the end
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What to write [default: by the output's extension, else svg]
    #[arg(long)]
    format: Option<Format>,
    /// The heading
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The paper of a PDF
    #[arg(long, default_value = "a4", value_parser = choice::<Paper>())]
    paper: Paper,
    /// Puzzles to a page of a PDF [default: 6, or fewer if they are large]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=12))]
    per_page: Option<u8>,
    /// Fill the solutions into an SVG
    #[arg(long, conflicts_with = "no_answers")]
    solved: bool,
    /// Leave the answers out of a PDF
    #[arg(long)]
    no_answers: bool,
    /// Leave the levels out
    #[arg(long)]
    no_levels: bool,
    #[command(flatten)]
    task: Task,
}

/// What is printed with a puzzle.
type Extras = (Option<Grid>, Option<Level>);

impl Print {
    fn format(&self) -> Result<Format, Failure> {
        let extension =
            self.output.as_deref().and_then(|path| path.extension()).map(|extension| extension.to_string_lossy());
        match (self.format, extension) {
            (Some(format), _) => Ok(format),
            (None, None) => Ok(Format::Svg),
            (None, Some(extension)) => Format::from_str(&extension, true).map_err(|_| {
                Failure::Usage(format!("can't write .{extension}: name a .svg or .pdf file, or give --format"))
            }),
        }
    }

    pub fn run(self) -> Result<(), Failure> {
        let (format, mut stream) = (self.format()?, self.task.start()?);
        let mut output = Output::new(self.output.as_deref())?;
        if format == Format::Pdf && output.is_terminal() {
            return Err(Failure::Usage("a PDF is not for a terminal: give --output FILE".into()));
        }
        let answered = if format == Format::Pdf { !self.no_answers } else { self.solved };
        let extras = |solver: &mut Solver, puzzle: &Grid| -> Result<Extras, Error> {
            let solution = answered.then(|| solver.unique_solution(puzzle)).transpose()?;
            Ok((solution, (!self.no_levels).then(|| solver.level(puzzle)).transpose()?))
        };
        let (name, mut puzzles) = (stream.puzzles.name.clone(), Vec::<(Entry, Extras)>::new());
        stream.run(
            |solver, entries, made: &mut Vec<_>| {
                made.extend(entries.iter().map(|entry| extras(solver, &entry.grid)));
                Ok(())
            },
            |_, entries, made| {
                for (entry, extras) in entries.iter().zip(made) {
                    let extras = extras.or_else(|error| {
                        verdict(error.clone())?;
                        let flags =
                            if answered && format == Format::Pdf { "--no-levels --no-answers" } else { "--no-levels" };
                        Err(Failure::No(format!(
                            "{name}: line {}: {error}; to print it as it is, give {flags}",
                            entry.line
                        )))
                    });
                    puzzles.push((entry.clone(), extras?));
                }
                if puzzles.len() > MOST_PUZZLES {
                    return Err(Failure::Usage(format!(
                        "{name} has more than the {MOST_PUZZLES} puzzles that can be printed at once"
                    )));
                }
                Ok(())
            },
        )?;

        let exhibit = |(entry, (solution, level)): (Entry, Extras)| Exhibit {
            rules: stream.rules(entry.grid.size()),
            puzzle: entry.grid,
            solution,
            level,
            alphabet: entry.alphabet,
        };
        let exhibits: Vec<_> = puzzles.into_iter().map(exhibit).collect();
        output.write_all(&match format {
            Format::Svg => svg(&exhibits, self.title.as_deref())?.into_bytes(),
            Format::Pdf => Booklet { title: self.title, paper: self.paper, per_page: self.per_page.map(usize::from) }
                .pdf(&exhibits)?,
        })?;
        output.finish()
    }
}
