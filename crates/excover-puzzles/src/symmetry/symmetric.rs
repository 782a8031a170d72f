//! The solutions that a symmetry leaves unchanged, as a problem of their own.
//!
//! Such a solution is a union of orbits of options. So the orbits become the options, and one item stands for each
//! orbit of items. An orbit may use a bounded item several times, which no single option can: see [`add_multiplier`].

use excover::{Bounds, ItemId, OptionId, Problem, ProblemBuilder};

use super::{Symmetry, live_options};

const VALID: &str = "the items are the builder's own, and different";

/// The problem whose solutions are, one to one, those of `problem` that `symmetry` maps to themselves.
pub(crate) fn symmetric_problem(problem: &Problem, symmetry: &Symmetry, dead: &[OptionId]) -> Problem {
    let mut builder = ProblemBuilder::new();
    // For each item, the new item that stands for its orbit. For each of those, the orbit's length and bounds.
    let mut merged = vec![None; problem.item_count()];
    let mut item_orbits = Vec::new();
    for item in problem.items() {
        if merged[item.index()].is_none() {
            let (name, bounds) = (problem.item_name(item), problem.bounds(item));
            let new = if problem.is_primary(item) {
                builder.bounded(name, bounds).expect(VALID)
            } else {
                builder.secondary(name)
            };
            let length =
                orbit(item, |item| symmetry.item(item)).inspect(|item| merged[item.index()] = Some(new)).count();
            item_orbits.push((length, bounds));
        }
    }

    // Each orbit of options that stays within the bounds, as items with the times it uses them.
    let mut options: Vec<Vec<(ItemId, u32)>> = Vec::new();
    let mut unseen = live_options(problem, dead);
    for first in problem.options() {
        if !unseen[first.index()] {
            continue;
        }
        let members = orbit(first, |option| symmetry.option(option)).inspect(|option| unseen[option.index()] = false);
        let mut items: Vec<ItemId> =
            members.flat_map(|option| problem.uses(option)).filter_map(|used| merged[used.item.index()]).collect();
        items.sort_unstable();
        let times = |run: &[ItemId]| match item_orbits[run[0].index()] {
            (_, bounds) if bounds == Bounds::at_least(0) => Some((run[0], 1)),
            (length, bounds) => Some((run[0], (run.len() / length) as u32)).filter(|&(_, times)| times <= bounds.max),
        };
        options.extend(items.chunk_by(|a, b| a == b).map(times).collect::<Option<Vec<_>>>());
    }

    let mut multiples: Vec<(ItemId, u32)> = options.iter().flatten().copied().filter(|used| used.1 > 1).collect();
    multiples.sort_unstable();
    let multiplier = |uses: &[(ItemId, u32)]| {
        let ((item, times), users) = (uses[0], uses.len() as u32);
        let most = users.min(item_orbits[item.index()].1.max / times);
        ((item, times), add_multiplier(&mut builder, item, times, most))
    };
    let multipliers: rustc_hash::FxHashMap<_, _> = multiples.chunk_by(|a, b| a == b).map(multiplier).collect();
    for option in options {
        builder.option(option.iter().map(|used| multipliers.get(used).copied().unwrap_or(used.0))).expect(VALID);
    }
    builder.build()
}

fn orbit<T: Copy + PartialEq>(first: T, next: impl Fn(T) -> T) -> impl Iterator<Item = T> {
    std::iter::successors(Some(first), move |&member| Some(next(member)).filter(|&member| member != first))
}

/// Adds an item that may be used up to `most` times, each use counting as `times` uses of `item`.
///
/// It has `most` slots. A slot is either blank, which uses the new item once, or spent, which uses `item` `times`
/// times. The new item must be used exactly `most` times, so as many slots are spent as other options use it. No spent
/// slot follows a blank one, which leaves just one way to do that.
fn add_multiplier(builder: &mut ProblemBuilder, item: ItemId, times: u32, most: u32) -> ItemId {
    let multiplier = builder.bounded("multiple", Bounds::exactly(most)).expect(VALID);
    let mut after_blank = None;
    for _ in 0..most {
        let shares: Vec<ItemId> = (0..times).map(|_| builder.primary("slot")).collect();
        for &share in &shares {
            builder.option([share, item].into_iter().chain(after_blank.take())).expect(VALID);
        }
        let blank = *after_blank.insert(builder.secondary("blank"));
        builder.option(shares.into_iter().chain([multiplier, blank])).expect(VALID);
    }
    multiplier
}
