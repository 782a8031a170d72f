//! Knuth's estimate of a search tree, from random paths down it.
//!
//! A node reached by choosing among `a`, then `b`, then `c` children stands for `a * b * c` nodes, its *weight*. The
//! sum of the weights along a path is an unbiased estimate of the tree's size. A probe may also stop choosing and
//! search all that lies below, which steadies the estimate and shows what a node really costs there.

use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Backlog, Effort, Found};
use crate::engine::{Engine, Step};
use crate::reduce::Reduction;

/// What one probe says of the whole tree.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Probe {
    pub nodes: f64,
    pub solutions: f64,
    pub ticks: f64,
}

/// A probe on its way.
struct Descent {
    sums: Probe,
    weight: f64,
    /// The weight past which it searches instead of choosing, and the ticks it may then use.
    max_weight: f64,
    patience: u64,
    /// Once it searches: the height of the subtree, the engine's ticks at which it gives up, and the sums before.
    searching: Option<(usize, u64, Probe)>,
}

pub(crate) struct Prober {
    engine: Box<dyn Engine>,
    /// The pieces whose trees it estimates.
    roots: Backlog,
    reduction: Option<Arc<Reduction>>,
    rng: ChaCha8Rng,
    descent: Option<Descent>,
}

impl Prober {
    pub fn new(mut engine: Box<dyn Engine>, roots: Backlog, reduction: Option<Arc<Reduction>>, seed: u64) -> Self {
        engine.forgo_batches();
        Self { engine, roots, reduction, rng: ChaCha8Rng::seed_from_u64(seed), descent: None }
    }

    pub fn engine(&self) -> &dyn Engine {
        &*self.engine
    }

    /// Drops the current probe, and makes the next ones go down other pieces.
    pub fn turn_to(&mut self, roots: Backlog) {
        self.roots = roots;
        self.descent = None;
    }

    pub fn effort(&self) -> Effort {
        self.engine.tally().into()
    }

    /// Goes on with the current probe, or begins one that chooses up to `max_weight` and then searches for at most
    /// `patience` ticks. Returns when the probe ends, when the engine's ticks reach `until`, or with a solution added
    /// to `found`.
    pub fn run(&mut self, until: u64, max_weight: f64, patience: u64, found: Option<&mut Found>) -> Option<Probe> {
        let descent = self.descent.get_or_insert_with(|| {
            let (job, weight) = self.roots.draw(&mut self.rng);
            self.engine.start(&job);
            Descent { sums: Probe { nodes: weight, ..Probe::default() }, weight, max_weight, patience, searching: None }
        });
        loop {
            let tally = self.engine.tally();
            let (ticks, nodes, solutions) = (tally.ticks, tally.nodes, tally.solutions);
            let pause = descent.searching.map_or(ticks + 1, |(_, give_up, _)| give_up.min(until));
            let step = self.engine.run(pause, found.is_some());
            let tally = self.engine.tally();
            let weighted =
                |now: u64, before: u64| if now == before { 0.0 } else { descent.weight * (now - before) as f64 };
            descent.sums.ticks += weighted(tally.ticks, ticks);
            descent.sums.nodes += weighted(tally.nodes, nodes);
            descent.sums.solutions += weighted(tally.solutions, solutions);
            let ticks = tally.ticks;
            match (step, descent.searching) {
                (Step::Done, _) => break,
                (Step::Solution, _) => {
                    found?.add_reduced(self.reduction.as_ref(), |options| self.engine.tree().solution(options));
                    return None;
                }
                (Step::Paused, Some((height, give_up, before))) if ticks >= give_up => {
                    let scale = 1.0 / self.engine.tree().shares(height).0.max(1e-4);
                    let scaled = |now: f64, before: f64| before + (now - before) * scale;
                    descent.sums.ticks = scaled(descent.sums.ticks, before.ticks);
                    descent.sums.nodes = scaled(descent.sums.nodes, before.nodes);
                    descent.sums.solutions = scaled(descent.sums.solutions, before.solutions);
                    break;
                }
                (Step::Paused, Some(_)) => {}
                (Step::Paused, None) => match self.engine.tree().untried_children() {
                    None | Some(1) => {}
                    Some(children) if descent.weight * f64::from(children) > descent.max_weight => {
                        descent.searching =
                            Some((self.engine.tree().height() - 1, ticks + descent.patience, descent.sums));
                    }
                    Some(children) => {
                        (0..self.rng.random_range(0..children)).for_each(|_| self.engine.pass());
                        self.engine.tree_mut().stop_after_next();
                        descent.weight *= f64::from(children);
                    }
                },
            }
            if ticks >= until {
                return None;
            }
        }
        self.descent.take().map(|descent| descent.sums)
    }
}

/// The mean of some samples and its standard error, without overflow for any finite samples.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mean {
    pub count: f64,
    pub value: f64,
    /// The root of the sum of squared deviations.
    spread: f64,
}

impl Mean {
    pub fn add(&mut self, sample: f64) {
        self.count += 1.0;
        if sample.is_infinite() || self.value.is_infinite() {
            self.value = f64::INFINITY;
            self.spread = f64::INFINITY;
            return;
        }
        let deviation = sample - self.value;
        self.value += deviation / self.count;
        let (new, old) = (deviation.abs() * (1.0 - 1.0 / self.count).sqrt(), self.spread);
        // As `hypot`, whose last digits differ between platforms.
        let (large, small) = (new.max(old), new.min(old));
        self.spread = if small == 0.0 { large } else { large * (1.0 + (small / large) * (small / large)).sqrt() };
    }

    /// Multiplies the samples so far.
    pub fn scale(&mut self, factor: f64) {
        self.value *= factor;
        self.spread *= factor;
    }

    /// Makes the samples so far count half as much.
    pub fn fade(&mut self) {
        self.count /= 2.0;
        self.spread /= std::f64::consts::SQRT_2;
    }

    pub fn standard_error(&self) -> f64 {
        if self.count > 1.0 { self.spread / (self.count * (self.count - 1.0)).sqrt() } else { f64::INFINITY }
    }
}
