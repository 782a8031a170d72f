//! Drawing a board with pieces on it.

use excover::internal::printable;

use super::picture::is_letter;
use super::{Packed, Packing, Placed};
use crate::Invalid;
use crate::draw::{Mosaic, Note, Paint, Tile};

impl Packing {
    /// A letter and a paint for each piece, unlike those of its neighbours as long as there are enough.
    ///
    /// The first copy of a piece named by one letter has that letter, and no other piece has it. So the text of a
    /// solution serves as a picture of fixed pieces.
    fn styles(&self, solution: &Packed, owners: &[Option<usize>]) -> Vec<(char, Paint)> {
        let kinds = &self.pieces.kinds;
        let usable = |&letter: &char| is_letter(letter, self.board.lattice);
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

    /// A line that says which piece each letter of the solution's picture stands for, where that is not the piece's name.
    /// It is empty if shapes are enough to tell all pieces apart. `fixed` takes it below the picture.
    pub fn legend(&self, solution: &Packed) -> Result<String, Invalid> {
        if !self.spec.tell_apart && !self.model.may_coincide {
            return Ok(String::new());
        }
        let styles = self.styles(solution, &self.owners(solution)?);
        let renamed =
            styles.iter().zip(&solution.pieces).filter(|((letter, _), placed)| placed.name != letter.to_string());
        let entries: Vec<String> =
            renamed.map(|((letter, _), placed)| format!("{letter}: {}", printable(&placed.name))).collect();
        Ok(if entries.is_empty() { String::new() } else { entries.join(", ") + "\n" })
    }

    /// The board with these pieces on it. They need not fill it, so this also draws a hint or the bare puzzle.
    pub fn mosaic(&self, solution: &Packed) -> Result<Mosaic, Invalid> {
        let owners = self.owners(solution)?;
        let styles = self.styles(solution, &owners);
        let board = &self.board;
        let tile = |(cell, owner): (usize, &Option<usize>)| {
            let empty = if board.required[cell] { ('#', Paint::DARK) } else { ('?', Paint::LIGHT) };
            let (label, paint) = owner.map_or(empty, |owner| styles[owner]);
            let region = owner.unwrap_or(styles.len() + usize::from(board.required[cell]));
            let note = board.colors[cell].filter(|_| owner.is_none()).map(Note::Color);
            Tile { place: board.places[cell], region, label: label.into(), paint, note }
        };
        let mut tiles: Vec<Tile> = owners.iter().enumerate().map(tile).collect();
        for placed in &solution.pieces {
            let colors = placed.cells.iter().zip(placed.colors.iter().flat_map(|letters| letters.chars()));
            for (cell, color) in colors.filter_map(|(&position, color)| Some((board.at(position)?, color))) {
                tiles[cell].note = (color != '#').then_some(Note::Color(color));
            }
        }
        for label in &board.labels {
            let note = Some(Note::Word(label.text.clone()));
            match board.at(label.place) {
                Some(cell) if owners[cell].is_none() => tiles[cell].note = note,
                Some(_) => {}
                None => tiles.push(Tile::open(label.picture_place(), styles.len() + tiles.len() + 2, note)),
            }
        }
        Ok(Mosaic { tiling: (board.lattice.geometry().tiling)(board.odd), tiles, spaced: false })
    }
}

/// The first choice that is not taken, going round from the `preferred` place. If all are taken, it is the one there.
fn first_free<T: Copy>(choices: &[T], preferred: usize, is_taken: impl Fn(T) -> bool) -> T {
    let choice = |step: usize| choices[(preferred + step) % choices.len()];
    (0..choices.len()).map(choice).find(|&free| !is_taken(free)).unwrap_or(choice(0))
}
