//! Edmonds's blossom algorithm. It finds one perfect matching, or shows that there is none, in polynomial time, where a
//! search may take for ever.
//!
//! A tree of alternating paths grows from an unmatched vertex. An edge between two outer vertices closes an odd cycle,
//! a blossom, whose vertices all become outer and share a base. An edge to another unmatched vertex ends a path along
//! which matched and unmatched edges change places.

const NONE: usize = usize::MAX;

struct Forest {
    neighbors: Vec<Vec<usize>>,
    mate: Vec<usize>,
    /// The vertex before this one on an alternating path from the root that ends with an unmatched edge.
    parent: Vec<usize>,
    /// A union-find forest of blossoms, rooted at their bases.
    base: Vec<usize>,
    outer: Vec<bool>,
    /// The outer vertices, in the order they are to be scanned.
    queue: Vec<usize>,
    /// For each base, the value that `mark` had when `common_base` last passed it.
    marks: Vec<u64>,
    mark: u64,
}

/// The edges of a perfect matching, ascending, or else a vertex that some largest matching leaves out.
pub(super) fn perfect_matching(vertices: usize, edges: &[[usize; 2]]) -> Result<Vec<usize>, usize> {
    let mut forest = Forest {
        neighbors: vec![Vec::new(); vertices],
        mate: vec![NONE; vertices],
        parent: vec![NONE; vertices],
        base: (0..vertices).collect(),
        outer: vec![false; vertices],
        queue: Vec::new(),
        marks: vec![0; vertices],
        mark: 0,
    };
    for &[from, to] in edges {
        forest.neighbors[from].push(to);
        forest.neighbors[to].push(from);
    }
    if let Some(single) = (0..vertices).find(|&root| forest.mate[root] == NONE && !forest.grow(root)) {
        return Err(single);
    }
    // Of parallel edges, the first is taken.
    let mut take = |&edge: &usize| {
        let [from, to] = edges[edge];
        let matched = forest.mate[from] == to;
        if matched {
            forest.mate[from] = NONE;
            forest.mate[to] = NONE;
        }
        matched
    };
    Ok((0..edges.len()).filter(&mut take).collect())
}

impl Forest {
    /// Matches `root` along an augmenting path, and returns whether there is one.
    fn grow(&mut self, root: usize) -> bool {
        self.make_outer(root);
        let Some(mut end) = self.find_path() else { return false };
        let reached = self.queue.iter().flat_map(|&vertex| [vertex, self.mate[vertex]]).chain([end]);
        let reached: Vec<usize> = reached.filter(|&vertex| vertex != NONE).collect();
        while end != NONE {
            let before = self.parent[end];
            self.mate[end] = before;
            end = std::mem::replace(&mut self.mate[before], end);
        }
        for vertex in reached {
            self.parent[vertex] = NONE;
            self.base[vertex] = vertex;
            self.outer[vertex] = false;
        }
        self.queue.clear();
        true
    }

    /// The unmatched vertex at the end of an alternating path from the root.
    fn find_path(&mut self) -> Option<usize> {
        let mut scanned = 0;
        while let Some(&vertex) = self.queue.get(scanned) {
            scanned += 1;
            for index in 0..self.neighbors[vertex].len() {
                let other = self.neighbors[vertex][index];
                if self.outer[other] {
                    if self.base_of(vertex) != self.base_of(other) {
                        let base = self.common_base(vertex, other);
                        let mut members = self.reroute(vertex, other, base);
                        members.extend(self.reroute(other, vertex, base));
                        members.into_iter().for_each(|member| self.base[member] = base);
                    }
                } else if self.parent[other] == NONE {
                    self.parent[other] = vertex;
                    match self.mate[other] {
                        NONE => return Some(other),
                        mate => self.make_outer(mate),
                    }
                }
            }
        }
        None
    }

    fn make_outer(&mut self, vertex: usize) {
        if !std::mem::replace(&mut self.outer[vertex], true) {
            self.queue.push(vertex);
        }
    }

    fn base_of(&mut self, mut vertex: usize) -> usize {
        while self.base[vertex] != vertex {
            self.base[vertex] = self.base[self.base[vertex]];
            vertex = self.base[vertex];
        }
        vertex
    }

    /// The base at which the paths from two outer vertices to the root meet. The two paths are walked in turns.
    fn common_base(&mut self, mut walker: usize, mut other: usize) -> usize {
        self.mark += 1;
        loop {
            if walker != NONE {
                let base = self.base_of(walker);
                if std::mem::replace(&mut self.marks[base], self.mark) == self.mark {
                    return base;
                }
                walker = if self.mate[base] == NONE { NONE } else { self.parent[self.mate[base]] };
            }
            std::mem::swap(&mut walker, &mut other);
        }
    }

    /// Lets one side of a new blossom be reached across the edge that closed it. Returns the bases on that side.
    fn reroute(&mut self, mut vertex: usize, mut across: usize, base: usize) -> Vec<usize> {
        let mut members = Vec::new();
        while self.base_of(vertex) != base {
            self.parent[vertex] = across;
            across = self.mate[vertex];
            self.make_outer(across);
            members.extend([self.base_of(vertex), self.base_of(across)]);
            vertex = self.parent[across];
        }
        members
    }
}
