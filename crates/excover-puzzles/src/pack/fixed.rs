//! The pieces that are in place from the start.

use std::collections::BTreeMap;

use super::SpecError;
use super::board::PackingBoard;
use super::grid::components;
use super::picture::Picture;
use super::pieces::Pieces;
use super::place::{Placement, placements_on};

/// The pieces of the `fixed` picture, with their letters. A letter marks one piece, or several that don't touch.
pub(super) fn read(text: &str, board: &PackingBoard, pieces: &Pieces) -> Result<Vec<(Placement, char)>, SpecError> {
    let mut letters: BTreeMap<char, (usize, Vec<usize>)> = BTreeMap::new();
    for (cell, mark) in Picture::letters(text, board.lattice, &board.places, "board", &["fixed"])? {
        letters.entry(mark.sign).or_insert((mark.offset, Vec::new())).1.push(cell);
    }
    let kinds = &pieces.kinds;
    let fitting = |cells: &[usize]| -> Vec<Placement> {
        (0..kinds.len()).flat_map(|kind| placements_on(board, kinds, kind, cells)).collect()
    };
    let (mut placements, mut used) = (Vec::new(), vec![0; kinds.len()]);
    for (letter, (offset, cells)) in letters {
        let fault = |message: String| Err(SpecError::in_picture(&["fixed"], offset, message));
        let mut parts = vec![fitting(&cells)];
        if parts[0].is_empty() {
            let neighbors = |cell| {
                board.neighbors[board.number(cell).expect("it is a cell")].iter().map(|&number| board.cells[number])
            };
            let numbers = |part: Vec<_>| {
                let mut numbers: Vec<usize> = part.into_iter().filter_map(|cell| board.number(cell)).collect();
                numbers.sort_unstable();
                fitting(&numbers)
            };
            parts =
                components(cells.iter().map(|&cell| board.cells[cell]), neighbors).into_iter().map(numbers).collect();
        }
        for mut candidates in parts {
            let Some(name) = candidates.first().map(|placement| kinds[placement.kind].name()) else {
                return fault(format!("no piece can lie on the cells marked `{letter}`"));
            };
            if let Some(named) = pieces.named(&letter.to_string()) {
                candidates.retain(|placement| placement.kind == named);
            }
            let Some(placement) = candidates.first().cloned() else {
                return fault(format!("the cells marked `{letter}` have the shape of `{name}`, not of `{letter}`"));
            };
            let (name, most) = (kinds[placement.kind].name(), kinds[placement.kind].copies.max);
            if let Some(other) = candidates.iter().find(|other| other.kind != placement.kind) {
                let other = kinds[other.kind].name();
                return fault(format!(
                    "both `{name}` and `{other}` can lie on the cells marked `{letter}`: give the piece a name of one letter, and mark it with that"
                ));
            }
            if candidates.iter().any(|other| *other != placement) {
                return fault(format!(
                    "the colours of `{name}` can lie on the cells marked `{letter}` in several ways: give those cells colours"
                ));
            }
            used[placement.kind] += 1;
            if used[placement.kind] > most {
                return fault(format!("`{name}` is fixed more often than its count of {most} allows"));
            }
            placements.push((placement, letter));
        }
    }
    Ok(placements)
}
