//! `excover pack generate`: challenge cards as text, as JSON, or on a sheet to print.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use excover_puzzles::pack::Packing;
use excover_puzzles::pack::cards::{self, Card, CardError, Cards, Difficulty};
use excover_puzzles::page::Paper;

use super::PackArgs;
use crate::content::{Content, extension};
use crate::failure::Failure;
use crate::flags::choice;
use crate::output::Output;
use crate::puzzles::show::is_colored;
use crate::puzzles::{PuzzleTask, Setup, no_solution};

#[derive(Debug, Args)]
pub struct Generate {
    /// How many cards
    #[arg(short, long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=cards::MAX_CARDS as i64))]
    number: u16,
    /// How hard they are, by the wrong placements of a plain search [default: as few pieces given as are found]
    #[arg(long, value_name = "LEVEL", ignore_case = true, value_parser = choice::<Difficulty>())]
    difficulty: Option<Difficulty>,
    /// Print each card as an object on a line, with its solution
    #[arg(long)]
    json: bool,
    /// Write to this file: a .pdf gets pages of cards and then their answers, and an .svg one picture of the cards
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The paper of a PDF: a4, a5, letter, 6x9, or a size such as 8x10in or 170x240mm
    #[arg(long, default_value = "a4")]
    paper: Paper,
    /// In text and SVG, show the answers in place of the cards; the same --seed gives the same cards
    #[arg(long, conflicts_with = "json")]
    solved: bool,
    #[command(flatten)]
    task: PuzzleTask<PackArgs>,
}

impl Generate {
    pub fn run(mut self) -> Result<(), Failure> {
        let content = if self.json { Content::Text } else { Content::Document };
        content.check(self.output.as_deref())?;
        self.paper.check()?;
        self.task.run.seed_or_draw();
        let (session, solver) = self.task.start()?;
        let (packing, mut output) = (solver.puzzle(), Output::of(content, self.output.as_deref())?);
        let kind = extension(self.output.as_deref());
        let (mut generator, mut made, mut ended) = (Cards::new(&solver, self.difficulty), Vec::new(), Ok(()));
        while made.len() < self.number.into() && ended.is_ok() {
            match generator.next_card() {
                Ok(card) => {
                    if !matches!(&*kind, "pdf" | "svg") {
                        self.write(packing, made.len() + 1, &card, &mut output)?;
                    }
                    made.push(card);
                }
                Err(CardError::NoSolution) => ended = Err(no_solution(&solver)),
                Err(CardError::NotFound(why)) => ended = Err(Failure::No(why)),
                Err(CardError::Search(error)) => ended = Err(error.into()),
            }
        }
        session.end_progress();
        match &*kind {
            _ if made.is_empty() => {}
            "pdf" => output.write_all(&cards::pdf(packing, &made, self.paper)?)?,
            "svg" => output.write_all(cards::svg(packing, &made, self.solved)?.as_bytes())?,
            _ => {}
        }
        match ended {
            Err(Failure::No(_)) if !made.is_empty() => output.finish_without_replacing()?,
            _ => output.finish_listing(made.len() as u64, &ended)?,
        }
        ended
    }

    fn write(&self, packing: &Packing, number: usize, card: &Card, output: &mut Output) -> io::Result<()> {
        if self.json {
            writeln!(output, "{}", serde_json::to_string(card)?)?;
        } else {
            let shown = if self.solved { card.solution() } else { card.given() };
            let picture = PackArgs::text(packing, &shown, is_colored(self.output.as_deref()));
            write!(output, "{}No. {number}: {}\n{picture}", if number > 1 { "\n" } else { "" }, card.summary())?;
        }
        output.flush()
    }
}

/// A picture, without the title that stands above it on a printed card.
pub(super) fn without_title(picture: &str) -> &str {
    let is_title = |line: &str| {
        let number = line.strip_prefix("No. ").and_then(|rest| rest.split_once(": "));
        number.is_some_and(|(number, _)| number.parse::<usize>().is_ok())
    };
    picture.split_once('\n').filter(|(first, _)| is_title(first)).map_or(picture, |(_, rest)| rest)
}
