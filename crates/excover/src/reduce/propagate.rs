//! Applying decisions and forced moves once and for all, in time linear in the matrix.

use crate::problem::matrix::{Lists, Matrix, NO_COLOR};
use crate::{Bounds, Decision, OptionId};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Live,
    Taken,
    Dropped,
}

pub(super) struct Propagator<'a> {
    matrix: &'a Matrix,
    /// For each item, its options, each with the colour it gives.
    columns: Lists<(u32, u32)>,
    fates: Vec<Fate>,
    /// For each item, its live options and its taken ones.
    sizes: Vec<u32>,
    uses: Vec<u32>,
    /// The items that may have no option to spare.
    pressed: Vec<u32>,
    pub taken: Vec<OptionId>,
}

impl<'a> Propagator<'a> {
    pub fn new(matrix: &'a Matrix) -> Self {
        let items = matrix.item_count();
        let mut state = Self {
            matrix,
            columns: Lists::grouped(items, matrix.entries().map(|(option, entry)| (entry.item, (option, entry.color)))),
            fates: vec![Fate::Live; matrix.option_count()],
            sizes: matrix.sizes(),
            uses: vec![0; items],
            pressed: (0..items as u32).collect(),
            taken: Vec::new(),
        };
        (0..items)
            .filter(|&item| matrix.bounds[item].max == 0)
            .for_each(|item| state.drop_unless(item as u32, NO_COLOR));
        state
    }

    fn need(&self, item: u32) -> u32 {
        self.matrix.bounds[item as usize].min.saturating_sub(self.uses[item as usize])
    }

    fn settle(&mut self, option: u32, fate: Fate) {
        self.fates[option as usize] = fate;
        for entry in &self.matrix.options[option] {
            self.sizes[entry.item as usize] -= 1;
            if fate == Fate::Dropped && self.sizes[entry.item as usize] == self.need(entry.item) {
                self.pressed.push(entry.item);
            }
        }
    }

    fn drop_unless(&mut self, item: u32, color: u32) {
        for place in self.columns.span(item) {
            let (option, given) = self.columns.values()[place as usize];
            if self.fates[option as usize] == Fate::Live && (color == NO_COLOR || given != color) {
                self.settle(option, Fate::Dropped);
            }
        }
    }

    fn take(&mut self, option: u32) {
        self.settle(option, Fate::Taken);
        self.taken.push(OptionId(option));
        let entries = &self.matrix.options[option];
        entries.iter().for_each(|entry| self.uses[entry.item as usize] += 1);
        for entry in entries {
            if self.uses[entry.item as usize] == self.matrix.bounds[entry.item as usize].max {
                self.drop_unless(entry.item, entry.color);
            }
        }
    }

    /// Makes the decisions, unless they contradict each other.
    pub fn decide(&mut self, job: &[Decision]) -> Option<()> {
        for &decision in job {
            match (decision, self.fates[decision.option().index()]) {
                (Decision::Take(option), Fate::Live) => self.take(option.0),
                (Decision::Ban(option), Fate::Live) => self.settle(option.0, Fate::Dropped),
                (Decision::Take(_), Fate::Dropped) | (Decision::Ban(_), Fate::Taken) => return None,
                _ => {}
            }
        }
        Some(())
    }

    /// Takes the options of every item that has none to spare, unless some item has too few.
    pub fn take_forced(&mut self) -> Option<()> {
        while let Some(item) = self.pressed.pop() {
            if self.need(item) > 0 && self.sizes[item as usize] <= self.need(item) {
                for place in self.columns.span(item) {
                    let (option, _) = self.columns.values()[place as usize];
                    if self.fates[option as usize] == Fate::Live {
                        self.take(option);
                    }
                }
                (self.need(item) == 0).then_some(())?;
            }
        }
        Some(())
    }

    pub fn live_options(&self) -> impl Iterator<Item = u32> {
        (0..self.fates.len() as u32).filter(|&option| self.fates[option as usize] == Fate::Live)
    }

    /// The live options of an item, each with the colour it gives.
    pub fn column(&self, item: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
        self.columns[item].iter().copied().filter(|&(option, _)| self.fates[option as usize] == Fate::Live)
    }

    /// Whether the option uses the item, and without a colour.
    pub fn gives_no_color(&self, option: u32, item: u32) -> bool {
        self.columns[item].binary_search(&(option, NO_COLOR)).is_ok()
    }

    /// What each item still asks of the live options, unless some item has too few. An upper bound that they can't
    /// break becomes none, but that of an item which takes one option stays, since it keeps the search simple.
    pub fn remaining_bounds(&self) -> Option<Vec<Bounds>> {
        let remaining = |item: u32| {
            let (min, size) = (self.need(item), self.sizes[item as usize]);
            let room = self.matrix.bounds[item as usize].max.saturating_sub(self.uses[item as usize]);
            let mut colors = self.column(item).map(|(_, color)| color);
            let agreed = colors.next().is_none_or(|first| first != NO_COLOR && colors.all(|color| color == first));
            let binds = !agreed && (room < size || room == 1 && min == 1);
            (min <= size).then_some(Bounds::new(min, if binds { room } else { Bounds::UNLIMITED }))
        };
        (0..self.sizes.len() as u32).map(remaining).collect()
    }
}
