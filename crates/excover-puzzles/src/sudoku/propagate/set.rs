//! The filter for different digits that form one of some sets, as those of a cage do.

use super::{Conflict, Domains, is_single, narrow_house};
use crate::sudoku::constraint::digit_sets;
use crate::sudoku::house_sums::Equation;
use crate::sudoku::sets::bits;
use crate::sudoku::{MAX_SIZE, Rules};

/// An equation is listed as sets only if it has no more than this many. All of 9x9 have at most 12.
const MOST_SETS: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct SetFilter {
    sets: Vec<u32>,
    /// Other cells, grouped by the places among the filter's cells that they *don't* see.
    onlookers: Vec<(u32, Vec<u16>)>,
}

impl SetFilter {
    pub fn new(rules: &Rules, cells: &[usize], sets: Vec<u32>) -> Self {
        let mut seen = vec![0u32; rules.size() * rules.size()];
        for (place, &cell) in cells.iter().enumerate() {
            rules.peers(cell).iter().for_each(|&peer| seen[peer] |= 1 << place);
        }
        cells.iter().for_each(|&cell| seen[cell] = 0);
        let mut onlookers: Vec<(u32, Vec<u16>)> = Vec::new();
        for (cell, &places) in seen.iter().enumerate().filter(|&(_, &places)| !is_single(places)) {
            let unseen = ((1 << cells.len()) - 1) & !places;
            match onlookers.iter_mut().find(|(known, _)| *known == unseen) {
                Some((_, group)) => group.push(cell as u16),
                None => onlookers.push((unseen, vec![cell as u16])),
            }
        }
        Self { sets, onlookers }
    }

    /// The cells and the filter of an equation, if it is a plain sum of cells that all differ.
    pub fn of_equation(rules: &Rules, equation: &Equation) -> Option<(Vec<usize>, Self)> {
        let cells: Vec<_> = equation.terms.iter().map(|&(cell, _)| cell).collect();
        let sees_all = |place: usize| cells[..place].iter().all(|&earlier| rules.sees(earlier, cells[place]));
        let is_plain = equation.terms.iter().all(|&(_, factor)| factor == 1) && (0..cells.len()).all(sees_all);
        // Listing the sets takes long where there are many digits and many cells.
        if !is_plain || cells.len() > rules.digits() || (rules.digits() > 16 && cells.len() > 4) {
            return None;
        }
        let (mut sets, total) = (Vec::new(), usize::try_from(equation.total).ok()?);
        digit_sets((1 << rules.digits()) - 1, cells.len(), total, 0, &mut |set| sets.push(set));
        let filter = (sets.len() <= MOST_SETS).then(|| Self::new(rules, &cells, sets))?;
        Some((cells, filter))
    }

    #[inline]
    pub fn narrow(&self, cells: &[u16], domains: &mut Domains, looks_outside: bool) -> Result<(), Conflict> {
        let (mut open, mut open_cells, mut count) = ([0; MAX_SIZE], [0; MAX_SIZE], 0);
        let (mut placed, mut any, mut twice) = (0, 0, 0);
        for &cell in cells {
            let digits = domains.get(cell);
            if is_single(digits) {
                placed |= digits;
            } else {
                (open[count], open_cells[count]) = (digits, cell);
                count += 1;
                twice |= any & digits;
                any |= digits;
            }
        }
        if count == 0 {
            return if self.sets.contains(&placed) { Ok(()) } else { Err(Conflict) };
        }

        let (mut left, mut needed) = ([0; MAX_SIZE], u32::MAX);
        for &set in &self.sets {
            let rest = set ^ placed;
            if rest & (placed | !any) != 0 {
                continue;
            }
            // Within this set, a cell takes a digit that no other can, and leaves the digits that others must take.
            let (mut taken, mut clash) = (0, false);
            for &digits in &open[..count] {
                let (fitting, lone) = (digits & rest, digits & rest & !twice);
                let forced = if is_single(fitting) { fitting } else { lone };
                clash |= (fitting == 0) | !is_single(lone) | (taken & forced != 0);
                taken |= forced;
            }
            if clash {
                continue;
            }
            needed &= rest;
            for (left, &digits) in left.iter_mut().zip(&open[..count]) {
                let (fitting, lone) = (digits & rest, digits & rest & !twice);
                *left |= if is_single(fitting) {
                    fitting
                } else if lone != 0 {
                    lone
                } else {
                    fitting & !taken
                };
            }
        }
        for (&cell, &left) in open_cells[..count].iter().zip(&left) {
            domains.keep(cell, left)?;
        }
        if needed == 0 || !looks_outside {
            return Ok(());
        }
        let _ = narrow_house;
        for (unseen, group) in &self.onlookers {
            let confined = bits(*unseen).fold(needed, |confined, place| confined & !domains.get(cells[place]));
            if confined != 0 {
                group.iter().try_for_each(|&cell| domains.keep(cell, !confined))?;
            }
        }
        Ok(())
    }
}
