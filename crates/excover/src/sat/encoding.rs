//! A problem as clauses. Variable `k` says whether option number `k` is chosen.
//!
//! Every further variable is a function of those, so the formula has exactly one model for each solution.

use std::collections::VecDeque;

use crate::Bounds;
use crate::problem::matrix::{Entry, Lists, Matrix, NO_COLOR};

/// Up to this many literals exclude each other pair by pair, which needs no new variable but a clause for each pair.
const PAIRWISE: usize = 6;
/// Longer lists are cut into groups of this size, each with a commander variable that stands for it.
const GROUP: usize = 4;
/// Counting in unary propagates best, but takes clauses in proportion to the count. Past this it is done in binary.
const LARGEST_UNARY: u64 = 64;

/// A literal, and how many times it counts if it is true.
type Term = (i32, u64);

struct Encoder<F> {
    variables: i32,
    sink: F,
}

/// The variable of an option.
pub(crate) fn variable(option: u32) -> i32 {
    option as i32 + 1
}

/// Whether the variables are sure to fit in an `i32`.
pub(crate) fn fits(matrix: &Matrix) -> bool {
    let digits = |entry: &Entry| u64::from(entry.amount().ilog2());
    matrix.size() + matrix.options.values().iter().map(digits).sum::<u64>() < 1 << 27
}

/// About how many literals the clauses will have.
#[cfg(feature = "sat")]
pub(crate) fn literals(matrix: &Matrix) -> u64 {
    let of_item = |((size, all), bounds): ((u32, u64), &Bounds)| {
        let (min, max) = (all.min(bounds.min.into()), most(all, *bounds));
        let each = match reach(all, min, max).min(reach(all, all - max, all - min)) {
            _ if max <= 1 => 9,
            0 | 1 => 1,
            count @ ..=LARGEST_UNARY => 10 * count * all.div_ceil(size.into()).min(count),
            _ => 64 * u64::from(1 + (all / u64::from(size)).ilog2()),
        };
        u64::from(size) * each
    };
    matrix.sizes().into_iter().zip(matrix.supplies()).zip(&matrix.bounds).map(of_item).sum()
}

/// The most that an item may be covered by options that add up to `all`.
fn most(all: u64, bounds: Bounds) -> u64 {
    if bounds.max == Bounds::UNLIMITED { all } else { all.min(bounds.max.into()) }
}

/// The highest count that must be told from the one below it, if from `min` to `max` of `all` are to be true.
fn reach(all: u64, min: u64, max: u64) -> u64 {
    if max < all { max + 1 } else { min }
}

/// Gives `sink` the clauses of a matrix that [`fits`], and returns the number of variables.
pub(crate) fn encode(matrix: &Matrix, sink: impl FnMut(&[i32])) -> i32 {
    let mut encoder = Encoder { variables: matrix.option_count() as i32, sink };
    let uses = matrix.entries().map(|(option, entry)| (entry.item, (entry.color(), variable(option), entry.amount())));
    for (column, &bounds) in Lists::grouped(matrix.item_count(), uses).iter().zip(&matrix.bounds) {
        // All the options that agree on a colour count as one.
        let mut column = column.to_vec();
        column.sort_unstable();
        let stand_in = |alike: &[(u32, i32, u32)]| {
            (encoder.any(&alike.iter().map(|used| used.1).collect::<Vec<_>>()), u64::from(alike[0].2))
        };
        let terms: Vec<Term> = column.chunk_by(|a, b| a.0 == b.0 && a.0 != NO_COLOR).map(stand_in).collect();
        encoder.between(terms, bounds);
    }
    encoder.variables
}

impl<F: FnMut(&[i32])> Encoder<F> {
    fn clause(&mut self, literals: impl IntoIterator<Item = i32>) {
        (self.sink)(&literals.into_iter().collect::<Vec<_>>());
    }

    fn fresh(&mut self) -> i32 {
        self.variables += 1;
        self.variables
    }

    /// A literal that is true if any of these is.
    fn any(&mut self, literals: &[i32]) -> i32 {
        if let [only] = literals {
            return *only;
        }
        let any = self.fresh();
        literals.iter().for_each(|&literal| (self.sink)(&[-literal, any]));
        self.clause(literals.iter().copied().chain([-any]));
        any
    }

    fn between(&mut self, mut terms: Vec<Term>, bounds: Bounds) {
        let all = terms.iter().map(|term| term.1).sum();
        let (mut min, mut max) = (u64::from(bounds.min), most(all, bounds));
        if min > max {
            // Some readers refuse an empty clause.
            let contradiction = self.fresh();
            return [contradiction, -contradiction].into_iter().for_each(|literal| (self.sink)(&[literal]));
        }
        let reach = |min, max| reach(all, min, max);
        if max > 1 && reach(all - max, all - min) < reach(min, max) {
            terms.iter_mut().for_each(|term| term.0 = -term.0);
            (min, max) = (all - max, all - min);
        }
        if min == 1 {
            self.clause(terms.iter().map(|term| term.0));
        }
        terms.iter().filter(|term| term.1 > max).for_each(|term| (self.sink)(&[-term.0]));
        match max {
            0 => {}
            1 => self.at_most_one(terms.iter().map(|term| term.0).collect()),
            _ if max == all && min <= 1 => {}
            _ if reach(min, max) <= LARGEST_UNARY => {
                let counts = self.unary_sum(&terms, reach(min, max) as usize);
                let enough = min.checked_sub(1).map(|at| counts[at as usize]);
                let too_many = (max < all).then(|| -counts[max as usize]);
                enough.into_iter().chain(too_many).for_each(|literal| (self.sink)(&[literal]));
            }
            _ => {
                let bits = self.binary_sum(&terms, all);
                self.at_most(&bits, max);
                // The complement of a sum that is at least `min` is at most the complement of `min`.
                self.at_most(&bits.iter().map(|bit| -bit).collect::<Vec<_>>(), !min);
            }
        }
    }

    /// Klieber and Kwon's commander encoding.
    fn at_most_one(&mut self, mut literals: Vec<i32>) {
        while literals.len() > PAIRWISE {
            literals.chunks(GROUP).for_each(|group| self.pairwise(group));
            literals = literals.chunks(GROUP).map(|group| self.any(group)).collect();
        }
        self.pairwise(&literals);
    }

    fn pairwise(&mut self, literals: &[i32]) {
        for (place, &first) in literals.iter().enumerate() {
            literals[..place].iter().for_each(|&second| (self.sink)(&[-first, -second]));
        }
    }

    /// Bailleux and Boufkhad's totalizer: for each `k` below `reach`, a literal for "the sum is more than `k`".
    fn unary_sum(&mut self, terms: &[Term], reach: usize) -> Vec<i32> {
        if let &[(literal, amount)] = terms {
            return vec![literal; amount.min(reach as u64) as usize];
        }
        let (left, right) = terms.split_at(terms.len() / 2);
        let (left, right) = (self.unary_sum(left, reach), self.unary_sum(right, reach));
        let sum: Vec<i32> = (0..reach.min(left.len() + right.len())).map(|_| self.fresh()).collect();
        let fewer = |counts: &[i32], than: usize| than.checked_sub(1).map(|at| -counts[at]);
        for (a, b) in (0..=left.len()).flat_map(|a| (0..=right.len()).map(move |b| (a, b))) {
            if (1..=sum.len()).contains(&(a + b)) {
                self.clause([fewer(&left, a), fewer(&right, b), Some(sum[a + b - 1])].into_iter().flatten());
            }
            if a + b < sum.len() {
                self.clause([left.get(a), right.get(b), Some(&-sum[a + b])].into_iter().flatten().copied());
            }
        }
        sum
    }

    /// The bits of a sum that is at most `all`, lowest first, from full and half adders.
    fn binary_sum(&mut self, terms: &[Term], all: u64) -> Vec<i32> {
        let (mut bits, mut carries) = (Vec::new(), VecDeque::new());
        while !carries.is_empty() || bits.len() <= all.ilog2() as usize {
            let mut column = std::mem::take(&mut carries);
            column.extend(terms.iter().filter(|term| term.1 >> bits.len() & 1 == 1).map(|term| term.0));
            if column.is_empty() {
                let zero = self.fresh();
                self.clause([-zero]);
                column.push_back(zero);
            }
            while column.len() > 1 {
                let inputs: Vec<i32> = column.drain(..column.len().min(3)).collect();
                let outputs = [self.fresh(), self.fresh()];
                // Each row of the adder's truth table implies the bits of its number of ones.
                let literal =
                    |variable: i32, bits: u32, at: u32| if bits >> at & 1 == 1 { variable } else { -variable };
                for values in 0..1u32 << inputs.len() {
                    let differs = inputs.iter().zip(0..).map(|(&input, at)| -literal(input, values, at));
                    for (output, at) in outputs.into_iter().zip(0..) {
                        self.clause(differs.clone().chain([literal(output, values.count_ones(), at)]));
                    }
                }
                column.push_back(outputs[0]);
                carries.push_back(outputs[1]);
            }
            bits.push(column[0]);
        }
        bits
    }

    /// The number with these bits is at most the one with the low bits of `limit`.
    fn at_most(&mut self, bits: &[i32], limit: u64) {
        let is_set = |at: usize| limit >> at & 1 == 1;
        for at in (0..bits.len()).filter(|&at| !is_set(at)) {
            self.clause((at..bits.len()).filter(|&other| other == at || is_set(other)).map(|other| -bits[other]));
        }
    }
}
