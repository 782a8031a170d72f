//! Sharing each batch of puzzles between threads, and printing the answers in order.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use clap::Args;
use excover::{Progress, Settings};
use excover_puzzles::sudoku::{Entry, Error, Solver, in_parallel};

use super::puzzles::{PuzzleFile, Puzzles};
use super::sheet::Sheet;
use crate::failure::Failure;
use crate::flags::RunFlags;
use crate::output::Output;
use crate::report;
use crate::session::Session;

/// The most puzzles that are held at once, for each thread.
const BATCH: usize = 4096;
/// How long lines may wait in the output's buffer while more keep coming.
pub const DELAY: Duration = Duration::from_millis(50);
/// How long threads work between two prints, if the puzzles allow it.
const ROUND: Duration = Duration::from_millis(300);

// Puzzles, and how to work on them.
#[derive(Clone, Debug, Args)]
pub struct Task {
    #[command(flatten)]
    pub puzzles: PuzzleFile,
    #[command(flatten)]
    pub run: RunFlags,
}

/// The solvers for one size: one for a lone puzzle, with every thread, and one on each thread for many.
struct Crew {
    lead: Solver,
    team: Vec<Solver>,
}

/// A run through a file of puzzles.
pub struct Stream {
    pub session: Session,
    pub puzzles: Puzzles,
    settings: Settings,
    shows_stats: bool,
    crews: BTreeMap<usize, Crew>,
    /// The engine for each size that was worked on, and the nodes of the puzzles that had their own rules.
    engines: BTreeSet<(usize, &'static str)>,
    own_nodes: u64,
    /// The puzzles read and not yet worked on, and how reading them ended.
    batch: Vec<Entry>,
    more: Result<bool, Failure>,
    done: u64,
}

impl Task {
    pub fn start(&self) -> Result<Stream, Failure> {
        let session = Session::start(&self.run);
        let (puzzles, settings, shows_stats) = (self.puzzles.open()?, self.run.settings(), self.run.shows_stats());
        let (crews, engines, batch) = Default::default();
        Ok(Stream {
            session,
            puzzles,
            settings,
            shows_stats,
            crews,
            engines,
            own_nodes: 0,
            batch,
            more: Ok(true),
            done: 0,
        })
    }

    /// Prints what `work` writes for each run of puzzles.
    pub fn answer(
        &self,
        work: impl Fn(&mut Solver, &[Entry], &mut Sheet) -> Result<(), Error> + Sync,
    ) -> Result<(), Failure> {
        let (mut stream, mut output, mut refused) = (self.start()?, Output::stdout(), false);
        let (draws, name) = (output.is_terminal() && stream.is_lone(), stream.puzzles.name.clone());
        stream.run(
            |solver, entries, sheet: &mut Sheet| {
                sheet.draws = draws;
                work(solver, entries, sheet)
            },
            |session, _, sheet: Sheet| {
                refused |= sheet.refused;
                if output.is_terminal() || !sheet.notes.is_empty() {
                    session.end_progress();
                }
                sheet.print(&name, &mut output)
            },
        )?;
        if refused { Err(Failure::No(String::new())) } else { Ok(()) }
    }
}

impl Stream {
    /// Whether there is exactly one puzzle.
    fn is_lone(&mut self) -> bool {
        self.more = self.puzzles.read(&mut self.batch, 2, 2);
        self.batch.len() == 1
    }

    /// Has threads `work` on runs of puzzles with the same rules, and hands what they make to `take`, in order. What was made
    /// before an error is still taken.
    pub fn run<R: Default + Send>(
        &mut self,
        work: impl Fn(&mut Solver, &[Entry], &mut R) -> Result<(), Error> + Sync,
        mut take: impl FnMut(&Session, &[Entry], R) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let started = Instant::now();
        let result = self.run_batches(&work, &mut take);
        self.session.end_progress();
        if self.shows_stats {
            let solvers = || self.crews.values().flat_map(|crew| crew.team.iter().chain([&crew.lead]));
            let (seconds, nodes) =
                (started.elapsed().as_secs_f64(), self.own_nodes + solvers().map(Solver::nodes).sum::<u64>());
            let engines = self.engines.iter().map(|(size, engine)| format!("{engine} for {size}x{size}"));
            report::note(&format!(
                "engine:   {}\npuzzles:  {}, {:.0} a second\nnodes:    {nodes}\nthreads:  {}\ntime:     {seconds:.3} s",
                engines.collect::<Vec<_>>().join(", "),
                self.done,
                self.done as f64 / seconds,
                self.settings.usable_threads()
            ));
        }
        result
    }

    fn run_batches<R: Default + Send>(
        &mut self,
        work: &(impl Fn(&mut Solver, &[Entry], &mut R) -> Result<(), Error> + Sync),
        take: &mut impl FnMut(&Session, &[Entry], R) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let (threads, mut batch) = (self.settings.usable_threads(), std::mem::take(&mut self.batch));
        let (mut round, mut read_before) = (4 * threads, 0.0);
        loop {
            if matches!(self.more, Ok(true)) && batch.is_empty() {
                self.more = self.puzzles.read(&mut batch, 1, BATCH * threads.min(64));
            }
            let mut rest = &batch[..];
            while let Some(first) = rest.first() {
                let kind = |entry: &Entry| entry.variant.is_none().then(|| entry.grid.size());
                let count = rest.iter().take(round).take_while(|entry| kind(entry) == kind(first)).count();
                let started = Instant::now();
                self.session.control().check(0)?;
                match first.variant {
                    None => self.run_round(&rest[..count], work, take)?,
                    Some(_) => self.run_own_rules(&rest[..count], work, take)?,
                }
                rest = &rest[count..];
                let fitting = count as f64 * ROUND.as_secs_f64() / started.elapsed().as_secs_f64();
                round = (fitting as usize).clamp(4 * threads, 4 * round.min(batch.len().max(threads)));
                if let Some(read) = self.puzzles.fraction() {
                    let fraction = read - (read - read_before) * rest.len() as f64 / batch.len() as f64;
                    self.session.control().report(|| Progress { fraction, ..Progress::default() });
                }
            }
            read_before = self.puzzles.fraction().unwrap_or(0.0);
            batch.clear();
            if !std::mem::replace(&mut self.more, Ok(true))? {
                return Ok(());
            }
        }
    }

    fn run_round<R: Default + Send>(
        &mut self,
        entries: &[Entry],
        work: &(impl Fn(&mut Solver, &[Entry], &mut R) -> Result<(), Error> + Sync),
        take: &mut impl FnMut(&Session, &[Entry], R) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let size = entries[0].grid.size();
        let crew = match self.crews.entry(size) {
            std::collections::btree_map::Entry::Occupied(place) => place.into_mut(),
            std::collections::btree_map::Entry::Vacant(place) => {
                let rules =
                    self.puzzles.variant.rules(size).map_err(|error| self.puzzles.failure(&entries[0], error))?;
                let lead = Solver::new(rules).with_settings(self.settings.clone()).with_control(self.session.control());
                self.engines.insert((size, engine_name(&lead)));
                place.insert(Crew { team: lead.team(), lead })
            }
        };
        let workers = if entries.len() == 1 { std::slice::from_mut(&mut crew.lead) } else { &mut crew.team[..] };
        let tasks = if workers.len() == 1 { 1 } else { 4 * workers.len() };
        let chunks: Vec<_> = entries.chunks(entries.len().div_ceil(tasks)).collect();
        let results = in_parallel(workers, chunks.len(), |solver, task| {
            let mut made = R::default();
            (work(solver, chunks[task], &mut made), made)
        });
        for (chunk, (result, made)) in chunks.into_iter().zip(results) {
            take(&self.session, chunk, made)?;
            result.map_err(|error| self.puzzles.failure(&chunk[0], error))?;
            self.done += chunk.len() as u64;
        }
        Ok(())
    }

    /// Works on puzzles that each need a solver of their own.
    fn run_own_rules<R: Default + Send>(
        &mut self,
        entries: &[Entry],
        work: &(impl Fn(&mut Solver, &[Entry], &mut R) -> Result<(), Error> + Sync),
        take: &mut impl FnMut(&Session, &[Entry], R) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let (given, mut settings, mut control) = (&self.puzzles.variant, self.settings.clone(), self.session.control());
        if entries.len() > 1 {
            (settings.threads, control) = (1, control.without_progress());
        }
        let results = in_parallel(&mut vec![(); self.settings.usable_threads()], entries.len(), |(), task| {
            let mut solver =
                Solver::new(entries[task].rules(given)?).with_settings(settings.clone()).with_control(control.clone());
            let mut made = R::default();
            let result = work(&mut solver, &entries[task..=task], &mut made);
            Ok((result, made, engine_name(&solver), solver.nodes()))
        });
        for (entry, outcome) in entries.iter().zip(results) {
            let (result, made, engine, nodes) = outcome.map_err(|error| self.puzzles.failure(entry, error))?;
            self.engines.insert((entry.grid.size(), engine));
            self.own_nodes += nodes;
            take(&self.session, std::slice::from_ref(entry), made)?;
            if entry.variant.as_ref().is_some_and(|own| !own.about.notes.is_empty()) {
                self.session.end_progress();
                self.puzzles.show_notes(entry);
            }
            result.map_err(|error| self.puzzles.failure(entry, error))?;
            self.done += 1;
        }
        Ok(())
    }
}

pub fn engine_name(solver: &Solver) -> &'static str {
    match (solver.uses_kernel(), solver.propagates()) {
        (true, _) => "the vector kernel",
        (_, true) => "propagation",
        _ => "exact cover",
    }
}
