//! Caprara and Fischetti's {0, 1/2}-cuts: add up some rows, halve the sum, and round every number in it down.
//!
//! The simplest says that an odd set of items, each covered at most once, holds at most half as many pairs. Any rows
//! give a valid cut, so floating point only guides [the search](super::halves) for good ones.

use crate::optimize::program::{Cut, CutOrigin, Program, Term};
use crate::reduce::Propagator;

/// A cut with a larger coefficient is not made, since it would make the bases ill-conditioned.
const MAX_COEFFICIENT: i64 = 100;

/// A row of the program, and whether its upper limit is meant. For the lower one the row is negated.
pub(super) type Side = (u32, bool);

#[derive(Clone, Default)]
pub(super) struct Rounder {
    /// For each option, its coefficient in the sum. All are zero between cuts.
    sums: Vec<i64>,
    pub ticks: u64,
}

impl Rounder {
    /// The cut of these rows. Where an option's coefficient is odd, one of its bounds is added as a row: the upper one if
    /// it `is_full` in the relaxed solution.
    pub fn cut(
        &mut self,
        rows: &[Side],
        program: &Program,
        domain: &Propagator,
        is_full: impl Fn(u32) -> bool,
    ) -> Option<Cut> {
        self.sums.resize(program.option_count(), 0);
        let (mut options, mut most) = (Vec::new(), 0);
        for &(row, is_upper) in rows {
            let sign = if is_upper { 1 } else { -1 };
            most += sign * program.limits[row as usize][usize::from(is_upper)];
            program.for_each_term(row, domain, |Term { index: option, times }| {
                self.ticks += 12;
                if domain.is_live(option) {
                    self.sums[option as usize] += sign * i64::from(times);
                    options.push(option);
                } else {
                    most -= sign * i64::from(times) * i64::from(domain.range(option)[0]);
                }
            });
        }
        let (mut terms, mut fits) = (Vec::new(), true);
        for option in options {
            let mut sum = std::mem::take(&mut self.sums[option as usize]);
            if sum % 2 != 0 {
                let (is_full, range) = (is_full(option), domain.range(option));
                let sign = if is_full { 1 } else { -1 };
                sum += sign;
                most += sign * i64::from(range[usize::from(is_full)]);
            }
            let times = sum.div_euclid(2);
            fits &= times.abs() <= MAX_COEFFICIENT;
            if times != 0 {
                terms.push(Term { index: option, times: times as i32 });
            }
        }
        self.ticks += 200 + 30 * terms.len() as u64;
        terms.sort_unstable();
        let sources = rows.iter().filter(|_| program.is_certified);
        let sources =
            sources.filter_map(|&(row, is_upper)| Some((program.binding_row(row, is_upper, domain)?, is_upper)));
        fits.then(|| Cut::at_most(terms, most.div_euclid(2), CutOrigin::Halving(sources.collect()), domain))
    }
}
