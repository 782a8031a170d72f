//! Counting with the memo. It is worth something only while it gets through the tree faster than a plain search.

use std::sync::Arc;

use num_bigint::BigUint;

use super::engines::allowed_strategies;
use super::{Methods, Preparation};
use crate::count::memo::Memo;
use crate::engine::bits::{Batching, Strategy, Tables};
use crate::plan::{Effort, Forecast, Loss, Method, Parts, Ration, Saved, Splitting, Stats, Subject};
use crate::problem::matrix::{Matrix, NO_COLOR};
use crate::{Error, Stop};

pub(in crate::plan) const ID: &str = "memo";

/// About what a node of a plain search costs, beside its share of the scans.
const PLAIN_NODE_TICKS: f64 = 70.0;
/// A memo that gains less than this factor over a plain search is not worth its memory, and makes no firm forecast.
const LEAST_GAIN: f64 = 1.5;
/// Only a matrix of up to this size gets tables in an order of its own. They take some 0.2 ms, whether the memo runs or not.
const LARGEST_REORDERED: u64 = 10_000;

pub(super) fn candidates(on: &Preparation<'_>) -> Methods {
    let Some(tables) = on.tables.as_ref().filter(|_| on.counts()) else { return Vec::new() };
    let strategy = Strategy { batching: Batching::Never, ..allowed_strategies(&on.subject.matrix, on.settings)[0] };
    let reordered =
        busiest_first(&on.subject.matrix).and_then(|matrix| Tables::new(Arc::new(matrix), on.settings).ok());
    let tables = reordered.map_or_else(|| tables.clone(), Arc::new);
    let Some(memo) = Memo::new(tables.clone(), strategy, on.subject.whole_tree(), on.settings, on.memory) else {
        return Vec::new();
    };
    let (subject, scan_ticks) = (on.subject.clone(), tables.scan_ticks());
    vec![Box::new(MemoMethod { memo, subject, scan_ticks, marks: [(0.0, 0.0); 2], is_finished: false })]
}

/// The same options, with the items ordered by how many options they share a coloured item with, the most first. The
/// search breaks ties by that order. It then colours the busiest items early, so the rest falls apart sooner, which makes
/// the count of random clauses 1.5 to 2 times as fast. There is no such order for a problem without many colours.
fn busiest_first(matrix: &Matrix) -> Option<Matrix> {
    let colored = || matrix.options.values().iter().filter(|entry| entry.color() != NO_COLOR).count();
    if matrix.size() > LARGEST_REORDERED || 2 * colored() < matrix.entry_count() {
        return None;
    }
    let (sizes, columns) = (matrix.sizes(), matrix.columns());
    let traffic = |item: u32| {
        let entries = columns[item].iter().flat_map(|&option| &matrix.options[option]);
        let mut others: Vec<u32> = entries.filter(|entry| entry.color() != NO_COLOR).map(|entry| entry.item).collect();
        others.sort_unstable();
        others.dedup();
        others.iter().map(|&other| u64::from(sizes[other as usize])).sum::<u64>()
    };
    let mut order: Vec<u32> = (0..matrix.item_count() as u32).collect();
    order.sort_by_cached_key(|&item| u64::MAX - traffic(item));
    let (mut reordered, mut numbers) =
        (Matrix { options: matrix.options.clone(), ..Matrix::default() }, vec![0; order.len()]);
    for item in order.into_iter().map(|item| item as usize) {
        numbers[item] = reordered.add_item(matrix.bounds[item], matrix.marked[item]);
    }
    reordered.options.values_mut().iter_mut().for_each(|entry| entry.item = numbers[entry.item as usize]);
    Some(reordered)
}

struct MemoMethod {
    memo: Memo,
    subject: Subject,
    scan_ticks: u64,
    /// The ticks and the plain search's nodes at the last two points where the ticks had doubled.
    marks: [(f64, f64); 2],
    is_finished: bool,
}

impl Method for MemoMethod {
    fn name(&self) -> String {
        "bits, with a memo".into()
    }

    fn id(&self) -> String {
        ID.into()
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        // It stops at the next mark, so that the marks don't depend on how it is paused.
        let to_mark = (2.0 * self.marks[1].0 - self.memo.progress().0 as f64).max(1.0) as u64;
        let count = self.memo.run(&Ration { ticks: ration.ticks.min(to_mark), ..ration });
        let (ticks, nodes, _) = self.memo.progress();
        if ticks as f64 >= 2.0 * self.marks[1].0 {
            self.marks = [self.marks[1], (ticks as f64, nodes)];
        }
        self.is_finished = count.is_some();
        Ok(count)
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
        let left = ticks * (share.powf(-1.0 / power) - 1.0).max(0.05);
        let plain_node_ticks = PLAIN_NODE_TICKS + self.scan_ticks as f64 / 8.0;
        let gain = (nodes - then_nodes) * plain_node_ticks / (ticks - then_ticks);
        // Threads that share a memo repeat about half of each other's work.
        let speedup = self.memo.most_threads.div_ceil(2).min(8) as f64;
        if gain < LEAST_GAIN {
            return Forecast { ticks: 4.0 * left.max(ticks / share), error_factor: f64::INFINITY, speedup };
        }
        Forecast { ticks: left, error_factor: 1.0 + 6.0 / gain, speedup }
    }

    fn setup_ticks(&self) -> u64 {
        50 * self.scan_ticks
    }

    /// One more for every 2 ms of work, up to 16. Past that they would only repeat each other.
    fn threads(&self, offered: usize) -> usize {
        offered.min(self.memo.most_threads).min(1 + (self.memo.progress().0 / 5_000_000).min(15) as usize)
    }

    fn report(&self, stats: &mut Stats) {
        stats.decisions.push(self.memo.summary());
        stats.threads = self.memo.threads();
    }

    fn save(&self) -> Saved {
        let (count, open) = self.memo.open_work();
        self.subject.save_tree(self.id(), count, &open, Vec::new())
    }

    fn restore(&mut self, saved: &Saved) -> Result<(), Error> {
        let (tree, open) = self.subject.restore_tree(saved)?;
        self.memo.turn_to(tree.count.clone(), open);
        Ok(())
    }

    fn loss_if_moved(&self) -> Loss {
        Loss::Learning
    }

    fn split(&self, splitting: Splitting<'_>) -> Result<Parts, Stop> {
        // Parts share no memo, so each would take about as long as the whole has.
        if self.is_finished {
            return Ok(Vec::new());
        }
        let mut parts = self.subject.split_tree(self.id(), &*self.memo.engine(), self.memo.open_work(), splitting)?;
        // The estimates are for a search without a memo.
        let most = self.forecast().ticks;
        parts.iter_mut().for_each(|(_, ticks)| *ticks = ticks.min(most));
        Ok(parts)
    }
}
