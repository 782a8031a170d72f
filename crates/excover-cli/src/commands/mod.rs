//! The verbs for a problem in a file.

mod analyze;
mod answers;
mod batch;
mod convert;
mod count;
mod estimate;
mod explain;
mod manual;
mod optimize;
mod sample;
mod solve;
mod symmetry;
mod trace;
mod verify;
mod zdd;

pub use analyze::Analyze;
pub use batch::{Merge, Run, SplitFlags};
use clap::Args;
pub use convert::{Convert, WriteFlags};
pub use count::{Count, CountFlags, print_count};
pub use estimate::Estimate;
use excover::internal::printable;
use excover::{Engine, Scope, Solver};
pub use explain::Explain;
pub use manual::{Completions, Man};
pub use optimize::{GoalFlags, Optimize};
pub use sample::Sample;
pub use solve::Solve;
pub use symmetry::Symmetry;
pub use verify::Verify;
pub use zdd::Zdd;

use crate::failure::Failure;
use crate::flags::RunFlags;
use crate::input::{Assumptions, Costs, GroupFlags, ProblemFile};
use crate::session::Session;

// A problem, and how to search it.
#[derive(Clone, Debug, Args)]
pub struct Task {
    #[command(flatten)]
    problem: ProblemFile,
    #[command(flatten)]
    assumptions: Assumptions,
    #[command(flatten)]
    group: GroupFlags,
    #[command(flatten)]
    run: RunFlags,
}

// A task whose question may be about classes.
#[derive(Clone, Debug, Args)]
pub struct ClassTask {
    /// One solution of each class under the problem's symmetries, or under --group
    #[arg(long, conflicts_with = "invariant")]
    distinct: bool,
    #[command(flatten)]
    task: Task,
}

impl ClassTask {
    pub fn start(&self) -> Result<(Session, Solver), Failure> {
        self.clone().start_traced(false, 0)
    }

    fn start_traced(self, traced: bool, solutions: u64) -> Result<(Session, Solver), Failure> {
        let (session, mut solver) = self.task.start_traced(traced, solutions)?;
        if self.distinct {
            solver.set_scope(Scope::Distinct);
        }
        Ok((session, solver))
    }
}

impl Task {
    /// Starts the clock, reads the problem, and makes its solver.
    pub fn start(&self) -> Result<(Session, Solver), Failure> {
        self.start_with(Costs::Unneeded)
    }

    fn start_with(&self, costs: Costs) -> Result<(Session, Solver), Failure> {
        let session = Session::start(&self.run);
        let problem = self.problem.read(costs)?;
        let mut solver = Solver::with_settings(&problem, self.run.settings()).with_control(session.control());
        solver.assume(self.assumptions.decisions(&problem)?)?;
        self.group.apply(&mut solver)?;
        Ok((session, solver))
    }

    /// As `start`. If `traced`, it first shows the search up to this many solutions, and the solver will go the same way.
    fn start_traced(mut self, traced: bool, solutions: u64) -> Result<(Session, Solver), Failure> {
        if !traced {
            return self.start();
        }
        if !matches!(self.run.search.engine, Engine::Auto | Engine::Links) {
            let why = "--trace shows the links engine, so it doesn't go with another --engine";
            return Err(Failure::Usage(why.into()));
        }
        self.run.search.engine = Engine::Links;
        self.run.threads = Some(1);
        let (session, solver) = self.start()?;
        session.end_progress();
        trace::show(&solver, &session.control(), solutions)?;
        Ok((session, solver))
    }
}

/// "No solution", with the items that plainly can't be covered.
fn no_solution(solver: &Solver) -> Failure {
    const SHOWN: usize = 10;
    let (problem, assumed) = (solver.problem(), !solver.assumptions().is_empty());
    let starved = problem.starved_items(solver.assumptions());
    let mut reasons: Vec<String> = (starved.iter().take(SHOWN))
        .map(|&(item, options)| match (printable(problem.item_name(item)), problem.bounds(item).min) {
            (name, _) if options == 0 => format!("no option covers `{name}`"),
            (name, min) if problem.has_amounts() || problem.has_repeats() => {
                format!("`{name}` must be covered {min} times, and its options add up to {options}")
            }
            (name, min) => format!("`{name}` needs {min} options and has {options}"),
        })
        .collect();
    if starved.len() > SHOWN {
        reasons.push(format!("and so on for {} more items", starved.len() - SHOWN));
    }
    if solver.scope() == Scope::Invariant {
        return Failure::No("no solution that the group leaves unchanged".into());
    }
    if reasons.is_empty() {
        reasons.extend(solver.refute_briefly().map(|argument| argument.describe(problem)));
    }
    let verdict = if assumed { "no solution with the options taken and banned" } else { "no solution" };
    let reasons = if reasons.is_empty() { String::new() } else { format!(": {}", reasons.join("; ")) };
    Failure::No(format!("{verdict}{reasons}\n`excover explain` names the items that conflict"))
}
