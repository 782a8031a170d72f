//! What every part of the optimiser reads and none changes: the matrix, its prices, and what holds at the root.

use std::sync::Arc;

use super::domain::Domain;
use super::prices::Prices;
use crate::problem::matrix::{Matrix, NO_COLOR};
use crate::{Bounds, Decision};

pub(super) struct Model {
    pub matrix: Arc<Matrix>,
    pub prices: Prices,
    pub colored: Vec<bool>,
    /// The items that say nothing which another doesn't.
    pub implied: Vec<bool>,
}

impl Model {
    pub fn new(matrix: &Arc<Matrix>, costs: Vec<i128>) -> Self {
        let items = matrix.item_count();
        let prices = Prices::new(costs);
        Self { matrix: matrix.clone(), prices, colored: matrix.colored(), implied: vec![false; items] }
    }

    /// Whether every solution has exactly one option with the item.
    pub fn is_exact(&self, item: u32) -> bool {
        self.matrix.bounds[item as usize] == Bounds::ONCE
    }

    /// Whether no solution has two options with the item.
    pub fn is_exclusive(&self, item: u32) -> bool {
        self.matrix.bounds[item as usize].max == 1 && !self.colored[item as usize]
    }

    pub fn items(&self, option: u32) -> impl ExactSizeIterator<Item = u32> + Clone {
        self.matrix.options[option].iter().map(|entry| entry.item)
    }

    pub fn has(&self, option: u32, item: u32) -> bool {
        self.items(option).any(|own| own == item)
    }

    /// Whether these distinct options keep every item's bounds, where uses that agree on a colour count as one.
    pub fn is_solution(&self, options: impl Iterator<Item = u32>) -> bool {
        let mut uses = vec![(0, NO_COLOR); self.matrix.item_count()];
        for entry in options.flat_map(|option| &self.matrix.options[option]) {
            let (count, color) = uses[entry.item as usize];
            uses[entry.item as usize] = (count + u32::from(color == NO_COLOR || color != entry.color), entry.color);
        }
        uses.iter().zip(&self.matrix.bounds).all(|((count, _), bounds)| (bounds.min..=bounds.max).contains(count))
    }

    /// The domain after `job`, less options that are in no solution, unless there plainly is none.
    ///
    /// If every option of an exact item has a second, exclusive item, then the other options of the second can go, and
    /// it says no more than the first.
    pub fn presolve(&mut self, job: &[Decision]) -> Option<Domain> {
        const PASSES: usize = 8;
        let mut domain = Domain::new(&self.matrix, job)?;
        let mut work = 30 * self.matrix.size() as i64;
        // For each item, the last option that was seen to have it.
        let mut seen = vec![u32::MAX; self.matrix.item_count()];
        for _ in 0..PASSES {
            let live = domain.live_count();
            for item in 0..self.matrix.item_count() as u32 {
                if !self.is_exact(item) || self.implied[item as usize] || work < 0 {
                    continue;
                }
                let mut options = domain.column(item).map(|(option, _)| option);
                let Some(first) = options.next() else { continue };
                let is_other =
                    |&other: &u32| other != item && self.is_exclusive(other) && !self.implied[other as usize];
                let mut shared: Vec<u32> = self.items(first).filter(is_other).collect();
                for option in options {
                    self.items(option).for_each(|own| seen[own as usize] = option);
                    work -= self.items(option).len() as i64;
                    shared.retain(|&other| seen[other as usize] == option);
                    if shared.is_empty() {
                        break;
                    }
                }
                for other in shared {
                    let rivals = domain.column(other).map(|(option, _)| option);
                    let doomed: Vec<u32> = rivals.filter(|&option| !self.has(option, item)).collect();
                    domain.ban(doomed)?;
                    self.implied[other as usize] = true;
                }
            }
            if domain.live_count() == live {
                break;
            }
        }
        Some(domain)
    }
}
