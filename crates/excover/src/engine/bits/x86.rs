//! The vector operations of `isa` for AVX2 and AVX-512.
//!
//! Safety contract of this module: an `Avx2` or `Avx512` is made only by its `detect`, so a method that has one may
//! use those instructions. Loads and stores go through references to `Lanes`, which are 64 aligned bytes.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;
use std::sync::LazyLock;

use super::isa::{Isa, LANE_BITS, Lanes, Tiles, extract_by_bits};

#[derive(Clone, Copy, Debug)]
pub(super) struct Avx2 {
    fast_pext: bool,
}

impl Avx2 {
    pub fn detect() -> Option<Self> {
        // Before Zen 3 (family 0x19), AMD's `pext` is microcode that takes hundreds of cycles.
        static FAST_PEXT: LazyLock<bool> = LazyLock::new(|| {
            let (vendor, signature) = (__cpuid(0).ebx.to_le_bytes(), __cpuid(1).eax);
            !matches!(&vendor, b"Auth" | b"Hygo") || (signature >> 8 & 0xf) + (signature >> 20 & 0xff) >= 0x19
        });
        has_avx2().then(|| Self { fast_pext: *FAST_PEXT })
    }
}

fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

#[inline(always)]
fn halves(lanes: &Lanes) -> [__m256i; 2] {
    // SAFETY: both types are 64 bytes of plain integers.
    unsafe { transmute(*lanes) }
}

impl Avx2 {
    /// The lanes of both halves whose top bit is set.
    #[inline(always)]
    fn signs(self, low: __m256i, high: __m256i) -> u8 {
        // SAFETY: see the module's contract.
        unsafe {
            (_mm256_movemask_pd(_mm256_castsi256_pd(low)) | _mm256_movemask_pd(_mm256_castsi256_pd(high)) << 4) as u8
        }
    }
}

impl Isa for Avx2 {
    const SCARCE_COUNTS: bool = false;

    #[inline(always)]
    fn call<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[inline(never)]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: see the module's contract.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        // SAFETY: see the module's contract.
        if self.fast_pext { unsafe { _pext_u64(word, mask) } } else { extract_by_bits(word, mask) }
    }

    #[inline(always)]
    fn count<'a>(self, tiles: impl Tiles<'a>, spoken_for: &Lanes, counts: &mut Lanes) {
        // SAFETY: see the module's contract.
        unsafe {
            let zero = _mm256_setzero_si256();
            let ones_in = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
            let nibble = _mm256_set1_epi8(0x0f);
            let mut sums = [zero; 2];
            for (tile, live) in tiles {
                let live = _mm256_set1_epi64x(live as i64);
                for (sum, half) in sums.iter_mut().zip(halves(tile)) {
                    let words = _mm256_and_si256(half, live);
                    let low = _mm256_shuffle_epi8(ones_in, _mm256_and_si256(words, nibble));
                    let high = _mm256_shuffle_epi8(ones_in, _mm256_and_si256(_mm256_srli_epi64::<4>(words), nibble));
                    *sum = _mm256_add_epi64(*sum, _mm256_sad_epu8(_mm256_add_epi8(low, high), zero));
                }
            }
            let [low, high] = halves(spoken_for);
            *counts =
                transmute::<[__m256i; 2], Lanes>([_mm256_sub_epi64(sums[0], low), _mm256_sub_epi64(sums[1], high)]);
        }
    }

    #[inline(always)]
    fn at_most(self, counts: &Lanes, limit: u64) -> u8 {
        let [low, high] = halves(counts);
        // SAFETY: see the module's contract.
        unsafe {
            let above = _mm256_set1_epi64x(limit as i64 + 1);
            self.signs(_mm256_sub_epi64(low, above), _mm256_sub_epi64(high, above))
        }
    }

    #[inline(always)]
    fn scarce<'a>(self, tiles: impl Tiles<'a>, _: &mut Lanes) -> (u8, u8) {
        // SAFETY: see the module's contract.
        unsafe {
            let zero = _mm256_setzero_si256();
            let (mut once, mut twice) = ([zero; 2], [zero; 2]);
            for (tile, live) in tiles {
                let live = _mm256_set1_epi64x(live as i64);
                for (half, words) in halves(tile).into_iter().enumerate() {
                    let words = _mm256_and_si256(words, live);
                    twice[half] = _mm256_or_si256(twice[half], _mm256_and_si256(once[half], words));
                    once[half] = _mm256_or_si256(once[half], words);
                }
            }
            for half in 0..2 {
                let without_lowest = _mm256_and_si256(once[half], _mm256_add_epi64(once[half], _mm256_set1_epi64x(-1)));
                twice[half] = _mm256_cmpeq_epi64(_mm256_or_si256(twice[half], without_lowest), zero);
                once[half] = _mm256_cmpeq_epi64(once[half], zero);
            }
            (self.signs(once[0], once[1]), self.signs(twice[0], twice[1]))
        }
    }

    #[inline(always)]
    fn least<'a>(self, blocks: impl Iterator<Item = (&'a Lanes, &'a Lanes, u8)>) -> u64 {
        // SAFETY: see the module's contract.
        unsafe {
            let mut least = [_mm256_set1_epi64x(i64::MAX); 2];
            let mut lanes = _mm256_setr_epi64x(0, 1, 2, 3);
            let to_sign = [_mm256_setr_epi64x(63, 62, 61, 60), _mm256_setr_epi64x(59, 58, 57, 56)];
            for (counts, weights, open) in blocks {
                let open = _mm256_set1_epi64x(open.into());
                for half in 0..2 {
                    let product = _mm256_mul_epu32(halves(counts)[half], halves(weights)[half]);
                    let score = _mm256_or_si256(_mm256_slli_epi64::<{ LANE_BITS as i32 }>(product), lanes);
                    let better = _mm256_and_si256(
                        _mm256_cmpgt_epi64(least[half], score),
                        _mm256_sllv_epi64(open, to_sign[half]),
                    );
                    let [old, new, better] =
                        [_mm256_castsi256_pd(least[half]), _mm256_castsi256_pd(score), _mm256_castsi256_pd(better)];
                    least[half] = _mm256_castpd_si256(_mm256_blendv_pd(old, new, better));
                    lanes = _mm256_add_epi64(lanes, _mm256_set1_epi64x(4));
                }
            }
            transmute::<[__m256i; 2], [u64; 8]>(least).into_iter().fold(u64::MAX, u64::min)
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let present = has_avx2()
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vpopcntdq");
        present.then_some(Self(()))
    }
}

#[inline(always)]
fn whole(lanes: &Lanes) -> __m512i {
    // SAFETY: both types are 64 bytes of plain integers.
    unsafe { transmute(*lanes) }
}

impl Isa for Avx512 {
    const SCARCE_COUNTS: bool = true;

    #[inline(always)]
    fn call<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512dq,avx512vl,avx512vpopcntdq")]
        #[inline(never)]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: see the module's contract.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        // SAFETY: see the module's contract.
        unsafe { _pext_u64(word, mask) }
    }

    #[inline(always)]
    fn count<'a>(self, tiles: impl Tiles<'a>, spoken_for: &Lanes, counts: &mut Lanes) {
        // SAFETY: see the module's contract.
        unsafe {
            let mut sums = _mm512_setzero_si512();
            for (tile, live) in tiles {
                let words = _mm512_and_si512(whole(tile), _mm512_set1_epi64(live as i64));
                sums = _mm512_add_epi64(sums, _mm512_popcnt_epi64(words));
            }
            *counts = transmute::<__m512i, Lanes>(_mm512_sub_epi64(sums, whole(spoken_for)));
        }
    }

    #[inline(always)]
    fn at_most(self, counts: &Lanes, limit: u64) -> u8 {
        // SAFETY: see the module's contract.
        unsafe { _mm512_cmple_epi64_mask(whole(counts), _mm512_set1_epi64(limit as i64)) }
    }

    #[inline(always)]
    fn least<'a>(self, blocks: impl Iterator<Item = (&'a Lanes, &'a Lanes, u8)>) -> u64 {
        // SAFETY: see the module's contract.
        unsafe {
            let mut least = _mm512_set1_epi64(-1);
            let mut lanes = _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7);
            for (counts, weights, open) in blocks {
                let product = _mm512_mul_epu32(whole(counts), whole(weights));
                let score = _mm512_or_si512(_mm512_slli_epi64::<LANE_BITS>(product), lanes);
                least = _mm512_mask_min_epu64(least, open, least, score);
                lanes = _mm512_add_epi64(lanes, _mm512_set1_epi64(8));
            }
            _mm512_reduce_min_epu64(least)
        }
    }
}
