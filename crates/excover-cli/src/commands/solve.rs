//! `excover solve`.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use excover::format::SolutionWriter;
use excover::work::{Bookmark, Fingerprint, Identity, Query};
use excover::{Advance, OptionId, Question, Solver, Uniqueness};
use serde_json::json;

use super::{Task, no_solution, output_writer};
use crate::checkpoint::{self, CheckpointFlags};
use crate::content::Content;
use crate::failure::Failure;
use crate::journal::Journal;
use crate::output::Output;
use crate::session::Session;
use crate::watchdog::protect_solutions;

#[derive(Debug, Args)]
#[command(mut_arg("checkpoint", |flag| flag.conflicts_with_all(["limit", "unique", "trace"])))]
pub struct Solve {
    /// Print at most this many solutions
    #[arg(long, value_name = "N", group = "how_many", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// Print every solution, as it is found
    #[arg(long, group = "how_many")]
    all: bool,
    /// Print whether there is none, one or several, stopping at the second
    #[arg(long, group = "how_many")]
    unique: bool,
    /// Print each solution as {"options":[1,4,5]} on a line
    #[arg(long)]
    json: bool,
    /// Write to this file, which only a whole result replaces; a .csv or .tsv file gets a row for each option
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Show each step of dancing links on standard error
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    task: Task,
    #[command(flatten)]
    checkpoint: CheckpointFlags,
}

impl Solve {
    pub fn run(self) -> Result<(), Failure> {
        // The journal of a resumed listing checks the name itself.
        if !(self.all && self.checkpoint.resumes()) {
            self.content().check(self.output.as_deref())?;
        }
        let limit = if self.all { u64::MAX } else { self.limit.unwrap_or(1 + u64::from(self.unique)) };
        let (session, mut solver) = self.task.clone().start_traced(self.trace, limit)?;
        let writer = &mut output_writer(solver.problem(), self.json, self.output.as_deref());
        let saved = match self.all {
            true => self.list_with_checkpoint(&mut solver, &session, writer)?,
            false => self.find_with_checkpoint(&mut solver, &session, writer)?,
        };
        let found = saved.map_or_else(|| self.list(&mut solver, &session, limit, writer), Ok)?;
        if found == 0 { Err(no_solution(&solver)) } else { Ok(()) }
    }

    fn content(&self) -> Content {
        if self.unique { Content::Text } else { Content::of_solutions(self.json) }
    }

    /// Returns how many solutions it found, as the next two do if a checkpoint is asked for.
    fn list(
        &self,
        solver: &mut Solver,
        session: &Session,
        limit: u64,
        writer: &mut SolutionWriter,
    ) -> Result<u64, Failure> {
        let mut output = Output::of(self.content(), self.output.as_deref())?;
        let (found, ended) = if self.unique {
            let uniqueness = solver.unique();
            session.end_progress();
            uniqueness
                .map_or_else(|error| (0, Err(error.into())), |answer| print_uniqueness(answer, self.json, &mut output))
        } else {
            solver.begin(Question::List)?;
            stream(solver, session, limit, (writer, &mut output), None)
        };
        session.finish(|| solver.stats());
        if self.unique && ended.is_ok() {
            output.finish()?;
        } else {
            output.finish_listing(found, &ended)?;
        }
        ended.map(|()| found)
    }

    fn list_with_checkpoint(
        &self,
        solver: &mut Solver,
        session: &Session,
        writer: &mut SolutionWriter,
    ) -> Result<Option<u64>, Failure> {
        let path = self.output.as_deref();
        let Some(mut journal) = Journal::open(&self.checkpoint, || identity(solver), writer.form(), path)? else {
            return Ok(None);
        };
        solver.resume(Question::List, journal.search())?;
        let mut output = journal.output(self.content(), path)?;
        writer.continue_after(journal.solutions());
        let (found, ended) = stream(solver, session, u64::MAX, (writer, &mut output), Some(&mut journal));
        session.finish(|| solver.stats());
        journal.close(ended, &mut output, found, solver.bookmark()).map(|()| Some(found))
    }

    fn find_with_checkpoint(
        &self,
        solver: &mut Solver,
        session: &Session,
        writer: &mut SolutionWriter,
    ) -> Result<Option<u64>, Failure> {
        let path = self.output.as_deref();
        let Some((mut ledger, kept)) = self.checkpoint.ledger(solver, Query::First, path)? else { return Ok(None) };
        let mut output = Output::of(self.content(), path)?;
        checkpoint::run(&mut ledger, Some(kept), solver, session)?;
        let Some(solution) = ledger.solution() else { return Ok(Some(0)) };
        writer.write(&solution, &mut output)?;
        output.finish().map(|()| Some(1))
    }
}

/// That of a listing. Its solutions are written with their names, so those must stay the same too.
fn identity(solver: &Solver) -> Identity {
    let (identity, problem) = (Identity::new(solver, "list"), solver.problem());
    let names = problem.options().map(|option| format!("\n{}", problem.describe(option)));
    let text: String = [identity.problem.to_string()].into_iter().chain(names).collect();
    Identity { problem: Fingerprint::of_bytes(text.as_bytes()), ..identity }
}

/// Writes the solutions of a listing as they are found, until there are `limit`. Returns how many, and how it ended.
fn stream(
    solver: &mut Solver,
    session: &Session,
    limit: u64,
    (writer, output): (&mut SolutionWriter, &mut Output),
    mut journal: Option<&mut Journal<Bookmark>>,
) -> (u64, Result<(), Failure>) {
    const LONGEST_WAIT: Duration = Duration::from_millis(50);
    let earlier = journal.as_deref().map_or(0, Journal::solutions);
    let (mut found, mut flushed) = (earlier, Instant::now());
    let mut work = || {
        while found < limit {
            match solver.advance(u64::MAX)? {
                Advance::Finished(_) => break,
                Advance::Solution(solution) => {
                    if found == earlier && output.is_terminal() {
                        session.end_progress();
                    }
                    if found == earlier && (output.is_file() || journal.is_some()) {
                        protect_solutions();
                    }
                    writer.write(solution, output)?;
                    found += 1;
                }
                Advance::Paused if flushed.elapsed() < LONGEST_WAIT => {}
                Advance::Paused => {
                    output.flush()?;
                    flushed = Instant::now();
                }
            }
            if let Some(journal) = journal.as_deref_mut().filter(|_| !solver.has_solutions_waiting()) {
                journal.note(output, found, || solver.bookmark())?;
            }
        }
        Ok(())
    };
    let ended = work();
    (found, ended)
}

fn print_uniqueness(answer: Uniqueness, json: bool, output: &mut Output) -> (u64, Result<(), Failure>) {
    let (word, solutions) = match answer {
        Uniqueness::None => ("none", vec![]),
        Uniqueness::One(only) => ("one", vec![only]),
        Uniqueness::Several(first, second) => ("several", vec![first, second]),
    };
    let numbers = |solution: &Vec<OptionId>| json!({"options": solution.iter().map(|option| option.number()).collect::<Vec<_>>()});
    let written = match json {
        true => writeln!(
            output,
            "{{\"unique\":\"{word}\",\"solutions\":{}}}",
            json!(solutions.iter().map(numbers).collect::<Vec<_>>())
        ),
        false => writeln!(output, "{word}"),
    };
    (solutions.len() as u64, written.map_err(Failure::from))
}
