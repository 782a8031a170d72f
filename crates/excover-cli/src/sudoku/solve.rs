//! `excover sudoku solve` and `count`.

use std::fmt::Display;
use std::io::Write;
use std::time::Instant;

use clap::Args;
use excover_puzzles::sudoku::{Answer, Entry, Error, Solver};
use serde_json::json;

use super::sheet::Sheet;
use super::stream::{DELAY, Task};
use super::{drawn, proved};
use crate::failure::Failure;
use crate::output::Output;
use crate::proof::ProofFlags;
use crate::report;
use crate::session::Session;

#[derive(Debug, Args)]
pub struct Solve {
    /// Stop at the first solution, without proving that it is the only one
    #[arg(long)]
    first: bool,
    /// Print every solution, a line each, with an empty line between those of two puzzles
    #[arg(long, conflicts_with_all = ["first", "proof"])]
    all: bool,
    /// With --all, print no more than this many for each puzzle
    #[arg(long, value_name = "N", requires = "all", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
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
        if self.all {
            return self.list();
        }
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

    /// Prints the solutions as they are found, since they may be too many to hold.
    fn list(&self) -> Result<(), Failure> {
        let (session, started, mut puzzles) =
            (Session::start(&self.task.run), Instant::now(), self.task.puzzles.open()?);
        let (mut output, mut batch, mut refused, mut listed, mut nodes) =
            (Output::stdout(), Vec::new(), false, 0u64, 0);
        for is_first in (0u64..).map(|number| number == 0) {
            batch.clear();
            puzzles.read(&mut batch, 1, 1)?;
            let Some(entry) = batch.first() else { break };
            let rules = entry.rules(&puzzles.variant).map_err(|error| puzzles.failure(entry, error))?;
            let solver = Solver::new(rules)
                .with_settings(self.task.run.settings())
                .with_control(session.control().without_progress());
            let (mut sheet, mut flushed, before) = (Sheet::default(), None::<Instant>, listed);
            sheet.text.extend((!is_first && !self.json).then_some(b'\n'));
            let mut solutions = solver.solutions(&entry.grid).map_err(|error| puzzles.failure(entry, error))?;
            for (_, solution) in (0..self.limit.unwrap_or(u64::MAX)).zip(&mut solutions) {
                let solution = solution
                    .map_err(|error| output.flush().map_or_else(Failure::from, |()| puzzles.failure(entry, error)))?;
                if self.json {
                    sheet.add_object(entry, json!({"solution": solution.line(entry.alphabet)}));
                } else {
                    solution.write_line(entry.alphabet, &mut sheet.text);
                    sheet.text.push(b'\n');
                }
                output.write_all(&sheet.text)?;
                sheet.text.clear();
                listed += 1;
                if output.is_terminal() || flushed.is_none_or(|flushed| flushed.elapsed() >= DELAY) {
                    output.flush()?;
                    flushed = Some(Instant::now());
                }
            }
            if listed == before {
                if self.json {
                    sheet.add_object(entry, json!({"solution": null}))
                } else {
                    sheet.add_line("none")
                }
                sheet.refuse(&solver, entry);
            }
            sheet.print(&puzzles.name, &mut output)?;
            puzzles.show_notes(entry);
            refused |= sheet.refused;
            nodes += solutions.nodes();
        }
        if self.task.run.shows_stats() {
            report::note(&format!(
                "solutions: {listed}\nnodes:    {nodes}\ntime:     {:.3} s",
                started.elapsed().as_secs_f64()
            ));
        }
        if refused { Err(Failure::No(String::new())) } else { Ok(()) }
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
