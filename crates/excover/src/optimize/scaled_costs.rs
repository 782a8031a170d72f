//! The costs to minimise, as integers.
//!
//! - *Steps* are the user's costs over their greatest common divisor.
//! - *Fine* units are steps times a power of two, so that bounds within one step can be told apart.
//!
//! Both are exact. The floating-point costs of the simplex method come from a [`Scaling`](super::scaling::Scaling).

use num_integer::Integer;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::program::{BoundSum, Wide};
use crate::reduce::Propagator;

/// The largest fine cost has this many bits, which leaves room in an `i64` for dual values a thousand times as large.
/// Costs that have more bits in steps are not shifted, and their bounds are added up in wider integers.
const FINE_BITS: u32 = 52;

/// An option with a wider range than this is perturbed less than the others. Below it, all options are, so that ties
/// among the patterns of a cutting stock problem are still broken.
const WIDE_RANGE: f64 = 100.0;

/// About the nearest floating-point number. A processor converts an `i64` in one instruction, and an `i128` in dozens.
pub(super) fn to_float(whole: i128) -> f64 {
    let low = whole as i64;
    ((whole.saturating_sub(low.into()) >> 64) as i64) as f64 * (1u128 << 64) as f64 + low as f64
}

#[derive(Default)]
pub(super) struct ScaledCosts {
    /// One step, in the units that the costs were given in.
    pub step: i128,
    pub steps: Vec<i128>,
    /// Fine units are steps times two to this power.
    shift: u32,
    /// Whether every fine cost has at most `FINE_BITS` bits.
    pub is_narrow: bool,
    /// For each option, a random number up to 2: its share of the perturbation that breaks ties.
    pub jitter: Vec<f64>,
    /// The perturbation of one option may weaken a bound as much as that of this many options without repeats.
    pub repeats: usize,
}

impl ScaledCosts {
    /// The sizes of `costs` must add up within an `i128`.
    pub fn new(mut costs: Vec<i128>) -> Self {
        let step = costs.iter().fold(0, |step, cost| if step == 1 { 1 } else { cost.gcd(&step) }).max(1);
        if step > 1 {
            costs.iter_mut().for_each(|cost| *cost /= step);
        }
        let bits = i128::BITS - costs.iter().map(|cost| cost.abs()).max().unwrap_or(0).leading_zeros();
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let jitter = costs.iter().map(|_| rng.random_range(1.0..2.0)).collect();
        Self {
            step,
            steps: costs,
            shift: FINE_BITS.saturating_sub(bits),
            is_narrow: bits <= FINE_BITS,
            jitter,
            repeats: 1,
        }
    }

    /// A perturbation counts once for each time that its option could be taken, so it must be smaller with repeats.
    pub fn allow_for_repeats(&mut self, domain: &Propagator) {
        for (jitter, option) in self.jitter.iter_mut().zip(0..) {
            let most = f64::from(domain.range(option)[1]);
            *jitter /= (most / WIDE_RANGE).max(1.0);
            self.repeats = self.repeats.max(most.min(WIDE_RANGE) as usize);
        }
    }

    /// An option's cost in fine units.
    pub fn fine(&self, option: u32) -> i128 {
        self.steps[option as usize] << self.shift
    }

    /// An option's cost in fine units, as the nearest floating-point number.
    pub fn rounded(&self, option: u32) -> f64 {
        to_float(self.fine(option))
    }

    /// One step, in the units of dual values.
    pub fn wide_step(&self) -> Wide {
        Wide::from_fine(1 << self.shift)
    }

    /// One step, in fine units.
    pub fn one_step(&self) -> f64 {
        (1u64 << self.shift) as f64
    }

    /// The greatest fine cost of a solution that costs at most this many of the given units, or the nearest `i128`.
    pub fn fine_at_most(&self, units: i128) -> i128 {
        let steps = if self.step == 1 { units } else { units.div_euclid(self.step) };
        steps.saturating_mul(1 << self.shift)
    }

    /// No solution of at least this fine cost costs less, in the given units.
    pub fn units_at_least(&self, fine: i128) -> i128 {
        (-(fine.saturating_neg() >> self.shift)).saturating_mul(self.step)
    }
}
