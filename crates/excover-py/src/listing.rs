//! Lazy iterators over a search.
//!
//! Results are fetched in batches that grow with what was taken so far. Ctrl-C only pauses the search, so an iterator
//! that was interrupted can go on, and one that met a limit raises every time: neither ever looks finished.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use excover::{Advance, Cancel, Error};
use pyo3::prelude::*;

use crate::failure::{Failure, Fallible};
use crate::run::{Answered, Run, indices};
use crate::watch::{INLINE, INLINE_TICKS, watch};

const LARGEST_BATCH: usize = 4096;
/// How long results wait for their batch to fill.
const DELAY: Duration = Duration::from_millis(20);
/// A ration of some milliseconds.
const TICKS: u64 = 30_000_000;

/// Works for some ticks, and gives a result if it has one, or breaks off at the end.
pub trait Source<T>: FnMut(u64) -> ControlFlow<Answered<()>, Option<T>> + Send + 'static {}

impl<T, F: FnMut(u64) -> ControlFlow<Answered<()>, Option<T>> + Send + 'static> Source<T> for F {}

/// The solution that a search has come to, or how it ended.
pub fn solution_of(advance: Result<Advance<'_>, Error>) -> ControlFlow<Fallible<()>, Option<Vec<usize>>> {
    match advance {
        Ok(Advance::Paused) => ControlFlow::Continue(None),
        Ok(Advance::Solution(options)) => ControlFlow::Continue(Some(indices(options))),
        end => ControlFlow::Break(end.map(drop).map_err(Failure::from)),
    }
}

struct Pump<T> {
    source: Box<dyn Source<T>>,
    found: VecDeque<T>,
    end: Option<Answered<()>>,
}

impl<T: 'static> Pump<T> {
    /// Works until there are `wanted` results, or the end, or `enough` says so. That is told whether there are any.
    fn fill(&mut self, wanted: usize, ticks: u64, enough: impl Fn(bool) -> bool) {
        while self.end.is_none() && self.found.len() < wanted && !enough(!self.found.is_empty()) {
            match (self.source)(ticks) {
                ControlFlow::Continue(result) => self.found.extend(result),
                ControlFlow::Break(end) => {
                    self.end = Some(end);
                    // The search's tables go now, not with the iterator.
                    self.source = Box::new(|_| ControlFlow::Continue(None));
                }
            }
        }
    }
}

fn lock<T>(pump: &Mutex<T>) -> MutexGuard<'_, T> {
    pump.lock().expect("a search that panicked can't go on")
}

pub struct Listing<T> {
    run: Run,
    pump: Arc<Mutex<Pump<T>>>,
    /// Whether every call of the source is as short as its ticks.
    small: bool,
    ready: VecDeque<T>,
    taken: usize,
}

impl<T: Send + 'static> Listing<T> {
    pub fn new(run: Run, small: bool, source: impl Source<T>) -> Self {
        let pump = Arc::new(Mutex::new(Pump { source: Box::new(source), found: VecDeque::new(), end: None }));
        Self { run, pump, small, ready: VecDeque::new(), taken: 0 }
    }

    pub fn next(&mut self, py: Python<'_>) -> PyResult<Option<T>> {
        if self.ready.is_empty() {
            self.fetch(py)?;
        }
        self.taken += 1;
        Ok(self.ready.pop_front())
    }

    fn fetch(&mut self, py: Python<'_>) -> PyResult<()> {
        // `list(...)` runs no bytecode, so nobody else looks.
        py.check_signals()?;
        self.run.report(py)?;
        let (wanted, started, shared) = ((1 + self.taken / 2).min(LARGEST_BATCH), Instant::now(), self.pump.clone());
        let inline = || {
            shared.try_lock().is_ok_and(|mut pump| {
                pump.fill(wanted, INLINE_TICKS, |_| started.elapsed() >= INLINE);
                pump.end.is_some() || !pump.found.is_empty()
            })
        };
        if !(self.small && py.detach(inline)) {
            let pause = Cancel::new();
            let paused = pause.clone();
            let enough = move |any| paused.is_cancelled() || any && started.elapsed() >= DELAY;
            watch(py, (&pause, Duration::ZERO), self.run.supervisor(py), move || {
                lock(&shared).fill(wanted, TICKS, enough)
            })?;
        }
        let mut pump = lock(&self.pump);
        std::mem::swap(&mut self.ready, &mut pump.found);
        let end = pump.end.as_mut().filter(|_| self.ready.is_empty()).map(|(end, stats)| (end.clone(), stats.take()));
        drop(pump);
        end.map_or(Ok(()), |end| self.run.finish(py, end))
    }
}

impl<T> Drop for Listing<T> {
    fn drop(&mut self) {
        self.run.cancel.cancel();
    }
}

/// An iterator over solutions, each a list of indices.
#[pyclass(module = "excover._core")]
pub struct Solutions(pub Listing<Vec<usize>>);

#[pymethods]
impl Solutions {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Vec<usize>>> {
        self.0.next(py)
    }
}
