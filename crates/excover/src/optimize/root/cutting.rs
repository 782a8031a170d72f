//! The root's rounds of cuts. They go on while a round raises the bound about as much as a split would, which a few
//! probes tell. If all of them together have gained little, the cuts are taken out again.

use super::Root;
use crate::optimize::branching::{self, SplitCandidate, mean_gain};
use crate::optimize::model::Model;
use crate::optimize::shared::Context;
use crate::optimize::simplex::Basis;

/// This bounds the time of rounds whose gain can't be set against that of a split, as when only colours clash.
const MAX_ROUNDS: usize = 100;
/// The gain of a round is the mean over this many, since one round often only moves to another solution of the same
/// cost.
const RECENT_ROUNDS: usize = 3;
/// The cuts stay if they have gained as much as this many splits. They also stay if the root is flat, for the sake of
/// the dives.
const LEAST_SPLITS: f64 = 2.0;
/// A split in a knapsack mostly moves the fraction to another option, so a tree gains less than its first splits
/// promise. With amounts a round needs only this share of the usual gain, and cuts that are sparser than this density
/// stay for less gain in proportion. Generalised assignment then takes a third of the time, and the dense cuts of a
/// multi-dimensional knapsack, which double its time, are still taken out.
const SHARE_WITH_AMOUNTS: f64 = 0.05;
const DENSE: f64 = 0.3;
/// The gain of a split is the best of this many.
const PROBED_SPLITS: usize = 4;

#[derive(Default)]
pub(super) struct RootRounds {
    /// The bound before each round, and the basis before the first.
    bounds: Vec<i128>,
    uncut: Option<Basis>,
    pub is_over: bool,
}

impl Root {
    /// Changes the cuts of a relaxation that is solved, if that is worthwhile. Returns whether it did.
    pub(super) fn cut(&mut self, context: Context<'_>) -> bool {
        if self.rounds.is_over {
            return false;
        }
        if self.is_worth_a_round(context) {
            let cuts = self.separator.separate(&self.support, context.model, &self.simplex, &self.domain);
            self.cut_policy.note_cuts(&cuts, &self.domain);
            if !cuts.is_empty() {
                self.rounds.uncut.get_or_insert_with(|| self.simplex.basis());
                self.rounds.bounds.push(self.proof.bound);
                self.simplex.change_cuts(cuts, &self.domain);
                return true;
            }
        }
        self.rounds.is_over = true;
        let Some(uncut) = self.rounds.uncut.take() else { return false };
        let gain = self.proof.bound.saturating_sub(self.rounds.bounds[0]) as f64;
        let share = if context.model.weighted.is_empty() { 1.0 } else { (self.cut_policy.density / DENSE).min(1.0) };
        if gain >= share * LEAST_SPLITS * self.cut_policy.split_gain || self.is_flat(context.model) {
            return false;
        }
        self.simplex.go_back(&uncut, &self.domain);
        self.cut_policy.round_gain = 0.0;
        true
    }

    /// Whether a split raises the bound by well under a step of the costs, as in rosters with small whole costs.
    pub fn is_flat(&self, model: &Model) -> bool {
        self.cut_policy.split_gain < 0.3 * model.costs.one_step() && !self.simplex.is_partial
    }

    fn is_worth_a_round(&mut self, context: Context<'_>) -> bool {
        let count = self.rounds.bounds.len();
        if count == 0 {
            return true;
        }
        if count.is_power_of_two() && count != 2 {
            self.cut_policy.split_gain = self.split_gain(context);
        }
        let recent = count.min(RECENT_ROUNDS);
        let gain = self.proof.bound.saturating_sub(self.rounds.bounds[count - recent]) as f64 / recent as f64;
        self.cut_policy.round_gain = gain;
        let noticeable = 1e-3 * self.simplex.scaling.fine_per_rough.min(context.model.costs.one_step());
        let share = if context.model.weighted.is_empty() { 1.0 } else { SHARE_WITH_AMOUNTS };
        let is_gaining = gain > (share * self.cut_policy.least_gain()).max(noticeable);
        // Where splits gain nothing either, cuts still lead the dives to a solution.
        count < MAX_ROUNDS && (is_gaining || count < RECENT_ROUNDS && self.cut_policy.split_gain <= noticeable)
    }

    /// About how much a good split would raise the bound. It is zero if that can't be told.
    fn split_gain(&mut self, context: Context<'_>) -> f64 {
        let mut candidates = branching::options(&self.support, &self.domain);
        candidates.sort_by(|a, b| (a.value - 0.5).abs().total_cmp(&(b.value - 0.5).abs()));
        let can_probe = !candidates.is_empty() && !self.simplex.is_partial;
        if !can_probe || self.simplex.start_probing(&self.domain, context.control).is_none() {
            return 0.0;
        }
        let (mark, mut best) = (self.domain.trail().len(), 0.0);
        for SplitCandidate { split, .. } in candidates.into_iter().take(PROBED_SPLITS) {
            let mut gains = [0.0; 2];
            for yes in [false, true] {
                if split.answer(yes, context.model, &mut self.domain).is_some() {
                    self.simplex.probe(&self.domain, f64::INFINITY);
                    gains[usize::from(yes)] = self.simplex.probe_gain();
                    self.simplex.end_probe();
                }
                self.domain.undo(mark);
            }
            best = mean_gain(gains).max(best);
        }
        best
    }
}
