//! The greedy cover: always take the option that costs least for each item that it helps.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::model::Model;
use super::scaled_costs::to_float;
use crate::reduce::{Fate, Propagator};
use crate::{Decision, OptionId};

/// An option that the relaxed solution takes wholly seems this many times cheaper. On set covers, 3 leads to dearer
/// covers.
const TRUST_IN_RELAXATION: f64 = 50.0;

/// Whether taking options one by one is sure to lead to a solution, as in set covering and set packing: no item that
/// needs options can have too many.
pub(super) fn applies(root: &Propagator) -> bool {
    let mut items = root.matrix().bounds.iter().zip(0..);
    items.all(|(bounds, item)| bounds.min == 0 || bounds.max >= root.size(item) + root.uses(item) && bounds.max > 1)
}

/// A solution within `root`, with no option that it could do without for less. Upper bounds may leave it with none.
/// The options of a relaxed solution, `support`, seem the better the higher their values are.
pub(super) fn cover(model: &Model, root: &Propagator, support: &[(u32, f64)]) -> Option<Vec<u32>> {
    let (mut domain, mut values) = (root.clone(), vec![0.0; model.matrix.option_count()]);
    support.iter().for_each(|&(option, value)| values[option as usize] = value.min(1.0));
    let cost = |option: u32| model.costs.steps[option as usize];
    // An option's rank only rises as others are taken. The bits of floats that aren't negative sort as they do.
    let rank = |option: u32, domain: &Propagator| {
        let helped = model.matrix.items(option).filter(|&item| domain.need(item) > 0).count();
        let discount = 1.0 + TRUST_IN_RELAXATION * values[option as usize];
        match to_float(cost(option)) {
            cost if cost < 0.0 => Some((false, !(-cost * discount).to_bits())),
            cost => (helped > 0).then(|| (true, (cost / discount / helped as f64).to_bits())),
        }
    };
    let mut queue: BinaryHeap<_> =
        root.kept().filter_map(|option| Some(Reverse((rank(option, root)?, option)))).collect();
    while let Some(Reverse((old, option))) = queue.pop() {
        let Some(new) = rank(option, &domain).filter(|_| domain.is_live(option)) else { continue };
        let mark = domain.trail().len();
        if new > old {
            queue.push(Reverse((new, option)));
        } else if domain.decide([Decision::Take(OptionId(option))]).is_none() {
            domain.undo(mark);
            domain.decide([Decision::Ban(OptionId(option))])?;
        }
    }
    let mut cover: Vec<u32> = domain.kept().filter(|&option| domain.fate(option) == Fate::Taken).collect();
    let spare = |(bounds, item): (&crate::Bounds, u32)| domain.uses(item).checked_sub(bounds.min);
    let mut spares: Vec<u32> = model.matrix.bounds.iter().zip(0..).map(spare).collect::<Option<_>>()?;
    cover.sort_by_key(|&option| Reverse(cost(option)));
    cover.retain(|&option| {
        let needless = root.is_live(option)
            && cost(option) >= 0
            && model.matrix.items(option).all(|item| spares[item as usize] > 0);
        if needless {
            model.matrix.items(option).for_each(|item| spares[item as usize] -= 1);
        }
        !needless
    });
    Some(cover)
}
