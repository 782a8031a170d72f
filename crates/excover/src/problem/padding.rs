//! A problem with soft bounds as one with hard bounds only, for the optimiser and for formats that have no prices.
//!
//! Each soft item is to be covered exactly as often as it can be at most, and *padding* options make up what the user's
//! options leave. Each solution has just one padding, which costs what its misses do, so the solutions of the two
//! problems are one to one.
//!
//! The numbers of times that an item may be covered are cut into *spans*, along each of which the price changes evenly.
//! A solution takes the first option of just one span, which pads the span's greatest number. The span's other options
//! are the binary digits of the further padding. They share an item that limits their sum, and that the first options of
//! the other spans use up. In the linear relaxation this gives exactly the convex hull of the prices.

use super::soft::{SoftItem, times};
use super::{Bounds, BuildError, Cost, ItemId, MAX_AMOUNT, OptionId, Problem, ProblemBuilder};

/// A span of up to this many numbers is cut into single numbers, which need no digits.
const LONGEST_LISTED: u32 = 64;

/// A problem whose soft bounds have become options. The user's items and options come first, and keep their ids.
#[derive(Clone, Debug)]
pub(crate) struct Padded {
    pub problem: Problem,
    own_options: usize,
    /// Each soft item, with its spans in ascending order.
    spans: Vec<(ItemId, Vec<Span>)>,
}

#[derive(Clone, Copy, Debug)]
struct Span {
    least: u32,
    most: u32,
    /// The digits follow this option.
    first_option: OptionId,
}

/// The number of binary digits of a span's further padding.
fn digits(least: u32, most: u32) -> u32 {
    u32::BITS - (most - least).leading_zeros()
}

impl Padded {
    /// The padded problem. Each price is multiplied by `sign`, which is -1 if the greatest cost is sought.
    pub fn new(problem: &Problem, sign: i128) -> Result<Self, BuildError> {
        let supplies = problem.coverage(problem.options().map(|option| (option, problem.repeats(option))));
        let (mut builder, mut spans) = (ProblemBuilder::continuing(problem)?, Vec::new());
        for soft in std::mem::take(&mut builder.details.soft_items) {
            let (hard, supply) = (problem.bounds(soft.item), supplies[soft.item.index()]);
            let most = if hard.max == Bounds::UNLIMITED { supply } else { supply.min(hard.max.into()) };
            let most = u32::try_from(most).ok().filter(|&most| most <= MAX_AMOUNT);
            let most = most.ok_or_else(|| BuildError::SoftItemTooLarge(problem.item_name(soft.item).into()))?;
            builder.matrix.bounds[soft.item.index()] = Bounds::exactly(most);
            let ranges = cut_into_spans(Bounds::new(hard.min, most), soft.wanted);
            spans.push((soft.item, pad(&mut builder, &soft, most, &ranges, sign)?));
        }
        Ok(Self { problem: builder.build(), own_options: problem.option_count(), spans })
    }

    /// Takes the padding out of a solution.
    pub fn strip(&self, solution: &mut Vec<OptionId>) {
        solution.retain(|option| option.index() < self.own_options);
    }

    /// A solution of the user's problem with its padding.
    pub fn pad(&self, solution: &[OptionId]) -> Vec<OptionId> {
        let coverage = self.problem.coverage(solution.iter().map(|&option| (option, 1)));
        let mut padded = solution.to_vec();
        for (item, spans) in &self.spans {
            let covered = coverage[item.index()];
            let Some(span) = spans.iter().find(|span| covered <= span.most.into()) else { continue };
            let further = u64::from(span.most) - covered;
            let set = (0..digits(span.least, span.most)).filter(|digit| further >> digit & 1 == 1);
            padded.push(span.first_option);
            padded.extend(set.map(|digit| OptionId(span.first_option.0 + 1 + digit)));
        }
        padded
    }
}

/// The least and the greatest number of each span.
fn cut_into_spans(possible: Bounds, wanted: Bounds) -> Vec<(u32, u32)> {
    let below = wanted.min.checked_sub(1).map(|most| (0, most));
    let above = wanted.max.checked_add(1).map(|least| (least, u32::MAX));
    let mut spans = Vec::new();
    for (least, most) in [below, Some((wanted.min, wanted.max)), above].into_iter().flatten() {
        let (least, most) = (least.max(possible.min), most.min(possible.max));
        if most.saturating_sub(least) < LONGEST_LISTED {
            spans.extend((least..=most).map(|number| (number, number)));
        } else {
            spans.push((least, most));
        }
    }
    spans
}

/// Adds the items and options that pad one item up to `total`.
fn pad(
    builder: &mut ProblemBuilder,
    soft: &SoftItem,
    total: u32,
    ranges: &[(u32, u32)],
    sign: i128,
) -> Result<Vec<Span>, BuildError> {
    let name = builder.details.item_names[soft.item.index()].to_string();
    let choice = builder.primary(format!("padding({name})"));
    let mut limits = Vec::new();
    for &(least, most) in ranges.iter().filter(|(least, most)| least < most) {
        let limit = builder.bounded(format!("padding({name},{least},{most})"), Bounds::new(0, most - least))?;
        limits.push((least, limit, most - least));
    }
    let price = |covered: u32| times(soft.price_of(covered.into())?, sign);
    let mut add = |uses: &[(ItemId, u32)], cost: Option<Cost>| {
        let option = builder.option_with_amounts(uses.iter().copied().filter(|&(_, amount)| amount > 0))?;
        builder.set_cost(option, cost.ok_or(BuildError::CostsTooLarge)?).map(|()| option)
    };
    let mut spans = Vec::new();
    for &(least, most) in ranges {
        let mut uses = vec![(choice, 1), (soft.item, total - most)];
        uses.extend(limits.iter().filter(|limit| limit.0 != least).map(|&(_, limit, room)| (limit, room)));
        spans.push(Span { least, most, first_option: add(&uses, price(most))? });
        let Some(&(_, limit, _)) = limits.iter().find(|limit| limit.0 == least) else { continue };
        for amount in (0..digits(least, most)).map(|digit| 1 << digit) {
            let change = || price(most - amount)?.checked_add(times(price(most)?, -1)?);
            add(&[(soft.item, amount), (limit, amount)], change())?;
        }
    }
    Ok(spans)
}
