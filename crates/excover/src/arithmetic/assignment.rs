//! Problems in which every option joins two items, as in an assignment, a roster or a tiling by dominoes.
//!
//! An option's two *ends* are the items that need it. If only one does, the other end is an item that limits it. All
//! other items are ignored. Each item has a left and a right vertex, and each option an arc from the left vertex of
//! either end to the right vertex of the other. A solution then gives a flow, so the items need not fall into two sides.
//! If there is no flow, the vertices that a search reaches are a Hall set. If there is one, an unused arc between two
//! strongly connected components of the residual graph is in no flow, and its option in no solution.

use super::system::{FREE, System};
use crate::Bounds;
use crate::problem::matrix::Lists;

const NONE: u32 = u32::MAX;
const TICKS_PER_ARC: u64 = 7;

/// What is known after a step.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Flow {
    Unfinished,
    Found,
    /// There is none, as these weights of the items show.
    Impossible(Vec<i64>),
}

/// The vertex `2 * item` is on the left, and `2 * item + 1` on the right. The arcs `2 * k` and `2 * k + 1` stand for
/// `options[k]`. One more item, which is free, is the second end of the options that have none.
pub(super) struct Assignment {
    options: Vec<u32>,
    bounds: Vec<Bounds>,
    /// For each vertex, its arcs, each with the vertex at the other end.
    arcs: Lists<(u32, u32)>,
    is_used: Vec<bool>,
    /// For each vertex, how many of its arcs are used.
    loads: Vec<u32>,
    pub ticks: u64,
}

impl Assignment {
    /// Returns `None` if some option is needed by more than two items, or if none has two ends.
    pub fn new(system: &System) -> Option<Self> {
        let (bounds, spare) = (&system.bounds, system.bounds.len() as u32);
        let (mut options, mut ends) = (Vec::new(), Vec::new());
        for &option in &system.options {
            let items = system.matrix.items(option);
            let mut needy = items.clone().filter(|&item| bounds[item as usize].min > 0);
            let Some(first) = needy.next() else { continue };
            let limits = |&item: &u32| item != first && bounds[item as usize] != FREE;
            let second = needy.next().or_else(|| items.clone().find(limits));
            if needy.next().is_some() {
                return None;
            }
            options.push(option);
            ends.push((first, second.unwrap_or(spare)));
        }
        if ends.iter().all(|&(_, second)| second == spare) {
            return None;
        }
        let both_ways = |(&(a, b), k): (&(u32, u32), u32)| {
            let ways = [(2 * a, 2 * k, 2 * b + 1), (2 * b + 1, 2 * k, 2 * a), (2 * b, 2 * k + 1, 2 * a + 1)];
            ways.into_iter().chain([(2 * a + 1, 2 * k + 1, 2 * b)]).map(|(from, arc, to)| (from, (arc, to)))
        };
        let vertices = 2 * (bounds.len() + 1);
        let mut assignment = Self {
            bounds: [&bounds[..], &[FREE]].concat(),
            arcs: Lists::grouped(vertices, ends.iter().zip(0..).flat_map(both_ways)),
            is_used: vec![false; 2 * options.len()],
            loads: vec![0; vertices],
            ticks: system.pass_ticks() + 70 * options.len() as u64,
            options,
        };
        assignment.fill_greedily();
        Some(assignment)
    }

    fn is_short(&self, vertex: u32) -> bool {
        self.loads[vertex as usize] < self.bounds[vertex as usize / 2].min
    }

    fn has_spare(&self, vertex: u32) -> bool {
        self.loads[vertex as usize] > self.bounds[vertex as usize / 2].min
    }

    fn has_room(&self, vertex: u32) -> bool {
        self.loads[vertex as usize] < self.bounds[vertex as usize / 2].max
    }

    fn flip(&mut self, arc: u32, ends: [u32; 2]) {
        self.is_used[arc as usize] ^= true;
        let change = if self.is_used[arc as usize] { 1 } else { -1 };
        ends.iter().for_each(|&end| self.loads[end as usize] = self.loads[end as usize].wrapping_add_signed(change));
    }

    fn fill_greedily(&mut self) {
        for vertex in 0..self.loads.len() as u32 {
            for place in self.arcs.span(vertex) {
                let (arc, other) = self.arcs.values()[place as usize];
                if !self.is_short(vertex) {
                    break;
                }
                if !self.is_used[arc as usize] && self.has_room(other) {
                    self.flip(arc, [vertex, other]);
                }
            }
        }
    }

    /// Searches once from all vertices of one side that have too few arcs.
    pub fn step(&mut self) -> Flow {
        let short = |side: u32| (side..self.loads.len() as u32).step_by(2).filter(|&vertex| self.is_short(vertex));
        let Some(roots) = [0, 1].into_iter().map(|side| short(side).collect::<Vec<_>>()).find(|own| !own.is_empty())
        else {
            return Flow::Found;
        };
        if self.augment(&roots).is_none() {
            return Flow::Unfinished;
        }
        // What one root reaches is a smaller Hall set than what all do.
        let mut weights = vec![0; self.bounds.len()];
        for vertex in self.augment(&roots[..1]).expect("it has just failed from all roots") {
            weights[vertex as usize / 2] += if vertex % 2 == roots[0] % 2 { 1 } else { -1 };
        }
        weights.pop();
        Flow::Impossible(weights)
    }

    /// Grows a tree of alternating paths from each root, and gives the root one more arc if its tree allows that. If no
    /// root gains an arc, it returns the vertices that were reached.
    fn augment(&mut self, roots: &[u32]) -> Option<Vec<u32>> {
        let (side, vertices) = (roots[0] % 2, self.loads.len());
        let (mut root_of, mut parents) = (vec![NONE; vertices], vec![(NONE, NONE); vertices]);
        let (mut has_gained, mut queue, mut next) = (vec![false; vertices], roots.to_vec(), 0);
        roots.iter().for_each(|&root| root_of[root as usize] = root);
        self.ticks += 6 * vertices as u64;
        while let Some(&vertex) = queue.get(next) {
            next += 1;
            let (root, gains) = (root_of[vertex as usize], vertex % 2 == side);
            for place in self.arcs.span(vertex) {
                if has_gained[root as usize] {
                    break;
                }
                let (arc, other) = self.arcs.values()[place as usize];
                self.ticks += TICKS_PER_ARC;
                if self.is_used[arc as usize] == gains || root_of[other as usize] != NONE {
                    continue;
                }
                if if gains { self.has_room(other) } else { self.has_spare(other) } {
                    self.flip(arc, [vertex, other]);
                    let mut child = vertex;
                    while child != root {
                        let (arc, parent) = parents[child as usize];
                        self.flip(arc, [parent, child]);
                        child = parent;
                    }
                    has_gained[root as usize] = true;
                } else {
                    (root_of[other as usize], parents[other as usize]) = (root, (arc, vertex));
                    queue.push(other);
                    self.ticks += 20;
                }
            }
        }
        roots.iter().all(|&root| !has_gained[root as usize]).then_some(queue)
    }

    /// Once the flow is found: the options that are in no flow, some of them twice.
    pub fn options_in_no_flow(&mut self) -> Vec<u32> {
        let components = self.components();
        self.ticks += 3 * TICKS_PER_ARC * self.arcs.values().len() as u64 + 80 * self.loads.len() as u64;
        let mut dropped = Vec::new();
        for vertex in (0..self.loads.len() as u32).step_by(2) {
            for &(arc, other) in &self.arcs[vertex] {
                if !self.is_used[arc as usize] && components[vertex as usize] != components[other as usize] {
                    dropped.push(self.options[arc as usize / 2]);
                }
            }
        }
        dropped
    }

    /// The next vertex after `vertex` in the residual graph, or before it if not `forward`, from its neighbour number
    /// `place` on. One more vertex, the hub, is both source and sink.
    fn next_neighbor(&self, vertex: u32, place: &mut u32, forward: bool) -> Option<u32> {
        let hub = self.loads.len() as u32;
        // Whether a path that leaves this vertex by an arc adds that arc to the flow.
        let gains = |vertex: u32| vertex.is_multiple_of(2) == forward;
        let neighbors = if vertex == hub { hub } else { self.arcs.span(vertex).len() as u32 + 1 };
        while *place < neighbors {
            *place += 1;
            let (other, is_open) = match *place - 1 {
                own if vertex == hub => (own, if gains(own) { self.has_room(own) } else { self.has_spare(own) }),
                0 => (hub, if gains(vertex) { self.has_spare(vertex) } else { self.has_room(vertex) }),
                own => {
                    let (arc, other) = self.arcs[vertex][own as usize - 1];
                    (other, self.is_used[arc as usize] != gains(vertex))
                }
            };
            if is_open {
                return Some(other);
            }
        }
        None
    }

    /// For each vertex, a number for its strongly connected component, by Kosaraju's method.
    fn components(&self) -> Vec<u32> {
        // Searches from the roots in turn. Returns each vertex's root, and the vertices as they were finished.
        let search = |roots: Vec<u32>, forward: bool| {
            let (mut root_of, mut finished, mut path) = (vec![NONE; roots.len()], Vec::new(), Vec::new());
            for &root in roots.iter().rev() {
                if root_of[root as usize] == NONE {
                    root_of[root as usize] = root;
                    path.push((root, 0));
                }
                while let Some((vertex, place)) = path.last_mut() {
                    match self.next_neighbor(*vertex, place, forward) {
                        Some(other) if root_of[other as usize] == NONE => {
                            root_of[other as usize] = root;
                            path.push((other, 0));
                        }
                        Some(_) => {}
                        None => finished.extend(path.pop().map(|(vertex, _)| vertex)),
                    }
                }
            }
            (root_of, finished)
        };
        let (_, finished) = search((0..=self.loads.len() as u32).collect(), true);
        search(finished, false).0
    }
}
