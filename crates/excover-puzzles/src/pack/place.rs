//! Placements: the pieces that are fixed, and everywhere the others can go. Each becomes an option.

use std::collections::BTreeMap;

use excover::{Bounds, ItemId, Problem, ProblemBuilder};
use rustc_hash::FxHashSet;

use super::SpecError;
use super::board::PackingBoard;
use super::grid::{Cell, Lattice, add};
use super::picture::{Picture, PictureMark, Role};
use super::pieces::{Kind, Pieces};
use crate::puzzle::add_item;

/// The most cells in all placements together, which bounds the memory.
const MAX_COVERED: usize = 20_000_000;
/// The most cells that are looked up to find the placements, which bounds the time.
const MAX_TRIED: usize = 100_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Placement {
    pub kind: usize,
    /// The numbers of the cells, ascending.
    pub cells: Vec<usize>,
}

/// The pieces of the `fixed` picture, with their letters. A letter marks one piece, or several that don't touch.
pub(super) fn fixed(text: &str, board: &PackingBoard, pieces: &Pieces) -> Result<Vec<(Placement, char)>, SpecError> {
    let picture = Picture::read(text, board.lattice, Role::Fixed, &["fixed"])?;
    let fault = |mark: &PictureMark, message: String| SpecError::in_picture(&["fixed"], mark.offset, message);
    // Rows of hexagons and triangles are indented, so a part of the board would not say where it lies.
    if !board.lattice.is_orthogonal() && !picture.marks.iter().map(|mark| &mark.place).eq(&board.places) {
        let message = "draw the whole board here, with letters for the cells of fixed pieces";
        return Err(SpecError::new(&["fixed"], message));
    }
    let mut letters: BTreeMap<char, (&PictureMark, Vec<Cell>)> = BTreeMap::new();
    for mark in &picture.marks {
        let Some(number) = board.at(mark.place.map(|number| number + 1)) else {
            return Err(fault(mark, format!("this `{}` is outside the board", mark.sign)));
        };
        if mark.sign.is_alphanumeric() && (mark.sign, board.lattice) != ('v', Lattice::Triangular) {
            letters.entry(mark.sign).or_insert((mark, Vec::new())).1.push(board.cells[number]);
        }
    }
    let (mut placements, mut used) = (Vec::new(), vec![0; pieces.kinds.len()]);
    for (letter, (mark, cells)) in letters {
        let parts = if pieces.kind_of(&cells).is_some() { vec![cells] } else { board.lattice.components(&cells) };
        for cells in parts {
            let Some(kind) = pieces.kind_of(&cells) else {
                return Err(fault(mark, format!("no piece can lie on the cells marked `{letter}`")));
            };
            let (name, most) = (pieces.kinds[kind].name(), pieces.kinds[kind].copies.max);
            if pieces.named(&letter.to_string()).is_some_and(|named| named != kind) {
                let message = format!("the cells marked `{letter}` have the shape of `{name}`, not of `{letter}`");
                return Err(fault(mark, message));
            }
            used[kind] += 1;
            if used[kind] > most {
                return Err(fault(mark, format!("`{name}` is fixed more often than its count of {most} allows")));
            }
            let mut cells: Vec<usize> = cells.into_iter().filter_map(|cell| board.number(cell)).collect();
            cells.sort_unstable();
            placements.push((Placement { kind, cells }, letter));
        }
    }
    Ok(placements)
}

/// For each cell, whether one of the placements covers it.
pub(super) fn covered(board: &PackingBoard, placements: &[Placement]) -> Vec<bool> {
    let mut covered = vec![false; board.len()];
    placements.iter().flat_map(|placement| &placement.cells).for_each(|&cell| covered[cell] = true);
    covered
}

/// The least and the greatest of each coordinate.
fn bounding_box(cells: &[Cell]) -> [Cell; 2] {
    let along = |axis: usize| cells.iter().map(move |cell| cell[axis]);
    [[0, 1, 2].map(|axis| along(axis).min().unwrap_or(0)), [0, 1, 2].map(|axis| along(axis).max().unwrap_or(0))]
}

/// The placements that keep clear of the fixed pieces, for each kind that has copies left.
pub(super) fn free_placements(
    board: &PackingBoard,
    pieces: &Pieces,
    fixed: &[Placement],
) -> Result<Vec<Placement>, SpecError> {
    let taken = covered(board, fixed);
    let (mut placements, mut cells) = (Vec::new(), Vec::new());
    let (mut tried, mut total) = (0, 0);
    let board_box = bounding_box(&board.cells);
    for (index, kind) in pieces.kinds.iter().enumerate() {
        if fixed.iter().filter(|placement| placement.kind == index).count() == kind.copies.max as usize {
            continue;
        }
        for shape in pieces.moves.orientations(&kind.shape) {
            let [low, high] = bounding_box(&shape);
            for shift in board.cells.iter().filter_map(|&anchor| board.lattice.shift(shape[0], anchor)) {
                // On a small board most shifts leave it, and this is much quicker than looking up their cells.
                let (low, high) = (add(low, shift), add(high, shift));
                let inside = (0..3).all(|axis| board_box[0][axis] <= low[axis] && high[axis] <= board_box[1][axis]);
                cells.clear();
                if inside {
                    cells.extend(
                        shape.iter().map_while(|&cell| board.number(add(cell, shift)).filter(|&cell| !taken[cell])),
                    );
                }
                tried += cells.len() + 1;
                if cells.len() == shape.len() {
                    total += cells.len();
                    cells.sort_unstable();
                    placements.push(Placement { kind: index, cells: cells.clone() });
                }
                if total > MAX_COVERED || tried > MAX_TRIED {
                    let message = format_args!(
                        "the puzzle is too large: its placements may cover {MAX_COVERED} cells in all, of {MAX_TRIED} tried"
                    );
                    return Err(SpecError::new(&[], message));
                }
            }
        }
    }
    Ok(placements)
}

/// Builds the problem, whose first items are the cells. Also returns each kind's item, if it needs one.
pub(super) fn problem(
    board: &PackingBoard,
    kinds: &[Kind],
    placements: &[Placement],
    fixed: usize,
) -> (Problem, Vec<Option<ItemId>>) {
    const VALID: &str = "placements are within the limits, and their cells differ";
    let mut builder = ProblemBuilder::new();
    let mut names = FxHashSet::default();
    let taken = covered(board, &placements[..fixed]);
    for (cell, taken) in taken.into_iter().enumerate() {
        let name = match board.position(cell) {
            [layer, row, column] if board.lattice == Lattice::Cubic => format!("l{layer}r{row}c{column}"),
            [_, row, column] => format!("r{row}c{column}"),
        };
        names.insert(name.clone());
        // A fixed piece is the only option of its cells, so making them primary forces it.
        add_item(&mut builder, name, board.required[cell] || taken);
    }
    if board.len() == 0 {
        names.insert("board".into());
        builder.primary("board");
    }
    let exact = board.required.iter().all(|&required| required);
    let mut declare = |kind: &Kind| {
        let (Bounds { min, max }, room) = (kind.copies, (board.len() / kind.size()) as u32);
        // A count that the board's area enforces would only slow the search.
        if exact && max >= room && (min == 0 || kinds.len() == 1 && min <= room) {
            return None;
        }
        let mut name = kind.name().replace(|c: char| !c.is_alphanumeric() && !"'-".contains(c), "_");
        while name.is_empty() || !names.insert(name.clone()) {
            name.push('_');
        }
        let bounds = if max >= room && min < max { Bounds::at_least(min) } else { kind.copies };
        Some(builder.bounded(name, bounds).expect("ranges go up"))
    };
    let items: Vec<Option<ItemId>> = kinds.iter().map(&mut declare).collect();
    for Placement { kind, cells } in placements {
        builder.option(items[*kind].into_iter().chain(cells.iter().map(|&cell| ItemId::new(cell)))).expect(VALID);
    }
    (builder.build(), items)
}
