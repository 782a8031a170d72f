//! Listing each solution once, though the lead may pass to an entrant that starts afresh.
//!
//! Solutions handed out are noted, and those that another entrant finds again are struck off. When the notes are
//! full, the lead may no longer change.

use rustc_hash::FxHashSet;

use super::bookmark::Notes;
use crate::OptionId;
use crate::problem::matrix::Lists;

const MAX_IDS: usize = 1 << 18;

#[derive(Debug, Default)]
pub(super) struct Ledger {
    /// Who found the latest solutions.
    finder: Option<usize>,
    /// What it has found, and what everyone found before.
    latest: Lists<OptionId>,
    earlier: FxHashSet<Box<[OptionId]>>,
    ids: usize,
}

impl Ledger {
    pub fn is_empty(&self) -> bool {
        self.finder.is_none()
    }

    pub fn is_full(&self) -> bool {
        self.ids > MAX_IDS
    }

    /// A ledger that goes on from another's notes.
    pub fn resumed(notes: &Notes) -> Self {
        let ids: usize = notes.solutions.iter().map(|solution| solution.len() + 1).sum();
        Self {
            finder: (notes.full || ids > 0).then_some(usize::MAX),
            latest: Lists::default(),
            earlier: notes.solutions.iter().cloned().collect(),
            ids: if notes.full { MAX_IDS + 1 } else { ids },
        }
    }

    /// What must be kept for a later run, in which `heir` goes on where it is.
    pub fn notes(&self, heir: Option<usize>) -> Notes {
        let mut solutions: Vec<_> = self.earlier.iter().cloned().collect();
        if !self.is_full() || heir != self.finder {
            solutions.extend(self.latest.iter().map(Box::from));
        }
        Notes { solutions, full: self.is_full() }
    }

    /// Strikes the repeats from `solutions`, which `finder` has found, and notes the rest.
    pub fn enter(&mut self, finder: usize, solutions: &mut Lists<OptionId>) {
        if solutions.len() == 0 {
            return;
        }
        if self.finder.replace(finder) != Some(finder) {
            self.earlier.extend(self.latest.iter().map(Box::from));
            self.latest.clear();
        }
        if !self.earlier.is_empty() {
            solutions.retain(|solution| !self.earlier.contains(solution));
        }
        for solution in solutions.iter() {
            if self.is_full() {
                break;
            }
            self.latest.push(solution.iter().copied());
            self.ids += solution.len() + 1;
        }
    }
}
