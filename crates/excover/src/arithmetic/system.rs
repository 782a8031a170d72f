//! A problem as linear constraints, and the checks that decide whether some weights refute it.
//!
//! Whatever proposes weights may be wrong. Only the functions here say that there is no solution, and they add up
//! integers over all options.

use std::sync::Arc;

use crate::Bounds;
use crate::problem::matrix::Matrix;

/// The bounds of an item that constrains nothing.
pub(crate) const FREE: Bounds = Bounds::at_least(0);

/// About what it costs to add up the weight of an option, for each of its items.
pub(super) const TICKS_PER_ENTRY: u64 = 3;

/// The options that are still open, and how many of them each item takes.
#[derive(Clone, Debug)]
pub(crate) struct System {
    pub(super) matrix: Arc<Matrix>,
    pub(super) options: Vec<u32>,
    /// An item that has colours is [`FREE`], since any number of options may share it. So is an item that has
    /// amounts, whose bounds don't count options.
    pub(super) bounds: Vec<Bounds>,
    /// Whether a residue refutes it only if rounding can show that, as in a proof.
    pub(super) must_round: bool,
}

/// The two sides of a counting argument. No solution has `needed` above `available + excess`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Balance {
    /// The positive weights times their items' lower bounds.
    pub needed: i128,
    /// The negative weights, without their sign, times their items' upper bounds.
    pub available: i128,
    /// The weights of the options that weigh more than zero, added up, and the number of those options.
    pub excess: i128,
    pub heavy_options: usize,
}

impl Balance {
    /// What a solution may waste. There is no solution if this is negative.
    pub fn slack(self) -> i128 {
        self.available + self.excess - self.needed
    }
}

impl System {
    /// The system of all options of a matrix.
    pub fn whole(matrix: &Arc<Matrix>) -> Self {
        Self::new(matrix, (0..matrix.option_count() as u32).collect(), matrix.bounds.clone())
    }

    /// The system of some `options`, of which each item takes a number within its `bounds`.
    pub fn new(matrix: &Arc<Matrix>, options: Vec<u32>, mut bounds: Vec<Bounds>) -> Self {
        if matrix.bounds.contains(&Bounds::AT_MOST_ONCE) {
            bounds.iter_mut().zip(matrix.colored()).filter(|(_, colored)| *colored).for_each(|(own, _)| *own = FREE);
        }
        if matrix.has_amounts() {
            bounds.iter_mut().zip(matrix.weighted()).filter(|(_, weighted)| *weighted).for_each(|(own, _)| *own = FREE);
        }
        Self { matrix: matrix.clone(), options, bounds, must_round: false }
    }

    /// The same system, in which only those residues count that [can be rounded](Self::roundable_weights).
    pub fn with_roundable_residues(self) -> Self {
        Self { must_round: true, ..self }
    }

    /// How many of the options an item needs.
    pub fn need(&self, item: u32) -> u32 {
        self.bounds[item as usize].min
    }

    /// About what it costs to weigh all options once.
    pub fn pass_ticks(&self) -> u64 {
        TICKS_PER_ENTRY * self.matrix.size()
    }

    pub(super) fn weight_of(&self, option: u32, weights: &[i64]) -> i128 {
        self.matrix.items(option).map(|item| i128::from(weights[item as usize])).sum()
    }

    /// The balance of these weights, unless an item without an upper bound has a negative one.
    pub(super) fn balance(&self, weights: &[i64]) -> Option<Balance> {
        let mut balance = Balance::default();
        for (&weight, bounds) in weights.iter().zip(&self.bounds) {
            match i128::from(weight) {
                weight @ 0.. => balance.needed += weight * i128::from(bounds.min),
                _ if bounds.max == Bounds::UNLIMITED => return None,
                weight => balance.available -= weight * i128::from(bounds.max),
            }
        }
        for &option in &self.options {
            let weight = self.weight_of(option, weights);
            balance.excess += weight.max(0);
            balance.heavy_options += usize::from(weight > 0);
        }
        Some(balance)
    }

    /// Whether these weights show that more is needed than is available.
    pub(super) fn is_refuted_by_count(&self, weights: &[i64]) -> bool {
        self.balance(weights).is_some_and(|balance| balance.slack() < 0)
    }

    /// The system that is left if these weights leave no slack, and no option weighs more than zero. Every item with a
    /// weight is then at one of its bounds, and no option that weighs less than zero is taken.
    pub(super) fn tightened(&self, weights: &[i64]) -> Option<Self> {
        self.balance(weights).filter(|balance| balance.slack() == 0 && balance.excess == 0)?;
        let tighten = |(&bounds, &weight): (&Bounds, &i64)| match weight {
            0 => bounds,
            1.. => Bounds::exactly(bounds.min),
            _ => Bounds::exactly(bounds.max),
        };
        Some(Self {
            matrix: self.matrix.clone(),
            options: self.options.iter().copied().filter(|&option| self.weight_of(option, weights) == 0).collect(),
            bounds: self.bounds.iter().zip(weights).map(tighten).collect(),
            must_round: self.must_round,
        })
    }

    /// Whether every option weighs a multiple of `modulus`, and the items that a solution covers can't.
    pub(super) fn is_refuted_by_residue(&self, weights: &[i64], modulus: u16) -> bool {
        !self.can_total_be_multiple(weights, modulus)
            && self.are_options_multiples(weights, modulus)
            && (!self.must_round || self.roundable_weights(weights, modulus).is_some())
    }

    pub(super) fn are_options_multiples(&self, weights: &[i64], modulus: u16) -> bool {
        // A sum of small weights fits in 64 bits, where division is several times quicker.
        debug_assert!(weights.iter().all(|weight| weight.unsigned_abs() < u64::from(modulus)));
        self.options.iter().all(|&option| self.weight_of(option, weights) as i64 % i64::from(modulus) == 0)
    }

    /// The weight of all items, if each is covered as seldom as it may be.
    pub(super) fn least_total(&self, weights: &[i64]) -> i128 {
        weights.iter().zip(&self.bounds).map(|(&weight, bounds)| i128::from(weight) * i128::from(bounds.min)).sum()
    }

    /// Whether the items can be covered within their bounds so that their weights add up to a multiple of `modulus`.
    pub(super) fn can_total_be_multiple(&self, weights: &[i64], modulus: u16) -> bool {
        let least = self.least_total(weights).rem_euclid(modulus.into()) as usize;
        let modulus = usize::from(modulus);
        let (mut reached, mut is_reached) = (vec![least], vec![false; modulus]);
        is_reached[least] = true;
        for (&weight, bounds) in weights.iter().zip(&self.bounds).filter(|(_, bounds)| !bounds.is_tight()) {
            let step = weight.rem_euclid(modulus as i64) as usize;
            // Each further use of the item moves on the residues that the use before it has added.
            let mut latest = 0..reached.len();
            for _ in bounds.min..bounds.max {
                if step == 0 || latest.is_empty() || is_reached[0] {
                    break;
                }
                for place in latest.clone() {
                    let next = (reached[place] + step) % modulus;
                    if !std::mem::replace(&mut is_reached[next], true) {
                        reached.push(next);
                    }
                }
                latest = latest.end..reached.len();
            }
        }
        is_reached[0]
    }
}
