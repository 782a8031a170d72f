//! The least equivalent of a classic puzzle.
//!
//! Puzzles are equivalent if one becomes the other by renaming digits, reordering bands, stacks, the rows of a band or
//! the columns of a stack, and transposing where boxes are square. The least is found row by row, keeping every
//! arrangement that ties so far. Columns that have shown only blanks stay unordered until a row tells them apart.

use std::collections::HashSet;

use super::{BoxShape, Candidate, Error, Grid, House, HouseKind, Rules};

/// The largest size that has a canonical form.
const LARGEST: usize = 9;

/// How a grid is rearranged, in part or in full.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrangement {
    transposed: bool,
    /// The source of each row and of each column.
    rows: [u8; LARGEST],
    columns: [u8; LARGEST],
    /// The new name of each digit, or 0 while it has none.
    names: [u8; LARGEST + 1],
    named: u8,
    used_rows: u16,
    /// Bit `c` is set if column `c` may still swap with the next one.
    tied: u16,
}

/// The search for the least row that can come at one level, and for the arrangements that give it.
struct LeastRowSearch<'a> {
    size: usize,
    shape: BoxShape,
    /// The least row found at this level, four bits to a cell.
    least: u64,
    kept: &'a mut Vec<Arrangement>,
}

impl LeastRowSearch<'_> {
    /// Orders the columns from `column` on so that `row` becomes as small as it can. `prefix` has the cells before that
    /// column.
    fn extend(&mut self, mut state: Arrangement, row: &[u8], mut column: usize, mut prefix: u64) {
        while column < self.size {
            let end = column + 1 + (state.tied >> column).trailing_ones() as usize;
            let digit_at = |state: &Arrangement, place: usize| usize::from(row[usize::from(state.columns[place])]);
            let key = |state: &Arrangement, place: usize| match digit_at(state, place) {
                0 => 0,
                digit if state.names[digit] == 0 => state.named + 1,
                digit => state.names[digit],
            };
            let least = (column..end).map(|place| key(&state, place)).min().unwrap_or(0);
            prefix = prefix << 4 | u64::from(least);
            if prefix > self.least >> (4 * (self.size - 1 - column)) {
                return;
            }
            let ties =
                (column..end).filter(|&place| key(&state, place) == least).fold(0u16, |set, place| set | 1 << place);
            let pick = move |mut state: Arrangement, place: usize| {
                state.columns.swap(column, place);
                let digit = digit_at(&state, column);
                if digit != 0 || ties.count_ones() == 1 {
                    state.tied &= !(1 << column);
                }
                if least > state.named {
                    state.names[digit] = least;
                    state.named = least;
                }
                state
            };
            if least != 0 {
                // Which of several new digits comes first decides their names, so each is tried.
                for place in super::sets::bits(ties & (ties - 1)) {
                    self.extend(pick(state, place), row, column + 1, prefix);
                }
            }
            state = pick(state, ties.trailing_zeros() as usize);
            column += 1;
        }
        if prefix < self.least {
            self.least = prefix;
            self.kept.clear();
        }
        if prefix == self.least {
            self.kept.push(state);
        }
    }

    /// Tries every row of `cells` that may come at `level`.
    fn next_row(&mut self, state: Arrangement, cells: &[u8], level: usize) {
        let (size, height) = (self.size, self.shape.height);
        let choices = if level.is_multiple_of(height) {
            0..size
        } else {
            let band = usize::from(state.rows[level - 1]) / height * height;
            band..band + height
        };
        let line = |row: usize| &cells[row * size..][..size];
        let free = |row: &usize| state.used_rows >> row & 1 == 0;
        for row in choices.filter(free) {
            if (row / height * height..row).filter(free).any(|earlier| line(earlier) == line(row)) {
                continue;
            }
            let mut state = state;
            state.rows[level] = row as u8;
            state.used_rows |= 1 << row;
            self.extend(state, line(row), 0, 0);
        }
    }
}

/// One arrangement for each order of the stacks, upright and transposed.
fn starts(size: usize, shape: BoxShape) -> Vec<Arrangement> {
    let mut orders = vec![Vec::new()];
    for stack in 0..shape.height {
        let inserted = |order: &Vec<usize>, place: usize| [&order[..place], &[stack], &order[place..]].concat();
        orders = orders.iter().flat_map(|order| (0..=stack).map(move |place| inserted(order, place))).collect();
    }
    let tied = (0..size).filter(|column| (column + 1) % shape.width != 0).fold(0, |set, column| set | 1 << column);
    let mut starts = Vec::new();
    for transposed in [false, true].into_iter().take(if shape.height == shape.width { 2 } else { 1 }) {
        for order in &orders {
            let mut columns = [0; LARGEST];
            for (place, column) in columns.iter_mut().enumerate().take(size) {
                *column = (order[place / shape.width] * shape.width + place % shape.width) as u8;
            }
            let (rows, names) = ([0; LARGEST], [0; LARGEST + 1]);
            starts.push(Arrangement { transposed, rows, columns, names, named: 0, used_rows: 0, tied });
        }
    }
    starts
}

impl Arrangement {
    /// The arrangement that turns a grid into its least equivalent, if the rules have a canonical form.
    pub fn least(rules: &Rules, grid: &Grid) -> Option<Self> {
        let size = rules.size();
        let shape = rules.boxes().filter(|_| size <= LARGEST && rules.is_classic())?;
        let mut transposed = [0; LARGEST * LARGEST];
        (0..size * size).for_each(|cell| transposed[cell] = grid.cells()[cell % size * size + cell / size]);
        let (mut states, mut kept) = (starts(size, shape), Vec::new());
        for level in 0..size {
            let mut search = LeastRowSearch { size, shape, least: u64::MAX, kept: &mut kept };
            for state in states.drain(..) {
                search.next_row(state, if state.transposed { &transposed } else { grid.cells() }, level);
            }
            std::mem::swap(&mut states, &mut kept);
        }
        let mut state = states[0];
        for name in state.names[1..=size].iter_mut().filter(|name| **name == 0) {
            state.named += 1;
            *name = state.named;
        }
        Some(state)
    }

    /// Where a cell of the rearranged grid comes from.
    pub fn source_cell(&self, size: usize, cell: usize) -> usize {
        let (row, column) = (usize::from(self.rows[cell / size]), usize::from(self.columns[cell % size]));
        if self.transposed { column * size + row } else { row * size + column }
    }

    /// Where a candidate of the rearranged grid comes from.
    pub fn source_candidate(&self, size: usize, candidate: Candidate) -> Candidate {
        let digit = self.names.iter().position(|&name| name == candidate.digit).unwrap_or(0);
        Candidate { cell: self.source_cell(size, candidate.cell), digit: digit as u8 }
    }

    /// Where a house of the rearranged grid comes from.
    pub fn source_house(&self, rules: &Rules, house: House) -> House {
        let size = rules.size();
        let cell = self.source_cell(size, rules.cells_of(house)[0]);
        match (house.kind, self.transposed) {
            (HouseKind::Row, false) | (HouseKind::Column, true) => House::new(HouseKind::Row, cell / size),
            (HouseKind::Row, true) | (HouseKind::Column, false) => House::new(HouseKind::Column, cell % size),
            _ => House::new(HouseKind::Box, rules.region_of(cell).unwrap_or(0)),
        }
    }

    pub fn apply(&self, grid: &Grid) -> Grid {
        let mut result = grid.clone();
        for (cell, digit) in result.cells_mut().iter_mut().enumerate() {
            *digit = self.names[usize::from(grid.cells()[self.source_cell(grid.size(), cell)])];
        }
        result
    }
}

/// The least equivalent of a classic puzzle up to 9x9, comparing cells row by row with blanks lowest.
///
/// ```
/// # use excover_puzzles::sudoku::{Rules, canonical};
/// let least = canonical(&Rules::classic(4)?, &"34..............".parse()?)?;
/// assert_eq!(least.to_string(), "..............12");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn canonical(rules: &Rules, puzzle: &Grid) -> Result<Grid, Error> {
    rules.check_size(puzzle)?;
    Ok(Arrangement::least(rules, puzzle).ok_or(Error::NoCanonicalForm)?.apply(puzzle))
}

/// A set of grids that keeps each in a few dozen bytes.
#[derive(Clone, Debug, Default)]
pub struct GridSet {
    small: HashSet<[u8; 41]>,
    large: HashSet<Box<[u8]>>,
}

impl GridSet {
    /// Adds a grid, and says whether it is new. To drop equivalent puzzles, add their [`canonical`] forms.
    pub fn insert(&mut self, grid: &Grid) -> bool {
        if grid.size() > LARGEST {
            self.large.insert(grid.cells().into())
        } else {
            self.small.insert(Self::packed(grid))
        }
    }

    /// Whether it has a grid.
    pub fn contains(&self, grid: &Grid) -> bool {
        if grid.size() > LARGEST { self.large.contains(grid.cells()) } else { self.small.contains(&Self::packed(grid)) }
    }

    fn packed(grid: &Grid) -> [u8; 41] {
        let mut packed = [0; 41];
        for (cell, digit) in grid.cells().iter().enumerate() {
            packed[cell / 2] |= digit << (cell % 2 * 4);
        }
        packed[40] |= (grid.size() as u8) << 4;
        packed
    }
}
