//! `excover sudoku solve` and `count`.

use std::fmt::Display;

use clap::Args;
use excover_puzzles::sudoku::{Answer, Entry, Error, Solver};
use serde_json::json;

use super::stream::{Sheet, Task};
use super::{drawn, proved};
use crate::failure::Failure;
use crate::proof::ProofFlags;

#[derive(Debug, Args)]
pub struct Solve {
    /// Stop at the first solution, without proving that it is the only one
    #[arg(long)]
    first: bool,
    /// Print {"line":…,"puzzle":…,"status":…,"solution":…} for each puzzle
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    task: Task,
    #[command(flatten)]
    proof: ProofFlags,
}

impl Solve {
    pub fn run(self) -> Result<(), Failure> {
        let limit = if self.first { 1 } else { 2 };
        if self.proof.is_given() {
            return proved::answer(&self.task, &self.proof, limit, |solver, entry, answer, sheet| {
                self.write(solver, std::slice::from_ref(entry), sheet, |_, visit| {
                    visit(answer);
                    Ok(())
                })
            });
        }
        self.task.answer(|solver, entries, sheet| {
            let puzzles = entries.iter().map(|entry| &entry.grid);
            self.write(solver, entries, sheet, |solver, visit| solver.solve_all(puzzles, limit, visit))
        })
    }

    /// Writes the answers that `search` hands over, one for each entry.
    fn write(
        &self,
        solver: &mut Solver,
        entries: &[Entry],
        sheet: &mut Sheet,
        search: impl FnOnce(&mut Solver, &mut dyn FnMut(Answer)) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (mut waiting, mut unsolved, mut to_draw) = (entries.iter(), Vec::new(), None);
        sheet.text.reserve(entries.len() * (entries[0].grid.cells().len() + 10));
        let when_one = if self.first { "solved" } else { "unique" };
        let result = search(solver, &mut |answer| {
            let Some(entry) = waiting.next() else { return };
            unsolved.extend((answer.solutions == 0).then_some(entry));
            match &answer.solution {
                solution if self.json => {
                    let status = ["none", when_one, "multiple"][answer.solutions as usize];
                    let solution = solution.as_ref().map(|grid| grid.line(entry.alphabet));
                    sheet.add_object(entry, json!({"status": status, "solution": solution}));
                }
                None => sheet.text.extend_from_slice(b"none\n"),
                Some(solution) if sheet.draws => to_draw = Some((solution.clone(), answer.solutions)),
                Some(solution) => {
                    solution.write_line(entry.alphabet, &mut sheet.text);
                    sheet.text.extend_from_slice(if answer.solutions > 1 { b" multiple\n" } else { b"\n" });
                }
            }
        });
        if let Some((solution, solutions)) = to_draw {
            sheet.text = drawn(solver.rules(), &entries[0].grid, &solution, entries[0].alphabet)?;
            if solutions > 1 {
                sheet.add_line("multiple: this is one of several solutions");
            }
        }
        unsolved.into_iter().for_each(|entry| sheet.refuse(solver, entry));
        result
    }
}

#[derive(Debug, Args)]
pub struct Count {
    /// Count no further than this
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// Print {"count":N} for each puzzle
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    task: Task,
    #[command(flatten)]
    proof: ProofFlags,
}

impl Count {
    pub fn run(self) -> Result<(), Failure> {
        if self.proof.is_given() {
            return proved::answer(&self.task, &self.proof, self.limit.unwrap_or(u64::MAX), |_, _, answer, sheet| {
                self.write(answer.solutions, sheet);
                Ok(())
            });
        }
        self.task.answer(|solver, entries, sheet| {
            solver.count_all(entries.iter().map(|entry| &entry.grid), self.limit, |count| self.write(count, sheet))
        })
    }

    fn write(&self, count: impl Display, sheet: &mut Sheet) {
        if self.json { sheet.add_line(format_args!("{{\"count\":{count}}}")) } else { sheet.add_line(count) }
    }
}
