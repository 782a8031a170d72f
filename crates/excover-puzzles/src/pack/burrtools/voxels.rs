//! BurrTools' grids: how its voxels stand for cells, and how it numbers the rotations of a piece.

use super::super::grid::{Cell, Lattice, Matrix, Motion, THIRDS, bounding_box, product, subtract};
use crate::pack::Grid;

/// BurrTools' z, y and x.
pub(super) type Voxel = [i32; 3];

/// The grids by their numbers in a file.
pub(super) const GRIDS: [Grid; 5] = [Grid::Square, Grid::Prisms, Grid::Spheres, Grid::Rhombic, Grid::TetraOcta];

pub(super) fn cell_of(lattice: Lattice, [z, y, x]: Voxel) -> Cell {
    // The prism at the origin points towards the next row.
    if lattice == Lattice::Prisms { (lattice.geometry().cell_at)([z, y, x + 1]) } else { [z, y, x] }
}

pub(super) fn voxel_of(lattice: Lattice, cell: Cell) -> Voxel {
    if lattice == Lattice::Prisms { subtract((lattice.geometry().place_of)(cell), [0, 0, 1]) } else { cell }
}

/// The voxels of the cells, in the same order, when they are moved as near to the origin as the grid allows.
pub(super) fn voxels_in_corner(lattice: Lattice, cells: impl Iterator<Item = Cell> + Clone) -> Vec<Voxel> {
    let voxels = cells.map(|cell| voxel_of(lattice, cell));
    let period = match lattice {
        Lattice::Prisms | Lattice::Spheres => 2,
        _ => lattice.geometry().picture_period,
    };
    let mut corner = bounding_box(voxels.clone())[0];
    let first_rounded = usize::from(lattice == Lattice::Prisms);
    corner[first_rounded..].iter_mut().for_each(|least| *least -= least.rem_euclid(period));
    voxels.map(|voxel| subtract(voxel, corner)).collect()
}

/// The 120 rotations of spheres in the order of their numbers, which follow no rule. Each is given by the first two rows
/// of its matrix for x, y and z. A digit is an entry in thirds, plus 3.
const SPHERE_ROTATIONS: &str = "\
    633363 336303 303633 363336 033303 330363 363033 303330 336633 633336 033336 330633 330033 033330 633330
    336033 336363 633303 303336 363633 330303 033363 363330 303033 455125 514541 415521 554145 215545 451154
    251145 415554 411525 552141 451121 512545 255141 411552 211541 455152 545451 451545 541455 455541 525255
    411141 521251 415145 114525 141114 141411 525552 255114 114255 552255 411114 552411 114411 255552 114141
    255525 525114 141255 552525 141552 525411 154215 121215 512451 215512 545154 154545 121154 121512 512121
    154121 545512 154451 545215 215154 512215 121451 451512 215121 125514 152125 125211 541152 514455 455514
    211514 152455 152211 211152 514211 514125 541514 125455 152541 211125 125152 541211 145415 521554 112521
    145112 554415 112415 251554 251112 112251 554251 415112 554521 145554 521415 112145 251521 521112 145251";

/// A matrix for x, y and z as one for z, y and x.
fn reversed(mut matrix: Matrix) -> Matrix {
    matrix.reverse();
    matrix.iter_mut().for_each(|row| row.reverse());
    matrix
}

fn powers(matrix: Matrix, number: usize) -> Vec<Matrix> {
    let identity = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
    std::iter::successors(Some(identity), |power| Some(product(&matrix, power))).take(number).collect()
}

fn sphere_rotation(digits: &str) -> Matrix {
    let [u, v] = [0, 3].map(|row| [0, 1, 2].map(|column| i32::from(digits.as_bytes()[row + column] - b'0') - 3));
    let thirds = [u, v, [(1, 2), (2, 0), (0, 1)].map(|(a, b)| (u[a] * v[b] - u[b] * v[a]) / THIRDS)];
    let divisor = if u.contains(&0) { THIRDS } else { 1 };
    reversed(thirds.map(|row| row.map(|entry| entry / divisor)))
}

/// The lattice's rotations in the order of their numbers in a file.
pub(super) fn numbered_rotations(lattice: Lattice) -> Vec<Motion> {
    let matrices: Vec<Matrix> = match lattice {
        Lattice::Spheres => SPHERE_ROTATIONS.split_whitespace().map(sphere_rotation).collect(),
        // Turns by 60 degrees, and then the same after turning the piece over.
        Lattice::Prisms => {
            let (turns, over) = (powers([[1, 0, 0], [0, 1, 1], [0, -1, 0]], 6), [[-1, 0, 0], [0, 1, 0], [0, -1, -1]]);
            turns.iter().copied().chain(turns.iter().map(|turn| product(turn, &over))).collect()
        }
        // Quarter turns about x, each followed by 0 to 3 quarter turns about y, or else by 1 or 3 about z.
        _ => {
            let quarter_turns = [
                [[1, 0, 0], [0, 0, -1], [0, 1, 0]],
                [[0, 0, -1], [0, 1, 0], [1, 0, 0]],
                [[0, -1, 0], [1, 0, 0], [0, 0, 1]],
            ];
            let [about_x, about_y, about_z] = quarter_turns.map(|turn| powers(reversed(turn), 4));
            let second = about_y.iter().chain([&about_z[1], &about_z[3]]);
            second.flat_map(|second| about_x.iter().map(|first| product(second, first))).collect()
        }
    };
    let motions = lattice.motions();
    let motion = |matrix: &Matrix| {
        *motions.iter().find(|motion| motion.matrix == *matrix).expect("it is a rotation of the lattice")
    };
    matrices.iter().map(motion).collect()
}
