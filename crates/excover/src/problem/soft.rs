//! Soft bounds: bounds that a solution may miss, at a price for each unit too few or too many.
//!
//! A problem keeps only the hard part of such bounds in its matrix. Counting, listing and checking therefore see just the
//! user's own options, and only an optimisation needs the [padded](super::padding) problem.

use std::fmt;

use super::{Bounds, BuildError, Cost, ItemId, OptionId, Problem, ProblemBuilder, printable};

/// The prices of missing an item's bounds. A bound without a price is hard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Penalty {
    /// The price of each unit below the lower bound.
    pub under: Option<Cost>,
    /// The price of each unit above the upper bound.
    pub over: Option<Cost>,
}

/// An item's bounds as they were asked for, with their prices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SoftItem {
    pub item: ItemId,
    pub wanted: Bounds,
    pub penalty: Penalty,
}

impl SoftItem {
    /// The price of covering the item this many times, unless it has too many digits.
    pub fn price_of(&self, covered: u64) -> Option<Cost> {
        let (price, units) = match self.wanted {
            wanted if wanted.allow(covered) => return Some(Cost::ZERO),
            Bounds { min, .. } if covered < min.into() => (self.penalty.under, u64::from(min) - covered),
            Bounds { max, .. } => (self.penalty.over, covered - u64::from(max)),
        };
        times(price.unwrap_or_default(), units.into())
    }
}

/// The exact product, if it fits.
pub(super) fn times(cost: Cost, factor: i128) -> Option<Cost> {
    Some(Cost::new(cost.units(cost.decimals())?.checked_mul(factor)?, cost.decimals()))
}

/// A soft bound that a solution misses. It is displayed as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Miss<'a> {
    /// The item.
    pub item: ItemId,
    /// Its name.
    pub name: &'a str,
    /// How many times the solution covers it.
    pub covered: u64,
    /// The bound that is missed.
    pub bound: u32,
    /// The price of the whole miss, unless that has more than 38 digits.
    pub price: Option<Cost>,
}

impl Miss<'_> {
    /// How many units there are too many. It is negative if there are too few.
    pub fn excess(&self) -> i128 {
        i128::from(self.covered) - i128::from(self.bound)
    }
}

impl fmt::Display for Miss<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (wish, fault) = if self.excess() < 0 { ("needs", "few") } else { ("takes at most", "many") };
        let (name, units) = (printable(self.name), self.excess().abs());
        write!(f, "{name} has {} and {wish} {}: {units} too {fault}", self.covered, self.bound)?;
        self.price.iter().try_for_each(|price| write!(f, ", at a price of {price}"))
    }
}

impl ProblemBuilder {
    /// Adds a primary item whose `bounds` may be missed at a price. With no price it is an item like any other.
    ///
    /// The prices add to a solution's cost, and are taken off it when the greatest cost is sought.
    ///
    /// ```
    /// use excover::{Bounds, Goal, Penalty, ProblemBuilder, Solver};
    ///
    /// // Monday needs two people, and only one can come.
    /// let mut builder = ProblemBuilder::new();
    /// let monday = builder.soft("Mon", Bounds::exactly(2), Penalty { under: Some(10.into()), over: None })?;
    /// let ida = builder.option([monday])?;
    /// builder.set_cost(ida, 3.into())?;
    /// let problem = builder.build();
    /// let best = &Solver::new(&problem).optimize(Goal::default())?.solutions[0];
    /// assert_eq!((&best.options[..], best.cost), (&[ida][..], 13.into()));
    /// assert_eq!(problem.misses(&best.options)[0].to_string(), "Mon has 1 and needs 2: 1 too few, at a price of 10");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn soft(&mut self, name: impl Into<String>, bounds: Bounds, penalty: Penalty) -> Result<ItemId, BuildError> {
        if bounds.min > bounds.max {
            return Err(BuildError::CrossedBounds(bounds));
        }
        for price in [penalty.under, penalty.over].into_iter().flatten() {
            if price < Cost::ZERO {
                return Err(BuildError::NegativePrice);
            }
            self.add_to_range(price, 1)?;
        }
        let min = if penalty.under.is_some() { 0 } else { bounds.min };
        let max = if penalty.over.is_some() { Bounds::UNLIMITED } else { bounds.max };
        let item = self.bounded(name, Bounds::new(min, max))?;
        if Bounds::new(min, max) != bounds {
            self.details.soft_items.push(SoftItem { item, wanted: bounds, penalty });
        }
        Ok(item)
    }
}

impl Problem {
    /// Whether some bound may be missed at a price.
    pub fn has_soft_bounds(&self) -> bool {
        !self.details.soft_items.is_empty()
    }

    /// The item's bounds as they were asked for, and the prices of missing them. [`bounds`](Self::bounds) gives only
    /// those that can't be missed.
    pub fn soft_bounds(&self, item: ItemId) -> (Bounds, Penalty) {
        let soft_items = &self.details.soft_items;
        match soft_items.binary_search_by_key(&item, |soft| soft.item) {
            Ok(place) => (soft_items[place].wanted, soft_items[place].penalty),
            Err(_) => (self.bounds(item), Penalty::default()),
        }
    }

    /// How many times these options cover each item.
    pub(super) fn coverage(&self, options: impl Iterator<Item = (OptionId, u32)>) -> Vec<u64> {
        let mut covered = vec![0u64; self.item_count()];
        for (option, times) in options {
            for (used, amount) in self.uses(option).zip(self.amounts(option)) {
                let sum = &mut covered[used.item.index()];
                *sum = sum.saturating_add(u64::from(amount) * u64::from(times));
            }
        }
        covered
    }

    /// The soft bounds that a solution misses, in the order of the items.
    pub fn misses(&self, solution: &[OptionId]) -> Vec<Miss<'_>> {
        if !self.has_soft_bounds() {
            return Vec::new();
        }
        let coverage = self.coverage(solution.iter().map(|&option| (option, 1)));
        let miss = |soft: &SoftItem| {
            let covered = coverage[soft.item.index()];
            let (bound, price) = match covered < soft.wanted.min.into() {
                true => (soft.wanted.min, soft.penalty.under),
                false => (soft.wanted.max, soft.penalty.over),
            };
            let name = self.item_name(soft.item);
            let is_missed = price.is_some() && !soft.wanted.allow(covered);
            is_missed.then(|| Miss { item: soft.item, name, covered, bound, price: soft.price_of(covered) })
        };
        self.details.soft_items.iter().filter_map(miss).collect()
    }

    /// The costs of a solution's options and the prices of its [misses](Self::misses), added up. It is `None` if a cost is
    /// [unknown](Self::unknown_costs), or if the sum has more than 38 digits.
    pub fn solution_cost(&self, solution: &[OptionId]) -> Option<Cost> {
        let own = self.knows_costs(solution).then(|| self.total_cost(solution))?;
        self.misses(solution).iter().try_fold(own, |sum, miss| sum.checked_add(miss.price?))
    }
}
