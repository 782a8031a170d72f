//! The parts of a state's key.

use crate::Bounds;

/// Some adjacent bits within one word of a key.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Field {
    pub word: u32,
    pub shift: u8,
    pub bits: u8,
}

impl Field {
    pub fn first_bit(self) -> u32 {
        64 * self.word + u32::from(self.shift)
    }

    #[inline(always)]
    pub fn all(self) -> u64 {
        (1 << self.bits) - 1
    }

    #[inline(always)]
    pub fn get(self, key: &[u64]) -> u64 {
        key[self.word as usize] >> self.shift & self.all()
    }

    #[inline(always)]
    pub fn set(self, key: &mut [u64], value: u64) {
        key[self.word as usize] = key[self.word as usize] & !(self.all() << self.shift) | value << self.shift;
    }
}

/// Whether a key must count an item's uses. For any other item it is enough to know whether it was used.
pub(super) fn is_counter(bounds: Bounds) -> bool {
    bounds.min > 1 || (2..Bounds::UNLIMITED).contains(&bounds.max)
}
