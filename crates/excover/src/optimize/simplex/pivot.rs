//! One iteration: the steepest edge picks the row, and a ratio test that flips bounds on its way picks the column.

use super::factor::TINY;
use super::{Ending, Simplex};

/// A value this far outside its bounds counts as inside.
const FEASIBLE: f64 = 1e-7;
/// A smaller entry of the pivot row may be a rounding error, so its variable never enters.
const LEAST_PIVOT: f64 = 1e-7;

/// A point along the dual step where a reduced cost changes its sign.
#[derive(Clone, Copy)]
struct Breakpoint {
    step: f64,
    /// The size of the variable's entry in the pivot row.
    size: f64,
    variable: u32,
}

#[derive(Clone, Default)]
pub(super) struct PivotScratch {
    /// The pivot's row of the inverse, and 1 or -1 as its variable is too high or too low.
    inverse_row: Vec<f64>,
    sign: f64,
    /// For each variable, the sum that becomes its entry in the pivot row. All are zero between iterations.
    sums: Vec<f64>,
    /// The pivot row's entries for the variables that can move.
    row: Vec<(u32, f64)>,
    breakpoints: Vec<Breakpoint>,
    /// The pivot column, and beside it the vector that updates the weights.
    column: Vec<[f64; 2]>,
}

impl PivotScratch {
    pub fn resize(&mut self, rows: usize, variables: usize) {
        self.inverse_row.resize(rows, 0.0);
        self.sums.resize(variables, 0.0);
    }

    /// The direction in which the last iteration moved the duals, or would have.
    pub fn ray(&self) -> Vec<f64> {
        self.inverse_row.iter().map(|value| value * self.sign).collect()
    }
}

impl Simplex {
    /// Makes one pivot, or says why not.
    pub(super) fn iterate(&mut self, cutoff: f64) -> Option<Ending> {
        debug_assert!(self.is_up_to_date && self.age.is_some(), "the values and the inverse are of this basis");
        if self.objective > cutoff {
            return Some(Ending::Cutoff);
        }
        let Some((row, excess)) = self.leaving() else { return Some(Ending::Optimal) };
        self.iterations += 1;
        self.ticks += 200 + 20 * self.basic.len() as u64 + 4 * self.inverse.size() as u64;
        self.growth_ticks += 4 * self.inverse.size().saturating_sub(self.inverted_size) as u64;
        self.scratch.sign = excess.signum();
        self.price(row);
        let Some((chosen, passed)) = self.ratio_test(excess.abs()) else { return Some(Ending::Infeasible) };

        let PivotScratch { inverse_row, column, sign, .. } = &mut self.scratch;
        let entering = chosen.variable as usize;
        column.clear();
        column.extend(inverse_row.iter().map(|&value| [0.0, value]));
        self.columns[chosen.variable].iter().for_each(|&own| column[own as usize][0] = 1.0);
        self.inverse.forward(column);
        // The pivot is now known from its row and from its column, and errors show as a difference.
        let pivot = column[row][0];
        let difference = (pivot * *sign * f64::from(self.sides[entering]) - chosen.size).abs();
        if difference.is_nan() || difference > 1e-6 * chosen.size {
            return Some(Ending::Stuck);
        }
        self.flip(passed);
        self.exchange(row, entering, pivot);
        None
    }

    /// The row whose variable is furthest outside its bounds for the length of its edge, and by how much.
    fn leaving(&self) -> Option<(usize, f64)> {
        let (mut best, mut steepest) = (None, 0.0);
        for (row, ((&variable, &value), &weight)) in self.basic.iter().zip(&self.values).zip(&self.weights).enumerate()
        {
            let [lower, upper] = self.bounds[variable as usize];
            let excess = (value - upper).max(0.0) + (value - lower).min(0.0);
            if excess * excess > (steepest * weight).max(FEASIBLE * FEASIBLE) {
                best = Some((row, excess));
                steepest = excess * excess / weight;
            }
        }
        best
    }

    /// Works out the pivot row: by rows while few of them take part, and else by columns.
    fn price(&mut self, row: usize) {
        let PivotScratch { inverse_row, sums, row: entries, .. } = &mut self.scratch;
        inverse_row.fill(0.0);
        inverse_row[row] = 1.0;
        self.inverse.backward(inverse_row);
        let active = || self.rows.iter().zip(inverse_row.iter()).filter(|(_, value)| value.abs() > TINY);
        let (work, all) = (active().map(|(variables, _)| variables.len()).sum::<usize>(), self.columns.values().len());
        // Entries are written without a branch, and kept by moving on.
        entries.resize(work.min(sums.len()) + 1, (0, 0.0));
        let mut length = 0;
        let mut keep = |variable: usize, value: f64| {
            entries[length] = (variable as u32, value);
            length += usize::from((value.abs() > TINY) & (self.sides[variable] != 0));
        };
        if work == all {
            for (variable, rows) in self.columns.iter().enumerate().filter(|&(variable, _)| self.sides[variable] != 0) {
                keep(variable, rows.iter().map(|&row| inverse_row[row as usize]).sum());
            }
        } else {
            for (variables, &value) in active() {
                variables.iter().for_each(|&variable| sums[variable as usize] += value);
            }
            if work < sums.len() {
                for &variable in active().flat_map(|(variables, _)| variables) {
                    keep(variable as usize, std::mem::take(&mut sums[variable as usize]));
                }
            } else {
                sums.iter_mut().enumerate().for_each(|(variable, sum)| keep(variable, std::mem::take(sum)));
            }
        }
        entries.truncate(length);
        self.ticks += (2 * work + 3 * work.min(sums.len()) + 12 * length) as u64;
    }

    /// The entering variable, and how many breakpoints the step passes, which are left first in their list. The dual
    /// objective rises at `slope`, and less after each breakpoint. `None` if it rises for ever.
    fn ratio_test(&mut self, mut slope: f64) -> Option<(Breakpoint, usize)> {
        let PivotScratch { row, breakpoints: points, sign, .. } = &mut self.scratch;
        let tolerance = self.scaling.tolerance;
        let range = |variable: u32| self.bounds[variable as usize][1] - self.bounds[variable as usize][0];
        points.clear();
        // No step goes past a breakpoint that ends the rise by itself.
        let mut longest = f64::MAX;
        for &(variable, value) in row.iter() {
            let side = f64::from(self.sides[variable as usize]);
            let (size, room) = (value * *sign * side, (self.reduced[variable as usize] * side).max(0.0));
            if (size > LEAST_PIVOT) & (room <= longest * size) {
                points.push(Breakpoint { step: room / size, size, variable });
                if size * range(variable) >= slope {
                    longest = longest.min((room + tolerance) / size);
                }
            }
        }
        points.retain(|point| point.step <= longest);
        self.ticks += 20 * points.len() as u64;

        let by_step = |a: &Breakpoint, b: &Breakpoint| a.step.total_cmp(&b.step).then(a.variable.cmp(&b.variable));
        let (mut sorted, mut last) = (0, 0);
        loop {
            if last == sorted {
                sorted = points.len().min(32 + 4 * sorted);
                let rest = points.get_mut(last..).filter(|rest| !rest.is_empty())?;
                rest.select_nth_unstable_by(sorted - last - 1, by_step);
                rest[..sorted - last].sort_unstable_by(by_step);
            }
            slope -= points[last].size * range(points[last].variable);
            if slope <= FEASIBLE / 2.0 {
                break;
            }
            last += 1;
        }
        // Harris's rule: of the breakpoints within the tolerance of the last, the one with the largest pivot.
        let reach = points[last..].iter().fold(f64::MAX, |reach, point| reach.min(point.step + tolerance / point.size));
        let near = points[last..].iter().filter(|point| point.step <= reach);
        let chosen = *near.max_by(|a, b| a.size.total_cmp(&b.size))?;
        // A shorter step is better than a small pivot.
        let largest = points[..last].iter().fold(0.0, |largest: f64, point| largest.max(point.size)).min(1.0);
        if chosen.size < 0.01 * largest {
            last = points[..last].iter().rposition(|point| point.size >= 0.01 * largest)?;
            return Some((points[last], last));
        }
        Some((chosen, last))
    }

    /// Moves the variables of the first `passed` breakpoints to their other bounds.
    fn flip(&mut self, passed: usize) {
        if passed == 0 {
            return;
        }
        let mut change = vec![[0.0]; self.basic.len()];
        for point in &self.scratch.breakpoints[..passed] {
            let variable = point.variable as usize;
            let distance = f64::from(self.sides[variable]) * (self.bounds[variable][1] - self.bounds[variable][0]);
            debug_assert!(distance != 0.0, "only a nonbasic variable with two different bounds is flipped");
            self.sides[variable] = -self.sides[variable];
            self.objective += self.reduced[variable] * distance;
            self.columns[point.variable].iter().for_each(|&row| change[row as usize][0] += distance);
        }
        self.inverse.forward(&mut change);
        self.values.iter_mut().zip(change).for_each(|(value, [change])| *value -= change);
        self.ticks += 2 * self.inverse.size() as u64;
    }

    /// Makes `entering` the basic variable of `row`.
    fn exchange(&mut self, row: usize, entering: usize, pivot: f64) {
        let PivotScratch { inverse_row, column, row: entries, sign, .. } = &self.scratch;
        let (leaving, side) = (self.basic[row] as usize, self.sides[entering]);
        debug_assert!(side != 0 && self.sides[leaving] == 0, "a nonbasic variable enters and a basic one leaves");
        debug_assert!(pivot.abs() > LEAST_PIVOT / 2.0, "the pivot {pivot} is too small");
        if self.reduced[entering] * f64::from(side) < 0.0 {
            // A cost shifted within the tolerance keeps the step from going backwards.
            self.costs[entering] -= std::mem::take(&mut self.reduced[entering]);
        }
        let [lower, upper] = self.bounds[leaving];
        let primal_step = (self.values[row] - if *sign > 0.0 { upper } else { lower }) / pivot;
        let dual_step = self.reduced[entering] / pivot;
        self.objective += self.reduced[entering] * primal_step;
        entries.iter().for_each(|&(variable, value)| self.reduced[variable as usize] -= dual_step * value);
        self.reduced[leaving] = -dual_step;

        let weight = inverse_row.iter().map(|value| value * value).sum::<f64>() / (pivot * pivot);
        let twice_inverse = 2.0 / pivot;
        for ((value, own), &[entry, product]) in self.values.iter_mut().zip(&mut self.weights).zip(column) {
            *value -= primal_step * entry;
            *own = (*own + entry * (entry * weight - twice_inverse * product)).max(1e-4);
        }
        self.values[row] = self.bounds[entering][usize::from(side < 0)] + primal_step;
        self.weights[row] = weight.max(1e-4);
        self.basic[row] = entering as u32;
        self.sides[entering] = 0;
        self.sides[leaving] = if lower == upper { 0 } else { -*sign as i8 };

        let others = (0..).zip(column).filter(|&(other, entry)| other != row as u32 && entry[0].abs() > TINY);
        self.inverse.push(row as u32, pivot, others.map(|(other, entry)| (other, entry[0])));
        self.age = self.age.map(|age| age + 1);
    }
}
