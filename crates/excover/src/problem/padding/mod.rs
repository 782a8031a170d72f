//! A problem with soft bounds as one with hard bounds only, for the optimiser and for formats that have no prices.
//!
//! *Padding* options make up what the user's options leave of each soft item. The cheapest padding of a solution costs
//! what its misses do. There are two forms: [`slack`] is the quicker to optimise, and in [`spans`] each solution has just
//! one padding, as a ranking of solutions needs.

mod slack;
mod spans;

use slack::Slack;
use spans::Spans;

use super::soft::SoftItem;
use super::{BuildError, ItemId, MAX_AMOUNT, OptionId, Problem, ProblemBuilder};
use crate::Objective;

/// A problem whose soft bounds have become options. The user's items and options come first, and keep their ids.
#[derive(Debug)]
pub(crate) struct Padded {
    pub original: Problem,
    pub problem: Problem,
    paddings: Vec<(ItemId, Padding)>,
}

#[derive(Debug)]
enum Padding {
    Slack(Slack),
    Spans(Spans),
}

/// A soft item that is to be padded.
struct Unpadded {
    soft: SoftItem,
    /// The fewest and the most times that the user's options may and can cover it.
    least: u32,
    most: u32,
    /// What prices are multiplied by: -1 if the greatest cost is sought, and otherwise 1.
    sign: i128,
}

impl Padded {
    /// The padded problem. If it is to be `one_to_one`, it has exactly one solution for each of the original's.
    pub fn new(original: &Problem, objective: Objective, one_to_one: bool) -> Result<Self, BuildError> {
        let supplies = original.coverage(original.options().map(|option| (option, original.repeats(option))));
        let (mut builder, mut paddings) = (ProblemBuilder::continuing(original)?, Vec::new());
        for soft in std::mem::take(&mut builder.details.soft_items) {
            let (hard, supply) = (original.bounds(soft.item), supplies[soft.item.index()]);
            let most = if hard.allow(supply) { supply } else { supply.min(hard.max.into()) };
            let most = u32::try_from(most).ok().filter(|&most| most <= MAX_AMOUNT);
            let most = most.ok_or_else(|| BuildError::SoftItemTooLarge(original.item_name(soft.item).into()))?;
            let item = Unpadded {
                soft,
                least: hard.min,
                most,
                sign: if objective == Objective::GreatestCost { -1 } else { 1 },
            };
            let padding = match one_to_one {
                true => Padding::Spans(Spans::add(&item, &mut builder)?),
                false => Padding::Slack(Slack::add(&item, &mut builder)?),
            };
            paddings.push((soft.item, padding));
        }
        Ok(Self { original: original.clone(), problem: builder.build(), paddings })
    }

    /// Takes the padding out of a solution.
    pub fn strip(&self, solution: &mut Vec<OptionId>) {
        solution.retain(|option| option.index() < self.original.option_count());
    }

    /// A solution of the original with its cheapest padding.
    pub fn pad(&self, solution: &[OptionId]) -> Vec<OptionId> {
        let coverage = self.original.coverage(solution.iter().map(|&option| (option, 1)));
        let mut padded = solution.to_vec();
        for (item, padding) in &self.paddings {
            let covered = u32::try_from(coverage[item.index()]).unwrap_or(u32::MAX);
            match padding {
                Padding::Slack(slack) => slack.pad(covered, &mut padded),
                Padding::Spans(spans) => spans.pad(covered, &mut padded),
            }
        }
        padded
    }
}

impl Unpadded {
    /// The name of an item that its padding needs.
    fn name(&self, builder: &ProblemBuilder, detail: &str) -> String {
        format!("padding({}{detail})", builder.details.item_names[self.soft.item.index()])
    }
}

/// Adds an option with the uses whose amount is not 0. Its cost is `None` if it has too many digits.
fn add_option(
    builder: &mut ProblemBuilder,
    uses: &[(ItemId, u32)],
    cost: Option<super::Cost>,
) -> Result<OptionId, BuildError> {
    let option = builder.option_with_amounts(uses.iter().copied().filter(|&(_, amount)| amount > 0))?;
    builder.set_cost(option, cost.ok_or(BuildError::CostsTooLarge)?)?;
    Ok(option)
}
