//! `excover sudoku print`.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, ValueEnum};
use excover_puzzles::sudoku::print::{Booklet, Exhibit, Paper, parse_length, svg};
use excover_puzzles::sudoku::{Book, Entry, Error, Grid, Level, Rules, Solver};

use super::stream::Task;
use super::verdict;
use crate::failure::Failure;
use crate::output::Output;
use crate::report;

/// The most puzzles in one picture or booklet.
const MOST_PUZZLES: usize = Book::MOST_PUZZLES;
/// The size of the largest font file. A collection for Chinese, Japanese and Korean has some 120 MB.
const LARGEST_FONT: u64 = 256 << 20;

// How pages are laid out.
#[derive(Debug, Args)]
pub struct PageFlags {
    /// The heading
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The paper of a PDF: a4, a5, letter, 6x9, or a size such as 8x10in or 170x240mm [default: a4]
    #[arg(long)]
    paper: Option<Paper>,
    /// Puzzles to a page of a PDF [default: 6, or fewer if they are large]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=12))]
    per_page: Option<u8>,
    /// Add this much to the margin at the binding, such as 10mm or 0.25in
    #[arg(long, value_name = "LENGTH", default_value = "0", value_parser = parse_length)]
    gutter: f32,
    /// The number of the first page of a PDF
    #[arg(long, value_name = "N", default_value_t = 1)]
    first_page: usize,
    /// Leave the page numbers out
    #[arg(long)]
    no_page_numbers: bool,
    /// A TrueType or OpenType file for the heading of a PDF, in any script that it has
    #[arg(long, value_name = "FILE")]
    font: Option<PathBuf>,
    /// Leave the answers out of a PDF
    #[arg(long)]
    pub no_answers: bool,
}

impl PageFlags {
    /// One of the flags that were given and that only a PDF has a use for.
    fn flag_for_pdf(&self) -> Option<&'static str> {
        let flags = [
            (self.paper.is_some(), "--paper"),
            (self.per_page.is_some(), "--per-page"),
            (self.gutter != 0.0, "--gutter"),
            (self.first_page != 1, "--first-page"),
            (self.font.is_some(), "--font"),
        ];
        flags.into_iter().find_map(|(is_given, flag)| is_given.then_some(flag))
    }

    /// The layout, which is known to be possible.
    pub fn booklet(&self) -> Result<Booklet, Failure> {
        let read = |path: &Path| {
            let mut font = Vec::new();
            let read = std::fs::File::open(path).and_then(|file| file.take(LARGEST_FONT + 1).read_to_end(&mut font));
            match read {
                Ok(bytes) if bytes as u64 <= LARGEST_FONT => Ok(font),
                Ok(_) => {
                    Err(Failure::Usage(format!("{}: a font has at most {} MB", path.display(), LARGEST_FONT >> 20)))
                }
                Err(error) => Err(Failure::Usage(format!("can't read {}: {error}", path.display()))),
            }
        };
        let booklet = Booklet {
            title: self.title.clone(),
            paper: self.paper.unwrap_or_default(),
            per_page: self.per_page.map(usize::from),
            gutter: self.gutter,
            first_page: self.first_page,
            page_numbers: !self.no_page_numbers,
            page_per_level: false,
            font: self.font.as_deref().map(read).transpose()?,
        };
        booklet.check()?;
        Ok(booklet)
    }
}

/// Where a PDF is to go.
pub fn pdf_output(path: Option<&Path>) -> Result<Output, Failure> {
    let output = Output::new(path)?;
    if output.is_terminal() {
        return Err(Failure::Usage("a PDF is not for a terminal: give --output FILE".into()));
    }
    Ok(output)
}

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
    #[command(flatten)]
    pages: PageFlags,
    /// Fill the solutions into an SVG
    #[arg(long, conflicts_with = "no_answers")]
    solved: bool,
    /// Leave the levels out
    #[arg(long)]
    no_levels: bool,
    /// Put the puzzles in order of level, and in a PDF start a new page for each level
    #[arg(long, conflicts_with = "no_levels")]
    by_level: bool,
    #[command(flatten)]
    task: Task,
}

/// What is printed with a puzzle.
type Extras = (Arc<Rules>, Option<Grid>, Option<Level>);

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
        match (format, self.pages.flag_for_pdf()) {
            (Format::Svg, Some(flag)) => {
                report::note(&format!("warning: {flag} is for a PDF, and has no effect on an SVG"))
            }
            (Format::Pdf, _) if self.solved => {
                report::note("warning: --solved is for an SVG; a PDF has its answers at the back")
            }
            _ => {}
        }
        let booklet = (format == Format::Pdf).then(|| self.pages.booklet()).transpose()?;
        let mut output = if booklet.is_some() { pdf_output } else { Output::new }(self.output.as_deref())?;
        let answered = if format == Format::Pdf { !self.pages.no_answers } else { self.solved };
        let extras = |solver: &mut Solver, puzzle: &Grid| -> Result<Extras, Error> {
            let solution = answered.then(|| solver.unique_solution(puzzle)).transpose()?;
            Ok((solver.shared_rules(), solution, (!self.no_levels).then(|| solver.level(puzzle)).transpose()?))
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

        let mut exhibits = Vec::new();
        for (entry, (rules, solution, level)) in &puzzles {
            let (puzzle, solution) = (entry.grid.clone(), solution.clone());
            exhibits.push(Exhibit { rules, puzzle, solution, level: *level, alphabet: entry.alphabet });
        }
        if self.by_level {
            exhibits.sort_by_key(|exhibit| exhibit.level);
        }
        output.write_all(&match booklet {
            None => svg(&exhibits, self.pages.title.as_deref())?.into_bytes(),
            Some(booklet) => Booklet { page_per_level: self.by_level, ..booklet }.pdf(&exhibits)?,
        })?;
        output.finish()
    }
}
