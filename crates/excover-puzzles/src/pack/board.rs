//! The board: its cells, numbered in reading order.

use excover::Bounds;
use rustc_hash::FxHashMap;

use super::grid::{Cell, Color, Lattice};
use super::labels::{self, Label};
use super::picture::{Picture, PictureMark, Role, is_letter};
use super::{Grid, MAX_CELLS, Spec, SpecError};

/// The most rows of a box of hexagons or triangles. It is a rhombus, whose picture grows with the square of its rows.
const MAX_LEANING_ROWS: usize = 2000;

#[derive(Clone, Debug)]
pub(super) struct PackingBoard {
    pub lattice: Lattice,
    pub cells: Vec<Cell>,
    /// Each cell's layer, row and column in the picture, from 0.
    pub places: Vec<[usize; 3]>,
    /// Whether each cell must be filled.
    pub required: Vec<bool>,
    /// How many of the other cells stay empty, if not every number may.
    pub holes: Option<Bounds>,
    pub colors: Vec<Color>,
    pub neighbors: Vec<Vec<usize>>,
    /// For each axis that wraps round, its length.
    pub periods: [Option<i32>; 3],
    /// The labels, with those of the open cells, which are not among the cells.
    pub labels: Vec<Label>,
    /// Whether hexagons, or triangles that point up, are where row and column add up to an odd number.
    pub odd: bool,
    /// The board's colours that a colour of the pieces may lie on, if that is not just its own.
    matches: FxHashMap<char, String>,
    numbers: FxHashMap<Cell, usize>,
}

impl PackingBoard {
    pub fn new(spec: &Spec, grid: Grid) -> Result<Self, SpecError> {
        let picture = picture(spec, grid)?;
        let colors = picture.colors(spec.colors.as_deref(), grid.lattice(), "board", &["colors"])?;
        let mut labels = labels::of_board(spec, grid, &picture)?;
        let is_all_optional = spec.holes.is_some() && picture.marks.iter().all(|mark| mark.sign != '?');
        for label in &mut labels {
            let cell = picture.marks.partition_point(|mark| mark.place < label.picture_place());
            label.optional = is_all_optional || picture.marks[cell].sign == '?';
            label.color = colors[cell];
        }
        let open: Vec<[usize; 3]> = labels.iter().filter(|label| label.open).map(Label::picture_place).collect();
        let (marks, colors): (Vec<&PictureMark>, Vec<_>) =
            picture.marks.iter().zip(colors).filter(|(mark, _)| open.binary_search(&mark.place).is_err()).unzip();

        let mut periods = [None; 3];
        for &axis in &spec.wrap {
            periods[axis as usize] = Some(picture.sides[axis as usize].max(1) as i32);
        }
        if !spec.wrap.is_empty() && grid != Grid::Square {
            return Err(SpecError::new(&["wrap"], "only a board of squares or cubes can wrap round"));
        }
        if periods[0] == Some(1) {
            return Err(SpecError::new(&["wrap"], "a board of one layer can't wrap round its layers"));
        }
        let flat =
            grid == Grid::Square && periods[0].is_none() && marks.iter().all(|mark| mark.place[0] == marks[0].place[0]);

        let mut required: Vec<bool> = marks.iter().map(|mark| mark.sign != '?').collect();
        if spec.holes.is_some() && !required.contains(&false) {
            required.fill(false);
        }
        let optional = required.iter().filter(|&&required| !required).count() as u32;
        let holes = spec.holes.map(|holes| holes.bounds(&["holes"])).transpose()?;
        let cells: Vec<Cell> = marks.iter().map(|mark| mark.cell).collect();
        let mut board = Self {
            lattice: if flat { Lattice::Square } else { grid.lattice() },
            places: marks.iter().map(|mark| mark.place).collect(),
            required,
            holes: holes.filter(|holes| holes.min > 0 || holes.max < optional),
            colors,
            neighbors: Vec::new(),
            periods,
            labels,
            odd: picture.odd,
            matches: matches(spec, grid.lattice())?,
            numbers: cells.iter().copied().zip(0..).collect(),
            cells,
        };
        let neighbors_of = |&cell| board.lattice.neighbors(cell).filter_map(|cell| board.number(cell)).collect();
        board.neighbors = board.cells.iter().map(neighbors_of).collect();
        Ok(board)
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn wraps(&self) -> bool {
        self.periods != [None; 3]
    }

    /// The number of a cell, which may lie some way round a board that wraps.
    pub fn number(&self, cell: Cell) -> Option<usize> {
        let cell = [0, 1, 2].map(|axis| self.periods[axis].map_or(cell[axis], |period| cell[axis].rem_euclid(period)));
        self.numbers.get(&cell).copied()
    }

    /// Whether a piece's cell of this colour may lie on the cell with this number.
    pub fn accepts(&self, number: usize, color: Color) -> bool {
        color.zip(self.colors[number]).is_none_or(|(piece, board)| self.may_lie_on(piece, board))
    }

    /// Whether a colour of the pieces may lie on a colour of the board.
    pub fn may_lie_on(&self, piece: char, board: char) -> bool {
        self.matches.get(&piece).map_or(piece == board, |allowed| allowed.contains(board))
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
            [_, row, column] if self.lattice.is_flat() => format!("row {row}, column {column}"),
            [layer, row, column] => format!("layer {layer}, row {row}, column {column}"),
        }
    }
}

fn picture(spec: &Spec, grid: Grid) -> Result<Picture, SpecError> {
    let (text, key) = match (&spec.size, &spec.board, &spec.labels) {
        (Some(size), None, _) => return full_box(size, grid),
        (None, Some(board), _) => (board.clone(), "board"),
        (None, None, Some(labels)) if grid == Grid::Square => (labels::board(labels)?, "labels"),
        (Some(_), Some(_), _) => return Err(SpecError::new(&["board"], "give a `box` or a `board`, not both")),
        (None, None, _) => {
            let message = "there is no board: give `box = [6, 10]` or a picture as `board`, above [pieces]";
            return Err(SpecError::new(&[], message));
        }
    };
    let picture = Picture::read(&text, grid.lattice(), Role::Board, &[key])?;
    if picture.marks.len() > MAX_CELLS { Err(too_large(key)) } else { Ok(picture) }
}

fn too_large(key: &str) -> SpecError {
    SpecError::new(&[key], format_args!("a board has at most {MAX_CELLS} cells"))
}

/// The picture of the `box` with these sides.
fn full_box(sides: &[usize], grid: Grid) -> Result<Picture, SpecError> {
    let lattice = grid.lattice();
    let sides = match *sides {
        [rows, columns] => [1, rows, columns],
        [layers, rows, columns] if !lattice.is_flat() => [layers, rows, columns],
        _ => return Err(SpecError::new(&["box"], "a box is [rows, columns], or for a solid [layers, rows, columns]")),
    };
    let (_, cells_of_unit) = lattice.geometry().box_unit;
    if sides.into_iter().fold(cells_of_unit, |cells, side| cells.saturating_mul(side.max(1))) > MAX_CELLS {
        return Err(too_large("box"));
    }
    if lattice.is_staggered() && sides[0] * sides[1] * sides[1] > MAX_LEANING_ROWS * MAX_LEANING_ROWS {
        let message = format_args!(
            "a box of hexagons or triangles has at most {MAX_LEANING_ROWS} rows, and fewer in several layers"
        );
        return Err(SpecError::new(&["box"], message));
    }
    Ok(Picture::full(sides, lattice))
}

fn matches(spec: &Spec, lattice: Lattice) -> Result<FxHashMap<char, String>, SpecError> {
    let entry = |(color, allowed): (&String, &String)| {
        let letter = color.parse().ok().filter(|&letter| is_letter(letter, lattice));
        let is_used = |letter| {
            spec.pieces.values().any(|piece| piece.colors.as_ref().is_some_and(|colors| colors.contains(letter)))
        };
        match letter {
            Some(letter) if !is_used(letter) => {
                Err(SpecError::new(&["matches", color], format_args!("no piece has the colour `{letter}`")))
            }
            Some(letter) if allowed.chars().all(|sign| is_letter(sign, lattice) || " ,".contains(sign)) => {
                Ok((letter, allowed.clone()))
            }
            _ => Err(SpecError::new(
                &["matches", color],
                "a colour is one letter or digit, as in `matches = { r = \"rw\" }`",
            )),
        }
    };
    spec.matches.iter().map(entry).collect()
}

impl Grid {
    pub(super) fn lattice(self) -> Lattice {
        match self {
            Self::Square => Lattice::Cubic,
            Self::Hexagonal => Lattice::Hexagonal,
            Self::Triangular => Lattice::Triangular,
            Self::Prisms => Lattice::Prisms,
            Self::Spheres => Lattice::Spheres,
            Self::Rhombic => Lattice::Rhombic,
            Self::TetraOcta => Lattice::TetraOcta,
        }
    }
}
