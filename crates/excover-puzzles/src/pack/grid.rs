//! Moving shapes on a lattice. What differs between lattices is data, in [`lattices`](super::lattices).

use std::collections::BTreeSet;

pub(super) use super::lattices::Lattice;

/// Three whole coordinates. Each lattice says what they mean.
pub(super) type Cell = [i32; 3];

/// The letter of a cell's colour, if it has one.
pub(super) type Color = Option<char>;

/// Cells in ascending order with their colours, shifted so that equal shapes are equal lists.
pub(super) type Shape = Vec<(Cell, Color)>;

/// The rows of a matrix.
pub(super) type Matrix = [Cell; 3];

/// The matrix of a twist is stored in thirds.
pub(super) const THIRDS: i32 = 3;

/// A rotation or a reflection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Motion {
    pub matrix: Matrix,
    pub shift: Cell,
    /// Whether the motion maps only some shapes onto the lattice. Spheres have such *twists*: a turn by 60 degrees keeps
    /// a hexagonal layer of them on the lattice, but not the layer above it. All other motions keep the whole lattice.
    pub is_twist: bool,
    /// Whether the motion turns a shape into its mirror image, within the lattice's plane or space.
    pub mirrors: bool,
}

pub(super) fn add(a: Cell, b: Cell) -> Cell {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

pub(super) fn subtract(a: Cell, b: Cell) -> Cell {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

pub(super) fn transform(matrix: &Matrix, cell: Cell) -> Cell {
    matrix.map(|row| row[0] * cell[0] + row[1] * cell[1] + row[2] * cell[2])
}

/// The matrix that applies `first` and then `second`.
pub(super) fn product(second: &Matrix, first: &Matrix) -> Matrix {
    second.map(|row| [0, 1, 2].map(|column| (0..3).map(|step| row[step] * first[step][column]).sum()))
}

/// The even permutations of three axes, then the odd ones.
pub(super) const PERMUTATIONS: [[usize; 3]; 6] = [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 2, 1], [1, 0, 2], [2, 1, 0]];

/// The cells without colours.
pub(super) fn uncolored(cells: impl IntoIterator<Item = Cell>) -> Shape {
    cells.into_iter().map(|cell| (cell, None)).collect()
}

/// The least and the greatest of each coordinate.
pub(super) fn bounding_box(cells: impl Iterator<Item = Cell> + Clone) -> [Cell; 2] {
    let along = |axis: usize| cells.clone().map(move |cell| cell[axis]);
    [[0, 1, 2].map(|axis| along(axis).min().unwrap_or(0)), [0, 1, 2].map(|axis| along(axis).max().unwrap_or(0))]
}

impl Lattice {
    /// The cell at a place of a picture. `odd` says that hexagons, or triangles that point up, are where row and column
    /// add up to an odd number.
    pub fn cell(self, place: [usize; 3], odd: bool) -> Cell {
        let [layer, row, column] = place.map(|number| number as i32);
        (self.geometry().cell_at)([layer, row, column + i32::from(odd)])
    }

    /// The places of the cells, in the same order, when they are moved into the corner of a picture that is not `odd`.
    pub fn places(self, cells: impl Iterator<Item = Cell> + Clone) -> Vec<[usize; 3]> {
        let geometry = self.geometry();
        let places = cells.map(geometry.place_of);
        let mut corner = bounding_box(places.clone())[0].map(|least| least - least.rem_euclid(geometry.picture_period));
        if geometry.is_staggered {
            corner[2] -= (corner[1] + corner[2]).rem_euclid(2);
        }
        places.map(|place| subtract(place, corner).map(|number| number as usize)).collect()
    }

    pub fn contains(self, cell: Cell) -> bool {
        (self.geometry().is_cell)(cell)
    }

    /// All rotations and reflections, the identity first and the twists last.
    pub fn motions(self) -> Vec<Motion> {
        (self.geometry().motions)()
    }

    /// A reflection.
    pub fn mirror(self) -> Motion {
        self.motions().into_iter().find(|motion| motion.mirrors).expect("every lattice has mirrors")
    }

    /// The cells that touch this one.
    pub fn neighbors(self, cell: Cell) -> impl Iterator<Item = Cell> {
        let steps = self.geometry().steps.iter().copied().flatten();
        steps.map(move |&step| add(cell, step)).filter(move |&cell| self.contains(cell))
    }

    /// The cell near the origin that a translation of the lattice takes this cell to. Two cells have the same one if
    /// they face the same way.
    pub fn representative(self, mut cell: Cell) -> Cell {
        for (axis, step) in self.geometry().translations.iter().enumerate() {
            let times = cell[axis].div_euclid(step[axis]);
            cell = subtract(cell, step.map(|length| length * times));
        }
        cell
    }

    /// The translation from one cell to another, if they face the same way.
    pub fn shift(self, from: Cell, to: Cell) -> Option<Cell> {
        (self.representative(from) == self.representative(to)).then(|| subtract(to, from))
    }

    /// The images of the cells in the same order, unless a twist takes them off the lattice.
    pub fn images(self, cells: impl Iterator<Item = Cell>, motion: &Motion) -> Option<Vec<Cell>> {
        if !motion.is_twist {
            return Some(cells.map(|cell| add(transform(&motion.matrix, cell), motion.shift)).collect());
        }
        let mut pivot = None;
        let twisted = |cell| {
            let thirds = transform(&motion.matrix, subtract(cell, *pivot.get_or_insert(cell)));
            let image = thirds.map(|number| number / THIRDS);
            (image.map(|number| number * THIRDS) == thirds && self.contains(image)).then_some(image)
        };
        cells.map(twisted).collect()
    }

    /// The shape of the cells after a motion, unless a twist takes them off the lattice.
    pub fn moved(self, cells: &[(Cell, Color)], motion: &Motion) -> Option<Shape> {
        let images = self.images(cells.iter().map(|&(cell, _)| cell), motion)?;
        let mut shape: Shape = images.into_iter().zip(cells).map(|(image, &(_, color))| (image, color)).collect();
        shape.sort_unstable();
        if let Some(&(first, _)) = shape.first() {
            let shift = subtract(self.representative(first), first);
            shape.iter_mut().for_each(|(cell, _)| *cell = add(*cell, shift));
        }
        Some(shape)
    }

    /// Whether the cells are in one piece.
    pub fn is_connected(self, shape: &Shape) -> bool {
        components(shape.iter().map(|&(cell, _)| cell), |cell| self.neighbors(cell)).len() <= 1
    }
}

/// The connected components of some cells.
pub(super) fn components<C: Copy + Ord, N: Iterator<Item = C>>(
    cells: impl Iterator<Item = C>,
    neighbors: impl Fn(C) -> N,
) -> Vec<Vec<C>> {
    let mut left = BTreeSet::new();
    left.extend(cells);
    let mut components = Vec::new();
    while let Some(first) = left.pop_first() {
        let (mut component, mut done) = (vec![first], 0);
        while let Some(&cell) = component.get(done) {
            component.extend(neighbors(cell).filter(|neighbor| left.remove(neighbor)));
            done += 1;
        }
        components.push(component);
    }
    components
}

/// The ways in which a piece may be moved.
#[derive(Clone, Debug)]
pub(super) struct Moves {
    pub lattice: Lattice,
    motions: Vec<Motion>,
}

impl Moves {
    /// Flat pieces are turned over if `flips`. Without `rotations` that only exchanges their left and right. Nothing
    /// turns a solid piece into its mirror image.
    pub fn new(lattice: Lattice, rotations: bool, flips: bool) -> Self {
        let mut motions = lattice.motions();
        motions.retain(|motion| !motion.mirrors || flips && lattice.is_flat());
        if !rotations {
            // A row of a flat picture is the second coordinate of a square, and the first of a hexagon or a triangle.
            let (identity, rows) = (motions[0], usize::from(lattice == Lattice::Square));
            motions
                .retain(|motion| *motion == identity || motion.mirrors && motion.matrix[rows] == identity.matrix[rows]);
        }
        Self { lattice, motions }
    }

    /// The different shapes that the cells can take, ascending.
    pub fn orientations(&self, cells: &[(Cell, Color)]) -> Vec<Shape> {
        let mut shapes: Vec<Shape> =
            self.motions.iter().filter_map(|motion| self.lattice.moved(cells, motion)).collect();
        shapes.sort_unstable();
        shapes.dedup();
        shapes
    }

    /// The least orientation, which is the same for all pieces that can take each other's place.
    pub fn canonical(&self, cells: &[(Cell, Color)]) -> Shape {
        self.motions.iter().filter_map(|motion| self.lattice.moved(cells, motion)).min().unwrap_or_default()
    }
}

/// Turns a flat piece of cubes so that it lies in one layer. Any other piece stays as it is.
pub(super) fn laid_flat(shape: Shape) -> Shape {
    match (0..3).find(|&axis| shape.iter().all(|(cell, _)| cell[axis] == shape[0].0[axis])) {
        Some(axis) => shape.iter().map(|&(cell, color)| (PERMUTATIONS[axis].map(|axis| cell[axis]), color)).collect(),
        None => shape,
    }
}
