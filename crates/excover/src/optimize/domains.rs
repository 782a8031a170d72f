//! Domains for a tree search: moving from node to node, and shedding the options that reduced costs have dropped.

use std::sync::Arc;

use super::model::Model;
use super::node::{Link, OpenNode};
use super::program::Proof;
use crate::problem::matrix::{Lists, Matrix};
use crate::reduce::{Fate, Propagator};
use crate::{Decision, OptionId};

/// What the domain has settled since its trail had this length.
pub(super) fn decisions_since(domain: &Propagator, length: usize) -> impl Iterator<Item = Decision> {
    domain.trail()[length..].iter().map(|&(option, _)| match domain.fate(option) {
        Fate::Taken => Decision::Take(OptionId(option)),
        _ => Decision::Ban(OptionId(option)),
    })
}

/// The same domain, with the same trail, on a matrix in which the dropped options have no items. No step looks at them
/// again.
pub(super) fn without_dropped(domain: &Propagator) -> Propagator {
    let (matrix, mut options) = (domain.matrix(), Lists::default());
    for (entries, option) in matrix.options.iter().zip(0..) {
        options.push(if domain.fate(option) == Fate::Dropped { &[] } else { entries }.iter().copied());
    }
    let matrix = Matrix { bounds: matrix.bounds.clone(), marked: matrix.marked.clone(), options };
    let mut smaller = Propagator::new(&Arc::new(matrix));
    smaller.decide(decisions_since(domain, 0)).expect("the domain was propagated");
    debug_assert_eq!(smaller.live_count(), domain.live_count(), "the same decisions leave the same options");
    smaller.ticks += domain.ticks;
    smaller
}

/// The way from the root to the latest node of a worker, as places on its domain's trail.
#[derive(Default)]
pub(super) struct Ancestry {
    /// The length of the trail that holds for the whole tree, and the limit that its fixings were made for.
    base_length: usize,
    base_limit: Option<i128>,
    /// The options that are not dropped there, and how many options the domain's matrix has entries for.
    pub base_options: Vec<u32>,
    listed_options: usize,
    /// The decisions that the node's tree started from.
    start: Option<Arc<[Decision]>>,
    /// For each ancestor, the last answer that leads to it, and the length of the trail when it branched.
    ancestors: Vec<(Option<Arc<Link>>, usize)>,
}

impl Ancestry {
    pub fn new(root: &Propagator) -> Self {
        let (base_length, listed_options) = (root.trail().len(), root.kept_count());
        Self { base_length, base_options: root.kept().collect(), listed_options, ..Self::default() }
    }

    /// Fixes the options that the root's proof decides under this limit, for the whole tree. `None` if no solution is
    /// left.
    pub fn follow_limit(&mut self, limit: i128, proof: &Proof, domain: &mut Propagator) -> Option<()> {
        if self.base_limit.is_some_and(|known| known <= limit) {
            return Some(());
        }
        self.ancestors.clear();
        domain.undo(self.base_length);
        domain.ticks += 3 * proof.reduced.len() as u64;
        domain.decide(proof.fixings(limit))?;
        self.base_options.retain(|&option| domain.fate(option) != Fate::Dropped);
        if 2 * self.base_options.len() < self.listed_options {
            *domain = without_dropped(domain);
            self.listed_options = self.base_options.len();
        }
        self.base_length = domain.trail().len();
        self.base_limit = Some(limit);
        Some(())
    }

    /// Takes the domain to a node. The ancestors that it shares with the latest node keep their decisions, and with
    /// them the options that reduced costs fixed there. `None` if the node has no solution.
    pub fn move_to(&mut self, node: &OpenNode, model: &Model, domain: &mut Propagator) -> Option<()> {
        let links = node.links();
        let same_tree = self.start.as_ref().is_some_and(|start| Arc::ptr_eq(start, &node.start));
        let address = |link: &Option<Arc<Link>>| link.as_ref().map(Arc::as_ptr);
        let pairs = self.ancestors.iter().zip(&links);
        let shared = pairs.take_while(|((own, _), link)| same_tree && address(own) == address(&link.before)).count();
        self.ancestors.truncate(shared);
        match self.ancestors.pop() {
            Some((_, length)) => domain.undo(length),
            None => {
                domain.undo(self.base_length);
                self.start = Some(node.start.clone());
                domain.decide(node.start.iter().copied())?;
            }
        }
        for link in &links[self.ancestors.len()..] {
            self.ancestors.push((link.before.clone(), domain.trail().len()));
            link.split.answer(link.yes, model, domain)?;
        }
        Some(())
    }

    /// Notes that the latest node branches, with its domain as it is now.
    pub fn note_branching(&mut self, node: &OpenNode, domain: &Propagator) {
        debug_assert_eq!(self.ancestors.len(), node.depth as usize, "every ancestor is noted");
        self.ancestors.push((node.last.clone(), domain.trail().len()));
    }
}
