//! Lagrangian bounds, added up in integers.
//!
//! Give each item any price. The cost of a solution is then the sum of its options' values, plus for each item its
//! penalty and its price times its total. Each group and each item can be made as cheap as possible by itself, and the
//! sum of those parts is a bound. With a scale of zero every solution costs nothing, so a positive bound leaves none.

use super::master::Column;
use super::pricer::{Priced, Remainder};
use super::rules::{Row, Rules};

/// The largest sizes of a price, of a cost times the scale, and of the scale. A pricer's sums then fit in 63 bits if an
/// option's amounts add up to less than 2^21.
const MOST_PRICE: f64 = (1u64 << 40) as f64;
const MOST_SCALED_COST: i64 = 1 << 59;
pub(super) const MOST_SCALE: i64 = 1 << 30;

/// Prices in integers.
#[derive(Clone, Debug)]
pub(super) struct Prices {
    /// What a unit of cost is worth. It is zero in a search for feasibility.
    pub scale: i64,
    /// What the dual values were multiplied by.
    pub factor: f64,
    pub items: Vec<i64>,
}

impl Prices {
    /// The dual values of the items, rounded as finely as the limits allow.
    pub fn new(duals: &[f64], rules: &Rules, has_costs: bool, largest_cost: i64) -> Self {
        let largest = duals[..rules.item_count].iter().fold(1.0, |largest: f64, dual| largest.max(dual.abs()));
        let factor = ((MOST_PRICE / largest) as i64).min(MOST_SCALED_COST / largest_cost.max(1));
        let factor = 1 << factor.clamp(1, MOST_SCALE).ilog2();
        Self::with_factor(duals, factor, rules, has_costs)
    }

    pub fn with_factor(duals: &[f64], factor: i64, rules: &Rules, has_costs: bool) -> Self {
        let scale = if has_costs { factor } else { 0 };
        let whole = |(dual, row): (&f64, &Row)| {
            let price = (dual * factor as f64).round().clamp(-MOST_PRICE, MOST_PRICE) as i64;
            // At a lower price, an item without an upper bound would be the cheaper the more it is covered.
            let over = if row.wanted[1] < row.hard[1] { row.prices[1] } else { 0 };
            if row.is_bounded() { price } else { price.max(-over * scale) }
        };
        Self { scale, factor: factor as f64, items: duals.iter().zip(rules.items()).map(whole).collect() }
    }

    /// The least that the items and the options taken can add to the bound.
    pub fn item_part(&self, rules: &Rules) -> i128 {
        let scale = i128::from(self.scale);
        let least = |(row, &price): (&Row, &i64)| {
            let value = |total: i64| row.penalty(total).saturating_mul(scale) + i128::from(price) * i128::from(total);
            row.corners().map(value).into_iter().min().unwrap_or(0)
        };
        rules.taken_cost * scale + rules.items().iter().zip(&self.items).map(least).sum::<i128>()
    }

    /// The least that a group can add to the bound if it gives from `counts[0]` to `counts[1]` options. Those that are
    /// not `limited` are as `priced`. `None` if it can't give enough.
    pub fn group_part<'a>(
        &self,
        counts: [i64; 2],
        priced: Priced,
        limited: impl Iterator<Item = (&'a Column, u32)>,
    ) -> Option<i128> {
        let mut supply: Vec<(i128, i64)> =
            limited.map(|(column, times)| (column.value(self.scale, &self.items), times.into())).collect();
        match priced {
            Priced::AtLeast(value) => supply.push((value.into(), counts[1])),
            Priced::Unknown => supply.push((i64::MIN.into(), counts[1])),
            Priced::NoOption => {}
        }
        supply.sort_unstable();
        let (mut count, mut sum) = (0, 0);
        for (value, available) in supply {
            let times = (counts[usize::from(value < 0)] - count).clamp(0, available);
            count += times;
            sum += value * i128::from(times);
        }
        (count >= counts[0]).then_some(sum)
    }

    /// The least cost that is not below a sum of parts.
    pub fn round_up(&self, sum: i128) -> i64 {
        let cost = -(-sum).div_euclid(self.scale.into());
        cost.clamp(i64::MIN.into(), (i64::MAX - 1).into()) as i64
    }
}

/// For each group, the fewest and the most options that it gives in some best solution within the budget. No option of
/// a group costs less than its `least_costs`.
pub(super) fn useful_counts(rules: &Rules, remainder: &Remainder, least_costs: &[i64]) -> Vec<[i64; 2]> {
    let budget = remainder.budget.filter(|_| least_costs.iter().all(|&cost| cost >= 0));
    let room = rules.items().iter().fold(0, |room: i64, row| room.saturating_add(row.hard[1]));
    let counts = |(row, &cost): (&Row, &i64)| {
        let [least, mut most] = row.hard;
        if cost >= 0 {
            // An option that covers nothing is of use only to reach the lower bound.
            most = most.min(room);
        }
        if let Some(budget) = budget.filter(|_| cost > 0) {
            most = most.min(budget / cost);
        }
        [least, most.max(least)]
    };
    rules.groups().iter().zip(least_costs).map(counts).collect()
}
