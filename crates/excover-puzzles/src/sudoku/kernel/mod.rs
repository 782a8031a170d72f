//! The vector kernel for classic 9x9 and 16x16 Sudoku: one puzzle in each lane.
//!
//! ```text
//!              lane 0    lane 1          lane 31
//!   cell 0   [ 0x01ff  | 0x0010  | ... | 0x0082 ]     one vector per cell,
//!   cell 1   [ 0x0004  | 0x01c0  | ... | 0x0100 ]     one bit per candidate
//!    ...
//! ```
//!
//! Nothing ever crosses lanes, so the same code runs 32 lanes wide on AVX-512, 16 on AVX2 and 8 elsewhere, with the
//! same results.

mod infer;
mod search;

use std::ops::Range;

use excover::{Control, Stop};
use fearless_simd::{Level, dispatch};

use super::{Candidate, Grid};
use search::LaneSearch;

/// The most lanes that any processor has.
const MAX_LANES: usize = 32;

/// A puzzle to search, perhaps with one candidate ruled out.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub puzzle: &'a Grid,
    pub ban: Option<Candidate>,
}

impl<'a> Job<'a> {
    pub fn plain(puzzle: &'a Grid) -> Self {
        Self { puzzle, ban: None }
    }
}

/// When the search of one puzzle ends.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// The search ends at this many solutions, which is at least 1.
    pub solutions: u64,
    /// The search is given up after more than this many nodes.
    pub budget: u64,
}

/// What the search of one puzzle found.
#[derive(Clone, Copy, Debug)]
pub struct JobTally {
    pub solutions: u64,
    /// The nodes: one for the puzzle itself, and one for each side of each guess.
    pub nodes: u64,
    /// The rank of the lane whose solution is kept.
    first_rank: u64,
}

/// The part of a search tree that one lane is working on.
#[derive(Clone, Debug, Default)]
struct Lane {
    puzzle: usize,
    /// The untried branches are the grids in `stack[bottom..top]`, oldest first.
    stack: Vec<u16>,
    bottom: usize,
    top: usize,
    /// Where this part comes in depth-first order.
    ranks: Range<u64>,
}

impl Lane {
    fn begin(&mut self, puzzle: usize, ranks: Range<u64>) {
        self.puzzle = puzzle;
        self.bottom = 0;
        self.top = 0;
        self.ranks = ranks;
    }
}

/// The kernel's scratch space, which holds the results of the last search.
#[derive(Clone, Debug)]
pub struct SudokuKernel {
    level: Level,
    size: usize,
    lanes: Vec<Lane>,
    tallies: Vec<JobTally>,
    solutions: Vec<u8>,
}

impl SudokuKernel {
    /// A kernel for grids of this size, if there is one.
    pub fn new(size: usize, level: Level) -> Option<Self> {
        let lanes = vec![Lane::default(); MAX_LANES];
        matches!(size, 9 | 16).then(|| Self { level, size, lanes, tallies: Vec::new(), solutions: Vec::new() })
    }

    /// Searches puzzles of the kernel's size. Returns how many puzzles from the start of the list are finished, and why
    /// the rest are not.
    pub fn search(&mut self, jobs: &[Job], goal: Goal, control: &Control) -> (usize, Result<(), Stop>) {
        self.search_in(u64::MAX, jobs, goal, control)
    }

    /// The first solution, if a plain depth-first search meets it within `budget` nodes.
    pub fn first_in_one_lane(&mut self, job: Job, budget: u64, control: &Control) -> Result<Option<&[u8]>, Stop> {
        self.search_in(1, &[job], Goal { solutions: 1, budget }, control).1?;
        let JobTally { solutions, nodes, .. } = self.tally(0);
        Ok((solutions > 0 && nodes <= budget).then(|| self.solution(0)))
    }

    fn search_in(&mut self, usable: u64, jobs: &[Job], goal: Goal, control: &Control) -> (usize, Result<(), Stop>) {
        let count = jobs.len();
        self.tallies.clear();
        self.tallies.resize(count, JobTally { solutions: 0, nodes: 0, first_rank: u64::MAX });
        self.solutions.resize(count * self.size * self.size, 0);
        let (lanes, tallies, solutions) = (&mut self.lanes, &mut self.tallies, &mut self.solutions);
        let mut search = LaneSearch { lanes, tallies, solutions, goal, usable, busy: 0, next: 0 };
        if self.size == 9 {
            dispatch!(self.level, simd => search.run::<_, 3, 9, 81>(simd, jobs, control))
        } else {
            dispatch!(self.level, simd => search.run::<_, 4, 16, 256>(simd, jobs, control))
        }
    }

    pub fn tally(&self, index: usize) -> JobTally {
        self.tallies[index]
    }

    /// The digits of the first solution of a puzzle that has one.
    pub fn solution(&self, index: usize) -> &[u8] {
        let cells = self.size * self.size;
        &self.solutions[index * cells..][..cells]
    }
}
