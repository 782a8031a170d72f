//! The rows of a relaxation that are not those of items, and names for rows that outlast a program.

use std::sync::Arc;

use super::Wide;
use crate::reduce::Propagator;

/// A coefficient, with its option in a row, or its row in a column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term {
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
pub(crate) struct Cut {
    pub terms: Vec<Term>,
    pub limits: [i64; 2],
    /// For a proof: why it holds, and the depth of the node that made it.
    pub origin: CutOrigin,
    pub depth: u32,
}

#[derive(Debug)]
pub(crate) enum CutOrigin {
    /// Its options conflict with each other.
    Clique,
    /// Two exact items give the same colour.
    ColorEquation,
    /// It is half of the sum of these rows, each with whether its upper limit is meant. They are listed only for a proof.
    Halving(Vec<(Row, bool)>),
    /// It comes from the amounts of one item. No proof has these.
    Knapsack,
}

impl CutOrigin {
    /// The rows that the cut is derived from.
    pub fn rows(&self) -> &[(Row, bool)] {
        if let Self::Halving(rows) = self { rows } else { &[] }
    }
}

/// A row, whichever program has it.
#[derive(Clone, Debug)]
pub(crate) enum Row {
    Item(u32),
    Cut(Arc<Cut>),
}

/// Rows with their multipliers. A positive one is for the lower limit, and a negative one for the upper.
pub(crate) type Multipliers = Arc<[(Row, Wide)]>;

impl Cut {
    /// Its lower limit is the least that the domain allows.
    pub fn at_most(terms: Vec<Term>, most: i64, origin: CutOrigin, domain: &Propagator) -> Self {
        let lowest =
            |term: &Term| i64::from(term.times) * i64::from(domain.range(term.index)[usize::from(term.times < 0)]);
        let least: i64 = terms.iter().map(lowest).sum();
        Self { terms, limits: [least.min(most), most], origin, depth: 0 }
    }

    pub(super) fn divisor(&self) -> i32 {
        divisor(self.terms.iter().map(|term| term.times.unsigned_abs()))
    }

    /// The rule that at most one of these options is taken more often than it already is.
    pub fn of_clique(options: &[u32], domain: &Propagator) -> Self {
        let taken: i64 = options.iter().map(|&option| i64::from(domain.range(option)[0])).sum();
        Self::at_most(options.iter().copied().map(Term::once).collect(), taken + 1, CutOrigin::Clique, domain)
    }
}

/// A power of two near the geometric mean of the smallest and the largest of these coefficients.
pub(super) fn divisor(coefficients: impl Iterator<Item = u32> + Clone) -> i32 {
    let bits = |size: Option<u32>| size.map_or(0, u32::ilog2);
    1 << ((bits(coefficients.clone().min()) + bits(coefficients.max())) / 2)
}
