//! Nodes of the top frame as values, for a caller that walks the tree itself.
//!
//! A *position* is the live options, the open lanes and, if there are bounds, the room of each capped item and the
//! extra need of each lane. It says all that the subproblem depends on: colours and bans show in the live options.

use fearless_simd::Simd;

use super::Bits;
use super::isa::{Isa, with_isa};
use super::scan::gather;
use super::walk::Outcome;
use crate::bitset::{self, members};
use crate::engine::{Engine, Step};

/// What a position turns out to be once its forced moves are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Settled {
    /// It has this many solutions: none or one.
    Leaf(u64),
    /// Its children take this many of the options listed, each banning those before it. With `rest`, a last child bans
    /// them all.
    Inner { degree: usize, rest: bool },
}

impl Bits {
    fn sets(&self) -> usize {
        self.tables.words + self.tables.top.groups
    }

    pub fn position_length(&self) -> usize {
        self.tables.position_length()
    }

    /// Appends the position that the engine stands at, which must be a root.
    pub fn save(&self, positions: &mut Vec<u64>) {
        positions.extend(&self.frame.nodes[..self.sets()]);
        positions.extend(self.room.iter().map(|&room| u64::from(room)));
        let lanes = if self.bounded { self.tables.lane_items.len() } else { 0 };
        positions.extend((0..lanes).map(|lane| self.frame.extra[lane / 8].0[lane % 8]));
    }

    /// Makes a position the root.
    pub fn load(&mut self, position: &[u64]) {
        self.drop_path();
        let (sets, counters) = position[..self.position_length()].split_at(self.sets());
        self.frame.nodes[..sets.len()].copy_from_slice(sets);
        if self.bounded {
            let (room, extra) = counters.split_at(self.room.len());
            self.room.iter_mut().zip(room).for_each(|(own, &room)| *own = room as u32);
            self.frame.set_extra(extra.iter().copied());
        }
        self.tally.ticks += 60 + (sets.len() / 2 + 4 * counters.len()) as u64;
    }

    /// Takes a live option at the root, if one is given, and makes the forced moves. Appends the options to branch on.
    pub fn step(&mut self, take: Option<u32>, options: &mut Vec<u32>) -> Settled {
        let outcome = with_isa!(self.tables.level, isa => isa.call(#[inline(always)] || {
            if let Some(option) = take {
                self.take::<0, 0>(isa, 0, 0, option as usize);
            }
            self.settle::<0, 0>(isa, 0)
        }));
        let (words, sets) = (self.tables.words, self.sets());
        match outcome {
            Outcome::Dead => Settled::Leaf(0),
            Outcome::Satisfied => members(&self.frame.nodes[..words]).next().map_or(Settled::Leaf(1), |option| {
                options.push(option as u32);
                Settled::Inner { degree: 1, rest: true }
            }),
            Outcome::Choice(lane) => {
                gather::<0, 0>(&mut self.frame, 0, lane);
                options.extend(members(&self.frame.nodes[sets..][..words]).map(|option| option as u32));
                Settled::Inner { degree: self.counts[lane / 8].0[lane % 8] as usize, rest: false }
            }
        }
    }

    /// Counts the solutions below the root, unless that takes more than `ticks`. Either way a root must be loaded next.
    pub fn count_within(&mut self, ticks: u64) -> Option<u64> {
        let before = self.tally.solutions;
        (self.run(self.tally.ticks + ticks, false) == Step::Done).then(|| self.tally.solutions - before)
    }

    pub fn live_options(&self, position: &[u64]) -> usize {
        bitset::count(&position[..self.tables.words]) as usize
    }

    /// The room of a capped item if its live options could overfill it, and otherwise 0.
    fn binding_room(&self, position: &[u64], cap: usize) -> u64 {
        let live: u32 = self.tables.mask(cap).iter().zip(position).map(|(mask, live)| (mask & live).count_ones()).sum();
        Some(position[self.sets() + cap]).filter(|&room| room < live.into()).unwrap_or(0)
    }

    /// Appends a key that is the same only for positions with the same solutions.
    pub fn key(&mut self, position: &[u64], key: &mut Vec<u64>) {
        let (live, open) = position[..self.sets()].split_at(self.tables.words);
        for chunk in live.chunks(64) {
            key.push(chunk.iter().rev().fold(0, |present, &word| present << 1 | u64::from(word != 0)));
            key.extend(chunk.iter().filter(|&&word| word != 0));
        }
        key.extend(open);
        self.tally.ticks += (4 + 3 * self.room.len() as u64) * live.len() as u64;
        if self.bounded {
            // Each entry names its place, so those that are 0 can be left out.
            let extra = &position[self.sets() + self.room.len()..];
            let needs = members(open).map(|lane| (self.room.len() + lane, extra[lane]));
            let rooms = (0..self.room.len()).map(|cap| (cap, self.binding_room(position, cap)));
            key.extend(
                rooms.chain(needs).filter(|&(_, value)| value != 0).map(|(place, value)| (place as u64) << 32 | value),
            );
        }
    }

    /// If the settled position that ends `positions` falls into two that don't affect each other, replaces it by them.
    pub fn split_position(&mut self, positions: &mut Vec<u64>) -> bool {
        let (start, sets) = (positions.len() - self.position_length(), self.sets());
        self.drop_path();
        let mut part = std::mem::take(&mut self.part);
        let splits = with_isa!(self.tables.level, isa => isa.call(#[inline(always)] || self.grow_part(isa, &positions[start..], &mut part)));
        if splits {
            positions.extend_from_within(start..);
            let (rest, first) = positions[start..].split_at_mut(self.position_length());
            bitset::subtract(&mut rest[..sets], &part);
            first[..sets].copy_from_slice(&part[..sets]);
        }
        self.part = part;
        splits
    }

    /// Makes `part` start with the options and lanes that the first live option is tied to. Returns whether some
    /// option is not among them.
    #[inline(always)]
    fn grow_part(&mut self, isa: Isa<impl Simd>, position: &[u64], part: &mut Vec<u64>) -> bool {
        let (words, sets) = (self.tables.words, self.sets());
        part.clear();
        part.resize(sets + words + bitset::words_for(self.room.len()), 0);
        let (part, seen) = part.split_at_mut(sets);
        let (visited, seen_caps) = seen.split_at_mut(words);
        let live = &position[..words];
        members(live).take(1).for_each(|first| bitset::insert(part, first));
        while let Some(index) = (0..words).find(|&index| part[index] & !visited[index] != 0) {
            let option = 64 * index + (part[index] & !visited[index]).trailing_zeros() as usize;
            bitset::insert(visited, option);
            self.need_row(isa, option);
            self.tally.ticks += 30 + 2 * words as u64;
            let row = &self.frame.rows[option * self.frame.row_step..][..sets];
            bitset::unite(&mut part[..words], row);
            for group in words..sets {
                let fresh = row[group] & position[group] & !part[group];
                part[group] |= fresh;
                // Options that share an item conflict, and so are in the row, unless the item takes several.
                for lane in bitset::ones(if self.bounded { fresh } else { 0 }, group - words) {
                    for tile in self.frame.block(lane / 8) {
                        part[self.frame.tile_words[tile] as usize] |= self.frame.tiles[tile].0[lane % 8];
                    }
                }
            }
            for cap in self.tables.option_caps[option as u32].iter().map(|&cap| cap as usize) {
                if !bitset::contains(seen_caps, cap) && self.binding_room(position, cap) > 0 {
                    bitset::unite(&mut part[..words], self.tables.mask(cap));
                }
                bitset::insert(seen_caps, cap);
            }
            let mut outside = 0;
            for (part, live) in part.iter_mut().zip(live) {
                *part &= live;
                outside |= live & !*part;
            }
            if outside == 0 {
                return false;
            }
        }
        true
    }
}
