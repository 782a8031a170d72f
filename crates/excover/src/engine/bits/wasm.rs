//! The vector operations of `isa` for WebAssembly's 128-bit vectors.
//!
//! A module either is built with them or is not, so there is nothing to detect, and this stands in for [`Portable`].
//! Modules are built for size, which leaves loops rolled; so the four quarters of a block are written out.

use std::arch::wasm32::*;

use super::isa::{Isa, LANE_BITS, Lanes, Portable, Tiles};
use super::words::ones;

#[derive(Clone, Copy, Debug)]
pub(super) struct Simd128;

/// An array of `$body` for each `$quarter` from 0 to 3.
macro_rules! quarters {
    ($quarter:ident => $body:expr) => {
        quarters!($quarter => $body; 0 1 2 3)
    };
    ($quarter:ident => $body:expr; $($index:literal)*) => {
        [$({
            let $quarter: usize = $index;
            $body
        }),*]
    };
}

#[inline(always)]
fn load(lanes: &Lanes, quarter: usize) -> v128 {
    u64x2(lanes.0[2 * quarter], lanes.0[2 * quarter + 1])
}

/// The lanes in which a comparison held.
#[inline(always)]
fn mask([a, b, c, d]: [v128; 4]) -> u8 {
    i16x8_bitmask(i16x8_narrow_i32x4(i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d)))
}

impl Isa for Simd128 {
    const SCARCE_COUNTS: bool = false;

    #[inline(always)]
    fn call<R>(self, work: impl FnOnce() -> R) -> R {
        Portable.call(work)
    }

    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        Portable.extract(word, mask)
    }

    #[inline(always)]
    fn count<'a>(self, tiles: impl Tiles<'a>, spoken_for: &Lanes, counts: &mut Lanes) {
        // Each half of a word has a sum of its own.
        let mut sums = [u64x2_splat(0); 4];
        for (tile, live) in tiles {
            sums = quarters!(quarter => {
                let bytes = u8x16_popcnt(v128_and(load(tile, quarter), u64x2_splat(live)));
                u32x4_add(sums[quarter], u32x4_extadd_pairwise_u16x8(u16x8_extadd_pairwise_u8x16(bytes)))
            });
        }
        let _ = quarters!(quarter => {
            let total = u64x2_shr(u64x2_add(sums[quarter], u64x2_shl(sums[quarter], 32)), 32);
            let left = u64x2_sub(total, load(spoken_for, quarter));
            counts.0[2 * quarter] = u64x2_extract_lane::<0>(left);
            counts.0[2 * quarter + 1] = u64x2_extract_lane::<1>(left);
        });
    }

    #[inline(always)]
    fn at_most(self, counts: &Lanes, limit: u64) -> u8 {
        mask(quarters!(quarter => i64x2_le(load(counts, quarter), u64x2_splat(limit))))
    }

    #[inline(always)]
    fn scarce<'a>(self, tiles: impl Tiles<'a>, _: &mut Lanes) -> (u8, u8) {
        let zero = u64x2_splat(0);
        let (mut once, mut twice) = ([zero; 4], [zero; 4]);
        for (tile, live) in tiles {
            let words = quarters!(quarter => v128_and(load(tile, quarter), u64x2_splat(live)));
            twice = quarters!(quarter => v128_or(twice[quarter], v128_and(once[quarter], words[quarter])));
            once = quarters!(quarter => v128_or(once[quarter], words[quarter]));
        }
        let few = quarters!(quarter => {
            let without_lowest = v128_and(once[quarter], u64x2_sub(once[quarter], u64x2_splat(1)));
            u64x2_eq(v128_or(twice[quarter], without_lowest), zero)
        });
        (mask(quarters!(quarter => u64x2_eq(once[quarter], zero))), mask(few))
    }

    /// There is no quick 64-bit product or minimum, so only the open lanes are looked at.
    #[inline(always)]
    fn least<'a>(self, blocks: impl Iterator<Item = (&'a Lanes, &'a Lanes, u8)>) -> u64 {
        let mut least = u64::MAX;
        for (block, (counts, weights, open)) in blocks.enumerate() {
            for lane in ones(open.into(), 0) {
                let score = counts.0[lane % 8].wrapping_mul(weights.0[lane % 8]);
                least = least.min(score << LANE_BITS | (8 * block + lane) as u64);
            }
        }
        least
    }
}
