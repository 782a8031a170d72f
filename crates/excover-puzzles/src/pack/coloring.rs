//! Colouring arguments: the solver's arguments by arithmetic, in the words of a puzzle.

use excover::internal::printable;
use excover::{Argument, Control, ItemId, OptionId, Settings, Solver};

use super::Packing;
use super::grid::Lattice;

/// The most rows and columns of a board whose numbers are drawn, and the most pieces whose numbers are named.
const MOST_DRAWN: usize = 40;
const MOST_NAMED_PIECES: usize = 6;

impl Packing {
    /// The argument that treats all black cells of a chessboard alike, and all white ones. It is quick enough to be tried
    /// before every search.
    pub(super) fn chessboard_argument(&self) -> Option<String> {
        let board = &self.board;
        let (mut black, mut white) = (Vec::new(), Vec::new());
        for (number, &cell) in board.cells.iter().enumerate() {
            (if board.lattice.is_black(cell)? { &mut black } else { &mut white }).push(ItemId::new(number));
        }
        let argument = Argument::from_coloring(&self.model.problem, &black, &white)?;
        let weight = |cells: &[ItemId]| cells.first().map(|&cell| argument.weight(cell));
        if weight(&black) == weight(&white) || board.holes.is_some() {
            return Some(self.describe_argument(&argument));
        }
        let [blacks, whites] =
            [black, white].map(|cells| cells.iter().filter(|cell| board.required[cell.index()]).count());
        let cells = match board.lattice {
            Lattice::Triangular => format!("{blacks} triangles that point up and {whites} that point down"),
            _ => format!("{blacks} black and {whites} white cells"),
        };
        Some(format!("chessboard parity: the board has {cells} to fill, and the pieces can't cover those numbers"))
    }

    /// An argument with any numbers on the cells, for a puzzle that was found to have no solution.
    pub(super) fn any_argument(&self, settings: &Settings, control: &Control) -> Option<String> {
        let solver = Solver::with_settings(&self.model.problem, settings.clone()).with_control(control.clone());
        let argument = solver.refute_briefly()?;
        Some(self.draw_argument(&argument).unwrap_or_else(|| self.describe_argument(&argument)))
    }

    /// The solver's own words, for an argument that can't be drawn.
    fn describe_argument(&self, argument: &Argument) -> String {
        format!("with placements as options, and cells and pieces as items: {}", argument.describe(&self.model.problem))
    }

    /// The argument with a picture of the cells' weights, if that says all there is to it.
    fn draw_argument(&self, argument: &Argument) -> Option<String> {
        let problem = &self.model.problem;
        let piece = |(kind, item): (&super::pieces::Kind, &Option<ItemId>)| {
            let weight = Some(argument.weight((*item)?)).filter(|&weight| weight != 0)?;
            Some(format!(", and {weight} added for the piece `{}`", printable(kind.name())))
        };
        let pieces: Vec<String> = self.pieces.kinds.iter().zip(&self.model.kind_items).filter_map(piece).collect();
        if !argument.tight.is_empty()
            || self.board.holes.is_some()
            || !self.model.color_items.is_empty()
            || pieces.len() > MOST_NAMED_PIECES
        {
            return None;
        }
        let least = |&(item, weight): &(ItemId, i64)| {
            let bounds = problem.bounds(item);
            i128::from(weight) * i128::from(if weight > 0 { bounds.min } else { bounds.max })
        };
        let total: i128 = argument.weights.iter().map(least).sum();
        let is_exact = argument.weights.iter().all(|&(item, _)| problem.bounds(item).min == problem.bounds(item).max);
        let is_heavy = |option: OptionId| problem.uses(option).map(|used| argument.weight(used.item)).sum::<i64>() > 0;
        let claim = match argument.modulus {
            Some(modulus) if is_exact => {
                format!("every placement adds up to a multiple of {modulus}, but a solution would add up to {total}")
            }
            Some(modulus) => format!("every placement adds up to a multiple of {modulus}, but a solution can't"),
            None if problem.options().any(is_heavy) => return None,
            None => format!("no placement adds up to more than 0, but a solution would add up to at least {total}"),
        };
        Some(format!("with the cells numbered as below{}, {claim}\n{}", pieces.concat(), self.draw_weights(argument)?))
    }

    fn draw_weights(&self, argument: &Argument) -> Option<String> {
        let board = &self.board;
        let extent = |axis: usize| board.places.iter().map(|place| place[axis] + 1).max().unwrap_or(0);
        if board.lattice != Lattice::Square || extent(0) > 1 || extent(1).max(extent(2)) > MOST_DRAWN {
            return None;
        }
        let mut rows = vec![vec![".".to_string(); extent(2)]; extent(1)];
        for (cell, &[_, row, column]) in board.places.iter().enumerate() {
            rows[row][column] = argument.weight(ItemId::new(cell)).to_string();
        }
        let width = rows.iter().flatten().map(String::len).max()?;
        let line =
            |row: &Vec<String>| row.iter().map(|number| format!("{number:>width$}")).collect::<Vec<_>>().join(" ");
        Some(rows.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}
