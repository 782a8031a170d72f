//! The states at one point of a sweep or of a tree decomposition, each with what it carries, such as the number of ways to reach it.

use crate::count::hash;

const EMPTY: u32 = u32::MAX;

/// Whether a key differs from the one at the start of some words.
#[inline(always)]
pub(super) fn differ(key: &[u64], words: &[u64]) -> bool {
    key.iter().zip(&words[..key.len()]).fold(0, |any, (one, other)| any | one ^ other) != 0
}

#[derive(Clone, Debug, Default)]
pub(super) struct Layer {
    /// Each state's key of `words` words, and then `limbs` words that it carries. A count has its least digit first.
    records: Vec<u64>,
    words: usize,
    limbs: usize,
    states: usize,
    /// An open hash table of state numbers, at most half full.
    slots: Vec<u32>,
}

impl Layer {
    /// Empties the layer, for about `expected` states with keys and counts of these lengths.
    pub fn reset(&mut self, words: usize, limbs: usize, expected: usize) {
        self.words = words;
        self.limbs = limbs;
        self.states = 0;
        self.records.clear();
        self.slots.clear();
        self.slots.resize((3 * expected).next_power_of_two().max(8), EMPTY);
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.states
    }

    pub fn limbs(&self) -> usize {
        self.limbs
    }

    /// The most that a state takes, with the slack of growing vectors.
    pub fn bytes_per_state(&self) -> usize {
        16 * (self.words + self.limbs) + 24
    }

    pub fn bytes(&self) -> usize {
        8 * self.records.capacity() + 4 * self.slots.capacity()
    }

    /// Keeps only the states from `first` on, to be read but not added to.
    pub fn keep_from(&mut self, first: usize) {
        self.records.drain(..first * (self.words + self.limbs));
        self.records.shrink_to_fit();
        self.states -= first;
        self.slots = Vec::new();
    }

    /// A state's key and count. `K` is the length of a key, or 0.
    #[inline(always)]
    pub fn state<const K: usize>(&self, state: usize) -> (&[u64], &[u64]) {
        let words = if K == 0 { self.words } else { K };
        self.records[state * (words + self.limbs)..][..words + self.limbs].split_at(words)
    }

    /// Appends a state without looking for its key. The layer can then be read, but not added to in any other way.
    #[inline(always)]
    pub fn push(&mut self, key: &[u64], count: &[u64]) {
        while self.limbs < count.len() {
            self.widen(usize::MAX);
        }
        self.records.reserve(key.len() + self.limbs);
        key.iter().for_each(|&word| self.records.push(word));
        (0..self.limbs).for_each(|place| self.records.push(count.get(place).copied().unwrap_or(0)));
        self.states += 1;
    }

    /// The keys of some states, each followed by what it carries.
    pub fn records(&self, states: std::ops::Range<usize>) -> &[u64] {
        &self.records[states.start * (self.words + self.limbs)..states.end * (self.words + self.limbs)]
    }

    /// Adds keys that carry nothing, and tells `note` the place of each among them and the number of its state.
    pub fn add_keys(&mut self, keys: &[u64], note: impl FnMut(usize, u32)) {
        match self.words {
            1 => self.add_keys_as::<1>(keys, note),
            2 => self.add_keys_as::<2>(keys, note),
            _ => self.add_keys_as::<0>(keys, note),
        }
    }

    #[inline(always)]
    fn add_keys_as<const K: usize>(&mut self, keys: &[u64], mut note: impl FnMut(usize, u32)) {
        const GROUP: usize = 128;
        let (words, mut starts) = (if K == 0 { self.words } else { K }, [0; GROUP]);
        for (number, group) in keys.chunks(GROUP * words).enumerate() {
            let most = self.states + group.len() / words;
            while 2 * most > self.slots.len() {
                self.grow();
            }
            self.records.resize(most * words, 0);
            group.chunks_exact(words).zip(&mut starts).for_each(|(key, start)| *start = self.slot_of(key));
            let (records, slots, mut states) = (&mut self.records[..], &mut self.slots[..], self.states as u32);
            if slots.len() > 1 << 14 {
                // These reads don't depend on each other, so the processor fetches their memory all at once.
                let first_word = |&start: &usize| records[slots[start].min(states) as usize * words];
                std::hint::black_box(starts.iter().map(first_word).fold(0, |any, word| any | word));
            }
            for (place, (key, mut slot)) in group.chunks_exact(words).zip(starts).enumerate() {
                // The key is first stored as if it were new, and an empty slot finds it there. So no branch, which the
                // processor could not predict, depends on whether it is new.
                records[states as usize * words..][..words].copy_from_slice(key);
                while differ(key, &records[slots[slot].min(states) as usize * words..]) {
                    slot = (slot + 1) & (slots.len() - 1);
                }
                let state = slots[slot].min(states);
                slots[slot] = state;
                states += u32::from(state == states);
                note(GROUP * number + place, state);
            }
            self.states = states as usize;
            self.records.truncate(self.states * words);
        }
    }

    #[inline(always)]
    fn slot_of(&self, key: &[u64]) -> usize {
        (hash(key) >> (64 - self.slots.len().trailing_zeros())) as usize
    }

    /// The state with this key, or else the empty slot where it belongs.
    #[inline(always)]
    fn find(&self, key: &[u64]) -> Result<usize, usize> {
        let mut slot = self.slot_of(key);
        loop {
            let state = self.slots[slot];
            if state == EMPTY {
                return Err(slot);
            }
            let theirs = &self.records[state as usize * (key.len() + self.limbs)..][..key.len()];
            if theirs.iter().zip(key).all(|(one, other)| one == other) {
                return Ok(state as usize);
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
    }

    /// What the state with this key carries. A new state carries `blank`.
    #[inline(always)]
    pub fn value_mut<const K: usize>(&mut self, key: &[u64], blank: &[u64]) -> &mut [u64] {
        let key = &key[..if K == 0 { self.words } else { K }];
        let state = self.find(key).unwrap_or_else(|slot| self.insert(slot, key, blank) as usize);
        &mut self.records[state * (key.len() + self.limbs) + key.len()..][..self.limbs]
    }

    /// Adds `count`, which is no longer than this layer's counts, to the state with this key. Returns its number.
    #[inline(always)]
    pub fn add<const K: usize>(&mut self, key: &[u64], count: &[u64]) -> u32 {
        let key = &key[..if K == 0 { self.words } else { K }];
        let state = match self.find(key) {
            Ok(state) => state,
            Err(slot) => return self.insert(slot, key, count),
        };
        let sum = &mut self.records[state * (key.len() + self.limbs) + key.len()..][..self.limbs];
        let mut carry = 0;
        for (place, digit) in sum.iter_mut().enumerate() {
            let wide = u128::from(*digit) + u128::from(count.get(place).copied().unwrap_or(0)) + carry;
            *digit = wide as u64;
            carry = wide >> 64;
        }
        if carry != 0 {
            self.widen(state);
        }
        state as u32
    }

    #[inline(always)]
    fn insert(&mut self, slot: usize, key: &[u64], count: &[u64]) -> u32 {
        self.slots[slot] = self.states as u32;
        self.records.extend_from_slice(key);
        for place in 0..self.limbs {
            self.records.push(count.get(place).copied().unwrap_or(0));
        }
        self.states += 1;
        if 2 * self.states > self.slots.len() {
            self.grow();
        }
        self.states as u32 - 1
    }

    #[cold]
    fn grow(&mut self) {
        let size = 2 * self.slots.len();
        self.slots.clear();
        self.slots.resize(size, EMPTY);
        for state in 0..self.states {
            let mut slot = self.slot_of(self.state::<0>(state).0);
            while self.slots[slot] != EMPTY {
                slot = (slot + 1) & (size - 1);
            }
            self.slots[slot] = state as u32;
        }
    }

    /// Gives every count another digit, which is 1 for the state that has just overflowed.
    #[cold]
    fn widen(&mut self, overflowed: usize) {
        let length = self.words + self.limbs;
        self.records.resize(self.states * (length + 1), 0);
        for state in (0..self.states).rev() {
            self.records.copy_within(state * length..(state + 1) * length, state * (length + 1));
            self.records[state * (length + 1) + length] = u64::from(state == overflowed);
        }
        self.limbs += 1;
    }
}
