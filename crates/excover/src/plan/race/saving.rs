//! Saving a race, and going on from saved work.
//!
//! A restored race is the race that was interrupted. One candidate goes on where the leader stood. Its rivals start on
//! the whole problem, as rivals always do, so an early checkpoint can't keep the planner from finding a far better
//! method. There are two exceptions. A part of a split has only rivals that can start on the same pieces, and a listing
//! that has gone too far to strike repeats has none.

use serde::{Deserialize, Serialize};

use super::listed::{Listed, SavedListed};
use super::{Candidate, Race};
use crate::Error;
use crate::plan::Saved;
use crate::plan::methods::{self, Preparation};

/// After this many ticks, some seconds, a race counts as decided.
pub(crate) const PATIENCE: u64 = 10_000_000_000;
/// So does one whose leader is forecast to need at most this many times as long as the race has had.
const TRUSTED_MULTIPLE: f64 = 50.0;
/// The work of a candidate that has lost the lead is kept if it took more ticks than this, and than the leader's.
const WORTH_KEEPING: u64 = 10_000_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedRace {
    /// The leader, and perhaps a former one. Each leads to the answer alone.
    pub(crate) candidates: Vec<SavedCandidate>,
    /// Whether it stands for only some of the solutions, so that no rival may start on all of them.
    partial: bool,
    /// Whether the other methods had entered, and the ticks that leading and planning had taken.
    prepared: bool,
    leading: u64,
    planning: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    listed: Option<SavedListed>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedCandidate {
    /// The work that went into it.
    pub ticks: u64,
    pub state: Saved,
}

impl SavedRace {
    /// A race in which one candidate stands at `state`, and nothing else has happened.
    fn of(state: Saved) -> Self {
        Self { candidates: vec![SavedCandidate { ticks: 0, state }], ..Self::default() }
    }
}

impl Candidate {
    /// Its work in all runs.
    pub(super) fn ticks(&self) -> u64 {
        self.earlier_ticks + self.method.effort().ticks
    }
}

impl Race {
    pub(super) fn save_candidates(&self) -> Saved {
        if let Some(count) = &self.answer {
            return Saved::Finished(count.clone());
        }
        let mut order: Vec<usize> = (0..self.candidates.len()).collect();
        // Sorts by a cached `u64` all share their code, which keeps the browser's download small.
        order.sort_by_cached_key(|&own| if own == self.leader { 0 } else { u64::MAX - self.candidates[own].ticks() });
        // A candidate that has only just taken the lead may have nothing to keep, but the one before it has.
        let mut kept: Vec<(&Candidate, Saved)> = Vec::new();
        for candidate in order.into_iter().map(|candidate| &self.candidates[candidate]) {
            // A forecast that took the lead from days of work may yet turn out wrong. A listing keeps one candidate,
            // since its notes may leave out what that one has listed.
            let is_wanted = match &kept[..] {
                [] => true,
                [(first, _)] => {
                    self.listed.is_none() && !self.is_partial && candidate.ticks() > first.ticks().max(WORTH_KEEPING)
                }
                _ => false,
            };
            if let Some(state) = is_wanted.then(|| candidate.method.save()).filter(|state| *state != Saved::Start) {
                kept.push((candidate, state));
            }
        }
        debug_assert!(!self.is_partial || !kept.is_empty(), "a part of a split must not start again on the whole");
        let listed = self.listed.as_ref().map(|listed| listed.save(kept.first().map(|(first, _)| first.number)));
        let candidates = kept.into_iter().map(|(own, state)| SavedCandidate { ticks: own.ticks(), state }).collect();
        Saved::Race(Box::new(SavedRace { candidates, listed, ..self.saved_times() }))
    }

    fn saved_times(&self) -> SavedRace {
        let Self { is_partial: partial, is_prepared: prepared, leading, planning, .. } = *self;
        SavedRace { partial, prepared, leading, planning, ..SavedRace::default() }
    }

    /// One part of a split, in which the leader stands at `state`.
    pub(super) fn saved_part(&self, state: Saved) -> Saved {
        // The best of more solutions is as good an answer for a part, so an optimisation keeps its rivals.
        let (candidates, partial) = (SavedRace::of(state).candidates, self.aim.incumbents().is_none());
        let listed = self.listed.as_ref().map(|listed| listed.save_for_part(self.candidates[self.leader].number));
        Saved::Race(Box::new(SavedRace { candidates, partial, listed, ..self.saved_times() }))
    }

    /// Whether no far better method is likely to turn up.
    pub(super) fn is_decided(&self) -> bool {
        if !self.is_open() || self.is_partial || self.leading + self.planning >= PATIENCE {
            return true;
        }
        let left = self.forecast_of(self.leader);
        let whole_run = (self.leading + self.planning) as f64 + left.time();
        let has_had_chance = |candidate: usize| {
            let Candidate { method, turns, .. } = &self.candidates[candidate];
            let is_never_due =
                method.probe_share().is_some_and(|share| method.setup_ticks() as f64 > share * whole_run);
            candidate == self.leader || *turns > 0 || is_never_due || self.time_share(candidate).is_some()
        };
        let rivals_were_tried = (0..self.candidates.len()).all(has_had_chance);
        let is_short = left.ticks * left.error_factor <= TRUSTED_MULTIPLE * (self.leading + self.planning) as f64;
        self.is_prepared && (self.candidates.len() == 1 || rivals_were_tried && is_short)
    }

    pub(super) fn restore_candidates(&mut self, saved: &Saved) -> Result<(), Error> {
        debug_assert_eq!(self.leading + self.planning, 0, "a race is restored before its first turn");
        let alone;
        let saved = match saved {
            Saved::Start => return Ok(()),
            Saved::Finished(count) => {
                self.answer = Some(count.clone());
                return Ok(());
            }
            Saved::Race(saved) => saved,
            state => {
                alone = SavedRace::of(state.clone());
                &alone
            }
        };
        if saved.listed.is_some() && self.listed.is_none() || saved.partial && saved.candidates.len() != 1 {
            return Err(Error::SavedWorkMismatch);
        }
        self.leading = saved.leading;
        self.planning = saved.planning;
        self.earlier_runs = saved.leading + saved.planning;
        self.is_partial = saved.partial;
        // Symmetry would start on the whole problem, and take most of the time from the pieces of a part.
        if saved
            .candidates
            .first()
            .and_then(|leader| leader.state.pieces())
            .is_some_and(|own| own.len() != 1 || !own[0].decisions.is_empty())
        {
            self.settings.symmetry = Some(false);
        }
        if let Some(listed) = &saved.listed {
            self.listed = Some(Listed::restore(listed));
        }
        // Preparing may replace the first leader, so it must not come after that has taken over much work.
        let is_tree = |own: &SavedCandidate| matches!(own.state, Saved::Tree(_));
        let needs_rivals = !saved.partial || saved.candidates.iter().all(is_tree);
        let was_prepared = saved.prepared && (!methods::is_fixed(&self.settings) || self.aim.incumbents().is_some());
        if needs_rivals && !self.is_prepared && (was_prepared || self.should_prepare()) {
            self.prepare();
        }
        if self.answer.is_none() {
            self.resume(saved)?;
            self.notes.push("went on from saved work".into());
        }
        Ok(())
    }

    fn resume(&mut self, saved: &SavedRace) -> Result<(), Error> {
        let mut resumed = Vec::new();
        for own in &saved.candidates {
            let candidate = self.candidate_for(&own.state, &resumed)?;
            self.candidates[candidate].earlier_ticks = own.ticks;
            resumed.push(candidate);
        }
        self.leader = resumed.first().copied().unwrap_or(self.leader);
        if self.is_partial || self.listed.as_ref().is_some_and(Listed::is_full) {
            let mut leader = self.candidates.swap_remove(self.leader);
            leader.is_essential = true;
            let mut rivals = std::mem::replace(&mut self.candidates, vec![leader]);
            rivals.retain_mut(|rival| {
                saved.partial
                    && rival.method.id() == methods::MEMO_ID
                    && rival.method.restore(&saved.candidates[0].state).is_ok()
            });
            self.candidates.extend(rivals);
            self.leader = 0;
            self.is_prepared = true;
        }
        Ok(())
    }

    /// Restores `state` in the method that saved it, or else in the first that can go on with it. The method may be one
    /// that the settings leave out of this run. The candidates that are `taken` have work of their own.
    fn candidate_for(&mut self, state: &Saved, taken: &[usize]) -> Result<usize, Error> {
        let saver = if let Saved::Tree(tree) = state { &*tree.method } else { "" };
        let mut order: Vec<usize> = (0..self.candidates.len()).filter(|candidate| !taken.contains(candidate)).collect();
        order.sort_by_cached_key(|&candidate| u64::from(self.candidates[candidate].method.id() != saver));
        for candidate in order {
            match self.candidates[candidate].method.restore(state) {
                Err(Error::SavedWorkMismatch) => {}
                other => return other.map(|()| candidate),
            }
        }
        let preparation = Preparation::new(self);
        let mut others = preparation.all_methods();
        others.sort_by_cached_key(|method| u64::from(method.id() != saver));
        let restored = others.into_iter().find_map(|mut method| method.restore(state).is_ok().then_some(method));
        self.enter(restored.ok_or(Error::SavedWorkMismatch)?);
        Ok(self.candidates.len() - 1)
    }
}
