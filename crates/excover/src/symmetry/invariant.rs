//! The solutions that some symmetries leave unchanged, as a problem of their own. This is Kramer and Mesner's method.
//!
//! Such a solution is a union of orbits of options, and it treats all items of an orbit alike. So the orbits become the
//! options, and the first item of each orbit of items stands for all. An orbit may use a bounded item several times,
//! which no single option can: see [`add_multiplier`].

use rustc_hash::FxHashMap;

use super::label::Moves;
use super::{Group, Orbits};
use crate::problem::matrix::{Lists, NO_COLOR};
use crate::{Bounds, Decision, ItemId, OptionId, Problem, ProblemBuilder, Use};

const VALID: &str = "the items are the builder's own, and different";

pub(crate) struct Invariant {
    pub problem: Problem,
    /// For each of its options, the options of the original that it stands for. A helper stands for none.
    orbits: Lists<OptionId>,
}

/// An orbit's use of an item: the use, and how many times it counts.
type Times = (Use, u32);

impl Invariant {
    /// The problem of the solutions that agree with `decisions`, and that the whole group leaves unchanged.
    pub fn new(group: &Group, decisions: &[Decision]) -> Self {
        Self::of_moves(group, group.moves(), decisions)
    }

    /// The same for some members of a group, each as the points and the options that it moves.
    pub(super) fn of_moves<'a>(
        group: &Group,
        symmetries: impl Iterator<Item = (&'a Moves, &'a Moves)> + Clone,
        decisions: &[Decision],
    ) -> Self {
        let (problem, mut builder) = (group.problem(), ProblemBuilder::new());
        let mut item_orbits = group.orbits_of_items(symmetries.clone().flat_map(|moves| moves.0));
        let mut copy = |item: ItemId| {
            (item_orbits.least(item.0) == item.0).then(|| match problem.is_primary(item) {
                true => builder.bounded("", problem.bounds(item)).expect(VALID),
                false => builder.secondary(""),
            })
        };
        let copies: Vec<Option<ItemId>> = problem.items().map(&mut copy).collect();
        let bounds: Vec<Bounds> =
            problem.items().filter(|item| copies[item.index()].is_some()).map(|item| problem.bounds(item)).collect();
        let colors = problem.matrix().options.values().iter().map(|entry| entry.color()).max().unwrap_or(NO_COLOR);
        (0..colors).for_each(|_| _ = builder.color(""));

        let mut orbits = Orbits::new(problem.option_count());
        symmetries.flat_map(|moves| moves.1).for_each(|&(option, image)| orbits.join(option, image));
        // An orbit with an option that is taken gets an item of its own, which only it can cover.
        let (mut is_banned, mut demands) = (vec![false; problem.option_count()], FxHashMap::default());
        for decision in decisions {
            let (orbit, is_idle) =
                (orbits.least(decision.option().0), problem.idle_options().binary_search(&decision.option()).is_ok());
            is_banned[orbit as usize] |= !decision.is_take() || is_idle;
            if decision.is_take() {
                demands.entry(orbit).or_insert_with(|| builder.primary("taken"));
            }
        }
        let orbits = orbits.into_lists();
        let options: Vec<(&[u32], Vec<Times>)> = (orbits.iter())
            .filter(|orbit| orbit.first().is_some_and(|&first| !is_banned[first as usize]))
            .filter_map(|orbit| Some((orbit, uses_of(problem, orbit, &copies, &bounds)?)))
            .collect();

        let repeated = options.iter().flat_map(|option| &option.1).filter(|used| used.1 > 1);
        let mut multiples: Vec<(ItemId, u32)> = repeated.map(|&(used, times)| (used.item, times)).collect();
        multiples.sort_unstable();
        let multiplier = |uses: &[(ItemId, u32)]| {
            let (item, times) = uses[0];
            let most = (uses.len() as u32).min(bounds[item.index()].max / times);
            (uses[0], add_multiplier(&mut builder, item, times, most))
        };
        let multipliers: FxHashMap<_, _> = multiples.chunk_by(|a, b| a == b).map(multiplier).collect();
        let mut lists = Lists::default();
        for (orbit, uses) in options {
            let single = |&(used, times): &Times| multipliers.get(&(used.item, times)).map_or(used, |&own| own.into());
            let option = builder.option(uses.iter().map(single).chain(demands.get(&orbit[0]).map(|&own| own.into())));
            (lists.len()..option.expect(VALID).index()).for_each(|_| lists.push([]));
            lists.push(orbit.iter().copied().map(OptionId));
        }
        let problem = builder.build();
        (lists.len()..problem.option_count()).for_each(|_| lists.push([]));
        Self { problem, orbits: lists }
    }

    /// The options of the original that one of its own stands for.
    pub fn orbit(&self, option: OptionId) -> &[OptionId] {
        &self.orbits[option.0]
    }

    /// The original's solution that one of its own stands for, ascending.
    pub fn lift(&self, options: &[OptionId]) -> Vec<OptionId> {
        let mut lifted: Vec<OptionId> = options.iter().flat_map(|&option| self.orbit(option)).copied().collect();
        lifted.sort_unstable();
        lifted
    }
}

/// How an orbit of options uses the items that have `copies`, which have these `bounds`. `None` if it breaks those.
fn uses_of(problem: &Problem, orbit: &[u32], copies: &[Option<ItemId>], bounds: &[Bounds]) -> Option<Vec<Times>> {
    let uses = orbit.iter().flat_map(|&option| problem.uses(OptionId(option)));
    let mut uses: Vec<Use> = uses.filter_map(|used| Some(Use { item: copies[used.item.index()]?, ..used })).collect();
    uses.sort_unstable_by_key(|used| used.item);
    let times = |run: &[Use]| {
        let bounds = bounds[run[0].item.index()];
        let agree = run[0].color.is_some() && run.iter().all(|used| *used == run[0]);
        let counts_once = agree || bounds == Bounds::at_least(0);
        Some((run[0], if counts_once { 1 } else { run.len() as u32 })).filter(|used| used.1 <= bounds.max)
    };
    uses.chunk_by(|a, b| a.item == b.item).map(times).collect()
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
