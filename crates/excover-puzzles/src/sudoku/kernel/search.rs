//! A depth-first search in every lane.
//!
//! All lanes deduce in step. Between rounds, a lane that is dead, solved or stuck is served alone: it backtracks,
//! takes the next puzzle, or guesses. When the puzzles run out, an idle lane takes over the oldest untried branch of
//! a busy one, so a single hard puzzle fills the vector too.
//!
//! The solution reported is the one that a lone depth-first search would meet first, whatever the number of lanes.
//! To that end each lane owns a range of ranks, and a branch that changes hands takes the upper half with it.

use excover::{Control, Stop};
use fearless_simd::{Simd, SimdBase};

use super::infer::{choose, sweep};
use super::{Goal, Job, JobTally, Lane};
use crate::sudoku::sets::bits;

/// The rounds between two checks of the limits. A check reads the clock, so it is not made in every round.
const ROUNDS_PER_CHECK: u64 = 512;

/// The scalar side of a search: which lane does what, and what has been found.
pub(super) struct LaneSearch<'a> {
    pub lanes: &'a mut [Lane],
    pub tallies: &'a mut [JobTally],
    pub solutions: &'a mut [u8],
    pub goal: Goal,
    /// The lanes that may work, and those that do, a bit each.
    pub usable: u64,
    pub busy: u64,
    /// The first puzzle that no lane has taken.
    pub next: usize,
}

#[inline(always)]
fn load<const N: usize, const CELLS: usize>(job: Job, state: &mut [u16; CELLS]) {
    for (candidates, &digit) in state.iter_mut().zip(&job.puzzle.cells()[..CELLS]) {
        let all = u16::from(digit == 0).wrapping_neg() >> (16 - N);
        *candidates = all | 1 << (digit.saturating_sub(1) % 16);
    }
    if let Some(ban) = job.ban {
        state[ban.cell] &= !(1 << (ban.digit - 1));
    }
}

#[inline(always)]
fn store<S: Simd, const CELLS: usize>(cells: &mut [S::u16s; CELLS], lane: usize, state: &[u16]) {
    let lane = lane % S::u16s::LEN;
    for (cell, &candidates) in cells.iter_mut().zip(&state[..CELLS]) {
        cell.as_mut_slice()[lane] = candidates;
    }
}

#[inline(always)]
fn fetch<S: Simd, const CELLS: usize>(cells: &[S::u16s; CELLS], lane: usize, state: &mut [u16]) {
    let lane = lane % S::u16s::LEN;
    for (cell, candidates) in cells.iter().zip(&mut state[..CELLS]) {
        *candidates = cell.as_slice()[lane];
    }
}

impl LaneSearch<'_> {
    /// Searches until every puzzle is finished or a limit is reached. Returns how many puzzles from the start of the
    /// list are finished.
    #[inline(always)]
    pub fn run<S: Simd, const B: usize, const N: usize, const CELLS: usize>(
        &mut self,
        simd: S,
        jobs: &[Job],
        control: &Control,
    ) -> (usize, Result<(), Stop>) {
        let every_lane = self.usable & u64::MAX >> (64 - S::u16s::LEN);
        let mut cells = [S::u16s::splat(simd, 0); CELLS];
        let mut state = [0; CELLS];
        let mut rounds = 0u64;
        loop {
            for lane in bits(every_lane & !self.busy) {
                if self.next < self.tallies.len() {
                    load::<N, CELLS>(jobs[self.next], &mut state);
                    self.start(lane);
                } else if !self.steal(lane, &mut state) {
                    break;
                }
                store::<S, CELLS>(&mut cells, lane, &state);
            }
            if self.busy == 0 {
                return (jobs.len(), Ok(()));
            }
            rounds += 1;
            if rounds.is_multiple_of(ROUNDS_PER_CHECK)
                && let Err(stop) = control.check(0)
            {
                return (bits(self.busy).map(|lane| self.lanes[lane].puzzle).min().unwrap_or(self.next), Err(stop));
            }

            let bands = sweep::<S, B, CELLS>(simd, &mut cells, N, 1);
            let stacks = sweep::<S, B, CELLS>(simd, &mut cells, 1, N);
            let dead = bands.dead | stacks.dead;
            let solved = self.busy & !dead & !bands.open;
            // A lane guesses after one sweep that changes nothing. Waiting for a second sweep costs more than the few
            // nodes it saves.
            let stuck = !dead & stacks.open & !stacks.changed;

            for lane in bits(solved) {
                if self.record(lane) {
                    fetch::<S, CELLS>(&cells, lane, &mut state);
                    let solution = &mut self.solutions[self.lanes[lane].puzzle * CELLS..][..CELLS];
                    for (digit, &bit) in solution.iter_mut().zip(&state) {
                        *digit = digit_of(bit);
                    }
                }
                self.retire_if_answered(lane);
            }
            for lane in bits(self.busy & (dead | solved)) {
                let Lane { puzzle, stack, bottom, top, .. } = &mut self.lanes[lane];
                if top == bottom {
                    self.busy &= !(1 << lane);
                    continue;
                }
                *top -= CELLS;
                store::<S, CELLS>(&mut cells, lane, &stack[*top..]);
                self.tallies[*puzzle].nodes += 1;
            }
            if self.busy & stuck != 0 {
                let choices = choose::<S, B, N, CELLS>(simd, &cells);
                for lane in bits(self.busy & stuck) {
                    let Lane { puzzle, stack, top, .. } = &mut self.lanes[lane];
                    let tally = &mut self.tallies[*puzzle];
                    tally.nodes += 1;
                    if tally.nodes > self.goal.budget {
                        self.busy &= !(1 << lane);
                        continue;
                    }
                    if stack.len() < *top + CELLS {
                        stack.resize(2 * (*top + CELLS), 0);
                    }
                    let (cell, saved) = (usize::from(choices.as_slice()[lane]), &mut stack[*top..]);
                    *top += CELLS;
                    fetch::<S, CELLS>(&cells, lane, saved);
                    let candidates = cells[cell].as_slice()[lane];
                    saved[cell] = candidates & (candidates - 1);
                    cells[cell].as_mut_slice()[lane] = candidates & candidates.wrapping_neg();
                }
            }
        }
    }

    /// Gives the next puzzle to an idle lane.
    fn start(&mut self, lane: usize) {
        self.lanes[lane].begin(self.next, 0..u64::MAX);
        self.tallies[self.next].nodes = 1;
        self.next += 1;
        self.busy |= 1 << lane;
    }

    /// Gives an idle lane the oldest branch of the lane with the most, and copies it to `state`.
    fn steal(&mut self, thief: usize, state: &mut [u16]) -> bool {
        let can_give = |lane: &Lane| {
            let order_is_settled = self.tallies[lane.puzzle].first_rank <= lane.ranks.start;
            lane.top > lane.bottom && (order_is_settled || lane.ranks.end - lane.ranks.start > 1)
        };
        let givers = bits(self.busy).filter(|&lane| can_give(&self.lanes[lane]));
        let Some(victim) = givers.max_by_key(|&lane| self.lanes[lane].top - self.lanes[lane].bottom) else {
            return false;
        };
        let Lane { puzzle, stack, bottom, ranks, .. } = &mut self.lanes[victim];
        state.copy_from_slice(&stack[*bottom..][..state.len()]);
        *bottom += state.len();
        let (puzzle, upper) = (*puzzle, ranks.start.midpoint(ranks.end)..ranks.end);
        ranks.end = upper.start;
        self.lanes[thief].begin(puzzle, upper);
        self.tallies[puzzle].nodes += 1;
        self.busy |= 1 << thief;
        true
    }

    /// Counts a lane's solution, and says whether it is the first in depth-first order so far.
    fn record(&mut self, lane: usize) -> bool {
        let Lane { puzzle, ranks, .. } = &self.lanes[lane];
        let tally = &mut self.tallies[*puzzle];
        tally.solutions = self.goal.solutions.min(tally.solutions + 1);
        let is_first = ranks.start < tally.first_rank;
        tally.first_rank = tally.first_rank.min(ranks.start);
        is_first
    }

    /// With enough solutions of a lane's puzzle found, frees every lane that could not find an earlier one.
    fn retire_if_answered(&mut self, lane: usize) {
        let puzzle = self.lanes[lane].puzzle;
        let tally = &self.tallies[puzzle];
        if tally.solutions < self.goal.solutions {
            return;
        }
        // Lanes share a puzzle only once none is waiting.
        let sharing = if self.next < self.tallies.len() { 1 << lane } else { self.busy };
        for other in bits(sharing) {
            if self.lanes[other].puzzle == puzzle && self.lanes[other].ranks.start >= tally.first_rank {
                self.busy &= !(1 << other);
            }
        }
    }
}

/// The digit of a lone candidate, in a form that vectorises, as counting zeros does not.
#[inline(always)]
fn digit_of(bit: u16) -> u8 {
    let has = |mask: u16| u8::from(bit & mask != 0);
    1 + has(0xaaaa) + 2 * has(0xcccc) + 4 * has(0xf0f0) + 8 * has(0xff00)
}
