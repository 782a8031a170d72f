//! `excover sudoku book`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use excover_puzzles::sudoku::print::{Booklet, Exhibit};
use excover_puzzles::sudoku::{self, Rules, Section, Solver, Symmetry};

use super::print::PageFlags;
use super::rules::RuleFlags;
use crate::failure::Failure;
use crate::flags::RunFlags;
use crate::output::Output;
use crate::session::Session;

#[derive(Debug, Args)]
// Here `--symmetry` is that of the clues.
#[command(mut_arg("use_symmetry", |flag| flag.long("search-symmetry").hide(true)))]
pub struct Book {
    /// So many puzzles of a level and a kind, such as 20:easy, 10:hard:killer or "5 medium jigsaw diagonal 6x6"
    #[arg(required = true, value_name = "SECTION")]
    sections: Vec<Section>,
    /// Write the PDF to this file, which is replaced at the end
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Of the clues: none, rotate180, rotate90, mirror, flip, diagonal, anti-diagonal or full
    #[arg(long, value_name = "KIND", default_value = "rotate180")]
    symmetry: Symmetry,
    #[command(flatten)]
    pages: PageFlags,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    run: RunFlags,
}

impl Book {
    pub fn run(mut self) -> Result<(), Failure> {
        let session = Session::start(&self.run);
        let booklet = Booklet { page_per_level: true, ..self.pages.booklet()? };
        let mut output = super::print::pdf_output(self.output.as_deref())?;
        let (variant, _) = self.rules.variant(None)?;
        let book =
            sudoku::Book { sections: self.sections, variant, symmetry: self.symmetry, seed: self.run.seed_or_draw() };
        let solver = Solver::new(Rules::classic(9)?).with_settings(self.run.settings()).with_control(session.control());
        let puzzles = book.compose(&solver)?;
        session.end_progress();
        let exhibits = puzzles.iter().map(|puzzle| puzzle.exhibit());
        let shown = |all: Exhibit<'_>| all.solution.filter(|_| !self.pages.no_answers);
        let exhibits: Vec<_> = exhibits.map(|all| Exhibit { solution: shown(all.clone()), ..all }).collect();
        output.write_all(&booklet.pdf(&exhibits)?)?;
        Output::finish(output)
    }
}
