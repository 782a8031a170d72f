//! `excover count`.

use clap::Args;
use excover::BigUint;
use excover::work::Query;

use super::Task;
use crate::checkpoint::{self, CheckpointFlags};
use crate::failure::Failure;
use crate::output::print_line;

#[derive(Debug, Args)]
pub struct Count {
    /// Print {"count":N}
    #[arg(long)]
    json: bool,
    /// Show each step of dancing links on standard error
    #[arg(long, conflicts_with = "checkpoint")]
    trace: bool,
    #[command(flatten)]
    task: Task,
    #[command(flatten)]
    checkpoint: CheckpointFlags,
}

impl Count {
    pub fn run(self) -> Result<(), Failure> {
        let (session, mut solver) = self.task.start_traced(self.trace, u64::MAX)?;
        if let Some((mut ledger, kept)) = self.checkpoint.ledger(&solver, Query::Count, None)? {
            checkpoint::run(&mut ledger, Some(kept), &mut solver, &session)?;
            return print_count(ledger.count(), self.json);
        }
        let count = solver.count();
        session.finish(|| solver.stats());
        print_count(&count?, self.json)
    }
}

pub fn print_count(count: &BigUint, json: bool) -> Result<(), Failure> {
    if json { print_line(format_args!("{{\"count\":{count}}}")) } else { print_line(count) }
}
