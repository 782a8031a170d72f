//! A tree of nodes. The search has one that proves, and heuristics grow small ones of their own.
//!
//! A tree follows the first branch of each node until that is closed, and then turns to the open node with the least
//! bound. Among equal bounds it takes the one that has left the first branch least often, which makes it a limited
//! discrepancy search.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::branching::{Branch, Quantity};
use super::context::Context;
use super::generation::{Center, NodeWork, Verdict};
use super::pricer::Pricer;
use super::restricted::{Basis, Relaxed};
use super::rules::{Decision, Rules};
use crate::Stop;

/// A complete tree goes on below a node whose bound is within this share of the gap above the least. That keeps the
/// basis and finds solutions, at the risk of nodes that a better solution would have closed.
const FOLLOWED_SHARE: f64 = 0.3;

/// How a tree splits its nodes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Splitting {
    /// It misses no solution.
    Complete,
    /// It takes long steps, by values that are blurred by up to this much.
    Dive { noise: f64 },
}

/// What solving a node leaves for its children.
pub(super) struct Start {
    pub basis: Basis,
    pub center: Center,
}

struct Node {
    /// One more than the place of its last decision in the tree's list, or 0 if it has none.
    path: usize,
    bound: i64,
    discrepancies: u32,
    start: Option<Rc<Start>>,
    parent_objective: f64,
    rounding: Option<(Quantity, bool, f64)>,
}

impl Node {
    fn bytes(&self) -> usize {
        2 * size_of::<Self>()
            + self.start.as_ref().map_or(0, |start| start.basis.bytes() + 8 * start.center.duals.len())
    }
}

pub(super) struct Tree {
    splitting: Splitting,
    /// Every decision, with the path that it extends.
    decisions: Vec<(usize, Decision)>,
    /// The node to solve next, and the count of the search's nodes when its parent was solved.
    next: Option<(Node, u64)>,
    open: BTreeMap<(i64, u32, Reverse<usize>), Node>,
    open_bytes: usize,
    /// The least bound of a node that could be neither closed nor split.
    undecided: i64,
    /// The relaxed solution of the latest node that had one, and what it left for its children.
    pub latest: Option<(Relaxed, Rc<Start>)>,
    /// How often it has come to the end of a line of first branches.
    pub leaves: u64,
}

impl Tree {
    /// A tree for the solutions that agree with these decisions, none of which costs less than `bound`.
    pub fn new(splitting: Splitting, decisions: Vec<Decision>, bound: i64, start: Rc<Start>) -> Self {
        let (path, start) = (decisions.len(), Some(start));
        let root = Node { path, bound, discrepancies: 0, start, parent_objective: 0.0, rounding: None };
        Self {
            splitting,
            decisions: decisions.into_iter().enumerate().collect(),
            next: Some((root, u64::MAX)),
            open: BTreeMap::new(),
            open_bytes: 0,
            undecided: i64::MAX,
            latest: None,
            leaves: 0,
        }
    }

    /// The least bound of the nodes that are not closed, or `i64::MAX` if all are.
    pub fn bound(&self) -> i64 {
        self.waiting_bound().unwrap_or(i64::MAX).min(self.undecided)
    }

    fn waiting_bound(&self) -> Option<i64> {
        self.next.iter().map(|(node, _)| node).chain(self.open.values().next()).map(|node| node.bound).min()
    }

    /// Whether no node is left that may have a wanted solution.
    pub fn is_finished<P: Pricer>(&self, context: &Context<'_, P>) -> bool {
        self.waiting_bound().is_none_or(|bound| context.ceiling().is_some_and(|ceiling| bound > ceiling))
    }

    fn rules<P: Pricer>(&self, mut path: usize, context: &mut Context<'_, P>) -> Option<Rules> {
        let mut decisions = Vec::new();
        while let Some(place) = path.checked_sub(1) {
            decisions.push(&self.decisions[place].1);
            path = self.decisions[place].0;
        }
        context.ticks += 100 * (decisions.len() + context.master.items.len()) as u64;
        Rules::new(context.master, decisions.into_iter().rev())
    }

    /// Solves one node and splits it. After an error the tree is of no more use.
    pub fn step<P: Pricer>(&mut self, context: &mut Context<'_, P>) -> Result<(), Stop> {
        context.control.check(context.nodes)?;
        let (node, has_basis) = match self.next.take() {
            Some((node, count)) => (node, count == context.nodes),
            None => {
                let Some((_, node)) = self.open.pop_first() else { return Ok(()) };
                self.open_bytes -= node.bytes();
                (node, false)
            }
        };
        context.nodes += 1;
        if let Some(start) = node.start.as_ref().filter(|_| !has_basis) {
            context.restricted.restore(&start.basis);
        }
        match self.solve(&node, context)? {
            Some([first, second]) => {
                if self.is_worth_following(first.bound, context) {
                    self.next = Some((first, context.nodes));
                } else {
                    self.push(first, context.memory)?;
                }
                self.push(second, context.memory)
            }
            None => {
                self.leaves += 1;
                Ok(())
            }
        }
    }

    /// Whether to go on below a node that has this bound.
    fn is_worth_following<P: Pricer>(&self, bound: i64, context: &Context<'_, P>) -> bool {
        let (Splitting::Complete, Some(ceiling)) = (self.splitting, context.ceiling()) else { return true };
        let least = self.bound().min(bound) as f64;
        bound as f64 - least <= FOLLOWED_SHARE * (ceiling as f64 - least)
    }

    fn push(&mut self, mut node: Node, memory: usize) -> Result<(), Stop> {
        if self.open_bytes > memory / 2 {
            node.start = None;
        }
        self.open_bytes += node.bytes();
        self.open.insert((node.bound, node.discrepancies, Reverse(node.path)), node);
        // A decision may keep an option in use.
        if self.open_bytes + 200 * self.decisions.len() > memory { Err(Stop::Memory) } else { Ok(()) }
    }

    /// The children of a node, if it has any.
    fn solve<P: Pricer>(&mut self, node: &Node, context: &mut Context<'_, P>) -> Result<Option<[Node; 2]>, Stop> {
        let ceiling = context.ceiling();
        let is_wanted = |bound: i64, ceiling: Option<i64>| ceiling.is_none_or(|ceiling| bound <= ceiling);
        let Some(rules) = self.rules(node.path, context).filter(|_| is_wanted(node.bound, ceiling)) else {
            return Ok(None);
        };
        let center = node.start.as_ref().map_or(Center::NONE, |start| start.center.clone());
        let mut work = NodeWork {
            rules: &rules,
            ceiling,
            bound: node.bound,
            is_heuristic: self.splitting != Splitting::Complete,
            center,
            objective: 0.0,
        };
        context.is_at_root = node.path == 0;
        let verdict = context.solve_node(&mut work)?;
        if let Some(rounding) = node.rounding {
            let reached = ceiling.map_or(work.objective, |ceiling| work.objective.min(ceiling as f64 + 1.0));
            context.pseudocosts.record(rounding, reached - node.parent_objective);
        }
        let relaxed = match verdict {
            Verdict::Closed => return Ok(None),
            Verdict::Solved(relaxed) => relaxed,
            Verdict::Undecided => {
                self.undecided = self.undecided.min(work.bound);
                return Ok(None);
            }
        };
        let rounded = relaxed.support.iter().map(|(column, value)| (column.clone(), value.round() as u32));
        context.offer(rules.taken.iter().cloned().chain(rounded).collect());
        if !is_wanted(work.bound, context.ceiling()) {
            return Ok(None);
        }
        let start = Rc::new(Start { basis: context.restricted.basis(), center: work.center });
        let branches = match self.splitting {
            Splitting::Complete => context.split(&rules, &relaxed)?,
            Splitting::Dive { noise } => context.dive_step(&rules, &relaxed, noise),
        };
        self.latest = Some((relaxed, start.clone()));
        let Some([first, second]) = branches else {
            self.undecided = self.undecided.min(work.bound);
            return Ok(None);
        };
        Ok(Some([(first, 0), (second, 1)].map(|(Branch { decisions, rounding }, discrepancy)| {
            let mut path = node.path;
            for decision in decisions {
                self.decisions.push((path, decision));
                path = self.decisions.len();
            }
            let (discrepancies, start) = (node.discrepancies + discrepancy, Some(start.clone()));
            Node { path, bound: work.bound, discrepancies, start, parent_objective: work.objective, rounding }
        })))
    }
}
