//! Pencil marks, seen by cell, by house and by digit. Digits count from 0 here, as bit positions.

use crate::sudoku::sets::{CellSet, bits};
use crate::sudoku::{Candidate, Grid, Rules};

/// The candidates that are left. The three views always agree, and a filled cell is in none of them.
#[derive(Clone)]
pub(super) struct MarkedBoard<'r> {
    pub rules: &'r Rules,
    /// The number of digits, and of places in a house.
    pub size: usize,
    pub grid: Grid,
    /// The digits that each cell may take.
    pub marks: Vec<u32>,
    /// At `house * size + digit`, the places in the house where the digit may go.
    places: Vec<u32>,
    /// The cells where each digit may go.
    pub cells_with: Vec<CellSet>,
}

pub(super) fn candidate(cell: usize, digit: usize) -> Candidate {
    Candidate { cell, digit: digit as u8 + 1 }
}

/// The cell of a candidate, and its digit from 0.
pub(super) fn cell_and_digit(candidate: Candidate) -> (usize, usize) {
    (candidate.cell, usize::from(candidate.digit) - 1)
}

impl<'r> MarkedBoard<'r> {
    pub fn new(rules: &'r Rules, grid: Grid, marks: &[u32]) -> Self {
        let size = rules.digits();
        let (places, cells_with) = (vec![0; rules.houses().len() * size], vec![CellSet::default(); size]);
        let mut board = Self { rules, size, grid, marks: vec![0; marks.len()], places, cells_with };
        for (cell, &digits) in marks.iter().enumerate() {
            bits(digits).for_each(|digit| board.restore(cell, digit));
        }
        board
    }

    pub fn houses(&self) -> std::ops::Range<usize> {
        0..self.rules.layout.house_cells.len()
    }

    pub fn has(&self, cell: usize, digit: usize) -> bool {
        self.marks[cell] >> digit & 1 != 0
    }

    pub fn places(&self, house: usize, digit: usize) -> u32 {
        self.places[house * self.size + digit]
    }

    /// The places of every digit in a house.
    pub fn places_in(&self, house: usize) -> &[u32] {
        &self.places[house * self.size..][..self.size]
    }

    /// The places in a house that are not filled.
    pub fn blanks(&self, house: usize) -> u32 {
        self.places_in(house).iter().fold(0, |blanks, places| blanks | places)
    }

    /// The candidates of each place in a house.
    pub fn marks_in(&self, house: usize) -> [u32; 32] {
        let mut marks = [0; 32];
        marks
            .iter_mut()
            .zip(&self.rules.layout.house_cells[house])
            .for_each(|(marks, &cell)| *marks = self.marks[cell]);
        marks
    }

    /// The cells at some places of a house.
    pub fn cells(&self, house: usize, places: u32) -> impl Iterator<Item = usize> + Clone + use<'r> {
        let cells = &self.rules.layout.house_cells[house];
        bits(places).map(move |place| cells[place])
    }

    /// The cells of a house where a digit may go.
    pub fn cells_for(&self, house: usize, digit: usize) -> impl Iterator<Item = usize> + Clone + use<'r> {
        self.cells(house, self.places(house, digit))
    }

    /// The cells that are not filled.
    pub fn blank_cells(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.marks.len()).filter(|&cell| self.marks[cell] != 0)
    }

    /// The cells with exactly so many candidates.
    pub fn cells_counting(&self, candidates: u32) -> Vec<usize> {
        (0..self.marks.len()).filter(|&cell| self.marks[cell].count_ones() == candidates).collect()
    }

    /// The candidates that some cells have among some digits.
    pub fn candidates(&self, cells: impl IntoIterator<Item = usize>, digits: u32) -> Vec<Candidate> {
        let of_cell = |cell: usize| bits(self.marks[cell] & digits).map(move |digit| candidate(cell, digit));
        cells.into_iter().flat_map(of_cell).collect()
    }

    /// The candidates for a digit that see all of some cells.
    pub fn seeing(&self, cells: impl IntoIterator<Item = usize>, digit: usize) -> Vec<Candidate> {
        let seen = self.rules.common_peers(cells) & self.cells_with[digit];
        if seen.is_empty() { Vec::new() } else { seen.iter().map(|cell| candidate(cell, digit)).collect() }
    }

    pub fn remove(&mut self, cell: usize, digit: usize) {
        self.marks[cell] &= !(1 << digit);
        self.cells_with[digit].remove(cell);
        for &(house, place) in &self.rules.layout.houses_of[cell] {
            self.places[house * self.size + digit] &= !(1 << place);
        }
    }

    pub fn restore(&mut self, cell: usize, digit: usize) {
        self.marks[cell] |= 1 << digit;
        self.cells_with[digit].insert(cell);
        for &(house, place) in &self.rules.layout.houses_of[cell] {
            self.places[house * self.size + digit] |= 1 << place;
        }
    }

    pub fn place(&mut self, cell: usize, digit: usize) {
        self.grid.set(cell, digit as u8 + 1);
        bits(self.marks[cell]).for_each(|other| self.remove(cell, other));
        for &peer in self.rules.peers(cell) {
            if self.has(peer, digit) {
                self.remove(peer, digit);
            }
        }
    }
}
