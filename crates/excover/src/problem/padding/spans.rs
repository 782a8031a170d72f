//! Padding of which each solution has just one.
//!
//! The item is to be covered exactly as often as it can be at most. The numbers of times that the user's options may cover
//! it fall into up to three *spans*: too few, enough, and too many. A solution takes the first option of just one span,
//! which pads the span's greatest number. The span's other options are the binary digits of the further padding. They
//! share an item that limits their sum, and that the first options of the other spans use up.

use super::{Unpadded, add_option};
use crate::problem::soft::times;
use crate::{Bounds, BuildError, OptionId, ProblemBuilder};

/// The spans in ascending order, each with its first option. Its digits follow that option.
#[derive(Debug)]
pub(super) struct Spans(Vec<(Bounds, OptionId)>);

/// The amount of each binary digit of a span's further padding.
fn digits(span: Bounds) -> impl Iterator<Item = u32> {
    (0..u32::BITS - (span.max - span.min).leading_zeros()).map(|digit| 1 << digit)
}

fn cut_into_spans(item: &Unpadded) -> Vec<Bounds> {
    let wanted = item.soft.wanted;
    let too_few = wanted.min.checked_sub(1).map(|most| Bounds::new(0, most));
    let too_many = wanted.max.checked_add(1).map(Bounds::at_least);
    let possible = |span: Bounds| Bounds::new(span.min.max(item.least), span.max.min(item.most));
    [too_few, Some(wanted), too_many].into_iter().flatten().map(possible).filter(|span| span.min <= span.max).collect()
}

impl Spans {
    pub fn add(item: &Unpadded, builder: &mut ProblemBuilder) -> Result<Self, BuildError> {
        let (own, spans) = (item.soft.item, cut_into_spans(item));
        builder.matrix.bounds[own.index()] = Bounds::exactly(item.most);
        let (choice, mut limits) = (builder.primary(item.name(builder, "")), Vec::new());
        for &span in spans.iter().filter(|span| !span.is_tight()) {
            let name = item.name(builder, &format!(",{},{}", span.min, span.max));
            limits.push((span, builder.bounded(name, Bounds::new(0, span.max - span.min))?));
        }
        let price = |covered: u32| times(item.soft.price_of(covered.into())?, item.sign);
        let mut first_options = Vec::new();
        for span in spans {
            let mut uses = vec![(choice, 1), (own, item.most - span.max)];
            uses.extend(
                limits.iter().filter(|(other, _)| *other != span).map(|&(other, limit)| (limit, other.max - other.min)),
            );
            first_options.push((span, add_option(builder, &uses, price(span.max))?));
            let Some(&(_, limit)) = limits.iter().find(|(other, _)| *other == span) else { continue };
            for amount in digits(span) {
                let change = || price(span.max - amount)?.checked_add(times(price(span.max)?, -1)?);
                add_option(builder, &[(own, amount), (limit, amount)], change())?;
            }
        }
        Ok(Self(first_options))
    }

    /// Adds its padding to a solution that covers the item this many times.
    pub fn pad(&self, covered: u32, solution: &mut Vec<OptionId>) {
        let Some(&(span, first)) = self.0.iter().find(|(span, _)| covered <= span.max) else { return };
        let digits = digits(span).zip(first.0 + 1..).filter(|(amount, _)| (span.max - covered) & amount != 0);
        solution.push(first);
        solution.extend(digits.map(|(_, option)| OptionId(option)));
    }
}
