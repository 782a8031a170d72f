//! The values of the factors on a block, kept up to date while the high variables flip.
//!
//! A factor's value is a row, with a lane for each choice of the low signs, plus an offset for all lanes. The products
//! of a factor that have the same high variables form a *term*. A flip negates the terms that have the variable, which
//! changes only the offset if a term has no low variable.

use std::ops::Range;

use ethnum::I256;
use fearless_simd::prelude::*;

use super::block::{self, Row};
use super::polynomial::{Polynomial, is_halved};
use super::{BLOCK, LOW_VARIABLES};
use crate::problem::matrix::Lists;

#[derive(Clone, Copy, Default)]
struct Term {
    /// Its high variables.
    high: u64,
    factor: u16,
    /// What it adds to the factor when its sign turns from 1 to -1: this number, times its pattern if it has one.
    change: i16,
    pattern: u32,
}

impl Term {
    /// What it has added in the flip that led to the `negative` variables.
    #[inline(always)]
    fn change(self, negative: u64) -> i16 {
        if (self.high & negative).count_ones() % 2 == 1 { self.change } else { self.change.wrapping_neg() }
    }
}

/// What all threads share.
pub(super) struct Tables {
    /// The factors while all high variables are 1.
    first_rows: Vec<Row>,
    /// The different sums of products of low variables that terms have.
    patterns: Vec<Row>,
    /// For each high variable, its terms without a low variable, and those with one.
    offset_terms: Lists<Term>,
    row_terms: Lists<Term>,
    packs: Vec<Range<usize>>,
    halved_factors: usize,
}

/// The sum of these products on a block, while all high variables are 1.
fn evaluate(products: &[u64]) -> Row {
    let mut row = Row([0; BLOCK]);
    products.iter().for_each(|&product| row.0[product as usize % BLOCK] += 1);
    // This is the Walsh-Hadamard transform.
    for half in (0..LOW_VARIABLES).map(|variable| 1 << variable) {
        for pair in row.0.chunks_exact_mut(2 * half) {
            let (positive, negative) = pair.split_at_mut(half);
            positive.iter_mut().zip(negative).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
        }
    }
    row
}

impl Tables {
    /// Returns `None` if the patterns would not fit in `memory`.
    pub fn new(polynomial: &Polynomial, memory: usize) -> Option<Self> {
        debug_assert!(polynomial.is_valid());
        let (mut first_rows, mut patterns) = (Vec::new(), Vec::new());
        let mut numbers = rustc_hash::FxHashMap::default();
        let (mut offset_terms, mut row_terms) = (Vec::new(), Vec::new());
        for (products, factor) in polynomial.factors.iter().zip(0..) {
            let shift = u32::from(is_halved(products));
            first_rows.push(Row(evaluate(products).0.map(|value| value >> shift)));
            let mut products = products.clone();
            products.sort_unstable();
            for same in products.chunk_by(|a, b| a >> LOW_VARIABLES == b >> LOW_VARIABLES) {
                let mut term = Term { high: same[0] >> LOW_VARIABLES, factor, change: -2 >> shift, pattern: 0 };
                let low: Vec<u64> = same.iter().map(|product| product % BLOCK as u64).collect();
                if low.iter().all(|&product| product == 0) {
                    term.change = term.change.wrapping_mul(same.len() as i16);
                    offset_terms.push(term);
                } else if term.high != 0 {
                    term.pattern = *numbers.entry(low).or_insert_with(|| {
                        patterns.push(evaluate(same));
                        patterns.len() as u32 - 1
                    });
                    row_terms.push(term);
                }
                if patterns.len() > memory / size_of::<Row>() / 2 {
                    return None;
                }
            }
        }
        let by_variable = |terms: &[Term]| {
            let of = |variable| terms.iter().copied().filter(move |term| term.high >> variable & 1 == 1);
            (0..polynomial.variables - LOW_VARIABLES).map(of).collect()
        };
        Some(Self {
            first_rows,
            patterns,
            offset_terms: by_variable(&offset_terms),
            row_terms: by_variable(&row_terms),
            packs: block::packs(polynomial.largest_values()),
            halved_factors: polynomial.factors.iter().filter(|factor| is_halved(factor)).count(),
        })
    }

    pub fn halved_factors(&self) -> usize {
        self.halved_factors
    }
}

/// Where one thread stands. Rows and offsets may wrap around, but the sum of the two is the factor's value.
pub(super) struct Walker {
    /// The high variables that are -1.
    negative: u64,
    rows: Vec<Row>,
    offsets: Vec<i16>,
    products: Vec<[Row; 4]>,
}

impl Walker {
    pub fn new(tables: &Tables) -> Self {
        let rows = tables.first_rows.clone();
        // The spare room keeps another thread's offsets out of the same cache line.
        let offsets = vec![0; rows.len() + 64];
        Self { negative: 0, rows, offsets, products: block::room_for(tables.packs.len()) }
    }

    /// The sum of the product of the halved factors over some blocks. Adds the cost of very large products to `ticks`.
    #[inline(always)]
    pub fn sum<S: Simd>(&mut self, simd: S, tables: &Tables, blocks: Range<u64>, ticks: &mut u64) -> I256 {
        let mut sum = I256::ZERO;
        for block in blocks {
            // Neighbours in the Gray code differ in one sign.
            let wanted = block ^ (block >> 1);
            while self.negative != wanted {
                self.flip(simd, tables, (self.negative ^ wanted).trailing_zeros());
            }
            block::multiply_packs(simd, &tables.packs, &self.rows, &self.offsets, self.products.as_flattened_mut());
            block::add_products(simd, &self.products, &mut sum, ticks);
        }
        sum
    }

    #[inline(always)]
    fn flip<S: Simd>(&mut self, simd: S, tables: &Tables, variable: u32) {
        self.negative ^= 1 << variable;
        let negative = self.negative;
        for term in &tables.offset_terms[variable] {
            let offset = &mut self.offsets[term.factor as usize];
            *offset = offset.wrapping_add(term.change(negative));
        }
        for term in &tables.row_terms[variable] {
            let change = S::i16s::splat(simd, term.change(negative));
            let (row, pattern) = (&mut self.rows[term.factor as usize].0, &tables.patterns[term.pattern as usize].0);
            for (row, pattern) in row.chunks_exact_mut(S::i16s::LEN).zip(pattern.chunks_exact(S::i16s::LEN)) {
                (S::i16s::from_slice(simd, row) + S::i16s::from_slice(simd, pattern) * change).store_slice(row);
            }
        }
    }
}
