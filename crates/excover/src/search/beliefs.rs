//! Belief propagation: an estimate of the odds that a random solution has each option.
//!
//! Each option tells each of its items its odds as they would be without that item. An item adds up what it is told, so
//! the other options' sum says how strongly they compete for it. An option's odds are the inverse of the product of
//! that competition over its items. The estimate is exact where the items and options form a tree, and good where two
//! options share few items. Colours are left out. Beliefs only steer a search, so no answer rests on them.

use std::sync::Arc;

use crate::OptionId;
use crate::problem::matrix::{Matrix, NO_COLOR};
use crate::reduce::Propagator;

/// A sum less one of its terms is taken to be at least this share of the sum, since rounding hides any smaller one.
const LEAST_SHARE: f64 = 1e-9;
/// Messages stay within this factor of 1. Those of options that look certain would otherwise overflow.
const LARGEST: f64 = 1e30;
const TICKS_PER_OPTION: u64 = 20;
const TICKS_PER_ENTRY: u64 = 13;

/// An item's sum, and the two lines whose minimum turns the sum of the other options into their competition.
#[derive(Clone, Copy, Default)]
struct ItemState {
    sum: f64,
    per_need: f64,
    per_room: f64,
    spare_share: f64,
}

impl ItemState {
    /// For an item that takes exactly one option this is `others`, and for a secondary one `1 + others`. Other bounds
    /// are approximated.
    #[inline(always)]
    fn competition(&self, own: f64) -> f64 {
        let others = larger(self.sum - own, self.sum * LEAST_SHARE);
        smaller(others * self.per_need, self.spare_share + others * self.per_room)
    }
}

/// These two are single instructions, unlike `f64::max` and `f64::min`. If `a` is not a number they return `b`.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

pub(super) struct Beliefs {
    matrix: Arc<Matrix>,
    items: Vec<ItemState>,
    /// For each entry, what its option tells its item.
    messages: Vec<f64>,
    /// For each option, the odds that it starts with. Differences between them break ties.
    priors: Vec<f64>,
    /// The live options, each with its odds.
    odds: Vec<(u32, f64)>,
    pub ticks: u64,
}

impl Beliefs {
    pub fn new(matrix: &Arc<Matrix>) -> Self {
        Self {
            items: vec![ItemState::default(); matrix.item_count()],
            messages: vec![1.0; matrix.entry_count()],
            priors: vec![1.0; matrix.option_count()],
            odds: Vec::new(),
            matrix: matrix.clone(),
            ticks: 0,
        }
    }

    /// Starts afresh, with a prior for each option.
    pub fn reset(&mut self, state: &Propagator, prior: impl FnMut() -> f64) {
        self.priors.fill_with(prior);
        self.messages.fill(1.0);
        self.odds.clear();
        self.odds.extend(state.kept().map(|option| (option, 1.0)));
        self.ticks += 10 * self.priors.len() as u64 + self.matrix.size();
    }

    /// Up to `count` of the live options that some item needs, the likeliest first.
    pub fn likeliest(&mut self, count: usize, state: &Propagator) -> Vec<OptionId> {
        let (mut best, mut least) = (Vec::new(), f64::NEG_INFINITY);
        let keep_best = |best: &mut Vec<(u32, f64)>| {
            best.sort_by(|a, b| b.1.total_cmp(&a.1));
            best.truncate(count);
            best.last().map_or(f64::INFINITY, |&(_, odds)| odds)
        };
        for &(option, odds) in &self.odds {
            if odds > least && self.matrix.items(option).any(|item| state.need(item) > 0) {
                best.push((option, odds));
                self.ticks += 60;
                if best.len() > 2 * count {
                    least = keep_best(&mut best);
                }
            }
        }
        keep_best(&mut best);
        best.into_iter().map(|(option, _)| OptionId(option)).collect()
    }

    /// Passes once over the live options, and returns how many items need one. Each message moves only half of the way,
    /// which stops them from swinging back and forth.
    pub fn update(&mut self, state: &Propagator) -> usize {
        let mut needy = 0;
        for (own, item) in self.items.iter_mut().zip(0..) {
            *own = match state.binding_bounds(item) {
                Some((need, room)) => {
                    needy += usize::from(need > 0);
                    let (need, room) = (f64::from(need), f64::from(room.max(need)));
                    ItemState { sum: 0.0, per_need: 1.0 / need, per_room: 1.0 / room, spare_share: 1.0 - need / room }
                }
                None => ItemState { sum: 0.0, per_need: f64::INFINITY, per_room: 0.0, spare_share: 1.0 },
            };
        }
        self.ticks += 12 * self.items.len() as u64 + 3 * self.odds.len() as u64;
        self.odds.retain(|&(option, _)| state.is_live(option));
        let span = |option: u32| self.matrix.options.span(option).start as usize;
        for &(option, _) in &self.odds {
            for (entry, message) in self.matrix.options[option].iter().zip(&self.messages[span(option)..]) {
                self.items[entry.item as usize].sum += message;
            }
        }
        for (option, odds) in &mut self.odds {
            let entries = &self.matrix.options[*option];
            let messages = &mut self.messages[span(*option)..][..entries.len()];
            let plain = entries.iter().zip(&*messages).filter(|(entry, _)| entry.color() == NO_COLOR);
            let competition: f64 =
                plain.map(|(entry, &own)| self.items[entry.item as usize].competition(own)).product();
            *odds = self.priors[*option as usize] / competition;
            for (entry, message) in entries.iter().zip(messages) {
                let item = &mut self.items[entry.item as usize];
                let new = smaller(larger(*odds * item.competition(*message), 1.0 / LARGEST), LARGEST);
                let new = (new * *message).sqrt();
                item.sum = larger(item.sum - *message, item.sum * LEAST_SHARE) + new;
                *message = new;
            }
            self.ticks += TICKS_PER_OPTION + TICKS_PER_ENTRY * entries.len() as u64;
        }
        needy
    }
}
