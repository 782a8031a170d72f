//! Counting a small packing by always filling the first open cell of a fixed order.
//!
//! That makes several times the nodes of branching on the item with the fewest options, but a node is two words
//! and costs a few table look-ups. It takes problems whose items are all covered exactly once: up to 64 *cells*, which
//! are the items of the order, and up to 16 others, the *pieces*.
//!
//! Larger trees are better left to the kernel in [`corner`], which chooses its cells.

mod corner;
mod kernel;

use std::sync::Arc;

pub(crate) use corner::Corners;
use excover::plan::{Cut, Plan};
use excover::{Bounds, Branching, Engine, ItemId, Method, OptionId, Problem, Settings};
pub(crate) use kernel::MAX_CELLS;
use kernel::{FillKernel, MAX_PIECES, Tables, WORD};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;

use crate::jobs::{JobCount, Jobs};

/// The random paths that estimate the tree. More paths give a better estimate, and delay the start of the count.
const PROBES: usize = 1000;
/// A tree with more nodes is left to the other methods, since its jobs would be too long to do again after a stop.
const LARGE_TREE: f64 = 2e9;
/// Jobs are split until there are at least this many, so that threads share the work evenly and progress is smooth.
const LEAST_JOBS: usize = 256;

/// Whether all items are to be covered exactly once, and the settings force no other method.
fn is_for_kernels(problem: &Problem, settings: &Settings) -> bool {
    let is_free = (settings.engine, settings.method, settings.branching, settings.look_ahead)
        == (Engine::Auto, Method::Auto, Branching::Auto, None);
    let once = |item| problem.is_primary(item) && problem.bounds(item) == Bounds::ONCE;
    is_free && problem.items().all(once) && !problem.has_amounts()
}

/// A kernel's plan to count, and the ticks that it is estimated to take.
pub(crate) struct KernelPlan {
    pub plan: Plan,
    pub ticks: f64,
}

/// A set of items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Items {
    cells: u64,
    pieces: u16,
}

impl Items {
    fn contains(self, other: Self) -> bool {
        (other.cells & !self.cells) | u64::from(other.pieces & !self.pieces) == 0
    }

    fn without(self, other: Self) -> Self {
        Self { cells: self.cells & !other.cells, pieces: self.pieces & !other.pieces }
    }
}

/// A count, ready for the kernel.
pub(crate) struct Fill {
    /// For each cell, the live options whose first cell it is.
    options: Vec<Vec<Items>>,
    /// The open items of each job, and its weight.
    jobs: Vec<(Items, u64)>,
    /// What symmetry has left to search, for the statistics.
    why: String,
}

impl Fill {
    /// Prepares the count of the cut's subproblems, if the problem suits the kernel and the settings force no other
    /// method.
    pub fn new(problem: &Problem, order: &[ItemId], dead: &[OptionId], cut: &Cut, settings: &Settings) -> Option<Self> {
        let small = (1..=MAX_CELLS).contains(&order.len()) && problem.item_count() <= order.len() + MAX_PIECES;
        if !small || !is_for_kernels(problem, settings) {
            return None;
        }
        let mut pieces = 0..;
        let bits = problem.items().map(|item| match order.iter().position(|&cell| cell == item) {
            Some(cell) => Some(Items { cells: 1 << cell, pieces: 0 }),
            None => Some(Items { cells: 0, pieces: 1u16.checked_shl(pieces.next()?)? }),
        });
        let bits: Vec<Items> = bits.collect::<Option<_>>()?;
        let union = |a: Items, b: Items| Items { cells: a.cells | b.cells, pieces: a.pieces | b.pieces };
        let items_of = |option| problem.uses(option).map(|used| bits[used.item.index()]).fold(Items::default(), union);

        let (mut options, dead) = (vec![Vec::new(); MAX_CELLS], dead.iter().collect::<FxHashSet<_>>());
        for items in problem.options().filter(|option| !dead.contains(option)).map(items_of) {
            options.get_mut(items.cells.trailing_zeros() as usize)?.push(items);
        }
        let all = bits.iter().copied().fold(Items::default(), union);
        let mut jobs = Vec::new();
        for case in &cut.cases {
            let weight = u64::try_from(&case.weight).ok()?;
            jobs.extend(case.starts().map(|taken| (taken.into_iter().map(items_of).fold(all, Items::without), weight)));
        }
        let fill = Self { options, jobs, why: cut.summary().into() };
        (fill.widest() <= 4 * WORD).then_some(fill)
    }

    /// The plan to count, unless the tree is too large.
    pub fn plan(mut self) -> Option<KernelPlan> {
        let nodes = self.estimate();
        if nodes > LARGE_TREE {
            return None;
        }
        self.split();
        Some(match self.widest().div_ceil(WORD) {
            0 | 1 => self.plan_with::<1>(nodes),
            2 => self.plan_with::<2>(nodes),
            _ => self.plan_with::<4>(nodes),
        })
    }

    fn plan_with<const W: usize>(self, nodes: f64) -> KernelPlan {
        let jobs = Arc::new(FillJobs::<W> { tables: Tables::new(&self.options), fill: self, nodes });
        let plan = Plan::new(move |settings| Ok(JobCount::new(jobs.clone(), settings)));
        KernelPlan { plan, ticks: nodes * FillJobs::<W>::NODE_TICKS as f64 }
    }

    /// The most options that start at any one cell.
    fn widest(&self) -> usize {
        self.options.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The open items after each option that fits at the first open cell.
    fn children(&self, open: Items) -> impl Iterator<Item = Items> {
        let options = self.options.get(open.cells.trailing_zeros() as usize).into_iter().flatten();
        options.filter(move |&&option| open.contains(option)).map(move |&option| open.without(option))
    }

    /// Knuth's estimate of the nodes.
    fn estimate(&self) -> f64 {
        let (mut rng, mut children, mut nodes) = (ChaCha8Rng::seed_from_u64(0), Vec::new(), 0.0);
        let probes = PROBES.div_ceil(self.jobs.len().max(1));
        for &(mut open, _) in self.jobs.iter().flat_map(|job| std::iter::repeat_n(job, probes)) {
            let mut width = 1.0 / probes as f64;
            loop {
                children.clear();
                children.extend(self.children(open));
                if children.is_empty() {
                    break;
                }
                width *= children.len() as f64;
                nodes += width;
                open = children[rng.random_range(0..children.len())];
            }
        }
        nodes
    }

    /// Replaces the jobs by their children, a level at a time, until there are enough.
    fn split(&mut self) {
        while self.jobs.len() < LEAST_JOBS && self.jobs.iter().any(|(open, _)| open.cells != 0) {
            let below = |&(open, weight): &(Items, u64)| {
                self.children(open).chain((open.cells == 0).then_some(open)).map(move |child| (child, weight))
            };
            self.jobs = self.jobs.iter().flat_map(below).collect();
        }
    }
}

struct FillJobs<const W: usize> {
    fill: Fill,
    tables: Tables<W>,
    /// Knuth's estimate of the nodes of all jobs.
    nodes: f64,
}

impl<const W: usize> Jobs for FillJobs<W> {
    type Kernel = FillKernel;
    const NODE_TICKS: u64 = 24 + 2 * W as u64;

    fn len(&self) -> usize {
        self.fill.jobs.len()
    }

    fn key(&self, job: usize) -> [u64; 3] {
        let (open, weight) = self.fill.jobs[job];
        [open.cells, open.pieces.into(), weight]
    }

    fn estimated_nodes(&self) -> Option<f64> {
        Some(self.nodes)
    }

    fn kernel(&self) -> FillKernel {
        FillKernel::default()
    }

    fn start(&self, kernel: &mut FillKernel, job: usize) -> u64 {
        let (open, weight) = self.fill.jobs[job];
        kernel.start(&self.tables, open);
        weight
    }

    fn run(&self, kernel: &mut FillKernel, until: u64) -> Option<u64> {
        kernel.run(&self.tables, until)
    }

    fn nodes(kernel: &FillKernel) -> u64 {
        kernel.nodes
    }

    fn describe(&self) -> (String, Vec<String>) {
        ("fill, the first open cell first".into(), vec![self.fill.why.clone()])
    }
}
