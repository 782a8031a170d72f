//! The geometry of the four lattices.
//!
//! A cell has three whole coordinates in all of them. Squares and cubes have layer, row and column. A hexagon or a
//! triangle lies in one strip of each of three directions, and has the numbers of those. They add up to 0, or to 1 for
//! a triangle that points down. So every turn and reflection is a permutation of the coordinates with changes of sign.

pub(super) type Cell = [i32; 3];

/// Cells in ascending order, shifted so that equal shapes are equal lists.
pub(super) type Shape = Vec<Cell>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lattice {
    Square,
    Cubic,
    Hexagonal,
    Triangular,
}

/// A turn or a reflection that maps the lattice to itself.
#[derive(Clone, Copy, Debug)]
pub(super) struct Motion {
    axes: [usize; 3],
    signs: [i32; 3],
    shift: i32,
    /// Whether the motion turns a shape into its mirror image, within the lattice's plane or space.
    pub mirrors: bool,
}

impl Motion {
    pub fn apply(&self, cell: Cell) -> Cell {
        let [a, b, c] = [0, 1, 2].map(|axis| self.signs[axis] * cell[self.axes[axis]]);
        [a + self.shift, b, c]
    }
}

pub(super) fn add(a: Cell, b: Cell) -> Cell {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

/// The even permutations of three axes, then the odd ones.
pub(super) const PERMUTATIONS: [[usize; 3]; 6] = [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 2, 1], [1, 0, 2], [2, 1, 0]];
const AXIS_STEPS: [Cell; 6] = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, -1], [0, -1, 0], [-1, 0, 0]];
const HEXAGON_STEPS: [Cell; 6] = [[0, 1, -1], [0, -1, 1], [1, 0, -1], [-1, 0, 1], [1, -1, 0], [-1, 1, 0]];

impl Lattice {
    pub fn is_orthogonal(self) -> bool {
        matches!(self, Self::Square | Self::Cubic)
    }

    /// The cell at a place of a picture. `odd` says that hexagons, or triangles that point up, are where row and column
    /// add up to an odd number.
    pub fn cell(self, place: [usize; 3], odd: bool) -> Cell {
        let [layer, row, column] = place.map(|number| number as i32);
        if self.is_orthogonal() {
            return [layer, row, column];
        }
        let column = column + i32::from(odd);
        [row, (column - row + 1).div_euclid(2), -(column + row).div_euclid(2)]
    }

    /// All turns and reflections about the origin, the identity first.
    pub fn motions(self) -> Vec<Motion> {
        let mut motions = Vec::new();
        for (index, axes) in PERMUTATIONS.into_iter().enumerate() {
            for negated in 0..8u32 {
                let signs = [0, 1, 2].map(|axis| if negated >> axis & 1 == 1 { -1 } else { 1 });
                let (odd, improper) = (index >= 3, (index >= 3) != (negated.count_ones() % 2 == 1));
                let mirrors = match self {
                    Self::Cubic => improper,
                    // Turning a flat piece over is a rotation in space.
                    Self::Square if axes[0] == 0 && !improper => signs[0] < 0,
                    Self::Hexagonal | Self::Triangular if matches!(negated, 0 | 7) => odd,
                    _ => continue,
                };
                let shift = i32::from(self == Self::Triangular && negated == 7);
                motions.push(Motion { axes, signs, shift, mirrors });
            }
        }
        motions
    }

    /// The cells that share an edge, or a face, with this one.
    pub fn neighbors(self, cell: Cell) -> impl Iterator<Item = Cell> {
        let steps = match self {
            Self::Square => &AXIS_STEPS[1..5],
            Self::Cubic => &AXIS_STEPS,
            Self::Hexagonal => &HEXAGON_STEPS,
            Self::Triangular if cell.iter().sum::<i32>() == 0 => &AXIS_STEPS[..3],
            Self::Triangular => &AXIS_STEPS[3..],
        };
        steps.iter().map(move |&step| add(cell, step))
    }

    /// Whether a cell is black, in a colouring where neighbours differ. Hexagons have no such colouring.
    pub fn is_black(self, cell: Cell) -> Option<bool> {
        (self != Self::Hexagonal).then(|| cell.iter().sum::<i32>() % 2 == 0)
    }

    /// The shift from one cell to another, unless one is a triangle that points up and the other down.
    pub fn shift(self, from: Cell, to: Cell) -> Option<Cell> {
        let shift = add(to, from.map(|number| -number));
        (self.is_orthogonal() || shift.iter().sum::<i32>() == 0).then_some(shift)
    }

    /// The shape of the cells after a motion.
    pub fn moved(self, cells: &[Cell], motion: &Motion) -> Shape {
        let mut shape: Shape = cells.iter().map(|&cell| motion.apply(cell)).collect();
        shape.sort_unstable();
        if let Some(&[a, b, c]) = shape.first() {
            let shift = [-a, -b, if self.is_orthogonal() { -c } else { a + b }];
            shape.iter_mut().for_each(|cell| *cell = add(*cell, shift));
        }
        shape
    }

    /// The connected components of the cells.
    pub fn components(self, cells: &[Cell]) -> Vec<Vec<Cell>> {
        let mut left = std::collections::BTreeSet::<Cell>::new();
        left.extend(cells);
        let mut components = Vec::new();
        while let Some(first) = left.pop_first() {
            let (mut component, mut done) = (vec![first], 0);
            while let Some(&cell) = component.get(done) {
                component.extend(self.neighbors(cell).filter(|neighbor| left.remove(neighbor)));
                done += 1;
            }
            components.push(component);
        }
        components
    }
}

/// The ways in which a piece may be moved.
#[derive(Clone, Debug)]
pub(super) struct Moves {
    pub lattice: Lattice,
    motions: Vec<Motion>,
}

impl Moves {
    /// Flat pieces are turned over if `flips`. Nothing turns a solid one into its mirror image.
    pub fn new(lattice: Lattice, flips: bool) -> Self {
        let mut motions = lattice.motions();
        motions.retain(|motion| !motion.mirrors || flips && lattice != Lattice::Cubic);
        Self { lattice, motions }
    }

    /// The different shapes that the cells can take, ascending.
    pub fn orientations(&self, cells: &[Cell]) -> Vec<Shape> {
        let mut shapes: Vec<Shape> = self.motions.iter().map(|motion| self.lattice.moved(cells, motion)).collect();
        shapes.sort_unstable();
        shapes.dedup();
        shapes
    }

    /// The least orientation, which is the same for all pieces that can take each other's place.
    pub fn canonical(&self, cells: &[Cell]) -> Shape {
        self.motions.iter().map(|motion| self.lattice.moved(cells, motion)).min().unwrap_or_default()
    }
}

/// Turns a flat piece of cubes so that it lies in one layer. Any other piece stays as it is.
pub(super) fn laid_flat(cells: Vec<Cell>) -> Vec<Cell> {
    match (0..3).find(|&axis| cells.iter().all(|cell| cell[axis] == cells[0][axis])) {
        Some(axis) => cells.iter().map(|cell| PERMUTATIONS[axis].map(|axis| cell[axis])).collect(),
        None => cells,
    }
}
