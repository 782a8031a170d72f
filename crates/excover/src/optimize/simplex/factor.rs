//! The inverse of a basis, as a product of elementary matrices.
//!
//! Sparse Gaussian elimination gives the first factors, and each pivot of the simplex method adds one.

use crate::Control;
use crate::problem::matrix::Lists;

/// Smaller numbers are taken to be zero.
pub(super) const TINY: f64 = 1e-12;
/// No pivot is smaller than `LEAST_PIVOT`, nor than `STABILITY` times the largest entry of its column. A higher
/// threshold gives smaller rounding errors, but more fill.
const LEAST_PIVOT: f64 = 1e-9;
const STABILITY: f64 = 0.1;
const NONE: u32 = u32::MAX;

/// Each factor scales one element of a vector, and takes multiples of it from others.
#[derive(Clone, Default)]
pub(super) struct Inverse {
    /// For each factor: the element, its scale, and where its entries end.
    factors: Vec<(u32, f64, usize)>,
    rows: Vec<u32>,
    values: Vec<f64>,
}

impl Inverse {
    pub fn len(&self) -> usize {
        self.factors.len()
    }

    /// The work of applying the inverse to a vector.
    pub fn size(&self) -> usize {
        self.rows.len() + 4 * self.factors.len()
    }

    pub fn truncate(&mut self, length: usize) {
        self.factors.truncate(length);
        let end = self.factors.last().map_or(0, |factor| factor.2);
        self.rows.truncate(end);
        self.values.truncate(end);
    }

    pub fn push(&mut self, row: u32, pivot: f64, entries: impl Iterator<Item = (u32, f64)>) {
        let start = self.rows.len();
        for (other, value) in entries {
            self.rows.push(other);
            self.values.push(value);
        }
        if self.rows.len() > start || pivot != 1.0 {
            self.factors.push((row, 1.0 / pivot, self.rows.len()));
        }
    }

    /// Multiplies `N` column vectors by the inverse.
    pub fn forward<const N: usize>(&self, vectors: &mut [[f64; N]]) {
        let mut start = 0;
        for &(row, scale, end) in &self.factors {
            let own = &mut vectors[row as usize];
            if own.iter().any(|value| value.abs() > TINY) {
                let scaled = own.map(|value| value * scale);
                *own = scaled;
                for (&other, &value) in self.rows[start..end].iter().zip(&self.values[start..end]) {
                    let target = &mut vectors[other as usize];
                    *target = std::array::from_fn(|lane| target[lane] - value * scaled[lane]);
                }
            } else {
                *own = [0.0; N];
            }
            start = end;
        }
    }

    /// Multiplies a row vector by the inverse.
    pub fn backward(&self, vector: &mut [f64]) {
        for (place, &(row, scale, end)) in self.factors.iter().enumerate().rev() {
            let start = place.checked_sub(1).map_or(0, |before| self.factors[before].2);
            let (rows, last_rows) = self.rows[start..end].as_chunks::<4>();
            let (values, last_values) = self.values[start..end].as_chunks::<4>();
            // Four sums, so that no addition waits for the one before.
            let mut sums = [0.0; 4];
            for (rows, values) in rows.iter().zip(values) {
                sums = std::array::from_fn(|lane| sums[lane] + values[lane] * vector[rows[lane] as usize]);
            }
            let rest: f64 =
                last_rows.iter().zip(last_values).map(|(&other, value)| value * vector[other as usize]).sum();
            vector[row as usize] = (vector[row as usize] - rest - (sums[0] + sums[1]) - (sums[2] + sums[3])) * scale;
        }
    }
}

/// Markowitz's elimination. It keeps its buffers from one basis to the next.
#[derive(Clone, Default)]
pub(super) struct Elimination {
    /// What is left of the matrix: its values by column, and its pattern by row.
    columns: Vec<Vec<(u32, f64)>>,
    rows: Vec<Vec<u32>>,
    /// Columns by their length, and rows of length one. Both may hold some that have changed since.
    by_length: Vec<Vec<u32>>,
    shortest: usize,
    lone_rows: Vec<u32>,
    /// For each row, its multiplier in this step, and the last update that met it.
    multipliers: Vec<f64>,
    met: Vec<u64>,
    updates: u64,
    /// The entries of the upper triangle, each as its column, row and value.
    upper: Vec<(u32, (u32, f64))>,
    pub ticks: u64,
}

impl Elimination {
    /// Inverts the square matrix with ones in these rows of each column, unless `control` stops it.
    ///
    /// Returns each column's pivot row, which is its place in the inverse. A column that depends on the others gets
    /// none, and a unit column stands in at each row left over.
    pub fn invert<'a>(
        &mut self,
        columns: impl ExactSizeIterator<Item = &'a [u32]>,
        inverse: &mut Inverse,
        control: &Control,
    ) -> Option<Vec<Option<u32>>> {
        let size = columns.len();
        self.load(columns);
        inverse.truncate(0);
        let (mut places, mut pivots, mut checked) = (vec![None; size], Vec::with_capacity(size), self.ticks);
        while let Some((row, column)) = self.choose_pivot() {
            debug_assert!(places[column as usize].is_none(), "column {column} has two pivots");
            places[column as usize] = Some(row);
            pivots.push((row, column, self.eliminate(row, column, inverse)));
            if self.ticks > checked + 20_000_000 {
                checked = self.ticks;
                control.check(0).ok()?;
            }
        }
        debug_assert!(self.multipliers.iter().all(|&value| value == 0.0), "each step clears its multipliers");
        let upper = Lists::grouped(size, self.upper.iter().copied());
        for &(row, column, pivot) in pivots.iter().rev() {
            inverse.push(row, pivot, upper[column].iter().copied());
        }
        Some(places)
    }

    fn load<'a>(&mut self, columns: impl ExactSizeIterator<Item = &'a [u32]>) {
        let size = columns.len();
        self.columns.resize_with(size, Vec::new);
        self.rows.resize_with(size, Vec::new);
        self.by_length.resize_with(size + 1, Vec::new);
        self.rows.iter_mut().chain(&mut self.by_length).for_each(Vec::clear);
        for (column, rows) in columns.enumerate() {
            self.columns[column].clear();
            self.columns[column].extend(rows.iter().map(|&row| (row, 1.0)));
            rows.iter().for_each(|&row| self.rows[row as usize].push(column as u32));
            self.by_length[rows.len()].push(column as u32);
            self.ticks += 200 + 20 * rows.len() as u64;
        }
        self.lone_rows.clear();
        self.lone_rows.extend((0..size as u32).filter(|&row| self.rows[row as usize].len() == 1));
        self.multipliers.resize(size, 0.0);
        self.met.resize(size, 0);
        self.upper.clear();
        self.shortest = 1;
    }

    /// A pivot that causes little fill: one that is alone in its column or row, or else the best of a few short columns.
    fn choose_pivot(&mut self) -> Option<(u32, u32)> {
        const COLUMNS_TRIED: usize = 4;
        let (mut best, mut tried) = ((usize::MAX, NONE, NONE), 0);
        let mut length = self.shortest;
        if length > 1 || self.by_length.get(1)?.is_empty() {
            while let Some(row) = self.lone_rows.pop() {
                if let [column] = self.rows[row as usize][..]
                    && self.columns[column as usize].iter().any(|&(own, value)| own == row && value.abs() > 1e-3)
                {
                    return Some((row, column));
                }
            }
        }
        while length < self.by_length.len() && tried < COLUMNS_TRIED && best.0 > (length - 1) * (length - 1) {
            let mut place = self.by_length[length].len();
            while place > 0 && tried < COLUMNS_TRIED && best.0 > 0 {
                place -= 1;
                let column = self.by_length[length][place];
                let entries = &self.columns[column as usize];
                let largest = || entries.iter().fold(0.0, |largest: f64, entry| largest.max(entry.1.abs()));
                let largest = if entries.len() == length { largest() } else { 0.0 };
                if largest < LEAST_PIVOT {
                    self.by_length[length].swap_remove(place);
                    continue;
                }
                for &(row, _) in entries.iter().filter(|entry| entry.1.abs() >= STABILITY * largest) {
                    best = best.min(((length - 1) * (self.rows[row as usize].len() - 1), row, column));
                }
                self.ticks += 8 * length as u64;
                tried += 1;
            }
            length += 1;
            if tried == 0 {
                self.shortest = length;
            }
        }
        (tried > 0).then_some((best.1, best.2))
    }

    /// Takes the pivot's row and column out of the matrix, and returns its value.
    fn eliminate(&mut self, row: u32, column: u32, inverse: &mut Inverse) -> f64 {
        let mut below = std::mem::take(&mut self.columns[column as usize]);
        let pivot = take_entry(&mut below, row);
        debug_assert!(pivot.abs() >= STABILITY * LEAST_PIVOT, "the pivot {pivot} is too small");
        for (other, value) in &mut below {
            *value /= pivot;
            self.multipliers[*other as usize] = *value;
            self.unlink(*other, column);
        }
        inverse.push(row, 1.0, below.iter().copied());
        let mut beside = std::mem::take(&mut self.rows[row as usize]);
        for other in beside.drain(..).filter(|&other| other != column) {
            let mut entries = std::mem::take(&mut self.columns[other as usize]);
            let factor = take_entry(&mut entries, row);
            self.upper.push((other, (row, factor)));
            if !below.is_empty() {
                self.update(other, &mut entries, factor, &below);
            }
            self.ticks += 40 + 6 * (entries.len() + below.len()) as u64;
            self.by_length[entries.len()].push(other);
            self.shortest = self.shortest.min(entries.len().max(1));
            self.columns[other as usize] = entries;
        }
        below.drain(..).for_each(|(other, _)| self.multipliers[other as usize] = 0.0);
        self.columns[column as usize] = below;
        self.rows[row as usize] = beside;
        pivot
    }

    /// Takes `factor` times the multipliers from the `entries` of a column.
    fn update(&mut self, column: u32, entries: &mut Vec<(u32, f64)>, factor: f64, multipliers: &[(u32, f64)]) {
        self.updates += 1;
        entries.retain_mut(|(row, value)| {
            *value -= factor * self.multipliers[*row as usize];
            self.met[*row as usize] = self.updates;
            if value.abs() <= TINY {
                self.unlink(*row, column);
            }
            value.abs() > TINY
        });
        for &(row, multiplier) in multipliers {
            if self.met[row as usize] != self.updates {
                entries.push((row, -factor * multiplier));
                self.rows[row as usize].push(column);
            }
        }
    }

    fn unlink(&mut self, row: u32, column: u32) {
        let columns = &mut self.rows[row as usize];
        self.ticks += 10 + columns.len() as u64 / 2;
        columns.swap_remove(columns.iter().position(|&own| own == column).expect("rows mirror columns"));
        if columns.len() == 1 {
            self.lone_rows.push(row);
        }
    }
}

fn take_entry(entries: &mut Vec<(u32, f64)>, row: u32) -> f64 {
    entries.swap_remove(entries.iter().position(|entry| entry.0 == row).expect("columns mirror rows")).1
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::testing::rng;

    #[test]
    fn the_inverse_undoes_every_independent_column() {
        let (mut elimination, mut inverse) = (Elimination::default(), Inverse::default());
        for seed in 0..500 {
            let mut rng = rng(seed);
            let (size, density) = (rng.random_range(1..30u32), rng.random_range(0.05..0.6));
            let columns: Vec<Vec<u32>> =
                (0..size).map(|_| (0..size).filter(|_| rng.random_bool(density)).collect()).collect();
            let places = elimination.invert(columns.iter().map(Vec::as_slice), &mut inverse, &Control::new()).unwrap();
            for (rows, place) in columns.iter().zip(places).filter_map(|(rows, place)| Some((rows, place?))) {
                let mut column: Vec<_> = (0..size).map(|row| [f64::from(rows.contains(&row))]).collect();
                inverse.forward(&mut column);
                assert!(column.iter().zip(0..).all(|([value], row)| (value - f64::from(row == place)).abs() < 1e-8));
                let mut row: Vec<_> = (0..size).map(|row| f64::from(row == place)).collect();
                inverse.backward(&mut row);
                assert!((rows.iter().map(|&own| row[own as usize]).sum::<f64>() - 1.0).abs() < 1e-8);
            }
        }
    }
}
