//! The inner loops of the corner kernel, which counts packings for `excover-puzzles`. That crate plans the search, and has
//! the tests. This one is not meant for other use.
//!
//! It is a crate of its own because Cargo sets the level of optimisation by crate. The WebAssembly is otherwise optimised for
//! size, which makes these loops many times slower.

mod choice;
mod kernel;

pub use kernel::{CornerKernel, Tables};

/// The most cells and pieces of a problem, together.
pub const MAX_ITEMS: usize = 128;

/// A set of items: first the cells, and then the pieces. A node is its open items.
pub type Bits = [u32; 4];

/// The set as one number, with the first item as its lowest bit.
#[inline]
pub fn packed(bits: Bits) -> u128 {
    bits.iter().rev().fold(0, |set, &word| set << 32 | u128::from(word))
}

/// The reverse of [`packed`].
#[inline]
pub fn unpacked(set: u128) -> Bits {
    [0, 32, 64, 96].map(|shift| (set >> shift) as u32)
}
