//! `excover convert`.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use excover::{Problem, format};

use crate::content::Content;
use crate::failure::Failure;
use crate::flags::seconds;
use crate::input::{Costs, ProblemFile};
use crate::output::Output;
use crate::watchdog::{enforce_time_limit, watch_interrupts};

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

impl Target {
    /// JSON can say that a cost is unknown, and CNF has no costs. In the others it would become 0.
    pub fn costs(self) -> Costs {
        match self {
            Self::Dlx | Self::Lp => Costs::Needed,
            Self::Json | Self::Cnf => Costs::Unneeded,
        }
    }
}

#[derive(Debug, Args)]
pub struct Convert {
    #[command(flatten)]
    problem: ProblemFile,
    /// The format to write
    #[arg(long, value_name = "FORMAT")]
    to: Target,
    #[command(flatten)]
    write: WriteFlags,
}

impl Convert {
    pub fn run(self) -> Result<(), Failure> {
        self.write.start()?;
        self.write.finish(&self.problem.read(self.to.costs())?, self.to)
    }
}

// Where a problem is written.
#[derive(Debug, Args)]
pub struct WriteFlags {
    /// Write to this file, which is replaced at the end
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Stop after this long, with exit status 3
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
}

impl WriteFlags {
    /// Starts the clock. Call it before the problem is read or built.
    pub fn start(&self) -> Result<(), Failure> {
        watch_interrupts();
        if let Some(limit) = self.time_limit {
            enforce_time_limit(limit);
        }
        Content::Text.check(self.output.as_deref())
    }

    /// Writes the problem to the file, or to standard output.
    pub fn finish(&self, problem: &Problem, target: Target) -> Result<(), Failure> {
        let mut output = Output::of(Content::Text, self.output.as_deref())?.within_time_limit();
        match target {
            Target::Dlx => format::write_dlx(problem, &mut output)?,
            Target::Json => format::write_json(problem, &mut output)?,
            Target::Cnf => format::write_cnf(problem, &mut output)?,
            Target::Lp => format::write_lp(problem, &mut output)?,
        }
        output.finish()
    }
}
