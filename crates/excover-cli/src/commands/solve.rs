//! `excover solve`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use excover::{Advance, OptionId, Question, Solver, Uniqueness};
use serde_json::json;

use super::{Task, no_solution, sheet_writer, solution_writer};
use crate::failure::Failure;
use crate::output::Output;
use crate::session::Session;

#[derive(Debug, Args)]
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
    /// Write to this file, which is replaced at the end; a .csv or .tsv file gets a row for each option
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Show each step of dancing links on standard error
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    task: Task,
}

impl Solve {
    pub fn run(self) -> Result<(), Failure> {
        let limit = if self.all { u64::MAX } else { self.limit.unwrap_or(1 + u64::from(self.unique)) };
        let (session, mut solver) = self.task.start_traced(self.trace, limit)?;
        let mut output = Output::new(self.output.as_deref())?;
        let (found, ended) = if self.unique {
            let uniqueness = solver.unique();
            session.end_progress();
            uniqueness
                .map_or_else(|error| (0, Err(error.into())), |answer| print_uniqueness(answer, self.json, &mut output))
        } else {
            let sheet = sheet_writer(solver.problem(), self.output.as_deref()).filter(|_| !self.json);
            let mut writer = sheet.unwrap_or_else(|| solution_writer(solver.problem(), self.json));
            stream(&mut solver, &session, limit, &mut output, |solution, output| writer.write(solution, output))
        };
        session.finish(|| solver.stats());
        // What a stopped search has found is worth keeping, but an empty file is no reason to replace an old one.
        if ended.is_ok() || found > 0 && matches!(ended, Err(Failure::Stopped(_))) {
            output.finish()?;
        }
        ended?;
        if found == 0 { Err(no_solution(&solver)) } else { Ok(()) }
    }
}

/// Writes up to `limit` solutions as they are found. Returns how many, and how it ended.
pub fn stream(
    solver: &mut Solver,
    session: &Session,
    limit: u64,
    output: &mut Output,
    mut write: impl FnMut(&[OptionId], &mut Output) -> io::Result<()>,
) -> (u64, Result<(), Failure>) {
    const LONGEST_WAIT: Duration = Duration::from_millis(50);
    let (mut found, mut flushed) = (0, Instant::now());
    let mut work = || {
        solver.begin(Question::List)?;
        while found < limit {
            match solver.advance(u64::MAX)? {
                Advance::Finished(_) => break,
                Advance::Solution(solution) => {
                    if found == 0 && output.is_terminal() {
                        session.end_progress();
                    }
                    write(solution, output)?;
                    found += 1;
                }
                Advance::Paused if flushed.elapsed() < LONGEST_WAIT => {}
                Advance::Paused => {
                    output.flush()?;
                    flushed = Instant::now();
                }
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
