//! Showing a puzzle's solutions: as text or JSON, and on an SVG sheet.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use clap::Args;
use excover::OptionId;
use excover_puzzles::draw::Sheet;
use excover_puzzles::{Answer, ListingMark};

use super::Setup;
use crate::content::Content;
use crate::failure::Failure;
use crate::journal::Journal;
use crate::listing::Sink;
use crate::output::Output;

#[derive(Debug, Args)]
pub struct ShowFlags {
    /// Print each solution as an object on a line, with the options that `export` writes
    #[arg(long)]
    pub json: bool,
    /// Write to this file, which only a whole result replaces
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also draw the solutions in this SVG file; `-` prints only the SVG
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
}

/// Whether text for this output goes to a terminal that shows colours.
pub fn is_colored(output: Option<&Path>) -> bool {
    output.is_none_or(|path| path == "-") && AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

impl ShowFlags {
    /// Those of a verb that only prints.
    pub fn printing(json: bool) -> Self {
        Self { json, output: None, svg: None }
    }

    pub fn output(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    /// What is written, as a checkpoint names it.
    pub fn form(&self) -> &'static str {
        if self.json { "JSON" } else { "text" }
    }

    /// Refuses a file whose name promises something else, before the puzzle is built.
    pub fn check_names(&self) -> Result<(), Failure> {
        Content::Text.check(self.output.as_deref())?;
        Content::Svg.check(self.svg.as_deref())
    }

    /// Whether the picture takes the place of the text on standard output.
    pub fn prints_only_svg(&self) -> Result<bool, Failure> {
        let output = self.output.as_deref().unwrap_or(Path::new("-"));
        let is_shared = self.svg.as_deref() == Some(output);
        if is_shared && (self.json || output != "-") {
            return Err(Failure::Usage("--svg needs a file of its own".into()));
        }
        Ok(is_shared)
    }

    /// Opens the files, so that a bad path is found before the search. It goes on from what a `journal` says was written.
    pub fn open(&self, journal: Option<&mut Journal<ListingMark>>) -> Result<Sink, Failure> {
        let (output, is_shared) = (self.output.as_deref().unwrap_or(Path::new("-")), self.prints_only_svg()?);
        let shown = journal.as_deref().map_or(0, Journal::solutions);
        let text = match journal {
            _ if is_shared => None,
            Some(journal) => Some(journal.output(Content::Text, Some(output))?),
            None => Some(Output::of(Content::Text, Some(output))?),
        };
        let sheet = self.svg.as_deref().map(|path| Output::of(Content::Svg, Some(path))).transpose()?;
        Ok(Sink { text, sheet: sheet.map(|file| (file, Sheet::new())), shown })
    }

    /// Whether text goes to a terminal that shows colours.
    pub fn is_colored(&self) -> bool {
        is_colored(self.output.as_deref())
    }

    /// A function that puts a solution of the puzzle in a sink.
    pub fn writer<S: Setup>(&self, puzzle: &S::Puzzle) -> impl Fn(&mut Sink, &[OptionId]) -> Result<(), Failure> {
        let is_colored = self.is_colored();
        move |sink, options| {
            let (answer, gap) = (Answer::new(puzzle, options.to_vec()), if sink.shown > 0 { "\n" } else { "" });
            sink.add_picture(|sheet| S::draw(puzzle, &answer.solution, sheet))?;
            sink.add(|output| match self.json {
                true => serde_json::to_writer(&mut *output, &answer)
                    .map_err(io::Error::from)
                    .and_then(|()| writeln!(output)),
                false => write!(output, "{gap}{}", S::text(puzzle, &answer.solution, is_colored)),
            })
        }
    }
}
