//! Small sets: of digits or places in a word, and of cells in a few.

use std::ops::{BitAnd, BitOr, Sub};

use super::MAX_SIZE;

/// The positions of the set bits, ascending.
pub(crate) fn bits(set: impl Into<u64>) -> impl Iterator<Item = usize> + Clone {
    let mut set = set.into();
    std::iter::from_fn(move || {
        let bit = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        bit
    })
}

/// The position of the lowest set bit.
pub(crate) fn lowest(set: u32) -> usize {
    set.trailing_zeros() as usize
}

/// How many bits are set.
pub(crate) fn count(set: u32) -> usize {
    set.count_ones() as usize
}

/// Calls `visit(chosen, union)` for each choice of `wanted` of the `eligible` indices whose `masks`, together with
/// `union`, have at most `most` bits.
pub(crate) fn each_small_union(
    masks: &[u32],
    eligible: u32,
    wanted: usize,
    most: usize,
    (chosen, union): (u32, u32),
    visit: &mut dyn FnMut(u32, u32),
) {
    if wanted == 0 {
        return visit(chosen, union);
    }
    let mut rest = eligible;
    while count(rest) >= wanted {
        let index = lowest(rest);
        rest &= rest - 1;
        if count(union | masks[index]) <= most {
            each_small_union(masks, rest, wanted - 1, most, (chosen | 1 << index, union | masks[index]), visit);
        }
    }
}

const WORDS: usize = (MAX_SIZE * MAX_SIZE).div_ceil(64);

/// A set of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CellSet([u64; WORDS]);

impl CellSet {
    pub const EVERY: Self = Self([u64::MAX; WORDS]);

    pub fn insert(&mut self, cell: usize) {
        self.0[cell / 64] |= 1 << (cell % 64);
    }

    pub fn remove(&mut self, cell: usize) {
        self.0[cell / 64] &= !(1 << (cell % 64));
    }

    pub fn contains(&self, cell: usize) -> bool {
        self.0[cell / 64] >> (cell % 64) & 1 != 0
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..WORDS).flat_map(move |word| bits(self.0[word]).map(move |bit| word * 64 + bit))
    }
}

impl FromIterator<usize> for CellSet {
    fn from_iter<I: IntoIterator<Item = usize>>(cells: I) -> Self {
        let mut set = Self::default();
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}

impl BitAnd for CellSet {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for CellSet {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Sub for CellSet {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}
