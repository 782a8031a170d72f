//! The graph to decompose.
//!
//! Its vertices are *groups* and items. A group is some options of which a solution has at most one, such as the colours
//! of one vertex of a map. It is joined to the items that its options use. Either kind may be the cheaper one to separate
//! the problem by, so each has a weight: the logarithm of the number of states that it can be in.
//!
//! The graph only steers. The answer is the same whatever decomposition is made of it.

use rustc_hash::FxHashMap;

use crate::Bounds;
use crate::count::field::is_counter;
use crate::problem::matrix::{Lists, Matrix, NO_COLOR};
use crate::reduce::FREE;

/// An optional item with more options than this makes no group. As an item it has two states, and separates better.
const LARGEST_OPTIONAL_GROUP: usize = 8;
/// An item that two subtrees share may go to either or to neither, which makes three states of two.
const SHARED_BITS: f32 = 0.58;
/// A coloured item mostly has its colour by then, and both subtrees just keep to it.
const SHARED_COLOR_BITS: f32 = 0.1;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Neighbor {
    pub vertex: u32,
    /// The bits by which the two have fewer states together than their weights say, since some of their options conflict.
    pub saving: f32,
}

#[derive(Debug, Default)]
pub(super) struct Graph {
    /// The options of each group. The groups are the first vertices.
    pub groups: Lists<u32>,
    /// In bits.
    pub weights: Vec<f32>,
    /// What an item adds to that while two subtrees share it.
    pub shared_bits: Vec<f32>,
    pub neighbors: Lists<Neighbor>,
    /// The vertices that only link two others, with those two. Each is replaced by an edge, and has no neighbours.
    pub links: Vec<(u32, [u32; 2])>,
}

impl Graph {
    /// About what building it costs, for each unit of a matrix's size.
    pub const TICKS_PER_ENTRY: u64 = 120;

    pub fn new(matrix: &Matrix) -> Self {
        let (groups, is_exact) = groups(matrix);
        let mut weights: Vec<f32> =
            groups.iter().zip(is_exact).map(|(own, is_exact)| log2(own.len() + usize::from(!is_exact))).collect();
        let uses = groups.iter().zip(0..).flat_map(|(options, group)| {
            let entries = options.iter().flat_map(|&option| &matrix.options[option]);
            entries.map(move |entry| (entry.item, (group, entry.color())))
        });
        // Items that the same groups use are one vertex.
        let (mut vertex_of, mut edges) = (FxHashMap::<Vec<u32>, usize>::default(), Vec::new());
        let (mut conflicts, mut shared_bits) = (vec![0.0; weights.len()], vec![0.0; weights.len()]);
        for (uses, &bounds) in Lists::grouped(matrix.item_count(), uses).iter().zip(&matrix.bounds) {
            let mut users: Vec<u32> = uses.iter().map(|&(group, _)| group).collect();
            users.dedup();
            if users.len() < 2 || bounds == FREE {
                continue;
            }
            let of_first = uses.partition_point(|&(group, _)| group == users[0]);
            let vertex = *vertex_of.entry(users).or_insert_with_key(|users| {
                edges.extend(users.iter().map(|&group| (group, weights.len() as u32)));
                weights.push(0.0);
                conflicts.push(0.0);
                shared_bits.push(0.0);
                weights.len() - 1
            });
            let colors = color_count(uses);
            let weight = item_weight(bounds, uses.len(), colors);
            weights[vertex] += weight;
            shared_bits[vertex] += if colors > 0 { SHARED_COLOR_BITS } else { SHARED_BITS * weight };
            if bounds.max == 1 {
                let clashing = if colors == 0 { 1.0 } else { 1.0 - 1.0 / colors as f32 };
                conflicts[vertex] += (of_first * (uses.len() - of_first)) as f32 * clashing;
            }
        }
        let mut graph = Self { groups, weights, shared_bits, ..Self::default() };
        graph.connect(&edges, &conflicts);
        graph
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn is_group(&self, vertex: u32) -> bool {
        (vertex as usize) < self.groups.len()
    }

    /// Sets the neighbours and the links. For an item of two groups, `conflicts` has how many pairs of options it forbids.
    fn connect(&mut self, edges: &[(u32, u32)], conflicts: &[f32]) {
        let both_ways = edges.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
        let (direct, mut is_link) = (Lists::grouped(self.len(), both_ways.clone()), vec![false; self.len()]);
        let mut pairs = Vec::new();
        for vertex in (0..self.len()).rev() {
            let &[one, other] = &direct[vertex as u32] else { continue };
            let [first, second] = [one, other].map(|end| self.weights[end as usize]);
            // A vertex that is lighter than both its neighbours separates better than they do.
            if is_link[one as usize] || is_link[other as usize] || self.weights[vertex] < first.min(second) {
                continue;
            }
            is_link[vertex] = true;
            self.links.push((vertex as u32, [one, other]));
            // A pair that conflicts on two items is counted twice, so at least half are taken to be left.
            let saving = -(1.0 - conflicts[vertex] / (first + second).exp2()).max(0.5).log2();
            pairs.extend([(one, Neighbor { vertex: other, saving }), (other, Neighbor { vertex: one, saving })]);
        }
        let kept = both_ways.filter(|&(one, other)| !is_link[one as usize] && !is_link[other as usize]);
        pairs.extend(kept.map(|(one, vertex)| (one, Neighbor { vertex, saving: 0.0 })));
        self.neighbors = Lists::grouped(self.len(), pairs.iter().copied());
    }
}

fn log2(states: usize) -> f32 {
    (states as f32).log2()
}

fn color_count(uses: &[(u32, u32)]) -> usize {
    let mut colors: Vec<u32> = uses.iter().map(|&(_, color)| color).filter(|&color| color != NO_COLOR).collect();
    colors.sort_unstable();
    colors.dedup();
    colors.len()
}

fn item_weight(bounds: Bounds, uses: usize, colors: usize) -> f32 {
    if is_counter(bounds) {
        let top = if bounds.max == Bounds::UNLIMITED { bounds.min } else { bounds.max };
        return log2(uses.min(top as usize) + 1);
    }
    // A coloured item may also be unused, but seldom stays so for long.
    (colors as f32 + 0.25).log2().max(1.0)
}

/// The groups, and for each whether a solution must have one of its options. An item that takes one option makes a group
/// if it is the *home* of all its options: their only exact item, or else their largest. Any other option is alone.
fn groups(matrix: &Matrix) -> (Lists<u32>, Vec<bool>) {
    let (columns, colored) = (matrix.columns(), matrix.colored());
    let rank = |item: u32| match matrix.bounds[item as usize] {
        Bounds::ONCE => usize::MAX,
        Bounds::AT_MOST_ONCE if !colored[item as usize] => columns[item].len(),
        _ => 0,
    };
    let home = |option: u32| {
        let best = matrix.items(option).max_by_key(|&item| rank(item)).filter(|&item| rank(item) > 2)?;
        (matrix.items(option).filter(|&item| rank(item) == rank(best)).count() == 1).then_some(best)
    };
    let homes: Vec<Option<u32>> = (0..matrix.option_count() as u32).map(home).collect();
    let (mut groups, mut is_exact, mut is_grouped) = (Lists::default(), Vec::new(), vec![false; homes.len()]);
    for (options, item) in columns.iter().zip(0..) {
        let is_hub = matrix.bounds[item as usize].min == 0 && options.len() > LARGEST_OPTIONAL_GROUP;
        if !options.is_empty() && !is_hub && options.iter().all(|&option| homes[option as usize] == Some(item)) {
            groups.push(options.iter().copied());
            is_exact.push(matrix.bounds[item as usize].min == 1);
            options.iter().for_each(|&option| is_grouped[option as usize] = true);
        }
    }
    (0..homes.len() as u32).filter(|&option| !is_grouped[option as usize]).for_each(|option| groups.push([option]));
    is_exact.resize(groups.len(), false);
    (groups, is_exact)
}
