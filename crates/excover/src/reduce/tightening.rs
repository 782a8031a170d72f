//! Coefficient tightening: smaller amounts and bounds for an item, which allow the same choices of its live options.
//!
//! The relaxation is then tighter, and an item whose amounts all become 1 suits every method.

use num_integer::Integer;

use super::Propagator;
use super::sums::ReachableSums;
use crate::Bounds;
use crate::problem::matrix::{Entry, Matrix};

/// The sums that an item can reach are worked out up to this room. That takes 200 ticks an option, as reading it does.
const MAX_ROOM_FOR_SUMS: u32 = 1 << 12;

/// New amounts for an item, and the bounds that remain for its live options under those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tightening {
    pub bounds: Bounds,
    /// An amount is lowered to `cap`, divided by `divisor` and rounded up.
    cap: u32,
    divisor: u32,
}

impl Tightening {
    /// The tightening that changes nothing.
    pub fn none(bounds: Bounds) -> Self {
        Self { bounds, cap: u32::MAX, divisor: 1 }
    }

    /// The tightening of an item that has these remaining `bounds`, or `None` if no sum of its options is within them.
    ///
    /// The binary digits of a repeated option stay multiples of each other, up to the item's need.
    pub fn new(state: &Propagator, item: u32, mut bounds: Bounds) -> Option<Self> {
        if bounds.max == Bounds::UNLIMITED {
            return Some(Self::to_reach(state, item, bounds.min));
        }
        bounds = ReachableSums::default().within(bounds, state.amounts_and_widths(item), MAX_ROOM_FOR_SUMS)?;
        let divisor = state.amounts(item).fold(0, |divisor, (_, amount)| amount.gcd(&divisor)).max(1);
        Some(Self { bounds: Bounds::new(bounds.min / divisor, bounds.max / divisor), cap: u32::MAX, divisor })
    }

    /// For the rule that the live options add up to at least `need`. A larger amount does no more than `need` does.
    fn to_reach(state: &Propagator, item: u32, need: u32) -> Self {
        let cap = need.max(1);
        let smaller = state.amounts(item).map(|(_, amount)| amount).filter(|&amount| amount < cap);
        let divisor = smaller.reduce(|divisor, amount| amount.gcd(&divisor)).unwrap_or(cap);
        Self { bounds: Bounds::at_least(need.div_ceil(divisor)), cap, divisor }
    }

    /// For an item that has only an upper bound, which says that the options left out add up to at least its excess.
    fn to_leave_out(state: &Propagator, item: u32, room: u32) -> Option<Self> {
        let excess = u32::try_from(state.supply(item).checked_sub(room.into())?).ok()?;
        let left_out = Self::to_reach(state, item, excess);
        let spans = state.amounts_and_widths(item).map(|(amount, width)| left_out.span(amount, width));
        let room = spans.sum::<u64>() - u64::from(left_out.bounds.min);
        Some(Self { bounds: Bounds::new(0, room.try_into().ok()?), ..left_out })
    }

    fn amount(self, amount: u32) -> u32 {
        amount.min(self.cap).div_ceil(self.divisor)
    }

    fn span(self, amount: u32, times: u32) -> u64 {
        u64::from(self.amount(amount)) * u64::from(times)
    }

    pub fn apply(self, entry: Entry) -> Entry {
        if entry.amount() == 1 { entry } else { Entry::times(entry.item, self.amount(entry.amount())) }
    }
}

/// The same domain on a matrix with tightened amounts, or `None` if that shows it to have no solution.
pub(crate) fn tightened(state: &Propagator) -> Option<Propagator> {
    let mut matrix = Matrix::clone(state.matrix());
    let mut tightenings: Vec<Tightening> = matrix.bounds.iter().copied().map(Tightening::none).collect();
    for (is_weighted, item) in matrix.weighted().into_iter().zip(0..) {
        let Some((need, room)) = state.binding_bounds(item).filter(|_| is_weighted) else { continue };
        let is_exact = matrix.bounds[item as usize].is_tight();
        let room = if state.is_capped(item) || is_exact { room } else { Bounds::UNLIMITED };
        let mut own = Tightening::new(state, item, Bounds::new(need, room))?;
        if need == 0 {
            own = Tightening::to_leave_out(state, item, own.bounds.max * own.divisor).unwrap_or(own);
        }
        // No amount has grown, so what is taken already adds up to no more than it did, which is within a bound.
        let taken = state.all_amounts(item).map(|(option, amount)| own.span(amount, state.range(option)[0]));
        let taken = taken.sum::<u64>() as u32;
        matrix.bounds[item as usize] = Bounds::new(own.bounds.min + taken, own.bounds.max.saturating_add(taken));
        tightenings[item as usize] = own;
    }
    matrix.options.values_mut().iter_mut().for_each(|entry| *entry = tightenings[entry.item as usize].apply(*entry));
    let ranges = (0..matrix.option_count() as u32).map(|option| state.restriction(option));
    let mut smaller = Propagator::with_repeats(&matrix.into(), ranges.clone().map(|own| own.most.max(1)).collect());
    smaller.decide(ranges)?;
    smaller.ticks += state.ticks;
    Some(smaller)
}
