//! When splitting goes on, and when subproblems are left to the other methods. `bench/symmetry.py` settled the numbers.

use super::Purpose;
use crate::search::Mean;

/// A subproblem that is searched in less than this many times what labelling it takes is left alone.
const EASY: f64 = 3.0;
/// A level with fewer subproblems is always labelled, since a few probes can be too low by orders of magnitude.
const SMALL_LEVEL: usize = 8;
/// The least and the most probes of a level. A level is called easy only after the most.
const PROBES: (f64, f64) = (4.0, 64.0);
/// A level whose merges and orbits together gain less than this factor is *idle*.
const IDLE_GAIN: f64 = 1.15;
/// A subproblem is split whatever its level does if its own orbits gain this factor.
const OWN_GAIN: f64 = 1.2;
/// Merging has *worked* once it has gained this factor in all.
const MERGES_WORKED: f64 = 1.5;
/// A level that costs less than this share of the search and these ticks, 0.3 s, is worth it for the mere chance of merges.
const TRIFLE: (f64, f64) = (1e-4, 1e9);
/// An optimisation stops splitting when a level would take this long, 0.1 s. Its bounds prune more than probes can tell.
const LONGEST_OPTIMIZING_LEVEL: f64 = 3e8;

/// What labelling one level has shown.
pub(super) struct LevelReport {
    /// Its subproblems before and after merging, and the children of those.
    pub arrived: usize,
    pub left: usize,
    pub children: usize,
    /// How many times less work the children are than their parents.
    pub orbit_gain: f64,
    /// The ticks of labelling one subproblem, and of searching it.
    pub split_ticks: f64,
    pub search_ticks: f64,
}

pub(super) struct Policy {
    counts: bool,
    optimizes: bool,
    is_forced: bool,
    /// The ticks of labelling a subproblem of the last level.
    pub split_ticks: f64,
    /// How many levels in a row were idle, and what merging has gained in all.
    idle_levels: u32,
    merge_gain: f64,
}

impl Policy {
    pub fn new(purpose: Purpose<'_>, is_forced: bool) -> Self {
        let (counts, optimizes) = (matches!(purpose, Purpose::Count), matches!(purpose, Purpose::Cheapest(_)));
        Self { counts, optimizes, is_forced, split_ticks: 0.0, idle_levels: 0, merge_gain: 1.0 }
    }

    /// Whether a level of this many subproblems is better searched than labelled. `None` until there are enough probes.
    pub fn is_easy(&self, subproblems: usize, search_ticks: Mean) -> Option<bool> {
        let is_easy = search_ticks.value < EASY * self.split_ticks && subproblems >= SMALL_LEVEL && !self.is_forced;
        let probes = if is_easy { PROBES.1 } else { (subproblems as f64 / 4.0).clamp(PROBES.0, PROBES.1) };
        (search_ticks.count >= probes).then_some(is_easy)
    }

    /// After this many ticks, a labelling makes do with the generators that it has: an eighth of what searching the
    /// subproblem takes, but from 3 ms to 1 s.
    pub fn label_ticks(search_ticks: f64) -> u64 {
        (search_ticks / 8.0).clamp(1e7, 3e9) as u64
    }

    /// What the orbits of a subproblem of this level must gain for it to be split. It is infinite to end the splitting.
    pub fn least_gain(&mut self, level: &LevelReport) -> f64 {
        let merge_gain = level.arrived as f64 / level.left as f64;
        self.merge_gain *= merge_gain;
        self.split_ticks = level.split_ticks;
        self.idle_levels = if merge_gain * level.orbit_gain < IDLE_GAIN { self.idle_levels + 1 } else { 0 };
        // The share of the search that the next level may cost, and how many idle levels are gone through. Merges come in
        // waves, as when a row of a Latin square is whole, so it pays to wait for more where there were some.
        let (next, search) = (level.children as f64 * level.split_ticks, level.left as f64 * level.search_ticks);
        let (affordable, patience) = match self.idle_levels {
            0 => (0.5, 0),
            _ if !self.counts => (0.0, 0),
            _ if self.merge_gain > MERGES_WORKED => (0.05, 10),
            _ if next < TRIFLE.1 && next < TRIFLE.0 * search => (TRIFLE.0, 10),
            _ => (0.002, 2),
        };
        if self.optimizes && next > LONGEST_OPTIMIZING_LEVEL {
            return f64::INFINITY;
        }
        let is_cheap = next < affordable * search || level.children < SMALL_LEVEL || self.is_forced;
        if is_cheap && self.idle_levels <= patience { 0.0 } else { OWN_GAIN }
    }
}
