//! Where the cells and the houses of a variant lie.
//!
//! Overlapping grids lie on one square, whose other cells are *gaps*. A gap is in no house, and always holds 0.

use std::fmt;

use serde::Serialize;

use super::sets::CellSet;
use super::{BoxShape, Error, Kind, Variant};

/// The steps, down and to the right, to the cells that share a side with a cell.
pub(crate) const SIDES: [(isize, isize); 4] = [(-1, 0), (0, -1), (1, 0), (0, 1)];

/// What sort of house a house is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum HouseKind {
    /// A box.
    Box,
    /// A jigsaw region.
    Region,
    /// A row.
    Row,
    /// A column.
    Column,
    /// The diagonal from the top left (0) or from the top right (1).
    Diagonal,
    /// A window of windoku.
    Window,
    /// The cells that have the same place in their boxes.
    Group,
    /// An extra region that has a cell for every digit.
    Extra,
}

/// A set of cells that holds every digit once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct House {
    /// The sort of house.
    pub kind: HouseKind,
    /// Its number among those of its kind in its grid: from 0, top to bottom and left to right.
    pub index: usize,
    /// Which of several overlapping grids it belongs to, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grid: Option<usize>,
}

impl House {
    /// A house of a puzzle that has one grid.
    pub fn new(kind: HouseKind, index: usize) -> Self {
        Self { kind, index, grid: None }
    }

    /// Whether it is a compact shape rather than a line.
    pub(crate) fn is_block(self) -> bool {
        matches!(self.kind, HouseKind::Box | HouseKind::Region | HouseKind::Window | HouseKind::Extra)
    }

    pub(crate) fn same_kind(self, other: Self) -> bool {
        self.kind == other.kind
    }
}

impl fmt::Display for House {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = ["box", "region", "row", "column", "", "window", "disjoint group", "extra region"];
        match (self.kind, self.index) {
            (HouseKind::Diagonal, 0) => f.write_str("the falling diagonal")?,
            (HouseKind::Diagonal, _) => f.write_str("the rising diagonal")?,
            (kind, index) => write!(f, "{} {}", names[kind as usize], index + 1)?,
        }
        self.grid.map_or(Ok(()), |grid| write!(f, " of grid {}", grid + 1))
    }
}

/// The cells and houses of a variant at one size.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// The number of rows and of columns, gaps included.
    pub size: usize,
    /// The number of digits, which is that of the cells in a house.
    pub digits: usize,
    pub boxes: Option<BoxShape>,
    /// For each grid its boxes or regions, rows, columns, diagonals, windows and groups. Then the extra regions.
    pub houses: Vec<House>,
    pub house_cells: Vec<Vec<usize>>,
    pub house_sets: Vec<CellSet>,
    /// For each cell, its houses and its place in each.
    pub houses_of: Vec<Vec<(usize, usize)>>,
    /// For each cell, the first house that is its box or region.
    pub regions: Vec<Option<usize>>,
}

impl Layout {
    pub fn new(variant: &Variant, size: usize) -> Result<Self, Error> {
        let corners = variant.corners();
        let digits = if variant.overlaps() { variant.grid_size() } else { size };
        let boxes = box_shape(variant, digits)?;
        let mut listed = Vec::new();
        for (number, &(top, left)) in corners.iter().enumerate() {
            let grid = variant.overlaps().then_some(number);
            if boxes.is_some_and(|shape| top % shape.height != 0 || left % shape.width != 0) {
                let why = format!("grid {} starts within a box, at r{}c{}", number + 1, top + 1, left + 1);
                return Err(Error::Rules(why));
            }
            for (house, mut cells) in houses_of_one_grid(variant, digits, boxes)? {
                cells.iter_mut().for_each(|cell| *cell = (top + *cell / digits) * size + left + *cell % digits);
                listed.push((House { grid, ..house }, cells));
            }
        }
        let (houses_of, regions) = (vec![Vec::new(); size * size], vec![None; size * size]);
        let (houses, house_cells, house_sets) = Default::default();
        let mut layout = Self { size, digits, boxes, houses, house_cells, house_sets, houses_of, regions };
        listed.into_iter().for_each(|(house, cells)| layout.add_house(house, cells));
        Ok(layout)
    }

    /// Makes a house of each extra region that holds every digit. The regions are known to be valid.
    pub fn add_extra_regions(&mut self, variant: &Variant) {
        let regions = variant.constraints.iter().filter(|constraint| constraint.kind == Kind::ExtraRegion);
        for (index, region) in regions.enumerate() {
            if region.cells.len() == self.digits {
                self.add_house(House::new(HouseKind::Extra, index), region.cells.clone());
            }
        }
    }

    fn add_house(&mut self, house: House, cells: Vec<usize>) {
        for (place, &cell) in cells.iter().enumerate() {
            self.houses_of[cell].push((self.houses.len(), place));
            if matches!(house.kind, HouseKind::Box | HouseKind::Region) {
                self.regions[cell].get_or_insert(self.houses.len());
            }
        }
        self.houses.push(house);
        self.house_sets.push(cells.iter().copied().collect());
        self.house_cells.push(cells);
    }

    /// Whether a number is that of a cell, and not of a gap.
    pub fn has_cell(&self, cell: usize) -> bool {
        self.houses_of.get(cell).is_some_and(|houses| !houses.is_empty())
    }

    pub fn cells(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.size * self.size).filter(|&cell| self.has_cell(cell))
    }

    /// The steps down and to the right from one cell to another.
    pub fn offset(&self, from: usize, to: usize) -> (isize, isize) {
        let size = self.size;
        ((to / size) as isize - (from / size) as isize, (to % size) as isize - (from % size) as isize)
    }

    /// The cell so many steps down and to the right, if there is one.
    pub fn neighbor(&self, cell: usize, (down, right): (isize, isize)) -> Option<usize> {
        let size = self.size;
        let (row, column) = ((cell / size).checked_add_signed(down)?, (cell % size).checked_add_signed(right)?);
        Some(row * size + column).filter(|&other| column < size && self.has_cell(other))
    }

    /// The pairs of cells that are one of these moves apart.
    pub fn pairs(&self, moves: &[(isize, isize)]) -> impl Iterator<Item = [usize; 2]> {
        self.cells()
            .flat_map(move |cell| moves.iter().filter_map(move |&step| Some([cell, self.neighbor(cell, step)?])))
    }
}

fn box_shape(variant: &Variant, size: usize) -> Result<Option<BoxShape>, Error> {
    let why = match (variant.boxes.or(BoxShape::usual(size)), &variant.regions) {
        (_, Some(_)) if variant.boxes.is_some() => "give boxes or regions, not both".into(),
        (_, Some(_)) if variant.overlaps() => "overlapping grids have boxes, not regions".into(),
        (_, Some(_)) => return Ok(None),
        (Some(shape), None) if shape.height * shape.width == size => return Ok(Some(shape)),
        (Some(shape), None) => format!("boxes of {shape} don't fit a {size}x{size} grid"),
        (None, None) => format!("a {size}x{size} grid has no boxes: give it jigsaw regions"),
    };
    Err(Error::Rules(why))
}

type Houses = Vec<(House, Vec<usize>)>;

fn houses_of_one_grid(variant: &Variant, size: usize, boxes: Option<BoxShape>) -> Result<Houses, Error> {
    let block = |top: usize, left: usize, shape: BoxShape| -> Vec<usize> {
        (0..size).map(|place| (top + place / shape.width) * size + left + place % shape.width).collect()
    };
    let all_boxes = |shape: BoxShape| -> Vec<_> {
        (0..size).map(|i| block(i / shape.height * shape.height, i % shape.height * shape.width, shape)).collect()
    };
    let line = |first: usize, step: usize| (0..size).map(|place| first + place * step).collect::<Vec<_>>();
    let shape_for = |what: &str| {
        boxes
            .or(BoxShape::usual(size))
            .ok_or_else(|| Error::Rules(format!("a {size}x{size} grid has no room for {what}")))
    };
    let mut houses = Houses::new();
    let mut add = |kind: HouseKind, first: usize, lists: Vec<Vec<usize>>| {
        houses.extend((first..).zip(lists).map(|(index, cells)| (House::new(kind, index), cells)));
    };
    match boxes {
        Some(shape) => add(HouseKind::Box, 0, all_boxes(shape)),
        None => add(HouseKind::Region, 0, regions(variant.regions.as_deref().unwrap_or_default(), size)?),
    }
    add(HouseKind::Row, 0, (0..size).map(|row| line(row * size, 1)).collect());
    add(HouseKind::Column, 0, (0..size).map(|column| line(column, size)).collect());
    if variant.diagonal || variant.falling_diagonal {
        add(HouseKind::Diagonal, 0, vec![line(0, size + 1)]);
    }
    if variant.diagonal || variant.rising_diagonal {
        add(HouseKind::Diagonal, 1, vec![line(size - 1, size - 1)]);
    }
    if variant.windoku {
        let shape = shape_for("windows")?;
        let starts = |side: usize| (1..size - side).step_by(side + 1);
        let corners = starts(shape.height).flat_map(|top| starts(shape.width).map(move |left| (top, left)));
        add(HouseKind::Window, 0, corners.map(|(top, left)| block(top, left, shape)).collect());
    }
    if variant.disjoint_groups {
        let boxes = all_boxes(shape_for("disjoint groups")?);
        add(HouseKind::Group, 0, (0..size).map(|place| boxes.iter().map(|cells| cells[place]).collect()).collect());
    }
    Ok(houses)
}

/// The cells of each region. A dot marks a cell without a region, unless the dots are as many as a region needs.
fn regions(labels: &[char], size: usize) -> Result<Vec<Vec<usize>>, Error> {
    if labels.len() != size * size {
        let (found, wanted) = (labels.len(), size * size);
        return Err(Error::Rules(format!("the regions label {found} cells, but a {size}x{size} grid has {wanted}")));
    }
    let mut regions = Vec::new();
    for (first, label) in labels.iter().enumerate().filter(|&(cell, label)| !labels[..cell].contains(label)) {
        let cells: Vec<_> = (first..labels.len()).filter(|&cell| labels[cell] == *label).collect();
        if cells.len() == size {
            regions.push(cells);
        } else if *label != Variant::NO_REGION {
            return Err(Error::Rules(format!("region `{label}` has {} cells, and needs {size}", cells.len())));
        }
    }
    Ok(regions)
}
