//! Making the next layer of states from the last, on any number of threads, and keeping the edges between the two.
//!
//! A layer is read in *batches* and written in *shards*. Threads first expand a batch each, and then add the new keys to
//! a shard each, so that none of them waits for a lock. The states of a layer are numbered shard after shard.

use std::ops::Range;

use super::kernel::{Edge, Kernel, Outbox};
use super::layout::Layout;
use super::totals::Totals;
use crate::count::layer::Layer;
use crate::count::tasks::run_tasks;
use crate::search::Effort;

/// A batch has about this many edges at most, so that its keys stay in the processor's cache.
const BATCH_EDGES: usize = 8192;
/// Each thread expands this many batches before the keys are added. That takes long enough to repay starting it.
const BATCHES_PER_THREAD: usize = 64;
/// About what those batches take while they wait, with keys of three words.
pub(super) const BYTES_PER_THREAD: usize = BATCHES_PER_THREAD * BATCH_EDGES * 32;
/// A layer has another shard, and so another thread, for each so many moves that lead to it.
const MOVES_PER_SHARD: usize = 12_000;
const TICKS_PER_EDGE: u64 = 10;
const TICKS_PER_NEW_WORD: u64 = 7;
/// The extra cost of an edge into a shard that is too large for the processor's cache.
const TICKS_PER_MISS: u64 = 15;
const CACHE_BYTES: usize = 2 << 20;

pub(super) struct States {
    pub layout: Layout,
    shards: Vec<Layer>,
}

impl States {
    /// The one state in which nothing is decided.
    pub fn first(scope: Range<u32>) -> Self {
        let mut layer = Layer::default();
        layer.reset(1, 0, 1);
        layer.add::<0>(&[0], &[]);
        Self { layout: Layout { scope, ..Layout::default() }, shards: vec![layer] }
    }

    pub fn len(&self) -> usize {
        self.shards.iter().map(Layer::len).sum()
    }

    pub fn bytes(&self) -> usize {
        self.shards.iter().map(Layer::bytes).sum()
    }
}

pub(super) struct Batch {
    /// Its states, by their numbers in the layer.
    pub states: Range<usize>,
    /// Its edges into each shard.
    pub edges: Vec<Vec<Edge>>,
}

/// The edges from one layer to the next.
#[derive(Default)]
pub(super) struct Pass {
    pub batches: Vec<Batch>,
    /// The number of the first state in each shard of the next layer.
    pub offsets: Vec<usize>,
    /// The option that each move takes.
    pub options: Vec<u32>,
    /// If it leads to the second part of a fork: the totals of the first part, which multiply those of its edges.
    pub factor: Option<Totals>,
    pub edge_count: usize,
}

impl Pass {
    pub fn sources(&self) -> usize {
        self.batches.last().map_or(0, |batch| batch.states.end)
    }

    pub fn bytes(&self) -> usize {
        let lists = 100 * self.batches.len() * self.offsets.len() + 4 * self.options.len() + 200;
        self.edge_count * size_of::<Edge>() + lists + self.factor.as_ref().map_or(0, Totals::bytes)
    }
}

/// A pass that is being made.
pub(super) struct Expansion {
    pub from: States,
    pub to: States,
    pub pass: Pass,
    kernel: Kernel,
    /// The next state to expand: its shard, and its number in that.
    place: (usize, usize),
}

impl Expansion {
    pub fn new(from: States, layout: Layout, kernel: Kernel, mut pass: Pass, threads: usize) -> Self {
        let count = (from.len().saturating_mul(pass.options.len()) / MOVES_PER_SHARD).clamp(1, threads);
        let mut shards = vec![Layer::default(); count];
        shards.iter_mut().for_each(|shard| shard.reset(kernel.words, 0, from.len() / count));
        pass.offsets = vec![0; count];
        Self { from, to: States { layout, shards }, pass, kernel, place: (0, 0) }
    }

    pub fn states_left(&self) -> usize {
        self.from.len() - self.pass.sources()
    }

    /// Expands some batches. `outboxes` is space to work in.
    pub fn advance(&mut self, threads: usize, outboxes: &mut Vec<Outbox>) -> Effort {
        let (shards, before) = (self.to.shards.len(), self.to.len());
        let (wanted, threads) = (if shards == 1 { 1 } else { BATCHES_PER_THREAD * shards }, threads.min(shards));
        outboxes.resize_with(outboxes.len().max(wanted * shards), Outbox::default);
        let (mut tasks, first_batch) = (Vec::new(), self.pass.batches.len());
        for outboxes in outboxes.chunks_mut(shards).take(wanted) {
            while self.from.shards.get(self.place.0).is_some_and(|shard| shard.len() == self.place.1) {
                self.place = (self.place.0 + 1, 0);
            }
            let Some(shard) = self.from.shards.get(self.place.0) else { break };
            let length = BATCH_EDGES.div_ceil(self.pass.options.len().max(1)).min(shard.len() - self.place.1);
            let first = self.pass.sources();
            tasks.push((shard.records(self.place.1..self.place.1 + length), first, outboxes, 0));
            self.pass.batches.push(Batch { states: first..first + length, edges: vec![Vec::new(); shards] });
            self.place.1 += length;
        }
        let (kernel, factor) = (&self.kernel, &self.pass.factor);
        run_tasks(&mut tasks, threads, |(keys, first, outboxes, ticks)| {
            // A state whose first part has no solution needs no second part.
            let is_wanted = |state: usize| factor.as_ref().is_none_or(|factor| !factor.is_zero(*first + state));
            *ticks = kernel.expand(keys, &is_wanted, outboxes);
        });
        let ticks: u64 = tasks.iter().map(|task| task.3).sum();
        let edges: usize = outboxes.iter().map(|outbox| outbox.edges.len()).sum();

        let mut tasks: Vec<_> = self.to.shards.iter_mut().map(|shard| (shard, Vec::new())).collect();
        let lists = self.pass.batches[first_batch..].iter_mut().flat_map(|batch| &mut batch.edges);
        outboxes.iter_mut().zip(lists).enumerate().for_each(|(place, pair)| tasks[place % shards].1.push(pair));
        run_tasks(&mut tasks, threads, |(shard, deliveries)| {
            for (Outbox { keys, edges }, list) in deliveries {
                edges.clone_into(list);
                shard.add_keys(keys, |place, state| list[place].target = state);
                keys.clear();
                edges.clear();
            }
        });
        self.pass.edge_count += edges;
        let misses = if self.to.shards[0].bytes() > CACHE_BYTES { TICKS_PER_MISS } else { 0 };
        let growth = TICKS_PER_NEW_WORD * ((self.to.len() - before) * (self.kernel.words + 2)) as u64;
        let per_edge = TICKS_PER_EDGE + misses + 4 * self.kernel.words as u64;
        Effort { ticks: 500 + ticks + growth + per_edge * edges as u64, nodes: edges as u64 }
    }

    /// Closes the new layer, once no state is left.
    pub fn finish(&mut self) {
        let mut first = 0;
        for (shard, offset) in self.to.shards.iter_mut().zip(&mut self.pass.offsets) {
            *offset = first;
            first += shard.len();
            shard.keep_from(0);
        }
    }
}
