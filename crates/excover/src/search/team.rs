//! One search tree, shared among engines as it unfolds.
//!
//! Every node belongs to exactly one job, which is waiting or is some worker's. A worker with no job waits, and the
//! next busy one to pause gives away the untried children nearest its root. Threads live for one ration only, so
//! between rations a team is plain data that the caller can inspect, keep or drop.

use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::pieces::Job;
use super::{Backlog, Effort, Found, OpenBranches, Ration};
use crate::engine::{Engine, Step};
use crate::reduce::Reduction;
use crate::threads::{lock, run_workers};
use crate::{Control, Decision};

/// How long a worker goes between looks at the others.
const QUANTUM: u64 = 50_000;

/// Where a worker stands in its job.
enum Standing {
    /// Before the first step of the job with these decisions.
    Start(Vec<Decision>),
    Branch,
    Solution,
}

struct Worker {
    engine: Box<dyn Engine>,
    /// The share of its job, while it has one.
    share: Option<f64>,
    standing: Standing,
    found: Found,
}

impl Worker {
    fn idle(engine: Box<dyn Engine>) -> Self {
        Self { engine, share: None, standing: Standing::Branch, found: Found::default() }
    }

    fn start(&mut self, (decisions, share): Job) {
        self.engine.start(&decisions);
        self.share = Some(share);
        self.standing = Standing::Start(decisions);
    }

    fn note(&mut self, step: Step) {
        self.standing = if step == Step::Solution { Standing::Solution } else { Standing::Branch };
        self.share = self.share.filter(|_| step != Step::Done);
    }

    /// What is left of its job.
    fn open_work(&self) -> Option<OpenBranches> {
        let (share, tree) = (self.share?, self.engine.tree());
        Some(match &self.standing {
            Standing::Start(decisions) => OpenBranches::single((decisions.clone(), share)),
            standing => {
                OpenBranches::new(tree.trail(), tree.forks(matches!(standing, Standing::Solution))).scaled(share)
            }
        })
    }

    /// Works until the engine's ticks reach `until`, the job ends or `found` is full.
    fn work(
        engine: &mut dyn Engine,
        until: u64,
        mut found: Option<&mut Found>,
        reduction: Option<&Arc<Reduction>>,
    ) -> Step {
        loop {
            match (engine.run(until, found.is_some()), &mut found) {
                (Step::Solution, Some(found)) => {
                    found.add_reduced(reduction, |options| engine.tree().solution(options));
                    if found.is_full() {
                        return Step::Solution;
                    }
                }
                (step, _) => return step,
            }
        }
    }
}

pub(crate) struct Team {
    workers: Vec<Worker>,
    waiting: Backlog,
    reduction: Option<Arc<Reduction>>,
}

impl Team {
    /// A team for these open pieces of a tree.
    pub fn new(engine: Box<dyn Engine>, mut waiting: Backlog, reduction: Option<Arc<Reduction>>) -> Self {
        let mut worker = Worker::idle(engine);
        waiting.pop().into_iter().for_each(|job| worker.start(job));
        Self { workers: vec![worker], waiting, reduction }
    }

    /// All that is not yet searched, in the engines' ids.
    pub fn open_work(&self) -> Vec<OpenBranches> {
        self.waiting.branches().iter().cloned().chain(self.workers.iter().filter_map(Worker::open_work)).collect()
    }

    /// One of its engines.
    pub fn engine(&self) -> &dyn Engine {
        &*self.workers[0].engine
    }

    /// Ends the search, and gives back one of its engines.
    pub fn into_engine(mut self) -> Box<dyn Engine> {
        self.workers.swap_remove(0).engine
    }

    /// Searches for one ration. Returns whether the tree is finished.
    pub fn run(&mut self, ration: Ration<'_>) -> bool {
        if ration.threads > 1 {
            self.run_together(ration);
        } else if let Some(worker) = self.workers.iter_mut().find(|worker| worker.share.is_some()) {
            let until = worker.engine.tally().ticks.saturating_add(ration.ticks);
            let step = Worker::work(&mut *worker.engine, until, ration.found, self.reduction.as_ref());
            worker.note(step);
        } else if let Some(job) = self.waiting.pop() {
            self.workers[0].start(job);
        }
        self.waiting.is_empty() && self.workers.iter().all(|worker| worker.share.is_none())
    }

    fn run_together(&mut self, ration: Ration<'_>) {
        while self.workers.len() < ration.threads {
            let engine = self.workers[0].engine.fork();
            self.workers.push(Worker::idle(engine));
        }
        let shared = Shared {
            queue: Mutex::new(JobQueue { waiting: std::mem::take(&mut self.waiting), present: 1, idle: 0 }),
            wake: Condvar::new(),
            needs_jobs: AtomicBool::new(false),
            over: AtomicBool::new(false),
            ticks: AtomicI64::new(ration.ticks.saturating_mul(ration.threads as u64).min(i64::MAX as u64) as i64),
            quantum: QUANTUM.min(ration.ticks),
            control: ration.control,
            wanted: ration.found.as_ref().map(|found| found.wanted),
            reduction: self.reduction.as_ref(),
        };
        // A busy worker stays on this thread, so that there is progress even if no thread can be started.
        let busy = self.workers.iter().position(|worker| worker.share.is_some()).unwrap_or(0);
        self.workers.swap(0, busy);
        run_workers(&mut self.workers, |worker, number| {
            shared.queue().present += usize::from(number > 0);
            shared.work(worker);
        });
        self.waiting = std::mem::take(&mut shared.queue().waiting);
        if let Some(found) = ration.found {
            for worker in &mut self.workers {
                worker.found.solutions.iter().for_each(|solution| found.solutions.push(solution.iter().copied()));
                worker.found.solutions.clear();
            }
        }
    }

    pub fn effort(&self) -> Effort {
        self.workers.iter().map(|worker| worker.engine.tally().into()).sum()
    }

    pub fn solutions(&self) -> u64 {
        self.workers.iter().map(|worker| worker.engine.tally().solutions).sum()
    }

    pub fn size(&self) -> usize {
        self.workers.len()
    }

    /// The nodes by the number of options taken, from one up.
    pub fn profile(&self) -> Vec<u64> {
        let mut sums = Vec::new();
        for profile in self.workers.iter().map(|worker| &worker.engine.tally().profile) {
            sums.resize(sums.len().max(profile.len()), 0);
            sums.iter_mut().zip(profile).for_each(|(sum, nodes)| *sum += nodes);
        }
        sums
    }

    /// The share of the tree that is finished, counting siblings as equal.
    pub fn finished_share(&self) -> f64 {
        let shares = |worker: &Worker| worker.share.map(|share| (share, worker.engine.tree().shares(0)));
        let (mut done, mut left) = (0.0, self.waiting.share());
        for (share, (own_done, own_left)) in self.workers.iter().filter_map(shares) {
            done += share * own_done;
            left += share * own_left;
        }
        // The first is exact for tiny shares, and the second takes in the jobs that have ended.
        if left > 1.0 - 1e-9 { done } else { 1.0 - left }
    }
}

struct JobQueue {
    waiting: Backlog,
    present: usize,
    idle: usize,
}

/// What the threads of one ration share.
struct Shared<'a> {
    queue: Mutex<JobQueue>,
    wake: Condvar,
    /// Whether more workers are idle than jobs are waiting.
    needs_jobs: AtomicBool,
    over: AtomicBool,
    ticks: AtomicI64,
    quantum: u64,
    control: &'a Control,
    wanted: Option<usize>,
    reduction: Option<&'a Arc<Reduction>>,
}

/// Ends the ration when a worker leaves it for any reason, so that nobody waits for ever.
struct EndOfRation<'a, 'b>(&'a Shared<'b>);

impl Drop for EndOfRation<'_, '_> {
    fn drop(&mut self) {
        let _queue = self.0.queue();
        self.0.over.store(true, Relaxed);
        self.0.wake.notify_all();
    }
}

impl Shared<'_> {
    fn queue(&self) -> MutexGuard<'_, JobQueue> {
        lock(&self.queue)
    }

    fn work(&self, worker: &mut Worker) {
        let _end = EndOfRation(self);
        worker.found.wanted = self.wanted.unwrap_or(0);
        loop {
            let before = worker.engine.tally().ticks;
            if worker.share.is_none() {
                let Some(job) = self.next_job() else { return };
                worker.start(job);
            }
            let (until, found) = (worker.engine.tally().ticks + self.quantum, self.wanted.map(|_| &mut worker.found));
            let step = Worker::work(&mut *worker.engine, until, found, self.reduction);
            worker.note(step);
            match step {
                Step::Solution => return,
                Step::Paused if self.needs_jobs.load(Relaxed) => self.give(worker),
                Step::Paused | Step::Done => {}
            }
            let used = (worker.engine.tally().ticks - before) as i64;
            if self.ticks.fetch_sub(used, Relaxed) <= used || self.over.load(Relaxed) || self.control.check(0).is_err()
            {
                return;
            }
        }
    }

    /// Waits for a job, until the ration is over or nobody is left to give one.
    fn next_job(&self) -> Option<Job> {
        let mut queue = self.queue();
        queue.idle += 1;
        while queue.waiting.is_empty() && queue.idle < queue.present && !self.over.load(Relaxed) {
            self.needs_jobs.store(true, Relaxed);
            queue = self.wake.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
        queue.idle -= 1;
        let job = queue.waiting.pop();
        self.needs_jobs.store(queue.idle > queue.waiting.len(), Relaxed);
        job
    }

    fn give(&self, worker: &mut Worker) {
        if let Some((decisions, part)) = worker.engine.tree_mut().split() {
            let mut queue = self.queue();
            queue.waiting.push((decisions, part * worker.share.unwrap_or(0.0)));
            self.needs_jobs.store(queue.idle > queue.waiting.len(), Relaxed);
            self.wake.notify_one();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Settings;
    use crate::engine::Blueprint;
    use crate::engine::bits::{Strategy, Tables};
    use crate::testing::{brute_force, random_job, random_problem, rng, sorted};

    /// Random problems as each engine, each with a job and its solutions.
    fn cases() -> impl Iterator<Item = (u64, Blueprint, Vec<Decision>, Vec<Vec<crate::OptionId>>)> {
        (0..400).flat_map(|seed| {
            let rng = &mut rng(seed);
            let problem = random_problem(rng);
            let mut job = random_job(&problem, rng);
            job.extend(problem.idle_options().iter().map(|&option| Decision::Ban(option)));
            let (matrix, solutions) = (problem.matrix().clone(), brute_force(&problem, &job));
            let tables = Arc::new(Tables::new(matrix.clone(), &Settings::default()).unwrap());
            let blueprints = [Blueprint::Links(matrix), Blueprint::Bits(tables, Strategy::default())];
            blueprints.map(|blueprint| (seed, blueprint, job.clone(), solutions.clone()))
        })
    }

    #[test]
    fn giving_work_away_at_every_pause_loses_and_repeats_nothing() {
        for (seed, blueprint, job, expected) in cases() {
            let (mut engine, mut jobs) = (blueprint.build(), vec![job]);
            let mut found = Found { wanted: usize::MAX, ..Found::default() };
            while let Some(job) = jobs.pop() {
                engine.start(&job);
                loop {
                    let until = engine.tally().ticks + 1;
                    if Worker::work(&mut *engine, until, Some(&mut found), None) == Step::Done {
                        break;
                    }
                    jobs.extend(engine.tree_mut().split().map(|(job, _)| job));
                }
            }
            assert_eq!(sorted(found.solutions.iter().map(<[_]>::to_vec).collect()), expected, "seed {seed}");
        }
    }

    #[test]
    fn threads_with_tiny_rations_list_what_brute_force_finds() {
        for (seed, blueprint, job, expected) in cases() {
            let (mut team, control) = (Team::new(blueprint.build(), Backlog::single(job), None), Control::new());
            let mut found = Found { wanted: 3, ..Found::default() };
            // The number of threads may change from one ration to the next.
            for threads in [3, 3, 1, 2].into_iter().cycle() {
                if team.run(Ration { ticks: 3000, threads, control: &control, found: Some(&mut found) }) {
                    break;
                }
            }
            assert_eq!(sorted(found.solutions.iter().map(<[_]>::to_vec).collect()), expected, "seed {seed}");
        }
    }
}
