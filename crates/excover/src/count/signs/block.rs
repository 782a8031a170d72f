//! The exact sum, over a block, of the product of the factors.
//!
//! Factors are multiplied in 16 bits for as long as they can't overflow, which gives a *pack*. Four packs make an exact
//! 64-bit word. The words are multiplied and added twice: modulo 2^64, and in floating point. The second sum is provably
//! within 2^62 of the truth, so exactly one integer near it has the residue of the first. That proof needs products of at
//! most [`LARGE`]. The few that are larger are left out of both sums, and multiplied in 256 bits.

use std::ops::Range;

use ethnum::I256;
use fearless_simd::prelude::*;

use super::{BLOCK, CHUNK};
use crate::vectors::unrolled;

/// No product may exceed 2 to this power, so that the sum over a chunk fits in 256 bits.
pub(super) const MOST_BITS: u32 = 254 - (CHUNK * BLOCK as u64).ilog2();
/// Any two neighbouring packs have 15 bits between them, so a product has at most 9 words. It is rounded fewer than 2^10
/// times on its way into the sum of 2^9 products, each time by at most 2^-53 of that sum's bound. With products of up to
/// 2^96, the error is below 2^(96 + 9 + 10 - 53).
const LARGE: f64 = (1u128 << 96) as f64;
/// Measured on a nearly complete matching of 32 rows, where such products take half of the time.
const TICKS_PER_LARGE_WORD: u64 = 15;
/// The vectors of a pack that are multiplied side by side. Every level has registers for this many.
const TILE: usize = 8;

/// A value for each choice of the low signs. Bit `k` of a lane's number is set if low variable `k` is -1.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Row(pub [i16; BLOCK]);

impl Row {
    /// The vector that begins at lane `start`.
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, start: usize) -> S::i16s {
        S::i16s::from_slice(simd, &self.0.as_slice()[start..start + S::i16s::LEN])
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, vector: S::i16s, start: usize) {
        vector.store_slice(&mut self.0.as_mut_slice()[start..start + S::i16s::LEN]);
    }
}

/// What a block costs, as measured with AVX-512 on permanents, transversals and Langford pairs.
pub(super) fn ticks(factors: usize, packs: usize) -> u64 {
    (120 + 6 * factors + 180 * packs.div_ceil(4)) as u64
}

/// Divides the factors, which have these largest absolute values, into packs.
pub(super) fn packs(largest_values: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    let (mut packs, mut room): (Vec<Range<usize>>, _) = (Vec::new(), 0);
    for (factor, largest) in largest_values.map(|value| value.max(1)).enumerate() {
        match packs.last_mut() {
            Some(pack) if largest <= room => pack.end += 1,
            _ => {
                packs.push(factor..factor + 1);
                room = i16::MAX as usize;
            }
        }
        room /= largest;
    }
    packs
}

/// Rows for the products of so many packs. Those that fill up the last word stay 1.
pub(super) fn room_for(packs: usize) -> Vec<[Row; 4]> {
    vec![std::array::from_fn(|_| Row([1; BLOCK])); packs.div_ceil(4).max(1)]
}

/// Writes the product of each pack's factors to its row of `products`.
#[inline(always)]
pub(super) fn multiply_packs<S: Simd>(
    simd: S,
    packs: &[Range<usize>],
    rows: &[Row],
    offsets: &[i16],
    products: &mut [Row],
) {
    let lanes = S::i16s::LEN;
    for (pack, product) in packs.iter().zip(products) {
        let (first, first_offset) = (&rows[pack.start], offsets[pack.start]);
        let (rows, offsets) = (&rows[pack.start + 1..pack.end], &offsets[pack.start + 1..pack.end]);
        for start in (0..BLOCK / (TILE * lanes)).map(|tile| tile * TILE * lanes) {
            let mut tile = [S::i16s::splat(simd, first_offset); TILE];
            unrolled!(at in [0, 1, 2, 3, 4, 5, 6, 7] => tile[at] += first.load(simd, start + at * lanes));
            for (row, &offset) in rows.iter().zip(offsets) {
                unrolled!(at in [0, 1, 2, 3, 4, 5, 6, 7] => tile[at] *= row.load(simd, start + at * lanes) + offset);
            }
            unrolled!(at in [0, 1, 2, 3, 4, 5, 6, 7] => product.store::<S>(tile[at], start + at * lanes));
        }
    }
}

/// The exact products of four packs, in order, for one vector of their lanes.
#[inline(always)]
fn word<S: Simd>(simd: S, [a, b, c, d]: &[Row; 4], start: usize) -> [S::i64s; 4] {
    let left = a.load(simd, start).widening_mul(b.load(simd, start));
    let right = c.load(simd, start).widening_mul(d.load(simd, start));
    let (front, back) = (left.0.widening_mul(right.0), left.1.widening_mul(right.1));
    [front.0, front.1, back.0, back.1]
}

/// Adds the product of all packs in every lane to `sum`. Adds the cost of large products to `ticks`.
#[inline(always)]
pub(super) fn add_products<S: Simd>(simd: S, words: &[[Row; 4]], sum: &mut I256, ticks: &mut u64) {
    let (no_residue, no_estimate) = (S::i64s::splat(simd, 0), S::f64s::splat(simd, 0.0));
    let (mut residue, mut estimate) = (no_residue, no_estimate);
    let mut large_lanes = [0u64; BLOCK / 64];
    let mut has_large = false;
    let (first_word, other_words) = (&words[0], &words[1..]);
    for start in (0..BLOCK / S::i16s::LEN).map(|vector| vector * S::i16s::LEN) {
        let mut residues = word(simd, first_word, start);
        let mut estimates = [no_estimate; 4];
        unrolled!(part in [0, 1, 2, 3] => estimates[part] = residues[part].to_float());
        for packs in other_words {
            let word = word(simd, packs, start);
            unrolled!(part in [0, 1, 2, 3] => {
                residues[part] *= word[part];
                estimates[part] *= word[part].to_float::<S::f64s>();
            });
        }
        let largest = estimates[0].abs().max(estimates[1].abs()).max(estimates[2].abs().max(estimates[3].abs()));
        if largest.simd_gt(LARGE).any_true() {
            has_large = true;
            unrolled!(part in [0, 1, 2, 3] => {
                let is_large = estimates[part].abs().simd_gt(LARGE);
                residues[part] = is_large.select(no_residue, residues[part]);
                estimates[part] = is_large.select(no_estimate, estimates[part]);
                large_lanes[start / 64] |= is_large.to_bitmask() << (start % 64 + part * S::f64s::LEN);
            });
        }
        residue += (residues[0] + residues[1]) + (residues[2] + residues[3]);
        estimate += (estimates[0] + estimates[1]) + (estimates[2] + estimates[3]);
    }
    // The estimate is cut to a multiple of 2^48, which a processor converts in one step. That adds little to its error.
    let near = i128::from((estimate.reduce_sum() / (1u64 << 48) as f64) as i64) << 48;
    *sum += I256::new(near + i128::from(residue.reduce_sum().wrapping_sub(near as i64)));
    if has_large {
        add_large_products(words, large_lanes, sum, ticks);
    }
}

#[inline(never)]
fn add_large_products(words: &[[Row; 4]], lanes: [u64; BLOCK / 64], sum: &mut I256, ticks: &mut u64) {
    for (bits, first) in lanes.into_iter().zip((0..).step_by(64)) {
        for lane in super::groups::members(bits.into()).map(|bit| first + bit) {
            let word = |packs: &[Row; 4]| packs.iter().map(|pack| i64::from(pack.0[lane])).product::<i64>();
            *sum += words.iter().fold(I256::ONE, |product, packs| product.wrapping_mul(word(packs).into()));
            *ticks += TICKS_PER_LARGE_WORD * words.len() as u64;
        }
    }
}
