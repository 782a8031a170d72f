//! A problem as clauses. Variable `k` says whether option number `k` is chosen.
//!
//! Every further variable is a function of those, so the formula has exactly one model for each solution.

use std::collections::VecDeque;

use crate::Bounds;
use crate::problem::matrix::{Matrix, NO_COLOR};

/// Up to this many literals exclude each other pair by pair, which needs no new variable but a clause for each pair.
const PAIRWISE: usize = 6;
/// Longer lists are cut into groups of this size, each with a commander variable that stands for it.
const GROUP: usize = 4;
/// Counting in unary propagates best, but takes clauses in proportion to the count. Past this it is done in binary.
const LARGEST_UNARY: usize = 64;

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
    matrix.size() < 1 << 27
}

/// About how many literals the clauses will have.
#[cfg(feature = "sat")]
pub(crate) fn literals(matrix: &Matrix) -> u64 {
    let of_item = |(size, bounds): (u32, &Bounds)| {
        let (all, min, max) = (size as usize, size.min(bounds.min) as usize, size.min(bounds.max) as usize);
        let each = match reach(all, min, max).min(reach(all, all - max, all - min)) {
            _ if max <= 1 => 9,
            0 | 1 => 1,
            count @ ..=LARGEST_UNARY => 10 * count,
            _ => 64,
        };
        all as u64 * each as u64
    };
    matrix.sizes().into_iter().zip(&matrix.bounds).map(of_item).sum()
}

/// The highest count that must be told from the one below it, if from `min` to `max` of `all` literals are true.
fn reach(all: usize, min: usize, max: usize) -> usize {
    if max < all { max + 1 } else { min }
}

/// Gives `sink` the clauses of a matrix that [`fits`], and returns the number of variables.
pub(crate) fn encode(matrix: &Matrix, sink: impl FnMut(&[i32])) -> i32 {
    let mut encoder = Encoder { variables: matrix.option_count() as i32, sink };
    for (column, &bounds) in matrix.colored_columns().iter().zip(&matrix.bounds) {
        // All the options that agree on a colour count as one.
        let mut column: Vec<_> = column.iter().map(|&(option, color)| (color, variable(option))).collect();
        column.sort_unstable();
        let stand_in = |alike: &[(u32, i32)]| encoder.any(&alike.iter().map(|&(_, own)| own).collect::<Vec<_>>());
        let literals: Vec<i32> = column.chunk_by(|a, b| a.0 == b.0 && a.0 != NO_COLOR).map(stand_in).collect();
        encoder.between(literals, bounds);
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

    fn between(&mut self, mut literals: Vec<i32>, Bounds { min, max }: Bounds) {
        let (all, mut min, mut max) = (literals.len(), min as usize, literals.len().min(max as usize));
        if min > max {
            // Some readers refuse an empty clause.
            let contradiction = self.fresh();
            return [contradiction, -contradiction].into_iter().for_each(|literal| (self.sink)(&[literal]));
        }
        let reach = |min, max| reach(all, min, max);
        if max > 1 && reach(all - max, all - min) < reach(min, max) {
            literals.iter_mut().for_each(|literal| *literal = -*literal);
            (min, max) = (all - max, all - min);
        }
        if min == 1 {
            (self.sink)(&literals);
        }
        match max {
            0 => literals.iter().for_each(|&literal| (self.sink)(&[-literal])),
            1 => self.at_most_one(literals),
            _ if max == all && min <= 1 => {}
            _ if reach(min, max) <= LARGEST_UNARY => {
                let counts = self.unary_sum(&literals, reach(min, max));
                let enough = min.checked_sub(1).map(|at| counts[at]);
                let too_many = counts.get(max).map(|&count| -count);
                enough.into_iter().chain(too_many).for_each(|literal| (self.sink)(&[literal]));
            }
            _ => {
                let bits = self.binary_sum(literals);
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

    /// Bailleux and Boufkhad's totalizer: for each `k` below `reach`, a literal for "more than `k` are true".
    fn unary_sum(&mut self, literals: &[i32], reach: usize) -> Vec<i32> {
        if literals.len() == 1 {
            return literals.to_vec();
        }
        let (left, right) = literals.split_at(literals.len() / 2);
        let (left, right) = (self.unary_sum(left, reach), self.unary_sum(right, reach));
        let sum: Vec<i32> = (0..literals.len().min(reach)).map(|_| self.fresh()).collect();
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

    /// The bits of the number of true literals, lowest first, from full and half adders.
    fn binary_sum(&mut self, literals: Vec<i32>) -> Vec<i32> {
        let (mut bits, mut column) = (Vec::new(), VecDeque::from(literals));
        while !column.is_empty() {
            let mut carries = VecDeque::new();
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
            column = carries;
        }
        bits
    }

    /// The number with these bits is at most the one with the low bits of `limit`.
    fn at_most(&mut self, bits: &[i32], limit: usize) {
        let is_set = |at: usize| limit >> at & 1 == 1;
        for at in (0..bits.len()).filter(|&at| !is_set(at)) {
            self.clause((at..bits.len()).filter(|&other| other == at || is_set(other)).map(|other| -bits[other]));
        }
    }
}
