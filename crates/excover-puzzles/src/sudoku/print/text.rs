//! A grid in box-drawing characters, for a terminal.

use crate::sudoku::{Alphabet, Error, Grid, Rules};

/// The character for each set of arms, where bits 0 to 3 are up, down, left and right.
const JOINTS: [char; 16] = [' ', '│', '│', '│', '─', '┘', '┐', '┤', '─', '└', '┌', '├', '─', '┴', '┬', '┼'];

/// Draws a grid with lines round its boxes or regions. `style(cell, symbol)` may add colour to a cell's symbol.
pub fn draw(
    rules: &Rules,
    grid: &Grid,
    alphabet: Alphabet,
    style: impl Fn(usize, String) -> String,
) -> Result<String, Error> {
    rules.check_size(grid)?;
    let size = rules.size();
    let width = alphabet.symbol(size as u8).len();
    // Rows and columns count from 1 here, so that 0 and `size + 1` lie outside.
    let region = |row: usize, column: usize| {
        ((1..=size).contains(&row) && (1..=size).contains(&column))
            .then(|| rules.region_of((row - 1) * size + column - 1))
    };
    let line_below = |row: usize, column: usize| region(row, column) != region(row + 1, column);
    let line_after = |row: usize, column: usize| region(row, column) != region(row, column + 1);
    let has_gutter = |column: usize| (1..=size).any(|row| line_after(row, column));
    let mut text = String::new();
    for row in 0..=size {
        if row > 0 {
            for column in 0..=size {
                if column > 0 {
                    let cell = (row - 1) * size + column - 1;
                    text += " ";
                    text += &style(cell, format!("{:>width$}", alphabet.symbol(grid.cells()[cell])));
                }
                if has_gutter(column) {
                    text += if column == 0 { "" } else { " " };
                    text += if line_after(row, column) { "│" } else { " " };
                }
            }
            text.push('\n');
        }
        if (1..=size).any(|column| line_below(row, column)) {
            for column in 0..=size {
                let run = if line_below(row, column) { "─" } else { " " };
                text += &run.repeat(if column == 0 { 0 } else { width + 1 + usize::from(has_gutter(column)) });
                if has_gutter(column) {
                    let arms = [
                        line_after(row, column),
                        line_after(row + 1, column),
                        line_below(row, column),
                        line_below(row, column + 1),
                    ];
                    text.push(JOINTS[arms.iter().rev().fold(0, |set, &arm| set << 1 | usize::from(arm))]);
                }
            }
            text.push('\n');
        }
    }
    Ok(text)
}
