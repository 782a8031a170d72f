//! Taking a race's bookmark, and going on from one.
//!
//! A resumed race is the race that was interrupted. One entrant, the *heir*, goes on where the leader stood, with all
//! its open pieces, one set of tables and one memo. Its rivals start on the whole problem, as rivals always do, so an
//! early bookmark can't keep the planner from finding a far better method. Only where the bookmark is a part of the
//! whole, or a listing has gone too far to strike repeats, does the heir run alone.

use std::cmp::Reverse;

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
/// The work of an entrant that has lost the lead is kept if it took more ticks than this, and than the leader's.
const WORTH_KEEPING: u64 = 10_000_000;
/// An heir that needs a new seat gets a number from here on.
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
        let ticks = |seat: &Seat| seat.entrant.effort().ticks;
        let leader = &self.seats[self.leader];
        let mut others: Vec<&Seat> = self.seats.iter().filter(|seat| seat.number != leader.number).collect();
        others.sort_by_key(|seat| Reverse(ticks(seat)));
        // An entrant that has only just taken the lead has nothing to keep, but the one before it has.
        let mut places =
            [leader].into_iter().chain(others.iter().copied()).filter_map(|seat| Some((seat.entrant.place()?, seat)));
        let (place, heir) = places.next().unzip();
        let listed = self.ledger.as_ref().map(|ledger| ledger.notes(heir.map(|heir| 2 * heir.number)));
        // A forecast that took the lead from days of work may yet turn out wrong.
        let outworks = |seat: &Seat| listed.is_none() && ticks(seat) > heir.map_or(0, ticks).max(WORTH_KEEPING);
        let former = others.iter().any(|seat| outworks(seat)).then(|| places.next()).flatten();
        let former = former.filter(|former| outworks(former.1)).map(|former| former.0.into());
        Bookmark { listed, former, ..self.bookmark_at(place.unwrap_or_default()) }
    }

    fn bookmark_at(&self, place: Place) -> Bookmark {
        let Legacy { partial, planned, alone, .. } = self.legacy;
        let planned = planned || self.prepared && !alone;
        Bookmark { place, former: None, partial, planned, leading: self.leading, planning: self.planning, listed: None }
    }

    /// Before the first turn: goes on from a bookmark, unless that is at odds with itself.
    pub fn resume(&mut self, bookmark: &Bookmark) -> Option<()> {
        if *bookmark == Bookmark::default() {
            return Some(());
        }
        let &Bookmark { ref place, ref former, partial, planned, leading, planning, ref listed } = bookmark;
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
            _ => self.install(place)?,
        }
        if let Some(former) = former.as_ref().filter(|_| possible && !alone) {
            let heir = self.seats[self.leader].number;
            self.install(former)?;
            self.leader = self.seats.iter().position(|seat| seat.number == heir).unwrap_or(self.leader);
        }
        if alone || !possible {
            self.seats = vec![self.seats.swap_remove(self.leader)];
            (self.leader, self.prepared) = (0, true);
        }
        self.notes.push("went on from saved work".into());
        Some(())
    }

    /// Puts an entrant that goes on from the place in the lead.
    fn install(&mut self, place: &Place) -> Option<()> {
        match place {
            Place::Start => {}
            Place::Tree(tree) => self.bequeath(tree),
            _ => self.crown(heirs::restore(place, &self.settings)?),
        }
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
            let mut searcher = Searcher::new(self.plain.clone(), &self.subject, &self.settings, self.ledger.is_some());
            searcher.inherit(tree);
            Box::new(searcher)
        }));
    }

    /// Puts the heir in the lead, in place of a rival that would only do its work again.
    fn crown(&mut self, heir: Box<dyn Entrant>) {
        let number = self.seats.iter().map(|seat| seat.number + 1).fold(HEIR, usize::max);
        self.seats.retain(|seat| seat.entrant.name() != heir.name());
        self.leader = self.seats.len();
        self.seats.push(Seat::new(heir, number));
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
