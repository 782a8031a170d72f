//! Taking states across one step.

use super::layout::CompiledStep;
use crate::bitset::{self, ones, words_for};

/// In an edge: the step takes none of its options.
pub(super) const SKIP: u32 = u32::MAX;

/// For each byte of a key that some option tests, and each value of that byte, the options that allow it.
#[derive(Clone, Debug, Default)]
pub(super) struct FitTables {
    bytes: Vec<usize>,
    sets: Vec<u64>,
}

impl FitTables {
    /// Builds the tables if there are enough `states` to pay for them and they fit in `bytes`. Returns the ticks taken.
    pub fn build(&mut self, code: &CompiledStep, words: usize, states: usize, bytes: usize) -> u64 {
        let (options, length) = (code.options.len(), words_for(code.options.len()));
        let byte_of = |option: usize, byte: usize| (code.forbids[option * words + byte / 8] >> (byte % 8 * 8)) as u8;
        self.bytes.clear();
        if options < 6 || states < 32 {
            return 0;
        }
        self.bytes.extend((0..8 * words).filter(|&byte| (0..options).any(|option| byte_of(option, byte) != 0)));
        let size = self.bytes.len() * 256 * length;
        if 2 * size > states * options || 8 * size > bytes {
            self.bytes.clear();
            return 0;
        }
        self.sets.resize(size, 0);
        for (&byte, table) in self.bytes.iter().zip(self.sets.chunks_mut(256 * length)) {
            bitset::fill_first(&mut table[..length], options);
            for bit in 0..8 {
                // The values with this as their top bit allow what the lower ones do, less what forbids the bit.
                let (lower, upper) = table.split_at_mut(length << bit);
                upper[..lower.len()].copy_from_slice(lower);
                let mut forbidding = vec![0; length];
                (0..options)
                    .filter(|&option| byte_of(option, byte) >> bit & 1 == 1)
                    .for_each(|option| bitset::insert(&mut forbidding, option));
                upper[..lower.len()].chunks_mut(length).for_each(|set| bitset::subtract(set, &forbidding));
            }
        }
        (2 * size + 16 * self.bytes.len() * options) as u64
    }
}

/// One step, and all that it writes to.
pub(super) struct Crossing<'a, F> {
    pub code: &'a CompiledStep,
    pub tables: &'a FitTables,
    /// It is called for each way across, with the new key and the option or `SKIP`.
    pub arrive: F,
    /// Space for a key, and for a set of options.
    pub key: &'a mut [u64],
    pub fitting: &'a mut [u64],
    /// The ways across that were tried, and the words looked at to find them.
    pub tries: u64,
    pub looks: u64,
}

impl<F: FnMut(&[u64], u32)> Crossing<'_, F> {
    /// Takes one state across in every way it can go. `K` is the length of a key, or 0.
    #[inline(always)]
    pub fn expand<const K: usize>(&mut self, key: &[u64]) {
        let (code, words) = (self.code, if K == 0 { key.len() } else { K });
        let overlaps =
            |mask: &[u64]| key[..words].iter().zip(&mask[..words]).fold(0, |any, (key, mask)| any | key & mask) != 0;
        self.key[..words].copy_from_slice(&key[..words]);
        self.finish::<K>(SKIP);
        if overlaps(&code.blocked) {
            return;
        }
        if self.tables.bytes.is_empty() {
            self.looks += (2 * code.forbids.len()) as u64;
            for (option, forbid) in code.forbids.chunks_exact(words).enumerate() {
                if !overlaps(forbid) {
                    self.take::<K>(option, key);
                }
            }
            return;
        }
        let length = self.fitting.len();
        self.looks += (self.tables.bytes.len() * (4 + length / 2) + length) as u64;
        self.fitting.fill(u64::MAX);
        for (place, &byte) in self.tables.bytes.iter().enumerate() {
            let value = usize::from((key[byte / 8] >> (byte % 8 * 8)) as u8);
            let allowed = &self.tables.sets[(256 * place + value) * length..][..length];
            self.fitting.iter_mut().zip(allowed).for_each(|(fitting, allowed)| *fitting &= allowed);
        }
        for index in 0..length {
            for option in ones(self.fitting[index], index) {
                self.take::<K>(option, key);
            }
        }
    }

    #[inline(always)]
    fn take<const K: usize>(&mut self, option: usize, key: &[u64]) {
        let words = if K == 0 { key.len() } else { K };
        for ((new, old), set) in self.key[..words].iter_mut().zip(key).zip(&self.code.sets[option * words..][..words]) {
            *new = old | set;
        }
        if !self.code.counters.is_empty() {
            for &(field, amount) in &self.code.raises[option as u32] {
                field.set(self.key, field.get(self.key) + u64::from(amount));
            }
        }
        self.finish::<K>(self.code.options[option]);
    }

    /// Hands on the key just made, unless it breaks a bound or no longer can keep one.
    #[inline(always)]
    fn finish<const K: usize>(&mut self, option: u32) {
        let words = if K == 0 { self.key.len() } else { K };
        let key = &mut self.key[..words];
        if key.iter().zip(&self.code.required[..words]).fold(0, |missing, (key, required)| missing | required & !key)
            != 0
        {
            return;
        }
        self.looks += 6 * self.code.counters.len() as u64;
        for counter in &self.code.counters {
            let value = counter.field.get(key);
            if value > counter.max || value + counter.later < counter.min {
                return;
            }
            // Once neither bound can be broken, the exact value no longer matters.
            if value > counter.min && value + counter.later <= counter.max {
                counter.field.set(key, counter.min);
            }
        }
        key.iter_mut().zip(&self.code.kept[..words]).for_each(|(key, kept)| *key &= kept);
        self.tries += 1;
        (self.arrive)(key, option);
    }
}
