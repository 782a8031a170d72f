//! What the kernel deduces, for every lane at once and without a branch.
//!
//! A *chute* is a band or a stack: `B` lines that cross `B` boxes. Where a line meets a box lies a *segment* of `B`
//! cells. A sweep works out which digits each segment must hold, and everything else follows from that.
//!
//! ```text
//!             box 0     box 1     box 2
//!   line 0  | . . .  |  s s s  |  . . .  |    A digit that segment `s` must hold
//!   line 1  |        |  . . .  |         |    leaves the cells marked `.`
//!   line 2  |        |  . . .  |         |
//! ```
//!
//! Closures would not inherit the caller's CPU features, so the loops are plain ones over indices.
#![allow(clippy::needless_range_loop)]

use fearless_simd::{Select, Simd, SimdBase, SimdInt, SimdMask};

/// What a sweep saw, one bit per lane.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    /// A contradiction was found.
    pub dead: u64,
    /// Some candidate was removed.
    pub changed: u64,
    /// Some cell had several candidates beforehand.
    pub open: u64,
}

/// Sweeps the chutes whose lines are `across` cells apart, with the cells of a line `along` apart.
///
/// A lane that is neither dead nor open after a sweep each way holds a solution.
#[inline(always)]
pub(super) fn sweep<S: Simd, const B: usize, const CELLS: usize>(
    simd: S,
    cells: &mut [S::u16s; CELLS],
    across: usize,
    along: usize,
) -> Sweep {
    let zero = S::u16s::splat(simd, 0);
    let all = S::u16s::splat(simd, ((1u32 << (B * B)) - 1) as u16);
    let (mut present, mut smallest, mut changed, mut open) = (all, all, zero, zero);
    for chute in 0..B {
        let first = chute * B * across;

        // The digits that each segment may hold, may hold in two cells or more, and has already placed.
        let mut may = [[zero; B]; B];
        let mut repeated = [[zero; B]; B];
        let mut must = [[zero; B]; B];
        for line in 0..B {
            for part in 0..B {
                for k in 0..B {
                    let cell = cells[first + line * across + (part * B + k) * along];
                    let rest = cell & (cell - 1);
                    open |= rest;
                    smallest = smallest.min(cell);
                    must[line][part] |= rest.simd_eq(zero).select(cell, zero);
                    repeated[line][part] |= may[line][part] & cell;
                    may[line][part] |= cell;
                }
            }
        }

        // A digit with one segment left in its line or its box must go there. A segment with just `B` possible digits
        // must hold them all.
        let (mut twice_in_line, mut twice_in_box) = ([zero; B], [zero; B]);
        for i in 0..B {
            let (mut in_line, mut in_box) = (zero, zero);
            for j in 0..B {
                twice_in_line[i] |= in_line & may[i][j];
                in_line |= may[i][j];
                twice_in_box[i] |= in_box & may[j][i];
                in_box |= may[j][i];
            }
            present &= in_line & in_box;
        }
        for line in 0..B {
            for part in 0..B {
                let may = may[line][part];
                let locked = must[line][part] | (may & !(twice_in_line[line] & twice_in_box[part]));
                must[line][part] = may.count_ones().simd_le(B as u16).select(may, locked);
            }
        }

        for line in 0..B {
            for part in 0..B {
                let mut elsewhere = zero;
                for other in 1..B {
                    elsewhere |= must[line][(part + other) % B] | must[(line + other) % B][part];
                }
                let must = must[line][part];
                // A segment that must hold `B` digits has room for no other.
                let allowed = must.count_ones().simd_ge(B as u16).select(must, all) & !elsewhere;
                let hidden = must & !repeated[line][part];
                for k in 0..B {
                    let cell = &mut cells[first + line * across + (part * B + k) * along];
                    let single = *cell & hidden;
                    let left = single.simd_eq(zero).select(*cell, single) & allowed;
                    changed |= left ^ *cell;
                    *cell = left;
                }
            }
        }
    }
    Sweep {
        dead: present.simd_ne(all).to_bitmask() | smallest.simd_eq(zero).to_bitmask(),
        changed: changed.simd_ne(zero).to_bitmask(),
        open: open.simd_ne(zero).to_bitmask(),
    }
}

/// For each lane, the cell to guess in: one with the fewest candidates, and among those the one whose row, column and
/// box have most to gain.
#[inline(always)]
pub(super) fn choose<S: Simd, const B: usize, const N: usize, const CELLS: usize>(
    simd: S,
    cells: &[S::u16s; CELLS],
) -> S::u16s {
    let zero = S::u16s::splat(simd, 0);
    let (mut rows, mut columns, mut boxes) = ([zero; N], [zero; N], [zero; N]);
    let mut spare = [zero; CELLS];
    for row in 0..N {
        for column in 0..N {
            let count = cells[row * N + column].count_ones() - 1;
            spare[row * N + column] = count;
            // In 9x9 a guess does most where many candidates are left. In 16x16 it must set off a chain of singles, so
            // cells with few candidates count most.
            let weight =
                if B == 3 { count } else { count.simd_eq(0).select(zero, (zero + 5).saturating_sub(count).max(1)) };
            rows[row] += weight;
            columns[column] += weight;
            boxes[row / B * B + column / B] += weight;
        }
    }
    let (mut best, mut choice) = (!zero, zero);
    for row in 0..N {
        for column in 0..N {
            let gain = rows[row] + columns[column] + boxes[row / B * B + column / B];
            // A solved cell wraps round to the largest keys. The gain stays below 256.
            let key = ((spare[row * N + column] - 1) << 8) + 255 - gain;
            choice = key.simd_lt(best).select(zero + (row * N + column) as u16, choice);
            best = best.min(key);
        }
    }
    choice
}
