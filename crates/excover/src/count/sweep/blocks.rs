//! Counting through large layers, on any number of threads.
//!
//! A *block* is some consecutive steps. Two states that differ in a bit which none of those steps touches can't merge
//! within the block. So the states are dealt into buckets by those bits, and each [`Bucket`] crosses the whole block on its
//! own, on any thread. Main memory is then read and written once for each block, and in order.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::Sweep;
use super::bucket::Bucket;
use super::layout::CompiledStep;
use super::step::FitTables;
use crate::count::hash;
use crate::count::layer::Layer;
use crate::count::tasks::run_tasks;
use crate::search::Effort;

/// A smaller layer is in the processor's cache anyway, and does not repay dealing it out.
pub(super) const LEAST_STATES: usize = 4_000;
/// With its ways and its table, a bucket of this size takes some 200 KB.
const BUCKET_STATES: usize = 2_000;
/// Dealing into more buckets than this misses the cache itself.
const MOST_BUCKETS: usize = 4_096;
/// A bucket crosses its block without a pause, so no block is begun whose buckets would be larger than this.
const LARGEST_BUCKET: f64 = 100_000.0;
/// A block ends where its frontier has grown by this many bits, since its buckets grow with that.
const MOST_WIDENING: u32 = 3;
/// A dense problem's layers grow even while the frontier does not. So a block also has no more steps than it last took the
/// layers to grow by this factor. Without that, one bucket of a Latin square holds up the race for a third of a second.
const MOST_GROWTH: usize = 32;
const MOST_STEPS: usize = 24;
const TICKS_PER_DEALT_WORD: u64 = 12;

#[derive(Clone, Default)]
struct Block {
    steps: Vec<(CompiledStep, FitTables)>,
    /// The bits of the frontier before it that its steps touch, and the number of buckets.
    touched: Vec<u64>,
    buckets: usize,
}

#[derive(Clone, Default)]
struct Worker {
    bucket: Bucket,
    /// What it has dealt into the next block's buckets, and how many states that is.
    dealt: Vec<Layer>,
    states: usize,
    /// For each step of the block, the states that it has had after that step.
    sizes: Vec<usize>,
    /// Buckets that outgrew their memory, each with the number of steps that it had crossed.
    stranded: Vec<(u32, Layer)>,
    effort: Effort,
}

/// The states of a sweep while it goes block by block.
#[derive(Clone)]
pub(super) struct Blocks {
    current: Block,
    /// It has no steps if the sweep is to go on step by step.
    next: Block,
    /// For each worker, what it dealt into each of the current buckets, and how many of those buckets are across.
    waiting: Vec<Vec<Layer>>,
    done: usize,
    workers: Vec<Worker>,
    /// The states before the current block.
    pub states: usize,
}

impl Block {
    fn deal(&self, key: &[u64], count: &[u64], buckets: &mut [Layer]) {
        let untouched = key.iter().zip(&self.touched).fold(0, |mixed, (key, touched)| hash(&[mixed ^ key & !touched]));
        buckets[(((untouched >> 32) * self.buckets as u64) >> 32) as usize].push(key, count);
    }
}

impl Worker {
    fn empty_buckets(&mut self, words: usize, buckets: usize) {
        self.dealt.resize_with(buckets, Layer::default);
        self.dealt.iter_mut().for_each(|layer| layer.reset(words, 1, 0));
    }

    /// Takes its bucket across a block, unless it grows beyond `most` states, and deals the states out for the next.
    fn cross(&mut self, block: &Block, next: &Block, most: usize) {
        let words = block.touched.len();
        for ((code, tables), crossed) in block.steps.iter().zip(0..) {
            if self.bucket.len() > most && crossed > 0 {
                let mut layer = Layer::default();
                layer.reset(words, 1, 0);
                self.bucket.states().for_each(|(key, count)| layer.push(key, count));
                self.states += layer.len();
                self.stranded.push((crossed, layer));
                return;
            }
            self.effort += self.bucket.cross(code, tables);
            self.sizes[crossed as usize] += self.bucket.len();
        }
        for (key, count) in self.bucket.states() {
            next.deal(key, count, &mut self.dealt);
            self.effort.ticks += TICKS_PER_DEALT_WORD * (words + count.len()) as u64;
        }
        self.states += self.bucket.len();
    }
}

impl Blocks {
    /// The states of some buckets as one layer, which can be read but not added to.
    fn gather<'a>(&self, layers: impl Iterator<Item = &'a Layer>) -> Layer {
        let mut all = Layer::default();
        all.reset(self.current.touched.len(), 1, 0);
        for layer in layers {
            (0..layer.len()).map(|state| layer.state::<0>(state)).for_each(|(key, count)| all.push(key, count));
        }
        all
    }

    fn dealt_states(&self) -> usize {
        self.workers.iter().map(|worker| worker.states).sum()
    }

    /// Takes buckets across until all are, each thread has worked for `ticks`, or more than `room` states have come out.
    fn cross(&mut self, threads: usize, ticks: u64, room: usize) -> Effort {
        let (words, room_left) = (self.current.touched.len(), room.saturating_sub(self.dealt_states()));
        self.workers.resize_with(self.workers.len().max(threads), Worker::default);
        let claimed = AtomicUsize::new(self.done);
        let (current, next, waiting) = (&self.current, &self.next, &self.waiting);
        run_tasks(&mut self.workers[..threads], threads, |worker| {
            if worker.sizes.is_empty() {
                worker.sizes.resize(current.steps.len(), 0);
                worker.empty_buckets(words, next.buckets);
            }
            let most_states = worker.states + room_left / threads;
            while worker.effort.ticks < ticks.max(1) && worker.states <= most_states && worker.stranded.is_empty() {
                let bucket = claimed.fetch_add(1, Ordering::Relaxed);
                if bucket >= current.buckets {
                    break;
                }
                worker.bucket.fill(words, waiting.iter().map(|layers| &layers[bucket]));
                worker.cross(current, next, room / 4 / threads);
            }
        });
        self.done = claimed.into_inner().min(self.current.buckets);
        self.workers.iter_mut().map(|worker| std::mem::take(&mut worker.effort)).sum()
    }

    /// Finishes a copy of the block, whatever that takes. Returns its number of steps, and the states after it.
    pub fn finished_copy(&self) -> (u32, Layer) {
        let mut copy = self.clone();
        copy.cross(1, u64::MAX, usize::MAX / 2);
        (copy.current.steps.len() as u32, copy.gather(copy.workers.iter().flat_map(|worker| &worker.dealt)))
    }
}

impl Sweep {
    /// The longest block from this step that leaves enough bits to deal about this many states by. It may have no steps.
    fn plan_block(&mut self, first: u32, states: usize) -> Block {
        let (words, widths) = (self.layout.words, &self.layout.widths);
        let buckets = states.div_ceil(BUCKET_STATES).clamp(4, MOST_BUCKETS);
        let (mut block, mut touched) =
            (Block { touched: vec![0; words], buckets: 1, steps: Vec::new() }, vec![0; words]);
        let last_size = self.sizes.last().copied().unwrap_or(0);
        let slow_steps = self.sizes.iter().rev().skip(1).position(|&size| MOST_GROWTH * size < last_size);
        let most_steps = if states < LEAST_STATES { 0 } else { slow_steps.unwrap_or(MOST_STEPS).clamp(1, MOST_STEPS) };
        let width = if first == 0 { 0 } else { widths[first as usize - 1] };
        // The last step is in no block, so that there is always a layer to save.
        for step in (first..widths.len() as u32 - 1).take(most_steps) {
            self.layout.mark_touched(&self.matrix, &self.order, first, step, &mut touched);
            // The states are taken to differ equally in all bits.
            let untouched = width - crate::bitset::count(&touched);
            let classes = (states as f64).powf(f64::from(untouched) / f64::from(width.max(1)));
            let is_coarse = classes < 2.0 * buckets as f64 || widths[step.max(1) as usize - 1] > width + MOST_WIDENING;
            if is_coarse && (step > first || classes < (states as f64 / LARGEST_BUCKET).max(2.0)) {
                break;
            }
            let (mut code, mut tables) = <(CompiledStep, FitTables)>::default();
            self.layout.compile(&self.matrix, &self.order, step, &mut code);
            self.effort.ticks += 2_000 + tables.build(&code, words, states, self.memory / 8 / MOST_STEPS);
            block.steps.push((code, tables));
            block.touched.clone_from(&touched);
            block.buckets = buckets;
        }
        block
    }

    /// Goes over to blocks, if the layer that is about to cross a step allows that.
    pub(super) fn begin_blocks(&mut self) {
        let (states, current) = (self.layer.len(), self.plan_block(self.step, self.layer.len()));
        if current.steps.is_empty() {
            return;
        }
        let mut dealer = Worker::default();
        dealer.empty_buckets(self.layout.words, current.buckets);
        for (key, count) in (0..states).map(|state| self.layer.state::<0>(state)) {
            current.deal(key, count, &mut dealer.dealt);
        }
        self.effort.ticks += TICKS_PER_DEALT_WORD * (states * (self.layout.words + self.layer.limbs())) as u64;
        self.layer.keep_from(states);
        self.next.keep_from(0);
        let next = self.plan_block(self.step + current.steps.len() as u32, states);
        self.blocks = Some(Blocks { current, next, waiting: vec![dealer.dealt], done: 0, workers: Vec::new(), states });
    }

    /// Works on the current block until it is crossed, or the ticks of the effort reach `until`.
    pub(super) fn cross_block(&mut self, mut blocks: Blocks, until: u64, threads: usize) {
        let (room, words) = (self.room(), self.layout.words);
        let threads = threads.min(1 + blocks.states / LEAST_STATES);
        let effort = blocks.cross(threads, until.saturating_sub(self.effort.ticks) / threads as u64, room);
        self.effort += effort;
        let (states, length) = (blocks.dealt_states(), blocks.current.steps.len());
        let is_full = states > room || blocks.workers.iter().any(|worker| !worker.stranded.is_empty());
        if blocks.done < blocks.current.buckets && !is_full {
            self.blocks = Some(blocks);
            return;
        }
        blocks.workers.retain(|worker| !worker.sizes.is_empty());
        for crossed in 0..length {
            let size: usize = blocks.workers.iter().map(|worker| worker.sizes[crossed]).sum();
            self.sizes.extend((self.sizes.len() == self.step as usize + crossed + 1).then_some(size));
            self.states += size as u64;
        }
        let (first, dealt) = (self.step, blocks.workers.iter().flat_map(|worker| &worker.dealt));
        self.step += length as u32;
        if is_full || blocks.next.steps.is_empty() {
            let left = blocks.gather(blocks.waiting.iter().flat_map(|layers| &layers[blocks.done..]));
            blocks.waiting.clear();
            self.layer = blocks.gather(dealt);
            self.leave_behind(first, left);
            for (crossed, layer) in blocks.workers.into_iter().flat_map(|worker| worker.stranded) {
                self.leave_behind(first + crossed, layer);
            }
            self.enter_step();
            return;
        }
        // The empty layer says how much memory a state takes.
        self.layer.reset(words, dealt.map(Layer::limbs).max().unwrap_or(1), 0);
        blocks.waiting.resize_with(blocks.workers.len(), Vec::new);
        for (worker, waiting) in blocks.workers.iter_mut().zip(&mut blocks.waiting) {
            std::mem::swap(&mut worker.dealt, waiting);
            worker.empty_buckets(words, worker.dealt.len());
            worker.sizes.clear();
            worker.states = 0;
        }
        let after = self.plan_block(self.step + blocks.next.steps.len() as u32, states);
        self.blocks = Some(Blocks { current: blocks.next, next: after, done: 0, states, ..blocks });
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Swept, Totals};
    use super::*;
    use crate::LabeledBuilder;
    use crate::count::Order;

    #[test]
    fn layers_that_grow_quickly_do_not_hold_up_a_pause() {
        const ORDER: usize = 7;
        let mut builder = LabeledBuilder::new();
        builder.primaries((0..3).flat_map(|kind| (0..ORDER * ORDER).map(move |pair| (kind, pair)))).unwrap();
        for (cell, symbol) in (0..ORDER * ORDER).flat_map(|cell| (0..ORDER).map(move |symbol| (cell, symbol))) {
            builder
                .option([(0, cell), (1, cell / ORDER * ORDER + symbol), (2, cell % ORDER * ORDER + symbol)])
                .unwrap();
        }
        let matrix = builder.build().matrix().clone();
        let mut sweep = Sweep::new(matrix.clone(), Order::find(&matrix), 1 << 30, Totals::Counts).unwrap();
        while sweep.blocks.is_none() {
            let before = sweep.effort.ticks;
            assert_eq!(sweep.run(before + 100_000, 1), Swept::Paused);
            assert!(sweep.effort.ticks - before < 10_000_000, "{}", sweep.effort.ticks - before);
        }
    }
}
