//! The lattices as data: their cells, their motions and their pictures.
//!
//! | Lattice | The coordinates of a cell |
//! |---|---|
//! | Squares, cubes | Layer, row and column |
//! | Hexagons, triangles | The numbers of the three strips that cross in the cell. They add up to 0, or to 1 for a triangle that points down. |
//! | Prisms | The layer, and the first two strips in thirds, up to the centre of the triangle |
//! | Spheres | Those of the centre, which add up to an even number: the face-centred cubic lattice |
//! | Rhombic | A cube is cut into 24 tetrahedra, which stand for 24 places in a block of 5x5x5 |
//! | Tetra-octa | A cube is cut into a regular tetrahedron and four eighths of octahedra, at 5 places in a block of 3x3x3 |
//!
//! The order of the motions and of the coordinates settles the order of a puzzle's options, which checkpoints rely on.

use super::grid::{Cell, Matrix, Motion, PERMUTATIONS, product};
use crate::draw::Tiling;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lattice {
    Square,
    Cubic,
    Hexagonal,
    Triangular,
    Prisms,
    Spheres,
    Rhombic,
    TetraOcta,
}

pub(super) struct Geometry {
    pub is_cell: fn(Cell) -> bool,
    /// The steps from a cell to those that touch it. A step that ends on no cell is ignored.
    pub steps: &'static [&'static [Cell]],
    /// A basis of the translations. The first coordinate of each that is not 0 is that of its own index.
    pub translations: &'static [Cell],
    pub motions: fn() -> Vec<Motion>,
    /// The cell at a layer, row and column of a picture, and the inverse of that.
    pub cell_at: fn([i32; 3]) -> Cell,
    pub place_of: fn(Cell) -> [i32; 3],
    /// A picture shows the same shape after a shift by this many layers, rows or columns.
    pub picture_period: i32,
    /// Whether rows and columns must also add up to an even number in such a shift.
    pub is_staggered: bool,
    /// The side of a cube of a `box` in places, and the cells that one unit of a `box` has.
    pub box_unit: (usize, usize),
    /// How the cells are drawn, given whether the picture is `odd`.
    pub tiling: fn(bool) -> Tiling,
}

const FACE_STEPS: &[Cell] = &[[0, 1, 0], [0, 0, 1], [0, 0, -1], [0, -1, 0], [1, 0, 0], [-1, 0, 0]];
const HEXAGON_STEPS: &[Cell] = &[[0, 1, -1], [0, -1, 1], [1, 0, -1], [-1, 0, 1], [1, -1, 0], [-1, 1, 0]];
/// With the steps of hexagons, these lead to the twelve cubes that share an edge with a cube.
const OTHER_EDGE_STEPS: &[Cell] = &[[0, 1, 1], [0, -1, -1], [1, 0, 1], [-1, 0, -1], [1, 1, 0], [-1, -1, 0]];
const CORNER_STEPS: &[Cell] =
    &[[1, 1, 1], [1, 1, -1], [1, -1, 1], [1, -1, -1], [-1, 1, 1], [-1, 1, -1], [-1, -1, 1], [-1, -1, -1]];
const PRISM_STEPS: &[Cell] =
    &[[1, 0, 0], [-1, 0, 0], [0, 2, -1], [0, -2, 1], [0, -1, 2], [0, 1, -2], [0, -1, -1], [0, 1, 1]];

const CUBIC: Geometry = Geometry {
    is_cell: |_| true,
    steps: &[FACE_STEPS],
    translations: &[[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    motions: cube_motions,
    cell_at: |place| place,
    place_of: |cell| cell,
    picture_period: 1,
    is_staggered: false,
    box_unit: (1, 1),
    tiling: |_| Tiling::Squares,
};

const SQUARE: Geometry = Geometry { steps: &[FACE_STEPS.split_at(4).0], motions: square_motions, ..CUBIC };

const HEXAGONAL: Geometry = Geometry {
    is_cell: |[a, b, c]| a + b + c == 0,
    steps: &[HEXAGON_STEPS],
    translations: &[[1, 0, -1], [0, 1, -1]],
    motions: || strip_motions(0),
    cell_at: strips_at,
    place_of: |[a, b, c]| [0, a, b - c],
    picture_period: 1,
    is_staggered: true,
    box_unit: (1, 1),
    tiling: |_| Tiling::Hexagons,
};

const TRIANGULAR: Geometry = Geometry {
    is_cell: |[a, b, c]| matches!(a + b + c, 0 | 1),
    steps: &[FACE_STEPS],
    motions: || strip_motions(1),
    box_unit: (1, 2),
    tiling: |odd| Tiling::Triangles { first_up: !odd },
    ..HEXAGONAL
};

/// The origin is a corner of triangles. Both thirds leave 2 for a prism that points up, and 1 for one that points down.
const PRISMS: Geometry = Geometry {
    is_cell: |[_, a, b]| a % 3 != 0 && (a - b) % 3 == 0,
    steps: &[PRISM_STEPS],
    translations: &[[1, 0, 0], [0, 3, 0], [0, 0, 3]],
    motions: prism_motions,
    cell_at: |place| {
        let [a, b, c] = strips_at(place);
        let thirds = 2 - (a + b + c);
        [place[0], 3 * a + thirds, 3 * b + thirds]
    },
    place_of: |[layer, a, b]| [layer, a.div_euclid(3), (a + 2 * b) / 3 - 2],
    tiling: |odd| Tiling::Prisms { first_up: !odd },
    ..TRIANGULAR
};

/// In a picture, each layer is a square array of spheres, and the next layer lies half a row and half a column further.
const SPHERES: Geometry = Geometry {
    is_cell: |[z, y, x]| (z + y + x) % 2 == 0,
    steps: &[HEXAGON_STEPS, OTHER_EDGE_STEPS],
    translations: &[[1, 0, 1], [0, 1, 1], [0, 0, 2]],
    motions: sphere_motions,
    cell_at: |[layer, row, column]| [layer, row - column, layer + row + column],
    place_of: |[z, y, x]| [z, (x + y - z) / 2, (x - y - z) / 2],
    tiling: |_| Tiling::Spheres,
    ..CUBIC
};

const RHOMBIC: Geometry = Geometry {
    // A tetrahedron lies on a face of its cube, towards one edge of that face, and in the middle of that edge.
    is_cell: |cell| cell.iter().fold(0, |seen, number| seen | [1, 2, 4, 2, 1][number.rem_euclid(5) as usize]) == 7,
    steps: &[FACE_STEPS, HEXAGON_STEPS, OTHER_EDGE_STEPS],
    translations: &[[5, 0, 0], [0, 5, 0], [0, 0, 5]],
    motions: cut_cube_motions,
    picture_period: 5,
    box_unit: (5, 24),
    tiling: |_| Tiling::Rhombic,
    ..CUBIC
};

const TETRA_OCTA: Geometry = Geometry {
    // The eighths of octahedra lie at those corners of the cubes whose coordinates add up to an odd number.
    is_cell: |cell| {
        let is_middle = cell.map(|number| number.rem_euclid(3) == 1);
        let corner: i32 = cell.iter().map(|number| (number + 1).div_euclid(3)).sum();
        is_middle == [true; 3] || is_middle == [false; 3] && corner % 2 != 0
    },
    steps: &[FACE_STEPS, CORNER_STEPS],
    translations: &[[3, 0, 3], [0, 3, 3], [0, 0, 6]],
    motions: cut_cube_motions,
    picture_period: 6,
    box_unit: (3, 5),
    tiling: |_| Tiling::TetraOcta,
    ..CUBIC
};

impl Lattice {
    pub fn geometry(self) -> &'static Geometry {
        [&SQUARE, &CUBIC, &HEXAGONAL, &TRIANGULAR, &PRISMS, &SPHERES, &RHOMBIC, &TETRA_OCTA][self as usize]
    }

    pub fn is_flat(self) -> bool {
        matches!(self, Self::Square | Self::Hexagonal | Self::Triangular)
    }

    pub fn is_staggered(self) -> bool {
        self.geometry().is_staggered
    }

    /// Whether pictures draw cells as `^` and `v`.
    pub fn has_triangles(self) -> bool {
        matches!(self, Self::Triangular | Self::Prisms)
    }

    /// Whether a cell is black, in a colouring where neighbours differ, for the lattices where that is familiar.
    pub fn is_black(self, cell: Cell) -> Option<bool> {
        matches!(self, Self::Square | Self::Cubic | Self::Triangular).then(|| cell.iter().sum::<i32>() % 2 == 0)
    }
}

fn strips_at([_, row, column]: [i32; 3]) -> Cell {
    [row, (column - row + 1).div_euclid(2), -(column + row).div_euclid(2)]
}

/// The 48 permutations of the axes with changes of sign.
fn cube_motions() -> Vec<Motion> {
    let motion = |index: usize| {
        let (axes, negated) = (PERMUTATIONS[index / 8], index % 8);
        let mut matrix = [[0; 3]; 3];
        (0..3).for_each(|axis| matrix[axis][axes[axis]] = if negated >> axis & 1 == 1 { -1 } else { 1 });
        let mirrors = (index / 8 >= 3) != (negated.count_ones() % 2 == 1);
        Motion { matrix, shift: [0; 3], is_twist: false, mirrors }
    };
    (0..48).map(motion).collect()
}

/// Turning a flat piece over is a rotation in space.
fn square_motions() -> Vec<Motion> {
    let within_layer = cube_motions().into_iter().filter(|motion| !motion.mirrors && motion.matrix[0][0] != 0);
    within_layer.map(|motion| Motion { mirrors: motion.matrix[0][0] < 0, ..motion }).collect()
}

/// The three strips are permuted, and perhaps all reversed. A reversal adds `offset`, to keep the sums of triangles.
fn strip_motions(offset: i32) -> Vec<Motion> {
    let strip_motion = |motion: Motion| match motion.matrix.as_flattened().iter().sum() {
        3 => Some(motion),
        -3 => Some(Motion { shift: [offset, 0, 0], mirrors: !motion.mirrors, ..motion }),
        _ => None,
    };
    cube_motions().into_iter().filter_map(strip_motion).collect()
}

/// The motions of the plane, each also with the layers in reverse order.
fn prism_motions() -> Vec<Motion> {
    let both = |flat: Motion| {
        // The third strip is minus the sum of the other two.
        let [first, second, _] = flat.matrix.map(|[a, b, c]| [0, a - c, b - c]);
        [1, -1].map(|up| Motion { matrix: [[up, 0, 0], first, second], mirrors: flat.mirrors != (up < 0), ..flat })
    };
    strip_motions(0).into_iter().flat_map(both).collect()
}

/// The motions of a cube, and those that include a turn by 60 degrees about one of its four long diagonals.
fn sphere_motions() -> Vec<Motion> {
    const TWIST: Matrix = [[2, -1, 2], [2, 2, -1], [-1, 2, 2]];
    let cube = cube_motions();
    // The quarter turns about one axis take the diagonal of `TWIST` to each of the four.
    let quarter_turns = cube.iter().filter(|motion| !motion.mirrors && motion.matrix[0][0] == 1);
    let twists = quarter_turns.map(|turn| product(&TWIST, &turn.matrix)).flat_map(|twist| {
        cube.iter().map(move |after| Motion { matrix: product(&after.matrix, &twist), is_twist: true, ..*after })
    });
    cube.iter().copied().chain(twists).collect()
}

/// The motions of a cube about its corner, which lies between the places -1 and 0.
fn cut_cube_motions() -> Vec<Motion> {
    let shift = |motion: &Motion| motion.matrix.map(|row| row.iter().sum::<i32>().min(0));
    cube_motions().into_iter().map(|motion| Motion { shift: shift(&motion), ..motion }).collect()
}

#[cfg(test)]
mod tests {
    use super::Lattice::*;

    #[test]
    fn motions_keep_cells_and_neighbours_and_pictures_read_back() {
        let all = [(Square, 8), (Cubic, 48), (Hexagonal, 12), (Triangular, 12), (Prisms, 24), (Spheres, 240)];
        for (lattice, order) in all.into_iter().chain([(Rhombic, 48), (TetraOcta, 48)]) {
            let motions = lattice.motions();
            let different: std::collections::BTreeSet<_> = motions.iter().map(|motion| motion.matrix).collect();
            assert_eq!(different.len(), order, "{lattice:?}");
            assert_eq!(motions.iter().filter(|motion| motion.mirrors).count(), order / 2, "{lattice:?}");
            let places =
                (0..216).map(|index| [if lattice.is_flat() { 0 } else { index / 36 }, index / 6 % 6, index % 6]);
            for place in places.filter(|&place| lattice.contains(lattice.cell(place, false))) {
                let cell = lattice.cell(place, false);
                assert_eq!((lattice.geometry().place_of)(cell), place.map(|number| number as i32), "{lattice:?}");
                for (neighbor, motion) in
                    lattice.neighbors(cell).flat_map(|cell| motions.iter().map(move |m| (cell, m)))
                {
                    let Some(images) = lattice.images([cell, neighbor].into_iter(), motion) else { continue };
                    assert!(lattice.contains(images[0]), "{lattice:?} {motion:?}");
                    assert!(lattice.neighbors(images[0]).any(|cell| cell == images[1]), "{lattice:?} {motion:?}");
                }
            }
        }
    }
}
