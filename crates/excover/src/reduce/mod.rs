//! Smaller problems with the same solutions: decisions applied, needless items dropped, independent parts set apart.
//!
//! Options are never merged, so solutions correspond one to one, and a [`Lift`] gives back the user's numbers.

mod parts;
mod propagate;
mod redundant;

use std::sync::Arc;

use propagate::Propagator;

use crate::problem::matrix::{Entry, Matrix, NO_COLOR};
use crate::{Bounds, Decision, OptionId};

/// About what reducing costs, for each unit of a matrix's size.
pub(crate) const TICKS_PER_ENTRY: u64 = 60;

/// The way from a solution of a reduced problem to one of the original.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lift {
    /// For each option, the one it came from, ascending.
    pub origins: Vec<OptionId>,
    /// The options that are in every solution, and so were left out.
    pub taken: Vec<OptionId>,
}

impl Lift {
    /// Lifts the solution that fills `options` from `start` on.
    pub fn apply(&self, options: &mut Vec<OptionId>, start: usize) {
        options[start..].iter_mut().for_each(|option| *option = self.origins[option.index()]);
        options.extend(&self.taken);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Reduced {
    pub matrix: Arc<Matrix>,
    pub lift: Arc<Lift>,
    /// Whether an upper bound was found to be implied by another, which spares the search its counting.
    pub relaxed: bool,
}

/// The problem that is left after `job`, or `None` if it plainly has no solution. To `simplify` is also to take the
/// options that are forced, and to drop the items that say nothing new.
pub(crate) fn reduce(matrix: &Matrix, job: &[Decision], simplify: bool) -> Option<Reduced> {
    let mut state = Propagator::new(matrix);
    state.decide(job)?;
    if simplify {
        state.take_forced()?;
    }
    let mut bounds = state.remaining_bounds()?;
    let relaxed = simplify && redundant::relax(matrix, &state, &mut bounds);
    let mut small = Matrix::default();
    let kept = |(&bounds, &marked): (&Bounds, &bool)| (bounds != FREE).then(|| small.add_item(bounds, marked));
    let numbers: Vec<Option<u32>> = bounds.iter().zip(&matrix.marked).map(kept).collect();
    let origins: Vec<OptionId> = state.live_options().map(OptionId).collect();
    let colored = matrix.colored();
    let mut spare = None;
    for option in &origins {
        let entries = matrix.options[option.0].iter().filter(|entry| numbers[entry.item as usize].is_some());
        // Every option must keep an item that has no colours.
        let bare = entries.clone().all(|entry| colored[entry.item as usize]);
        let filler =
            bare.then(|| Entry { item: *spare.get_or_insert_with(|| small.add_item(FREE, false)), color: NO_COLOR });
        let renumbered = entries.filter_map(|entry| Some(Entry { item: numbers[entry.item as usize]?, ..*entry }));
        small.options.push(renumbered.chain(filler));
    }
    Some(Reduced { matrix: Arc::new(small), lift: Arc::new(Lift { origins, taken: state.taken }), relaxed })
}

/// The bounds of an item that constrains nothing.
pub(crate) const FREE: Bounds = Bounds::at_least(0);
