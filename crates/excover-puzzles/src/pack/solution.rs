//! A packing's solution: decoding it, checking it and drawing it.

use excover::OptionId;
use serde::Serialize;

use super::Packing;
use super::grid::Lattice;
use crate::Invalid;
use crate::draw::{Mosaic, Paint, Tile, Tiling};
use crate::puzzle::require;

/// A solution of a [`Packing`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Packed {
    /// The pieces, the fixed ones first.
    pub pieces: Vec<Placed>,
}

/// A piece on the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Placed {
    /// The piece's name.
    pub name: String,
    /// The layer, row and column of each of its cells in the board's picture, from 1.
    pub cells: Vec<[usize; 3]>,
    /// Whether the puzzle fixes it there.
    pub fixed: bool,
}

impl Packing {
    pub(super) fn packed(&self, options: &[OptionId]) -> Packed {
        let mut copies = vec![0; self.pieces.kinds.len()];
        let placed = |option: &OptionId| {
            let placement = &self.placements[option.index()];
            let name = self.fixed_names.get(option.index()).cloned().flatten().unwrap_or_else(|| {
                copies[placement.kind] += 1;
                self.pieces.kinds[placement.kind].name_of_copy(copies[placement.kind] - 1).into()
            });
            Placed {
                name,
                cells: placement.cells.iter().map(|&cell| self.board.position(cell)).collect(),
                fixed: option.index() < self.fixed,
            }
        };
        Packed { pieces: options.iter().map(placed).collect() }
    }

    /// For each cell, the index of the piece of the solution that covers it.
    fn owners(&self, solution: &Packed) -> Result<Vec<Option<usize>>, Invalid> {
        let mut owners = vec![None; self.board.len()];
        for (index, Placed { name, cells, .. }) in solution.pieces.iter().enumerate() {
            for &position in cells {
                let cell = self.board.at(position).ok_or_else(|| Invalid(format!("`{name}` leaves the board")))?;
                let was_empty = owners[cell].replace(index).is_none();
                require!(was_empty, "the cell at {} is covered twice", self.board.describe(cell));
            }
        }
        Ok(owners)
    }

    pub(super) fn check_packed(&self, solution: &Packed) -> Result<(), Invalid> {
        let (board, kinds) = (&self.board, &self.pieces.kinds);
        let owners = self.owners(solution)?;
        for (cell, owner) in owners.iter().enumerate() {
            require!(owner.is_some() || !board.required[cell], "the cell at {} is empty", board.describe(cell));
        }
        let mut copies = vec![0; kinds.len()];
        for Placed { name, cells, .. } in &solution.pieces {
            let cells: Vec<_> = cells.iter().filter_map(|&position| Some(board.cells[board.at(position)?])).collect();
            let kind = self.pieces.kind_of(&cells).filter(|&kind| kinds[kind].names().any(|known| known == name));
            let kind = kind.ok_or_else(|| Invalid(format!("`{name}` can't lie on its cells")))?;
            copies[kind] += 1;
        }
        for (kind, copies) in kinds.iter().zip(copies) {
            require!((kind.copies.min..=kind.copies.max).contains(&copies), "`{}` is used {copies} times", kind.name());
        }
        for fixed in self.fixed() {
            let owner = owners[fixed.cells[0]].filter(|&owner| solution.pieces[owner].cells.len() == fixed.cells.len());
            let stays = owner.is_some() && fixed.cells.iter().all(|&cell| owners[cell] == owner);
            require!(stays, "the fixed piece at {} has moved", board.describe(fixed.cells[0]));
        }
        Ok(())
    }

    /// A letter and a paint for each piece, unlike those of its neighbours as long as there are enough.
    ///
    /// The first copy of a piece named by one letter has that letter, and no other piece has it. So the text of a
    /// solution serves as a picture of fixed pieces.
    fn styles(&self, solution: &Packed, owners: &[Option<usize>]) -> Vec<(char, Paint)> {
        let kinds = &self.pieces.kinds;
        let usable =
            |letter: &char| letter.is_alphanumeric() && (*letter, self.board.lattice) != ('v', Lattice::Triangular);
        let letter_of = |name: &str| name.parse::<char>().ok().filter(usable);
        let mut unused: Vec<char> = kinds.iter().flat_map(|kind| kind.names()).filter_map(letter_of).collect();
        let all = ('A'..='Z').chain('a'..='z').chain('0'..='9').filter(usable);
        let mut spare: Vec<char> = all.clone().filter(|letter| !unused.contains(letter)).collect();
        if spare.is_empty() {
            spare.extend(all);
        }
        let paints: [Paint; Paint::COUNT] = std::array::from_fn(Paint::nth);
        let (mut styles, mut copies, mut spent) = (Vec::new(), vec![0; kinds.len()], 0);
        for Placed { name, cells, .. } in &solution.pieces {
            let own = cells.iter().filter_map(|&position| self.board.at(position));
            let around = own.flat_map(|cell| &self.board.neighbors[cell]);
            let beside: Vec<(char, Paint)> = around.filter_map(|&cell| styles.get(owners[cell]?).copied()).collect();
            let letter = match unused.iter().position(|&letter| Some(letter) == letter_of(name)) {
                Some(own) => unused.swap_remove(own),
                None => {
                    spent += 1;
                    first_free(&spare, spent - 1, |letter| beside.iter().any(|style| style.0 == letter))
                }
            };
            let kind = self.pieces.named(name).unwrap_or(0);
            let preferred = kind + copies[kind] * (kinds.len() | 1);
            copies[kind] += 1;
            let paint = first_free(&paints, preferred, |paint| beside.iter().any(|style| style.1 == paint));
            styles.push((letter, paint));
        }
        styles
    }

    /// The board with these pieces on it. They need not fill it, so this also draws a hint or the bare puzzle.
    pub fn mosaic(&self, solution: &Packed) -> Result<Mosaic, Invalid> {
        let owners = self.owners(solution)?;
        let styles = self.styles(solution, &owners);
        let tile = |(cell, owner): (usize, &Option<usize>)| {
            let empty = if self.board.required[cell] { ('#', Paint::DARK) } else { ('?', Paint::LIGHT) };
            let (label, paint) = owner.map_or(empty, |owner| styles[owner]);
            let region = owner.unwrap_or(styles.len() + usize::from(self.board.required[cell]));
            Tile { place: self.board.places[cell], region, label: label.into(), paint }
        };
        let tiling = match self.board.lattice {
            Lattice::Square | Lattice::Cubic => Tiling::Squares,
            Lattice::Hexagonal => Tiling::Hexagons,
            Lattice::Triangular => Tiling::Triangles { first_up: !self.board.odd },
        };
        Ok(Mosaic { tiling, tiles: owners.iter().enumerate().map(tile).collect(), spaced: false })
    }
}

/// The first choice that is not taken, going round from the `preferred` place. If all are taken, it is the one there.
fn first_free<T: Copy>(choices: &[T], preferred: usize, is_taken: impl Fn(T) -> bool) -> T {
    let choice = |step: usize| choices[(preferred + step) % choices.len()];
    (0..choices.len()).map(choice).find(|&free| !is_taken(free)).unwrap_or(choice(0))
}
