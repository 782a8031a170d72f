//! The greedy cover: always take the option that costs least for each item that it helps.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::model::Model;
use super::scaled_costs::to_float;
use crate::reduce::{Propagator, Restriction};

/// An option that the relaxed solution takes wholly seems this many times cheaper. On set covers, 3 leads to dearer
/// covers.
const TRUST_IN_RELAXATION: f64 = 50.0;

/// Whether taking options one by one is sure to lead to a solution, as in set covering and set packing: no item that
/// needs options can have too many.
pub(super) fn applies(root: &Propagator) -> bool {
    let mut items = root.matrix().bounds.iter().zip(0..);
    items.all(|(bounds, item)| bounds.min == 0 || !root.is_capped(item) && bounds.max > 1)
}

/// A solution within `root` as options and their counts, with no option that it could do without for less. Upper bounds
/// may leave it with none. The options of a relaxed solution, `support`, seem the better the higher their values are.
pub(super) fn cover(model: &Model, root: &Propagator, support: &[(u32, f64)]) -> Option<Vec<(u32, u32)>> {
    let (mut domain, mut values) = (root.clone(), vec![0.0; model.matrix.option_count()]);
    support.iter().for_each(|&(option, value)| values[option as usize] = value);
    let cost = |option: u32| model.costs.steps[option as usize];
    // An option's rank only rises as others are taken. The bits of floats that aren't negative sort as they do.
    let rank = |option: u32, domain: &Propagator| {
        let helped = model.matrix.options[option]
            .iter()
            .map(|entry| u64::from(entry.amount().min(domain.need(entry.item))))
            .sum::<u64>();
        let discount =
            1.0 + TRUST_IN_RELAXATION * (values[option as usize] - f64::from(domain.range(option)[0])).clamp(0.0, 1.0);
        match to_float(cost(option)) {
            cost if cost < 0.0 => Some((false, !(-cost * discount).to_bits())),
            cost => (helped > 0).then(|| (true, (cost / discount / helped as f64).to_bits())),
        }
    };
    // How many more times an option can be taken before its rank rises.
    let copies = |option: u32, domain: &Propagator| {
        let [least, most] = domain.range(option);
        let needed = model.matrix.options[option].iter().filter(|entry| domain.need(entry.item) > 0);
        let of_use = needed.map(|entry| domain.need(entry.item) / entry.amount()).min().filter(|_| cost(option) >= 0);
        let relaxed = (values[option as usize] as u32).checked_sub(least).filter(|&more| more > 0);
        of_use.into_iter().chain(relaxed).fold(most - least, u32::min).max(1)
    };
    let mut queue: BinaryHeap<_> =
        root.kept().filter_map(|option| Some(Reverse((rank(option, root)?, option)))).collect();
    while let Some(Reverse((old, option))) = queue.pop() {
        let Some(new) = rank(option, &domain).filter(|_| domain.is_live(option)) else { continue };
        let (mark, least) = (domain.trail().len(), domain.range(option)[0]);
        if new <= old && domain.decide([Restriction::at_least(option, least + copies(option, &domain))]).is_none() {
            domain.undo(mark);
            domain.decide([Restriction::at_most(option, least)])?;
        }
        if domain.is_live(option) {
            queue.push(Reverse((new, option)));
        }
    }
    let mut cover: Vec<(u32, u32)> = domain.kept().map(|option| (option, domain.range(option)[0])).collect();
    cover.retain(|&(_, count)| count > 0);
    let spare = |(bounds, item): (&crate::Bounds, u32)| domain.uses(item).checked_sub(bounds.min);
    let mut spares: Vec<u32> = model.matrix.bounds.iter().zip(0..).map(spare).collect::<Option<_>>()?;
    cover.sort_by_key(|&(option, _)| Reverse(cost(option)));
    for (option, count) in cover.iter_mut().filter(|(option, _)| cost(*option) >= 0) {
        let entries = &model.matrix.options[*option];
        let spare = entries.iter().map(|entry| spares[entry.item as usize] / entry.amount());
        let needless = spare.fold(*count - root.range(*option)[0], u32::min);
        entries.iter().for_each(|entry| spares[entry.item as usize] -= needless * entry.amount());
        *count -= needless;
    }
    Some(cover)
}
