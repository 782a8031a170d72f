//! The plain reasons why a packing has no solution. Each is a proof.

use std::collections::BTreeSet;

use excover::internal::printable;
use excover::{BigUint, Bounds};

use super::Packing;
use super::grid::Lattice;
use super::place::covered;
use super::regions::ReachableAreas;

/// The most bits that the parity argument shifts before it is given up. The argument is only a shortcut, so it must not
/// hold up the search.
const PARITY_WORK: u64 = 4_000_000_000;

impl Packing {
    pub(super) fn find_obstacle(&self) -> Option<String> {
        if self.board.len() == 0 {
            return Some("the board is empty".into());
        }
        (self.areas_differ().or_else(|| self.piece_without_room()).or_else(|| self.cell_without_piece()))
            .or_else(|| self.region_without_pieces())
            .or_else(|| self.parity())
    }

    fn required_cells(&self) -> usize {
        self.board.required.iter().filter(|&&required| required).count()
    }

    /// The total area of the pieces with the fewest copies of each, and with the most.
    fn piece_areas(&self) -> (u64, u64) {
        let area = |copies: fn(Bounds) -> u32| {
            self.pieces.kinds.iter().map(|kind| u64::from(copies(kind.copies)) * kind.size() as u64).sum()
        };
        (area(|copies| copies.min), area(|copies| copies.max))
    }

    fn areas_differ(&self) -> Option<String> {
        let (required, cells) = (self.required_cells(), self.board.len());
        let (least, most) = self.piece_areas();
        let board = if required == cells { format!("{cells}") } else { format!("{required} to {cells}") };
        let pieces = if least > cells as u64 {
            format!("{}{least}", if least < most { "at least " } else { "" })
        } else if most < required as u64 {
            format!("{}{most}", if least < most { "at most " } else { "" })
        } else {
            let spare =
                self.pieces.kinds.iter().map(|kind| (kind.size(), (kind.copies.max - kind.copies.min) as usize));
            let (from, to) = (required.saturating_sub(least as usize), cells - least as usize);
            let reached = ReachableAreas::new(spare, to).any_between(from, to);
            return (!reached)
                .then(|| format!("the areas differ: no choice of pieces adds up to the board's {board} cells"));
        };
        Some(format!("the areas differ: the board has {board} cells and the pieces have {pieces}"))
    }

    fn piece_without_room(&self) -> Option<String> {
        let mut places = vec![0; self.pieces.kinds.len()];
        self.placements.iter().for_each(|placement| places[placement.kind] += 1);
        let (kind, places) = self.pieces.kinds.iter().zip(places).find(|(kind, places)| *places < kind.copies.min)?;
        let name = printable(kind.name());
        Some(match places {
            0 => format!("the piece `{name}` fits nowhere"),
            _ => format!("the piece `{name}` is needed {} times and fits in only {places} places", kind.copies.min),
        })
    }

    fn cell_without_piece(&self) -> Option<String> {
        let covered = covered(&self.board, &self.placements);
        let bare = (0..self.board.len()).find(|&cell| self.board.required[cell] && !covered[cell])?;
        Some(format!("no piece can cover the cell at {}", self.board.describe(bare)))
    }

    fn region_without_pieces(&self) -> Option<String> {
        let (cell, size) = self.unfillable_region()?;
        Some(format!("no choice of pieces has the area of the region of {size} cells at {}", self.board.describe(cell)))
    }

    /// Colours the cells like a chessboard, and asks whether the pieces can cover the right surplus of black ones.
    fn parity(&self) -> Option<String> {
        let board = &self.board;
        let black: Vec<bool> = board.cells.iter().map(|&cell| board.lattice.is_black(cell)).collect::<Option<_>>()?;
        let mut blacks = vec![BTreeSet::new(); self.pieces.kinds.len()];
        for placement in self.placements.iter() {
            blacks[placement.kind].insert(placement.cells.iter().filter(|&&cell| black[cell]).count());
        }
        // Bit `zero + surplus` says that the pieces so far can cover that many more black cells than white.
        let (mut reached, mut zero, mut work) = (BigUint::from(1u32), 0, 0);
        for (kind, blacks) in self.pieces.kinds.iter().zip(blacks) {
            if blacks.iter().all(|&blacks| 2 * blacks == kind.size()) {
                continue;
            }
            let (min, max) = self.copies_by_area(kind.copies, kind.size());
            for copy in 0..max {
                work += (reached.bits() + kind.size() as u64) * blacks.len() as u64;
                if work > PARITY_WORK {
                    return None;
                }
                let without = if copy < min { BigUint::ZERO } else { &reached << kind.size() };
                reached = blacks.iter().fold(without, |sum, &blacks| sum | (&reached << (2 * blacks)));
                zero += kind.size();
            }
        }
        let count = |color, required| {
            (0..board.len()).filter(|&cell| (black[cell], board.required[cell]) == (color, required)).count()
        };
        let (blacks, whites) = (count(true, true), count(false, true));
        let mut allowed = (zero + blacks).saturating_sub(whites + count(false, false))
            ..(zero + blacks + count(true, false) + 1).saturating_sub(whites);
        if allowed.any(|bit| reached.bit(bit as u64)) {
            return None;
        }
        let cells = match board.lattice {
            Lattice::Triangular => format!("{blacks} triangles that point up and {whites} that point down"),
            _ => format!("{blacks} black and {whites} white cells"),
        };
        Some(format!("chessboard parity: the board has {cells} to fill, and the pieces can't cover those numbers"))
    }

    /// The fewest and most copies of one kind that the areas of the board and of the other kinds allow.
    fn copies_by_area(&self, copies: Bounds, size: usize) -> (u64, u64) {
        let (min, max, size) = (u64::from(copies.min), u64::from(copies.max), size as u64);
        let (least, most) = self.piece_areas();
        let needed = (self.required_cells() as u64).saturating_sub(most - max * size).div_ceil(size);
        (min.max(needed), max.min((self.board.len() as u64).saturating_sub(least - min * size) / size))
    }
}
