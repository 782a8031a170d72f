//! Good solutions early, from *dives*: short depth-first searches of parts of the problem that look promising.
//!
//! | Dive | Searches |
//! |---|---|
//! | Aspiration | The solutions that cost no more than the bound, or a step more |
//! | Core | The options of least reduced cost |
//! | RENS, relaxation enforced neighbourhood search | With amounts, what is left once the relaxed counts are rounded down |
//! | RINS, relaxation induced neighbourhood search | What is left where the best solution and the relaxation agree |
//! | LNS, large neighbourhood search | A connected region of the best solution |

use std::collections::VecDeque;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;

use super::node::OpenNode;
use super::root::Root;
use super::shared::Context;
use super::simplex::WHOLE;
use super::worker::{NodeWorker, WorkerRole};
use crate::reduce::Restriction;

/// A dive is given up after this many dead ends, since a fresh dive elsewhere is then the better use of the time.
const MAX_LEAVES: u64 = 10;
const MAX_LEAVES_WITHOUT_SOLUTION: u64 = 30;
/// This many dives have a target. A third found nothing more on ward rosters.
const ASPIRATIONS: u32 = 2;
/// The first core has this many options for each that the relaxed solution uses. With 10, that of `sppnw04` has no
/// solution.
const CORE_PER_USED_OPTION: usize = 20;
/// With amounts, one dive in this many is RENS, which is the same each time but for the cost to beat. It comes first,
/// since a plain dive fills the knapsacks of a large assignment until the last jobs fit nowhere.
const RENS_ONE_IN: u32 = 8;
/// The heuristic has half as much time as the proof while it finds solutions. After `n` dives that found none it has `n
/// + 2` times less, down to this many times less.
const MAX_WEIGHT: u64 = 16;

pub(super) struct PrimalHeuristic {
    pub worker: NodeWorker,
    /// Whether the worker has been made for the present root.
    has_root: bool,
    /// Its ticks, where those count for more that follow dives which found nothing.
    pub weighted_ticks: u64,
    rng: ChaCha8Rng,
    is_first: bool,
    /// The dive under way looks for solutions up to this fine cost, and ends when the worker has closed this many
    /// nodes.
    target: i128,
    max_leaves: u64,
    /// How many dives have had a target.
    aspirations: u32,
    /// The dives begun, and those since the last that found a solution.
    pub dives: u32,
    pub failures: u32,
    /// The incumbents' improvements when this dive began.
    improvements: u64,
    /// The share of the best solution that an LNS dive sets free, and whether the current dive is of that kind.
    freed_share: f64,
    is_lns: bool,
}

impl PrimalHeuristic {
    /// Only the first thread makes the dives that are the same for every seed.
    pub fn new(seed: u64, is_first: bool) -> Self {
        let (worker, rng) = (NodeWorker::default(), ChaCha8Rng::seed_from_u64(seed));
        Self {
            worker,
            rng,
            has_root: false,
            weighted_ticks: 0,
            is_first,
            target: i128::MAX,
            aspirations: 0,
            max_leaves: 0,
            dives: 0,
            failures: 0,
            improvements: 0,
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
        self.worker.is_idle() || self.worker.leaves >= self.max_leaves
    }

    /// Whether the first dive without a target is still to end. If that is RENS and finds nothing, the next one counts too.
    pub fn is_on_first_dive(&self, root: &Root, context: Context<'_>) -> bool {
        let plain_dives = self.dives - self.aspirations;
        if !self.is_first || plain_dives > 2 {
            return false;
        }
        let last = 1 + u32::from(root.domain.has_amounts() && context.incumbents.len() == 0);
        plain_dives < last || plain_dives == last && self.target == i128::MAX && !self.is_between_dives()
    }

    pub fn step(&mut self, root: &Root, context: Context<'_>) {
        if !std::mem::replace(&mut self.has_root, true) {
            self.worker = NodeWorker::new(WorkerRole::Diver, root);
        }
        let before = self.worker.effort().ticks;
        if self.is_between_dives() {
            self.begin_dive(root, context)
        } else {
            self.worker.step(root, Context { target: self.target, ..context })
        }
        let weight = MAX_WEIGHT.min(2 + u64::from(self.failures));
        self.weighted_ticks += weight * (self.worker.effort().ticks - before);
    }

    fn begin_dive(&mut self, root: &Root, context: Context<'_>) {
        let improvements = context.incumbents.improvements();
        let best = context.incumbents.best_options().map(|options| context.model.digits.counts(&options));
        self.failures = if improvements > self.improvements { 0 } else { self.failures + 1 };
        if self.is_lns {
            // The region grows after a dive that finished and shrinks after one that didn't, towards what a dive can
            // finish.
            self.freed_share = (self.freed_share * if self.worker.is_idle() { 1.15 } else { 0.85 }).clamp(0.001, 0.9);
        }
        self.improvements = improvements;
        self.target = self.next_target(root, context).unwrap_or(i128::MAX);
        let leaves = if self.target < i128::MAX || best.is_some() { MAX_LEAVES } else { MAX_LEAVES_WITHOUT_SOLUTION };
        self.max_leaves = self.worker.leaves + leaves;
        let kind = (self.dives - self.aspirations) % 4;
        self.is_lns = self.target == i128::MAX && best.is_some() && kind > 1;
        let decisions = match best {
            _ if self.target < i128::MAX => {
                self.aspirations += 1;
                root.proof.fixings(self.target).collect()
            }
            _ if root.domain.has_amounts() && (self.dives - self.aspirations).is_multiple_of(RENS_ONE_IN) => rens(root),
            Some(best) if self.is_lns => self.lns(&best, root, context),
            Some(best) if kind == 1 => self.rins(&best, root),
            _ => self.core(root),
        };
        self.worker.charge(40 * (root.proof.reduced.len() + decisions.len()) as u64);
        self.worker.assign(OpenNode::new(decisions, root.bound));
        self.dives += 1;
    }

    /// Where splits hardly raise the bound, the best solution often costs no more than the bound, rounded up. So the
    /// first dives aim at that cost and the next, where the reduced costs leave few options and a wrong turn shows at
    /// once.
    fn next_target(&self, root: &Root, context: Context<'_>) -> Option<i128> {
        let (costs, step) = (&context.model.costs, context.model.costs.one_step());
        let least = costs.fine_at_most(costs.units_at_least(root.bound));
        let target = least.saturating_add(i128::from(self.aspirations) * step as i128);
        let is_due = self.is_first && self.dives == self.aspirations && self.aspirations < ASPIRATIONS;
        (is_due && root.is_flat(context.model) && target < context.limit()).then_some(target)
    }

    /// Bans all but the options of least reduced cost, and after the first time takes one that the relaxation uses.
    fn core(&mut self, root: &Root) -> Vec<Restriction> {
        let size = (CORE_PER_USED_OPTION * root.support.len() + 100) << (self.failures % 6);
        let mut options = root.proof.reduced.clone();
        let mut decisions = Vec::new();
        if size < options.len() {
            let (_, _, rest) = options.select_nth_unstable_by_key(size, |&(option, reduced)| (reduced, option));
            decisions
                .extend(rest.iter().map(|&(option, _)| Restriction::at_most(option, root.domain.range(option)[0])));
        }
        if (self.dives > self.aspirations + 1 || !self.is_first) && !root.support.is_empty() {
            let (option, value) = root.support[self.rng.random_range(0..root.support.len())];
            decisions.push(Restriction::at_least(option, (value - WHOLE).ceil() as u32));
        }
        decisions
    }

    /// Takes the options of the best solution that have a high value in the relaxed solution.
    fn rins(&mut self, best: &[(u32, u32)], root: &Root) -> Vec<Restriction> {
        let least = self.rng.random_range(0.2..1.0);
        let agreed = |&(option, value): &(u32, f64)| {
            let (_, count) = best[best.binary_search_by_key(&option, |own| own.0).ok()?];
            (value >= least).then(|| Restriction::at_least(option, count.min((value - least) as u32 + 1)))
        };
        root.support.iter().filter_map(agreed).collect()
    }

    /// Takes the options of the best solution, but for a region that is connected by options of low reduced cost.
    fn lns(&mut self, best: &[(u32, u32)], root: &Root, context: Context<'_>) -> Vec<Restriction> {
        let matrix = &context.model.matrix;
        let mut holders = vec![Vec::new(); matrix.item_count()];
        best.iter().for_each(|&(option, _)| matrix.items(option).for_each(|item| holders[item as usize].push(option)));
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
        // An option that no better solution has is set free too, and so is one that only makes up for the others.
        let gap = context.limit().saturating_sub(root.proof.bound);
        let stays = |&&(option, _): &&(u32, u32)| {
            !freed.contains(&option) && reduced(option) <= gap && !root.simplex.program.is_slack(option, &root.domain)
        };
        best.iter().filter(stays).map(|&(option, count)| Restriction::at_least(option, count)).collect()
    }
}

/// Takes each option as often as the relaxed solution does, rounded down.
fn rens(root: &Root) -> Vec<Restriction> {
    root.support.iter().map(|&(option, value)| Restriction::at_least(option, (value + WHOLE) as u32)).collect()
}
