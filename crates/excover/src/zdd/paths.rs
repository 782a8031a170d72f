//! Reading a diagram's solutions off one after another.

use super::{BOTTOM, Builder, TOP, ZddNode};
use crate::OptionId;

#[derive(Clone, Debug)]
pub(crate) struct Paths {
    nodes: Vec<ZddNode>,
    /// The options taken on the current path.
    options: Vec<OptionId>,
    /// The nodes to go on from, each with how many of those options lie above it.
    pending: Vec<(u32, usize)>,
}

impl Paths {
    pub fn new(builder: Builder, root: u32) -> Self {
        let pending = if root == BOTTOM { Vec::new() } else { vec![(root, 0)] };
        Self { nodes: builder.nodes, options: Vec::new(), pending }
    }

    /// Takes the node's option, leaves its low child for later, and returns its high child.
    fn take(&mut self, node: ZddNode) -> u32 {
        if node.low != BOTTOM {
            self.pending.push((node.low, self.options.len()));
        }
        self.options.push(OptionId(node.option));
        node.high
    }

    /// Skips all solutions up to and including this one, and returns whether the diagram has it. Call it before `next`.
    pub fn skip_past(&mut self, solution: &[OptionId]) -> bool {
        let Some((mut at, _)) = self.pending.pop() else { return false };
        while at > TOP {
            let node = self.nodes[at as usize];
            let is_taken = solution.get(self.options.len()) == Some(&OptionId(node.option));
            at = if is_taken { self.take(node) } else { node.low };
        }
        at == TOP && self.options == solution
    }

    /// The next solution. No high child is ⊥, so there is never a dead end on the way to it.
    pub fn next(&mut self) -> Option<&[OptionId]> {
        let (mut at, depth) = self.pending.pop()?;
        self.options.truncate(depth);
        while at > TOP {
            at = self.take(self.nodes[at as usize]);
        }
        Some(&self.options)
    }
}
