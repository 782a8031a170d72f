//! What the sums of killer cages rule out.

use super::Technique::{self, *};
use super::board::{MarkedBoard, candidate};
use super::step::{EasiestSteps, Step};
use crate::sudoku::sets::{CellSet, bits};
use crate::sudoku::{Cage, House};

/// The most blanks for which every filling is tried. The fillings grow exponentially, so with more blanks only the
/// least and the greatest sum are used.
const MOST_BLANKS: usize = 6;

/// Tries every filling of `blanks[digits.len()..]` that makes `sum`, and marks the digits of each in `possible`.
fn fill(board: &MarkedBoard, blanks: &[usize], digits: &mut Vec<usize>, sum: usize, possible: &mut [u32]) {
    let Some(&cell) = blanks.get(digits.len()) else {
        return possible.iter_mut().zip(digits).for_each(|(set, digit)| *set |= 1 << *digit);
    };
    let (least, most) = extremes(board, &blanks[digits.len() + 1..]);
    for digit in bits(board.marks[cell]).filter(|digit| (least + digit + 1..=most + digit + 1).contains(&sum)) {
        if !digits.iter().zip(blanks).any(|(&other, &peer)| other == digit && board.rules.sees(cell, peer)) {
            digits.push(digit);
            fill(board, blanks, digits, sum - digit - 1, possible);
            digits.pop();
        }
    }
}

/// The least and the greatest sum that the candidates of some cells allow.
fn extremes(board: &MarkedBoard, cells: &[usize]) -> (usize, usize) {
    let each = cells.iter().map(|&cell| board.marks[cell]).filter(|&marks| marks != 0);
    each.fold((0, 0), |(least, most), marks| {
        (least + marks.trailing_zeros() as usize + 1, most + marks.ilog2() as usize + 1)
    })
}

/// Rules out the candidates of `cells` that are in no filling that makes `sum`.
fn restrict(board: &MarkedBoard, cells: &[usize], sum: usize, (technique, tenths): (Technique, u8)) -> Step {
    let digits = board.grid.cells();
    let blanks: Vec<_> = cells.iter().copied().filter(|&cell| digits[cell] == 0).collect();
    let sum = sum.saturating_sub(cells.iter().map(|&cell| usize::from(digits[cell])).sum());
    let mut possible = vec![0; blanks.len()];
    if blanks.len() <= MOST_BLANKS - board.size / 10 {
        fill(board, &blanks, &mut Vec::new(), sum, &mut possible);
    } else {
        let (least, most) = extremes(board, &blanks);
        for (set, &cell) in possible.iter_mut().zip(&blanks) {
            let (low, high) = extremes(board, &[cell]);
            let fits = |digit: &usize| (least - low + digit + 1..=most - high + digit + 1).contains(&sum);
            *set = bits(board.marks[cell]).filter(fits).fold(0, |set, digit| set | 1 << digit);
        }
    }
    let mut step = Step::new(technique, tenths);
    for (&cell, set) in blanks.iter().zip(possible) {
        step.eliminations.extend(bits(board.marks[cell] & !set).map(|digit| candidate(cell, digit)));
        step.pattern.extend(bits(set).map(|digit| candidate(cell, digit)));
    }
    step
}

pub(super) fn sums(board: &MarkedBoard, found: &mut EasiestSteps) {
    for Cage { sum, cells } in board.rules.cages() {
        found.offer(restrict(board, cells, *sum, (CageSum, 24)));
    }
}

/// The rule of 45: the cages within some houses, or those that cover them, fix the sum of the cells left over. It is
/// tried on each house and on each run of two or three rows or columns.
pub(super) fn house_sums(board: &MarkedBoard, found: &mut EasiestSteps) {
    let (rules, size) = (board.rules, board.size);
    if rules.cages().is_empty() {
        return;
    }
    let names = rules.houses();
    for (first, length) in board.houses().flat_map(|first| (1..=3).map(move |length| (first, length))) {
        let Some(houses) = names.get(first..first + length) else { continue };
        if length > 1
            && !(matches!(houses[0], House::Row(_) | House::Column(_)) && houses[0].same_kind(houses[length - 1]))
        {
            continue;
        }
        let area = rules.house_sets[first..first + length].iter().fold(CellSet::default(), |area, &house| area | house);
        let total = length * size * (size + 1) / 2;
        let (mut within, mut within_sum, mut touching, mut touching_sum) =
            (CellSet::default(), 0, CellSet::default(), 0);
        for cage in rules.cages() {
            let cells: CellSet = cage.cells.iter().copied().collect();
            if (cells - area).is_empty() {
                within = within | cells;
                within_sum += cage.sum;
            }
            if !(cells & area).is_empty() {
                touching = touching | cells;
                touching_sum += cage.sum;
            }
        }
        let inside = (area - within, total.saturating_sub(within_sum));
        let outside = (area - touching).is_empty().then(|| (touching - area, touching_sum.saturating_sub(total)));
        for (cells, sum) in outside.into_iter().chain([inside]) {
            if cells.iter().filter(|&cell| board.marks[cell] != 0).count() <= 4 {
                let cells: Vec<_> = cells.iter().collect();
                found.offer(Step { houses: houses.to_vec(), ..restrict(board, &cells, sum, (HouseSum, 29)) });
            }
        }
    }
}
