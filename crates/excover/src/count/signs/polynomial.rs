//! The polynomial whose mean over all signs gives the count.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::LOW_VARIABLES;
use super::block::{self, MOST_BITS};
use super::groups::{Groups, Items, members};
use crate::problem::matrix::Matrix;

/// More variables would take a year of one thread.
const MOST_VARIABLES: u32 = 54;
/// This many variables are chosen to be cheap to flip. They make 15 of every 16 flips.
const FAST_VARIABLES: usize = 4;

/// A product of factors, each of which is a sum of products of variables. Saved work stores it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Polynomial {
    /// At least the low variables of a block. A variable that is in no factor doesn't change the mean.
    pub variables: u32,
    /// Each product has a bit for each of its variables.
    pub factors: Vec<Vec<u64>>,
    /// The mean is the count times the factorial of this number.
    uncovered: u32,
}

impl Polynomial {
    /// The polynomial for a problem, or the reason why it has none. Adds its work to `ticks`.
    pub fn of(matrix: &Matrix, ticks: &mut u64) -> Result<Self, &'static str> {
        let unsuited = "this method needs a problem like a matching: at most 128 items, no colours, no bound \
                        above 1, and exact items that split the options into groups";
        let Groups { variables, mut options, uncovered } = Groups::find(matrix, ticks).ok_or(unsuited)?;
        options.push(vec![variables]);
        let Some(free) = free_variables(&options) else {
            return Ok(Self { variables: LOW_VARIABLES, factors: vec![Vec::new()], uncovered: 0 });
        };
        let too_large = "there are too many choices of signs";
        if free.count_ones() > MOST_VARIABLES {
            return Err(too_large);
        }
        let mut bit_of = [0u64; Items::BITS as usize];
        let order = flipping_order(&options[..options.len() - 1], free);
        order.iter().enumerate().for_each(|(place, &item)| bit_of[item] = 1 << place);
        let renamed = |&option: &Items| members(option).map(|item| bit_of[item]).sum();
        let factors = options.iter().map(|group| group.iter().map(renamed).collect()).collect();
        let polynomial = Self { variables: free.count_ones().max(LOW_VARIABLES), factors, uncovered };
        if polynomial.is_valid() { Ok(polynomial) } else { Err(too_large) }
    }

    /// Whether it keeps within the limits that the kernel relies on.
    pub fn is_valid(&self) -> bool {
        let bits = self.largest_values().map(|value| value.next_power_of_two().ilog2());
        (LOW_VARIABLES..=MOST_VARIABLES).contains(&self.variables)
            && self.factors.len() <= 2 * Items::BITS as usize
            && self.uncovered <= Items::BITS
            && self.factors.iter().flatten().all(|product| product >> self.variables == 0)
            && self.factors.iter().all(|factor| factor.len() <= i16::MAX as usize)
            && bits.sum::<u32>() <= MOST_BITS
    }

    /// For each factor, the largest absolute value that the kernel sees.
    pub(super) fn largest_values(&self) -> impl Iterator<Item = usize> {
        self.factors.iter().map(|factor| if is_halved(factor) { factor.len() / 2 } else { factor.len() })
    }

    pub fn blocks(&self) -> u64 {
        1 << (self.variables - LOW_VARIABLES)
    }

    pub fn block_ticks(&self) -> u64 {
        block::ticks(self.factors.len(), block::packs(self.largest_values()).len())
    }

    /// The sum over all signs is the count times this number.
    pub(super) fn divisor(&self) -> BigUint {
        (1..=self.uncovered).fold(BigUint::from(1u64 << self.variables), |product, factor| product * factor)
    }
}

/// A sum of an even number of signs is even. The kernel works with half of it, so that more factors fit in a lane.
pub(super) fn is_halved(factor: &[u64]) -> bool {
    factor.len().is_multiple_of(2)
}

/// The variables that must take both signs, or `None` if the mean is zero.
///
/// Take the options as vectors over GF(2). A set of flips that is orthogonal to all differences between options of one
/// group changes at most the sign of each factor. If that changes the sign of the product, the terms cancel in pairs.
/// Otherwise the set changes nothing, so one of its variables can stay 1. What remains are the pivots of the differences.
fn free_variables(groups: &[Vec<Items>]) -> Option<Items> {
    let (mut pivots, mut rows): (Items, _) = (0, [0; Items::BITS as usize]);
    // No row has another row's pivot.
    let reduced = |vector: Items, pivots: Items, rows: &[Items]| {
        members(vector & pivots).fold(vector, |rest, pivot| rest ^ rows[pivot])
    };
    let mut first_options = 0;
    for group in groups {
        let first = *group.first()?;
        first_options ^= first;
        for option in group {
            let row = reduced(option ^ first, pivots, &rows);
            let Some(pivot) = members(row).next() else { continue };
            members(pivots).for_each(|other| rows[other] ^= row * (rows[other] >> pivot & 1));
            rows[pivot] = row;
            pivots |= 1 << pivot;
        }
    }
    (reduced(first_options, pivots, &rows) == 0).then_some(pivots)
}

/// The low variables, and then the others from the most often flipped to the least.
///
/// A flip costs a pass over a block for each option that the variable shares with a low one. So the fast variables are
/// chosen to have few neighbours between them, and the low ones to be the neighbours of few fast ones.
fn flipping_order(groups: &[Vec<Items>], free: Items) -> Vec<usize> {
    let mut neighbors = [0; Items::BITS as usize];
    for &option in groups.iter().flatten() {
        members(option & free).for_each(|item| neighbors[item] |= option & free & !(1 << item));
    }
    let mut left = free;
    let mut take_least = |cost: &dyn Fn(usize) -> u32| {
        let least = members(left).min_by_key(|&item| cost(item))?;
        left &= !(1 << least);
        Some(least)
    };
    let (mut fast, mut reached) = (Vec::new(), 0);
    while fast.len() < FAST_VARIABLES
        && let Some(item) = take_least(&|item| (reached | neighbors[item]).count_ones())
    {
        reached |= neighbors[item];
        fast.push(item);
    }
    let flips_met = |item: usize| fast.iter().fold(0, |flips, &own| 2 * flips + (neighbors[own] >> item & 1) as u32);
    let mut order: Vec<usize> = (0..LOW_VARIABLES).map_while(|_| take_least(&flips_met)).collect();
    order.extend(fast);
    order.extend(members(left));
    order
}
