//! The vector operations of the queens kernel: in plain Rust, with AVX2 and with AVX-512.

#![allow(unsafe_code)]

use excover::Vectors;

use super::kernel::Kernel;

pub(super) const MAX_LANES: usize = 16;

/// Operations on a mask in each lane. A value of the type is proof that the processor has them.
pub(super) trait Vector: Copy {
    const LANES: usize;
    type Masks: Copy;

    fn splat(self, mask: u32) -> Self::Masks;
    fn load(self, masks: &[u32]) -> Self::Masks;
    fn or(self, a: Self::Masks, b: Self::Masks) -> Self::Masks;
    /// `a & !b`.
    fn and_not(self, a: Self::Masks, b: Self::Masks) -> Self::Masks;
    fn without_lowest(self, masks: Self::Masks) -> Self::Masks;
    fn shift_left(self, masks: Self::Masks, bits: u32) -> Self::Masks;
    fn shift_right(self, masks: Self::Masks, bits: u32) -> Self::Masks;
    /// A bit for each lane that is not zero.
    fn nonzero(self, masks: Self::Masks) -> u32;
    /// Writes the `chosen` lanes to the front of `to`, and anything to the rest of a vector's length.
    fn squeeze(self, chosen: u32, masks: Self::Masks, to: &mut [u32]);

    /// Squeezes each of four vectors into its own array, from `at` on. Returns how many lanes were chosen.
    #[inline(always)]
    fn store_some<const N: usize>(
        self,
        chosen: u32,
        masks: [Self::Masks; 4],
        to: &mut [[u32; N]; 4],
        at: usize,
    ) -> usize {
        assert!(at <= N - Self::LANES);
        for index in 0..4 {
            self.squeeze(chosen, masks[index], &mut to[index][at..]);
        }
        if Self::LANES == 1 { chosen as usize } else { chosen.count_ones() as usize }
    }
}

/// An instruction set that the processor has.
#[derive(Clone, Copy, Debug)]
pub(super) enum Isa {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
}

impl Isa {
    #[cfg(target_arch = "x86_64")]
    pub fn best(allowed: Vectors) -> Self {
        let avx512 = x86::Avx512::detect().filter(|_| allowed == Vectors::Avx512).map(Self::Avx512);
        avx512
            .or(x86::Avx2::detect().filter(|_| allowed != Vectors::Portable).map(Self::Avx2))
            .unwrap_or(Self::Portable)
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub fn best(_: Vectors) -> Self {
        Self::Portable
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "AVX-512",
        }
    }

    /// Runs the kernel, compiled for this instruction set.
    pub fn run(self, kernel: &mut Kernel, until: u64) -> Option<u64> {
        match self {
            Self::Portable => kernel.run_with(Portable, until),
            // SAFETY: the proof was made by detecting the features that the function enables.
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(proof) => unsafe { proof.run(kernel, until) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(proof) => unsafe { proof.run(kernel, until) },
        }
    }
}

/// One lane. It still has no branch that depends on a board.
#[derive(Clone, Copy)]
struct Portable;

impl Vector for Portable {
    const LANES: usize = 1;
    type Masks = u32;

    fn splat(self, mask: u32) -> u32 {
        mask
    }

    fn load(self, masks: &[u32]) -> u32 {
        masks[0]
    }

    fn or(self, a: u32, b: u32) -> u32 {
        a | b
    }

    fn and_not(self, a: u32, b: u32) -> u32 {
        a & !b
    }

    fn without_lowest(self, mask: u32) -> u32 {
        mask & mask.wrapping_sub(1)
    }

    fn shift_left(self, mask: u32, bits: u32) -> u32 {
        mask << bits
    }

    fn shift_right(self, mask: u32, bits: u32) -> u32 {
        mask >> bits
    }

    fn nonzero(self, mask: u32) -> u32 {
        u32::from(mask != 0)
    }

    fn squeeze(self, _: u32, mask: u32, to: &mut [u32]) {
        to[0] = mask;
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Kernel, Vector};

    /// Defines methods that only call intrinsics of the implementing type's instruction set.
    macro_rules! intrinsics {
        ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
            #[inline(always)]
            fn $name(self, $($argument: $type),*) -> $result {
                // SAFETY: `self` proves that the processor has the instructions. Every pointer is to a slice that was
                // just cut to a vector's length, and is read or written without regard to alignment.
                unsafe { $body }
            }
        )*};
    }

    #[derive(Clone, Copy, Debug)]
    pub struct Avx2(());

    impl Avx2 {
        pub fn detect() -> Option<Self> {
            (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")).then_some(Self(()))
        }

        #[target_feature(enable = "avx2,popcnt")]
        pub(super) fn run(self, kernel: &mut Kernel, until: u64) -> Option<u64> {
            kernel.run_with(self, until)
        }
    }

    /// For each choice of eight lanes, the chosen ones in order.
    static CHOSEN_LANES: [[u8; 8]; 256] = {
        let mut table = [[0; 8]; 256];
        let mut index = 0;
        while index < 256 * 8 {
            let (chosen, lane) = (index / 8, index % 8);
            if chosen >> lane & 1 == 1 {
                table[chosen][(chosen & ((1usize << lane) - 1)).count_ones() as usize] = lane as u8;
            }
            index += 1;
        }
        table
    };

    impl Vector for Avx2 {
        const LANES: usize = 8;
        type Masks = __m256i;

        intrinsics! {
            fn splat(mask: u32) -> __m256i { _mm256_set1_epi32(mask as i32) }
            fn load(masks: &[u32]) -> __m256i { _mm256_loadu_si256(masks[..8].as_ptr().cast()) }
            fn or(a: __m256i, b: __m256i) -> __m256i { _mm256_or_si256(a, b) }
            fn and_not(a: __m256i, b: __m256i) -> __m256i { _mm256_andnot_si256(b, a) }
            fn without_lowest(a: __m256i) -> __m256i { _mm256_and_si256(a, _mm256_add_epi32(a, _mm256_set1_epi32(-1))) }
            fn shift_left(a: __m256i, bits: u32) -> __m256i { _mm256_sllv_epi32(a, _mm256_set1_epi32(bits as i32)) }
            fn shift_right(a: __m256i, bits: u32) -> __m256i { _mm256_srlv_epi32(a, _mm256_set1_epi32(bits as i32)) }
            fn nonzero(a: __m256i) -> u32 {
                _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(a, _mm256_setzero_si256()))) as u32 ^ 0xff
            }
            fn squeeze(chosen: u32, a: __m256i, to: &mut [u32]) -> () {
                let lanes = _mm_cvtsi64_si128(i64::from_le_bytes(CHOSEN_LANES[chosen as usize & 0xff]));
                _mm256_storeu_si256(to[..8].as_mut_ptr().cast(), _mm256_permutevar8x32_epi32(a, _mm256_cvtepu8_epi32(lanes)))
            }
        }
    }

    #[derive(Clone, Copy, Debug)]
    pub struct Avx512(());

    impl Avx512 {
        pub fn detect() -> Option<Self> {
            (is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("popcnt")).then_some(Self(()))
        }

        #[target_feature(enable = "avx512f,popcnt")]
        pub(super) fn run(self, kernel: &mut Kernel, until: u64) -> Option<u64> {
            kernel.run_with(self, until)
        }
    }

    impl Vector for Avx512 {
        const LANES: usize = 16;
        type Masks = __m512i;

        intrinsics! {
            fn splat(mask: u32) -> __m512i { _mm512_set1_epi32(mask as i32) }
            fn load(masks: &[u32]) -> __m512i { _mm512_loadu_si512(masks[..16].as_ptr().cast()) }
            fn or(a: __m512i, b: __m512i) -> __m512i { _mm512_or_si512(a, b) }
            fn and_not(a: __m512i, b: __m512i) -> __m512i { _mm512_andnot_si512(b, a) }
            fn without_lowest(a: __m512i) -> __m512i { _mm512_and_si512(a, _mm512_add_epi32(a, _mm512_set1_epi32(-1))) }
            fn shift_left(a: __m512i, bits: u32) -> __m512i { _mm512_sllv_epi32(a, _mm512_set1_epi32(bits as i32)) }
            fn shift_right(a: __m512i, bits: u32) -> __m512i { _mm512_srlv_epi32(a, _mm512_set1_epi32(bits as i32)) }
            fn nonzero(a: __m512i) -> u32 { _mm512_test_epi32_mask(a, a).into() }
            // Compressing straight to memory is very slow on Zen 4, and the zeroing form waits for its destination.
            fn squeeze(chosen: u32, a: __m512i, to: &mut [u32]) -> () {
                _mm512_storeu_si512(to[..16].as_mut_ptr().cast(), _mm512_mask_compress_epi32(a, chosen as u16, a))
            }
        }
    }
}
