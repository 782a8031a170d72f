//! The linear relaxation, and the bounds that it proves.
//!
//! A row says that a sum over the chosen options lies between two limits. Any multipliers for the rows
//! give a Lagrangian lower bound, and here it is added up in integers. So floating-point errors in the simplex method,
//! which only proposes multipliers, can weaken a bound but never make it wrong.

mod row;

use std::ops::{Add, Mul, Sub};
use std::sync::Arc;

use row::divisor;
pub(crate) use row::{Cut, CutOrigin, Multipliers, Row, Term};

use super::model::Model;
use crate::Bounds;
use crate::problem::matrix::{Entry, Lists, NO_COLOR};
use crate::reduce::{Fate, Propagator, Restriction};

/// A cost or dual value in fine units times `WIDE_PER_FINE`. It holds any sum of costs, with fractions to spare.
pub(crate) type Wide = ethnum::I256;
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

    fn to_wide(self) -> Wide;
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

    fn to_wide(self) -> Wide {
        Wide::from_fine(self)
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

    fn to_wide(self) -> Wide {
        self
    }
}

/// Its rows are those of some items, then the cuts that it always keeps, and then the others.
#[derive(Default)]
pub(super) struct Program {
    items: Arc<Vec<u32>>,
    /// For each option, the rows of its items.
    columns: Arc<Lists<u32>>,
    /// The amount of each entry of `columns`. It is empty if all are 1.
    amounts: Arc<Vec<i32>>,
    cuts: Vec<Arc<Cut>>,
    lasting_rows: usize,
    /// For each row, the least and the most that its sum may be.
    pub limits: Vec<[i64; 2]>,
    /// For each row, a power of two near its coefficients, by which the simplex method divides it. It is empty if there
    /// are no amounts.
    pub divisors: Vec<i32>,
    /// About the memory that it does not share with the program that it was made from.
    pub own_bytes: usize,
    /// Whether its proofs keep their multipliers.
    pub is_certified: bool,
}

/// A lower bound on the solutions of a domain, in fine units, and how it rises when an option is decided.
#[derive(Clone, Default)]
pub(super) struct ProvedBound {
    pub bound: i128,
    /// The live options. Taking one adds its reduced cost if that is positive, and banning it takes away a negative
    /// one.
    pub reduced: Vec<(u32, i128)>,
    /// The ranges of those options, in the same order. It is empty if no option has repeats.
    ranges: Vec<[u32; 2]>,
    /// They are kept only if the program is certified.
    pub multipliers: Multipliers,
}

impl ProvedBound {
    /// The restrictions that all solutions of a fine cost up to `limit` agree with.
    pub fn fixings(&self, limit: i128) -> impl Iterator<Item = Restriction> {
        let slack = limit.saturating_sub(self.bound);
        let fix = move |(place, &(option, reduced)): (usize, &(u32, i128))| {
            let (range, size) = (self.ranges.get(place), reduced.abs());
            if range.map_or(size, |&[least, most]| size.saturating_mul((most - least).into())) <= slack {
                return None;
            }
            // How far the count may be from the end of its range that the reduced cost favours.
            let ([least, most], steps) =
                (*range.unwrap_or(&[0, 1]), if size > slack || slack < 0 { 0 } else { (slack / size) as u32 });
            Some(match reduced > 0 {
                true => Restriction { option, least, most: least + steps },
                false => Restriction { option, least: most - steps, most },
            })
        };
        self.reduced.iter().enumerate().filter_map(fix)
    }
}

impl Program {
    /// The items that still constrain `root`, and that no other item implies.
    pub fn binding_items(model: &Model, root: &Propagator) -> impl Iterator<Item = u32> {
        (0..model.matrix.item_count() as u32).filter(|&item| {
            root.size(item) > 0 && (root.need(item) > 0 || root.is_capped(item)) && !model.implied[item as usize]
        })
    }

    /// A row for each of these items, and these cuts for good. An item's row leaves out the uses with a colour.
    pub fn new(items: Vec<u32>, cuts: Vec<Cut>, root: &Propagator) -> Self {
        let matrix = root.matrix();
        let (mut rows, mut limits) = (vec![None; matrix.item_count()], Vec::new());
        for &item in &items {
            let bounds = matrix.bounds[item as usize];
            rows[item as usize] = Some(limits.len() as u32);
            limits.push([
                bounds.min.into(),
                if root.is_capped(item) { bounds.max.into() } else { root.most_uses(item) as i64 },
            ]);
        }
        let (mut columns, mut amounts) = (Lists::default(), Vec::new());
        for (entries, option) in matrix.options.iter().zip(0..) {
            let entries: &[Entry] = if root.fate(option) == Fate::Dropped { &[] } else { entries };
            let plain = entries.iter().filter(|entry| entry.color() == NO_COLOR);
            columns.push(plain.clone().filter_map(|entry| rows[entry.item as usize]));
            if root.has_amounts() {
                amounts.extend(
                    plain.filter(|entry| rows[entry.item as usize].is_some()).map(|entry| entry.amount() as i32),
                );
            }
        }
        limits.extend(cuts.iter().map(|cut| cut.limits));
        let mut divisors = Vec::new();
        if root.has_amounts() {
            divisors.extend(items.iter().map(|&item| divisor(root.amounts(item).map(|(_, amount)| amount))));
            divisors.extend(cuts.iter().map(Cut::divisor));
        }
        let cuts = cuts.into_iter().map(Arc::new).collect();
        Self {
            items: items.into(),
            columns: columns.into(),
            amounts: amounts.into(),
            cuts,
            lasting_rows: limits.len(),
            limits,
            divisors,
            own_bytes: 0,
            is_certified: false,
        }
    }

    pub fn row_count(&self) -> usize {
        self.limits.len()
    }

    /// What the simplex method divides a row by.
    pub fn divisor(&self, row: usize) -> i32 {
        self.divisors.get(row).copied().unwrap_or(1)
    }

    pub fn option_count(&self) -> usize {
        self.columns.len()
    }

    pub fn item_rows(&self, option: u32) -> &[u32] {
        &self.columns[option]
    }

    /// The rows of an option's items, with its amounts there.
    #[inline]
    pub fn item_terms(&self, option: u32) -> impl Iterator<Item = Term> {
        let times = |place: u32| self.amounts.get(place as usize).copied().unwrap_or(1);
        self.columns[option]
            .iter()
            .zip(self.columns.span(option))
            .map(move |(&index, place)| Term { index, times: times(place) })
    }

    /// Whether an option is repeated and has just one row, as the units that a soft bound is missed by are. Its count
    /// follows from those of the other options.
    pub fn is_slack(&self, option: u32, domain: &Propagator) -> bool {
        domain.range(option)[1] > 1 && self.item_rows(option).len() == 1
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

    /// A row, unless this limit of it only says that each option is taken as often as the domain allows.
    pub fn binding_row(&self, row: u32, is_upper: bool, domain: &Propagator) -> Option<Row> {
        let Some(&item) = self.items.get(row as usize) else {
            let cut = &self.cuts[row as usize - self.items.len()];
            return (is_upper || matches!(cut.origin, CutOrigin::ColorEquation)).then(|| Row::Cut(cut.clone()));
        };
        let (bounds, most) = (domain.matrix().bounds[item as usize], self.limits[row as usize][1]);
        let is_binding =
            if is_upper { bounds.max != Bounds::UNLIMITED && most == i64::from(bounds.max) } else { bounds.min > 0 };
        is_binding.then_some(Row::Item(item))
    }

    /// Visits the terms of a row. Some may be of options that the domain has dropped.
    pub fn for_each_term(&self, row: u32, domain: &Propagator, visit: impl FnMut(Term)) {
        match self.items.get(row as usize) {
            Some(&item) => {
                domain.all_amounts(item).map(|(index, amount)| Term { index, times: amount as i32 }).for_each(visit)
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
        let mut divisors = Vec::new();
        if !self.divisors.is_empty() {
            divisors
                .extend(self.divisors[..self.items.len()].iter().copied().chain(cuts.iter().map(|cut| cut.divisor())));
        }
        Self {
            divisors,
            items: self.items.clone(),
            columns: self.columns.clone(),
            amounts: self.amounts.clone(),
            cuts,
            limits,
            own_bytes,
            ..*self
        }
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
            let by_items: S = match self.amounts.is_empty() {
                true => self.columns[option].iter().map(|&row| duals[row as usize].into()).sum(),
                false => self
                    .item_terms(option)
                    .map(|term| duals[term.index as usize].into() * S::from(term.times.into()))
                    .sum(),
            };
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
        proof: &mut ProvedBound,
    ) {
        let zero = S::default();
        let demand = |(&dual, limits): (&D, &[i64; 2])| dual.into() * S::from(limits[usize::from(dual.into() <= zero)]);
        let mut bound: S = duals.iter().zip(&self.limits).map(demand).sum();
        proof.reduced.clear();
        proof.ranges.clear();
        let (mut count, has_repeats) = (0, domain.has_repeats());
        payments.for_each(|(option, paid)| {
            let reduced = S::from_fine(costs(option)) - paid;
            if has_repeats {
                let range = domain.range(option);
                bound = bound + reduced * S::from(range[usize::from(reduced < zero)].into());
                if domain.is_live(option) {
                    proof.reduced.push((option, reduced.round_to_zero()));
                    proof.ranges.push(range);
                }
            } else if domain.is_live(option) {
                bound = bound + reduced.min(zero);
                proof.reduced.push((option, reduced.round_to_zero()));
            } else {
                bound = bound + reduced;
            }
            count += 1;
        });
        debug_assert_eq!(count, domain.kept_count(), "a bound that overlooks an option could be too high");
        proof.bound = bound.round_up();
        if self.is_certified {
            let used = (0..).zip(duals).map(|(row, &dual)| (row, dual.into())).filter(|&(_, dual)| dual != zero);
            let multiplier =
                |(row, dual): (u32, S)| Some((self.binding_row(row, dual < zero, domain)?, dual.to_wide()));
            proof.multipliers = used.filter_map(multiplier).collect();
        }
    }

    /// A first bound, in one pass: each row that needs options is worth the least share of an option's cost.
    pub fn quick_proof(&self, model: &Model, root: &Propagator) -> ProvedBound {
        let is_needy = |row: usize| row < self.items.len() && self.limits[row][0] > 0;
        let mut shares: Vec<f64> =
            (0..self.row_count()).map(|row| if is_needy(row) { f64::MAX } else { 0.0 }).collect();
        for option in root.kept() {
            let needy: i64 = self
                .item_terms(option)
                .filter(|term| is_needy(term.index as usize))
                .map(|term| i64::from(term.times))
                .sum();
            let share = model.costs.rounded(option).max(0.0) / needy.max(1) as f64;
            self.columns[option].iter().for_each(|&row| shares[row as usize] = shares[row as usize].min(share));
        }
        let (duals, mut proof): (Vec<i128>, _) =
            (shares.into_iter().map(|share| share as i128).collect(), ProvedBound::default());
        self.prove::<_, i128>(&duals, |option| model.costs.fine(option), self.payments(&duals, root), root, &mut proof);
        proof
    }
}
