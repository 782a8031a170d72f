//! An order of the options that keeps the frontier narrow.
//!
//! The *frontier* at a point of the order is the items with options both before and after it. Whatever was chosen
//! before matters afterwards only through them. The order is a sequence of *pivots*, items whose remaining options come
//! next. It depends on the matrix alone, since samples are defined by it.

use std::collections::VecDeque;

use crate::Bounds;
use crate::problem::matrix::{Lists, Matrix};

/// About what finding an order costs, for each unit of a matrix's size.
const TICKS_PER_ENTRY: u64 = 150;
/// To compare pivots, each greedy pass may look at this many entries for each entry of the matrix, and at `FREE_LOOKS`
/// more. More looks find narrower orders, but delay the sweep.
const LOOKS_PER_ENTRY: usize = 4;
const FREE_LOOKS: usize = 150_000;
/// With no more items than this the frontier is narrow in any order, so the input's own is kept.
const FEW_ITEMS: usize = 16;

/// All options, in steps. A solution has at most one option of a step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Order {
    pub steps: Lists<u32>,
}

impl Order {
    pub fn ticks(matrix: &Matrix) -> u64 {
        if matrix.item_count() <= FEW_ITEMS {
            return TICKS_PER_ENTRY / 10 * matrix.size();
        }
        TICKS_PER_ENTRY * matrix.size() + (5 * FREE_LOOKS as u64).min(500 * matrix.size())
    }

    /// The narrowest of the input's own order and of greedy orders from two ends.
    pub fn find(matrix: &Matrix) -> Self {
        let (columns, pivots) = (matrix.columns(), pivots(matrix));
        let start = || OrderBuilder::new(matrix, &columns);
        let mut best = start();
        pivots.iter().for_each(|&pivot| best.place(pivot));
        if matrix.item_count() <= FEW_ITEMS {
            return Self { steps: best.steps };
        }
        // On a board, a corner is a good start. It has few options, and a pass that starts anywhere ends in one.
        let mut seeds = pivots.clone();
        seeds.sort_by_cached_key(|&pivot| columns[pivot].len() as u64);
        for _ in 0..2 {
            let mut greedy = start();
            let last = greedy.place_greedily(&seeds);
            seeds.splice(0..0, last);
            if greedy.score < best.score {
                best = greedy;
            }
        }
        Self { steps: best.steps }
    }

    /// The options of each step, to be stored. Another release may find another order, so work keeps its own.
    pub fn save(&self) -> Vec<Vec<u32>> {
        self.steps.iter().map(<[u32]>::to_vec).collect()
    }

    /// The order that was saved, unless it is not one of this matrix's options.
    pub fn restore(matrix: &Matrix, saved: &[Vec<u32>]) -> Option<Self> {
        let steps: Lists<u32> = saved.iter().cloned().collect();
        let mut options = steps.values().to_vec();
        options.sort_unstable();
        options.into_iter().eq(0..matrix.option_count() as u32).then_some(Self { steps })
    }

    /// The same order for a matrix that has only these options, ascending.
    pub fn restricted(&self, kept: &[crate::OptionId]) -> Self {
        let renumber = |&option: &u32| Some(kept.binary_search(&crate::OptionId(option)).ok()? as u32);
        let mut steps: Lists<u32> = self.steps.iter().map(|step| step.iter().filter_map(renumber)).collect();
        steps.retain(|step| !step.is_empty());
        Self { steps }
    }
}

/// The items to be covered exactly once, and for options that have none of those, their items without colours.
fn pivots(matrix: &Matrix) -> Vec<u32> {
    let colored = matrix.colored();
    let mut is_pivot: Vec<bool> = matrix.bounds.iter().map(|&bounds| bounds == Bounds::ONCE).collect();
    for entries in matrix.options.iter() {
        if entries.iter().all(|entry| matrix.bounds[entry.item as usize] != Bounds::ONCE) {
            entries.iter().for_each(|entry| is_pivot[entry.item as usize] = !colored[entry.item as usize]);
        }
    }
    (0..matrix.item_count() as u32).filter(|&item| is_pivot[item as usize]).collect()
}

/// An order being made.
struct OrderBuilder<'a> {
    matrix: &'a Matrix,
    columns: &'a Lists<u32>,
    placed: Vec<bool>,
    /// For each item, how many of its options are not placed.
    left: Vec<u32>,
    /// The items that have joined the frontier since the list was last emptied, and the frontier's size.
    arrivals: Vec<u32>,
    width: usize,
    steps: Lists<u32>,
    /// Lower is better. A high power of the width stands in for the number of states.
    score: u128,
}

impl<'a> OrderBuilder<'a> {
    fn new(matrix: &'a Matrix, columns: &'a Lists<u32>) -> Self {
        let (placed, left) = (vec![false; matrix.option_count()], matrix.sizes());
        Self { matrix, columns, placed, left, arrivals: Vec::new(), width: 0, steps: Lists::default(), score: 0 }
    }

    fn is_untouched(&self, item: u32) -> bool {
        self.left[item as usize] as usize == self.columns[item].len()
    }

    fn unplaced(&self, item: u32) -> impl Iterator<Item = u32> {
        self.columns[item].iter().copied().filter(|&option| !self.placed[option as usize])
    }

    fn place(&mut self, pivot: u32) {
        let options: Vec<u32> = self.unplaced(pivot).collect();
        let exclusive = self.matrix.bounds[pivot as usize].max == 1;
        for step in options.chunks(if exclusive { usize::MAX } else { 1 }) {
            for &option in step {
                self.placed[option as usize] = true;
                for entry in &self.matrix.options[option] {
                    if self.is_untouched(entry.item) {
                        self.arrivals.push(entry.item);
                        self.width += 1;
                    }
                    self.left[entry.item as usize] -= 1;
                    self.width -= usize::from(self.left[entry.item as usize] == 0);
                }
            }
            self.steps.push(step.iter().copied());
            self.score += (self.width.min(1 << 15) as u128).pow(6);
        }
    }

    /// By how much placing the pivot would widen the frontier, and how many entries it took to tell.
    fn widening(&self, pivot: u32, uses: &mut [u32], seen: &mut Vec<u32>) -> (i64, usize) {
        let mut looks = self.columns[pivot].len();
        for entry in self.unplaced(pivot).flat_map(|option| &self.matrix.options[option]) {
            if uses[entry.item as usize] == 0 {
                seen.push(entry.item);
            }
            uses[entry.item as usize] += 1;
            looks += 1;
        }
        let change = |item: u32| {
            i64::from(self.is_untouched(item))
                - i64::from(std::mem::take(&mut uses[item as usize]) == self.left[item as usize])
        };
        (seen.drain(..).map(change).sum(), looks)
    }

    /// Places, again and again, the pivot at the frontier that widens it least: of equals, the one that has waited
    /// longest. With none at the frontier it takes the next of `seeds`, which are all the pivots. Returns the last.
    fn place_greedily(&mut self, seeds: &[u32]) -> Option<u32> {
        let items = self.matrix.item_count();
        let (mut uses, mut seen, mut may_queue) = (vec![0; items], Vec::new(), vec![false; items]);
        seeds.iter().for_each(|&pivot| may_queue[pivot as usize] = true);
        let is_pivot = may_queue.clone();
        let first_pivot = |option| self.matrix.items(option).find(|&item| is_pivot[item as usize]);
        let owners: Vec<Option<u32>> = (0..self.matrix.option_count() as u32).map(first_pivot).collect();
        let budget = (LOOKS_PER_ENTRY * self.matrix.entry_count() + FREE_LOOKS) / seeds.len().max(1);
        let (mut waiting, mut seeds, mut last) = (VecDeque::new(), seeds.iter().copied(), None);
        loop {
            let (mut best, mut looks, mut place) = (None, 0, 0);
            while let Some(&pivot) = waiting.get(place).filter(|_| looks <= budget || place < 2) {
                if self.left[pivot as usize] == 0 {
                    waiting.remove(place);
                    continue;
                }
                // An item with far more options than the best so far is a hub, and a poor pivot.
                let hub = best
                    .is_some_and(|(_, best): (i64, u32)| self.left[pivot as usize] > 4 * self.left[best as usize] + 8);
                let (change, cost) = if hub { (i64::MAX, 1) } else { self.widening(pivot, &mut uses, &mut seen) };
                if best.is_none_or(|(least, _)| change < least) {
                    best = Some((change, pivot));
                }
                looks += cost;
                place += 1;
            }
            let Some(pivot) = best.map(|(_, pivot)| pivot).or_else(|| seeds.find(|&seed| self.left[seed as usize] > 0))
            else {
                return last;
            };
            // A pivot that has just lost moves back, or it would use up the next budget too and hide those behind it.
            if looks > budget && waiting.len() > place && waiting[0] != pivot {
                waiting.rotate_left(1);
            }
            self.place(pivot);
            last = Some(pivot);
            for item in std::mem::take(&mut self.arrivals) {
                // An item that is no pivot brings in the pivots of its options.
                let options = self.unplaced(item).filter(|_| !is_pivot[item as usize]);
                let pivots = [item].into_iter().chain(options.filter_map(|option| owners[option as usize]));
                waiting.extend(pivots.filter(|&pivot| std::mem::take(&mut may_queue[pivot as usize])));
            }
        }
    }
}
