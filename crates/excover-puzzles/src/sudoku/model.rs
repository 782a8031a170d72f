//! Sudoku as an exact cover problem.
//!
//! An option puts a digit in a cell. It covers the cell, and the digit in each of the cell's houses: 729 options and
//! 324 items for classic 9x9. Each shape of a constraint adds to that, so that the problem has one solution for each
//! solution of the puzzle.
//!
//! | Shape | Items | Further options |
//! |---|---|---|
//! | Cells that differ | A secondary one for each digit | |
//! | Pair | A secondary one for each digit of the first cell, which the digits it rules out of the second have too | |
//! | Set | One for each digit, and one for itself | One for each set. It covers the digits *outside* the set. |
//! | Sum | One, which each digit covers by an amount | |
//! | Cases | One for itself, and a secondary one for each cell and digit | One for each case. It has the items of the digits that it rules out. |
//! | Automaton | One for each layer, and coloured ones for each state and each cell's digit | One for each edge and digit |

use excover::{Bounds, BuildError, ColorId, ItemId, OptionId, Problem, ProblemBuilder, Use};

use super::constraint::{Edge, Shape};
use super::sets::bits;
use super::{Candidate, Error, Grid, HouseKind, Rules, cell_name};

impl Rules {
    /// The candidates that agree with a puzzle's givens, in order. They are the first options of its problem.
    pub(crate) fn placements<'a>(&'a self, puzzle: &'a Grid) -> impl Iterator<Item = Candidate> + 'a {
        let all = self
            .cells()
            .flat_map(|cell| bits(self.allowed[cell]).map(move |digit| Candidate { cell, digit: digit as u8 + 1 }));
        all.filter(|candidate| [0, candidate.digit].contains(&puzzle.cells()[candidate.cell]))
    }

    /// The exact cover problem of a puzzle, whose solutions are the puzzle's. A given's cell has only its own option.
    ///
    /// Items are named as in `r1c2` for a cell and `b3=7` for 7 in box 3, and stay within Knuth's eight characters.
    ///
    /// ```
    /// # use excover_puzzles::sudoku::{Grid, Rules};
    /// let problem = Rules::classic(9)?.problem(&Grid::empty(9)?)?;
    /// assert_eq!((problem.item_count(), problem.option_count()), (324, 729));
    /// # Ok::<(), excover_puzzles::sudoku::Error>(())
    /// ```
    pub fn problem(&self, puzzle: &Grid) -> Result<Problem, Error> {
        self.check_size(puzzle)?;
        self.build(puzzle).map_err(|error| Error::Rules(error.to_string()))
    }

    fn build(&self, puzzle: &Grid) -> Result<Problem, BuildError> {
        let (size, digits, layout) = (self.size(), self.digits(), &self.layout);
        let (builder, further, colors, counts) = Default::default();
        let (uses, digit_items) = (vec![Vec::new(); size * size * digits], vec![None; size * size]);
        let mut model = Model { builder, digits, uses, further, colors, digit_items, counts };
        for cell in self.cells() {
            let item = model.builder.primary(cell_name(size, cell));
            (0..digits).for_each(|digit| model.join(&[cell], digit, item));
        }
        for (house, cells) in layout.houses.iter().zip(&layout.house_cells) {
            let letter = match house.kind {
                HouseKind::Box | HouseKind::Region => 'b',
                HouseKind::Row => 'r',
                HouseKind::Column => 'c',
                HouseKind::Diagonal => 'd',
                HouseKind::Window => 'w',
                HouseKind::Group => 'j',
                HouseKind::Extra => 'x',
            };
            let number = house.grid.unwrap_or(0) * digits + house.index + 1;
            for digit in 0..digits {
                let item = model.builder.primary(format!("{letter}{number}={}", digit + 1));
                model.join(cells, digit, item);
            }
        }
        self.shapes.iter().try_for_each(|(_, shape)| model.add(shape))?;
        self.chess_pairs.iter().for_each(|pair| model.add_different(pair));

        let Model { mut builder, mut uses, further, .. } = model;
        for Candidate { cell, digit } in self.placements(puzzle) {
            builder.option_with_amounts(std::mem::take(&mut uses[cell * digits + usize::from(digit) - 1]))?;
        }
        further.into_iter().try_for_each(|uses| builder.option(uses).map(drop))?;
        Ok(builder.build())
    }
}

/// The option of each candidate in the problem of the empty grid, and the other way round.
#[derive(Debug)]
pub(crate) struct OptionMap(Vec<Candidate>);

impl OptionMap {
    pub fn new(rules: &Rules, puzzle: &Grid) -> Self {
        Self(rules.placements(puzzle).collect())
    }

    pub fn option(&self, candidate: Candidate) -> Option<OptionId> {
        self.0.binary_search(&candidate).ok().map(OptionId::new)
    }

    /// The grid of a solution of the problem.
    pub fn grid(&self, size: usize, options: &[OptionId]) -> Grid {
        let mut grid = Grid::blank(size);
        options
            .iter()
            .filter_map(|option| self.0.get(option.index()))
            .for_each(|placed| grid.set(placed.cell, placed.digit));
        grid
    }
}

/// A problem that is being built. Digits count from 0 here.
struct Model {
    builder: ProblemBuilder,
    digits: usize,
    /// For each cell and digit, the items of its option with their amounts.
    uses: Vec<Vec<(Use, u32)>>,
    /// The options that place no digit.
    further: Vec<Vec<Use>>,
    /// The colours, which are named by their numbers from 1.
    colors: Vec<ColorId>,
    /// For each cell that an automaton reads, the item whose colour is its digit.
    digit_items: Vec<Option<ItemId>>,
    /// How many names have been made from each letter.
    counts: [usize; 26],
}

impl Model {
    /// The next name with a letter, such as `k1`, `k2` and so on.
    fn name(&mut self, letter: u8) -> String {
        let count = &mut self.counts[usize::from(letter - b'a')];
        *count += 1;
        format!("{}{count}", char::from(letter))
    }

    fn color(&mut self, number: usize) -> ColorId {
        while self.colors.len() <= number {
            self.colors.push(self.builder.color((self.colors.len() + 1).to_string()));
        }
        self.colors[number]
    }

    fn join(&mut self, cells: &[usize], digit: usize, used: impl Into<Use> + Copy) {
        cells.iter().for_each(|&cell| self.uses[cell * self.digits + digit].push((used.into(), 1)));
    }

    fn add(&mut self, shape: &Shape) -> Result<(), BuildError> {
        match shape {
            // The digits that it rules out have no option.
            Shape::Digits { .. } => {}
            Shape::Different(cells) => self.add_different(cells),
            Shape::Pair { cells: [a, b], partners } => {
                let (name, all) = (self.name(b'p'), (1 << self.digits) - 1);
                for (digit, &partners) in partners.iter().enumerate().filter(|&(_, &partners)| partners != all) {
                    let item = self.builder.secondary(format!("{name}={}", digit + 1));
                    self.join(&[*a], digit, item);
                    bits(all & !partners).for_each(|other| self.join(&[*b], other, item));
                }
            }
            Shape::Set { cells, sets } => {
                let (name, all) = (self.name(b'k'), (1 << self.digits) - 1);
                let itself = self.builder.primary(&name);
                let items: Vec<_> =
                    (1..=self.digits).map(|digit| self.builder.primary(format!("{name}={digit}"))).collect();
                items.iter().enumerate().for_each(|(digit, &item)| self.join(cells, digit, item));
                let option = |set: &u32| {
                    [itself].into_iter().chain(bits(all & !set).map(|digit| items[digit])).map(Use::from).collect()
                };
                self.further.extend(sets.iter().map(option));
            }
            Shape::Sum { terms, total } => self.add_sum(terms, *total)?,
            Shape::Cases { cells, cases } => self.add_cases(cells, cases),
            Shape::Automaton { cells, layers } => self.add_automaton(cells, layers),
        }
        Ok(())
    }

    fn add_different(&mut self, cells: &[usize]) {
        let name = self.name(b'm');
        for digit in 0..self.digits {
            let item = self.builder.secondary(format!("{name}={}", digit + 1));
            self.join(cells, digit, item);
        }
    }

    /// Amounts can't be negative, so each digit counts by how far it puts its term above the least that the term can be.
    fn add_sum(&mut self, terms: &[(usize, i32)], total: i32) -> Result<(), BuildError> {
        let (name, highest) = (self.name(b's'), self.digits as i32);
        let least = |factor: i32| factor.min(factor * highest);
        let Ok(rest) = u32::try_from(total - terms.iter().map(|&(_, factor)| least(factor)).sum::<i32>()) else {
            // No option covers this item, as no digits make the sum.
            self.builder.primary(name);
            return Ok(());
        };
        // An item can't be covered exactly 0 times, so an option that every solution has adds 1.
        let item = self.builder.bounded(&name, Bounds::exactly(rest + 1))?;
        let base = self.builder.primary(format!("{name}+"));
        self.further.push(vec![base.into(), item.into()]);
        for &(cell, factor) in terms {
            for digit in 0..self.digits {
                let amount = (factor * (digit as i32 + 1) - least(factor)) as u32;
                self.uses[cell * self.digits + digit].extend((amount > 0).then_some((item.into(), amount)));
            }
        }
        Ok(())
    }

    fn add_cases(&mut self, cells: &[usize], cases: &[u32]) {
        let (name, digits, mut items) = (self.name(b'e'), self.digits, Vec::new());
        let itself = self.builder.primary(&name);
        for (&cell, digit) in cells.iter().flat_map(|cell| (0..digits).map(move |digit| (cell, digit))) {
            let item = self.builder.secondary(format!("{name}.{}", items.len() + 1));
            self.join(&[cell], digit, item);
            items.push(item);
        }
        for case in cases.chunks(cells.len()) {
            let ruled_out = (0..items.len()).filter(|index| case[index / digits] >> (index % digits) & 1 == 0);
            self.further.push([itself].into_iter().chain(ruled_out.map(|index| items[index])).map(Use::from).collect());
        }
    }

    /// The item whose colour is the digit of a cell.
    fn digit_item(&mut self, cell: usize) -> ItemId {
        if let Some(item) = self.digit_items[cell] {
            return item;
        }
        let item = self.builder.secondary(format!("v{}", cell + 1));
        for digit in 0..self.digits {
            let color = self.color(digit);
            self.join(&[cell], digit, (item, color));
        }
        *self.digit_items[cell].insert(item)
    }

    fn add_automaton(&mut self, cells: &[usize], layers: &[Vec<Edge>]) {
        let (name, mut state_before) = (self.name(b'a'), None);
        for (place, (&cell, edges)) in (1..).zip(cells.iter().zip(layers)) {
            let (layer, digit_item) = (self.builder.primary(format!("{name}.{place}")), self.digit_item(cell));
            let state_after = (place < cells.len()).then(|| self.builder.secondary(format!("{name}>{place}")));
            for (edge, digit) in edges.iter().flat_map(|edge| bits(edge.digits).map(move |digit| (edge, digit))) {
                let colored =
                    [(Some(digit_item), digit), (state_before, edge.from as usize), (state_after, edge.to as usize)];
                let colored =
                    colored.into_iter().filter_map(|(item, color)| Some(Use::from((item?, self.color(color)))));
                let uses = [layer.into()].into_iter().chain(colored).collect();
                self.further.push(uses);
            }
            state_before = state_after;
        }
    }
}
