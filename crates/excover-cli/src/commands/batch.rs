//! `excover split`, `excover run` and `excover merge`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use excover::Solver;
use excover::work::{self, Job, MAX_PARTS, MergeError, Tally};

use super::print_count;
use crate::checkpoint::{self, CheckpointFlags};
use crate::content::Content;
use crate::failure::Failure;
use crate::flags::RunFlags;
use crate::input::Source;
use crate::output::Output;
use crate::report;
use crate::session::Session;
use crate::watchdog::{leave_time_to_save, watch_interrupts};

// How to split the count of a task.
#[derive(Debug, Args)]
pub struct SplitFlags<T: Args> {
    /// How many jobs to write
    #[arg(id = "jobs", long = "parts", value_name = "JOBS")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_PARTS as i64))]
    parts: u32,
    /// The folder for them, which must be new or empty
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    task: SplitTask<T>,
}

// The usual flags, whose `--parts` gives way to the number of jobs.
#[derive(Debug, Args)]
#[command(mut_arg("parts", |flag| flag.long("independent-parts")))]
struct SplitTask<T: Args> {
    #[command(flatten)]
    task: T,
}

impl<T: Args> SplitFlags<T> {
    pub fn task_mut(&mut self) -> &mut T {
        &mut self.task.task
    }

    /// Splits the count of the solver that `start` makes.
    pub fn write_jobs(&self, start: impl FnOnce(&T) -> Result<(Session, Solver), Failure>) -> Result<(), Failure> {
        let folder = &self.out;
        let unwritable = |error: io::Error| Failure::Usage(format!("can't write to {}: {error}", folder.display()));
        // The jobs of two splits would pass for one in a glob.
        if folder.exists() && fs::read_dir(folder).map_err(unwritable)?.next().is_some() {
            return Err(Failure::Usage(format!("{} is not empty: name a new folder", folder.display())));
        }
        let (session, mut solver) = start(&self.task.task)?;
        let split = session.ask(&mut solver, |solver| work::split(solver, self.parts as usize))?;
        fs::create_dir_all(folder).map_err(unwritable)?;
        leave_time_to_save();
        let width = self.parts.to_string().len();
        let path = |part: usize| folder.join(format!("part-{part:0width$}.job"));
        for job in split.jobs() {
            let (part, _) = job.part();
            let checked = session.control().check(0).map_err(Failure::from);
            if let Err(failure) = checked.and_then(|()| write(Some(&path(part)), &job.to_bytes())) {
                (1..part).for_each(|part| drop(fs::remove_file(path(part))));
                return Err(failure);
            }
        }
        let (sum, most) = split.sizes().fold((0.0, 0.0), |(sum, most), size| (sum + size, size.max(most)));
        report::note(&match split.uncut().filter(|_| self.parts > 1) {
            _ if sum == 0.0 => format!(
                "the count was finished while it was cut: {} has the answer, and no job has any work left",
                path(1).display()
            ),
            Some(method) => format!(
                "the method for this count ({method}) gains nothing from more jobs: {} has all of the work, and the \
                 other jobs are empty",
                path(1).display()
            ),
            None => format!(
                "wrote {} to {}; the largest has an estimated {:.1}% of the work",
                if self.parts == 1 { "1 job".into() } else { format!("{} jobs", self.parts) },
                folder.display(),
                100.0 * most / f64::max(sum, 1.0)
            ),
        });
        Ok(())
    }
}

fn write(path: Option<&Path>, bytes: &[u8]) -> Result<(), Failure> {
    let mut output = Output::of(Content::Text, path)?;
    output.write_all(bytes)?;
    output.finish()
}

#[derive(Debug, Args)]
pub struct Run {
    /// A job that `split` wrote; `-` or none is standard input
    job: Option<PathBuf>,
    /// Write the result to this file, which appears only when the job is finished
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    checkpoint: CheckpointFlags,
    #[command(flatten)]
    run: RunFlags,
}

impl Run {
    pub fn run(self) -> Result<(), Failure> {
        let (session, source) = (Session::start(&self.run), Source::new(self.job.as_deref()));
        let job =
            Job::from_bytes(&source.read()?).map_err(|error| Failure::Usage(format!("{} {error}", source.name())))?;
        let mut solver = excover_puzzles::job_solver(&job, self.run.settings())?.with_control(session.control());
        // A bad path is found now, but a run that is killed leaves no draft among the results.
        drop(Output::of(Content::Text, self.output.as_deref())?);
        let (ledger, kept) = self.checkpoint.open(self.output.as_deref(), |path| job.open(path))?.unzip();
        let mut ledger = ledger.unwrap_or_else(|| job.ledger());
        checkpoint::run(&mut ledger, kept, &mut solver, &session)?;
        write(self.output.as_deref(), &job.tally(ledger.count().clone()).to_bytes())
    }
}

#[derive(Debug, Args)]
pub struct Merge {
    /// Files with what `run` printed, a result a line; `-` or none is standard input
    #[arg(value_name = "RESULT")]
    results: Vec<PathBuf>,
    /// Print {"count":N}
    #[arg(long)]
    json: bool,
}

impl Merge {
    pub fn run(self) -> Result<(), Failure> {
        watch_interrupts();
        let paths = self.results.iter().map(|path| Some(&**path)).chain(self.results.is_empty().then_some(None));
        let (mut tallies, mut places) = (Vec::new(), Vec::new());
        for source in paths.map(Source::new) {
            let (name, bytes) = (source.name(), source.read()?);
            let lines: Vec<_> = (1..)
                .zip(bytes.split(|&byte| byte == b'\n'))
                .filter(|(_, line)| !line.trim_ascii().is_empty())
                .collect();
            if lines.is_empty() {
                return Err(Failure::Usage(format!("{name} holds no result: its job is unfinished")));
            }
            for &(number, line) in &lines {
                let place = if lines.len() == 1 { name.clone() } else { format!("line {number} of {name}") };
                tallies.push(Tally::from_bytes(line).map_err(|error| Failure::Usage(format!("{place} {error}")))?);
                places.push(place);
            }
        }
        print_count(&work::merge(&tallies).map_err(|error| Failure::Usage(refusal(error, &places)))?, self.json)
    }
}

fn refusal(error: MergeError, places: &[String]) -> String {
    match error {
        MergeError::Empty => error.to_string(),
        MergeError::OtherProblem(place) => format!("{} is of another problem than {}", places[place], places[0]),
        MergeError::OtherSplit(place) => format!("{} is of another split than {}", places[place], places[0]),
        MergeError::Repeated { part, places: [one, other] } => {
            format!("part {part} is repeated: it is in {} and in {}", places[one], places[other])
        }
        // As a batch system takes them, to run them again.
        MergeError::Missing { missing, parts } => {
            let range = |run: &[usize]| match run {
                [first, .., last] => format!("{first}-{last}"),
                _ => run[0].to_string(),
            };
            let ranges: Vec<_> = missing.chunk_by(|a, b| a + 1 == *b).map(range).collect();
            format!("missing {} of {parts} parts: {}", missing.len(), ranges.join(","))
        }
    }
}
