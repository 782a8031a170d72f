//! The vector operations of the bits engine, each on one word of eight items.

use fearless_simd::prelude::*;
use fearless_simd::{i64x8, mask64x8, u64x8};

use crate::bitset::ones;

/// One word for each of eight items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub(crate) struct Lanes(pub [u64; 8]);

/// The low bits of a score hold the item's lane, so that the least score names its item.
pub(super) const LANE_BITS: u32 = 20;

/// A block's options, word by word, each with the matching word of the live set.
pub(super) trait Tiles<'a>: Iterator<Item = (&'a Lanes, u64)> {}

impl<'a, T: Iterator<Item = (&'a Lanes, u64)>> Tiles<'a> for T {}

/// An instruction set that the processor has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Isa<S> {
    simd: S,
    #[cfg(target_arch = "x86_64")]
    has_fast_pext: bool,
}

/// Evaluates `$body` with `$isa` bound to the instruction set of a `fearless_simd` level.
macro_rules! with_isa {
    ($level:expr, $isa:ident => $body:expr) => {
        fearless_simd::dispatch!($level, simd => {
            let $isa = $crate::engine::bits::isa::Isa::new(simd);
            $body
        })
    };
}
pub(super) use with_isa;

/// Before Zen 3 (family 0x19), AMD's `pext` is microcode that takes hundreds of cycles.
#[cfg(target_arch = "x86_64")]
static HAS_FAST_PEXT: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
    use std::arch::x86_64::__cpuid;
    let (vendor, signature) = (__cpuid(0).ebx.to_le_bytes(), __cpuid(1).eax);
    !matches!(&vendor, b"Auth" | b"Hygo") || (signature >> 8 & 0xf) + (signature >> 20 & 0xff) >= 0x19
});

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn pext(_avx2: Avx2, word: u64, mask: u64) -> u64 {
        std::arch::x86_64::_pext_u64(word, mask)
    }
);

impl<S: Simd> Isa<S> {
    /// Whether `scarce` leaves the counts behind. With AVX-512's population count, counting is the quickest way.
    pub const SCARCE_COUNTS: bool = S::u64s::LEN == 8;

    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            #[cfg(target_arch = "x86_64")]
            has_fast_pext: *HAS_FAST_PEXT,
        }
    }

    /// Calls `work` in a function of its own that is compiled for this instruction set. Mark it `#[inline(always)]`.
    #[inline(never)]
    pub fn call<R>(self, work: impl FnOnce() -> R) -> R {
        self.simd.vectorize(work)
    }

    #[inline(always)]
    fn load(self, lanes: &Lanes) -> u64x8<S> {
        u64x8::load_array_ref(self.simd, &lanes.0)
    }

    /// The bits of `word` that `mask` selects, moved together at the low end.
    #[inline(always)]
    pub fn extract(self, word: u64, mask: u64) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.simd.level().as_avx2()
            && (Self::SCARCE_COUNTS || self.has_fast_pext)
        {
            return pext(avx2, word, mask);
        }
        // The words are mostly sparse, so a loop over their bits is short.
        let (mut rest, mut packed) = (word & mask, 0);
        while rest != 0 {
            packed |= 1 << (mask & (rest - 1) & !rest).count_ones();
            rest &= rest - 1;
        }
        packed
    }

    /// How many live options each item has, less `extra`, as signed numbers.
    #[inline(always)]
    pub fn count<'a>(self, tiles: impl Tiles<'a>, extra: &Lanes, counts: &mut Lanes) {
        let mut sums = u64x8::splat(self.simd, 0);
        for (tile, live) in tiles {
            sums += (self.load(tile) & live).count_ones();
        }
        (sums - self.load(extra)).store_array(&mut counts.0);
    }

    /// The lanes whose signed count is at most `limit`.
    #[inline(always)]
    pub fn at_most(self, counts: &Lanes, limit: u64) -> u8 {
        self.load(counts).bitcast::<i64x8<S>>().simd_le(limit as i64).to_bitmask() as u8
    }

    /// The items with no live option, and those with at most one.
    #[inline(always)]
    pub fn scarce<'a>(self, tiles: impl Tiles<'a>, counts: &mut Lanes) -> (u8, u8) {
        if Self::SCARCE_COUNTS {
            self.count(tiles, &Lanes::default(), counts);
            return (self.at_most(counts, 0), self.at_most(counts, 1));
        }
        // The bit positions that are set in some word, and those that are set in two.
        let mut once = u64x8::splat(self.simd, 0);
        let mut twice = once;
        for (tile, live) in tiles {
            let options = self.load(tile) & live;
            twice |= once & options;
            once |= options;
        }
        let several = twice | once & (once - 1);
        (once.simd_eq(0).to_bitmask() as u8, several.simd_eq(0).to_bitmask() as u8)
    }

    /// The least of `count * weight << LANE_BITS | lane` over the open lanes of blocks of counts and weights.
    #[inline(always)]
    pub fn least<'a>(self, blocks: impl Iterator<Item = (&'a Lanes, &'a Lanes, u8)>) -> u64 {
        // 128-bit vectors have no quick 64-bit product or minimum, so there only the open lanes are looked at.
        if S::u64s::LEN <= 2 {
            let mut least = u64::MAX;
            for (block, (counts, weights, open)) in blocks.enumerate() {
                for lane in ones(open.into(), 0) {
                    let score = counts.0[lane % 8].wrapping_mul(weights.0[lane % 8]);
                    least = least.min(score << LANE_BITS | (8 * block + lane) as u64);
                }
            }
            return least;
        }
        // With the high halves cleared, the compiler needs only one 32-bit multiplication.
        const LOW_HALF: u64 = u32::MAX as u64;
        let mut least = i64x8::splat(self.simd, i64::MAX);
        let mut lanes = u64x8::load_array(self.simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        for (counts, weights, open) in blocks {
            let scores = ((self.load(counts) & LOW_HALF) * (self.load(weights) & LOW_HALF)) << LANE_BITS | lanes;
            least =
                mask64x8::from_bitmask(self.simd, open.into()).select(least.min(scores.bitcast::<i64x8<S>>()), least);
            lanes += 8;
        }
        least.reduce_min() as u64
    }
}
