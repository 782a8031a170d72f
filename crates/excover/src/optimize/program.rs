//! The linear relaxation, and the bounds that it proves.
//!
//! A row says that a sum over the chosen options lies between two limits. Any multipliers for the rows
//! give a Lagrangian lower bound, and here it is added up in integers. So floating-point errors in the simplex method,
//! which only proposes multipliers, can weaken a bound but never make it wrong.

use std::ops::{Add, Mul, Sub};
use std::sync::Arc;

use super::model::Model;
use crate::problem::matrix::{Entry, Lists, NO_COLOR};
use crate::reduce::{Fate, Propagator};
use crate::{Decision, OptionId};

/// A cost or dual value in fine units times `WIDE_PER_FINE`. It holds any sum of costs, with fractions to spare.
pub(super) type Wide = ethnum::I256;
const WIDE_BITS: u32 = 40;
pub(super) const WIDE_PER_FINE: f64 = (1u64 << WIDE_BITS) as f64;

/// An integer that a bound is added up in: fine units in an `i128`, which is quicker, or [`Wide`].
pub(super) trait BoundSum:
    Copy + Ord + Default + From<i64> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + std::iter::Sum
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

/// A coefficient, with its option in a row, or its row in a column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Term {
    pub index: u32,
    pub times: i32,
}

impl Term {
    pub fn once(index: u32) -> Self {
        Self { index, times: 1 }
    }
}

/// A row that is not an item's: in every solution, the coefficients of the chosen options add up to within the limits.
#[derive(Debug)]
pub(super) struct Cut {
    pub terms: Vec<Term>,
    pub limits: [i64; 2],
}

impl Cut {
    pub fn at_most(terms: Vec<Term>, most: i64) -> Self {
        let least: i64 = terms.iter().map(|term| i64::from(term.times.min(0))).sum();
        Self { terms, limits: [least.min(most), most] }
    }

    pub fn of_clique(options: &[u32]) -> Self {
        Self::at_most(options.iter().copied().map(Term::once).collect(), 1)
    }
}

/// Its rows are those of some items, then the cuts that it always keeps, and then the others.
#[derive(Default)]
pub(super) struct Program {
    items: Arc<Vec<u32>>,
    /// For each option, the rows of its items.
    columns: Arc<Lists<u32>>,
    cuts: Vec<Arc<Cut>>,
    lasting_rows: usize,
    /// For each row, the least and the most that its sum may be.
    pub limits: Vec<[i64; 2]>,
    /// About the memory that it does not share with the program that it was made from.
    pub own_bytes: usize,
}

/// A lower bound on the solutions of a domain, in fine units, and how it rises when an option is decided.
#[derive(Clone, Default)]
pub(super) struct Proof {
    pub bound: i128,
    /// The live options. Taking one adds its reduced cost if that is positive, and banning it takes away a negative
    /// one.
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

    /// A row for each of these items, and these cuts for good. An item's row leaves out the uses with a colour.
    pub fn new(items: Vec<u32>, cuts: Vec<Cut>, root: &Propagator) -> Self {
        let matrix = root.matrix();
        let (mut rows, mut limits) = (vec![None; matrix.item_count()], Vec::new());
        for &item in &items {
            let bounds = matrix.bounds[item as usize];
            rows[item as usize] = Some(limits.len() as u32);
            limits.push([bounds.min, bounds.max.min(root.size(item) + root.uses(item))].map(i64::from));
        }
        let mut columns = Lists::default();
        for (entries, option) in matrix.options.iter().zip(0..) {
            let entries: &[Entry] = if root.fate(option) == Fate::Dropped { &[] } else { entries };
            let plain = entries.iter().filter(|entry| entry.color() == NO_COLOR);
            columns.push(plain.filter_map(|entry| rows[entry.item as usize]));
        }
        limits.extend(cuts.iter().map(|cut| cut.limits));
        let cuts = cuts.into_iter().map(Arc::new).collect();
        Self { items: items.into(), columns: columns.into(), cuts, lasting_rows: limits.len(), limits, own_bytes: 0 }
    }

    pub fn row_count(&self) -> usize {
        self.limits.len()
    }

    pub fn option_count(&self) -> usize {
        self.columns.len()
    }

    pub fn item_rows(&self, option: u32) -> &[u32] {
        &self.columns[option]
    }

    /// The cuts, each with its row.
    pub fn cuts(&self) -> impl Iterator<Item = (u32, &Cut)> {
        (self.items.len() as u32..).zip(self.cuts.iter().map(|cut| &**cut))
    }

    /// Whether a row was added against a relaxed solution, and so may be removed again.
    pub fn is_cut(&self, row: u32) -> bool {
        row as usize >= self.lasting_rows
    }

    pub fn added_cuts(&self) -> usize {
        self.row_count() - self.lasting_rows
    }

    /// Visits the terms of a row. Some may be of options that the domain has dropped.
    pub fn for_each_term(&self, row: u32, domain: &Propagator, visit: impl FnMut(Term)) {
        match self.items.get(row as usize) {
            Some(&item) => {
                let plain = domain.whole_column(item).iter().filter(|&&(_, color)| color == NO_COLOR);
                plain.map(|&(option, _)| Term::once(option)).for_each(visit);
            }
            None => self.cuts[row as usize - self.items.len()].terms.iter().copied().for_each(visit),
        }
    }

    /// The program of the rows that stay, with more cuts after them.
    pub fn with_cuts(&self, stays: &[bool], added: Vec<Cut>) -> Self {
        debug_assert!(!stays[..self.lasting_rows].contains(&false), "only added cuts are removed");
        let own_bytes =
            24 * self.row_count() + added.iter().map(|cut| 100 + size_of_val(&cut.terms[..])).sum::<usize>();
        let kept = self.cuts.iter().zip(&stays[self.items.len()..]).filter(|(_, stays)| **stays);
        let cuts: Vec<Arc<Cut>> = kept.map(|(cut, _)| cut.clone()).chain(added.into_iter().map(Arc::new)).collect();
        let limits = self.limits[..self.items.len()].iter().copied().chain(cuts.iter().map(|cut| cut.limits)).collect();
        Self { items: self.items.clone(), columns: self.columns.clone(), cuts, limits, own_bytes, ..*self }
    }

    /// Every option that the domain has not dropped, with the sum of the `duals` of its rows.
    pub fn payments<'a, D: Copy + Into<S>, S: BoundSum + 'a>(
        &'a self,
        duals: &'a [D],
        domain: &'a Propagator,
    ) -> impl Iterator<Item = (u32, S)> {
        let mut by_cuts = Vec::new();
        for (row, cut) in self.cuts().filter(|&(row, _)| duals[row as usize].into() != S::default()) {
            by_cuts.resize(self.option_count(), S::default());
            for term in &cut.terms {
                let own = &mut by_cuts[term.index as usize];
                *own = *own + duals[row as usize].into() * S::from(term.times.into());
            }
        }
        domain.kept().map(move |option| {
            let by_items: S = self.columns[option].iter().map(|&row| duals[row as usize].into()).sum();
            (option, by_items + by_cuts.get(option as usize).copied().unwrap_or_default())
        })
    }

    /// What the multipliers `duals` prove under `costs`. The `payments` must be of all options that the domain has not
    /// dropped.
    pub fn prove<D: Copy + Into<S>, S: BoundSum>(
        &self,
        duals: &[D],
        costs: impl Fn(u32) -> i128,
        payments: impl Iterator<Item = (u32, S)>,
        domain: &Propagator,
        proof: &mut Proof,
    ) {
        let zero = S::default();
        let demand = |(&dual, limits): (&D, &[i64; 2])| dual.into() * S::from(limits[usize::from(dual.into() <= zero)]);
        let mut bound: S = duals.iter().zip(&self.limits).map(demand).sum();
        proof.reduced.clear();
        let mut count = 0;
        payments.for_each(|(option, paid)| {
            let reduced = S::from_fine(costs(option)) - paid;
            if domain.is_live(option) {
                bound = bound + reduced.min(zero);
                proof.reduced.push((option, reduced.round_to_zero()));
            } else {
                bound = bound + reduced;
            }
            count += 1;
        });
        debug_assert_eq!(count, domain.kept_count(), "a bound that overlooks an option could be too high");
        proof.bound = bound.round_up();
    }

    /// A first bound, in one pass: each row that needs options is worth the least share of an option's cost.
    pub fn quick_proof(&self, model: &Model, root: &Propagator) -> Proof {
        let is_needy = |row: usize| row < self.items.len() && self.limits[row][0] > 0;
        let mut shares: Vec<f64> =
            (0..self.row_count()).map(|row| if is_needy(row) { f64::MAX } else { 0.0 }).collect();
        for option in root.kept() {
            let needy = self.columns[option].iter().filter(|&&row| is_needy(row as usize)).count();
            let share = model.costs.rounded(option).max(0.0) / needy.max(1) as f64;
            self.columns[option].iter().for_each(|&row| shares[row as usize] = shares[row as usize].min(share));
        }
        let (duals, mut proof): (Vec<i128>, _) =
            (shares.into_iter().map(|share| share as i128).collect(), Proof::default());
        self.prove::<_, i128>(&duals, |option| model.costs.fine(option), self.payments(&duals, root), root, &mut proof);
        proof
    }
}
