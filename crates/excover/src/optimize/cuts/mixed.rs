//! Mixed-integer rounding of a sum of rows, which for a row of the simplex tableau is Gomory's cut.
//!
//! The rows get whole multipliers, and the sum of a row is a whole number as the counts of the options are. So the sum
//! of the rows is an exact equation in integers, and the cut is valid whatever the multipliers were.

use num_integer::Integer;

use crate::optimize::program::{Cut, Program, Term};
use crate::reduce::Propagator;

/// The multipliers of a row of the tableau are rounded to fractions with this denominator. It is divisible by all
/// numbers up to 28, so small bases lose nothing.
pub(super) const DENOMINATOR: i128 = 963_761_198_400;
/// With larger multipliers the sums could overflow, and the basis is ill-conditioned anyway.
pub(super) const MAX_MULTIPLIER: f64 = 1000.0;
/// A cut is scaled down to coefficients of this size. Larger ones lose less, but make the bases ill-conditioned.
const MAX_COEFFICIENT: i128 = 4096;
/// The right side of the equation must be at least one part in this many from a multiple of the divisor. A cut from
/// one that is nearer has coefficients of very different sizes.
const LEAST_FRACTION: i128 = 20;

/// The relaxed solution that is to be cut off.
#[derive(Clone, Copy)]
pub(super) struct Relaxed<'a> {
    pub program: &'a Program,
    pub domain: &'a Propagator,
    /// The value of each option, and the sum of each row.
    pub values: &'a [f64],
    pub sums: &'a [f64],
}

/// The bound of a variable that is nearer to its relaxed value, and the way from there into its range, 1 or -1.
#[derive(Clone, Copy)]
struct Corner {
    bound: i128,
    sign: i128,
    width: i128,
}

impl Corner {
    fn new([least, most]: [i64; 2], value: f64) -> Self {
        let (bound, sign) = if value - least as f64 <= most as f64 - value { (least, 1) } else { (most, -1) };
        Self { bound: bound.into(), sign, width: (most - least).into() }
    }
}

impl Relaxed<'_> {
    fn of_option(&self, option: u32) -> Corner {
        Corner::new(self.domain.range(option).map(i64::from), self.values[option as usize])
    }

    fn of_row(&self, row: u32) -> Corner {
        Corner::new(self.program.limits[row as usize], self.sums[row as usize])
    }
}

/// It keeps its buffers from one cut to the next.
#[derive(Clone, Default)]
pub(super) struct Mixer {
    /// For each option, its coefficient. All are zero between cuts.
    coefficients: Vec<i128>,
    /// The options whose coefficients may not be zero, and whether each option is among them.
    options: Vec<u32>,
    is_listed: Vec<bool>,
    pub ticks: u64,
}

impl Mixer {
    /// The cut from dividing the sum of these multiples of rows by `divisor`.
    pub fn cut(&mut self, rows: &[(u32, i128)], divisor: i128, relaxed: Relaxed<'_>) -> Option<Cut> {
        self.coefficients.resize(relaxed.values.len(), 0);
        self.is_listed.resize(relaxed.values.len(), false);
        let cut = self.round(rows, divisor, relaxed).and_then(|most| self.scale_down(most, relaxed));
        self.ticks += 300 + 200 * (self.options.len() + rows.len()) as u64;
        for option in self.options.drain(..) {
            self.coefficients[option as usize] = 0;
            self.is_listed[option as usize] = false;
        }
        cut
    }

    /// Adds a multiple of a row to the coefficients of the live options. Returns that of the other options' terms.
    fn add_row(&mut self, row: u32, times: i128, relaxed: Relaxed<'_>) -> i128 {
        let mut settled = 0;
        relaxed.program.for_each_term(row, relaxed.domain, |Term { index: option, times: own }| {
            self.ticks += 12;
            if !relaxed.domain.is_live(option) {
                settled += i64::from(own) * i64::from(relaxed.domain.range(option)[0]);
                return;
            }
            self.coefficients[option as usize] += times * i128::from(own);
            if !std::mem::replace(&mut self.is_listed[option as usize], true) {
                self.options.push(option);
            }
        });
        times * i128::from(settled)
    }

    /// Leaves the cut's coefficients in `self`, and returns its upper limit.
    fn round(&mut self, rows: &[(u32, i128)], divisor: i128, relaxed: Relaxed<'_>) -> Option<i128> {
        // The equation is in each variable's distance from its corner, which is never negative.
        let mut right = 0;
        for &(row, times) in rows {
            right += times * relaxed.of_row(row).bound - self.add_row(row, times, relaxed);
        }
        for &option in &self.options {
            right -= self.coefficients[option as usize] * relaxed.of_option(option).bound;
        }
        let (quotient, remainder) = right.div_mod_floor(&divisor);
        if LEAST_FRACTION * remainder.min(divisor - remainder) < divisor {
            return None;
        }
        // The new coefficient of a variable. A variable that can't move needs none.
        let rounded = |coefficient: i128, corner: Corner| {
            let (own_quotient, own_remainder) = (coefficient * corner.sign).div_mod_floor(&divisor);
            let rounded = own_quotient * (divisor - remainder) + (own_remainder - remainder).max(0);
            rounded * corner.sign * corner.width.min(1)
        };
        let mut most = quotient * (divisor - remainder);
        for &option in &self.options {
            let (coefficient, corner) = (&mut self.coefficients[option as usize], relaxed.of_option(option));
            *coefficient = rounded(*coefficient, corner);
            most += *coefficient * corner.bound;
        }
        for &(row, times) in rows {
            let corner = relaxed.of_row(row);
            let times = rounded(-times, corner);
            if times != 0 {
                most += times * corner.bound - self.add_row(row, times, relaxed);
            }
        }
        Some(most)
    }

    /// The cut with small coefficients that follows from the one in `self`, whose upper limit is `most`.
    fn scale_down(&self, mut most: i128, relaxed: Relaxed<'_>) -> Option<Cut> {
        let sizes = || self.options.iter().map(|&option| self.coefficients[option as usize].abs());
        let largest = sizes().max().filter(|&largest| largest > 0)?;
        let least_divisor = Integer::div_ceil(&largest, &MAX_COEFFICIENT);
        let exact = |divisor: i128, size: i128| {
            Some(if size % divisor == 0 { divisor } else { size.gcd(&divisor) }).filter(|&own| own >= least_divisor)
        };
        let divisor = sizes().try_fold(largest, exact).unwrap_or(least_divisor);
        let mut terms = Vec::new();
        for &option in &self.options {
            let (coefficient, corner) = (self.coefficients[option as usize], relaxed.of_option(option));
            // Lowering the coefficient of a distance is always valid. Raising it is if the limit rises as much as the
            // sum can, which is better where the coefficient falls short of a multiple only by a rounding error.
            let (mut times, remainder) = (coefficient * corner.sign).div_mod_floor(&divisor);
            let added = (divisor - remainder).saturating_mul(corner.width);
            if added < divisor / 1000 {
                times += 1;
                most += added;
            }
            times *= corner.sign;
            most += (times * divisor - coefficient) * corner.bound;
            terms.extend((times != 0).then_some(Term { index: option, times: times as i32 }));
        }
        terms.sort_unstable();
        Some(Cut::at_most(terms, most.div_euclid(divisor).try_into().ok()?, relaxed.domain))
    }
}
