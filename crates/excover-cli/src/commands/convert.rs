//! `excover convert`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use excover::Problem;
use excover::format::Target;

use crate::content::Content;
use crate::failure::Failure;
use crate::flags::{choice, seconds};
use crate::input::ProblemFile;
use crate::output::Output;
use crate::watchdog::{enforce_time_limit, watch_interrupts};

#[derive(Debug, Args)]
pub struct Convert {
    #[command(flatten)]
    problem: ProblemFile,
    /// The format to write
    #[arg(long, value_name = "FORMAT", value_parser = choice::<Target>())]
    to: Target,
    #[command(flatten)]
    write: WriteFlags,
}

impl Convert {
    pub fn run(self) -> Result<(), Failure> {
        self.write.start()?;
        self.write.finish(&self.problem.read(self.to.into())?, self.to)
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
        Content::TableOrText.check(self.output.as_deref())
    }

    /// Writes the problem to the file, or to standard output.
    pub fn finish(&self, problem: &Problem, target: Target) -> Result<(), Failure> {
        let mut output = Output::of(target.into(), self.output.as_deref())?.within_time_limit();
        if target == Target::Xlsx && output.is_terminal() {
            return Err(Failure::Usage(
                "a workbook is not text: name a file for it, as with --output week.xlsx".into(),
            ));
        }
        target.write(problem, &mut output)?;
        output.finish()
    }
}
