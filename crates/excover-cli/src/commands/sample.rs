//! `excover sample`.

use std::path::PathBuf;

use clap::Args;

use super::answers::Answers;
use super::{Task, no_solution};
use crate::content::Content;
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
    /// Write to this file, which is replaced at the end; a .csv, .tsv or .xlsx file gets a row for each option
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    task: Task,
}

impl Sample {
    pub fn run(mut self) -> Result<(), Failure> {
        let (content, path) = (Content::of_solutions(self.json), self.output.as_deref());
        content.check(path)?;
        self.task.run.seed_or_draw();
        let (session, mut solver) = self.task.start()?;
        let mut output = Output::of(content, path)?;
        let samples = session.ask(&mut solver, |solver| solver.sample(self.number as usize))?;
        let mut writer = Answers::new(solver.problem(), self.json, path);
        samples.iter().try_for_each(|sample| writer.write(sample, None, &mut output))?;
        output.finish_listing(samples.len() as u64, &Ok(()))?;
        if samples.is_empty() { Err(no_solution(&solver)) } else { Ok(()) }
    }
}
