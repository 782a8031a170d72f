//! The verbs that every puzzle has.

use clap::{Args, Subcommand};
use excover::BigUint;
use excover::format::Target;
use excover_puzzles::Puzzle;

use super::show::ShowFlags;
use super::{PuzzleTask, Setup, no_solution};
use crate::checkpoint::CheckpointFlags;
use crate::commands::{CountFlags, Estimate, SplitFlags, WriteFlags};
use crate::failure::Failure;
use crate::flags::choice;
use crate::journal::Journal;
use crate::listing::list;
use crate::proof::{self, ProofFlags};
use crate::report;

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Verb<S: Setup> {
    #[command(flatten)]
    Search(SearchVerb<S>),
    /// Write the puzzle as an exact cover problem
    Export(Export<S>),
}

impl<S: Setup> Verb<S> {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Search(verb) => verb.run(),
            Self::Export(verb) => verb.run(),
        }
    }
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum SearchVerb<S: Setup> {
    /// Draw the first solution, several, or all
    Solve(Solve<S>),
    /// Print the number of solutions
    Count(Count<S>),
    /// Estimate the nodes, solutions and time of a plain search, without running it
    Estimate(Estimate<PuzzleTask<S>>),
    /// Draw solutions at random, each as likely as any other
    Sample(Sample<S>),
    /// Cut the count into self-contained jobs of about equal size, for `excover run` on a cluster
    Split(Split<S>),
}

impl<S: Setup> SearchVerb<S> {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Solve(verb) => verb.run(),
            Self::Count(verb) => verb.run(),
            Self::Estimate(verb) => verb.run(),
            Self::Sample(verb) => verb.run(),
            Self::Split(verb) => verb.run(),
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
    pub show: ShowFlags,
    #[command(flatten)]
    pub task: PuzzleTask<S>,
    #[command(flatten)]
    checkpoint: CheckpointFlags,
    #[command(flatten)]
    proof: ProofFlags,
}

impl<S: Setup> Solve<S> {
    /// Whether more than a first solution is asked for, or a proof.
    pub fn needs_exact_cover(&self) -> bool {
        self.all || self.limit.is_some_and(|limit| limit > 1) || self.proof.is_given()
    }

    pub fn run(mut self) -> Result<(), Failure> {
        let which = self.task.setup.choose_classes(self.classes);
        // The journal of a resumed listing checks the name itself.
        if !self.checkpoint.resumes() {
            self.show.check_names()?;
        }
        let limit = if self.all { u64::MAX } else { self.limit.unwrap_or(1) };
        self.proof.check(&self.checkpoint)?;
        let (session, mut solver) = self.task.start()?;
        let proof = self.proof.open(|proof| solver.set_proof(proof))?;
        let mut solutions = solver.solutions(which);
        let mut journal =
            Journal::open(&self.checkpoint, || solver.identity("list", which), self.show.form(), self.show.output())?;
        if let Some(journal) = &journal {
            solutions.resume(journal.search())?;
        }
        let sink = self.show.open(journal.as_mut())?;
        let add = self.show.writer::<S>(solver.puzzle());
        let found = list(&mut solutions, &session, limit, journal, sink, |sink, options, _| add(sink, options));
        if proof::conclude(proof, found)? == 0 { Err(no_solution(&solver)) } else { Ok(()) }
    }
}

#[derive(Debug, Args)]
pub struct Count<S: Setup> {
    #[command(flatten)]
    classes: S::Classes,
    #[command(flatten)]
    flags: CountFlags<PuzzleTask<S>>,
}

impl<S: Setup> Count<S> {
    pub fn run(mut self) -> Result<(), Failure> {
        let which = self.flags.task.setup.choose_classes(self.classes);
        let (session, solver) = self.flags.task.start()?;
        let mut counter =
            if self.flags.wants_proof() { solver.export_solver(which) } else { solver.count_solver(which)? };
        if self.flags.print(&session, &mut counter)? == BigUint::ZERO
            && let Some(why) = solver.why_none()
        {
            report::note(&format!("no solution: {why}"));
        }
        Ok(())
    }
}

#[derive(Debug, Args)]
pub struct Split<S: Setup> {
    #[command(flatten)]
    classes: S::Classes,
    #[command(flatten)]
    flags: SplitFlags<PuzzleTask<S>>,
}

impl<S: Setup> Split<S> {
    pub fn run(mut self) -> Result<(), Failure> {
        let which = self.flags.task_mut().setup.choose_classes(self.classes);
        self.flags.write_jobs(|task| {
            let (session, solver) = task.start()?;
            Ok((session, solver.count_solver(which)?))
        })
    }
}

impl<S: Setup> Estimate<PuzzleTask<S>> {
    pub fn run(self) -> Result<(), Failure> {
        let (session, solver) = self.task.start()?;
        self.print(&session, |probes| solver.estimate(probes))
    }
}

#[derive(Debug, Args)]
pub struct Sample<S: Setup> {
    /// How many; each is drawn anew, so one may come twice
    #[arg(short, long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    number: u32,
    #[command(flatten)]
    pub show: ShowFlags,
    #[command(flatten)]
    task: PuzzleTask<S>,
}

impl<S: Setup> Sample<S> {
    pub fn run(mut self) -> Result<(), Failure> {
        self.show.check_names()?;
        self.task.run.seed_or_draw();
        let (session, mut solver) = self.task.start()?;
        let mut sink = self.show.open(None)?;
        let samples = solver.sample(self.number as usize);
        session.finish(|| solver.stats());
        let samples = samples?;
        let add = self.show.writer::<S>(solver.puzzle());
        samples.iter().try_for_each(|answer| add(&mut sink, &answer.options))?;
        sink.finish(&Ok(()))?;
        if samples.is_empty() { Err(no_solution(&solver)) } else { Ok(()) }
    }
}

#[derive(Debug, Args)]
pub struct Export<S: Setup> {
    /// The format to write
    #[arg(long, value_name = "FORMAT", default_value = "dlx", value_parser = choice::<Target>())]
    to: Target,
    #[command(flatten)]
    write: WriteFlags,
    #[command(flatten)]
    setup: S,
}

impl<S: Setup> Export<S> {
    pub fn run(self) -> Result<(), Failure> {
        self.write.start()?;
        self.write.finish(self.setup.puzzle(self.write.costs(self.to))?.problem(), &[], self.to)
    }
}
