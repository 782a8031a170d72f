//! Who leads a race, whose turn it is, and for how long. `bench/regret.py` measures what these choices cost.

use super::shares::HEAD_START;
use super::{Candidate, Origin, Race, Role, Turn};
use crate::plan::stats::TICKS_PER_SECOND;
use crate::plan::{Aim, Forecast, Saved, methods};

/// The first leader runs this long, 50 µs, before anything else is thought of. It is the shortest turn, too.
const WARM_UP: u64 = 150_000;
/// The longest turn of one thread, 40 ms. A longer one would let a better method wait for it.
pub(super) const LONGEST_TURN: u64 = 120_000_000;
/// The shortest turn that repays starting threads.
pub(super) const THREAD_TURN: u64 = 2_000_000;
/// The share of a run of up to a second that may go into planning. More finds the best rule for Knuth's files no sooner.
const PLANNING_SHARE: f64 = 0.08;
/// A rival takes the lead when its cautious forecast is better by this factor, so that noise does not move the lead.
const LEAD_MARGIN: f64 = 1.25;
/// A method that should gain a known factor keeps the lead until it has taken this many times a rival's forecast. The
/// forecasts for Knuth's lopsided trees are often that much too low.
const OVERRUN_TRUSTED: f64 = 8.0;
/// Its own forecast counts against it only after this share of the work that it should need.
const LEAST_CHANCE: f64 = 0.1;
/// Such a method waits until the race has had this share of the best search's forecast, or these ticks, 0.5 s.
const COMPARISON_SHARE: f64 = 0.02;
const COMPARISON: f64 = 1.5e9;
/// A leader has had its chance after this long, 3 ms.
pub(super) const FIRST_CHANCE: u64 = 10_000_000;
/// A new leader takes over the old one's tree if this share of it is finished. Open pieces are shaped by the old rule,
/// so for less they cost the new one more than they save.
const WORTH_HANDING_ON: f64 = 0.15;
/// While no solution is found, a forecast counts only if it ends within this many times the race so far. The size of a
/// larger tree says nothing of who will find a solution first.
const HORIZON: f64 = 100.0;
/// Where preparing takes over 30 ms, a search that may still be on its first descent gets this many times as long. A descent
/// through a million items takes longer than preparing them, and the other methods would make the run four times as long.
const LONG_PREPARATION: u64 = 100_000_000;
const DESCENT_PATIENCE: u64 = 4;

impl Race {
    /// A candidate's forecast. After an overrun, the time left is taken to be at least twice the overrun, so a wrong
    /// forecast costs no more than the best rival would have taken.
    pub(super) fn forecast_of(&self, candidate: usize) -> Forecast {
        let candidate = &self.candidates[candidate];
        let forecast = candidate.method.forecast();
        let overrun = candidate.due_by.map_or(0.0, |due_by| candidate.method.effort().ticks as f64 - due_by);
        Forecast { ticks: forecast.ticks.max(2.0 * overrun), ..forecast }
    }

    /// The forecast by which a candidate wins the lead from another, or loses it to the other. A method that gains a
    /// factor over the tree searches goes by the best of their forecasts, unless its own work shows that to be far off.
    fn forecast_against(&self, candidate: usize, other: usize) -> Forecast {
        let (own, Candidate { method, due_by, .. }) = (self.forecast_of(candidate), &self.candidates[candidate]);
        let Some((gain, search)) = method.gain_over_search().and_then(|gain| Some((gain, self.best_search()?))) else {
            return own;
        };
        let (best, spent) = (self.forecast_of(search), method.effort().ticks as f64);
        // The method will branch as that search does, so the rules must have been compared first.
        if due_by.is_none()
            && ((self.leading + self.planning) as f64) < (COMPARISON_SHARE * best.time()).min(COMPARISON)
        {
            return Forecast::UNKNOWN;
        }
        let by_own_work = if self.is_search(other) { spent / OVERRUN_TRUSTED } else { spent };
        let has_had_chance = own.ticks.is_finite() && spent >= LEAST_CHANCE * best.ticks / gain;
        let by_own_forecast = if has_had_chance { own.ticks / own.error_factor / 2.0 } else { 0.0 };
        let ticks = (best.ticks / gain - spent).max(by_own_work).max(by_own_forecast);
        let by_gain = Forecast { ticks, error_factor: 1.0, ..best };
        if by_gain.time() < own.cautious_time() { by_gain } else { own }
    }

    /// The time that the leader is taken to need still.
    pub(super) fn leaders_time(&self) -> f64 {
        self.forecast_against(self.leader, self.leader).time()
    }

    fn is_search(&self, candidate: usize) -> bool {
        !["", methods::MEMO_ID].contains(&&*self.candidates[candidate].method.id())
    }

    /// The tree search with the best forecast.
    pub(super) fn best_search(&self) -> Option<usize> {
        let time = |candidate: usize| match self.forecast_of(candidate) {
            forecast if candidate == self.leader => forecast.time(),
            forecast => forecast.cautious_time(),
        };
        (0..self.candidates.len()).filter(|&own| self.is_search(own)).min_by(|&a, &b| time(a).total_cmp(&time(b)))
    }

    pub(super) fn time_share(&self, candidate: usize) -> Option<f64> {
        self.candidates[candidate].method.time_share(self.leading + self.planning)
    }

    /// About what reading the problem took, which is part of the run that the user waits for.
    fn loading_ticks(&self) -> u64 {
        100 * self.subject.matrix.size() + 1_000_000
    }

    /// The ticks that planning may have taken by now: a small share of the whole run as it is forecast, which shrinks
    /// further for long runs. Since the forecast may be wrong, planning can't get far ahead of the work itself.
    fn allowance(&self) -> u64 {
        let loading = self.loading_ticks();
        let run = (loading + self.leading) as f64 + self.leaders_time();
        let share = (PLANNING_SHARE * (TICKS_PER_SECOND / run).min(1.0).sqrt().sqrt()).max(0.005);
        // A search for one solution or for the best may end at any moment, whatever its forecast.
        let ahead = match self.aim {
            Aim::List | Aim::Count if self.origin == Origin::Case && !self.awaits_first_solution() => {
                self.leading.saturating_sub(self.shared_search.trusted_ticks()) / 16
            }
            Aim::Optimize(_) => self.leading / 16,
            Aim::List if self.awaits_first_solution() => {
                self.leading.min(FIRST_CHANCE) / 2 + self.leading / 16 + loading / 10
            }
            Aim::List | Aim::Count => 3 * self.leading + loading / 10,
        };
        ((share * run) as u64).min(ahead)
    }

    pub(super) fn should_prepare(&self) -> bool {
        if self.is_prepared {
            return false;
        }
        if methods::starts_prepared(&self.settings) {
            // Branch and bound starts from the greedy cover, which a user may ask for alone.
            return self.leading > 0 || self.aim.incumbents().is_none();
        }
        let cost = if self.origin == Origin::Part { 0 } else { methods::preparation_ticks(&self.subject) };
        // A search that has found nothing for as long as preparing takes may well never find anything.
        let patience = if cost > LONG_PREPARATION && !self.has_backtracked() { DESCENT_PATIENCE } else { 1 };
        let is_stalled = self.awaits_first_solution() && self.leading >= (patience * cost).max(HEAD_START as u64);
        self.is_open() && self.leading >= WARM_UP && (is_stalled || self.allowance() >= self.planning + cost)
    }

    pub(super) fn look_ahead_budget(&self) -> u64 {
        if methods::starts_prepared(&self.settings) { LONGEST_TURN } else { (self.allowance() / 2).min(LONGEST_TURN) }
    }

    /// The rival whose cautious forecast is well below the leader's forecast, if there is one.
    pub(super) fn better_leader(&self) -> Option<usize> {
        if self.settings.method.needs_no_engine() || self.settings.symmetry == Some(true) {
            return None;
        }
        let lead = self.forecast_of(self.leader);
        // Until the leader has been probed too, its forecast can't be set against theirs. A leader that is a plan of its
        // own needs longer, since it probes only when it has worked for a while.
        let was_probed = match self.origin {
            Origin::Rivals => self.leading > FIRST_CHANCE,
            Origin::Question | Origin::Part | Origin::Case => self.candidates[self.leader].turns > 2,
        };
        let is_comparable = lead.error_factor.is_finite() || was_probed;
        let cautious = |rival: usize| (self.forecast_against(rival, self.leader).cautious_time(), rival);
        let horizon =
            if self.awaits_first_solution() { HORIZON * (self.leading + self.planning) as f64 } else { f64::MAX };
        let rivals = (0..self.candidates.len()).filter(|&rival| rival != self.leader).map(cautious);
        match rivals.filter(|&(time, _)| time < horizon).min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((time, rival)) => (is_comparable
                && LEAD_MARGIN * time < self.forecast_against(self.leader, rival).time())
            .then_some(rival),
            None if self.awaits_first_solution() && lead.time() > 4.0 * horizon => self.first_solution_specialist(),
            None => None,
        }
    }

    /// Whether the leader has made clearly more nodes than one descent takes.
    fn has_backtracked(&self) -> bool {
        self.leading_method().effort().nodes > 2 * self.subject.matrix.item_count() as u64
    }

    /// The rival to lead when no forecast helps, once the leader has had its chance and has had to backtrack.
    fn first_solution_specialist(&self) -> Option<usize> {
        let is_stuck = self.leading >= FIRST_CHANCE / 2 + self.loading_ticks() && self.has_backtracked();
        let specialist = self.candidates.iter().position(|candidate| candidate.method.learns_from_dead_ends());
        specialist.filter(|&rival| rival != self.leader && is_stuck)
    }

    pub(super) fn set_leader(&mut self, rival: usize) {
        debug_assert!(self.time_share(rival).is_none(), "a method that has a share of the time never leads");
        let [new, old] = [rival, self.leader].map(|candidate| self.name_and_forecast(candidate));
        let handed_on = if self.hand_on_work(rival) { ", and so did its finished work" } else { "" };
        self.lead_changes = (self.lead_changes.0 + 1, format!("the lead passed from {old} to {new}{handed_on}"));
        if self.origin != Origin::Case {
            if self.candidates[rival].due_by.is_none() && self.candidates[rival].method.gain_over_search().is_some() {
                // The race has compared the rules on the whole problem, which counts for more than a case does.
                self.shared_search.add_experience(4 * (self.leading + self.planning));
            }
            let search = Some(self.leader).filter(|&leader| self.is_search(leader)).or_else(|| self.best_search());
            search.into_iter().for_each(|search| self.share_rule_of(search));
        }
        self.leader = rival;
        let candidate = &mut self.candidates[rival];
        let forecast = candidate.method.forecast();
        candidate.due_by.get_or_insert(candidate.method.effort().ticks as f64 + forecast.ticks * forecast.error_factor);
    }

    /// Lets the rival go on with the leader's open pieces, if both search trees and the leader is further along.
    fn hand_on_work(&mut self, rival: usize) -> bool {
        // Only tree searches have an id. Saving any other method could take long, and would be of no use.
        if [rival, self.leader].iter().any(|&candidate| self.candidates[candidate].method.id().is_empty()) {
            return false;
        }
        let finished_share = |saved: &Saved| if let Saved::Tree(tree) = saved { tree.finished_share() } else { 0.0 };
        let saved = self.leading_method().save();
        let own_share = finished_share(&self.candidates[rival].method.save());
        if finished_share(&saved) < own_share + WORTH_HANDING_ON
            || self.candidates[rival].method.restore(&saved).is_err()
        {
            return false;
        }
        // The pieces may hold solutions that the rival has listed before.
        self.candidates[rival].number = self.new_number();
        self.candidates[rival].earlier_ticks = self.candidates[self.leader].ticks();
        true
    }

    pub(super) fn book_time(&mut self, turn: Turn, used: u64) {
        let candidate = &mut self.candidates[turn.candidate];
        match turn.role {
            Role::Lead => {
                self.leading += used;
                self.unshared += used as i64;
            }
            Role::Probe => {
                self.planning += used;
                candidate.probe_ticks += used;
            }
            Role::Share => {
                self.shared += used;
                candidate.credit -= used as f64;
            }
        }
    }

    /// The candidate that has been probed least, where a tick counts for more the further behind it seems to be. There
    /// is none if planning has had its allowance, or if all candidates seem too far behind to deserve the rest.
    pub(super) fn next_to_probe(&self) -> Option<usize> {
        let allowance = match self.is_partial {
            // The race that was split has chosen already, so a part only checks that the memo would not be far better.
            true => self.planning_before_this_run() + self.ticks_of_this_run() / 50,
            false => self.allowance(),
        };
        if let Some(candidate) = (0..self.candidates.len()).find(|&candidate| self.has_own_probe_due(candidate)) {
            return Some(candidate);
        }
        if self.planning >= allowance {
            return None;
        }
        let lead = self.leaders_time();
        let weighted_ticks = |candidate: usize| {
            let (own, forecast) = (&self.candidates[candidate], self.forecast_of(candidate));
            let behind = forecast.time() / (lead * forecast.error_factor.min(4.0));
            let is_known = own.turns > 2 && forecast.ticks.is_finite() && !behind.is_nan();
            let weight = if is_known { (2.0 * behind).powi(2).clamp(0.3, 16.0) } else { 1.0 };
            // The first probes of the searches can't be cut short, and may use up the allowance before a sweep is begun.
            let is_cheap_to_begin = own.turns == 0 && (1..allowance / 8).contains(&own.method.setup_ticks());
            let weight = if is_cheap_to_begin { 0.0 } else { weight };
            (weight * own.probe_ticks.max(own.method.setup_ticks()) as f64, candidate)
        };
        let forecasters = (0..self.candidates.len()).filter(|&candidate| {
            self.time_share(candidate).is_none() && self.candidates[candidate].method.probe_share().is_none()
        });
        let (ticks, candidate) = forecasters.map(weighted_ticks).min_by(|a, b| a.0.total_cmp(&b.0))?;
        (ticks < 2.0 * allowance as f64).then_some(candidate)
    }

    /// Whether a candidate has a share of the run for its probes, and has not used that up. Since the forecast may be
    /// wrong, the run is taken to be at most a few times as long as it has been.
    fn has_own_probe_due(&self, candidate: usize) -> bool {
        let own = &self.candidates[candidate];
        let Some(share) = own.method.probe_share().filter(|&share| share > 0.0) else { return false };
        let so_far = (self.loading_ticks() + self.leading + self.planning + self.shared) as f64;
        // Probes begin again in every run, so those of a short one must leave the leader time to get on.
        let worked = self.loading_ticks() + self.ticks_of_this_run() + self.shared - self.planning_of_this_run();
        let so_far = so_far.min(2.0 * worked as f64);
        let ahead = if matches!(self.aim, Aim::Count) { 3.0 * so_far } else { 0.0 };
        let run = so_far + self.forecast_of(self.leader).time().min(ahead);
        own.probe_ticks.max(own.method.setup_ticks()) as f64 <= share * run
    }

    pub(super) fn ticks_of_this_run(&self) -> u64 {
        self.leading + self.planning - self.earlier_runs
    }

    fn planning_before_this_run(&self) -> u64 {
        self.planning - self.planning_of_this_run()
    }

    fn planning_of_this_run(&self) -> u64 {
        self.candidates.iter().map(|candidate| candidate.probe_ticks).sum()
    }

    pub(super) fn probe_turn(&mut self, candidate: usize) -> Turn {
        self.candidates[candidate].turns += 1;
        let ticks = (self.candidates[candidate].probe_ticks / 3).clamp(40_000, LONGEST_TURN / 4);
        Turn { candidate, role: Role::Probe, threads: 1, ticks }
    }

    pub(super) fn lead_turn(&self, offered: usize) -> Turn {
        let threads = self.leading_method().threads(offered);
        if !self.is_prepared && methods::starts_prepared(&self.settings) {
            return Turn { candidate: self.leader, role: Role::Lead, threads, ticks: 1 };
        }
        let shortest = if threads > 1 { THREAD_TURN } else { WARM_UP };
        Turn {
            candidate: self.leader,
            role: Role::Lead,
            threads,
            ticks: (self.leading / 8).clamp(shortest, LONGEST_TURN),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::{Found, Method, Ration, Subject};
    use crate::testing::{listed, random_problem_of, rng, solver, sorted};
    use crate::{Control, Engine, Settings};

    #[test]
    fn the_lead_may_pass_at_any_time_with_the_finished_work_and_no_solution_is_lost_or_repeated() {
        let mut handed_on = 0;
        for seed in 0..300 {
            let problem = random_problem_of(10, 26, 1..=3, usize::MAX, &mut rng(seed));
            let expected =
                sorted(listed(&mut solver(&problem, &[], &Settings { engine: Engine::Links, ..Settings::default() })));
            for aim in [Aim::Count, Aim::List] {
                let settings = Settings { parts: Some(false), ..Settings::default() };
                let mut race = Race::new(Subject::new(&problem, []), aim.clone(), &settings, &mut None).unwrap();
                race.prepare();
                let (mut solutions, mut calls) = (Vec::new(), 0usize);
                let count = loop {
                    calls += 1;
                    let rival = calls / 7 % race.candidates.len();
                    let may_lead = !race.candidates[rival].method.id().is_empty() && rival != race.leader;
                    if calls.is_multiple_of(7) && calls < 200 && may_lead && race.is_open() {
                        race.turn = None;
                        race.set_leader(rival);
                        handed_on += usize::from(race.lead_changes.1.contains("finished work"));
                    }
                    let mut found = Found::wanting(1);
                    let ration = Ration {
                        ticks: 300,
                        threads: 1,
                        control: &Control::new(),
                        found: aim.is_listing().then_some(&mut found),
                    };
                    let count = race.advance(ration).unwrap();
                    solutions.extend(found.solutions.iter().map(<[_]>::to_vec));
                    if let Some(count) = count {
                        break count;
                    }
                };
                assert_eq!(count, expected.len().into(), "seed {seed}");
                assert!(!aim.is_listing() || sorted(solutions) == expected, "seed {seed}");
            }
        }
        assert!(handed_on > 50, "{handed_on}");
    }
}
