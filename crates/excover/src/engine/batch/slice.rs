//! One bit of each node of a round, and the way from nodes to such bits.

use fearless_simd::{Simd, SimdBase, u64x8};

use crate::bitset::ones;
use crate::vectors::unrolled;

pub(super) const WORDS: usize = 8;
/// The nodes of a round.
pub(crate) const SLOTS: usize = 64 * WORDS;

/// A slice in registers.
pub(super) type Vector<S> = u64x8<S>;

/// A bit for each slot: that of slot `WORDS * bit + word`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub(super) struct Slice(pub [u64; WORDS]);

impl Slice {
    /// The slots below `count`.
    pub fn first(count: usize) -> Self {
        let bits = |word: usize| (count + WORDS - 1 - word) / WORDS;
        Self(std::array::from_fn(|word| ((1u128 << bits(word)) - 1) as u64))
    }

    #[inline(always)]
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(place, &word)| ones(word, 0).map(move |bit| WORDS * bit + place))
    }

    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S) -> Vector<S> {
        Vector::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, vector: Vector<S>) {
        vector.store_array(&mut self.0);
    }
}

/// `one` in the slots of `mask`, and `other` in the rest.
#[inline(always)]
pub(super) fn select<S: Simd>(mask: Vector<S>, one: Vector<S>, other: Vector<S>) -> Vector<S> {
    other ^ (one ^ other) & mask
}

/// The sum of three bits in each slot: its low bit, and the carry.
#[inline(always)]
pub(super) fn add<S: Simd>(one: Vector<S>, two: Vector<S>, three: Vector<S>) -> (Vector<S>, Vector<S>) {
    let half = one ^ two;
    (half ^ three, one & two | half & three)
}

/// Turns one word of each slot into a slice for each of its bits.
#[inline(always)]
pub(super) fn transpose<S: Simd>(simd: S, words: &[u64; SLOTS], slices: &mut [Slice; 64]) {
    // Each word of a slice is a row of a 64 by 64 matrix of its own. Ever smaller blocks swap across the diagonal.
    let rows = words.as_chunks::<WORDS>().0;
    for first in 0..16 {
        let mut four = [Vector::splat(simd, 0); 4];
        unrolled!(place in [0, 1, 2, 3] => four[place] = Vector::load_array_ref(simd, &rows[first + 16 * place]));
        swap_blocks::<S, 16>(four, slices, first);
    }
    for group in 0..16 {
        swap_in_place::<S, 4>(simd, slices, group / 4 * 16 + group % 4);
    }
    for group in 0..16 {
        swap_in_place::<S, 1>(simd, slices, 4 * group);
    }
}

#[inline(always)]
fn swap_in_place<S: Simd, const SIZE: usize>(simd: S, slices: &mut [Slice; 64], first: usize) {
    let mut four = [Vector::splat(simd, 0); 4];
    unrolled!(place in [0, 1, 2, 3] => four[place] = slices[first + place * SIZE].get(simd));
    swap_blocks::<S, SIZE>(four, slices, first);
}

/// Swaps blocks of `2 * SIZE` bits and then of `SIZE` among four rows, and writes them `SIZE` apart from `first` on.
#[inline(always)]
fn swap_blocks<S: Simd, const SIZE: usize>(mut rows: [Vector<S>; 4], slices: &mut [Slice; 64], first: usize) {
    unrolled!((upper, lower, size) in [(0, 2, 2 * SIZE), (1, 3, 2 * SIZE), (0, 1, SIZE), (2, 3, SIZE)] => {
        let differ = (rows[upper] >> size as u32 ^ rows[lower]) & (u64::MAX / ((1 << size) + 1));
        rows[upper] ^= differ << size as u32;
        rows[lower] ^= differ;
    });
    unrolled!(place in [0, 1, 2, 3] => slices[first + place * SIZE].set(rows[place]));
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use rand::Rng;

    use super::*;

    #[test]
    fn a_transposed_bit_is_found_at_its_slot() {
        let rng = &mut crate::testing::rng(1);
        let (words, mut slices) = (std::array::from_fn(|_| rng.random()), [Slice::default(); 64]);
        dispatch!(Level::new(), simd => transpose(simd, &words, &mut slices));
        for (slot, word) in words.iter().enumerate() {
            let read = |slice: &Slice| slice.0[slot % WORDS] >> (slot / WORDS) & 1;
            assert_eq!(slices.iter().rev().fold(0, |bits, slice| bits << 1 | read(slice)), *word);
            assert_eq!((read(&Slice::first(slot)), read(&Slice::first(slot + 1))), (0, 1));
        }
    }
}
