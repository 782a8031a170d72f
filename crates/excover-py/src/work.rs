//! Work that outlives a process: the ledger with its checkpoint file, and the worker that does its tasks.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use excover::work::{self, Checkpoint, FileError, Report, Task};
use excover::{BigUint, Error, Question, Solver};
use excover_puzzles::Which;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::failure::{Failure, Fallible, input};
use crate::problem::{Problem, is_small};
use crate::puzzle::Puzzle;
use crate::questions::{self, Ranking};
use crate::run::{PlainProgress, Run, Terms, Threads, indices, options, plain_progress, seconds};
use crate::watch::{aside, watch};

fn describe(path: &Path, error: &FileError) -> String {
    format!("{} {error}", path.display())
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What a question is about: a problem, or for a count a puzzle and whether its classes are meant.
#[derive(FromPyObject)]
enum Subject {
    Problem(Py<Problem>),
    Puzzle(Py<Puzzle>, bool),
}

impl Subject {
    fn problem(&self) -> &excover::Problem {
        match self {
            Self::Problem(problem) => &problem.get().0,
            Self::Puzzle(puzzle, _) => puzzle.get().0.cover(),
        }
    }

    fn solver(&self, terms: &Terms) -> Result<Solver, Error> {
        match self {
            Self::Problem(problem) => questions::solver(&problem.get().0, terms),
            Self::Puzzle(puzzle, distinct) => puzzle.get().0.count_solver(terms, Which::distinct_if(*distinct)),
        }
    }
}

struct Books {
    solver: Solver,
    ledger: work::Ledger,
    /// The open checkpoint, with the name that the user knows it by.
    file: Option<(Checkpoint, PathBuf)>,
}

/// The open work of one question, and its result so far.
#[pyclass(module = "excover._core")]
pub struct Ledger {
    run: Run,
    books: Arc<Mutex<Books>>,
}

#[pymethods]
impl Ledger {
    /// `query` is `count`, `first`, or an objective of which the `best` solutions are wanted.
    #[new]
    fn new(
        keywords: &Bound<'_, PyDict>,
        subject: Subject,
        query: &str,
        best: usize,
        path: Option<PathBuf>,
        every: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        let (run, every) = (Run::new(keywords, Threads::All)?, seconds("checkpoint_every", every)?);
        let query = match query {
            "count" => Question::Count,
            "first" => Question::First,
            objective => Question::Optimum(questions::goal(objective, best)?),
        };
        if matches!(query, Question::Optimum(goal) if goal.objective.needs_costs()) {
            subject.problem().require_costs().map_err(input)?;
        }
        let (terms, is_small) = (run.terms.clone(), is_small(subject.problem()));
        let open = move || -> Fallible<Books> {
            let solver = subject.solver(&terms)?;
            let Some(path) = path else {
                return Ok(Books { ledger: work::Ledger::new(&solver, query), solver, file: None });
            };
            let opened = work::Ledger::open(&path, &solver, query);
            let (ledger, mut checkpoint) = opened.map_err(|error| Failure::Checkpoint(describe(&path, &error)))?;
            checkpoint.set_interval(every);
            Ok(Books { solver, ledger, file: Some((checkpoint, path)) })
        };
        Ok(Self { run, books: Arc::new(Mutex::new(aside(keywords.py(), is_small, open)??)) })
    }

    /// Tells an optimisation of a solution to start from.
    fn start_from(&self, py: Python<'_>, start: Vec<usize>) -> Fallible<()> {
        py.detach(|| {
            let (Books { solver, ledger, .. }, start) = (&mut *lock(&self.books), options(start));
            solver.check_start(&start)?;
            ledger.offer(&start);
            Ok(())
        })
    }

    /// Does all the open work in this process. `warn` is told if the file can't be written meanwhile.
    fn run(&mut self, warn: &Bound<'_, PyAny>) -> PyResult<()> {
        let (py, books) = (warn.py(), self.books.clone());
        let (terms, cancel) = (self.run.terms.clone(), self.run.cancel.clone());
        let (warnings, received) = mpsc::channel();
        let work = move || {
            let Books { solver, ledger, file } = &mut *lock(&books);
            if let Some((checkpoint, path)) = file {
                let path = path.clone();
                checkpoint.set_warning(move |error| _ = warnings.send(describe(&path, error)));
            }
            let (ended, stats) = ledger.run(solver, file.as_mut().map(|(checkpoint, _)| checkpoint));
            (ended.map_err(Failure::from), terms.stats(|| stats))
        };
        let pass_on = || received.try_iter().try_for_each(|warning| warn.call1((warning,)).map(drop));
        let meanwhile = || pass_on().and_then(|()| self.run.report(py));
        // What was done can be saved only once the work has ended, so Ctrl-C waits for that.
        let answered = watch(py, (&cancel, Duration::MAX), meanwhile, work);
        pass_on()?;
        self.run.finish(py, answered?)
    }

    /// The largest task that is not lent: its id, its estimated ticks, and itself.
    fn lend(&self, workers: usize) -> Option<(u64, f64, Vec<u8>)> {
        lock(&self.books).ledger.lend(workers).map(|task| (task.id(), task.size(), task.to_bytes()))
    }

    fn recall(&self, id: u64) {
        lock(&self.books).ledger.recall(id);
    }

    /// Swaps a task for its report, and gives the ticks that it took.
    fn settle(&self, report: &[u8]) -> Fallible<u64> {
        let report = Report::from_bytes(report).map_err(|error| input(format!("a worker's report {error}")))?;
        let ticks = report.ticks();
        lock(&self.books).ledger.settle(report);
        Ok(ticks)
    }

    fn open_tasks(&self) -> usize {
        lock(&self.books).ledger.open_tasks()
    }

    /// Raises if a limit has been reached, and otherwise says how far the work has come.
    fn review(&self) -> Fallible<PlainProgress> {
        let progress = lock(&self.books).ledger.progress();
        self.run.terms.control.check(progress.nodes)?;
        Ok(plain_progress(progress))
    }

    fn count(&self) -> BigUint {
        lock(&self.books).ledger.count().clone()
    }

    fn solution(&self) -> Option<Vec<usize>> {
        lock(&self.books).ledger.solution().map(|solution| indices(&solution))
    }

    fn ranking(&self) -> Ranking {
        questions::ranking(lock(&self.books).ledger.optimum().solutions)
    }

    /// Saves if that is due. The `last` time it saves anyway, and lets go of the file.
    fn save(&self, py: Python<'_>, last: bool) -> Fallible<()> {
        py.detach(|| {
            let Books { ledger, file, .. } = &mut *lock(&self.books);
            let Some((checkpoint, path)) = file else { return Ok(()) };
            let saved = if last || checkpoint.is_due() { ledger.save(checkpoint) } else { Ok(()) };
            let saved = saved.map_err(|error| Failure::Checkpoint(describe(path, &error)));
            file.take_if(|_| last);
            saved
        })
    }
}

/// Does tasks of one problem, on as many threads as call it. Each keeps its tables from one slice to the next.
#[pyclass(frozen, module = "excover._core")]
pub struct Worker {
    subject: Subject,
    run: Run,
    idle: Mutex<Vec<Solver>>,
}

#[pymethods]
impl Worker {
    #[new]
    fn new(keywords: &Bound<'_, PyDict>, subject: Subject) -> PyResult<Self> {
        Ok(Self { subject, run: Run::new(keywords, Threads::One)?, idle: Mutex::default() })
    }

    /// Works on a task for about so many seconds, and gives the report, or nothing if it was told to stop.
    fn work(&self, py: Python<'_>, task: &[u8], seconds: f64) -> Fallible<Option<Vec<u8>>> {
        let task = Task::from_bytes(task).map_err(|error| input(format!("the driver's task {error}")))?;
        py.detach(|| {
            let (started, idle) = (Instant::now(), lock(&self.idle).pop());
            let mut solver = idle.map_or_else(|| self.subject.solver(&self.run.terms), Ok)?;
            let report = solver.work(&task, || started.elapsed().as_secs_f64() >= seconds);
            lock(&self.idle).push(solver);
            Ok(if self.run.cancel.is_cancelled() { None } else { Some(report?.to_bytes()) })
        })
    }

    /// Ends the slices under way, and all later ones.
    fn stop(&self) {
        self.run.cancel.cancel();
    }
}
