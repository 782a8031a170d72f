//! One iteration of the primal simplex method, which goes on from a feasible basis when columns have been added.
//!
//! The steepest edge picks the column, and Harris's ratio test picks the row. The length of an edge is first worked out
//! when its column could improve the objective, and is updated from then on.

use super::pivot::{FEASIBLE, LEAST_PIVOT};
use super::{Ending, Tableau};

/// As the squared length of an edge: it has not been worked out.
pub(super) const UNKNOWN_LENGTH: f64 = 0.0;

impl Tableau {
    /// Makes one pivot or moves one variable to its other bound, or says why not. `lengths` has the squared length of
    /// each variable's edge.
    pub(super) fn iterate_primal(&mut self, lengths: &mut [f64]) -> Option<Ending> {
        debug_assert!(self.is_up_to_date && self.inverse.age.is_some(), "the values and the inverse are of this basis");
        let Some(entering) = self.steepest_column(lengths) else { return Some(Ending::Optimal) };
        self.iterations += 1;
        let column = self.column_by_slots(entering);
        let (side, range) = (self.point.sides[entering], self.point.range(entering as u32));
        let Some(slot) = self.leaving_slot(&column, side, range) else {
            if range.is_infinite() {
                return Some(Ending::Stuck);
            }
            self.scratch.entries.clear();
            self.point.sides[entering] = -side;
            self.note_move(entering as u32, side * range);
            self.follow_moves();
            return None;
        };
        let pivot = column[slot];
        let products = self.inverse.backward(&column);
        self.inverse.solve_row(slot as u32);
        if !self.inverse.is_dense {
            // The factors are updated from a solve that follows the row's.
            self.solve_entering(entering as u32);
        }
        let length = 1.0 + column.iter().map(|entry| entry * entry).sum::<f64>();
        self.spread_row(&products, pivot, length, lengths);
        // The pivot is now known from its row and from its column, and errors show as a difference.
        let difference = (self.scratch.sums[entering] - pivot).abs();
        if difference.is_nan() || difference > 1e-6 * pivot.abs() {
            self.scratch.sums.fill(0.0);
            return Some(Ending::Stuck);
        }
        lengths[self.point.basic[slot] as usize] = (length / (pivot * pivot)).max(1.0);
        self.scratch.sign = -(side * pivot).signum();
        self.exchange(slot, entering, pivot);
        None
    }

    /// The inverse times a variable's column.
    fn column_by_slots(&mut self, variable: usize) -> Vec<f64> {
        self.solve_variable(variable as u32, false);
        let mut column = vec![0.0; self.point.basic.len()];
        self.inverse.for_each_entry(|slot, entry| column[slot] = entry);
        column
    }

    /// The variable along whose edge the objective falls most steeply.
    fn steepest_column(&mut self, lengths: &mut [f64]) -> Option<usize> {
        let (mut best, mut steepest) = (None, 0.0);
        for (variable, length) in lengths.iter_mut().enumerate() {
            let slope = self.point.reduced[variable] * self.point.sides[variable];
            if slope >= -self.tolerance {
                continue;
            }
            if *length == UNKNOWN_LENGTH {
                self.solve_variable(variable as u32, false);
                *length = 1.0;
                self.inverse.for_each_entry(|_, entry| *length += entry * entry);
                self.ticks += 2 * self.point.basic.len() as u64;
            }
            if slope * slope > steepest * *length {
                steepest = slope * slope / *length;
                best = Some(variable);
            }
        }
        self.ticks += 500 + 4 * lengths.len() as u64;
        best
    }

    /// Of the slots that reach a bound about first as the entering variable moves from its `side`, the one with the
    /// largest pivot. `None` if the entering variable can cross its whole `range`.
    fn leaving_slot(&mut self, column: &[f64], side: f64, range: f64) -> Option<usize> {
        let point = &self.point;
        let room = |slot: usize| match column[slot] * side > 0.0 {
            true => point.values[slot] - point.basic_bounds[0][slot],
            false => point.basic_bounds[1][slot] - point.values[slot],
        };
        let moving = || (0..column.len()).filter(|&slot| column[slot].abs() > LEAST_PIVOT);
        let step = |slot: usize| (room(slot) + FEASIBLE / 2.0).max(0.0) / column[slot].abs();
        let reach = moving().map(step).fold(f64::INFINITY, f64::min);
        self.ticks += 20 * column.len() as u64;
        if range <= reach {
            return None;
        }
        let blocking = moving().filter(|&slot| room(slot) <= reach * column[slot].abs());
        blocking.max_by(|&a, &b| column[a].abs().total_cmp(&column[b].abs()))
    }

    /// Works out the pivot row for all variables that can move, and updates the lengths of their edges. The entering
    /// edge has this `length`, and `products` is its column times the inverse.
    fn spread_row(&mut self, products: &[f64], pivot: f64, length: f64, lengths: &mut [f64]) {
        let mut pairs: Vec<[f64; 2]> = products.iter().map(|&product| [0.0, product]).collect();
        self.inverse.row.iter().for_each(|&(row, value)| pairs[row as usize][0] = value);
        let inverse_pivot = 1.0 / pivot;
        for (variable, (terms, own)) in self.columns.iter().zip(lengths).enumerate() {
            if self.point.sides[variable] == 0.0 {
                continue;
            }
            let [entry, product] = terms.iter().fold([0.0; 2], |sums, term| {
                let (pair, times) = (pairs[term.index as usize], f64::from(term.times));
                [sums[0] + pair[0] * times, sums[1] + pair[1] * times]
            });
            self.scratch.sums[variable] = entry;
            if *own != UNKNOWN_LENGTH {
                let ratio = entry * inverse_pivot;
                *own = (*own + ratio * (ratio * length - 2.0 * product)).max(1.0 + ratio * ratio);
            }
        }
        self.scratch.is_spread = true;
        self.ticks += (2 * self.columns.values().len() + 12 * self.columns.len()) as u64;
    }
}
