//! The memo as an entrant. It is worth something only while it gets through the tree faster than a plain search.

use super::{Entrant, Forecast, Outcome, Stats, Subject};
use crate::count::memo::Memo;
use crate::search::{Effort, Ration};

/// About what a node of a plain search costs, beside its share of the scans.
const PLAIN_NODE_TICKS: f64 = 70.0;

pub(super) struct Memoizer {
    pub memo: Memo,
    pub subject: Subject,
    /// What a node of a plain search costs on this problem.
    node_ticks: f64,
    entry_fee: u64,
    /// The ticks and plain nodes at the last two points where the ticks had doubled.
    marks: [(f64, f64); 2],
}

impl Memoizer {
    pub fn new(memo: Memo, subject: &Subject, scan_ticks: u64) -> Self {
        Self {
            memo,
            subject: subject.clone(),
            node_ticks: PLAIN_NODE_TICKS + scan_ticks as f64 / 8.0,
            entry_fee: 50 * scan_ticks,
            marks: [(0.0, 0.0); 2],
        }
    }
}

impl Entrant for Memoizer {
    fn name(&self) -> String {
        "bits, with a memo".into()
    }

    fn entry_fee(&self) -> u64 {
        self.entry_fee
    }

    fn run(&mut self, ration: Ration<'_>) -> Outcome {
        if let Some(count) = self.memo.run(&ration) {
            return Outcome::Finished(count);
        }
        let (ticks, nodes, _) = self.memo.progress();
        if ticks as f64 >= 2.0 * self.marks[1].0 {
            self.marks = [self.marks[1], (ticks as f64, nodes)];
        }
        Outcome::Paused
    }

    fn effort(&self) -> Effort {
        self.memo.effort()
    }

    fn forecast(&self) -> Forecast {
        let (ticks, nodes, share) = self.memo.progress();
        let (ticks, (then_ticks, then_nodes)) = (ticks as f64, self.marks[0]);
        if then_nodes == 0.0 || share == 0.0 {
            return Forecast::UNKNOWN;
        }
        // The ground covered grows as some power of the time, the higher the better the memo hits.
        let power = ((nodes / then_nodes).ln() / (ticks / then_ticks).ln()).clamp(1.0, 20.0);
        let gain = (nodes - then_nodes) * self.node_ticks / (ticks - then_ticks);
        let left = ticks * (share.powf(-1.0 / power) - 1.0).max(0.05);
        if gain < 1.5 {
            Forecast { ticks: 4.0 * left.max(ticks / share), doubt: f64::INFINITY }
        } else {
            Forecast { ticks: left, doubt: 1.0 + 6.0 / gain }
        }
    }

    fn best_threads(&self, offered: usize) -> usize {
        // Walkers that share a memo repeat some of each other's work.
        offered.div_ceil(2).min(8).min(self.memo.most_threads)
    }

    fn threads(&self, offered: usize) -> usize {
        offered.min(16).min(self.memo.most_threads).min(1 + (self.memo.progress().0 / 5_000_000).min(16) as usize)
    }

    fn report(&self, stats: &mut Stats) {
        stats.decisions.push(self.memo.summary());
        stats.threads = self.memo.threads();
    }
}
