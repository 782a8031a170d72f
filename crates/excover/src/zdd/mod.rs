//! All solutions as one object: a zero-suppressed decision diagram.
//!
//! A node asks about one option. Its high child leads to the solutions with it and its low child to those without.
//! Options are asked about in one order on every path, an option that is skipped is left out, no node has ⊥ as its
//! high child, and no two nodes are equal. Children come before their parents in the list of nodes.
//!
//! A diagram holds sets. An option that may be repeated is therefore asked about once for each of its binary digits.

mod build;
mod export;
mod paths;

use std::sync::Arc;

pub(crate) use build::Builder;
use num_bigint::BigUint;
pub(crate) use paths::Paths;

use crate::OptionId;
use crate::problem::Substitute;

/// The node with no solution, and the one whose only solution is empty.
pub(crate) const BOTTOM: u32 = 0;
pub(crate) const TOP: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct ZddNode {
    option: u32,
    low: u32,
    high: u32,
}

/// The solutions of a problem, often in far less space than a list of them. See [`Solver::zdd`](crate::Solver::zdd).
#[derive(Clone, Debug)]
pub struct Zdd {
    /// The two terminals first.
    nodes: Vec<ZddNode>,
    root: u32,
    /// For each node, its number of solutions.
    counts: Vec<BigUint>,
    /// What the nodes ask about, in order, and the problem's options that those stand for.
    variables: Vec<OptionId>,
    order: Vec<OptionId>,
    digits: Option<Arc<Substitute>>,
}

impl Zdd {
    /// The diagram below `root`, which must reach all of the builder's nodes.
    pub(crate) fn new(builder: Builder, root: u32, order: Vec<OptionId>) -> Self {
        let nodes = builder.nodes;
        let mut counts = vec![BigUint::ZERO, 1u32.into()];
        for node in &nodes[2..] {
            counts.push(&counts[node.low as usize] + &counts[node.high as usize]);
        }
        Self { nodes, root, counts, variables: order.clone(), order, digits: None }
    }

    /// The same diagram, if its nodes ask about these digits of a problem's options.
    pub(crate) fn of_digits(mut self, digits: Option<Arc<Substitute>>) -> Self {
        self.digits = digits;
        self.order = self.variables.iter().map(|&variable| self.option_of(variable)).collect();
        self
    }

    /// The problem's option that a variable stands for.
    fn option_of(&self, variable: OptionId) -> OptionId {
        self.digits.as_ref().map_or(variable, |digits| digits.members(variable)[0])
    }

    /// The number of solutions.
    pub fn count(&self) -> &BigUint {
        &self.counts[self.root as usize]
    }

    /// The number of nodes, without the two terminals.
    pub fn node_count(&self) -> usize {
        self.nodes.len() - 2
    }

    /// Every option of the problem, in the order in which the diagram asks about them. An option that may be repeated is
    /// there once for each binary digit of the number of its copies.
    pub fn order(&self) -> &[OptionId] {
        &self.order
    }

    /// The solution with this rank, from 0, ascending. Of two solutions, that with the first option of the
    /// [order](Self::order) in which they differ comes first. A uniform rank gives a uniform solution.
    pub fn solution(&self, rank: &BigUint) -> Option<Vec<OptionId>> {
        if rank >= self.count() {
            return None;
        }
        let (mut rank, mut at, mut options) = (rank.clone(), self.root, Vec::new());
        while at > TOP {
            let node = self.nodes[at as usize];
            if rank < self.counts[node.high as usize] {
                options.push(OptionId(node.option));
                at = node.high;
            } else {
                rank -= &self.counts[node.high as usize];
                at = node.low;
            }
        }
        options.sort_unstable();
        Some(if let Some(digits) = &self.digits { digits.lift(&options) } else { options })
    }

    /// For each option, the number of solutions that contain it.
    pub fn frequencies(&self) -> Vec<BigUint> {
        let mut own = self.frequencies_of_variables();
        let Some(digits) = &self.digits else { return own };
        let frequency = |variable: OptionId| match digits.counter(variable) {
            Some(_) => self.count() - self.count_without(self.option_of(variable)),
            None => std::mem::take(&mut own[variable.index()]),
        };
        digits.first_digits().map(frequency).collect()
    }

    /// The number of solutions that have no copy of the option.
    fn count_without(&self, option: OptionId) -> BigUint {
        let mut counts = vec![BigUint::ZERO, 1u32.into()];
        for node in &self.nodes[2..] {
            let high = if self.option_of(OptionId(node.option)) == option { BOTTOM } else { node.high };
            counts.push(&counts[node.low as usize] + &counts[high as usize]);
        }
        counts.swap_remove(self.root as usize)
    }

    fn frequencies_of_variables(&self) -> Vec<BigUint> {
        let mut frequencies = vec![BigUint::ZERO; self.order.len()];
        // For each node, the number of paths to it from the root.
        let mut ways = vec![BigUint::ZERO; self.nodes.len()];
        ways[self.root as usize] = 1u32.into();
        for (index, node) in self.nodes.iter().enumerate().skip(2).rev() {
            let own = std::mem::take(&mut ways[index]);
            frequencies[node.option as usize] += &own * &self.counts[node.high as usize];
            ways[node.low as usize] += &own;
            ways[node.high as usize] += own;
        }
        frequencies
    }
}
