//! Dropping the options that would leave some item uncoverable.
//!
//! An open item must be given one of its options. So an option that conflicts with all of them, and isn't one of them,
//! is in no solution. Those options are the intersection of the item's rows, which for most items is soon empty.

use std::sync::Arc;

use fearless_simd::Simd;

use super::isa::{Isa, with_isa};
use super::scan::{View, gather, length};
use super::walk::Outcome;
use super::{Bits, Strategy, Tables};
use crate::bitset::{self, ones};
use crate::engine::{Engine, Resume};
use crate::{Decision, OptionId};

const TICKS_PER_LANE: u64 = 20;
const TICKS_PER_ROW: u64 = 8;

impl Bits {
    /// Looks ahead at the root of `job` for about `budget` ticks, from the items with the fewest options first.
    /// Returns a job with the same solutions and more decided, unless there are none, and the ticks taken.
    pub fn look_ahead_at_root(tables: Arc<Tables>, job: &[Decision], budget: u64) -> (Option<Vec<Decision>>, u64) {
        let mut bits = Self::new(tables, Strategy::default());
        bits.start(job);
        bits.look_until = budget;
        let alive = bits.resume == Resume::Enter
            && [8, 64, u32::MAX].into_iter().all(|limit| {
                bits.strategy.look_ahead = limit;
                with_isa!(bits.tables.level, isa => isa.call(#[inline(always)] || bits.settle::<0, 0>(isa, 0)))
                    != Outcome::Dead
            });
        let mut kept = bits.frame.nodes[..bits.frame.words].to_vec();
        bits.path.taken().for_each(|option| bitset::insert(&mut kept, option.index()));
        let dropped = (0..bits.frame.options).filter(|&option| !bitset::contains(&kept, option));
        let bans = dropped.map(|option| Decision::Ban(OptionId::new(option)));
        (alive.then(|| bits.path.taken().map(Decision::Take).chain(bans).collect()), bits.tally.ticks)
    }

    /// Looks ahead from a free node whose degrees are counted. Returns whether options were dropped, or the lane that
    /// has lost all of its own.
    #[inline(always)]
    pub(super) fn look_ahead<const W: usize>(&mut self, isa: Isa<impl Simd>, node: usize) -> Result<bool, usize> {
        isa.call(
            #[inline(always)]
            || {
                let mut dropped = false;
                for group in 0..self.frame.groups {
                    let view = View::<W, 0>::new(&self.frame, node);
                    for lane in ones(view.small(isa, &self.counts, group, self.strategy.look_ahead.into()), group) {
                        if self.tally.ticks >= self.look_until {
                            break;
                        }
                        dropped |= self.drop_conflicting::<W>(isa, node, lane).ok_or(lane)?;
                    }
                }
                Ok(dropped)
            },
        )
    }

    /// Drops the options that rule out all of a lane's. Returns whether there were any, if the lane has options.
    #[inline(always)]
    fn drop_conflicting<const W: usize>(&mut self, isa: Isa<impl Simd>, node: usize, lane: usize) -> Option<bool> {
        let words = length::<W>(self.frame.words);
        let own = node + words + self.frame.groups;
        gather::<W, 0>(&mut self.frame, node, lane);
        if bitset::is_empty(&self.frame.nodes[own..][..words]) {
            return None;
        }
        bitset::difference(
            &mut self.conflicting[..words],
            &self.frame.nodes[node..][..words],
            &self.frame.nodes[own..][..words],
        );
        self.tally.ticks += TICKS_PER_LANE + 2 * words as u64;
        // Neighbours in the input tend to be alike, so the last option goes first: it ends most intersections sooner.
        let last_word = self.frame.nodes[own..][..words].iter().rposition(|&word| word != 0)?;
        let last = 64 * last_word + self.frame.nodes[own + last_word].ilog2() as usize;
        bitset::remove(&mut self.frame.nodes[own..], last);
        if !self.keep_conflicting_with::<W>(isa, last) {
            return Some(false);
        }
        for index in 0..=last_word {
            for option in ones(self.frame.nodes[own + index], index) {
                if !self.keep_conflicting_with::<W>(isa, option) {
                    return Some(false);
                }
            }
        }
        bitset::subtract(&mut self.frame.nodes[node..][..words], &self.conflicting[..words]);
        Some(true)
    }

    /// Keeps in `conflicting` only the options that conflict with this one too. Returns whether any are left.
    #[inline(always)]
    fn keep_conflicting_with<const W: usize>(&mut self, isa: Isa<impl Simd>, option: usize) -> bool {
        let words = length::<W>(self.frame.words);
        self.need_row(isa, option);
        self.tally.ticks += TICKS_PER_ROW + (words / 2) as u64;
        let mut left = 0;
        for (conflicting, row) in
            self.conflicting[..words].iter_mut().zip(&self.frame.rows[option * self.frame.row_step..][..words])
        {
            *conflicting &= row;
            left |= *conflicting;
        }
        left != 0
    }
}
