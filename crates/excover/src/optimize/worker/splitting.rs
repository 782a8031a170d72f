//! Choosing the split of a node. A diver takes the heaviest option. A prover goes by pseudocosts where it has learnt
//! them, and else by *strong branching*, which probes both answers with a few iterations.

use super::{ActiveNode, NodeWorker, Phase, WorkerRole};
use crate::optimize::branching::{self, SplitCandidate, mean_gain};
use crate::optimize::certificate::{Lagrangian, Purpose};
use crate::optimize::node::{NodeSplit, OpenNode};
use crate::optimize::program::ProvedBound;
use crate::optimize::shared::Context;
use crate::optimize::simplex::Ending;

/// Strong branching tries at most this many splits. More give a smaller tree, but dearer nodes.
const PROBED_SPLITS: usize = 10;
/// It ends early when this many splits in a row are no better than the best.
const LOOK_AHEAD: usize = 5;
/// A split that was tried this often is judged by its pseudocosts, as in reliability branching.
const RELIABLE: u32 = 2;
/// Where pairs have gained less than options, they are still looked for at one node in this many.
const PAIRS_ONE_IN: u64 = 32;
/// Splits at fractional values may narrow a wide range by one at a time. So below this depth, one split in this many
/// halves a range, which keeps the depth logarithmic in the repeats.
const HALVING_DEPTH: u32 = 64;
const HALVING_ONE_IN: u32 = 4;

/// A split, with what is known of its answers no and yes.
#[derive(Clone, Copy)]
pub(super) struct RatedSplit {
    pub split: NodeSplit,
    pub gains: [f64; 2],
    pub bounds: [i128; 2],
}

/// For each answer, the dual values that its probe ended with. Turning them into a bound costs as much as a few
/// iterations, so that is done only for the split that is chosen.
type ProbedDuals = [Option<Vec<f64>>; 2];

/// Strong branching under way.
pub(super) struct Probing {
    has_started: bool,
    /// The splits that are still to be tried, the next one last.
    untried: Vec<SplitCandidate>,
    best: Option<(RatedSplit, ProbedDuals)>,
    since_best: usize,
}

impl NodeWorker {
    pub(super) fn choose(
        &mut self,
        node: OpenNode,
        support: &[(u32, f64)],
        context: Context<'_>,
    ) -> Option<ActiveNode> {
        let mut candidates = branching::options(support, &self.domain);
        let is_slack = |own: &SplitCandidate| matches!(own.split, NodeSplit::Option(option, _) if self.simplex.program.is_slack(option, &self.domain));
        if self.role == WorkerRole::Diver && self.domain.has_repeats() && !candidates.iter().all(is_slack) {
            candidates.retain(|own| !is_slack(own));
        }
        self.domain.ticks += 30 * support.len() as u64;
        let unrated = |split| RatedSplit { split, gains: [1.0, 0.0], bounds: [node.bound; 2] };
        let is_deep = node.depth >= HALVING_DEPTH && node.depth.is_multiple_of(HALVING_ONE_IN);
        if is_deep
            && self.domain.has_repeats()
            && let Some((split, yes)) = branching::halving(support, &self.domain)
        {
            return self.branch(&node, RatedSplit { gains: [yes, !yes].map(f64::from), ..unrated(split) }, context);
        }
        if self.role == WorkerRole::Diver || candidates.len() < 2 {
            let heaviest = candidates.iter().max_by(|a, b| a.value.total_cmp(&b.value)).map(|best| best.split);
            let split = heaviest.or_else(|| branching::fallback(support, context.model, &self.domain));
            return self.branch(&node, unrated(split.expect("some option is live")), context);
        }
        if context.pseudocosts().favor_pairs() || self.nodes.is_multiple_of(PAIRS_ONE_IN) {
            let (pairs, work) = branching::pairs(&candidates, context.model);
            self.domain.ticks += 60 * work as u64 + 100 * pairs.len() as u64;
            candidates.extend(pairs);
        }
        self.domain.ticks += 150 * candidates.len() as u64;
        let pseudocosts = context.pseudocosts();
        let rate = |own: SplitCandidate| (mean_gain(pseudocosts.expected(own)), own);
        let (known, mut unknown): (Vec<_>, Vec<_>) =
            candidates.into_iter().map(rate).partition(|(_, own)| pseudocosts.trials(own.split) >= RELIABLE);
        let best = known.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
        let best =
            best.map(|(_, own)| (RatedSplit { gains: pseudocosts.expected(own), ..unrated(own.split) }, [None, None]));
        drop(pseudocosts);
        unknown.sort_by(|a, b| b.0.total_cmp(&a.0));
        let untried = unknown.into_iter().take(PROBED_SPLITS).rev().map(|(_, own)| own).collect();
        Some((node, Phase::Probing(Probing { has_started: false, untried, best, since_best: 0 })))
    }

    /// Tries both answers to one more split, or branches on the best.
    pub(super) fn probe(
        &mut self,
        mut node: OpenNode,
        mut probing: Probing,
        context: Context<'_>,
    ) -> Option<ActiveNode> {
        let Some(&candidate) = probing.untried.last().filter(|_| probing.since_best < LOOK_AHEAD) else {
            let (best, duals) = probing.best.expect("there were candidates");
            self.cut_policy.note_split(mean_gain(best.gains));
            let best = self.with_bounds(best, &duals, context);
            return self.branch(&node, best, context);
        };
        if !probing.has_started && self.simplex.start_probing(&self.domain, context.control).is_none() {
            return Some((node, Phase::Probing(probing)));
        }
        probing.has_started = true;
        probing.untried.pop();
        let to_beat = probing.best.as_ref().map_or(-1.0, |(best, _)| mean_gain(best.gains));
        let (choice, duals) = self.rate(candidate, node.bound, to_beat, context);
        // A certificate has only the split that is chosen.
        if node.ticket.is_none() {
            node.bound = node.bound.max(choice.bounds[0].min(choice.bounds[1]));
        }
        if !choice.bounds.contains(&i128::MAX) {
            context.pseudocosts().record(candidate, choice.gains, context.worker_bytes);
        }
        let limit = context.limit();
        if choice.bounds.iter().any(|&bound| bound > limit || bound == i128::MAX) {
            return self.branch(&node, choice, context);
        }
        probing.since_best += 1;
        if probing.best.is_none() || mean_gain(choice.gains) > to_beat {
            probing.best = Some((choice, duals));
            probing.since_best = 0;
        }
        Some((node, Phase::Probing(probing)))
    }

    /// Probes both answers. An answer gets a bound above the node's `bound` only if it seems to have no solution that
    /// is wanted.
    fn rate(
        &mut self,
        candidate: SplitCandidate,
        bound: i128,
        to_beat: f64,
        context: Context<'_>,
    ) -> (RatedSplit, ProbedDuals) {
        let (limit, mark) = (context.limit(), self.domain.trail().len());
        let gap = limit.saturating_sub(self.proof.bound).max(0) as f64;
        let mut choice = RatedSplit { split: candidate.split, gains: [gap; 2], bounds: [bound; 2] };
        let (mut duals, [no, yes]) = ([None, None], context.pseudocosts().expected(candidate));
        // The smaller gain comes first, since it may show that the split can't be the best.
        for yes in [yes < no, yes >= no] {
            let side = usize::from(yes);
            if candidate.split.answer(yes, context.model, &mut self.domain).is_none() {
                choice.bounds[side] = i128::MAX;
            } else {
                let ending = self.simplex.probe(&self.domain, self.simplex.cutoff(limit));
                choice.gains[side] = self.simplex.probe_gain().max(0.0).min(gap);
                if matches!(ending, Ending::Infeasible | Ending::Cutoff) {
                    let mut proof = ProvedBound::default();
                    let feasible = self.simplex.prove(ending, &self.domain, &mut proof);
                    choice.bounds[side] = feasible.map_or(i128::MAX, |()| proof.bound);
                    let purpose = feasible.map_or(Purpose::Refutation, |()| Purpose::Bound);
                    self.probed
                        .extend(context.certificate.map(|_| (candidate.split, yes, Lagrangian::new(&proof, purpose))));
                } else if mean_gain(choice.gains) > to_beat {
                    duals[side] = Some(self.simplex.duals());
                }
                self.simplex.end_probe();
            }
            self.domain.undo(mark);
        }
        (choice, duals)
    }

    fn with_bounds(&mut self, mut choice: RatedSplit, duals: &ProbedDuals, context: Context<'_>) -> RatedSplit {
        let mark = self.domain.trail().len();
        for (yes, duals) in [false, true].into_iter().zip(duals) {
            if let Some(duals) = duals
                && choice.split.answer(yes, context.model, &mut self.domain).is_some()
            {
                self.simplex.prove_by(duals, &self.domain, &mut self.proof);
                choice.bounds[usize::from(yes)] = self.proof.bound;
                let lagrangian = |_| (choice.split, yes, Lagrangian::new(&self.proof, Purpose::Bound));
                self.probed.extend(context.certificate.map(lagrangian));
            }
            self.domain.undo(mark);
        }
        choice
    }
}
