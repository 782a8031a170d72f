//! The dual simplex method, for a matrix of ones and variables that all have two bounds.
//!
//! Each row has a slack variable, so that `A x + s = 0`. With two bounds on every variable, any basis is dual feasible
//! once the others stand at the bound that their reduced costs favour. So there is no first phase, any basis is a warm
//! start, and the method can be stopped at any iteration with a bound in hand.

mod costs;
mod factor;
mod pivot;

use std::sync::Arc;

use factor::{Elimination, Inverse};
use pivot::PivotScratch;

use super::model::Model;
use super::program::Program;
use super::scaling::Scaling;
use crate::Control;
use crate::problem::matrix::Lists;
use crate::reduce::{Fate, Propagator};

const ABSENT: u32 = u32::MAX;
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

/// Where the method stood, to start from again.
pub(super) struct Basis {
    /// The basic variables with their steepest-edge weights. Slacks are numbered after all the options.
    variables: Vec<(u32, f32)>,
    scaling: Arc<Scaling>,
}

impl Basis {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.variables[..]) + self.scaling.bytes()
    }
}

/// A basis that strong branching comes back to. Until then, factors may only be added to the inverse.
pub(super) struct ProbeStart {
    basic: Vec<u32>,
    weights: Vec<f64>,
    factors: usize,
}

/// The state of the method. Its variables are the slacks and then `options`, which holds at least the options that are
/// basic or not dropped.
#[derive(Clone, Default)]
pub(super) struct Simplex {
    model: Arc<Model>,
    pub program: Arc<Program>,
    options: Vec<u32>,
    /// For each option, its variable, or `ABSENT`.
    variables: Vec<u32>,
    columns: Lists<u32>,
    rows: Lists<u32>,
    pub scaling: Arc<Scaling>,
    /// The exact cost, in fine units, of the point that `origin` gives.
    origin_cost: i128,
    // For each variable.
    costs: Vec<f64>,
    /// The value at which the variable adds nothing to the objective.
    origin: Vec<f64>,
    bounds: Vec<[f64; 2]>,
    reduced: Vec<f64>,
    /// Which way the variable can move: 1 from its lower bound, -1 from its upper, and 0 if it is basic or fixed.
    sides: Vec<i8>,
    // For each row.
    basic: Vec<u32>,
    values: Vec<f64>,
    weights: Vec<f64>,
    objective: f64,
    /// The size of the largest dual value, when they were last worked out.
    largest_dual: f64,
    inverse: Inverse,
    elimination: Elimination,
    /// The pivots since the basis was inverted, or `None` if the inverse is not of this basis.
    age: Option<u32>,
    /// What the last inversion cost, the size of the inverse then, and the ticks that its growth has added since.
    inversion_ticks: u64,
    inverted_size: usize,
    growth_ticks: u64,
    /// Whether values and reduced costs follow from the basis and the bounds.
    is_up_to_date: bool,
    scratch: PivotScratch,
    pub ticks: u64,
    pub iterations: u64,
}

impl Simplex {
    /// Starts at the basis of slacks.
    pub fn new(model: &Arc<Model>, program: Program, domain: &Propagator) -> Self {
        let scaling = Arc::new(Scaling::first(&model.costs, model.matrix.item_count()));
        let variables = vec![ABSENT; program.columns.len()];
        let mut simplex = Self { model: model.clone(), program: Arc::new(program), variables, ..Self::default() };
        simplex.rebuild(domain, &Basis { variables: Vec::new(), scaling });
        simplex
    }

    /// Goes on with a program that has more rows.
    pub fn extend(&mut self, program: Program, domain: &Propagator) {
        let basis = self.basis();
        self.program = Arc::new(program);
        self.age = None;
        self.rebuild(domain, &basis);
    }

    pub fn basis(&self) -> Basis {
        let (rows, options) = (self.basic.len() as u32, self.variables.len() as u32);
        let name =
            |variable: u32| variable.checked_sub(rows).map_or(options + variable, |at| self.options[at as usize]);
        let variables =
            self.basic.iter().zip(&self.weights).map(|(&variable, &weight)| (name(variable), weight as f32));
        Basis { variables: variables.collect(), scaling: self.scaling.clone() }
    }

    /// Moves to any domain, and to a basis.
    pub fn jump(&mut self, domain: &Propagator, basis: &Basis) {
        let kept = self.options.iter().filter(|&&option| domain.fate(option) != Fate::Dropped).count();
        let known = basis.variables.iter().all(|&(name, _)| self.variables.get(name as usize) != Some(&ABSENT));
        self.age = None;
        if known && kept == domain.kept_count() && !self.has_many_dropped(domain) {
            // The origin of a refined scaling suits only the domain that it was set for.
            let same_costs = !self.scaling.is_refined() && !basis.scaling.is_refined();
            self.set_basis(basis);
            if !same_costs {
                self.set_costs(domain);
            }
            self.restrict(domain);
        } else {
            self.rebuild(domain, basis);
        }
    }

    /// Moves to a domain within the last one, and sheds the dropped options if they are many.
    pub fn descend(&mut self, domain: &Propagator) {
        if self.has_many_dropped(domain) { self.rebuild(domain, &self.basis()) } else { self.restrict(domain) }
    }

    fn has_many_dropped(&self, domain: &Propagator) -> bool {
        3 * (domain.kept_count() + self.basic.len()) < 2 * self.options.len()
    }

    /// Moves to a domain within the one of the last jump or descent.
    pub fn restrict(&mut self, domain: &Propagator) {
        // A bound that overlooked an option of the domain could be too high.
        debug_assert!(domain.kept().all(|option| self.variables[option as usize] != ABSENT), "a kept option is absent");
        for (bounds, &option) in self.bounds[self.basic.len()..].iter_mut().zip(&self.options) {
            let fate = domain.fate(option);
            *bounds = [f64::from(fate == Fate::Taken), f64::from(fate != Fate::Dropped)];
        }
        self.ticks += 4 * self.options.len() as u64;
        self.is_up_to_date = false;
    }

    fn rebuild(&mut self, domain: &Propagator, basis: &Basis) {
        let (program, rows) = (&self.program, self.program.row_count());
        self.options.drain(..).for_each(|option| self.variables[option as usize] = ABSENT);
        let is_dropped = |&name: &u32| (name as usize) < self.variables.len() && domain.fate(name) == Fate::Dropped;
        self.options.extend(domain.kept().chain(basis.variables.iter().map(|&(name, _)| name).filter(is_dropped)));
        self.columns.clear();
        (0..rows as u32).for_each(|row| self.columns.push([row]));
        for &option in &self.options {
            self.variables[option as usize] = self.columns.len() as u32;
            self.columns.push(program.columns[option].iter().copied());
        }
        let entries = self.columns.iter().zip(0..).flat_map(|(rows, at)| rows.iter().map(move |&row| (row, at)));
        self.rows = Lists::grouped(rows, entries);
        self.bounds = program.limits.iter().map(|limits| [-f64::from(limits.max), -f64::from(limits.min)]).collect();
        let count = self.columns.len();
        self.bounds.resize(count, [0.0; 2]);
        self.reduced.resize(count, 0.0);
        self.sides = vec![0; count];
        self.scratch.resize(rows, count);
        self.ticks += 15 * self.columns.values().len() as u64 + 2 * self.variables.len() as u64;
        self.set_basis(basis);
        self.set_costs(domain);
        self.restrict(domain);
    }

    /// Adopts a basis. Rows that were added after it was made get their slacks as basic variables.
    fn set_basis(&mut self, basis: &Basis) {
        let (options, rows) = (self.variables.len() as u32, self.program.row_count());
        let variable = |name: u32| name.checked_sub(options).unwrap_or_else(|| self.variables[name as usize]);
        let known = basis.variables.iter().map(|&(name, _)| variable(name));
        self.basic = known.chain(basis.variables.len() as u32..rows as u32).collect();
        self.weights = basis.variables.iter().map(|&(_, weight)| weight.into()).collect();
        self.weights.resize(rows, 1.0);
        self.scaling = basis.scaling.clone();
    }

    /// Returns the basis to come back to, after inverting it if the inverse is old. `None` if `control` stopped that.
    pub fn probe_start(&mut self, control: &Control) -> Option<ProbeStart> {
        if self.age.is_none_or(|age| age > 4) {
            self.invert(control)?;
        }
        Some(ProbeStart { basic: self.basic.clone(), weights: self.weights.clone(), factors: self.inverse.len() })
    }

    /// Takes up to `iterations` from the basis of a `ProbeStart` in a smaller domain. Call `return_to` afterwards.
    pub fn probe(&mut self, domain: &Propagator, iterations: u32, cutoff: f64) -> Ending {
        self.restrict(domain);
        self.refresh();
        (0..iterations).find_map(|_| self.iterate(cutoff)).unwrap_or(Ending::Paused)
    }

    pub fn return_to(&mut self, probe_start: &ProbeStart) {
        debug_assert!(self.age.is_some() && self.inverse.len() >= probe_start.factors, "a probe only adds factors");
        self.basic.clone_from(&probe_start.basic);
        self.weights.clone_from(&probe_start.weights);
        self.inverse.truncate(probe_start.factors);
        self.age = Some(0);
        self.growth_ticks = 0;
        self.is_up_to_date = false;
    }

    /// Iterates for about `ticks`, and at least once.
    pub fn solve(&mut self, ticks: u64, cutoff: f64, control: &Control) -> Ending {
        // Rounding errors build up with each pivot, so the basis is inverted at least this often.
        const MAX_AGE: u32 = 400;
        let until = self.ticks + ticks;
        loop {
            // Inverting anew pays once the longer product has cost as much.
            let is_due = self.age.is_none_or(|age| age >= MAX_AGE || self.growth_ticks > self.inversion_ticks);
            if is_due && self.invert(control).is_none() {
                return Ending::Paused;
            }
            if !self.is_up_to_date {
                self.refresh();
            }
            match self.iterate(cutoff) {
                Some(Ending::Stuck) if self.age != Some(0) => self.age = None,
                Some(ending) => return ending,
                None if self.ticks >= until => return Ending::Paused,
                None => {}
            }
        }
    }

    fn invert(&mut self, control: &Control) -> Option<()> {
        self.age = None;
        let columns = self.basic.iter().map(|&variable| &self.columns[variable]);
        let places = self.elimination.invert(columns, &mut self.inverse, control);
        let ticks = std::mem::take(&mut self.elimination.ticks);
        self.ticks += ticks;
        let (mut basic, mut weights): (Vec<u32>, Vec<f64>) = (0..self.basic.len() as u32).map(|row| (row, 1.0)).unzip();
        for (old, new) in places?.into_iter().enumerate().filter_map(|(old, new)| Some((old, new? as usize))) {
            basic[new] = self.basic[old];
            weights[new] = self.weights[old];
        }
        self.basic = basic;
        self.weights = weights;
        self.age = Some(0);
        self.is_up_to_date = false;
        self.inversion_ticks = ticks + 4 * self.columns.values().len() as u64;
        self.inverted_size = self.inverse.size();
        self.growth_ticks = 0;
        Some(())
    }

    fn duals(&self) -> Vec<f64> {
        let mut duals: Vec<f64> = self.basic.iter().map(|&variable| self.costs[variable as usize]).collect();
        self.inverse.backward(&mut duals);
        duals
    }

    /// Works out reduced costs, sides and values from the basis and the bounds.
    fn refresh(&mut self) {
        const BASIC: i8 = i8::MAX;
        let duals = self.duals();
        self.largest_dual = duals.iter().fold(0.0, |largest, dual| dual.abs().max(largest));
        // Once a large penalty is paid, the errors of the duals must not move variables from bound to bound.
        let tolerance = self.scaling.tolerance.max(costs::ROUNDING * self.largest_dual);
        let mut values = vec![[0.0]; self.basic.len()];
        self.basic.iter().for_each(|&variable| self.sides[variable as usize] = BASIC);
        self.objective = 0.0;
        for (variable, rows) in self.columns.iter().enumerate() {
            let ([lower, upper], side) = (self.bounds[variable], &mut self.sides[variable]);
            if *side == BASIC {
                *side = 0;
                continue;
            }
            let value = if lower == upper {
                *side = 0;
                lower
            } else {
                let reduced = self.costs[variable] - rows.iter().map(|&row| duals[row as usize]).sum::<f64>();
                self.reduced[variable] = reduced;
                *side = if reduced < -tolerance || reduced <= tolerance && *side < 0 { -1 } else { 1 };
                if *side < 0 { upper } else { lower }
            };
            if value != self.origin[variable] {
                self.objective += (value - self.origin[variable]) * self.costs[variable];
            }
            if value != 0.0 {
                rows.iter().for_each(|&row| values[row as usize][0] -= value);
            }
        }
        self.inverse.forward(&mut values);
        self.values = values.into_flattened();
        let cost =
            |(&variable, value): (&u32, &f64)| (value - self.origin[variable as usize]) * self.costs[variable as usize];
        self.objective += self.basic.iter().zip(&self.values).map(cost).sum::<f64>();
        self.ticks += 4 * (self.columns.values().len() + self.inverse.size()) as u64 + 8 * self.costs.len() as u64;
        self.is_up_to_date = true;
        self.audit();
    }

    /// In a debug build, checks the invariants that no rounding error can excuse. The values must be up to date.
    fn audit(&self) {
        if !cfg!(debug_assertions) {
            return;
        }
        let rows = self.program.row_count();
        debug_assert_eq!([self.basic.len(), self.values.len(), self.weights.len()], [rows; 3]);
        debug_assert!(self.weights.iter().all(|&weight| weight > 0.0), "an edge has no length");
        for (&option, variable) in self.options.iter().zip(rows as u32..) {
            debug_assert_eq!(self.variables[option as usize], variable, "the maps disagree on option {option}");
        }
        let mut is_basic = vec![false; self.columns.len()];
        for &variable in &self.basic {
            debug_assert!(!is_basic[variable as usize], "variable {variable} is basic in two rows");
            is_basic[variable as usize] = true;
        }
        for (variable, &[lower, upper]) in self.bounds.iter().enumerate() {
            let can_move = !is_basic[variable] && lower != upper;
            debug_assert_eq!(self.sides[variable].abs(), i8::from(can_move), "variable {variable} has a wrong side");
        }
    }

    /// The options above zero at the last iteration, with their values.
    pub fn support(&self) -> Vec<(u32, f64)> {
        let rows = self.basic.len();
        let at_bound = |(&side, bounds): (&i8, &[f64; 2])| bounds[usize::from(side < 0)];
        let mut values: Vec<f64> = self.sides.iter().zip(&self.bounds).map(at_bound).collect();
        self.basic.iter().zip(&self.values).for_each(|(&variable, &value)| values[variable as usize] = value);
        self.options.iter().copied().zip(values.drain(rows..)).filter(|&(_, value)| value > WHOLE).collect()
    }

    /// After [`Ending::Infeasible`]: for each row, the direction in which its dual value can rise for ever.
    pub fn ray(&self) -> Vec<f64> {
        self.scratch.ray()
    }

    /// About the memory that the inverse takes, with the buffers of the elimination that made it.
    pub fn inverse_bytes(&self) -> usize {
        12 * self.inverse.size() + 40 * self.inverted_size
    }

    /// After this many iterations on one domain, the method is taken to be cycling.
    pub fn iteration_limit(&self) -> u64 {
        1000 + 100 * self.basic.len() as u64
    }
}
