//! Walker's masks for many boards at once.
//!
//! One board at a time, the search spends most of its cycles on mispredicted branches. Here each row has a stack of
//! boards, and a *pass* takes a batch of them, a board in each vector lane, and gives each its next queen:
//!
//! ```text
//! row r     [ older boards | batch ]  ->  [ older boards | those with columns left to try ]
//! row r + 1 [ older boards ]          ->  [ older boards | children with a free column ]
//! ```
//!
//! Lanes with nothing left to try are left out as the vectors are stored, so no branch depends on a board. The deepest
//! row with a full batch goes first, which keeps every stack below two batches.

use excover::internal::store_chosen;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

/// The lanes of the widest vector, that of AVX-512.
const MAX_LANES: usize = 16;
/// The most boards of a pass. More boards fill the lanes better, and take more of the cache.
const BATCH: usize = 256;
/// The space for a stack. Whole vectors are loaded and stored, so there is a vector's width to spare at its end.
const CAPACITY: usize = 2 * BATCH + MAX_LANES;

#[repr(C, align(64))]
struct RowStack {
    /// For each board, the columns attacked straight down and along each diagonal, and those that are free and untried.
    boards: [[u32; CAPACITY]; 4],
    len: usize,
    /// The columns of this row that the job's own queens do not attack.
    open: u32,
    /// How far this row is below the one before.
    drop: u32,
}

pub(super) struct QueensKernel {
    level: Level,
    /// A stack for each row that has no queen yet. The job uses the first `depth`.
    rows: Vec<RowStack>,
    depth: usize,
    /// No row deeper than this one has a full batch.
    current: usize,
    solutions: u64,
    /// The queens placed in all jobs so far.
    pub nodes: u64,
}

impl QueensKernel {
    pub fn new(level: Level) -> Self {
        Self { level, rows: Vec::new(), depth: 0, current: 0, solutions: 0, nodes: 0 }
    }

    /// Starts on these rows, ascending, each with its open columns. There are as many columns left as rows.
    pub fn start(&mut self, rows: impl Iterator<Item = (usize, u32)>) {
        self.depth = 0;
        self.current = 0;
        let mut above = 0;
        for (number, open) in rows {
            if self.rows.len() == self.depth {
                self.rows.push(RowStack { boards: [[0; CAPACITY]; 4], len: 0, open: 0, drop: 0 });
            }
            let row = &mut self.rows[self.depth];
            row.len = 0;
            row.open = open;
            row.drop = (number - above) as u32;
            above = number;
            self.depth += 1;
        }
        self.solutions = u64::from(self.depth == 0);
        if let Some(first) = self.rows[..self.depth].first_mut() {
            first.boards.iter_mut().zip([0, 0, 0, first.open]).for_each(|(masks, mask)| masks[0] = mask);
            first.len = usize::from(first.open != 0);
        }
    }

    /// Goes on until there are about `until` nodes. Returns the job's solutions once it is done.
    pub fn run(&mut self, until: u64) -> Option<u64> {
        dispatch!(self.level, simd => self.run_with(simd, until))
    }

    #[inline(always)]
    fn run_with(&mut self, simd: impl Simd, until: u64) -> Option<u64> {
        let Some(last) = self.depth.checked_sub(1) else { return Some(self.solutions) };
        let rows = &mut self.rows[..=last];
        loop {
            // The last row has one column left, so a board that reaches it is a solution.
            let complete = std::mem::take(&mut rows[last].len) as u64;
            self.solutions += complete;
            self.nodes += complete;
            let full = rows[..=self.current].iter().rposition(|row| row.len >= BATCH);
            let Some(index) = full.or_else(|| rows.iter().position(|row| row.len > 0)) else {
                return Some(self.solutions);
            };
            let (above, below) = rows.split_at_mut(index + 1);
            self.nodes += pass(simd, &mut above[index], &mut below[0]) as u64;
            self.current = index + 1;
            if self.nodes >= until {
                return None;
            }
        }
    }
}

/// Gives each board of a batch its next queen. Returns how many boards that was.
#[inline(always)]
fn pass<S: Simd>(simd: S, row: &mut RowStack, below: &mut RowStack) -> usize {
    let (start, end) = (row.len.saturating_sub(BATCH), row.len);
    let lanes = S::u32s::LEN;
    // Lanes past the end have nothing to try, and so leave nothing behind.
    row.boards[3][end..end + lanes].fill(0);
    let (mut kept, mut children) = (start, below.len);
    let open = S::u32s::splat(simd, below.open);
    let drop = below.drop;
    let mut next = start;
    while next < end {
        let straight = S::u32s::from_slice(simd, &row.boards[0][next..][..lanes]);
        let left = S::u32s::from_slice(simd, &row.boards[1][next..][..lanes]);
        let right = S::u32s::from_slice(simd, &row.boards[2][next..][..lanes]);
        let untried = S::u32s::from_slice(simd, &row.boards[3][next..][..lanes]);
        let rest = untried & (untried - 1);
        let queen = untried ^ rest;
        let child = [straight | queen, (left | queen) << drop, (right | queen) >> drop];
        let free = open & !(child[0] | child[1] | child[2]);
        kept += store_some(simd, !rest.simd_eq(0), [straight, left, right, rest], &mut row.boards, kept);
        let alive = !(free.simd_eq(0) | untried.simd_eq(0));
        children += store_some(simd, alive, [child[0], child[1], child[2], free], &mut below.boards, children);
        next += lanes;
    }
    row.len = kept;
    below.len = children;
    end - start
}

/// Writes the `chosen` lanes of four vectors, each to its own array from `at` on. Returns how many lanes those are.
#[inline(always)]
fn store_some<S: Simd>(
    simd: S,
    chosen: S::mask32s,
    masks: [S::u32s; 4],
    to: &mut [[u32; CAPACITY]; 4],
    at: usize,
) -> usize {
    assert!(at <= CAPACITY - MAX_LANES);
    store_chosen(simd, chosen, masks.into_iter().zip(to.iter_mut().map(|to| &mut to[at..])));
    chosen.to_bitmask().count_ones() as usize
}
