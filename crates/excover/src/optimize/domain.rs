//! Which options a node of the tree has taken and dropped, with all that follows from it, and the way back.

use std::sync::Arc;

use rand::Rng;

use crate::problem::matrix::{Lists, Matrix, NO_COLOR};
use crate::{Decision, OptionId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    Live,
    Taken,
    Dropped,
}

/// After a method has returned `None` for a contradiction, only [`undo`](Self::undo) may be called.
#[derive(Clone)]
pub(super) struct Domain {
    matrix: Arc<Matrix>,
    /// For each item, its options, each with the colour it gives.
    columns: Arc<Lists<(u32, u32)>>,
    fates: Vec<Fate>,
    /// For each item, its live options and its taken ones.
    sizes: Vec<u32>,
    uses: Vec<u32>,
    /// The options that are not live, in the order they were settled.
    trail: Vec<u32>,
    dropped: usize,
    /// The items that may have no option to spare.
    pressed: Vec<u32>,
    pub ticks: u64,
}

impl Domain {
    /// The domain after `job`, unless that plainly leaves no solution.
    pub fn new(matrix: &Arc<Matrix>, job: &[Decision]) -> Option<Self> {
        let items = matrix.item_count();
        let uses = matrix.entries().map(|(option, entry)| (entry.item, (option, entry.color)));
        let mut domain = Self {
            matrix: matrix.clone(),
            columns: Arc::new(Lists::grouped(items, uses)),
            fates: vec![Fate::Live; matrix.option_count()],
            sizes: matrix.sizes(),
            uses: vec![0; items],
            trail: Vec::new(),
            dropped: 0,
            pressed: (0..items as u32).collect(),
            ticks: 0,
        };
        for item in (0..items as u32).filter(|&item| matrix.bounds[item as usize].max == 0) {
            domain.drop_unless(item, NO_COLOR);
        }
        domain.decide(job.iter().copied())?;
        Some(domain)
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

    /// The live options of an item, each with the colour it gives.
    pub fn column(&self, item: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
        self.columns[item].iter().copied().filter(|&(option, _)| self.is_live(option))
    }

    /// An endless random choice among all the options of an item, which must have some.
    pub fn sample(&self, item: u32, rng: &mut impl Rng) -> impl Iterator<Item = u32> {
        let column = &self.columns[item];
        std::iter::repeat_with(move || column[rng.random_range(0..column.len())].0)
    }

    /// An option that is taken and has the item.
    pub fn taken_with(&self, item: u32) -> Option<u32> {
        self.columns[item].iter().map(|&(option, _)| option).find(|&option| self.fate(option) == Fate::Taken)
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
        self.matrix.bounds[item as usize].min.saturating_sub(self.uses[item as usize])
    }

    /// Whether the domain still allows the relaxed solution that has these options above zero.
    pub fn allows(&self, support: &[(u32, f64)]) -> bool {
        let is_taken = |&&(option, value): &&(u32, f64)| self.fate(option) == Fate::Taken && value > 0.999;
        support.iter().all(|&(option, _)| self.fate(option) != Fate::Dropped)
            && support.iter().filter(is_taken).count() == self.trail.len() - self.dropped
    }

    /// A point to come back to.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        self.pressed.clear();
        for option in self.trail.drain(mark..) {
            let taken = std::mem::replace(&mut self.fates[option as usize], Fate::Live) == Fate::Taken;
            self.dropped -= usize::from(!taken);
            for entry in &self.matrix.options[option] {
                self.sizes[entry.item as usize] += 1;
                self.uses[entry.item as usize] -= u32::from(taken);
            }
        }
    }

    /// Makes the decisions, and takes the options of every item that then has none to spare.
    pub fn decide(&mut self, decisions: impl IntoIterator<Item = Decision>) -> Option<()> {
        for decision in decisions {
            match (decision, self.fates[decision.option().index()]) {
                (Decision::Take(option), Fate::Live) => self.take(option.0),
                (Decision::Ban(option), Fate::Live) => self.settle(option.0, Fate::Dropped),
                (Decision::Take(_), Fate::Dropped) | (Decision::Ban(_), Fate::Taken) => return None,
                _ => self.ticks += 3,
            }
        }
        while let Some(item) = self.pressed.pop() {
            if self.need(item) > 0 && self.size(item) <= self.need(item) {
                for place in self.columns.span(item) {
                    let (option, _) = self.columns.values()[place as usize];
                    if self.is_live(option) {
                        self.take(option);
                    }
                }
                (self.need(item) == 0).then_some(())?;
            }
        }
        Some(())
    }

    pub fn ban(&mut self, options: impl IntoIterator<Item = u32>) -> Option<()> {
        self.decide(options.into_iter().map(|option| Decision::Ban(OptionId(option))))
    }

    fn settle(&mut self, option: u32, fate: Fate) {
        self.fates[option as usize] = fate;
        self.trail.push(option);
        self.dropped += usize::from(fate == Fate::Dropped);
        let entries = &self.matrix.options[option];
        self.ticks += 30 + 8 * entries.len() as u64;
        for entry in entries {
            let item = entry.item as usize;
            self.sizes[item] -= 1;
            self.uses[item] += u32::from(fate == Fate::Taken);
            if fate == Fate::Dropped && self.sizes[item] + self.uses[item] == self.matrix.bounds[item].min {
                self.pressed.push(entry.item);
            }
        }
    }

    fn take(&mut self, option: u32) {
        self.settle(option, Fate::Taken);
        for place in self.matrix.options.span(option) {
            let entry = self.matrix.options.values()[place as usize];
            if self.uses(entry.item) == self.matrix.bounds[entry.item as usize].max {
                self.drop_unless(entry.item, entry.color);
            }
        }
    }

    fn drop_unless(&mut self, item: u32, color: u32) {
        self.ticks += 2 * self.columns[item].len() as u64;
        for place in self.columns.span(item) {
            let (option, given) = self.columns.values()[place as usize];
            if self.is_live(option) && (color == NO_COLOR || given != color) {
                self.settle(option, Fate::Dropped);
            }
        }
    }
}
