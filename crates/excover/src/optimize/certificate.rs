//! What branch and bound remembers when a proof is wanted: its tree, and the multipliers behind each bound.
//!
//! Every node of the tree is either split, or still open, or closed by propagation and by the [`Lagrangian`]s on the way
//! to it. A search needs to say nothing when it closes a node, since an open node holds a [`Ticket`].

use std::sync::{Arc, Weak};

use super::node::NodeSplit;
use super::program::{Multipliers, ProvedBound};
use crate::reduce::Propagator;

/// About the memory of a node, and of one multiplier.
const NODE_BYTES: usize = 150;
const MULTIPLIER_BYTES: usize = 48;

/// The place of an open node in the certificate.
pub(super) type Ticket = Arc<usize>;

/// What some multipliers were used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// They gave a bound.
    Bound,
    /// Their reduced costs also fixed options, so whatever comes after them may depend on them.
    Fixings,
    /// They showed, without the costs, that the node has no solution.
    Refutation,
}

/// A sum of rows, and what it shows at a node.
#[derive(Clone)]
pub(crate) struct Lagrangian {
    pub multipliers: Multipliers,
    /// In fine units.
    pub bound: i128,
    pub purpose: Purpose,
}

impl Lagrangian {
    pub(super) fn new(proof: &ProvedBound, purpose: Purpose) -> Self {
        let bound = if purpose == Purpose::Refutation { i128::MAX } else { proof.bound };
        Self { multipliers: proof.multipliers.clone(), bound, purpose }
    }
}

#[derive(Default)]
pub(crate) struct CertifiedNode {
    /// In the order in which they were found.
    pub lagrangians: Vec<Lagrangian>,
    /// Its split, with the children for no and yes.
    pub split: Option<(NodeSplit, [usize; 2])>,
    /// Once the proof has ruled the node out: the number of that clause.
    pub lemma: Option<u64>,
    ticket: Weak<usize>,
}

impl CertifiedNode {
    /// Whether the search still has this node itself to work on.
    pub fn is_waiting(&self) -> bool {
        self.ticket.strong_count() > 0
    }
}

pub(crate) struct Certificate {
    /// The first is the top of the tree.
    pub nodes: Vec<CertifiedNode>,
    /// Those of the root, which hold for every tree that starts from it.
    pub root: Vec<Lagrangian>,
    /// The latest of those that fix options, and the options that were not dropped before that.
    root_fixings: Option<(ProvedBound, Vec<u32>)>,
    unused: Vec<usize>,
    /// About the memory of all that was ever added.
    pub added_bytes: usize,
}

impl Default for Certificate {
    fn default() -> Self {
        Self {
            nodes: vec![CertifiedNode::default()],
            root: Vec::new(),
            root_fixings: None,
            unused: Vec::new(),
            added_bytes: 0,
        }
    }
}

impl Certificate {
    /// Starts the tree again, and returns the ticket of its top.
    pub(super) fn restart(&mut self) -> Ticket {
        self.nodes.clear();
        self.unused.clear();
        self.add_node()
    }

    fn add_node(&mut self) -> Ticket {
        let ticket = Arc::new(self.unused.pop().unwrap_or(self.nodes.len()));
        self.nodes.resize_with(self.nodes.len().max(*ticket + 1), CertifiedNode::default);
        self.nodes[*ticket].ticket = Arc::downgrade(&ticket);
        self.added_bytes += NODE_BYTES;
        ticket
    }

    /// Adds multipliers to a node, or to the root. A mere bound is kept only while it is the best.
    pub(super) fn note(&mut self, node: Option<&Ticket>, new: Lagrangian) {
        let known = node.map_or(&mut self.root, |node| &mut self.nodes[**node].lagrangians);
        if new.purpose == Purpose::Bound && known.iter().any(|own| own.bound >= new.bound) {
            return;
        }
        known.retain(|own| own.purpose != Purpose::Bound || own.bound > new.bound);
        self.added_bytes += MULTIPLIER_BYTES * new.multipliers.len();
        known.push(new);
    }

    /// Adds multipliers that fix options of the root's domain.
    pub(super) fn note_root_fixings(&mut self, proof: &ProvedBound, domain: &Propagator) {
        self.note(None, Lagrangian::new(proof, Purpose::Fixings));
        self.root_fixings = Some((proof.clone(), domain.kept().collect()));
    }

    /// For each of so many options, whether the root's multipliers drop it if no fine cost above `limit` is wanted.
    pub fn dropped_at_root(&self, options: usize, limit: i128) -> Option<Vec<bool>> {
        let ((proof, kept), mut is_dropped) = (self.root_fixings.as_ref()?, vec![true; options]);
        kept.iter().for_each(|&option| is_dropped[option as usize] = false);
        proof.fixings(limit).for_each(|fixed| is_dropped[fixed.option as usize] = fixed.most == 0);
        Some(is_dropped)
    }

    /// Returns the tickets of the children for no and yes.
    pub(super) fn split(&mut self, node: &Ticket, split: NodeSplit) -> [Ticket; 2] {
        let children = [self.add_node(), self.add_node()];
        self.nodes[**node].split = Some((split, [*children[0], *children[1]]));
        children
    }

    /// Forgets all below a node, in favour of the clause that rules it out. Returns the clauses that this one replaces.
    pub fn close(&mut self, node: usize, lemma: u64) -> Vec<u64> {
        let closed = CertifiedNode { lemma: Some(lemma), ..CertifiedNode::default() };
        let (mut below, mut lemmas) = (vec![std::mem::replace(&mut self.nodes[node], closed)], Vec::new());
        while let Some(own) = below.pop() {
            lemmas.extend(own.lemma);
            for child in own.split.into_iter().flat_map(|(_, children)| children) {
                below.push(std::mem::take(&mut self.nodes[child]));
                self.unused.push(child);
            }
        }
        lemmas
    }

    /// The number of nodes that it holds.
    pub fn len(&self) -> usize {
        self.nodes.len() - self.unused.len()
    }
}
