//! Showing a puzzle's solutions: as text or JSON, and on an SVG sheet.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use clap::Args;
use excover_puzzles::draw::Sheet;
use excover_puzzles::{Answer, ListingMark, Puzzle};

use crate::content::Content;
use crate::failure::Failure;
use crate::journal::Journal;
use crate::output::Output;
use crate::watchdog::protect_solutions;

/// The most pictures on a sheet.
const MAX_PICTURES: u64 = 10_000;

#[derive(Debug, Args)]
pub struct ShowFlags {
    /// Print each solution as an object on a line, with the options that `export` writes
    #[arg(long)]
    json: bool,
    /// Write to this file, which only a whole result replaces
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also draw the solutions in this SVG file; `-` prints only the SVG
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

#[derive(Clone, Copy)]
enum Form {
    Plain,
    Colored,
    Json,
}

/// Where solutions go.
pub struct Show {
    text: Option<(Output, Form)>,
    sheet: Option<(Output, Sheet)>,
    shown: u64,
}

impl ShowFlags {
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

    /// Opens the files, so that a bad path is found before the search.
    pub fn open(&self) -> Result<Show, Failure> {
        self.open_with(None)
    }

    /// The same, to go on from what a `journal` says was written.
    pub fn open_with(&self, journal: Option<&mut Journal<ListingMark>>) -> Result<Show, Failure> {
        let output = self.output.as_deref().unwrap_or(Path::new("-"));
        let form = match AutoStream::choice(&io::stdout()) {
            _ if self.json => Form::Json,
            choice if choice == ColorChoice::Never || output != "-" => Form::Plain,
            _ => Form::Colored,
        };
        let shared = self.svg.as_deref() == Some(output);
        if shared && (self.json || output != "-") {
            return Err(Failure::Usage("--svg needs a file of its own".into()));
        }
        let shown = journal.as_deref().map_or(0, Journal::solutions);
        let open = || match journal {
            Some(journal) => journal.output(Content::Text, Some(output)),
            None => Output::of(Content::Text, Some(output)),
        };
        Ok(Show {
            text: if shared { None } else { Some((open()?, form)) },
            sheet: self
                .svg
                .as_deref()
                .map(|path| Output::of(Content::Svg, Some(path)))
                .transpose()?
                .map(|file| (file, Sheet::new())),
            shown,
        })
    }
}

impl Show {
    pub fn shown(&self) -> u64 {
        self.shown
    }

    /// Where the text goes, unless only a sheet is drawn.
    pub fn text(&mut self) -> Option<&mut Output> {
        self.text.as_mut().map(|(output, _)| output)
    }

    pub fn is_terminal(&self) -> bool {
        self.text.as_ref().is_some_and(|(output, _)| output.is_terminal())
    }

    pub fn add<P: Puzzle>(&mut self, puzzle: &P, answer: &Answer<P::Solution>) -> Result<(), Failure> {
        if let Some((_, sheet)) = &mut self.sheet {
            if self.shown == MAX_PICTURES {
                return Err(Failure::Usage(format!("a sheet holds at most {MAX_PICTURES} pictures: ask for fewer")));
            }
            sheet.add(&puzzle.draw(&answer.solution));
        }
        if self.shown == 0 && (self.sheet.is_some() || self.text.as_ref().is_some_and(|(output, _)| output.is_file())) {
            protect_solutions();
        }
        self.shown += 1;
        let gap = if self.shown > 1 { "\n" } else { "" };
        let written = match &mut self.text {
            None => Ok(()),
            Some((output, Form::Plain)) => write!(output, "{gap}{}", puzzle.draw(&answer.solution).text()),
            Some((output, Form::Colored)) => write!(output, "{gap}{}", puzzle.draw(&answer.solution).colored_text()),
            Some((output, Form::Json)) => {
                serde_json::to_writer(&mut *output, answer).map_err(io::Error::from).and_then(|()| writeln!(output))
            }
        };
        self.outlive_pipe(written)
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        let flushed = self.text.as_mut().map_or(Ok(()), |(output, _)| output.flush());
        self.outlive_pipe(flushed)
    }

    /// A sheet is still wanted when the reader of the text has had enough.
    fn outlive_pipe(&mut self, written: io::Result<()>) -> Result<(), Failure> {
        match written.map_err(Failure::from) {
            Err(Failure::ClosedPipe) if self.sheet.is_some() => self.text = None,
            other => other?,
        }
        Ok(())
    }

    /// Puts the files in their places, or keeps them as parts, by how the listing `ended`.
    pub fn finish(self, ended: &Result<(), Failure>) -> Result<(), Failure> {
        if let Some((mut output, sheet)) = self.sheet
            && self.shown > 0
            && matches!(ended, Ok(()) | Err(Failure::Stopped(_)))
        {
            output.write_all(sheet.svg().as_bytes())?;
            output.finish_listing(self.shown, ended)?;
        }
        self.text.map_or(Ok(()), |(output, _)| output.finish_listing(self.shown, ended))
    }
}
