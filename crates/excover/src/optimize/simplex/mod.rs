//! The dual simplex method, for a matrix of integers and variables that all have two bounds.
//!
//! Each row has a slack variable, so that `A x + s = 0`. With two bounds on every variable, any basis is dual feasible
//! once the others stand at the bound that their reduced costs favour. So there is no first phase, any basis is a warm
//! start, and the method can be stopped at any iteration with a bound in hand.
//!
//! Column generation uses the same tableau through [`growing`], which adds the primal method.

mod basis;
mod costs;
mod dense;
mod elimination;
mod factors;
mod growing;
mod inverse;
mod pivot;
mod primal;
mod probe;
mod tableau;

use std::sync::Arc;

pub(super) use basis::Basis;
pub(crate) use growing::GrowingProgram;
use probe::ProbeStart;
pub(crate) use tableau::Ending;
use tableau::{Point, Tableau};

use super::model::Model;
use super::program::{Program, Term};
use super::scaling::Scaling;
use crate::Control;
use crate::reduce::Propagator;

const ABSENT: u32 = u32::MAX;
/// Smaller numbers are taken to be zero.
const TINY: f64 = 1e-12;
/// A value this near to a whole number counts as whole.
pub(super) const WHOLE: f64 = 1e-6;

/// The state of the method. Its variables are the slacks and then `options`.
#[derive(Clone, Default)]
pub(super) struct Simplex {
    model: Arc<Model>,
    pub program: Arc<Program>,
    /// These hold the options that are basic or taken. They hold the live ones too, unless the method `is_partial`.
    options: Vec<u32>,
    pub is_partial: bool,
    /// For each option, its variable, or `ABSENT`.
    variables: Vec<u32>,
    pub scaling: Arc<Scaling>,
    /// The exact cost, in fine units, of the point that `origin` gives.
    origin_cost: i128,
    /// How much of the domain's trail the bounds follow.
    settled: usize,
    probe_start: ProbeStart,
    tableau: Tableau,
}

impl Simplex {
    /// Starts at the basis of slacks, with these options of the domain.
    pub fn new(model: &Arc<Model>, program: Program, options: Vec<u32>, domain: &Propagator) -> Self {
        let variables = vec![ABSENT; program.option_count()];
        let mut simplex = Self { model: model.clone(), variables, ..Self::default() };
        simplex.tableau.inverse.level = crate::vectors::level(model.vectors);
        let scaling = Scaling::first(&model.costs, model.matrix.item_count());
        simplex.rebuild(options, domain, &Basis::first(program, scaling));
        simplex
    }

    pub fn ticks(&self) -> u64 {
        self.tableau.ticks()
    }

    /// A copy that has done no work yet.
    pub fn fork(&self) -> Self {
        let mut copy = self.clone();
        copy.tableau.ticks = 0;
        copy.tableau.iterations = 0;
        copy.tableau.inverse.forget_ticks();
        copy
    }

    pub fn iterations(&self) -> u64 {
        self.tableau.iterations
    }

    /// Iterates for about `ticks`, and at least once.
    pub fn solve(&mut self, ticks: u64, cutoff: f64, control: &Control) -> Ending {
        self.tableau.solve(ticks, cutoff, control)
    }

    /// The dual values of the basis. They are all zero if it has no inverse, which still proves a bound.
    pub fn duals(&mut self) -> Vec<f64> {
        self.tableau.duals()
    }

    /// In a debug build, checks the invariants that no rounding error can excuse. The values must be up to date.
    fn audit(&self) {
        if !cfg!(debug_assertions) {
            return;
        }
        let (rows, point) = (self.program.row_count(), &self.tableau.point);
        debug_assert_eq!([point.basic.len(), point.values.len(), point.weights.len()], [rows; 3]);
        for (&option, variable) in self.options.iter().zip(rows as u32..) {
            debug_assert_eq!(self.variables[option as usize], variable, "the maps disagree on option {option}");
        }
        self.tableau.audit();
    }

    /// The options above zero at the last iteration, with their values. There are none if the values are stale.
    pub fn support(&mut self) -> Vec<(u32, f64)> {
        if !self.tableau.is_up_to_date {
            return Vec::new();
        }
        let (rows, point) = (self.tableau.point.basic.len(), &self.tableau.point);
        let mut values = point.all_values();
        self.tableau.ticks += 4 * values.len() as u64;
        self.options.iter().copied().zip(values.drain(rows..)).filter(|&(_, value)| value > WHOLE).collect()
    }

    /// The entries of the options that the method holds, in the rows of items.
    pub fn item_entries(&self) -> usize {
        self.options.iter().map(|&option| self.program.item_rows(option).len()).sum()
    }

    /// The rows of an option that the method holds.
    pub fn column(&self, option: u32) -> &[Term] {
        &self.tableau.columns[self.variables[option as usize]]
    }

    /// The size of an option's rough reduced cost. It is infinite if the method does not hold the option.
    pub fn reduced_size(&self, option: u32) -> f64 {
        let reduced = self.tableau.point.reduced.get(self.variables[option as usize] as usize);
        reduced.map_or(f64::INFINITY, |reduced| reduced.abs())
    }

    /// See [`Tableau::ray`].
    pub fn ray(&self) -> Vec<f64> {
        self.tableau.ray()
    }

    /// About the memory that the inverse takes.
    pub fn inverse_bytes(&self) -> usize {
        self.tableau.inverse.bytes()
    }

    /// After this many iterations on one domain, the method is taken to be cycling.
    pub fn iteration_limit(&self) -> u64 {
        1000 + 100 * self.tableau.point.basic.len() as u64
    }
}

#[cfg(test)]
mod tests;
