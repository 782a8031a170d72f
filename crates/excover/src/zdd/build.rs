//! Making the nodes of a diagram, each once.

use rustc_hash::FxHashMap;

use super::{BOTTOM, TOP, ZddNode};
use crate::OptionId;
use crate::problem::matrix::Lists;

#[derive(Clone, Debug)]
pub(crate) struct Builder {
    pub(super) nodes: Vec<ZddNode>,
    known: FxHashMap<ZddNode, u32>,
}

impl Default for Builder {
    fn default() -> Self {
        let terminals = [BOTTOM, TOP].map(|node| ZddNode { option: u32::MAX, low: node, high: node });
        Self { nodes: terminals.to_vec(), known: FxHashMap::default() }
    }
}

impl Builder {
    pub fn node(&mut self, option: u32, low: u32, high: u32) -> u32 {
        if high == BOTTOM {
            return low;
        }
        *self.known.entry(ZddNode { option, low, high }).or_insert_with_key(|&node| {
            self.nodes.push(node);
            self.nodes.len() as u32 - 1
        })
    }

    /// Frees the index of the nodes so far, none of which will be asked for again.
    pub fn forget(&mut self) {
        let size = self.known.len();
        self.known.clear();
        self.known.shrink_to(2 * size);
    }

    /// About the bytes that the diagram will take, with counts of this many bits.
    pub fn bytes(&self, bits: u64) -> u64 {
        self.nodes.len() as u64 * (80 + bits / 8)
    }

    /// Adds the family of these distinct `sets`, whose members are ascending places in `order`, and returns its root.
    pub fn family(&mut self, sets: &Lists<u32>, order: &[u32]) -> u32 {
        // From the last in rank to the first, so that each node's low child is made before it.
        let mut sorted: Vec<&[u32]> = sets.iter().collect();
        sorted.sort_unstable_by(|one, other| {
            one.iter().zip(*other).find(|(a, b)| a != b).map_or(one.len().cmp(&other.len()), |(a, b)| b.cmp(a))
        });
        // For each prefix of the set before, the node of what follows that prefix in the sets so far.
        let (mut open, mut previous): (Vec<u32>, &[u32]) = (vec![BOTTOM], &[]);
        for (set, is_real) in sorted.into_iter().map(|set| (set, true)).chain([(&[][..], false)]) {
            let shared = previous.iter().zip(set).take_while(|(one, other)| one == other).count();
            for depth in (shared..previous.len()).rev() {
                open[depth] = self.node(order[previous[depth] as usize], open[depth], open[depth + 1]);
            }
            open.truncate(shared + 1);
            open.resize(set.len() + 1, BOTTOM);
            if is_real {
                open[set.len()] = TOP;
            }
            previous = set;
        }
        open[0]
    }

    /// Adds a diagram of other options, with its solutions followed by those of `rest`, and returns its root.
    pub fn prepend(&mut self, (other, root): (Self, u32), origins: &[OptionId], rest: u32) -> u32 {
        let offset = self.nodes.len() as u32 - 2;
        let moved = |node: u32| if node > TOP { node + offset } else { [BOTTOM, rest][node as usize] };
        let copy = |node: &ZddNode| ZddNode {
            option: origins[node.option as usize].0,
            low: moved(node.low),
            high: moved(node.high),
        };
        self.nodes.extend(other.nodes[2..].iter().map(copy));
        moved(root)
    }
}
