//! Mixed-integer rounding of one bound of one item. It takes the repeated options that [knapsack cuts](super::knapsacks)
//! leave out, and the knapsacks that hold too many options for those.
//!
//! The bound is divided by the amount of an option whose relaxed count is fractional. The cut is worked out in integers,
//! and none of its coefficients is larger than the amount that it came from.

use num_integer::Integer;

use crate::optimize::program::{Cut, CutOrigin, Term};
use crate::optimize::simplex::WHOLE;
use crate::reduce::Propagator;

/// This many amounts of one item are tried as divisors. A basic solution seldom has more that matter.
const DIVISORS: usize = 4;
/// The limit must be at least one part in this many from a multiple of the divisor. A cut from one that is nearer has
/// coefficients of very different sizes. At 20, knapsacks whose weights are their profits plus a constant got no cut.
const LEAST_FRACTION: i64 = 1000;

/// The cuts from the bound of an item that is nearer to its relaxed sum. `values` has the relaxed count of each option.
pub(super) fn cuts(item: u32, values: &[f64], domain: &Propagator, ticks: &mut u64) -> Vec<Cut> {
    let (mut added, mut divisors) = (0.0, Vec::new());
    for (option, amount) in domain.amounts(item) {
        let ([least, _], value) = (domain.range(option), values[option as usize]);
        added += f64::from(amount) * (value - f64::from(least));
        let is_fractional = (value - value.round()).abs() > WHOLE;
        if is_fractional && amount > 1 && divisors.len() < DIVISORS && !divisors.contains(&amount) {
            divisors.push(amount);
        }
    }
    *ticks += (15 + 120 * divisors.len() as u64) * u64::from(domain.size(item));
    let (need, room) = (domain.need(item), domain.room(item));
    let is_upper = domain.is_capped(item) && (need == 0 || f64::from(room) - added <= added - f64::from(need));
    let (sign, limit) = if is_upper { (1, room.into()) } else { (-1, -i64::from(need)) };
    divisors.into_iter().filter_map(|divisor| cut(item, sign, limit, divisor.into(), values, domain)).collect()
}

/// The cut from the rule that `sign` times what the live options add to the item is at most `limit`.
fn cut(item: u32, sign: i64, mut limit: i64, divisor: i64, values: &[f64], domain: &Propagator) -> Option<Cut> {
    // Each count is measured from the nearer end of its range, so that it is never negative and most are zero.
    let mut counts = Vec::new();
    for (option, amount) in domain.amounts(item) {
        let ([least, most], coefficient) = (domain.range(option).map(i64::from), sign * i64::from(amount));
        let (end, way) = if 2.0 * values[option as usize] <= (least + most) as f64 { (least, 1) } else { (most, -1) };
        limit -= coefficient * (end - least);
        counts.push((option, coefficient * way, end, way));
    }
    let remainder = limit.rem_euclid(divisor);
    if LEAST_FRACTION * remainder.min(divisor - remainder) < divisor {
        return None;
    }
    let rounded = |number: i64| {
        number.div_euclid(divisor) * (divisor - remainder) + (number.rem_euclid(divisor) - remainder).max(0)
    };
    let common = counts.iter().fold(0, |common, &(_, coefficient, ..)| rounded(coefficient).gcd(&common)).max(1);
    let (mut terms, mut most) = (Vec::new(), rounded(limit).div_euclid(common));
    for (option, coefficient, end, way) in counts {
        let times = rounded(coefficient) / common * way;
        debug_assert!(times.abs() <= coefficient.abs(), "rounding makes no coefficient larger");
        most += times * end;
        terms.extend((times != 0).then_some(Term { index: option, times: times as i32 }));
    }
    terms.sort_unstable();
    Some(Cut::at_most(terms, most, CutOrigin::Knapsack, domain))
}
