//! Tree decomposition as a method. It adds up counts or least costs.
//!
//! It keeps every edge of a path through its tree in memory, so a run that fits is short, and nothing of it is saved.

use std::sync::Arc;

use num_bigint::BigUint;

use super::{Forced, Methods, Preparation};
use crate::count::decomposition::{Decomposition, Measure, Obstacle};
use crate::count::sweep::LeastCosts;
use crate::optimize::Incumbents;
use crate::plan::{Effort, Forecast, Method, Ration, Stats};
use crate::reduce::Reduced;
use crate::{Error, OptionId, Stop};

/// Building the graph can't pause, and for a larger matrix would take more than some 50 ms.
const LARGEST_MATRIX: u64 = 1_500_000;
/// It may take this much whatever the budget, as the engines may.
const LEAST_MEMORY: usize = 4 << 20;
/// Its probes get one of these shares of the run. The first is for a sparse problem whose walk will surely fit in memory, and
/// the second for one whose walk a better tree might make fit. The last keeps the cost for Knuth's files below 1%.
const FEASIBLE_SHARE: f64 = 0.12;
const HOPEFUL_SHARE: f64 = 0.03;
const HOPELESS_SHARE: f64 = 0.002;
/// A problem is sparse if its items have at most this many options on average.
const SPARSE_COLUMN: usize = 16;
/// Its first turn is taken to cost this much more, so that runs of a few milliseconds, which others win, never pay for it.
const LEAST_SETUP: u64 = 2_000_000;
/// A walk of fewer ticks than this, 50 ms, is short.
const SHORT_WALK: f64 = 1.5e8;
/// A walk fills about a byte of memory in this many ticks.
const TICKS_PER_BYTE: f64 = 15.0;
/// Annealing, and the better forecasts of a longer walk, often gain this factor over the first forecast.
const LIKELY_GAIN: f64 = 1000.0;

pub(super) fn candidates(on: &Preparation<'_>) -> Methods {
    let Some(reduced) = on.reduced.clone() else { return Vec::new() };
    let (incumbents, memory) = (on.aim.incumbents().cloned(), on.memory.max(LEAST_MEMORY));
    let is_too_large =
        reduced.matrix.size() > LARGEST_MATRIX || Decomposition::least_bytes(&reduced.matrix) > memory as u64;
    if is_too_large && !on.forces(Forced::Decomposition)
        || incumbents.as_ref().is_some_and(|incumbents| incumbents.places > LeastCosts::MOST_PLACES)
    {
        return Vec::new();
    }
    let (may_rename, threads) = (on.settings.symmetry != Some(false), on.settings.usable_threads());
    vec![Box::new(DecompositionMethod {
        reduced,
        incumbents,
        memory,
        may_rename,
        threads,
        has_led: false,
        decomposition: None,
    })]
}

struct DecompositionMethod {
    reduced: Reduced,
    incumbents: Option<Arc<Incumbents>>,
    memory: usize,
    may_rename: bool,
    threads: usize,
    has_led: bool,
    /// Made at its first turn.
    decomposition: Option<Decomposition>,
}

impl DecompositionMethod {
    fn start(&self) -> Decomposition {
        let Reduced { matrix, reduction } = &self.reduced;
        let measure = self.incumbents.as_ref().map_or(Measure::Count, |incumbents| {
            let costs = reduction.origins.iter().map(|option| incumbents.costs[option.index()]).collect();
            Measure::LeastCosts(costs, incumbents.places)
        });
        Decomposition::new(matrix.clone(), measure, self.memory, self.may_rename)
    }

    /// The ticks of the longest walk that is likely to fit in memory.
    fn longest_walk(&self) -> f64 {
        TICKS_PER_BYTE * self.memory as f64
    }
}

impl Method for DecompositionMethod {
    fn name(&self) -> String {
        "tree decomposition".into()
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        self.has_led = true;
        self.probe(ration)
    }

    fn probe(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        let Some(decomposition) = &mut self.decomposition else {
            self.decomposition = Some(self.start());
            return Ok(None);
        };
        let until = decomposition.effort().ticks + ration.ticks * ration.threads as u64;
        match (decomposition.run(until, ration.threads), &self.incumbents) {
            (Err(Obstacle::TooWide), _) => Err(Error::Declined("the problem has no narrow tree decomposition".into())),
            (Err(Obstacle::Memory), _) => Err(Stop::Memory.into()),
            (Ok(false), _) => Ok(None),
            (Ok(true), None) => Ok(Some(decomposition.count())),
            (Ok(true), Some(incumbents)) => {
                for options in decomposition.cheapest() {
                    let mut options = options.into_iter().map(OptionId).collect();
                    self.reduced.reduction.lift(&mut options, 0);
                    incumbents.offer(options.iter().map(|option| option.0));
                }
                Ok(Some(BigUint::ZERO))
            }
        }
    }

    fn effort(&self) -> Effort {
        self.decomposition.iter().map(Decomposition::effort).sum()
    }

    fn forecast(&self) -> Forecast {
        let forecast = self.decomposition.as_ref().and_then(Decomposition::forecast);
        forecast.map_or(Forecast::UNKNOWN, |(ticks, error_factor)| {
            // A walk that will run out of memory must not take the lead.
            let error_factor = if ticks < LIKELY_GAIN * self.longest_walk() { error_factor } else { f64::INFINITY };
            Forecast { ticks, error_factor, speedup: super::sweep::speedup(self.threads) }
        })
    }

    fn setup_ticks(&self) -> u64 {
        LEAST_SETUP + Decomposition::setup_ticks(&self.reduced.matrix)
    }

    fn probe_share(&self) -> Option<f64> {
        // A probe has only one thread, so a leader should get no more of them than any other method does.
        if self.has_led {
            return None;
        }
        let (matrix, forecast) = (&self.reduced.matrix, self.decomposition.as_ref().and_then(Decomposition::forecast));
        if matrix.entry_count() > SPARSE_COLUMN * matrix.item_count() {
            return Some(HOPELESS_SHARE);
        }
        Some(match forecast.map(|(ticks, error_factor)| (ticks, ticks * error_factor / self.longest_walk())) {
            // A short count takes the lead by its forecast, unless the sweep is quicker still.
            Some((..SHORT_WALK, ..1.0)) if self.incumbents.is_none() => HOPEFUL_SHARE,
            Some((_, ..1.0)) => FEASIBLE_SHARE,
            None | Some((_, ..LIKELY_GAIN)) => HOPEFUL_SHARE,
            Some(_) => HOPELESS_SHARE,
        })
    }

    fn threads(&self, offered: usize) -> usize {
        offered
    }

    fn report(&self, stats: &mut Stats) {
        stats.decisions.extend(self.decomposition.as_ref().and_then(Decomposition::summary));
    }
}
