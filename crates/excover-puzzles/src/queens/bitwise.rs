//! Counting with Walker's masks: symmetry and threads.
//!
//! A solution has a queen on each of the board's four edges, and a symmetry maps those queens to those of the image. So
//! the ways to place them are sorted into classes, and one of each class is a job whose count is weighted by the class's
//! size. That uses all eight symmetries without ever comparing two solutions, and the edge queens prune every row.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use excover::{Control, Error, Progress, Settings, Stats, Vectors};

use super::attack;
use super::board::{Board, Square, Symmetry};
use super::kernel::Kernel;
use super::lanes::Isa;
use super::rows::RATION;
use crate::search::{Search, Step};

/// About what a node costs without vectors, and what starting a job costs in nodes.
const NODE_TICKS: u64 = 8;
const JOB_NODES: u64 = 200;

/// The queens on the top, bottom, left and right edge. One in a corner is there twice.
type Frame = [Square; 4];

struct Jobs {
    board: Arc<Board>,
    /// With the size of each one's class.
    frames: Vec<(Frame, u32)>,
    next: AtomicUsize,
}

struct Worker {
    kernel: Kernel,
    /// The weight of the job in the kernel, or 0.
    weight: u32,
    finished: usize,
    solutions: u128,
}

pub(super) struct Count {
    jobs: Jobs,
    workers: Vec<Worker>,
    threads: usize,
    vectors: Vectors,
    control: Control,
}

/// One frame of each class, with the class's size.
fn frames(board: &Board) -> Vec<(Frame, u32)> {
    let Some(last) = board.size.checked_sub(1) else { return Vec::new() };
    let open = || (0..board.size).flat_map(|row| board.row(row)).copied();
    let edges = [(0, 0), (0, last), (1, 0), (1, last)];
    let [tops, bottoms, lefts, rights] =
        edges.map(|(axis, line)| open().filter(|square| square[axis] == line).collect::<Vec<_>>());
    let symmetries = board.symmetries();
    let image = |frame: Frame, symmetry: Symmetry| {
        let mut image = frame.map(|square| board.image(square, symmetry));
        image.sort_unstable();
        image
    };
    let fits =
        |square: &&Square, others: &[Square]| others.iter().all(|other| other == *square || !attack(**square, *other));
    let mut frames = Vec::new();
    for &top in &tops {
        for &bottom in bottoms.iter().filter(|square| fits(square, &[top])) {
            for &left in lefts.iter().filter(|square| fits(square, &[top, bottom])) {
                for &right in rights.iter().filter(|square| fits(square, &[top, bottom, left])) {
                    let frame = image([top, bottom, left, right], symmetries[0]);
                    if symmetries.iter().all(|&symmetry| image(frame, symmetry) >= frame) {
                        let keeping = symmetries.iter().filter(|&&symmetry| image(frame, symmetry) == frame).count();
                        frames.push((frame, (symmetries.len() / keeping) as u32));
                    }
                }
            }
        }
    }
    frames
}

impl Jobs {
    /// Each row that has no queen yet, with the columns that are left to it.
    fn free_rows(&self, frame: &Frame) -> impl Iterator<Item = (usize, u32)> {
        let taken = |row| frame.iter().chain(&self.board.placed).any(|queen| queen[0] == row);
        (0..self.board.size).filter(move |&row| !taken(row)).map(|row| {
            let attacked = |&[queen_row, column]: &Square| {
                let (bit, distance) = (1u32 << column, row.abs_diff(queen_row));
                bit | bit << distance | bit >> distance
            };
            (row, frame.iter().fold(self.board.mask(row), |open, queen| open & !attacked(queen)))
        })
    }
}

impl Worker {
    /// Works on jobs for about this many nodes, or until none is left.
    fn work(&mut self, jobs: &Jobs, nodes: u64) {
        let mut until = self.kernel.nodes() + nodes;
        while self.kernel.nodes() < until {
            if self.weight == 0 {
                let Some((frame, weight)) = jobs.frames.get(jobs.next.fetch_add(1, Ordering::Relaxed)) else { return };
                self.kernel.start(jobs.free_rows(frame));
                self.weight = *weight;
                until = until.saturating_sub(JOB_NODES);
            }
            if let Some(solutions) = self.kernel.run(until) {
                self.solutions += u128::from(solutions) * u128::from(std::mem::take(&mut self.weight));
                self.finished += 1;
            }
        }
    }
}

impl Count {
    pub fn new(board: Arc<Board>, settings: &Settings, control: Control) -> Self {
        let jobs = Jobs { frames: frames(&board), board, next: AtomicUsize::new(0) };
        let threads = settings.usable_threads().min(jobs.frames.len());
        let mut count = Self { jobs, workers: Vec::new(), threads, vectors: settings.vectors, control };
        count.hire(1);
        count
    }

    fn hire(&mut self, workers: usize) {
        let worker = || Worker { kernel: Kernel::new(Isa::best(self.vectors)), weight: 0, finished: 0, solutions: 0 };
        self.workers.resize_with(workers.max(self.workers.len()), worker);
    }

    fn nodes(&self) -> u64 {
        1 + self.workers.iter().map(|worker| worker.kernel.nodes()).sum::<u64>()
    }
}

impl Search for Count {
    fn advance(&mut self, ticks: u64) -> Result<Step, Error> {
        let before = self.nodes();
        self.control.check(before)?;
        let allowed = self.control.node_limit().map_or(u64::MAX, |limit| limit - before) / self.workers.len() as u64;
        // The first ration is short and on one thread, so that a small board starts no other.
        let ration = if before == 1 { RATION / 16 } else { 2 * RATION };
        let nodes = (ticks.min(ration) / NODE_TICKS).min(allowed).max(1);
        match &mut self.workers[..] {
            [] => {}
            [only] => only.work(&self.jobs, nodes),
            [first, others @ ..] => std::thread::scope(|scope| {
                for worker in others {
                    // A worker that gets no thread keeps its job for a later ration.
                    let _ = std::thread::Builder::new().spawn_scoped(scope, || worker.work(&self.jobs, nodes));
                }
                first.work(&self.jobs, nodes);
            }),
        }
        let finished: usize = self.workers.iter().map(|worker| worker.finished).sum();
        let solutions: u128 = self.workers.iter().map(|worker| worker.solutions).sum();
        if finished == self.jobs.frames.len() {
            return Ok(Step::Finished((solutions + u128::from(self.jobs.board.size == 0)).into()));
        }
        self.hire(self.threads);
        let fraction = finished as f64 / self.jobs.frames.len() as f64;
        self.control.report(|| Progress {
            fraction,
            nodes: self.nodes(),
            solutions: solutions.try_into().unwrap_or(u64::MAX),
            gap: None,
        });
        Ok(Step::Paused)
    }

    fn stats(&self) -> Stats {
        let mut stats = Stats::default();
        stats.method = format!("bitwise, {}", Isa::best(self.vectors).name());
        stats.decisions = vec![format!("{} classes of ways to place the queens on the edges", self.jobs.frames.len())];
        (stats.nodes, stats.ticks, stats.threads) = (self.nodes(), self.nodes() * NODE_TICKS, self.workers.len());
        stats
    }
}
