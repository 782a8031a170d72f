//! One call's keywords: its settings, limits and callbacks.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use excover::{Cancel, Choice, Control, Cycles, Decision, OptionId, Progress, Scope, Settings, Stats};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::failure::{Failure, Fallible, input};
use crate::proof::Proof;
use crate::symmetry::generators_of;
use crate::watch::{GRACE, INLINE, INLINE_TICKS, watch};

/// The time between two calls of a `progress` callback.
const REPORT: Duration = Duration::from_millis(100);

/// How long work that is still setting up has after its time limit to stop by itself, and so to give its statistics.
const LIMIT_GRACE: Duration = Duration::from_millis(200);

// Asking the system takes longer than a small question does.
static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
static MEMORY: LazyLock<usize> = LazyLock::new(excover_cli::default_memory);

/// The value of a word in the library's table.
pub fn choose<T: Choice>(keyword: &str, word: &str) -> Fallible<T> {
    T::from_word(keyword, word).map_err(input)
}

/// A whole number from `least` to `most`. It may be written as a float, such as `1e9`.
pub fn whole(keyword: &str, value: &Bound<'_, PyAny>, least: u64, most: u64) -> PyResult<u64> {
    let exact = |float: f64| (float.fract() == 0.0 && (0.0..u64::MAX as f64).contains(&float)).then_some(float as u64);
    let number = value.extract::<u64>().ok().or_else(|| value.extract().ok().and_then(exact));
    let range = if most == u64::MAX { format!("from {least} up") } else { format!("from {least} to {most}") };
    let wrong = || input(format!("{keyword} is a whole number {range}, not {value:?}")).into();
    number.filter(|number| (least..=most).contains(number)).ok_or_else(wrong)
}

pub fn seconds(keyword: &str, value: &Bound<'_, PyAny>) -> PyResult<Duration> {
    let seconds = value.extract::<f64>().ok().filter(|&seconds| seconds >= 0.0);
    let seconds = seconds.ok_or_else(|| input(format!("{keyword} is a number of seconds, not {value:?}")))?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

/// How many threads a question gets unless it is told.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Threads {
    /// For answers that would differ from run to run with more.
    One,
    All,
}

/// What a question needs of the keywords. It can go to another thread.
#[derive(Clone)]
pub struct Terms {
    pub settings: Settings,
    pub control: Control,
    pub decisions: Vec<Decision>,
    /// The generators of a group that is given.
    pub group: Option<Arc<[Cycles]>>,
    pub scope: Scope,
    pub proof: Option<excover::Proof>,
    wants_stats: bool,
}

impl Terms {
    /// Whether the question begins with work on a group, which may take long however small the problem is.
    pub fn needs_group(&self) -> bool {
        self.group.is_some() || self.scope != Scope::All
    }

    /// The statistics, if somebody wants them.
    pub fn stats(&self, stats: impl FnOnce() -> Stats) -> Option<Stats> {
        self.wants_stats.then(stats)
    }
}

/// A result, and the statistics if they are wanted.
pub type Answered<T> = (Fallible<T>, Option<Stats>);

/// The fraction, the nodes, the solutions, the best cost and the bound.
pub type PlainProgress = (f64, u64, u64, Option<String>, Option<String>);

pub fn plain_progress(Progress { fraction, nodes, solutions, gap }: Progress) -> PlainProgress {
    let [cost, bound] = gap.map_or([None; 2], |gap| [gap.cost, gap.bound]).map(|cost| Some(cost?.to_string()));
    (fraction, nodes, solutions, cost, bound)
}

type News = Arc<Mutex<Option<Progress>>>;

pub struct Run {
    pub terms: Terms,
    pub cancel: Cancel,
    /// The callback, and what it has not been told yet.
    progress: Option<(Py<PyAny>, News)>,
    reported: Option<Instant>,
    stats: Option<Py<PyAny>>,
    /// Whether the search has reported progress, and so is past its set-up.
    under_way: Arc<AtomicBool>,
}

impl Run {
    /// Reads the keywords, and starts the clock. A value of `None` stands for the default.
    pub fn new(keywords: &Bound<'_, PyDict>, threads: Threads) -> PyResult<Self> {
        let (mut settings, cancel) = (Settings::default(), Cancel::new());
        settings.threads = if threads == Threads::All { *CORES } else { 1 };
        settings.memory = *MEMORY;
        let control = Control::new().with_cancel(&cancel);
        let terms = Terms {
            settings,
            control,
            decisions: Vec::new(),
            group: None,
            scope: Scope::All,
            proof: None,
            wants_stats: false,
        };
        let mut run = Self { terms, cancel, progress: None, reported: None, stats: None, under_way: Arc::default() };
        for (keyword, value) in keywords.iter().filter(|(_, value)| !value.is_none()) {
            run.set(&keyword.extract::<String>()?, &value)?;
        }
        let (under_way, latest) = (run.under_way.clone(), run.progress.as_ref().map(|(_, latest)| latest.clone()));
        run.terms.control = run.terms.control.with_progress(move |progress| {
            under_way.store(true, Relaxed);
            if let Some(latest) = &latest {
                *latest.lock().unwrap_or_else(PoisonError::into_inner) = Some(*progress);
            }
        });
        Ok(run)
    }

    fn set(&mut self, keyword: &str, value: &Bound<'_, PyAny>) -> PyResult<()> {
        let Terms { settings, control, decisions, group, scope, proof, wants_stats } = &mut self.terms;
        match keyword {
            "threads" => settings.threads = whole(keyword, value, 1, Settings::MAX_THREADS as u64)? as usize,
            "memory" => settings.memory = whole(keyword, value, 0, u64::MAX)?.try_into().unwrap_or(usize::MAX),
            "seed" => settings.seed = whole(keyword, value, 0, u64::MAX)?,
            "engine" => settings.engine = choose(keyword, &value.to_string())?,
            "method" => settings.method = choose(keyword, &value.to_string())?,
            "branching" => settings.branching = choose(keyword, &value.to_string())?,
            "vectors" => settings.vectors = choose(keyword, &value.to_string())?,
            "look_ahead" => settings.look_ahead = Some(value.extract()?),
            "preprocess" => settings.preprocess = Some(value.extract()?),
            "parts" => settings.parts = Some(value.extract()?),
            "symmetry" => settings.symmetry = Some(value.extract()?),
            "time_limit" => *control = control.clone().with_time_limit(seconds(keyword, value)?),
            "node_limit" => *control = control.clone().with_node_limit(whole(keyword, value, 0, u64::MAX)?),
            "_take" => decisions.extend(options(value.extract()?).into_iter().map(Decision::Take)),
            "_ban" => decisions.extend(options(value.extract()?).into_iter().map(Decision::Ban)),
            "_group" => *group = Some(generators_of(value.extract()?).into()),
            "_distinct" => *scope = Scope::Distinct,
            "_invariant" => *scope = Scope::Invariant,
            "_proof" => *proof = Some(value.cast::<Proof>()?.get().0.clone()),
            "stats" => {
                self.stats = Some(value.clone().unbind());
                *wants_stats = true;
            }
            "progress" => self.progress = Some((value.clone().unbind(), News::default())),
            _ => return Err(PyTypeError::new_err(format!("unexpected keyword argument '{keyword}'"))),
        }
        Ok(())
    }

    /// Calls `progress`, if it is time to and there is news.
    pub fn report(&mut self, py: Python<'_>) -> PyResult<()> {
        let Some((callback, latest)) = &self.progress else { return Ok(()) };
        if self.reported.is_some_and(|reported| reported.elapsed() < REPORT) {
            return Ok(());
        }
        let news = latest.lock().unwrap_or_else(PoisonError::into_inner).take();
        if let Some(progress) = news {
            self.reported = Some(Instant::now());
            callback.call1(py, plain_progress(progress))?;
        }
        Ok(())
    }

    /// What to do at each look while waiting for work. It reports progress, and raises if the time limit has passed while
    /// the work is still building its tables. That work has found nothing, and is left to end by itself as after Ctrl-C.
    pub fn supervisor(&mut self, py: Python<'_>) -> impl FnMut() -> PyResult<()> {
        let mut overdue_since = None;
        move || {
            if let Err(stop) = self.terms.control.check_setup()
                && !self.under_way.load(Relaxed)
                && overdue_since.get_or_insert_with(Instant::now).elapsed() >= LIMIT_GRACE
            {
                return Err(Failure::from(stop).into());
            }
            self.report(py)
        }
    }

    /// Calls `stats`, if there are any, and then gives the result.
    pub fn finish<T>(&self, py: Python<'_>, (result, stats): Answered<T>) -> PyResult<T> {
        if let Some((callback, Stats { method, decisions, nodes, ticks, threads, profile, .. })) =
            self.stats.as_ref().zip(stats)
        {
            callback.call1(py, (method, decisions, nodes, ticks, threads, profile))?;
        }
        Ok(result?)
    }

    /// Answers a question on another thread.
    pub fn ask<T: Send + 'static>(
        mut self,
        py: Python<'_>,
        question: impl FnOnce(&Terms) -> Answered<T> + Send + 'static,
    ) -> PyResult<T> {
        let (terms, cancel) = (self.terms.clone(), self.cancel.clone());
        let answered = watch(py, (&cancel, GRACE), self.supervisor(py), move || question(&terms))?;
        self.finish(py, answered)
    }

    /// Answers a question by calling `step` with some ticks until it has the answer. For a `small` one it starts on
    /// this thread.
    pub fn ask_in_steps<T: Send + 'static>(
        self,
        py: Python<'_>,
        small: bool,
        mut step: impl FnMut(&Terms, u64) -> Option<Answered<T>> + Send + 'static,
    ) -> PyResult<T> {
        let terms = &self.terms;
        let start = || {
            let started = Instant::now();
            let turns = (0..).take_while(|&turn| turn == 0 || started.elapsed() < INLINE);
            turns.filter_map(|_| step(terms, INLINE_TICKS)).next()
        };
        match small.then(|| py.detach(start)).flatten() {
            Some(answered) => self.finish(py, answered),
            None => self.ask(py, move |terms| {
                loop {
                    if let Some(answered) = step(terms, u64::MAX) {
                        break answered;
                    }
                }
            }),
        }
    }
}

pub fn options(indices: Vec<usize>) -> Vec<OptionId> {
    indices.into_iter().map(OptionId::new).collect()
}

pub fn indices(options: &[OptionId]) -> Vec<usize> {
    options.iter().map(|option| option.index()).collect()
}
