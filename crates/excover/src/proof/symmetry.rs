//! Symmetry breaking, for a proof that there is no solution.
//!
//! A *node* is a set of options that are taken, and its group has the symmetries of the formula that keep that set. The
//! node branches on an item that takes exactly one more option, and keeps one of those options from each orbit. Each
//! other option gets a clause that forbids it at the node, by VeriPB's redundance rule. The witness is a symmetry that
//! turns a solution with that option into one with the option that is kept.
//!
//! The checker must see that the new solution satisfies the earlier clauses too. Each of those has an option that
//! conflicts with it, since the nodes are split from the top down, so unit propagation shows it.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::formula::Formula;
use super::log::Log;
use super::tree::Case;
use crate::learn::Literal;
use crate::problem::matrix::{Lists, NO_COLOR};
use crate::reduce::Propagator;
use crate::symmetry::group::ranks;
use crate::symmetry::label::{Graph, Labeler};
use crate::{Decision, OptionId};

/// For each clause the checker maps the whole formula and propagates every earlier clause. These limits on the clauses,
/// and on their number times the size of the matrix, keep that to some seconds.
const MOST_CLAUSES: usize = 600;
const MOST_MAPPED_ENTRIES: u64 = 30_000_000;
const TICKS_PER_MAPPED_ENTRY: u64 = 20;

/// What symmetry has left of a problem.
pub(super) struct Broken {
    /// Sets of options that need not be taken together.
    pub nogoods: Vec<Vec<u32>>,
    /// Each comes after those that it contains.
    pub cases: Vec<Case>,
}

pub(super) struct SymmetryBreaker {
    /// At the root, after its forced moves.
    state: Propagator,
    /// For each option, a number that is the same for those with equal costs and assumptions.
    labels: Vec<u32>,
    /// The nodes that are still to be looked at, and the search for the group of the first.
    waiting: VecDeque<Vec<u32>>,
    labeler: Option<Labeler>,
    broken: Broken,
    memory: usize,
    past_ticks: u64,
}

impl SymmetryBreaker {
    pub fn new(formula: &Formula, state: Propagator, memory: usize) -> Self {
        let mut labels: Vec<_> = (0..formula.matrix.option_count()).map(|own| (formula.costs.get(own), 0)).collect();
        formula.job.iter().for_each(|own| labels[own.option().index()].1 = 1 + u8::from(own.is_take()));
        let (waiting, broken) = (VecDeque::from([Vec::new()]), Broken { nogoods: Vec::new(), cases: Vec::new() });
        Self { state, labels: ranks(&labels), waiting, labeler: None, broken, memory, past_ticks: 0 }
    }

    pub fn ticks(&self) -> u64 {
        self.past_ticks + self.labeler.as_ref().map_or(0, Labeler::ticks)
    }

    /// Whether it has written a clause. That deletes all that was derived before, since a witness must keep every
    /// constraint, and nothing else may be derived until it has finished.
    pub fn has_begun(&self) -> bool {
        !self.broken.nogoods.is_empty()
    }

    /// Works for about `ticks`, and returns whether it is finished.
    pub fn advance(&mut self, ticks: u64, log: &mut Log) -> bool {
        let matrix = &log.formula.matrix;
        let room = MOST_CLAUSES.min((MOST_MAPPED_ENTRIES / matrix.size().max(1)) as usize);
        let room = room.saturating_sub(self.broken.nogoods.len());
        let Some(node) = self.waiting.front().filter(|_| room > 0) else { return true };
        let label = |option: u32| u64::from(self.labels[option as usize]) << 1 | u64::from(node.contains(&option));
        let bounds =
            |item: u32| u64::from(matrix.bounds[item as usize].min) << 32 | u64::from(matrix.bounds[item as usize].max);
        let labeler = self.labeler.get_or_insert_with(|| Labeler::new(Graph::of_matrix(matrix, label, bounds), false));
        labeler.run(labeler.ticks() + ticks);
        if let Some(labeler) = self.labeler.take_if(|labeler| labeler.is_finished() || labeler.bytes() > self.memory) {
            self.past_ticks += labeler.ticks();
            let node = self.waiting.pop_front().expect("it was labelled");
            self.visit(node, labeler, room, log);
        }
        false
    }

    /// The result so far. The nodes that still wait are searched whole.
    pub fn finish(mut self) -> Broken {
        self.broken.cases.extend(self.waiting.into_iter().map(|taken| Case { taken, needs_search: true }));
        self.broken.cases.reverse();
        self.broken
    }

    /// Splits a node, if that takes at most `room` clauses and gains something.
    fn visit(&mut self, node: Vec<u32>, mut labeler: Labeler, room: usize, log: &mut Log) {
        let root = self.state.trail().len();
        let is_alive = self.state.decide(node.iter().map(|&option| Decision::Take(OptionId(option)))).is_some();
        let orbits = is_alive.then(|| self.orbits_to_branch_on(&mut labeler)).flatten();
        self.state.undo(root);
        self.broken.cases.push(Case { taken: node.clone(), needs_search: is_alive && orbits.is_none() });
        let Some(orbits) = orbits else { return };
        if !self.has_begun() {
            log.delete_between(log.formula.last_id(), log.last_id());
            log.comment("symmetry: of the options that a symmetry maps to each other, one is enough");
        }
        let generators: Vec<FxHashMap<u32, u32>> = labeler.option_moves().map(FxHashMap::from_iter).collect();
        let (colors, most) = (ColoredItems::new(&log.formula), self.broken.nogoods.len() + room);
        for orbit in orbits {
            let ways = ways_from(orbit[0], &generators);
            for (place, &option) in orbit.iter().enumerate() {
                let taken = [&node[..], &[option]].concat();
                if place == 0 || self.broken.nogoods.len() == most {
                    self.waiting.push_back(taken);
                    continue;
                }
                let images = symmetry_to(option, &ways, &generators, self.labels.len());
                write_clause(&taken, &images, &colors, log);
                self.past_ticks += TICKS_PER_MAPPED_ENTRY * log.formula.matrix.size();
                self.broken.nogoods.push(taken);
            }
        }
    }

    /// The live options of an item that takes exactly one, by their orbits. It is the item with the fewest orbits, of
    /// those that have fewer orbits than options. Among equals, its options rule out most.
    fn orbits_to_branch_on(&mut self, labeler: &mut Labeler) -> Option<Vec<Vec<u32>>> {
        let state = &self.state;
        self.past_ticks += TICKS_PER_MAPPED_ENTRY * state.matrix().size();
        let mut orbits_of = |item: u32| {
            let mut options: Vec<_> = state.live_options(item).map(|own| (labeler.orbits.least(own), own)).collect();
            options.sort_unstable();
            let orbits = options.chunk_by(|a, b| a.0 == b.0).map(|orbit| orbit.iter().map(|own| own.1).collect());
            orbits.collect::<Vec<Vec<u32>>>()
        };
        let rivals = |orbits: &[Vec<u32>]| -> u64 {
            state.matrix().items(orbits[0][0]).map(|item| u64::from(state.size(item))).sum()
        };
        let items =
            (0..state.matrix().item_count() as u32).filter(|&item| state.need(item) == 1 && state.room(item) == 1);
        let gaining = items.map(&mut orbits_of).filter(|orbits| orbits.iter().any(|orbit| orbit.len() > 1));
        gaining.min_by_key(|orbits| (orbits.len(), std::cmp::Reverse(rivals(orbits))))
    }
}

/// For each other option in the orbit of `first`: a generator that leads there, and the option that it leads from.
fn ways_from(first: u32, generators: &[FxHashMap<u32, u32>]) -> FxHashMap<u32, (usize, u32)> {
    let (mut ways, mut queue) = (FxHashMap::default(), VecDeque::from([first]));
    while let Some(option) = queue.pop_front() {
        for (place, generator) in generators.iter().enumerate() {
            if let Some(&image) = generator.get(&option).filter(|&image| *image != first && !ways.contains_key(image)) {
                ways.insert(image, (place, option));
                queue.push_back(image);
            }
        }
    }
    ways
}

/// The image of every option under a symmetry that takes the first of an orbit to `option`.
fn symmetry_to(
    mut option: u32,
    ways: &FxHashMap<u32, (usize, u32)>,
    generators: &[FxHashMap<u32, u32>],
    option_count: usize,
) -> Vec<u32> {
    let mut images: Vec<u32> = (0..option_count as u32).collect();
    while let Some(&(generator, before)) = ways.get(&option) {
        let moved: Vec<_> = generators[generator].iter().map(|(&from, &to)| (from, images[to as usize])).collect();
        moved.into_iter().for_each(|(from, image)| images[from as usize] = image);
        option = before;
    }
    images
}

/// Writes the clause which says that not all of these options are taken.
fn write_clause(taken: &[u32], images: &[u32], colors: &ColoredItems, log: &mut Log) {
    let formula = log.formula.clone();
    log.text("red").clause(taken.iter().map(|&option| !formula.taken(option))).text(" :");
    let options = (0..).zip(images).map(|(option, &image)| (formula.taken(option), formula.taken(image)));
    for (variable, image) in options.chain(colors.images(images, &formula)).filter(|(own, image)| own != image) {
        log.literal(variable).literal(image);
    }
    log.derive();
}

/// The items that have colours, for working out what a permutation of the options does to the colours' variables.
struct ColoredItems {
    items: Vec<u32>,
    /// For each item, its options with their colours.
    columns: Lists<(u32, u32)>,
}

impl ColoredItems {
    fn new(formula: &Formula) -> Self {
        let items = (0..formula.matrix.item_count() as u32).filter(|&item| !formula.colors[item].is_empty()).collect();
        Self { items, columns: formula.matrix.colored_columns() }
    }

    /// The items after their options are mapped. Those that differ only in the names of their colours are adjacent.
    fn sorted(&self, image: impl Fn(u32) -> u32) -> Vec<MappedItem> {
        let map = |&item: &u32| {
            let mut uses: Vec<(u32, u32)> =
                self.columns[item].iter().map(|&(own, color)| (image(own), color)).collect();
            uses.sort_unstable();
            let mut first_with = FxHashMap::default();
            let mut name = |option, color| (color != NO_COLOR).then(|| *first_with.entry(color).or_insert(option));
            let shape = uses.iter().map(|&(option, color)| (option, name(option, color))).collect();
            MappedItem { shape, item, colors: uses.into_iter().map(|(_, color)| color).collect() }
        };
        let mut items: Vec<_> = self.items.iter().map(map).collect();
        items.sort_unstable();
        items
    }

    /// The variable of each colour, with its image under a symmetry.
    fn images(&self, images: &[u32], formula: &Formula) -> Vec<(Literal, Literal)> {
        let mut pairs = Vec::new();
        for (own, image) in self.sorted(|option| images[option as usize]).into_iter().zip(self.sorted(|option| option))
        {
            debug_assert_eq!(own.shape, image.shape, "a symmetry maps the items with colours to each other");
            let colors = own.colors.into_iter().zip(image.colors).filter(|&(color, _)| color != NO_COLOR);
            pairs.extend(colors.map(|(from, to)| (formula.colored(own.item, from), formula.colored(image.item, to))));
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MappedItem {
    /// Its options in ascending order, each with the least option that has the same colour.
    shape: Vec<(u32, Option<u32>)>,
    item: u32,
    /// The colour that each of those options gives.
    colors: Vec<u32>,
}
