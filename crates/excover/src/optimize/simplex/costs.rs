//! Between exact and rough costs: what the method is given, and what its dual values then prove.

use std::sync::Arc;

use super::{Ending, Simplex};
use crate::optimize::program::{BoundSum, ProvedBound, Term, Wide};
use crate::optimize::scaled_costs::to_float;
use crate::optimize::scaling::Scaling;
use crate::reduce::{Fate, Propagator};

/// About the relative error of a dual value, after the solves that gave it.
pub(super) const ROUNDING: f64 = 1e-14;

fn whole(duals: &[f64], scale: f64) -> Vec<i64> {
    duals.iter().map(|dual| (dual * scale) as i64).collect()
}

impl Simplex {
    /// Works out the rough costs, and the origin that the objective is measured from.
    pub(super) fn set_costs(&mut self, domain: &Propagator) {
        let (costs, scaling, rows) = (&self.model.costs, &*self.scaling, self.program.row_count());
        let noise = |option: u32| scaling.noise * costs.jitter[option as usize];
        self.tableau.costs.clear();
        self.tableau.origin.clear();
        self.tableau.tolerance = scaling.tolerance;
        self.origin_cost = 0;
        self.tableau.is_up_to_date = false;
        if !scaling.is_refined() {
            self.tableau.costs.resize(rows, 0.0);
            let rough = |&option: &u32| costs.rounded(option) / scaling.fine_per_rough + noise(option);
            self.tableau.costs.extend(self.options.iter().map(rough));
            self.tableau.origin.resize(self.tableau.costs.len(), 0.0);
            return;
        }
        // Each variable's origin is the bound that its cost favours. Large costs then add nothing to the objective.
        let mut origin_cost = Wide::ZERO;
        for (row, &[least, most]) in self.program.limits.iter().enumerate() {
            let (dual, divisor) = (scaling.dual(row), f64::from(self.program.divisor(row)));
            let uses = if dual > 0 { least } else { most };
            origin_cost += dual * Wide::from(uses);
            self.tableau.costs.push(if least == most { 0.0 } else { scaling.to_rough(-dual) * divisor });
            self.tableau.origin.push(-uses as f64 / divisor);
        }
        for &option in &self.options {
            let paid: Wide = self.tableau.columns[self.variables[option as usize]]
                .iter()
                .map(|term| scaling.dual(term.index as usize) * Wide::from(term.times))
                .sum();
            let cost = Wide::from_fine(costs.fine(option)) - paid;
            let taken = if domain.is_live(option) { cost < 0 } else { domain.fate(option) == Fate::Taken };
            let count = domain.range(option)[usize::from(taken)];
            if count > 0 {
                origin_cost += cost * Wide::from(count);
            }
            self.tableau.costs.push(scaling.to_rough(cost) + if taken { -noise(option) } else { noise(option) });
            self.tableau.origin.push(f64::from(count));
        }
        self.origin_cost = origin_cost.round_up();
        self.tableau.ticks += 8 * self.tableau.columns.values().len() as u64 + 60 * self.tableau.costs.len() as u64;
    }

    /// Takes the dual values of the basis off the costs, and makes `fine_per_rough` a rough cost of 1.
    pub fn refine(&mut self, fine_per_rough: f64, domain: &Propagator) {
        let duals = self.duals();
        let duals = self.scaling.whole_duals(&duals);
        self.scaling = Arc::new(Scaling::new(duals, fine_per_rough, domain.live_count(), &self.model.costs));
        self.set_costs(domain);
    }

    /// Fills `proof` with the bound that the basis proves. Returns `None` if it proves that the domain has no solution.
    pub fn prove(&mut self, ending: Ending, domain: &Propagator, proof: &mut ProvedBound) -> Option<()> {
        if self.tableau.is_up_to_date {
            self.audit();
        }
        if ending == Ending::Infeasible && self.refutes(domain, proof) {
            return None;
        }
        let duals = self.duals();
        self.prove_by(&duals, domain, proof);
        Some(())
    }

    /// After [`Ending::Infeasible`]: whether the ray shows that the domain has no solution. If not, the options that it
    /// overlooked have negative reduced costs in `proof`.
    pub fn refutes(&mut self, domain: &Propagator, proof: &mut ProvedBound) -> bool {
        // With no costs every solution costs zero, so a bound above zero leaves none.
        let ray = self.tableau.ray();
        let largest = ray.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
        self.add_up::<_, i128>(&whole(&ray, 1e15 / largest), |_| 0, domain, proof);
        proof.bound > 0
    }

    /// Fills `proof` with what these dual values of the rough costs prove.
    pub fn prove_by(&mut self, duals: &[f64], domain: &Propagator, proof: &mut ProvedBound) {
        let model = self.model.clone();
        let cost = |option| model.costs.fine(option);
        if model.costs.is_narrow && !self.scaling.is_refined() {
            let duals = whole(duals, self.scaling.fine_per_rough);
            self.add_up::<_, i128>(&duals, cost, domain, proof);
        } else {
            self.add_up::<_, Wide>(&self.scaling.whole_duals(duals), cost, domain, proof);
            self.tableau.ticks += 2 * self.tableau.columns.values().len() as u64 + 20 * self.tableau.costs.len() as u64;
        }
    }

    fn add_up<D: Copy + Into<S>, S: BoundSum>(
        &mut self,
        duals: &[D],
        costs: impl Fn(u32) -> i128,
        domain: &Propagator,
        proof: &mut ProvedBound,
    ) {
        if self.is_partial {
            self.program.prove(duals, costs, self.program.payments(duals, domain), domain, proof);
            self.tableau.ticks += 3 * self.model.matrix.entry_count() as u64 + 15 * self.variables.len() as u64;
            return;
        }
        let columns = self.options.iter().zip(self.tableau.columns.iter().skip(duals.len()));
        let kept = columns.filter(|&(&option, _)| domain.fate(option) != Fate::Dropped);
        let payment = |term: &Term| duals[term.index as usize].into() * S::from(term.times.into());
        let payments = kept.map(|(&option, terms)| (option, terms.iter().map(payment).sum()));
        self.program.prove(duals, costs, payments, domain, proof);
        self.tableau.ticks += self.tableau.refresh_ticks();
    }

    /// An option's exact reduced cost as the method would see it.
    pub fn rough_reduced(&self, option: u32, reduced: i128) -> f64 {
        to_float(reduced) / self.scaling.fine_per_rough + self.scaling.noise * self.model.costs.jitter[option as usize]
    }

    /// About how far a `bound` that was just proved may be below the optimum of the exact relaxation, in fine units.
    pub fn shortfall(&self, bound: i128) -> f64 {
        let rounding = ROUNDING * (self.tableau.point.objective.abs() + self.tableau.largest_dual);
        (self.tableau.point.objective + rounding) * self.scaling.fine_per_rough
            - bound.saturating_sub(self.origin_cost) as f64
    }

    /// The objective past which a proof should exceed this fine `limit`.
    pub fn cutoff(&self, limit: i128) -> f64 {
        let Scaling { fine_per_rough, noise, .. } = *self.scaling;
        limit.saturating_sub(self.origin_cost) as f64 / fine_per_rough
            + 4.0 * noise * (self.tableau.point.basic.len() + 1) as f64
    }
}
