//! The filter for different digits that form one of some sets, as those of a cage do. It tries eight sets at once.
//!
//! Closures would not inherit the caller's CPU features, so the vector code has plain loops.

use fearless_simd::{Select, Simd, SimdBase, SimdMask, u32x8};

use super::domains::{Conflict, Domains, is_single};
use crate::sudoku::constraint::digit_sets;
use crate::sudoku::house_sums::Equation;
use crate::sudoku::sets::bits;
use crate::sudoku::{MAX_SIZE, Rules};

/// An equation is listed as sets only if it has no more than this many. All of 9x9 have at most 12.
const MOST_SETS: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct SetFilter {
    /// The sets, filled up with empty ones.
    sets: Vec<[u32; 8]>,
    /// The variable whose candidates are the places of the sets that are left, if there is one.
    pub choice: Option<u16>,
    /// Other cells, in groups by the filter's cells that they *don't* see.
    onlookers: Vec<Onlookers>,
}

#[derive(Clone, Debug)]
struct Onlookers {
    unseen: u32,
    cells: Vec<u16>,
}

impl SetFilter {
    pub fn new(rules: &Rules, cells: &[usize], sets: &[u32]) -> Self {
        let mut seen = [0u32; MAX_SIZE * MAX_SIZE];
        for (place, &cell) in cells.iter().enumerate() {
            rules.peers(cell).iter().for_each(|&peer| seen[peer] |= 1 << place);
        }
        cells.iter().for_each(|&cell| seen[cell] = 0);
        let mut onlookers: Vec<Onlookers> = Vec::new();
        for (cell, &places) in (0..).zip(&seen[..rules.allowed.len()]).filter(|&(_, &places)| !is_single(places)) {
            let unseen = ((1 << cells.len()) - 1) & !places;
            match onlookers.iter_mut().find(|group| group.unseen == unseen) {
                Some(group) => group.cells.push(cell),
                None => onlookers.push(Onlookers { unseen, cells: vec![cell] }),
            }
        }
        let sets =
            sets.chunks(8).map(|some| std::array::from_fn(|place| some.get(place).copied().unwrap_or(0))).collect();
        Self { sets, choice: None, onlookers }
    }

    /// The sets of digits of an equation, if it is a plain sum of cells that all differ.
    pub fn sets_of(rules: &Rules, equation: &Equation) -> Option<Vec<u32>> {
        let terms = &equation.terms;
        let sees_all = |place: usize| terms[..place].iter().all(|&(earlier, _)| rules.sees(earlier, terms[place].0));
        let is_plain = terms.iter().all(|&(_, factor)| factor == 1) && (0..terms.len()).all(sees_all);
        // Listing the sets takes long where there are many digits and many cells.
        if !is_plain || terms.is_empty() || terms.len() > rules.digits() || (rules.digits() > 16 && terms.len() > 4) {
            return None;
        }
        let (mut sets, total) = (Vec::new(), usize::try_from(equation.total).ok()?);
        digit_sets((1 << rules.digits()) - 1, terms.len(), total, 0, &mut |set| sets.push(set));
        Some(sets).filter(|sets| sets.len() <= MOST_SETS)
    }

    pub fn sets(&self) -> impl Iterator<Item = u32> {
        self.sets.as_flattened().iter().copied().take_while(|&set| set != 0)
    }

    #[inline(always)]
    pub fn narrow<S: Simd>(
        &self,
        simd: S,
        cells: &[u16],
        domains: &mut Domains,
        looks_outside: bool,
    ) -> Result<(), Conflict> {
        // The number of cells is a constant in the common cases, so that their loops are unrolled.
        let needed = match cells.len() {
            2 => self.narrow_own::<S, 2>(simd, &cells[..2], domains, looks_outside),
            3 => self.narrow_own::<S, 3>(simd, &cells[..3], domains, looks_outside),
            4 => self.narrow_own::<S, 4>(simd, &cells[..4], domains, looks_outside),
            5 => self.narrow_own::<S, 5>(simd, &cells[..5], domains, looks_outside),
            ..=9 => self.narrow_own::<S, 9>(simd, cells, domains, looks_outside),
            _ => self.narrow_own::<S, MAX_SIZE>(simd, cells, domains, looks_outside),
        }?;
        if needed == 0 || !looks_outside {
            return Ok(());
        }
        for group in &self.onlookers {
            let confined = bits(group.unseen).fold(needed, |confined, place| confined & !domains.get(cells[place]));
            if confined != 0 {
                domains.take_from_all(&group.cells, confined).map_err(|_| Conflict)?;
            }
        }
        Ok(())
    }

    /// Narrows up to `MOST` cells, and returns the digits that every set left has and no cell is settled on.
    #[inline(always)]
    fn narrow_own<S: Simd, const MOST: usize>(
        &self,
        simd: S,
        cells: &[u16],
        domains: &mut Domains,
        has_choice: bool,
    ) -> Result<u32, Conflict> {
        let (mut own, mut placed, mut any, mut twice) = ([0; MOST], 0, 0, 0);
        for (own, &cell) in own.iter_mut().zip(cells) {
            *own = domains.get(cell);
            placed |= if is_single(*own) { *own } else { 0 };
            twice |= any & *own;
            any |= *own;
        }
        let choice = self.choice.filter(|_| has_choice);
        let (own, before) = (&own[..cells.len()], choice.map_or(u32::MAX, |choice| domains.get(choice)));
        let (zero, places) = (u32x8::splat(simd, 0), u32x8::from_slice(simd, &[1, 2, 4, 8, 16, 32, 64, 128]));
        let (mut left, mut lacking, mut alive) = ([zero; MOST], zero, 0);
        for (chunk, sets) in (0..).zip(&self.sets) {
            let (sets, before) = (u32x8::from_slice(simd, sets), before.rotate_right(8 * chunk) & 0xff);
            if before == 0 {
                continue;
            }
            // Within one set, a cell takes a digit that no other can, and leaves the digits that others must take.
            let (mut forced, mut taken, mut faults, mut least) = ([zero; MOST], zero, sets & !any, places & before);
            for (forced, &digits) in forced.iter_mut().zip(own) {
                let (fitting, lone) = (sets & digits, sets & (digits & !twice));
                *forced = (fitting & (fitting - 1)).simd_eq(zero).select(fitting, lone);
                faults |= (lone & (lone - 1)) | (taken & *forced);
                least = least.min(fitting);
                taken |= *forced;
            }
            let fits = faults.simd_eq(zero) & !least.simd_eq(zero);
            alive |= (fits.to_bitmask() as u32).rotate_left(8 * chunk);
            lacking |= fits.select(!sets, zero);
            for ((left, &forced), &digits) in left.iter_mut().zip(&forced).zip(own) {
                *left |= fits.select(forced.simd_eq(zero).select(sets & !taken & digits, forced), zero);
            }
        }
        for (&cell, &left) in cells.iter().zip(&left) {
            domains.keep(cell, union(left))?;
        }
        if let Some(choice) = choice {
            domains.keep(choice, alive)?;
        }
        Ok(!union(lacking) & !placed)
    }
}

/// The union of all lanes.
#[inline(always)]
fn union<S: Simd>(sets: u32x8<S>) -> u32 {
    let (low, high) = sets.simd.split_u32x8(sets);
    let four = low | high;
    let two = four | four.slide::<2>(four);
    (two | two.slide::<1>(two))[0]
}
