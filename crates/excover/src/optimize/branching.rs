//! Where to branch: the splits that cut off a relaxed solution, and what each is expected to gain.

use rustc_hash::{FxHashMap, FxHashSet};

use super::model::Model;
use super::node::NodeSplit;
use super::simplex::WHOLE;
use crate::problem::matrix::{Entry, NO_COLOR};
use crate::reduce::Propagator;

/// The search for pairs of items ends after this many entries, so that it stays cheap beside solving a node.
const MAX_WORK: usize = 100_000;

/// A split, and the weight that the relaxed solution gives to its answer yes.
#[derive(Clone, Copy, Debug)]
pub(super) struct SplitCandidate {
    pub split: NodeSplit,
    pub value: f64,
}

fn is_fraction(value: f64) -> bool {
    (WHOLE..1.0 - WHOLE).contains(&value)
}

/// The live options with fractional values.
pub(super) fn options(support: &[(u32, f64)], domain: &Propagator) -> Vec<SplitCandidate> {
    let candidate = |&(option, value): &(u32, f64)| {
        let ([least, most], whole) = (domain.range(option), value as u32);
        let (split, value) = (NodeSplit::Option(option, whole.saturating_add(1)), value - f64::from(whole));
        (is_fraction(value) && (least..most).contains(&whole)).then_some(SplitCandidate { split, value })
    };
    support.iter().filter_map(candidate).collect()
}

/// A split of the widest range among the `support` into halves, if one is wide, and the answer that the relaxed solution
/// gives.
pub(super) fn halving(support: &[(u32, f64)], domain: &Propagator) -> Option<(NodeSplit, bool)> {
    const WIDE: u32 = 16;
    let width = |option: u32| domain.range(option)[1] - domain.range(option)[0];
    let &(option, value) = support.iter().filter(|own| width(own.0) > WIDE).max_by_key(|own| width(own.0))?;
    let middle = domain.range(option)[1] - width(option) / 2;
    Some((NodeSplit::Option(option, middle), value >= middle.into()))
}

/// The pairs of an exact item and an entry such that some fractional `options` of the item have the entry and some
/// don't, so that either answer bans one. Of pairs that the same options have, one is given, and so it is of those that
/// ask for one colour. Also returns the entries that were looked at.
pub(super) fn pairs(options: &[SplitCandidate], model: &Model) -> (Vec<SplitCandidate>, usize) {
    let mut uses = Vec::new();
    for candidate in options {
        let NodeSplit::Option(option, _) = candidate.split else { continue };
        let exact = model.matrix.items(option).filter(|&item| model.is_exact(item) && !model.implied[item as usize]);
        uses.extend(exact.map(|item| (item, option, candidate.value)));
    }
    uses.sort_unstable_by_key(|&(item, option, _)| (item, option));
    // For each entry: its weight, and the number and a signature of the options that make that up.
    let mut sums: FxHashMap<Entry, (f64, usize, u64)> = FxHashMap::default();
    let (mut pairs, mut work, mut seen) = (Vec::new(), 0, FxHashSet::default());
    let signature = |number: u64| (number + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23);
    for column in uses.chunk_by(|a, b| a.0 == b.0) {
        for &(_, option, value) in column {
            for &second in model.matrix.options[option].iter().filter(|entry| !model.implied[entry.item as usize]) {
                let sum = sums.entry(second).or_default();
                *sum = (sum.0 + value, sum.1 + 1, sum.2.wrapping_add(signature(option.into())));
                work += 1;
            }
        }
        // The order of a hash table differs between machines.
        let mut partial: Vec<_> =
            sums.drain().filter(|&(_, (value, count, _))| count < column.len() && is_fraction(value)).collect();
        partial.sort_unstable_by_key(|&(second, _)| (second.item, second.code()));
        for (second, (value, _, of_options)) in partial {
            let of_color = signature(u64::from(second.color()) << 32 | u64::from(second.item));
            if model.is_certified && second.color() != NO_COLOR {
                continue;
            }
            if seen.insert(if second.color() == NO_COLOR { of_options } else { of_color }) {
                pairs.push(SplitCandidate { split: NodeSplit::Pair(column[0].0, second), value });
            }
        }
        if work > MAX_WORK {
            break;
        }
    }
    (pairs, work)
}

/// A live option to branch on when none is fractional: one whose colour clashes with another's, or else one that is
/// chosen, or else any.
pub(super) fn fallback(support: &[(u32, f64)], model: &Model, domain: &Propagator) -> Option<NodeSplit> {
    let chosen = || support.iter().map(|&(option, _)| option).filter(|&option| domain.is_live(option));
    let mut colors = FxHashMap::default();
    let clashes = |&option: &u32| {
        model.matrix.options[option].iter().filter(|entry| model.colored[entry.item as usize]).any(|entry| {
            colors.insert(entry.item, entry.color()).is_some_and(|before| before != entry.color() || before == NO_COLOR)
        })
    };
    let any = || domain.kept().find(|&option| domain.is_live(option));
    let option = chosen().find(clashes).or_else(|| chosen().next()).or_else(any)?;
    let ([least, most], value) =
        (domain.range(option), support.iter().find(|own| own.0 == option).map_or(0.0, |own| own.1));
    Some(NodeSplit::Option(option, (value.round() as u32).clamp(least + 1, most)))
}

/// For each split, how much its two answers have raised the bound for each unit of weight that they moved.
#[derive(Clone, Default)]
pub(super) struct Pseudocosts {
    gains: FxHashMap<NodeSplit, ([f64; 2], u32)>,
    /// The same for all options together, and for all pairs.
    all: [([f64; 2], u32); 2],
}

impl Pseudocosts {
    const MAX_SPLITS: usize = 1 << 20;
    /// This includes the slack of a hash table.
    const BYTES_PER_SPLIT: usize = 100;

    /// Notes the gains of the answers no and yes. It forgets all splits when they take more than `bytes`.
    pub fn record(&mut self, SplitCandidate { split, value }: SplitCandidate, gains: [f64; 2], bytes: usize) {
        if self.gains.len() >= Self::MAX_SPLITS.min(bytes / Self::BYTES_PER_SPLIT) {
            self.gains.clear();
        }
        for (sums, count) in [
            self.gains.entry(split.family()).or_default(),
            &mut self.all[usize::from(matches!(split, NodeSplit::Pair(..)))],
        ] {
            *sums = [sums[0] + gains[0] / value.max(0.01), sums[1] + gains[1] / (1.0 - value).max(0.01)];
            *count = count.saturating_add(1);
        }
    }

    /// How often the split has been tried.
    pub fn trials(&self, split: NodeSplit) -> u32 {
        self.gains.get(&split.family()).map_or(0, |&(_, count)| count)
    }

    /// Whether pairs have gained more than options, or have not been tried enough to tell.
    pub fn favor_pairs(&self) -> bool {
        const ENOUGH_TRIALS: u32 = 20;
        let [options, pairs] = self.all.map(|(sums, count)| mean_gain(sums) / f64::from(count.max(1)));
        self.all[1].1 < ENOUGH_TRIALS || pairs > options
    }

    /// The gains to expect of the answers no and yes.
    pub fn expected(&self, SplitCandidate { split, value }: SplitCandidate) -> [f64; 2] {
        let (sums, count) =
            self.gains.get(&split.family()).unwrap_or(&self.all[usize::from(matches!(split, NodeSplit::Pair(..)))]);
        if *count == 0 {
            // A kind of split that has never been tried comes first.
            return [1e30 * value, 1e30 * (1.0 - value)];
        }
        let mean = |sum: f64| (sum + 1.0) / f64::from(*count).max(1.0);
        [mean(sums[0]) * value, mean(sums[1]) * (1.0 - value)]
    }
}

/// What a split is worth: the geometric mean of its gains, so most when both answers raise the bound.
pub(super) fn mean_gain([no, yes]: [f64; 2]) -> f64 {
    let floor = 1e-3 * no.max(yes);
    (no.max(floor) * yes.max(floor)).sqrt()
}
