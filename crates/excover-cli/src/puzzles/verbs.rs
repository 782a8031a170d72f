//! The verbs that every puzzle has.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, Subcommand};
use excover::BigUint;
use excover_puzzles::{Next, Puzzle, Solutions};

use super::show::{Show, ShowFlags};
use super::{PuzzleTask, Setup, no_solution};
use crate::commands::{EstimateFlags, Target};
use crate::failure::Failure;
use crate::output::print_line;
use crate::report;
use crate::session::{Session, watch_interrupts};

#[derive(Debug, Subcommand)]
pub enum Verb<S: Setup> {
    /// Draw the first solution, several, or all
    Solve(Solve<S>),
    /// Print the number of solutions
    Count(Count<S>),
    /// Estimate the nodes, solutions and time of a plain search, without running it
    Estimate(Estimate<S>),
    /// Draw solutions at random, each as likely as any other
    Sample(Sample<S>),
    /// Write the puzzle as an exact cover problem
    Export(Export<S>),
}

impl<S: Setup> Verb<S> {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Solve(verb) => verb.run(),
            Self::Count(verb) => verb.run(),
            Self::Estimate(verb) => verb.run(),
            Self::Sample(verb) => verb.run(),
            Self::Export(verb) => verb.run(),
        }
    }
}

#[derive(Debug, Args)]
pub struct Solve<S: Setup> {
    /// Draw at most this many solutions
    #[arg(long, value_name = "N", conflicts_with = "all", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// Draw every solution, as it is found
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    classes: S::Classes,
    #[command(flatten)]
    show: ShowFlags,
    #[command(flatten)]
    task: PuzzleTask<S>,
}

impl<S: Setup> Solve<S> {
    fn run(self) -> Result<(), Failure> {
        let limit = if self.all { u64::MAX } else { self.limit.unwrap_or(1) };
        let (session, solver) = self.task.start()?;
        let mut show = self.show.open()?;
        let mut solutions = solver.solutions(self.classes.into());
        let ended = stream(solver.puzzle(), &mut solutions, &session, limit, &mut show);
        session.finish(|| solutions.stats());
        let found = show.shown();
        // What a stopped search has found is worth keeping, but an empty file is no reason to replace an old one.
        if ended.is_ok() || found > 0 && matches!(ended, Err(Failure::Stopped(_))) {
            show.finish()?;
        }
        ended?;
        if found == 0 { Err(no_solution(&solver)) } else { Ok(()) }
    }
}

/// Shows up to `limit` solutions as they are found.
fn stream<P: Puzzle>(
    puzzle: &P,
    solutions: &mut Solutions<P>,
    session: &Session,
    limit: u64,
    show: &mut Show,
) -> Result<(), Failure> {
    const LONGEST_WAIT: Duration = Duration::from_millis(50);
    let mut flushed = Instant::now();
    while show.shown() < limit {
        match solutions.advance(u64::MAX)? {
            Next::Finished => break,
            Next::Paused => {}
            Next::Found(answer) => {
                if show.shown() == 0 && show.is_terminal() {
                    session.end_progress();
                }
                show.add(puzzle, &answer)?;
            }
        }
        if flushed.elapsed() >= LONGEST_WAIT {
            show.flush()?;
            flushed = Instant::now();
        }
    }
    Ok(())
}

#[derive(Debug, Args)]
pub struct Count<S: Setup> {
    #[command(flatten)]
    classes: S::Classes,
    /// Print {"count":N}
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    task: PuzzleTask<S>,
}

impl<S: Setup> Count<S> {
    fn run(self) -> Result<(), Failure> {
        let (session, mut solver) = self.task.start()?;
        let count = solver.count(self.classes.into());
        session.finish(|| solver.stats());
        let count = count?;
        if self.json { print_line(format_args!("{{\"count\":{count}}}")) } else { print_line(&count) }?;
        if count == BigUint::ZERO
            && let Some(why) = solver.why_none()
        {
            report::note(&format!("no solution: {why}"));
        }
        Ok(())
    }
}

#[derive(Debug, Args)]
pub struct Estimate<S: Setup> {
    #[command(flatten)]
    flags: EstimateFlags,
    #[command(flatten)]
    task: PuzzleTask<S>,
}

impl<S: Setup> Estimate<S> {
    fn run(self) -> Result<(), Failure> {
        let (session, solver) = self.task.start()?;
        self.flags.print(&session, |probes| solver.estimate(probes))
    }
}

#[derive(Debug, Args)]
pub struct Sample<S: Setup> {
    /// How many; each is drawn anew, so one may come twice
    #[arg(short, long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    number: u32,
    #[command(flatten)]
    show: ShowFlags,
    #[command(flatten)]
    task: PuzzleTask<S>,
}

impl<S: Setup> Sample<S> {
    fn run(self) -> Result<(), Failure> {
        let (session, mut solver) = self.task.start()?;
        let mut show = self.show.open()?;
        let samples = solver.sample(self.number as usize);
        session.finish(|| solver.stats());
        let samples = samples?;
        samples.iter().try_for_each(|answer| show.add(solver.puzzle(), answer))?;
        show.finish()?;
        if samples.is_empty() { Err(no_solution(&solver)) } else { Ok(()) }
    }
}

#[derive(Debug, Args)]
pub struct Export<S: Setup> {
    /// The format to write
    #[arg(long, value_name = "FORMAT", default_value = "dlx")]
    to: Target,
    /// Write to this file, which is replaced at the end
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    setup: S,
}

impl<S: Setup> Export<S> {
    fn run(self) -> Result<(), Failure> {
        watch_interrupts();
        self.to.write(self.setup.puzzle()?.problem(), self.output.as_deref())
    }
}
