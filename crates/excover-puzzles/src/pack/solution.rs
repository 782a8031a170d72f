//! A packing's solution: decoding it and checking it.

use excover::OptionId;
use serde::{Deserialize, Serialize};

use super::Packing;
use super::place::{Placement, placements_on};
use crate::Invalid;
use crate::puzzle::require;

/// A solution of a [`Packing`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Packed {
    /// The pieces, the fixed ones first.
    pub pieces: Vec<Placed>,
}

/// A piece on the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placed {
    /// The piece's name.
    pub name: String,
    /// The layer, row and column of each of its cells in the board's picture, from 1.
    pub cells: Vec<[usize; 3]>,
    /// Whether the puzzle fixes it there.
    pub fixed: bool,
    /// If the piece has colours: the letter of the colour on each of those cells, or `#` for none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colors: Option<String>,
}

/// The letters of some colours, with `#` for none, unless there are no colours at all.
pub(super) fn color_letters(colors: impl Iterator<Item = Option<char>> + Clone) -> Option<String> {
    colors.clone().any(|color| color.is_some()).then(|| colors.map(|color| color.unwrap_or('#')).collect())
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
                colors: color_letters(placement.colors.iter().copied()),
            }
        };
        // The options after the placements are holes.
        Packed { pieces: options.iter().filter(|option| option.index() < self.placements.len()).map(placed).collect() }
    }

    /// For each cell, the index of the piece of the solution that covers it.
    pub(super) fn owners(&self, solution: &Packed) -> Result<Vec<Option<usize>>, Invalid> {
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

    /// The placement of a piece, if it can lie there with those colours.
    pub(super) fn placement_of(&self, placed: &Placed) -> Option<Placement> {
        let colors =
            placed.colors.iter().flat_map(|letters| letters.chars()).map(|letter| (letter != '#').then_some(letter));
        let cells = placed.cells.iter().zip(colors.chain(std::iter::repeat(None)));
        let mut cells: Vec<_> =
            cells.map(|(&position, color)| Some((self.board.at(position)?, color))).collect::<Option<_>>()?;
        let placement = Placement::new(self.pieces.named(&placed.name)?, &mut cells)?;
        placements_on(&self.board, &self.pieces.kinds, placement.kind, &placement.cells)
            .into_iter()
            .find(|known| *known == placement)
    }

    pub(super) fn check_packed(&self, solution: &Packed) -> Result<(), Invalid> {
        let (board, kinds) = (&self.board, &self.pieces.kinds);
        let owners = self.owners(solution)?;
        for (cell, owner) in owners.iter().enumerate() {
            require!(owner.is_some() || !board.required[cell], "the cell at {} is empty", board.describe(cell));
        }
        let holes = owners.iter().filter(|owner| owner.is_none()).count() as u32;
        require!(
            board.holes.is_none_or(|allowed| (allowed.min..=allowed.max).contains(&holes)),
            "{holes} cells are empty"
        );
        let (mut copies, mut placements) = (vec![0; kinds.len()], Vec::new());
        for placed in &solution.pieces {
            let placement = self
                .placement_of(placed)
                .ok_or_else(|| Invalid(format!("`{}` can't lie on its cells", placed.name)))?;
            copies[placement.kind] += 1;
            placements.push(placement);
        }
        for (kind, copies) in kinds.iter().zip(copies) {
            require!((kind.copies.min..=kind.copies.max).contains(&copies), "`{}` is used {copies} times", kind.name());
        }
        for fixed in self.fixed() {
            let stays = owners[fixed.cells[0]].is_some_and(|owner| placements[owner] == *fixed);
            require!(stays, "the fixed piece at {} has moved", board.describe(fixed.cells[0]));
        }
        Ok(())
    }
}
