//! Counting by inclusion and exclusion, as a mean over choices of signs.
//!
//! Suppose that some exact items split the options into groups, so that a solution takes one option of each group. Give
//! every other item a variable, and write an option as the product of its variables. The count is then the coefficient
//! of the product of all variables in the product, over the groups, of the sum of each group's options.
//!
//! Multiply that polynomial by every variable once more, and take its mean over all ways to set the variables to 1 or
//! -1. Only the choices of options that use every item an odd number of times are left. If no choice has more uses than
//! there are variables, those are the solutions. This is Glynn's formula for a permanent, and Godfrey's for Langford
//! pairs. It needs next to no memory, and its time is known in advance.
//!
//! | File | Its job |
//! |---|---|
//! | `groups` | It finds the groups. |
//! | `polynomial` | It writes the polynomial, with as few variables as it can. |
//! | `walker` | It keeps the values of the factors while signs flip. |
//! | `block` | It multiplies the factors and adds the products, exactly and on vectors. |

mod block;
mod groups;
mod polynomial;
#[cfg(test)]
mod tests;
mod walker;

use std::sync::atomic::{AtomicU64, Ordering};

use ethnum::I256;
use fearless_simd::{Level, dispatch};
pub(crate) use groups::{fewest_variables, may_have_groups, search_ticks};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Zero;
pub(crate) use polynomial::Polynomial;
use walker::{Tables, Walker};

use crate::search::Effort;
use crate::threads::run_workers;

/// A block is all choices of signs for this many variables, the *low* ones. With fewer, flipping the others takes much
/// of the time, and with more the factors of `permanent-26` leave the first-level cache. Saved work counts in blocks.
const LOW_VARIABLES: u32 = 9;
const BLOCK: usize = 1 << LOW_VARIABLES;
/// The blocks that a thread takes at a time, some 10 µs of work.
const CHUNK: u64 = 64;

/// The sum of a polynomial over all choices of signs, while it is being added up.
pub(crate) struct SignSum {
    polynomial: Polynomial,
    tables: Tables,
    level: Level,
    workers: Vec<Worker>,
    /// How many blocks are finished, in the order of a Gray code, and the sum of the polynomial over them.
    finished: u64,
    sum: BigInt,
}

/// Aligned so that no two threads write to one cache line.
#[repr(align(128))]
struct Worker {
    walker: Walker,
    sum: BigInt,
    effort: Effort,
}

impl SignSum {
    /// Goes on after `finished` blocks whose sum is `sum`. Returns `None` if the tables would not fit in `memory`.
    pub fn new(polynomial: Polynomial, finished: u64, sum: BigInt, level: Level, memory: usize) -> Option<Self> {
        let tables = Tables::new(&polynomial, memory)?;
        Some(Self { polynomial, tables, level, workers: Vec::new(), finished, sum })
    }

    /// What [`new`](Self::new) needs to go on from here.
    pub fn position(&self) -> (&Polynomial, u64, &BigInt) {
        (&self.polynomial, self.finished, &self.sum)
    }

    pub fn blocks_left(&self) -> u64 {
        self.polynomial.blocks() - self.finished
    }

    pub fn ticks_left(&self) -> f64 {
        self.blocks_left() as f64 * self.polynomial.block_ticks() as f64
    }

    pub fn effort(&self) -> Effort {
        self.workers.iter().map(|worker| worker.effort).sum()
    }

    pub fn threads(&self) -> usize {
        self.workers.len()
    }

    /// Works for about `ticks` on each thread.
    pub fn run(&mut self, ticks: u64, threads: usize) {
        let Self { polynomial, tables, level, workers, .. } = self;
        while workers.len() < threads {
            workers.push(Worker { walker: Walker::new(tables), sum: BigInt::ZERO, effort: Effort::default() });
        }
        let (next, end, block_ticks) = (AtomicU64::new(self.finished), polynomial.blocks(), polynomial.block_ticks());
        // The ticks are pooled, so that all threads stop together, even if one has been held up.
        let (spent, ration) = (AtomicU64::new(0), ticks.max(1).saturating_mul(threads as u64));
        run_workers(&mut workers[..threads], |worker, _| {
            // Every chunk that is taken is finished, so the finished blocks are always the first of the code.
            while spent.load(Ordering::Relaxed) < ration {
                let first = next.fetch_add(CHUNK, Ordering::Relaxed);
                if first >= end {
                    break;
                }
                let blocks = first..end.min(first + CHUNK);
                let mut effort = Effort { ticks: 0, nodes: blocks.end - first };
                let sum: I256 = dispatch!(*level, simd => worker.walker.sum(simd, tables, blocks, &mut effort.ticks));
                effort.ticks += effort.nodes * block_ticks;
                worker.sum += BigInt::from_signed_bytes_le(&sum.to_le_bytes());
                worker.effort += effort;
                spent.fetch_add(effort.ticks, Ordering::Relaxed);
            }
        });
        self.finished = next.into_inner().min(end);
        workers.iter_mut().for_each(|worker| self.sum += std::mem::take(&mut worker.sum) << tables.halved_factors());
    }

    /// The number of solutions, once no block is left. Only saved work that was altered can give `None`.
    pub fn count(&self) -> Option<BigUint> {
        debug_assert_eq!(self.blocks_left(), 0);
        let (count, rest) = self.sum.to_biguint()?.div_rem(&self.polynomial.divisor());
        rest.is_zero().then_some(count)
    }
}
