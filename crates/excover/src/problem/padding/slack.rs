//! Padding by slack variables, as in integer programming.
//!
//! An option that may be repeated fills a shortfall, at the price of a unit too few. No option can take coverage away,
//! so for an excess the item's bounds are raised by the greatest excess that is possible. That excess is paid for in
//! advance, and a second option refunds each unit of it that is not used.

use super::{Unpadded, add_option};
use crate::problem::soft::times;
use crate::{Bounds, BuildError, Cost, MAX_REPEATS, OptionId, ProblemBuilder};

#[derive(Debug)]
pub(super) struct Slack {
    wanted: Bounds,
    shortfall: Filler,
    refund: Filler,
    /// The option that pays for the greatest excess, which every solution takes.
    advance: Option<OptionId>,
}

/// Options that together cover an item any number of times up to `most`.
#[derive(Debug)]
struct Filler {
    most: u32,
    /// Each option with its amount and its repeats, the greater amount first.
    options: Vec<(OptionId, u32, u32)>,
}

impl Filler {
    fn add(
        item: &Unpadded,
        most: u32,
        price: Option<Cost>,
        sign: i128,
        builder: &mut ProblemBuilder,
    ) -> Result<Self, BuildError> {
        /// What one option can't reach by its repeats is covered in lots of this size.
        const LOT: u32 = MAX_REPEATS / 2;
        let (lots, mut options) = ((most / LOT).saturating_sub(1), Vec::new());
        for (amount, repeats) in [(LOT, lots), (1, most - lots * LOT)].into_iter().filter(|&(_, repeats)| repeats > 0) {
            let cost = times(price.unwrap_or_default(), sign * i128::from(amount));
            let option = add_option(builder, &[(item.soft.item, amount)], cost)?;
            builder.set_repeats(option, repeats)?;
            options.push((option, amount, repeats));
        }
        Ok(Self { most, options })
    }

    fn fill(&self, mut units: u32, solution: &mut Vec<OptionId>) {
        for &(option, amount, repeats) in &self.options {
            let times = repeats.min(units / amount);
            solution.extend(std::iter::repeat_n(option, times as usize));
            units -= times * amount;
        }
    }
}

impl Slack {
    pub fn add(item: &Unpadded, builder: &mut ProblemBuilder) -> Result<Self, BuildError> {
        let (wanted, penalty) = (item.soft.wanted, item.soft.penalty);
        let excess = item.most.saturating_sub(wanted.max);
        builder.matrix.bounds[item.soft.item.index()] = Bounds::new(wanted.min + excess, wanted.max + excess);
        let shortfall = Filler::add(item, wanted.min - item.least, penalty.under, item.sign, builder)?;
        let refund = Filler::add(item, excess, penalty.over, -item.sign, builder)?;
        let mut advance = None;
        if excess > 0 {
            let paid = builder.primary(item.name(builder, ""));
            let cost = times(penalty.over.unwrap_or_default(), item.sign * i128::from(excess));
            advance = Some(add_option(builder, &[(paid, 1)], cost)?);
        }
        Ok(Self { wanted, shortfall, refund, advance })
    }

    /// Adds the cheapest padding to a solution that covers the item this many times.
    pub fn pad(&self, covered: u32, solution: &mut Vec<OptionId>) {
        self.shortfall.fill(self.wanted.min.saturating_sub(covered), solution);
        self.refund.fill(self.refund.most.saturating_sub(covered.saturating_sub(self.wanted.max)), solution);
        solution.extend(self.advance);
    }
}
