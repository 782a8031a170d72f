//! Mosaics as text, with layers side by side.

use std::fmt::Write;

use excover::internal::printable;

use super::{Mosaic, Note, Paint, Tile, Tiling};

pub(crate) const BETWEEN_LAYERS: &str = "   ";
/// Layers that are not of cubes go one below the other if they would take more columns than this side by side.
const WIDEST: usize = 120;
const RESET: &str = "\x1b[0m";

/// Lays out the rows. `write_row` writes one row of one layer, and is given the row's number and the width of the
/// longest of the tiles' `words`.
fn lay_out(
    mosaic: &Mosaic,
    words: fn(&Tile) -> &str,
    write_row: impl Fn(&mut String, &[Option<&Tile>], usize, usize),
) -> String {
    let [layers, rows, columns] = mosaic.extent();
    let is_stacked = mosaic.tiling != Tiling::Squares && layers * (columns + BETWEEN_LAYERS.len()) > WIDEST;
    let mut places = vec![None; layers * rows * columns];
    for tile in &mosaic.tiles {
        let [layer, row, column] = tile.place;
        places[if is_stacked { layer * rows + row } else { row * layers + layer } * columns + column] = Some(tile);
    }
    let width = mosaic.tiles.iter().map(|tile| printable(words(tile)).chars().count()).max().unwrap_or(0).max(1);
    let mut text = String::new();
    for (index, tiles) in places.chunks(columns.max(1)).enumerate() {
        if is_stacked && index > 0 && index % rows == 0 {
            text.push('\n');
        }
        write_row(&mut text, tiles, if is_stacked { index % rows } else { index / layers }, width);
        if !is_stacked && index % layers + 1 < layers {
            text += BETWEEN_LAYERS;
        } else {
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
    }
    text
}

pub(super) fn plain(mosaic: &Mosaic) -> String {
    let outside = if matches!(mosaic.tiling, Tiling::Hexagons | Tiling::Triangles { .. }) { " " } else { "." };
    lay_out(
        mosaic,
        |tile| &tile.label,
        |text, tiles, _, width| {
            for (column, tile) in tiles.iter().enumerate() {
                let label = printable(tile.map_or(outside, |tile| &tile.label));
                let padding = width.saturating_sub(label.chars().count()) + usize::from(mosaic.spaced && column > 0);
                text.extend(std::iter::repeat_n(' ', padding));
                *text += &label;
            }
        },
    )
}

/// What a coloured tile says.
fn shown(tile: &Tile) -> &str {
    match (&tile.note, &*tile.label) {
        (Some(Note::Word(word)), _) => word,
        (_, ".") => "",
        (_, label) => label,
    }
}

pub(super) fn colored(mosaic: &Mosaic) -> String {
    lay_out(mosaic, shown, |text, tiles, row, width| match mosaic.tiling {
        Tiling::Triangles { first_up } | Tiling::Prisms { first_up } => {
            triangles(text, tiles, first_up == (row % 2 == 0))
        }
        _ => {
            let hexagons = mosaic.tiling == Tiling::Hexagons;
            let width = width + if mosaic.spaced { 2 } else { 1 };
            for (column, tile) in tiles.iter().enumerate() {
                let _ = match tile {
                    Some(tile) => {
                        let label = printable(shown(tile));
                        write!(text, "\x1b[38;5;16;48;5;{}m{label:^width$}{RESET}", tile.paint.code())
                    }
                    // The hexagon before this place reaches into it.
                    None if hexagons && column > 0 && tiles[column - 1].is_some() => Ok(()),
                    None => write!(text, "{:1$}", "", if hexagons { width / 2 } else { width }),
                };
            }
        }
    })
}

/// Writes a row of triangles. A character holds the right half of one triangle and the left half of the next, so the
/// labels are written after the row.
fn triangles(text: &mut String, tiles: &[Option<&Tile>], first_up: bool) {
    let paint =
        |column: Option<usize>| column.and_then(|column| *tiles.get(column)?).map(|tile| Paint::code(tile.paint));
    for column in 0..=tiles.len() {
        let (left, right) = (paint(column.checked_sub(1)), paint(Some(column)));
        let (left_half, right_half) = if first_up == (column % 2 == 0) { ('◤', '◢') } else { ('◣', '◥') };
        let _ = match (left, right) {
            (None, None) => write!(text, " "),
            (Some(left), None) => write!(text, "\x1b[38;5;{left}m{left_half}{RESET}"),
            (None, Some(right)) => write!(text, "\x1b[38;5;{right}m{right_half}{RESET}"),
            (Some(left), Some(right)) => write!(text, "\x1b[38;5;{left};48;5;{right}m{left_half}{RESET}"),
        };
    }
    *text += BETWEEN_LAYERS;
    tiles.iter().for_each(|tile| *text += &printable(tile.map_or(" ", |tile| &tile.label)));
}
