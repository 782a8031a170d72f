//! The inverse of the basis, in whichever form suits its size: [written out](super::dense) or
//! [factored](super::factors).
//!
//! Each basic variable has a *slot*. A forward solve takes a vector by rows to one by slots, and a backward solve the
//! other way.

use fearless_simd::Level;

use super::dense::DenseInverse;
use super::factors::Factors;
use super::{ABSENT, Tableau};
use crate::Control;

/// Rounding errors build up with each pivot, so the basis is inverted afresh at least this often.
const MAX_AGE: u32 = 400;
/// A basis of up to `ALWAYS_DENSE` rows is written out, and one of more than `NEVER_DENSE`, 2 MB, is factored. In
/// between, the choice goes by at least `LEAST_PIVOTS` pivots.
const ALWAYS_DENSE: usize = 128;
const NEVER_DENSE: usize = 512;
const LEAST_PIVOTS: u64 = 50;
/// A variable that would enter a dense inverse on a smaller pivot is taken to depend on the others.
const LEAST_PIVOT: f64 = 1e-7;

/// The pivots since the form of the inverse was last chosen, the entries of their rows, and the factors' ticks before
/// them.
#[derive(Clone, Copy, Default)]
struct Usage {
    pivots: u64,
    row_entries: u64,
    ticks: u64,
}

#[derive(Clone)]
pub(super) struct Inverse {
    size: usize,
    usage: Usage,
    /// What an iteration spent on the factors, when they were last used.
    factor_ticks: u64,
    pub level: Level,
    pub is_dense: bool,
    pub dense: DenseInverse,
    pub factors: Factors,
    /// The pivots since the basis was inverted, or `None` if the inverse is not of this basis.
    pub age: Option<u32>,
    /// What the last factoring cost, and the ticks that its updates have added to the solves since.
    factoring_ticks: u64,
    pub growth_ticks: u64,
    /// The latest row of the inverse, by rows.
    pub row: Vec<(u32, f64)>,
    /// The latest forward solve of the factors, by slots. For an entering column, the second lane holds that of `row`.
    pub column: Vec<(u32, [f64; 2])>,
}

impl Default for Inverse {
    fn default() -> Self {
        Self {
            size: 0,
            usage: Usage::default(),
            factor_ticks: 0,
            level: Level::baseline(),
            is_dense: false,
            dense: DenseInverse::default(),
            factors: Factors::default(),
            age: None,
            factoring_ticks: 0,
            growth_ticks: 0,
            row: Vec::new(),
            column: Vec::new(),
        }
    }
}

impl Inverse {
    /// Whether to invert afresh. For factors that pays once their updates have cost as much.
    pub fn is_due(&self) -> bool {
        self.age.is_none_or(|age| age >= MAX_AGE || !self.is_dense && self.growth_ticks > self.factoring_ticks)
    }

    pub fn ticks(&self) -> u64 {
        self.dense.ticks + self.factors.ticks
    }

    pub fn forget_ticks(&mut self) {
        self.dense.ticks = 0;
        self.factors.ticks = 0;
        self.usage = Usage::default();
    }

    /// Starts the count of ticks again, and keeps what the choice of form has learnt.
    pub fn take_ticks(&mut self) {
        self.usage.ticks = self.usage.ticks.wrapping_sub(self.factors.ticks);
        self.dense.ticks = 0;
        self.factors.ticks = 0;
    }

    pub fn bytes(&self) -> usize {
        self.dense.bytes() + self.factors.bytes()
    }

    /// Works out `row` for a slot.
    pub fn solve_row(&mut self, slot: u32) {
        match self.is_dense {
            true => self.dense.row(slot, &mut self.row),
            false => self.factors.backward([(slot, 1.0)].into_iter(), &mut self.row),
        }
    }

    /// Works out the first lane of `column` for a vector by rows, in which a row may come several times. `is_entering`
    /// says that it is the column that `replace` will bring in.
    pub fn solve_column(&mut self, entries: &[(u32, f64)], is_entering: bool) {
        if self.is_dense {
            return self.dense.forward(self.level, entries);
        }
        let first = entries.iter().map(|&(row, value)| (row, [value, 0.0]));
        let second = if is_entering { &self.row[..] } else { &[] }.iter().map(|&(row, value)| (row, [0.0, value]));
        self.factors.forward(first.chain(second), is_entering, &mut self.column);
    }

    /// Visits the slots and values of the latest forward solve. Some of the values may be zero.
    pub fn for_each_entry(&self, mut visit: impl FnMut(usize, f64)) {
        match self.is_dense {
            true => self.dense.column[..self.size].iter().enumerate().for_each(|(slot, &value)| visit(slot, value)),
            false => self.column.iter().for_each(|&(slot, [value, _])| visit(slot as usize, value)),
        }
    }

    pub fn entry(&self, slot: usize) -> f64 {
        match self.is_dense {
            true => self.dense.column[slot],
            false => self.column.iter().find(|entry| entry.0 as usize == slot).map_or(0.0, |entry| entry.1[0]),
        }
    }

    /// Whether a basis of this size should be written out. Between the sizes where one form always wins, that is so if
    /// it would have been quicker than the factors have lately been.
    fn should_be_dense(&mut self, size: usize) -> bool {
        let Usage { pivots, row_entries, ticks } = self.usage;
        if size <= ALWAYS_DENSE || size > NEVER_DENSE {
            return size <= ALWAYS_DENSE;
        }
        if pivots < LEAST_PIVOTS {
            return self.is_dense;
        }
        if !self.is_dense {
            self.factor_ticks = (self.factors.ticks.wrapping_sub(ticks)) / pivots;
        }
        self.usage = Usage { ticks: self.factors.ticks, ..Usage::default() };
        DenseInverse::iteration_ticks(size, (row_entries / pivots) as usize) < self.factor_ticks
    }

    /// Multiplies a whole vector by slots by the inverse.
    pub fn backward(&mut self, vector: &[f64]) -> Vec<f64> {
        if self.is_dense {
            return self.dense.backward(self.level, vector);
        }
        let (mut entries, mut result) = (Vec::new(), vec![0.0; vector.len()]);
        self.factors.backward((0..).zip(vector.iter().copied()).filter(|&(_, value)| value != 0.0), &mut entries);
        entries.into_iter().for_each(|(row, value)| result[row as usize] = value);
        result
    }

    /// Brings in the latest entering column at the slot of the latest row.
    pub fn replace(&mut self, slot: u32, pivot: f64) {
        if self.is_dense {
            self.dense.replace(self.level, slot, &self.row);
        } else {
            self.factors.replace(slot, pivot);
            self.growth_ticks += self.factors.update_ticks();
        }
        self.age = self.age.map(|age| age + 1);
        self.usage.pivots += 1;
        self.usage.row_entries += self.row.len() as u64;
    }
}

impl Tableau {
    /// Inverts the basis afresh, unless `control` stops that. A slack stands in for a column that depends on the
    /// others.
    pub(super) fn invert(&mut self, control: &Control) -> Option<()> {
        let size = self.point.basic.len();
        self.inverse.age = None;
        self.inverse.size = size;
        self.inverse.is_dense = self.inverse.should_be_dense(size);
        self.is_up_to_date = false;
        if self.inverse.is_dense {
            let basic = std::mem::replace(&mut self.point.basic, (0..size as u32).collect());
            let wanted: Vec<(u32, f64)> = basic.into_iter().zip(self.point.weights.iter().copied()).collect();
            self.inverse.dense.reset(size);
            self.pivot_to(&wanted);
        } else {
            let before = self.ticks();
            let columns: Vec<_> = self.point.basic.iter().map(|&variable| &self.columns[variable]).collect();
            for (slot, row) in self.inverse.factors.invert(&columns, &self.scales, control)? {
                self.point.basic[slot as usize] = row;
                self.point.weights[slot as usize] = 1.0;
            }
            self.inverse.factoring_ticks = self.ticks() - before + self.refresh_ticks();
            self.inverse.growth_ticks = 0;
        }
        self.inverse.age = Some(0);
        Some(())
    }

    /// Takes a dense inverse to the basis of these variables and weights, with a pivot for each that is not yet basic.
    pub(super) fn pivot_to(&mut self, wanted: &[(u32, f64)]) {
        let mut slots = vec![ABSENT; self.columns.len()];
        self.point.basic.iter().zip(0..).for_each(|(&variable, slot)| slots[variable as usize] = slot);
        let mut may_leave = vec![true; wanted.len()];
        for &(variable, _) in wanted.iter().filter(|&&(variable, _)| slots[variable as usize] != ABSENT) {
            may_leave[slots[variable as usize] as usize] = false;
        }
        self.point.weights.fill(1.0);
        for &(variable, weight) in wanted {
            let mut slot = slots[variable as usize];
            if slot == ABSENT {
                self.solve_entering(variable);
                let mut pivot = LEAST_PIVOT;
                for (own, (&entry, &may_leave)) in self.inverse.dense.column.iter().zip(&may_leave).enumerate() {
                    if may_leave & (entry.abs() > pivot.abs()) {
                        slot = own as u32;
                        pivot = entry;
                    }
                }
                if slot == ABSENT {
                    continue;
                }
                self.inverse.solve_row(slot);
                self.inverse.replace(slot, pivot);
                self.point.basic[slot as usize] = variable;
                may_leave[slot as usize] = false;
                self.ticks += 100 + 2 * wanted.len() as u64;
            }
            self.point.weights[slot as usize] = weight;
        }
        self.ticks += (slots.len() / 4 + 10 * wanted.len()) as u64;
    }

    /// Solves for the column of a variable that is to enter.
    pub(super) fn solve_entering(&mut self, variable: u32) {
        self.solve_variable(variable, true);
    }

    /// Solves for the column of a variable.
    pub(super) fn solve_variable(&mut self, variable: u32, is_entering: bool) {
        self.scratch.entries.clear();
        self.scratch.entries.extend(self.columns[variable].iter().map(|term| (term.index, f64::from(term.times))));
        self.scales.apply(&mut self.scratch.entries);
        self.inverse.solve_column(&self.scratch.entries, is_entering);
    }
}
