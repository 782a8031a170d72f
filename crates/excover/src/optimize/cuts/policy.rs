//! Where cuts are worth their rows.
//!
//! A split raises the bound and doubles the work, and a round of cuts raises it and slows every later iteration. So a
//! node gets rounds for as long as each gains a good part of what a split does. Where they don't, as in most set covers
//! and auctions, they are tried at ever fewer nodes.

use crate::optimize::program::Cut;
use crate::reduce::Propagator;

/// A round must gain this share of what a split does, and more the denser its cuts are: a third for tilings, whose cuts
/// have 2% of the options, and all of it for auctions and set covers, whose cuts have 10%.
const SHARE_OF_SPLIT: f64 = 0.1;
const SHARE_PER_DENSITY: f64 = 9.0;
/// It must also close this share of the node's gap, and a node gets at most this many.
const SHARE_OF_GAP: f64 = 0.02;
const MAX_ROUNDS: u32 = 20;
/// The moving averages give the latest gain this weight.
const LATEST_WEIGHT: f64 = 0.125;

/// The rounds of cuts that one node has had.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::optimize) struct Rounds {
    count: u32,
    /// The bound before the latest round.
    bound: i128,
    is_over: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::optimize) struct CutPolicy {
    /// Moving averages of what a round and a split have raised the bound by, in fine units.
    pub round_gain: f64,
    pub split_gain: f64,
    /// The share of the live options that a cut of the latest round had.
    pub density: f64,
    /// The nodes that have gone without cuts since the last try, and how many must before the next.
    skipped: u32,
    pause: u32,
}

impl CutPolicy {
    pub fn least_gain(&self) -> f64 {
        (SHARE_OF_SPLIT + SHARE_PER_DENSITY * self.density) * self.split_gain
    }

    pub fn note_cuts(&mut self, cuts: &[Cut], domain: &Propagator) {
        if !cuts.is_empty() {
            let terms: usize = cuts.iter().map(|cut| cut.terms.len()).sum();
            self.density = terms as f64 / cuts.len() as f64 / domain.live_count().max(1) as f64;
        }
    }

    pub fn note_split(&mut self, gain: f64) {
        let weight = if self.split_gain == 0.0 { 1.0 } else { LATEST_WEIGHT };
        self.split_gain += weight * (gain - self.split_gain);
    }

    /// Notes the bound that a node's relaxation now has, and says whether another round is worthwhile.
    pub fn go_on(&mut self, rounds: &mut Rounds, bound: i128, gap: f64) -> bool {
        let gain = bound.saturating_sub(std::mem::replace(&mut rounds.bound, bound)) as f64;
        let is_worthwhile = if rounds.is_over {
            false
        } else if rounds.count > 0 {
            self.round_gain += LATEST_WEIGHT * (gain - self.round_gain);
            gain > self.least_gain().max(SHARE_OF_GAP * gap) && rounds.count < MAX_ROUNDS
        } else if self.round_gain > self.least_gain() {
            self.pause = 0;
            gap > self.split_gain
        } else if self.skipped > self.pause {
            self.skipped = 0;
            self.pause = self.pause.saturating_mul(2).saturating_add(4);
            true
        } else {
            self.skipped += 1;
            false
        };
        rounds.count += u32::from(is_worthwhile);
        rounds.is_over = !is_worthwhile;
        is_worthwhile
    }
}
