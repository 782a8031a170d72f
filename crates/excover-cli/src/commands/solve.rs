//! `excover solve`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use excover::work::{Fingerprint, Identity};
use excover::{BigUint, OptionId, Question, Solver, Uniqueness};
use serde_json::json;

use super::answers::Answers;
use super::{ClassTask, no_solution};
use crate::checkpoint::{self, CheckpointFlags};
use crate::content::Content;
use crate::failure::Failure;
use crate::journal::Journal;
use crate::listing::{Sink, list};
use crate::output::Output;
use crate::proof::{self, ProofFlags};
use crate::session::Session;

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
    /// Write to this file, which only a whole result replaces; a .csv, .tsv or .xlsx file gets a row for each option
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Show each step of dancing links on standard error
    #[arg(long, conflicts_with_all = ["distinct", "invariant"])]
    trace: bool,
    #[command(flatten)]
    task: ClassTask,
    #[command(flatten)]
    checkpoint: CheckpointFlags,
    #[command(flatten)]
    proof: ProofFlags,
}

impl Solve {
    pub fn run(self) -> Result<(), Failure> {
        // The journal of a resumed listing checks the name itself.
        if !(self.all && self.checkpoint.resumes()) {
            self.content().check(self.output.as_deref())?;
        }
        self.proof.check(&self.checkpoint)?;
        let limit = if self.all { u64::MAX } else { self.limit.unwrap_or(1 + u64::from(self.unique)) };
        let (session, mut solver) = self.task.clone().start_traced(self.trace, limit)?;
        if solver.problem().has_soft_bounds() {
            crate::report::note("any solution may miss soft bounds; `excover optimize` finds the one that costs least");
        }
        let proof = self.proof.open(|proof| solver.set_proof(proof))?;
        let is_solved = proof::conclude(proof, self.answer(&mut solver, &session, limit))?;
        if is_solved { Ok(()) } else { Err(no_solution(&solver)) }
    }

    /// Returns whether there is a solution.
    fn answer(&self, solver: &mut Solver, session: &Session, limit: u64) -> Result<bool, Failure> {
        let writer = &mut Answers::new(solver.problem(), self.json, self.output.as_deref());
        let path = self.output.as_deref();
        let saved = if self.all { None } else { self.checkpoint.ledger(solver, Question::First, path)? };
        Ok(if let Some((mut ledger, kept)) = saved {
            let mut output = Output::of(self.content(), path)?;
            checkpoint::run(&mut ledger, Some(kept), solver, session)?;
            if let Some(solution) = ledger.solution() {
                writer.write(&solution, None, &mut output)?;
                output.finish()?;
            }
            ledger.solution().is_some()
        } else if self.unique {
            let mut output = Output::of(self.content(), path)?;
            let uniqueness = session.ask(solver, Solver::unique)?;
            print_uniqueness(&uniqueness, self.json, &mut output)?;
            output.finish()?;
            uniqueness != Uniqueness::None
        } else {
            self.list(solver, session, limit, writer)? > 0
        })
    }

    fn content(&self) -> Content {
        if self.unique { Content::Text } else { Content::of_solutions(self.json) }
    }

    /// Returns how many solutions there are in the output.
    fn list(&self, solver: &mut Solver, session: &Session, limit: u64, writer: &mut Answers) -> Result<u64, Failure> {
        let path = self.output.as_deref();
        let mut journal = match writer {
            Answers::Stream(stream) => Journal::open(&self.checkpoint, || identity(solver), stream.form(), path)?,
            Answers::Workbook(_) if self.checkpoint.is_given() => {
                let why = "a listing with --checkpoint grows in its file, which a workbook can't: name a .csv file";
                return Err(Failure::Usage(why.into()));
            }
            Answers::Workbook(_) => None,
        };
        let sink = if let (Some(journal), Answers::Stream(stream)) = (&mut journal, &mut *writer) {
            solver.resume(Question::List, journal.search())?;
            stream.continue_after(journal.solutions());
            Sink::text(journal.output(self.content(), path)?, journal.solutions())
        } else {
            solver.begin(Question::List)?;
            Sink::text(Output::of(self.content(), path)?, 0)
        };
        let add = |sink: &mut Sink, solution: &[OptionId], stabilizer: Option<&BigUint>| {
            sink.add(|output| writer.write(solution, stabilizer, output))
        };
        list(solver, session, limit, journal, sink, add)
    }
}

/// That of a listing. Its solutions are written with their names, so those must stay the same too.
fn identity(solver: &Solver) -> Identity {
    let (identity, problem) = (solver.identity("list"), solver.problem());
    let names = problem.options().map(|option| format!("\n{}", problem.describe(option)));
    let text: String = [identity.problem.to_string()].into_iter().chain(names).collect();
    Identity { problem: Fingerprint::of_bytes(text.as_bytes()), ..identity }
}

fn print_uniqueness(answer: &Uniqueness, json: bool, output: &mut Output) -> io::Result<()> {
    let (word, solutions) = match answer {
        Uniqueness::None => ("none", vec![]),
        Uniqueness::One(only) => ("one", vec![only]),
        Uniqueness::Several(first, second) => ("several", vec![first, second]),
    };
    if !json {
        return writeln!(output, "{word}");
    }
    let solutions: Vec<_> = solutions.iter().map(|options| json!({"options": options})).collect();
    writeln!(output, "{{\"unique\":\"{word}\",\"solutions\":{}}}", json!(solutions))
}
