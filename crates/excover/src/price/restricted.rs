//! The relaxation over the options that are known so far, and the pool of those that it has no room for.
//!
//! Besides its slack, each row has four variables: the units too few and too many that have a price, and two
//! *artificial* ones that break the hard bounds at a high price. So the relaxation always has a solution. Nothing here
//! is trusted: it only proposes prices, branches and solutions.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::master::Column;
use super::rules::{Row, Rules, UNBOUNDED};
use crate::optimize::GrowingProgram;
use crate::{Control, Vectors};

/// A value this near to a whole number counts as whole.
pub(super) const WHOLE: f64 = 1e-6;
/// The variables of each row.
const OWN_VARIABLES: usize = 5;
/// The options for each row that stay in the relaxation when it sheds some. With half as many, rosters take a fifth to a
/// third longer, as the same options come back.
const KEPT_PER_ROW: usize = 3;
/// The options for each row that the pool holds. Looking through them then costs about as much as a few pivots.
const POOL_PER_ROW: usize = 20;
const PROBE_ITERATIONS: usize = 30;

/// Where the simplex method stood, to start from again.
pub(super) struct Basis {
    /// The rows' own variables that are basic, and those that are at their upper bounds.
    basic: Vec<u32>,
    at_upper: Vec<u32>,
    columns: Vec<Arc<Column>>,
}

impl Basis {
    /// About the memory that it keeps in use. Its options are mostly shared with other bases.
    pub fn bytes(&self) -> usize {
        4 * (self.basic.len() + self.at_upper.len()) + 200 * self.columns.len()
    }
}

/// A solution of the relaxation.
#[derive(Clone, Default)]
pub(super) struct Relaxed {
    /// The options above zero, with their values.
    pub support: Vec<(Arc<Column>, f64)>,
    /// The total of each row.
    pub totals: Vec<f64>,
}

pub(super) struct Restricted {
    program: GrowingProgram,
    item_count: usize,
    row_count: usize,
    /// The options, whose variables follow those of the rows, each with its upper bound.
    columns: Vec<(Arc<Column>, f64)>,
    /// The options that have left, oldest first.
    pool: VecDeque<Arc<Column>>,
    /// What the variables leave out of the objective.
    offset: f64,
    has_costs: bool,
    ticks: u64,
}

fn float(total: i64) -> f64 {
    if total > UNBOUNDED / 2 { f64::INFINITY } else { total as f64 }
}

/// The bounds of a row's slack, of its units too few, and of its units too many.
fn own_bounds(row: &Row) -> [[f64; 2]; 3] {
    let [low, first, second, high] = row.corners().map(float);
    [[-second, -first], [0.0, first - low], [0.0, if second.is_finite() { high - second } else { 0.0 }]]
}

impl Restricted {
    pub fn new(item_count: usize, group_count: usize, vectors: Vectors) -> Self {
        let row_count = item_count + group_count;
        let mut program = GrowingProgram::new(row_count, vectors);
        for sign in [1, -1, 1, -1] {
            (0..row_count).for_each(|row| program.push([(row, sign)], 0.0, [0.0; 2]));
        }
        let (columns, pool) = Default::default();
        Self { program, item_count, row_count, columns, pool, offset: 0.0, has_costs: true, ticks: 0 }
    }

    fn first_column(&self) -> usize {
        OWN_VARIABLES * self.row_count
    }

    pub fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.ticks) + self.program.take_ticks()
    }

    fn cost(&self, column: &Column) -> f64 {
        if self.has_costs { column.cost as f64 } else { 0.0 }
    }

    fn push(&mut self, column: Arc<Column>, upper: f64) {
        let amounts = column.amounts.iter().map(|&(item, amount)| (item, amount.try_into().unwrap_or(i32::MAX)));
        self.program.push(amounts.chain([(self.item_count + column.group, 1)]), self.cost(&column), [0.0, upper]);
        self.columns.push((column, upper));
        self.ticks += 200;
    }

    /// Adds an option that the node allows and does not limit.
    pub fn add(&mut self, column: Arc<Column>) {
        self.push(column, f64::INFINITY);
    }

    pub fn basis(&self) -> Basis {
        let first = self.first_column() as u32;
        let (basic, columns): (Vec<u32>, Vec<u32>) = self.program.basis().iter().partition(|&&own| own < first);
        Basis {
            basic,
            at_upper: (0..first).filter(|&variable| self.program.is_at_upper(variable as usize)).collect(),
            columns: columns.iter().map(|&variable| self.columns[(variable - first) as usize].0.clone()).collect(),
        }
    }

    /// Goes back to a basis. `set_rules` must follow.
    pub fn restore(&mut self, basis: &Basis) {
        let first = self.first_column();
        let places: FxHashMap<_, _> = self.columns.iter().map(|(column, _)| Arc::as_ptr(column)).zip(first..).collect();
        let mut basic = basis.basic.clone();
        for column in &basis.columns {
            let variable = places.get(&Arc::as_ptr(column)).copied().unwrap_or_else(|| {
                self.add(column.clone());
                first + self.columns.len() - 1
            });
            basic.push(variable as u32);
        }
        (0..first + self.columns.len()).for_each(|variable| self.program.set_at_upper(variable, false));
        basis.at_upper.iter().for_each(|&variable| self.program.set_at_upper(variable as usize, true));
        self.program.set_basis(basic);
    }

    /// Moves to a node, in which only the options that pass `allows` may be taken. `set_costs` must follow.
    pub fn set_rules(&mut self, rules: &Rules, allows: impl Fn(&Column) -> bool) {
        let mut is_held = vec![false; rules.limited.len()];
        for (column, upper) in &mut self.columns {
            *upper = if allows(column) { f64::INFINITY } else { 0.0 };
            if let Some(place) = rules.limit(column).filter(|_| *upper > 0.0) {
                *upper = if std::mem::replace(&mut is_held[place], true) { 0.0 } else { rules.limited[place].1.into() };
            }
            self.ticks += 100 + 15 * (rules.required[column.group].len() + rules.forbidden[column.group].len()) as u64;
        }
        for ((column, limit), is_held) in rules.limited.iter().zip(is_held) {
            if !is_held && *limit > 0 && allows(column) {
                self.push(column.clone(), (*limit).into());
            }
        }
        self.remove(self.columns.iter().map(|&(_, upper)| upper > 0.0).collect());
    }

    /// Sets every cost and bound. Breaking a hard bound of an item costs `artificial` for each unit. Without
    /// `has_costs`, nothing else costs anything. The bounds of each row are moved apart by once to twice the `widening`.
    pub fn set_costs(&mut self, rules: &Rules, has_costs: bool, artificial: f64, tolerance: f64, widening: f64) {
        self.has_costs = has_costs;
        self.program.set_tolerance(tolerance);
        self.offset = rules.taken_cost as f64;
        for (number, row) in rules.rows.iter().enumerate() {
            let [under, over] = row.prices.map(|price| if has_costs { price as f64 } else { 0.0 });
            // If the wanted bounds cross, both prices are paid between them.
            let slope = if row.wanted[0] > row.wanted[1] { under - over } else { 0.0 };
            let start = row.corners()[1];
            self.offset += row.penalty(start) as f64 + slope * start as f64;
            // An option covers many items, so doing without it must cost more than doing without one item.
            let is_group = has_costs && number >= self.item_count;
            let artificial = if is_group { artificial * (1 + self.item_count.min(30)) as f64 } else { artificial };
            let [[low, high], few, many] = own_bounds(row);
            let widening = widening * GrowingProgram::jitter(number);
            let slack = [low - widening, high + widening];
            let may_fall_short = [0.0, if row.hard[0] > 0 { f64::INFINITY } else { 0.0 }];
            let may_exceed = [0.0, if row.is_bounded() { f64::INFINITY } else { 0.0 }];
            let own =
                [(slope, slack), (under, few), (over, many), (artificial, may_fall_short), (artificial, may_exceed)];
            for (kind, (cost, bounds)) in own.into_iter().enumerate() {
                self.program.set(kind * self.row_count + number, cost, bounds);
            }
        }
        if !has_costs {
            self.offset = 0.0;
        }
        for (variable, (column, upper)) in (self.first_column()..).zip(&self.columns) {
            self.program.set(variable, self.cost(column), [0.0, *upper]);
        }
    }

    /// Moves the options that are not to stay to the pool, unless they are basic.
    fn remove(&mut self, stays: Vec<bool>) {
        let first = self.first_column();
        let mut stays = [vec![true; first], stays].concat();
        self.program.basis().iter().for_each(|&variable| stays[variable as usize] = true);
        self.program.retain(&stays);
        for (entry, &stays) in std::mem::take(&mut self.columns).into_iter().zip(&stays[first..]) {
            if stays { self.columns.push(entry) } else { self.pool.push_back(entry.0) }
        }
        self.pool.drain(..self.pool.len().saturating_sub(POOL_PER_ROW * self.row_count));
    }

    /// After a solve: if the options are many, moves those with the largest reduced costs to the pool.
    pub fn shed(&mut self) {
        let kept = 50 + KEPT_PER_ROW * self.row_count;
        if self.columns.len() < kept * 3 / 2 {
            return;
        }
        let key = |(variable, &(_, upper)): (usize, &(Arc<Column>, f64))| match upper {
            0.0 => f64::INFINITY,
            f64::INFINITY => self.program.reduced_cost(variable),
            _ => f64::NEG_INFINITY,
        };
        let keys: Vec<f64> = (self.first_column()..).zip(&self.columns).map(key).collect();
        let last = *keys.clone().select_nth_unstable_by(kept, f64::total_cmp).1;
        self.remove(keys.iter().map(|&key| key <= last && key < f64::INFINITY).collect());
    }

    pub fn reduced_cost(&self, column: &Column, duals: &[f64]) -> f64 {
        let earned: f64 = column.amounts.iter().map(|&(item, amount)| duals[item] * f64::from(amount)).sum();
        self.cost(column) - earned - duals[self.item_count + column.group]
    }

    /// Takes from the pool the best of the options that pass `allows` and have reduced costs below `-margin`.
    pub fn take_from_pool(&mut self, duals: &[f64], margin: f64, allows: impl Fn(&Column) -> bool) -> Vec<Arc<Column>> {
        let mut found = Vec::new();
        for (place, column) in self.pool.iter().enumerate() {
            let reduced = self.reduced_cost(column, duals);
            self.ticks += 20 + 3 * column.amounts.len() as u64;
            if reduced < -margin {
                self.ticks += 60;
                if allows(column) {
                    found.push((reduced, place));
                }
            }
        }
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        found.truncate(10 + self.row_count / 2);
        let mut columns: Vec<_> = found.iter().map(|&(_, place)| self.pool[place].clone()).collect();
        columns.dedup();
        let mut stays = vec![true; self.pool.len()];
        found.iter().for_each(|&(_, place)| stays[place] = false);
        let mut stays = stays.into_iter();
        self.pool.retain(|_| stays.next() == Some(true));
        columns
    }

    /// Solves the relaxation, and returns its objective and its dual values. `None` if `control` stopped that.
    pub fn solve(&mut self, control: &Control) -> Option<(f64, Vec<f64>)> {
        self.program.solve(control)?;
        Some((self.program.objective() + self.offset, self.program.duals()))
    }

    /// The solution of the last solve. `None` if it breaks a hard bound.
    pub fn relaxed(&self) -> Option<Relaxed> {
        let (values, first) = (self.program.values(), self.first_column());
        if values[3 * self.row_count..first].iter().any(|&value| value > WHOLE) {
            return None;
        }
        let (support, mut totals) = (self.support(), vec![0.0; self.row_count]);
        for (column, value) in &support {
            column.amounts.iter().for_each(|&(item, amount)| totals[item] += value * f64::from(amount));
            totals[self.item_count + column.group] += value;
        }
        Some(Relaxed { support, totals })
    }

    /// The options above zero at the last solve, with their values.
    pub fn support(&self) -> Vec<(Arc<Column>, f64)> {
        let (values, mut support) = (self.program.values(), Vec::<(Arc<Column>, f64)>::new());
        for ((column, _), &value) in
            self.columns.iter().zip(&values[self.first_column()..]).filter(|&(_, &value)| value > 1e-9)
        {
            // A restored basis may bring a copy of an option that is here already.
            match support.iter_mut().find(|(other, _)| other == column) {
                Some((_, sum)) => *sum += value,
                None => support.push((column.clone(), value)),
            }
        }
        support
    }

    /// About how far the objective rises without the options that `is_dropped`, before new ones are priced.
    pub fn probe_options(&mut self, is_dropped: impl Fn(&Column) -> bool, control: &Control) -> Option<f64> {
        let dropped = (self.first_column()..).zip(&self.columns).filter(|(_, (column, _))| is_dropped(column));
        let changes: Vec<_> = dropped.map(|(variable, _)| (variable, [0.0; 2])).collect();
        self.program.probe(&changes, PROBE_ITERATIONS, control)
    }

    /// About how far the objective rises if a row gets new bounds, before new options are priced.
    pub fn probe_row(&mut self, number: usize, old: &Row, new: &Row, control: &Control) -> Option<f64> {
        let changes: Vec<_> = (number..).step_by(self.row_count).zip(own_bounds(new)).collect();
        let offset = new.penalty(new.corners()[1]) - old.penalty(old.corners()[1]);
        Some(self.program.probe(&changes, PROBE_ITERATIONS, control)? + offset as f64)
    }
}
