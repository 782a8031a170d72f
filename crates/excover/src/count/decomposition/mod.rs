//! Counting and least cost over a tree decomposition.
//!
//! The sweep needs a line through the problem with a narrow frontier. Here the line may fork: once the options near the
//! root of a tree are decided, its subtrees are independent, and each is solved once for each state that it can be left in.
//!
//! | Module | Job |
//! |---|---|
//! | `graph`, `elimination`, `beam`, `tree` | They find a decomposition and improve it. |
//! | `schedule` | It turns the tree into steps, each of which chooses an option or forks. |
//! | `layout`, `transition`, `rules`, `kernel` | They say what a state is, and how a step changes it. |
//! | `renaming` | It finds interchangeable values, so that states can be kept up to renaming. |
//! | `walk`, `pass`, `totals` | They make the layers of states, and add up counts or least costs. |
//! | `forecast` | It estimates the work that is left. |
//!
//! Only a walk shows what a tree really costs, and one bit of width can double that. So the walk takes turns with rounds of
//! beam search and annealing, each twice as long as the last, and starts again when a round finds a much better tree.

mod beam;
mod elimination;
mod forecast;
mod graph;
mod kernel;
mod layout;
mod pass;
mod renaming;
mod rules;
mod schedule;
mod totals;
mod transition;
mod tree;
mod walk;

use std::sync::Arc;

use beam::Beam;
use elimination::{Eliminated, Elimination};
use graph::Graph;
use num_bigint::BigUint;
use renaming::Renaming;
use schedule::Schedule;
pub(crate) use totals::Measure;
use tree::{Annealing, Tree};
use walk::Walk;

use crate::problem::matrix::Matrix;
use crate::search::Effort;
use crate::symmetry::label::Labeler;

/// The beam search of the first round has this many ticks for each unit of the matrix's size.
const FIRST_ROUND_PER_ENTRY: u64 = 500;
/// Another round is made while it is at most this share of the walk's forecast. The share fades with each round that
/// gains nothing.
const ANNEALING_SHARE: f64 = 0.1;
const FADING: f64 = 0.8;
/// The walk starts again on a tree that would save it this share of what it has left.
const WORTH_RESTARTING: f64 = 0.2;
/// Interchangeable values are sought once the walk's forecast is this many ticks for each unit of the matrix's size, and
/// the search for them is given up after as many.
const LABELING_PER_ENTRY: u64 = 3_000;

/// Why a problem can't be solved in this way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    TooWide,
    Memory,
}

/// What is being done in place of the walk.
#[derive(Default)]
enum Task {
    Eliminating(Elimination),
    Labeling(Box<Labeler>),
    Searching(Box<Beam>),
    Annealing(Box<Annealing>),
    #[default]
    None,
}

pub(crate) struct Decomposition {
    matrix: Arc<Matrix>,
    measure: Measure,
    memory: usize,
    graph: Graph,
    task: Task,
    /// The best tree so far, and the cost of the one that is walked.
    tree: Tree,
    walked_cost: f64,
    walk: Option<Walk>,
    /// What has stopped the walk. A better tree may still get past it.
    obstacle: Option<Obstacle>,
    renaming: Option<Renaming>,
    may_rename: bool,
    /// The ticks of the next round, the share of the forecast that it may be, and the ticks of the walk before it.
    round: u64,
    annealing_share: f64,
    walk_until: u64,
    /// The work outside the current walk.
    past: Effort,
}

impl Decomposition {
    /// About what `new` costs.
    pub fn setup_ticks(matrix: &Matrix) -> u64 {
        Graph::TICKS_PER_ENTRY * matrix.size()
    }

    /// About the memory that it takes before it has any states.
    pub fn least_bytes(matrix: &Matrix) -> u64 {
        250 * matrix.size()
    }

    /// The decomposition of a reduced matrix. A count `may_rename` interchangeable values.
    pub fn new(matrix: Arc<Matrix>, measure: Measure, memory: usize, may_rename: bool) -> Self {
        let graph = Graph::new(&matrix);
        let elimination = Elimination::new(&graph, None);
        Self {
            may_rename: may_rename && matches!(measure, Measure::Count),
            measure,
            memory,
            graph,
            past: Effort { ticks: Self::setup_ticks(&matrix), nodes: 0 },
            task: Task::Eliminating(elimination),
            tree: Tree::default(),
            walked_cost: f64::INFINITY,
            walk: None,
            obstacle: None,
            renaming: None,
            round: FIRST_ROUND_PER_ENTRY * (matrix.size() + 1),
            annealing_share: ANNEALING_SHARE,
            walk_until: 0,
            matrix,
        }
    }

    /// Works until the ticks of the effort reach `until`. Returns whether it is finished.
    pub fn run(&mut self, until: u64, threads: usize) -> Result<bool, Obstacle> {
        let threads = threads.min(self.memory / 4 / pass::BYTES_PER_THREAD).max(1);
        while self.effort().ticks < until {
            match std::mem::take(&mut self.task) {
                Task::Eliminating(elimination) => self.eliminate(elimination)?,
                Task::Labeling(labeler) => self.label(labeler),
                Task::Searching(beam) => self.search(beam),
                Task::Annealing(annealing) => self.anneal(annealing),
                Task::None if self.walk_on(threads)? => return Ok(true),
                Task::None => {}
            }
        }
        Ok(false)
    }

    fn eliminate(&mut self, mut elimination: Elimination) -> Result<(), Obstacle> {
        let eliminated = elimination.step(&self.graph);
        self.past.ticks += std::mem::take(&mut elimination.ticks);
        match eliminated {
            Eliminated::Some if elimination.bytes() > self.memory => return Err(Obstacle::Memory),
            Eliminated::Some => self.task = Task::Eliminating(elimination),
            Eliminated::TooWide if self.walk.is_none() => return Err(Obstacle::TooWide),
            Eliminated::TooWide => self.start_annealing(self.tree.clone()),
            // Annealing often takes half off the cost of a line.
            Eliminated::All(tree) if self.walk.is_some() => {
                let is_promising = tree.cost() < 2.0 * self.tree.cost();
                self.start_annealing(if is_promising { tree } else { self.tree.clone() });
            }
            Eliminated::All(tree) => {
                self.tree = tree;
                self.start_walk();
            }
        }
        Ok(())
    }

    fn start_walk(&mut self) {
        self.past += self.walk.take().map_or(Effort::default(), |walk| walk.effort);
        self.past.ticks += Schedule::TICKS_PER_ENTRY * self.matrix.size();
        let schedule = Schedule::new(&self.matrix, &self.graph, &self.tree);
        self.walk = Some(Walk::new(schedule, self.renaming.as_ref(), &self.measure));
        self.walked_cost = self.tree.cost();
        self.obstacle = None;
        self.walk_until = self.round / 4;
    }

    /// Takes the walk a little further, or starts a task. Returns whether the walk is finished.
    fn walk_on(&mut self, threads: usize) -> Result<bool, Obstacle> {
        let Some(walk) = &mut self.walk else { return Err(Obstacle::TooWide) };
        if walk.effort.ticks < self.walk_until && self.obstacle.is_none() {
            return walk.advance(threads, self.memory).or_else(|obstacle| {
                self.obstacle = Some(obstacle);
                Ok(false)
            });
        }
        // The other threads wait while one anneals.
        let (left, size) = (walk.ticks_left() / threads as f64, self.matrix.size());
        self.walk_until = walk.effort.ticks + self.round / 8 + 1;
        if self.may_rename && (left > (LABELING_PER_ENTRY * size) as f64 || self.obstacle.is_some()) {
            self.may_rename = false;
            self.task =
                Renaming::labeler(&self.matrix, &self.graph).map_or(Task::None, |own| Task::Labeling(own.into()));
            self.past.ticks += if let Task::Labeling(labeler) = &self.task { labeler.ticks() } else { 0 };
        } else if self.is_worth_annealing(left) {
            match Beam::new(&self.graph, self.round, self.memory / 4) {
                Some(beam) => self.task = Task::Searching(Box::new(beam)),
                None => self.start_annealing(self.tree.clone()),
            }
        } else if let Some(obstacle) = self.obstacle {
            return Err(obstacle);
        }
        Ok(false)
    }

    fn is_worth_annealing(&self, ticks_left: f64) -> bool {
        // However long the forecast, a walk can't take much longer than it takes to fill the memory.
        let longest = 30.0 * self.memory as f64;
        let left = if self.obstacle.is_some() { longest } else { ticks_left.min(longest) };
        (self.round as f64) < self.annealing_share * left
    }

    fn label(&mut self, mut labeler: Box<Labeler>) {
        if labeler.is_finished() {
            self.renaming = Renaming::new(&labeler, self.matrix.option_count());
            if self.renaming.is_some() {
                self.start_walk();
            }
        } else if labeler.ticks() < 10 * LABELING_PER_ENTRY * self.matrix.size() && labeler.bytes() < self.memory / 4 {
            let before = labeler.ticks();
            labeler.step();
            self.past.ticks += labeler.ticks() - before;
            self.task = Task::Labeling(labeler);
        }
    }

    fn search(&mut self, mut beam: Box<Beam>) {
        let order = beam.step(&self.graph);
        self.past.ticks += std::mem::take(&mut beam.ticks);
        self.task = if order.is_some() {
            Task::Eliminating(Elimination::new(&self.graph, order))
        } else {
            Task::Searching(beam)
        };
    }

    fn start_annealing(&mut self, tree: Tree) {
        self.past.ticks += 200 * self.graph.len() as u64;
        self.task = Task::Annealing(Box::new(Annealing::new(tree.clone(), self.round / 3 + 1)));
        if tree.cost() < self.tree.cost() {
            self.tree = tree;
        }
    }

    fn anneal(&mut self, mut annealing: Box<Annealing>) {
        let (before, is_over) = (annealing.ticks, annealing.step(&self.graph));
        self.past.ticks += annealing.ticks - before;
        if !is_over {
            self.task = Task::Annealing(annealing);
            return;
        }
        let cost = annealing.tree.cost();
        self.round *= 2;
        if cost < self.tree.cost() {
            self.tree = annealing.tree;
        }
        let has_gained = self.tree.cost() < (1.0 - WORTH_RESTARTING) * self.walked_cost;
        self.annealing_share = if has_gained { ANNEALING_SHARE } else { self.annealing_share * FADING };
        let (spent, left) = self.walk.as_ref().map_or((0, 0.0), |walk| (walk.effort.ticks, walk.ticks_left()));
        let share_left = if self.obstacle.is_some() { 1.0 } else { left / (spent as f64 + left) };
        if self.tree.cost() < (1.0 - WORTH_RESTARTING) * share_left * self.walked_cost {
            self.start_walk();
        }
    }

    pub fn effort(&self) -> Effort {
        self.walk.as_ref().map_or(self.past, |walk| self.past + walk.effort)
    }

    /// The ticks that are probably still to come and the factor by which that may be too low, once there is a tree.
    pub fn forecast(&self) -> Option<(f64, f64)> {
        let walk = self.walk.as_ref().filter(|_| self.obstacle.is_none())?;
        Some((walk.ticks_left(), walk.growth.error_factor()))
    }

    /// The number of solutions, once a count is finished.
    pub fn count(&self) -> BigUint {
        self.walk.as_ref().map_or(BigUint::ZERO, Walk::count)
    }

    /// The options of the cheapest solutions, once those are found.
    pub fn cheapest(&self) -> Vec<Vec<u32>> {
        self.walk.as_ref().map_or(Vec::new(), Walk::cheapest)
    }

    /// What it has found and done, for the statistics.
    pub fn summary(&self) -> Option<String> {
        let (width, states) = (self.tree.width(), self.walk.as_ref()?.growth.most_states);
        let renaming = self.renaming.as_ref().map(|own| format!(", up to a renaming of {} values", own.planes));
        Some(format!(
            "the tree had width {width}, and a layer had at most {states} states{}",
            renaming.unwrap_or_default()
        ))
    }
}
