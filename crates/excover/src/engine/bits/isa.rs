//! The few vector operations that the bits engine needs, in plain Rust. `x86` has faster twins.

use fearless_simd::Level;

/// One word for each of eight items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub(crate) struct Lanes(pub [u64; 8]);

/// The low bits of a score hold the item's lane, so that the least score names its item.
pub(super) const LANE_BITS: u32 = 20;

/// A block's options, word by word, each with the matching word of the live set.
pub(super) trait Tiles<'a>: Iterator<Item = (&'a Lanes, u64)> {}

impl<'a, T: Iterator<Item = (&'a Lanes, u64)>> Tiles<'a> for T {}

/// An instruction set. A value of the type is proof that the processor has it.
pub(super) trait Isa: Copy {
    /// Whether `scarce` leaves the counts behind, because counting is the quickest way to its answer.
    const SCARCE_COUNTS: bool;

    /// Calls `work` in a function of its own that is compiled for this instruction set. Mark it `#[inline(always)]`.
    fn call<R>(self, work: impl FnOnce() -> R) -> R;

    /// The bits of `word` that `mask` selects, moved together at the low end.
    fn extract(self, word: u64, mask: u64) -> u64;

    /// How many live options each item has, less `spoken_for`, as signed numbers.
    fn count<'a>(self, tiles: impl Tiles<'a>, spoken_for: &Lanes, counts: &mut Lanes);

    /// The lanes whose signed count is at most `limit`.
    fn at_most(self, counts: &Lanes, limit: u64) -> u8;

    /// The items with no live option, and those with at most one.
    #[inline(always)]
    fn scarce<'a>(self, tiles: impl Tiles<'a>, counts: &mut Lanes) -> (u8, u8) {
        self.count(tiles, &Lanes::default(), counts);
        (self.at_most(counts, 0), self.at_most(counts, 1))
    }

    /// The least of `count * weight << LANE_BITS | lane` over the open lanes of blocks of counts and weights.
    fn least<'a>(self, blocks: impl Iterator<Item = (&'a Lanes, &'a Lanes, u8)>) -> u64;
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Portable;

#[inline(always)]
fn lanes_where(test: impl Fn(usize) -> bool) -> u8 {
    (0..8).fold(0, |mask, lane| mask | u8::from(test(lane)) << lane)
}

/// `extract` a bit at a time. The words it is given are mostly sparse.
#[inline(always)]
pub(super) fn extract_by_bits(word: u64, mask: u64) -> u64 {
    let (mut rest, mut packed) = (word & mask, 0);
    while rest != 0 {
        packed |= 1 << (mask & (rest - 1) & !rest).count_ones();
        rest &= rest - 1;
    }
    packed
}

impl Isa for Portable {
    const SCARCE_COUNTS: bool = false;

    #[inline(never)]
    fn call<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        extract_by_bits(word, mask)
    }

    #[inline(always)]
    fn count<'a>(self, tiles: impl Tiles<'a>, spoken_for: &Lanes, counts: &mut Lanes) {
        let mut sums = spoken_for.0.map(u64::wrapping_neg);
        for (tile, live) in tiles {
            for (sum, word) in sums.iter_mut().zip(tile.0) {
                *sum = sum.wrapping_add((word & live).count_ones().into());
            }
        }
        counts.0 = sums;
    }

    #[inline(always)]
    fn at_most(self, counts: &Lanes, limit: u64) -> u8 {
        lanes_where(|lane| counts.0[lane] as i64 <= limit as i64)
    }

    #[inline(always)]
    fn scarce<'a>(self, tiles: impl Tiles<'a>, _: &mut Lanes) -> (u8, u8) {
        // The bit positions seen in some word, and those seen in two.
        let (mut once, mut twice) = ([0u64; 8], [0u64; 8]);
        for (tile, live) in tiles {
            for lane in 0..8 {
                twice[lane] |= once[lane] & tile.0[lane] & live;
                once[lane] |= tile.0[lane] & live;
            }
        }
        let several = |lane: usize| twice[lane] | once[lane] & once[lane].wrapping_sub(1);
        (lanes_where(|lane| once[lane] == 0), lanes_where(|lane| several(lane) == 0))
    }

    #[inline(always)]
    fn least<'a>(self, blocks: impl Iterator<Item = (&'a Lanes, &'a Lanes, u8)>) -> u64 {
        let mut least = u64::MAX;
        for (block, (counts, weights, open)) in blocks.enumerate() {
            for lane in 0..8 {
                let score = counts.0[lane].wrapping_mul(weights.0[lane]) << LANE_BITS | (8 * block + lane) as u64;
                least = least.min(if open >> lane & 1 == 1 { score } else { u64::MAX });
            }
        }
        least
    }
}

/// The vector instructions that the `bits` engine may use. Results don't depend on them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Vectors {
    /// Plain Rust, for any processor.
    Portable,
    /// AVX2 and BMI2.
    Avx2,
    /// AVX-512 with its vector population count.
    #[default]
    Avx512,
}

impl Vectors {
    /// The same for code that is written with `fearless_simd`.
    #[doc(hidden)]
    pub fn level(self) -> Level {
        let best = Level::new();
        match self {
            Self::Portable => Level::baseline(),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => best.as_avx2().map_or(best, Level::Avx2),
            _ => best,
        }
    }

    /// The best that this processor has, up to `self`.
    pub fn available(self) -> Self {
        match AnyIsa::detect(self) {
            AnyIsa::Portable(_) => Self::Portable,
            #[cfg(target_arch = "x86_64")]
            AnyIsa::Avx2(_) => Self::Avx2,
            #[cfg(target_arch = "x86_64")]
            AnyIsa::Avx512(_) => Self::Avx512,
        }
    }
}

// What every processor of the target has.
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
use Portable as Baseline;

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
use super::wasm::Simd128 as Baseline;

#[derive(Clone, Copy, Debug)]
pub(super) enum AnyIsa {
    Portable(Baseline),
    #[cfg(target_arch = "x86_64")]
    Avx2(super::x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(super::x86::Avx512),
}

impl AnyIsa {
    pub fn detect(most: Vectors) -> Self {
        let best = match most {
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx512 => {
                Some(super::x86::Avx512::detect().map_or_else(|| Self::detect(Vectors::Avx2), Self::Avx512))
            }
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx2 => super::x86::Avx2::detect().map(Self::Avx2),
            _ => None,
        };
        best.unwrap_or(Self::Portable(Baseline))
    }
}

/// Evaluates `$body` with `$isa` bound to the instruction set inside an [`AnyIsa`].
macro_rules! with_isa {
    ($any:expr, $isa:ident => $body:expr) => {
        match $any {
            $crate::engine::bits::isa::AnyIsa::Portable($isa) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::engine::bits::isa::AnyIsa::Avx2($isa) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::engine::bits::isa::AnyIsa::Avx512($isa) => $body,
        }
    };
}
pub(super) use with_isa;
