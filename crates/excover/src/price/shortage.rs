//! The reason why a problem has no solution, in weights that are small enough for a person to check.

use super::bound::{MOST_SCALE, Prices};
use super::context::Context;
use super::pricer::Pricer;
use super::pricing::Question;
use super::rules::Rules;
use crate::Bounds;

/// The largest weights that are tried, in this order. The dual values are mostly fractions with small denominators.
const LARGEST_WEIGHTS: [i64; 9] = [1, 2, 3, 4, 6, 12, 60, 5040, MOST_SCALE];

/// A proof that there is no solution: the hard bounds of some items need more weight than the groups can supply.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shortage {
    /// Items and their weights. A positive weight counts the item's lower bound, and a negative one its upper bound.
    pub weights: Vec<(usize, i64)>,
    /// The weighted sum of those bounds.
    pub needed: i128,
    /// For each group, the most weight that its options can supply. These add up to less than `needed`.
    pub supplied: Vec<i128>,
    /// The groups that must give an option and have none. If there are any, the other fields are empty.
    pub empty_groups: Vec<usize>,
}

impl<P: Pricer> Context<'_, P> {
    /// The shortage that the dual values of an infeasible root show, unless the control stops the search for it.
    pub fn shortage(&mut self, rules: &Rules) -> Option<Shortage> {
        let mut remainder = rules.remainder(None);
        // A pricer may leave out options because its group can't give enough of them. The weights must hold for those too.
        remainder.groups.fill(Bounds::at_least(0));
        let counts: Vec<[i64; 2]> = rules.groups().iter().map(|row| row.hard).collect();
        let cutoffs = vec![i64::MAX; counts.len()];
        let mut duals = self.infeasible_duals.clone();
        duals.resize(rules.rows.len(), 0.0);
        for largest in LARGEST_WEIGHTS {
            let prices = Prices::with_factor(&duals, largest, rules, false);
            let question =
                Question { rules, remainder: &remainder, prices: &prices, cutoffs: &cutoffs, is_exact: true };
            let round = self.price(question, &counts).ok()?;
            let Some(sum) = round.sum() else {
                let empty_groups = (0..counts.len()).filter(|&group| round.group_parts[group].is_none()).collect();
                return Some(Shortage { empty_groups, ..Shortage::default() });
            };
            if sum > 0 {
                return Some(Shortage {
                    weights: prices.items.into_iter().enumerate().filter(|&(_, weight)| weight != 0).collect(),
                    needed: round.item_part,
                    supplied: round.group_parts.into_iter().flatten().map(|part| -part).collect(),
                    empty_groups: Vec::new(),
                });
            }
        }
        None
    }
}
