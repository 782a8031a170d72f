//! Which sums the amounts of an item can reach: by their common divisor, and for small bounds by dynamic programming.

use num_integer::Integer;

use crate::Bounds;

/// It keeps its buffer from one item to the next.
#[derive(Clone, Default)]
pub(super) struct ReachableSums {
    /// A bit for each multiple of the common divisor.
    bits: Vec<u64>,
    pub ticks: u64,
}

impl ReachableSums {
    /// Bounds within `bounds` that allow the same sums of `amounts`, or `None` if they are seen to allow none. Each
    /// amount comes with the most times that it may be added. The result is the least and the greatest sum if the upper
    /// bound is at most `max_room` times the common divisor.
    pub fn within(
        &mut self,
        bounds: Bounds,
        amounts: impl Iterator<Item = (u32, u32)> + Clone,
        max_room: u32,
    ) -> Option<Bounds> {
        let mut divisor = 0;
        for (amount, _) in amounts.clone() {
            self.ticks += 30;
            divisor = amount.gcd(&divisor);
            if divisor == 1 {
                break;
            }
        }
        let divisor = divisor.max(1);
        let (least, most) = (bounds.min.div_ceil(divisor), bounds.max / divisor);
        if least > most {
            return None;
        }
        if most > max_room {
            return Some(Bounds::new(least * divisor, most * divisor));
        }
        self.bits.clear();
        self.bits.resize(most as usize / 64 + 1, 0);
        self.bits[0] = 1;
        for (amount, times) in amounts {
            // Adding 1, 2, 4 and so on copies, and then the rest, reaches every number of copies.
            let amount = amount / divisor;
            let (mut left, mut copies) = (times.min(most / amount), 1);
            while left > 0 {
                self.add(amount * copies.min(left));
                left -= copies.min(left);
                copies *= 2;
            }
            if self.has(least) && self.has(most) {
                break;
            }
        }
        let mut sums = (least..=most).filter(|&sum| self.has(sum));
        let first = sums.next()?;
        Some(Bounds::new(first * divisor, sums.next_back().unwrap_or(first) * divisor))
    }

    fn has(&self, sum: u32) -> bool {
        self.bits[sum as usize / 64] >> (sum % 64) & 1 == 1
    }

    fn add(&mut self, amount: u32) {
        let (words, shift) = (amount as usize / 64, amount % 64);
        for to in (words..self.bits.len()).rev() {
            let carried = if to > words { self.bits[to - words - 1].unbounded_shr(64 - shift) } else { 0 };
            self.bits[to] |= self.bits[to - words] << shift | carried;
        }
        self.ticks += 30 + 3 * self.bits.len() as u64;
    }
}
