//! Counting a packing by always filling the open cell that is most enclosed.
//!
//! That makes less than twice the nodes of branching on the item with the fewest options, and on a solid board a
//! twentieth of those of a fixed order. It takes problems of up to 128 items that are all covered exactly once, where
//! each option has some cells of the puzzle's [`CellLayout`] and a *piece*, which is any other item.
//!
//! The inner loops are in the crate `excover-corners`.
//!
//! Checkpoints name the jobs by their places, so a change to how they are made leaves older checkpoints unusable.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use excover::internal::vector_level;
use excover::plan::{Cut, Plan};
use excover::{Control, Error, Group, ItemId, OptionId, Problem, Settings};
use excover_corners::{Bits, CornerKernel, MAX_ITEMS, Tables, packed, unpacked};
use fearless_simd::Level;

use super::{KernelPlan, is_for_kernels};
use crate::CellLayout;
use crate::jobs::{JobCount, Jobs};

/// The least and the most nodes of each level that an estimate follows. With 1024 it takes some 2 ms, and is mostly right
/// within a fifth. A larger tree repays a larger sample, and gets one node for each `NODES_PER_SAMPLE` of its own.
const SAMPLES: (usize, usize) = (192, 8192);
const NODES_PER_SAMPLE: f64 = 1e5;
/// Estimates are rough, so one must be below this share of another to be taken for better.
const CLEAR_GAIN: f64 = 0.8;
/// A piece with more placements than a corner has options is not worth a try at placing it early.
const FEW_PLACEMENTS: usize = 64;
/// The share of the estimated count that may go into looking for a better piece to break the symmetry with. The best
/// piece of the Tetris cube halves the tree, and is the sixth to be tried.
const PROBE_SHARE: f64 = 0.015;
/// A node of an estimate costs as much as this many of a count, since most of its children are thrown away.
const PROBE_COST: f64 = 15.0;
/// The nodes of a job, some 30 ms. Each job ends with buckets that are nearly empty, so shorter jobs waste more.
const JOB_NODES: f64 = 2e6;
const MOST_JOBS: f64 = 16384.0;
/// A tree with more nodes is left to the other methods, since its jobs would be too long to do again after a stop.
const LARGE_TREE: f64 = 1e13;
/// The jobs start from at least this many nodes in all, so that they are alike in size.
const LEAST_STARTS: usize = 1024;

/// Nodes to search below, and how many solutions each of theirs stands for.
#[derive(PartialEq)]
struct WeightedNodes {
    nodes: Vec<Bits>,
    weight: u64,
}

fn nodes_of(starts: &[WeightedNodes]) -> Vec<Bits> {
    starts.iter().flat_map(|starts| &starts.nodes).copied().collect()
}

/// One way to begin the search, and the estimated nodes below it.
struct Opening {
    starts: Vec<WeightedNodes>,
    nodes: f64,
}

struct Piece {
    item: ItemId,
    placements: Vec<u128>,
}

impl Piece {
    /// Branches on this piece in the nodes where it is not placed yet, and keeps the others.
    fn placed_in(&self, nodes: &[Bits]) -> Vec<Bits> {
        let mut children = Vec::new();
        for open in nodes.iter().copied().map(packed) {
            let placements = if open >> self.item.index() & 1 == 1 { &self.placements[..] } else { &[0] };
            children.extend(placements.iter().filter(|&items| items & !open == 0).map(|items| unpacked(open ^ items)));
        }
        children
    }
}

/// A count that is being prepared for the kernel.
pub(crate) struct Corners {
    tables: Tables,
    level: Level,
    /// The kernel for the estimates, and the nodes of each level that it follows.
    kernel: CornerKernel,
    sample: usize,
    /// The items of each option of the problem, and all items.
    options: Vec<u128>,
    all: u128,
    /// Those with the fewest placements are first, since they are the likeliest to be worth placing early.
    pieces: Vec<Piece>,
}

impl Corners {
    pub fn may_take(problem: &Problem) -> bool {
        (1..=MAX_ITEMS).contains(&problem.item_count())
    }

    /// Returns `None` if the problem does not suit the kernel, or the settings force another method.
    pub fn new(problem: &Problem, layout: &CellLayout, dead: &[OptionId], settings: &Settings) -> Option<Self> {
        if !Self::may_take(problem) || !is_for_kernels(problem, settings) {
            return None;
        }
        let (cells, all) = (layout.sweep(), u128::MAX >> (MAX_ITEMS - problem.item_count()));
        let bit = |item: ItemId| 1u128 << cells.numbers.get(item.index()).unwrap_or(&item.index());
        let options: Vec<u128> =
            problem.options().map(|option| problem.uses(option).map(|used| bit(used.item)).sum()).collect();
        // Shapes with any number of copies have no item, and the memo counts their tilings far faster.
        let all_pieces: u128 = problem.items().skip(layout.len()).map(bit).sum();
        if options.iter().any(|items| items & all_pieces == 0 || items & !all_pieces == 0) {
            return None;
        }
        let mut live = options.clone();
        dead.iter().for_each(|option| live[option.index()] = 0);
        let live: Vec<Bits> = live.into_iter().filter(|&items| items != 0).map(unpacked).collect();
        let level = vector_level(settings.vectors);
        let (tables, kernel) = (Tables::new(&cells.neighbors, &live, level), CornerKernel::new(level));
        let piece = |item: ItemId| {
            let placements = live.iter().map(|&items| packed(items)).filter(|items| items & bit(item) != 0);
            Piece { item, placements: placements.collect() }
        };
        let mut order: Vec<usize> = (layout.len()..problem.item_count()).collect();
        order.sort_by_cached_key(|&item| piece(ItemId::new(item)).placements.len() as u64);
        let pieces = order.into_iter().map(ItemId::new).map(piece).collect();
        Some(Self { tables, level, kernel, sample: SAMPLES.0, options, all, pieces })
    }

    /// The plan to count the cases of `cut`, or of a better cut by the same group. There is none if the tree is too
    /// large, or if at first sight it takes less than `least_ticks`.
    pub fn plan(
        mut self,
        cut: &Cut,
        group: Option<&Group>,
        dead: &[OptionId],
        least_ticks: f64,
        control: &Control,
    ) -> Result<Option<KernelPlan>, Error> {
        let Some(starts) = self.starts_of(cut) else { return Ok(None) };
        let nodes = self.estimate(nodes_of(&starts));
        if nodes > LARGE_TREE || nodes * (CornerJobs::NODE_TICKS as f64) < least_ticks {
            return Ok(None);
        }
        self.sample = ((nodes / NODES_PER_SAMPLE) as usize).clamp(SAMPLES.0, SAMPLES.1);
        let mut top = self.place_rare_pieces(starts);
        let mut why = cut.summary().to_string();
        if let Some((group, piece)) = group.and_then(|group| Some((group, self.better_piece(&top)?))) {
            let cut = Cut::at(piece, group, dead, control)?;
            let other = self.starts_of(&cut).map(|starts| self.place_rare_pieces(starts));
            if let Some(better) = other.filter(|other| other.nodes < top.nodes) {
                top = better;
                why = cut.summary().into();
            }
        }
        let Opening { starts, nodes } = top;
        let jobs = self.split(starts, (nodes / JOB_NODES).clamp(1.0, MOST_JOBS) as usize);
        let jobs = Arc::new(CornerJobs { tables: self.tables, level: self.level, jobs, nodes, why });
        let plan = Plan::new(move |settings| Ok(JobCount::new(jobs.clone(), settings)));
        Ok(Some(KernelPlan { plan, ticks: nodes * CornerJobs::NODE_TICKS as f64 }))
    }

    /// The nodes that a cut leaves, by weight.
    fn starts_of(&self, cut: &Cut) -> Option<Vec<WeightedNodes>> {
        let mut starts: Vec<WeightedNodes> = Vec::new();
        for case in &cut.cases {
            let weight = u64::try_from(&case.weight).ok()?;
            let take = |open: u128, option: OptionId| open & !self.options[option.index()];
            let nodes = case.starts().map(|taken| self.tables.with_forced(taken.into_iter().fold(self.all, take)));
            match starts.iter_mut().find(|starts| starts.weight == weight) {
                Some(starts) => starts.nodes.extend(nodes),
                None => starts.push(WeightedNodes { nodes: nodes.collect(), weight }),
            }
        }
        Some(starts)
    }

    /// The kernel never branches on a piece. If a piece with few placements is better placed at once, that is done here.
    /// For the pentominoes in 3x4x5 it leaves a third of the tree.
    fn place_rare_pieces(&mut self, starts: Vec<WeightedNodes>) -> Opening {
        let mut top = Opening { nodes: self.estimate(nodes_of(&starts)), starts };
        for piece in 0..self.pieces.len() {
            let piece = &self.pieces[piece];
            if piece.placements.len() > FEW_PLACEMENTS || nodes_of(&top.starts).len() > 4 * LEAST_STARTS {
                break;
            }
            let place =
                |starts: &WeightedNodes| WeightedNodes { nodes: piece.placed_in(&starts.nodes), weight: starts.weight };
            let starts: Vec<WeightedNodes> = top.starts.iter().map(place).collect();
            if starts == top.starts {
                continue;
            }
            let nodes = self.estimate(nodes_of(&starts));
            if nodes < CLEAR_GAIN * top.nodes {
                top = Opening { starts, nodes };
            } else if !self.may_probe(&top) {
                break;
            }
        }
        top
    }

    /// Estimates the trees below some nodes, by following an even sample of each level.
    fn estimate(&mut self, mut level: Vec<Bits>) -> f64 {
        let (mut nodes, mut weight) = (0.0, 1.0);
        while !level.is_empty() {
            nodes += weight * level.len() as f64;
            let step = level.len().div_ceil(self.sample);
            let sample: Vec<Bits> = level.iter().copied().step_by(step).collect();
            weight *= level.len() as f64 / sample.len() as f64;
            level = self.kernel.children(&self.tables, &sample);
        }
        nodes
    }

    fn may_probe(&self, top: &Opening) -> bool {
        PROBE_COST * self.kernel.nodes as f64 <= PROBE_SHARE * top.nodes
    }

    /// Looks for a piece that would break the symmetry with a smaller tree than `top` has.
    fn better_piece(&mut self, top: &Opening) -> Option<ItemId> {
        let symmetries = top.starts.iter().map(|starts| starts.weight).fold(1, u64::max);
        let (root, mut best, mut least) = ([self.tables.with_forced(self.all)], None, CLEAR_GAIN * top.nodes);
        for piece in 0..self.pieces.len() {
            if !self.may_probe(top) {
                break;
            }
            let nodes = self.estimate(self.pieces[piece].placed_in(&root)) / symmetries as f64;
            if nodes < least {
                best = Some(self.pieces[piece].item);
                least = nodes;
            }
        }
        best
    }

    /// Replaces the nodes by their children until there are enough, and deals them out to about this many jobs.
    fn split(&mut self, mut starts: Vec<WeightedNodes>, jobs: usize) -> Vec<WeightedNodes> {
        // A solution has no children, and would be lost.
        let has_solution = |starts: &WeightedNodes| starts.nodes.contains(&Bits::default());
        while (1..LEAST_STARTS.max(2 * jobs)).contains(&nodes_of(&starts).len()) && !starts.iter().any(has_solution) {
            for starts in &mut starts {
                starts.nodes = self.kernel.children(&self.tables, &starts.nodes);
            }
        }
        let (per_job, mut dealt) = (nodes_of(&starts).len().div_ceil(jobs).max(1), Vec::new());
        for WeightedNodes { nodes, weight } in starts {
            let jobs = nodes.len().div_ceil(per_job);
            for job in 0..jobs {
                dealt.push(WeightedNodes { nodes: nodes[job..].iter().copied().step_by(jobs).collect(), weight });
            }
        }
        dealt
    }
}

struct CornerJobs {
    tables: Tables,
    level: Level,
    jobs: Vec<WeightedNodes>,
    /// The estimated nodes of all jobs.
    nodes: f64,
    /// What symmetry has left to search, for the statistics.
    why: String,
}

impl Jobs for CornerJobs {
    type Kernel = CornerKernel;
    const NODE_TICKS: u64 = 42;

    fn len(&self) -> usize {
        self.jobs.len()
    }

    fn key(&self, job: usize) -> [u64; 3] {
        let WeightedNodes { nodes, weight } = &self.jobs[job];
        let mix = |hash: u64, &word: &u32| (hash.rotate_left(23) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        [nodes.as_flattened().iter().fold(0, mix), nodes.len() as u64, *weight]
    }

    fn estimated_nodes(&self) -> Option<f64> {
        Some(self.nodes)
    }

    fn kernel(&self) -> CornerKernel {
        CornerKernel::new(self.level)
    }

    fn start(&self, kernel: &mut CornerKernel, job: usize) -> u64 {
        kernel.start(&self.jobs[job].nodes);
        self.jobs[job].weight
    }

    fn run(&self, kernel: &mut CornerKernel, until: u64) -> Option<u64> {
        kernel.run(&self.tables, until)
    }

    fn nodes(kernel: &CornerKernel) -> u64 {
        kernel.nodes
    }

    fn describe(&self) -> (String, Vec<String>) {
        ("fill, the most enclosed cell first".into(), vec![self.why.clone()])
    }
}
