//! Propagation with amounts, and with options that may be taken several times.
//!
//! Each option has a *range*, the fewest and the most times that it may still be taken. Each item is a knapsack. Its
//! upper bound lowers the ranges that no longer fit, at once. Its lower bound raises those that it can't do without,
//! when the item's turn in the queue comes.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{Fate, Propagator, Reason, Restriction};
use crate::Bounds;
use crate::problem::matrix::{Lists, Matrix, NO_COLOR};
use crate::reduce::sums::ReachableSums;

/// Two equations that contradict each other may narrow a range of a billion by one at a time. So one call of
/// `propagate` raises ranges only until it has narrowed this many, and leaves the rest to branching.
const MAX_NARROWINGS: usize = 2000;
/// The sums that an item's options can reach are worked out if it has no more room than this, which is four words.
const MAX_ROOM_FOR_SUMS: u32 = 255;

/// An option of an item, and its amount there.
#[derive(Clone, Copy, Default)]
struct Weight {
    option: u32,
    amount: u32,
    /// The amount times the repeats of the option.
    span: u64,
}

/// What never changes.
#[derive(Default)]
struct Tables {
    /// For each option, the most times that it may be taken.
    repeats: Vec<u32>,
    /// For each item, its uses without a colour, the largest span first.
    weights: Lists<Weight>,
    /// For each item, whether some amount is so large that a sum can step over its bounds.
    is_narrow: Vec<bool>,
}

impl Tables {
    fn new(matrix: &Matrix, repeats: Vec<u32>) -> Self {
        let plain = matrix.entries().filter(|(_, entry)| entry.color() == NO_COLOR);
        let weight = |option: u32, amount: u32| Weight {
            option,
            amount,
            span: u64::from(amount) * u64::from(repeats[option as usize]),
        };
        let uses = plain.map(|(option, entry)| (entry.item, weight(option, entry.amount())));
        let mut weights = Lists::grouped(matrix.item_count(), uses);
        let mut is_narrow = Vec::new();
        for (bounds, item) in matrix.bounds.iter().zip(0..) {
            let span = weights.span(item);
            let own = &mut weights.values_mut()[span.start as usize..span.end as usize];
            own.sort_by_key(|weight| Reverse(weight.span));
            is_narrow.push(bounds.min > 0 && own.iter().any(|weight| weight.amount - 1 > bounds.max - bounds.min));
        }
        Self { repeats, weights, is_narrow }
    }
}

/// The state that a propagator has only if there are amounts or repeats.
#[derive(Clone, Default)]
pub(super) struct Knapsacks {
    tables: Arc<Tables>,
    pub ranges: Vec<[u32; 2]>,
    /// For each item, what its live options could still add.
    pub supplies: Vec<u64>,
    /// For each step of the trail, the range that the option had before it.
    earlier: Vec<[u32; 2]>,
    /// The steps of the trail that left their option live.
    pub narrowings: usize,
    /// How many live options are taken at least once.
    pub begun: usize,
    is_queued: Vec<bool>,
    sums: ReachableSums,
}

impl Knapsacks {
    pub fn new(matrix: &Matrix, repeats: Vec<u32>) -> Self {
        debug_assert!(!repeats.contains(&0), "every option starts live");
        let mut supplies = vec![0; matrix.item_count()];
        for (option, entry) in matrix.entries() {
            debug_assert!(entry.color() == NO_COLOR || repeats[option as usize] == 1, "a coloured use is repeated");
            supplies[entry.item as usize] += u64::from(entry.amount()) * u64::from(repeats[option as usize]);
        }
        let ranges = repeats.iter().map(|&most| [0, most]).collect();
        let (tables, is_queued) = (Arc::new(Tables::new(matrix, repeats)), vec![true; matrix.item_count()]);
        Self { tables, ranges, supplies, is_queued, ..Self::default() }
    }

    /// Goes on with a matrix that lacks only the entries of dropped options.
    pub fn move_to(&mut self, matrix: &Matrix) {
        self.tables = Arc::new(Tables::new(matrix, self.tables.repeats.clone()));
    }

    /// The options of an item that give it no colour, live or not, with their amounts.
    pub fn uses_of(&self, item: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
        self.tables.weights[item].iter().map(|weight| (weight.option, weight.amount))
    }
}

fn fate_of([least, most]: [u32; 2]) -> Fate {
    match most {
        0 => Fate::Dropped,
        _ if least == most => Fate::Taken,
        _ => Fate::Live,
    }
}

impl Propagator {
    /// Narrows the range of an option, and then those of the options that no longer fit.
    pub(super) fn restrict(&mut self, Restriction { option, least, most }: Restriction, reason: Reason) -> Option<()> {
        let old = self.range(option);
        let new = [old[0].max(least), old[1].min(most)];
        if new[0] > new[1] {
            return None;
        }
        self.ticks += 3;
        if new != old {
            self.narrow(option, new, reason);
        }
        if new[0] > old[0] {
            for place in self.matrix.options.span(option) {
                let entry = self.matrix.options.values()[place as usize];
                if self.matrix.bounds[entry.item as usize].max == 1 {
                    self.drop_others(entry.item, entry.color());
                } else {
                    self.fit_to_room(entry.item);
                }
            }
        }
        Some(())
    }

    /// Lowers the ranges that are too much for the room that the item has left.
    pub(super) fn fit_to_room(&mut self, item: u32) {
        let room = self.room(item);
        if room == Bounds::UNLIMITED {
            return;
        }
        for place in self.knapsacks.tables.weights.span(item) {
            let Weight { option, amount, span } = self.knapsacks.tables.weights.values()[place as usize];
            if span <= room.into() {
                break;
            }
            self.ticks += 4;
            let [least, most] = self.range(option);
            if u64::from(most - least) * u64::from(amount) > room.into() {
                self.narrow(option, [least, least + room / amount], Reason::Full(item));
            }
        }
    }

    /// Raises the ranges without which the items of the queue can't reach their lower bounds.
    pub(super) fn meet_needs(&mut self) -> Option<()> {
        let last_narrowing = self.knapsacks.narrowings + MAX_NARROWINGS;
        while let Some(item) = self.queue.pop() {
            self.knapsacks.is_queued[item as usize] = false;
            if self.need(item) == 0 {
                continue;
            }
            let spare = self.supply(item).checked_sub(self.need(item).into())?;
            for place in self.knapsacks.tables.weights.span(item) {
                let Weight { option, amount, span } = self.knapsacks.tables.weights.values()[place as usize];
                if span <= spare || self.knapsacks.narrowings > last_narrowing {
                    break;
                }
                self.ticks += 4;
                let [least, most] = self.range(option);
                if u64::from(most - least) * u64::from(amount) > spare {
                    let least = most - (spare / u64::from(amount)) as u32;
                    self.restrict(Restriction { option, least, most }, Reason::Needed(item))?;
                }
            }
            if self.knapsacks.tables.is_narrow[item as usize] && self.need(item) > 0 && !self.skips_sums {
                self.check_sums(item)?;
            }
        }
        Some(())
    }

    /// `None` if no sum of the item's live options lies within its bounds.
    fn check_sums(&mut self, item: u32) -> Option<()> {
        let (mut sums, bounds) = (std::mem::take(&mut self.knapsacks.sums), self.remaining(item));
        let reached = sums.within(bounds, self.amounts_and_widths(item), MAX_ROOM_FOR_SUMS);
        self.ticks += std::mem::take(&mut sums.ticks);
        self.knapsacks.sums = sums;
        reached.map(drop)
    }

    /// Puts a smaller range on the trail.
    pub(super) fn narrow(&mut self, option: u32, new: [u32; 2], reason: Reason) {
        let state = &mut self.knapsacks;
        let old = std::mem::replace(&mut state.ranges[option as usize], new);
        debug_assert!(old[0] <= new[0] && new[0] <= new[1] && new[1] <= old[1] && old != new);
        let (fate, entries) = (fate_of(new), &self.matrix.options[option]);
        self.fates[option as usize] = fate;
        self.trail.push((option, reason));
        state.earlier.push(old);
        state.narrowings += usize::from(fate == Fate::Live);
        state.begun = state.begun + usize::from(fate == Fate::Live && new[0] > 0) - usize::from(old[0] > 0);
        self.dropped += usize::from(fate == Fate::Dropped);
        self.ticks += 40 + 14 * entries.len() as u64;
        let (raised, lowered) = (u64::from(new[0] - old[0]), u64::from(old[1] - new[1]));
        for entry in entries {
            let (item, amount) = (entry.item as usize, u64::from(entry.amount()));
            self.sizes[item] -= u32::from(fate != Fate::Live);
            self.uses[item] += amount * raised;
            state.supplies[item] -= amount * (raised + lowered);
            let need = u64::from(self.matrix.bounds[item].min).saturating_sub(self.uses[item]);
            if need > 0 && !state.is_queued[item] {
                let largest = state.tables.weights[entry.item].first().map_or(1, |weight| weight.span);
                if state.supplies[item] < need + largest || state.tables.is_narrow[item] {
                    state.is_queued[item] = true;
                    self.queue.push(entry.item);
                }
            }
        }
    }

    /// Gives back the ranges that the options had when the trail had this length.
    pub(super) fn widen(&mut self, length: usize) {
        let state = &mut self.knapsacks;
        self.queue.drain(..).for_each(|item| state.is_queued[item as usize] = false);
        for ((option, _), old) in self.trail.drain(length..).zip(state.earlier.drain(length..)).rev() {
            let new = std::mem::replace(&mut state.ranges[option as usize], old);
            let fate = std::mem::replace(&mut self.fates[option as usize], Fate::Live);
            state.narrowings -= usize::from(fate == Fate::Live);
            state.begun = state.begun + usize::from(old[0] > 0) - usize::from(fate == Fate::Live && new[0] > 0);
            self.dropped -= usize::from(fate == Fate::Dropped);
            let (raised, lowered) = (u64::from(new[0] - old[0]), u64::from(old[1] - new[1]));
            for entry in &self.matrix.options[option] {
                let (item, amount) = (entry.item as usize, u64::from(entry.amount()));
                self.sizes[item] += u32::from(fate != Fate::Live);
                self.uses[item] -= amount * raised;
                state.supplies[item] += amount * (raised + lowered);
            }
        }
    }
}
