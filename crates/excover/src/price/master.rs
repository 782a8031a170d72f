//! The part of a problem that is written out: its items and groups. Also what a solution is, and what it costs.

use crate::Bounds;

/// How often an item must be covered, and the price of missing how often it should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Demand {
    /// The bounds that every solution keeps.
    pub hard: Bounds,
    /// The totals that cost nothing.
    pub wanted: Bounds,
    /// The price of each unit below `wanted`.
    pub under: u32,
    /// The price of each unit above `wanted`.
    pub over: u32,
}

impl Demand {
    /// The total must be within these bounds.
    pub fn hard(bounds: Bounds) -> Self {
        Self { hard: bounds, wanted: bounds, under: 0, over: 0 }
    }

    /// Any total will do, at a price for each unit too few and for each unit too many.
    pub fn soft(wanted: Bounds, under: u32, over: u32) -> Self {
        Self { hard: Bounds::at_least(0), wanted, under, over }
    }

    /// What this total costs.
    pub fn penalty(&self, total: u64) -> i128 {
        let short = u64::from(self.wanted.min).saturating_sub(total);
        let extra = total.saturating_sub(most(self.wanted));
        i128::from(short) * i128::from(self.under) + i128::from(extra) * i128::from(self.over)
    }
}

/// The upper bound, which is `u64::MAX` if there is none.
pub(super) fn most(bounds: Bounds) -> u64 {
    if bounds.max == Bounds::UNLIMITED { u64::MAX } else { bounds.max.into() }
}

/// An option that a [`Pricer`](super::Pricer) has made. Two that are equal in every field are the same option.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Column {
    /// The group that it belongs to.
    pub group: usize,
    /// What it costs each time it is taken.
    pub cost: i64,
    /// The items that it covers, each once, with the amounts.
    pub amounts: Vec<(usize, u32)>,
    /// The facts about it that the search may branch on, such as "works on day 3", in a numbering of the pricer's own.
    /// Only groups that give at most one option are branched on in this way.
    pub features: Vec<u32>,
}

impl Column {
    /// Puts the amounts and the features in order, so that equal options compare as equal.
    pub(super) fn normalize(&mut self) {
        self.amounts.retain(|&(_, amount)| amount > 0);
        self.amounts.sort_unstable();
        self.amounts.dedup_by(|later, earlier| {
            let is_same_item = later.0 == earlier.0;
            if is_same_item {
                earlier.1 = earlier.1.saturating_add(later.1);
            }
            is_same_item
        });
        self.features.sort_unstable();
        self.features.dedup();
    }

    pub(super) fn has(&self, feature: u32) -> bool {
        self.features.binary_search(&feature).is_ok()
    }

    /// The cost times the scale, less what the amounts earn.
    pub(super) fn value(&self, scale: i64, prices: &[i64]) -> i128 {
        let earned = self.amounts.iter().map(|&(item, amount)| i128::from(prices[item]) * i128::from(amount));
        i128::from(self.cost) * i128::from(scale) - earned.sum::<i128>()
    }
}

/// Options, each with how often it is taken.
pub type Selection = Vec<(Column, u32)>;

/// The items and the groups of a problem whose options are made on demand. Both are numbered from 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Master {
    pub(super) items: Vec<Demand>,
    pub(super) groups: Vec<Bounds>,
}

impl Master {
    /// No items and no groups.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an item, and returns its number.
    pub fn item(&mut self, demand: Demand) -> usize {
        self.items.push(demand);
        self.items.len() - 1
    }

    /// Adds a group, with bounds on how many of its options a solution takes, and returns its number.
    pub fn group(&mut self, bounds: Bounds) -> usize {
        self.groups.push(bounds);
        self.groups.len() - 1
    }

    /// Whether an option's group and items exist.
    pub(super) fn knows(&self, column: &Column) -> bool {
        column.group < self.groups.len() && column.amounts.iter().all(|&(item, _)| item < self.items.len())
    }

    /// The cost of these options with the penalties of the items, or `None` if they break a hard bound.
    pub fn cost<'a>(&self, selection: impl IntoIterator<Item = (&'a Column, u32)>) -> Option<i64> {
        let (mut totals, mut counts) = (vec![0u64; self.items.len()], vec![0u64; self.groups.len()]);
        let mut cost = 0i128;
        for (column, times) in selection {
            *counts.get_mut(column.group)? += u64::from(times);
            cost += i128::from(column.cost) * i128::from(times);
            for &(item, amount) in &column.amounts {
                let total = totals.get_mut(item)?;
                *total = total.checked_add(u64::from(amount) * u64::from(times))?;
            }
        }
        let bounds = self.items.iter().map(|item| item.hard).chain(self.groups.iter().copied());
        let is_within = |(bounds, total): (Bounds, &u64)| (bounds.min.into()..=most(bounds)).contains(total);
        if !bounds.zip(totals.iter().chain(&counts)).all(is_within) {
            return None;
        }
        cost += self.items.iter().zip(totals).map(|(item, total)| item.penalty(total)).sum::<i128>();
        cost.try_into().ok()
    }
}
