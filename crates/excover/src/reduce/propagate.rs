//! The one propagator: which options are taken and dropped, all that follows from them, and why.
//!
//! Preprocessing uses it once, and branch and bound at every node. Each option that is settled goes on a *trail* with
//! its reason, so the propagator can go back to any earlier point, and every step can be justified.

use std::sync::Arc;

use crate::arithmetic::System;
use crate::problem::matrix::{Lists, Matrix, NO_COLOR};
use crate::{Bounds, Decision, OptionId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Live,
    Taken,
    Dropped,
}

/// Why an option was settled. A reason speaks only of what lies before it on the trail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    /// The caller decided the option.
    Decided,
    /// The option is taken, because this item needs all of its live options.
    Needed(u32),
    /// The option is dropped, because this item has reached its upper bound or has been given another colour.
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
    /// For each item, the numbers of its live options and of its taken ones.
    sizes: Vec<u32>,
    uses: Vec<u32>,
    /// The options that are not live, in the order in which they were settled.
    trail: Vec<(u32, Reason)>,
    dropped: usize,
    /// The items that may need all of their live options.
    queue: Vec<u32>,
    pub ticks: u64,
}

impl Propagator {
    /// A propagator with no decision made. Forced moves wait for the first call of [`propagate`](Self::propagate).
    pub fn new(matrix: &Arc<Matrix>) -> Self {
        let items = matrix.item_count();
        let mut propagator = Self {
            matrix: matrix.clone(),
            columns: Arc::new(matrix.colored_columns()),
            fates: vec![Fate::Live; matrix.option_count()],
            sizes: matrix.sizes(),
            uses: vec![0; items],
            queue: (0..items as u32).collect(),
            ..Self::default()
        };
        for item in (0..items as u32).filter(|&item| matrix.bounds[item as usize].max == 0) {
            propagator.drop_others(item, NO_COLOR);
        }
        propagator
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

    pub fn live_count(&self) -> usize {
        self.fates.len() - self.trail.len()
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

    /// The number of live options of an item.
    pub fn size(&self, item: u32) -> u32 {
        self.sizes[item as usize]
    }

    /// The number of taken options of an item.
    pub fn uses(&self, item: u32) -> u32 {
        self.uses[item as usize]
    }

    /// How many more options the item needs.
    pub fn need(&self, item: u32) -> u32 {
        self.matrix.bounds[item as usize].min.saturating_sub(self.uses(item))
    }

    /// How many more options the item needs, and how many of its live ones it has room for. `None` if it no longer
    /// constrains them.
    pub fn binding_bounds(&self, item: u32) -> Option<(u32, u32)> {
        let (need, size) = (self.need(item), self.size(item));
        // The live options of a full item agree with its colour.
        let room = self.matrix.bounds[item as usize].max.saturating_sub(self.uses(item));
        (room > 0 && (need > 0 || room < size)).then_some((need, room.min(size)))
    }

    /// The live options, and the bounds that remain for them.
    pub fn system(&self) -> System {
        let remaining = |(bounds, item): (&Bounds, u32)| match bounds.max {
            Bounds::UNLIMITED => Bounds::at_least(self.need(item)),
            max => Bounds::new(self.need(item), max.saturating_sub(self.uses(item))),
        };
        let options = self.kept().filter(|&option| self.is_live(option)).collect();
        System::new(&self.matrix, options, self.matrix.bounds.iter().zip(0..).map(remaining).collect())
    }

    /// The settled options in order, each with its reason. Pass the trail's length to `undo` to come back here.
    pub fn trail(&self) -> &[(u32, Reason)] {
        &self.trail
    }

    /// Goes back to where the trail had this length.
    pub fn undo(&mut self, length: usize) {
        self.queue.clear();
        for (option, _) in self.trail.drain(length..) {
            let taken = std::mem::replace(&mut self.fates[option as usize], Fate::Live) == Fate::Taken;
            self.dropped -= usize::from(!taken);
            for entry in &self.matrix.options[option] {
                self.sizes[entry.item as usize] += 1;
                self.uses[entry.item as usize] -= u32::from(taken);
            }
        }
    }

    /// Makes the decisions, and then the forced moves.
    pub fn decide(&mut self, decisions: impl IntoIterator<Item = Decision>) -> Option<()> {
        self.assign(decisions, Reason::Decided)?;
        self.propagate()
    }

    /// Makes the decisions for this reason, and drops the options that conflict with those taken.
    pub fn assign(&mut self, decisions: impl IntoIterator<Item = Decision>, reason: Reason) -> Option<()> {
        for decision in decisions {
            match (decision, self.fate(decision.option().0)) {
                (Decision::Take(OptionId(option)), Fate::Live) => self.take(option, reason),
                (Decision::Ban(OptionId(option)), Fate::Live) => self.settle(option, Fate::Dropped, reason),
                (Decision::Take(_), Fate::Dropped) | (Decision::Ban(_), Fate::Taken) => return None,
                _ => self.ticks += 3,
            }
        }
        Some(())
    }

    /// Makes the forced moves: takes the options of every item that has none to spare.
    pub fn propagate(&mut self) -> Option<()> {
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
            self.uses[item] += u32::from(fate == Fate::Taken);
            debug_assert!(fate == Fate::Dropped || self.uses[item] <= bounds.max || entry.color() != NO_COLOR);
            if fate == Fate::Dropped && self.sizes[item] + self.uses[item] == bounds.min {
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
            if self.is_live(option) && (color == NO_COLOR || given != color) {
                self.settle(option, Fate::Dropped, Reason::Full(item));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{brute_force, random_job, random_problem, rng};

    #[test]
    fn every_solution_agrees_with_the_trail_and_undoing_restores_the_start() {
        let mut inferred = 0;
        for seed in 0..2000 {
            let rng = &mut rng(seed);
            let problem = random_problem(rng);
            let job = random_job(&problem, rng);
            let (solutions, start) = (brute_force(&problem, &job), Propagator::new(problem.matrix()));
            let mut propagator = start.clone();
            assert!(propagator.decide(job).is_some() || solutions.is_empty(), "seed {seed}");
            for &(option, reason) in propagator.trail() {
                let taken = propagator.fate(option) == Fate::Taken;
                assert!(solutions.iter().all(|own| own.contains(&OptionId(option)) == taken), "seed {seed}");
                inferred += usize::from(reason != Reason::Decided && !solutions.is_empty());
            }
            propagator.undo(start.trail().len());
            assert_eq!((propagator.fates, propagator.sizes, propagator.uses), (start.fates, start.sizes, start.uses));
        }
        assert!(inferred > 500, "{inferred}");
    }
}
