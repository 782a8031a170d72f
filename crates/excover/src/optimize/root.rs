//! The root of the tree: its relaxation is solved, and tightened with cuts, before anything branches.

use std::sync::Arc;

use super::model::Model;
use super::program::{Program, Proof};
use super::scaling::Refiner;
use super::shared::Context;
use super::simplex::{Basis, Ending, Simplex};
use super::{STEP_TICKS, cuts};
use crate::reduce::Propagator;

/// Cutting ends after `MAX_ROUNDS` rounds, or once `MAX_IDLE_ROUNDS` in a row have not raised the bound. Every cut is a
/// row that slows all later iterations.
const MAX_ROUNDS: u32 = 200;
const MAX_IDLE_ROUNDS: u32 = 6;

#[derive(Default)]
pub(super) struct Root {
    pub domain: Propagator,
    pub simplex: Simplex,
    /// The best bound so far, in fine units.
    pub bound: i128,
    /// Once the root is solved, these hold its basis, the bound that the basis proves, and its relaxed solution.
    pub basis: Option<Basis>,
    pub proof: Proof,
    pub support: Vec<(u32, f64)>,
    pub cuts: usize,
    pub refinements: u32,
    refiner: Refiner,
    /// How far the proof may be short of the exact relaxation, and the size of its largest reduced cost.
    shortfall: f64,
    largest_reduced: i128,
    rounds: u32,
    idle_rounds: u32,
    /// The bound and the iterations when this round began.
    round_start_bound: i128,
    round_start_iterations: u64,
    steps: u64,
}

impl Root {
    pub fn new(model: &Arc<Model>, domain: Propagator) -> Self {
        let program = Program::of_items(&Program::binding_items(model, &domain).collect::<Vec<_>>(), &domain);
        let bound = program.quick_bound(model, &domain);
        let simplex = Simplex::new(model, program, &domain);
        Self { simplex, domain, bound, round_start_bound: i128::MIN, ..Self::default() }
    }

    pub fn is_solved(&self) -> bool {
        self.basis.is_some()
    }

    /// A sentence on what solving the root took, for the statistics.
    pub fn summary(&self) -> Option<String> {
        let (iterations, cuts) = (self.simplex.iterations, self.cuts);
        let refined = match self.refinements {
            0 => String::new(),
            1 => ", and its dual values were refined once".into(),
            times => format!(", and its dual values were refined {times} times"),
        };
        (iterations > 0).then(|| format!("the root took {iterations} simplex iterations and {cuts} cuts{refined}"))
    }

    /// Makes the root unsolved again, with a refined scaling, if the gap has become too small for the present one.
    pub fn refine(&mut self, context: Context<'_>) -> bool {
        // While the gap is still wide, the reduced costs show a large offset that all solutions share.
        let gap = context.limit().saturating_sub(self.proof.bound).min(self.largest_reduced);
        let Some(scale) = self.refiner.next_scale(self.shortfall, gap as f64, &context.model.costs) else {
            return false;
        };
        self.simplex.refine(scale, &self.domain);
        self.refinements += 1;
        self.basis = None;
        self.idle_rounds = 0;
        self.start_round();
        true
    }

    fn start_round(&mut self) {
        self.round_start_bound = self.bound;
        self.round_start_iterations = self.simplex.iterations;
    }

    pub fn step(&mut self, context: Context<'_>) {
        let ending = self.simplex.solve(STEP_TICKS, f64::INFINITY, context.control);
        let unfinished = ending == Ending::Paused
            && self.simplex.iterations - self.round_start_iterations < self.simplex.iteration_limit();
        self.steps += 1;
        if unfinished && (!self.steps.is_multiple_of(16) || context.control.check(0).is_err()) {
            return;
        }
        let feasible = self.simplex.prove(ending, &self.domain, &mut self.proof);
        self.bound = self.bound.max(feasible.map_or(i128::MAX, |()| self.proof.bound));
        if unfinished {
            return;
        }
        self.support = self.simplex.support();
        context.offer_if_whole(&self.support);
        self.shortfall = self.simplex.shortfall(self.proof.bound);
        self.largest_reduced = self.proof.reduced.iter().map(|(_, reduced)| reduced.abs()).max().unwrap_or(0);
        if self.bound > context.limit() || self.refine(context) {
            return;
        }
        let noticeable = (1e-6 * self.simplex.scaling.fine_per_rough) as i128;
        let risen = self.bound > self.round_start_bound.saturating_add(noticeable);
        self.idle_rounds = if risen { 0 } else { self.idle_rounds + 1 };
        let cutting = ending == Ending::Optimal && self.rounds < MAX_ROUNDS && self.idle_rounds < MAX_IDLE_ROUNDS;
        let room = (4 * context.model.matrix.size() as usize + 100_000)
            .saturating_sub(self.simplex.program.columns.values().len());
        let cuts = if cutting { cuts::separate(&self.support, context.model, &self.domain, room) } else { Vec::new() };
        if cuts.is_empty() {
            self.basis = Some(self.simplex.basis());
        } else {
            self.simplex.extend(self.simplex.program.with_cuts(&cuts), &self.domain);
            self.cuts += cuts.len();
            self.rounds += 1;
            self.start_round();
        }
    }
}
