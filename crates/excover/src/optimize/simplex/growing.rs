//! A linear program whose columns come and go, as they do in column generation.
//!
//! The dual method mends a basis whose values are outside their bounds, with costs that are shifted to suit the basis.
//! The primal method then finishes with the true costs. Bounds may be infinite on one side.

use super::pivot::{SLOT_LANES, VARIABLE_LANES};
use super::primal::UNKNOWN_LENGTH;
use super::tableau::transposed;
use super::{ABSENT, Ending, Tableau};
use crate::optimize::program::Term;
use crate::{Control, Vectors};

/// The dual method's costs are perturbed by up to twice this many tolerances, so that ties don't stall it.
const NOISE: f64 = 1000.0;

/// The program `A x + s = 0`. Its first variables are the slacks `s`, one for each row.
#[derive(Clone)]
pub(crate) struct GrowingProgram {
    tableau: Tableau,
    /// The true costs, and the squared lengths of the primal method's edges.
    costs: Vec<f64>,
    lengths: Vec<f64>,
    /// Whether the tableau's rows are those of its columns.
    has_rows: bool,
}

impl GrowingProgram {
    /// A program of slacks only, which are fixed at zero.
    pub fn new(rows: usize, vectors: Vectors) -> Self {
        let mut tableau = Tableau { keeps_sides: true, ..Tableau::default() };
        tableau.inverse.level = crate::vectors::level(vectors);
        tableau.point.merits = vec![0; rows.next_multiple_of(SLOT_LANES)];
        let mut program = Self { tableau, costs: Vec::new(), lengths: Vec::new(), has_rows: false };
        (0..rows).for_each(|row| program.push([(row, 1)], 0.0, [0.0; 2]));
        program.set_basis((0..rows as u32).collect());
        program
    }

    /// A factor from 1 to 2 for breaking ties. Multiples of the golden ratio spread evenly.
    pub fn jitter(number: usize) -> f64 {
        1.0 + (number as f64 * 0.618_033_988_749_895).fract()
    }

    /// The ticks since this was last called.
    pub fn take_ticks(&mut self) -> u64 {
        let ticks = self.tableau.ticks();
        self.tableau.ticks = 0;
        self.tableau.inverse.take_ticks();
        ticks
    }

    /// Adds a variable with these rows and coefficients, at its lower bound.
    pub fn push(&mut self, terms: impl IntoIterator<Item = (usize, i32)>, cost: f64, bounds: [f64; 2]) {
        self.tableau.columns.push(terms.into_iter().map(|(row, times)| Term { index: row as u32, times }));
        self.tableau.point.bounds.push(bounds);
        self.costs.push(cost);
        self.lengths.push(UNKNOWN_LENGTH);
        self.fit_lists();
    }

    fn fit_lists(&mut self) {
        let (tableau, padded) = (&mut self.tableau, self.costs.len().next_multiple_of(VARIABLE_LANES));
        tableau.origin.resize(self.costs.len(), 0.0);
        for list in [&mut tableau.point.reduced, &mut tableau.point.sides, &mut tableau.scratch.sums] {
            list.resize(padded, 0.0);
        }
        tableau.is_up_to_date = false;
        self.has_rows = false;
    }

    pub fn set(&mut self, variable: usize, cost: f64, bounds: [f64; 2]) {
        debug_assert!(bounds[0] <= bounds[1] && bounds.iter().any(|bound| bound.is_finite()), "{bounds:?}");
        self.costs[variable] = cost;
        self.tableau.point.bounds[variable] = bounds;
        self.tableau.is_up_to_date = false;
    }

    /// A reduced cost within this of zero counts as zero.
    pub fn set_tolerance(&mut self, tolerance: f64) {
        self.tableau.tolerance = tolerance;
    }

    /// Removes the variables that are not to stay. The slacks and the basic variables must stay.
    pub fn retain(&mut self, stays: &[bool]) {
        fn retain<T>(list: &mut Vec<T>, stays: &[bool]) {
            let mut stays = stays.iter();
            list.retain(|_| stays.next() == Some(&true));
        }
        let point = &mut self.tableau.point;
        let mut numbers = vec![ABSENT; stays.len()];
        (0..stays.len()).filter(|&old| stays[old]).zip(0..).for_each(|(old, new)| numbers[old] = new);
        point.basic.iter_mut().for_each(|variable| *variable = numbers[*variable as usize]);
        debug_assert!(!point.basic.contains(&ABSENT), "a basic variable was removed");
        retain(&mut point.bounds, stays);
        for list in [&mut point.sides, &mut self.costs, &mut self.lengths] {
            retain(list, stays);
        }
        let mut stays = stays.iter();
        self.tableau.columns.retain(|_| stays.next() == Some(&true));
        self.tableau.ticks += self.tableau.refresh_ticks();
        self.fit_lists();
    }

    /// The basic variables.
    pub fn basis(&self) -> &[u32] {
        &self.tableau.point.basic
    }

    /// Whether a variable is nonbasic and at its upper bound.
    pub fn is_at_upper(&self, variable: usize) -> bool {
        self.tableau.point.sides[variable] < 0.0
    }

    pub fn set_at_upper(&mut self, variable: usize, is_at_upper: bool) {
        self.tableau.point.sides[variable] = if is_at_upper { -1.0 } else { 1.0 };
        self.tableau.is_up_to_date = false;
    }

    /// Starts again from these variables, one for each row. Slacks replace those that depend on the others.
    pub fn set_basis(&mut self, basic: Vec<u32>) {
        self.tableau.point.weights = vec![1.0; basic.len()];
        self.tableau.point.basic = basic;
        self.tableau.inverse.age = None;
        self.lengths.fill(UNKNOWN_LENGTH);
    }

    /// Finds an optimal basis, unless rounding errors prevent that. `None` if `control` stopped it.
    pub fn solve(&mut self, control: &Control) -> Option<()> {
        // Each method may leave small errors for the other to mend. They seldom take more than one more turn.
        const TURNS: usize = 6;
        let rows = self.basis().len();
        let most = 1000 + 50 * rows;
        for turn in 0..TURNS {
            self.use_true_costs(control)?;
            let mut ending = Ending::Optimal;
            if !self.is_feasible() {
                self.shift_costs();
                ending = self.run(most, control, |tableau, _| tableau.iterate(f64::INFINITY))?;

                self.use_true_costs(control)?;
            }
            if ending == Ending::Optimal {
                ending = self.run(most, control, Tableau::iterate_primal)?;
            }
            if ending == Ending::Optimal && self.is_feasible() {
                break;
            }

            self.tableau.inverse.age = None;
            if ending != Ending::Optimal && turn % 2 == 1 {
                self.set_basis((0..rows as u32).collect());
            }
        }
        self.tableau.make_current(control)
    }

    fn is_feasible(&self) -> bool {
        self.tableau.point.merits.iter().all(|&merit| merit == 0)
    }

    fn use_true_costs(&mut self, control: &Control) -> Option<()> {
        self.tableau.costs.clone_from(&self.costs);
        self.tableau.is_up_to_date = false;
        self.tableau.make_current(control)
    }

    /// Prepares the dual method, by raising costs until every variable's reduced cost suits its side.
    fn shift_costs(&mut self) {
        self.list_rows();
        let Tableau { point, costs, tolerance, .. } = &mut self.tableau;

        for (variable, cost) in costs.iter_mut().enumerate() {
            let (side, reduced) = (point.sides[variable], &mut point.reduced[variable]);
            let noise = NOISE * *tolerance * Self::jitter(variable);
            let shift = side * (noise - (side * *reduced).min(0.0));
            *cost += shift;
            *reduced += shift;
        }
        self.lengths.fill(UNKNOWN_LENGTH);
    }

    fn list_rows(&mut self) {
        if !self.has_rows {
            self.tableau.rows = transposed(&self.tableau.columns, self.basis().len());
            self.tableau.ticks += 8 * self.tableau.columns.values().len() as u64;
            self.has_rows = true;
        }
    }

    /// Takes at most so many iterations of one method.
    fn run(
        &mut self,
        iterations: usize,
        control: &Control,
        iterate: impl Fn(&mut Tableau, &mut [f64]) -> Option<Ending>,
    ) -> Option<Ending> {
        for iteration in 0..iterations {
            if iteration % 16 == 15 {
                control.check_setup().ok()?;
            }
            self.tableau.make_current(control)?;
            match iterate(&mut self.tableau, &mut self.lengths) {
                Some(Ending::Stuck) if self.tableau.inverse.age != Some(0) => self.tableau.inverse.age = None,
                Some(ending) => return Some(ending),
                None => {}
            }
        }
        Some(Ending::Paused)
    }

    /// How far the optimum rises, at least, if these variables get these bounds. It takes at most so many iterations,
    /// on a copy.
    pub fn probe(&mut self, changes: &[(usize, [f64; 2])], iterations: usize, control: &Control) -> Option<f64> {
        self.list_rows();
        let mut copy = self.clone();
        copy.take_ticks();
        changes.iter().for_each(|&(variable, bounds)| copy.set(variable, self.costs[variable], bounds));
        copy.tableau.make_current(control)?;
        copy.shift_costs();
        copy.run(iterations, control, |tableau, _| tableau.iterate(f64::INFINITY))?;
        self.tableau.ticks += copy.take_ticks() + (self.tableau.inverse.bytes() / 8) as u64;
        Some(copy.objective() - self.objective())
    }

    pub fn objective(&self) -> f64 {
        self.tableau.point.objective
    }

    pub fn duals(&mut self) -> Vec<f64> {
        self.tableau.duals()
    }

    /// The reduced cost of a variable that can move.
    pub fn reduced_cost(&self, variable: usize) -> f64 {
        self.tableau.point.reduced[variable]
    }

    /// The value of each variable.
    pub fn values(&self) -> Vec<f64> {
        self.tableau.point.all_values()
    }
}
