//! The pieces that are in place from the start.

use std::collections::BTreeMap;

use super::SpecError;
use super::board::PackingBoard;
use super::grid::components;
use super::picture::Picture;
use super::pieces::Pieces;
use super::place::{Placement, placements_on};

/// The letter and the rest of an entry of a legend, such as `A: S1`.
fn legend_entry(text: &str) -> Option<(char, &str)> {
    let letter = text.chars().next().filter(|letter| letter.is_alphanumeric())?;
    Some((letter, text[letter.len_utf8()..].strip_prefix(": ")?))
}

/// Splits off the last line if it is a [legend](super::Packing::legend). Returns the picture, and the letters with their
/// names.
fn without_legend(text: &str) -> (&str, Vec<(char, String)>) {
    let (picture, last) = text.trim_end().rsplit_once('\n').unwrap_or(("", text));
    let mut legend: Vec<(char, String)> = Vec::new();
    for part in last.trim().split(", ") {
        match (legend_entry(part), legend.last_mut()) {
            (Some((letter, name)), _) => legend.push((letter, name.into())),
            (None, Some((_, name))) => *name += &format!(", {part}"),
            (None, None) => return (text, legend),
        }
    }
    (picture, legend)
}

/// The pieces of the `fixed` picture, each with the name that its letter stands for. A letter marks one piece, or
/// several that don't touch.
pub(super) fn read(text: &str, board: &PackingBoard, pieces: &Pieces) -> Result<Vec<(Placement, String)>, SpecError> {
    let (text, legend) = without_legend(text);
    if let Some((_, name)) = legend.iter().find(|(_, name)| pieces.named(name).is_none()) {
        return Err(SpecError::new(
            &["fixed"],
            format_args!("the line below the picture names `{name}`, which is no piece"),
        ));
    }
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
        // In a picture of very many pieces, a letter stands for several.
        let mut meant: Vec<String> =
            legend.iter().filter(|entry| entry.0 == letter).map(|entry| entry.1.clone()).collect();
        if meant.is_empty() {
            meant.push(letter.into());
        }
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
            let name_of = |kind| meant.iter().find(|name| pieces.named(name) == Some(kind));
            if pieces.named(&meant[0]).is_some() {
                candidates.retain(|placement| name_of(placement.kind).is_some());
            }
            let Some(placement) = candidates.first().cloned() else {
                return fault(format!("the cells marked `{letter}` have the shape of `{name}`, not of `{}`", meant[0]));
            };
            let (name, most) = (kinds[placement.kind].name(), kinds[placement.kind].copies.max);
            if let Some(other) = candidates.iter().find(|other| other.kind != placement.kind) {
                let other = kinds[other.kind].name();
                return fault(format!(
                    "both `{name}` and `{other}` can lie on the cells marked `{letter}`: say which in a line below the picture, as in `{letter}: {name}`"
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
            let name = name_of(placement.kind).unwrap_or(&meant[0]).clone();
            placements.push((placement, name));
        }
    }
    Ok(placements)
}
