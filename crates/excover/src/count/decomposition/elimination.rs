//! A first tree decomposition, by the minimum degree rule.
//!
//! To *eliminate* a vertex is to remove it and to join its neighbours to each other. The rule always eliminates the vertex
//! whose neighbours weigh least. Those neighbours are its context in the [`Tree`].

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::graph::Graph;
use super::tree::Tree;

/// A context of more bits than this is hopeless, even after annealing and with most of its states impossible or equal.
const MOST_BITS: f32 = 80.0;
const TICKS_PER_PAIR: u64 = 30;
const TICKS_PER_NEIGHBOR: u64 = 120;
/// Degrees are whole numbers of this many parts of a bit, so that they stay exact as they rise and fall.
const PARTS: f32 = 16.0;

#[derive(Default)]
pub(super) struct Elimination {
    /// The neighbours of each vertex. Until it is eliminated, they may include some that are.
    neighbors: Vec<Vec<u32>>,
    edges: FxHashSet<(u32, u32)>,
    degrees: Vec<u64>,
    /// The vertices by their places in a given order, or else by their degrees, of which it may hold earlier ones too.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    has_order: bool,
    /// Each vertex's place in the order, or `u32::MAX` while it has none.
    places: Vec<u32>,
    eliminated: u32,
    pub ticks: u64,
}

pub(super) enum Eliminated {
    Some,
    All(Tree),
    TooWide,
}

impl Elimination {
    /// The elimination in this order, or by the rule if none is given.
    pub fn new(graph: &Graph, order: Option<Vec<u32>>) -> Self {
        let count = graph.len();
        let (neighbors, degrees, places) = (vec![Vec::new(); count], vec![0; count], vec![u32::MAX; count]);
        let mut own = Self { neighbors, degrees, places, ..Self::default() };
        for (neighbors, vertex) in graph.neighbors.iter().zip(0..) {
            neighbors.iter().for_each(|neighbor| own.join(graph, vertex, neighbor.vertex));
        }
        own.has_order = order.is_some();
        let ranks = order.map_or_else(
            || own.degrees.iter().copied().zip(0..).map(Reverse).collect(),
            |order| (0..).zip(order).map(Reverse).collect::<Vec<_>>(),
        );
        own.queue = ranks.into();
        own
    }

    fn weight(graph: &Graph, vertex: u32) -> u64 {
        (graph.weights[vertex as usize] * PARTS) as u64 + 1
    }

    fn join(&mut self, graph: &Graph, one: u32, other: u32) {
        self.ticks += TICKS_PER_PAIR;
        if self.edges.insert((one.min(other), one.max(other))) {
            for (from, to) in [(one, other), (other, one)] {
                self.neighbors[from as usize].push(to);
                self.degrees[from as usize] += Self::weight(graph, to);
            }
        }
    }

    /// Eliminates one vertex.
    pub fn step(&mut self, graph: &Graph) -> Eliminated {
        let vertex = loop {
            let Some(Reverse((degree, vertex))) = self.queue.pop() else {
                return Eliminated::All(Tree::new(graph, std::mem::take(&mut self.neighbors), &self.places));
            };
            if self.has_order || self.places[vertex as usize] == u32::MAX && degree == self.degrees[vertex as usize] {
                break vertex;
            }
        };
        if self.degrees[vertex as usize] as f32 > MOST_BITS * PARTS {
            return Eliminated::TooWide;
        }
        self.places[vertex as usize] = self.eliminated;
        self.eliminated += 1;
        let mut context = std::mem::take(&mut self.neighbors[vertex as usize]);
        context.retain(|&other| self.places[other as usize] == u32::MAX);
        for (place, &one) in context.iter().enumerate() {
            context[place + 1..].iter().for_each(|&other| self.join(graph, one, other));
            self.edges.remove(&(one.min(vertex), one.max(vertex)));
            self.degrees[one as usize] -= Self::weight(graph, vertex);
            if !self.has_order {
                self.queue.push(Reverse((self.degrees[one as usize], one)));
            }
        }
        self.ticks += TICKS_PER_NEIGHBOR * (1 + context.len() as u64);
        self.neighbors[vertex as usize] = context;
        Eliminated::Some
    }

    pub fn bytes(&self) -> usize {
        24 * self.edges.capacity() + 16 * self.queue.capacity()
    }
}
