//! What is added up along the edges, from the last layer back to the first.
//!
//! | Measure | A state's total | Over its moves | Over the two parts of a fork |
//! |---|---|---|---|
//! | Count | The number of its solutions | They are added | They are multiplied |
//! | Least costs | The costs of its cheapest few solutions | The least are kept | The least sums are kept |
//!
//! Either total is some words, which are all zero for a state without a solution.

use num_bigint::BigUint;

use super::pass::{Batch, Pass};
use super::transition::NO_OPTION;
use crate::bitset::{self, words_for};
use crate::count::from_limbs;
use crate::count::tasks::run_tasks;

/// Each thread adds up this many batches at a time. That takes long enough to repay starting it.
const BATCHES_PER_THREAD: usize = 64;
const EDGES_PER_THREAD: usize = 30_000;

#[derive(Clone, Debug)]
pub(crate) enum Measure {
    Count,
    /// The cost of each option, and how many solutions are wanted.
    LeastCosts(Vec<i128>, usize),
}

/// The totals of a layer's states.
#[derive(Default)]
pub(super) struct Totals {
    words: Vec<u64>,
    /// The words of a state, and the most bits that they use.
    width: usize,
    bits: usize,
    /// Where the pass that they were made from is kept, if it is.
    pub source: Option<usize>,
}

impl Totals {
    #[inline(always)]
    fn of(&self, state: usize) -> &[u64] {
        &self.words[state * self.width..][..self.width]
    }

    pub fn is_zero(&self, state: usize) -> bool {
        bitset::is_empty(self.of(state))
    }

    pub fn count(&self, state: usize) -> BigUint {
        from_limbs(self.of(state))
    }

    /// A state's costs, the least first.
    #[inline(always)]
    pub fn costs(&self, state: usize) -> impl Iterator<Item = i128> {
        self.of(state).as_chunks().0.iter().take_while(|&&words| words != [0; 2]).map(decode)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }
}

/// A cost is stored as its distance below the largest `i128`, which no sum of costs reaches. Zero then stands for none.
fn encode(cost: i128) -> [u64; 2] {
    let distance = i128::MAX.wrapping_sub(cost);
    [distance as u64, (distance >> 64) as u64]
}

fn decode(&[low, high]: &[u64; 2]) -> i128 {
    i128::MAX.wrapping_sub(i128::from(high) << 64 | i128::from(low))
}

impl Measure {
    /// The totals of states that have nothing left to decide.
    pub(super) fn ends(&self, states: usize) -> Totals {
        let total = match self {
            Self::Count => vec![1],
            Self::LeastCosts(..) => encode(0).to_vec(),
        };
        Totals { words: total.repeat(states), width: total.len(), bits: 1, source: None }
    }

    pub(super) fn cost(&self, option: u32) -> i128 {
        match self {
            Self::LeastCosts(costs, _) if option != NO_OPTION => costs[option as usize],
            _ => 0,
        }
    }

    /// About what adding up an edge costs, if counts are short.
    pub(super) fn ticks_per_edge(&self) -> u64 {
        match self {
            Self::Count => 8,
            Self::LeastCosts(_, places) => 4 + 8 * *places as u64,
        }
    }
}

/// The totals of a pass's sources, while they are added up from those of its targets.
pub(super) struct Addition {
    pub pass: Pass,
    pub targets: Totals,
    pub sums: Totals,
    batches_done: usize,
}

impl Addition {
    pub fn new(measure: &Measure, pass: Pass, targets: Totals) -> Self {
        let factor_bits = pass.factor.as_ref().map_or(0, |factor| factor.bits);
        let width = match measure {
            Measure::Count => words_for(targets.bits + factor_bits + pass.options.len().max(1).ilog2() as usize + 1),
            Measure::LeastCosts(_, places) => 2 * places,
        };
        Self { pass, targets, sums: Totals { width, ..Totals::default() }, batches_done: 0 }
    }

    /// The memory of its totals, once they are all there.
    pub fn bytes(&self) -> usize {
        self.targets.bytes().saturating_add(self.pass.sources().saturating_mul(8 * self.sums.width))
    }

    pub fn is_finished(&self) -> bool {
        self.batches_done == self.pass.batches.len()
    }

    /// Adds up some batches, and returns the ticks that took.
    pub fn advance(&mut self, measure: &Measure, threads: usize) -> u64 {
        let (pass, targets, width) = (&self.pass, &self.targets, self.sums.width);
        if self.sums.words.is_empty() {
            self.sums.words = vec![0; pass.sources() * width];
        }
        let threads = (pass.edge_count * width / EDGES_PER_THREAD).clamp(1, threads);
        let wanted = if threads == 1 { 1 } else { BATCHES_PER_THREAD.div_ceil(width) * threads };
        let batches = &self.pass.batches[self.batches_done..];
        let mut rest = &mut self.sums.words[batches[0].states.start * width..];
        let mut tasks = Vec::new();
        for batch in batches.iter().take(wanted) {
            tasks.extend(rest.split_off_mut(..batch.states.len() * width).map(|sums| (batch, sums, 0)));
        }
        run_tasks(&mut tasks, threads, |(batch, sums, bits)| *bits = add_batch(measure, pass, batch, targets, sums));
        let edges: usize = tasks.iter().flat_map(|task| &task.0.edges).map(Vec::len).sum();
        self.sums.bits = tasks.iter().map(|task| task.2).fold(self.sums.bits, usize::max);
        self.batches_done += tasks.len();
        let rows = pass.factor.as_ref().map_or(1, |factor| factor.width.min(targets.width));
        300 + edges as u64 * (measure.ticks_per_edge() + (3 * width * rows) as u64)
    }
}

/// Fills in the totals of a batch's states, and returns the most bits that one uses.
fn add_batch(measure: &Measure, pass: &Pass, batch: &Batch, targets: &Totals, sums: &mut [u64]) -> usize {
    let width = sums.len() / batch.states.len();
    for (edges, offset) in batch.edges.iter().zip(&pass.offsets) {
        for edge in edges {
            let (source, target) = (usize::from(edge.source), offset + edge.target as usize);
            let (sum, state) = (&mut sums[source * width..][..width], batch.states.start + source);
            match (measure, &pass.factor) {
                (Measure::Count, None) => add_multiple(sum, targets.of(target), 1),
                (Measure::Count, Some(factor)) => {
                    for (place, &digit) in factor.of(state).iter().enumerate().take(width) {
                        add_multiple(&mut sum[place..], targets.of(target), digit);
                    }
                }
                (Measure::LeastCosts(..), None) => {
                    keep_least(sum, targets.costs(target), measure.cost(pass.options[usize::from(edge.way)]));
                }
                (Measure::LeastCosts(..), Some(factor)) => {
                    factor.costs(state).for_each(|first| keep_least(sum, targets.costs(target), first));
                }
            }
        }
    }
    let mut used = vec![0; width];
    sums.chunks_exact(width).for_each(|sum| bitset::unite(&mut used, sum));
    used.iter().rposition(|&word| word != 0).map_or(0, |top| 64 * top + used[top].ilog2() as usize + 1)
}

/// Adds a multiple of a number. The result must fit.
#[inline(always)]
fn add_multiple(sum: &mut [u64], number: &[u64], multiple: u64) {
    let mut carry = 0;
    for (place, digit) in sum.iter_mut().enumerate() {
        let wide =
            u128::from(*digit) + u128::from(number.get(place).copied().unwrap_or(0)) * u128::from(multiple) + carry;
        *digit = wide as u64;
        carry = wide >> 64;
    }
    debug_assert_eq!(carry, 0);
}

/// Merges ascending costs, each with `extra` added, into the least costs so far.
#[inline(always)]
fn keep_least(least: &mut [u64], costs: impl Iterator<Item = i128>, extra: i128) {
    let mut rest = least.as_chunks_mut().0;
    for cost in costs.map(|cost| cost + extra) {
        let Some(place) = rest.iter().position(|other| cost < decode(other)) else { return };
        if place + 1 < rest.len() {
            rest[place..].rotate_right(1);
        }
        rest[place] = encode(cost);
        rest = &mut rest[place + 1..];
    }
}

/// The options of the solution of this rank, given the totals of the first layer and all passes with their targets' totals.
pub(super) fn solution(measure: &Measure, first: &Totals, passes: &[(Pass, Totals)], rank: usize) -> Vec<u32> {
    let (mut options, mut open) = (Vec::new(), vec![(first, 0, rank)]);
    while let Some((totals, state, rank)) = open.pop() {
        let Some((pass, targets)) = totals.source.map(|source| &passes[source]) else { continue };
        let batch = &pass.batches[pass.batches.partition_point(|batch| batch.states.end <= state)];
        let firsts: Vec<i128> = pass.factor.as_ref().map_or(vec![0], |factor| factor.costs(state).collect());
        // The ways that may be among the cheapest, in one order whatever the rank, so that no two ranks pick the same.
        let mut ways = Vec::new();
        for (edges, offset) in batch.edges.iter().zip(&pass.offsets) {
            for edge in edges.iter().filter(|edge| batch.states.start + usize::from(edge.source) == state) {
                let (option, target) = (pass.options[usize::from(edge.way)], offset + edge.target as usize);
                for (first_rank, first) in firsts.iter().enumerate() {
                    for (own_rank, cost) in targets.costs(target).enumerate().take((rank + 1) / (first_rank + 1)) {
                        let way = (first + cost + measure.cost(option), option, target, first_rank, own_rank);
                        ways.insert(ways.partition_point(|other: &(i128, _, _, _, _)| other.0 <= way.0), way);
                        ways.truncate(rank + 1);
                    }
                }
            }
        }
        let (_, option, target, first_rank, own_rank) = ways[rank];
        options.extend(Some(option).filter(|&option| option != NO_OPTION));
        open.push((targets, target, own_rank));
        open.extend(pass.factor.as_ref().map(|factor| (factor, state, first_rank)));
    }
    options
}
