//! The costs to minimise, in three forms.
//!
//! - *Steps* are exact: the user's costs over their greatest common divisor.
//! - *Fine* units are steps times a power of two, rounded down. Bounds are added up in them, without error.
//! - *Rough* costs are floating-point numbers, slightly disturbed against ties. They only steer the simplex method.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The largest fine cost has this many bits, which leaves room in an `i64` for dual values a thousand times as large.
const FINE_BITS: i32 = 52;

pub(super) struct Prices {
    /// One step, in the units that the costs were given in.
    pub step: i128,
    pub steps: Vec<i128>,
    pub fine: Vec<i64>,
    pub rough: Vec<f64>,
    /// Fine units are steps times two to this power.
    shift: i32,
    pub fine_per_rough: f64,
    /// A rough reduced cost within this of zero may have either sign.
    pub tolerance: f64,
}

impl Prices {
    /// The sizes of `costs` must add up within an `i128`.
    pub fn new(mut costs: Vec<i128>, items: usize) -> Self {
        let step = costs.iter().fold(0, |step, cost| if step == 1 { 1 } else { gcd(step, cost.abs()) }).max(1);
        if step > 1 {
            costs.iter_mut().for_each(|cost| *cost /= step);
        }
        let largest = costs.iter().map(|cost| cost.abs()).max().unwrap_or(0);
        let shift = FINE_BITS - (i128::BITS - largest.leading_zeros()) as i32;
        let fine: Vec<i64> = costs.iter().map(|&cost| scaled(cost, shift) as i64).collect();

        // A typical cost is about 1, however large a few penalties are.
        let mut sizes: Vec<i64> = fine.iter().filter(|&&cost| cost != 0).map(|cost| cost.abs()).collect();
        let (middle, one_step) = (sizes.len() / 2, 2f64.powi(shift));
        let fine_per_rough = if sizes.is_empty() { one_step } else { *sizes.select_nth_unstable(middle).1 as f64 };
        // All the noise in a basis together should weaken its bound by well under a step.
        let noise = (0.05 * one_step / fine_per_rough / (items + 1) as f64).clamp(1e-9, 1e-4);
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let rough =
            fine.iter().map(|&cost| cost as f64 / fine_per_rough + noise * rng.random_range(1.0..2.0)).collect();
        Self { step, steps: costs, fine, rough, shift, fine_per_rough, tolerance: (noise / 100.0).max(1e-10) }
    }

    /// No solution that costs at most these steps has a greater fine cost.
    pub fn to_fine(&self, steps: i128) -> i128 {
        scaled(steps, self.shift)
    }

    /// No solution of at least these steps has a smaller fine cost. `None` if costs are so large that they were rounded.
    pub fn fine_bound(&self, steps: i128) -> Option<i128> {
        (self.shift >= 0).then(|| self.to_fine(steps))
    }

    /// No solution of at least this fine cost takes fewer steps.
    pub fn to_steps(&self, fine: i128) -> i128 {
        scaled(fine.saturating_neg(), -self.shift).saturating_neg()
    }
}

/// `value` times two to the power `shift`, rounded down, or the nearest `i128`.
fn scaled(value: i128, shift: i32) -> i128 {
    if shift < 0 { value >> -shift } else { value.saturating_mul(1 << shift) }
}

fn gcd(mut a: i128, mut b: i128) -> i128 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
