//! What cages, lines, dots and other constraints rule out directly, and what the totals of houses add to that.

use super::Technique;
use super::board::{MarkedBoard, candidate};
use super::step::{EasiestSteps, Step};
use crate::sudoku::Kind;
use crate::sudoku::house_sums::Equation;
use crate::sudoku::propagate::{Domains, Filter, Source};
use crate::sudoku::sets::bits;

/// The most blanks of a sum for which every filling is tried. The fillings grow exponentially, so with more blanks only
/// the search's filter is used.
const MOST_BLANKS: usize = 6;
/// The most houses, and the most blanks, of a house sum that a person is expected to see.
const MOST_HOUSES: usize = 3;
const MOST_LEFT_OVER: usize = 4;

/// Tries every filling of `blanks[digits.len()..]` that makes `rest`, and marks the digits of each in `possible`.
fn fill(board: &MarkedBoard, blanks: &[(usize, i32)], digits: &mut Vec<usize>, rest: i32, possible: &mut [u32]) {
    let Some(&(cell, factor)) = blanks.get(digits.len()) else {
        return possible.iter_mut().zip(digits).for_each(|(set, digit)| *set |= 1 << *digit);
    };
    let (least, most) = extremes(board, &blanks[digits.len() + 1..]);
    for digit in bits(board.marks[cell]) {
        let rest = rest - factor * (digit as i32 + 1);
        let repeats =
            || digits.iter().zip(blanks).any(|(&other, &(peer, _))| other == digit && board.rules.sees(cell, peer));
        if (least..=most).contains(&rest) && !repeats() {
            digits.push(digit);
            fill(board, blanks, digits, rest, possible);
            digits.pop();
        }
    }
}

/// The least and the greatest sum that the candidates of some cells allow.
fn extremes(board: &MarkedBoard, terms: &[(usize, i32)]) -> (i32, i32) {
    let each = terms.iter().map(|&(cell, factor)| (board.marks[cell], factor)).filter(|&(marks, _)| marks != 0);
    each.fold((0, 0), |(least, most), (marks, factor)| {
        let (low, high) = (factor * (marks.trailing_zeros() as i32 + 1), factor * (marks.ilog2() as i32 + 1));
        (least + low.min(high), most + low.max(high))
    })
}

/// The step that leaves each of some blanks its `possible` digits.
fn keeping(board: &MarkedBoard, possible: impl Iterator<Item = (usize, u32)>, mut step: Step) -> Step {
    for (cell, digits) in possible {
        step.eliminations.extend(bits(board.marks[cell] & !digits).map(|digit| candidate(cell, digit)));
        step.pattern.extend(bits(board.marks[cell] & digits).map(|digit| candidate(cell, digit)));
    }
    step
}

/// Rules out the candidates that are in no filling of an equation, unless it has more blanks than `most`.
fn by_filling(board: &MarkedBoard, equation: &Equation, most: usize, step: Step) -> Option<Step> {
    let digits = board.grid.cells();
    let blanks: Vec<_> = equation.terms.iter().copied().filter(|&(cell, _)| digits[cell] == 0).collect();
    if blanks.len() > most {
        return None;
    }
    let filled: i32 = equation.terms.iter().map(|&(cell, factor)| factor * i32::from(digits[cell])).sum();
    let mut possible = vec![0; blanks.len()];
    fill(board, &blanks, &mut Vec::new(), equation.total - filled, &mut possible);
    Some(keeping(board, blanks.iter().map(|&(cell, _)| cell).zip(possible), step))
}

pub(super) fn direct(board: &MarkedBoard, found: &mut EasiestSteps) {
    let rules = board.rules;
    if rules.is_without_arithmetic() {
        return;
    }
    let step = |constraint: usize| {
        let is_cage = rules.constraints()[constraint].kind == Kind::Cage;
        Step {
            constraint: Some(constraint),
            ..Step::new(if is_cage { Technique::CageSum } else { Technique::Constraint }, 24)
        }
    };
    let placed = board.grid.cells().iter().map(|&digit| 1 << digit >> 1);
    let start: Vec<u32> = board.marks.iter().zip(placed).map(|(marks, placed): (_, u32)| marks | placed).collect();
    let mut domains = Domains::new(&start);
    for filter in &rules.network().filters {
        let Source::Constraint(constraint) = filter.source else { continue };
        // Within a forcing chain, a cell may have lost its last candidate.
        if filter.cells().any(|cell| start[cell] == 0) {
            continue;
        }
        let is_possible = Filter::narrow_alone(&[filter], &mut domains).is_ok();
        let left = |cell: usize| (cell, if is_possible { domains.get(cell as u16) } else { 0 });
        if filter.cells().any(|cell| left(cell).1 != start[cell]) {
            found.offer(keeping(board, filter.cells().map(left), step(constraint)));
        }
        domains.reset(&start);
    }
    if found.steps.is_empty() {
        for (constraint, equation) in
            rules.shapes.iter().filter_map(|(constraint, shape)| Some((*constraint, shape.equation()?)))
        {
            by_filling(board, &equation, MOST_BLANKS - board.size / 10, step(constraint))
                .into_iter()
                .for_each(|step| found.offer(step));
        }
    }
}

/// The rule of 45.
pub(super) fn house_sums(board: &MarkedBoard, found: &mut EasiestSteps) {
    for sum in board.rules.house_sums().iter().take_while(|sum| sum.houses.len() <= MOST_HOUSES) {
        if let Some(step) = by_filling(board, &sum.equation, MOST_LEFT_OVER, Step::new(Technique::HouseSum, 29)) {
            found.offer(Step { houses: sum.houses.iter().map(|&house| board.rules.houses()[house]).collect(), ..step });
        }
    }
}
