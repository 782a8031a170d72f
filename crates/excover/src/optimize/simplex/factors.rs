//! The inverse of a sparse basis, as triangular factors with Forrest and Tomlin's updates.
//!
//! Vectors are indexed by *places*, which are the pivots in their order. An update retires the place of the variable
//! that leaves, by giving it a scale of zero, and adds a place at the end. Nothing is ever deleted, so updates are
//! undone by truncation. A bitset holds the places that may be nonzero, so a solve takes time in the entries that it
//! meets.

use super::TINY;
use super::elimination::{Elimination, NONE};
use super::tableau::RowScales;
use crate::Control;
use crate::optimize::program::Term;
use crate::problem::matrix::Lists;

type Entries = Lists<(u32, f64)>;

/// When more than one place in this many is nonzero, looking at all of them is quicker than keeping the bitset.
const DENSE_ONE_IN: usize = 6;

#[derive(Clone, Copy)]
struct Update {
    /// The place that was retired, and the scale that it had.
    place: u32,
    scale: f64,
    /// Where the update's multipliers start among `update_entries`, where its new column does, and where that ends.
    spans: [usize; 3],
}

#[derive(Clone, Default)]
pub(super) struct Factors {
    elimination: Elimination,
    /// The triangles without their diagonals, by columns and by rows.
    lower: [Entries; 2],
    upper: [Entries; 2],
    /// For each place: one over its pivot, its slot of the basis, and at first its row.
    scales: Vec<f64>,
    slots: Vec<u32>,
    rows: Vec<u32>,
    slot_places: Vec<u32>,
    updates: Vec<Update>,
    update_entries: Vec<(u32, f64)>,
    /// The latest row and column as they were halfway through their solves, from which an update is made.
    half_row: Vec<(u32, f64)>,
    half_column: Vec<(u32, f64)>,
    /// The vectors being solved, and the places where they may be nonzero. All are zero between solves.
    pair: Vec<[f64; 2]>,
    single: Vec<f64>,
    marks: Vec<u64>,
    /// Whether the results of the last solves, backward and forward, were dense.
    was_dense: [bool; 2],
    pub ticks: u64,
}

fn mark(marks: &mut [u64], place: u32) {
    marks[place as usize / 64] |= 1 << (place % 64);
}

/// Visits the marked places below `end`, or all if `DENSE`. A visit may mark places that are still to come.
#[inline(always)]
fn sweep<const DENSE: bool>(marks: &mut [u64], end: usize, upwards: bool, mut visit: impl FnMut(u32, &mut [u64])) {
    if DENSE {
        (0..end).for_each(|step| visit(if upwards { step } else { end - 1 - step } as u32, marks));
        return;
    }
    let words = end.div_ceil(64);
    for word in (0..words).map(|step| if upwards { step } else { words - 1 - step }) {
        let mut unseen = u64::MAX >> (64 * (word + 1)).saturating_sub(end);
        while marks[word] & unseen != 0 {
            let bit = if upwards { (marks[word] & unseen).trailing_zeros() } else { (marks[word] & unseen).ilog2() };
            unseen ^= 1 << bit;
            visit(64 * word as u32 + bit, marks);
        }
    }
}

fn is_nonzero([first, second]: [f64; 2]) -> bool {
    first.abs() + second.abs() > TINY
}

impl Factors {
    /// Factors the basis with these columns, unless `control` stops it. Where a column depends on the others, a unit
    /// column stands in. Returns the slots and rows of those.
    pub fn invert(&mut self, columns: &[&[Term]], scales: &RowScales, control: &Control) -> Option<Vec<(u32, u32)>> {
        let (size, finished) = (columns.len(), self.elimination.factor(columns, scales, control));
        self.ticks += std::mem::take(&mut self.elimination.ticks);
        finished?;
        let found = &mut self.elimination.triangles;
        let mut stand_ins = Vec::new();
        if found.pivots.len() < size {
            found.upper.retain(|&(_, slot, _)| found.column_places[slot as usize] != NONE);
            let slots = (0..size as u32).filter(|&slot| found.has_column_left(slot));
            stand_ins.extend(slots.zip((0..size as u32).filter(|&row| found.has_row_left(row))));
            stand_ins.iter().for_each(|&(slot, row)| found.add_pivot(row, slot, 1.0));
        }
        for (entries, lists) in [(&mut found.lower, &mut self.lower), (&mut found.upper, &mut self.upper)] {
            for (row, column, _) in entries.iter_mut() {
                *row = found.row_places[*row as usize];
                *column = found.column_places[*column as usize];
            }
            lists[0] = Lists::grouped(size, entries.iter().map(|&(row, column, value)| (column, (row, value))));
            lists[1] = Lists::grouped(size, entries.iter().map(|&(row, column, value)| (row, (column, value))));
            self.ticks += 15 * (entries.len() + size) as u64;
        }
        self.scales = found.pivots.iter().map(|&(_, _, pivot)| 1.0 / pivot).collect();
        (self.rows, self.slots) = found.pivots.iter().map(|&(row, slot, _)| (row, slot)).unzip();
        self.slot_places.clone_from(&found.column_places);
        self.updates.clear();
        self.update_entries.clear();
        self.fit_vectors();
        Some(stand_ins)
    }

    fn fit_vectors(&mut self) {
        self.pair.resize(self.scales.len(), [0.0; 2]);
        self.single.resize(self.scales.len(), 0.0);
        self.marks.resize(self.scales.len().div_ceil(64), 0);
    }

    pub fn update_count(&self) -> usize {
        self.updates.len()
    }

    /// About what the updates add to the ticks of an iteration.
    pub fn update_ticks(&self) -> u64 {
        (3 * self.update_entries.len() + 30 * self.updates.len()) as u64
    }

    /// About the memory that the factors take, with the buffers of the elimination.
    pub fn bytes(&self) -> usize {
        80 * (self.lower[0].values().len() + self.upper[0].values().len()) + 16 * self.update_entries.len()
    }

    /// Undoes all but the first `count` updates.
    pub fn truncate(&mut self, count: usize) {
        for Update { place, scale, spans } in self.updates.drain(count..).rev() {
            self.scales.pop();
            self.slots.pop();
            self.scales[place as usize] = scale;
            self.slot_places[self.slots[place as usize] as usize] = place;
            self.update_entries.truncate(spans[0]);
        }
    }

    /// Multiplies two column vectors, given by rows, by the inverse. The `result` is by slots. `is_entering` says that
    /// the first vector is the column of the next update.
    pub fn forward(
        &mut self,
        entries: impl Iterator<Item = (u32, [f64; 2])>,
        is_entering: bool,
        result: &mut Vec<(u32, [f64; 2])>,
    ) {
        for (row, [first, second]) in entries {
            let place = self.elimination.triangles.row_places[row as usize];
            let own = &mut self.pair[place as usize];
            *own = [own[0] + first, own[1] + second];
            mark(&mut self.marks, place);
        }
        result.clear();
        match self.was_dense[1] {
            true => self.solve_forward::<true>(is_entering, result),
            false => self.solve_forward::<false>(is_entering, result),
        }
        self.marks.fill(0);
        if is_entering {
            self.was_dense[1] = DENSE_ONE_IN * result.len() > self.rows.len();
        }
    }

    fn solve_forward<const DENSE: bool>(&mut self, is_entering: bool, result: &mut Vec<(u32, [f64; 2])>) {
        let (size, places, vector) = (self.rows.len(), self.scales.len(), &mut self.pair[..]);
        let mut work = 0;
        let mut subtract =
            |entries: &[(u32, f64)], [first, second]: [f64; 2], vector: &mut [[f64; 2]], marks: &mut [u64]| {
                work += 8 + entries.len();
                for &(other, value) in entries {
                    let own = &mut vector[other as usize];
                    *own = [own[0] - value * first, own[1] - value * second];
                    if !DENSE {
                        mark(marks, other);
                    }
                }
            };
        sweep::<DENSE>(&mut self.marks, size, true, |place, marks| {
            let (entries, values) = (&self.lower[0][place], vector[place as usize]);
            if !entries.is_empty() && is_nonzero(values) {
                subtract(entries, values, vector, marks);
            }
        });
        for (update, place) in self.updates.iter().zip(size as u32..) {
            let mut sum = std::mem::take(&mut vector[update.place as usize]);
            for &(other, value) in &self.update_entries[update.spans[0]..update.spans[1]] {
                let own = vector[other as usize];
                sum = [sum[0] - value * own[0], sum[1] - value * own[1]];
            }
            vector[place as usize] = sum;
            self.marks[place as usize / 64] |= u64::from(sum != [0.0; 2]) << (place % 64);
        }
        if is_entering {
            // Entries are written without a branch, and kept by moving on.
            let (column, mut length) = (&mut self.half_column, 0);
            column.resize(
                if DENSE { places } else { self.marks.iter().map(|word| word.count_ones() as usize).sum() },
                (0, 0.0),
            );
            sweep::<DENSE>(&mut self.marks, places, true, |place, _| {
                column[length] = (place, vector[place as usize][0]);
                length += usize::from(vector[place as usize][0].abs() > TINY);
            });
            column.truncate(length);
        }
        sweep::<DENSE>(&mut self.marks, places, false, |place, marks| {
            let values = std::mem::take(&mut vector[place as usize]).map(|value| value * self.scales[place as usize]);
            if is_nonzero(values) {
                result.push((self.slots[place as usize], values));
                let entries = match (place as usize).checked_sub(size).map(|update| self.updates[update].spans) {
                    Some([_, start, end]) => &self.update_entries[start..end],
                    None => &self.upper[0][place],
                };
                subtract(entries, values, vector, marks);
            }
        });
        self.ticks +=
            if DENSE { 2 * work + 6 * places } else { 3 * work + places / 8 } as u64 + self.update_ticks() / 2;
    }

    /// Multiplies a row vector, given by slots, by the inverse. The `result` is by rows.
    pub fn backward(&mut self, entries: impl Iterator<Item = (u32, f64)>, result: &mut Vec<(u32, f64)>) {
        for (slot, value) in entries {
            let place = self.slot_places[slot as usize];
            self.single[place as usize] = value;
            mark(&mut self.marks, place);
        }
        result.clear();
        match self.was_dense[0] {
            true => self.solve_backward::<true>(result),
            false => self.solve_backward::<false>(result),
        }
        self.marks.fill(0);
        self.was_dense[0] = DENSE_ONE_IN * result.len() > self.rows.len();
    }

    fn solve_backward<const DENSE: bool>(&mut self, result: &mut Vec<(u32, f64)>) {
        let (size, vector) = (self.rows.len(), &mut self.single[..]);
        let mut work = 0;
        let mut subtract = |entries: &[(u32, f64)], factor: f64, vector: &mut [f64], marks: &mut [u64]| {
            work += 8 + entries.len();
            for &(other, value) in entries {
                vector[other as usize] -= value * factor;
                if !DENSE {
                    mark(marks, other);
                }
            }
        };
        self.half_row.clear();
        sweep::<DENSE>(&mut self.marks, size, true, |place, marks| {
            let value = std::mem::take(&mut vector[place as usize]) * self.scales[place as usize];
            if value.abs() > TINY {
                vector[place as usize] = value;
                self.half_row.push((place, value));
                subtract(&self.upper[1][place], value, vector, marks);
            }
        });
        for (update, place) in self.updates.iter().zip(size..) {
            let mut value = std::mem::take(&mut vector[place]);
            if self.scales[place] != 0.0 {
                let column = &self.update_entries[update.spans[1]..update.spans[2]];
                value -= column.iter().map(|&(other, entry)| entry * vector[other as usize]).sum::<f64>();
            }
            value *= self.scales[place];
            if value.abs() > TINY {
                vector[place] = value;
                self.half_row.push((place as u32, value));
            }
        }
        for (number, update) in self.updates.iter().enumerate().rev() {
            let value = std::mem::take(&mut vector[size + number]);
            if value.abs() > TINY {
                vector[update.place as usize] = value;
                mark(&mut self.marks, update.place);
                subtract(&self.update_entries[update.spans[0]..update.spans[1]], value, vector, &mut self.marks);
            }
        }
        sweep::<DENSE>(&mut self.marks, size, false, |place, marks| {
            let value = std::mem::take(&mut vector[place as usize]);
            if value.abs() > TINY {
                result.push((self.rows[place as usize], value));
                subtract(&self.lower[1][place], value, vector, marks);
            }
        });
        self.ticks += if DENSE { 2 * work + 4 * size } else { 3 * work + size / 8 } as u64 + self.update_ticks() / 2;
    }

    /// Puts the latest entering column in this slot, whose row of the inverse was the latest backward solve. The
    /// `pivot` is the product of the two.
    pub fn replace(&mut self, slot: u32, pivot: f64) {
        let place = self.slot_places[slot as usize];
        let scale = std::mem::take(&mut self.scales[place as usize]);
        let start = self.update_entries.len();
        let multipliers = self.half_row.iter().filter(|entry| entry.0 != place);
        self.update_entries.extend(multipliers.map(|&(other, value)| (other, -value / scale)));
        let middle = self.update_entries.len();
        self.update_entries.extend(self.half_column.iter().filter(|entry| entry.0 != place));
        self.updates.push(Update { place, scale, spans: [start, middle, self.update_entries.len()] });
        self.slot_places[slot as usize] = self.scales.len() as u32;
        self.scales.push(scale / pivot);
        self.slots.push(slot);
        self.fit_vectors();
        self.ticks += 100 + 4 * (self.update_entries.len() - start) as u64;
    }
}
