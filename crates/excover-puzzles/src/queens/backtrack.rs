//! Knuth's Algorithm B, basic backtracking, with its five steps as he numbers them.
//!
//! Level `l` chooses a column for row `l`. The property to keep is that no two queens share a column or a diagonal, and
//! an array of the lines in use makes it quick to test.

use std::sync::Arc;

use super::board::Chessboard;
use super::rows::{RowByRow, RowEvent};

#[derive(Clone, Copy)]
enum Step {
    Enter,
    Try,
    TryAgain,
    Backtrack,
}

pub(super) struct Backtrack {
    board: Arc<Chessboard>,
    /// The level, from 0, and each level's choice among the open squares of its row.
    level: usize,
    choices: Vec<usize>,
    /// For each level and choice, the column and the two diagonals.
    lines: Vec<Vec<[u32; 3]>>,
    /// For each line, whether a queen stands on it.
    in_use: Vec<bool>,
    next: Step,
}

impl Backtrack {
    fn chosen_lines(&self) -> [usize; 3] {
        self.lines[self.level][self.choices[self.level]].map(|line| line as usize)
    }
}

impl RowByRow for Backtrack {
    const NAME: &str = "backtrack";

    /// B1. Initialize.
    fn new(board: Arc<Chessboard>) -> Self {
        let lines_of = |&square| {
            let [_, column, rising, falling] = board.lines(square);
            [column, rising, falling].map(|line| line as u32)
        };
        let lines = (0..board.size).map(|row| board.row(row).iter().map(lines_of).collect()).collect();
        let (choices, in_use) = (vec![0; board.size], vec![false; 6 * board.size]);
        Self { board, level: 0, choices, lines, in_use, next: Step::Enter }
    }

    fn node_ticks(size: usize) -> u64 {
        40 + 8 * size as u64
    }

    fn run(&mut self, budget: &mut u64, profile: &mut [u64]) -> RowEvent {
        // A full board is visited at once, so that a pause never comes between.
        while *budget > 0 || matches!(self.next, Step::Enter) && self.level == self.choices.len() {
            self.next = match self.next {
                // B2. Enter level l: visit a full board, or start with the least choice.
                Step::Enter if self.level == self.choices.len() => {
                    self.next = Step::Backtrack;
                    return RowEvent::Solution;
                }
                Step::Enter if self.lines[self.level].is_empty() => Step::Backtrack,
                Step::Enter => {
                    self.choices[self.level] = 0;
                    Step::Try
                }
                // B3. Try the choice: if the property holds, update the lines and go a level down.
                Step::Try if self.chosen_lines().into_iter().fold(false, |any, line| any | self.in_use[line]) => {
                    Step::TryAgain
                }
                Step::Try => {
                    self.chosen_lines().into_iter().for_each(|line| self.in_use[line] = true);
                    profile[self.level] += 1;
                    *budget -= 1;
                    self.level += 1;
                    Step::Enter
                }
                // B4. Try again with the next choice, if there is one.
                Step::TryAgain if self.choices[self.level] + 1 == self.lines[self.level].len() => Step::Backtrack,
                Step::TryAgain => {
                    self.choices[self.level] += 1;
                    Step::Try
                }
                // B5. Backtrack: go a level up, and undo what B3 did there.
                Step::Backtrack if self.level == 0 => return RowEvent::Exhausted,
                Step::Backtrack => {
                    self.level -= 1;
                    self.chosen_lines().into_iter().for_each(|line| self.in_use[line] = false);
                    Step::TryAgain
                }
            };
        }
        RowEvent::Paused
    }

    fn place(&mut self, column: usize) -> bool {
        let Some(choice) = self.board.row(self.level).iter().position(|square| square[1] == column) else {
            return false;
        };
        self.choices[self.level] = choice;
        let free = self.chosen_lines().into_iter().all(|line| !std::mem::replace(&mut self.in_use[line], true));
        self.level += 1;
        self.next = if self.level == self.choices.len() { Step::Backtrack } else { Step::Enter };
        free
    }

    fn columns(&self) -> impl Iterator<Item = usize> {
        (0..self.level).map(|row| self.board.row(row)[self.choices[row]][1])
    }
}
