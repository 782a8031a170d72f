//! The search for sets of rows whose [{0, 1/2}-cut](super::rounding) the relaxed solution violates.
//!
//! It does so if the limits of the rows add up to an odd number, and the *loss* is below 1. That is the slack of the
//! rows, plus the values of the options whose coefficients add up to an odd number.

use super::VIOLATION;
use super::rounding::Side;
use crate::bitset;
use crate::optimize::simplex::{Simplex, WHOLE};
use crate::problem::matrix::Lists;
use crate::reduce::Propagator;

const MAX_LOSS: f64 = 1.0 - 2.0 * VIOLATION;
/// A set stops growing at this many rows, or past this loss. Tilings take longer with 20 rows, whose cuts are denser.
const MAX_GROWN_ROWS: usize = 8;
const MAX_GROWN_LOSS: f64 = 3.0;
/// Growing sets ends after this many ticks for each entry of the system.
const GROWING_TICKS: u64 = 2000;
/// The elimination takes memory in the square of the rows and options, and time in up to the cube, so they are at most
/// this many.
const MAX_ELIMINATED: usize = 3000;

/// A row that is at or near one of its limits.
struct TightRow {
    side: Side,
    /// Whether the limit is odd, less the options that are whole.
    is_odd: bool,
    slack: f64,
}

/// The part of the relaxation that matters to the loss, modulo 2.
pub(super) struct TightSystem {
    /// The values of the fractional options, the largest first. Their places here are the system's columns.
    weights: Vec<f64>,
    rows: Vec<TightRow>,
    /// For each row, the columns where it is odd, and for each column those rows.
    odd_columns: Lists<u32>,
    odd_rows: Lists<u32>,
    pub ticks: u64,
}

impl TightSystem {
    /// `support` has all options above zero, the heaviest first.
    pub fn new(support: &[(u32, f64)], simplex: &Simplex, domain: &Propagator) -> Self {
        let limits = &simplex.program.limits;
        // For each row: its sum over the whole options, that over the fractional ones, and the least that those allow.
        let mut sums = vec![(0i64, 0.0, 0i64); limits.len()];
        let (mut weights, mut entries) = (Vec::new(), Vec::new());
        for &(option, value) in support {
            // What lies above the least count, unless the option is at its greatest, counts as fractional.
            let [least, most] = domain.range(option);
            let whole = if value > f64::from(most) - WHOLE { most } else { least };
            if whole > 0 {
                simplex
                    .column(option)
                    .iter()
                    .for_each(|term| sums[term.index as usize].0 += i64::from(term.times) * i64::from(whole));
            }
            let value = value - f64::from(whole);
            if value <= WHOLE {
                continue;
            }
            for term in simplex.column(option) {
                sums[term.index as usize].1 += value * f64::from(term.times);
                sums[term.index as usize].2 += i64::from(term.times.min(0)) * i64::from(most - least);
                if term.times % 2 != 0 {
                    entries.push((term.index, weights.len() as u32));
                }
            }
            weights.push(value);
        }
        let (mut rows, mut odd_columns) = (Vec::new(), Lists::default());
        for (columns, row) in Lists::grouped(limits.len(), entries.iter().copied()).iter().zip(0..) {
            let (whole, fraction, lowest) = sums[row as usize];
            let [least, most] = limits[row as usize].map(|limit| limit - whole);
            let (below, above) = (fraction - least as f64, most as f64 - fraction);
            // A lower limit that the bounds of the options imply only makes a cut weaker.
            let is_upper = above <= below + WHOLE || least <= lowest;
            let (limit, slack) = if is_upper { (most, above) } else { (least, below) };
            if slack < MAX_LOSS && !columns.is_empty() {
                let slack = if slack < WHOLE { 0.0 } else { slack };
                rows.push(TightRow { side: (row, is_upper), is_odd: limit % 2 != 0, slack });
                odd_columns.push(columns.iter().copied());
            }
        }
        let pairs = odd_columns.iter().zip(0..).flat_map(|(own, row)| own.iter().map(move |&column| (column, row)));
        let odd_rows = Lists::grouped(weights.len(), pairs);
        let ticks = (40 * entries.len() + 15 * limits.len() + 40 * support.len()) as u64;
        Self { weights, rows, odd_columns, odd_rows, ticks }
    }

    fn sides(&self, rows: impl Iterator<Item = usize>) -> Vec<Side> {
        rows.map(|row| self.rows[row].side).collect()
    }

    /// Sets of a few neighbouring rows. From each row in turn, it adds the row that leaves the least loss.
    pub fn grow(&mut self) -> Vec<Vec<Side>> {
        let until = self.ticks + GROWING_TICKS * self.odd_columns.values().len() as u64;
        // For each row, what adding it would add to the loss. For each column, its weight, negated while it is odd.
        let alone = |(row, columns): (&TightRow, &[u32])| {
            row.slack + columns.iter().map(|&own| self.weights[own as usize]).sum::<f64>()
        };
        let first_changes: Vec<f64> = self.rows.iter().zip(self.odd_columns.iter()).map(alone).collect();
        let (mut changes, mut weights) = (first_changes.clone(), self.weights.clone());
        let (mut found, mut chosen, mut neighbors) = (Vec::new(), Vec::new(), Vec::new());
        for start in (0..self.rows.len()).filter(|&start| self.rows[start].slack == 0.0) {
            let (mut next, mut is_odd, mut loss) = (Some(start), false, 0.0);
            while let Some(row) = next.take() {
                loss += std::mem::replace(&mut changes[row], f64::INFINITY);
                is_odd ^= self.rows[row].is_odd;
                chosen.push(row);
                if is_odd && loss < MAX_LOSS {
                    found.push(self.sides(chosen.iter().copied()));
                    break;
                }
                if chosen.len() == MAX_GROWN_ROWS || loss > MAX_GROWN_LOSS {
                    break;
                }
                for &column in &self.odd_columns[row as u32] {
                    let weight = &mut weights[column as usize];
                    *weight = -*weight;
                    for &other in &self.odd_rows[column] {
                        if changes[other as usize] == first_changes[other as usize] {
                            neighbors.push(other as usize);
                        }
                        changes[other as usize] += 2.0 * *weight;
                    }
                    self.ticks += 15 + 6 * self.odd_rows[column].len() as u64;
                }
                // A row that completes a cut comes before all others.
                let mut best = f64::INFINITY;
                for &other in &neighbors {
                    let completes = (is_odd != self.rows[other].is_odd) & (loss + changes[other] < MAX_LOSS);
                    let rank = changes[other] - if completes { MAX_GROWN_LOSS } else { 0.0 };
                    if rank < best {
                        best = rank;
                        next = Some(other);
                    }
                }
                self.ticks += 50 + 5 * neighbors.len() as u64;
            }
            for &column in chosen.iter().flat_map(|&row| &self.odd_columns[row as u32]) {
                weights[column as usize] = self.weights[column as usize];
            }
            neighbors.drain(..).chain(chosen.drain(..)).for_each(|row| changes[row] = first_changes[row]);
            if self.ticks > until {
                break;
            }
        }
        found
    }

    /// Sets of any number of rows, by Gaussian elimination of the heaviest options first, as Koster, Zymolka and
    /// Kutschka do.
    pub fn eliminate(&mut self) -> Vec<Vec<Side>> {
        let (count, words, mut found) = (self.rows.len(), self.weights.len().div_ceil(64), Vec::new());
        if count == 0 || count + self.weights.len() > MAX_ELIMINATED {
            return found;
        }
        // A sum of rows is a bit for each odd column, and then a bit for each row in the sum. A row with slack is never
        // added to another, so the slack of a sum is that of the row that it began as.
        let width = words + count.div_ceil(64);
        let mut bits = vec![0u64; count * width];
        for (row, sum) in bits.chunks_exact_mut(width).enumerate() {
            let odd = self.odd_columns[row as u32].iter().map(|&column| column as usize);
            odd.chain([64 * words + row]).for_each(|bit| sum[bit / 64] |= 1 << (bit % 64));
        }
        let mut is_odd: Vec<bool> = self.rows.iter().map(|row| row.is_odd).collect();
        let (mut sizes, mut is_done) = (vec![1; count], vec![false; count]);
        let (mut pivot_bits, mut holders) = (vec![0; width], Vec::new());
        for column in 0..self.weights.len() {
            holders.clear();
            let has_column = |row: usize| bits[row * width + column / 64] >> (column % 64) & 1 == 1;
            holders.extend((0..count).filter(|&row| has_column(row) && !is_done[row]));
            self.ticks += (2 * count + holders.len() * (50 + 3 * width)) as u64;
            let tight = holders.iter().copied().filter(|&row| self.rows[row].slack == 0.0);
            let Some(pivot) = tight.min_by_key(|&row| sizes[row]) else { continue };
            is_done[pivot] = true;
            pivot_bits.copy_from_slice(&bits[pivot * width..][..width]);
            for &row in holders.iter().filter(|&&row| row != pivot) {
                let sum = &mut bits[row * width..][..width];
                sum.iter_mut().zip(&pivot_bits).for_each(|(own, other)| *own ^= other);
                is_odd[row] ^= is_odd[pivot];
                sizes[row] = sum[words..].iter().map(|word| word.count_ones()).sum();
                let mut loss = self.rows[row].slack;
                let keeps_loss_small = |column: usize| {
                    loss += self.weights[column];
                    loss < MAX_LOSS
                };
                if is_odd[row] && bitset::members(&sum[..words]).all(keeps_loss_small) {
                    is_done[row] = true;
                    found.push(self.sides(bitset::members(&sum[words..])));
                }
            }
        }
        found
    }
}
