//! Searching nodes, a short step at a time: solve the relaxation, fix options by their reduced costs, and branch.
//!
//! A *prover* searches nodes of the one tree that covers all solutions. A *diver* looks for good solutions in nodes of
//! its own, which may be given up.

use std::sync::Arc;

use super::STEP_TICKS;
use super::branching::{self, Pseudocosts, SplitCandidate, score};
use super::node::{NodeSplit, OpenNode};
use super::program::Proof;
use super::root::Root;
use super::scaling::Refiner;
use super::shared::Context;
use super::simplex::{Ending, ProbeStart, Simplex};
use crate::reduce::{Fate, Propagator};
use crate::search::Effort;

/// Strong branching tries at most this many splits, for this many iterations on each side. More of either gives a
/// smaller tree, but dearer nodes.
const PROBED_SPLITS: usize = 10;
const PROBE_ITERATIONS: u32 = 30;
/// Strong branching ends early when this many splits in a row are no better than the best.
const LOOK_AHEAD: usize = 5;
/// A split that was tried this often is judged by its pseudocosts, as in reliability branching.
const RELIABLE: u32 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum WorkerRole {
    /// Chooses the splits that raise the bound most.
    #[default]
    Prover,
    /// Says yes to the heaviest pair of items, or to the heaviest option, depth first.
    Diver { pairs: bool },
}

/// A split, with what is known of its answers no and yes.
#[derive(Clone, Copy)]
struct RatedSplit {
    split: NodeSplit,
    gains: [f64; 2],
    bounds: [i128; 2],
}

/// Strong branching under way.
struct Probing {
    probe_start: Option<ProbeStart>,
    /// The splits that are still to be tried, the next one last.
    untried: Vec<SplitCandidate>,
    best: Option<RatedSplit>,
    since_best: usize,
}

enum Phase {
    /// The relaxation has been solved since iteration `since`. With `cutoff`, a high objective ends that early.
    Solving {
        since: u64,
        cutoff: bool,
    },
    Probing(Probing),
}

/// The node that a worker is searching, and how far it has come. A step that closes the node returns none.
type ActiveNode = (OpenNode, Phase);

#[derive(Default)]
pub(super) struct NodeWorker {
    pub role: WorkerRole,
    domain: Propagator,
    /// The length of the domain's trail that holds for the whole tree, and the limit that its fixings were made for.
    base_length: usize,
    base_limit: i128,
    pub simplex: Simplex,
    current: Option<ActiveNode>,
    /// The nodes that this worker will search itself, the next one last.
    stack: Vec<OpenNode>,
    proof: Proof,
    refiner: Refiner,
    pseudocosts: Pseudocosts,
    nodes: u64,
    /// How many nodes this worker has closed.
    pub leaves: u64,
}

impl NodeWorker {
    pub fn new(role: WorkerRole, root: &Root) -> Self {
        let (mut domain, mut simplex) = (root.domain.clone(), root.simplex.clone());
        domain.ticks = 0;
        simplex.ticks = 0;
        simplex.iterations = 0;
        Self { role, base_length: domain.trail().len(), base_limit: i128::MAX, domain, simplex, ..Self::default() }
    }

    pub fn effort(&self) -> Effort {
        Effort { ticks: self.domain.ticks + self.simplex.ticks, nodes: self.nodes }
    }

    /// Adds ticks for work that was done on this worker's behalf.
    pub fn charge(&mut self, ticks: u64) {
        self.domain.ticks += ticks;
    }

    /// The open nodes that this worker holds.
    pub fn open(&self) -> impl Iterator<Item = &OpenNode> {
        self.stack.iter().chain(self.current.as_ref().map(|(node, _)| node))
    }

    pub fn is_idle(&self) -> bool {
        self.open().next().is_none()
    }

    /// Replaces all of the worker's nodes with this one.
    pub fn assign(&mut self, node: OpenNode) {
        self.current = None;
        self.stack = vec![node];
    }

    pub fn step(&mut self, root: &Root, context: Context<'_>) {
        self.domain.ticks += 1000;
        let limit = context.limit();
        let next = match self.current.take() {
            Some((node, _)) if node.bound > limit => None,
            Some((node, Phase::Solving { since, cutoff })) => self.solve(node, since, cutoff, context),
            Some((node, Phase::Probing(probing))) => self.probe(node, probing, context),
            None => self.stack.pop().filter(|node| node.bound <= limit).and_then(|node| self.jump(node, root, context)),
        };
        self.leaves += u64::from(next.is_none());
        self.current = next;
    }

    fn jump(&mut self, node: OpenNode, root: &Root, context: Context<'_>) -> Option<ActiveNode> {
        self.domain.undo(self.base_length);
        let limit = context.limit();
        if limit < self.base_limit {
            self.domain.ticks += 3 * root.proof.reduced.len() as u64;
            self.domain.decide(root.proof.fixings(limit))?;
            self.base_length = self.domain.trail().len();
            self.base_limit = limit;
        }
        self.domain.decide(node.start.iter().copied())?;
        for (split, yes) in node.answers() {
            split.answer(yes, context.model, &mut self.domain)?;
        }
        self.simplex.jump(&self.domain, node.basis.as_deref().or(root.basis.as_ref()).expect("the root is solved"));
        Some(self.begin(node))
    }

    fn begin(&mut self, node: OpenNode) -> ActiveNode {
        self.nodes += 1;
        self.refiner = Refiner::default();
        (node, Phase::Solving { since: self.simplex.iterations, cutoff: true })
    }

    fn solve(&mut self, mut node: OpenNode, since: u64, cutoff: bool, context: Context<'_>) -> Option<ActiveNode> {
        let objective = if cutoff { self.simplex.cutoff(context.limit()) } else { f64::INFINITY };
        let ending = self.simplex.solve(STEP_TICKS, objective, context.control);
        if ending == Ending::Paused && self.simplex.iterations - since < self.simplex.iteration_limit() {
            return Some((node, Phase::Solving { since, cutoff }));
        }
        self.simplex.prove(ending, &self.domain, &mut self.proof)?;
        node.bound = node.bound.max(self.proof.bound);
        if ending == Ending::Cutoff {
            return Some((node, Phase::Solving { since, cutoff: false }));
        }
        let support = self.simplex.support();
        context.offer_if_whole(&support);
        let limit = context.limit();
        if node.bound > limit {
            return None;
        }
        self.domain.decide(self.proof.fixings(limit))?;
        if self.domain.live_count() == 0 {
            context.incumbents.offer(self.domain.kept());
            return None;
        }
        let (shortfall, gap) = (self.simplex.shortfall(self.proof.bound), limit.saturating_sub(self.proof.bound));
        self.simplex.descend(&self.domain);
        if let Some(scale) = self.refiner.next_scale(shortfall, gap as f64, &context.model.costs) {
            self.simplex.refine(scale, &self.domain);
            return Some((node, Phase::Solving { since: self.simplex.iterations, cutoff: true }));
        }
        if ending == Ending::Optimal && !self.allows(&support) && self.simplex.iterations > since {
            return Some((node, Phase::Solving { since: self.simplex.iterations, cutoff }));
        }
        self.choose(node, &support, context)
    }

    /// Whether the node still allows the relaxed solution that has these options above zero.
    fn allows(&self, support: &[(u32, f64)]) -> bool {
        let domain = &self.domain;
        let is_taken = |&&(option, value): &&(u32, f64)| domain.fate(option) == Fate::Taken && value > 0.999;
        support.iter().all(|&(option, _)| domain.fate(option) != Fate::Dropped)
            && support.iter().filter(is_taken).count() == domain.kept_count() - domain.live_count()
    }

    fn choose(&mut self, node: OpenNode, support: &[(u32, f64)], context: Context<'_>) -> Option<ActiveNode> {
        let mut candidates = branching::options(support, &self.domain);
        self.domain.ticks += 50 * support.len() as u64;
        if self.role != (WorkerRole::Diver { pairs: false }) {
            let (pairs, work) = branching::pairs(&candidates, context.model);
            self.domain.ticks += 60 * work as u64 + 200 * pairs.len() as u64;
            if !pairs.is_empty() {
                candidates = pairs;
            }
        }
        let unrated = |split| RatedSplit { split, gains: [1.0, 0.0], bounds: [node.bound; 2] };
        if self.role != WorkerRole::Prover || candidates.len() < 2 {
            let heaviest = candidates.iter().max_by(|a, b| a.value.total_cmp(&b.value)).map(|best| best.split);
            let split = heaviest.or_else(|| branching::fallback(support, context.model, &self.domain));
            return self.branch(&node, unrated(split.expect("some option is live")), context);
        }
        let mut ranked: Vec<_> =
            candidates.into_iter().map(|own| (score(self.pseudocosts.expected(own)), own)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (known, unknown): (Vec<SplitCandidate>, Vec<SplitCandidate>) =
            ranked.into_iter().map(|(_, own)| own).partition(|own| self.pseudocosts.trials(own.split) >= RELIABLE);
        let best = known.first().map(|&own| RatedSplit { gains: self.pseudocosts.expected(own), ..unrated(own.split) });
        let untried = unknown.into_iter().take(PROBED_SPLITS).rev().collect();
        Some((node, Phase::Probing(Probing { probe_start: None, untried, best, since_best: 0 })))
    }

    /// Tries both answers to one more split, or branches on the best.
    fn probe(&mut self, mut node: OpenNode, mut probing: Probing, context: Context<'_>) -> Option<ActiveNode> {
        let Some(&candidate) = probing.untried.last().filter(|_| probing.since_best < LOOK_AHEAD) else {
            return self.branch(&node, probing.best.expect("there were candidates"), context);
        };
        probing.probe_start = probing.probe_start.or_else(|| self.simplex.probe_start(context.control));
        let Some(probe_start) = &probing.probe_start else { return Some((node, Phase::Probing(probing))) };
        probing.untried.pop();
        let (limit, mark, before) = (context.limit(), self.domain.trail().len(), self.proof.bound);
        let mut proof = Proof::default();
        let bounds = [false, true].map(|yes| {
            let bound = candidate.split.answer(yes, context.model, &mut self.domain).and_then(|()| {
                let ending = self.simplex.probe(&self.domain, PROBE_ITERATIONS, self.simplex.cutoff(limit));
                let feasible = self.simplex.prove(ending, &self.domain, &mut proof);
                self.simplex.return_to(probe_start);
                feasible.map(|()| proof.bound)
            });
            self.domain.undo(mark);
            bound.unwrap_or(i128::MAX)
        });
        let gains = bounds.map(|bound| bound.min(limit).saturating_sub(before).max(0) as f64);
        let choice = RatedSplit { split: candidate.split, gains, bounds };
        node.bound = node.bound.max(bounds[0].min(bounds[1]));
        if !bounds.contains(&i128::MAX) {
            self.pseudocosts.record(candidate, gains, context.worker_bytes);
        }
        if bounds.iter().any(|&bound| bound > limit || bound == i128::MAX) {
            return self.branch(&node, choice, context);
        }
        probing.since_best += 1;
        if probing.best.is_none_or(|best| score(gains) > score(best.gains)) {
            probing.best = Some(choice);
            probing.since_best = 0;
        }
        Some((node, Phase::Probing(probing)))
    }

    /// Goes on with the child that gains less, unless the tree has a far better node, and leaves the other to wait.
    fn branch(&mut self, node: &OpenNode, choice: RatedSplit, context: Context<'_>) -> Option<ActiveNode> {
        let (limit, yes) = (context.limit(), choice.gains[1] <= choice.gains[0]);
        let [mut near, mut far] = [yes, !yes].map(|yes| node.child(choice.split, yes, choice.bounds[usize::from(yes)]));
        let yes = yes != (near.bound > limit);
        if near.bound > limit {
            std::mem::swap(&mut near, &mut far);
        }
        if far.bound <= limit {
            let basis = Arc::new(self.simplex.basis());
            far.basis = Some(basis.clone());
            let mut queue = context.queue();
            if self.role != WorkerRole::Prover || queue.room <= context.incumbents.bytes() as isize {
                // Bases on a deep stack take memory in the square of the rows. A node without one starts at the root's.
                far.basis = far.basis.filter(|basis| self.stack.len() * basis.bytes() <= context.worker_bytes);
                self.stack.push(far);
            } else {
                queue.push(far);
                let lowest = queue.waiting.peek().map_or(near.bound, |best| best.bound);
                if context.incumbents.is_full() && near.bound - lowest > limit.saturating_sub(lowest) / 4 {
                    near.basis = Some(basis);
                    queue.push(near);
                    return None;
                }
            }
        }
        if near.bound > limit {
            return None;
        }
        choice.split.answer(yes, context.model, &mut self.domain)?;
        self.simplex.descend(&self.domain);
        Some(self.begin(near))
    }
}
