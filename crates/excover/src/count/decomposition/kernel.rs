//! A transition and its rules as masks and tables, and the loop that takes states across it.

use super::layout::{Layout, MOST_WORDS};
use super::renaming::MOST_PLANES;
use super::rules::Rule;
use super::transition::{Counter, Transition};
use crate::bitset;
use crate::count::field::Field;
use crate::count::hash;
use crate::problem::matrix::Lists;

/// A way from a state to one of the next layer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    /// The state's number within its batch, the move's number, and the next state's number within its shard.
    pub source: u16,
    pub way: u16,
    pub target: u32,
}

/// The edges from one batch into one shard, with the keys that they lead to.
#[derive(Debug, Default)]
pub(super) struct Outbox {
    pub keys: Vec<u64>,
    pub edges: Vec<Edge>,
}

pub(super) struct Kernel {
    /// The lengths of the old and the new key, and that of the masks for the new one, which is a power of two.
    old_words: usize,
    pub words: usize,
    width: usize,
    /// For each digit of the old key and each of its values, the bits that it gives the new key.
    digit_bits: u32,
    digits: Vec<u64>,
    /// The masks of each move.
    requires: Vec<u64>,
    forbids: Vec<u64>,
    sets: Vec<u64>,
    clears: Vec<u64>,
    amounts: Vec<u64>,
    shortcuts: usize,
    counters: Vec<Counter>,
    first_part: Option<([Field; 2], u64)>,
    /// For each rule, its condition and then its bans. Those are empty if it drops the state.
    rules: Vec<u64>,
    /// For each bit the rules that it is a condition of, and last the rules that are always tried.
    watchers: Lists<u32>,
    watched: Vec<u64>,
    planes: Vec<Field>,
}

fn masks<'a>(lists: impl Iterator<Item = &'a [u32]>, words: usize) -> Vec<u64> {
    let mut masks = Vec::new();
    for bits in lists {
        let start = masks.len();
        masks.resize(start + words, 0);
        bits.iter().for_each(|&bit| bitset::insert(&mut masks[start..], bit as usize));
    }
    masks
}

impl Kernel {
    /// The kernel for this many `states` of the `old` layout.
    pub fn new(old: &Layout, transition: &Transition, rules: &[Rule], states: usize) -> Self {
        let Transition { layout, moves, .. } = transition;
        let (old_words, width) = (old.words(), layout.words().next_power_of_two());
        // Longer digits make fewer look-ups, and larger tables to fill.
        let digit_bits = if states < 32 {
            2
        } else if states < 1024 {
            4
        } else {
            8
        };
        let mut digits = vec![0; (old.bits.div_ceil(digit_bits) as usize * width) << digit_bits];
        for &(from, to) in &transition.copies {
            let entry = ((from / digit_bits) << digit_bits) + (1 << (from % digit_bits));
            bitset::insert(&mut digits[entry as usize * width..], to as usize);
        }
        for table in digits.chunks_mut(width << digit_bits) {
            for value in 3..1usize << digit_bits {
                let (rest, lowest) = (value & (value - 1), value & value.wrapping_neg());
                (0..width)
                    .for_each(|at| table[value * width + at] = table[rest * width + at] | table[lowest * width + at]);
            }
        }
        let always = 64 * width as u32;
        let watches = rules.iter().zip(0..).flat_map(|(rule, number)| {
            rule.condition.iter().copied().chain(rule.is_new.then_some(always)).map(move |bit| (bit, number))
        });
        Self {
            old_words,
            words: layout.words(),
            width,
            digit_bits,
            digits,
            requires: masks(moves[..transition.shortcuts].iter().map(|own| &own.requires[..]), old_words),
            forbids: masks(moves.iter().map(|own| &own.forbids[..]), old_words),
            sets: masks(moves.iter().map(|own| &own.sets[..]), width),
            clears: masks(moves.iter().map(|own| &own.clears[..]), width),
            amounts: moves.iter().flat_map(|own| &own.amounts).copied().collect(),
            shortcuts: transition.shortcuts,
            counters: transition.counters.clone(),
            first_part: transition.first_part,
            rules: masks(rules.iter().flat_map(|own| [&own.condition[..], own.bans.as_deref().unwrap_or(&[])]), width),
            watchers: Lists::grouped(always as usize + 1, watches),
            watched: masks(
                [&rules.iter().flat_map(|own| &own.condition).copied().collect::<Vec<_>>()[..]].into_iter(),
                width,
            ),
            planes: layout.planes.clone(),
        }
    }

    /// About what making it took.
    pub fn build_ticks(&self) -> u64 {
        (3 * self.digits.len() + 10 * self.rules.len() + 100 * self.width) as u64
    }

    /// Takes each state across, and sends the new keys to the shards that they belong to. Returns the ticks taken.
    pub fn expand(&self, keys: &[u64], is_wanted: &dyn Fn(usize) -> bool, outboxes: &mut [Outbox]) -> u64 {
        match self.width {
            1 => self.expand_as::<1>(keys, is_wanted, outboxes),
            2 => self.expand_as::<2>(keys, is_wanted, outboxes),
            4 => self.expand_as::<4>(keys, is_wanted, outboxes),
            8 => self.expand_as::<8>(keys, is_wanted, outboxes),
            _ => self.expand_as::<MOST_WORDS>(keys, is_wanted, outboxes),
        }
    }

    fn expand_as<const W: usize>(
        &self,
        keys: &[u64],
        is_wanted: &dyn Fn(usize) -> bool,
        outboxes: &mut [Outbox],
    ) -> u64 {
        let (sets, clears) = (self.sets.as_chunks::<W>().0, self.clears.as_chunks::<W>().0);
        let (mut tries, mut rule_ticks, mut sorted) = (0, 0, [0; MOST_PLANES]);
        for (source, old) in keys.chunks_exact(self.old_words).enumerate().filter(|&(source, _)| is_wanted(source)) {
            let test = |masks: &[u64], way: usize, flip: u64| {
                old.iter().zip(&masks[way * old.len()..]).fold(0, |any, (old, mask)| any | (old ^ flip) & mask) == 0
            };
            let shortcut =
                (0..self.shortcuts).find(|&way| test(&self.requires, way, !0) && test(&self.forbids, way, 0));
            let carried = self.carry_over::<W>(old);
            for way in shortcut.map_or(self.shortcuts..sets.len(), |way| way..way + 1) {
                if !test(&self.forbids, way, 0) {
                    continue;
                }
                tries += 1;
                let mut key: [u64; W] = std::array::from_fn(|at| (carried[at] | sets[way][at]) & !clears[way][at]);
                if !self.counters.is_empty() && !self.count(old, way, &mut key)
                    || !self.rules.is_empty() && !self.propagate(&carried, &mut key, &mut rule_ticks)
                {
                    continue;
                }
                if !self.planes.is_empty() {
                    sort_planes(&self.planes, &mut key, &mut sorted);
                }
                let shards = outboxes.len() as u64;
                let shard = if shards == 1 { 0 } else { (u64::from(hash(&key) as u32) * shards) >> 32 };
                let outbox = &mut outboxes[shard as usize];
                outbox.keys.extend_from_slice(&key);
                outbox.keys.truncate(outbox.keys.len() - (W - self.words));
                outbox.edges.push(Edge { source: source as u16, way: way as u16, target: 0 });
            }
        }
        let digits = (self.digits.len() / W) >> self.digit_bits;
        let per_state = 6 + digits * (1 + W / 2) + sets.len() * (2 + self.old_words);
        let per_try = 10 + W + 12 * self.counters.len() + self.planes.len() * (3 + self.planes.len());
        (keys.len() / self.old_words) as u64 * per_state as u64 + tries * per_try as u64 + rule_ticks
    }

    #[inline(always)]
    fn carry_over<const W: usize>(&self, old: &[u64]) -> [u64; W] {
        let mut key = [0; W];
        for (table, digit) in self.digits.as_chunks::<W>().0.chunks_exact(1 << self.digit_bits).zip(0..) {
            let bit = digit * self.digit_bits as usize;
            bitset::unite(&mut key, &table[(old[bit / 64] >> (bit % 64)) as usize & (table.len() - 1)]);
        }
        key
    }

    /// Writes the counters after a move. Returns whether they can still keep their bounds.
    fn count(&self, old: &[u64], way: usize, key: &mut [u64]) -> bool {
        for (counter, &amount) in self.counters.iter().zip(&self.amounts[way * self.counters.len()..]) {
            let [need, room] = counter.old.map_or(counter.bounds, |fields| fields.map(|field| field.get(old)));
            if amount > room || need > amount + counter.later {
                return false;
            }
            if let Some(([first_need, first_room], most)) = self.first_part {
                // If the room can't run out, one move stands for all numbers of uses that meet the need.
                let is_ample = room >= most + counter.later;
                if is_ample && amount > need {
                    return false;
                }
                first_need.set(key, amount);
                first_room.set(key, if is_ample && amount == need { most } else { amount });
            }
            if let Some([new_need, new_room]) = counter.new {
                new_need.set(key, need.saturating_sub(amount));
                new_room.set(key, (room - amount).min(counter.later));
            }
        }
        true
    }

    /// Applies the rules that the bits which were not `carried` over set off. Returns whether the state is still possible.
    #[inline(always)]
    fn propagate<const W: usize>(&self, carried: &[u64; W], key: &mut [u64; W], ticks: &mut u64) -> bool {
        let rules = self.rules.as_chunks::<W>().0.as_chunks::<2>().0;
        let (mut seen, mut bit): ([u64; W], _) = (std::array::from_fn(|at| carried[at] | !self.watched[at]), 64 * W);
        loop {
            let watchers = &self.watchers[bit as u32];
            *ticks += 8 + (watchers.len() * (2 + W / 2)) as u64;
            for [condition, bans] in watchers.iter().map(|&rule| &rules[rule as usize]) {
                if (0..W).fold(0, |missing, at| missing | condition[at] & !key[at]) == 0 {
                    if bitset::is_empty(bans) {
                        return false;
                    }
                    bitset::unite(key, bans);
                }
            }
            let Some(word) = (0..W).find(|&at| key[at] & !seen[at] != 0) else { return true };
            bit = 64 * word + (key[word] & !seen[word]).trailing_zeros() as usize;
            bitset::insert(&mut seen, bit);
        }
    }
}

/// Puts a key in the one form that all its renamings share.
#[inline(always)]
fn sort_planes(planes: &[Field], key: &mut [u64], sorted: &mut [u64]) {
    for (count, plane) in planes.iter().enumerate() {
        // This inserts without a branch that depends on the key.
        let mut value = plane.get(key);
        for earlier in &mut sorted[..count] {
            (*earlier, value) = (value.min(*earlier), value.max(*earlier));
        }
        sorted[count] = value;
    }
    planes.iter().zip(sorted).for_each(|(plane, &mut value)| plane.set(key, value));
}
