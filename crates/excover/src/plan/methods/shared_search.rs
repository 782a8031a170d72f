//! The branching rule that has done best so far, which a race shares with the races of its cases.
//!
//! The cases of one problem are alike, and most are too short to compare rules for themselves.

use std::sync::{Arc, Mutex};

use super::Plain;
use crate::Settings;
use crate::engine::bits::{Strategy, item_weights};
use crate::plan::Subject;
use crate::threads::lock;

/// How a tree search branches. Only the methods of this crate have one.
#[derive(Clone, Debug)]
pub struct SearchRule {
    /// `None` for dancing links.
    pub(super) strategy: Option<Strategy>,
    /// By the items of the race's problem, or empty.
    pub(super) failure_weights: Vec<u16>,
}

/// The search that a case starts with. Clones share it.
#[derive(Clone, Default)]
pub(crate) struct SharedSearch {
    plain: Arc<Mutex<Option<Plain>>>,
    /// The ticks of the races that the rule has come through.
    experience: Arc<Mutex<u64>>,
}

impl SharedSearch {
    /// Starts with a search that has its tables already, unless there is one.
    pub(in crate::plan) fn offer(&self, plain: Option<&Plain>) {
        let mut own = lock(&self.plain);
        *own = own.take().or_else(|| plain.cloned());
    }

    /// Returns the ticks before these.
    pub(in crate::plan) fn add_experience(&self, ticks: u64) -> u64 {
        let mut experience = lock(&self.experience);
        *experience += ticks;
        *experience - ticks
    }

    /// How long a case runs before it tries other methods: a quarter of all before it, but from 7 ms to 1 s. A
    /// shorter case would choose worse than those did.
    pub(in crate::plan) fn trusted_ticks(&self) -> u64 {
        (*lock(&self.experience) / 4).clamp(20_000_000, 3_000_000_000)
    }

    pub(in crate::plan) fn adopt(&self, rule: SearchRule) {
        if let Some((plain, strategy)) = lock(&self.plain).as_mut().zip(rule.strategy) {
            plain.set_strategy(strategy);
            if !rule.failure_weights.is_empty() {
                plain.failure_weights = rule.failure_weights.into();
            }
        }
    }

    pub(in crate::plan) fn plain(&self, subject: &Subject, settings: &Settings) -> Plain {
        lock(&self.plain).get_or_insert_with(|| Plain::or_links(&subject.matrix, settings)).clone()
    }

    /// The rule branches on the item whose options times this weight are fewest.
    pub(super) fn item_weights(&self, subject: &Subject) -> Vec<u32> {
        let plain = lock(&self.plain).clone();
        let rule = plain.as_ref().and_then(Plain::strategy).unwrap_or_default().rule;
        item_weights(&subject.matrix, rule, plain.as_ref().map_or(&[], |plain| &plain.failure_weights))
    }
}
