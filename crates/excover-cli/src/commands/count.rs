//! `excover count`.

use clap::Args;

use super::Task;
use crate::failure::Failure;
use crate::output::print_line;

#[derive(Debug, Args)]
pub struct Count {
    /// Print {"count":N}
    #[arg(long)]
    json: bool,
    /// Show each step of dancing links on standard error
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    task: Task,
}

impl Count {
    pub fn run(self) -> Result<(), Failure> {
        let (session, mut solver) = self.task.start_traced(self.trace, u64::MAX)?;
        let count = solver.count();
        session.finish(|| solver.stats());
        if self.json { print_line(format_args!("{{\"count\":{}}}", count?)) } else { print_line(count?) }
    }
}
