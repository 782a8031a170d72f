//! One iteration: the steepest edge picks the row, and a ratio test that flips bounds on its way picks the column.
//!
//! A pivot row with few entries is kept as a list. Any other is left spread over all variables, and vector instructions
//! go through it.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8, u32x16};

use super::{Ending, Point, TINY, Tableau};

/// A value this far outside its bounds counts as inside.
pub(super) const FEASIBLE: f64 = 1e-7;
/// A smaller entry of the pivot row may be a rounding error, so its variable never enters.
pub(super) const LEAST_PIVOT: f64 = 1e-7;
/// Rounding errors can make the weight of an edge too small, or negative.
const LEAST_WEIGHT: f64 = 1e-4;
/// Listing an entry of the pivot row costs about as much as this many variables do in the passes over all of them.
const LISTING_COST: usize = 10;
/// The lists for each variable and for each slot are padded with zeros to multiples of these.
pub(super) const VARIABLE_LANES: usize = 8;
pub(super) const SLOT_LANES: usize = 16;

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
    /// 1 or -1, as the leaving variable is too high or too low.
    pub sign: f64,
    /// For each variable, its entry in the pivot row if that `is_spread`. All are zero between iterations.
    pub sums: Vec<f64>,
    pub is_spread: bool,
    /// The entries of a pivot row that is not spread.
    row: Vec<(u32, f64)>,
    breakpoints: Vec<Breakpoint>,
    /// A vector by rows that is about to be solved for.
    pub entries: Vec<(u32, f64)>,
}

/// Collects the breakpoints of a ratio test, up to the first that ends the rise of the objective by itself.
struct Collector<'a> {
    point: &'a Point,
    breakpoints: &'a mut Vec<Breakpoint>,
    sign: f64,
    slope: f64,
    tolerance: f64,
    longest: f64,
}

impl Collector<'_> {
    #[inline(always)]
    fn consider(&mut self, variable: u32, entry: f64) {
        let side = self.point.sides[variable as usize];
        let (size, room) = (entry * self.sign * side, self.point.reduced[variable as usize] * side);
        if (size > LEAST_PIVOT) & (room <= self.longest * size) {
            let room = room.max(0.0);
            self.breakpoints.push(Breakpoint { step: room / size, size, variable });
            if size * self.point.range(variable) >= self.slope {
                self.longest = self.longest.min((room + self.tolerance) / size);
            }
        }
    }

    #[inline(always)]
    fn consider_all<S: Simd>(&mut self, simd: S, sums: &[f64]) {
        let vectors = |values| <[f64]>::chunks_exact(values, VARIABLE_LANES);
        let (point, least) = (self.point, f64x8::splat(simd, LEAST_PIVOT));
        for (chunk, ((entries, sides), reduced)) in
            vectors(sums).zip(vectors(&point.sides)).zip(vectors(&point.reduced)).enumerate()
        {
            let sides = f64x8::from_slice(simd, sides);
            let sizes = f64x8::from_slice(simd, entries) * self.sign * sides;
            let rooms = f64x8::from_slice(simd, reduced) * sides;
            let mut lanes = (sizes.simd_gt(least) & rooms.simd_le(sizes * self.longest)).to_bitmask();
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                self.consider((VARIABLE_LANES * chunk + lane) as u32, entries[lane]);
                lanes &= lanes - 1;
            }
        }
    }
}

/// Takes `step` times the `sums` from the reduced costs, and clears the sums.
#[inline(always)]
fn subtract_row<S: Simd>(simd: S, reduced: &mut [f64], sums: &mut [f64], step: f64) {
    for (reduced, sums) in reduced.chunks_exact_mut(VARIABLE_LANES).zip(sums.chunks_exact_mut(VARIABLE_LANES)) {
        (f64x8::from_slice(simd, reduced) - f64x8::from_slice(simd, sums) * step).store_slice(reduced);
        f64x8::splat(simd, 0.0).store_slice(sums);
    }
}

/// The first place of the largest merit, unless all are zero.
#[inline(always)]
fn best_slot<S: Simd>(simd: S, merits: &[u32]) -> Option<usize> {
    let mut largest = u32x16::splat(simd, 0);
    for chunk in merits.chunks_exact(SLOT_LANES) {
        largest = largest.max(u32x16::from_slice(simd, chunk));
    }
    let largest = Some(largest.reduce_max()).filter(|&merit| merit > 0)?;
    for (number, chunk) in merits.chunks_exact(SLOT_LANES).enumerate() {
        let lanes = u32x16::from_slice(simd, chunk).simd_eq(u32x16::splat(simd, largest)).to_bitmask();
        if lanes != 0 {
            return Some(SLOT_LANES * number + lanes.trailing_zeros() as usize);
        }
    }
    None
}

impl Point {
    pub(super) fn range(&self, variable: u32) -> f64 {
        self.bounds[variable as usize][1] - self.bounds[variable as usize][0]
    }

    pub(super) fn note_basic_bounds(&mut self) {
        for (side, own) in self.basic_bounds.iter_mut().enumerate() {
            own.clear();
            own.extend(self.basic.iter().map(|&variable| self.bounds[variable as usize][side]));
        }
    }

    /// How far the variable of a slot is above its upper bound, or below its lower one if that is negative.
    #[inline(always)]
    fn excess(&self, slot: usize) -> f64 {
        excess(self.values[slot], self.basic_bounds[0][slot], self.basic_bounds[1][slot])
    }

    #[inline(always)]
    fn rate(&mut self, slot: usize) {
        self.merits[slot] = merit(self.excess(slot), self.weights[slot]);
    }

    #[inline(always)]
    fn rate_all(&mut self) {
        let [lower, upper] = &self.basic_bounds;
        let slots = self.values.iter().zip(&self.weights).zip(lower.iter().zip(upper));
        for (own, ((&value, &weight), (&lower, &upper))) in self.merits.iter_mut().zip(slots) {
            *own = merit(excess(value, lower, upper), weight);
        }
    }
}

#[inline(always)]
fn excess(value: f64, lower: f64, upper: f64) -> f64 {
    let above_lower = if value > lower { value } else { lower };
    value - if above_lower < upper { above_lower } else { upper }
}

/// How far a variable is outside its bounds for the length of its edge, as the bits of a float. Those sort as the
/// floats do.
#[inline(always)]
fn merit(excess: f64, weight: f64) -> u32 {
    let merit = ((excess * excess) as f32 / weight as f32).to_bits() | 1;
    if excess.abs() > FEASIBLE { merit } else { 0 }
}

/// What a pivot does to the other basic variables.
#[derive(Clone, Copy)]
struct Exchange {
    primal_step: f64,
    /// The new weight of the pivot's own slot, and two over the pivot.
    weight: f64,
    twice_inverse: f64,
}

impl Exchange {
    /// Updates a slot, given its entries of the pivot column and of the inverse times the pivot's row of it.
    #[inline(always)]
    fn apply(self, value: &mut f64, weight: &mut f64, entry: f64, product: f64) {
        *value -= self.primal_step * entry;
        let new = *weight + entry * (entry * self.weight - self.twice_inverse * product);
        *weight = if new > LEAST_WEIGHT { new } else { LEAST_WEIGHT };
    }

    #[inline(always)]
    fn apply_to_all(self, point: &mut Point, column: &[f64], products: &[f64]) {
        for ((value, weight), (&entry, &product)) in
            point.values.iter_mut().zip(&mut point.weights).zip(column.iter().zip(products))
        {
            self.apply(value, weight, entry, product);
        }
        point.rate_all();
    }
}

impl Tableau {
    /// Makes one pivot, or says why not.
    pub(super) fn iterate(&mut self, cutoff: f64) -> Option<Ending> {
        debug_assert!(self.is_up_to_date && self.inverse.age.is_some(), "the values and the inverse are of this basis");
        if self.point.objective > cutoff {
            return Some(Ending::Cutoff);
        }
        let merits = &self.point.merits;
        let Some(slot) = dispatch!(self.inverse.level, simd => best_slot(simd, merits)) else {
            return Some(Ending::Optimal);
        };
        let excess = self.point.excess(slot);
        self.iterations += 1;
        self.ticks += 500 + merits.len() as u64 / 4;
        self.scratch.sign = excess.signum();
        self.inverse.solve_row(slot as u32);
        self.price();
        let ending = self.pivot(slot, excess.abs());
        if ending.is_some() && self.scratch.is_spread {
            self.scratch.sums.fill(0.0);
        }
        ending
    }

    fn pivot(&mut self, slot: usize, slope: f64) -> Option<Ending> {
        let Some((chosen, passed)) = self.ratio_test(slope) else { return Some(Ending::Infeasible) };
        self.flip(passed);
        self.solve_entering(chosen.variable);
        // The pivot is now known from its row and from its column, and errors show as a difference.
        let pivot = self.inverse.entry(slot);
        let difference = (pivot * self.scratch.sign * self.point.sides[chosen.variable as usize] - chosen.size).abs();
        if difference.is_nan() || difference > 1e-6 * chosen.size {
            self.flip(passed);
            return Some(Ending::Stuck);
        }
        let entering = chosen.variable as usize;
        if self.point.reduced[entering] * self.point.sides[entering] < 0.0 {
            // A cost shifted within the tolerance keeps the step from going backwards.
            self.costs[entering] -= std::mem::take(&mut self.point.reduced[entering]);
        }
        self.exchange(slot, entering, pivot);
        None
    }

    /// Works out the pivot row from its row of the inverse.
    fn price(&mut self) {
        let PivotScratch { sums, row: entries, is_spread, .. } = &mut self.scratch;
        let (sums, mut work) = (&mut sums[..], 0);
        for &(row, value) in &self.inverse.row {
            let (terms, value) = (&self.rows[row], value * self.scales.of(row));
            terms.iter().for_each(|term| sums[term.index as usize] += value * f64::from(term.times));
            work += terms.len();
        }
        *is_spread = LISTING_COST * work > sums.len();
        self.ticks += (3 * work / 2 + 15 * self.inverse.row.len() + sums.len().min(LISTING_COST * work)) as u64;
        if *is_spread {
            return;
        }
        // Entries are written without a branch, and kept by moving on.
        entries.resize(work, (0, 0.0));
        let mut length = 0;
        for &(row, _) in &self.inverse.row {
            for term in &self.rows[row] {
                let value = std::mem::take(&mut sums[term.index as usize]);
                entries[length] = (term.index, value);
                length += usize::from((value.abs() > TINY) & (self.point.sides[term.index as usize] != 0.0));
            }
        }
        entries.truncate(length);
    }

    /// The entering variable, and how many breakpoints the step passes, which are left first in their list. The dual
    /// objective rises at `slope`, and less after each breakpoint. `None` if it rises for ever.
    fn ratio_test(&mut self, mut slope: f64) -> Option<(Breakpoint, usize)> {
        let PivotScratch { row, sums, is_spread, breakpoints: points, sign, .. } = &mut self.scratch;
        let (point, tolerance) = (&self.point, self.tolerance);
        points.clear();
        let mut collector = Collector { point, breakpoints: points, sign: *sign, slope, tolerance, longest: 1e200 };
        if *is_spread {
            dispatch!(self.inverse.level, simd => collector.consider_all(simd, sums));
        } else {
            row.iter().for_each(|&(variable, entry)| collector.consider(variable, entry));
        }
        let longest = collector.longest;
        self.ticks += 30 * points.len() as u64;
        points.retain(|point| point.step <= longest);

        let by_step = |a: &Breakpoint, b: &Breakpoint| a.step.total_cmp(&b.step).then(a.variable.cmp(&b.variable));
        let (mut sorted, mut last) = (0, 0);
        loop {
            if last == sorted {
                // Most steps pass few breakpoints, so at first only the nearest one is looked for.
                sorted = points.len().min(if sorted < 4 { sorted + 1 } else { 8 * sorted });
                let rest = points.get_mut(last..).filter(|rest| !rest.is_empty())?;
                rest.select_nth_unstable_by(sorted - last - 1, by_step);
                rest[..sorted - last].sort_unstable_by(by_step);
                self.ticks += 8 * rest.len() as u64;
            }
            slope -= points[last].size * point.range(points[last].variable);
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
        self.scratch.entries.clear();
        for place in 0..passed {
            let variable = self.scratch.breakpoints[place].variable;
            let distance = self.point.sides[variable as usize] * self.point.range(variable);
            debug_assert!(distance != 0.0, "only a nonbasic variable with two different bounds is flipped");
            self.point.sides[variable as usize] *= -1.0;
            self.note_move(variable, distance);
        }
        self.follow_moves();
    }

    /// Notes that a nonbasic variable moves. `follow_moves` must come before the next iteration.
    pub(super) fn note_move(&mut self, variable: u32, distance: f64) {
        self.point.objective += self.point.reduced[variable as usize] * distance;
        let terms = self.columns[variable].iter();
        self.scratch.entries.extend(terms.map(|term| (term.index, distance * f64::from(term.times))));
    }

    /// Changes the basic variables to make up for the moves that were noted.
    pub(super) fn follow_moves(&mut self) {
        if self.scratch.entries.is_empty() {
            return;
        }
        self.scales.apply(&mut self.scratch.entries);
        self.inverse.solve_column(&self.scratch.entries, false);
        self.ticks += 100 + 4 * self.scratch.entries.len() as u64;
        if self.inverse.is_dense {
            self.point.values.iter_mut().zip(&self.inverse.dense.column).for_each(|(value, change)| *value -= change);
            return self.rate_all();
        }
        for &(slot, [change, _]) in &self.inverse.column {
            self.point.values[slot as usize] -= change;
            self.point.rate(slot as usize);
        }
        self.ticks += 6 * self.inverse.column.len() as u64;
    }

    pub(super) fn rate_all(&mut self) {
        dispatch!(self.inverse.level, _ => self.point.rate_all());
        self.ticks += self.point.basic.len() as u64;
    }

    /// Makes `entering` the basic variable of `slot`.
    pub(super) fn exchange(&mut self, slot: usize, entering: usize, pivot: f64) {
        let (PivotScratch { row, sums, is_spread, sign, .. }, point) = (&mut self.scratch, &mut self.point);
        let (leaving, side) = (point.basic[slot] as usize, point.sides[entering]);
        debug_assert!(side != 0.0 && point.sides[leaving] == 0.0, "a nonbasic variable enters and a basic one leaves");
        debug_assert!(pivot.abs() > LEAST_PIVOT / 2.0, "the pivot {pivot} is too small");
        let [lower, upper] = point.bounds[leaving];
        let primal_step = (point.values[slot] - if *sign > 0.0 { upper } else { lower }) / pivot;
        let dual_step = point.reduced[entering] / pivot;
        point.objective += point.reduced[entering] * primal_step;
        if *is_spread {
            dispatch!(self.inverse.level, simd => subtract_row(simd, &mut point.reduced, sums, dual_step));
        } else {
            row.iter().for_each(|&(variable, value)| point.reduced[variable as usize] -= dual_step * value);
        }
        point.reduced[leaving] = -dual_step;

        self.inverse.replace(slot as u32, pivot);
        let weight = self.inverse.row.iter().map(|(_, value)| value * value).sum::<f64>() / (pivot * pivot);
        let exchange = Exchange { primal_step, weight, twice_inverse: 2.0 / pivot };
        if self.inverse.is_dense {
            let dense = &self.inverse.dense;
            dispatch!(self.inverse.level, _ => exchange.apply_to_all(point, &dense.column, &dense.products));
            self.ticks += 2 * point.basic.len() as u64;
        } else {
            for &(other, [entry, product]) in &self.inverse.column {
                let other = other as usize;
                exchange.apply(&mut point.values[other], &mut point.weights[other], entry, product);
                point.rate(other);
            }
            self.ticks += 9 * self.inverse.column.len() as u64;
        }
        point.values[slot] = point.bounds[entering][usize::from(side < 0.0)] + primal_step;
        point.weights[slot] = weight.max(LEAST_WEIGHT);
        point.basic[slot] = entering as u32;
        point.basic_bounds.iter_mut().zip(point.bounds[entering]).for_each(|(own, bound)| own[slot] = bound);
        point.rate(slot);
        point.sides[entering] = 0.0;
        point.sides[leaving] = if lower == upper { 0.0 } else { -*sign };
        self.ticks += 4 * self.inverse.row.len() as u64;
    }
}
