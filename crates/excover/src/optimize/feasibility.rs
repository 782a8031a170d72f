//! The linear relaxation without costs and without cuts: does it have a solution, and if not, why not?

use std::sync::Arc;

use super::model::Model;
use super::program::Program;
use super::simplex::{Ending, Simplex};
use crate::Control;
use crate::reduce::Propagator;

/// What the relaxation came to.
pub(crate) enum Relaxed {
    /// It has a solution, or rounding errors hide the answer.
    NotRefuted,
    /// It seems to have no solution, by Farkas's lemma with this multiplier for each item. The largest is 1 or -1.
    ///
    /// Give each option the sum of the multipliers of its uses without a colour, times their amounts. The items demand
    /// their `min` times a positive multiplier, and their `max` times a negative one. That is more than the taken options and the live ones
    /// with a positive sum can supply. The multipliers are floating point, so the caller must check this in integers.
    Refuted(Vec<f64>),
}

pub(crate) struct Feasibility {
    simplex: Simplex,
    /// For each row, its item, and whether its upper limit is the item's own.
    items: Vec<(u32, bool)>,
    item_count: usize,
}

impl Feasibility {
    /// The relaxation of a domain. Its forced moves need not have been made, as long as every item has the options that
    /// it needs. Setting it up takes about 50 ticks for each entry.
    pub fn new(domain: &Propagator) -> Self {
        let (matrix, model) = (domain.matrix(), Arc::new(Model::without_costs(domain.matrix())));
        let items: Vec<u32> = Program::binding_items(&model, domain).collect();
        let program = Program::new(items.clone(), Vec::new(), domain);
        let items = items.into_iter().map(|item| (item, domain.is_capped(item))).collect();
        Self {
            simplex: Simplex::new(&model, program, domain.kept().collect(), domain),
            items,
            item_count: matrix.item_count(),
        }
    }

    /// Works for about `ticks`, and returns the answer once there is one.
    pub fn advance(&mut self, ticks: u64, control: &Control) -> Option<Relaxed> {
        match self.simplex.solve(ticks, f64::INFINITY, control) {
            Ending::Paused if self.simplex.iterations() < self.simplex.iteration_limit() => None,
            Ending::Infeasible => {
                let mut multipliers = vec![0.0; self.item_count];
                for (&(item, has_own_max), value) in self.items.iter().zip(self.simplex.ray()) {
                    // An upper limit that all options together keep adds nothing to the argument.
                    multipliers[item as usize] = if has_own_max { value } else { value.max(0.0) };
                }
                let largest = multipliers.iter().fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest));
                Some(Relaxed::Refuted(multipliers.into_iter().map(|value| value / largest).collect()))
            }
            _ => Some(Relaxed::NotRefuted),
        }
    }

    pub fn ticks(&self) -> u64 {
        self.simplex.ticks()
    }

    /// About the memory that it takes beyond a few copies of the matrix.
    pub fn bytes(&self) -> usize {
        self.simplex.inverse_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::matrix::NO_COLOR;
    use crate::reduce::Fate;
    use crate::testing::{brute_force, random_job, random_problem, rng};

    #[test]
    fn the_multipliers_show_that_the_demand_exceeds_the_supply() {
        let mut refuted = 0;
        for seed in 0..6000 {
            let rng = &mut rng(seed);
            let problem = random_problem(rng);
            let (matrix, job) = (problem.matrix(), random_job(&problem, rng));
            let mut domain = Propagator::new(matrix);
            if domain.decide(job.iter().copied()).is_none() {
                continue;
            }
            let mut relaxation = Feasibility::new(&domain);
            let answer = std::iter::repeat_with(|| relaxation.advance(1, &Control::new())).flatten().next();
            let Some(Relaxed::Refuted(multipliers)) = answer else { continue };
            let limits = multipliers.iter().zip(&matrix.bounds);
            let demand: f64 =
                limits.map(|(&own, bounds)| own * f64::from(if own > 0.0 { bounds.min } else { bounds.max })).sum();
            let supply = |option: u32| {
                let plain = matrix.options[option].iter().filter(|entry| entry.color() == NO_COLOR);
                let sum: f64 = plain.map(|entry| multipliers[entry.item as usize] * f64::from(entry.amount())).sum();
                if domain.fate(option) == Fate::Taken { sum } else { sum.max(0.0) }
            };
            assert!(demand > domain.kept().map(supply).sum::<f64>() + 1e-6, "seed {seed}");
            assert!(brute_force(&problem, &job).is_empty(), "seed {seed}");
            refuted += 1;
        }
        assert!(refuted > 10, "{refuted}");
    }
}
