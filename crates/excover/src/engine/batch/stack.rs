//! The nodes that wait, and those of the round. Both are kept as a list for each word of a node.

use super::moves::{Moves, grow};
use super::rules::Rules;
use super::slice::{SLOTS, Slice};

/// The profile has this many counters for each depth, so that one move need not wait for the one before.
const WAYS: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Stack {
    waiting: Vec<Vec<u64>>,
    /// For each waiting node, how many options it has taken since the root, times `WAYS`.
    depths: Vec<u32>,
    length: usize,
    pub round: Vec<[u64; SLOTS]>,
    round_depths: Box<[u32; SLOTS]>,
    /// For each slot, the bits that its forced moves have clashed on.
    clashes: Box<[u64; SLOTS]>,
    /// The moves made since it was last taken, by depth.
    profile: Vec<u64>,
}

impl Default for Stack {
    fn default() -> Self {
        let (waiting, depths, length, round, profile) = Default::default();
        let (round_depths, clashes) = (Box::new([0; SLOTS]), Box::new([0; SLOTS]));
        Self { waiting, depths, length, round, round_depths, clashes, profile }
    }
}

#[inline(always)]
fn apply(word: u64, change: u64, counts: bool) -> u64 {
    if counts { word.wrapping_add(change) } else { word | change }
}

impl Stack {
    /// Empties the stack, and pushes the root.
    pub fn start(&mut self, rules: &Rules) {
        if self.waiting.len() < rules.root.len() {
            self.waiting.resize(rules.root.len(), Vec::new());
            self.round.resize(rules.root.len(), [0; SLOTS]);
        }
        self.length = 0;
        self.reserve(rules, 1);
        self.waiting.iter_mut().zip(&rules.root).for_each(|(waiting, &word)| waiting[0] = word);
        self.depths[0] = 0;
        self.length = 1;
        // No option is taken twice.
        self.profile.clear();
        self.profile.resize(WAYS * rules.ids.len(), 0);
    }

    pub fn len(&self) -> usize {
        self.length
    }

    /// Calls `count` with each depth and the moves made there, and forgets them.
    pub fn take_profile(&mut self, mut count: impl FnMut(u32, u64)) {
        for (depth, ways) in (0..).zip(self.profile.chunks_mut(WAYS)) {
            let moves = ways.iter_mut().map(std::mem::take).sum();
            if moves > 0 {
                count(depth, moves);
            }
        }
    }

    /// Makes room for more nodes, and for a round to read past them.
    fn reserve(&mut self, rules: &Rules, more: usize) {
        self.waiting[..rules.root.len()].iter_mut().for_each(|waiting| grow(waiting, self.length + more + SLOTS));
        grow(&mut self.depths, self.length + more + SLOTS);
    }

    /// Makes the top nodes those of the round, and returns how many they are. The other slots hold anything.
    pub fn pop_round(&mut self, rules: &Rules) -> usize {
        let count = self.length.min(SLOTS);
        self.length -= count;
        for (waiting, round) in self.waiting.iter().zip(&mut self.round).take(rules.root.len()) {
            round.copy_from_slice(&waiting[self.length..][..SLOTS]);
        }
        self.round_depths.copy_from_slice(&self.depths[self.length..][..SLOTS]);
        count
    }

    #[inline(never)]
    pub fn push_children(&mut self, rules: &Rules, moves: &Moves) {
        self.reserve(rules, moves.len());
        for (word, masks) in rules.masks.chunks(rules.ids.len().max(1)).enumerate() {
            let (nodes, counts) = (&self.round[word], word >= rules.plain_words);
            for (child, step) in self.waiting[word][self.length..].iter_mut().zip(moves.iter()) {
                *child = apply(nodes[step.slot], masks[step.option].change, counts);
            }
        }
        let (depths, profile) = (&*self.round_depths, &mut self.profile[..]);
        for (depth, step) in self.depths[self.length..].iter_mut().zip(moves.iter()) {
            profile[depths[step.slot] as usize + step.slot % WAYS] += 1;
            *depth = depths[step.slot] + WAYS as u32;
        }
        self.length += moves.len();
    }

    /// Makes forced moves in place. Those of a node where they clash are not counted.
    #[inline(never)]
    pub fn force(&mut self, rules: &Rules, moves: &Moves) {
        let clashes = &mut *self.clashes;
        clashes.fill(0);
        for (word, masks) in rules.masks.chunks(rules.ids.len().max(1)).enumerate() {
            let (nodes, counts) = (&mut self.round[word], word >= rules.plain_words);
            for step in moves.iter() {
                let (node, masks) = (&mut nodes[step.slot], masks[step.option]);
                clashes[step.slot] |= *node & masks.tests;
                *node = apply(*node, masks.change, counts);
            }
        }
        let (depths, profile) = (&mut *self.round_depths, &mut self.profile[..]);
        for step in moves.iter() {
            profile[depths[step.slot] as usize + step.slot % WAYS] += u64::from(clashes[step.slot] == 0);
            depths[step.slot] += WAYS as u32;
        }
    }

    /// Pushes the nodes that have made forced moves without a clash. Writes their slots, and returns how many they are.
    #[inline(never)]
    pub fn push_survivors(&mut self, rules: &Rules, forced: &Slice, slots: &mut [u16; SLOTS]) -> usize {
        self.reserve(rules, SLOTS);
        let mut count = 0;
        for slot in forced.slots() {
            slots[count % SLOTS] = slot as u16;
            count += usize::from(self.clashes[slot % SLOTS] == 0);
        }
        let slots = slots[..count].iter().map(|&slot| usize::from(slot) % SLOTS);
        for (waiting, nodes) in self.waiting.iter_mut().zip(&self.round).take(rules.root.len()) {
            waiting[self.length..].iter_mut().zip(slots.clone()).for_each(|(node, slot)| *node = nodes[slot]);
        }
        self.depths[self.length..].iter_mut().zip(slots).for_each(|(depth, slot)| *depth = self.round_depths[slot]);
        self.length += count;
        count
    }
}
