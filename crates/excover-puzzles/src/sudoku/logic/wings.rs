//! Wings and aligned exclusion: patterns built round cells with few candidates.

use super::Technique::*;
use super::board::{MarkedBoard, candidate};
use super::step::{EasiestSteps, Step};
use crate::sudoku::sets::{CellSet, bits, count, each_small_union, lowest};

/// XY-wings, whose pivot has 2 candidates, or XYZ-wings, whose pivot has 3.
pub(super) fn small_wings(board: &MarkedBoard, pivot_candidates: usize, found: &mut EasiestSteps) {
    let (technique, tenths) = if pivot_candidates == 2 { (XyWing, 42) } else { (XyzWing, 44) };
    let marks = &board.marks;
    for pivot in board.cells_counting(pivot_candidates as u32) {
        let pincers: Vec<_> =
            board.rules.peers(pivot).iter().copied().filter(|&cell| count(marks[cell]) == 2).collect();
        for (index, &a) in pincers.iter().enumerate() {
            for &b in &pincers[..index] {
                let shared = marks[a] & marks[b];
                if count(shared) != 1 || marks[pivot] | shared != marks[a] | marks[b] {
                    continue;
                }
                let holders = [pivot, a, b].into_iter().filter(|&cell| marks[cell] & shared != 0);
                let eliminations = board.seeing(holders, lowest(shared));
                let (pattern, guards) = (board.candidates([b, a], u32::MAX), board.candidates([pivot], u32::MAX));
                found.offer(Step { eliminations, pattern, guards, ..Step::new(technique, tenths) });
            }
        }
    }
}

/// Wings made of a cell with two candidates, and of `cells` cells in one house that have `cells + 1` candidates between
/// them.
pub(super) fn large_wings(board: &MarkedBoard, cells: usize, found: &mut EasiestSteps) {
    let (technique, tenths) = [(WxyzWing, 55), (VwxyzWing, 63), (UvwxyzWing, 66)][cells - 3];
    let pairs = board.cells_counting(2);
    for house in board.houses() {
        each_small_union(
            &board.marks_in(house),
            board.blanks(house),
            cells,
            cells + 1,
            (0, 0),
            &mut |places, digits| {
                let holders = |digit: usize| board.cells(house, places & board.places(house, digit));

                for &lone in pairs.iter().filter(|&&lone| board.marks[lone] & !digits == 0) {
                    // A digit is restricted if the lone cell and the set can't both hold it. None is, if the cell is in
                    // the set.
                    let is_restricted = |&digit: &usize| holders(digit).all(|cell| board.rules.sees(lone, cell));
                    let restricted =
                        bits(board.marks[lone]).filter(is_restricted).fold(0u32, |set, digit| set | 1 << digit);
                    let certain = match count(restricted) {
                        1 => board.marks[lone] & !restricted,
                        2 => digits,
                        _ => continue,
                    };
                    let seeing =
                        |digit| board.seeing(holders(digit).chain(board.has(lone, digit).then_some(lone)), digit);
                    let eliminations: Vec<_> = bits(certain).flat_map(seeing).collect();
                    if !eliminations.is_empty() {
                        found.offer(Step {
                            eliminations,
                            houses: vec![board.rules.houses()[house]],
                            pattern: board.candidates(board.cells(house, places), u32::MAX),
                            guards: board.candidates([lone], u32::MAX),
                            ..Step::new(technique, tenths)
                        });
                    }
                }
            },
        );
    }
}

/// Rules out a candidate if, whatever a second cell holds, the two leave nothing for a cell that sees them both.
pub(super) fn aligned_pairs(board: &MarkedBoard, found: &mut EasiestSteps) {
    let (rules, marks) = (board.rules, &board.marks);
    let pairs: CellSet = board.cells_counting(2).into_iter().collect();
    let blanks: Vec<_> = board.blank_cells().collect();
    for &a in &blanks {
        let near = pairs & rules.peer_sets[a];
        for &b in blanks.iter().filter(|&&b| b != a && !(near & rules.peer_sets[b]).is_empty()) {
            let excluders = near & rules.peer_sets[b];
            for digit in bits(marks[a]) {
                let relevant = || excluders.iter().filter(|&cell| board.has(cell, digit));
                let others = relevant().fold(0, |set, cell| set | marks[cell]) & !(1 << digit);
                if marks[b] & !others & !(u32::from(rules.sees(a, b)) << digit) == 0 {
                    found.offer(Step {
                        eliminations: vec![candidate(a, digit)],
                        pattern: board.candidates([b], u32::MAX),
                        guards: board
                            .candidates(relevant().filter(|&cell| marks[cell] & marks[b] & others != 0), u32::MAX),
                        ..Step::new(AlignedPair, 62)
                    });
                }
            }
        }
    }
}

/// Rules out a candidate if, whatever two more cells hold, the three leave nothing for a cell that sees them all.
pub(super) fn aligned_triples(board: &MarkedBoard, found: &mut EasiestSteps) {
    let (rules, marks) = (board.rules, &board.marks);
    let small: CellSet = [2, 3].into_iter().flat_map(|candidates| board.cells_counting(candidates)).collect();
    let blanks: CellSet = board.blank_cells().collect();
    for a in blanks.iter() {
        for b in blanks.iter().filter(|&b| b != a) {
            let near = small & rules.peer_sets[a] & rules.peer_sets[b];
            // Only a cell that sees two of the excluders can add to what pairs exclude.
            let (mut once, mut twice) = (CellSet::default(), CellSet::default());
            for peers in near.iter().map(|cell| rules.peer_sets[cell]) {
                twice = twice | (once & peers);
                once = once | peers;
            }
            for c in (twice & blanks).iter().filter(|&c| c > b && c != a) {
                let excluders = near & rules.peer_sets[c];
                let others = |cell: usize, taken: usize, digit: usize| {
                    marks[cell] & !(u32::from(rules.sees(cell, taken)) << digit)
                };
                let is_possible = |x: usize| {
                    bits(others(b, a, x)).any(|y| {
                        let fits =
                            |z: usize| excluders.iter().all(|cell| marks[cell] & !(1 << x | 1 << y | 1 << z) != 0);
                        bits(others(c, a, x) & others(c, b, y)).any(fits)
                    })
                };
                for digit in bits(marks[a]).filter(|&digit| !is_possible(digit)) {
                    found.offer(Step {
                        eliminations: vec![candidate(a, digit)],
                        pattern: board.candidates([b, c], u32::MAX),
                        guards: board.candidates(excluders.iter(), u32::MAX),
                        ..Step::new(AlignedTriple, 75)
                    });
                }
            }
        }
    }
}
