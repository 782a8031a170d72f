//! Weighted cases. Symmetry turns a count into such a sum.
//!
//! Large cases are searched one after another, each on all threads. Small ones are searched side by side, one on each.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::{Case, Effort, Forecast, Loss, Method, Parts, Ration, Saved, Splitting, Stats};
use crate::problem::Fingerprint;
use crate::problem::serial::digits;
use crate::threads::{lock, run_workers};
use crate::{Control, Error, Settings, Stop};

/// About what it costs to start the race of a small case. A sum that is a rival waits until planning can afford that.
const SETUP_TICKS: u64 = 1_000_000;
/// What starting and ending a case costs beside its method's own work.
const CASE_TICKS: u64 = 10_000;
/// Cases that take fewer ticks than this, 30 ms, would be mostly over before their own threads had started.
const SMALL_CASE_TICKS: u64 = 100_000_000;
/// The most ticks that threads work side by side between two pauses, 20 ms.
const LONGEST_CALL: u64 = 60_000_000;
/// This many finished cases give a fair mean, and a case that has taken this many times the mean is not like them.
const TELLING_CASES: u64 = 16;

/// The cases from `from` up to `to` are open, and so are those in `earlier`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedSum {
    /// Digests of the divisor and the weights, and of the keys of the cases.
    weights: Fingerprint,
    keys: Option<Fingerprint>,
    /// The weighted count of the cases that are finished.
    #[serde(with = "digits")]
    pub(super) count: BigUint,
    from: usize,
    /// `None` for all the rest.
    to: Option<usize>,
    /// Where case `from` stands.
    current: Saved,
    /// The unfinished cases before `from`, each with where it stands.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    earlier: Vec<(usize, Saved)>,
}

impl SavedSum {
    /// All of this many cases are open, and stand at these `states`, or at their start past the end of those.
    pub(super) fn with_states(count: BigUint, states: Vec<Saved>) -> Self {
        Self { count, from: states.len(), earlier: (0..).zip(states).collect(), ..Self::default() }
    }

    /// The open ones of this many cases, each with where it stands.
    pub(super) fn open_cases(self, cases: usize) -> impl Iterator<Item = (usize, Saved)> {
        let states = [self.current].into_iter().chain(std::iter::repeat(Saved::Start));
        self.earlier.into_iter().chain((self.from..self.to.unwrap_or(cases)).zip(states))
    }

    pub(super) fn has_unbegun_cases(&self) -> bool {
        self.to != Some(self.from + 1) || self.current == Saved::Start || self.current.has_unbegun_cases()
    }
}

/// A case under way, with its number.
type Begun = (usize, Box<dyn Method>);

/// What the finished cases add up to. All but the count is of this run alone.
#[derive(Default)]
struct Finished {
    count: BigUint,
    cases: u64,
    effort: Effort,
    share: f64,
    stats: Stats,
}

impl Finished {
    fn add(&mut self, case: &Case, method: &dyn Method, count: BigUint) {
        self.count += count * &case.weight;
        self.cases += 1;
        self.effort += method.effort() + Effort { ticks: CASE_TICKS, nodes: 0 };
        self.share += case.share;
        self.stats.add_part(Stats::of(method));
    }
}

pub(super) struct Sum {
    cases: Arc<[Case]>,
    /// The sums of the shares before each case, and of all.
    shares_before: Vec<f64>,
    divisor: usize,
    why: String,
    settings: Settings,
    /// Ascending, and all before `unbegun`.
    begun: Vec<Begun>,
    unbegun: Range<usize>,
    finished: Finished,
    most_threads_used: usize,
}

impl Sum {
    pub fn new(cases: Arc<[Case]>, divisor: usize, why: String, settings: &Settings) -> Self {
        let add = |sum: &mut f64, case: &Case| {
            *sum += case.share;
            Some(*sum)
        };
        Self {
            unbegun: 0..cases.len(),
            shares_before: [0.0].into_iter().chain(cases.iter().scan(0.0, add)).collect(),
            cases,
            divisor,
            why,
            settings: settings.clone(),
            begun: Vec::new(),
            finished: Finished::default(),
            most_threads_used: 1,
        }
    }

    fn share(&self, cases: Range<usize>) -> f64 {
        self.shares_before[cases.end] - self.shares_before[cases.start]
    }

    /// The forecast for a case under way. Until that has run far longer than the finished cases did, they say more of it
    /// than its own first steps.
    fn forecast_of(&self, case: &dyn Method) -> Forecast {
        let (own, Finished { cases, effort, .. }) = (case.forecast(), &self.finished);
        if *cases < TELLING_CASES || case.effort().ticks > TELLING_CASES * (effort.ticks / cases) {
            return own;
        }
        Forecast { ticks: own.ticks.min((effort.ticks / cases) as f64), error_factor: 1.0, ..own }
    }

    /// The ticks that a unit of share has taken, going by the finished cases and by the forecasts for those under way.
    fn ticks_per_share(&self) -> f64 {
        let (mut ticks, mut share) = (self.finished.effort.ticks as f64, self.finished.share);
        for (case, method) in self.begun.iter().filter(|(_, method)| self.forecast_of(&**method).ticks.is_finite()) {
            ticks += method.effort().ticks as f64 + self.forecast_of(&**method).ticks;
            share += self.cases[*case].share;
        }
        if share > 0.0 { ticks / share } else { f64::INFINITY }
    }

    fn stats_of_cases(&self) -> Stats {
        let mut stats = self.finished.stats.clone();
        self.begun.iter().for_each(|(_, method)| stats.add_part(Stats::of(&**method)));
        stats
    }

    /// The digests of the weights and of the keys.
    fn digests(&self) -> (Fingerprint, Option<Fingerprint>) {
        let weights = self.cases.iter().map(|case| format!(" {}", case.weight));
        let weights: String = [self.divisor.to_string()].into_iter().chain(weights).collect();
        let keys: String = self.cases.iter().map(|case| Fingerprint::of_bytes(&case.key).to_string()).collect();
        (Fingerprint::of_bytes(weights.as_bytes()), Some(Fingerprint::of_bytes(keys.as_bytes())))
    }

    fn has_small_cases(&self) -> bool {
        let Finished { cases, effort, .. } = self.finished;
        cases > 1 && effort.ticks / cases < SMALL_CASE_TICKS && self.begun.len() + self.unbegun.len() > 1
    }

    /// Lets each thread work on cases of its own.
    fn work_side_by_side(&mut self, ticks: u64, threads: usize, control: &Control) -> Result<(), Error> {
        let settings = Settings { memory: self.settings.memory / threads, ..self.settings.clone() };
        let mut workers: Vec<_> = self.begun.drain(..).map(|begun| (Some(begun), Ok(()))).collect();
        workers.resize_with(threads.max(workers.len()), || (None, Ok(())));
        let (cases, shared) = (&self.cases, Mutex::new((&mut self.unbegun, &mut self.finished)));
        let work = |current: &mut Option<Begun>| {
            let mut spent = 0;
            while spent < ticks.min(LONGEST_CALL) && control.check_setup().is_ok() {
                let (case, method) = match current {
                    Some(begun) => begun,
                    None => {
                        // A case that fails to start stays open.
                        let unbegun = &mut lock(&shared).0;
                        let Some(case) = unbegun.clone().next() else { break };
                        let method = cases[case].plan.start(&settings)?;
                        unbegun.start += 1;
                        spent += CASE_TICKS;
                        current.insert((case, method))
                    }
                };
                let before = method.effort().ticks;
                let count =
                    method.advance(Ration { ticks: ticks - spent.min(ticks - 1), threads: 1, control, found: None })?;
                spent += method.effort().ticks - before;
                if let Some(count) = count {
                    lock(&shared).1.add(&cases[*case], &**method, count);
                    *current = None;
                }
            }
            Ok(())
        };
        run_workers(&mut workers[..threads], |(current, result), _| *result = work(current));
        self.begun.extend(workers.iter_mut().filter_map(|(current, _)| current.take()));
        self.begun.sort_by_cached_key(|begun| begun.0 as u64);
        self.most_threads_used = self.most_threads_used.max(threads);
        workers.into_iter().try_for_each(|(_, result)| result)
    }

    /// Where it stands, without the digests.
    pub fn save_cases(&self) -> SavedSum {
        let mut earlier: Vec<_> = self.begun.iter().map(|(case, method)| (*case, method.save())).collect();
        let last = earlier.pop_if(|(case, _)| *case + 1 == self.unbegun.start);
        let (from, current) = last.unwrap_or((self.unbegun.start, Saved::Start));
        let (count, to) = (self.finished.count.clone(), Some(self.unbegun.end));
        SavedSum { count, from, to, current, earlier, ..SavedSum::default() }
    }

    /// Goes on from saved work that is known to be of its cases.
    pub fn restore_cases(&mut self, saved: &SavedSum) -> Result<(), Error> {
        let mut unbegun = saved.from..saved.to.unwrap_or(self.cases.len());
        let numbers = saved.earlier.iter().map(|earlier| earlier.0).chain([saved.from]);
        if self.cases.get(unbegun.clone()).is_none() || !numbers.is_sorted_by(|a, b| a < b) {
            return Err(Error::SavedWorkMismatch);
        }
        let current = (saved.current != Saved::Start).then(|| Some((unbegun.next()?, &saved.current))).flatten();
        let restore = |(case, state): (usize, &Saved)| {
            let mut method = self.cases[case].plan.start(&self.settings)?;
            if *state != Saved::Start {
                method.restore(state)?;
            }
            Ok((case, method))
        };
        let begun = saved.earlier.iter().map(|(case, state)| (*case, state)).chain(current);
        self.begun = begun.map(restore).collect::<Result<_, Error>>()?;
        self.unbegun = unbegun;
        self.finished.count = saved.count.clone();
        Ok(())
    }

    /// Splits each case under way by its own method, and puts the others in runs of about equal share. The parts have
    /// no digests.
    pub fn split_cases(&self, splitting: Splitting<'_>) -> Result<Vec<(SavedSum, f64)>, Stop> {
        let (mut unbegun, begun, mut count) = match splitting.afresh {
            true => (0..self.cases.len(), &[][..], BigUint::ZERO),
            false => (self.unbegun.clone(), &self.begun[..], self.finished.count.clone()),
        };
        let mut parts = Vec::new();
        let mut add = |cases: Range<usize>, current: Saved, ticks: f64| {
            let (count, from, to) = (std::mem::take(&mut count), cases.start, Some(cases.end));
            parts.push((SavedSum { count, from, to, current, ..SavedSum::default() }, ticks));
        };
        // Where nothing is known yet, any unit keeps the cases in proportion.
        let per_share = Some(self.ticks_per_share()).filter(|ticks| ticks.is_finite()).unwrap_or(1e15);
        let left = |(case, method): &Begun| method.forecast().ticks.min(per_share * self.cases[*case].share).max(1.0);
        let all_left = begun.iter().map(left).sum::<f64>() + per_share * self.share(unbegun.clone());
        let per_part = (all_left / splitting.parts as f64).max(splitting.grain);
        for own in begun {
            let (&(case, ref method), left) = (own, left(own));
            let wanted = ((left / per_part).round() as usize).clamp(1, splitting.parts);
            let mut own = if wanted > 1 { method.split(Splitting { parts: wanted, ..splitting })? } else { Vec::new() };
            if own.is_empty() {
                own.push((method.save(), 1.0));
            }
            let all: f64 = own.iter().map(|part| part.1).sum();
            own.into_iter().for_each(|(saved, ticks)| add(case..case + 1, saved, left * ticks / all.max(1.0)));
        }
        while !unbegun.is_empty() {
            let ticks = |end: usize| per_share * self.share(unbegun.start..end);
            let end = (unbegun.start + 1..unbegun.end).find(|&end| ticks(end + 1) > per_part).unwrap_or(unbegun.end);
            add(unbegun.start..end, Saved::Start, ticks(end));
            unbegun.start = end;
        }
        Ok(parts)
    }
}

impl Method for Sum {
    fn name(&self) -> String {
        Some(self.stats_of_cases().method).filter(|name| !name.is_empty()).unwrap_or_else(|| "none".into())
    }

    fn advance(&mut self, mut ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        if ration.threads > 1 && ration.found.is_none() && self.has_small_cases() {
            self.work_side_by_side(ration.ticks.max(1), ration.threads, ration.control)?;
        } else {
            if let Some(case) = self.begun.is_empty().then(|| self.unbegun.clone().next()).flatten() {
                self.begun.push((case, self.cases[case].plan.start(&self.settings)?));
                self.unbegun.start += 1;
            }
            if let Some((case, method)) = self.begun.first_mut() {
                ration.threads = method.threads(ration.threads);
                if let Some(count) = method.advance(ration)? {
                    self.finished.add(&self.cases[*case], &**method, count);
                    self.begun.remove(0);
                }
            }
        }
        Ok((self.begun.is_empty() && self.unbegun.is_empty()).then(|| self.finished.count.clone()))
    }

    fn effort(&self) -> Effort {
        self.finished.effort + self.begun.iter().map(|(_, method)| method.effort()).sum()
    }

    fn forecast(&self) -> Forecast {
        let speedup = self.settings.usable_threads() as f64;
        let unbegun = self.share(self.unbegun.clone());
        let rest = if unbegun > 0.0 { unbegun * self.ticks_per_share() } else { 0.0 };
        let mut begun = self.begun.iter().map(|(_, method)| self.forecast_of(&**method));
        let first = begun.next().unwrap_or(Forecast { speedup, ..Forecast::new(0.0, 1.0) });
        let ticks = first.ticks + begun.map(|other| other.ticks).sum::<f64>() + rest;
        // Shares are rough, so the part of the forecast that rests on them may be off by half.
        let error_factor = first.error_factor * (1.0 + 0.5 * (rest / ticks).min(1.0));
        Forecast { ticks, error_factor, speedup: if self.has_small_cases() { speedup } else { first.speedup } }
    }

    fn setup_ticks(&self) -> u64 {
        SETUP_TICKS
    }

    fn threads(&self, offered: usize) -> usize {
        offered
    }

    fn report(&self, stats: &mut Stats) {
        stats.decisions.push(self.why.clone());
        let mut cases = self.stats_of_cases();
        if self.cases.len() == 1 {
            stats.decisions.append(&mut cases.decisions);
        }
        stats.report_parts(Stats { threads: cases.threads.max(self.most_threads_used), ..cases }, "case");
    }

    fn save(&self) -> Saved {
        let (weights, keys) = self.digests();
        Saved::Sum(Box::new(SavedSum { weights, keys, ..self.save_cases() }))
    }

    fn restore(&mut self, saved: &Saved) -> Result<(), Error> {
        let (weights, keys) = self.digests();
        match saved {
            Saved::Sum(saved) if saved.weights == weights && (saved.keys.is_none() || saved.keys == keys) => {
                self.restore_cases(saved)
            }
            _ => Err(Error::SavedWorkMismatch),
        }
    }

    fn loss_if_moved(&self) -> Loss {
        let loss = self.begun.iter().map(|(_, method)| method.loss_if_moved()).fold(Loss::Little, Loss::max);
        if self.finished.share > 0.0 { loss.min(Loss::Learning) } else { loss }
    }

    fn split(&self, splitting: Splitting<'_>) -> Result<Parts, Stop> {
        let (weights, keys) = self.digests();
        let sign = |part| Saved::Sum(Box::new(SavedSum { weights: weights.clone(), keys: keys.clone(), ..part }));
        Ok(self.split_cases(splitting)?.into_iter().map(|(part, ticks)| (sign(part), ticks)).collect())
    }
}
