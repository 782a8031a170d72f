//! A linear program with a basis: the state that the simplex method works on, whatever its variables stand for.

use super::costs::ROUNDING;
use super::inverse::Inverse;
use super::pivot::PivotScratch;
use crate::Control;
use crate::optimize::program::Term;
use crate::problem::matrix::Lists;

/// Why the method returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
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
pub(super) struct Point {
    // For each variable.
    pub bounds: Vec<[f64; 2]>,
    /// The reduced cost, if the variable can move.
    pub reduced: Vec<f64>,
    /// Which way the variable can move: 1 from its lower bound, -1 from its upper, and 0 if it is basic or fixed.
    pub sides: Vec<f64>,
    // For each slot of the basis.
    pub basic: Vec<u32>,
    pub values: Vec<f64>,
    /// The lower bounds of the basic variables, and their upper bounds.
    pub basic_bounds: [Vec<f64>; 2],
    pub weights: Vec<f64>,
    /// The slot with the largest merit leaves. It is zero if the variable is within its bounds.
    pub merits: Vec<u32>,
    pub objective: f64,
}

impl Point {
    /// The value of each variable.
    pub fn all_values(&self) -> Vec<f64> {
        let at_bound = |(&side, bounds): (&f64, &[f64; 2])| bounds[usize::from(side < 0.0)];
        let mut values: Vec<f64> = self.sides.iter().zip(&self.bounds).map(at_bound).collect();
        self.basic.iter().zip(&self.values).for_each(|(&variable, &value)| values[variable as usize] = value);
        values
    }
}

/// The rows of the matrix that has these columns.
pub(super) fn transposed(columns: &Lists<Term>, rows: usize) -> Lists<Term> {
    let columns = columns.iter().zip(0..);
    let entries =
        columns.flat_map(|(terms, index)| terms.iter().map(move |term| (term.index, Term { index, ..*term })));
    Lists::grouped(rows, entries)
}

/// For each row, the factor that brings its coefficients near 1, as the tolerances assume. It is one over the
/// coefficient of the row's slack, and 1 for rows past the end. The inverse is that of the scaled basis.
#[derive(Clone, Default)]
pub(super) struct RowScales(pub Vec<f64>);

impl RowScales {
    #[inline]
    pub fn of(&self, row: u32) -> f64 {
        self.0.get(row as usize).copied().unwrap_or(1.0)
    }

    /// The scaled coefficient of a term of a column.
    #[inline]
    pub fn times(&self, term: &Term) -> f64 {
        f64::from(term.times) * self.of(term.index)
    }

    /// Scales a vector by rows.
    #[inline]
    pub fn apply(&self, entries: &mut [(u32, f64)]) {
        if !self.0.is_empty() {
            entries.iter_mut().for_each(|(row, value)| *value *= self.of(*row));
        }
    }
}

/// The matrix, the costs and the basis. The first variables are the slacks, one for each row.
#[derive(Clone, Default)]
pub(super) struct Tableau {
    pub columns: Lists<Term>,
    pub rows: Lists<Term>,
    pub scales: RowScales,
    /// For each variable, its cost, and the value at which it adds nothing to the objective.
    pub costs: Vec<f64>,
    pub origin: Vec<f64>,
    /// A reduced cost within this of zero may have either sign.
    pub tolerance: f64,
    /// Whether a variable stays at its bound even if its reduced cost favours the other. Bounds may then be infinite.
    pub keeps_sides: bool,
    pub point: Point,
    /// Whether values and reduced costs follow from the basis and the bounds.
    pub is_up_to_date: bool,
    /// The size of the largest dual value, when they were last worked out.
    pub largest_dual: f64,
    pub inverse: Inverse,
    pub scratch: PivotScratch,
    /// The ticks of all but the inverse.
    pub ticks: u64,
    pub iterations: u64,
}

impl Tableau {
    pub fn ticks(&self) -> u64 {
        self.ticks + self.inverse.ticks()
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
    pub fn make_current(&mut self, control: &Control) -> Option<()> {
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
        let mut duals = self.inverse.backward(&costs);
        duals.iter_mut().zip(&self.scales.0).for_each(|(dual, scale)| *dual *= scale);
        duals
    }

    pub fn refresh_ticks(&self) -> u64 {
        2 * self.columns.values().len() as u64 + 15 * self.costs.len() as u64
    }

    /// Works out reduced costs, sides and values from the basis and the bounds.
    pub fn refresh(&mut self) {
        const BASIC: f64 = 2.0;
        let (duals, point) = (self.duals(), &mut self.point);
        self.largest_dual =
            duals.iter().zip(0..).fold(0.0, |largest, (dual, row)| (dual / self.scales.of(row)).abs().max(largest));
        // Once a large penalty is paid, the errors of the duals must not move variables from bound to bound.
        let tolerance = self.tolerance.max(ROUNDING * self.largest_dual);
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
                let is_at_upper = if self.keeps_sides {
                    lower.is_infinite() || *side < 0.0 && upper.is_finite()
                } else {
                    reduced < -tolerance || reduced <= tolerance && *side < 0.0
                };
                *side = if is_at_upper { -1.0 } else { 1.0 };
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
        self.scales.apply(&mut self.scratch.entries);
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

    /// After [`Ending::Infeasible`]: for each row, the direction in which its dual value can rise for ever.
    pub fn ray(&self) -> Vec<f64> {
        let mut ray = vec![0.0; self.point.basic.len()];
        self.inverse
            .row
            .iter()
            .for_each(|&(row, value)| ray[row as usize] = value * self.scales.of(row) * self.scratch.sign);
        ray
    }

    /// In a debug build, checks the invariants that no rounding error can excuse. The values must be up to date.
    pub fn audit(&self) {
        if !cfg!(debug_assertions) {
            return;
        }
        let point = &self.point;
        debug_assert!(point.weights.iter().all(|&weight| weight > 0.0), "an edge has no length");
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
}
