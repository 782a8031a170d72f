//! Counting without visiting every solution, by recognising subproblems that have been met before.

pub(crate) mod decomposition;
mod field;
mod layer;
pub(crate) mod memo;
mod order;
pub(crate) mod signs;
pub(crate) mod sweep;
mod tasks;

pub(crate) use order::Order;

/// Mixes whole words into a hash whose high bits are all good. Tables never trust it alone: they compare keys.
#[inline(always)]
fn hash(words: &[u64]) -> u64 {
    let mut hash = 0u64;
    for &word in words {
        hash = (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        hash ^= hash >> 32;
    }
    hash.wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// A number from its 64-bit digits, least first.
fn from_limbs(limbs: &[u64]) -> num_bigint::BigUint {
    num_bigint::BigUint::new(limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
}
