//! A count that is a weighted sum of independent jobs for a kernel: its threads, limits and progress.

use std::sync::atomic::{AtomicUsize, Ordering};

use excover::work::Fingerprint;
use excover::{BigUint, Control, Error, Progress, Settings, Stats};

use crate::mark::{Mark, Place, misfit};
use crate::search::{Search, Step};

/// The most ticks between two pauses.
pub(crate) const RATION: u64 = 30_000_000;
/// About what starting a job costs, in nodes.
const JOB_NODES: u64 = 200;

/// The jobs of one count, and how to do them. Each thread has a kernel.
pub(crate) trait Jobs: Send + Sync {
    type Kernel: Send;
    /// About what a node costs.
    const NODE_TICKS: u64;

    fn len(&self) -> usize;

    /// What a job is, and its weight: enough to tell whether saved work is about the same jobs.
    fn key(&self, job: usize) -> [u64; 3];

    fn kernel(&self) -> Self::Kernel;

    /// Gives an idle kernel a job, and returns how many solutions each of the job's stands for.
    fn start(&self, kernel: &mut Self::Kernel, job: usize) -> u64;

    /// Works until the job is done, and returns its solutions, or until the kernel has made `until` nodes in all.
    fn run(&self, kernel: &mut Self::Kernel, until: u64) -> Option<u64>;

    fn nodes(kernel: &Self::Kernel) -> u64;

    /// The name of the method, and what was decided.
    fn describe(&self) -> (String, Vec<String>);
}

struct Worker<K> {
    kernel: K,
    /// The weight of the job in the kernel, or 0.
    weight: u64,
    job: usize,
    finished: usize,
    solutions: u128,
}

pub(crate) struct Count<J: Jobs> {
    jobs: J,
    /// The jobs that earlier runs have left, and how many of them are begun.
    open: Vec<usize>,
    next: AtomicUsize,
    /// What those runs counted.
    earlier: BigUint,
    /// Known once it is resumed.
    plan: Option<Fingerprint>,
    workers: Vec<Worker<J::Kernel>>,
    threads: usize,
    control: Control,
}

impl<K> Worker<K> {
    /// Works on jobs for about this many nodes, or until none is left.
    fn work<J: Jobs<Kernel = K>>(&mut self, jobs: &J, open: &[usize], next: &AtomicUsize, nodes: u64) {
        let mut until = J::nodes(&self.kernel) + nodes;
        while J::nodes(&self.kernel) < until {
            if self.weight == 0 {
                let Some(&job) = open.get(next.fetch_add(1, Ordering::Relaxed)) else { return };
                (self.job, self.weight) = (job, jobs.start(&mut self.kernel, job));
                until = until.saturating_sub(JOB_NODES);
            }
            if let Some(solutions) = jobs.run(&mut self.kernel, until) {
                self.solutions += u128::from(solutions) * u128::from(std::mem::take(&mut self.weight));
                self.finished += 1;
            }
        }
    }
}

impl<J: Jobs> Count<J> {
    pub fn new(jobs: J, settings: &Settings, control: Control) -> Self {
        let threads = settings.usable_threads().min(jobs.len());
        let (open, next) = ((0..jobs.len()).collect(), AtomicUsize::new(0));
        let mut count =
            Self { jobs, open, next, earlier: BigUint::ZERO, plan: None, workers: Vec::new(), threads, control };
        count.hire(1);
        count
    }

    fn hire(&mut self, workers: usize) {
        let worker = || Worker { kernel: self.jobs.kernel(), weight: 0, job: 0, finished: 0, solutions: 0 };
        self.workers.resize_with(workers.max(self.workers.len()), worker);
    }

    fn solutions(&self) -> BigUint {
        &self.earlier + self.workers.iter().map(|worker| worker.solutions).sum::<u128>()
    }

    fn nodes(&self) -> u64 {
        1 + self.workers.iter().map(|worker| J::nodes(&worker.kernel)).sum::<u64>()
    }
}

impl<J: Jobs> Search for Count<J> {
    fn advance(&mut self, ticks: u64) -> Result<Step, Error> {
        let before = self.nodes();
        self.control.check(before)?;
        let allowed = self.control.node_limit().map_or(u64::MAX, |limit| limit - before) / self.workers.len() as u64;
        // The first ration is short and on one thread, so that a small puzzle starts no other.
        let ration = if before == 1 { RATION / 16 } else { 2 * RATION };
        let nodes = (ticks.min(ration) / J::NODE_TICKS).min(allowed).max(1);
        let (jobs, open, next) = (&self.jobs, &self.open, &self.next);
        excover::internal::run_workers(&mut self.workers, |worker, _| worker.work(jobs, open, next, nodes));
        let finished: usize = self.workers.iter().map(|worker| worker.finished).sum();
        let solutions = self.solutions();
        if finished == self.open.len() {
            return Ok(Step::Finished(solutions));
        }
        self.hire(self.threads);
        self.control.report(|| Progress {
            fraction: finished as f64 / self.open.len() as f64,
            nodes: self.nodes(),
            solutions: solutions.try_into().unwrap_or(u64::MAX),
            gap: None,
        });
        Ok(Step::Paused)
    }

    fn stats(&self) -> Stats {
        let mut stats = Stats::default();
        (stats.method, stats.decisions) = self.jobs.describe();
        (stats.nodes, stats.ticks, stats.threads) = (self.nodes(), self.nodes() * J::NODE_TICKS, self.workers.len());
        stats
    }

    fn resume(&mut self, mark: &Mark) -> Result<(), Error> {
        let keys: Vec<u8> =
            (0..self.jobs.len()).flat_map(|job| self.jobs.key(job)).flat_map(u64::to_le_bytes).collect();
        let own = self.plan.insert(Fingerprint::of_bytes(&keys));
        match &mark.0 {
            Place::Start => {}
            Place::Jobs { plan, open, count } if plan == own && open.iter().all(|range| range.1 <= self.jobs.len()) => {
                (self.open, self.earlier) = (open.iter().flat_map(|&(start, end)| start..end).collect(), count.clone());
            }
            _ => return Err(misfit()),
        }
        Ok(())
    }

    /// A job that is under way will be begun again.
    fn mark(&self) -> Option<Mark> {
        let mut open: Vec<usize> =
            self.workers.iter().filter(|worker| worker.weight != 0).map(|worker| worker.job).collect();
        open.sort_unstable();
        open.extend(self.open.get(self.next.load(Ordering::Relaxed)..).unwrap_or_default());
        let open = open.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run[0] + run.len())).collect();
        Some(Mark(Place::Jobs { plan: self.plan.clone()?, open, count: self.solutions() }))
    }
}
