//! `excover convert`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use excover::format;

use crate::failure::Failure;
use crate::input::ProblemFile;
use crate::output::Output;
use crate::session::watch_interrupts;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Target {
    /// Knuth's text
    Dlx,
    /// JSON, which can hold any name
    Json,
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
        let problem = self.problem.read()?;
        let mut output = Output::new(self.output.as_deref())?;
        match self.to {
            Target::Dlx => format::write_dlx(&problem, &mut output)?,
            Target::Json => format::write_json(&problem, &mut output)?,
        }
        output.finish()
    }
}
