//! Sparse Gaussian elimination, which factors a basis into a lower and an upper triangle.
//!
//! Most of a basis is triangular already, and is found by counting. Only the *nucleus* that is left needs arithmetic,
//! and there the pivots are chosen by Markowitz's rule.

use super::TINY;
use super::tableau::RowScales;
use crate::Control;
use crate::optimize::program::Term;
use crate::problem::matrix::Lists;

/// No pivot is smaller than `LEAST_PIVOT`, nor than `STABILITY` times the largest entry of its column. A higher
/// threshold gives smaller rounding errors, but more fill.
const LEAST_PIVOT: f64 = 1e-9;
const STABILITY: f64 = 0.1;
pub(super) const NONE: u32 = u32::MAX;

/// The result of an elimination. A column that depends on the others has no pivot.
#[derive(Clone, Default)]
pub(super) struct Triangles {
    /// The row, column and value of each pivot, in order.
    pub pivots: Vec<(u32, u32, f64)>,
    /// The multipliers below the pivots, and the entries above them, each with its row and column.
    pub lower: Vec<(u32, u32, f64)>,
    pub upper: Vec<(u32, u32, f64)>,
    /// For each row and for each column, its place among the pivots, or `NONE`.
    pub row_places: Vec<u32>,
    pub column_places: Vec<u32>,
}

impl Triangles {
    pub fn add_pivot(&mut self, row: u32, column: u32, value: f64) {
        debug_assert!(self.has_row_left(row) && self.has_column_left(column), "a row or a column has two pivots");
        self.row_places[row as usize] = self.pivots.len() as u32;
        self.column_places[column as usize] = self.pivots.len() as u32;
        self.pivots.push((row, column, value));
    }

    pub fn has_row_left(&self, row: u32) -> bool {
        self.row_places[row as usize] == NONE
    }

    pub fn has_column_left(&self, column: u32) -> bool {
        self.column_places[column as usize] == NONE
    }
}

/// It keeps its buffers from one basis to the next.
#[derive(Clone, Default)]
pub(super) struct Elimination {
    pub triangles: Triangles,
    /// What is left of the nucleus: its values by column, and its pattern by row.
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
    pub ticks: u64,
}

impl Elimination {
    /// Factors the square matrix with these columns into `triangles`, unless `control` stops it.
    pub fn factor(&mut self, columns: &[&[Term]], scales: &RowScales, control: &Control) -> Option<()> {
        self.take_singletons(columns, scales);
        self.load_nucleus(columns, scales);
        let mut checked = self.ticks;
        while let Some((row, column)) = self.choose_pivot() {
            self.eliminate(row, column);
            if self.ticks > checked + 20_000_000 {
                checked = self.ticks;
                control.check(0).ok()?;
            }
        }
        debug_assert!(self.multipliers.iter().all(|&value| value == 0.0), "each step clears its multipliers");
        Some(())
    }

    /// Pivots on every entry that is alone in what is left of its column, and then on those alone in their row.
    fn take_singletons(&mut self, columns: &[&[Term]], scales: &RowScales) {
        let (size, found) = (columns.len(), &mut self.triangles);
        found.pivots.clear();
        found.lower.clear();
        found.upper.clear();
        found.row_places = vec![NONE; size];
        found.column_places = vec![NONE; size];
        for (terms, column) in columns.iter().zip(0..) {
            if let [term] = terms
                && found.has_row_left(term.index)
            {
                found.add_pivot(term.index, column, scales.times(term));
            }
        }
        let (mut entries, mut lengths, mut lone) = (Vec::new(), vec![0; size], Vec::new());
        for (terms, column) in columns.iter().zip(0..).filter(|&(_, column)| found.has_column_left(column)) {
            let left = terms.iter().filter(|term| found.has_row_left(term.index));
            let before = entries.len();
            entries.extend(left.map(|term| (term.index, column)));
            lengths[column as usize] = entries.len() - before;
            if entries.len() == before + 1 {
                lone.push(column);
            }
            self.ticks += 60 + 25 * terms.len() as u64;
        }
        self.ticks += 25 * size as u64;
        let rows = Lists::grouped(size, entries.iter().copied());
        let take = |row: u32, column: u32, found: &mut Triangles| {
            let terms = columns[column as usize];
            let pivot = scales.times(terms.iter().find(|term| term.index == row).expect("rows mirror columns"));
            for term in terms.iter().filter(|term| term.index != row) {
                match found.has_row_left(term.index) {
                    true => found.lower.push((term.index, column, scales.times(term) / pivot)),
                    false => found.upper.push((term.index, column, scales.times(term))),
                }
            }
            found.add_pivot(row, column, pivot);
        };
        while let Some(column) = lone.pop() {
            let Some(term) = columns[column as usize].iter().find(|term| found.has_row_left(term.index)) else {
                continue;
            };
            take(term.index, column, found);
            for &other in &rows[term.index] {
                lengths[other as usize] -= 1;
                if lengths[other as usize] == 1 {
                    lone.push(other);
                }
            }
        }
        // No column that was taken has an entry in a row that is left.
        let mut lengths: Vec<usize> = rows.iter().map(<[_]>::len).collect();
        lone.extend((0..size as u32).filter(|&row| lengths[row as usize] == 1 && found.has_row_left(row)));
        while let Some(row) = lone.pop() {
            let Some(&column) = rows[row].iter().find(|&&column| found.has_column_left(column)) else { continue };
            take(row, column, found);
            for term in columns[column as usize].iter().filter(|term| found.has_row_left(term.index)) {
                lengths[term.index as usize] -= 1;
                if lengths[term.index as usize] == 1 {
                    lone.push(term.index);
                }
            }
        }
    }

    fn load_nucleus(&mut self, columns: &[&[Term]], scales: &RowScales) {
        let (size, found) = (columns.len(), &mut self.triangles);
        self.by_length.iter_mut().for_each(Vec::clear);
        self.by_length.resize_with(size - found.pivots.len() + 1, Vec::new);
        self.lone_rows.clear();
        self.shortest = 1;
        if found.pivots.len() == size {
            return;
        }
        self.columns.resize_with(size, Vec::new);
        self.rows.resize_with(size, Vec::new);
        self.rows.iter_mut().for_each(Vec::clear);
        for column in 0..size as u32 {
            if !found.has_column_left(column) {
                continue;
            }
            let entries = &mut self.columns[column as usize];
            entries.clear();
            for term in columns[column as usize] {
                if found.has_row_left(term.index) {
                    entries.push((term.index, scales.times(term)));
                    self.rows[term.index as usize].push(column);
                } else {
                    found.upper.push((term.index, column, scales.times(term)));
                }
            }
            self.by_length[entries.len()].push(column);
            self.ticks += 200 + 20 * entries.len() as u64;
        }
        self.multipliers.resize(size, 0.0);
        self.met.resize(size, 0);
    }

    /// A pivot that causes little fill: one that is alone in its column or row, or else the best of a few short
    /// columns.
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

    /// Takes the pivot's row and column out of the nucleus.
    fn eliminate(&mut self, row: u32, column: u32) {
        let mut below = std::mem::take(&mut self.columns[column as usize]);
        let pivot = take_entry(&mut below, row);
        debug_assert!(pivot.abs() >= STABILITY * LEAST_PIVOT, "the pivot {pivot} is too small");
        for (other, value) in &mut below {
            *value /= pivot;
            self.multipliers[*other as usize] = *value;
            self.unlink(*other, column);
        }
        self.triangles.add_pivot(row, column, pivot);
        self.triangles.lower.extend(below.iter().map(|&(other, value)| (other, column, value)));
        let mut beside = std::mem::take(&mut self.rows[row as usize]);
        for other in beside.drain(..).filter(|&other| other != column) {
            let mut entries = std::mem::take(&mut self.columns[other as usize]);
            let factor = take_entry(&mut entries, row);
            self.triangles.upper.push((row, other, factor));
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
