//! The dual simplex method, for a matrix of small integers and variables that all have two bounds.
//!
//! Each row has a slack variable, so that `A x + s = 0`. With two bounds on every variable, any basis is dual feasible
//! once the others stand at the bound that their reduced costs favour. So there is no first phase, any basis is a warm
//! start, and the method can be stopped at any iteration with a bound in hand.

mod basis;
mod costs;
mod dense;
mod elimination;
mod factors;
mod inverse;
mod pivot;
mod probe;

use std::sync::Arc;

pub(super) use basis::Basis;
use inverse::Inverse;
use pivot::PivotScratch;
use probe::ProbeStart;

use super::model::Model;
use super::program::{Program, Term};
use super::scaling::Scaling;
use crate::Control;
use crate::problem::matrix::Lists;
use crate::reduce::Propagator;

const ABSENT: u32 = u32::MAX;
/// Smaller numbers are taken to be zero.
const TINY: f64 = 1e-12;
/// A value this near to 0 or 1 counts as whole.
pub(super) const WHOLE: f64 = 1e-6;

/// Why the method returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Paused,
    Optimal,
    /// The objective has passed the cutoff.
    Cutoff,
    /// The last pivot row seems to show that there is no solution.
    Infeasible,
    /// Rounding errors leave no safe pivot.
    Stuck,
}

/// All that an iteration or a tighter bound changes, besides the inverse.
#[derive(Clone, Default)]
struct Point {
    // For each variable.
    bounds: Vec<[f64; 2]>,
    /// The reduced cost, if the variable can move.
    reduced: Vec<f64>,
    /// Which way the variable can move: 1 from its lower bound, -1 from its upper, and 0 if it is basic or fixed.
    sides: Vec<f64>,
    // For each slot of the basis.
    basic: Vec<u32>,
    values: Vec<f64>,
    /// The lower bounds of the basic variables, and their upper bounds.
    basic_bounds: [Vec<f64>; 2],
    weights: Vec<f64>,
    /// The slot with the largest merit leaves. It is zero if the variable is within its bounds.
    merits: Vec<u32>,
    objective: f64,
}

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
    columns: Lists<Term>,
    rows: Lists<Term>,
    pub scaling: Arc<Scaling>,
    /// For each variable, its cost, and the value at which it adds nothing to the objective.
    costs: Vec<f64>,
    origin: Vec<f64>,
    /// The exact cost, in fine units, of the point that `origin` gives.
    origin_cost: i128,
    point: Point,
    /// How much of the domain's trail the bounds follow.
    settled: usize,
    /// Whether values and reduced costs follow from the basis and the bounds.
    is_up_to_date: bool,
    /// The size of the largest dual value, when they were last worked out.
    largest_dual: f64,
    inverse: Inverse,
    scratch: PivotScratch,
    probe_start: ProbeStart,
    /// The ticks of all but the inverse.
    ticks: u64,
    pub iterations: u64,
}

impl Simplex {
    /// Starts at the basis of slacks, with these options of the domain.
    pub fn new(model: &Arc<Model>, program: Program, options: Vec<u32>, domain: &Propagator) -> Self {
        let variables = vec![ABSENT; program.option_count()];
        let mut simplex = Self { model: model.clone(), variables, ..Self::default() };
        simplex.inverse.level = crate::vectors::level(model.vectors);
        let scaling = Scaling::first(&model.costs, model.matrix.item_count());
        simplex.rebuild(options, domain, &Basis::first(program, scaling));
        simplex
    }

    pub fn ticks(&self) -> u64 {
        self.ticks + self.inverse.ticks()
    }

    /// A copy that has done no work yet.
    pub fn fork(&self) -> Self {
        let mut copy = Self { ticks: 0, iterations: 0, ..self.clone() };
        copy.inverse.forget_ticks();
        copy
    }

    /// Iterates for about `ticks`, and at least once.
    pub fn solve(&mut self, ticks: u64, cutoff: f64, control: &Control) -> Ending {
        let until = self.ticks().saturating_add(ticks);
        while self.make_current(control).is_some() {
            match self.iterate(cutoff) {
                Some(Ending::Stuck) if self.inverse.age != Some(0) => self.inverse.age = None,
                Some(ending) => return ending,
                None if self.ticks() >= until => break,
                None => {}
            }
        }
        Ending::Paused
    }

    /// Inverts the basis if that is due, and works out the values if they are stale. `None` if `control` stopped that.
    fn make_current(&mut self, control: &Control) -> Option<()> {
        if self.inverse.is_due() {
            self.invert(control)?;
        }
        if !self.is_up_to_date {
            self.refresh();
        }
        Some(())
    }

    /// The dual values of the basis. They are all zero if it has no inverse, which still proves a bound.
    pub fn duals(&mut self) -> Vec<f64> {
        if self.inverse.age.is_none() {
            return vec![0.0; self.point.basic.len()];
        }
        let costs: Vec<f64> = self.point.basic.iter().map(|&variable| self.costs[variable as usize]).collect();
        self.inverse.backward(&costs)
    }

    fn refresh_ticks(&self) -> u64 {
        2 * self.columns.values().len() as u64 + 15 * self.costs.len() as u64
    }

    /// Works out reduced costs, sides and values from the basis and the bounds.
    fn refresh(&mut self) {
        const BASIC: f64 = 2.0;
        let (duals, point) = (self.duals(), &mut self.point);
        self.largest_dual = duals.iter().fold(0.0, |largest, dual| dual.abs().max(largest));
        // Once a large penalty is paid, the errors of the duals must not move variables from bound to bound.
        let tolerance = self.scaling.tolerance.max(costs::ROUNDING * self.largest_dual);
        let mut sums = vec![0.0; point.basic.len()];
        point.basic.iter().for_each(|&variable| point.sides[variable as usize] = BASIC);
        point.objective = 0.0;
        for (variable, terms) in self.columns.iter().enumerate() {
            let ([lower, upper], side) = (point.bounds[variable], &mut point.sides[variable]);
            if *side == BASIC {
                *side = 0.0;
                continue;
            }
            let value = if lower == upper {
                *side = 0.0;
                lower
            } else {
                let paid: f64 = terms.iter().map(|term| duals[term.index as usize] * f64::from(term.times)).sum();
                let reduced = self.costs[variable] - paid;
                point.reduced[variable] = reduced;
                *side = if reduced < -tolerance || reduced <= tolerance && *side < 0.0 { -1.0 } else { 1.0 };
                if *side < 0.0 { upper } else { lower }
            };
            if value != self.origin[variable] {
                point.objective += (value - self.origin[variable]) * self.costs[variable];
            }
            if value != 0.0 {
                terms.iter().for_each(|term| sums[term.index as usize] -= value * f64::from(term.times));
            }
        }
        self.scratch.entries.clear();
        self.scratch.entries.extend((0..).zip(sums).filter(|&(_, sum)| sum != 0.0));
        self.inverse.solve_column(&self.scratch.entries, false);
        point.values.clear();
        point.values.resize(point.basic.len(), 0.0);
        self.inverse.for_each_entry(|slot, value| point.values[slot] = value);
        for slot in 0..point.basic.len() {
            let variable = point.basic[slot] as usize;
            point.objective += (point.values[slot] - self.origin[variable]) * self.costs[variable];
        }
        point.note_basic_bounds();
        self.rate_all();
        self.ticks += self.refresh_ticks();
        self.is_up_to_date = true;
        self.audit();
    }

    /// In a debug build, checks the invariants that no rounding error can excuse. The values must be up to date.
    fn audit(&self) {
        if !cfg!(debug_assertions) {
            return;
        }
        let (rows, point) = (self.program.row_count(), &self.point);
        debug_assert_eq!([point.basic.len(), point.values.len(), point.weights.len()], [rows; 3]);
        debug_assert!(point.weights.iter().all(|&weight| weight > 0.0), "an edge has no length");
        for (&option, variable) in self.options.iter().zip(rows as u32..) {
            debug_assert_eq!(self.variables[option as usize], variable, "the maps disagree on option {option}");
        }
        let mut is_basic = vec![false; self.columns.len()];
        for &variable in &point.basic {
            debug_assert!(!is_basic[variable as usize], "variable {variable} is basic in two slots");
            is_basic[variable as usize] = true;
        }
        for (variable, &[lower, upper]) in point.bounds.iter().enumerate() {
            let can_move = !is_basic[variable] && lower != upper;
            debug_assert_eq!(point.sides[variable].abs(), f64::from(can_move), "variable {variable} has a wrong side");
        }
    }

    /// The options above zero at the last iteration, with their values. There are none if the values are stale.
    pub fn support(&mut self) -> Vec<(u32, f64)> {
        if !self.is_up_to_date {
            return Vec::new();
        }
        let (rows, point) = (self.point.basic.len(), &self.point);
        let at_bound = |(&side, bounds): (&f64, &[f64; 2])| bounds[usize::from(side < 0.0)];
        let mut values: Vec<f64> = point.sides.iter().zip(&point.bounds).map(at_bound).collect();
        point.basic.iter().zip(&point.values).for_each(|(&variable, &value)| values[variable as usize] = value);
        self.ticks += 4 * values.len() as u64;
        self.options.iter().copied().zip(values.drain(rows..)).filter(|&(_, value)| value > WHOLE).collect()
    }

    /// The entries of the options that the method holds, in the rows of items.
    pub fn item_entries(&self) -> usize {
        self.options.iter().map(|&option| self.program.item_rows(option).len()).sum()
    }

    /// The rows of an option that the method holds.
    pub fn column(&self, option: u32) -> &[Term] {
        &self.columns[self.variables[option as usize]]
    }

    /// After [`Ending::Infeasible`]: for each row, the direction in which its dual value can rise for ever.
    pub fn ray(&self) -> Vec<f64> {
        let mut ray = vec![0.0; self.point.basic.len()];
        self.inverse.row.iter().for_each(|&(row, value)| ray[row as usize] = value * self.scratch.sign);
        ray
    }

    /// About the memory that the inverse takes.
    pub fn inverse_bytes(&self) -> usize {
        self.inverse.bytes()
    }

    /// After this many iterations on one domain, the method is taken to be cycling.
    pub fn iteration_limit(&self) -> u64 {
        1000 + 100 * self.point.basic.len() as u64
    }
}

#[cfg(test)]
mod tests;
