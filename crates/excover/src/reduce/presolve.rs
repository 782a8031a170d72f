//! Rules beyond forced moves: they drop options that are in no solution, and bounds that other bounds imply.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};

use super::{FREE, Propagator, Reason};
use crate::problem::matrix::NO_COLOR;
use crate::{Bounds, Decision, OptionId};

/// The case of look-ahead that needs no tables. If every option of an exact item also has a second item that takes only
/// one option, the second item's other options are dropped. The first item then implies the second.
///
/// Returns for each item whether it is implied in this way, or `None` if no solution is left.
pub(crate) fn drop_rivals_of_contained_items(state: &mut Propagator, colored: &[bool]) -> Option<Vec<bool>> {
    // The passes and the entries looked at are capped, so that the time stays linear in the matrix.
    const PASSES: usize = 8;
    const LOOKS_PER_ENTRY: i64 = 30;
    let matrix = state.matrix().clone();
    let mut looks_left = LOOKS_PER_ENTRY * matrix.size() as i64;
    let mut implied = vec![false; matrix.item_count()];
    // For each item, the last option that was seen to have it.
    let mut seen = vec![u32::MAX; matrix.item_count()];
    for _ in 0..PASSES {
        let live = state.live_count();
        for item in 0..matrix.item_count() as u32 {
            if matrix.bounds[item as usize] != Bounds::ONCE || implied[item as usize] || looks_left < 0 {
                continue;
            }
            let mut options = state.live_options(item);
            let Some(first) = options.next() else { continue };
            let takes_one = |other: usize| matrix.bounds[other].max == 1 && !colored[other] && !implied[other];
            let mut shared: Vec<u32> =
                matrix.items(first).filter(|&other| other != item && takes_one(other as usize)).collect();
            for option in options {
                matrix.items(option).for_each(|own| seen[own as usize] = option);
                looks_left -= matrix.items(option).len() as i64;
                shared.retain(|&other| seen[other as usize] == option);
                if shared.is_empty() {
                    break;
                }
            }
            for other in shared {
                let rivals = state.live_options(other).filter(|&option| !matrix.has(option, item));
                let bans: Vec<_> = rivals.map(|option| Decision::Ban(OptionId(option))).collect();
                state.assign(bans, Reason::Presolved)?;
                state.propagate()?;
                implied[other as usize] = true;
            }
        }
        if state.live_count() == live {
            break;
        }
    }
    Some(implied)
}

/// Frees each item that has the same bounds, options, colours and amounts as an earlier one. Returns those items.
pub(super) fn free_twins(state: &Propagator, bounds: &mut [Bounds]) -> Vec<u32> {
    let mut first_with: FxHashMap<(Bounds, u64), u32> = FxHashMap::default();
    let mut twins = Vec::new();
    for (bounds, item) in bounds.iter_mut().zip(0..).filter(|(bounds, _)| **bounds != FREE) {
        let mut hasher = FxHasher::default();
        state.column(item).for_each(|(option, color)| hasher.write_u64(u64::from(option) << 32 | u64::from(color)));
        if state.has_amounts() {
            state.amounts(item).for_each(|(_, amount)| hasher.write_u32(amount));
        }
        let first = *first_with.entry((*bounds, hasher.finish())).or_insert(item);
        if first != item && state.column(first).eq(state.column(item)) && state.amounts(first).eq(state.amounts(item)) {
            *bounds = FREE;
            twins.push(item);
        }
    }
    twins
}

/// Lifts each upper bound above one that another item implies, which spares the search counting. Returns those items.
pub(super) fn lift_implied_bounds(state: &Propagator, bounds: &mut [Bounds]) -> Vec<u32> {
    let mut lifted = Vec::new();
    for item in 0..bounds.len() {
        if (2..Bounds::UNLIMITED).contains(&bounds[item].max) && is_capped_by_another(state, bounds, item) {
            bounds[item].max = Bounds::UNLIMITED;
            lifted.push(item as u32);
        }
    }
    lifted
}

/// Whether all options of `item` lie in another item, which they would overfill before they passed the bound of this one.
fn is_capped_by_another(state: &Propagator, bounds: &[Bounds], item: usize) -> bool {
    /// Enough for the usual case, an item that counts all options, and it keeps the time linear.
    const TRIES: usize = 4;
    let options = state.live_options(item as u32);
    let Some(first) = options.clone().next() else { return false };
    let amount = |option: u32, item: u32| match state.has_amounts() {
        true => state.matrix().options[option].iter().find(|entry| entry.item == item).map_or(0, |own| own.amount()),
        false => 1,
    };
    let fills_sooner = |option: u32, other: u32| {
        let (too_many, room) = (u64::from(bounds[item].max) + 1, u64::from(bounds[other as usize].max));
        too_many * u64::from(amount(option, other)) > room * u64::from(amount(option, item as u32))
    };
    let stricter = state.matrix().options[first].iter().filter(|entry| {
        let is_limited = entry.color() == NO_COLOR && bounds[entry.item as usize].max != Bounds::UNLIMITED;
        entry.item as usize != item && is_limited && fills_sooner(first, entry.item)
    });
    let has = |option: u32, other: u32| state.whole_column(other).binary_search(&(option, NO_COLOR)).is_ok();
    stricter
        .take(TRIES)
        .any(|other| options.clone().all(|option| has(option, other.item) && fills_sooner(option, other.item)))
}
