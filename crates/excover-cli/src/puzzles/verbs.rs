//! The verbs that every puzzle has.

use std::time::{Duration, Instant};

use clap::{Args, Subcommand};
use excover::BigUint;
use excover_puzzles::{ListingMark, Next, Puzzle, Solutions};

use super::show::{Show, ShowFlags};
use super::{PuzzleTask, Setup, no_solution};
use crate::checkpoint::CheckpointFlags;
use crate::commands::{EstimateFlags, Target, WriteFlags, print_count};
use crate::failure::Failure;
use crate::journal::Journal;
use crate::report;
use crate::session::Session;
use crate::watchdog::protect_solutions;

#[derive(Debug, Subcommand)]
#[command(defer = true)]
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
#[command(mut_arg("checkpoint", |flag| flag.requires("all").conflicts_with_all(["limit", "svg"])))]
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
    #[command(flatten)]
    checkpoint: CheckpointFlags,
}

impl<S: Setup> Solve<S> {
    fn run(self) -> Result<(), Failure> {
        // The journal of a resumed listing checks the name itself.
        if !self.checkpoint.resumes() {
            self.show.check_names()?;
        }
        let limit = if self.all { u64::MAX } else { self.limit.unwrap_or(1) };
        let (session, solver) = self.task.start()?;
        let which = self.classes.into();
        let mut solutions = solver.solutions(which);
        let mut journal =
            Journal::open(&self.checkpoint, || solver.identity("list", which), self.show.form(), self.show.output())?;
        if let Some(journal) = &journal {
            solutions.resume(journal.search())?;
        }
        let mut show = self.show.open_with(journal.as_mut())?;
        let mut ended = stream(solver.puzzle(), &mut solutions, &session, limit, &mut show, journal.as_mut());
        session.finish(|| solutions.stats());
        let found = show.shown();
        if let Some((journal, output)) = journal.zip(show.text()) {
            ended = journal.close(ended, output, found, solutions.mark());
        }
        show.finish(&ended)?;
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
    mut journal: Option<&mut Journal<ListingMark>>,
) -> Result<(), Failure> {
    const LONGEST_WAIT: Duration = Duration::from_millis(50);
    let (mut flushed, earlier) = (Instant::now(), show.shown());
    while show.shown() < limit {
        match solutions.advance(u64::MAX)? {
            Next::Finished => break,
            Next::Paused => {}
            Next::Found(answer) => {
                if show.shown() == earlier && show.is_terminal() {
                    session.end_progress();
                }
                if show.shown() == earlier && journal.is_some() {
                    protect_solutions();
                }
                show.add(puzzle, &answer)?;
            }
        }
        let shown = show.shown();
        if let Some((journal, output)) = journal.as_deref_mut().zip(show.text()) {
            journal.note(output, shown, || solutions.mark())?;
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
    #[command(flatten)]
    checkpoint: CheckpointFlags,
}

impl<S: Setup> Count<S> {
    fn run(self) -> Result<(), Failure> {
        let (session, mut solver) = self.task.start()?;
        let which = self.classes.into();
        let mut saved = self.checkpoint.open(None, |path| solver.open_count(which, path))?;
        let count = match &mut saved {
            Some((mark, kept)) => solver.count_from(which, mark, &mut kept.file),
            None => solver.count(which),
        };
        session.finish(|| solver.stats());
        let count = match saved {
            Some((mark, kept)) => kept.close(count.map_err(Failure::from), |file| file.save(&mark))?,
            None => count?,
        };
        print_count(&count, self.json)?;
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
    fn run(mut self) -> Result<(), Failure> {
        self.show.check_names()?;
        self.task.run.seed_or_draw();
        let (session, mut solver) = self.task.start()?;
        let mut show = self.show.open()?;
        let samples = solver.sample(self.number as usize);
        session.finish(|| solver.stats());
        let samples = samples?;
        samples.iter().try_for_each(|answer| show.add(solver.puzzle(), answer))?;
        show.finish(&Ok(()))?;
        if samples.is_empty() { Err(no_solution(&solver)) } else { Ok(()) }
    }
}

#[derive(Debug, Args)]
pub struct Export<S: Setup> {
    /// The format to write
    #[arg(long, value_name = "FORMAT", default_value = "dlx")]
    to: Target,
    #[command(flatten)]
    write: WriteFlags,
    #[command(flatten)]
    setup: S,
}

impl<S: Setup> Export<S> {
    fn run(self) -> Result<(), Failure> {
        self.write.start()?;
        self.write.finish(self.setup.puzzle_with(self.to.costs())?.problem(), self.to)
    }
}
