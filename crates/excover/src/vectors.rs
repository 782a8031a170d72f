//! The one vector layer.
//!
//! Every kernel is written once against `fearless_simd`, which compiles it for AVX-512, AVX2 and SSE on x86, for NEON
//! on ARM, for 128-bit vectors on WebAssembly, and as plain Rust elsewhere. This module picks the level to run,
//! and holds the operations that kernels share.

use fearless_simd::prelude::*;
use fearless_simd::{Level, u8x16, u32x4};

use crate::Choice;

/// The best vector instructions that a search may use. Results don't depend on them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Vectors {
    /// Only what every processor of its kind has: SSE2 on x86-64, and NEON on 64-bit ARM.
    Portable,
    /// At most AVX2 and BMI2.
    Avx2,
    /// The best that the processor has, up to the AVX-512 of Ice Lake and Zen 4.
    #[default]
    Avx512,
}

impl Choice for Vectors {
    const CHOICES: &[(&str, Self, &str)] = &[
        ("avx512", Self::Avx512, "AVX-512, if the processor has it"),
        ("avx2", Self::Avx2, "at most AVX2"),
        ("portable", Self::Portable, "SSE2 on x86, and NEON on ARM"),
    ];
}

impl Vectors {
    /// The name of the instructions that this choice runs on this processor, such as `AVX2` or `NEON`.
    pub fn in_use(self) -> &'static str {
        match level(self) {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(_) => "AVX-512",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) => "AVX2",
            level if level.is_fallback() => "plain Rust",
            _ if cfg!(target_arch = "aarch64") => "NEON",
            _ if cfg!(target_arch = "wasm32") => "SIMD128",
            _ => "SSE",
        }
    }
}

/// The best level that this processor has, up to `most`.
pub fn level(most: Vectors) -> Level {
    let best = Level::new();
    match most {
        Vectors::Portable => Level::baseline(),
        #[cfg(target_arch = "x86_64")]
        Vectors::Avx2 => best.as_avx2().map_or(best, Level::Avx2),
        _ => best,
    }
}

/// A `for` loop over a list of constants, with its body written out for each. The WebAssembly is optimised for size, so
/// there an ordinary loop is not unrolled, and the vectors that it indexes stay in memory.
macro_rules! unrolled {
    ($name:pat in [$($value:expr),+] => $body:expr) => {$({
        let $name = $value;
        $body;
    })+};
}
pub(crate) use unrolled;

/// Writes the `chosen` lanes of each vector to the front of its slice, and anything to the rest of a vector's length.
/// The library's own `compress` also clears that rest, which makes the queens kernel a third slower on AVX2.
#[inline(always)]
pub fn store_chosen<'a, S: Simd>(
    simd: S,
    chosen: S::mask32s,
    stores: impl IntoIterator<Item = (S::u32s, &'a mut [u32])>,
) {
    // This is looked up before the loop, since the compiler would load it again after each store.
    #[cfg(target_arch = "x86_64")]
    let places = CHOSEN_OF_EIGHT[chosen.to_bitmask() as usize % 256];
    for (values, to) in stores {
        let to = &mut to[..S::u32s::LEN];
        if S::u32s::LEN == 4 {
            store_chosen_of_four(u32x4::from_slice(simd, values.as_slice()), chosen.to_bitmask(), to);
            continue;
        }
        #[cfg(target_arch = "x86_64")]
        if let Level::Avx2(avx2) = simd.level() {
            permute(avx2, fearless_simd::u32x8::from_slice(avx2, values.as_slice()), places).store_slice(to);
            continue;
        }
        // The form that clears the rest waits for its destination register on Zen 4.
        values.compress_merge(chosen, values).store_slice(to);
    }
}

/// As [`store_chosen`] for 128 bits, with a bit for each lane that is `chosen`.
#[inline(always)]
pub(crate) fn store_chosen_of_four<S: Simd>(values: u32x4<S>, chosen: u64, to: &mut [u32]) {
    static CHOSEN_BYTES: [[u8; 16]; 16] = chosen_places(4);
    let Some(to) = to.first_chunk_mut::<4>() else { unreachable!("there is room for a vector") };
    let (simd, places) = (values.simd, &CHOSEN_BYTES[chosen as usize % 16]);
    // SSE2 can't shuffle bytes.
    #[cfg(target_arch = "x86_64")]
    if let Level::Sse2(_) = simd.level() {
        let mut kept = 0;
        for (lane, &value) in values.as_slice().iter().enumerate() {
            to[kept % 4] = value;
            kept += chosen as usize >> lane & 1;
        }
        return;
    }
    let shuffled: u32x4<S> =
        simd.swizzle_dyn_precise_u8x16(values.bitcast(), u8x16::load_array_ref(simd, places)).bitcast();
    shuffled.store_array(to);
}

/// For each set of lanes, the places of those lanes in order, where a lane has `width` places.
const fn chosen_places<const PLACES: usize, const SETS: usize>(width: usize) -> [[u8; PLACES]; SETS] {
    let mut table = [[0; PLACES]; SETS];
    let mut set = 0;
    while set < SETS {
        let (mut place, mut kept) = (0, 0);
        while place < PLACES {
            table[set][kept] = place as u8;
            kept += set >> (place / width) & 1;
            place += 1;
        }
        set += 1;
    }
    table
}

#[cfg(target_arch = "x86_64")]
static CHOSEN_OF_EIGHT: [[u8; 8]; 256] = chosen_places(1);

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn permute(
        avx2: Avx2,
        values: fearless_simd::u32x8<fearless_simd::Avx2>,
        lanes: [u8; 8],
    ) -> fearless_simd::u32x8<fearless_simd::Avx2> {
        use std::arch::x86_64::{_mm_cvtsi64_si128, _mm256_cvtepu8_epi32, _mm256_permutevar8x32_epi32};
        let lanes = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(lanes)));
        _mm256_permutevar8x32_epi32(values.into(), lanes).simd_into(avx2)
    }
);
