//! Between exact and rough costs: what the method is given, and what its dual values then prove.

use std::sync::Arc;

use super::{Ending, Simplex};
use crate::optimize::program::{BoundSum, Proof, Wide};
use crate::optimize::scaling::Scaling;
use crate::reduce::{Fate, Propagator};

/// About the relative error of a dual value, after the solves that gave it.
pub(super) const ROUNDING: f64 = 1e-14;

impl Simplex {
    /// Works out the rough costs, and the origin that the objective is measured from.
    pub(super) fn set_costs(&mut self, domain: &Propagator) {
        let (costs, scaling, rows) = (&self.model.costs, &*self.scaling, self.program.row_count());
        let noise = |option: u32| scaling.noise * costs.jitter[option as usize];
        self.costs.clear();
        self.origin.clear();
        self.origin_cost = 0;
        self.is_up_to_date = false;
        if !scaling.is_refined() {
            self.costs.resize(rows, 0.0);
            let rough = |&option: &u32| costs.rounded(option) / scaling.fine_per_rough + noise(option);
            self.costs.extend(self.options.iter().map(rough));
            self.origin.resize(self.costs.len(), 0.0);
            return;
        }
        // Each variable's origin is the bound that its cost favours. Large costs then add nothing to the objective.
        let mut origin_cost = Wide::ZERO;
        for (row, limits) in self.program.limits.iter().enumerate() {
            let dual = scaling.dual(row);
            let uses = if dual > 0 { limits.min } else { limits.max };
            origin_cost += dual * Wide::from(uses);
            self.costs.push(if limits.min == limits.max { 0.0 } else { scaling.to_rough(-dual) });
            self.origin.push(-f64::from(uses));
        }
        for &option in &self.options {
            let paid: Wide = self.program.columns[option].iter().map(|&row| scaling.dual(row as usize)).sum();
            let cost = Wide::from_fine(costs.fine(option)) - paid;
            let taken = if domain.is_live(option) { cost < 0 } else { domain.fate(option) == Fate::Taken };
            if taken {
                origin_cost += cost;
            }
            self.costs.push(scaling.to_rough(cost) + if taken { -noise(option) } else { noise(option) });
            self.origin.push(f64::from(taken));
        }
        self.origin_cost = origin_cost.round_up();
        self.ticks += 8 * self.columns.values().len() as u64 + 60 * self.costs.len() as u64;
    }

    /// Takes the dual values of the basis off the costs, and makes `fine_per_rough` a rough cost of 1.
    pub fn refine(&mut self, fine_per_rough: f64, domain: &Propagator) {
        let duals = self.scaling.whole_duals(&self.duals());
        self.scaling = Arc::new(Scaling::new(duals, fine_per_rough, domain.live_count(), &self.model.costs));
        self.set_costs(domain);
    }

    /// Fills `proof` with the bound that the basis proves. Returns `None` if it proves that the domain has no solution.
    pub fn prove(&mut self, ending: Ending, domain: &Propagator, proof: &mut Proof) -> Option<()> {
        if self.is_up_to_date {
            self.audit();
        }
        let whole = |duals: &[f64], scale: f64| duals.iter().map(|dual| (dual * scale) as i64).collect::<Vec<_>>();
        self.ticks += 4 * self.columns.values().len() as u64 + 2 * self.inverse.size() as u64;
        if ending == Ending::Infeasible {
            // With no costs every solution costs zero, so a bound above zero leaves none.
            let ray = self.scratch.ray();
            let largest = ray.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
            self.program.prove::<_, i128>(&whole(&ray, 1e15 / largest), |_| 0, &self.options, domain, proof);
            if proof.bound > 0 {
                return None;
            }
        }
        let (costs, duals) = (&self.model.costs, self.duals());
        let cost = |option| costs.fine(option);
        if costs.is_narrow && !self.scaling.is_refined() {
            let duals = whole(&duals, self.scaling.fine_per_rough);
            self.program.prove::<_, i128>(&duals, cost, &self.options, domain, proof);
        } else {
            self.program.prove::<_, Wide>(&self.scaling.whole_duals(&duals), cost, &self.options, domain, proof);
            self.ticks += 2 * self.columns.values().len() as u64 + 20 * self.costs.len() as u64;
        }
        Some(())
    }

    /// About how far a `bound` that was just proved may be below the optimum of the exact relaxation, in fine units.
    pub fn shortfall(&self, bound: i128) -> f64 {
        let rounding = ROUNDING * (self.objective.abs() + self.largest_dual);
        (self.objective + rounding) * self.scaling.fine_per_rough - bound.saturating_sub(self.origin_cost) as f64
    }

    /// The objective past which a proof should exceed this fine `limit`.
    pub fn cutoff(&self, limit: i128) -> f64 {
        let Scaling { fine_per_rough, noise, .. } = *self.scaling;
        limit.saturating_sub(self.origin_cost) as f64 / fine_per_rough + 4.0 * noise * (self.basic.len() + 1) as f64
    }
}
