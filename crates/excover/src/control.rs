//! Limits, cancellation and progress: how a caller stays in charge of a long search.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
#[cfg(not(target_family = "wasm"))]
use std::time::{Duration, Instant};

use crate::progress::Progress;

/// Why a search ended without its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    /// The time limit passed.
    #[error("the time limit was reached")]
    Time,
    /// The node limit was reached.
    #[error("the node limit was reached")]
    Nodes,
    /// The answer itself does not fit in the memory allowed. Counting never stops for this.
    #[error("the memory limit was reached")]
    Memory,
    /// The search was cancelled.
    #[error("the search was cancelled")]
    Cancelled,
}

/// A flag that stops searches from any thread. Its clones share the flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A flag that is not yet set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every search that watches this flag, now and later.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

type Reporter = dyn Fn(&Progress) + Send + Sync;

/// When to stop a search, and where to report its progress. The default has no limits and reports nothing.
///
/// ```
/// use excover::{Cancel, Control, Error, Problem, Solver, Stop};
///
/// let problem: Problem = "a b\na\nb".parse()?;
/// let cancel = Cancel::new();
/// let mut solver = Solver::new(&problem).with_control(Control::new().with_cancel(&cancel));
/// cancel.cancel();
/// assert_eq!(solver.count(), Err(Error::Stopped(Stop::Cancelled)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Control {
    cancel: Option<Cancel>,
    #[cfg(not(target_family = "wasm"))]
    deadline: Option<Instant>,
    node_limit: Option<u64>,
    reporter: Option<Arc<Reporter>>,
}

impl Control {
    /// No limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops the search once `cancel` is set.
    pub fn with_cancel(self, cancel: &Cancel) -> Self {
        Self { cancel: Some(cancel.clone()), ..self }
    }

    /// Stops once this long has passed from now.
    #[cfg(not(target_family = "wasm"))]
    pub fn with_time_limit(self, limit: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(limit), ..self }
    }

    /// Stops each question at its first pause after this many nodes.
    pub fn with_node_limit(self, nodes: u64) -> Self {
        Self { node_limit: Some(nodes), ..self }
    }

    /// Calls `reporter` some tens of times a second, on the thread that asked the question.
    pub fn with_progress(self, reporter: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { reporter: Some(Arc::new(reporter)), ..self }
    }

    /// The same limits without progress reports, for a search that is one step of a larger job.
    pub fn without_progress(self) -> Self {
        Self { reporter: None, ..self }
    }

    /// The control for one part of a job whose earlier parts have visited this many `nodes`. The function `whole` turns
    /// the part's progress into the job's, and those nodes are added to the result.
    pub(crate) fn for_part(&self, nodes: u64, whole: impl Fn(&Progress) -> Progress + Send + Sync + 'static) -> Self {
        let outer = self.clone();
        let own = Self { node_limit: self.node_limit.map(|limit| limit.saturating_sub(nodes)), ..self.clone() };
        own.with_progress(move |part| outer.report(|| Progress { nodes: nodes + part.nodes, ..whole(part) }))
    }

    /// The node limit.
    pub fn node_limit(&self) -> Option<u64> {
        self.node_limit
    }

    /// Whether a time limit or a node limit will end the search, so that it need not give up by itself.
    pub fn has_limit(&self) -> bool {
        #[cfg(not(target_family = "wasm"))]
        if self.deadline.is_some() {
            return true;
        }
        self.node_limit.is_some()
    }

    /// Whether a search that has visited this many nodes may go on.
    pub fn check(&self, nodes: u64) -> Result<(), Stop> {
        self.check_setup()?;
        if self.node_limit.is_some_and(|limit| nodes >= limit) { Err(Stop::Nodes) } else { Ok(()) }
    }

    /// Whether work that visits no nodes, such as building tables, may go on. The node limit does not apply to it.
    pub fn check_setup(&self) -> Result<(), Stop> {
        if self.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
            return Err(Stop::Cancelled);
        }
        #[cfg(not(target_family = "wasm"))]
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(Stop::Time);
        }
        Ok(())
    }

    /// Passes the progress to the reporter, if there is one.
    pub fn report(&self, progress: impl FnOnce() -> Progress) {
        if let Some(reporter) = &self.reporter {
            reporter(&progress());
        }
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control")
            .field("cancel", &self.cancel)
            .field("node_limit", &self.node_limit)
            .finish_non_exhaustive()
    }
}
