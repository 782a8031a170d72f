//! Listing each solution once, though the lead may pass to a candidate that starts afresh.
//!
//! Solutions that are handed out are noted, and those that another finder meets again are struck off. When the notes
//! are full, the lead may no longer change.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::OptionId;
use crate::problem::matrix::Lists;

/// The most options in the notes, some 2 MB in a checkpoint. A leader that lists this many is fast enough to keep.
const MAX_IDS: usize = 1 << 18;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedListed {
    solutions: Vec<Box<[OptionId]>>,
    /// Whether there were more than these, which only the leader's saved work accounts for.
    full: bool,
}

#[derive(Debug, Default)]
pub(super) struct Listed {
    /// Who found the latest solutions. It won't find them again.
    finder: Option<usize>,
    /// What it has found, and what everyone found before.
    latest: Lists<OptionId>,
    earlier: FxHashSet<Box<[OptionId]>>,
    ids: usize,
}

impl Listed {
    pub fn is_empty(&self) -> bool {
        self.finder.is_none()
    }

    pub fn is_full(&self) -> bool {
        self.ids > MAX_IDS
    }

    pub fn restore(saved: &SavedListed) -> Self {
        let ids: usize = saved.solutions.iter().map(|solution| solution.len() + 1).sum();
        Self {
            finder: (saved.full || ids > 0).then_some(usize::MAX),
            latest: Lists::default(),
            earlier: saved.solutions.iter().cloned().collect(),
            ids: if saved.full { MAX_IDS + 1 } else { ids },
        }
    }

    /// What must be kept for a later run, in which the finder `saved` goes on where it is.
    pub fn save(&self, saved: Option<usize>) -> SavedListed {
        let mut solutions: Vec<_> = self.earlier.iter().cloned().collect();
        if !self.is_full() || saved != self.finder {
            solutions.extend(self.latest.iter().map(Box::from));
        }
        SavedListed { solutions, full: self.is_full() }
    }

    /// What a part of the open work of this finder must know. What it has found itself is in no part.
    pub fn save_for_part(&self, finder: usize) -> SavedListed {
        let latest = self.latest.iter().filter(|_| self.finder != Some(finder)).map(Box::from);
        SavedListed { solutions: self.earlier.iter().cloned().chain(latest).collect(), full: false }
    }

    /// Strikes the repeats from `solutions`, which `finder` has found, and notes the rest.
    pub fn enter(&mut self, finder: usize, solutions: &mut Lists<OptionId>) {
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
