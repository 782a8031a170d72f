//! `excover sample`.

use std::path::PathBuf;

use clap::Args;

use super::{Task, no_solution, solution_writer};
use crate::failure::Failure;
use crate::output::Output;

#[derive(Debug, Args)]
pub struct Sample {
    /// How many; each is drawn anew, so one may come twice
    #[arg(short, long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    number: u32,
    /// Print each solution as {"options":[1,4,5]} on a line
    #[arg(long)]
    json: bool,
    /// Write to this file, which is replaced at the end
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    task: Task,
}

impl Sample {
    pub fn run(self) -> Result<(), Failure> {
        let (session, mut solver) = self.task.start()?;
        let mut output = Output::new(self.output.as_deref())?;
        let samples = solver.sample(self.number as usize);
        session.finish(|| solver.stats());
        let (samples, mut writer) = (samples?, solution_writer(solver.problem(), self.json));
        samples.iter().try_for_each(|sample| writer.write(sample, &mut output))?;
        output.finish()?;
        if samples.is_empty() { Err(no_solution(&solver)) } else { Ok(()) }
    }
}
