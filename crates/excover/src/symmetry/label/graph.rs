//! A problem as a graph with coloured vertices, whose automorphisms are the problem's symmetries.
//!
//! ```text
//! option --- item                  a use without a colour
//! option --- item:colour --- item  a use with one
//! option --- item:amount --- item  beside the first kind of edge, a use with an amount above 1
//! ```
//!
//! Items with the same options are one vertex. Only the identity therefore fixes every option, and the graph's group has
//! the order that the problem's has on the options.

use rustc_hash::FxHashMap;

use super::mix;
use crate::problem::matrix::{Entry, Lists, Matrix, NO_COLOR};
use crate::reduce::Propagator;

/// What a vertex stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Vertex {
    Option(u32),
    Item(u32),
    /// An item and one of its colours.
    Color(u32, u32),
    /// An item and one of its amounts.
    Amount(u32, u32),
}

/// Only vertices of the same kind and with the same label may be exchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct VertexClass {
    /// For an item, the number of items that it stands for. Amounts, colours and then options come after all items.
    pub kind: u32,
    pub label: u64,
}

const AMOUNT_KIND: u32 = u32::MAX - 2;
const COLOR_KIND: u32 = u32::MAX - 1;
const OPTION_KIND: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(crate) struct Graph {
    /// The options come first, ascending.
    pub vertices: Vec<Vertex>,
    pub option_count: usize,
    pub neighbors: Lists<u32>,
    /// Each item that has no vertex of its own, after the vertex of its twin.
    pub twins: Vec<(u32, u32)>,
    pub(super) classes: Vec<VertexClass>,
}

/// The uses of an item: for each the option's vertex, and the [code](Entry::code) of its colour or amount.
type Column = [(u32, u32)];

fn amount_of(code: u32) -> u32 {
    Entry::of_code(0, code).map_or(1, Entry::amount)
}

/// Renames each colour to one more than the first vertex that has it. Returns the colours that are left, by their new
/// and old names. Unless `keeps_lone`, a colour with one use becomes no colour, which conflicts with the same options.
fn rename_colors(column: &mut Column, keeps_lone: bool) -> Vec<(u32, u32)> {
    let mut names = Vec::new();
    column.sort_unstable_by_key(|&(vertex, color)| (color, vertex));
    for uses in column.chunk_by_mut(|a, b| a.1 == b.1).filter(|uses| uses[0].1 != NO_COLOR) {
        let name = if uses.len() > 1 || keeps_lone { uses[0].0 + 1 } else { NO_COLOR };
        names.extend((name != NO_COLOR).then_some((name, uses[0].1)));
        uses.iter_mut().for_each(|used| used.1 = name);
    }
    column.sort_unstable();
    names.sort_unstable();
    names
}

impl Graph {
    /// About the work of building a graph, for each of its vertices and edges.
    const BUILD_TICKS: u64 = 22;

    /// The graph of a whole problem, as it is written.
    pub fn of_matrix(matrix: &Matrix, option_label: impl Fn(u32) -> u64, item_label: impl Fn(u32) -> u64) -> Self {
        let options = (0..matrix.option_count() as u32).collect();
        Self::new(matrix, options, &option_label, &|item| Some(item_label(item)), true)
    }

    /// The graph of the live options. It leaves out what no longer constrains them, which shows more symmetry.
    pub fn of_what_is_left(state: &Propagator, option_label: impl Fn(u32) -> u64) -> Self {
        let options = (0..state.matrix().option_count() as u32).filter(|&option| state.is_live(option)).collect();
        let item_label = |item| state.binding_bounds(item).map(|(need, room)| u64::from(need) << 32 | u64::from(room));
        Self::new(state.matrix(), options, &option_label, &item_label, false)
    }

    fn new(
        matrix: &Matrix,
        options: Vec<u32>,
        option_label: &dyn Fn(u32) -> u64,
        item_label: &dyn Fn(u32) -> Option<u64>,
        is_literal: bool,
    ) -> Self {
        let mut graph = Self { option_count: options.len(), ..Self::default() };
        graph.vertices.extend(options.iter().map(|&option| Vertex::Option(option)));
        graph
            .classes
            .extend(options.iter().map(|&option| VertexClass { kind: OPTION_KIND, label: option_label(option) }));
        let uses = options.iter().zip(0..).flat_map(|(&option, vertex)| {
            matrix.options[option].iter().map(move |entry| (entry.item, (vertex, entry.code())))
        });
        let mut columns = Lists::grouped(matrix.item_count(), uses);
        let mut edges = Vec::with_capacity(columns.values().len());
        // For the hash of a label and a column: the first item that has them, and its vertex.
        let mut first_with = FxHashMap::with_capacity_and_hasher(matrix.item_count(), Default::default());
        for item in 0..matrix.item_count() as u32 {
            let span = columns.span(item);
            let Some(label) = (!span.is_empty()).then(|| item_label(item)).flatten() else { continue };
            let column = &mut columns.values_mut()[span.start as usize..span.end as usize];
            let is_colored = column.iter().any(|used| amount_of(used.1) == 1 && used.1 != NO_COLOR);
            let colors = if is_colored { rename_colors(column, is_literal) } else { Vec::new() };
            if !is_literal && is_colored && column.iter().all(|used| used.1 != NO_COLOR && used.1 == column[0].1) {
                continue;
            }
            let hash = column.iter().fold(label, |hash, used| mix(hash, u64::from(used.0) << 32 | u64::from(used.1)));
            let vertex = graph.vertices.len() as u32;
            let mut key = hash;
            let twin = loop {
                match *first_with.entry(key).or_insert((item, vertex)) {
                    (first, _) if first == item => break None,
                    (first, twin) if columns[first] == columns[item] && item_label(first) == Some(label) => {
                        break Some(twin);
                    }
                    _ => key = key.wrapping_add(1),
                }
            };
            if let Some(twin) = twin {
                graph.twins.push((twin, item));
                graph.classes[twin as usize].kind += u32::from(is_literal);
                continue;
            }
            graph.add_item(item, label, &columns[item], &colors, &mut edges);
        }
        let both_ways = edges.iter().copied().chain(edges.iter().map(|&(one, other)| (other, one)));
        graph.neighbors = Lists::grouped(graph.vertices.len(), both_ways);
        graph
    }

    fn add_item(&mut self, item: u32, label: u64, column: &Column, colors: &[(u32, u32)], edges: &mut Vec<(u32, u32)>) {
        let vertex = self.vertices.len() as u32;
        self.vertices.push(Vertex::Item(item));
        self.classes.push(VertexClass { kind: 1, label });
        for &(_, color) in colors {
            edges.push((self.vertices.len() as u32, vertex));
            self.vertices.push(Vertex::Color(item, color));
            self.classes.push(VertexClass { kind: COLOR_KIND, label: 0 });
        }
        let end = |name: u32| match name {
            _ if name == NO_COLOR || colors.is_empty() => vertex,
            _ => vertex + 1 + colors.partition_point(|color| color.0 < name) as u32,
        };
        edges.extend(column.iter().map(|&(option, name)| (option, end(name))));
        let amounts = column.iter().map(|&(option, code)| (amount_of(code), option));
        let mut amounts: Vec<(u32, u32)> = amounts.filter(|&(amount, _)| amount > 1).collect();
        amounts.sort_unstable();
        for alike in amounts.chunk_by(|a, b| a.0 == b.0) {
            let own = self.vertices.len() as u32;
            edges.push((own, vertex));
            edges.extend(alike.iter().map(|&(_, option)| (option, own)));
            self.vertices.push(Vertex::Amount(item, alike[0].0));
            self.classes.push(VertexClass { kind: AMOUNT_KIND, label: alike[0].0.into() });
        }
    }

    /// The vertices of each set of two or more options that have the same items and colours, ascending.
    pub fn twin_options(&self) -> Vec<Vec<u32>> {
        let mut first_with = FxHashMap::with_capacity_and_hasher(self.option_count, Default::default());
        let mut twins = super::Orbits::new(self.option_count);
        for (neighbors, option) in self.neighbors.iter().zip(0..self.option_count as u32) {
            twins.join(option, *first_with.entry(neighbors).or_insert(option));
        }
        twins.into_lists().iter().filter(|twins| twins.len() > 1).map(<[u32]>::to_vec).collect()
    }

    /// Leaves only the symmetries that keep twin options in their order. The labels of options must have 32 bits.
    pub fn tell_twins_apart(mut self, twin_options: Vec<Vec<u32>>) -> Self {
        for mut twins in twin_options {
            twins.sort_by_cached_key(|&twin| self.classes[twin as usize].label);
            twins.into_iter().zip(0..).for_each(|(twin, rank)| self.classes[twin as usize].label |= rank << 32);
        }
        self
    }

    pub fn len(&self) -> usize {
        self.vertices.len()
    }

    /// Its vertices and edges.
    pub fn size(&self) -> u64 {
        (self.len() + self.neighbors.values().len() / 2) as u64
    }

    pub fn build_ticks(&self) -> u64 {
        2_000 + Self::BUILD_TICKS * self.size()
    }

    /// The option of one of the first vertices.
    pub fn option(&self, vertex: u32) -> u32 {
        let Vertex::Option(option) = self.vertices[vertex as usize] else { unreachable!("options come first") };
        option
    }

    /// The whole graph as numbers, with its vertices renumbered in this order. Graphs with equal forms are isomorphic.
    pub fn form(&self, order: &[u32]) -> Vec<u32> {
        let mut form = vec![self.len() as u32];
        for run in order.chunk_by(|&a, &b| self.classes[a as usize] == self.classes[b as usize]) {
            let VertexClass { kind, label } = self.classes[run[0] as usize];
            form.extend([run.len() as u32, kind, label as u32, (label >> 32) as u32]);
        }
        // Each vertex but an option gets its degree and its neighbours. Filled in this order, the lists are ascending.
        let mut next = vec![0; self.len()];
        for &vertex in &order[..self.len() - self.option_count] {
            let degree = self.neighbors[vertex].len();
            form.push(degree as u32);
            next[vertex as usize] = form.len();
            form.resize(form.len() + degree, 0);
        }
        for (&vertex, position) in order.iter().zip(0..) {
            for &neighbor in self.neighbors[vertex].iter().filter(|&&neighbor| neighbor as usize >= self.option_count) {
                form[next[neighbor as usize]] = position;
                next[neighbor as usize] += 1;
            }
        }
        form
    }
}
