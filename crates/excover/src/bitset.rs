//! Sets of small numbers, as slices of words.

#[inline(always)]
pub(crate) fn words_for(bits: usize) -> usize {
    bits.div_ceil(64)
}

#[inline(always)]
pub(crate) fn contains(set: &[u64], member: usize) -> bool {
    set[member / 64] >> (member % 64) & 1 == 1
}

#[inline(always)]
pub(crate) fn insert(set: &mut [u64], member: usize) {
    set[member / 64] |= 1 << (member % 64);
}

#[inline(always)]
pub(crate) fn remove(set: &mut [u64], member: usize) {
    set[member / 64] &= !(1 << (member % 64));
}

/// Makes `set` the numbers below `count`.
#[inline(always)]
pub(crate) fn fill_first(set: &mut [u64], count: usize) {
    for (index, word) in set.iter_mut().enumerate() {
        let ones = count.saturating_sub(64 * index);
        *word = if ones >= 64 { u64::MAX } else { (1 << ones) - 1 };
    }
}

#[inline(always)]
pub(crate) fn count(set: &[u64]) -> u32 {
    let mut count = 0;
    for word in set {
        count += word.count_ones();
    }
    count
}

#[inline(always)]
pub(crate) fn is_empty(set: &[u64]) -> bool {
    let mut any = 0;
    for word in set {
        any |= word;
    }
    any == 0
}

#[inline(always)]
pub(crate) fn subtract(set: &mut [u64], other: &[u64]) {
    for (word, other) in set.iter_mut().zip(other) {
        *word &= !other;
    }
}

/// Makes `result` the members of `set` that are not in `other`.
#[inline(always)]
pub(crate) fn difference(result: &mut [u64], set: &[u64], other: &[u64]) {
    for ((result, word), other) in result.iter_mut().zip(set).zip(other) {
        *result = word & !other;
    }
}

#[inline(always)]
pub(crate) fn unite(set: &mut [u64], other: &[u64]) {
    for (word, other) in set.iter_mut().zip(other) {
        *word |= other;
    }
}

/// The members of one word of a set, ascending.
#[derive(Clone, Copy)]
pub(crate) struct Ones {
    rest: u64,
    base: usize,
}

#[inline(always)]
pub(crate) fn ones(word: u64, index: usize) -> Ones {
    Ones { rest: word, base: 64 * index }
}

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        (self.rest != 0).then(|| {
            let member = self.base + self.rest.trailing_zeros() as usize;
            self.rest &= self.rest - 1;
            member
        })
    }
}

/// The members of a set, ascending.
pub(crate) fn members(set: &[u64]) -> impl Iterator<Item = usize> + Clone {
    set.iter().enumerate().flat_map(|(index, &word)| ones(word, index))
}
