//! The linear relaxation, and the bounds that it proves.
//!
//! A row says that the number of chosen options in some set lies between two limits. Any multipliers for the rows
//! give a Lagrangian lower bound, and here it is added up in integers. So floating-point errors in the simplex method,
//! which only proposes multipliers, can weaken a bound but never make it wrong.

use std::ops::{Add, Mul, Sub};

use super::model::Model;
use crate::problem::matrix::{Entry, Lists, NO_COLOR};
use crate::reduce::{Fate, Propagator};
use crate::{Bounds, Decision, OptionId};

/// A cost or dual value in fine units times `WIDE_PER_FINE`. It holds any sum of costs, with fractions to spare.
pub(super) type Wide = ethnum::I256;
const WIDE_BITS: u32 = 40;
pub(super) const WIDE_PER_FINE: f64 = (1u64 << WIDE_BITS) as f64;

/// An integer that a bound is added up in: fine units in an `i128`, which is quicker, or [`Wide`].
pub(super) trait BoundSum:
    Copy + Ord + Default + From<u32> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + std::iter::Sum
{
    fn from_fine(fine: i128) -> Self;

    /// In fine units, or the nearest `i128`. A bound may be rounded up, since every solution's cost is whole.
    fn round_up(self) -> i128;

    /// In fine units, or the nearest `i128` that has a negation.
    fn round_to_zero(self) -> i128;
}

impl BoundSum for i128 {
    fn from_fine(fine: i128) -> Self {
        fine
    }

    fn round_up(self) -> i128 {
        self
    }

    fn round_to_zero(self) -> i128 {
        self
    }
}

impl BoundSum for Wide {
    fn from_fine(fine: i128) -> Self {
        Self::new(fine) << WIDE_BITS
    }

    fn round_up(self) -> i128 {
        (-(-self >> WIDE_BITS)).clamp(Self::new(-i128::MAX), Self::new(i128::MAX)).as_i128()
    }

    fn round_to_zero(self) -> i128 {
        if self < 0 { self.round_up() } else { -(-self).round_up() }
    }
}

/// An inequality that every solution satisfies: at most `max` of these options are taken.
pub(super) struct Cut {
    pub options: Vec<u32>,
    pub max: u32,
}

#[derive(Default)]
pub(super) struct Program {
    /// For each option, its rows.
    pub columns: Lists<u32>,
    /// For each row, the fewest and the most options that it may have. The most is always finite.
    pub limits: Vec<Bounds>,
}

/// A lower bound on the solutions of a domain, in fine units, and how it rises when an option is decided.
#[derive(Clone, Default)]
pub(super) struct Proof {
    pub bound: i128,
    /// The live options. Taking one adds its reduced cost if that is positive, and banning it takes away a negative one.
    pub reduced: Vec<(u32, i128)>,
}

impl Proof {
    /// The decisions that all solutions of a fine cost up to `limit` agree with.
    pub fn fixings(&self, limit: i128) -> impl Iterator<Item = Decision> {
        let slack = limit.saturating_sub(self.bound);
        let fix = |&(option, reduced): &(u32, i128)| match reduced > 0 {
            true => Decision::Ban(OptionId(option)),
            false => Decision::Take(OptionId(option)),
        };
        self.reduced.iter().filter(move |(_, reduced)| reduced.abs() > slack).map(fix)
    }
}

impl Program {
    /// The items that still constrain `root`, and that no other item implies.
    pub fn binding_items(model: &Model, root: &Propagator) -> impl Iterator<Item = u32> {
        (0..model.matrix.item_count() as u32).filter(|&item| {
            let has_cap = model.matrix.bounds[item as usize].max < root.size(item) + root.uses(item);
            root.size(item) > 0 && (root.need(item) > 0 || has_cap) && !model.implied[item as usize]
        })
    }

    /// A row for each of these items. Uses with a colour are left to cuts and to the domain.
    pub fn of_items(items: &[u32], root: &Propagator) -> Self {
        let matrix = root.matrix();
        let (mut rows, mut limits) = (vec![None; matrix.item_count()], Vec::new());
        for &item in items {
            let bounds = matrix.bounds[item as usize];
            rows[item as usize] = Some(limits.len() as u32);
            limits.push(Bounds::new(bounds.min, bounds.max.min(root.size(item) + root.uses(item))));
        }
        let mut columns = Lists::default();
        for (entries, option) in matrix.options.iter().zip(0..) {
            let entries: &[Entry] = if root.fate(option) == Fate::Dropped { &[] } else { entries };
            let plain = entries.iter().filter(|entry| entry.color == NO_COLOR);
            columns.push(plain.filter_map(|entry| rows[entry.item as usize]));
        }
        Self { columns, limits }
    }

    pub fn row_count(&self) -> usize {
        self.limits.len()
    }

    /// The same program with more rows after its own.
    pub fn with_cuts(&self, cuts: &[Cut]) -> Self {
        let rows = cuts.iter().zip(self.row_count() as u32..);
        let entries = rows.flat_map(|(cut, row)| cut.options.iter().map(move |&option| (option, row)));
        let added = Lists::grouped(self.columns.len(), entries);
        let columns =
            self.columns.iter().zip(added.iter()).map(|(own, more)| own.iter().chain(more).copied()).collect();
        let limits = self.limits.iter().copied().chain(cuts.iter().map(|cut| Bounds::new(0, cut.max))).collect();
        Self { columns, limits }
    }

    /// What the multipliers `duals` prove under `costs`. `options` must hold all that the domain has not dropped.
    pub fn prove<D: Copy + Into<S>, S: BoundSum>(
        &self,
        duals: &[D],
        costs: impl Fn(u32) -> i128,
        options: &[u32],
        domain: &Propagator,
        proof: &mut Proof,
    ) {
        let zero = S::default();
        let demand = |(&dual, limits): (&D, &Bounds)| {
            dual.into() * S::from(if dual.into() > zero { limits.min } else { limits.max })
        };
        let mut bound: S = duals.iter().zip(&self.limits).map(demand).sum();
        proof.reduced.clear();
        for &option in options.iter().filter(|&&option| domain.fate(option) != Fate::Dropped) {
            let paid: S = self.columns[option].iter().map(|&row| duals[row as usize].into()).sum();
            let reduced = S::from_fine(costs(option)) - paid;
            if domain.is_live(option) {
                bound = bound + reduced.min(zero);
                proof.reduced.push((option, reduced.round_to_zero()));
            } else {
                bound = bound + reduced;
            }
        }
        proof.bound = bound.round_up();
    }

    /// A first bound, in one pass: each row that needs options is worth the least share of an option's cost.
    pub fn quick_bound(&self, model: &Model, root: &Propagator) -> i128 {
        let cost = |option: u32| model.costs.fine(option);
        let options: Vec<u32> = root.kept().collect();
        let mut duals: Vec<i128> =
            self.limits.iter().map(|limits| if limits.min > 0 { i128::MAX } else { 0 }).collect();
        for &option in &options {
            let needy = self.columns[option].iter().filter(|&&row| self.limits[row as usize].min > 0).count();
            let share = cost(option).max(0) / needy.max(1) as i128;
            self.columns[option].iter().for_each(|&row| duals[row as usize] = duals[row as usize].min(share));
        }
        let mut proof = Proof::default();
        self.prove::<_, i128>(&duals, cost, &options, root, &mut proof);
        proof.bound
    }
}
