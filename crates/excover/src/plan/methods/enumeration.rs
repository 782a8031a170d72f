//! Optimising by listing the solutions that the reduced costs of branch and bound have left.
//!
//! Where the relaxation says little, as in a tiling, a listing finds the first solution, or shows that there is none,
//! or goes through them all, long before the tree of bounds would.

use std::sync::Arc;

use num_bigint::BigUint;

use super::{Methods, Plain, Preparation, is_free};
use crate::optimize::Incumbents;
use crate::plan::{Aim, Effort, Forecast, Found, Method, Race, Ration, Stats, Subject};
use crate::{Error, Settings};

/// The listing starts again when the options that are left have shrunk to this share.
const WORTH_RESTARTING: f64 = 0.75;

/// Its forecasts no longer count once it has worked this many times as long as one of them said. Those of a listing's
/// first ticks, 10 ms, are too rough to be held against it.
const MOST_OVERRUN: f64 = 3.0;
const FIRST_TRUSTED: u64 = 30_000_000;

pub(super) fn candidates(on: &Preparation<'_>) -> Methods {
    let Some(incumbents) = on.aim.incumbents().cloned() else { return Vec::new() };
    vec![Box::new(Enumeration {
        subject: on.original.clone(),
        incumbents,
        settings: Settings { memory: on.settings.memory / 4, ..on.settings.clone() },
        plain: None,
        listing: None,
        open_options: usize::MAX,
        fixings_version: None,
        solutions: 0,
        due_by: f64::INFINITY,
        past: Effort::default(),
    })]
}

struct Enumeration {
    subject: Subject,
    incumbents: Arc<Incumbents>,
    settings: Settings,
    plain: Option<Plain>,
    listing: Option<Race>,
    /// The options left open for the listing under way, and the version of the fixings when that was last looked at.
    open_options: usize,
    fixings_version: Option<(i128, u32)>,
    solutions: u64,
    /// The earliest end that a forecast has given, in the ticks of all listings.
    due_by: f64,
    /// The work of earlier listings, and of handing over solutions.
    past: Effort,
}

impl Enumeration {
    fn restart_if_worthwhile(&mut self) -> Result<(), Error> {
        let version = Some(self.incumbents.fixings_version());
        if std::mem::replace(&mut self.fixings_version, version) == version {
            return Ok(());
        }
        let (fixings, matrix) = (self.incumbents.fixings(), &self.subject.matrix);
        let open_options = matrix.option_count().saturating_sub(fixings.len());
        self.past.ticks += 10 * matrix.option_count() as u64;
        if open_options as f64 >= WORTH_RESTARTING * self.open_options as f64 {
            return Ok(());
        }
        self.past += self.listing.take().iter().map(Race::effort).sum();
        self.past.ticks += 50 * matrix.size();
        let subject = Subject { job: [&self.subject.job[..], &fixings].concat(), ..self.subject.clone() };
        let mut settings = self.settings.clone();
        if self.incumbents.is_full() && is_free(&settings) {
            // No first solution is needed any more, and the sweep is in the race for the optimum already.
            settings.method = crate::Method::Search;
        }
        self.listing = Some(Race::new(subject, Aim::List, &settings, &mut self.plain)?);
        self.open_options = open_options;
        Ok(())
    }
}

impl Method for Enumeration {
    fn name(&self) -> String {
        self.listing.as_ref().map_or_else(|| "a listing".into(), |listing| format!("a listing by {}", listing.name()))
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        self.restart_if_worthwhile()?;
        let listing = self.listing.as_mut().expect("the first call starts a listing");
        // One solution a call, since each may lower the ceiling, and pausing must change nothing.
        let mut found = Found::wanting(1);
        let count = listing.advance(Ration { found: Some(&mut found), ..ration })?;
        if listing.effort().ticks >= FIRST_TRUSTED {
            let left = listing.forecast().cautious_time();
            self.due_by = self.due_by.min(self.effort().ticks as f64 + left);
        }
        for options in found.solutions.iter() {
            self.past.ticks += 400 + 10 * options.len() as u64;
            self.incumbents.offer(options.iter().map(|option| option.0));
            self.solutions += 1;
        }
        Ok(count)
    }

    fn effort(&self) -> Effort {
        self.past + self.listing.iter().map(Race::effort).sum()
    }

    fn setup_ticks(&self) -> u64 {
        1_000_000 + 100 * self.subject.matrix.size()
    }

    /// More time than the leader if it should end soon, some if it may or while there is no solution, and else little.
    fn time_share(&self, race_ticks: u64) -> Option<f64> {
        let (forecast, so_far) = (self.listing.as_ref().map_or(Forecast::UNKNOWN, Race::forecast), race_ticks as f64);
        let overrun = self.effort().ticks as f64 / self.due_by;
        Some(match self.incumbents.best_cost() {
            _ if overrun < 1.0 && forecast.cautious_time() < 8.0 * so_far => 4.0,
            _ if overrun < MOST_OVERRUN && forecast.cautious_time() < 30.0 * so_far => 0.4,
            None if self.incumbents.fixings_version().1 > 0 => 0.75,
            None => 0.25,
            Some(_) if forecast.ticks.is_finite() && forecast.time() > 1e4 * so_far => 1.0 / 64.0,
            Some(_) => 1.0 / 16.0,
        })
    }

    fn solutions(&self) -> u64 {
        self.solutions
    }

    fn report(&self, stats: &mut Stats) {
        stats.decisions.push("it went through all solutions that the bound had left".into());
    }
}
