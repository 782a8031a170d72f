//! Weighted cases, searched one after another. Symmetry turns a count into such a sum.

use std::ops::Range;
use std::sync::Arc;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::{Case, Effort, Forecast, Loss, Method, Parts, Ration, Saved, Splitting, Stats};
use crate::problem::Fingerprint;
use crate::problem::serial::digits;
use crate::{Error, Settings, Stop};

/// About what it costs to start the race of a small case. A sum that is a rival waits until planning can afford that.
const SETUP_TICKS: u64 = 1_000_000;

/// The cases from `from` up to `to` are open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedSum {
    /// Digests of the divisor and the weights, and of the keys of the cases.
    weights: Fingerprint,
    keys: Option<Fingerprint>,
    /// The weighted count of the cases that are finished.
    #[serde(with = "digits")]
    count: BigUint,
    from: usize,
    /// `None` for all the rest.
    to: Option<usize>,
    /// Where case `from` stands.
    current: Saved,
}

impl SavedSum {
    pub(super) fn has_unbegun_cases(&self) -> bool {
        self.to != Some(self.from + 1) || self.current == Saved::Start || self.current.has_unbegun_cases()
    }
}

pub(super) struct Sum {
    cases: Arc<[Case]>,
    divisor: usize,
    why: String,
    settings: Settings,
    open: Range<usize>,
    /// The method of the first open case, once that is begun.
    current: Option<Box<dyn Method>>,
    count: BigUint,
    /// Of the cases that this run has finished: their work, their shares and their statistics.
    finished_effort: Effort,
    finished_share: f64,
    finished_stats: Stats,
}

impl Sum {
    pub fn new(cases: Arc<[Case]>, divisor: usize, why: String, settings: &Settings) -> Self {
        Self {
            open: 0..cases.len(),
            cases,
            divisor,
            why,
            settings: settings.clone(),
            current: None,
            count: BigUint::ZERO,
            finished_effort: Effort::default(),
            finished_share: 0.0,
            finished_stats: Stats::default(),
        }
    }

    fn share(&self, cases: Range<usize>) -> f64 {
        self.cases[cases].iter().map(|case| case.share).sum()
    }

    /// The ticks that a unit of share has taken, going by the finished cases and by the forecast for the current one.
    fn ticks_per_share(&self) -> f64 {
        let (mut ticks, mut share) = (self.finished_effort.ticks as f64, self.finished_share);
        if let Some(current) = self.current.as_ref().filter(|current| current.forecast().ticks.is_finite()) {
            ticks += current.effort().ticks as f64 + current.forecast().ticks;
            share += self.cases[self.open.start].share;
        }
        if share > 0.0 { ticks / share } else { f64::INFINITY }
    }

    fn stats_of_cases(&self) -> Stats {
        let mut stats = self.finished_stats.clone();
        self.current.iter().for_each(|current| stats.add_part(Stats::of(&**current)));
        stats
    }

    /// The saved form of all cases, none begun.
    fn saved_start(&self) -> SavedSum {
        let weights = self.cases.iter().map(|case| format!(" {}", case.weight));
        let weights: String = [self.divisor.to_string()].into_iter().chain(weights).collect();
        let keys: String = self.cases.iter().map(|case| Fingerprint::of_bytes(&case.key).to_string()).collect();
        SavedSum {
            weights: Fingerprint::of_bytes(weights.as_bytes()),
            keys: Some(Fingerprint::of_bytes(keys.as_bytes())),
            count: BigUint::ZERO,
            from: 0,
            to: None,
            current: Saved::Start,
        }
    }
}

impl Method for Sum {
    fn name(&self) -> String {
        Some(self.stats_of_cases().method).filter(|name| !name.is_empty()).unwrap_or_else(|| "none".into())
    }

    fn advance(&mut self, mut ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        let Some(case) = self.cases[self.open.clone()].first() else { return Ok(Some(self.count.clone())) };
        let method = match &mut self.current {
            Some(method) => method,
            None => self.current.insert(case.plan.start(&self.settings)?),
        };
        ration.threads = method.threads(ration.threads);
        if let Some(count) = method.advance(ration)? {
            self.count += count * &case.weight;
            self.finished_effort += method.effort();
            self.finished_share += case.share;
            self.finished_stats.add_part(Stats::of(&**method));
            self.current = None;
            self.open.start += 1;
        }
        Ok(self.open.is_empty().then(|| self.count.clone()))
    }

    fn effort(&self) -> Effort {
        self.finished_effort + self.current.iter().map(|current| current.effort()).sum()
    }

    fn forecast(&self) -> Forecast {
        let speedup = self.settings.usable_threads() as f64;
        let unbegun = self.share(self.open.start + usize::from(self.current.is_some())..self.open.end);
        let rest = if unbegun > 0.0 { unbegun * self.ticks_per_share() } else { 0.0 };
        let current =
            self.current.as_ref().map_or(Forecast { speedup, ..Forecast::new(0.0, 1.0) }, |own| own.forecast());
        let ticks = current.ticks + rest;
        // Shares are rough, so the part of the forecast that rests on them may be off by half.
        Forecast { ticks, error_factor: current.error_factor * (1.0 + 0.5 * (rest / ticks).min(1.0)), ..current }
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
        stats.report_parts(cases, "case");
    }

    fn save(&self) -> Saved {
        let current = self.current.as_ref().map_or(Saved::Start, |current| current.save());
        let (count, from, to) = (self.count.clone(), self.open.start, Some(self.open.end));
        Saved::Sum(Box::new(SavedSum { count, from, to, current, ..self.saved_start() }))
    }

    fn restore(&mut self, saved: &Saved) -> Result<(), Error> {
        let Saved::Sum(saved) = saved else { return Err(Error::SavedWorkMismatch) };
        let (own, open) = (self.saved_start(), saved.from..saved.to.unwrap_or(self.cases.len()));
        let same_cases = saved.weights == own.weights && (saved.keys.is_none() || saved.keys == own.keys);
        let cases = self.cases.get(open.clone()).filter(|_| same_cases).ok_or(Error::SavedWorkMismatch)?;
        self.current = match cases.first() {
            Some(case) if saved.current != Saved::Start => {
                let mut method = case.plan.start(&self.settings)?;
                method.restore(&saved.current)?;
                Some(method)
            }
            _ => None,
        };
        self.open = open;
        self.count = saved.count.clone();
        Ok(())
    }

    fn loss_if_moved(&self) -> Loss {
        let loss = self.current.as_ref().map_or(Loss::Little, |current| current.loss_if_moved());
        if self.finished_share > 0.0 { loss.min(Loss::Learning) } else { loss }
    }

    /// The current case is split by its own method, and the others are put in runs of about equal share.
    fn split(&self, splitting: Splitting<'_>) -> Result<Parts, Stop> {
        let (mut unbegun, current, mut count) = match splitting.afresh {
            true => (0..self.cases.len(), None, BigUint::ZERO),
            false => (self.open.clone(), self.current.as_ref(), self.count.clone()),
        };
        let (start, mut parts) = (self.saved_start(), Parts::new());
        let mut add = |cases: Range<usize>, current: Saved, ticks: f64| {
            let saved = SavedSum {
                count: std::mem::take(&mut count),
                from: cases.start,
                to: Some(cases.end),
                current,
                ..start.clone()
            };
            parts.push((Saved::Sum(Box::new(saved)), ticks));
        };
        // Where nothing is known yet, any unit keeps the cases in proportion.
        let per_share = Some(self.ticks_per_share()).filter(|ticks| ticks.is_finite()).unwrap_or(1e15);
        let mut left = 0.0;
        if let Some(current) = current {
            left = current.forecast().ticks.min(per_share * self.cases[unbegun.start].share).max(1.0);
            unbegun.start += 1;
        }
        let per_part = ((left + per_share * self.share(unbegun.clone())) / splitting.parts as f64).max(splitting.grain);
        if let Some(current) = current {
            let wanted = ((left / per_part).round() as usize).clamp(1, splitting.parts);
            let mut own =
                if wanted > 1 { current.split(Splitting { parts: wanted, ..splitting })? } else { Vec::new() };
            if own.is_empty() {
                own.push((current.save(), 1.0));
            }
            let all: f64 = own.iter().map(|part| part.1).sum();
            for (saved, ticks) in own {
                add(self.open.start..self.open.start + 1, saved, left * ticks / all.max(1.0));
            }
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
