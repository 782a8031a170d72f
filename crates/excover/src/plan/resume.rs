//! Taking a race's bookmark, and going on from one.
//!
//! A resumed race is the race that was interrupted. One entrant, the *heir*, goes on where the leader stood, with all
//! its open pieces, one set of tables and one memo. Its rivals start on the whole problem, as rivals always do, so an
//! early bookmark can't keep the planner from finding a far better method. Only where the bookmark is a part of the
//! whole, or a listing has gone too far to strike repeats, does the heir run alone.

use super::bookmark::{Bookmark, Place, Tree};
use super::field::{self, Field};
use super::heirs::{self, Answered, Resumable};
use super::ledger::Ledger;
use super::race::Seat;
use super::searcher::Searcher;
use super::{Entrant, Race};
use crate::search::{Cutting, Fan};
use crate::{Settings, Stop};

pub(crate) const MISFIT: &str = "the saved work does not fit this problem";

/// After this many ticks, some seconds, the planner has had its say.
pub(crate) const PATIENCE: u64 = 10_000_000_000;
/// A search that is forecast to need at most so many times what planning has taken can be trusted sooner.
const PLANNING_MULTIPLE: f64 = 60.0;
/// The heir's number in the ledger, unless it has a seat already.
const HEIR: usize = 1 << 20;

/// What a race keeps of the bookmark that it went on from.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Legacy {
    /// The part of its leading and planning that earlier runs did.
    pub ticks: u64,
    partial: bool,
    planned: bool,
    /// Whether the heir runs alone.
    alone: bool,
}

impl Race {
    /// Where it stands. All solutions found must have been handed out.
    pub fn bookmark(&self) -> Bookmark {
        // An entrant that has only just taken the lead has nothing to keep, but the one before it has.
        let others = self.seats.iter().filter(|seat| seat.number != self.seats[self.leader].number);
        let kept = [&self.seats[self.leader]]
            .into_iter()
            .chain(others)
            .find_map(|seat| Some((seat.entrant.place()?, seat.number)));
        let listed = self.ledger.as_ref().map(|ledger| ledger.notes(kept.as_ref().map(|kept| 2 * kept.1)));
        Bookmark { listed, ..self.bookmark_at(kept.map(|kept| kept.0).unwrap_or_default()) }
    }

    fn bookmark_at(&self, place: Place) -> Bookmark {
        let Legacy { partial, planned, alone, .. } = self.legacy;
        let planned = planned || self.prepared && !alone;
        Bookmark { place, partial, planned, leading: self.leading, planning: self.planning, listed: None }
    }

    /// Before the first turn: goes on from a bookmark, unless that is at odds with itself.
    pub fn resume(&mut self, bookmark: &Bookmark) -> Option<()> {
        if *bookmark == Bookmark::default() {
            return Some(());
        }
        let &Bookmark { ref place, partial, planned, leading, planning, ref listed } = bookmark;
        (self.leading, self.planning) = (leading, planning);
        if let Some(notes) = listed {
            self.ledger = Some(Ledger::resumed(notes));
        }
        let alone = partial
            || listed.as_ref().is_some_and(|notes| notes.full)
            || matches!(place, Place::Product { .. } | Place::Finished(_));
        self.legacy = Legacy { ticks: leading + planning, partial, planned, alone };
        // Preparing may replace the plain search, so it must not come after that has inherited much.
        let needs_field = !alone || matches!(place, Place::Tree(_) | Place::Start);
        let due = planned && !field::is_fixed(&self.settings) || self.should_prepare();
        let possible = !(needs_field && due) || self.prepare();
        match place {
            // The pieces are empty, but a part keeps what it has counted.
            Place::Tree(tree) if !possible => self.crown(Box::new(Answered(tree.count.clone()))),
            _ if !possible => self.crown(Box::new(Answered(0u32.into()))),
            Place::Finished(count) => self.crown(Box::new(Answered(count.clone()))),
            Place::Start if alone => {
                self.bequeath(&Tree { open: vec![Fan::single((Vec::new(), 1.0))], ..Tree::default() })
            }
            Place::Start => {}
            Place::Tree(tree) => self.bequeath(tree),
            _ => self.crown(heirs::restore(place, &self.settings)?),
        }
        if alone || !possible {
            self.seats = vec![self.seats.swap_remove(self.leader)];
            (self.leader, self.prepared) = (0, true);
        }
        self.notes.push("went on from saved work".into());
        Some(())
    }

    /// Gives the tree to the entrant that left it, or else to the first that can search it.
    fn bequeath(&mut self, tree: &Tree) {
        let mut order: Vec<usize> = (0..self.seats.len()).collect();
        order.sort_by_key(|&seat| self.seats[seat].entrant.name() != tree.method);
        if let Some(seat) = order.into_iter().find(|&seat| self.seats[seat].entrant.inherit(tree)) {
            self.leader = seat;
            return;
        }
        // The problem has fallen into parts this time, or the settings force a sweep.
        let settings = Settings { parts: Some(false), ..self.settings.clone() };
        let mut entrants = Field::prepare(&self.subject, &self.plain, &settings, self.ledger.is_some(), 0).entrants;
        entrants.retain(|entrant| entrant.name() == tree.method);
        let heir = entrants.into_iter().find_map(|mut entrant| entrant.inherit(tree).then_some(entrant));
        self.crown(heir.unwrap_or_else(|| {
            let mut searcher = Searcher::new(self.plain.clone(), &self.subject, self.settings.seed);
            searcher.inherit(tree);
            Box::new(searcher)
        }));
    }

    /// Puts the heir in the lead, in place of a rival that would only do its work again.
    fn crown(&mut self, heir: Box<dyn Entrant>) {
        self.seats.retain(|seat| seat.entrant.name() != heir.name());
        self.leader = self.seats.len();
        self.seats.push(Seat::new(heir, HEIR));
    }

    /// The ticks of one thread that all runs have taken, and that this one has.
    pub fn time_spent(&self) -> (u64, u64) {
        (self.leading + self.planning, self.leading + self.planning - self.legacy.ticks)
    }

    /// Whether a plain search leads, and no far better method is likely to turn up.
    pub fn is_divisible(&self) -> bool {
        let left = self.seats[self.leader].entrant.forecast();
        let decided = !self.is_open()
            || self.prepared && self.seats.len() == 1
            || self.time_spent().0 >= PATIENCE
            || self.prepared && left.ticks * left.doubt <= PLANNING_MULTIPLE * self.planning as f64;
        decided && self.is_plain()
    }

    /// Whether a plain search leads.
    pub fn is_plain(&self) -> bool {
        self.seats[self.leader].entrant.is_divisible()
    }

    /// The open work in parts, each with its estimated ticks, or none if it can't be cut. A listing must not have
    /// found anything yet.
    pub fn cut(&self, order: Cutting<'_>) -> Result<Vec<(Bookmark, f64)>, Stop> {
        let parts = self.seats[self.leader].entrant.cut(order)?;
        let part = |(place, size)| (Bookmark { partial: true, ..self.bookmark_at(place) }, size);
        Ok(parts.into_iter().map(part).collect())
    }
}
