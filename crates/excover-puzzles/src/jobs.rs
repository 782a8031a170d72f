//! A kernel's count as a method: a weighted sum of independent jobs, which threads take in turn.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use excover::internal::{digits, run_workers};
use excover::plan::{Effort, Forecast, Loss, Method, Parts, Ration, Saved, Splitting};
use excover::work::Fingerprint;
use excover::{BigUint, Error, Settings, Stats, Stop};
use serde::{Deserialize, Serialize};

const ID: &str = "jobs";
/// The most ticks that a thread works between two pauses, some 20 ms. Longer calls start threads less often, and notice
/// a limit later.
pub(crate) const LONGEST_CALL: u64 = 60_000_000;
/// One thread works alone for this long, so that a small puzzle does not pay for starting others.
const TICKS_ALONE: u64 = 2_000_000;
/// About what starting a job costs, in nodes.
const JOB_NODES: u64 = 200;

/// The saved work. All jobs outside the half-open ranges in `open` are finished, and their weighted count is `count`.
#[derive(Serialize, Deserialize)]
struct SavedJobs {
    /// A digest of the keys of all jobs.
    plan: Fingerprint,
    open: Vec<(usize, usize)>,
    #[serde(with = "digits")]
    count: BigUint,
}

/// The jobs of one count, and how to do them. Each thread has a kernel.
pub(crate) trait Jobs: Send + Sync {
    type Kernel: Send;
    /// About how many ticks a node takes.
    const NODE_TICKS: u64;

    fn len(&self) -> usize;

    /// Numbers that identify a job and its weight, so that saved work is taken only for the same jobs.
    fn key(&self, job: usize) -> [u64; 3];

    /// The nodes of all jobs together, if they were estimated.
    fn estimated_nodes(&self) -> Option<f64> {
        None
    }

    /// A new idle kernel.
    fn kernel(&self) -> Self::Kernel;

    /// Gives an idle kernel a job, and returns the job's weight: how many solutions each of its own stands for.
    fn start(&self, kernel: &mut Self::Kernel, job: usize) -> u64;

    /// Works until the job is done or the kernel has made `until` nodes in all. Returns the job's solutions once it is
    /// done.
    fn run(&self, kernel: &mut Self::Kernel, until: u64) -> Option<u64>;

    /// The nodes that a kernel has made in all its jobs.
    fn nodes(kernel: &Self::Kernel) -> u64;

    /// The name of the method, and the decisions that the statistics show.
    fn describe(&self) -> (String, Vec<String>);
}

/// The job in a kernel.
#[derive(Clone, Copy)]
struct RunningJob {
    number: usize,
    weight: u64,
    /// The kernel's nodes when the job was begun.
    nodes_before: u64,
}

/// The kernel of one thread, and the number and the weighted count of the jobs that it has finished.
struct Worker<K> {
    kernel: K,
    job: Option<RunningJob>,
    finished: usize,
    solutions: u128,
}

impl<K> Worker<K> {
    /// Works on jobs for about this many nodes, or until none is left.
    fn work<J: Jobs<Kernel = K>>(&mut self, jobs: &J, open: &[usize], next: &AtomicUsize, nodes: u64) {
        let mut until = J::nodes(&self.kernel) + nodes;
        while J::nodes(&self.kernel) < until {
            let weight = match self.job {
                Some(job) => job.weight,
                None => {
                    let Some(&number) = open.get(next.fetch_add(1, Relaxed)) else { return };
                    until = until.saturating_sub(JOB_NODES);
                    let weight = jobs.start(&mut self.kernel, number);
                    self.job = Some(RunningJob { number, weight, nodes_before: J::nodes(&self.kernel) });
                    weight
                }
            };
            if let Some(solutions) = jobs.run(&mut self.kernel, until) {
                self.solutions += u128::from(solutions) * u128::from(weight);
                self.finished += 1;
                self.job = None;
            }
        }
    }
}

pub(crate) struct JobCount<J: Jobs> {
    jobs: Arc<J>,
    digest: OnceLock<Fingerprint>,
    /// The jobs that earlier runs have left, ascending. The first `next` of them have been begun.
    open: Vec<usize>,
    next: AtomicUsize,
    /// The count of the jobs that earlier runs have finished.
    earlier: BigUint,
    workers: Vec<Worker<J::Kernel>>,
    most_threads: usize,
}

impl<J: Jobs> JobCount<J> {
    pub fn new(jobs: Arc<J>, settings: &Settings) -> Self {
        Self {
            open: (0..jobs.len()).collect(),
            most_threads: settings.usable_threads().min(jobs.len()).max(1),
            jobs,
            digest: OnceLock::new(),
            next: AtomicUsize::new(0),
            earlier: BigUint::ZERO,
            workers: Vec::new(),
        }
    }

    fn count(&self) -> BigUint {
        &self.earlier + self.workers.iter().map(|worker| worker.solutions).sum::<u128>()
    }

    fn finished(&self) -> usize {
        self.workers.iter().map(|worker| worker.finished).sum()
    }

    /// The jobs that are under way or waiting, ascending.
    fn unfinished(&self) -> Vec<usize> {
        let mut jobs: Vec<usize> = self.workers.iter().filter_map(|worker| Some(worker.job?.number)).collect();
        jobs.sort_unstable();
        jobs.extend(self.open.get(self.next.load(Relaxed)..).unwrap_or_default());
        jobs
    }

    /// The jobs that are finished, and the parts of those under way if their size was estimated. With few jobs, leaving
    /// those out would make the forecast grow while the work goes on.
    fn progress(&self) -> f64 {
        let job_nodes = self.jobs.estimated_nodes().map_or(f64::INFINITY, |nodes| nodes / self.jobs.len() as f64);
        self.finished() as f64 + self.nodes_under_way().map(|nodes| (nodes as f64 / job_nodes).min(0.9)).sum::<f64>()
    }

    fn nodes_under_way(&self) -> impl Iterator<Item = u64> {
        self.workers.iter().filter_map(|worker| Some(J::nodes(&worker.kernel) - worker.job?.nodes_before))
    }

    /// The mean ticks of a job so far. The first jobs are a poor sample, since neighbouring jobs are alike, so an
    /// estimate of the whole counts as much as a quarter of all jobs.
    fn ticks_per_job(&self) -> f64 {
        let (mut ticks, mut jobs) = (self.effort().ticks as f64, self.progress());
        if let Some(nodes) = self.jobs.estimated_nodes() {
            ticks += nodes * J::NODE_TICKS as f64 / 4.0;
            jobs += self.jobs.len() as f64 / 4.0;
        }
        if jobs > 0.0 { ticks / jobs } else { f64::INFINITY }
    }

    fn digest(&self) -> &Fingerprint {
        let keys = || (0..self.jobs.len()).flat_map(|job| self.jobs.key(job)).flat_map(u64::to_le_bytes);
        self.digest.get_or_init(|| Fingerprint::of_bytes(&keys().collect::<Vec<u8>>()))
    }

    fn saved(&self, open: &[usize], count: BigUint) -> Saved {
        let open = open.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run[0] + run.len())).collect();
        Saved::of_method(ID, &SavedJobs { plan: self.digest().clone(), open, count })
    }
}

impl<J: Jobs> Method for JobCount<J> {
    fn name(&self) -> String {
        self.jobs.describe().0
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        let is_starting = self.effort().ticks < TICKS_ALONE;
        let new_worker = || Worker { kernel: self.jobs.kernel(), job: None, finished: 0, solutions: 0 };
        self.workers.resize_with(ration.threads.max(self.workers.len()), new_worker);
        if self.next.load(Relaxed) >= self.open.len() {
            // With fewer threads than before, the jobs that are under way must still get one.
            self.workers.sort_by_cached_key(|worker| u64::from(worker.job.is_none()));
        }
        let nodes = (ration.ticks.min(if is_starting { TICKS_ALONE } else { LONGEST_CALL }) / J::NODE_TICKS).max(1);
        let (jobs, open, next) = (&*self.jobs, &self.open, &self.next);
        run_workers(&mut self.workers[..ration.threads], |worker, _| worker.work(jobs, open, next, nodes));
        Ok((self.finished() == self.open.len()).then(|| self.count()))
    }

    fn effort(&self) -> Effort {
        let nodes = self.workers.iter().map(|worker| J::nodes(&worker.kernel)).sum();
        Effort { ticks: (nodes + JOB_NODES * self.finished() as u64) * J::NODE_TICKS, nodes }
    }

    fn forecast(&self) -> Forecast {
        let ticks = self.ticks_per_job() * (self.open.len() as f64 - self.progress()).max(0.1);
        Forecast { speedup: self.most_threads as f64, ..Forecast::new(ticks, 1.3) }
    }

    fn threads(&self, offered: usize) -> usize {
        if self.effort().ticks < TICKS_ALONE { 1 } else { offered.min(self.most_threads) }
    }

    fn solutions(&self) -> u64 {
        self.count().try_into().unwrap_or(u64::MAX)
    }

    fn report(&self, stats: &mut Stats) {
        stats.decisions.extend(self.jobs.describe().1);
        stats.threads = self.workers.len().max(1);
    }

    /// A job that is under way is saved as open, and will be begun again.
    fn save(&self) -> Saved {
        self.saved(&self.unfinished(), self.count())
    }

    fn restore(&mut self, saved: &Saved) -> Result<(), Error> {
        let SavedJobs { plan, open, count } = saved.state(ID)?;
        let ends = open.iter().flat_map(|&(start, end)| [start, end]);
        if plan != *self.digest() || !ends.chain([self.jobs.len()]).is_sorted() {
            return Err(Error::SavedWorkMismatch);
        }
        self.open = open.into_iter().flat_map(|(start, end)| start..end).collect();
        self.next = AtomicUsize::new(0);
        self.earlier = count;
        self.workers.clear();
        Ok(())
    }

    fn loss_if_moved(&self) -> Loss {
        match self.nodes_under_way().sum::<u64>() {
            _ if self.finished() == 0 => Loss::Everything,
            nodes if 4 * nodes > self.effort().nodes => Loss::Learning,
            _ => Loss::Little,
        }
    }

    /// The jobs are dealt out in turn, since neighbours are alike in size.
    fn split(&self, splitting: Splitting<'_>) -> Result<Parts, Stop> {
        let (jobs, mut count) = if splitting.afresh {
            ((0..self.jobs.len()).collect(), BigUint::ZERO)
        } else {
            (self.unfinished(), self.count())
        };
        // Until a job has finished, all that is known is that one takes longer than the work so far.
        let per_job =
            Some(self.ticks_per_job()).filter(|ticks| ticks.is_finite()).unwrap_or(self.effort().ticks as f64 + 1.0);
        let worthwhile = (per_job * jobs.len() as f64 / splitting.grain.max(1.0)) as usize;
        let parts = splitting.parts.min(worthwhile.max(1)).min(jobs.len());
        let part = |first: usize| {
            let own: Vec<usize> = jobs[first..].iter().copied().step_by(parts).collect();
            (self.saved(&own, std::mem::take(&mut count)), per_job * own.len() as f64)
        };
        Ok((0..parts).map(part).collect())
    }
}
