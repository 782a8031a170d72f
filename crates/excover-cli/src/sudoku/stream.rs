//! Reading puzzles in batches, sharing each batch between threads, and printing the answers in order.

use std::collections::BTreeMap;
use std::io::{BufReader, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use excover::{Progress, Settings};
use excover_puzzles::sudoku::{Alphabet, Entry, Error, Grid, ReadError, Reader, Rules, Solver, Variant, in_parallel};
use serde_json::Value;

use super::drawn;
use super::rules::RuleFlags;
use crate::failure::Failure;
use crate::flags::RunFlags;
use crate::input::Source;
use crate::output::Output;
use crate::report;
use crate::session::Session;

/// The most puzzles that are held at once, for each thread.
const BATCH: usize = 4096;
/// How long threads work between two prints, if the puzzles allow it.
const ROUND: Duration = Duration::from_millis(300);

// Where puzzles come from, and their rules.
#[derive(Clone, Debug, Args)]
pub struct PuzzleFile {
    /// Puzzles as lines, grids, CSV or JSON, one in a .toml file, or a puzzle itself; `-` or none is standard input
    file: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleFlags,
}

/// A source that counts the bytes it has given.
struct Counted(Box<dyn Read>, u64);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1 += count as u64)
    }
}

/// An open file of puzzles.
pub struct Puzzles {
    pub name: String,
    pub variant: Variant,
    reader: Reader<BufReader<Counted>>,
    bytes: Option<u64>,
}

impl PuzzleFile {
    pub fn open(&self) -> Result<Puzzles, Failure> {
        let path = self.file.as_deref();
        let toml = path.filter(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")));
        let (mut variant, givens) = self.rules.variant(toml)?;
        let is_cells = |text: &&str| {
            text.len() >= 16
                && (text.len() >= 256 || text.bytes().filter(u8::is_ascii_alphabetic).count() * 4 < text.len())
        };
        let written_out = path.filter(|path| !path.exists()).and_then(Path::to_str).filter(is_cells);
        let (mut name, mut bytes) = (Source::new(path).name(), None);
        let source: Box<dyn Read> = match (toml, written_out) {
            (Some(_), _) => {
                let size = variant.fixed_size().unwrap_or(9);
                variant.size = Some(size);
                let (grid, alphabet) =
                    givens.map_or((Grid::empty(size)?, Alphabet::Digits), |entry| (entry.grid, entry.alphabet));
                Box::new(Cursor::new(grid.line(alphabet)))
            }
            (None, Some(text)) if !text.contains(['/', '\\']) => {
                name = "<argument>".into();
                Box::new(Cursor::new(text.to_owned()))
            }
            (None, _) => {
                bytes = path
                    .and_then(|path| path.metadata().ok())
                    .map(|metadata| metadata.len())
                    .filter(|&bytes| bytes > 0);
                Box::new(self.rules.source(path).open()?)
            }
        };
        let reader = Reader::new(BufReader::with_capacity(1 << 19, Counted(source, 0))).with_size(variant.fixed_size());
        Ok(Puzzles { name, variant, reader, bytes })
    }

    /// The one puzzle in the file, with its rules. A second is refused, for the reason given.
    pub fn only_puzzle(&self, reason: &str) -> Result<(Puzzles, Entry, Rules), Failure> {
        let (mut puzzles, mut entries) = (self.open()?, Vec::new());
        puzzles.read(&mut entries, 2, 2)?;
        if let Some(second) = entries.get(1) {
            return Err(Failure::Usage(format!(
                "{}: line {}: a second puzzle, but {reason}",
                puzzles.name, second.line
            )));
        }
        let entry = entries.pop().ok_or_else(|| Failure::Usage(format!("{} holds no puzzle", puzzles.name)))?;
        let rules = puzzles.variant.rules(entry.grid.size()).map_err(|error| puzzles.failure(&entry, error))?;
        Ok((puzzles, entry, rules))
    }
}

impl Puzzles {
    /// Adds up to `most` puzzles to a batch, and says whether more may follow. With `least` of them it stops rather
    /// than wait for input, so that a program that writes a puzzle gets its answer.
    pub fn read(&mut self, batch: &mut Vec<Entry>, least: usize, most: usize) -> Result<bool, Failure> {
        while batch.len() < most {
            match self.reader.next() {
                None => return Ok(false),
                Some(entry) => batch.push(entry.map_err(|error| self.unreadable(error))?),
            }
            if self.bytes.is_none()
                && batch.len() >= least
                && self.reader.source().buffer().len() < 81
                && !self.reader.has_puzzle_ready()
            {
                break;
            }
        }
        Ok(true)
    }

    fn unreadable(&self, error: ReadError) -> Failure {
        let advice = match error {
            ReadError::Io(_) => return Failure::Usage(format!("can't read {}: {error}", self.name)),
            ReadError::AmbiguousSize { .. } => "; say which with --size 4 or --size 16",
            ReadError::NotUtf8 { .. } => ", or name its encoding, as in `--encoding windows-1252`",
            _ => "",
        };
        Failure::Usage(format!("{}: {error}{advice}", self.name))
    }

    /// The share of a file that has been read.
    fn fraction(&self) -> Option<f64> {
        let source = self.reader.source();
        self.bytes.map(|bytes| ((source.get_ref().1 - source.buffer().len() as u64) as f64 / bytes as f64).min(1.0))
    }

    /// The failure for an error in one of its puzzles.
    pub fn failure(&self, entry: &Entry, error: Error) -> Failure {
        match Failure::from(error) {
            Failure::Usage(why) => Failure::Usage(format!("{}: line {}: {why}", self.name, entry.line)),
            other => other,
        }
    }
}

// Puzzles, and how to work on them.
#[derive(Clone, Debug, Args)]
pub struct Task {
    #[command(flatten)]
    pub puzzles: PuzzleFile,
    #[command(flatten)]
    pub run: RunFlags,
}

/// What is to be printed for some puzzles.
#[derive(Default)]
pub struct Sheet {
    pub text: Vec<u8>,
    /// Whether grids are drawn, as they are for one puzzle on a terminal.
    pub draws: bool,
    /// Remarks for standard error, each with its line of the input.
    pub notes: Vec<(u64, String)>,
    /// Whether some answer was no.
    pub refused: bool,
}

impl Sheet {
    /// Prints the text, and the remarks on the input with this name.
    pub fn print(&self, name: &str, output: &mut Output) -> Result<(), Failure> {
        output.write_all(&self.text)?;
        output.flush()?;
        self.notes.iter().for_each(|(line, note)| report::note(&format!("{name}: line {line}: {note}")));
        Ok(())
    }

    pub fn add_line(&mut self, line: impl std::fmt::Display) {
        writeln!(self.text, "{line}").expect("writing to memory can't fail");
    }

    /// Adds the object that answers a puzzle, with the puzzle and its line of the input among the fields.
    pub fn add_object(&mut self, entry: &Entry, mut object: Value) {
        object["line"] = entry.line.into();
        object["puzzle"] = entry.grid.line(entry.alphabet).into();
        self.add_line(object);
    }

    /// Draws a grid, if grids are drawn.
    pub fn draw(&mut self, solver: &Solver, grid: &Grid, alphabet: Alphabet) -> Result<(), Error> {
        if self.draws {
            self.text = drawn(solver.rules(), grid, grid, alphabet)?;
        }
        Ok(())
    }

    /// Marks a puzzle as refused, and names the givens that clash, if any do.
    pub fn refuse(&mut self, solver: &Solver, entry: &Entry) {
        const SHOWN: usize = 5;
        self.refused = true;
        let clashes = solver.rules().clashes(&entry.grid).unwrap_or_default();
        let mut reasons: Vec<_> =
            clashes.iter().take(SHOWN).map(|clash| clash.explain(solver.rules(), entry.alphabet)).collect();
        reasons.extend((clashes.len() > SHOWN).then(|| format!("and {} more", clashes.len() - SHOWN)));
        if reasons.is_empty() {
            return;
        }
        let turned = solver.rules().with_turned_boxes();
        let fitting = turned.filter(|turned| turned.clashes(&entry.grid).is_ok_and(|clashes| clashes.is_empty()));
        reasons.extend(fitting.and_then(|rules| rules.boxes()).map(|shape| format!("with --box {shape} they don't")));
        self.notes.push((entry.line, format!("the givens clash: {}", reasons.join("; "))));
    }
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
    /// The puzzles read and not yet worked on, and how reading them ended.
    batch: Vec<Entry>,
    more: Result<bool, Failure>,
    done: u64,
}

impl Task {
    pub fn start(&self) -> Result<Stream, Failure> {
        let session = Session::start(&self.run);
        let (puzzles, settings, shows_stats) = (self.puzzles.open()?, self.run.settings(), self.run.shows_stats());
        let (crews, batch) = Default::default();
        Ok(Stream { session, puzzles, settings, shows_stats, crews, batch, more: Ok(true), done: 0 })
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
    /// The rules of a size that was worked on.
    pub fn rules(&self, size: usize) -> &Rules {
        self.crews[&size].lead.rules()
    }

    /// Whether there is exactly one puzzle.
    fn is_lone(&mut self) -> bool {
        self.more = self.puzzles.read(&mut self.batch, 2, 2);
        self.batch.len() == 1
    }

    /// Has threads `work` on runs of puzzles of one size, and hands what they make to `take`, in order. What was made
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
            let (seconds, nodes) = (started.elapsed().as_secs_f64(), solvers().map(Solver::nodes).sum::<u64>());
            let engines =
                self.crews.iter().map(|(size, crew)| format!("{} for {size}x{size}", engine_name(&crew.lead)));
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
                let count = rest.iter().take(round).take_while(|entry| entry.grid.size() == first.grid.size()).count();
                let started = Instant::now();
                self.run_round(&rest[..count], work, take)?;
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
        self.session.control().check(0)?;
        let crew = match self.crews.entry(size) {
            std::collections::btree_map::Entry::Occupied(place) => place.into_mut(),
            std::collections::btree_map::Entry::Vacant(place) => {
                let rules =
                    self.puzzles.variant.rules(size).map_err(|error| self.puzzles.failure(&entries[0], error))?;
                let lead = Solver::new(rules).with_settings(self.settings.clone()).with_control(self.session.control());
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
}

pub fn engine_name(solver: &Solver) -> &'static str {
    if solver.uses_kernel() { "the vector kernel" } else { "exact cover" }
}
