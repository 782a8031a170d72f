//! What the threads of branch and bound share: the nodes that wait, the pseudocosts, and the best solutions.

use std::collections::BinaryHeap;
use std::sync::{Mutex, MutexGuard};

use super::Incumbents;
use super::branching::Pseudocosts;
use super::certificate::{Certificate, Lagrangian, Purpose};
use super::domains::allows;
use super::model::Model;
use super::node::OpenNode;
use super::program::ProvedBound;
use super::simplex::WHOLE;
use crate::Control;
use crate::reduce::Propagator;
use crate::threads::lock;

pub(super) struct NodeQueue {
    pub waiting: BinaryHeap<OpenNode>,
    /// The bytes that the waiting nodes and the best solutions may still take.
    pub room: isize,
    /// How many workers hold nodes of the tree.
    pub busy: usize,
}

impl NodeQueue {
    pub fn new(memory: usize) -> Self {
        Self { waiting: BinaryHeap::new(), room: memory.min(isize::MAX as usize) as isize, busy: 0 }
    }

    pub fn push(&mut self, node: OpenNode) {
        self.room -= node.bytes() as isize;
        self.waiting.push(node);
    }

    /// Replaces every node of the tree with these.
    pub fn restart(&mut self, nodes: impl Iterator<Item = OpenNode>) {
        self.room += self.waiting.drain().map(|node| node.bytes() as isize).sum::<isize>();
        self.busy = 0;
        nodes.for_each(|node| self.push(node));
    }

    /// The waiting node with the least bound. Nodes whose bound is above `limit` are dropped.
    pub fn pop(&mut self, limit: i128) -> Option<OpenNode> {
        loop {
            let node = self.waiting.pop()?;
            self.room += node.bytes() as isize;
            if node.bound <= limit {
                return Some(node);
            }
        }
    }
}

/// All that a worker needs besides its own state.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub model: &'a Model,
    pub incumbents: &'a Incumbents,
    pub queue: &'a Mutex<NodeQueue>,
    pub pseudocosts: &'a Mutex<Pseudocosts>,
    pub certificate: Option<&'a Mutex<Certificate>>,
    pub control: &'a Control,
    /// A dive may look only for solutions up to this fine cost.
    pub target: i128,
    /// The memory for the bases on one worker's stack, and that for the pseudocosts.
    pub worker_bytes: usize,
}

impl Context<'_> {
    pub fn queue(&self) -> MutexGuard<'_, NodeQueue> {
        lock(self.queue)
    }

    pub fn pseudocosts(&self) -> MutexGuard<'_, Pseudocosts> {
        lock(self.pseudocosts)
    }

    /// Adds the multipliers of a proof to the certificate, if there is one and it has the node.
    pub fn certify(&self, node: &OpenNode, proof: &ProvedBound, purpose: Purpose) {
        if let Some((certificate, ticket)) = self.certificate.zip(node.ticket.as_ref()) {
            lock(certificate).note(Some(ticket), Lagrangian::new(proof, purpose));
        }
    }

    /// The same for the root.
    pub fn certify_root(&self, proof: &ProvedBound, purpose: Purpose) {
        if let Some(certificate) = self.certificate {
            lock(certificate).note(None, Lagrangian::new(proof, purpose));
        }
    }

    /// The same for a proof that fixes options of the root's domain.
    pub fn certify_root_fixings(&self, proof: &ProvedBound, domain: &Propagator) {
        self.certificate.into_iter().for_each(|certificate| lock(certificate).note_root_fixings(proof, domain));
    }

    /// No solution of a greater fine cost is wanted.
    pub fn limit(&self) -> i128 {
        self.target.min(self.common_limit())
    }

    /// The limit of the tree and of every dive.
    pub fn common_limit(&self) -> i128 {
        self.model.costs.fine_at_most(self.incumbents.ceiling())
    }

    /// Offers the solution that takes each of these options so many times.
    pub fn offer(&self, counts: impl Iterator<Item = (u32, u32)> + Clone) {
        self.incumbents.offer(counts.flat_map(|(option, count)| self.model.digits.options(option, count)));
    }

    /// Offers a relaxed solution of a domain, given by its options above zero, unless it is plainly fractional.
    pub fn offer_if_whole(&self, support: &[(u32, f64)], domain: &Propagator) {
        let count = |value: f64| (value + 0.5) as u32;
        // The rounding errors of a value grow with it.
        let is_near = |value: f64| value - f64::from(count(value)) <= WHOLE * value.max(1.0);
        if support.iter().all(|&(_, value)| is_near(value)) && allows(domain, support) {
            self.offer(support.iter().map(|&(option, value)| (option, count(value))));
        }
    }
}
