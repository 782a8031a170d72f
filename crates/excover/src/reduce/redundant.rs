//! Finding bounds that other bounds imply.

use std::collections::hash_map::Entry;
use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};

use super::FREE;
use super::propagate::Propagator;
use crate::Bounds;
use crate::problem::matrix::{Matrix, NO_COLOR};

/// Loosens `bounds` without admitting a new solution. Returns whether an upper bound above one was lifted.
pub(super) fn relax(matrix: &Matrix, state: &Propagator<'_>, bounds: &mut [Bounds]) -> bool {
    drop_twins(state, bounds);
    let mut relaxed = false;
    for item in 0..bounds.len() {
        if (2..Bounds::UNLIMITED).contains(&bounds[item].max) && is_capped_by_another(matrix, state, bounds, item) {
            bounds[item].max = Bounds::UNLIMITED;
            relaxed = true;
        }
    }
    relaxed
}

/// Frees each item that has the same bounds, options and colours as an earlier one.
fn drop_twins(state: &Propagator<'_>, bounds: &mut [Bounds]) {
    let mut first_with: FxHashMap<(Bounds, u64), u32> = FxHashMap::default();
    for (bounds, item) in bounds.iter_mut().zip(0..).filter(|(bounds, _)| **bounds != FREE) {
        let mut hasher = FxHasher::default();
        state.column(item).for_each(|(option, color)| hasher.write_u64(u64::from(option) << 32 | u64::from(color)));
        match first_with.entry((*bounds, hasher.finish())) {
            Entry::Occupied(first) if state.column(*first.get()).eq(state.column(item)) => *bounds = FREE,
            Entry::Occupied(_) => {}
            Entry::Vacant(slot) => drop(slot.insert(item)),
        }
    }
}

/// Whether all options of `item` lie in another item that takes no more of them.
fn is_capped_by_another(matrix: &Matrix, state: &Propagator<'_>, bounds: &[Bounds], item: usize) -> bool {
    /// Enough for the usual case, an item that counts all options, and it keeps the time linear.
    const TRIES: usize = 4;
    let mut options = state.column(item as u32).map(|(option, _)| option);
    let Some(first) = options.next() else { return false };
    let stricter = matrix.options[first].iter().filter(|entry| {
        entry.item as usize != item && entry.color == NO_COLOR && bounds[entry.item as usize].max <= bounds[item].max
    });
    stricter.take(TRIES).any(|other| options.clone().all(|option| state.gives_no_color(option, other.item)))
}
