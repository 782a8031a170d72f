//! A packing taken apart, for an editor: the shapes of its pieces, and where each can go.

use excover::OptionId;
use serde::Serialize;

use super::grid::{Cell, Lattice};
use super::{Count, Packing, Placed};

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
}

impl Packing {
    /// The pieces that have copies, those of sets first.
    ///
    /// Each has its own name and faces as it was drawn, even where the search takes several for one shape. So a
    /// puzzle that is made of the parts is the same puzzle, also after `flips` has been changed.
    pub fn parts(&self) -> Vec<Part> {
        let part = |(name, count, cells): &(String, Count, Vec<Cell>)| Part {
            name: name.clone(),
            count: *count,
            cells: places(self.board.lattice, cells),
        };
        self.pieces.drawn.iter().map(part).collect()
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

/// The inverse of [`Lattice::cell`], moved into the corner of a picture.
fn places(lattice: Lattice, cells: &[Cell]) -> Vec<[usize; 3]> {
    let places = cells.iter().map(|&[a, b, c]| if lattice.is_orthogonal() { [a, b, c] } else { [0, a, b - c] });
    let mut corner = [0, 1, 2].map(|axis| places.clone().map(|place| place[axis]).min().unwrap_or(0));
    if !lattice.is_orthogonal() {
        corner[2] -= (corner[1] + corner[2]).rem_euclid(2);
    }
    let mut places: Vec<_> =
        places.map(|place| [0, 1, 2].map(|axis| (place[axis] - corner[axis]) as usize + 1)).collect();
    places.sort_unstable();
    places
}

#[cfg(test)]
mod tests {
    use super::super::{Date, Preset, Spec};
    use super::*;
    use crate::Puzzle;

    #[test]
    fn the_parts_have_their_shapes_and_share_out_the_options() {
        for preset in Preset::ALL {
            let packing = Packing::new(preset.spec(Date::default())).unwrap();
            let mut placements = 0;
            for (kind, part) in packing.parts().iter().enumerate() {
                let cell = |place: &[usize; 3]| packing.board.lattice.cell(place.map(|number| number - 1), false);
                let cells: Vec<Cell> = part.cells.iter().map(cell).collect();
                assert_eq!(packing.pieces.kind_of(&cells), Some(kind), "{} of {}", part.name, preset.name);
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
                let cell = |place: &[usize; 3]| one_sided.board.lattice.cell(place.map(|number| number - 1), false);
                let cells: Vec<Cell> = part.cells.iter().map(cell).collect();
                let kind = one_sided.pieces.kind_of(&cells);
                assert_eq!(kind, one_sided.pieces.named(&part.name), "{} of {}", part.name, preset.name);
            }
        }
    }

    #[test]
    fn pieces_of_one_shape_keep_their_names_counts_and_pictures() {
        let toml = "box = [2, 4]\nset = 'dominoes'\n[pieces]\nAbsent = { shape = '##', count = 0 }\n\
                    Left = '##./#../#..'\nRight = { shape = '##/.#/.#', count = [0, 2] }\nUpright = '#|#'";
        let part = |name: &str, count, cells: &[[usize; 2]]| Part {
            name: name.into(),
            count,
            cells: cells.iter().map(|&[row, column]| [1, row, column]).collect(),
        };
        let parts = Packing::read(toml).unwrap().parts();
        assert_eq!(parts.iter().map(|part| &part.name).collect::<Vec<_>>(), ["A", "Left", "Right", "Upright"]);
        assert_eq!(parts[1], part("Left", Count::exactly(1), &[[1, 1], [1, 2], [2, 1], [3, 1]]));
        assert_eq!(parts[2], part("Right", Count { min: 0, max: Some(2) }, &[[1, 1], [1, 2], [2, 2], [3, 2]]));
        assert!(parts[3].cells.iter().all(|&[layer, ..]| layer == 1), "on a flat board a piece lies flat");
    }
}
