//! A tree decomposition as an elimination tree, and its improvement by simulated annealing.
//!
//! Every edge of the graph joins a vertex to one of its ancestors, so the subtrees of siblings are independent once the
//! vertices above them are settled. The *context* of a vertex is the ancestors that have a neighbour in its subtree. With
//! the vertex itself, it is a bag of the decomposition.
//!
//! A *rotation* exchanges a vertex with its parent. It changes only their two contexts, and rotations lead from any
//! elimination tree to any other.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::graph::Graph;

pub(super) const NO_PARENT: u32 = u32::MAX;
/// A rotation is judged by the logarithm of the factor by which it raises the cost of its two vertices. Hotter rounds lose
/// the tree that they start from, and colder ones never leave it, on the sparse graphs and grids of the wide suite.
const FIRST_TEMPERATURE: f64 = 0.3;
/// This share of the whole cost is added to both sides of that factor, so that vertices which cost little move freely.
const DAMPING: f64 = 0.001;
const TICKS_PER_ROTATION: u64 = 150;
const TICKS_PER_LOOK: u64 = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    pub children: Vec<u32>,
    pub context: Vec<u32>,
    /// The logarithm of the number of states of the context, and what the items that its children share add to that.
    pub bits: f32,
    pub shared_bits: f32,
    cost: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    pub parents: Vec<u32>,
    /// For each vertex, the last stamp that it was marked with.
    marks: Vec<u64>,
    stamp: u64,
    /// The entries of lists that were looked at.
    looks: u64,
}

impl Tree {
    /// The tree of an elimination, given each vertex's neighbours when it was eliminated and its place in the order.
    pub fn new(graph: &Graph, contexts: Vec<Vec<u32>>, places: &[u32]) -> Self {
        let first = |context: &Vec<u32>| context.iter().copied().min_by_key(|&vertex| places[vertex as usize]);
        let parents: Vec<u32> = contexts.iter().map(|context| first(context).unwrap_or(NO_PARENT)).collect();
        let mut nodes: Vec<Node> = contexts.into_iter().map(|context| Node { context, ..Node::default() }).collect();
        for (&parent, vertex) in parents.iter().zip(0..).filter(|&(&parent, _)| parent != NO_PARENT) {
            nodes[parent as usize].children.push(vertex);
        }
        let mut tree = Self { nodes, parents, marks: vec![0; graph.len()], stamp: 0, looks: 0 };
        for vertex in 0..graph.len() as u32 {
            tree.weigh_context(graph, vertex);
            tree.update_cost(graph, vertex);
        }
        tree
    }

    /// About the number of states that a count goes through, if few of them are impossible or equal.
    pub fn cost(&self) -> f64 {
        self.nodes.iter().map(|node| node.cost).sum()
    }

    /// The most vertices in a context.
    pub fn width(&self) -> usize {
        self.nodes.iter().map(|node| node.context.len()).max().unwrap_or(0)
    }

    fn weigh_context(&mut self, graph: &Graph, vertex: u32) {
        let node = &mut self.nodes[vertex as usize];
        self.stamp += 1;
        node.bits = 0.0;
        for &member in &node.context {
            self.marks[member as usize] = self.stamp;
            node.bits += graph.weights[member as usize];
            // Only groups have savings. Those of a hub are not worth the time.
            let neighbors = &graph.neighbors[member];
            if graph.is_group(member) && neighbors.len() <= 4 * node.context.len() {
                let is_inside = |vertex: u32| f32::from(self.marks[vertex as usize] == self.stamp);
                let saving: f32 = neighbors.iter().map(|other| other.saving * is_inside(other.vertex)).sum();
                // The savings overlap, so a member is taken to keep a quarter of its weight at least.
                node.bits -= saving.min(0.75 * graph.weights[member as usize]);
                self.looks += neighbors.len() as u64;
            }
        }
        self.looks += node.context.len() as u64;
    }

    fn update_cost(&mut self, graph: &Graph, vertex: u32) {
        let (node, mut shared) = (&self.nodes[vertex as usize], 0.0);
        if node.children.len() > 1 {
            self.stamp += 2;
            // A child that is a single group is one more step, and needs no items of its own.
            let is_subtree = |child: u32| !graph.is_group(child) || !self.nodes[child as usize].children.is_empty();
            for &child in node.children.iter().filter(|&&child| is_subtree(child)) {
                let context = &self.nodes[child as usize].context;
                for &item in context.iter().filter(|&&member| !graph.is_group(member)) {
                    let mark = &mut self.marks[item as usize];
                    shared += f32::from(*mark == self.stamp - 1) * graph.shared_bits[item as usize];
                    *mark = if *mark >= self.stamp - 1 { self.stamp } else { self.stamp - 1 };
                }
                self.looks += context.len() as u64;
            }
        }
        let node = &mut self.nodes[vertex as usize];
        node.shared_bits = shared;
        let bag = f64::from(node.bits + graph.weights[vertex as usize] + node.shared_bits);
        node.cost = bag.min(500.0).exp2() * node.children.len().max(1) as f64;
    }

    /// Gives `vertex` and its parent the nodes that they have after a rotation, and leaves their old ones in `spare`.
    fn rotate(&mut self, graph: &Graph, vertex: u32, parent: u32, spare: &mut [Node; 2]) {
        let ([upper, lower], old) = (&mut *spare, &self.nodes[parent as usize]);
        upper.context.clone_from(&old.context);
        upper.bits = old.bits;
        upper.children.clear();
        upper.children.push(parent);
        lower.children.clear();
        lower.children.extend(old.children.iter().filter(|&&child| child != vertex));
        for &child in &self.nodes[vertex as usize].children {
            let context = &self.nodes[child as usize].context;
            if context.contains(&parent) { &mut lower.children } else { &mut upper.children }.push(child);
            self.looks += 1 + context.len() as u64 / 4;
        }
        self.stamp += 1;
        for &child in &lower.children {
            let context = &self.nodes[child as usize].context;
            context.iter().for_each(|&member| self.marks[member as usize] = self.stamp);
            self.looks += context.len() as u64;
        }
        graph.neighbors[parent].iter().for_each(|neighbor| self.marks[neighbor.vertex as usize] = self.stamp);
        lower.context.clear();
        lower.context.extend(old.context.iter().filter(|&&member| self.marks[member as usize] == self.stamp));
        lower.context.push(vertex);
        self.looks += (graph.neighbors[parent].len() + old.context.len()) as u64;
        self.exchange(vertex, parent, spare);
        self.weigh_context(graph, parent);
        self.update_cost(graph, parent);
        self.update_cost(graph, vertex);
    }

    fn exchange(&mut self, vertex: u32, parent: u32, [upper, lower]: &mut [Node; 2]) {
        std::mem::swap(&mut self.nodes[vertex as usize], upper);
        std::mem::swap(&mut self.nodes[parent as usize], lower);
    }

    /// Completes a rotation, by making the links between parents and children agree.
    fn relink(&mut self, vertex: u32, parent: u32) {
        let above = self.parents[parent as usize];
        if let Some(node) = self.nodes.get_mut(above as usize) {
            node.children.iter_mut().filter(|child| **child == parent).for_each(|child| *child = vertex);
        }
        self.parents[vertex as usize] = above;
        self.parents[parent as usize] = vertex;
        self.nodes[parent as usize].children.iter().for_each(|&child| self.parents[child as usize] = parent);
    }
}

/// One round of annealing, which cools from its start to its end.
pub(super) struct Annealing {
    pub tree: Tree,
    pub ticks: u64,
    length: u64,
    /// The vertex to try next, and the tree's cost when the last pass over the vertices began.
    next: usize,
    cost: f64,
    spare: [Node; 2],
    rng: ChaCha8Rng,
}

impl Annealing {
    /// A round of `length` ticks.
    pub fn new(tree: Tree, length: u64) -> Self {
        let (cost, rng) = (tree.cost(), ChaCha8Rng::seed_from_u64(length));
        Self { tree, ticks: 0, length, next: 0, cost, spare: Default::default(), rng }
    }

    /// Tries a few rotations. Returns whether the round is over.
    pub fn step(&mut self, graph: &Graph) -> bool {
        let temperature = FIRST_TEMPERATURE * (1.0 - self.ticks as f64 / self.length as f64).max(0.0);
        let tree = &mut self.tree;
        let end = tree.nodes.len().min(self.next + 32);
        for vertex in self.next as u32..end as u32 {
            let parent = tree.parents[vertex as usize];
            let cost = |tree: &Tree| tree.nodes[vertex as usize].cost + tree.nodes[parent as usize].cost;
            if parent == NO_PARENT {
                continue;
            }
            let (before, damping) = (cost(tree), DAMPING * self.cost);
            tree.rotate(graph, vertex, parent, &mut self.spare);
            let rise = (cost(tree) - before) / (before + damping);
            if rise <= 0.0 || (1.0 + rise).ln() < -temperature * self.rng.random::<f64>().ln() {
                self.cost += cost(tree) - before;
                tree.relink(vertex, parent);
            } else {
                tree.exchange(vertex, parent, &mut self.spare);
            }
            self.ticks += TICKS_PER_ROTATION;
        }
        self.ticks += 20 + TICKS_PER_LOOK * (std::mem::take(&mut tree.looks) + (end - self.next) as u64);
        self.next = end;
        if end == tree.nodes.len() {
            self.next = 0;
            self.cost = tree.cost();
        }
        self.ticks >= self.length
    }
}
