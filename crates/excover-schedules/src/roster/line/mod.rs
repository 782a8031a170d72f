//! The best line for one person, given a weight for each choice on each day. It is a shortest path with resources.
//!
//! Each rule is a small [`graph`]. The product of all would be too large, so only some are *folded* into one, and
//! the others are *relaxed*. A [`table`] solves the folded graph together with the person's hours. If its best line
//! costs nothing in the relaxed graphs, that is the answer, and otherwise the table guides a search with
//! [`labels`]. A relaxed graph is folded in once it has cost that search more than it would cost the table.

mod graph;
mod labels;
mod table;
#[cfg(test)]
mod tests;

use excover::Control;
use fearless_simd::Level;
pub(super) use table::BANNED;

use self::graph::{Graph, TICKS_PER_ARC};
use self::labels::{Labelling, Labels};
use self::table::{NO_VALUE, Place, Table, Values};
use super::constraints::Constraints;
use super::ward::{Choice, Measure};

/// The labels a day of the first search, and the factor from each search to the next.
const FIRST_BEAM: usize = 12;
const BEAM_GROWTH: usize = 6;
/// The labels a day at which a search that needs no proof is content with what it has.
const HEURISTIC_BEAM: usize = 72;
/// How often tolls are raised. The last is several times any weight.
const TOLL_ROUNDS: u32 = 8;
/// What an arc takes in a graph and in a table, and what a label takes on the trail, with room for vectors to grow.
const BYTES_PER_ARC: usize = 64;
const BYTES_PER_LABEL: usize = 64;

/// What is asked of a [`LineSolver`].
pub(super) struct Query<'a> {
    /// The weight of each day's choices, or [`BANNED`].
    pub weights: &'a [i64],
    /// The value of a line is the sum of its weights, plus its cost times this.
    pub scale: i64,
    /// Only lines with a value below this are wanted.
    pub cutoff: i64,
    /// Whether the best line must be proved to be the best.
    pub is_exact: bool,
    /// How many lines are welcome. Those beside the best are good ones that cost little to find.
    pub lines: usize,
    pub control: &'a Control,
}

/// What a [`LineSolver`] found.
#[derive(Debug, Default)]
pub(super) struct Found {
    /// Lines with a value below the cutoff, from the best on.
    pub lines: Vec<Vec<Choice>>,
    /// No line has a value below this. It is `None` if there is no line at all.
    pub bound: Option<i64>,
    pub ticks: u64,
}

/// Working space, which serves any person.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    weights: Vec<i64>,
    values: Values,
    labels: Labels,
}

/// The room for one person's graphs, and for a thread's working space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Room {
    pub arcs: usize,
    pub entries: usize,
    pub labels: usize,
}

impl Room {
    /// Shares out half of a memory budget.
    pub fn new(memory: usize, people: usize, threads: usize) -> Self {
        let (for_person, for_thread) = (memory / 4 / people.max(1), memory / 8 / threads.max(1));
        // The upper limits keep one step of the work within some tens of milliseconds.
        let arcs = (for_person / BYTES_PER_ARC).clamp(1 << 14, 1 << 19);
        Self { arcs, entries: (for_thread / 8).min(1 << 25), labels: (for_thread / BYTES_PER_LABEL).min(1 << 22) }
    }
}

/// Finds the best lines of one person.
#[derive(Debug)]
pub(super) struct LineSolver<'a> {
    constraints: Constraints<'a>,
    /// The sum that the table's lanes hold, as an index of the constraints' sums.
    lane_sum: Option<usize>,
    folded: Graph,
    table: Table,
    relaxed: Vec<Graph>,
    /// For each relaxed graph, the ticks that folding it would lately have saved. It is `None` if that doesn't fit.
    savings: Vec<Option<u64>>,
    room: Room,
    level: Level,
    /// The work of building that no answer has reported yet.
    unreported_ticks: u64,
}

impl<'a> LineSolver<'a> {
    /// Builds the graphs, or returns `None` if they don't fit.
    pub fn new(constraints: Constraints<'a>, room: Room, level: Level) -> Option<Self> {
        let days = constraints.allowed.len();
        let size = |&index: &usize| {
            let sum = &constraints.sums[index];
            let spread = (0..days).map(|day| constraints.gain_range(sum, day)).map(|(least, most)| most - least);
            (sum.measure == Measure::Minutes, spread.sum::<u32>().min(sum.hard.max) / constraints.stride(sum))
        };
        let plain_sums = (0..constraints.sums.len()).filter(|&sum| constraints.sums[sum].measure != Measure::Weekends);
        let lane_sum = plain_sums.max_by_key(size);
        let (mut folded, mut relaxed, mut arcs) = (Graph::of_cells(&constraints.allowed), Vec::new(), 0);
        let patterns =
            constraints.patterns.iter().map(|pattern| (Graph::of_pattern(&constraints, pattern, room.entries), true));
        let sums = constraints.sums.iter().enumerate().filter(|&(index, _)| Some(index) != lane_sum);
        let sums = sums.map(|(_, sum)| (Graph::of_sum(&constraints, sum, room.entries), false));
        for (graph, is_pattern) in patterns.chain(sums) {
            let graph = graph?;
            // A graph with one node a day adds no nodes to a product.
            let product = (is_pattern || graph.nodes() <= days).then(|| folded.product(&graph, room.arcs)).flatten();
            arcs += graph.arcs() + product.as_ref().map_or(0, Graph::arcs);
            match product {
                Some(product) => folded = product,
                None if graph.is_empty() => folded = graph,
                None => relaxed.push(graph),
            }
        }
        let mut relaxed = Graph::joined_where_apart(relaxed);
        if let Some(empty) = relaxed.iter().position(Graph::is_empty) {
            folded = relaxed.swap_remove(empty);
        }
        let table = match folded.is_empty() {
            true => Table::default(),
            false => Table::new(&folded, &constraints, lane_sum.map(|sum| &constraints.sums[sum]), room.entries)?,
        };
        let (savings, unreported_ticks) = (vec![Some(0); relaxed.len()], arcs as u64 * TICKS_PER_ARC);
        Some(Self { constraints, lane_sum, folded, table, relaxed, savings, room, level, unreported_ticks })
    }

    /// The cost of a line that keeps the hard rules.
    pub fn cost(&self, line: &[Choice]) -> i64 {
        let (constraints, width) = (&self.constraints, self.constraints.ward.shifts.len());
        let of_graph = |graph: &Graph| graph.base + graph.extra_cost(line).expect("the line keeps the hard rules");
        let wishes =
            line.iter().enumerate().map(|(day, &choice)| constraints.wishes[day * width + usize::from(choice)]);
        let of_lanes = self.lane_sum.map_or(0, |sum| {
            let sum = &constraints.sums[sum];
            sum.penalty(constraints.total(sum, line)).expect("the line keeps the hard rules")
        });
        of_graph(&self.folded) + self.relaxed.iter().map(of_graph).sum::<i64>() + wishes.sum::<i64>() + of_lanes
    }

    /// Looks for the best line.
    pub fn solve(&mut self, query: &Query, scratch: &mut Scratch) -> Found {
        scratch.weights.clear();
        let wishes = query.weights.iter().zip(&self.constraints.wishes);
        scratch.weights.extend(wishes.map(|(weight, wish)| (weight + wish * query.scale).min(BANNED)));
        loop {
            let (Attempt { mut found, mut is_settled, mut label_ticks }, broken) = self.solve_as_folded(query, scratch);
            if !is_settled && !query.is_exact && query.cutoff == i64::MAX {
                let mut toll_ticks = 0;
                found.lines.extend(self.line_under_tolls(query, scratch, &mut toll_ticks));
                found.ticks += toll_ticks;
                label_ticks += toll_ticks;
                is_settled = !found.lines.is_empty();
            }
            let has_folded = self.fold_if_cheaper(&broken, label_ticks, !is_settled, query.control);
            self.unreported_ticks += found.ticks;
            if is_settled || !has_folded {
                found.ticks = std::mem::take(&mut self.unreported_ticks);
                return found;
            }
        }
    }

    /// Some good line, for when the labels found none at all. In a long roster they can all use up a relaxed limit, such
    /// as that on weekends, too early to reach their hours. So each choice pays a toll for each limit that the table's
    /// best line breaks, and the tolls double until the labels get through.
    fn line_under_tolls(&self, query: &Query, scratch: &mut Scratch, ticks: &mut u64) -> Option<Vec<Choice>> {
        let (constraints, width) = (&self.constraints, self.constraints.ward.shifts.len());
        let untolled = scratch.weights.clone();
        let largest = untolled.iter().filter(|&&weight| weight < NO_VALUE).map(|weight| weight.abs()).max();
        let first_toll = (largest.unwrap_or(0) / 8).clamp(1, 1 << 36);
        let mut found = None;
        for round in 0..TOLL_ROUNDS {
            let mut line = Vec::new();
            self.table.complete(&scratch.values, Place::default(), &mut line);
            for sum in &constraints.sums {
                let total = constraints.total(sum, &line);
                let toll = (first_toll << round) * (i64::from(total > sum.hard.max) - i64::from(total < sum.hard.min));
                for (cell, weight) in scratch.weights.iter_mut().enumerate() {
                    if *weight < NO_VALUE && constraints.gain(sum, cell / width, (cell % width) as Choice) > 0 {
                        *weight = (*weight + toll).clamp(-(1 << 50), 1 << 50);
                    }
                }
            }
            let (attempt, _) = self.solve_as_folded(query, scratch);
            *ticks += attempt.found.ticks;
            found = attempt.found.lines.into_iter().next();
            if attempt.is_settled || query.control.check_setup().is_err() {
                break;
            }
        }
        scratch.weights = untolled;
        found
    }

    /// Solves with the graphs as they are. Also returns the relaxed graphs in which the table's best line has a cost.
    fn solve_as_folded(&self, query: &Query, scratch: &mut Scratch) -> (Attempt, Vec<usize>) {
        let Scratch { weights, values, labels } = scratch;
        let mut attempt = Attempt { found: Found::default(), is_settled: true, label_ticks: 0 };
        if self.folded.is_empty() {
            return (attempt, Vec::new());
        }
        let (width, days) = (self.constraints.ward.shifts.len(), self.constraints.allowed.len());
        let least = self.table.fill(self.level, weights, width, query.scale, values);
        attempt.found.ticks = self.table.ticks;
        if least >= NO_VALUE {
            return (attempt, Vec::new());
        }
        let base = self.relaxed.iter().map(|graph| graph.base * query.scale).sum::<i64>();
        attempt.found.bound = Some(least + base);
        let mut cutoff = query.cutoff.saturating_sub(base).min(NO_VALUE);
        if least >= cutoff {
            return (attempt, Vec::new());
        }
        let mut line = Vec::with_capacity(days);
        self.table.complete(values, Place::default(), &mut line);
        attempt.found.ticks += (days * (60 + 15 * self.relaxed.len())) as u64;
        let is_broken =
            |&index: &usize| self.relaxed[index].extra_cost(&line).is_none_or(|cost| cost * query.scale > 0);
        let broken: Vec<usize> = (0..self.relaxed.len()).filter(is_broken).collect();
        if broken.is_empty() {
            attempt.found.lines = self.with_detours(line, weights, values, query, cutoff);
            attempt.found.ticks += (days * (100 + 15 * self.relaxed.len()) * (query.lines - 1)) as u64;
            return (attempt, broken);
        }
        let (table, relaxed, scale, control) = (&self.table, &self.relaxed[..], query.scale, query.control);
        let labelling = Labelling { table, values, relaxed, weights, width, scale, control };
        let mut beam = FIRST_BEAM;
        loop {
            let proved = labels.search(&labelling, cutoff, beam);
            let (values, lines): (Vec<i64>, Vec<_>) = labels.lines().take(query.lines).unzip();
            cutoff = values.first().copied().unwrap_or(cutoff);
            attempt.found.lines.splice(..0, lines);
            attempt.is_settled = proved >= cutoff;
            attempt.found.bound = Some(proved.min(cutoff)).filter(|&bound| bound < NO_VALUE).map(|bound| bound + base);
            let is_last = beam * BEAM_GROWTH * days > self.room.labels || !query.is_exact && beam >= HEURISTIC_BEAM;
            // Without a need for proof, any line will do, and so will none if there is a cutoff.
            attempt.is_settled |=
                !query.is_exact && (!attempt.found.lines.is_empty() || is_last && query.cutoff < i64::MAX);
            if attempt.is_settled || is_last || control.check_setup().is_err() {
                break;
            }
            beam *= BEAM_GROWTH;
        }
        attempt.label_ticks = std::mem::take(&mut labels.ticks);
        attempt.found.ticks += attempt.label_ticks;
        (attempt, broken)
    }

    /// The table's best line, and those of its detours that are below the cutoff in the relaxed graphs too.
    fn with_detours(
        &self,
        best: Vec<Choice>,
        weights: &[i64],
        values: &Values,
        query: &Query,
        cutoff: i64,
    ) -> Vec<Vec<Choice>> {
        let mut lines = Vec::new();
        for (value, line) in self.table.detours(values, weights, query.scale, &best, query.lines - 1, cutoff) {
            let extra: Option<i64> = self.relaxed.iter().map(|graph| graph.extra_cost(&line)).sum();
            lines.extend(
                extra
                    .map(|extra| value + extra * query.scale)
                    .filter(|&value| value < cutoff)
                    .map(|value| (value, line)),
            );
        }
        lines.sort();
        [best].into_iter().chain(lines.into_iter().map(|(_, line)| line)).collect()
    }

    /// Charges the ticks of a search to the graphs that made it necessary, and folds in one that has cost enough, or
    /// the one that has cost most if it `is_urgent`. Returns whether a graph was folded in.
    fn fold_if_cheaper(&mut self, broken: &[usize], label_ticks: u64, is_urgent: bool, control: &Control) -> bool {
        let days = self.folded.layers.len() as u64;
        for (index, saving) in self.savings.iter_mut().enumerate() {
            let Some(saving) = saving else { continue };
            if broken.contains(&index) {
                *saving += label_ticks / broken.len() as u64;
            }
            // A product has about half of the pairs of nodes that its factors allow.
            *saving = saving.saturating_sub(self.table.ticks * (self.relaxed[index].nodes() as u64 - days) / days / 2);
        }
        while let Some((saving, index)) = broken.iter().filter_map(|&index| Some((self.savings[index]?, index))).max() {
            let building = self.folded.arcs() as u64 * self.relaxed[index].nodes() as u64 / days * TICKS_PER_ARC;
            if !is_urgent && saving < building / 2 || control.check_setup().is_err() {
                break;
            }
            self.unreported_ticks += building.min(self.room.arcs as u64 * TICKS_PER_ARC);
            if self.fold(index).is_some() {
                return true;
            }
            self.savings[index] = None;
        }
        false
    }

    /// Folds in a relaxed graph, unless the product doesn't fit.
    fn fold(&mut self, index: usize) -> Option<()> {
        let product = self.folded.product(&self.relaxed[index], self.room.arcs)?;
        if !product.is_empty() {
            let sum = self.lane_sum.map(|sum| &self.constraints.sums[sum]);
            self.table = Table::new(&product, &self.constraints, sum, self.room.entries)?;
        }
        self.folded = product;
        self.relaxed.remove(index);
        self.savings.remove(index);
        self.savings.iter_mut().flatten().for_each(|saving| *saving = 0);
        Some(())
    }
}

/// The result of one fill of the table, and of the search that it guided.
struct Attempt {
    found: Found,
    /// Whether the query has the answer that it asked for.
    is_settled: bool,
    label_ticks: u64,
}
