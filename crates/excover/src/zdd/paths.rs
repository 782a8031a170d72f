//! Reading a diagram's solutions off one after another.

use super::{BOTTOM, Builder, Node, TOP};
use crate::OptionId;

#[derive(Clone, Debug)]
pub(crate) struct Paths {
    nodes: Vec<Node>,
    /// The options taken on the current path.
    options: Vec<OptionId>,
    /// The nodes to go on from, each with how many of those options lie above it.
    pending: Vec<(u32, usize)>,
}

impl Paths {
    pub fn new(builder: Builder, root: u32) -> Self {
        Self {
            nodes: builder.into_nodes(),
            options: Vec::new(),
            pending: (root != BOTTOM).then_some((root, 0)).into_iter().collect(),
        }
    }

    /// Before the first solution is given: goes on from after this one. Returns whether it is one.
    pub fn skip_past(&mut self, solution: &[OptionId]) -> bool {
        let Some((mut at, _)) = self.pending.pop() else { return false };
        while at > TOP {
            let node = self.nodes[at as usize];
            if solution.get(self.options.len()) != Some(&OptionId(node.option)) {
                at = node.low;
                continue;
            }
            if node.low != BOTTOM {
                self.pending.push((node.low, self.options.len()));
            }
            self.options.push(OptionId(node.option));
            at = node.high;
        }
        at == TOP && self.options == solution
    }

    /// The next solution. No high child is ⊥, so there is never a dead end on the way to it.
    pub fn next(&mut self) -> Option<&[OptionId]> {
        let (mut at, depth) = self.pending.pop()?;
        self.options.truncate(depth);
        while at > TOP {
            let node = self.nodes[at as usize];
            if node.low != BOTTOM {
                self.pending.push((node.low, self.options.len()));
            }
            self.options.push(OptionId(node.option));
            at = node.high;
        }
        Some(&self.options)
    }
}
