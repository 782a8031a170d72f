//! The ways to find good solutions early: dives from the root, and dives that keep part of the best solution.
//!
//! The one that has had the least time goes next. Time counts for more the longer a heuristic has found nothing.

use std::rc::Rc;

use rand::Rng;

use super::context::Context;
use super::pricer::Pricer;
use super::restricted::Relaxed;
use super::rules::Decision;
use super::tree::{Splitting, Start, Tree};
use crate::Stop;

/// The least ticks that one run counts as, and how much more each run in a row that found nothing makes them count.
const LEAST_TICKS: u64 = 100_000;
const FAILURE_WEIGHT: f64 = 0.1;
/// A run ends after this many dead ends or solutions. The very first dive ends after one.
const LEAVES: u64 = 5;
/// Later runs blur the relaxed values by up to this much, so that they take other ways.
const NOISE: f64 = 0.2;
/// The share of the best solution that is set free at first, the factor by which that changes, and its limits.
const FIRST_FREEDOM: f64 = 0.3;
const FREEDOM_FACTOR: f64 = 1.15;
const FREEDOM_LIMITS: [f64; 2] = [0.02, 0.9];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Dive,
    /// Keeps the features of the best solution that the root's relaxation agrees with most, as RINS does.
    KeepAgreed,
    /// Keeps the features of the best solution but for a range of their numbers.
    KeepOutsideRange,
}

struct Heuristic {
    kind: Kind,
    weighted_ticks: f64,
    has_run: bool,
    failures: u32,
    /// The share of the best solution that it sets free. It grows while the trees end early, and shrinks if not.
    freedom: f64,
}

pub(super) struct Heuristics {
    all: Vec<Heuristic>,
    /// The relaxed solution of the root, and where the trees start.
    relaxed: Relaxed,
    start: Rc<Start>,
}

impl Heuristics {
    pub fn new((relaxed, start): (Relaxed, Rc<Start>)) -> Self {
        let mut kinds = vec![Kind::Dive];
        if relaxed.support.iter().any(|(column, _)| !column.features.is_empty()) {
            kinds.extend([Kind::KeepOutsideRange, Kind::KeepAgreed]);
        }
        let new = |kind| Heuristic { kind, weighted_ticks: 0.0, has_run: false, failures: 0, freedom: FIRST_FREEDOM };
        Self { all: kinds.into_iter().map(new).collect(), relaxed, start }
    }

    pub fn weighted_ticks(&self) -> f64 {
        self.all.iter().map(|heuristic| heuristic.weighted_ticks).sum()
    }

    /// Runs the heuristic whose turn it is.
    pub fn run<P: Pricer>(&mut self, context: &mut Context<'_, P>) -> Result<(), Stop> {
        let usable = self.all.iter_mut().filter(|own| context.best.is_some() || own.kind == Kind::Dive);
        let own = usable.min_by(|a, b| a.weighted_ticks.total_cmp(&b.weighted_ticks)).expect("a dive is usable");
        let (ticks, ceiling) = (context.ticks, context.ceiling());
        let decisions = neighborhood(own, context, &self.relaxed);
        // With the best solution's options, the relaxation keeps the hard bounds from the start.
        for (column, _) in context.best.iter().flat_map(|best| &best.columns) {
            context.restricted.add(column.clone());
        }
        let splitting = Splitting::Dive { noise: if own.has_run { NOISE } else { 0.0 } };
        let mut tree = Tree::new(splitting, decisions, context.bound, self.start.clone());
        let leaves = if own.kind == Kind::Dive && !own.has_run { 1 } else { LEAVES };
        while tree.leaves < leaves && !tree.is_finished(context) && !context.is_done() {
            tree.step(context)?;
        }
        let factor = if tree.is_finished(context) { FREEDOM_FACTOR } else { 1.0 / FREEDOM_FACTOR };
        own.freedom = (own.freedom * factor).clamp(FREEDOM_LIMITS[0], FREEDOM_LIMITS[1]);
        own.has_run = true;
        own.failures = if context.ceiling() == ceiling { own.failures + 1 } else { 0 };
        let weight = 1.0 + FAILURE_WEIGHT * f64::from(own.failures);
        own.weighted_ticks += weight * (context.ticks - ticks).max(LEAST_TICKS) as f64;
        Ok(())
    }
}

/// The decisions that a heuristic's tree starts from.
fn neighborhood<P: Pricer>(own: &Heuristic, context: &mut Context<'_, P>, root: &Relaxed) -> Vec<Decision> {
    let Some(best) = &context.best else { return Vec::new() };
    let singles = best.columns.iter().filter(|(column, _)| context.master.groups[column.group].max == 1);
    let features = singles.flat_map(|(column, _)| column.features.iter().map(|&feature| (column.group, feature)));
    let mut features: Vec<(usize, u32)> = features.collect();
    let mut freed = (own.freedom * features.len() as f64) as usize;
    match own.kind {
        Kind::Dive => return Vec::new(),
        Kind::KeepAgreed => {
            let sums = context.feature_sums(root);
            features.sort_by_cached_key(|feature| {
                (1000.0 * sums.get(feature).unwrap_or(&0.0)) as u32 + context.rng.random_range(0..500u32)
            });
            // Features that are scattered leave less room to move than as many that are side by side.
            freed = (2 * freed).min(features.len() * 19 / 20);
        }
        Kind::KeepOutsideRange => {
            features.sort_by_key(|&(_, feature)| feature);
            let first = context.rng.random_range(0..=features.len());
            features.rotate_left(first);
        }
    }
    features[freed..].iter().map(|&(group, feature)| Decision::Feature { group, feature, is_present: true }).collect()
}
