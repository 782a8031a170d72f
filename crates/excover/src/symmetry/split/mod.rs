//! Splitting a problem into weighted cases by the symmetries of what is left, breadth first.
//!
//! A subproblem often has more symmetry than the whole problem, and subproblems that were reached in different ways are
//! often isomorphic. So each *level*, the subproblems that still need equally many options, is labelled. Those with
//! equal forms are merged, and each of the others is replaced by one child for each orbit. Where that gains too little,
//! the subproblems are left as *cases* for the other methods.
//!
//! At every pause, the weighted counts of all subproblems add up to the count of the problem.

mod branching;
mod policy;
mod worker;

use std::collections::BTreeMap;
use std::sync::Mutex;

use num_bigint::BigUint;
use policy::{LevelReport, Policy};
use worker::{Merged, Rules, Worker};

use crate::engine::Blueprint;
use crate::reduce::Propagator;
use crate::search::{Backlog, Effort, Mean, OpenBranches, Prober};
use crate::threads::{lock, run_workers};
use crate::{Decision, Settings};

/// The most ticks that threads work between two pauses, 10 ms.
const LONGEST_CALL: u64 = 30_000_000;
/// A level that takes fewer ticks does not repay starting threads.
const THREAD_TICKS: f64 = 2e6;
/// Probes go down this many subproblems of a level.
const SAMPLED: usize = 32;

/// What the cases are for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// Their weighted counts must add up.
    Count,
    /// One solution of each class is enough.
    Any,
    /// So it is with these costs of the options, which symmetries must then keep.
    Cheapest(&'a [i128]),
}

/// The solutions that agree with some decisions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Subproblem {
    /// Beyond those of the race.
    pub decisions: Vec<Decision>,
    /// How many solutions each of its own stands for.
    pub weight: BigUint,
    /// Its rough share of the work that the whole problem would take with no symmetry.
    pub share: f64,
    /// Isomorphic subproblems agree in the options that all items together still need, in their live options, and in a
    /// hash of their items.
    demand: u64,
    live: usize,
    invariant: u64,
    /// Of the options that it has taken.
    cost: i128,
}

impl Subproblem {
    pub fn new(decisions: Vec<Decision>, weight: BigUint, share: f64) -> Self {
        Self { decisions, weight, share, ..Self::default() }
    }

    /// About what it takes, with its copies in a sum of cases and in saved work.
    fn bytes(&self) -> usize {
        300 + 3 * size_of_val(&self.decisions[..])
    }
}

enum Stage {
    /// The next level is still to be chosen.
    Between,
    /// Random probes estimate what searching a subproblem of the level costs.
    Probing(Vec<Subproblem>),
    /// With the buckets that no worker has taken yet. The subproblems of a bucket have the same invariant.
    Labeling(Vec<Vec<Subproblem>>),
}

/// The current level as it was before merging.
#[derive(Default)]
struct Arrivals {
    count: usize,
    share: f64,
    /// The workers' ticks when it began.
    ticks_before: u64,
    /// The ticks of searching one of its subproblems.
    search_ticks: Mean,
}

pub(crate) struct Splitter {
    rules: Rules,
    policy: Policy,
    job: Vec<Decision>,
    root: Propagator,
    stage: Stage,
    /// The subproblems that wait, by their demand, and those that will not be split again.
    levels: BTreeMap<u64, Vec<Subproblem>>,
    cases: Vec<Subproblem>,
    /// What both take, and the most that they may.
    bytes: usize,
    memory: usize,
    workers: Vec<Worker>,
    prober: Prober,
    arrivals: Arrivals,
    merges: usize,
    /// The share of all open subproblems.
    open_share: f64,
    /// How many times less work the subproblems are than the whole problem.
    pub gain: f64,
    /// The estimated ticks of a plain search of the whole problem, and of the cases so far.
    pub root_ticks: f64,
    pub case_ticks: f64,
    /// Whether cases were left for lack of room, so that they may still be symmetric.
    pub is_full: bool,
}

impl Splitter {
    /// Splits the subproblems in `start`. `root` has made the decisions of `job`, and `search` is for the probes.
    pub fn new(
        root: Propagator,
        job: &[Decision],
        start: Vec<Subproblem>,
        purpose: Purpose<'_>,
        search: &Blueprint,
        settings: &Settings,
    ) -> Self {
        let memory = settings.firm_memory() / 4;
        let mut splitter = Self {
            rules: Rules::new(purpose, memory / 2 / settings.usable_threads()),
            policy: Policy::new(purpose, settings.symmetry == Some(true)),
            job: job.to_vec(),
            workers: vec![Worker::new(root.clone())],
            root,
            stage: Stage::Between,
            levels: BTreeMap::new(),
            cases: Vec::new(),
            bytes: 0,
            memory,
            prober: Prober::new(search.build(), Backlog::default(), None, settings.seed),
            arrivals: Arrivals::default(),
            merges: 0,
            open_share: 0.0,
            gain: 1.0,
            root_ticks: 0.0,
            case_ticks: 0.0,
            is_full: false,
        };
        for subproblem in start {
            if let Some(subproblem) = splitter.workers[0].examine(subproblem, &splitter.rules) {
                splitter.enter(subproblem, false);
            }
        }
        splitter
    }

    fn enter(&mut self, subproblem: Subproblem, is_case: bool) {
        self.bytes += subproblem.bytes();
        self.open_share += subproblem.share;
        if is_case {
            self.case_ticks += self.arrivals.search_ticks.value;
            self.cases.push(subproblem);
        } else {
            self.levels.entry(subproblem.demand).or_default().push(subproblem);
        }
    }

    pub fn effort(&self) -> Effort {
        let nodes = self.workers.iter().map(|worker| worker.labeled).sum();
        Effort { ticks: self.worker_ticks() + self.root.ticks, nodes } + self.prober.effort()
    }

    fn worker_ticks(&self) -> u64 {
        self.workers.iter().map(Worker::ticks).sum()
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

    /// The estimated ticks of searching a subproblem of the current level.
    pub fn search_ticks(&self) -> f64 {
        self.arrivals.search_ticks.value
    }

    pub fn summary(&self) -> String {
        let labeled: u64 = self.workers.iter().map(|worker| worker.labeled).sum();
        format!("subproblems labelled: {labeled}; merged: {}", self.merges)
    }

    pub fn into_cases(self) -> Vec<Subproblem> {
        self.cases
    }

    /// Works for about `ticks` on each thread. Returns whether only cases are left.
    pub fn run(&mut self, ticks: u64, threads: usize) -> bool {
        self.stage = match std::mem::replace(&mut self.stage, Stage::Between) {
            Stage::Between => match self.next_level() {
                Some(level) => self.begin_probing(level),
                None => return true,
            },
            Stage::Probing(level) => self.probe(level, ticks.clamp(1, LONGEST_CALL)),
            Stage::Labeling(buckets) => self.label(buckets, ticks.clamp(1, LONGEST_CALL), threads),
        };
        false
    }

    /// Takes out the subproblems that need most. A child that only bans needs as much as its parent, so where there are
    /// such, a level is those with the most live options. The others wait for what they could merge with.
    fn next_level(&mut self) -> Option<Vec<Subproblem>> {
        let (demand, mut level) = self.levels.pop_last()?;
        if level.iter().any(|own| matches!(own.decisions.last(), Some(Decision::Ban(_)))) {
            let most = level.iter().map(|own| own.live).max();
            let later: Vec<_> = level.extract_if(.., |own| Some(own.live) < most).collect();
            self.levels.extend((!later.is_empty()).then_some((demand, later)));
        }
        self.bytes -= level.iter().map(Subproblem::bytes).sum::<usize>();
        Some(level)
    }

    fn begin_probing(&mut self, level: Vec<Subproblem>) -> Stage {
        let (count, share) = (level.len(), level.iter().map(|own| own.share).sum());
        self.arrivals = Arrivals { count, share, ticks_before: self.worker_ticks(), search_ticks: Mean::default() };
        let piece = |own: &Subproblem| OpenBranches::single(([&self.job[..], &own.decisions].concat(), 1.0));
        self.prober.turn_to(Backlog::new(level.iter().step_by(count.div_ceil(SAMPLED)).map(piece).collect()));
        Stage::Probing(level)
    }

    fn probe(&mut self, mut level: Vec<Subproblem>, ticks: u64) -> Stage {
        let Arrivals { count, search_ticks, .. } = &mut self.arrivals;
        if let Some(probe) = self.prober.run(self.prober.effort().ticks + ticks, f64::INFINITY, 0, None) {
            search_ticks.add(probe.ticks / count.div_ceil(count.div_ceil(SAMPLED)) as f64);
        }
        let Some(is_easy) = self.policy.is_easy(*count, *search_ticks) else { return Stage::Probing(level) };
        self.root_ticks = self.root_ticks.max(search_ticks.value);
        self.rules.label_ticks = Policy::label_ticks(search_ticks.value);
        if is_easy || self.is_full {
            self.open_share -= self.arrivals.share;
            level.into_iter().for_each(|case| self.enter(case, true));
            return Stage::Between;
        }
        level.sort_by_cached_key(|own| own.invariant);
        let mut buckets: Vec<Vec<Subproblem>> = Vec::new();
        for subproblem in level {
            match buckets.last_mut().filter(|bucket| bucket[0].invariant == subproblem.invariant) {
                Some(bucket) => bucket.push(subproblem),
                None => buckets.push(vec![subproblem]),
            }
        }
        // The largest is taken first, so that the threads end together.
        buckets.sort_by_cached_key(|bucket| bucket.len() as u64);
        Stage::Labeling(buckets)
    }

    fn label(&mut self, buckets: Vec<Vec<Subproblem>>, ticks: u64, threads: usize) -> Stage {
        let busy = self.workers.iter().filter(|worker| !worker.is_idle()).count();
        let is_short = self.arrivals.count as f64 * self.policy.split_ticks < THREAD_TICKS;
        let threads = if is_short { 1 } else { threads.min(buckets.len() + busy).max(1) };
        self.workers.resize_with(threads.max(self.workers.len()), || Worker::new(self.root.clone()));
        if buckets.is_empty() {
            // With fewer threads than before, the buckets that are begun must still get one.
            self.workers.sort_by_cached_key(|worker| u64::from(worker.is_idle()));
        }
        let (rules, buckets) = (&self.rules, Mutex::new(buckets));
        run_workers(&mut self.workers[..threads], |worker, _| {
            let until = worker.ticks() + ticks;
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

    /// Replaces the subproblems that are worth it by their children, and leaves the others as cases.
    fn end_level(&mut self, level: Vec<Merged>) {
        let Arrivals { count, share, ticks_before, search_ticks } = self.arrivals;
        let report = LevelReport {
            arrived: count,
            left: level.len(),
            children: level.iter().flat_map(|merged| &merged.children).map(Vec::len).sum(),
            orbit_gain: level.len() as f64 / level.iter().map(|merged| 1.0 / merged.orbit_gain).sum::<f64>(),
            split_ticks: (self.worker_ticks() - ticks_before) as f64 / count as f64,
            search_ticks: search_ticks.value,
        };
        let least_gain = self.policy.least_gain(&report);
        self.merges += count - level.len();
        self.is_full |= least_gain.is_infinite();
        // Children that turn out to be empty are no gain of symmetry, so they count as if they were still open.
        let (share_before, mut empty_share) = (self.open_share, 0.0);
        self.open_share -= share;
        for Merged { parent, children, orbit_gain } in level {
            self.is_full |= self.bytes > self.memory;
            let Some(children) = children.filter(|_| orbit_gain >= least_gain && !self.is_full) else {
                self.enter(parent, true);
                continue;
            };
            empty_share += parent.share / orbit_gain;
            for mut child in children {
                child.weight *= &parent.weight;
                child.share *= parent.share;
                empty_share -= child.share;
                self.enter(child, false);
            }
        }
        self.gain *= (share_before / (self.open_share + empty_share).max(f64::MIN_POSITIVE)).max(1.0);
    }
}
