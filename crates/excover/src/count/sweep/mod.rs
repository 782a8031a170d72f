//! The fixed-order search, breadth first.
//!
//! The sweep goes through the options in an [`Order`], keeping every state of the frontier that some choice of the
//! earlier options leads to, with the [`Totals`] of such choices. Equal states merge, so the work is the number of states
//! and not of solutions. When a layer outgrows its memory, the states made so far go on ahead and the rest follow
//! later: some merges are lost, and nothing else.
//!
//! A count takes its large layers across several steps at a time, on all threads: see `blocks`.

mod blocks;
mod bucket;
mod layout;
mod saved;
mod step;
mod totals;

use std::sync::Arc;

use super::layer::Layer;
use blocks::Blocks;
use layout::{CompiledStep, KeyLayout};
use num_bigint::BigUint;
pub(crate) use saved::SavedSweep;
use step::{Crossing, FitTables};
pub(crate) use totals::{LeastCosts, Totals};

use super::{Order, from_limbs};
use crate::OptionId;
use crate::bitset::words_for;
use crate::problem::matrix::Matrix;
use crate::search::Effort;
use crate::zdd::{BOTTOM, Builder};

const TICKS_PER_STATE: u64 = 20;
const TICKS_PER_TRY: u64 = 35;
/// The extra cost of a word of a state in a layer larger than any before it, for new pages and a growing table.
const TICKS_PER_FRESH_WORD: u64 = 40;
/// The extra cost of a try when the layer is too large for the processor's cache.
const TICKS_PER_MISS: u64 = 120;
const CACHE_BYTES: usize = 2 << 20;
/// However small its memory, a sweep may hold this much for the few states that it leaves behind at each step.
const LEAST_HELD_BYTES: usize = 8 << 20;

/// How a stretch of sweeping ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Swept {
    Paused,
    Finished,
    /// What the totals record, or the states left behind, do not fit in its memory.
    Overflowed,
}

#[derive(Default)]
pub(crate) struct Sweep {
    matrix: Arc<Matrix>,
    order: Order,
    layout: KeyLayout,
    memory: usize,
    /// The step being crossed, the states before it, how many of them are across, and the states after it.
    step: u32,
    layer: Layer,
    done: usize,
    next: Layer,
    code: CompiledStep,
    tables: FitTables,
    /// While a count goes block by block, its states are here, and both layers are empty.
    blocks: Option<Blocks>,
    /// The states left behind for want of memory, each with its step, and the bytes they take.
    behind: Vec<(u32, Layer)>,
    held: usize,
    total: BigUint,
    totals: Totals,
    /// The size of each layer, the first time it was reached.
    sizes: Vec<usize>,
    states: u64,
    effort: Effort,
    /// The ticks of the earlier runs whose work it has restored.
    earlier_ticks: u64,
}

impl Sweep {
    /// A sweep of a reduced matrix, unless its frontier is hopelessly wide.
    pub fn new(matrix: Arc<Matrix>, order: Order, memory: usize, totals: Totals) -> Option<Self> {
        let layout = KeyLayout::new(&matrix, &order)?;
        let (mut layer, value) = (Layer::default(), totals.first_value());
        layer.reset(layout.words, value.len(), 1);
        layer.value_mut::<0>(&vec![0; layout.words], &value);
        let effort = Effort { ticks: 40 * matrix.size(), nodes: 0 };
        let mut sweep = Self { matrix, order, layout, memory, layer, totals, effort, ..Self::default() };
        sweep.enter_step();
        Some(sweep)
    }

    fn at_end(&self) -> bool {
        self.step as usize == self.order.steps.len() || self.states_before_step() == 0
    }

    fn states_before_step(&self) -> usize {
        self.blocks.as_ref().map_or(self.layer.len(), |blocks| blocks.states)
    }

    fn leave_behind(&mut self, step: u32, layer: Layer) {
        if layer.len() > 0 {
            self.held += layer.bytes();
            self.behind.push((step, layer));
        }
    }

    fn enter_step(&mut self) {
        self.done = 0;
        if self.sizes.len() == self.step as usize {
            self.sizes.push(self.layer.len());
        }
        if self.at_end() {
            for value in (0..self.layer.len()).map(|state| self.layer.state::<0>(state).1) {
                match &mut self.totals {
                    Totals::LeastCosts(costs) => costs.complete(value),
                    Totals::Counts | Totals::Diagram(_) => self.total += from_limbs(value),
                }
            }
            return;
        }
        self.layout.compile(&self.matrix, &self.order, self.step, &mut self.code);
        let entries: usize = self.code.options.iter().map(|&option| self.matrix.options[option].len()).sum();
        let building = self.tables.build(&self.code, self.layout.words, self.layer.len(), self.memory / 8);
        self.effort.ticks += 400 + 30 * entries as u64 + building;
        self.next.reset(self.layout.words, self.layer.limbs(), self.layer.len().min(self.room()));
    }

    /// How many states the next layer may have.
    fn room(&self) -> usize {
        (self.memory.saturating_sub(self.held) / 3 / self.layer.bytes_per_state()).clamp(1, 1 << 30)
    }

    /// Works until the ticks of the effort reach `until`. Only a count uses more than one of the `threads`.
    pub fn run(&mut self, until: u64, threads: usize) -> Swept {
        loop {
            if self.at_end() && self.blocks.is_none() {
                let Some((step, layer)) = self.behind.pop() else { return self.build_diagram(until) };
                self.held -= layer.bytes();
                self.step = step;
                self.layer = layer;
                self.enter_step();
                continue;
            }
            if self.held > self.memory.max(LEAST_HELD_BYTES) {
                return Swept::Overflowed;
            }
            if self.effort.ticks >= until {
                return Swept::Paused;
            }
            if self.done == 0 && self.next.len() == 0 && self.blocks.is_none() && self.suits_blocks(self.layer.len()) {
                self.begin_blocks();
            }
            if let Some(blocks) = self.blocks.take() {
                self.cross_block(blocks, until, threads);
                continue;
            }
            match self.layout.words {
                1 => self.cross::<1>(until),
                2 => self.cross::<2>(until),
                _ => self.cross::<0>(until),
            }
            let (crossed, full) = (self.done == self.layer.len(), self.next.len() >= self.room());
            // A diagram's edges name the states of whole layers, so none can be left behind.
            let is_stuck = full && !crossed && matches!(self.totals, Totals::Diagram(_));
            if is_stuck || self.totals.bytes() > self.memory / 2 {
                return Swept::Overflowed;
            }
            if full && !crossed {
                let mut rest = std::mem::take(&mut self.layer);
                rest.keep_from(self.done);
                self.leave_behind(self.step, rest);
            }
            if full || crossed {
                std::mem::swap(&mut self.layer, &mut self.next);
                self.step += 1;
                self.enter_step();
            }
        }
    }

    /// Whether a layer of this size is better taken across in blocks. Those need memory for some whole buckets.
    fn suits_blocks(&self, states: usize) -> bool {
        matches!(self.totals, Totals::Counts)
            && states >= blocks::LEAST_STATES
            && self.room() >= 4 * blocks::LEAST_STATES
    }

    /// How many of the threads `offered` it can use for a while.
    pub fn threads(&self, offered: usize) -> usize {
        if self.suits_blocks(self.states_before_step()) { offered } else { 1 }
    }

    /// Takes states across, one at least, until all are, the ticks reach `until`, or memory is short.
    fn cross<const K: usize>(&mut self, until: u64) {
        let room = self.room();
        let (mut key, mut fitting) = (vec![0; self.layout.words], vec![0; words_for(self.code.options.len())]);
        let cached = CACHE_BYTES / (self.layer.bytes_per_state() / 2);
        let per_try = TICKS_PER_TRY + 3 * (self.layout.words + self.layer.limbs()) as u64;
        loop {
            let per_try = per_try + if self.next.len() > cached { TICKS_PER_MISS } else { 0 };
            let (old, value) = self.layer.state::<K>(self.done);
            let states_before = self.next.len();
            self.totals.begin_state(value);
            let (code, tables, next, totals) = (&self.code, &self.tables, &mut self.next, &mut self.totals);
            let arrive = |key: &[u64], option| totals.add::<K>(next, key, value, option);
            let mut crossing =
                Crossing { code, tables, arrive, key: &mut key, fitting: &mut fitting, tries: 0, looks: 0 };
            crossing.expand::<K>(old);
            self.effort.ticks += TICKS_PER_STATE + per_try * crossing.tries + crossing.looks;
            self.effort.nodes += crossing.tries;
            let fresh = self.next.len().saturating_sub(states_before.max(self.layer.len()));
            self.effort.ticks += TICKS_PER_FRESH_WORD * (fresh * (self.layout.words + 2)) as u64;
            self.done += 1;
            self.states += 1;
            self.totals.end_state(self.step);
            let is_short_of_memory = self.next.len() >= room || self.totals.bytes() > self.memory / 2;
            if self.done == self.layer.len() || self.effort.ticks >= until || is_short_of_memory {
                return;
            }
        }
    }

    fn build_diagram(&mut self, until: u64) -> Swept {
        let Totals::Diagram(record) = &mut self.totals else { return Swept::Finished };
        while self.effort.ticks < until {
            let Some(ticks) = record.build_step() else { return Swept::Finished };
            self.effort.ticks += ticks;
        }
        Swept::Paused
    }

    /// Returns the number of solutions, once the sweep is finished.
    pub fn count(&self) -> &BigUint {
        &self.total
    }

    /// Returns the nodes of the diagram and its root, once the sweep is finished.
    pub fn into_diagram(self) -> (Builder, u32) {
        match self.totals {
            Totals::Diagram(record) if self.total != BigUint::ZERO => (record.builder, record.nodes[0]),
            _ => (Builder::default(), BOTTOM),
        }
    }

    /// Returns the cheapest solutions, once the sweep is finished.
    pub fn into_cheapest(self) -> Vec<Vec<OptionId>> {
        if let Totals::LeastCosts(costs) = self.totals { costs.solutions() } else { Vec::new() }
    }

    pub fn effort(&self) -> Effort {
        self.effort
    }

    /// The most states in a layer, and the most bits in a key.
    pub fn widest(&self) -> (usize, u32) {
        (self.sizes.iter().copied().max().unwrap_or(0), self.layout.widths.iter().copied().max().unwrap_or(0))
    }

    /// The ticks that are probably still to come. A layer is taken to have as many states for each bit of its frontier
    /// as the current one, and more if that number is still growing.
    pub fn ticks_left(&self) -> f64 {
        const SAMPLES: usize = 64;
        let (step, widths) = (self.step as usize, &self.layout.widths);
        if self.at_end() {
            return 5.0 * self.totals.bytes() as f64 + self.ticks_behind();
        }
        let entropy = |layer: usize, states: usize| (states as f64).ln() / f64::from(widths[layer.max(1) - 1].max(1));
        let now = if self.next.len() > self.states_before_step() {
            entropy(step + 1, self.next.len())
        } else {
            entropy(step, self.states_before_step())
        };
        let back = step.div_ceil(3);
        let slope = (now - entropy(step - back, self.sizes[step - back])).max(0.0) / back.max(1) as f64;
        let stride = (widths.len() - step).div_ceil(SAMPLES);
        let states_after = |later: usize| {
            let growth = slope * (later - step).min(back).min(widths.len() - later) as f64;
            ((now + growth).min(std::f64::consts::LN_2) * f64::from(widths[later])).exp() * stride as f64
        };
        let states = (self.states_before_step() - self.done) as f64
            + (step..widths.len()).step_by(stride).map(states_after).sum::<f64>();
        let per_state = (self.effort.nodes * (TICKS_PER_TRY + 10)) as f64 / (self.states + 1) as f64;
        let layer = states / (widths.len() - step) as f64;
        // Blocks are quicker than single steps, which slow down once a layer has left the cache.
        let misses = match layer {
            _ if self.is_long() && self.suits_blocks(layer as usize) => 0.3,
            2e5.. => 3.0,
            _ => 1.0,
        };
        let recording = match self.totals {
            Totals::Counts => 1.0,
            Totals::Diagram(_) => 3.0,
            Totals::LeastCosts(_) => 1.0 + self.layer.limbs() as f64 / 10.0,
        };
        // A layer that outgrows memory goes on in pieces, and each piece may lead to nearly all later states again.
        // That happens at several steps, and the widest layer is about twice the mean.
        let pieces = (2.0 * layer * (3 * self.layer.bytes_per_state()) as f64 / self.memory as f64).max(1.0).powi(2);
        let per_state = (per_state.min(500.0) + 2.0 * TICKS_PER_STATE as f64) * misses * recording;
        states * per_state * pieces + self.ticks_behind()
    }

    /// Whether the order is far longer than it is wide, so that a step touches little of the frontier, as blocks need.
    fn is_long(&self) -> bool {
        self.layout.widths.len() > 2 * self.layout.widths.iter().copied().max().unwrap_or(0) as usize
    }

    /// The factor by which `ticks_left` may well be too low. Little is known of layers that are wider than any so far,
    /// or of a short order, whose layers grow several times with each step: with less, it takes the lead on queens.
    pub fn error_factor(&self) -> f64 {
        let (behind, ahead) =
            self.layout.widths.split_at(self.sizes.len().saturating_sub(1).min(self.layout.widths.len()));
        let widest = |widths: &[u32]| f64::from(widths.iter().copied().max().unwrap_or(0) + 1);
        let least = if self.is_long() { 2.0 } else { 8.0 };
        least * (widest(ahead) / widest(behind)).max(1.0).powi(3)
    }

    /// The ticks that the states left behind will take, if each takes as many as a state that went ahead.
    fn ticks_behind(&self) -> f64 {
        let growth = |(step, rest): &(u32, Layer)| {
            self.sizes[*step as usize] as f64 / (self.sizes[*step as usize].saturating_sub(rest.len()).max(1)) as f64
        };
        (self.earlier_ticks + self.effort.ticks) as f64 * (self.behind.iter().map(growth).product::<f64>() - 1.0)
    }
}
