//! The memo: counts of finished subproblems under their whole keys, within a fixed memory, shared by threads.
//!
//! Entries go into a young generation. When that is full the old one is dropped and the young one takes its place. An
//! old entry that is used is copied forward, so what is evicted is what has not been needed for longest.

use std::sync::{Mutex, MutexGuard};

use super::number::Number;
use crate::count::hash;
use crate::threads::lock;

/// The result for a subproblem.
#[derive(Clone, Debug)]
pub(super) struct Counted {
    pub count: Number,
    /// The nodes that a search without a memo would visit.
    pub plain_nodes: f64,
}

#[derive(Default)]
struct Generation {
    /// An open hash table, at most half full. A slot is 0, or a hash's high half above a record's place plus one.
    slots: Vec<u64>,
    /// Each record is its two lengths, its plain nodes, its key and its count.
    records: Vec<u64>,
    entries: usize,
}

impl Generation {
    /// The slots from where a hash belongs, to the first empty one and beyond.
    fn probe(&self, hash: u64) -> impl Iterator<Item = usize> + use<> {
        let size = self.slots.len();
        let home = (((hash >> 32) * size as u64) >> 32) as usize;
        (home..size).chain(0..home)
    }

    fn get(&self, hash: u64, key: &[u64]) -> Option<Counted> {
        let slots = self.probe(hash).map(|slot| self.slots[slot]).take_while(|&slot| slot != 0);
        slots.filter(|slot| slot >> 32 == hash >> 32).find_map(|slot| {
            let record = &self.records[slot as u32 as usize - 1..];
            let (words, limbs) = ((record[0] >> 32) as usize, record[0] as u32 as usize);
            (record[2..2 + words] == *key).then(|| Counted {
                count: Number::from_limbs(&record[2 + words..][..limbs]),
                plain_nodes: f64::from_bits(record[1]),
            })
        })
    }

    fn place(&mut self, slot: u64) {
        if let Some(empty) = self.probe(slot).find(|&index| self.slots[index] == 0) {
            self.slots[empty] = slot;
        }
    }

    /// Adds an entry, unless the generation would then take more than `room` words.
    fn put(&mut self, hash: u64, key: &[u64], counted: &Counted, room: usize) -> bool {
        let slots =
            if 2 * (self.entries + 1) > self.slots.len() { (2 * self.slots.len()).max(2) } else { self.slots.len() };
        let needed = self.records.len() + 2 + key.len() + counted.count.limb_count();
        if needed + slots > room {
            return false;
        }
        if slots > self.slots.len() {
            let old = std::mem::replace(&mut self.slots, vec![0; slots]);
            old.into_iter().filter(|&slot| slot != 0).for_each(|slot| self.place(slot));
        }
        self.place(hash >> 32 << 32 | (self.records.len() as u64 + 1));
        self.records
            .extend([(key.len() as u64) << 32 | counted.count.limb_count() as u64, counted.plain_nodes.to_bits()]);
        self.records.extend(key);
        counted.count.append_limbs(&mut self.records);
        self.entries += 1;
        true
    }
}

#[derive(Default)]
struct Shard {
    young: Generation,
    old: Generation,
    evicted: u64,
}

impl Shard {
    fn put(&mut self, hash: u64, key: &[u64], counted: &Counted, room: usize) {
        if !self.young.put(hash, key, counted, room) {
            self.evicted += self.old.entries as u64;
            self.old = std::mem::take(&mut self.young);
            self.young.put(hash, key, counted, room);
        }
    }
}

pub(super) struct MemoTable {
    shards: Vec<Mutex<Shard>>,
    /// The words for each generation.
    room: usize,
}

impl MemoTable {
    pub fn new(bytes: usize, threads: usize) -> Self {
        // Even one thread has several shards when there is room, so that no rehashing holds it up for long.
        let shards = (bytes >> 16).clamp(1, (4 * threads).max(32));
        // Two generations, and the slack of one that is growing.
        let room = (bytes / shards / 8 * 2 / 5).min(u32::MAX as usize / 2);
        Self { shards: (0..shards).map(|_| Mutex::default()).collect(), room }
    }

    fn shard(&self, hash: u64) -> MutexGuard<'_, Shard> {
        lock(&self.shards[(hash >> 16) as u16 as usize % self.shards.len()])
    }

    pub fn get(&self, key: &[u64]) -> Option<Counted> {
        let hash = hash(key);
        let mut shard = self.shard(hash);
        let young = shard.young.get(hash, key);
        young.or_else(|| shard.old.get(hash, key).inspect(|counted| shard.put(hash, key, counted, self.room)))
    }

    pub fn put(&self, key: &[u64], counted: &Counted) {
        let hash = hash(key);
        self.shard(hash).put(hash, key, counted, self.room);
    }

    /// How many entries there are, and how many were evicted.
    pub fn entry_counts(&self) -> (u64, u64) {
        self.shards.iter().map(lock).fold((0, 0), |(entries, evicted), shard| {
            (entries + (shard.young.entries + shard.old.entries) as u64, evicted + shard.evicted)
        })
    }
}
