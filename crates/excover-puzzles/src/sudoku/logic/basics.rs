//! Singles, locked candidates, subsets and fish.

use super::Technique::{self, *};
use super::board::{MarkedBoard, candidate};
use super::step::{EasiestSteps, Step};
use crate::sudoku::sets::{CellSet, bits, count, each_small_union, lowest};
use crate::sudoku::{House, HouseKind};

pub(super) fn hidden_singles(board: &MarkedBoard, found: &mut EasiestSteps) {
    for house in board.houses() {
        let name = board.rules.houses()[house];
        let (technique, tenths) = match count(board.blanks(house)) {
            0 => continue,
            1 => (LastCell, 10),
            _ => (HiddenSingle, if name.is_block() { 12 } else { 15 }),
        };
        if !found.wants(tenths) {
            continue;
        }
        for (digit, &places) in board.places_in(house).iter().enumerate().filter(|(_, places)| places.is_power_of_two())
        {
            let placement = Some(candidate(board.rules.layout.house_cells[house][lowest(places)], digit));
            found.offer(Step { placement, houses: vec![name], ..Step::new(technique, tenths) });
        }
    }
}

pub(super) fn naked_singles(board: &MarkedBoard, found: &mut EasiestSteps) {
    for cell in board.cells_counting(1) {
        found.offer(Step { placement: Some(candidate(cell, lowest(board.marks[cell]))), ..Step::new(NakedSingle, 23) });
    }
}

/// Calls `visit(house, digit, targets)` wherever other candidates see all the places of a digit in a house.
fn each_lock(board: &MarkedBoard, mut visit: impl FnMut(usize, usize, CellSet)) {
    for house in board.houses() {
        for (digit, &places) in board.places_in(house).iter().enumerate().filter(|&(_, &places)| count(places) > 1) {
            let targets = board.rules.common_peers(board.cells(house, places)) & board.cells_with[digit];
            if !targets.is_empty() {
                visit(house, digit, targets);
            }
        }
    }
}

pub(super) fn locked(board: &MarkedBoard, found: &mut EasiestSteps) {
    each_lock(board, |house, digit, targets| {
        let name = board.rules.houses()[house];
        found.offer(Step {
            eliminations: board.candidates(targets.iter(), 1 << digit),
            houses: vec![name],
            pattern: board.candidates(board.cells_for(house, digit), 1 << digit),
            ..if name.is_block() { Step::new(Pointing, 26) } else { Step::new(Claiming, 28) }
        });
    });
}

/// Locked candidates that leave one place for their digit in another house of the same kind.
pub(super) fn direct_locked(board: &MarkedBoard, found: &mut EasiestSteps) {
    let names = board.rules.houses();
    each_lock(board, |house, digit, targets| {
        let (technique, tenths) = if names[house].is_block() { (DirectPointing, 17) } else { (DirectClaiming, 19) };
        for other in board.houses().filter(|&other| other != house && names[other].same_kind(names[house])) {
            let mut left = board.cells_for(other, digit).filter(|&cell| !targets.contains(cell));
            if let (Some(cell), None) = (left.next(), left.next()) {
                found.offer(Step {
                    placement: Some(candidate(cell, digit)),
                    houses: vec![names[house], names[other]],
                    pattern: board.candidates(board.cells_for(house, digit), 1 << digit),
                    ..Step::new(technique, tenths)
                });
            }
        }
    });
}

/// Calls `visit(chosen, union)` for each `degree` masks, of two bits or more each, with `degree` bits between them.
fn each_subset(masks: &[u32], degree: usize, mut visit: impl FnMut(u32, u32)) {
    let eligible = (0..masks.len()).filter(|&i| (2..=degree).contains(&count(masks[i]))).fold(0, |set, i| set | 1 << i);
    each_small_union(masks, eligible, degree, degree, (0, 0), &mut visit);
}

pub(super) fn naked_subsets(board: &MarkedBoard, degree: usize, found: &mut EasiestSteps) {
    let (technique, tenths) = [(NakedPair, 30), (NakedTriple, 36), (NakedQuad, 50)][degree - 2];
    for house in board.houses() {
        each_subset(&board.marks_in(house)[..board.size], degree, |places, digits| {
            let eliminations = board.candidates(board.cells(house, board.blanks(house) & !places), digits);
            if !eliminations.is_empty() {
                let (houses, pattern) =
                    (vec![board.rules.houses()[house]], board.candidates(board.cells(house, places), digits));
                found.offer(Step { eliminations, houses, pattern, ..Step::new(technique, tenths) });
            }
        });
    }
}

fn hidden_step(
    board: &MarkedBoard,
    house: usize,
    places: u32,
    digits: u32,
    (technique, tenths): (Technique, u8),
) -> Step {
    let pattern = board.candidates(board.cells(house, places), digits);
    Step { houses: vec![board.rules.houses()[house]], pattern, ..Step::new(technique, tenths) }
}

pub(super) fn hidden_subsets(board: &MarkedBoard, degree: usize, found: &mut EasiestSteps) {
    let kind = [(HiddenPair, 34), (HiddenTriple, 40), (HiddenQuad, 54)][degree - 2];
    for house in board.houses() {
        each_subset(board.places_in(house), degree, |digits, places| {
            let eliminations = board.candidates(board.cells(house, places), !digits);
            if !eliminations.is_empty() {
                found.offer(Step { eliminations, ..hidden_step(board, house, places, digits, kind) });
            }
        });
    }
}

/// Hidden subsets that leave one place for another digit in their house.
pub(super) fn direct_hidden_subsets(board: &MarkedBoard, degree: usize, found: &mut EasiestSteps) {
    let kind = [(DirectHiddenPair, 20), (DirectHiddenTriple, 25)][degree - 2];
    for house in board.houses().filter(|&house| count(board.blanks(house)) > degree + 1) {
        each_subset(board.places_in(house), degree, |digits, places| {
            for digit in (0..board.size).filter(|&digit| count(board.places(house, digit) & !places) == 1) {
                let cell = board.rules.layout.house_cells[house][lowest(board.places(house, digit) & !places)];
                found.offer(Step {
                    placement: Some(candidate(cell, digit)),
                    ..hidden_step(board, house, places, digits, kind)
                });
            }
        });
    }
}

pub(super) fn fish(board: &MarkedBoard, degree: usize, found: &mut EasiestSteps) {
    let (technique, tenths) = [(XWing, 32), (Swordfish, 38), (Jellyfish, 52)][degree - 2];
    let (size, mut masks) = (board.size, [0; 32]);
    // The columns of each grid follow its rows.
    let is_first_row =
        |&house: &usize| matches!(board.rules.houses()[house], House { kind: HouseKind::Row, index: 0, .. });
    let directions: Vec<_> =
        board.houses().filter(is_first_row).flat_map(|rows| [(rows, rows + size), (rows + size, rows)]).collect();
    for digit in 0..size {
        for &(base, cover) in &directions {
            (0..size).for_each(|line| masks[line] = board.places(base + line, digit));
            each_subset(&masks[..size], degree, |lines, crossings| {
                let within = |wanted: u32| {
                    let cells = bits(crossings)
                        .flat_map(|line| board.cells(cover + line, board.places(cover + line, digit) & wanted));
                    board.candidates(cells, 1 << digit)
                };
                let eliminations = within(!lines);
                if !eliminations.is_empty() {
                    let houses = bits(lines).map(|line| base + line).chain(bits(crossings).map(|line| cover + line));
                    let houses: Vec<House> = houses.map(|house| board.rules.houses()[house]).collect();
                    found.offer(Step { eliminations, houses, pattern: within(lines), ..Step::new(technique, tenths) });
                }
            });
        }
    }
}
