//! The ways to find good solutions early: dives from the root, trees near the best solution, and the caller's own.
//!
//! The one that has had the least time goes next. Time counts for more the longer a heuristic has found nothing.

use std::rc::Rc;
use std::sync::Arc;

use rand::Rng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::context::Context;
use super::master::Selection;
use super::pricer::{Hint, Pricer};
use super::restricted::{Relaxed, WHOLE};
use super::rules::Decision;
use super::tree::{Splitting, Start, Tree};
use super::tune;
use crate::Stop;

/// The least ticks that the caller's heuristic is given, and that one run of any heuristic counts as.
const CALLER_TICKS: u64 = 30_000_000;
const LEAST_TICKS: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Dive,
    /// Keeps some options of the best solution.
    KeepOptions,
    /// Keeps the features of the best solution that the relaxation agrees with, as RINS does.
    KeepAgreed,
    /// Keeps the features of the best solution but for a range of their numbers.
    KeepOutsideRange,
    Caller,
}

struct Heuristic {
    kind: Kind,
    /// Its ticks, each weighted by the runs that had found nothing just before.
    weighted_ticks: f64,
    runs: u32,
    failures: u32,
    /// The share of the best solution that it sets free. It grows while the trees end early, and shrinks if not.
    freedom: f64,
}

pub(super) struct Heuristics {
    all: Vec<Heuristic>,
    /// The relaxed solution of the root, and where its trees start.
    root: (Relaxed, Rc<Start>),
}

impl Heuristics {
    pub fn new(root: (Relaxed, Rc<Start>)) -> Self {
        let has_features = root.0.support.iter().any(|(column, _)| !column.features.is_empty());
        let mut kinds = vec![Kind::Dive, Kind::Caller, Kind::KeepOptions];
        if has_features {
            kinds.extend([Kind::KeepAgreed, Kind::KeepOutsideRange]);
        }
        let mask = tune("KINDS", 31.0) as u32;
        kinds.retain(|&kind| mask >> kind as u32 & 1 == 1);
        let new = |kind| Heuristic { kind, weighted_ticks: 0.0, runs: 0, failures: 0, freedom: 0.3 };
        Self { all: kinds.into_iter().map(new).collect(), root }
    }

    pub fn weighted_ticks(&self) -> f64 {
        self.all.iter().map(|heuristic| heuristic.weighted_ticks).sum()
    }

    /// Runs the heuristic whose turn it is. It may end at a solution that costs at most `target`.
    pub fn run<P: Pricer>(
        &mut self,
        context: &mut Context<'_, P>,
        target: i64,
        rng: &mut ChaCha8Rng,
    ) -> Result<(), Stop> {
        let usable =
            self.all.iter_mut().filter(|own| context.best.is_some() || matches!(own.kind, Kind::Dive | Kind::Caller));
        let own = usable.min_by(|a, b| a.weighted_ticks.total_cmp(&b.weighted_ticks)).expect("a dive is usable");
        let (ticks, ceiling) = (context.ticks, context.ceiling());
        let mut nodes = 0;
        if own.kind == Kind::Caller {
            if !call_caller(context, &self.root.0, rng)? {
                own.failures += 10;
            }
        } else {
            let noise = if own.runs == 0 { 0.0 } else { tune("NOISE", 0.2) };
            let decisions = neighborhood(own, context, &self.root.0, rng);
            let splitting = if own.kind == Kind::Dive || tune("SUBDIVE", 1.0) > 0.0 {
                Splitting::Dive { noise }
            } else {
                Splitting::Complete { probes: 0 }
            };
            let mut tree = Tree::new(splitting, decisions, context.bound, self.root.1.clone());
            let leaves = if own.kind == Kind::Dive {
                if own.runs == 0 { 1 } else { tune("DLEAVES", 5.0) as u64 }
            } else {
                tune("LEAVES", 5.0) as u64
            };
            while tree.leaves < leaves
                && !tree.is_finished(context)
                && context.ceiling().is_none_or(|own| own >= target)
            {
                tree.step(context, rng)?;
            }
            nodes = tree.nodes;
            own.freedom =
                if tree.is_finished(context) { own.freedom * 1.15 } else { own.freedom / 1.15 }.clamp(0.02, 0.9);
        }
        own.runs += 1;
        own.failures = if context.ceiling() == ceiling { own.failures + 1 } else { 0 };
        if tune("LOG", 0.0) > 0.0 && (own.failures == 0 || tune("LOG", 0.0) > 0.6) {
            eprintln!(
                "  {:?} free {:.2} nodes {nodes} took {:.3} fails {}",
                own.kind,
                own.freedom,
                (context.ticks - ticks) as f64 / 3e9,
                own.failures
            );
        }
        let weight = 1.0 + f64::from(own.failures) * tune("FAILW", 0.1);
        own.weighted_ticks += weight * (context.ticks - ticks).max(LEAST_TICKS) as f64;
        Ok(())
    }
}

/// The decisions that a heuristic's tree starts from.
fn neighborhood<P: Pricer>(
    own: &Heuristic,
    context: &Context<'_, P>,
    root: &Relaxed,
    rng: &mut ChaCha8Rng,
) -> Vec<Decision> {
    let Some(best) = &context.best else { return Vec::new() };
    let singles = best.columns.iter().filter(|(column, _)| context.master.groups[column.group].max == 1);
    let features = singles.flat_map(|(column, _)| column.features.iter().map(|&feature| (column.group, feature)));
    let mut features: Vec<(usize, u32)> = features.collect();
    let freed = (own.freedom * features.len() as f64) as usize;
    match own.kind {
        Kind::Dive | Kind::Caller => return Vec::new(),
        Kind::KeepOptions => {
            let mut columns = best.columns.clone();
            columns.shuffle(rng);
            let freed = (own.freedom * columns.len() as f64).ceil() as usize;
            let kept = |(place, (column, times))| Decision::Take(column, times - u32::from(place < freed));
            return columns.into_iter().enumerate().map(kept).collect();
        }
        Kind::KeepAgreed => {
            let sums = context.feature_sums(root);
            let key =
                |feature: &(usize, u32)| sums.get(feature).unwrap_or(&0.0) + tune("RNOISE", 0.5) * rng.random::<f64>();
            features.sort_by_cached_key({
                let mut key = key;
                move |feature| (key(feature) / WHOLE) as i64
            });
            features.drain(..(2 * freed).min(features.len() * 19 / 20));
        }
        Kind::KeepOutsideRange => {
            features.sort_by_key(|&(_, feature)| feature);
            let first = rng.random_range(0..=features.len());
            features.rotate_left(first);
            features.drain(..freed);
        }
    }
    features.into_iter().map(|(group, feature)| Decision::Feature { group, feature, is_present: true }).collect()
}

/// Calls the pricer's own heuristic, and returns whether that gave anything.
pub(super) fn call_caller<P: Pricer>(
    context: &mut Context<'_, P>,
    relaxed: &Relaxed,
    rng: &mut ChaCha8Rng,
) -> Result<bool, Stop> {
    let best = context.best.as_ref().map(|best| best.selection());
    let relaxed: Vec<_> = relaxed.support.iter().map(|(column, value)| (&**column, *value)).collect();
    let ticks = CALLER_TICKS.max(context.ticks / 50);
    let mut hint = Hint { best: best.as_ref(), relaxed: &relaxed, seed: rng.random(), ticks, control: context.control };
    let found = context.pricing.pricer.improve(&mut hint, &mut context.pricing.scratches[0]);
    let has_found = found.is_some();
    if let Some(selection) = found {
        context.offer(shared(selection));
    }
    context.spend(hint.ticks)?;
    Ok(has_found)
}

/// A caller's options in the form that the search keeps.
pub(super) fn shared(selection: Selection) -> Vec<(Arc<super::Column>, u32)> {
    let share = |(mut column, times): (super::Column, u32)| {
        column.normalize();
        (Arc::new(column), times)
    };
    selection.into_iter().map(share).collect()
}
