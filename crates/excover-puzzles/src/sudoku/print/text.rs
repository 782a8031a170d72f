//! A grid in box-drawing characters, for a terminal.

use crate::sudoku::sets::bits;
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
    let width = alphabet.symbol(rules.digits() as u8).len();
    Ok(draw_cells(rules, width, |cell| style(cell, format!("{:>width$}", alphabet.symbol(grid.cells()[cell])))))
}

/// The alphabet in which each digit is one character.
fn single_marks(alphabet: Alphabet) -> Alphabet {
    if alphabet == Alphabet::Numbers { Alphabet::Digits } else { alphabet }
}

/// Draws a set of candidates for each cell, in the form of [`Rules::pencil_marks`]. For 9x9 the reader takes this as a grid
/// of pencil marks.
pub fn draw_candidates(rules: &Rules, candidates: &[u32], alphabet: Alphabet) -> String {
    let width = candidates.iter().map(|set| set.count_ones() as usize).max().unwrap_or(0);
    let digits = |cell: usize| {
        bits(candidates.get(cell).copied().unwrap_or(0)).map(|digit| single_marks(alphabet).symbol(digit as u8 + 1))
    };
    draw_cells(rules, width, |cell| format!("{:width$}", digits(cell).collect::<String>()))
}

/// The same as one line, with a digit or a dot for each digit of each cell.
pub fn write_candidates(rules: &Rules, candidates: &[u32], alphabet: Alphabet) -> String {
    let digits =
        |&set: &u32| (1..=rules.digits() as u8).map(move |digit| if set >> (digit - 1) & 1 != 0 { digit } else { 0 });
    candidates.iter().flat_map(digits).map(|digit| single_marks(alphabet).symbol(digit)).collect()
}

/// Draws lines round cells that are each `width` wide.
fn draw_cells(rules: &Rules, width: usize, content: impl Fn(usize) -> String) -> String {
    let size = rules.size();
    // Rows and columns count from 1 here, so that 0 and `size + 1` lie outside.
    let region = |row: usize, column: usize| {
        let cell = ((1..=size).contains(&row) && (1..=size).contains(&column)).then(|| (row - 1) * size + column - 1);
        cell.filter(|&cell| rules.layout.has_cell(cell)).map(|cell| rules.region_of(cell))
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
                    text += &if rules.layout.has_cell(cell) { content(cell) } else { " ".repeat(width) };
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
    text
}
