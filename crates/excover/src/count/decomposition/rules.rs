//! Unit propagation on keys.
//!
//! If an item needs an option and all that it has left are of one class, the options that conflict with all of those are
//! banned. If it has none left, the state is dropped. Rules only remove what is in no solution, so any may be left out.
//! They keep impossible states from multiplying, and they make more states equal.

use super::layout::{Layout, NO_BIT};
use super::schedule::Schedule;
use crate::count::field::is_counter;

/// If a key has all bits of the condition, it gets the bans. With `None` for those, it has no solution.
pub(super) struct Rule {
    pub condition: Vec<u32>,
    pub bans: Option<Vec<u32>>,
    /// Whether it may apply to a key in which none of those bits is new.
    pub is_new: bool,
}

/// The rules of a layout, as many as can be found by looking at `budget` entries, and how many were looked at. The items
/// that are `changed` may have lost options since the last layer.
pub(super) fn rules(schedule: &Schedule, layout: &Layout, changed: &[u32], budget: u64) -> (Vec<Rule>, u64) {
    let demands = layout.demands.iter().filter(|demand| !demand.is_counter());
    let mut needs: Vec<_> = demands.map(|own| (own.item, own.range.clone(), Some(own.need.first_bit()))).collect();
    let mut untouched: Vec<u32> = layout.bans.iter().flat_map(|&(option, _)| schedule.matrix.items(option)).collect();
    let mut looks = untouched.len() as u64 / 2;
    untouched.retain(|&item| {
        let bounds = schedule.matrix.bounds[item as usize];
        bounds.min == 1 && !is_counter(bounds)
    });
    untouched.sort_unstable();
    untouched.dedup();
    untouched.retain(|&item| layout.demands.iter().all(|demand| demand.item != item));
    needs.extend(untouched.into_iter().map(|item| (item, layout.scope.clone(), None)));

    let (mut rules, mut sizes) = (Vec::new(), vec![0; layout.bits as usize]);
    layout.bans.iter().for_each(|&(_, bit)| sizes[bit as usize] += 1);
    for (item, range, need) in needs {
        let members: Vec<(u32, u32)> =
            schedule.uses(item, &range).iter().map(|own| (own.0, layout.ban(own.0))).collect();
        let mut classes: Vec<u32> = members.iter().map(|&(_, bit)| bit).collect();
        classes.sort_unstable();
        classes.dedup();
        looks += members.len() as u64;
        let is_new = changed.binary_search(&item).is_ok();
        // Options without a ban are always left.
        let survivors = if classes.last() == Some(&NO_BIT) { &[NO_BIT][..] } else { &classes };
        if survivors != [NO_BIT] {
            rules.push(Rule { condition: classes.iter().copied().chain(need).collect(), bans: None, is_new });
        }
        for &survivor in survivors {
            if looks > budget {
                break;
            }
            let options = members.iter().filter(|&&(_, bit)| bit == survivor).map(|&(option, _)| option);
            let condition: Vec<u32> = classes.iter().copied().filter(|&bit| bit != survivor).chain(need).collect();
            let mut bans = common_rivals(schedule, layout, options, &sizes, &mut looks);
            bans.retain(|bit| !condition.contains(bit));
            if !bans.is_empty() {
                rules.push(Rule { is_new: is_new || condition.is_empty(), condition, bans: Some(bans) });
            }
        }
    }
    (rules, looks)
}

/// The classes whose options all conflict with all of these. `sizes` has the number of options in each class.
fn common_rivals(
    schedule: &Schedule,
    layout: &Layout,
    options: impl Iterator<Item = u32>,
    sizes: &[usize],
    looks: &mut u64,
) -> Vec<u32> {
    let mut common: Option<Vec<u32>> = None;
    for option in options {
        let mut rivals: Vec<u32> = schedule.rivals(option, &layout.scope).collect();
        *looks += 4 + rivals.len() as u64;
        rivals.retain(|rival| common.as_ref().is_none_or(|common| common.binary_search(rival).is_ok()));
        rivals.sort_unstable();
        rivals.dedup();
        if common.insert(rivals).is_empty() {
            break;
        }
    }
    let mut bits: Vec<u32> = common.into_iter().flatten().map(|rival| layout.ban(rival)).collect();
    bits.sort_unstable();
    let whole = bits.chunk_by(|one, other| one == other).filter(|own| sizes.get(own[0] as usize) == Some(&own.len()));
    whole.map(|own| own[0]).collect()
}
