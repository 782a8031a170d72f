//! The root of the tree: its relaxation is solved, and tightened with cuts, before anything branches.
//!
//! A solved root becomes unsolved again when its costs must be *refined*, or when a good solution lets it *shrink* to
//! the options that its reduced costs leave. The tree then starts afresh.

mod cutting;
mod sifting;

use std::sync::Arc;

use cutting::RootRounds;

use super::certificate::Purpose;
use super::cuts::{CutPolicy, Separator, first_program};
use super::model::Model;
use super::program::ProvedBound;
use super::scaling::Refiner;
use super::shared::Context;
use super::simplex::{Basis, Ending, Simplex};
use super::{STEP_TICKS, greedy};
use crate::reduce::{Propagator, Restriction};

/// The root shrinks when that fixes half of its options, and this many more. Fewer don't repay a restart.
const LEAST_SHRINKAGE: usize = 100;

#[derive(Default)]
pub(super) struct Root {
    pub domain: Propagator,
    /// The domain before it first shrank, and the limit that shrinking was last considered for.
    unshrunk: Option<Propagator>,
    shrink_limit: Option<i128>,
    pub simplex: Simplex,
    /// The best bound so far, in fine units.
    pub bound: i128,
    /// Once the root is solved, these hold its basis, the bound that the basis proves, and its relaxed solution.
    pub basis: Option<Basis>,
    pub proof: ProvedBound,
    pub support: Vec<(u32, f64)>,
    refinements: u32,
    refiner: Refiner,
    /// How far the proof may be short of the exact relaxation, and the size of its largest reduced cost.
    shortfall: f64,
    largest_reduced: i128,
    separator: Separator,
    pub cut_policy: CutPolicy,
    rounds: RootRounds,
    /// Whether the relaxed solution is still to guide a greedy one.
    awaits_greedy: bool,
    /// The iterations when the relaxation last changed.
    round_start_iterations: u64,
    steps: u64,
    ticks: u64,
}

impl Root {
    pub fn new(model: &Arc<Model>, domain: Propagator) -> Self {
        let (program, ticks) = first_program(model, &domain);
        let proof = program.quick_proof(model, &domain);
        let options = sifting::first_options(&program, &proof, model, &domain);
        let (simplex, awaits_greedy) = (Simplex::new(model, program, options, &domain), greedy::applies(&domain));
        let mut root = Self { simplex, domain, bound: proof.bound, proof, awaits_greedy, ticks, ..Self::default() };
        root.start_cutting(model);
        root
    }

    pub fn ticks(&self) -> u64 {
        self.ticks + self.domain.ticks + self.simplex.ticks() + self.separator.ticks()
    }

    pub fn is_solved(&self) -> bool {
        self.basis.is_some()
    }

    /// A sentence on what solving the root took, for the statistics.
    pub fn summary(&self) -> Option<String> {
        let (iterations, cuts) = (self.simplex.iterations(), self.simplex.program.added_cuts());
        let shrunk = match self.unshrunk {
            Some(_) => format!(", on {} options in the end", self.domain.live_count()),
            None => String::new(),
        };
        let refined = match self.refinements {
            0 => String::new(),
            1 => ", and its dual values were refined once".into(),
            times => format!(", and its dual values were refined {times} times"),
        };
        (iterations > 0)
            .then(|| format!("the root took {iterations} simplex iterations and {cuts} cuts{shrunk}{refined}"))
    }

    /// The domain that holds every solution, whatever it costs.
    pub fn whole_domain(&self) -> &Propagator {
        self.unshrunk.as_ref().unwrap_or(&self.domain)
    }

    /// The restrictions that shrinking has made.
    pub fn fixed(&self) -> impl Iterator<Item = Restriction> {
        self.domain.trail()[self.whole_domain().trail().len()..]
            .iter()
            .map(|&(option, _)| self.domain.restriction(option))
    }

    /// The reduced cost of an option, if it is live.
    pub fn reduced_cost(&self, option: u32) -> Option<i128> {
        let place = self.proof.reduced.binary_search_by_key(&option, |&(own, _)| own).ok()?;
        Some(self.proof.reduced[place].1)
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
        self.start_cutting(context.model);
        true
    }

    /// Makes the root unsolved again, with fewer options, if its reduced costs now fix most of them.
    pub fn shrink(&mut self, context: Context<'_>) -> bool {
        let limit = context.limit();
        if self.shrink_limit.replace(limit) == Some(limit) {
            return false;
        }
        self.ticks += 3 * self.proof.reduced.len() as u64;
        if self.proof.fixings(limit).filter(|own| own.least == own.most).count()
            < self.domain.live_count() / 2 + LEAST_SHRINKAGE
        {
            return false;
        }
        context.certify_root_fixings(&self.proof, &self.domain);
        let mut smaller = self.domain.clone();
        if smaller.decide(self.proof.fixings(limit)).is_none() {
            self.bound = i128::MAX;
            return true;
        }
        smaller.forget_dropped();
        let before = std::mem::replace(&mut self.domain, smaller);
        self.unshrunk.get_or_insert(before);
        self.simplex.jump(&self.domain, &self.simplex.basis(), &self.domain.kept().collect::<Vec<_>>());
        self.start_cutting(context.model);
        true
    }

    /// Makes the root unsolved, and lets rounds of cuts begin. A wide relaxation waits for them until it has shrunk,
    /// unless it needs them to keep colours apart.
    fn start_cutting(&mut self, model: &Model) {
        self.basis = None;
        self.round_start_iterations = self.simplex.iterations();
        self.rounds = RootRounds::default();
        self.rounds.is_over = sifting::is_wide(&self.simplex.program, &self.domain) && !model.colored.contains(&true);
    }

    pub fn step(&mut self, context: Context<'_>) {
        let ending = self.simplex.solve(STEP_TICKS, f64::INFINITY, context.control);
        let unfinished = ending == Ending::Paused
            && self.simplex.iterations() - self.round_start_iterations < self.simplex.iteration_limit();
        self.steps += 1;
        if unfinished && (!self.steps.is_multiple_of(16) || context.control.check(0).is_err()) {
            return;
        }
        let feasible = self.simplex.prove(ending, &self.domain, &mut self.proof);
        context.certify_root(&self.proof, feasible.map_or(Purpose::Refutation, |()| Purpose::Bound));
        self.bound = self.bound.max(feasible.map_or(i128::MAX, |()| self.proof.bound));
        if unfinished || self.bound > context.limit() {
            return;
        }
        self.round_start_iterations = self.simplex.iterations();
        if self.sift(ending) {
            return;
        }
        self.support = self.simplex.support();
        self.offer_solutions(context);
        self.shortfall = self.simplex.shortfall(self.proof.bound);
        self.largest_reduced = self.proof.reduced.iter().map(|(_, reduced)| reduced.abs()).max().unwrap_or(0);
        if self.bound > context.limit() || self.refine(context) || self.shrink(context) {
            return;
        }
        if ending != Ending::Optimal || !self.cut(context) {
            // The cuts may have raised the reduced costs enough to shrink under the same limit.
            self.shrink_limit = None;
            self.basis = Some(self.simplex.basis());
            context.certify_root_fixings(&self.proof, &self.domain);
        }
    }

    /// Gives the simplex method more options, if those that it has may not be enough. Returns whether it did.
    fn sift(&mut self, ending: Ending) -> bool {
        if !self.simplex.is_partial {
            return false;
        }
        let options = sifting::more_options(&mut self.simplex, ending, &self.proof, &self.domain);
        self.ticks += 20 * self.proof.reduced.len() as u64;
        if !options.is_empty() {
            self.simplex.admit(&options, &self.domain);
        }
        !options.is_empty()
    }

    fn offer_solutions(&mut self, context: Context<'_>) {
        context.offer_if_whole(&self.support, &self.domain);
        if std::mem::take(&mut self.awaits_greedy) && self.bound <= context.limit() {
            self.ticks += 30 * context.model.matrix.size();
            if let Some(cover) = greedy::cover(context.model, &self.domain, &self.support) {
                context.offer(cover.into_iter());
            }
        }
    }
}
