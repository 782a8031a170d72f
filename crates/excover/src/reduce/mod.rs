//! Smaller problems with the same solutions: decisions applied, needless items dropped, independent parts set apart.
//!
//! Options are never merged, so solutions correspond one to one, and a [`Reduction`] gives back the user's numbers.

mod parts;
mod presolve;
mod propagate;
mod record;
#[cfg(test)]
pub(crate) mod samples;
mod sums;
mod tightening;

use std::sync::Arc;

pub(crate) use presolve::drop_rivals_of_contained_items;
pub(crate) use propagate::{Fate, Propagator, Reason, Restriction};
pub(crate) use record::{Reading, Reduction, ReductionStep};
use serde::{Deserialize, Serialize};
use tightening::Tightening;
pub(crate) use tightening::tightened;

pub(crate) use crate::arithmetic::FREE;
use crate::arithmetic::{System, ruled_out};
use crate::engine::bits::{Bits, Tables};
use crate::problem::matrix::{Entry, Matrix, NO_COLOR};
use crate::{Bounds, Decision, OptionId};

/// About what reducing costs, for each unit of a matrix's size.
pub(crate) const TICKS_PER_ENTRY: u64 = 60;

/// A smaller problem. Saved work that depends on one stores it, since a later run may preprocess otherwise.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reduced {
    pub matrix: Arc<Matrix>,
    #[serde(flatten)]
    pub reduction: Arc<Reduction>,
}

impl Reduced {
    /// Whether this stored reduction can have come from a problem with this many options.
    pub fn fits(&self, options: usize) -> bool {
        let Reduction { origins, taken, .. } = &*self.reduction;
        origins.len() == self.matrix.option_count()
            && origins.is_sorted()
            && origins.iter().chain(taken).all(|option| option.index() < options)
    }
}

/// The problem that is left after `job`, or `None` if it plainly has no solution. To `simplify` is also to take the
/// options that are forced, to drop the bounds that others imply, and to tighten amounts.
pub(crate) fn reduce(matrix: &Arc<Matrix>, job: &[Decision], simplify: bool) -> Option<Reduced> {
    let mut state = Propagator::new(matrix);
    state.assign(job.iter().copied(), Reason::Decided)?;
    if simplify {
        state.propagate()?;
    }
    what_is_left(&state, simplify)
}

/// Simplifies as [`reduce`] does, and also drops the options that conflict with all options of some item, and
/// those that arithmetic rules out. The look-ahead takes about `budget` ticks. All work is added to `ticks`.
pub(crate) fn reduce_with_look_ahead(
    tables: &Arc<Tables>,
    job: &[Decision],
    budget: u64,
    ticks: &mut u64,
) -> Option<Reduced> {
    let mut state = Propagator::new(&tables.matrix);
    state.decide(job.iter().copied())?;
    let (decisions, spent) = Bits::look_ahead_at_root(tables.clone(), job, budget);
    *ticks += spent;
    state.assign(decisions?, Reason::Presolved)?;
    state.propagate()?;
    what_arithmetic_leaves(state, ticks)
}

/// Simplifies as [`reduce`] does, and also drops the options that arithmetic rules out. Adds that work to `ticks`.
pub(crate) fn reduce_with_arithmetic(matrix: &Arc<Matrix>, job: &[Decision], ticks: &mut u64) -> Option<Reduced> {
    let mut state = Propagator::new(matrix);
    state.decide(job.iter().copied())?;
    what_arithmetic_leaves(state, ticks)
}

fn what_arithmetic_leaves(mut state: Propagator, ticks: &mut u64) -> Option<Reduced> {
    let dropped = ruled_out(&state.system(), ticks)?;
    state.assign(dropped.into_iter().map(|option| Decision::Ban(OptionId(option))), Reason::Arithmetic)?;
    state.propagate()?;
    what_is_left(&state, true)
}

/// The linear constraints that are left after `job`, or `None` if its decisions contradict each other.
pub(crate) fn system(matrix: &Arc<Matrix>, job: &[Decision]) -> Option<System> {
    if job.is_empty() {
        return Some(System::whole(matrix));
    }
    let mut state = Propagator::new(matrix);
    state.assign(job.iter().copied(), Reason::Decided)?;
    Some(state.system())
}

/// The bounds that remain for the live options, or `None` if some item has too few. An upper bound that they can't
/// break is lifted, unless the item takes exactly one option, which keeps the search simple.
fn remaining_bounds(state: &Propagator) -> Option<Vec<Bounds>> {
    let remaining = |item: u32| {
        let (min, room) = (state.need(item), state.room(item));
        let mut colors = state.column(item).map(|(_, color)| color);
        let agreed = colors.next().is_none_or(|first| first != NO_COLOR && colors.all(|color| color == first));
        let binds = !agreed && (state.is_capped(item) || room == 1 && min == 1);
        (state.supply(item) >= min.into()).then_some(Bounds::new(min, if binds { room } else { Bounds::UNLIMITED }))
    };
    (0..state.matrix().item_count() as u32).map(remaining).collect()
}

fn what_is_left(state: &Propagator, drop_implied: bool) -> Option<Reduced> {
    let matrix = state.matrix();
    let mut bounds = remaining_bounds(state)?;
    let mut reduction = Reduction::default();
    for &(option, reason) in state.trail() {
        if state.fate(option) == Fate::Taken {
            reduction.taken.push(OptionId(option));
            reduction.steps.push(ReductionStep::Forced(OptionId(option), reason));
        } else {
            reduction.steps.push(ReductionStep::Dropped(OptionId(option), reason));
        }
    }
    if drop_implied {
        reduction.steps.extend(presolve::free_twins(state, &mut bounds).into_iter().map(ReductionStep::ImpliedItem));
        reduction
            .steps
            .extend(presolve::lift_implied_bounds(state, &mut bounds).into_iter().map(ReductionStep::ImpliedBound));
    }
    let mut tightenings = Vec::new();
    if drop_implied && state.has_amounts() {
        for ((bounds, is_weighted), item) in bounds.iter_mut().zip(matrix.weighted()).zip(0..) {
            let own = if is_weighted { Tightening::new(state, item, *bounds)? } else { Tightening::none(*bounds) };
            if std::mem::replace(bounds, own.bounds) != own.bounds {
                reduction.steps.push(ReductionStep::ImpliedBound(item));
            }
            tightenings.push(own);
        }
    }
    let tighten = |entry: Entry| tightenings.get(entry.item as usize).map_or(entry, |own| own.apply(entry));
    reduction.origins = state.kept().filter(|&option| state.is_live(option)).map(OptionId).collect();

    let mut small = Matrix::default();
    let kept = |(&bounds, &marked): (&Bounds, &bool)| (bounds != FREE).then(|| small.add_item(bounds, marked));
    let numbers: Vec<Option<u32>> = bounds.iter().zip(&matrix.marked).map(kept).collect();
    let colored = matrix.colored();
    let mut spare = None;
    for option in &reduction.origins {
        let entries = matrix.options[option.0].iter().filter(|entry| numbers[entry.item as usize].is_some());
        // Every option must keep an item that has no colours.
        let bare = entries.clone().all(|entry| colored[entry.item as usize]);
        let filler = bare.then(|| Entry::plain(*spare.get_or_insert_with(|| small.add_item(FREE, false))));
        let renumbered = entries.filter_map(|&entry| Some(tighten(entry).for_item(numbers[entry.item as usize]?)));
        small.options.push(renumbered.chain(filler));
    }
    Some(Reduced { matrix: Arc::new(small), reduction: Arc::new(reduction) })
}
