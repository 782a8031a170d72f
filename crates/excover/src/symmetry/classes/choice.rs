//! Where a node of the tree branches, and when it is a leaf.
//!
//! A large group is broken down first, by orbits that few of a solution's options lie in, since each of those is one
//! more image to test. A small group can gain only a few times, and branching where the search would not could lose far
//! more. So it branches only where the search might have, or else merely bans options.

use std::cmp::Reverse;

use super::Node;
use crate::symmetry::ways_to_go_on;

/// With a large group, an item's score is its orbits times this power of its spread. With the first power, the leagues of
/// ten teams meet each class some hundred times as often.
const SPREAD_POWER: i32 = 3;
/// With a small group, the search may be made to branch on an item with this many times the children of its own choice.
const SAFE_EXCESS: f64 = 2.0;
/// At most this many small orbits of an item get leaves of their own, so that the others can share one weight.
const MOST_SMALL_ORBITS: usize = 8;

/// What to do with a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Choice {
    /// Branch on this option's orbit. About this share of the node's work lies below the option.
    Branch(u32, f64),
    /// Search it as a leaf, perhaps with only one option of each orbit of this item.
    Leaf(Option<u32>),
}

/// An item that needs options, some of which the group moves.
#[derive(Clone, Copy)]
struct Candidate {
    item: u32,
    /// An option of its largest orbit, and of its smallest.
    largest: u32,
    smallest: u32,
    /// How many orbits its options lie in, how many of those are smaller than the largest, and the options for each.
    orbits: f64,
    small_orbits: usize,
    gain: f64,
    /// The options of those orbits for each of its own. It is 1 if the group keeps the item.
    spread: f64,
    /// How many children the search would have if it branched here, times the item's weight in the branching rule.
    width: f64,
    is_once: bool,
}

impl Node {
    /// The items that could be branched on, and the least width of any item that needs options.
    fn candidates(&mut self, weights: &[u32]) -> (Vec<Candidate>, f64) {
        let (state, orbits) = (&mut self.state, &mut self.stretches.last_mut().expect("the root has a stretch").orbits);
        let (mut candidates, mut least_width) = (Vec::new(), f64::INFINITY);
        let mut last_seen_by = vec![u32::MAX; self.action.option_count()];
        // The size and the least option of each orbit that an item meets.
        let mut met = Vec::new();
        for item in (0..state.matrix().item_count() as u32).filter(|&item| state.need(item) > 0) {
            let width = f64::from(ways_to_go_on(state, item)) * f64::from(weights[item as usize]);
            least_width = least_width.min(width);
            met.clear();
            for option in state.live_options(item) {
                let least = orbits.least(option);
                if std::mem::replace(&mut last_seen_by[least as usize], item) != item {
                    met.push((orbits.size(least), Reverse(least)));
                }
            }
            let Some((&smallest, &largest)) = met.iter().min().zip(met.iter().max()).filter(|ends| ends.1.0 > 1) else {
                continue;
            };
            let options = f64::from(state.size(item));
            candidates.push(Candidate {
                item,
                largest: largest.1.0,
                smallest: smallest.1.0,
                orbits: met.len() as f64,
                small_orbits: met.iter().filter(|orbit| orbit.0 < largest.0).count(),
                gain: options / met.len() as f64,
                spread: met.iter().map(|orbit| f64::from(orbit.0)).sum::<f64>() / options,
                width,
                is_once: state.binding_bounds(item) == Some((1, 1)),
            });
        }
        state.ticks += 12 * state.matrix().size() + 20 * state.live_count() as u64;
        (candidates, least_width)
    }

    /// What to do with this node. The search branches where the options of an item times its weight are fewest.
    pub fn choose(&mut self, weights: &[u32]) -> Choice {
        if let Some(option) = self.has_small_group().then(|| self.rare_tie()).flatten() {
            return Choice::Branch(option, 0.1);
        }
        if self.stretch().group.is_trivial() {
            return Choice::Leaf(None);
        }
        let (candidates, least_width) = self.candidates(weights);
        let least = |score: &dyn Fn(&Candidate) -> Option<f64>| {
            let scored = candidates.iter().filter_map(|candidate| Some((score(candidate)?, *candidate)));
            scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
        };
        let branch = |option: u32, orbits: f64| Choice::Branch(option, (1.5 / orbits).min(0.9));
        if !self.has_small_group() {
            return match least(&|own| Some(own.orbits * own.spread.powi(SPREAD_POWER))) {
                Some(best) => branch(best.largest, best.orbits),
                None => self.any_moved_option().map_or(Choice::Leaf(None), |option| branch(option, 3.0)),
            };
        }
        let only_bans = |own: &Candidate| own.is_once && own.spread == 1.0;
        let score = |own: &Candidate| {
            let excess = own.width / own.gain / least_width;
            let is_safe = only_bans(own) || excess <= SAFE_EXCESS;
            // Bans on a wide item tell late. Bans on an item's images gain less than those on the item itself.
            is_safe.then(|| excess.max(excess.sqrt().sqrt()) / own.gain / own.spread.sqrt())
        };
        match least(&score) {
            None => Choice::Leaf(None),
            Some(best) if !only_bans(&best) => branch(best.largest, best.orbits),
            Some(best) if (1..=MOST_SMALL_ORBITS).contains(&best.small_orbits) => {
                branch(best.smallest, 3.0 * best.orbits)
            }
            Some(best) => Choice::Leaf(Some(best.item)),
        }
    }

    /// A live option of the orbit with the first tie, if a solution is expected to have at most one such.
    ///
    /// Deciding rare ties costs little, and leaves a leaf that can be counted, which is several times as fast as listing
    /// it. Frequent ties would make a case of each subset, far from where the search would branch.
    fn rare_tie(&self) -> Option<u32> {
        let state = &self.state;
        let ties = self.steps[self.first_tie()?].orbit.iter().copied().filter(|&option| state.is_live(option));
        let share = |item: u32| f64::from(state.need(item)) / f64::from(state.size(item));
        let chance = |option: u32| state.matrix().items(option).map(share).fold(0.0, f64::max);
        (ties.clone().map(chance).sum::<f64>() <= 1.0).then(|| ties.min()).flatten()
    }

    /// A live option of the largest orbit, unless all are fixed.
    fn any_moved_option(&mut self) -> Option<u32> {
        let (state, orbits) = (&self.state, &mut self.stretches.last_mut().expect("the root has a stretch").orbits);
        let live = (0..self.action.option_count() as u32).filter(|&option| state.is_live(option));
        live.map(|option| (orbits.size(option), option)).max().filter(|best| best.0 > 1).map(|best| best.1)
    }
}
