//! What every part of the optimiser reads and none changes: the matrix, its costs, and what holds at the root.

use std::sync::Arc;

use super::scaled_costs::ScaledCosts;
use crate::problem::matrix::Matrix;
use crate::reduce::{Propagator, drop_rivals_of_contained_items};
use crate::{Bounds, Decision, Vectors};

#[derive(Default)]
pub(super) struct Model {
    pub matrix: Arc<Matrix>,
    pub costs: ScaledCosts,
    pub colored: Vec<bool>,
    /// For each item, whether another item implies it, so that it needs no row in the relaxation.
    pub implied: Vec<bool>,
    pub vectors: Vectors,
}

impl Model {
    /// The model, and the root of its tree after `job` and presolve, unless that plainly has no solution.
    pub fn new(
        matrix: &Arc<Matrix>,
        costs: Vec<i128>,
        job: &[Decision],
        vectors: Vectors,
    ) -> (Self, Option<Propagator>) {
        let (mut root, colored) = (Propagator::new(matrix), matrix.colored());
        let implied =
            root.decide(job.iter().copied()).and_then(|()| drop_rivals_of_contained_items(&mut root, &colored));
        let root = implied.is_some().then_some(root);
        let implied = implied.unwrap_or_default();
        (Self { matrix: matrix.clone(), costs: ScaledCosts::new(costs), colored, implied, vectors }, root)
    }

    /// The model of a matrix as it stands, in which all solutions are equally good.
    pub fn without_costs(matrix: &Arc<Matrix>) -> Self {
        let (costs, implied) = (ScaledCosts::new(vec![0; matrix.option_count()]), vec![false; matrix.item_count()]);
        Self { matrix: matrix.clone(), costs, colored: matrix.colored(), implied, vectors: Vectors::default() }
    }

    /// Whether every solution has exactly one option with the item.
    pub fn is_exact(&self, item: u32) -> bool {
        self.matrix.bounds[item as usize] == Bounds::ONCE
    }
}
