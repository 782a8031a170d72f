//! Layered graphs whose paths are the lines that keep some of a person's rules.
//!
//! A graph has a layer of nodes before each day, and one last node. An arc stands for a set of choices, and the arcs of
//! a node have no choice in common, so a line has at most one path. Every graph is *reduced*: each node is on a path,
//! costs are charged as early as they are certain, and no two nodes have the same future.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::roster::constraints::{Constraints, Pattern, Sum};
use crate::roster::ward::{Choice, Choices, Measure, has, members};

/// The work of making one arc and reducing it, which is mostly two look-ups in hash tables.
pub(super) const TICKS_PER_ARC: u64 = 250;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Arc {
    /// The node that it leads to, numbered within the next layer.
    pub to: u32,
    /// It is never negative.
    pub cost: i64,
    pub choices: Choices,
}

/// The nodes before one day, with their arcs.
#[derive(Clone, Debug, Default)]
pub(super) struct Layer {
    /// Where the arcs of each node end.
    ends: Vec<u32>,
    arcs: Vec<Arc>,
}

impl Layer {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn arcs(&self, node: u32) -> &[Arc] {
        let start = node.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.arcs[start as usize..self.ends[node as usize] as usize]
    }

    /// The arc of a node that has this choice.
    #[inline]
    pub fn follow(&self, node: u32, choice: Choice) -> Option<&Arc> {
        self.arcs(node).iter().find(|arc| has(arc.choices, choice))
    }

    fn end_node(&mut self) {
        self.ends.push(self.arcs.len() as u32);
    }
}

#[derive(Clone, Debug)]
pub(super) struct Graph {
    /// A layer for each day. The first has one node, or none if there is no path.
    pub layers: Vec<Layer>,
    /// The cost of the cheapest path, which the arcs leave out.
    pub base: i64,
}

impl Graph {
    /// The lines with these choices on each day.
    pub fn of_cells(allowed: &[Choices]) -> Self {
        let expand = |day: usize, (), arc: &mut dyn FnMut(Choices, (), i64)| arc(allowed[day], (), 0);
        Self::unfold(allowed.len(), (), expand, |()| Some(0), usize::MAX).expect("there is no limit")
    }

    /// The graph of a pattern, or `None` if it takes more than `most_arcs`. A state has a bit for each beginning of the
    /// pattern that the last days match.
    pub fn of_pattern(constraints: &Constraints, pattern: &Pattern, most_arcs: usize) -> Option<Self> {
        let whole = 1u64 << (pattern.steps.len() - 1);
        let places =
            |choice| pattern.steps.iter().rev().fold(0, |bits, &step| bits << 1 | u64::from(has(step, choice)));
        let places: Vec<u64> = members(constraints.ward.all_choices()).map(places).collect();
        let expand = |day: usize, matched: u64, arc: &mut dyn FnMut(Choices, u64, i64)| {
            for choice in members(constraints.allowed[day]) {
                let matched = (matched << 1 | 1) & places[usize::from(choice)];
                let cost = if matched & whole != 0 && pattern.ends[day] { pattern.price } else { Some(0) };
                if let Some(cost) = cost {
                    arc(1 << choice, matched & !whole, cost);
                }
            }
        };
        Self::unfold(constraints.allowed.len(), 0, expand, |_| Some(0), most_arcs)
    }

    /// The graph of a sum, or `None` if it takes more than `most_arcs`. A state is the total so far, and whether the
    /// day before was worked and has already counted for its weekend. It is `None` once no limit can be broken.
    pub fn of_sum(constraints: &Constraints, sum: &Sum, most_arcs: usize) -> Option<Self> {
        type State = Option<(u32, bool)>;
        let days = constraints.allowed.len();
        let gains: Vec<_> = (0..days).map(|day| constraints.gains(sum, day)).collect();
        let free = sum.priced.iter().fold(sum.hard, |free, &(limits, _)| free.and(limits));
        let mut most_left = vec![0; days];
        for day in (1..days).rev() {
            most_left[day - 1] = most_left[day] + constraints.gain_range(sum, day).1;
        }
        let expand = |day: usize, state: State, arc: &mut dyn FnMut(Choices, State, i64)| {
            let Some((total, has_counted)) = state else { return arc(constraints.allowed[day], None, 0) };
            for &(choices, gain) in &gains[day] {
                let total = if has_counted { total } else { total + gain };
                let is_open = total < free.min || total + most_left[day] > free.max;
                if total <= sum.hard.max {
                    arc(choices, is_open.then_some((total, sum.measure == Measure::Weekends && gain > 0)), 0);
                }
            }
        };
        let finish = |state: State| state.map_or(Some(0), |(total, _)| sum.penalty(total));
        Self::unfold(days, Some((0, false)), expand, finish, most_arcs)
    }

    /// The lines of both graphs with the sum of their costs, or `None` if that takes more than `most_arcs`.
    pub fn product(&self, other: &Self, most_arcs: usize) -> Option<Self> {
        if let Some(empty) = [self, other].into_iter().find(|graph| graph.is_empty()) {
            return Some(empty.clone());
        }
        let expand = |day: usize, (own, others): (u32, u32), arc: &mut dyn FnMut(Choices, (u32, u32), i64)| {
            for first in self.layers[day].arcs(own) {
                for second in other.layers[day].arcs(others) {
                    arc(first.choices & second.choices, (first.to, second.to), first.cost + second.cost);
                }
            }
        };
        Self::unfold(self.layers.len(), (0, 0), expand, |_| Some(self.base + other.base), most_arcs)
    }

    /// Joins graphs that never have several nodes on the same day, as those of one limit for each week. Their product is
    /// no larger than they are together, and a label then has one node for them all.
    pub fn joined_where_apart(graphs: Vec<Self>) -> Vec<Self> {
        let mut groups: Vec<(Vec<bool>, VecDeque<Self>)> = Vec::new();
        for graph in graphs {
            let is_wide: Vec<bool> = graph.layers.iter().map(|layer| layer.len() > 1).collect();
            match groups.iter_mut().find(|(taken, _)| taken.iter().zip(&is_wide).all(|(taken, own)| !(taken & own))) {
                Some((taken, group)) => {
                    taken.iter_mut().zip(is_wide).for_each(|(taken, own)| *taken |= own);
                    group.push_back(graph);
                }
                None => groups.push((is_wide, [graph].into())),
            }
        }
        // Joining them in pairs, and then the pairs, keeps the work close to linear.
        let join = |(_, mut group): (_, VecDeque<Self>)| loop {
            let first = group.pop_front()?;
            let Some(second) = group.pop_front() else { return Some(first) };
            group.push_back(first.product(&second, usize::MAX).expect("there is no limit"));
        };
        groups.into_iter().filter_map(join).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.layers[0].len() == 0
    }

    pub fn nodes(&self) -> usize {
        self.layers.iter().map(Layer::len).sum()
    }

    pub fn arcs(&self) -> usize {
        self.layers.iter().map(|layer| layer.arcs.len()).sum()
    }

    /// The cost of a line beyond the base, or `None` if it has no path.
    pub fn extra_cost(&self, line: &[Choice]) -> Option<i64> {
        let (mut node, mut cost) = (0, 0);
        for (layer, &choice) in self.layers.iter().zip(line) {
            let arc = layer.follow(node, choice)?;
            node = arc.to;
            cost += arc.cost;
        }
        Some(cost)
    }

    /// Makes a node of each state that `expand` reaches from `start`. `finish` gives the cost of ending in a state.
    fn unfold<S: Copy + Eq + Hash>(
        days: usize,
        start: S,
        expand: impl Fn(usize, S, &mut dyn FnMut(Choices, S, i64)),
        finish: impl Fn(S) -> Option<i64>,
        most_arcs: usize,
    ) -> Option<Self> {
        let (mut layers, mut states, mut arcs) = (Vec::with_capacity(days), vec![start], 0);
        let mut numbers = FxHashMap::default();
        for day in 0..days {
            let (mut layer, mut reached) = (Layer::default(), Vec::new());
            numbers.clear();
            for &state in &states {
                expand(day, state, &mut |choices, next, cost| {
                    if choices != 0 {
                        let to = *numbers.entry(next).or_insert_with(|| {
                            reached.push(next);
                            reached.len() as u32 - 1
                        });
                        layer.arcs.push(Arc { to, cost, choices });
                    }
                });
                layer.end_node();
                if arcs + layer.arcs.len() > most_arcs {
                    return None;
                }
            }
            arcs += layer.arcs.len();
            layers.push(layer);
            states = reached;
        }
        Some(Self::reduce(layers, states.into_iter().map(|state| Some((0, finish(state)?))).collect()))
    }

    /// Reduces the layers from the last to the first. For each node after the layer at hand, `fates` has its new number
    /// and the cost that was moved from its arcs to those before it, or nothing if no path goes on from it.
    fn reduce(mut layers: Vec<Layer>, mut fates: Vec<Option<(u32, i64)>>) -> Self {
        for layer in layers.iter_mut().rev() {
            let (mut renamed, mut moved) = (Layer::default(), Vec::with_capacity(layer.len()));
            let mut arcs = Vec::new();
            for node in 0..layer.len() as u32 {
                arcs.extend(layer.arcs(node).iter().filter_map(|arc| {
                    let (to, cost) = fates[arc.to as usize]?;
                    Some(Arc { to, cost: arc.cost + cost, choices: arc.choices })
                }));
                arcs.sort_unstable();
                arcs.dedup_by(|arc, kept| {
                    let is_parallel = (arc.to, arc.cost) == (kept.to, kept.cost);
                    if is_parallel {
                        kept.choices |= arc.choices;
                    }
                    is_parallel
                });
                let least = arcs.iter().map(|arc| arc.cost).min();
                renamed.arcs.extend(arcs.drain(..).map(|arc| Arc { cost: arc.cost - least.unwrap_or(0), ..arc }));
                renamed.end_node();
                moved.push(least);
            }
            let mut numbers = FxHashMap::with_capacity_and_hasher(renamed.len(), Default::default());
            *layer = Layer::default();
            fates.clear();
            for (node, least) in moved.into_iter().enumerate() {
                let arcs = renamed.arcs(node as u32);
                let add_node = || {
                    layer.arcs.extend_from_slice(arcs);
                    layer.end_node();
                    layer.len() as u32 - 1
                };
                fates.push(least.map(|least| (*numbers.entry(arcs).or_insert_with(add_node), least)));
            }
        }
        Self { layers, base: fates[0].map_or(0, |(_, cost)| cost) }
    }
}
