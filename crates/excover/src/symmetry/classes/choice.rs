//! Where a node of the tree branches, and when it is a leaf.
//!
//! A large group is broken down first, by orbits that few of a solution's options lie in, since each of those is one
//! more image to test. A small group can gain only a few times, and branching where the search would not could lose far
//! more. So it branches only where the search might have, or else merely bans options.

use super::Node;
use crate::symmetry::SMALL_ORDER;
use crate::symmetry::split::knob;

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
        let (mut candidates, mut least_width, mut keys) = (Vec::new(), f64::INFINITY, Vec::new());
        for item in (0..state.matrix().item_count() as u32).filter(|&item| state.need(item) > 0) {
            let width = f64::from(state.size(item) + 1 - state.need(item)) * f64::from(weights[item as usize]);
            least_width = least_width.min(width);
            keys.clear();
            keys.extend(state.live_options(item).map(|own| u64::from(!orbits.size(own)) << 32 | u64::from(orbits.least(own))));
            keys.sort_unstable();
            keys.dedup();
            let size = |key: &u64| !(key >> 32) as u32;
            if size(&keys[0]) > 1 {
                let options = f64::from(state.size(item));
                candidates.push(Candidate {
                    item,
                    largest: keys[0] as u32,
                    smallest: keys[keys.len() - 1] as u32,
                    orbits: keys.len() as f64,
                    small_orbits: keys.iter().filter(|&key| size(key) < size(&keys[0])).count(),
                    gain: options / keys.len() as f64,
                    spread: keys.iter().map(size).map(f64::from).sum::<f64>() / options,
                    width,
                    is_once: state.binding_bounds(item) == Some((1, 1)),
                });
            }
        }
        state.ticks += 4 * state.matrix().size() + 20 * state.live_count() as u64;
        (candidates, least_width)
    }

    /// What to do with this node. The search branches where the options of an item times its weight are fewest.
    pub fn choose(&mut self, weights: &[u32]) -> Choice {
        if self.stretch().group.is_trivial() {
            return Choice::Leaf(None);
        }
        let (candidates, least_width) = self.candidates(weights);
        let least = |score: &dyn Fn(&Candidate) -> Option<f64>| {
            let scored = candidates.iter().filter_map(|candidate| Some((score(candidate)?, *candidate)));
            scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
        };
        let branch = |option: u32, orbits: f64| Choice::Branch(option, (1.5 / orbits).min(0.9));
        if self.stretch().group.order > SMALL_ORDER.into() || knob("NOSMALL", 0.0) > 0.0 {
            return match least(&|own| Some(own.orbits * own.spread)) {
                Some(best) => branch(best.largest, best.orbits),
                None => self.any_moved_option().map_or(Choice::Leaf(None), |option| branch(option, 3.0)),
            };
        }
        let only_bans = |own: &Candidate| own.is_once && own.spread == 1.0;
        let score = |own: &Candidate| {
            let is_safe = only_bans(own) || own.width / own.gain <= knob("SAFE", 2.0) * least_width;
            is_safe.then(|| own.width / own.gain.powf(knob("GP", 3.0)) / own.spread.powf(knob("SP", 1.0)))
        };
        match least(&score) {
            None => Choice::Leaf(None),
            Some(best) if !only_bans(&best) => branch(best.largest, best.orbits),
            // The small orbits go first, so that the others have one weight.
            Some(best) if (1..=knob("PEEL", 8.0) as usize).contains(&best.small_orbits) => branch(best.smallest, 3.0 * best.orbits),
            Some(best) => Choice::Leaf(Some(best.item)),
        }
    }

    /// A live option of the largest orbit, unless all are fixed.
    fn any_moved_option(&mut self) -> Option<u32> {
        let (state, orbits) = (&self.state, &mut self.stretches.last_mut().expect("the root has a stretch").orbits);
        let live = (0..self.action.option_count() as u32).filter(|&option| state.is_live(option));
        live.map(|option| (orbits.size(option), option)).max().filter(|best| best.0 > 1).map(|best| best.1)
    }
}
