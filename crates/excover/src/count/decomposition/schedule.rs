//! A tree decomposition as a list of steps.
//!
//! The options are renumbered in the order in which the steps decide them. What is left to decide, the *scope*, is then
//! always a range of numbers. Any such list gives the right answer, and a good tree only makes it quick.

use std::ops::Range;

use super::graph::Graph;
use super::tree::{NO_PARENT, Tree};
use crate::problem::matrix::{Lists, Matrix, NO_COLOR};

/// More options than this are not put together in one step.
const MOST_MERGED: u32 = 64;

#[derive(Clone, Copy, Debug)]
pub(super) enum Action {
    /// Takes at most one of the options from the start of the scope up to this one.
    Choose(u32),
    /// Divides the scope at this option. The steps of the first part come next, and then those of the second.
    Fork(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub action: Action,
    /// The logarithm of the states that the tree allows before it.
    pub bits: f32,
}

#[derive(Debug, Default)]
pub(super) struct Schedule {
    pub steps: Vec<Step>,
    /// The renumbered problem, with each item's options and their colours.
    pub matrix: Matrix,
    columns: Lists<(u32, u32)>,
    /// For each option: its number before, and the step that decides it.
    pub origins: Vec<u32>,
    step_of: Vec<u32>,
}

impl Schedule {
    pub const TICKS_PER_ENTRY: u64 = 80;

    pub fn new(matrix: &Matrix, graph: &Graph, tree: &Tree) -> Self {
        let shape = Shape::new(graph, tree);
        let (mut schedule, mut is_touched, mut exclusive) = (Self::default(), vec![false; graph.len()], Vec::new());
        // Each vertex to visit, with its parent, and whether more of the parent's children follow.
        let mut stack: Vec<(u32, u32, bool)> = Vec::new();
        shape.push_children(graph.len() as u32, &mut stack);
        while let Some((vertex, parent, has_followers)) = stack.pop() {
            // An item has only one state until one of its groups is decided.
            let bits_of = |vertex: u32, is_touched: &[bool]| {
                let Some(node) = tree.nodes.get(vertex as usize) else { return 0.0 };
                let untouched = node.context.iter().chain([&vertex]).filter(|&&own| !is_touched[own as usize]);
                let idle: f32 = untouched.map(|&own| graph.weights[own as usize]).sum();
                (node.bits + graph.weights[vertex as usize] - idle).max(0.0)
            };
            let (start, is_single) = (schedule.origins.len() as u32, shape.groups[vertex as usize] == 1);
            if has_followers && !is_single {
                let shared_bits = tree.nodes.get(parent as usize).map_or(0.0, |node| node.shared_bits);
                let action = Action::Fork(start + shape.options[vertex as usize]);
                schedule.steps.push(Step { action, bits: bits_of(parent, &is_touched) + shared_bits });
                exclusive.clear();
            }
            if graph.is_group(vertex) {
                let bits = bits_of(if is_single { parent } else { vertex }, &is_touched);
                schedule.choose(matrix, &graph.groups[vertex], bits, &mut exclusive);
                is_touched[vertex as usize] = true;
                graph.neighbors[vertex].iter().for_each(|neighbor| is_touched[neighbor.vertex as usize] = true);
                shape.ends[vertex as usize].iter().flatten().for_each(|&end| is_touched[end as usize] = true);
                if is_single && !has_followers {
                    // The scope may end here, and a step must not reach beyond it.
                    exclusive.clear();
                }
            }
            shape.push_children(vertex, &mut stack);
        }
        let options = schedule.origins.iter().map(|&option| matrix.options[option].iter().copied()).collect();
        schedule.matrix = Matrix { options, bounds: matrix.bounds.clone(), marked: matrix.marked.clone() };
        schedule.columns = schedule.matrix.colored_columns();
        debug_assert_eq!(schedule.origins.len(), matrix.option_count());
        schedule
    }

    /// Adds a group. It joins the last step if it shares one of the items that keep that step's options `exclusive`.
    fn choose(&mut self, matrix: &Matrix, options: &[u32], bits: f32, exclusive: &mut Vec<u32>) {
        let takes_one = |item: &u32| {
            let has =
                |&option: &u32| matrix.options[option].iter().any(|own| own.item == *item && own.color() == NO_COLOR);
            matrix.bounds[*item as usize].max == 1 && options.iter().all(has)
        };
        exclusive.retain(takes_one);
        self.origins.extend(options);
        let end = self.origins.len() as u32;
        let is_full = |step_of: &[u32]| step_of.iter().rev().nth(MOST_MERGED as usize) == step_of.last();
        match self.steps.last_mut() {
            Some(last) if !exclusive.is_empty() && !is_full(&self.step_of) => last.action = Action::Choose(end),
            _ => {
                self.steps.push(Step { action: Action::Choose(end), bits });
                *exclusive = matrix.items(options[0]).filter(takes_one).collect();
            }
        }
        self.step_of.resize(end as usize, self.steps.len() as u32 - 1);
    }

    /// The options of an item within a range, each with its colour.
    pub fn uses(&self, item: u32, range: &Range<u32>) -> &[(u32, u32)] {
        let column = &self.columns[item];
        let from = &column[column.partition_point(|&(option, _)| option < range.start)..];
        &from[..from.partition_point(|&(option, _)| option < range.end)]
    }

    /// The most times that the options of a range can cover an item.
    pub fn most_uses(&self, item: u32, range: &Range<u32>) -> u64 {
        let step = |&(option, _): &(u32, u32)| self.step_of[option as usize];
        self.uses(item, range).chunk_by(|one, other| step(one) == step(other)).count() as u64
    }

    /// The options of a range that conflict with `option`, some of them more than once.
    pub fn rivals(&self, option: u32, range: &Range<u32>) -> impl Iterator<Item = u32> {
        let entries = self.matrix.options[option].iter();
        entries.filter(|entry| self.matrix.bounds[entry.item as usize].max == 1).flat_map(move |entry| {
            clashing(self.uses(entry.item, range), entry.color()).filter(move |&other| other != option)
        })
    }

    /// The items of a range's options, ascending.
    pub fn items(&self, range: Range<u32>) -> Vec<u32> {
        let mut items: Vec<u32> = range.flat_map(|option| self.matrix.items(option)).collect();
        items.sort_unstable();
        items.dedup();
        items
    }
}

/// The options among these uses of an item that can't be taken with one that gives it this colour.
pub(super) fn clashing(uses: &[(u32, u32)], color: u32) -> impl Iterator<Item = u32> {
    uses.iter().filter(move |&&(_, own)| color == NO_COLOR || own != color).map(|&(option, _)| option)
}

/// The tree with the graph's links put back as leaves, and with one more vertex above all roots.
struct Shape {
    /// Only those whose subtrees have options, the largest last.
    children: Lists<u32>,
    /// For each subtree, the numbers of its options and groups.
    options: Vec<u32>,
    groups: Vec<u32>,
    /// For a link, its two neighbours.
    ends: Vec<Option<[u32; 2]>>,
}

impl Shape {
    fn new(graph: &Graph, tree: &Tree) -> Self {
        let top = graph.len() as u32;
        let mut parents: Vec<u32> = tree.parents.iter().map(|&own| if own == NO_PARENT { top } else { own }).collect();
        let mut ends = vec![None; graph.len()];
        for &(link, [one, other]) in &graph.links {
            parents[link as usize] = if tree.nodes[one as usize].context.contains(&other) { one } else { other };
            ends[link as usize] = Some([one, other]);
        }
        let all_children = Lists::grouped(graph.len() + 1, parents.iter().copied().zip(0..top));
        let mut order = vec![top];
        for place in 0..=graph.len() {
            order.extend(&all_children[order[place]]);
        }
        let mut options: Vec<u32> = graph.groups.iter().map(|own| own.len() as u32).collect();
        let mut groups = vec![1; options.len()];
        options.resize(order.len(), 0);
        groups.resize(order.len(), 0);
        for &vertex in order[1..].iter().rev() {
            options[parents[vertex as usize] as usize] += options[vertex as usize];
            groups[parents[vertex as usize] as usize] += groups[vertex as usize];
        }
        let mut kept: Vec<u32> = (0..top).filter(|&vertex| groups[vertex as usize] > 0).collect();
        kept.sort_by_cached_key(|&vertex| u64::from(groups[vertex as usize]));
        let children = Lists::grouped(order.len(), kept.iter().map(|&vertex| (parents[vertex as usize], vertex)));
        Self { children, options, groups, ends }
    }

    fn push_children(&self, vertex: u32, stack: &mut Vec<(u32, u32, bool)>) {
        stack.extend(self.children[vertex].iter().rev().enumerate().map(|(place, &child)| (child, vertex, place > 0)));
    }
}
