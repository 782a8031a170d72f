//! The race itself: whose turn it is, and who leads.

use num_bigint::BigUint;

use super::field::{self, Field};
use super::ledger::Ledger;
use super::resume::Legacy;
use super::searcher::Searcher;
use super::{Entrant, Forecast, Outcome, Stats, Subject};
use crate::engine::{Blueprint, Engine};
use crate::search::{Effort, Ration};
use crate::{Progress, Settings};

/// The plain search runs this long before anything else is thought of.
const WARM_UP: u64 = 150_000;
/// The longest turn for one thread: some tens of milliseconds.
const LONGEST_TURN: u64 = 120_000_000;

/// The share of a run of up to a second that goes into planning.
const PLANNING_SHARE: f64 = 0.08;
/// A leader that has listed nothing for this long has stalled.
const STALL: u64 = 150_000_000;

pub(super) struct Seat {
    pub entrant: Box<dyn Entrant>,
    /// Tells entrants apart in the ledger.
    pub number: usize,
    /// The ticks and turns of scouting it has had.
    scouted: u64,
    turns: u32,
    /// The ticks by which it was sure to have finished when it first took the lead, counting all its work.
    promise: Option<f64>,
}

impl Seat {
    pub fn new(entrant: Box<dyn Entrant>, number: usize) -> Self {
        Self { entrant, number, scouted: 0, turns: 0, promise: None }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Leader,
    Scout,
    Reserve,
}

#[derive(Clone, Copy)]
struct Turn {
    seat: usize,
    role: Role,
    threads: usize,
    /// The ticks left, for each thread.
    ticks: u64,
}

pub(crate) struct Race {
    pub(super) subject: Subject,
    pub(super) plain: Blueprint,
    pub(super) settings: Settings,
    /// Present when listing.
    pub(super) ledger: Option<Ledger>,
    pub(super) seats: Vec<Seat>,
    pub(super) leader: usize,
    turn: Option<Turn>,
    pub(super) prepared: bool,
    /// The time spent on leading and on planning, in ticks of one thread.
    pub(super) leading: u64,
    pub(super) planning: u64,
    /// The leader's time since it last listed a solution, less the time that the reserve has had since.
    stalled: i64,
    /// The work of preparing, and of the entrants that have left.
    past: Effort,
    pub(super) notes: Vec<String>,
    finished: bool,
    pub(super) legacy: Legacy,
}

impl Race {
    /// A race led by the `plain` search. An `engine` for it, as good as new, saves making one.
    pub fn new(
        subject: Subject,
        plain: Blueprint,
        engine: Option<Box<dyn Engine>>,
        settings: &Settings,
        listing: bool,
    ) -> Self {
        let mut searcher = Searcher::new(plain.clone(), &subject, settings, listing);
        if !field::starts_prepared(settings) {
            searcher = searcher.with_engine(engine.unwrap_or_else(|| plain.build()));
        }
        Self {
            subject,
            plain,
            settings: settings.clone(),
            ledger: listing.then(Ledger::default),
            seats: vec![Seat::new(Box::new(searcher), 0)],
            leader: 0,
            turn: None,
            prepared: false,
            leading: 0,
            planning: 0,
            stalled: 0,
            past: Effort::default(),
            notes: Vec::new(),
            finished: false,
            legacy: Legacy::default(),
        }
    }

    /// Works for at most one turn. The ration's solutions must have been handed out.
    pub fn run(&mut self, mut ration: Ration<'_>) -> Outcome {
        if self.turn.is_none() && self.should_prepare() && !self.prepare() {
            self.finished = true;
            return Outcome::Finished(BigUint::ZERO);
        }
        let mut turn = self.turn.take().unwrap_or_else(|| self.next_turn(ration.threads));
        let hunting = self.is_hunting();
        let seat = &mut self.seats[turn.seat];
        let before = seat.entrant.effort().ticks;
        let mut share = ration.part(turn.ticks, turn.threads);
        let outcome = if turn.role == Role::Scout {
            share.found = share.found.filter(|_| hunting);
            seat.entrant.scout(share, seat.turns)
        } else {
            seat.entrant.run(share)
        };
        let used = (seat.entrant.effort().ticks - before).div_ceil(turn.threads as u64);
        turn.ticks = turn.ticks.saturating_sub(used);
        match turn.role {
            Role::Leader => (self.leading, self.stalled) = (self.leading + used, self.stalled + used as i64),
            Role::Scout => (self.planning, seat.scouted) = (self.planning + used, seat.scouted + used),
            Role::Reserve => (self.stalled, seat.scouted) = (self.stalled - used as i64, seat.scouted + used),
        }
        if let (Some(ledger), Some(found)) = (&mut self.ledger, ration.found) {
            if turn.role == Role::Leader && found.solutions.len() > 0 {
                self.stalled = self.stalled.min(0);
            }
            // A probe's solution will be found again by the same entrant's search.
            ledger.enter(2 * seat.number + usize::from(turn.role == Role::Scout), &mut found.solutions);
        }
        match outcome {
            Outcome::Paused if turn.ticks > 0 && hunting == self.is_hunting() => self.turn = Some(turn),
            Outcome::Paused => {}
            Outcome::Finished(count) => {
                if turn.seat != self.leader {
                    self.notes
                        .push(format!("{} finished while it was being tried", self.seats[turn.seat].entrant.name()));
                }
                (self.leader, self.finished) = (turn.seat, true);
                return Outcome::Finished(count);
            }
            Outcome::Withdrawn(_) | Outcome::OutOfMemory if self.seats.len() == 1 => return outcome,
            Outcome::Withdrawn(why) => self.withdraw(turn.seat, &why),
            Outcome::OutOfMemory => self.withdraw(turn.seat, "it does not fit in memory"),
        }
        Outcome::Paused
    }

    /// Whether solutions are wanted and none has been found.
    fn is_hunting(&self) -> bool {
        self.ledger.as_ref().is_some_and(Ledger::is_empty)
    }

    pub(super) fn is_open(&self) -> bool {
        !field::is_fixed(&self.settings) && !self.ledger.as_ref().is_some_and(Ledger::is_full)
    }

    /// The time that an entrant is forecast to need, in ticks of one thread.
    fn time_left(&self, seat: usize) -> Forecast {
        let Seat { entrant, promise, .. } = &self.seats[seat];
        let forecast = entrant.forecast();
        // One that has broken its promise is not near its end just because it says so.
        let overdue = promise.map_or(0.0, |promise| 0.5 * (entrant.effort().ticks as f64 - promise));
        Forecast {
            ticks: forecast.ticks.max(overdue) / entrant.best_threads(self.settings.usable_threads()) as f64,
            ..forecast
        }
    }

    /// The ticks that planning may have taken by now: a small share of the whole run as it is forecast, which shrinks
    /// further for long runs. Since the forecast may be wrong, planning can't get far ahead of the work itself.
    fn allowance(&self) -> u64 {
        let loading = 100 * self.subject.matrix.size() + 1_000_000;
        let run = (loading + self.leading) as f64 + self.time_left(self.leader).ticks;
        let share = PLANNING_SHARE * (3e9 / run).min(1.0).sqrt().sqrt();
        let ahead = if self.is_hunting() { self.leading / 2 } else { 3 * self.leading };
        ((share.max(0.005) * run) as u64).min(ahead + loading / 10)
    }

    pub(super) fn should_prepare(&self) -> bool {
        !self.prepared
            && (field::starts_prepared(&self.settings)
                || self.is_open() && self.leading >= WARM_UP && self.allowance() >= self.preparation_ticks())
    }

    fn preparation_ticks(&self) -> u64 {
        if self.subject.lift.is_some() { 0 } else { field::preparation_ticks(&self.subject) }
    }

    /// Fills the seats. Returns whether the problem may still have solutions.
    pub(super) fn prepare(&mut self) -> bool {
        self.prepared = true;
        let budget = match field::starts_prepared(&self.settings) {
            true => LONGEST_TURN,
            false => (self.allowance() / 2).min(LONGEST_TURN),
        };
        let field = Field::prepare(&self.subject, &self.plain, &self.settings, self.ledger.is_some(), budget);
        self.planning += field.ticks;
        self.past.ticks += field.ticks;
        self.notes.extend(field.notes);
        let seats = field.entrants.into_iter().zip(1..).map(|(entrant, number)| Seat::new(entrant, number));
        self.seats.extend(seats);
        if field.first_leads && !field.impossible {
            self.leader = 1;
            if field.replaces_plain {
                self.dismiss(0);
            }
        }
        !field.impossible
    }

    fn withdraw(&mut self, seat: usize, why: &str) {
        self.notes.push(format!("{} left off: {why}", self.seats[seat].entrant.name()));
        self.dismiss(seat);
    }

    fn dismiss(&mut self, seat: usize) {
        self.past = self.past + self.seats.remove(seat).entrant.effort();
        self.leader = if seat == self.leader { 0 } else { self.leader - usize::from(seat < self.leader) };
    }

    fn next_turn(&mut self, threads: usize) -> Turn {
        if self.seats.len() > 1 && self.is_open() {
            self.review_lead();
            if let Some(seat) = self.reserve_due() {
                self.seats[seat].turns += 1;
                // One step a turn, so that it never lists into a full ledger.
                return Turn { seat, role: Role::Reserve, threads: 1, ticks: 1 };
            }
            if self.planning < self.allowance() {
                let seat = self.next_to_scout();
                self.seats[seat].turns += 1;
                let ticks = (self.seats[seat].scouted / 3).clamp(40_000, LONGEST_TURN / 4);
                return Turn { seat, role: Role::Scout, threads: 1, ticks };
            }
        }
        let threads = self.seats[self.leader].entrant.threads(threads);
        let shortest = if threads > 1 { 2_000_000 } else { WARM_UP };
        Turn { seat: self.leader, role: Role::Leader, threads, ticks: (self.leading / 8).clamp(shortest, LONGEST_TURN) }
    }

    /// The reserve that has worked least, if the leader has stalled for longer than all have.
    fn reserve_due(&self) -> Option<usize> {
        let reserves =
            (0..self.seats.len()).filter(|&seat| seat != self.leader && self.seats[seat].entrant.is_reserve());
        let seat = reserves.min_by_key(|&seat| self.seats[seat].scouted.max(self.seats[seat].entrant.entry_fee()))?;
        let Seat { entrant, turns, scouted, .. } = &self.seats[seat];
        let fee = if *turns == 0 { entrant.entry_fee() } else { 0 };
        // The forecast of a stalled search may stay too low for ever, so it only lessens their share.
        let is_near = self.time_left(self.leader).ticks <= (self.leading + fee) as f64;
        let wait = STALL + fee + if is_near { 3 * scouted } else { 0 };
        (self.stalled >= wait as i64).then_some(seat)
    }

    /// The entrant that has had the least scouting, where a tick counts for more the further behind it seems.
    fn next_to_scout(&self) -> usize {
        let lead = self.time_left(self.leader).ticks;
        let weighted = |seat: usize| {
            let Forecast { ticks, doubt } = self.time_left(seat);
            let behind = ticks / (lead * doubt.min(4.0));
            let known = self.seats[seat].turns > 2 && ticks.is_finite() && !behind.is_nan();
            self.seats[seat].scouted.max(self.seats[seat].entrant.entry_fee()) as f64
                * if known { (2.0 * behind).powi(2).clamp(0.3, 16.0) } else { 1.0 }
        };
        (0..self.seats.len())
            .filter(|&seat| !self.seats[seat].entrant.is_reserve())
            .map(|seat| (weighted(seat), seat))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0, |best| best.1)
    }

    fn review_lead(&mut self) {
        let lead = self.time_left(self.leader);
        let cautious = |seat| Some(self.time_left(seat)).map(|left| (left.ticks * left.doubt, left.ticks, seat));
        let rivals = (0..self.seats.len()).filter(|&seat| seat != self.leader).filter_map(cautious);
        // Until the leader has been probed too, its forecast can't be set against theirs.
        if let Some((bound, ticks, seat)) =
            rivals.filter(|rival| rival.0.is_finite()).min_by(|a, b| a.0.total_cmp(&b.0))
            && 1.25 * bound < lead.ticks
            && (lead.doubt.is_finite() || self.seats[self.leader].turns > 2)
        {
            let (new, old) = (self.seats[seat].entrant.name(), self.seats[self.leader].entrant.name());
            self.notes
                .push(format!("changed to {new}: about {ticks:.1e} ticks to go, against {:.1e} for {old}", lead.ticks));
            self.leader = seat;
            let Seat { entrant, promise, .. } = &mut self.seats[seat];
            let forecast = entrant.forecast();
            promise.get_or_insert(entrant.effort().ticks as f64 + forecast.ticks * forecast.doubt);
        }
    }

    pub fn effort(&self) -> Effort {
        self.past + self.seats.iter().map(|seat| seat.entrant.effort()).sum()
    }

    pub fn forecast(&self) -> Forecast {
        self.seats[self.leader].entrant.forecast()
    }

    pub fn progress(&self) -> Progress {
        let spent = (self.leading + self.planning - self.legacy.ticks) as f64;
        Progress {
            fraction: if self.finished { 1.0 } else { spent / (spent + self.time_left(self.leader).ticks).max(1.0) },
            nodes: self.effort().nodes + 1,
            solutions: self.seats[self.leader].entrant.solutions(),
            gap: None,
        }
    }

    pub fn stats(&self) -> Stats {
        let (effort, leader) = (self.effort(), &self.seats[self.leader].entrant);
        let mut stats = Stats {
            method: leader.name(),
            decisions: self.notes.clone(),
            nodes: effort.nodes + 1,
            ticks: effort.ticks,
            planning_ticks: effort.ticks - leader.effort().ticks,
            profile: Vec::new(),
            threads: 1,
        };
        if !self.prepared {
            let fixed = field::is_fixed(&self.settings);
            stats.decisions.push(
                if fixed { "the settings left no choice" } else { "there was too little work to plan for" }.into(),
            );
        }
        leader.report(&mut stats);
        for seat in self.seats.iter().filter(|seat| seat.turns > 0 && seat.number != self.seats[self.leader].number) {
            if seat.entrant.is_reserve() {
                seat.entrant.report(&mut stats);
                continue;
            }
            let forecast = match seat.entrant.forecast().ticks {
                ticks if ticks.is_finite() => format!("about {ticks:.1e} ticks to go"),
                _ => "no end in sight".into(),
            };
            stats.decisions.push(format!("passed over {}: {forecast}", seat.entrant.name()));
        }
        stats
    }

    /// The plain search's engine, if it is still there.
    pub fn retire(self) -> Option<Box<dyn Engine>> {
        self.seats.into_iter().find(|seat| seat.number == 0)?.entrant.retire()
    }
}
