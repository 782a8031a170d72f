//! The rules for grids of one size: which cells hold every digit, and which must differ.

use std::fmt;

use serde::Serialize;

use super::sets::CellSet;
use super::{Alphabet, BoxShape, Cage, Error, Grid, MAX_SIZE, MIN_SIZE, Variant, cell_name};

/// A set of cells that holds every digit once. Each kind is numbered from 0, top to bottom and left to right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(tag = "kind", content = "index", rename_all = "lowercase")]
pub enum House {
    /// A box.
    Box(usize),
    /// A jigsaw region.
    Region(usize),
    /// A row.
    Row(usize),
    /// A column.
    Column(usize),
    /// The diagonal from the top left (0) or from the top right (1).
    Diagonal(usize),
    /// A window of windoku.
    Window(usize),
}

impl House {
    /// Whether it is a compact shape rather than a line.
    pub(crate) fn is_block(self) -> bool {
        matches!(self, Self::Box(_) | Self::Region(_) | Self::Window(_))
    }

    pub(crate) fn same_kind(self, other: Self) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other)
    }
}

impl fmt::Display for House {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Box(index) => write!(f, "box {}", index + 1),
            Self::Region(index) => write!(f, "region {}", index + 1),
            Self::Row(index) => write!(f, "row {}", index + 1),
            Self::Column(index) => write!(f, "column {}", index + 1),
            Self::Diagonal(0) => f.write_str("the falling diagonal"),
            Self::Diagonal(_) => f.write_str("the rising diagonal"),
            Self::Window(index) => write!(f, "window {}", index + 1),
        }
    }
}

/// Givens that break a rule as they stand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clash {
    /// Two cells that must differ hold the same digit.
    Repeat {
        /// The two cells, in order.
        cells: [usize; 2],
        /// The digit in both.
        digit: u8,
    },
    /// The givens in a cage pass its sum, or fill it and miss the sum.
    Sum {
        /// The index of the cage.
        cage: usize,
        /// What its givens add up to.
        total: usize,
    },
}

impl Clash {
    /// The clash in words, with the names of its cells.
    pub fn explain(&self, rules: &Rules, alphabet: Alphabet) -> String {
        match *self {
            Self::Repeat { cells: [a, b], digit } => {
                let shared = rules.houses_of[a].iter().rev().find(|&&(house, _)| rules.house_sets[house].contains(b));
                let steps = (a / rules.size).abs_diff(b / rules.size) + (a % rules.size).abs_diff(b % rules.size);
                let place = match shared {
                    Some(&(house, _)) => format!("in {}", rules.houses[house]),
                    None if rules.cages().iter().any(|cage| cage.cells.contains(&a) && cage.cells.contains(&b)) => {
                        "in one cage".into()
                    }
                    None if steps == 3 => "a knight's move apart".into(),
                    None => "a king's move apart".into(),
                };
                let (a, b) = (cell_name(rules.size, a), cell_name(rules.size, b));
                format!("{a} and {b} both hold {}, {place}", alphabet.symbol(digit))
            }
            Self::Sum { cage, total } => {
                let Cage { sum, cells } = &rules.cages()[cage];
                let names: Vec<_> = cells.iter().map(|&cell| cell_name(rules.size, cell)).collect();
                format!("the givens in the cage {} add up to {total}, but its sum is {sum}", names.join(" "))
            }
        }
    }
}

/// A [`Variant`] at one size, checked and ready for use.
#[derive(Clone, Debug)]
pub struct Rules {
    size: usize,
    variant: Variant,
    boxes: Option<BoxShape>,
    /// Boxes or regions, then rows, columns, diagonals and windows.
    houses: Vec<House>,
    pub(crate) house_cells: Vec<Vec<usize>>,
    pub(crate) house_sets: Vec<CellSet>,
    /// For each cell, its houses and its place in each. The box or region comes first.
    pub(crate) houses_of: Vec<Vec<(usize, usize)>>,
    /// The pairs of cells that differ by a chess move alone, sharing no house.
    pub(crate) chess_pairs: Vec<[usize; 2]>,
    pub(crate) peer_lists: Vec<Vec<usize>>,
    pub(crate) peer_sets: Vec<CellSet>,
}

impl Variant {
    /// The rules for grids of one size.
    pub fn rules(&self, size: usize) -> Result<Rules, Error> {
        if !(MIN_SIZE..=MAX_SIZE).contains(&size) {
            return Err(Error::Size(size));
        }
        if let Some(rules) = self.fixed_size().filter(|&fixed| fixed != size) {
            return Err(Error::WrongSize { grid: size, rules });
        }
        check_cages(&self.cages, size)?;
        let boxes = box_shape(self, size)?;
        let (houses, house_cells): (Vec<_>, Vec<_>) = list_houses(self, size, boxes)?.into_iter().unzip();
        let house_sets: Vec<CellSet> = house_cells.iter().map(|cells| cells.iter().copied().collect()).collect();

        let mut houses_of = vec![Vec::new(); size * size];
        let mut peer_sets = vec![CellSet::default(); size * size];
        for (house, cells) in house_cells.iter().enumerate() {
            for (place, &cell) in cells.iter().enumerate() {
                houses_of[cell].push((house, place));
                peer_sets[cell] = peer_sets[cell] | house_sets[house];
            }
        }
        let chess_pairs: Vec<_> = chess_moves(self, size).filter(|&[a, b]| !peer_sets[a].contains(b)).collect();
        let groups = chess_pairs.iter().map(|pair| &pair[..]).chain(self.cages.iter().map(|cage| &cage.cells[..]));
        for group in groups {
            for &cell in group {
                group.iter().for_each(|&other| peer_sets[cell].insert(other));
            }
        }
        peer_sets.iter_mut().enumerate().for_each(|(cell, peers)| peers.remove(cell));
        let peer_lists = peer_sets.iter().map(|peers| peers.iter().collect()).collect();
        let variant = self.clone();
        Ok(Rules {
            size,
            variant,
            boxes,
            houses,
            house_cells,
            house_sets,
            houses_of,
            chess_pairs,
            peer_lists,
            peer_sets,
        })
    }
}

impl Rules {
    /// Classic Sudoku with [the usual boxes](BoxShape::usual).
    pub fn classic(size: usize) -> Result<Self, Error> {
        Variant::default().rules(size)
    }

    /// The number of rows, of columns and of digits.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The variant that these rules come from.
    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    /// The shape of the boxes, unless there are jigsaw regions.
    pub fn boxes(&self) -> Option<BoxShape> {
        self.boxes
    }

    /// The same rules with the boxes turned on their side, if no shape was chosen and the usual one is not square.
    /// Puzzles such as 6x6 are published both ways, and their text doesn't say which.
    pub fn with_turned_boxes(&self) -> Option<Self> {
        let BoxShape { height, width } = self.boxes.filter(|_| self.variant.boxes.is_none())?;
        if height == width {
            return None;
        }
        Variant { boxes: Some(BoxShape { height: width, width: height }), ..self.variant.clone() }.rules(self.size).ok()
    }

    /// The killer cages.
    pub fn cages(&self) -> &[Cage] {
        &self.variant.cages
    }

    /// Whether there are rows, columns and boxes, and no other rule.
    pub fn is_classic(&self) -> bool {
        self.boxes.is_some() && self.houses.len() == 3 * self.size && self.has_houses_only()
    }

    pub(crate) fn has_houses_only(&self) -> bool {
        self.chess_pairs.is_empty() && self.cages().is_empty()
    }

    /// Every house.
    pub fn houses(&self) -> &[House] {
        &self.houses
    }

    /// The cells of a house, or none if these rules have no such house.
    pub fn cells_of(&self, house: House) -> &[usize] {
        self.houses.iter().position(|&other| other == house).map_or(&[], |index| &self.house_cells[index])
    }

    /// The index of the box or jigsaw region of a cell.
    pub fn region_of(&self, cell: usize) -> usize {
        self.houses_of[cell][0].0
    }

    /// The cells that must differ from a cell, ascending.
    pub fn peers(&self, cell: usize) -> &[usize] {
        &self.peer_lists[cell]
    }

    pub(crate) fn sees(&self, a: usize, b: usize) -> bool {
        self.peer_sets[a].contains(b)
    }

    /// The cells that must differ from all of `cells`.
    pub(crate) fn common_peers(&self, cells: impl IntoIterator<Item = usize>) -> CellSet {
        cells.into_iter().fold(CellSet::EVERY, |common, cell| common & self.peer_sets[cell])
    }

    pub(crate) fn check_size(&self, grid: &Grid) -> Result<(), Error> {
        if grid.size() == self.size { Ok(()) } else { Err(Error::WrongSize { grid: grid.size(), rules: self.size }) }
    }

    /// Every way in which the digits of a grid break a rule as they stand.
    pub fn clashes(&self, grid: &Grid) -> Result<Vec<Clash>, Error> {
        self.check_size(grid)?;
        let digits = grid.cells();
        let mut clashes = Vec::new();
        for given in grid.givens() {
            let twins = self.peers(given.cell).iter().filter(|&&peer| peer > given.cell && digits[peer] == given.digit);
            clashes.extend(twins.map(|&peer| Clash::Repeat { cells: [given.cell, peer], digit: given.digit }));
        }
        for (index, cage) in self.cages().iter().enumerate() {
            let total = cage.cells.iter().map(|&cell| usize::from(digits[cell])).sum();
            if total > cage.sum || (total < cage.sum && cage.cells.iter().all(|&cell| digits[cell] != 0)) {
                clashes.push(Clash::Sum { cage: index, total });
            }
        }
        Ok(clashes)
    }

    /// The pencil marks of a grid: for each blank, bit `d - 1` is set if no peer holds digit `d`. A digit's cell has 0.
    pub fn pencil_marks(&self, grid: &Grid) -> Result<Vec<u32>, Error> {
        self.check_size(grid)?;
        let mut marks = vec![(1 << self.size) - 1; self.size * self.size];
        for given in grid.givens() {
            marks[given.cell] = 0;
            self.peers(given.cell).iter().for_each(|&peer| marks[peer] &= !(1 << (given.digit - 1)));
        }
        Ok(marks)
    }
}

fn box_shape(variant: &Variant, size: usize) -> Result<Option<BoxShape>, Error> {
    match (variant.boxes.or(BoxShape::usual(size)), &variant.regions) {
        (_, Some(_)) if variant.boxes.is_some() => Err(Error::Rules("give boxes or regions, not both".into())),
        (_, Some(_)) => Ok(None),
        (Some(shape), None) if shape.height * shape.width == size => Ok(Some(shape)),
        (Some(shape), None) => Err(Error::Rules(format!("boxes of {shape} don't fit a {size}x{size} grid"))),
        (None, None) => Err(Error::Rules(format!("a {size}x{size} grid has no boxes: give it jigsaw regions"))),
    }
}

fn list_houses(variant: &Variant, size: usize, boxes: Option<BoxShape>) -> Result<Vec<(House, Vec<usize>)>, Error> {
    let block = |top: usize, left: usize, shape: BoxShape| -> Vec<usize> {
        (0..size).map(|place| (top + place / shape.width) * size + left + place % shape.width).collect()
    };
    let mut houses: Vec<_> = match boxes {
        Some(shape @ BoxShape { height, width }) => {
            (0..size).map(|i| (House::Box(i), block(i / height * height, i % height * width, shape))).collect()
        }
        None => regions(variant.regions.as_deref().unwrap_or_default(), size)?,
    };
    let line = |first: usize, step: usize| (0..size).map(|place| first + place * step).collect();
    houses.extend((0..size).map(|row| (House::Row(row), line(row * size, 1))));
    houses.extend((0..size).map(|column| (House::Column(column), line(column, size))));
    if variant.diagonal {
        houses.extend([(House::Diagonal(0), line(0, size + 1)), (House::Diagonal(1), line(size - 1, size - 1))]);
    }
    if variant.windoku {
        let shape = boxes.or(BoxShape::usual(size));
        let shape = shape.ok_or_else(|| Error::Rules(format!("a {size}x{size} grid has no room for windows")))?;
        let starts = |side: usize| (1..size - side).step_by(side + 1);
        let corners = starts(shape.height).flat_map(|top| starts(shape.width).map(move |left| (top, left)));
        houses.extend(corners.enumerate().map(|(i, (top, left))| (House::Window(i), block(top, left, shape))));
    }
    Ok(houses)
}

fn regions(labels: &[char], size: usize) -> Result<Vec<(House, Vec<usize>)>, Error> {
    if labels.len() != size * size {
        let (found, wanted) = (labels.len(), size * size);
        return Err(Error::Rules(format!("the regions label {found} cells, but a {size}x{size} grid has {wanted}")));
    }
    let mut regions = Vec::new();
    for (first, label) in labels.iter().enumerate().filter(|&(cell, label)| !labels[..cell].contains(label)) {
        let cells: Vec<_> = (first..labels.len()).filter(|&cell| labels[cell] == *label).collect();
        if cells.len() != size {
            return Err(Error::Rules(format!("region `{label}` has {} cells, and needs {size}", cells.len())));
        }
        regions.push((House::Region(regions.len()), cells));
    }
    Ok(regions)
}

fn chess_moves(variant: &Variant, size: usize) -> impl Iterator<Item = [usize; 2]> {
    let knight: &[(usize, isize)] = if variant.anti_knight { &[(1, -2), (1, 2), (2, -1), (2, 1)] } else { &[] };
    let king: &[(usize, isize)] = if variant.anti_king { &[(1, -1), (1, 1)] } else { &[] };
    (0..size * size).flat_map(move |cell| {
        knight.iter().chain(king).filter_map(move |&(down, right)| {
            let (row, column) = (cell / size + down, (cell % size).checked_add_signed(right)?);
            (row < size && column < size).then_some([cell, row * size + column])
        })
    })
}

fn check_cages(cages: &[Cage], size: usize) -> Result<(), Error> {
    let mut caged = CellSet::default();
    for (index, Cage { sum, cells }) in cages.iter().enumerate() {
        let fault = |why: String| Err(Error::Rules(format!("cage {}: {why}", index + 1)));
        let count = cells.len();
        if !(1..=size).contains(&count) {
            return fault(format!("it has {count} cells, and needs from 1 to {size}"));
        }
        for &cell in cells {
            if cell >= size * size {
                return fault(format!("a {size}x{size} grid has no cell {cell}"));
            } else if caged.contains(cell) {
                return fault(format!("{} is in a cage already", cell_name(size, cell)));
            }
            caged.insert(cell);
        }
        let least = count * (count + 1) / 2;
        let most = least + count * (size - count);
        if !(least..=most).contains(sum) {
            return fault(format!("{count} different digits add up to between {least} and {most}, never {sum}"));
        }
    }
    Ok(())
}

/// Calls `visit` with each set of `count` of the digits in `digits` that adds up to `sum`. Bit `d - 1` is digit `d`.
pub(crate) fn digit_sets(digits: u32, count: usize, sum: usize, chosen: u32, visit: &mut dyn FnMut(u32)) {
    if count == 0 || digits == 0 {
        if count == 0 && sum == 0 {
            visit(chosen);
        }
        return;
    }
    let highest = digits.ilog2() as usize + 1;
    if count > highest || sum < count * (count + 1) / 2 || sum > count * (2 * highest + 1 - count) / 2 {
        return;
    }
    let bit = 1 << (highest - 1);
    if highest <= sum {
        digit_sets(digits ^ bit, count - 1, sum - highest, chosen | bit, visit);
    }
    digit_sets(digits ^ bit, count, sum, chosen, visit);
}
