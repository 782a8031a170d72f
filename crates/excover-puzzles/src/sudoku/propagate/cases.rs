//! The filter for a house that must fit one of some cases. It tries eight cases at once.

use fearless_simd::{Select, Simd, SimdBase, SimdMask, u32x8};

use super::domains::{Conflict, Domains};
use super::set::union;
use crate::sudoku::constraint::MOST_CASE_DIGITS;

#[derive(Clone, Debug)]
pub(super) struct CaseFilter {
    /// For each eight cases and then each cell, the digits that the cases allow there. Lanes without a case allow none.
    allowed: Vec<[u32; 8]>,
}

impl CaseFilter {
    pub fn new(cells: usize, cases: &[u32]) -> Self {
        let lanes = |some: &[u32], place: usize| {
            std::array::from_fn(|lane| some.get(lane * cells + place).copied().unwrap_or(0))
        };
        Self {
            allowed: cases.chunks(8 * cells).flat_map(|some| (0..cells).map(move |place| lanes(some, place))).collect(),
        }
    }

    #[inline(always)]
    pub fn narrow<S: Simd>(&self, simd: S, cells: &[u16], domains: &mut Domains) -> Result<(), Conflict> {
        let (zero, all) = (u32x8::splat(simd, 0), u32x8::splat(simd, (1 << cells.len()) - 1));
        let (mut left, mut own) = ([zero; MOST_CASE_DIGITS], [zero; MOST_CASE_DIGITS]);
        for cases in self.allowed.chunks_exact(cells.len()) {
            let (mut once, mut twice, mut placed, mut least) = (zero, zero, zero, all);
            for ((own, &cell), allowed) in own.iter_mut().zip(cells).zip(cases) {
                *own = u32x8::from_slice(simd, allowed) & domains.get(cell);
                twice |= once & *own;
                once |= *own;
                placed |= (*own & (*own - 1)).simd_eq(zero).select(*own, zero);
                least = least.min(*own);
            }
            if !(once.simd_eq(all) & !least.simd_eq(zero)).any_true() {
                continue;
            }
            // Within one case, a cell takes a digit that no other can, and leaves the digits that others must take.
            for own in &mut own[..cells.len()] {
                let lone = *own & !twice;
                let open = (*own & (*own - 1)).simd_eq(zero).select(*own, *own & !placed);
                *own = lone.simd_eq(zero).select(open, (lone & (lone - 1)).simd_eq(zero).select(lone, zero));
                least = least.min(*own);
            }
            let fits = once.simd_eq(all) & !least.simd_eq(zero);
            for (left, &own) in left.iter_mut().zip(&own[..cells.len()]) {
                *left |= fits.select(own, zero);
            }
        }
        for (&cell, &left) in cells.iter().zip(&left) {
            domains.keep(cell, union(left))?;
        }
        Ok(())
    }
}
