//! Upper bounds on what the room left in a pattern can earn, by dynamic programming.
//!
//! The table has a row for each width, and bounds what that width and the narrower ones can add. To keep it small and
//! quick, sizes are rounded down to a coarser unit and prices are rounded up to 32 bits. Both only raise a bound.

use fearless_simd::{Level, dispatch};

use super::sizes::most_pieces;

/// No entry that stands for a pattern is larger in size than this.
const LARGEST: i64 = 1 << 28;
/// An entry that stands for no pattern. Prices move it by at most `LARGEST`, so it stays below `IMPOSSIBLE / 2`.
const IMPOSSIBLE: i32 = -(1 << 30);

/// One knapsack problem, for every capacity up to the largest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Knapsack {
    /// For each width that is still needed: its number, its size, the most that a pattern may hold, and its price.
    /// Sizes fall.
    pub widths: Vec<usize>,
    pub sizes: Vec<u64>,
    pub counts: Vec<u32>,
    pub prices: Vec<i64>,
    pub capacity: u64,
    /// A pattern leaves at most this much of its capacity unused.
    pub waste: u64,
}

#[derive(Default)]
pub(super) struct Fills {
    /// The size that one step along a row stands for, and the bits that prices have lost.
    pub unit: u64,
    shift: u32,
    row_length: usize,
    table: Vec<i32>,
    spare: Vec<i32>,
    /// For each row, the price and the size of the width that earns most for its size, or of nothing.
    densest: Vec<(i64, u64)>,
}

/// Makes `to` the better of `from` without and with pieces of this size and price.
#[inline(always)]
fn add_pieces(to: &mut [i32], from: &[i32], size: usize, price: i32) {
    let size = size.min(to.len());
    to[..size].copy_from_slice(&from[..size]);
    for ((to, &without), &with) in to[size..].iter_mut().zip(&from[size..]).zip(from) {
        *to = without.max(with + price);
    }
}

impl Fills {
    /// Fills the table in this unit, and returns the ticks that it took.
    pub fn compute(&mut self, knapsack: &Knapsack, unit: u64, level: Level) -> u64 {
        let Knapsack { sizes, counts, prices, capacity, waste, .. } = knapsack;
        // Pieces whose size is rounded down leave more room in the table than they really do, and more of them fit.
        let pieces = most_pieces(sizes, counts, *capacity);
        let waste = waste.saturating_add(pieces.saturating_mul(unit - 1)) / unit;
        let coarse: Vec<u64> = sizes.iter().map(|size| size / unit).collect();
        let steps = capacity / unit;
        let worth = |place: usize| prices[place].unsigned_abs() as f64;
        let density = (0..sizes.len()).map(|place| worth(place) / coarse[place].max(1) as f64).fold(0.0, f64::max);
        let of_no_size = (0..sizes.len()).filter(|&place| coarse[place] == 0);
        let largest =
            density * steps as f64 + of_no_size.map(|place| worth(place) * f64::from(counts[place])).sum::<f64>();
        // Half of the range is left for rounding the prices up.
        self.shift = (2 * (largest / LARGEST as f64) as u64 + 1).ilog2() + 1;
        self.unit = unit;
        self.row_length = steps as usize + 1;
        self.table.resize((sizes.len() + 1) * self.row_length, 0);
        self.spare.resize(self.row_length, 0);
        for (room, entry) in self.table[sizes.len() * self.row_length..].iter_mut().enumerate() {
            *entry = if room as u64 <= waste { 0 } else { IMPOSSIBLE };
        }
        self.densest = vec![(0, 1); sizes.len() + 1];
        let mut cells = 0;
        for place in (1..sizes.len()).rev() {
            let (price, size) = self.densest[place + 1];
            let is_denser = i128::from(prices[place]) * i128::from(size) > i128::from(price) * i128::from(sizes[place]);
            self.densest[place] = if is_denser { (prices[place], sizes[place]) } else { (price, size) };
            // A row is read only for a pattern that holds a wider piece already.
            let length = ((capacity - sizes[place - 1]) / unit) as usize + 1;
            let (row, below) = self.table[place * self.row_length..].split_at_mut(self.row_length);
            let (row, spare) = (&mut row[..length], &mut self.spare[..length]);
            // Bundles of 1, 2, 4 and so on make up every count.
            let (mut left, mut bundle) = (i64::from(counts[place]), 1);
            while left > 0 {
                let taken = left.min(bundle);
                let (size, price) =
                    (coarse[place] as usize * taken as usize, -((-prices[place] * taken) >> self.shift));
                if bundle > 1 {
                    spare.copy_from_slice(row);
                }
                let from = if bundle > 1 { &*spare } else { &below[..length] };
                dispatch!(level, _ => add_pieces(row, from, size, price as i32));
                cells += length + 200;
                left -= taken;
                bundle *= 2;
            }
        }
        cells as u64 / 2
    }

    /// At least what the widths from this place on can earn in this room. `None` if they can't fill enough of it.
    #[inline(always)]
    pub fn bound(&self, place: usize, room: u64) -> Option<i64> {
        let steps = if self.unit == 1 { room } else { room / self.unit };
        let entry = self.table[place * self.row_length + steps as usize];
        (entry > IMPOSSIBLE / 2).then_some(i64::from(entry) << self.shift)
    }

    /// Whether the widths from this place on could earn more than `amount` in this room if pieces could be divided.
    /// Unlike the table, this loses nothing to rounding.
    pub fn may_exceed(&self, place: usize, room: u64, amount: i64) -> bool {
        let (price, size) = self.densest[place];
        i128::from(price) * i128::from(room) > i128::from(amount) * i128::from(size)
    }

    /// The most that rounding the prices adds to a bound, for each bundle of pieces.
    pub fn rounding(&self) -> i64 {
        1 << self.shift
    }
}
