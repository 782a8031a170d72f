//! A 9x9 grid of pencil marks, in which each cell is written as its candidates. A cell with one is a given.

use super::line::is_separator;
use crate::sudoku::sets::bits;
use crate::sudoku::{Constraint, Grid, Kind, Variant, cell_name};

/// The candidates of a line of nine cells, each a blank or digits in ascending order.
pub(super) fn row(text: &str) -> Option<[u32; 9]> {
    let (mut words, mut marks) = (text.split(is_separator).filter(|word| !word.is_empty()), [0; 9]);
    for marks in &mut marks {
        *marks = match words.next()?.as_bytes() {
            [b'.' | b'0'] => 0x1ff,
            digits if digits.is_sorted_by(|a, b| a < b) && digits.iter().all(|digit| matches!(digit, b'1'..=b'9')) => {
                digits.iter().fold(0, |set, digit| set | 1 << (digit - b'1'))
            }
            _ => return None,
        };
    }
    words.next().is_none().then_some(marks)
}

/// Whether a line is a row of pencil marks, and not of givens.
pub(super) fn has_marks(text: &str) -> bool {
    text.len() > 17 && text.as_bytes().windows(2).any(|pair| pair.iter().all(u8::is_ascii_digit)) && row(text).is_some()
}

/// The givens, and a constraint for each other cell that lacks a candidate.
pub(super) fn puzzle(marks: &[u32]) -> Result<(Variant, Grid), String> {
    if let Some(cell) = marks.iter().position(|&digits| digits == 0) {
        return Err(format!("{} has no candidate", cell_name(9, cell)));
    }
    let digits: Vec<_> =
        marks.iter().map(|set| if set.is_power_of_two() { set.ilog2() as u8 + 1 } else { 0 }).collect();
    let givens = Grid::trusted(9, &digits);
    let restricted = (0..marks.len()).filter(|&cell| digits[cell] == 0 && marks[cell] != 0x1ff);
    let constraint =
        |cell: usize| Constraint::new(Kind::Candidates, [cell]).with_values(bits(marks[cell]).map(|digit| digit + 1));
    Ok((Variant { size: Some(9), constraints: restricted.map(constraint).collect(), ..Variant::default() }, givens))
}
