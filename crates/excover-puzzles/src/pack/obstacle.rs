//! The plain reasons why a packing has no solution. Each is a proof.

use excover::Bounds;
use excover::internal::printable;

use super::Packing;
use super::place::covered;
use super::regions::ReachableAreas;

impl Packing {
    pub(super) fn find_obstacle(&self) -> Option<String> {
        if self.board.len() == 0 {
            return Some("the board is empty".into());
        }
        (self.areas_differ().or_else(|| self.piece_without_room()).or_else(|| self.cell_without_piece()))
            .or_else(|| self.region_without_pieces())
            .or_else(|| self.chessboard_argument())
    }

    /// The fewest cells that are filled, and the most.
    fn filled_cells(&self) -> (usize, usize) {
        let (cells, required) = (self.board.len(), self.board.required.iter().filter(|&&required| required).count());
        let holes = self.board.holes.unwrap_or(Bounds::at_least(0));
        (required.max(cells.saturating_sub(holes.max as usize)), cells.saturating_sub(holes.min as usize))
    }

    /// The total area of the pieces with the fewest copies of each, and with the most.
    fn piece_areas(&self) -> (u64, u64) {
        let area = |copies: fn(Bounds) -> u32| {
            self.pieces.kinds.iter().map(|kind| u64::from(copies(kind.copies)) * kind.size() as u64).sum()
        };
        (area(|copies| copies.min), area(|copies| copies.max))
    }

    fn areas_differ(&self) -> Option<String> {
        let (required, cells) = self.filled_cells();
        if required > cells || self.board.holes.is_some_and(|holes| holes.min as usize > self.board.len()) {
            return Some("there are to be more holes than cells that may stay empty".into());
        }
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
}
