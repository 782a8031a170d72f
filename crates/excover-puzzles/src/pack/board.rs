//! The board: its cells, numbered in reading order.

use rustc_hash::FxHashMap;

use super::grid::{Cell, Lattice, Motion, add};
use super::picture::{Picture, Role};
use super::{Date, Grid, MAX_CELLS, Spec, SpecError};

#[derive(Clone, Debug)]
pub(super) struct PackingBoard {
    pub lattice: Lattice,
    pub cells: Vec<Cell>,
    /// Each cell's layer, row and column in the picture, from 0.
    pub places: Vec<[usize; 3]>,
    /// Whether each cell must be filled.
    pub required: Vec<bool>,
    pub neighbors: Vec<Vec<usize>>,
    /// Whether hexagons, or triangles that point up, are where row and column add up to an odd number.
    pub odd: bool,
    numbers: FxHashMap<Cell, usize>,
}

impl PackingBoard {
    pub fn new(spec: &Spec, grid: Grid) -> Result<Self, SpecError> {
        let lattice = grid.lattice();
        let mut picture = match (&spec.size, &spec.board) {
            (Some(size), None) => full_box(size, grid)?,
            (None, Some(board)) => Picture::read(board, lattice, Role::Board, &["board"])?,
            (Some(_), Some(_)) => return Err(SpecError::new(&["board"], "give a `box` or a `board`, not both")),
            (None, None) => {
                let message = "there is no board: give `box = [6, 10]` or a picture as `board`, above [pieces]";
                return Err(SpecError::new(&[], message));
            }
        };
        if picture.marks.len() > MAX_CELLS {
            return Err(too_large("board"));
        }
        if let Some(date) = &spec.date {
            leave_open(&mut picture, grid, date)?;
        }
        let flat = grid == Grid::Square && picture.marks.iter().all(|mark| mark.place[0] == picture.marks[0].place[0]);
        let lattice = if flat { Lattice::Square } else { lattice };
        let cells = picture.cells();
        let numbers: FxHashMap<Cell, usize> = cells.iter().copied().zip(0..).collect();
        let neighbors_of = |&cell| lattice.neighbors(cell).filter_map(|cell| numbers.get(&cell).copied()).collect();
        Ok(Self {
            lattice,
            places: picture.marks.iter().map(|mark| mark.place).collect(),
            required: picture.marks.iter().map(|mark| mark.sign != '?').collect(),
            neighbors: cells.iter().map(neighbors_of).collect(),
            odd: picture.odd,
            cells,
            numbers,
        })
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn number(&self, cell: Cell) -> Option<usize> {
        self.numbers.get(&cell).copied()
    }

    /// The cell at a layer, row and column that count from 1.
    pub fn at(&self, position: [usize; 3]) -> Option<usize> {
        self.places.binary_search(&position.map(|number| number.wrapping_sub(1))).ok()
    }

    /// A cell's layer, row and column, from 1.
    pub fn position(&self, number: usize) -> [usize; 3] {
        self.places[number].map(|number| number + 1)
    }

    /// A cell's place in words.
    pub fn describe(&self, number: usize) -> String {
        match self.position(number) {
            [layer, row, column] if self.lattice == Lattice::Cubic => {
                format!("layer {layer}, row {row}, column {column}")
            }
            [_, row, column] => format!("row {row}, column {column}"),
        }
    }

    /// The image of each cell, if the motion and a shift map `#` cells to `#` cells and `?` cells to `?` cells.
    pub fn permutation(&self, motion: &Motion) -> Option<Vec<usize>> {
        let moved = self.cells.iter().map(|&cell| motion.apply(cell));
        let shift = self.lattice.shift(moved.clone().min()?, *self.cells.iter().min()?)?;
        let image = |(cell, &required)| self.number(add(cell, shift)).filter(|&image| self.required[image] == required);
        moved.zip(&self.required).map(image).collect()
    }
}

fn too_large(key: &str) -> SpecError {
    SpecError::new(&[key], format_args!("a board has at most {MAX_CELLS} cells"))
}

/// The picture of the `box` with these sides.
fn full_box(sides: &[usize], grid: Grid) -> Result<Picture, SpecError> {
    let sides = match *sides {
        [rows, columns] => [1, rows, columns],
        [layers, rows, columns] if grid == Grid::Square => [layers, rows, columns],
        _ => return Err(SpecError::new(&["box"], "a box is [rows, columns], or for cubes [layers, rows, columns]")),
    };
    let per_place = 1 + usize::from(grid == Grid::Triangular);
    if sides.into_iter().fold(per_place, |cells, side| cells.saturating_mul(side.max(1))) > MAX_CELLS {
        return Err(too_large("box"));
    }
    if grid != Grid::Square && sides[1] > MAX_LEANING_ROWS {
        let message = format_args!("a box of hexagons or triangles has at most {MAX_LEANING_ROWS} rows");
        return Err(SpecError::new(&["box"], message));
    }
    Ok(Picture::full(sides, grid.lattice()))
}

/// Takes the cells of a month and a day off a calendar.
fn leave_open(picture: &mut Picture, grid: Grid, date: &str) -> Result<(), SpecError> {
    let date: Date = date.parse().map_err(|error| SpecError::new(&["date"], error))?;
    if grid != Grid::Square {
        return Err(SpecError::new(&["date"], "a `date` goes only with a board of squares"));
    }
    for place in date.places() {
        let Some(index) = picture.marks.iter().position(|mark| mark.place == place) else {
            let [_, row, column] = place.map(|number| number + 1);
            let message = format_args!("the date leaves row {row}, column {column} open: draw that cell on the board");
            return Err(SpecError::new(&["date"], message));
        };
        picture.marks.remove(index);
    }
    Ok(())
}

/// The most rows of a box of hexagons or triangles. It is a rhombus, whose picture grows with the square of its rows.
const MAX_LEANING_ROWS: usize = 2000;

impl Grid {
    pub(super) fn lattice(self) -> Lattice {
        match self {
            Self::Square => Lattice::Cubic,
            Self::Hexagonal => Lattice::Hexagonal,
            Self::Triangular => Lattice::Triangular,
        }
    }
}
