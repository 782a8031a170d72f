//! Dynamic programming over a graph and one sum, which is mostly the hours.
//!
//! Each node has a *row* with a *lane* for every total that a line may have there. An entry is the least value of the
//! days that remain. An arc adds the same to every total, so it maps lanes to lanes by a shift, and eight lanes are
//! done with one vector:
//!
//! ```text
//! row of a node        [ 12 13 14 15 16 ]           totals so far
//! row after an arc        [ 14 15 16 17 18 19 ]     the arc adds 1, so lane i reads lane i - 1
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i64x8};
use rustc_hash::FxHashMap;

use super::graph::Graph;
use crate::roster::constraints::{Constraints, Sum};
use crate::roster::ward::{Choice, Choices, members};

const LANES: usize = 8;
/// Rows with more lanes than this are filled a step at a time, and the others a vector at a time.
const WIDE: i32 = 32;
/// The weight of a choice that is not allowed. Two of these can be added without overflow.
pub const BANNED: i64 = 1 << 61;
/// A value from here on has a banned choice in it. Negative weights can't bring one below this.
pub(super) const NO_VALUE: i64 = BANNED / 2;

/// For each number of lanes from 0 to 8, a slice of this has `BANNED` in so many lanes at one end and the least
/// integer in the others. The maximum with it hides the lanes that lie outside a row.
static EDGES: [i64; 3 * LANES] = {
    let mut edges = [BANNED; 3 * LANES];
    let mut lane = LANES;
    while lane < 2 * LANES {
        edges[lane] = i64::MIN;
        lane += 1;
    }
    edges
};

/// A node, numbered over all layers, and one of its lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Place {
    node: u32,
    lane: i32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Row {
    /// Where its entries start among the values.
    start: u32,
    lanes: i32,
    /// Where its steps start.
    first_step: u32,
}

/// An arc, or the part of one whose choices add the same to the total.
#[derive(Clone, Copy, Debug)]
struct Step {
    to: u32,
    /// A copy of the `start` and the `lanes` of that node's row.
    start: u32,
    lanes: i32,
    shift: i32,
    /// An index of [`Table::kinds`].
    kind: u32,
}

/// What many steps have in common, so that their weight is worked out once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Kind {
    day: usize,
    pub choices: Choices,
    pub cost: i64,
}

/// The layout of the rows. It is made once, and filled for each set of weights.
#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    /// A row for each node, and one more that ends the steps.
    rows: Vec<Row>,
    steps: Vec<Step>,
    kinds: Vec<Kind>,
    /// The cost of ending with each total of the last row.
    last_costs: Vec<i64>,
    /// The number of values, with the padding at both ends.
    pub entries: usize,
    /// The work of filling it.
    pub ticks: u64,
}

/// A table's values for one set of weights.
#[derive(Debug, Default)]
pub(super) struct Values {
    entries: Vec<i64>,
    /// For each kind of step, the least weight of its choices plus its scaled cost, and that choice.
    weights: Vec<i64>,
    choices: Vec<Choice>,
}

/// The totals that a node may have, as the least and the most. It is empty if they are crossed.
type Window = (i64, i64);
const EMPTY: Window = (i64::MAX / 2, i64::MIN / 2);

impl Table {
    /// Lays out the rows of a graph that has a path. Returns `None` if they have more than `most_entries`.
    pub fn new(graph: &Graph, constraints: &Constraints, sum: Option<&Sum>, most_entries: usize) -> Option<Self> {
        let totals = Totals::new(constraints, sum);
        let windows = totals.windows(graph);
        let mut table = Self { entries: LANES, ..Self::default() };
        for &(low, high) in windows.iter().flatten() {
            let lanes = (high - low + 1).max(0) as usize;
            table.rows.push(Row { start: table.entries as u32, lanes: lanes as i32, first_step: 0 });
            table.entries += lanes.next_multiple_of(LANES);
            if table.entries > most_entries {
                return None;
            }
        }
        table.entries += LANES;
        let (mut node, mut kinds) = (0, FxHashMap::default());
        for (day, layer) in graph.layers.iter().enumerate() {
            let next_layer = node + layer.len();
            for (own, &(low, high)) in windows[day].iter().enumerate() {
                table.rows[node].first_step = table.steps.len() as u32;
                for arc in layer.arcs(own as u32) {
                    let (next_low, next_high) = windows[day + 1][arc.to as usize];
                    for (choices, gain) in totals.split(day, arc.choices) {
                        if (low + gain).max(next_low) > (high + gain).min(next_high) {
                            continue;
                        }
                        let kind = Kind { day, choices, cost: arc.cost };
                        let kind = *kinds.entry(kind).or_insert_with(|| {
                            table.kinds.push(kind);
                            table.kinds.len() as u32 - 1
                        });
                        let to = next_layer + arc.to as usize;
                        let Row { start, lanes, .. } = table.rows[to];
                        table.steps.push(Step {
                            to: to as u32,
                            start,
                            lanes,
                            shift: (low + gain - next_low) as i32,
                            kind,
                        });
                        let lanes = table.rows[node].lanes as u64;
                        table.ticks +=
                            if lanes > WIDE as u64 { 30 + lanes / 3 } else { 8 * lanes.div_ceil(LANES as u64) };
                    }
                }
                node += 1;
            }
        }
        table.rows[node].first_step = table.steps.len() as u32;
        table.rows.push(Row { first_step: table.steps.len() as u32, ..Row::default() });
        let (low, high) = windows[graph.layers.len()][0];
        table.last_costs = (low..=high).map(|total| graph.base + totals.penalty(total)).collect();
        table.ticks += 12 * table.rows.len() as u64 + 25 * table.kinds.len() as u64;
        Some(table)
    }

    /// Fills in the values for these weights of each day's choices, and returns the least value of a line.
    pub fn fill(&self, level: Level, weights: &[i64], width: usize, scale: i64, values: &mut Values) -> i64 {
        if self.rows[0].lanes == 0 {
            return BANNED;
        }
        values.weights.clear();
        values.choices.clear();
        for kind in &self.kinds {
            let weight = |choice| (weights[kind.day * width + usize::from(choice)], choice);
            let (weight, choice) = members(kind.choices).map(weight).min().expect("a step has a choice");
            values.weights.push((weight + kind.cost * scale).min(BANNED));
            values.choices.push(choice);
        }
        if values.entries.len() < self.entries {
            values.entries.resize(self.entries, 0);
        }
        let last = self.rows[self.rows.len() - 2].start as usize;
        for (entry, cost) in values.entries[last..].iter_mut().zip(&self.last_costs) {
            *entry = cost * scale;
        }
        dispatch!(level, simd => self.fill_rows(simd, &values.weights, &mut values.entries));
        self.value(values, Place::default())
    }

    #[inline(always)]
    fn fill_rows<S: Simd>(&self, simd: S, weights: &[i64], entries: &mut [i64]) {
        for rows in self.rows[..self.rows.len() - 1].windows(2).rev() {
            let steps = &self.steps[rows[0].first_step as usize..rows[1].first_step as usize];
            if rows[0].lanes > WIDE {
                fill_wide_row(simd, rows[0], steps, weights, entries);
                continue;
            }
            let mut lane = 0;
            while lane < rows[0].lanes {
                let mut least = i64x8::splat(simd, BANNED);
                for step in steps {
                    // A vector that lies wholly outside the row is moved to just outside it.
                    let first = (lane + step.shift).max(-(LANES as i32)).min(step.lanes);
                    let at = (step.start as i32 + first) as usize;
                    let before = LANES - (-first).max(0) as usize;
                    let after = 2 * LANES - ((step.lanes - first) as usize).min(LANES);
                    let edges = i64x8::from_slice(simd, &EDGES[before..before + LANES])
                        .max(i64x8::from_slice(simd, &EDGES[after..after + LANES]));
                    let sums = i64x8::from_slice(simd, &entries[at..at + LANES]) + weights[step.kind as usize];
                    least = least.min(sums.max(edges));
                }
                let at = rows[0].start as usize + lane as usize;
                least.store_slice(&mut entries[at..at + LANES]);
                lane += LANES as i32;
            }
        }
    }

    /// The least value of the days after a place.
    #[inline]
    pub fn value(&self, values: &Values, place: Place) -> i64 {
        values.entries[self.rows[place.node as usize].start as usize + place.lane as usize]
    }

    /// The ways to go on from a place: the index of each one's kind, the place that it reaches, and the value there.
    #[inline]
    fn moves(&self, values: &Values, place: Place) -> impl Iterator<Item = (usize, Place, i64)> {
        let steps = self.rows[place.node as usize].first_step..self.rows[place.node as usize + 1].first_step;
        self.steps[steps.start as usize..steps.end as usize].iter().filter_map(move |step| {
            let lane = place.lane + step.shift;
            let value = (0..step.lanes).contains(&lane).then(|| values.entries[step.start as usize + lane as usize])?;
            Some((step.kind as usize, Place { node: step.to, lane }, value))
        })
    }

    /// The ways to go on from a place that has a value: each one's kind, the place that it reaches and the value there.
    #[inline]
    pub fn steps(&self, values: &Values, place: Place) -> impl Iterator<Item = (&Kind, Place, i64)> {
        self.moves(values, place).map(|(kind, next, value)| (&self.kinds[kind], next, value))
    }

    /// Adds to `line` the best choices for the days after a place that has a value.
    pub fn complete(&self, values: &Values, mut place: Place, line: &mut Vec<Choice>) {
        while let Some((kind, next, _)) =
            self.moves(values, place).min_by_key(|&(kind, _, value)| values.weights[kind] + value)
        {
            line.push(values.choices[kind]);
            place = next;
        }
    }

    /// Lines below the cutoff that leave the best line on one day and then go on as well as they can, with their values.
    /// The days are cut into `count` stretches, and each gives its cheapest detour, so that the lines differ.
    pub fn detours(
        &self,
        values: &Values,
        weights: &[i64],
        scale: i64,
        best: &[Choice],
        count: usize,
        cutoff: i64,
    ) -> Vec<(i64, Vec<Choice>)> {
        let (mut cheapest, width) = (vec![(cutoff, 0, 0, Place::default()); count], weights.len() / best.len());
        let mut place = Place::default();
        let least = self.value(values, place);
        for (day, &own) in best.iter().enumerate().take_while(|_| count > 0) {
            let so_far = least - self.value(values, place);
            for (kind, next, rest) in self.steps(values, place) {
                for choice in members(kind.choices) {
                    let value = so_far + weights[day * width + usize::from(choice)] + kind.cost * scale + rest;
                    let cheapest = &mut cheapest[day * count / best.len()];
                    if choice == own {
                        place = next;
                    } else if value < cheapest.0 {
                        *cheapest = (value, day, choice, next);
                    }
                }
            }
        }
        let line = |(value, day, choice, next): (i64, usize, Choice, Place)| {
            let mut line = [&best[..day], &[choice]].concat();
            self.complete(values, next, &mut line);
            (value, line)
        };
        cheapest.into_iter().filter(|&(value, ..)| value < cutoff).map(line).collect()
    }
}

/// Fills a row one step at a time, so that only the last vector of a step needs an edge.
#[inline(always)]
fn fill_wide_row<S: Simd>(simd: S, row: Row, steps: &[Step], weights: &[i64], entries: &mut [i64]) {
    let end = row.start as usize + (row.lanes as usize).next_multiple_of(LANES);
    entries[row.start as usize..end].fill(BANNED);
    for step in steps {
        let (first, last) = ((-step.shift).max(0), row.lanes.min(step.lanes - step.shift));
        let (to, from) = ((row.start as i32 + first) as usize, (step.start as i32 + first + step.shift) as usize);
        let (whole, left) = ((last - first) as usize / LANES * LANES, (last - first) as usize % LANES);
        let weight = i64x8::splat(simd, weights[step.kind as usize]);
        let (own, later) = entries.split_at_mut(from);
        for (own, later) in own[to..to + whole].chunks_exact_mut(LANES).zip(later.chunks_exact(LANES)) {
            i64x8::from_slice(simd, own).min(i64x8::from_slice(simd, later) + weight).store_slice(own);
        }
        let edge = i64x8::from_slice(simd, &EDGES[2 * LANES - left..][..LANES]);
        let sums = (i64x8::from_slice(simd, &entries[from + whole..][..LANES]) + weight).max(edge);
        let own = &mut entries[to + whole..][..LANES];
        i64x8::from_slice(simd, own).min(sums).store_slice(own);
    }
}

/// A sum in the units of the lanes. Each day's least gain is taken out, and the rest is divided by the stride.
struct Totals<'a> {
    sum: Option<&'a Sum>,
    /// For each day, the sets of choices that gain the same, with that gain.
    gains: Vec<Vec<(Choices, i64)>>,
    offset: i64,
    stride: i64,
}

impl<'a> Totals<'a> {
    fn new(constraints: &Constraints, sum: Option<&'a Sum>) -> Self {
        let stride = sum.map_or(1, |sum| constraints.stride(sum)).into();
        let mut totals = Self { sum, gains: Vec::new(), offset: 0, stride };
        for (day, &allowed) in constraints.allowed.iter().enumerate() {
            let least = sum.map_or(0, |sum| constraints.gain_range(sum, day).0);
            let gains = sum.map_or(vec![(allowed, 0)], |sum| constraints.gains(sum, day));
            totals
                .gains
                .push(gains.into_iter().map(|(choices, gain)| (choices, i64::from(gain - least) / stride)).collect());
            totals.offset += i64::from(least);
        }
        totals
    }

    /// The parts of a set of choices that gain the same.
    fn split(&self, day: usize, choices: Choices) -> impl Iterator<Item = (Choices, i64)> {
        self.gains[day].iter().map(move |&(same, gain)| (same & choices, gain)).filter(|&(part, _)| part != 0)
    }

    /// The cost of a total that is within the hard limits.
    fn penalty(&self, total: i64) -> i64 {
        let total = (self.offset + total * self.stride) as u32;
        self.sum.map_or(0, |sum| sum.penalty(total).expect("the last window keeps the hard limits"))
    }

    /// For each layer and node, the totals that a line can have there and still end within the hard limits.
    fn windows(&self, graph: &Graph) -> Vec<Vec<Window>> {
        let (min, max) = self.sum.map_or((0, 0), |sum| (i64::from(sum.hard.min), i64::from(sum.hard.max)));
        let last = (-(self.offset - min).div_euclid(self.stride), (max - self.offset).div_euclid(self.stride));
        let widen = |window: &mut Window, (low, high): Window, by: i64| {
            if low <= high {
                *window = (window.0.min(low + by), window.1.max(high + by));
            }
        };
        let mut windows: Vec<Vec<Window>> = graph.layers.iter().map(|layer| vec![EMPTY; layer.len()]).collect();
        windows.push(vec![last]);
        for (day, layer) in graph.layers.iter().enumerate().rev() {
            for node in 0..layer.len() {
                for arc in layer.arcs(node as u32) {
                    let after = windows[day + 1][arc.to as usize];
                    self.split(day, arc.choices).for_each(|(_, gain)| widen(&mut windows[day][node], after, -gain));
                }
            }
        }
        let mut reached = vec![(0, 0)];
        for day in 0..windows.len() {
            for (window, (low, high)) in windows[day].iter_mut().zip(reached) {
                *window = (window.0.max(low), window.1.min(high));
            }
            reached = vec![EMPTY; windows.get(day + 1).map_or(0, Vec::len)];
            for (node, &window) in windows[day].iter().enumerate() {
                for arc in graph.layers.get(day).map_or(&[][..], |layer| layer.arcs(node as u32)) {
                    self.split(day, arc.choices)
                        .for_each(|(_, gain)| widen(&mut reached[arc.to as usize], window, gain));
                }
            }
        }
        windows
    }
}
