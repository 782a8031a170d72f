//! The tree: its branches, and the nodes that wait to be searched.

use std::cmp::Ordering;
use std::sync::Arc;

use super::certificate::Ticket;
use super::model::Model;
use super::simplex::Basis;
use crate::problem::matrix::{Entry, NO_COLOR};
use crate::reduce::{Fate, Propagator, Restriction};

/// A question with two answers, which splits the solutions in two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum NodeSplit {
    /// Is this option taken at least this many times?
    Option(u32, u32),
    /// Does the one option of this item, which is exact, have this entry? Without a colour that is Ryan and Foster's
    /// split. With one it asks for the colour of the entry's item.
    Pair(u32, Entry),
}

impl NodeSplit {
    /// What the answer decides about the live options of a domain.
    pub(super) fn restrictions(self, yes: bool, model: &Model, domain: &Propagator) -> Vec<Restriction> {
        match self {
            Self::Option(option, least) if yes => vec![Restriction::at_least(option, least)],
            Self::Option(option, least) => vec![Restriction::at_most(option, least - 1)],
            Self::Pair(first, second) => {
                let (matrix, options) = (&model.matrix, domain.live_options(first));
                let has_second = |option: u32| matrix.options[option].contains(&second);
                let mut banned: Vec<u32> = options.clone().filter(|&option| has_second(option) != yes).collect();
                let others = domain.column(second.item).filter(|&(option, _)| !matrix.has(option, first));
                let agrees = |color: u32| color == second.color() && color != NO_COLOR;
                if domain.uses(first) > 0 || matrix.bounds[second.item as usize].max != 1 {
                    // The answer says nothing of the other options of the second item.
                } else if yes {
                    banned.extend(others.filter(|&(_, color)| !agrees(color)).map(|(option, _)| option));
                } else if second.color() != NO_COLOR && options.clone().all(|option| matrix.has(option, second.item)) {
                    // The second item is then used in some other way.
                    banned.extend(others.filter(|&(_, color)| agrees(color)).map(|(option, _)| option));
                }
                banned.into_iter().map(|option| Restriction::at_most(option, 0)).collect()
            }
        }
    }

    /// The same for all splits on one option, which share their pseudocosts.
    pub fn family(self) -> Self {
        match self {
            Self::Option(option, _) => Self::Option(option, 1),
            pair => pair,
        }
    }

    /// Gives the answer in a domain. `None` if that leaves no solution.
    pub(super) fn answer(self, yes: bool, model: &Model, domain: &mut Propagator) -> Option<()> {
        if let Self::Pair(first, second) = self {
            domain.ticks += 20 * u64::from(domain.size(first) + domain.size(second.item));
            if domain.uses(first) > 0 {
                let &(taken, _) = domain.whole_column(first).iter().find(|own| domain.fate(own.0) == Fate::Taken)?;
                return if model.matrix.options[taken].contains(&second) == yes { Some(()) } else { None };
            }
        }
        domain.decide(self.restrictions(yes, model, domain))
    }
}

/// The answers on the way from the root, last first.
pub(super) struct Link {
    pub split: NodeSplit,
    pub yes: bool,
    pub before: Option<Arc<Link>>,
}

impl Drop for Link {
    /// Frees a long chain without recursion.
    fn drop(&mut self) {
        let mut next = self.before.take();
        while let Some(mut link) = next.and_then(Arc::into_inner) {
            next = link.before.take();
        }
    }
}

#[derive(Clone)]
pub(super) struct OpenNode {
    /// The restrictions that its tree started from.
    pub start: Arc<[Restriction]>,
    pub last: Option<Arc<Link>>,
    pub depth: u32,
    /// No solution below it has a smaller fine cost.
    pub bound: i128,
    /// Where the simplex method may start, if not at the root's basis.
    pub basis: Option<Arc<Basis>>,
    /// Its place in the certificate, if there is one.
    pub ticket: Option<Ticket>,
}

impl OpenNode {
    pub fn new(start: Vec<Restriction>, bound: i128) -> Self {
        Self { start: start.into(), last: None, depth: 0, bound, basis: None, ticket: None }
    }

    pub fn child(&self, split: NodeSplit, yes: bool, bound: i128) -> Self {
        let last = Some(Arc::new(Link { split, yes, before: self.last.clone() }));
        let (depth, bound) = (self.depth + 1, bound.max(self.bound));
        Self { start: self.start.clone(), last, depth, bound, basis: None, ticket: None }
    }

    /// The answers that lead here, from the root down.
    pub fn links(&self) -> Vec<&Link> {
        let mut links: Vec<_> = std::iter::successors(self.last.as_deref(), |link| link.before.as_deref()).collect();
        links.reverse();
        links
    }

    /// About the bytes that the node takes while it waits.
    pub fn bytes(&self) -> usize {
        200 + self.basis.as_ref().map_or(0, |basis| basis.bytes())
    }
}

/// The greater node is the one to search first: that with the lower bound, or else the deeper.
impl Ord for OpenNode {
    fn cmp(&self, other: &Self) -> Ordering {
        other.bound.cmp(&self.bound).then(self.depth.cmp(&other.depth))
    }
}

impl PartialOrd for OpenNode {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for OpenNode {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for OpenNode {}
