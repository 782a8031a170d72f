//! The one propagator: which options are taken and dropped, all that follows from them, and why.
//!
//! Preprocessing uses it once, and branch and bound at every node. Each option that is settled goes on a *trail* with
//! its reason, so the propagator can go back to any earlier point, and every step can be justified.
//!
//! This file has the rules for options that count once and are taken once. Those of [`knapsacks`] replace them where
//! there are amounts or repeats.

mod knapsacks;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use knapsacks::Knapsacks;

use crate::arithmetic::System;
use crate::problem::matrix::{Lists, Matrix, NO_COLOR};
use crate::{Bounds, Decision, OptionId};

/// An option is live until it is settled how often it is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Live,
    Taken,
    Dropped,
}

/// That an option is taken from `least` to `most` times. It is a [`Decision`] for options that may be repeated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Restriction {
    pub option: u32,
    pub least: u32,
    pub most: u32,
}

impl Restriction {
    pub fn at_least(option: u32, least: u32) -> Self {
        Self { option, least, most: u32::MAX }
    }

    pub fn at_most(option: u32, most: u32) -> Self {
        Self { option, least: 0, most }
    }
}

impl From<Decision> for Restriction {
    fn from(decision: Decision) -> Self {
        match decision {
            Decision::Take(OptionId(option)) => Self::at_least(option, 1),
            Decision::Ban(OptionId(option)) => Self::at_most(option, 0),
        }
    }
}

/// Why an option was settled. A reason speaks only of what lies before it on the trail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    /// The caller decided the option.
    Decided,
    /// The option is taken, because this item can't reach its lower bound without it.
    Needed(u32),
    /// The option is dropped, because this item has no room for it or has been given another colour.
    Full(u32),
    /// Presolve or look-ahead found that every solution agrees with the decision.
    Presolved,
    /// The option is dropped, because a count, a flow or a residue shows that it is in no solution.
    Arithmetic,
}

/// A method returns `None` when no solution is left. After that only [`undo`](Self::undo) may be called.
#[derive(Clone, Default)]
pub(crate) struct Propagator {
    matrix: Arc<Matrix>,
    /// For each item, its options, each with the colour it gives.
    columns: Arc<Lists<(u32, u32)>>,
    fates: Vec<Fate>,
    /// For each item, the number of its live options, and how many times the taken ones cover it.
    sizes: Vec<u32>,
    uses: Vec<u64>,
    /// The options in the order in which they were settled. One with repeats is there each time its range narrowed.
    trail: Vec<(u32, Reason)>,
    dropped: usize,
    has_amounts: bool,
    has_repeats: bool,
    /// Whether it never works out which sums an item's amounts can reach.
    skips_sums: bool,
    knapsacks: Knapsacks,
    /// The items that may need all of their live options.
    queue: Vec<u32>,
    pub ticks: u64,
}

impl Propagator {
    /// A propagator with no decision made. Forced moves wait for the first call of [`propagate`](Self::propagate).
    pub fn new(matrix: &Arc<Matrix>) -> Self {
        Self::with_repeats(matrix, Vec::new())
    }

    /// As `new`, but it draws only the conclusions that unit propagation on the problem's OPB file draws.
    pub fn for_proof(matrix: &Arc<Matrix>) -> Self {
        Self { skips_sums: true, ..Self::new(matrix) }
    }

    /// As `new`, with the most times that each option may be taken, if that is given. An option that gives a colour is
    /// taken at most once.
    pub fn with_repeats(matrix: &Arc<Matrix>, mut repeats: Vec<u32>) -> Self {
        let (items, has_repeats) = (matrix.item_count(), repeats.iter().any(|&most| most > 1));
        let mut propagator = Self {
            matrix: matrix.clone(),
            columns: Arc::new(matrix.colored_columns()),
            fates: vec![Fate::Live; matrix.option_count()],
            sizes: matrix.sizes(),
            uses: vec![0; items],
            queue: (0..items as u32).collect(),
            has_amounts: has_repeats || matrix.has_amounts(),
            has_repeats,
            ..Self::default()
        };
        if propagator.has_amounts {
            repeats.resize(matrix.option_count(), 1);
            propagator.knapsacks = Knapsacks::new(matrix, repeats);
            (0..items as u32).for_each(|item| propagator.fit_to_room(item));
        }
        for item in (0..items as u32).filter(|&item| matrix.bounds[item as usize].max == 0) {
            propagator.drop_others(item, NO_COLOR);
        }
        propagator
    }

    /// Goes on with a matrix in which the dropped options have no items, so that no step looks at them again. The trail
    /// stays, but none of it may be undone.
    pub fn forget_dropped(&mut self) {
        let kept = |(entries, fate): (&[_], &Fate)| if *fate == Fate::Dropped { 0 } else { entries.len() };
        let lists = self.matrix.options.iter().zip(&self.fates).map(|own| own.0[..kept(own)].iter().copied());
        let matrix =
            Matrix { bounds: self.matrix.bounds.clone(), marked: self.matrix.marked.clone(), options: lists.collect() };
        self.columns = Arc::new(matrix.colored_columns());
        if self.has_amounts {
            self.knapsacks.move_to(&matrix);
        }
        self.matrix = Arc::new(matrix);
        self.ticks += 30 * self.trail.len() as u64;
    }

    /// Whether some use counts more than once, or some option may be repeated.
    pub fn has_amounts(&self) -> bool {
        self.has_amounts
    }

    pub fn has_repeats(&self) -> bool {
        self.has_repeats
    }

    pub fn matrix(&self) -> &Arc<Matrix> {
        &self.matrix
    }

    pub fn fate(&self, option: u32) -> Fate {
        self.fates[option as usize]
    }

    pub fn is_live(&self, option: u32) -> bool {
        self.fate(option) == Fate::Live
    }

    /// The fewest and the most times that an option may still be taken.
    #[inline]
    pub fn range(&self, option: u32) -> [u32; 2] {
        if self.has_amounts {
            return self.knapsacks.ranges[option as usize];
        }
        [u32::from(self.fate(option) == Fate::Taken), u32::from(self.fate(option) != Fate::Dropped)]
    }

    /// An option's range, as a restriction.
    pub fn restriction(&self, option: u32) -> Restriction {
        let [least, most] = self.range(option);
        Restriction { option, least, most }
    }

    pub fn live_count(&self) -> usize {
        self.fates.len() + self.knapsacks.narrowings - self.trail.len()
    }

    /// How many options are taken at least once.
    pub fn taken_count(&self) -> usize {
        self.kept_count() - self.live_count() + self.knapsacks.begun
    }

    /// How many options are live or taken.
    pub fn kept_count(&self) -> usize {
        self.fates.len() - self.dropped
    }

    /// The options that are live or taken, ascending.
    pub fn kept(&self) -> impl Iterator<Item = u32> + Clone {
        (0..self.fates.len() as u32).filter(|&option| self.fate(option) != Fate::Dropped)
    }

    /// All options of an item, ascending, each with the colour it gives.
    pub fn whole_column(&self, item: u32) -> &[(u32, u32)] {
        &self.columns[item]
    }

    /// The live options of an item, ascending, each with the colour it gives.
    pub fn column(&self, item: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
        self.columns[item].iter().copied().filter(|&(option, _)| self.is_live(option))
    }

    /// The live options of an item, without their colours.
    pub fn live_options(&self, item: u32) -> impl Iterator<Item = u32> + Clone {
        self.column(item).map(|(option, _)| option)
    }

    /// All options that use an item without a colour, each with its amount. They are in no particular order.
    pub fn all_amounts(&self, item: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
        let plain = if self.has_amounts { &[] } else { &self.columns[item] };
        let once = plain.iter().filter(|&&(_, color)| color == NO_COLOR).map(|&(option, _)| (option, 1));
        once.chain(self.has_amounts.then(|| self.knapsacks.uses_of(item)).into_iter().flatten())
    }

    /// The live ones of [`all_amounts`](Self::all_amounts).
    pub fn amounts(&self, item: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
        self.all_amounts(item).filter(|&(option, _)| self.is_live(option))
    }

    /// The amounts of an item's live options, each with the number of times that it may still be added.
    pub(super) fn amounts_and_widths(&self, item: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
        self.amounts(item).map(|(option, amount)| (amount, self.range(option)[1] - self.range(option)[0]))
    }

    /// The number of live options of an item.
    pub fn size(&self, item: u32) -> u32 {
        self.sizes[item as usize]
    }

    /// How many more times the live options of an item could cover it.
    pub fn supply(&self, item: u32) -> u64 {
        if self.has_amounts { self.knapsacks.supplies[item as usize] } else { self.size(item).into() }
    }

    /// How many times the item would be covered if every live option were taken.
    pub fn most_uses(&self, item: u32) -> u64 {
        self.uses[item as usize] + self.supply(item)
    }

    /// How many times the taken options cover an item, up to `u32::MAX`.
    #[inline]
    pub fn uses(&self, item: u32) -> u32 {
        self.uses[item as usize].try_into().unwrap_or(u32::MAX)
    }

    /// How many more times the item must be covered.
    pub fn need(&self, item: u32) -> u32 {
        self.matrix.bounds[item as usize].min.saturating_sub(self.uses(item))
    }

    /// How many more times the item may be covered, or [`Bounds::UNLIMITED`].
    #[inline]
    pub fn room(&self, item: u32) -> u32 {
        match self.matrix.bounds[item as usize].max {
            Bounds::UNLIMITED => Bounds::UNLIMITED,
            max => max.saturating_sub(self.uses(item)),
        }
    }

    fn remaining(&self, item: u32) -> Bounds {
        Bounds::new(self.need(item), self.room(item))
    }

    /// Whether the live options of an item are together too much for its upper bound.
    pub fn is_capped(&self, item: u32) -> bool {
        let max = self.matrix.bounds[item as usize].max;
        max != Bounds::UNLIMITED && self.most_uses(item) > max.into()
    }

    /// How many more times the item must be covered, and how much of its supply it has room for. `None` if it no longer
    /// constrains its live options.
    pub fn binding_bounds(&self, item: u32) -> Option<(u32, u32)> {
        let (need, room) = (self.need(item), self.room(item));
        // The live options of a full item agree with its colour.
        let supply = self.supply(item).try_into().unwrap_or(u32::MAX);
        (room > 0 && (need > 0 || room < supply)).then_some((need, room.min(supply)))
    }

    /// The live options, and the bounds that remain for them.
    pub fn system(&self) -> System {
        debug_assert!(!self.has_repeats, "a system takes each option at most once");
        let options = self.kept().filter(|&option| self.is_live(option)).collect();
        System::new(&self.matrix, options, (0..self.sizes.len() as u32).map(|item| self.remaining(item)).collect())
    }

    /// The settled options in order, each with its reason. Pass the trail's length to `undo` to come back here.
    pub fn trail(&self) -> &[(u32, Reason)] {
        &self.trail
    }

    /// Goes back to where the trail had this length.
    pub fn undo(&mut self, length: usize) {
        if self.has_amounts {
            return self.widen(length);
        }
        self.queue.clear();
        for (option, _) in self.trail.drain(length..) {
            let taken = std::mem::replace(&mut self.fates[option as usize], Fate::Live) == Fate::Taken;
            self.dropped -= usize::from(!taken);
            for entry in &self.matrix.options[option] {
                self.sizes[entry.item as usize] += 1;
                self.uses[entry.item as usize] -= u64::from(taken);
            }
        }
    }

    /// Makes the decisions, and then the forced moves.
    pub fn decide(&mut self, decisions: impl IntoIterator<Item: Into<Restriction>>) -> Option<()> {
        self.assign(decisions, Reason::Decided)?;
        self.propagate()
    }

    /// Makes the decisions for this reason, and drops the options that conflict with those taken. Each option that is
    /// still live then fits.
    pub fn assign(&mut self, decisions: impl IntoIterator<Item: Into<Restriction>>, reason: Reason) -> Option<()> {
        for decision in decisions {
            let restriction @ Restriction { option, least, most } = decision.into();
            if self.has_amounts {
                self.restrict(restriction, reason)?;
                continue;
            }
            match self.fate(option) {
                _ if least > most.min(1) => return None,
                Fate::Live if least == 1 => self.take(option, reason),
                Fate::Live if most == 0 => self.settle(option, Fate::Dropped, reason),
                Fate::Dropped if least == 1 => return None,
                Fate::Taken if most == 0 => return None,
                _ => self.ticks += 3,
            }
        }
        Some(())
    }

    /// Makes the forced moves: takes the options that an item can't spare.
    pub fn propagate(&mut self) -> Option<()> {
        if self.has_amounts {
            return self.meet_needs();
        }
        while let Some(item) = self.queue.pop() {
            if self.need(item) == 0 || self.size(item) > self.need(item) {
                continue;
            }
            for place in self.columns.span(item) {
                let (option, _) = self.columns.values()[place as usize];
                if self.is_live(option) {
                    self.take(option, Reason::Needed(item));
                }
            }
            if self.need(item) > 0 {
                return None;
            }
        }
        Some(())
    }

    fn settle(&mut self, option: u32, fate: Fate, reason: Reason) {
        debug_assert!(self.is_live(option), "an option is settled once");
        debug_assert!(self.holds(reason), "{reason:?} is no reason to settle option {option}");
        self.fates[option as usize] = fate;
        self.trail.push((option, reason));
        self.dropped += usize::from(fate == Fate::Dropped);
        let entries = &self.matrix.options[option];
        self.ticks += 30 + 8 * entries.len() as u64;
        for entry in entries {
            let (item, bounds) = (entry.item as usize, self.matrix.bounds[entry.item as usize]);
            self.sizes[item] -= 1;
            self.uses[item] += u64::from(fate == Fate::Taken);
            debug_assert!(fate == Fate::Dropped || self.uses[item] <= bounds.max.into() || entry.color() != NO_COLOR);
            if fate == Fate::Dropped && u64::from(self.sizes[item]) + self.uses[item] == u64::from(bounds.min) {
                self.queue.push(entry.item);
            }
        }
    }

    /// Whether the item that a reason names is in the state that the reason says.
    fn holds(&self, reason: Reason) -> bool {
        match reason {
            Reason::Needed(item) => self.size(item) <= self.need(item),
            Reason::Full(item) => self.uses(item) >= self.matrix.bounds[item as usize].max,
            Reason::Decided | Reason::Presolved | Reason::Arithmetic => true,
        }
    }

    fn take(&mut self, option: u32, reason: Reason) {
        self.settle(option, Fate::Taken, reason);
        for place in self.matrix.options.span(option) {
            let entry = self.matrix.options.values()[place as usize];
            if self.uses(entry.item) == self.matrix.bounds[entry.item as usize].max {
                self.drop_others(entry.item, entry.color());
            }
        }
    }

    /// Drops the live options of a full item, but for those that agree with its colour.
    fn drop_others(&mut self, item: u32, color: u32) {
        self.ticks += 2 * self.columns[item].len() as u64;
        for place in self.columns.span(item) {
            let (option, given) = self.columns.values()[place as usize];
            if !self.is_live(option) || color != NO_COLOR && given == color {
                continue;
            }
            if self.has_amounts {
                self.narrow(option, [0, 0], Reason::Full(item));
            } else {
                self.settle(option, Fate::Dropped, Reason::Full(item));
            }
        }
    }
}
