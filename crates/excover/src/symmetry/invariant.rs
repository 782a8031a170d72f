//! The solutions that some symmetries leave unchanged, as a problem of their own. This is Kramer and Mesner's method.
//!
//! Such a solution is a union of orbits of options, and it treats all items of an orbit alike. So the orbits become the
//! options, and the first item of each orbit of items stands for all. An orbit that uses a bounded item several times
//! gets that amount.

use super::label::Moves;
use super::{Group, Orbits};
use crate::problem::matrix::{Entry, MAX_AMOUNT, NO_COLOR};
use crate::problem::{Substitute, SubstituteBuilder};
use crate::{Bounds, Decision, ItemId, Point};

impl Group {
    /// The problem of the solutions that agree with `decisions`, and that the whole group leaves unchanged.
    pub(crate) fn invariant(&self, decisions: &[Decision]) -> Substitute {
        self.invariant_under(self.moves(), decisions)
    }

    /// The same for some members, each as the points and the options that it moves.
    pub(super) fn invariant_under<'a>(
        &self,
        symmetries: impl Iterator<Item = (&'a Moves, &'a Moves)> + Clone,
        decisions: &[Decision],
    ) -> Substitute {
        let problem = self.problem();
        let mut item_orbits = self.orbits_of_items(symmetries.clone().flat_map(|moves| moves.0));
        let kept: Vec<ItemId> = problem.items().filter(|item| item_orbits.least(item.0) == item.0).collect();
        let mut copies = vec![None; problem.item_count()];
        kept.iter().zip(0..).for_each(|(item, copy)| copies[item.index()] = Some(copy));
        let mut builder = SubstituteBuilder::new(problem, kept.into_iter());

        let mut orbits = Orbits::new(problem.option_count());
        symmetries.flat_map(|moves| moves.1).for_each(|&(option, image)| orbits.join(option, image));
        let allowed = problem.allowed_times(decisions);
        for orbit in orbits.into_lists().iter().filter(|orbit| !orbit.is_empty()) {
            let both = |one: Bounds, other: Bounds| Bounds::new(one.min.max(other.min), one.max.min(other.max));
            let times = orbit.iter().map(|&option| allowed[option as usize]).fold(Bounds::at_least(0), both);
            let entries = orbit.iter().flat_map(|&option| &problem.matrix().options[option]);
            let entries = entries.filter_map(|entry| Some(entry.for_item(copies[entry.item as usize]?)));
            match added_up(entries.collect(), &builder).filter(|_| times.max > 0) {
                Some(entries) => builder.add(orbit, &entries, times),
                None if times.min > 0 => builder.contradict(),
                None => {}
            }
        }
        builder.build()
    }

    /// The same group on the [digits](Substitute::without_repeats) of its problem. It must keep their decisions.
    pub(crate) fn on_digits(&self, digits: &Substitute) -> Self {
        let first_digits: Vec<_> = digits.first_digits().collect();
        let carry_over = |(points, options): (&Moves, &Moves)| {
            let mut cycles = self.cycles_of(points);
            for point in cycles.iter_mut().flatten() {
                if let Point::Option(option) = point {
                    *option = first_digits[option.index()];
                }
            }
            let counter = |option: u32| digits.counter(first_digits[option as usize]).map(Point::Item);
            let counters = options.iter().filter_map(|&(option, image)| counter(option).zip(counter(image)));
            cycles.extend(super::group::cycles(counters.collect()));
            cycles
        };
        let generators: Vec<_> = self.moves().map(carry_over).collect();
        Self::new(&digits.problem, &generators).expect("a symmetry takes digits to digits")
    }
}

/// One use of each item for all these uses, unless they break its upper bound.
fn added_up(mut entries: Vec<Entry>, builder: &SubstituteBuilder) -> Option<Vec<Entry>> {
    entries.sort_unstable_by_key(|entry| entry.item);
    let add_up = |run: &[Entry]| {
        let (item, Bounds { min, max }) = (run[0].item, builder.bounds(run[0].item));
        if run[0].color() != NO_COLOR && run.iter().all(|entry| *entry == run[0]) {
            return Some(run[0]);
        }
        let amount: u64 = run.iter().map(|entry| u64::from(entry.amount())).sum();
        // Without an upper bound, more than the item needs counts for nothing.
        let amount = if max == Bounds::UNLIMITED { amount.min(min.max(1).into()) } else { amount };
        (amount <= max.min(MAX_AMOUNT).into()).then(|| Entry::times(item, amount as u32))
    };
    entries.chunk_by(|a, b| a.item == b.item).map(add_up).collect()
}
