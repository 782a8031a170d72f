//! What is printed for a run of puzzles.

use std::io::Write;

use excover_puzzles::sudoku::{Alphabet, Entry, Error, Grid, Solver};
use serde_json::Value;

use super::drawn;
use crate::failure::Failure;
use crate::output::Output;
use crate::report;

/// What is to be printed for some puzzles.
#[derive(Default)]
pub struct Sheet {
    pub text: Vec<u8>,
    /// Whether grids are drawn, as they are for one puzzle on a terminal.
    pub draws: bool,
    /// Remarks for standard error, each with its line of the input.
    pub notes: Vec<(u64, String)>,
    /// Whether some answer was no.
    pub refused: bool,
}

impl Sheet {
    /// Prints the text, and the remarks on the input with this name.
    pub fn print(&self, name: &str, output: &mut Output) -> Result<(), Failure> {
        output.write_all(&self.text)?;
        output.flush()?;
        self.notes.iter().for_each(|(line, note)| report::note(&format!("{name}: line {line}: {note}")));
        Ok(())
    }

    pub fn add_line(&mut self, line: impl std::fmt::Display) {
        writeln!(self.text, "{line}").expect("writing to memory can't fail");
    }

    /// Adds the object that answers a puzzle, with the puzzle and its line of the input among the fields.
    pub fn add_object(&mut self, entry: &Entry, mut object: Value) {
        object["line"] = entry.line.into();
        object["puzzle"] = entry.grid.line(entry.alphabet).into();
        if let Some(own) = entry.variant.as_ref().filter(|own| !own.about.notes.is_empty()) {
            object["notes"] = own.about.notes.clone().into();
        }
        self.add_line(object);
    }

    /// Draws a grid, if grids are drawn.
    pub fn draw(&mut self, solver: &Solver, grid: &Grid, alphabet: Alphabet) -> Result<(), Error> {
        if self.draws {
            self.text = drawn(solver.rules(), grid, grid, alphabet)?;
        }
        Ok(())
    }

    /// Marks a puzzle as refused, and names the givens that clash, if any do.
    pub fn refuse(&mut self, solver: &Solver, entry: &Entry) {
        const SHOWN: usize = 5;
        self.refused = true;
        let clashes = solver.rules().clashes(&entry.grid).unwrap_or_default();
        let mut reasons: Vec<_> =
            clashes.iter().take(SHOWN).map(|clash| clash.explain(solver.rules(), entry.alphabet)).collect();
        reasons.extend((clashes.len() > SHOWN).then(|| format!("and {} more", clashes.len() - SHOWN)));
        if reasons.is_empty() {
            return;
        }
        let turned = solver.rules().with_turned_boxes();
        let fitting = turned.filter(|turned| turned.clashes(&entry.grid).is_ok_and(|clashes| clashes.is_empty()));
        reasons.extend(fitting.and_then(|rules| rules.boxes()).map(|shape| format!("with --box {shape} they don't")));
        self.notes.push((
            entry.line,
            format!("the {} clash: {}", if entry.grid.clues() > 0 { "givens" } else { "rules" }, reasons.join("; ")),
        ));
    }
}
