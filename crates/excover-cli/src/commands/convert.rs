//! `excover convert`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use excover::{Problem, format};

use crate::failure::Failure;
use crate::input::ProblemFile;
use crate::output::Output;
use crate::session::watch_interrupts;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Target {
    /// Knuth's text
    Dlx,
    /// JSON, which can hold any name
    Json,
    /// DIMACS clauses for a SAT solver, with one model for each solution
    Cnf,
    /// CPLEX LP for an integer programming solver
    Lp,
}

#[derive(Debug, Args)]
pub struct Convert {
    #[command(flatten)]
    problem: ProblemFile,
    /// The format to write
    #[arg(long, value_name = "FORMAT")]
    to: Target,
    /// Write to this file, which is replaced at the end
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Convert {
    pub fn run(self) -> Result<(), Failure> {
        watch_interrupts();
        self.to.write(&self.problem.read()?, self.output.as_deref())
    }
}

impl Target {
    /// Writes the problem to the file, or to standard output.
    pub fn write(self, problem: &Problem, path: Option<&Path>) -> Result<(), Failure> {
        let mut output = Output::new(path)?;
        match self {
            Target::Dlx => format::write_dlx(problem, &mut output)?,
            Target::Json => format::write_json(problem, &mut output)?,
            Target::Cnf => format::write_cnf(problem, &mut output)?,
            Target::Lp => format::write_lp(problem, &mut output)?,
        }
        output.finish()
    }
}
