//! `excover count`, for a problem or a puzzle.

use clap::Args;
use excover::{BigUint, Question, Solver};

use super::ClassTask;
use crate::checkpoint::{self, CheckpointFlags};
use crate::failure::Failure;
use crate::output::print_line;
use crate::proof::{self, ProofFlags};
use crate::session::Session;

#[derive(Debug, Args)]
pub struct Count {
    /// Show each step of dancing links on standard error
    #[arg(long, conflicts_with_all = ["checkpoint", "distinct", "invariant"])]
    trace: bool,
    #[command(flatten)]
    flags: CountFlags<ClassTask>,
}

impl Count {
    pub fn run(self) -> Result<(), Failure> {
        let (session, mut solver) = self.flags.task.clone().start_traced(self.trace, u64::MAX)?;
        self.flags.print(&session, &mut solver).map(drop)
    }
}

// How to count the solutions of a task.
#[derive(Debug, Args)]
pub struct CountFlags<T: Args> {
    /// Print {"count":N}
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub task: T,
    #[command(flatten)]
    checkpoint: CheckpointFlags,
    #[command(flatten)]
    proof: ProofFlags,
}

impl<T: Args> CountFlags<T> {
    /// Counts, and prints the count that it returns.
    pub fn print(&self, session: &Session, solver: &mut Solver) -> Result<BigUint, Failure> {
        self.proof.check(&self.checkpoint)?;
        let proof = self.proof.open(|proof| solver.set_proof(proof))?;
        let counted = self.count(session, solver).and_then(|count| print_count(&count, self.json).map(|()| count));
        proof::conclude(proof, counted)
    }

    pub fn wants_proof(&self) -> bool {
        self.proof.is_given()
    }

    fn count(&self, session: &Session, solver: &mut Solver) -> Result<BigUint, Failure> {
        Ok(if let Some((mut ledger, kept)) = self.checkpoint.ledger(solver, Question::Count, None)? {
            checkpoint::run(&mut ledger, Some(kept), solver, session)?;
            ledger.count().clone()
        } else {
            session.ask(solver, Solver::count)?
        })
    }
}

pub fn print_count(count: &BigUint, json: bool) -> Result<(), Failure> {
    if json { print_line(format_args!("{{\"count\":{count}}}")) } else { print_line(count) }
}
