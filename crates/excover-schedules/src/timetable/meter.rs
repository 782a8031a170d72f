//! Counting the work of a search, and stopping it at its limits.

use excover::{Control, Gap, Progress, Stats, Stop};

/// The ticks of about a second.
pub(super) const SECOND: u64 = 3_000_000_000;
/// The ticks between two looks at the limits: about a millisecond.
pub(super) const RATION: u64 = SECOND / 1000;
/// The ticks between two reports of progress.
const BETWEEN_REPORTS: u64 = 30 * RATION;

/// The work of all methods of one search. A node is a step of a heuristic, or a node of an exact search.
pub(super) struct Meter {
    control: Control,
    pub ticks: u64,
    pub nodes: u64,
    /// What the reports of progress say.
    pub gap: Gap,
    next_report: u64,
    /// What was done, for the statistics.
    pub decisions: Vec<String>,
}

impl Meter {
    pub fn new(control: &Control) -> Self {
        let control = control.clone();
        Self { control, ticks: 0, nodes: 0, gap: Gap::default(), next_report: 0, decisions: Vec::new() }
    }

    /// Fails if a limit is reached, and reports the progress if that is due.
    pub fn check(&mut self) -> Result<(), Stop> {
        if self.ticks >= self.next_report {
            self.next_report = self.ticks + BETWEEN_REPORTS;
            let fraction = self.gap.share().map_or(0.0, |share| 1.0 - share);
            self.control.report(|| Progress { fraction, nodes: self.nodes, solutions: 0, gap: Some(self.gap) });
        }
        self.control.check(self.nodes)
    }

    /// Whether work that began at the tick `start` has run out of `patience`. If none is given, it works until the
    /// limit, or for `default` ticks if there is no limit.
    pub fn gives_up(&self, start: u64, patience: Option<u64>, default: u64) -> bool {
        patience.or((!self.control.has_limit()).then_some(default)).is_some_and(|ticks| self.ticks > start + ticks)
    }

    /// Adds what a solver has done since its statistics were `counted`.
    pub fn add_solver(&mut self, counted: &mut Stats, now: Stats) {
        self.nodes += now.nodes.saturating_sub(counted.nodes);
        // A solver that reports no work must still bring the end of its turn nearer.
        self.ticks += now.ticks.saturating_sub(counted.ticks).max(1000);
        *counted = now;
    }

    pub fn into_stats(self, method: &str) -> Stats {
        let mut stats = Stats::named(method);
        stats.nodes = self.nodes;
        stats.ticks = self.ticks;
        stats.decisions = self.decisions;
        stats
    }
}
