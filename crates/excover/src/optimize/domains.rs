//! Domains for a tree search: moving from node to node, and shedding the options that reduced costs have dropped.

use std::sync::Arc;

use super::model::Model;
use super::node::{Link, OpenNode};
use super::program::ProvedBound;
use crate::reduce::{Fate, Propagator, Restriction};

/// Whether a domain allows the relaxed solution that has these options above zero.
pub(super) fn allows(domain: &Propagator, support: &[(u32, f64)]) -> bool {
    const TOLERANCE: f64 = 0.001;
    let mut taken = 0;
    for &(option, value) in support {
        let [least, most] = domain.range(option);
        if most == 0 || value > f64::from(most) + TOLERANCE || value < f64::from(least) - TOLERANCE {
            return false;
        }
        taken += usize::from(least > 0);
    }
    taken == domain.taken_count()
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
    /// The restrictions that the node's tree started from.
    start: Option<Arc<[Restriction]>>,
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
    pub fn follow_limit(&mut self, limit: i128, proof: &ProvedBound, domain: &mut Propagator) -> Option<()> {
        if self.base_limit.is_some_and(|known| known <= limit) {
            return Some(());
        }
        self.ancestors.clear();
        domain.undo(self.base_length);
        domain.ticks += 3 * proof.reduced.len() as u64;
        domain.decide(proof.fixings(limit))?;
        self.base_options.retain(|&option| domain.fate(option) != Fate::Dropped);
        if 2 * self.base_options.len() < self.listed_options {
            domain.forget_dropped();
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
