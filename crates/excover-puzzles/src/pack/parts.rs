//! A packing taken apart, for an editor: its board, the shapes of its pieces, and where each can go.

use excover::OptionId;
use serde::Serialize;

use super::pieces::DrawnPiece;
use super::solution::color_letters;
use super::{Axis, Count, Grid, Label, Packing, Placed};

/// A piece as the puzzle gives it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Part {
    /// The piece's name.
    pub name: String,
    /// How many copies there are.
    pub count: Count,
    /// The layer, row and column of each cell in a picture, from 1, in reading order. Hexagons, and triangles that
    /// point up, are where row and column add up to an even number.
    pub cells: Vec<[usize; 3]>,
    /// If the piece has colours: the letter of the colour on each of those cells, or `#` for none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colors: Option<String>,
    /// Whether the piece may be rotated, if that is not left to the puzzle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotations: Option<bool>,
    /// Whether the piece may be turned over, if that is not left to the puzzle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flips: Option<bool>,
    /// The cost of each copy, as a decimal number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<String>,
}

/// A board, cell by cell. Layers, rows and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct BoardLayout {
    /// The shape of the cells.
    pub grid: Grid,
    /// Whether hexagons, or triangles that point up, are where row and column add up to an odd number.
    pub odd: bool,
    /// The cells that must be filled.
    pub cells: Vec<[usize; 3]>,
    /// The cells that may stay empty.
    pub optional: Vec<[usize; 3]>,
    /// The cells that have a colour, each with its letter.
    pub colors: Vec<([usize; 3], char)>,
    /// The labels. The cells of those that are open are in neither list of cells.
    pub labels: Vec<Label>,
    /// The directions in which the board wraps round, each with its length, gaps included.
    pub wrap: Vec<(Axis, usize)>,
}

impl Packing {
    /// The pieces that have copies, those of sets first.
    ///
    /// Each has its own name and faces as it was drawn, even where the search takes several for one shape. So a
    /// puzzle that is made of the parts is the same puzzle, also after `flips` has been changed.
    pub fn parts(&self) -> Vec<Part> {
        let part = |piece: &DrawnPiece| {
            let places = self.board.lattice.places(piece.shape.iter().map(|&(cell, _)| cell));
            let mut cells: Vec<_> = places.into_iter().zip(piece.shape.iter().map(|&(_, color)| color)).collect();
            cells.sort_unstable();
            Part {
                name: piece.name.clone(),
                count: piece.count,
                cells: cells.iter().map(|(place, _)| place.map(|number| number + 1)).collect(),
                colors: color_letters(cells.iter().map(|&(_, color)| color)),
                rotations: piece.rotations,
                flips: piece.flips,
                cost: piece.cost.map(|cost| cost.to_string()),
            }
        };
        self.pieces.drawn.iter().map(part).collect()
    }

    /// The board.
    pub fn layout(&self) -> BoardLayout {
        let board = &self.board;
        let cells = |required| {
            (0..board.len()).filter(|&cell| board.required[cell] == required).map(|cell| board.position(cell)).collect()
        };
        let axes = [Axis::Layers, Axis::Rows, Axis::Columns].into_iter().zip(board.periods);
        BoardLayout {
            grid: self.grid,
            odd: board.odd,
            cells: cells(true),
            optional: cells(false),
            colors: (0..board.len()).filter_map(|cell| Some((board.position(cell), board.colors[cell]?))).collect(),
            labels: board.labels.clone(),
            wrap: axes.filter_map(|(axis, period)| Some((axis, period? as usize))).collect(),
        }
    }

    /// Everywhere that one more piece of this name can go, clear of the fixed pieces.
    pub fn placements(&self, name: &str) -> Vec<Placed> {
        let kind = self.pieces.named(name);
        (self.fixed..self.placements.len())
            .filter(|&option| Some(self.placements[option].kind) == kind)
            .flat_map(|option| self.packed(&[OptionId::new(option)]).pieces)
            .map(|placed| Placed { name: name.into(), ..placed })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Date, Preset, Spec};
    use super::*;
    use crate::Puzzle;
    use crate::pack::grid::uncolored;

    fn kind_of(packing: &Packing, part: &Part) -> Option<usize> {
        let lattice = packing.board.lattice;
        let cells = uncolored(part.cells.iter().map(|place| lattice.cell(place.map(|number| number - 1), false)));
        let shape = lattice.moved(&cells, &lattice.motions()[0])?;
        packing.pieces.kinds.iter().position(|kind| kind.orientations.contains(&shape))
    }

    #[test]
    fn the_parts_have_their_shapes_and_share_out_the_options() {
        for preset in Preset::ALL {
            let packing = Packing::new(preset.spec(Date::default())).unwrap();
            let mut placements = 0;
            for (kind, part) in packing.parts().iter().enumerate() {
                assert_eq!(kind_of(&packing, part), Some(kind), "{} of {}", part.name, preset.name);
                placements += packing.placements(&part.name).len();
            }
            assert_eq!(placements, packing.problem().option_count(), "{}", preset.name);
        }
    }

    #[test]
    fn no_part_is_the_mirror_image_of_its_piece() {
        for preset in Preset::ALL {
            let spec = preset.spec(Date::default());
            let one_sided = Packing::new(Spec { flips: Some(false), ..spec.clone() }).unwrap();
            for part in Packing::new(spec).unwrap().parts() {
                assert_eq!(
                    kind_of(&one_sided, &part),
                    one_sided.pieces.named(&part.name),
                    "{} of {}",
                    part.name,
                    preset.name
                );
            }
        }
    }

    #[test]
    fn the_label_of_an_open_cell_keeps_its_kind_and_its_color() {
        let toml = "board = '?##'\ncolors = 'r#b'\nlabels = 'one two three'\nopen = 'one'\nset = 'dominoes'";
        let labels = Packing::read(toml).unwrap().layout().labels;
        let cells: Vec<_> = labels.iter().map(|label| (label.open, label.optional, label.color)).collect();
        assert_eq!(cells, [(true, true, Some('r')), (false, false, None), (false, false, Some('b'))]);
    }

    #[test]
    fn pieces_of_one_shape_keep_their_names_counts_and_pictures() {
        let toml = "box = [2, 4]\nset = 'dominoes'\n[pieces]\nAbsent = { shape = '##', count = 0 }\n\
                    Left = '##./#../#..'\nRight = { shape = '##/.#/.#', count = [0, 2] }\nUpright = '#|#'";
        let part = |name: &str, count, cells: &[[usize; 2]]| Part {
            name: name.into(),
            count,
            cells: cells.iter().map(|&[row, column]| [1, row, column]).collect(),
            colors: None,
            rotations: None,
            flips: None,
            cost: None,
        };
        let parts = Packing::read(toml).unwrap().parts();
        assert_eq!(parts.iter().map(|part| &part.name).collect::<Vec<_>>(), ["A", "Left", "Right", "Upright"]);
        assert_eq!(parts[1], part("Left", Count::exactly(1), &[[1, 1], [1, 2], [2, 1], [3, 1]]));
        assert_eq!(parts[2], part("Right", Count { min: 0, max: Some(2) }, &[[1, 1], [1, 2], [2, 2], [3, 2]]));
        assert!(parts[3].cells.iter().all(|&[layer, ..]| layer == 1), "on a flat board a piece lies flat");
    }
}
