//! How the exact costs become the floating-point *rough* costs of the simplex method.
//!
//! Rough costs are scaled to be about 1, and perturbed against ties, so the method sees some eight digits of them. The
//! answer may turn on later digits: among unrounded floats, beside a large offset, or once a large penalty is paid.
//! Then the scaling is *refined*, as in the iterative refinement of Gleixner, Steffy and Wolter. The dual values found
//! so far are kept as integers and taken off the costs without error, which changes no optimum. What is left is scaled
//! up and solved again from the same basis, and its dual values are a correction to the ones kept.

use ethnum::AsI256;

use super::program::{WIDE_PER_FINE, Wide};
use super::scaled_costs::ScaledCosts;

/// The perturbation of a rough cost. Less is lost among rounding errors, and more leads the method astray.
const LEAST_NOISE: f64 = 1e-8;
const MOST_NOISE: f64 = 1e-4;
/// A bound is refined if it may be short by this share of the gap. Refining takes another solve, which a node that
/// will branch anyway does not repay.
const TOLERATED_SHARE: f64 = 0.01;

#[derive(Default)]
pub(super) struct Scaling {
    /// For each row, the dual value that is taken off the costs. Rows past the end have none.
    duals: Vec<Wide>,
    pub fine_per_rough: f64,
    /// The least perturbation of an option's rough cost.
    pub noise: f64,
    /// A rough reduced cost within this of zero may have either sign.
    pub tolerance: f64,
}

impl Scaling {
    /// The scaling to start with, in which a typical cost is about 1, however large a few penalties are.
    pub fn first(costs: &ScaledCosts, items: usize) -> Self {
        let sizes = (0..costs.steps.len() as u32).map(|option| costs.rounded(option).abs());
        let mut sizes: Vec<f64> = sizes.filter(|&size| size > 0.0).collect();
        let median = match sizes.len() {
            0 => costs.one_step(),
            count => *sizes.select_nth_unstable_by(count / 2, f64::total_cmp).1,
        };
        Self::new(Vec::new(), median, items, costs)
    }

    /// A scaling whose perturbations of `count` options together weaken a bound by well under a step, if that can be.
    pub fn new(duals: Vec<Wide>, fine_per_rough: f64, count: usize, costs: &ScaledCosts) -> Self {
        let count = count.saturating_mul(costs.repeats);
        let noise = (0.05 * costs.one_step() / fine_per_rough / (count as f64 + 1.0)).clamp(LEAST_NOISE, MOST_NOISE);
        // Where the perturbation hides digits, many costs look tied, and it must stand well clear of the tolerance: on
        // assignments of 200, a thousandth takes a tenth of the iterations. Elsewhere a hundredth allows larger pivots,
        // which is faster on the OR-Library.
        let hides_digits = noise == LEAST_NOISE || !duals.is_empty();
        Self { duals, fine_per_rough, noise, tolerance: noise / if hides_digits { 1000.0 } else { 100.0 } }
    }

    pub fn is_refined(&self) -> bool {
        !self.duals.is_empty()
    }

    /// The dual value that is taken off the costs for a row.
    pub fn dual(&self, row: usize) -> Wide {
        self.duals.get(row).copied().unwrap_or_default()
    }

    /// The whole dual values, from those of the rough costs.
    pub fn whole_duals(&self, rough: &[f64]) -> Vec<Wide> {
        // No sum of duals overflows if each is within this, and a larger one could only come of a broken inverse.
        const LARGEST: f64 = 1e57;
        let wide = |dual: f64| (dual * self.fine_per_rough * WIDE_PER_FINE).clamp(-LARGEST, LARGEST).as_i256();
        rough.iter().enumerate().map(|(row, &dual)| self.dual(row) + wide(dual)).collect()
    }

    pub fn to_rough(&self, cost: Wide) -> f64 {
        cost.as_f64() / WIDE_PER_FINE / self.fine_per_rough
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.duals[..])
    }
}

/// Decides when the relaxation of one node is solved again with a refined scaling.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Refiner {
    /// The shortfall that led to the last refinement, if there was one.
    last_shortfall: Option<f64>,
}

impl Refiner {
    /// The fine units of a rough cost of 1 in the next scaling, if one is due. The bound may be `shortfall` below that
    /// of the exact relaxation, and differences in cost up to `gap` matter.
    pub fn next_scale(&mut self, shortfall: f64, gap: f64, costs: &ScaledCosts) -> Option<f64> {
        let matters = shortfall >= 0.5 * costs.one_step() && shortfall >= TOLERATED_SHARE * gap;
        // Where refining has not helped, the node is left to branching.
        if !matters || shortfall >= 0.5 * self.last_shortfall.unwrap_or(f64::INFINITY) {
            return None;
        }
        self.last_shortfall = Some(shortfall);
        Some(gap.max(costs.one_step()))
    }
}
