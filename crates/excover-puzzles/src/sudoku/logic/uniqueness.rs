//! Patterns that would give a second solution, and so can't arise in a puzzle that has only one.
//!
//! In a *deadly pattern* every cell has two digits, and every house has each digit twice or not at all, so that
//! swapping them all turns one solution into another. Its cells' other candidates are its *guards*, and one of those is
//! true. Constraints and chess moves could forbid the swap, so these techniques are for rules that have houses only.

use super::Technique::{self, *};
use super::board::{MarkedBoard, candidate};
use super::step::{EasiestSteps, Step};
use crate::sudoku::HouseKind;
use crate::sudoku::sets::{bits, count, each_small_union, lowest};

/// The most cells in a loop that is looked for. The search grows exponentially with the length.
const LONGEST_LOOP: usize = 12;

/// A deadly pattern, as its cells and the guards in each.
struct DeadlyPattern<'a> {
    technique: Technique,
    cells: &'a [(usize, u32)],
    /// The rating with guards in one cell, with guards in several, and with a pair formed by the guards.
    tenths: [u8; 3],
}

impl DeadlyPattern<'_> {
    /// Offers what follows from one of the guards being true.
    fn conclude(&self, board: &MarkedBoard, found: &mut EasiestSteps) {
        let guarded: Vec<_> = self.cells.iter().copied().filter(|&(_, guards)| guards != 0).collect();
        let digits = guarded.iter().fold(0, |set, &(_, guards)| set | guards);
        let mut offer = |tenths: u8, eliminations: Vec<_>, house: Option<usize>| {
            if !eliminations.is_empty() {
                found.offer(Step {
                    eliminations,
                    houses: house.map(|house| board.rules.houses()[house]).into_iter().collect(),
                    pattern: self.cells.iter().flat_map(|&(cell, guards)| board.candidates([cell], !guards)).collect(),
                    guards: guarded.iter().flat_map(|&(cell, guards)| board.candidates([cell], guards)).collect(),
                    ..Step::new(self.technique, tenths)
                });
            }
        };
        match guarded[..] {
            [] => return,
            [(cell, guards)] => return offer(self.tenths[0], board.candidates([cell], !guards), None),
            _ if count(digits) == 1 => {
                offer(self.tenths[1], board.seeing(guarded.iter().map(|&(cell, _)| cell), lowest(digits)), None);
            }
            _ => {}
        }
        for &(house, _) in &board.rules.layout.houses_of[guarded[0].0] {
            let place_of = |cell: usize| board.rules.layout.house_cells[house].iter().position(|&other| other == cell);
            let Some(places) = guarded.iter().try_fold(0, |set, &(cell, _)| Some(set | 1 << place_of(cell)?)) else {
                continue;
            };
            // A digit confined to two guarded cells takes one, and a guard takes the other.
            if let [(a, _), (b, _)] = guarded[..] {
                for digit in bits(board.marks[a] & board.marks[b] & !digits)
                    .filter(|&digit| board.places(house, digit) == places)
                {
                    let others =
                        guarded.iter().flat_map(|&(cell, guards)| board.candidates([cell], !guards & !(1 << digit)));
                    offer(self.tenths[1], others.collect(), Some(house));
                }
            }
            // The guards act as one more cell of a naked subset, which may be easier to see as a hidden one.
            let rest = board.blanks(house) & !places;
            for degree in count(digits).max(2)..=count(rest).min(7) {
                let seen_as = if self.technique == Bug { degree } else { degree.min(count(rest) + 1 - degree) };
                let tenths = self.tenths[2] + seen_as as u8 - 2;
                if seen_as <= 5 {
                    let marks = board.marks_in(house);
                    each_small_union(&marks, rest, degree - 1, degree, (0, digits), &mut |subset, union| {
                        offer(tenths, board.candidates(board.cells(house, rest & !subset), union), Some(house));
                    });
                }
            }
        }
    }
}

/// The search for loops on one pair of digits.
struct LoopSearch<'a> {
    board: &'a MarkedBoard<'a>,
    pair: u32,
    cells: Vec<(usize, u32)>,
    /// For each house, bit 0 is set if it has an even cell of the loop, and bit 1 if it has an odd one.
    visits: Vec<u8>,
}

impl LoopSearch<'_> {
    fn add(&mut self, cell: usize, found: &mut EasiestSteps) {
        let (board, parity) = (self.board, 1 << (self.cells.len() % 2));
        let houses = &board.rules.layout.houses_of[cell];
        if houses.iter().any(|&(house, _)| self.visits[house] & parity != 0) {
            return;
        }
        self.cells.push((cell, board.marks[cell] & !self.pair));
        let (guarded, guards) =
            self.cells.iter().fold((0, 0), |(n, all), &(_, guards)| (n + usize::from(guards != 0), all | guards));
        if guarded <= 2 || count(guards) == 1 {
            houses.iter().for_each(|&(house, _)| self.visits[house] |= parity);
            self.extend_from(cell, found);
            houses.iter().for_each(|&(house, _)| self.visits[house] &= !parity);
        }
        self.cells.pop();
    }

    fn extend_from(&mut self, last: usize, found: &mut EasiestSteps) {
        let (board, length) = (self.board, self.cells.len());
        if length >= 4 && self.visits.iter().all(|&visits| visits == 0 || visits == 3) {
            let tenths = [45, 46, 47, 50][(length / 2 - 2).min(3)];
            let technique = if length == 4 { UniqueRectangle } else { UniqueLoop };
            return DeadlyPattern { technique, cells: &self.cells, tenths: [tenths, tenths, tenths + 1] }
                .conclude(board, found);
        }
        if length == LONGEST_LOOP {
            return;
        }
        // Rows and columns alternate round a loop, since each holds two of its cells.
        let (layout, kind) = (&board.rules.layout, [HouseKind::Row, HouseKind::Column][length % 2]);
        let Some(&(house, _)) = layout.houses_of[last].iter().find(|&&(house, _)| layout.houses[house].kind == kind)
        else {
            return;
        };
        let places = bits(self.pair).fold(u32::MAX, |places, digit| places & board.places(house, digit));
        for next in board.cells(house, places).filter(|&next| next != last) {
            // A loop is found from its first cell without guards.
            if board.marks[next] != self.pair || next > self.cells[0].0 {
                self.add(next, found);
            }
        }
    }
}

pub(super) fn loops(board: &MarkedBoard, found: &mut EasiestSteps) {
    if !board.rules.has_houses_only() {
        return;
    }
    let mut loops = LoopSearch { board, pair: 0, cells: Vec::new(), visits: vec![0; board.houses().len()] };
    for cell in board.cells_counting(2) {
        loops.pair = board.marks[cell];
        loops.add(cell, found);
    }
}

/// The deadly pattern that takes in every blank.
pub(super) fn bivalue_universal_grave(board: &MarkedBoard, found: &mut EasiestSteps) {
    if !board.rules.has_houses_only() {
        return;
    }
    let mut guards = Vec::new();
    for house in board.houses() {
        for digit in (0..board.size).filter(|&digit| count(board.places(house, digit)) > 2) {
            let mut crowded = board.cells_for(house, digit).filter(|&cell| count(board.marks[cell]) > 2);
            match (crowded.next(), crowded.next()) {
                (None, _) => return,
                (Some(cell), None) => guards.push(candidate(cell, digit)),
                _ => {}
            }
        }
    }
    let mut stripped = board.clone();
    guards.iter().for_each(|guard| stripped.remove(guard.cell, usize::from(guard.digit) - 1));
    let blanks = board.blank_cells();
    let is_paired = |house: usize| stripped.places_in(house).iter().all(|&places| matches!(count(places), 0 | 2));
    if blanks.clone().all(|cell| count(stripped.marks[cell]) == 2) && board.houses().all(is_paired) {
        let cells: Vec<_> = blanks.map(|cell| (cell, board.marks[cell] & !stripped.marks[cell])).collect();
        DeadlyPattern { technique: Bug, cells: &cells, tenths: [56, 57, 58] }.conclude(board, found);
    }
}
