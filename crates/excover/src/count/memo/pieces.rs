//! The pieces of the search tree that a memo counts in turn. They all share one table.

use num_bigint::BigUint;

use super::table::Counted;
use crate::Decision;
use crate::search::{Backlog, OpenBranches};

pub(super) struct Pieces {
    /// The piece being counted, with its share of the tree, until all are finished.
    pub current: Option<(Vec<Decision>, f64)>,
    waiting: Backlog,
    /// The solutions of the finished pieces, and the nodes that a plain search would have visited in this run.
    pub count: BigUint,
    pub plain_nodes: f64,
}

impl Pieces {
    pub fn new(count: BigUint, mut waiting: Backlog) -> Self {
        Self { current: waiting.pop(), waiting, count, plain_nodes: 0.0 }
    }

    /// Goes on to the next piece.
    pub fn finish(&mut self, current: Counted) {
        self.count += current.count.into_big();
        self.plain_nodes += current.plain_nodes;
        self.current = self.waiting.pop();
    }

    /// The plain nodes and the finished share of all pieces, from those of the current one.
    pub fn progress(&self, (nodes, share): (f64, f64)) -> (f64, f64) {
        let own = self.current.as_ref().map_or(0.0, |current| current.1);
        (self.plain_nodes + nodes, (1.0 - self.waiting.share() - own).max(0.0) + own * share)
    }

    /// The count so far and the open branches of all pieces. `begun` holds those of the current piece, if it was begun.
    pub fn open_work(&self, begun: Option<(BigUint, OpenBranches)>) -> (BigUint, Vec<OpenBranches>) {
        let mut open = self.waiting.branches().to_vec();
        let Some((job, share)) = &self.current else { return (self.count.clone(), open) };
        let (count, branches) = begun.unwrap_or_else(|| (BigUint::ZERO, OpenBranches::single((Vec::new(), 1.0))));
        open.push(branches.below(job).scaled(*share));
        (count + &self.count, open)
    }
}
