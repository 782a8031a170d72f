//! The search within one frame.
//!
//! A child is its parent's sets less one row, written beside them, so going back undoes nothing but the counters of
//! bounded items. `W` and `G` are as in `scan`.

use fearless_simd::Simd;

use super::Bits;
use super::frame::UNMADE;
use super::hand_over::SizeEstimate;
use super::isa::Isa;
use super::scan::{ScanResult, View, first_of, gather, length};
use crate::bitset::{self, ones};
use crate::engine::{Resume, Step};

const TICKS_PER_SCAN: u64 = 40;
const TICKS_PER_TAKE: u64 = 25;
const TICKS_PER_CAP: u64 = 8;

/// What a level keeps beside its node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Branch {
    /// In a wide frame: the words before this one have no options to try.
    word: u32,
    /// How long the log of counted options was.
    log: u32,
    /// If the subtree's size is to be learnt: the kind of node, and the scans made before it.
    pub(super) sample: Option<(u8, u64)>,
    pub(super) estimate: SizeEstimate,
}

/// What a node turns out to be once its forced moves are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Dead,
    /// No lane is open, though options may be live.
    Satisfied,
    /// This lane is the best to branch on.
    Choice(usize),
}

impl Bits {
    /// Searches until there is something to report, or `None` when the frame has changed.
    #[inline(always)]
    pub(super) fn walk<const W: usize, const G: usize>(
        &mut self,
        isa: Isa<impl Simd>,
        until: u64,
        listing: bool,
    ) -> Option<Step> {
        let step = 2 * length::<W>(self.frame.words) + length::<G>(self.frame.groups);
        // The place of the node below the deepest level.
        let mut node = (self.path.levels.len() - self.frame.base) * step;
        let mut resume = self.resume;
        loop {
            if resume == Resume::Enter {
                resume = Resume::Retreat;
                let outcome = self.settle::<W, G>(isa, node);
                if outcome == Outcome::Satisfied && bitset::is_empty(View::<W, G>::new(&self.frame, node).live) {
                    self.tally.solutions += 1;
                    if listing {
                        self.resume = Resume::Retreat;
                        return Some(Step::Solution);
                    }
                } else if outcome != Outcome::Dead {
                    if !self.branch::<W, G>(isa, node, outcome) {
                        self.resume = Resume::Enter;
                        return None;
                    }
                    node += step;
                    resume = Resume::Advance;
                }
            }
            if resume == Resume::Retreat {
                if node == 0 {
                    self.resume = Resume::Retreat;
                    return (!self.leave_frame()).then_some(Step::Done);
                }
                self.path.retreat();
                if self.bounded {
                    self.uncount::<W, G>(isa, self.path.levels[self.path.levels.len() - 1].own.log as usize);
                }
            }
            let level = &self.path.levels[self.path.levels.len() - 1];
            if level.tried == level.limit {
                if let Some((kind, before)) = level.own.sample.filter(|_| level.limit == level.degree) {
                    self.packing.learn(kind, self.scans - before);
                }
                self.path.levels.pop();
                node -= step;
                resume = Resume::Retreat;
            } else if self.tally.ticks >= until {
                self.resume = Resume::Advance;
                return Some(Step::Paused);
            } else {
                let due = self.scans >= level.own.estimate.review;
                self.hand_over.drop_hint();
                if due && self.try_batch(node - step, until) {
                    resume = Resume::Advance;
                } else {
                    self.advance::<W, G>(isa, node - step, node);
                    resume = Resume::Enter;
                }
            }
        }
    }

    /// Makes the node's forced moves, and drops the options that look-ahead finds useless.
    #[inline(always)]
    pub(super) fn settle<const W: usize, const G: usize>(&mut self, isa: Isa<impl Simd>, node: usize) -> Outcome {
        let groups = length::<G>(self.frame.groups);
        let dead = 'scan: loop {
            self.scans += 1;
            self.tally.ticks += TICKS_PER_SCAN + if W > 0 { self.frame.scan_ticks() } else { 0 };
            let view = View::<W, G>::new(&self.frame, node);
            match view.scan(isa, &mut self.counts, &mut self.forced[..groups], &mut self.tally.ticks) {
                ScanResult::Dead(lane) => break lane,
                ScanResult::Forced => {
                    for group in 0..groups {
                        loop {
                            let view = View::<W, G>::new(&self.frame, node);
                            let forced = self.forced[group] & view.open[group];
                            let Some(lane) = ones(forced, group).next() else { break };
                            let Some(option) = view.first_option(lane) else { break 'scan lane };
                            // A lane that needs several options stays forced, so it is only struck off by closing.
                            self.take::<W, G>(isa, node, node, option);
                        }
                    }
                }
                ScanResult::Free => {
                    view.finish_counts(isa, &mut self.counts);
                    let Some(lane) = view.best(isa, &self.counts) else { return Outcome::Satisfied };
                    if self.strategy.look_ahead == 0 || self.just_packed {
                        return Outcome::Choice(lane);
                    }
                    match self.look_ahead::<W>(isa, node) {
                        Ok(false) => return Outcome::Choice(lane),
                        Ok(true) => {}
                        Err(lane) => break lane,
                    }
                }
            }
        };
        if self.strategy.rule.learns() {
            self.note_failure(dead);
        }
        Outcome::Dead
    }

    /// Opens a level at the node, unless it is better to pack the node into a frame of its own first.
    #[inline(always)]
    fn branch<const W: usize, const G: usize>(&mut self, isa: Isa<impl Simd>, node: usize, outcome: Outcome) -> bool {
        let (words, groups) = (length::<W>(self.frame.words), length::<G>(self.frame.groups));
        let mut sample = None;
        if !std::mem::take(&mut self.just_packed) && (W != 1 || G != 1 || self.frame.blocks() > 4) {
            let view = View::<W, G>::new(&self.frame, node);
            let (options, lanes) = (bitset::count(view.live), bitset::count(view.open));
            let (pack, kind) = self.packing.advise(&self.frame, options as usize, lanes as usize);
            if pack {
                self.enter_frame(isa, node, kind);
                return false;
            }
            sample = kind.map(|kind| (kind, self.scans));
        }
        let step = 2 * words + groups;
        if self.frame.nodes.len() < node + 2 * step {
            self.frame.grow_nodes(node + 2 * step);
        }
        let degree = if let Outcome::Choice(lane) = outcome {
            gather::<W, G>(&mut self.frame, node, lane);
            if self.bounded {
                self.note_choice(lane);
            }
            self.counts[lane / 8].0[lane % 8] as u32
        } else {
            self.frame.nodes.copy_within(node..node + words, node + words + groups);
            2
        };
        let (log, sample) = (self.log.len() as u32, sample.or(self.packed_sample.take()));
        let own =
            Branch { word: 0, log, sample, estimate: self.hand_over.estimate((self.scans, self.tally.ticks), degree) };
        self.path.branch(degree, outcome == Outcome::Satisfied, own);
        true
    }

    /// Strikes the next option off the list of the level at `parent`, and returns it.
    #[inline(always)]
    pub(super) fn next_option<const W: usize, const G: usize>(&mut self, parent: usize) -> usize {
        let (words, groups) = (length::<W>(self.frame.words), length::<G>(self.frame.groups));
        let level = self.path.levels.last_mut().expect("a level to go on with");
        let (live, rest) = self.frame.nodes[parent..][..2 * words + groups].split_at_mut(words);
        let untried = &mut rest[groups..];
        let option = if W == 0 {
            while untried[level.own.word as usize] == 0 {
                level.own.word += 1;
            }
            64 * level.own.word as usize + untried[level.own.word as usize].trailing_zeros() as usize
        } else {
            first_of::<W>(|word| untried[word]).unwrap_or(0)
        };
        bitset::remove(untried, option);
        // Where an item takes one option, each of its options rules out the ones before it anyway.
        if self.bounded || level.binary {
            bitset::remove(live, option);
        }
        option
    }

    /// Makes `child` the next child of the level at `parent`.
    #[inline(always)]
    fn advance<const W: usize, const G: usize>(&mut self, isa: Isa<impl Simd>, parent: usize, child: usize) {
        if self.path.levels[self.path.levels.len() - 1].at_ban() {
            let sets = length::<W>(self.frame.words) + length::<G>(self.frame.groups);
            self.frame.nodes.copy_within(parent..parent + sets, child);
        } else {
            let option = self.next_option::<W, G>(parent);
            self.take::<W, G>(isa, parent, child, option);
        }
    }

    /// Makes sure of a row, and returns its option's id. Unless rows are kept, it lasts until the next call.
    #[inline(always)]
    pub(super) fn need_row(&mut self, isa: Isa<impl Simd>, index: usize) -> u32 {
        match self.frame.ids[index] {
            UNMADE => self.frame.make_row(isa, index, &mut self.outers, &self.tables, &mut self.tally.ticks),
            id => id,
        }
    }

    /// Makes node `to`, which is `from` or lies after it, the node `from` with the option taken.
    #[inline(always)]
    pub(super) fn take<const W: usize, const G: usize>(
        &mut self,
        isa: Isa<impl Simd>,
        from: usize,
        to: usize,
        option: usize,
    ) {
        let (words, groups) = (length::<W>(self.frame.words), length::<G>(self.frame.groups));
        let id = self.need_row(isa, option);
        let row = &self.frame.rows[option * self.frame.row_step..][..words + groups];
        if from == to {
            let (live, open) = self.frame.nodes[to..][..words + groups].split_at_mut(words);
            bitset::subtract(live, &row[..words]);
            bitset::subtract(open, &row[words..]);
        } else {
            let (before, after) = self.frame.nodes.split_at_mut(to);
            let (parent, child) = (&before[from..][..words + groups], &mut after[..words + groups]);
            bitset::difference(&mut child[..words], &parent[..words], &row[..words]);
            bitset::difference(&mut child[words..], &parent[words..], &row[words..]);
        }
        self.tally.ticks += TICKS_PER_TAKE + (words / 2) as u64;
        self.tally.count_node(self.path.depth);
        self.path.take(id);
        if self.bounded {
            self.count::<W, G>(isa, to, option, id);
        }
    }

    /// Counts an option just taken against the bounds of its items.
    #[inline(always)]
    fn count<const W: usize, const G: usize>(&mut self, isa: Isa<impl Simd>, node: usize, option: usize, id: u32) {
        let (words, groups) = (length::<W>(self.frame.words), length::<G>(self.frame.groups));
        let frame = &mut self.frame;
        if frame.has_multiple {
            for group in 0..groups {
                for lane in ones(frame.rows[option * frame.row_step + words + group] & frame.multiple[group], group) {
                    let extra = &mut frame.extra[lane / 8].0[lane % 8];
                    frame.nodes[node + words + group] |= u64::from(*extra as i64 > 0) << (lane % 64);
                    *extra = extra.wrapping_sub(1);
                }
            }
        }
        self.log.push((option as u32, id));
        let caps = &self.tables.option_caps[id];
        self.tally.ticks += TICKS_PER_TAKE + TICKS_PER_CAP * caps.len() as u64;
        let mut full = 0;
        for &cap in caps {
            self.room[cap as usize] -= 1;
            self.full[full] = cap;
            full += usize::from(self.room[cap as usize] == 0);
        }
        for place in 0..full {
            let index = self.frame.options + self.full[place] as usize;
            self.need_row(isa, index);
            let row = &self.frame.rows[index * self.frame.row_step..][..words];
            bitset::subtract(&mut self.frame.nodes[node..][..words], row);
        }
    }

    /// Undoes `count` for all but the first `keep` options of the log.
    #[inline(always)]
    fn uncount<const W: usize, const G: usize>(&mut self, isa: Isa<impl Simd>, keep: usize) {
        let (words, groups) = (length::<W>(self.frame.words), length::<G>(self.frame.groups));
        for place in keep..self.log.len() {
            let (option, id) = self.log[place];
            for &cap in &self.tables.option_caps[id] {
                self.room[cap as usize] += 1;
            }
            if self.frame.has_multiple {
                self.need_row(isa, option as usize);
                let frame = &mut self.frame;
                for group in 0..groups {
                    let lanes = frame.rows[option as usize * frame.row_step + words + group];
                    for lane in ones(lanes & frame.multiple[group], group) {
                        frame.extra[lane / 8].0[lane % 8] = frame.extra[lane / 8].0[lane % 8].wrapping_add(1);
                    }
                }
            }
        }
        self.log.truncate(keep);
    }
}
