//! Colour refinement: an ordered partition of a graph's vertices, whose cells are split until all vertices of a cell
//! have equally many neighbours in each other cell.
//!
//! Every choice goes by the positions and sizes of cells, and never by the numbers of vertices. Isomorphic graphs
//! therefore go through the same steps.

use std::collections::VecDeque;

use super::{Graph, mix};

/// What is kept of a vertex. The fields share a cache line.
#[derive(Clone, Copy, Default)]
struct Member {
    position: u32,
    cell: u32,
    /// Its neighbours in the cell that the others are being split by.
    count: u32,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    len: u32,
    /// How many of its last members have a count above zero.
    touched: u32,
    is_queued: bool,
}

/// A cell is a run of `order`, and is named by the position at which it starts.
pub(super) struct Partition {
    pub order: Vec<u32>,
    members: Vec<Member>,
    cells: Vec<Cell>,
    cell_count: usize,
    /// Each cell that was split off, with the cell that it came from.
    pub trail: Vec<(u32, u32)>,
    /// The cells by which the others are still to be split.
    queue: VecDeque<u32>,
    touched_cells: Vec<u32>,
    /// Room for sorting vertices by their counts.
    keys: Vec<u64>,
    pub ticks: u64,
}

impl Partition {
    /// One cell for each class of vertices, not yet refined.
    pub fn new(graph: &Graph) -> Self {
        let mut order: Vec<u32> = (0..graph.len() as u32).collect();
        order.sort_unstable_by_key(|&vertex| graph.classes[vertex as usize]);
        let (mut members, mut cells) = (vec![Member::default(); order.len()], vec![Cell::default(); order.len()]);
        let (mut queue, mut start) = (VecDeque::new(), 0);
        for run in order.chunk_by(|&a, &b| graph.classes[a as usize] == graph.classes[b as usize]) {
            for (&vertex, position) in run.iter().zip(start..) {
                members[vertex as usize] = Member { position, cell: start, count: 0 };
            }
            cells[start as usize] = Cell { len: run.len() as u32, touched: 0, is_queued: true };
            queue.push_back(start);
            start += run.len() as u32;
        }
        let (cell_count, ticks) = (queue.len(), 1_000 + 30 * order.len() as u64);
        let (trail, touched_cells, keys) = Default::default();
        Self { order, members, cells, cell_count, trail, queue, touched_cells, keys, ticks }
    }

    /// Whether every vertex has a cell of its own.
    pub fn is_discrete(&self) -> bool {
        self.cell_count == self.order.len()
    }

    pub fn len_of(&self, cell: u32) -> u32 {
        self.cells[cell as usize].len
    }

    pub fn cell_of(&self, vertex: u32) -> u32 {
        self.members[vertex as usize].cell
    }

    pub fn members_of(&self, cell: u32) -> &[u32] {
        &self.order[cell as usize..][..self.len_of(cell) as usize]
    }

    /// Joins the cells that were split since the trail had this length.
    pub fn undo(&mut self, length: usize) {
        for (cell, parent) in self.trail.drain(length..).rev() {
            let len = self.cells[cell as usize].len;
            for &vertex in &self.order[cell as usize..][..len as usize] {
                self.members[vertex as usize].cell = parent;
            }
            self.cells[parent as usize].len += len;
            self.cell_count -= 1;
            self.ticks += 8 + 2 * u64::from(len);
        }
    }

    #[inline(always)]
    fn move_to(&mut self, vertex: u32, position: u32) {
        let (old, other) = (self.members[vertex as usize].position, self.order[position as usize]);
        self.order[old as usize] = other;
        self.members[other as usize].position = old;
        self.order[position as usize] = vertex;
        self.members[vertex as usize].position = position;
    }

    /// Makes a new cell of the last `len` members of a cell.
    fn split_off(&mut self, parent: u32, len: u32) -> u32 {
        self.cells[parent as usize].len -= len;
        let cell = parent + self.cells[parent as usize].len;
        self.cells[cell as usize].len = len;
        for &vertex in &self.order[cell as usize..][..len as usize] {
            self.members[vertex as usize].cell = cell;
        }
        self.trail.push((cell, parent));
        self.cell_count += 1;
        cell
    }

    /// Gives a vertex a cell of its own.
    pub fn individualize(&mut self, vertex: u32) {
        let cell = self.cell_of(vertex);
        self.move_to(vertex, cell + self.len_of(cell) - 1);
        let own = self.split_off(cell, 1);
        self.enqueue(own);
    }

    /// Single vertices go first, since they split most for the least work.
    fn enqueue(&mut self, cell: u32) {
        if std::mem::replace(&mut self.cells[cell as usize].is_queued, true) {
            return;
        }
        if self.len_of(cell) == 1 { self.queue.push_front(cell) } else { self.queue.push_back(cell) }
    }

    /// Refines, and gives `go_on` a hash of each step. Returns false, with the work left undone, if that does.
    pub fn refine(&mut self, graph: &Graph, mut go_on: impl FnMut(u32) -> bool) -> bool {
        let mut is_wanted = true;
        while let Some(splitter) = self.queue.pop_front() {
            self.cells[splitter as usize].is_queued = false;
            if !is_wanted || self.is_discrete() {
                continue;
            }
            self.count_neighbors(graph, splitter);
            if self.touched_cells.is_empty() {
                continue;
            }
            self.touched_cells.sort_unstable();
            let mut hash = u64::from(splitter);
            for place in 0..self.touched_cells.len() {
                hash = self.split_by_counts(self.touched_cells[place], hash);
            }
            self.touched_cells.clear();
            is_wanted = go_on((hash >> 32) as u32);
        }
        is_wanted && go_on(self.cell_count as u32)
    }

    /// Counts for each vertex its neighbours in `splitter`, and moves those that have any to the ends of their cells.
    fn count_neighbors(&mut self, graph: &Graph, splitter: u32) {
        // No edge joins two vertices of one class, so the splitter's own members stay where they are.
        for position in splitter..splitter + self.len_of(splitter) {
            let neighbors = &graph.neighbors[self.order[position as usize]];
            self.ticks += 10 + 7 * neighbors.len() as u64;
            for &neighbor in neighbors {
                let member = &mut self.members[neighbor as usize];
                let (start, cell) = (member.cell, &mut self.cells[member.cell as usize]);
                if cell.len == 1 {
                    continue;
                }
                member.count += 1;
                if member.count == 1 {
                    cell.touched += 1;
                    if cell.touched == 1 {
                        self.touched_cells.push(start);
                    }
                    let end = start + cell.len - cell.touched;
                    self.move_to(neighbor, end);
                }
            }
        }
    }

    /// Splits a cell by the counts of its members, and clears those. Returns `hash` with the counts mixed in.
    fn split_by_counts(&mut self, cell: u32, mut hash: u64) -> u64 {
        let Cell { len, touched, is_queued } = self.cells[cell as usize];
        self.cells[cell as usize].touched = 0;
        self.ticks += 40 + 10 * u64::from(touched);
        let first = cell + len - touched;
        let mut keys = std::mem::take(&mut self.keys);
        keys.clear();
        keys.extend(self.order[first as usize..][..touched as usize].iter().map(|&vertex| {
            u64::from(std::mem::take(&mut self.members[vertex as usize].count)) << 32 | u64::from(vertex)
        }));
        if keys.iter().any(|key| key >> 32 != keys[0] >> 32) {
            keys.sort_unstable_by_key(|key| key >> 32);
            self.ticks += 15 * u64::from(touched);
            for (&key, position) in keys.iter().zip(first..) {
                self.order[position as usize] = key as u32;
                self.members[key as u32 as usize].position = position;
            }
        }
        let mark = self.trail.len();
        for run in keys.chunk_by(|a, b| a >> 32 == b >> 32).rev() {
            hash = mix(hash, (run[0] >> 32 << 48) ^ ((run.len() as u64) << 28) ^ u64::from(cell));
            if run.len() < self.len_of(cell) as usize {
                self.split_off(cell, run.len() as u32);
            }
        }
        self.keys = keys;
        // Hopcroft's rule: the counts for the largest piece follow from those for the others and for the whole cell.
        let mut spared = cell;
        for place in mark..self.trail.len() {
            let mut piece = self.trail[place].0;
            if !is_queued && self.len_of(piece) > self.len_of(spared) {
                std::mem::swap(&mut piece, &mut spared);
            }
            self.enqueue(piece);
        }
        hash
    }
}
