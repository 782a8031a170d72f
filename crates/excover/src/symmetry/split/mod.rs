//! Splitting a problem into weighted cases by the symmetries of what is left, breadth first.
//!
//! A subproblem often has more symmetry than the whole problem, and subproblems that were reached in different ways are
//! often isomorphic. So each *level*, the subproblems that still need equally many options, is labelled. Those with
//! equal forms are merged, and each of the others is replaced by one child for each orbit. Where that gains too little,
//! the subproblems are left as cases for the other methods.
//!
//! At every pause, the weighted counts of all subproblems add up to the count of the problem.

mod branching;
mod worker;

use std::collections::BTreeMap;
use std::sync::Mutex;

use num_bigint::BigUint;
use worker::{Merged, Worker};

use crate::engine::Blueprint;
use crate::reduce::Propagator;
use crate::search::{Backlog, Effort, Mean, OpenBranches, Prober};
use crate::threads::{lock, run_workers};
use crate::Decision;

pub(crate) fn knob(name: &str, default: f64) -> f64 {
    static ALL: std::sync::LazyLock<Vec<(String, f64)>> = std::sync::LazyLock::new(|| std::env::vars().filter_map(|(k, v)| Some((k.strip_prefix("K_")?.to_string(), v.parse().ok()?))).collect());
    ALL.iter().find(|k| k.0 == name).map_or(default, |k| k.1)
}

/// The most ticks that threads work between two pauses, 10 ms.
const LONGEST_CALL: u64 = 30_000_000;

/// How far from solved a subproblem is. Isomorphic subproblems have the same depth, and a child's is less.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Depth {
    /// The options that all items together still need.
    demand: u64,
    live: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Subproblem {
    /// Beyond those of the race.
    pub decisions: Vec<Decision>,
    /// How many solutions each of its own stands for.
    pub weight: BigUint,
    /// Its rough share of the work that the whole problem would take with no symmetry.
    pub share: f64,
    depth: Depth,
    /// A hash that isomorphic subproblems agree in.
    invariant: u64,
    /// Of the options that it has taken.
    cost: i128,
}

impl Subproblem {
    pub fn new(decisions: Vec<Decision>, weight: BigUint, share: f64) -> Self {
        Self { decisions, weight, share, ..Self::default() }
    }

    fn bytes(&self) -> usize {
        300 + 3 * size_of_val(&self.decisions[..])
    }
}

/// The costs that a symmetry must keep, and their places among the different ones.
struct Costs {
    units: Vec<i128>,
    ranks: Vec<u32>,
}

/// What all workers go by.
struct Rules {
    /// Whether the weighted counts must add up. If not, one solution of each class is enough.
    weighs: bool,
    costs: Option<Costs>,
    /// After this many ticks, or with this many bytes of generators, a labelling makes do with what it has found.
    label_ticks: u64,
    worker_bytes: usize,
}

enum Stage {
    /// The next level is still to be chosen.
    Between,
    /// Random probes estimate what searching a subproblem of the level costs.
    Probing(Vec<Subproblem>),
    /// With the buckets that no worker has taken yet.
    Labeling(Vec<Vec<Subproblem>>),
}

pub(crate) struct Splitter {
    rules: Rules,
    job: Vec<Decision>,
    root: Propagator,
    blueprint: Blueprint,
    is_forced: bool,
    memory: usize,
    seed: u64,
    stage: Stage,
    /// The subproblems that wait, by their demand.
    levels: BTreeMap<u64, Vec<Subproblem>>,
    /// Those that will not be split again.
    cases: Vec<Subproblem>,
    bytes: usize,
    is_full: bool,
    workers: Vec<Worker>,
    prober: Option<Prober>,
    /// The ticks of searching one subproblem of the current level.
    search_ticks: Mean,
    /// The ticks that a subproblem of the last level took here.
    split_ticks: f64,
    /// Of the current level before merging: its subproblems, their share, and the workers' ticks.
    before: (usize, f64, u64),
    idle_levels: u32,
    /// The share of the work that orbits and merging have saved, and the share that is left.
    gain: f64,
    open_share: f64,
    /// The product of what merging has gained at each level.
    merge_gain: f64,
    /// The estimated ticks of searching the cases.
    case_ticks: f64,
    merges: u64,
}

impl Splitter {
    /// `None` if the race's own decisions leave no solution.
    #[expect(clippy::too_many_arguments)]
    pub fn new(blueprint: Blueprint, matrix: &std::sync::Arc<crate::problem::matrix::Matrix>, job: &[Decision], start: Vec<Subproblem>, weighs: bool, costs: Option<&[i128]>, settings: &crate::Settings) -> Self {
        let mut root = Propagator::new(matrix);
        let is_possible = root.decide(job.iter().copied()).is_some();
        let costs = costs.map(|units| Costs { units: units.to_vec(), ranks: super::group::ranks(units) });
        let memory = settings.firm_memory() / 4;
        let worker_bytes = memory / 2 / settings.usable_threads();
        let label_ticks = 3_000_000_000 + 20_000 * matrix.size();
        let mut splitter = Self {
            rules: Rules { weighs, costs, label_ticks, worker_bytes },
            job: job.to_vec(),
            workers: vec![Worker::new(root.clone())],
            root,
            blueprint,
            is_forced: settings.symmetry == Some(true),
            memory,
            seed: settings.seed,
            stage: Stage::Between,
            levels: BTreeMap::new(),
            cases: Vec::new(),
            bytes: 0,
            is_full: false,
            prober: None,
            search_ticks: Mean::default(),
            split_ticks: 0.0,
            before: (0, 0.0, 0),
            idle_levels: 0,
            gain: 1.0,
            open_share: 0.0,
            merge_gain: 1.0,
            case_ticks: 0.0,
            merges: 0,
        };
        for subproblem in start.into_iter().filter(|_| is_possible) {
            if let Some(subproblem) = splitter.workers[0].examine(subproblem, &splitter.rules) {
                splitter.enter(subproblem);
            }
        }
        splitter
    }

    fn enter(&mut self, subproblem: Subproblem) {
        self.bytes += subproblem.bytes();
        self.open_share += subproblem.share;
        self.levels.entry(subproblem.depth.demand).or_default().push(subproblem);
    }

    pub fn effort(&self) -> Effort {
        let nodes = self.workers.iter().map(|worker| worker.labeled).sum();
        Effort { ticks: self.worker_ticks() + self.root.ticks, nodes } + self.prober.iter().map(Prober::effort).sum()
    }

    fn worker_ticks(&self) -> u64 {
        self.workers.iter().map(Worker::ticks).sum()
    }

    /// How many times less work its subproblems are than the whole problem.
    pub fn gain(&self) -> f64 {
        self.gain
    }

    /// All subproblems that are open.
    pub fn subproblems(&self) -> Vec<&Subproblem> {
        let mut all: Vec<_> = self.cases.iter().chain(self.levels.values().flatten()).collect();
        match &self.stage {
            Stage::Between => {}
            Stage::Probing(level) => all.extend(level),
            Stage::Labeling(buckets) => all.extend(buckets.iter().flatten()),
        }
        all.extend(self.workers.iter().flat_map(Worker::subproblems));
        all
    }

    /// The estimated ticks of searching the cases so far with a plain search.
    pub fn case_ticks(&self) -> f64 {
        self.case_ticks
    }

    pub fn is_full(&self) -> bool {
        self.is_full
    }

    pub fn summary(&self) -> String {
        let labeled: u64 = self.workers.iter().map(|worker| worker.labeled).sum();
        format!("{labeled} subproblems were labelled and {} merged, gain {:.1}", self.merges, self.gain)
    }

    pub fn take_cases(&mut self) -> Vec<Subproblem> {
        std::mem::take(&mut self.cases)
    }

    /// Works for about `ticks` on each thread. Returns whether only cases are left.
    pub fn run(&mut self, ticks: u64, threads: usize) -> bool {
        self.stage = match std::mem::replace(&mut self.stage, Stage::Between) {
            Stage::Between => match self.next_level() {
                Some(level) => self.begin_probing(level),
                None => return true,
            },
            Stage::Probing(level) => self.probe(level, ticks),
            Stage::Labeling(buckets) => self.label(buckets, ticks, threads),
        };
        false
    }

    /// A child that only bans has the demand of its parent. Where there are such, they are waited for.
    fn next_level(&mut self) -> Option<Vec<Subproblem>> {
        let (demand, level) = self.levels.pop_last()?;
        let bans_last = |own: &Subproblem| matches!(own.decisions.last(), Some(Decision::Ban(_)));
        if !self.rules.weighs || !level.iter().any(bans_last) {
            return Some(level);
        }
        let most = level.iter().map(|own| own.depth.live).max();
        let (now, later): (Vec<_>, Vec<_>) = level.into_iter().partition(|own| Some(own.depth.live) == most);
        if !later.is_empty() {
            self.levels.insert(demand, later);
        }
        Some(now)
    }

    fn begin_probing(&mut self, level: Vec<Subproblem>) -> Stage {
        self.search_ticks = Mean::default();
        let sample = level.iter().step_by(level.len().div_ceil(32));
        let piece = |own: &Subproblem| OpenBranches::single(([&self.job[..], &own.decisions].concat(), 1.0));
        let roots = Backlog::new(sample.map(piece).collect());
        self.before.0 = roots.len();
        match &mut self.prober {
            Some(prober) => prober.turn_to(roots),
            None => self.prober = Some(Prober::new(self.blueprint.build(), roots, None, self.seed)),
        }
        Stage::Probing(level)
    }

    fn probe(&mut self, level: Vec<Subproblem>, ticks: u64) -> Stage {
        let prober = self.prober.as_mut().expect("probing has begun");
        if let Some(probe) = prober.run(prober.effort().ticks.saturating_add(ticks), f64::INFINITY, 0, None) {
            self.search_ticks.add(probe.ticks / self.before.0 as f64);
        }
        if self.search_ticks.count < (level.len() as f64 / 4.0).clamp(4.0, 64.0) {
            return Stage::Probing(level);
        }
        if self.search_ticks.value < knob("STOP", 3.0) * self.split_ticks && !self.is_forced {
            if knob("LOG", 0.0) > 0.0 { eprintln!("leaves {} D {:.0}", level.len(), self.search_ticks.value); }
            self.case_ticks += self.search_ticks.value * level.len() as f64;
            self.cases.extend(level);
            return Stage::Between;
        }
        self.rules.label_ticks = (self.search_ticks.value / 8.0).clamp(1e7, 3e9) as u64;
        self.begin_labeling(level)
    }

    fn begin_labeling(&mut self, mut level: Vec<Subproblem>) -> Stage {
        self.before = (level.len(), level.iter().map(|own| own.share).sum(), self.worker_ticks());
        self.bytes -= level.iter().map(Subproblem::bytes).sum::<usize>();
        level.sort_by_cached_key(|own| own.invariant);
        let mut buckets: Vec<Vec<Subproblem>> = Vec::new();
        for subproblem in level {
            match buckets.last_mut().filter(|bucket| bucket[0].invariant == subproblem.invariant) {
                Some(bucket) => bucket.push(subproblem),
                None => buckets.push(vec![subproblem]),
            }
        }
        buckets.sort_by_cached_key(|bucket| bucket.len() as u64);
        Stage::Labeling(buckets)
    }

    fn label(&mut self, buckets: Vec<Vec<Subproblem>>, ticks: u64, threads: usize) -> Stage {
        let busy = self.workers.iter().filter(|worker| !worker.is_idle()).count();
        let is_short = self.before.0 as f64 * self.split_ticks < 2e6;
        let threads = if is_short { 1 } else { threads.min(buckets.len() + busy).max(1) };
        self.workers.resize_with(threads.max(self.workers.len()), || Worker::new(self.root.clone()));
        if buckets.is_empty() {
            self.workers.sort_by_cached_key(|worker| u64::from(worker.is_idle()));
        }
        let (rules, buckets) = (&self.rules, Mutex::new(buckets));
        run_workers(&mut self.workers[..threads], |worker, _| {
            let until = worker.ticks() + ticks.clamp(1, LONGEST_CALL);
            while worker.ticks() < until {
                if worker.is_idle() {
                    let Some(bucket) = lock(&buckets).pop() else { break };
                    worker.begin(bucket);
                }
                worker.step(rules);
            }
        });
        let buckets = std::mem::take(&mut *lock(&buckets));
        if !buckets.is_empty() || !self.workers.iter().all(Worker::is_idle) {
            return Stage::Labeling(buckets);
        }
        let merged = self.workers.iter_mut().flat_map(|worker| std::mem::take(&mut worker.merged)).collect();
        self.end_level(merged);
        Stage::Between
    }

    fn end_level(&mut self, level: Vec<Merged>) {
        let (arrived, share_before, ticks_before) = self.before;
        self.split_ticks = (self.worker_ticks() - ticks_before) as f64 / arrived as f64;
        self.merges += (arrived - level.len()) as u64;
        let merge_gain = arrived as f64 / level.len() as f64;
        let orbit_gain = level.len() as f64 / level.iter().map(|merged| 1.0 / merged.orbit_gain).sum::<f64>();
        self.idle_levels = if merge_gain * orbit_gain < knob("GAIN", 1.15) { self.idle_levels + 1 } else { 0 };
        let children: usize = level.iter().flat_map(|merged| &merged.children).map(Vec::len).sum();
        let (search, next) = (self.search_ticks.value * level.len() as f64, children as f64 * self.split_ticks);
        let affordable = if self.idle_levels == 0 { knob("BUSY", 0.5) } else if self.merge_gain > 1.5 { knob("IDLE", 0.05) } else { knob("IDLE0", 0.002) };
        self.merge_gain *= merge_gain;
        let expands_all = next < affordable * search || self.is_forced && self.idle_levels < 3;
        if knob("LOG", 0.0) > 0.0 {
            eprintln!("demand {} arrived {arrived} unique {} children {children} orbit gain {orbit_gain:.2} L {:.0} D {:.3e} total {:.3e} spent {:.3e} all {expands_all}", level[0].parent.depth.demand, level.len(), self.split_ticks, self.search_ticks.value, search, self.effort().ticks as f64);
        }
        self.gain *= self.open_share;
        self.open_share -= share_before;
        let mut saved_nothing = 0.0;
        for Merged { parent, children, orbit_gain } in level {
            self.is_full |= self.bytes > self.memory;
            let pays = orbit_gain >= knob("PAYS", 1.2);
            let Some(children) = children.filter(|_| (expands_all || pays) && !self.is_full) else {
                self.bytes += parent.bytes();
                self.open_share += parent.share;
                self.case_ticks += self.search_ticks.value;
                self.cases.push(parent);
                continue;
            };
            saved_nothing += parent.share / orbit_gain;
            for mut child in children {
                child.weight *= &parent.weight;
                child.share *= parent.share;
                saved_nothing -= child.share;
                self.enter(child);
            }
        }
        self.gain /= (self.open_share + saved_nothing).max(f64::MIN_POSITIVE);
    }
}
