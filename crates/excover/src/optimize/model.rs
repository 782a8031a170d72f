//! What every part of the optimiser reads and none changes: the matrix, its costs, and what holds at the root.

use std::sync::Arc;

use super::digits::Digits;
use super::scaled_costs::ScaledCosts;
use crate::problem::matrix::Matrix;
use crate::reduce::{Propagator, drop_rivals_of_contained_items, tightened};
use crate::{Bounds, Decision, Vectors};

/// About what it takes to join digits and to tighten amounts, for each unit of the matrix's size.
const AMOUNTS_TICKS_PER_ENTRY: u64 = 200;

#[derive(Default)]
pub(super) struct Model {
    /// It has the problem's options under their own numbers, with the digits joined and the amounts tightened.
    pub matrix: Arc<Matrix>,
    pub digits: Digits,
    pub costs: ScaledCosts,
    pub colored: Vec<bool>,
    /// The items that have amounts.
    pub weighted: Vec<u32>,
    /// For each item, whether another item implies it, so that it needs no row in the relaxation.
    pub implied: Vec<bool>,
    pub vectors: Vectors,
    /// Whether the search is for a proof, and so takes only the steps that a proof can follow.
    pub is_certified: bool,
}

impl Model {
    /// The model, and the root of its tree after `job` and presolve, unless that plainly has no solution. The tree is
    /// to start from `pieces`.
    pub fn new<'a>(
        matrix: &Arc<Matrix>,
        mut costs: Vec<i128>,
        job: &[Decision],
        pieces: impl Iterator<Item = &'a [Decision]>,
        vectors: Vectors,
    ) -> (Self, Option<Propagator>) {
        let mut model = Self { matrix: matrix.clone(), colored: matrix.colored(), vectors, ..Self::default() };
        let root = model.presolve(&mut costs, job, pieces);
        model.costs = ScaledCosts::new(costs);
        if let Some(root) = root.as_ref().filter(|root| root.has_repeats()) {
            model.costs.allow_for_repeats(root);
        }
        (model, root)
    }

    /// The same for a proof. The matrix stays as it is, and the root has only the forced moves.
    pub fn certified(
        matrix: &Arc<Matrix>,
        costs: Vec<i128>,
        job: &[Decision],
        vectors: Vectors,
    ) -> (Self, Option<Propagator>) {
        let mut root = Propagator::for_proof(matrix);
        let is_alive = root.decide(job.iter().copied()).is_some();
        let model = Self { costs: ScaledCosts::new(costs), vectors, is_certified: true, ..Self::without_costs(matrix) };
        (model, is_alive.then_some(root))
    }

    fn presolve<'a>(
        &mut self,
        costs: &mut [i128],
        job: &[Decision],
        pieces: impl Iterator<Item = &'a [Decision]>,
    ) -> Option<Propagator> {
        let mut root = Propagator::new(&self.matrix);
        root.decide(job.iter().copied())?;
        if root.has_amounts() {
            self.digits = Digits::find(&root, costs, pieces);
            root = tightened(&self.digits.join(root, costs)?)?;
            root.ticks += AMOUNTS_TICKS_PER_ENTRY * self.matrix.size();
            self.matrix = root.matrix().clone();
            self.weighted = (0..).zip(self.matrix.weighted()).filter(|own| own.1).map(|(item, _)| item).collect();
        }
        self.implied = drop_rivals_of_contained_items(&mut root, &self.colored)?;
        Some(root)
    }

    /// The model of a matrix as it stands, in which all solutions are equally good.
    pub fn without_costs(matrix: &Arc<Matrix>) -> Self {
        let (costs, implied) = (ScaledCosts::new(vec![0; matrix.option_count()]), vec![false; matrix.item_count()]);
        Self { matrix: matrix.clone(), costs, colored: matrix.colored(), implied, ..Self::default() }
    }

    /// Whether every solution has exactly one option with the item.
    pub fn is_exact(&self, item: u32) -> bool {
        self.matrix.bounds[item as usize] == Bounds::ONCE
    }
}
