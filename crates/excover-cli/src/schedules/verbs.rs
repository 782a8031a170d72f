//! The verbs of a schedule. Those that count or list are the puzzles' own, and work on its exact cover problem.

use std::io::Write;
use std::path::PathBuf;

use clap::{Arg, Args, Subcommand};
use excover::{Settings, Status, Stop};
use excover_schedules::{Aim, Outcome, Schedule, read_solutions};
use serde_json::json;

use super::show::{Destinations, refuse_table};
use super::{PuzzleArgs, ScheduleArgs};
use crate::commands::Estimate;
use crate::failure::Failure;
use crate::input::Source;
use crate::output::{Output, print_line};
use crate::puzzles::PuzzleTask;
use crate::puzzles::show::ShowFlags;
use crate::puzzles::verbs::{Count, Export, Sample, Solve, Split};
use crate::report;
use crate::session::Session;
use crate::watchdog::leave_time_to_answer;

type Task<A> = PuzzleTask<PuzzleArgs<A>>;

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Verb<A: ScheduleArgs> {
    /// Find the cheapest solution, and a bound that says how good it is
    Optimize(Optimize<A>),
    /// Find any solution that keeps the hard rules, several, or all
    Solve(SolveAny<A>),
    /// Say why there is no solution, if there is none
    Explain(Explain<A>),
    /// Check a solution that was saved or edited, and list what it pays for
    Verify(Verify<A>),
    /// Print the number of solutions that keep the hard rules
    Count(Count<PuzzleArgs<A>>),
    /// Estimate the nodes, solutions and time of a plain search, without running it
    Estimate(Estimate<Task<A>>),
    /// Draw solutions at random, each as likely as any other
    Sample(Sample<PuzzleArgs<A>>),
    /// Cut the count into self-contained jobs of about equal size, for `excover run` on a cluster
    Split(Split<PuzzleArgs<A>>),
    /// Write it as an exact cover problem
    Export(Export<PuzzleArgs<A>>),
}

impl<A: ScheduleArgs> Verb<A> {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Optimize(verb) => find(Aim::Cheapest, &verb.task, &verb.show),
            Self::Solve(SolveAny { solve }) if solve.needs_exact_cover() => {
                refuse_table(&solve.show).and_then(|()| solve.run())
            }
            Self::Solve(SolveAny { solve }) => find(Aim::Any, &solve.task, &solve.show),
            Self::Explain(verb) => verb.run(),
            Self::Verify(verb) => verb.run(),
            Self::Count(verb) => verb.run(),
            Self::Estimate(verb) => verb.run(),
            Self::Sample(verb) => refuse_table(&verb.show).and_then(|()| verb.run()),
            Self::Split(verb) => verb.run(),
            Self::Export(verb) => verb.run(),
        }
    }
}

fn describe_output(flag: Arg) -> Arg {
    flag.help("Write to this file, as its extension says: a table in .csv, .tsv or .xlsx, a picture in .svg, else text")
}

#[derive(Debug, Args)]
#[command(mut_arg("output", describe_output))]
#[command(mut_arg("json", |flag| flag.help(r#"Print {"status":…,"cost":…,"bound":…} with the solution's fields"#)))]
pub struct Optimize<A: ScheduleArgs> {
    #[command(flatten)]
    show: ShowFlags,
    #[command(flatten)]
    task: Task<A>,
}

#[derive(Debug, Args)]
#[command(mut_arg("output", describe_output))]
#[command(mut_arg("json", |flag| flag.help("Print each solution as an object on a line")))]
pub struct SolveAny<A: ScheduleArgs> {
    #[command(flatten)]
    solve: Solve<PuzzleArgs<A>>,
}

/// A schedule that was read, and the run that searches it.
struct Run<S> {
    session: Session,
    settings: Settings,
    schedule: S,
}

impl<S: Schedule> Run<S> {
    fn start<A: ScheduleArgs<Schedule = S>>(task: &Task<A>) -> Result<Self, Failure> {
        let session = Session::start(&task.run);
        Ok(Self { session, settings: task.run.settings(), schedule: task.setup.arguments.schedule()? })
    }

    fn search(&self, aim: Aim) -> Result<Outcome<S::Solution>, Failure> {
        leave_time_to_answer();
        let outcome = self.schedule.search(aim, &self.settings, &self.session.control())?;
        self.session.finish(|| outcome.stats.clone());
        Ok(outcome)
    }

    fn explain(&self) -> String {
        self.schedule.explain(&self.settings, &self.session.control())
    }
}

/// The failure of a search that has neither a solution nor a proof that there is none.
fn undecided(stop: Option<Stop>) -> Failure {
    if stop.is_none() {
        report::note("nothing was found and nothing was proved; a --time-limit lets the search go on for that long");
    }
    stop.unwrap_or(Stop::Time).into()
}

fn find<A: ScheduleArgs>(aim: Aim, task: &Task<A>, show: &ShowFlags) -> Result<(), Failure> {
    Destinations::check_names(show)?;
    let run = Run::start(task)?;
    let destinations = Destinations::open(show)?;
    let outcome = run.search(aim)?;
    destinations.write(&run.schedule, aim, &outcome)?;
    match (outcome.status, aim) {
        (Status::Infeasible, _) => Err(Failure::No(format!("no solution: {}", run.explain()))),
        (Status::Stopped(stop), _) if outcome.best.is_none() => Err(undecided(stop)),
        (Status::Stopped(Some(stop)), Aim::Cheapest) => Err(stop.into()),
        (Status::Stopped(None), Aim::Cheapest) => {
            report::note("this is not proved to be the best; a --time-limit lets the search go on for that long");
            Ok(())
        }
        _ => Ok(()),
    }
}

#[derive(Debug, Args)]
pub struct Explain<A: ScheduleArgs> {
    /// Print {"message":…}, or a solution as `solve` does
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    task: Task<A>,
}

impl<A: ScheduleArgs> Explain<A> {
    fn run(self) -> Result<(), Failure> {
        let run = Run::start(&self.task)?;
        let outcome = run.search(Aim::Any)?;
        match outcome.status {
            Status::Infeasible => {
                let message = run.explain();
                match print_line(if self.json { json!({ "message": message }).to_string() } else { message }) {
                    Err(failure @ Failure::Usage(_)) => Err(failure),
                    _ => Err(Failure::No(String::new())),
                }
            }
            Status::Stopped(stop) if outcome.best.is_none() => Err(undecided(stop)),
            _ => {
                report::note("there is a solution:");
                Destinations::open(&ShowFlags::printing(self.json))?.write(&run.schedule, Aim::Any, &outcome)
            }
        }
    }
}

#[derive(Debug, Args)]
pub struct Verify<A: ScheduleArgs> {
    #[command(flatten)]
    arguments: A,
    /// The solution, as a table in .csv or .xlsx, or as JSON; `-` or none is standard input
    solution: Option<PathBuf>,
    /// Print {"valid":…,"cost":…,"faults":[…],"charges":[{"for":…,"cost":…}]}, a line for each solution
    #[arg(long)]
    json: bool,
}

impl<A: ScheduleArgs> Verify<A> {
    fn run(self) -> Result<(), Failure> {
        let schedule = self.arguments.schedule()?;
        let source = Source::new(self.solution.as_deref()).with_encoding(self.arguments.encoding());
        let solutions = read_solutions(&schedule, &source.read_tables()?).map_err(|error| source.bad(error))?;
        let audits: Vec<_> = solutions.iter().map(|solution| schedule.audit(solution)).collect();
        let mut output = Output::stdout();
        let printed = audits.iter().try_for_each(|audit| match self.json {
            true => writeln!(output, "{}", audit.to_json()),
            false => writeln!(output, "{audit}"),
        });
        match printed.map_err(Failure::from).and_then(|()| output.finish()) {
            Err(failure @ Failure::Usage(_)) => Err(failure),
            _ if audits.iter().any(|audit| !audit.faults.is_empty()) => Err(Failure::No(String::new())),
            _ => Ok(()),
        }
    }
}
