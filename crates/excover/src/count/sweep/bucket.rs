//! Taking a few thousand states across several steps, within the processor's cache.
//!
//! Whether an option fits a state, and whether a key is new, are branches that the processor can't predict. The loops here
//! have neither: they write each result in any case, and move on in their output only if it was wanted. For that the hash
//! table does not probe. Two keys that collide in it may each be stored twice, and a later step merges what they lead to.

use std::ops::Range;

use super::layout::CompiledStep;
use super::step::{Crossing, FitTables};
use crate::bitset::words_for;
use crate::count::hash;
use crate::count::layer::{Layer, differ};
use crate::search::Effort;

/// With more options than this in a step, looking up those that fit a state is quicker than testing them all.
const FEW_OPTIONS: usize = 16;
/// With fewer slots for each key, more merges are missed. With more, the table leaves the cache.
const SLOTS_PER_KEY: usize = 8;
const TICKS_PER_TEST: u64 = 3;
const TICKS_PER_LOOKED_UP_TRY: u64 = 20;
const TICKS_PER_TRY: u64 = 10;
/// The extra cost of a try in a step with so many that the bucket has left the cache.
const TICKS_PER_MISS: u64 = 20;
const CACHED_WAYS: usize = 16_000;

#[derive(Clone, Default)]
pub(super) struct Bucket {
    words: usize,
    limbs: usize,
    keys: Vec<u64>,
    counts: Vec<u64>,
    /// For each way across a step: the key that it leads to, and the numbers of the states before and after it.
    new_keys: Vec<u64>,
    sources: Vec<u32>,
    targets: Vec<u32>,
    /// A slot is never cleared, since the key that it names is compared anyway.
    slots: Vec<u32>,
    new_counts: Vec<u64>,
}

impl Bucket {
    pub fn len(&self) -> usize {
        self.keys.len() / self.words
    }

    /// Replaces its states with those of some layers.
    pub fn fill<'a>(&mut self, words: usize, layers: impl Iterator<Item = &'a Layer> + Clone) {
        self.words = words;
        self.limbs = layers.clone().map(Layer::limbs).max().unwrap_or(1);
        self.keys.clear();
        self.counts.clear();
        for layer in layers {
            let records = layer.records(0..layer.len()).chunks_exact(words + layer.limbs());
            let (keys, counts) = (self.keys.len(), self.counts.len());
            self.keys.resize(keys + layer.len() * words, 0);
            self.counts.resize(counts + layer.len() * self.limbs, 0);
            for (state, record) in records.enumerate() {
                for (place, &word) in record.iter().enumerate() {
                    match place.checked_sub(words) {
                        None => self.keys[keys + state * words + place] = word,
                        Some(limb) => self.counts[counts + state * self.limbs + limb] = word,
                    }
                }
            }
        }
    }

    /// Each state's key and count.
    pub fn states(&self) -> impl Iterator<Item = (&[u64], &[u64])> {
        self.keys.chunks_exact(self.words).zip(self.counts.chunks_exact(self.limbs))
    }

    pub fn cross(&mut self, code: &CompiledStep, tables: &FitTables) -> Effort {
        let (ways, ticks) = match self.words {
            1 => self.cross_keys::<1>(code, tables),
            _ => self.cross_keys::<0>(code, tables),
        };
        loop {
            let has_overflowed = match self.limbs {
                1 => self.add_counts::<1>(ways),
                2 => self.add_counts::<2>(ways),
                3 => self.add_counts::<3>(ways),
                _ => self.add_counts::<0>(ways),
            };
            if !has_overflowed {
                break;
            }
            self.counts = self.counts.chunks(self.limbs).flat_map(|count| count.iter().chain(&[0])).copied().collect();
            self.limbs += 1;
        }
        std::mem::swap(&mut self.counts, &mut self.new_counts);
        let misses = if ways > CACHED_WAYS { TICKS_PER_MISS } else { 0 };
        let per_try = TICKS_PER_TRY + misses + (8 * (self.words - 1) + 2 * self.limbs) as u64;
        Effort { ticks: 200 + ticks + per_try * ways as u64, nodes: ways as u64 }
    }

    /// Replaces the keys with those after the step. Returns the number of ways across, and the ticks of finding them.
    fn cross_keys<const K: usize>(&mut self, code: &CompiledStep, tables: &FitTables) -> (usize, u64) {
        let is_plain = K == 1 && code.counters.is_empty() && code.options.len() <= FEW_OPTIONS;
        let (ways, ticks) = if is_plain { self.test_options(code) } else { self.look_up_options::<K>(code, tables) };
        let words = if K == 0 { self.words } else { K };
        let slot_bits = (SLOTS_PER_KEY * self.len()).next_power_of_two().ilog2().clamp(4, 22);
        grow(&mut self.slots, 1 << slot_bits);
        grow(&mut self.targets, ways);
        self.keys.resize(ways * words, 0);
        let (keys, slots, mut states) = (&mut self.keys[..], &mut self.slots[..], 0);
        for (key, target) in self.new_keys[..ways * words].chunks_exact(words).zip(&mut self.targets) {
            let slot = &mut slots[(hash(key) >> (64 - slot_bits)) as usize];
            // The key is first stored as if it were new, so a slot that names no state yet finds it there.
            keys[span(states, words)].copy_from_slice(key);
            let named = (*slot).min(states);
            let is_new = if K == 1 { key[0] != keys[named as usize] } else { differ(key, &keys[span(named, words)]) };
            *target = std::hint::select_unpredictable(is_new, states, named);
            *slot = *target;
            states += u32::from(*target == states);
        }
        self.keys.truncate(states as usize * words);
        (ways, ticks)
    }

    /// Finds the ways across for keys of one word without counters, by testing each option on all states.
    fn test_options(&mut self, code: &CompiledStep) -> (usize, u64) {
        let (required, kept, mut ways, mut tests) = (code.required[0], code.kept[0], 0, 0);
        for (&forbid, &set) in code.forbids.iter().zip(&code.sets).chain([(&0, &0)]) {
            grow(&mut self.new_keys, ways + self.keys.len());
            grow(&mut self.sources, ways + self.keys.len());
            let (needed, new_keys, sources) = (required & !set, &mut self.new_keys[..], &mut self.sources[..]);
            for (&key, state) in self.keys.iter().zip(0..) {
                new_keys[ways] = (key | set) & kept;
                sources[ways] = state;
                ways += usize::from(key & forbid | needed & !key == 0);
            }
            tests += self.keys.len() as u64;
        }
        (ways, TICKS_PER_TEST * tests)
    }

    fn look_up_options<const K: usize>(&mut self, code: &CompiledStep, tables: &FitTables) -> (usize, u64) {
        let (key, fitting) = (&mut vec![0; self.words], &mut vec![0; words_for(code.options.len())]);
        self.new_keys.clear();
        self.sources.clear();
        let mut ticks = 0;
        for (old, state) in self.keys.chunks_exact(self.words).zip(0..) {
            let arrive = |key: &[u64], _| {
                self.new_keys.extend_from_slice(key);
                self.sources.push(state);
            };
            let mut crossing = Crossing { code, tables, arrive, key, fitting, tries: 0, looks: 0 };
            crossing.expand::<K>(old);
            ticks += TICKS_PER_LOOKED_UP_TRY * (1 + crossing.tries) + crossing.looks;
        }
        (self.sources.len(), ticks)
    }

    /// Adds up the new counts, and returns whether one has overflowed. `L` is the length of a count, or 0.
    fn add_counts<const L: usize>(&mut self, ways: usize) -> bool {
        let (limbs, mut has_overflowed) = (if L == 0 { self.limbs } else { L }, false);
        self.new_counts.clear();
        self.new_counts.resize(self.len() * limbs, 0);
        let (counts, sums) = (&self.counts[..], &mut self.new_counts[..]);
        for (&source, &target) in self.sources[..ways].iter().zip(&self.targets) {
            let (count, mut carry) = (&counts[span(source, limbs)], 0);
            for (digit, &other) in sums[span(target, limbs)].iter_mut().zip(count) {
                let wide = u128::from(*digit) + u128::from(other) + carry;
                *digit = wide as u64;
                carry = wide >> 64;
            }
            has_overflowed |= carry != 0;
        }
        has_overflowed
    }
}

/// Where a state's key or count lies in a list that has `words` words for each state.
#[inline(always)]
fn span(state: u32, words: usize) -> Range<usize> {
    let start = state as usize * words;
    start..start + words
}

fn grow<T: Clone + Default>(values: &mut Vec<T>, length: usize) {
    if values.len() < length {
        values.resize(length, T::default());
    }
}
