//! The rules for grids of one size: which cells hold every digit, which must differ, and what else they must obey.

use std::sync::OnceLock;

use super::constraint::{self, Shape, Shapes};
use super::house_sums::{self, HouseSum};
use super::layout::Layout;
use super::propagate::Network;
use super::sets::CellSet;
use super::{BoxShape, Constraint, Error, Grid, House, MAX_SIZE, MIN_SIZE, Variant, cell_name};

/// The most constraints in a variant. A 25x25 grid with a dot between all neighbours has 1,200.
const MOST_CONSTRAINTS: usize = 5000;
/// The most numbers that the shapes of a variant may store. A 25x25 killer with cages of ten cells has 3 million.
const MOST_WEIGHT: usize = 20_000_000;

/// A [`Variant`] at one size, checked and ready for use.
#[derive(Clone, Debug)]
pub struct Rules {
    variant: Variant,
    pub(crate) layout: Layout,
    /// The variant's constraints, and then those that its negative rules imply.
    constraints: Vec<Constraint>,
    /// The shapes of the constraints, each with the index of its constraint.
    pub(crate) shapes: Vec<(usize, Shape)>,
    /// For each cell, the digits that its own marks allow. A gap has none.
    pub(crate) allowed: Vec<u32>,
    /// The pairs of cells that differ by a chess move alone, sharing no house.
    pub(crate) chess_pairs: Vec<[usize; 2]>,
    peer_lists: Vec<Vec<usize>>,
    pub(crate) peer_sets: Vec<CellSet>,
    network: OnceLock<Network>,
    house_sums: OnceLock<Vec<HouseSum>>,
}

impl Variant {
    /// The rules for grids of one size. For overlapping grids that is the side of the square that holds them all.
    pub fn rules(&self, size: usize) -> Result<Rules, Error> {
        if self.overlaps() && self.grid_size() >= MIN_SIZE && size > MAX_SIZE {
            return Err(Error::Rules(format!("overlapping grids must fit in {MAX_SIZE} rows and columns, not {size}")));
        }
        let sizes = [size, if self.overlaps() { self.grid_size() } else { size }];
        if let Some(size) = sizes.into_iter().find(|size| !(MIN_SIZE..=MAX_SIZE).contains(size)) {
            return Err(Error::Size(size));
        }
        if let Some(rules) = self.fixed_size().filter(|&fixed| fixed != size) {
            return Err(Error::WrongSize { grid: size, rules });
        }
        let mut layout = Layout::new(self, size)?;
        self.validate(&layout)?;
        layout.add_extra_regions(self);
        let constraints = [&self.constraints[..], &constraint::implied(self, &layout)].concat();
        let shapes = shapes_of(&constraints, &layout)?;

        let mut allowed = vec![0; size * size];
        let mut peer_sets = vec![CellSet::default(); size * size];
        for cell in layout.cells() {
            allowed[cell] = (1 << layout.digits) - 1;
            layout.houses_of[cell]
                .iter()
                .for_each(|&(house, _)| peer_sets[cell] = peer_sets[cell] | layout.house_sets[house]);
        }
        for (_, shape) in &shapes {
            if let Shape::Digits { cell, digits } = *shape {
                allowed[cell] &= digits;
            }
        }
        let knight: &[_] = if self.anti_knight { &[(1, -2), (1, 2), (2, -1), (2, 1)] } else { &[] };
        let king: &[_] = if self.anti_king { &[(1, -1), (1, 1)] } else { &[] };
        let moves = [knight, king].concat();
        let chess_pairs: Vec<_> = layout.pairs(&moves).filter(|&[a, b]| !peer_sets[a].contains(b)).collect();
        let groups =
            chess_pairs.iter().map(|pair| &pair[..]).chain(shapes.iter().map(|(_, shape)| shape.distinct_cells()));
        for group in groups {
            for &cell in group {
                group.iter().for_each(|&other| peer_sets[cell].insert(other));
            }
        }
        peer_sets.iter_mut().enumerate().for_each(|(cell, peers)| peers.remove(cell));
        let peer_lists = peer_sets.iter().map(|peers| peers.iter().collect()).collect();
        let (variant, (network, house_sums)) = (self.clone(), Default::default());
        Ok(Rules {
            variant,
            layout,
            constraints,
            shapes,
            allowed,
            chess_pairs,
            peer_lists,
            peer_sets,
            network,
            house_sums,
        })
    }

    /// Refuses what [`rules`](Self::rules) would refuse for its sense, with less work.
    pub(crate) fn validate_at(&self, size: usize) -> Result<(), Error> {
        self.validate(&Layout::new(self, size)?)
    }

    fn validate(&self, layout: &Layout) -> Result<(), Error> {
        if self.constraints.len() > MOST_CONSTRAINTS {
            return Err(Error::Rules(format!("a puzzle has at most {MOST_CONSTRAINTS} cages, lines and other marks")));
        }
        for (index, constraint) in self.constraints.iter().enumerate() {
            constraint.validate(layout).map_err(|why| {
                let number = self.constraints[..=index].iter().filter(|other| other.kind == constraint.kind).count();
                Error::Rules(format!("{} {number}: {why}", constraint.kind.name()))
            })?;
        }
        Ok(())
    }
}

fn shapes_of(constraints: &[Constraint], layout: &Layout) -> Result<Vec<(usize, Shape)>, Error> {
    let mut shapes = Shapes { layout, digits: layout.digits, others: constraints, made: Vec::new() };
    let (mut all, mut weight) = (Vec::new(), 0);
    for (index, constraint) in constraints.iter().enumerate() {
        (constraint.kind.spec().shapes)(constraint, &mut shapes);
        weight += shapes.made.iter().map(Shape::weight).sum::<usize>();
        if weight > MOST_WEIGHT {
            return Err(Error::Rules("the cages and lines are too many and too long to work with".into()));
        }
        all.extend(shapes.made.drain(..).map(|shape| (index, shape)));
    }
    Ok(all)
}

impl Rules {
    /// Classic Sudoku with [the usual boxes](BoxShape::usual).
    pub fn classic(size: usize) -> Result<Self, Error> {
        Variant::default().rules(size)
    }

    /// The number of rows and of columns. With overlapping grids, the gaps between them count too.
    pub fn size(&self) -> usize {
        self.layout.size
    }

    /// The number of digits. It is the [`size`](Self::size), unless grids overlap.
    pub fn digits(&self) -> usize {
        self.layout.digits
    }

    /// The cells that take a digit: all, but for the gaps between overlapping grids.
    pub fn cells(&self) -> impl Iterator<Item = usize> + Clone {
        self.layout.cells()
    }

    /// The variant that these rules come from.
    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    /// The shape of the boxes, unless there are jigsaw regions.
    pub fn boxes(&self) -> Option<BoxShape> {
        self.layout.boxes
    }

    /// The same rules with the boxes turned on their side, if no shape was chosen and the usual one is not square.
    /// Puzzles such as 6x6 are published both ways, and their text doesn't say which.
    pub fn with_turned_boxes(&self) -> Option<Self> {
        let BoxShape { height, width } = self.boxes().filter(|_| self.variant.boxes.is_none())?;
        if height == width {
            return None;
        }
        Variant { boxes: Some(BoxShape { height: width, width: height }), ..self.variant.clone() }
            .rules(self.size())
            .ok()
    }

    /// The variant's constraints, and then one for each pair of neighbours that a negative rule applies to.
    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }

    /// Whether there are rows, columns and boxes, and no other rule.
    pub fn is_classic(&self) -> bool {
        self.boxes().is_some()
            && self.houses().len() == 3 * self.size()
            && self.digits() == self.size()
            && self.chess_pairs.is_empty()
            && self.constraints.is_empty()
    }

    /// Whether no rule but the houses relates two cells.
    pub(crate) fn has_houses_only(&self) -> bool {
        self.chess_pairs.is_empty() && self.shapes.iter().all(|(_, shape)| matches!(shape, Shape::Digits { .. }))
    }

    /// Whether the rules say only that cells differ, so that renaming the digits of a solution gives a solution.
    pub(crate) fn treats_digits_alike(&self) -> bool {
        self.shapes.iter().all(|(_, shape)| matches!(shape, Shape::Different(_)))
    }

    /// Whether the rules say only that cells differ, and which digits each may have.
    pub(crate) fn is_without_arithmetic(&self) -> bool {
        self.shapes.iter().all(|(_, shape)| matches!(shape, Shape::Different(_) | Shape::Digits { .. }))
    }

    /// Every house.
    pub fn houses(&self) -> &[House] {
        &self.layout.houses
    }

    /// The cells of a house, or none if these rules have no such house.
    pub fn cells_of(&self, house: House) -> &[usize] {
        self.houses().iter().position(|&other| other == house).map_or(&[], |index| &self.layout.house_cells[index])
    }

    /// The index among the [`houses`](Self::houses) of a cell's box or jigsaw region, if it has one.
    pub fn region_of(&self, cell: usize) -> Option<usize> {
        self.layout.regions[cell]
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

    /// The rules as filters on candidates. They are made when they are first needed.
    pub(crate) fn network(&self) -> &Network {
        self.network.get_or_init(|| Network::new(self))
    }

    /// The equations that follow from the totals of houses. They are derived when they are first needed.
    pub(crate) fn house_sums(&self) -> &[HouseSum] {
        self.house_sums.get_or_init(|| house_sums::derive(self))
    }

    /// Refuses a grid of another size, and one with a digit that overlapping grids can't have.
    pub(crate) fn check_size(&self, grid: &Grid) -> Result<(), Error> {
        if grid.size() != self.size() {
            return Err(Error::WrongSize { grid: grid.size(), rules: self.size() });
        }
        if self.digits() == self.size() {
            return Ok(());
        }
        for given in grid.givens() {
            if !self.layout.has_cell(given.cell) {
                let name = cell_name(self.size(), given.cell);
                return Err(Error::Request(format!("{name} holds a digit, but is in none of the grids")));
            } else if usize::from(given.digit) > self.digits() {
                return Err(Error::Digit { digit: given.digit, size: self.digits() });
            }
        }
        Ok(())
    }

    /// The pencil marks of a grid: for each blank, bit `d - 1` is set if no peer holds digit `d` and the cell's own mark,
    /// such as that of an odd cell, allows it. A digit's cell has 0.
    pub fn pencil_marks(&self, grid: &Grid) -> Result<Vec<u32>, Error> {
        self.check_size(grid)?;
        let mut marks = self.allowed.clone();
        for given in grid.givens() {
            marks[given.cell] = 0;
            self.peers(given.cell).iter().for_each(|&peer| marks[peer] &= !(1 << (given.digit - 1)));
        }
        Ok(marks)
    }
}
