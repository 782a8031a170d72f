//! The decisions that the search branches on, and the problem that they leave at a node.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::master::{Column, Demand, Master};
use super::pricer::Remainder;
use crate::Bounds;

/// As an upper bound: there is none. It stays above `UNBOUNDED / 2` whatever is taken off it.
pub(super) const UNBOUNDED: i64 = 1 << 61;

/// One branch. Rows are the items and then the groups.
#[derive(Clone, Debug)]
pub(super) enum Decision {
    /// The option of a group that gives at most one has this feature, or it hasn't.
    Feature {
        group: usize,
        feature: u32,
        is_present: bool,
    },
    /// The total of a row, beyond the options taken so far, is at least or at most this.
    AtLeast {
        row: usize,
        total: i64,
    },
    AtMost {
        row: usize,
        total: i64,
    },
    /// The option is taken this many more times, at least.
    Take(Arc<Column>, u32),
    /// The option is taken this many more times, at most.
    Limit(Arc<Column>, u32),
}

/// The bounds on the total of an item or a group, less what the options taken have added.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Row {
    pub hard: [i64; 2],
    pub wanted: [i64; 2],
    /// The prices of a unit too few and too many.
    pub prices: [i64; 2],
}

impl Row {
    fn new(demand: &Demand) -> Self {
        let ends = |bounds: Bounds| match bounds.max {
            Bounds::UNLIMITED => [bounds.min.into(), UNBOUNDED],
            max => [bounds.min.into(), max.into()],
        };
        Self { hard: ends(demand.hard), wanted: ends(demand.wanted), prices: [demand.under.into(), demand.over.into()] }
    }

    pub fn is_bounded(&self) -> bool {
        self.hard[1] < UNBOUNDED / 2
    }

    pub fn penalty(&self, total: i64) -> i128 {
        let misses = [self.wanted[0] - total, total - self.wanted[1]];
        misses.iter().zip(self.prices).map(|(&miss, price)| i128::from(miss.max(0)) * i128::from(price)).sum()
    }

    /// The four totals between which the penalty is linear, in rising order.
    pub fn corners(&self) -> [i64; 4] {
        let [low, high] = self.hard;
        let [first, second] = self.wanted.map(|total| total.clamp(low, high));
        [low, first.min(second), first.max(second), high]
    }

    fn take(&mut self, amount: i64) {
        for total in self.hard.iter_mut().chain(&mut self.wanted) {
            *total -= amount;
        }
        self.hard[0] = self.hard[0].max(0);
    }

    fn bounds(&self) -> Bounds {
        let [min, max] = self.hard.map(|total| u32::try_from(total).unwrap_or(u32::MAX));
        Bounds::new(min, max)
    }
}

/// The problem at one node.
#[derive(Clone, Debug, Default)]
pub(super) struct Rules {
    pub item_count: usize,
    pub rows: Vec<Row>,
    /// For each group, the features that its option must have, and those that it must not have.
    pub required: Vec<Vec<u32>>,
    pub forbidden: Vec<Vec<u32>>,
    pub taken: Vec<(Arc<Column>, u32)>,
    pub taken_cost: i128,
    /// The options that may be taken only so many more times. A pricer's bounds don't cover these.
    pub limited: Vec<(Arc<Column>, u32)>,
    places: FxHashMap<Arc<Column>, usize>,
}

impl Rules {
    /// The problem that these decisions leave, in their order. `None` if it plainly has no solution.
    pub fn new<'a>(master: &Master, decisions: impl IntoIterator<Item = &'a Decision>) -> Option<Self> {
        let groups = master.groups.iter().map(|&bounds| Demand::hard(bounds));
        let mut rules = Self {
            item_count: master.items.len(),
            rows: master.items.iter().copied().chain(groups).map(|demand| Row::new(&demand)).collect(),
            required: vec![Vec::new(); master.groups.len()],
            forbidden: vec![Vec::new(); master.groups.len()],
            ..Self::default()
        };
        // A solution counts how often it takes an option in 32 bits.
        rules.rows[rules.item_count..].iter_mut().for_each(|row| row.hard[1] = row.hard[1].min(u32::MAX.into()));
        decisions.into_iter().try_for_each(|decision| rules.apply(decision))?;
        rules.rows.iter().all(|row| row.hard[0] <= row.hard[1]).then_some(rules)
    }

    fn apply(&mut self, decision: &Decision) -> Option<()> {
        match *decision {
            Decision::Feature { group, feature, is_present: false } => self.forbidden[group].push(feature),
            Decision::Feature { group, feature, is_present: true } => {
                self.required[group].push(feature);
                return self.apply(&Decision::AtLeast { row: self.item_count + group, total: 1 });
            }
            Decision::AtLeast { row, total } => self.rows[row].hard[0] = self.rows[row].hard[0].max(total),
            Decision::AtMost { row, total } => self.rows[row].hard[1] = self.rows[row].hard[1].min(total),
            Decision::Take(ref column, times) => {
                if let Some(&place) = self.places.get(column) {
                    self.limited[place].1 = self.limited[place].1.checked_sub(times)?;
                }
                for &(item, amount) in &column.amounts {
                    self.rows[item].take(i64::from(amount).checked_mul(times.into())?);
                }
                self.rows[self.item_count + column.group].take(times.into());
                self.taken_cost += i128::from(column.cost) * i128::from(times);
                self.taken.push((column.clone(), times));
            }
            Decision::Limit(ref column, times) => {
                let place = *self.places.entry(column.clone()).or_insert(self.limited.len());
                match self.limited.get_mut(place) {
                    Some((_, limit)) => *limit = times.min(*limit),
                    None => self.limited.push((column.clone(), times)),
                }
            }
        }
        Some(())
    }

    pub fn items(&self) -> &[Row] {
        &self.rows[..self.item_count]
    }

    pub fn groups(&self) -> &[Row] {
        &self.rows[self.item_count..]
    }

    /// Whether an option has the right features, and fits into what is left of its group and its items.
    pub fn allows(&self, column: &Column) -> bool {
        self.groups()[column.group].hard[1] > 0
            && self.required[column.group].iter().all(|&feature| column.has(feature))
            && !self.forbidden[column.group].iter().any(|&feature| column.has(feature))
            && column.amounts.iter().all(|&(item, amount)| i64::from(amount) <= self.rows[item].hard[1])
    }

    /// An option's place among the limited ones.
    pub fn limit(&self, column: &Column) -> Option<usize> {
        if self.places.is_empty() { None } else { self.places.get(column).copied() }
    }

    /// What a pricer is told, if only solutions that cost at most `ceiling` are wanted.
    pub fn remainder(&self, ceiling: Option<i64>) -> Remainder {
        Remainder {
            items: self.items().iter().map(Row::bounds).collect(),
            groups: self.groups().iter().map(Row::bounds).collect(),
            budget: ceiling.and_then(|ceiling| (i128::from(ceiling) - self.taken_cost).try_into().ok()),
        }
    }
}
