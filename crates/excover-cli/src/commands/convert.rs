//! `excover convert`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use excover::format::{Target, write_opb};
use excover::{Decision, Objective, Problem};

use super::optimize::ObjectiveFlags;
use crate::content::Content;
use crate::failure::Failure;
use crate::flags::{choice, seconds};
use crate::input::{Assumptions, Costs, ProblemFile};
use crate::output::Output;
use crate::report;
use crate::watchdog::{enforce_time_limit, watch_interrupts};

#[derive(Debug, Args)]
#[command(mut_arg("take", |flag| flag.help("For OPB: only solutions with this option, given as for `solve`")))]
#[command(mut_arg("ban", |flag| flag.help("For OPB: only solutions without this option")))]
pub struct Convert {
    #[command(flatten)]
    problem: ProblemFile,
    /// The format to write
    #[arg(long, value_name = "FORMAT", value_parser = choice::<Target>())]
    to: Target,
    #[command(flatten)]
    write: WriteFlags,
    #[command(flatten)]
    assumptions: Assumptions,
}

impl Convert {
    pub fn run(self) -> Result<(), Failure> {
        self.write.start()?;
        let problem = self.problem.read(self.write.costs(self.to))?;
        self.write.finish(&problem, &self.assumptions.decisions(&problem)?, self.to)
    }
}

// Where a problem is written.
#[derive(Debug, Args)]
#[command(mut_arg("maximize", |flag| flag.help("For OPB: the objective is the greatest cost")))]
#[command(mut_arg("fewest", |flag| flag.help("For OPB: the objective is the fewest options")))]
pub struct WriteFlags {
    /// Write to this file, which is replaced at the end
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Stop after this long, with exit status 3
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    objective: ObjectiveFlags,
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

    pub fn costs(&self, target: Target) -> Costs {
        if self.objective.objective() == Objective::GreatestCost { Costs::Needed } else { target.into() }
    }

    /// Whether a flag asks for another objective than the least cost.
    pub fn has_objective(&self) -> bool {
        self.objective.objective() != Objective::LeastCost
    }

    /// The time limit and Ctrl-C, for a format that takes a search.
    pub fn control(&self) -> excover::Control {
        let control = excover::Control::new().with_cancel(watch_interrupts());
        self.time_limit.into_iter().fold(control, excover::Control::with_time_limit)
    }

    pub fn path(&self) -> Option<&std::path::Path> {
        self.output.as_deref()
    }

    /// The output for a format that is no exact cover problem.
    pub fn other_output(&self) -> Result<Output, Failure> {
        if self.has_objective() {
            return Err(Failure::Usage("only --to opb can have --maximize or --fewest".into()));
        }
        Ok(Output::of(Content::Text, self.output.as_deref())?.within_time_limit())
    }

    /// Writes the problem to the file, or to standard output.
    pub fn finish(&self, problem: &Problem, assumptions: &[Decision], target: Target) -> Result<(), Failure> {
        let objective = self.objective.objective();
        if target != Target::Opb && (objective != Objective::LeastCost || !assumptions.is_empty()) {
            return Err(Failure::Usage("only --to opb can have --take, --ban, --maximize or --fewest".into()));
        }
        let mut output = Output::of(target.into(), self.output.as_deref())?.within_time_limit();
        if target == Target::Xlsx && output.is_terminal() {
            return Err(Failure::Usage(
                "a workbook is not text: name a file for it, as with --output week.xlsx".into(),
            ));
        }
        match target {
            Target::Opb => write_opb(problem, assumptions, objective, &mut output)?,
            other => other.write(problem, &mut output)?,
        }
        if target == Target::Opb && objective.needs_costs() && !problem.unknown_costs().is_empty() {
            report::note("some costs are empty, so the file has no objective");
        }
        output.finish()
    }
}
