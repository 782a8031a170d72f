//! `excover zdd`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::Task;
use crate::failure::Failure;
use crate::output::Output;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Target {
    /// The text that Graphillion's `loads` reads
    #[value(alias = "text")]
    Graphillion,
    /// A Graphviz graph
    #[value(alias = "graphviz")]
    Dot,
}

#[derive(Debug, Args)]
pub struct Zdd {
    /// The format to write
    #[arg(long, value_name = "FORMAT", default_value = "graphillion")]
    to: Target,
    /// For Graphillion: number the options in the diagram's own order, and list that order on a last line
    #[arg(long)]
    renumber: bool,
    /// Write to this file, which is replaced at the end
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    task: Task,
}

impl Zdd {
    pub fn run(self) -> Result<(), Failure> {
        let (session, mut solver) = self.task.start()?;
        let mut output = Output::new(self.output.as_deref())?;
        let zdd = session.ask(&mut solver, excover::Solver::zdd)?;
        match self.to {
            Target::Graphillion => zdd.write_graphillion(self.renumber, &mut output)?,
            Target::Dot => zdd.write_dot(solver.problem(), &mut output)?,
        }
        output.finish()
    }
}
