//! Good solutions early, from *dives*: short depth-first searches of parts of the problem that look promising.
//!
//! | Dive | Searches |
//! |---|---|
//! | Core | The options of least reduced cost |
//! | RINS, relaxation induced neighbourhood search | What is left where the best solution and the relaxation agree |
//! | LNS, large neighbourhood search | A connected region of the best solution |

use std::collections::VecDeque;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;

use super::node::OpenNode;
use super::root::Root;
use super::shared::Context;
use super::worker::{NodeWorker, WorkerRole};
use crate::{Decision, OptionId};

/// A dive is given up after this many dead ends, since a fresh dive elsewhere is then the better use of the time.
const MAX_LEAVES: u64 = 10;
/// The heuristic has as much time as the proof while it finds solutions. After `n` dives that found none it has `n + 1` times
/// less, down to this many times less.
const MAX_WEIGHT: u64 = 16;

pub(super) struct PrimalHeuristic {
    pub worker: NodeWorker,
    /// Whether the worker has been made for the present root.
    has_root: bool,
    /// Its ticks, where those count for more that follow dives which found nothing.
    pub weighted_ticks: u64,
    rng: ChaCha8Rng,
    /// The dives begun, and those since the last that found a solution.
    pub dives: u32,
    pub failures: u32,
    /// The worker's leaves and the incumbents' improvements when this dive began.
    start: (u64, u64),
    /// The share of the best solution that an LNS dive sets free, and whether the current dive is of that kind.
    freed_share: f64,
    is_lns: bool,
}

impl PrimalHeuristic {
    pub fn new(seed: u64) -> Self {
        let (worker, rng) = (NodeWorker::default(), ChaCha8Rng::seed_from_u64(seed));
        Self {
            worker,
            rng,
            has_root: false,
            weighted_ticks: 0,
            dives: 0,
            failures: 0,
            start: (0, 0),
            freed_share: 0.4,
            is_lns: false,
        }
    }

    /// Drops the dive under way and the effort so far, since the root has changed.
    pub fn forget_root(&mut self) {
        self.worker = NodeWorker::default();
        self.has_root = false;
        self.weighted_ticks = 0;
    }

    pub fn is_between_dives(&self) -> bool {
        self.worker.is_idle() || self.worker.leaves >= self.start.0 + MAX_LEAVES
    }

    pub fn step(&mut self, root: &Root, context: Context<'_>) {
        if !std::mem::replace(&mut self.has_root, true) {
            self.worker = NodeWorker::new(WorkerRole::Diver, root);
        }
        let before = self.worker.effort().ticks;
        if self.is_between_dives() {
            self.begin_dive(root, context)
        } else {
            self.worker.step(root, context)
        }
        let weight = MAX_WEIGHT.min(1 + u64::from(self.failures));
        self.weighted_ticks += weight * (self.worker.effort().ticks - before);
    }

    fn begin_dive(&mut self, root: &Root, context: Context<'_>) {
        let (improvements, best) = (context.incumbents.improvements(), context.incumbents.best_options());
        self.failures = if improvements > self.start.1 { 0 } else { self.failures + 1 };
        if self.is_lns {
            // The region grows after a dive that finished and shrinks after one that didn't, towards what a dive can
            // finish.
            self.freed_share = (self.freed_share * if self.worker.is_idle() { 1.15 } else { 0.85 }).clamp(0.001, 0.9);
        }
        self.start = (self.worker.leaves, improvements);
        self.is_lns = best.is_some() && self.dives % 4 > 1;
        let decisions = match best {
            Some(best) if self.is_lns => self.lns(&best, root, context),
            Some(best) if self.dives % 4 == 1 => self.rins(&best, root),
            _ => self.core(root),
        };
        self.worker.charge(40 * (root.proof.reduced.len() + decisions.len()) as u64);
        self.worker.assign(OpenNode::new(decisions, root.bound));
        self.dives += 1;
    }

    /// Bans all but the options of least reduced cost, and after the first time takes one that the relaxation uses.
    fn core(&mut self, root: &Root) -> Vec<Decision> {
        let size = (10 * root.support.len() + 100) << (self.failures % 6);
        let mut options = root.proof.reduced.clone();
        let mut decisions = Vec::new();
        if size < options.len() {
            let (_, _, rest) = options.select_nth_unstable_by_key(size, |&(option, reduced)| (reduced, option));
            decisions.extend(rest.iter().map(|&(option, _)| Decision::Ban(OptionId(option))));
        }
        if self.dives > 1 && !root.support.is_empty() {
            let (option, _) = root.support[self.rng.random_range(0..root.support.len())];
            decisions.push(Decision::Take(OptionId(option)));
        }
        decisions
    }

    /// Takes the options of the best solution that have a high value in the relaxed solution.
    fn rins(&mut self, best: &[OptionId], root: &Root) -> Vec<Decision> {
        let least = self.rng.random_range(0.2..1.0);
        let heavy = root.support.iter().filter(|&&(_, value)| value >= least).map(|&(option, _)| OptionId(option));
        heavy.filter(|option| best.binary_search(option).is_ok()).map(Decision::Take).collect()
    }

    /// Takes the options of the best solution, but for a region that is connected by options of low reduced cost.
    fn lns(&mut self, best: &[OptionId], root: &Root, context: Context<'_>) -> Vec<Decision> {
        let matrix = &context.model.matrix;
        let mut holders = vec![Vec::new(); matrix.item_count()];
        best.iter().for_each(|option| matrix.items(option.0).for_each(|item| holders[item as usize].push(option.0)));
        let reduced = |option: u32| root.reduced_cost(option).unwrap_or(i128::MAX);
        let wanted = ((self.freed_share * best.len() as f64) as usize + 2).min(best.len());
        let (mut freed, mut queue, mut work) = (FxHashSet::default(), VecDeque::new(), 0);
        while freed.len() < wanted {
            let option = queue.pop_front().unwrap_or_else(|| best[self.rng.random_range(0..best.len())].0);
            if !freed.insert(option) {
                continue;
            }
            for _ in 0..2 {
                let entries = &matrix.options[option];
                let item = entries[self.rng.random_range(0..entries.len())].item;
                let column = root.domain.whole_column(item);
                if column.is_empty() {
                    continue;
                }
                let drawn = (0..16).map(|_| column[self.rng.random_range(0..column.len())].0);
                let rivals = drawn.filter(|&rival| rival != option);
                let Some(rival) = rivals.min_by_key(|&rival| reduced(rival)) else { continue };
                for own in matrix.items(rival).map(|item| &holders[item as usize]).filter(|own| !own.is_empty()) {
                    queue.push_back(own[self.rng.random_range(0..own.len())]);
                }
                work += 2000;
            }
        }
        self.worker.charge(work + 50 * holders.len() as u64);
        // An option that no better solution has is set free too.
        let gap = context.limit().saturating_sub(root.proof.bound);
        let stays = |option: &&OptionId| !freed.contains(&option.0) && reduced(option.0) <= gap;
        best.iter().filter(stays).copied().map(Decision::Take).collect()
    }
}
