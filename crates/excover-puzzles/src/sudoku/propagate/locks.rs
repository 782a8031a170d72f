//! The filter for digits whose places in a house all lie in one other house or in one cage. The other cells there lose
//! such a digit, and the cage keeps only the sets that have it.

use fearless_simd::{Simd, SimdBase, SimdMask, u32x8};

use super::domains::{Conflict, Domains, is_single};
use super::{Choices, Filter, Source, Test};
use crate::sudoku::Rules;
use crate::sudoku::sets::bits;

/// Two or more cells that a house shares with another house or with a cage.
#[derive(Clone, Debug)]
struct Overlap {
    /// The other cells of the second house or of the cage.
    beyond: Vec<u16>,
    /// The cage's choice.
    choice: Option<u16>,
}

#[derive(Clone, Debug)]
pub(super) struct LockFilter {
    overlaps: Vec<Overlap>,
    /// For each eight overlaps and then each place of the house, all ones in the lanes of the overlaps that lack the place.
    outside: Vec<[u32; 8]>,
}

impl LockFilter {
    /// The filter of a house, given the other filters.
    pub fn new(rules: &Rules, house: usize, filters: &[Filter]) -> Option<Self> {
        let (cells, inside) = (&rules.layout.house_cells[house], &rules.layout.house_sets[house]);
        let (mut overlaps, mut outside) = (Vec::new(), Vec::new());
        let is_cage = |filter: &Filter| matches!(filter.test, Test::Set(_)) && filter.source != Source::Houses;
        for filter in filters.iter().filter(|filter| matches!(filter.test, Test::House) || is_cage(filter)) {
            if !(2..cells.len()).contains(&filter.cells().filter(|&cell| inside.contains(cell)).count()) {
                continue;
            }
            if overlaps.len() % 8 == 0 {
                outside.resize(outside.len() + cells.len(), [u32::MAX; 8]);
            }
            for (lanes, &cell) in outside[overlaps.len() / 8 * cells.len()..].iter_mut().zip(cells) {
                lanes[overlaps.len() % 8] = if filter.cells.contains(&(cell as u16)) { 0 } else { u32::MAX };
            }
            let beyond = filter.cells.iter().copied().filter(|&cell| !inside.contains(cell.into())).collect();
            overlaps.push(Overlap { beyond, choice: filter.choice() });
        }
        (!overlaps.is_empty()).then_some(Self { overlaps, outside })
    }

    #[inline(always)]
    pub fn narrow<S: Simd>(
        &self,
        simd: S,
        cells: &[u16],
        choices: &Choices,
        domains: &mut Domains,
    ) -> Result<(), Conflict> {
        for (overlaps, outside) in self.overlaps.chunks(8).zip(self.outside.chunks_exact(cells.len())) {
            let (mut elsewhere, mut placed, mut any) = (u32x8::splat(simd, 0), 0, 0);
            for (&cell, lanes) in cells.iter().zip(outside) {
                let digits = domains.get(cell);
                elsewhere |= u32x8::from_slice(simd, lanes) & digits;
                placed |= if is_single(digits) { digits } else { 0 };
                any |= digits;
            }
            let confined = !elsewhere & (any & !placed);
            for lane in bits(confined.simd_eq(u32x8::splat(simd, 0)).to_bitmask() ^ 0xff) {
                let (overlap, digits) = (&overlaps[lane], confined[lane]);
                overlap.beyond.iter().try_for_each(|&cell| domains.keep(cell, !digits))?;
                if let Some(choice) = overlap.choice {
                    domains
                        .keep(choice, bits(digits).fold(u32::MAX, |sets, digit| sets & choices.of(choice)[digit]))?;
                }
            }
        }
        Ok(())
    }
}
