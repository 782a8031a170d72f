//! Choosing a method by racing the candidates.
//!
//! A race starts with one *leader*, the plain search or branch and bound, so an easy problem is solved with no planning.
//! Once the work is worth it, the problem is preprocessed and the other methods enter. The race then gives turns of
//! three kinds:
//!
//! | Turn | Who has it | How much time |
//! |---|---|---|
//! | Lead | The candidate with the best forecast | Most |
//! | Probe | Any candidate that makes forecasts, to improve its own | Up to 8% of the forecast run |
//! | Share | A candidate that makes none, such as clause learning | What it asks for, while the leader lists no new solution |
//!
//! Every candidate works on the whole problem, so the first that finishes has the answer.

mod listed;
mod report;
mod saving;
mod schedule;
mod shares;
mod together;
mod turn;

use listed::Listed;
use num_bigint::BigUint;
pub(crate) use saving::{PATIENCE, SavedRace};

use super::methods::{self, Plain, Preparation, SharedSearch};
use super::{Aim, Effort, Forecast, Loss, Method, Parts, Ration, Saved, Splitting, Stats, Subject};
use crate::{Decision, Error, Settings, Stop};

struct Candidate {
    method: Box<dyn Method>,
    /// Tells the finders of solutions apart. It changes when the candidate may find again what it has found.
    number: usize,
    /// Whether the race ends if it fails. That is so of the first leader, which no other method is sure to replace.
    is_essential: bool,
    /// Its turns without the lead, and their ticks.
    turns: u32,
    probe_ticks: u64,
    /// If it has a share of the time: the ticks that it is owed.
    credit: f64,
    /// The ticks by which it was expected to have finished when it first took the lead, counting all its work.
    due_by: Option<f64>,
    /// The ticks of the earlier runs whose work it has restored.
    earlier_ticks: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Lead,
    Probe,
    Share,
}

#[derive(Clone, Copy)]
struct Turn {
    candidate: usize,
    role: Role,
    threads: usize,
    /// The ticks left, for each thread.
    ticks: u64,
}

/// Where a race's problem and first candidates come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// A question to a solver.
    Question,
    /// An independent part of a problem that is preprocessed already.
    Part,
    /// One of the cases that symmetry has left.
    Case,
    /// A plan that brings methods of its own in place of the tree searches.
    Rivals,
}

pub(crate) struct Race {
    pub(super) subject: Subject,
    pub(super) aim: Aim,
    pub(super) settings: Settings,
    pub(super) origin: Origin,
    pub(super) plain: Option<Plain>,
    pub(super) shared_search: SharedSearch,
    /// Whether it is a listing whose solutions are only of use all together, as for a count.
    pub(super) is_exhaustive: bool,
    /// A method of the plan's own with a share of the time. It waits to enter with the others.
    pub(super) helper: Option<Box<dyn Method>>,
    candidates: Vec<Candidate>,
    leader: usize,
    next_number: usize,
    turn: Option<Turn>,
    /// Whether the other methods have entered.
    is_prepared: bool,
    /// The ticks of leading after which arithmetic gets a short look, unless the race is prepared by then.
    glance_after: Option<u64>,
    /// Whether it stands for only some of the solutions, as a job of a split does.
    is_partial: bool,
    /// The time spent on leading and on planning by all runs, in ticks of one thread, and the part of earlier runs.
    leading: u64,
    planning: u64,
    earlier_runs: u64,
    /// The ticks that this run has given out as shares.
    shared: u64,
    /// The time without a new solution from the leader for which no shares are given out yet.
    unshared: i64,
    /// The earliest time by which a leader has been forecast to end, when shares were given out.
    earliest_end: f64,
    /// The work of preprocessing and of the candidates that have left, and the best bound of those.
    past: Effort,
    past_bound: i128,
    /// Present when listing.
    listed: Option<Listed>,
    /// The name and the ticks of the candidate that found the latest solution, unless the leader did.
    other_finder: Option<(String, u64)>,
    notes: Vec<String>,
    /// How often the lead has changed, and the latest change in words.
    lead_changes: (u32, String),
    answer: Option<BigUint>,
}

impl Race {
    /// The race for a question. It takes the tables of the plain search from `plain`, or leaves them there.
    pub fn new(subject: Subject, aim: Aim, settings: &Settings, plain: &mut Option<Plain>) -> Result<Self, Error> {
        methods::check_settings(settings, &aim)?;
        let mut race = Self::empty(subject, aim, settings, Origin::Question);
        let first = methods::first_leader(&race.subject, &race.aim, settings, plain)?;
        race.plain.clone_from(plain);
        race.glance_after = methods::glance_after(&race.subject).filter(|_| methods::is_free(settings));
        race.enter(first).is_essential = true;
        Ok(race)
    }

    pub(super) fn of_part(subject: Subject, aim: Aim, settings: &Settings) -> Result<Self, Error> {
        let mut plain = aim.incumbents().is_none().then(|| Plain::or_links(&subject.matrix, settings));
        Ok(Self { origin: Origin::Part, ..Self::new(subject, aim, settings, &mut plain)? })
    }

    /// The race for the solutions of a subject that agree with some more decisions.
    pub(super) fn of_case(
        subject: &Subject,
        decisions: &[Decision],
        aim: Aim,
        settings: &Settings,
        shared_search: &SharedSearch,
    ) -> Result<Self, Error> {
        let mut plain = Some(shared_search.plain(subject, settings));
        let subject = Subject { job: [&subject.job[..], decisions].concat(), group: None, ..subject.clone() };
        let race = Self::new(subject, aim, settings, &mut plain)?;
        Ok(Self { origin: Origin::Case, shared_search: shared_search.clone(), ..race })
    }

    /// The same race, but one that plans as much as a question's does, since no other case shares its work.
    pub(super) fn into_only_case(self) -> Self {
        Self { origin: Origin::Question, ..self }
    }

    /// A race to count, which the first of the `rivals` leads.
    pub(super) fn of_rivals(subject: Subject, rivals: Vec<Box<dyn Method>>, settings: &Settings) -> Self {
        let mut race = Self::empty(subject, Aim::Count, settings, Origin::Rivals);
        rivals.into_iter().for_each(|rival| _ = race.enter(rival));
        race.candidates[0].is_essential = true;
        // Settings that force a method are obeyed by the rivals themselves.
        race.is_prepared = !methods::is_free(settings) || methods::starts_prepared(settings);
        race
    }

    fn empty(subject: Subject, aim: Aim, settings: &Settings, origin: Origin) -> Self {
        Self {
            listed: aim.is_listing().then(Listed::default),
            past_bound: aim.incumbents().map_or(i128::MIN, |incumbents| incumbents.first_bound()),
            subject,
            aim,
            settings: settings.clone(),
            origin,
            plain: None,
            shared_search: SharedSearch::default(),
            is_exhaustive: false,
            helper: None,
            candidates: Vec::new(),
            leader: 0,
            next_number: 0,
            turn: None,
            is_prepared: false,
            glance_after: None,
            is_partial: false,
            leading: 0,
            planning: 0,
            earlier_runs: 0,
            shared: 0,
            unshared: -shares::HEAD_START,
            earliest_end: f64::INFINITY,
            past: Effort::default(),
            other_finder: None,
            notes: Vec::new(),
            lead_changes: (0, String::new()),
            answer: None,
        }
    }

    /// About the memory that its engines take, however little it is given.
    pub(super) fn engine_bytes(&self) -> usize {
        // Branch and bound keeps three copies of the relaxation.
        self.plain.as_ref().map_or(200 * self.subject.matrix.size() as usize, Plain::race_bytes)
    }

    fn enter(&mut self, method: Box<dyn Method>) -> &mut Candidate {
        let number = self.new_number();
        let (is_essential, due_by) = (false, None);
        self.candidates.push(Candidate {
            method,
            number,
            is_essential,
            turns: 0,
            probe_ticks: 0,
            credit: 0.0,
            due_by,
            earlier_ticks: 0,
        });
        self.candidates.last_mut().expect("it was just added")
    }

    fn new_number(&mut self) -> usize {
        self.next_number += 1;
        self.next_number
    }

    fn leading_method(&self) -> &dyn Method {
        &*self.candidates[self.leader].method
    }

    /// The next turn. With the questions that it asks, which are in `schedule` and `shares`, this is the whole policy.
    fn next_turn(&mut self, threads: usize) -> Turn {
        if self.candidates.len() > 1 && self.is_open() {
            if let Some(rival) = self.better_leader() {
                self.set_leader(rival);
            }
            self.give_out_shares();
            if let Some(candidate) = self.next_to_probe() {
                return self.probe_turn(candidate);
            }
            if let Some(candidate) = self.most_owed(&[]) {
                return self.share_turn(candidate, threads);
            }
        }
        self.lead_turn(threads)
    }

    /// Tries the quickest arguments of arithmetic on a problem that is too large to be prepared yet.
    fn glance(&mut self) {
        let (is_refuted, ticks) = methods::glance(&self.subject, self.settings.memory);
        self.past.ticks += ticks;
        if is_refuted {
            self.notes.push("arithmetic showed that there is no solution".into());
            self.answer = Some(BigUint::ZERO);
        }
    }

    /// Preprocesses the problem, and lets the other methods enter.
    fn prepare(&mut self) {
        self.is_prepared = true;
        let budget = self.look_ahead_budget();
        let preparation = Preparation::new(self);
        // Independent parts give a listing no more than its first solution.
        let entered = preparation.enter_methods(budget, !self.aim.is_listing() || self.awaits_first_solution());
        self.planning += entered.ticks;
        self.past.ticks += entered.ticks;
        self.notes.extend(entered.notes);
        if entered.is_impossible {
            self.answer = Some(BigUint::ZERO);
            return;
        }
        let first = self.candidates.len();
        entered.methods.into_iter().chain(self.helper.take()).for_each(|method| _ = self.enter(method));
        if entered.first_leads {
            self.leader = first;
        }
        if let Some(successor) = entered.successor {
            // A case is prepared late, so its finished work is worth keeping. Only a tree search can take that over.
            if self.origin == Origin::Case && self.leading > 0 {
                let saved = self.candidates[0].method.save();
                _ = self.candidates[first + successor].method.restore(&saved);
            }
            self.candidates[first + successor].is_essential = true;
            self.remove(0);
        }
    }

    /// Makes later cases start with a candidate's branching rule, if it has one.
    fn share_rule_of(&self, candidate: usize) {
        self.candidates[candidate].method.search_rule().into_iter().for_each(|rule| self.shared_search.adopt(rule));
    }

    fn remove(&mut self, candidate: usize) {
        let method = self.candidates.remove(candidate).method;
        self.past += method.effort();
        self.past_bound = self.past_bound.max(method.bound());
        if candidate == self.leader {
            self.leader = self.candidates.iter().position(|own| own.is_essential).unwrap_or(0);
        } else if candidate < self.leader {
            self.leader -= 1;
        }
    }

    /// Whether solutions are to be listed, and none has been found.
    fn awaits_first_solution(&self) -> bool {
        !self.is_exhaustive && self.listed.as_ref().is_some_and(Listed::is_empty)
    }

    /// Whether any candidate but the leader may have a turn.
    fn is_open(&self) -> bool {
        let is_fixed = methods::is_fixed(&self.settings) && self.aim.incumbents().is_none();
        !is_fixed && !self.listed.as_ref().is_some_and(Listed::is_full)
    }
}

impl Method for Race {
    fn name(&self) -> String {
        self.other_winner().map_or_else(|| self.leading_method().name(), |(name, _)| name.clone())
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        debug_assert_eq!(ration.found.is_some(), self.aim.is_listing());
        if self.answer.is_none() && self.turn.is_none() {
            if self.should_prepare() {
                self.prepare();
            } else if !self.is_prepared && self.glance_after.take_if(|after| self.leading >= *after).is_some() {
                self.glance();
            }
        }
        if self.answer.is_none() {
            let turn = self.turn.take().unwrap_or_else(|| self.next_turn(ration.threads));
            if self.is_worth_company(turn, &ration) {
                self.play_together(turn, ration)?;
            } else {
                self.play(turn, ration)?;
            }
        }
        // One method's bound may prove another's solution to be the best.
        if self.aim.incumbents().is_some_and(|incumbents| self.bound() > incumbents.ceiling()) {
            self.answer = Some(BigUint::ZERO);
        }
        debug_assert!(self.leader < self.candidates.len());
        debug_assert!(self.turn.is_none_or(|turn| (turn.role == Role::Lead) <= (turn.candidate == self.leader)));
        Ok(self.answer.clone())
    }

    fn effort(&self) -> Effort {
        self.past + self.candidates.iter().map(|candidate| candidate.method.effort()).sum()
    }

    fn forecast(&self) -> Forecast {
        // A method may lead a case for a moment and then look hopeless. The search will have the lead back by the next turn,
        // and until then the forecast must not cost the case's own method its lead.
        let search = self.best_search().filter(|_| self.origin == Origin::Case).map(|search| self.forecast_of(search));
        let lead = self.forecast_of(self.leader);
        search.filter(|search| search.cautious_time() < lead.time()).unwrap_or(lead)
    }

    fn threads(&self, offered: usize) -> usize {
        offered
    }

    fn solutions(&self) -> u64 {
        self.leading_method().solutions()
    }

    fn bound(&self) -> i128 {
        self.candidates.iter().map(|candidate| candidate.method.bound()).fold(self.past_bound, i128::max)
    }

    fn report(&self, stats: &mut Stats) {
        self.describe(stats);
    }

    fn save(&self) -> Saved {
        self.save_candidates()
    }

    fn restore(&mut self, saved: &Saved) -> Result<(), Error> {
        self.restore_candidates(saved)
    }

    fn loss_if_moved(&self) -> Loss {
        self.leading_method().loss_if_moved().max(if self.is_decided() { Loss::Little } else { Loss::Learning })
    }

    fn split(&self, splitting: Splitting<'_>) -> Result<Parts, Stop> {
        let parts = self.leading_method().split(splitting)?;
        Ok(parts.into_iter().map(|(state, ticks)| (self.saved_part(state), ticks)).collect())
    }
}
