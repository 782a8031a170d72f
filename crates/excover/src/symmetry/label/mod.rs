//! The automorphisms of a graph and a canonical order of its vertices, by individualisation and refinement.
//!
//! This is McKay's method. A node of the tree is a refined partition, and its children each give one vertex of a cell a
//! cell of its own. A leaf orders all vertices. Two leaves that give the same graph show an automorphism, and the leaf
//! with the greatest *trace*, the record of its refinements, is the canonical one.
//!
//! The search counts its work in ticks and can pause at any node, so a graph that is hard to label holds up nothing.
//! Every automorphism is checked edge by edge. Hashes only steer the search.

mod graph;
mod partition;

use std::cmp::Ordering;

pub(crate) use graph::{Graph, Vertex};
use num_bigint::BigUint;
use partition::Partition;

use super::Orbits;

/// The cell to branch on is the largest of this many. Large cells keep the tree shallow, and the limit keeps the time
/// linear where there are very many cells.
const CELLS_COMPARED: usize = 64;

/// The search starts again when it has found no generator for this many ticks, some 50 refinements of the whole graph.
/// Each restart doubles that.
const PATIENCE_PER_ENTRY: u64 = 2_000;
const LEAST_PATIENCE: u64 = 30_000_000;

pub(crate) fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The vertices that an automorphism moves, each with its image.
pub(crate) type Moves = Vec<(u32, u32)>;

/// How the trace of a node compares with those of two leaves.
#[derive(Clone, Copy)]
struct Standing {
    equals_first: bool,
    against_best: Ordering,
}

impl Standing {
    const ROOT: Self = Self { equals_first: true, against_best: Ordering::Equal };
}

/// A node on the way from the root.
struct Level {
    cell: u32,
    /// All cells before this position have one vertex.
    settled: u32,
    first_child: u32,
    child: u32,
    /// The other children, the next one last. They are listed when the search first comes back to the node.
    untried: Option<Vec<u32>>,
    /// How many of the generators those were pruned by.
    pruned_by: usize,
    trail_length: usize,
    trace_length: usize,
    standing: Standing,
}

#[derive(Clone, Default)]
struct Leaf {
    order: Vec<u32>,
    trace: Vec<u32>,
    path: Vec<u32>,
}

pub(crate) struct Labeler {
    pub graph: Graph,
    partition: Partition,
    levels: Vec<Level>,
    trace: Vec<u32>,
    first: Option<Leaf>,
    /// `None` while the first leaf is the best.
    best: Option<Leaf>,
    seeks_canonical_order: bool,
    /// How many of the levels lie on the way to the first leaf.
    first_levels: usize,
    pub generators: Vec<Moves>,
    pub orbits: Orbits,
    /// The sizes of the orbits along the stabiliser chain, as far as they are known.
    factors: Vec<u32>,
    /// Scratch space. Between uses it holds the identity twice, and orbits of one.
    images: Vec<u32>,
    preimages: Vec<u32>,
    local_orbits: Orbits,
    /// For each vertex: the last stamp that it was marked with.
    marks: Vec<u64>,
    stamp: u64,
    bytes: usize,
    /// How often the search has started again, and its ticks when it last did so or found a generator.
    restarts: u32,
    progress_at: u64,
}

impl Labeler {
    /// Refines the root. Where that tells all vertices apart, the search is finished.
    pub fn new(graph: Graph, seeks_canonical_order: bool) -> Self {
        let mut partition = Partition::new(&graph);
        partition.ticks += graph.build_ticks();
        partition.refine(&graph, |_| true);
        let mut labeler = Self {
            orbits: Orbits::new(graph.len()),
            graph,
            partition,
            levels: Vec::new(),
            trace: Vec::new(),
            first: None,
            best: None,
            seeks_canonical_order,
            first_levels: 0,
            generators: Vec::new(),
            factors: Vec::new(),
            images: Vec::new(),
            preimages: Vec::new(),
            local_orbits: Orbits::default(),
            marks: Vec::new(),
            stamp: 0,
            bytes: 0,
            restarts: 0,
            progress_at: 0,
        };
        labeler.enter(Standing::ROOT);
        labeler
    }

    pub fn ticks(&self) -> u64 {
        self.partition.ticks
    }

    /// The memory that the generators take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn is_finished(&self) -> bool {
        self.levels.is_empty()
    }

    /// The order of the vertices at the first leaf, once that is reached.
    pub fn first_order(&self) -> Option<&[u32]> {
        self.first.as_ref().map(|leaf| &leaf.order[..])
    }

    /// The canonical order, if the search is finished and that is not the first.
    pub fn other_canonical_order(&self) -> Option<&[u32]> {
        self.best.as_ref().filter(|_| self.is_finished()).map(|leaf| &leaf.order[..])
    }

    /// The order of the group. Until the search is finished, that of a subgroup.
    pub fn group_order(&self) -> BigUint {
        self.factors.iter().copied().product()
    }

    /// The same as a float, which may be infinite.
    pub fn rough_group_order(&self) -> f64 {
        self.factors.iter().copied().map(f64::from).product()
    }

    /// The generators, as the options that they move.
    pub fn option_moves(&self) -> impl ExactSizeIterator<Item = Moves> {
        self.generators.iter().map(|moves| {
            let of_options = moves.iter().filter(|&&(vertex, _)| (vertex as usize) < self.graph.option_count);
            of_options.map(|&(vertex, image)| (self.graph.option(vertex), self.graph.option(image))).collect()
        })
    }

    /// Works until the search is finished, or its ticks reach `until`.
    pub fn run(&mut self, until: u64) {
        while !self.is_finished() && self.ticks() < until {
            self.step();
        }
    }

    /// Visits one node, or leaves one. The search must not be finished.
    pub fn step(&mut self) {
        let patience = (LEAST_PATIENCE + PATIENCE_PER_ENTRY * self.graph.size()) << self.restarts.min(20);
        if self.first.is_some() && self.ticks() - self.progress_at > patience {
            return self.restart();
        }
        let Level { trail_length, trace_length, standing, .. } = *self.levels.last().expect("there is an open node");
        self.partition.undo(trail_length);
        self.trace.truncate(trace_length);
        let Some(child) = self.next_child() else { return self.leave() };
        self.partition.individualize(child);
        self.partition.ticks += 100;
        if let Some(standing) = self.refine(standing) {
            self.enter(standing);
        }
    }

    /// Starts again with another rule for choosing cells. A rule that suits most graphs takes exponential time on some.
    fn restart(&mut self) {
        self.partition.undo(self.levels[0].trail_length);
        self.levels.clear();
        self.trace.clear();
        self.first = None;
        self.best = None;
        self.first_levels = 0;
        self.generators.clear();
        self.orbits = Orbits::new(self.graph.len());
        self.factors.clear();
        self.bytes = 0;
        self.restarts += 1;
        self.progress_at = self.ticks();
        self.enter(Standing::ROOT);
    }

    fn leave(&mut self) {
        let level = self.levels.pop().expect("there is an open node");
        if self.levels.len() < self.first_levels {
            self.first_levels = self.levels.len();
            self.factors.push(self.orbits.size(level.first_child));
        }
    }

    /// Refines a child, unless it turns out that no leaf below it is like the first, or as good as the best.
    fn refine(&mut self, mut standing: Standing) -> Option<Standing> {
        let (trace, first, seeks_best) = (&mut self.trace, &self.first, self.seeks_canonical_order);
        let best = self.best.as_ref().or(first.as_ref());
        let go_on = |step: u32| {
            let place = trace.len();
            trace.push(step);
            let Some((first, best)) = first.as_ref().zip(best) else { return true };
            standing.equals_first &= first.trace.get(place) == Some(&step);
            standing.against_best = standing.against_best.then_with(|| Some(&step).cmp(&best.trace.get(place)));
            standing.equals_first || seeks_best && standing.against_best.is_ge()
        };
        self.partition.refine(&self.graph, go_on).then_some(standing)
    }

    /// Looks at the node that was just refined.
    fn enter(&mut self, standing: Standing) {
        let is_leaf = self.partition.is_discrete();
        // An automorphism that moves few vertices often shows long before a leaf. Doubling keeps wrong guesses cheap.
        let is_worth_a_guess = is_leaf || (self.levels.len() + 1 - self.first_levels).is_power_of_two();
        if self.first.is_some() && standing.equals_first && is_worth_a_guess && self.find_automorphism(false) {
            return;
        }
        if is_leaf {
            return self.enter_leaf(standing);
        }
        let (cell, settled) = self.choose_cell();
        // Following the first path where possible gives generators that move few vertices.
        let on_first_path = self.first.as_ref().and_then(|first| first.path.get(self.levels.len()).copied());
        let first_child = on_first_path.filter(|&vertex| self.partition.cell_of(vertex) == cell);
        self.levels.push(Level {
            cell,
            settled,
            first_child: first_child.unwrap_or(self.partition.members_of(cell)[0]),
            child: u32::MAX,
            untried: None,
            pruned_by: 0,
            trail_length: self.partition.trail.len(),
            trace_length: self.trace.len(),
            standing,
        });
    }

    fn enter_leaf(&mut self, standing: Standing) {
        if self.first.is_some() {
            let is_better = match standing.against_best {
                _ if !self.seeks_canonical_order => false,
                Ordering::Equal if self.best.is_some() && self.find_automorphism(true) => false,
                Ordering::Equal => self.beats_best_form(),
                other => other.is_gt(),
            };
            if !is_better {
                return;
            }
        }
        let path = self.levels.iter().map(|level| level.child).collect();
        let leaf = Some(Leaf { order: self.partition.order.clone(), trace: self.trace.clone(), path });
        self.partition.ticks += 300 + self.graph.len() as u64;
        self.levels.iter_mut().for_each(|level| level.standing.against_best = Ordering::Equal);
        if self.first.is_none() {
            self.first = leaf;
            self.first_levels = self.levels.len();
            self.progress_at = self.ticks();
        } else {
            self.best = leaf;
        }
    }

    /// Breaks a tie between the traces of this leaf and of the best.
    fn beats_best_form(&mut self) -> bool {
        self.partition.ticks += 20 * self.graph.size();
        let best = self.best.as_ref().or(self.first.as_ref()).expect("a leaf was reached");
        self.graph.form(&self.partition.order) > self.graph.form(&best.order)
    }

    /// The cell to branch on, and the position of the first cell with several vertices.
    fn choose_cell(&mut self) -> (u32, u32) {
        let partition = &mut self.partition;
        let from = self.levels.last().map_or(0, |level| level.settled);
        let settled = (from..).find(|&cell| partition.len_of(cell) > 1).expect("the partition is not discrete");
        let (mut best, mut cell, mut compared) = (settled, settled, 0);
        // Options split most, but are often all in one cell at the root. Restarts try them everywhere, and nowhere.
        let prefers_items = [self.levels.is_empty(), false, true][self.restarts as usize % 3];
        let first_option = self.graph.len() - self.graph.option_count;
        let end = if prefers_items && (settled as usize) < first_option { first_option } else { self.graph.len() };
        while (cell as usize) < end && compared < CELLS_COMPARED {
            compared += usize::from(partition.len_of(cell) > 1);
            if partition.len_of(cell) > partition.len_of(best) {
                best = cell;
            }
            cell += partition.len_of(cell);
            partition.ticks += 4;
        }
        (best, settled)
    }

    fn next_child(&mut self) -> Option<u32> {
        let depth = self.levels.len() - 1;
        let level = &mut self.levels[depth];
        if level.child == u32::MAX {
            level.child = level.first_child;
            return Some(level.child);
        }
        let is_new = level.untried.is_none();
        let mut untried = level.untried.take().unwrap_or_else(|| self.partition.members_of(level.cell).to_vec());
        if is_new || level.pruned_by < self.generators.len() {
            level.pruned_by = self.generators.len();
            self.prune(&mut untried);
            untried.sort_unstable_by_key(|&vertex| !vertex);
        }
        let level = &mut self.levels[depth];
        level.child = untried.pop()?;
        level.untried = Some(untried);
        Some(level.child)
    }

    /// Keeps of the deepest node's children the least of each orbit, under the generators that fix the node.
    fn prune(&mut self, children: &mut Vec<u32>) {
        let depth = self.levels.len() - 1;
        let Level { cell, first_child, .. } = self.levels[depth];
        self.partition.ticks += 100 + 8 * children.len() as u64;
        let mut keep_least = |orbits: &mut Orbits| {
            let tried = orbits.least(first_child);
            children.retain(|&child| child != tried && orbits.least(child) == child);
        };
        // All generators so far were found below the deepest node of the first path, so they fix that node.
        if depth < self.first_levels || self.generators.is_empty() {
            return keep_least(&mut self.orbits);
        }
        let partition = &self.partition;
        let mut work = 0;
        for moves in &self.generators {
            let keeps_cell = |&(vertex, image): &(u32, u32)| {
                work += 6;
                partition.cell_of(vertex) == partition.cell_of(image)
            };
            if moves.iter().all(keeps_cell) {
                let in_cell = moves.iter().filter(|&&(vertex, _)| partition.cell_of(vertex) == cell);
                in_cell.for_each(|&(vertex, image)| self.local_orbits.join(vertex, image));
            }
        }
        keep_least(&mut self.local_orbits);
        partition.members_of(cell).iter().for_each(|&vertex| self.local_orbits.separate(vertex));
        self.partition.ticks += work;
    }

    /// Tries to map the way to the first leaf, or to the best, onto the way to this node. If that is an automorphism,
    /// the search goes back to where the ways part, since all below this side repeats what is known.
    fn find_automorphism(&mut self, from_best: bool) -> bool {
        if self.images.is_empty() {
            self.images = (0..self.graph.len() as u32).collect();
            self.preimages.clone_from(&self.images);
            self.marks = vec![0; self.graph.len()];
            self.local_orbits = Orbits::new(self.graph.len());
        }
        let leaf = if from_best { &self.best } else { &self.first }.as_ref().expect("the leaf was reached");
        let agrees = |depth: &usize| leaf.path.get(*depth) == Some(&self.levels[*depth].child);
        let parting = (self.first_levels - 1..self.levels.len()).find(|depth| !agrees(depth)).expect("the ways part");
        let new_cells = &self.partition.trail[self.levels[parting].trail_length..];
        let mut moves = Moves::new();
        for cell in new_cells.iter().flat_map(|&(cell, parent)| [cell, parent]) {
            let (vertex, image) = (leaf.order[cell as usize], self.partition.order[cell as usize]);
            if self.partition.len_of(cell) == 1 && self.images[vertex as usize] != image {
                self.images[vertex as usize] = image;
                self.preimages[image as usize] = vertex;
                moves.push((vertex, image));
            }
        }
        self.partition.ticks += 100 + 20 * new_cells.len() as u64;
        // Above a leaf, the map may have open chains. Each is closed into a cycle.
        for place in 0..moves.len() {
            let (mut start, end) = moves[place];
            if self.images[end as usize] == end {
                while self.preimages[start as usize] != start {
                    start = self.preimages[start as usize];
                }
                self.images[end as usize] = start;
                moves.push((end, start));
            }
        }
        let is_automorphism = moves.iter().all(|&(vertex, image)| self.keeps_edges(vertex, image));
        for &(vertex, _) in &moves {
            self.images[vertex as usize] = vertex;
            self.preimages[vertex as usize] = vertex;
        }
        if is_automorphism {
            moves.iter().for_each(|&(vertex, image)| self.orbits.join(vertex, image));
            self.partition.ticks += 10 * moves.len() as u64;
            self.bytes += size_of_val(&moves[..]);
            self.generators.push(moves);
            self.progress_at = self.ticks();
            self.levels.truncate(parting + 1);
        }
        is_automorphism
    }

    /// Whether `images` takes the class and the neighbours of a vertex to those of its image.
    fn keeps_edges(&mut self, vertex: u32, image: u32) -> bool {
        let Graph { neighbors, classes, .. } = &self.graph;
        self.stamp += 1;
        self.partition.ticks += 10 + 4 * neighbors[vertex].len() as u64;
        neighbors[image].iter().for_each(|&neighbor| self.marks[neighbor as usize] = self.stamp);
        classes[vertex as usize] == classes[image as usize]
            && neighbors[vertex].len() == neighbors[image].len()
            && neighbors[vertex].iter().all(|&own| self.marks[self.images[own as usize] as usize] == self.stamp)
    }
}
