//! A narrow line through the graph, by beam search.
//!
//! The minimum degree rule is poor on grids and on graphs that are far from being trees, and annealing seldom gets away
//! from its choices. There the best trees are close to a path. This search places the vertices one by one, and keeps the
//! few sets of placed vertices whose *boundaries* weigh least: the placed vertices that have a neighbour which is not.
//!
//! A wide beam is often misled by a good start, and the best of several narrow ones is better.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;

use super::graph::Graph;
use crate::count::hash;

const TICKS_PER_VERTEX: u64 = 25;
const TICKS_PER_NEIGHBOR: u64 = 3;
/// A wider beam seldom finds a better line, and one level of it would take too long without a pause.
const WIDEST: u64 = 1024;
/// A boundary is taken to last for this many more steps, when its states are set against those of the steps so far.
const STEPS_AHEAD: f32 = 30.0;
/// A vertex with one neighbour left will soon leave the boundary, so it counts for some share less. No share is best for
/// all sparse graphs and grids of the wide suite, so each search draws its own.
const LENIENCY: Range<f32> = 0.1..0.38;

#[derive(Clone)]
struct Prefix {
    is_placed: Vec<bool>,
    /// For each vertex, its neighbours that are not placed.
    left: Vec<u32>,
    name: u64,
    /// The weight of the boundary, and the sum of the states of all boundaries so far.
    bits: f32,
    cost: f32,
    /// Its last entry in the trail.
    last: usize,
}

pub(super) struct Beam {
    prefixes: Vec<Prefix>,
    width: usize,
    placed: usize,
    /// Placed vertices, each with the entry before it.
    trail: Vec<(u32, usize)>,
    leniency: f32,
    searches_left: u64,
    /// The cost of the best line so far, and its vertices from the last to the first.
    best: (f32, Vec<u32>),
    rng: ChaCha8Rng,
    pub ticks: u64,
}

impl Beam {
    /// The searches that take about these ticks and fit in these bytes, if any does.
    pub fn new(graph: &Graph, ticks: u64, memory: usize) -> Option<Self> {
        let count = (graph.len() - graph.links.len()) as u64;
        let per_prefix = TICKS_PER_VERTEX * count + TICKS_PER_NEIGHBOR * graph.neighbors.values().len() as u64;
        let lines = ticks / (count * per_prefix + 1);
        let width = lines.isqrt().min(memory as u64 / (100 * graph.len() as u64 + 1)).min(WIDEST);
        Some(Self {
            searches_left: lines.checked_div(width)?,
            width: width as usize,
            prefixes: Vec::new(),
            placed: 0,
            trail: Vec::new(),
            leniency: 0.0,
            best: (f32::INFINITY, Vec::new()),
            rng: ChaCha8Rng::seed_from_u64(ticks),
            ticks: 0,
        })
    }

    fn start_search(&mut self, graph: &Graph) {
        let left = graph.neighbors.iter().map(|own| own.len() as u32).collect();
        let mut first =
            Prefix { is_placed: vec![false; graph.len()], left, name: 0, bits: 0.0, cost: 0.0, last: usize::MAX };
        // The links have no neighbours, so they are in no context wherever they are placed.
        graph.links.iter().for_each(|&(link, _)| first.is_placed[link as usize] = true);
        self.prefixes = vec![first];
        self.placed = graph.links.len();
        self.trail.clear();
        self.leniency = LENIENCY.start + self.rng.random::<f32>() * (LENIENCY.end - LENIENCY.start);
    }

    /// Places one more vertex. After the last search, it returns the vertices of the best line from its end to its start.
    pub fn step(&mut self, graph: &Graph) -> Option<Vec<u32>> {
        if let Some(prefix) = self.prefixes.first().filter(|_| self.placed == graph.len()) {
            if prefix.cost < self.best.0 {
                let entries = std::iter::successors(self.trail.get(prefix.last), |entry| self.trail.get(entry.1));
                let links = graph.links.iter().map(|&(link, _)| link);
                self.best = (prefix.cost, entries.map(|&(vertex, _)| vertex).chain(links).collect());
            }
            self.prefixes.clear();
            self.searches_left -= 1;
            return (self.searches_left == 0).then(|| std::mem::take(&mut self.best.1));
        }
        if self.prefixes.is_empty() {
            self.start_search(graph);
            return None;
        }
        let choices = self.choices(graph);
        // Floats that are not negative have the order of their bits.
        let mut queue: BinaryHeap<Reverse<(u64, u32)>> =
            choices.iter().zip(0..).map(|(choice, place)| Reverse((u64::from(choice.0.to_bits()), place))).collect();
        let (mut names, mut next) = (FxHashSet::default(), Vec::new());
        while let Some(Reverse((_, place))) = queue.pop().filter(|_| next.len() < self.width) {
            let (_, number, vertex) = choices[place as usize];
            let name = self.prefixes[number].name ^ hash(&[u64::from(vertex) + 1]);
            self.ticks += 100;
            if names.insert(name) {
                let mut prefix = Prefix { name, last: self.trail.len(), ..self.prefixes[number].clone() };
                self.trail.push((vertex, self.prefixes[number].last));
                prefix.place(graph, vertex);
                next.push(prefix);
            }
        }
        self.prefixes = next;
        self.placed += 1;
        None
    }

    /// Each vertex that a prefix may place next, after its score and the prefix's number. A lower score is better.
    fn choices(&mut self, graph: &Graph) -> Vec<(f32, usize, u32)> {
        let mut choices: Vec<(f32, usize, u32)> = Vec::new();
        for (number, prefix) in self.prefixes.iter().enumerate() {
            let share = |left: u32| if left == 0 { 0.0 } else { 1.0 - self.leniency / left as f32 };
            let boundary = (0..graph.len()).filter(|&own| prefix.is_placed[own] && prefix.left[own] > 0);
            let mut relief = vec![0.0; graph.len()];
            let mut discount = 0.0;
            for own in boundary {
                let (weight, left) = (graph.weights[own], prefix.left[own]);
                discount += weight * (1.0 - share(left));
                let mut gain = weight * (share(left) - share(left - 1));
                if left == 1 {
                    gain -= prefix.savings(graph, own as u32);
                }
                for other in &graph.neighbors[own as u32] {
                    relief[other.vertex as usize] += gain + if left > 1 { other.saving } else { 0.0 };
                }
                self.ticks += 20 + TICKS_PER_NEIGHBOR * graph.neighbors[own as u32].len() as u64;
            }
            let first = choices.len();
            for vertex in (0..graph.len()).filter(|&own| !prefix.is_placed[own]) {
                let mut change = graph.weights[vertex] * share(prefix.left[vertex]) - relief[vertex];
                if prefix.last == usize::MAX {
                    // Searches start in different places.
                    change += self.rng.random::<f32>();
                }
                // A vertex without neighbours left can only narrow the boundary, so nothing else is tried.
                let is_free = prefix.left[vertex] == 0;
                if is_free {
                    choices.truncate(first);
                }
                choices.push((
                    prefix.cost + STEPS_AHEAD * states(prefix.bits - discount + change),
                    number,
                    vertex as u32,
                ));
                self.ticks += 2 * TICKS_PER_VERTEX;
                if is_free {
                    break;
                }
            }
            self.ticks += 200 + 3 * graph.len() as u64;
        }
        choices
    }
}

fn states(bits: f32) -> f32 {
    bits.min(90.0).exp2()
}

impl Prefix {
    /// What a vertex saves together with its neighbours in the boundary.
    fn savings(&self, graph: &Graph, vertex: u32) -> f32 {
        let is_inside = |own: usize| self.is_placed[own] && self.left[own] > 0;
        graph.neighbors[vertex].iter().filter(|other| is_inside(other.vertex as usize)).map(|other| other.saving).sum()
    }

    fn place(&mut self, graph: &Graph, vertex: u32) {
        for other in graph.neighbors[vertex].iter().map(|other| other.vertex) {
            self.left[other as usize] -= 1;
            if self.is_placed[other as usize] && self.left[other as usize] == 0 {
                self.bits -= graph.weights[other as usize] - self.savings(graph, other);
            }
        }
        self.is_placed[vertex as usize] = true;
        if self.left[vertex as usize] > 0 {
            self.bits += graph.weights[vertex as usize] - self.savings(graph, vertex);
        }
        self.cost += states(self.bits);
    }
}
