//! A packing taken apart, for an editor: the shapes of its pieces, and where each can go.

use excover::{Bounds, OptionId};
use serde::Serialize;

use super::grid::{Cell, Lattice};
use super::{Count, Packing, Placed};

/// All pieces of one shape.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Part {
    /// The name of the first.
    pub name: String,
    /// Their copies, added up.
    pub count: Count,
    /// The layer, row and column of each cell in a picture, from 1. Hexagons, and triangles that point up, are where
    /// row and column add up to an even number.
    pub cells: Vec<[usize; 3]>,
}

impl Packing {
    /// The pieces, those of sets included.
    pub fn parts(&self) -> Vec<Part> {
        let parts = self.pieces.kinds.iter().map(|kind| {
            let Bounds { min, max } = kind.copies;
            let count = Count { min, max: (max != Bounds::UNLIMITED).then_some(max) };
            Part { name: kind.name().into(), count, cells: places(self.board.lattice, &kind.shape) }
        });
        parts.collect()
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
    places.map(|place| [0, 1, 2].map(|axis| (place[axis] - corner[axis]) as usize + 1)).collect()
}

#[cfg(test)]
mod tests {
    use super::super::{Date, Preset};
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
}
