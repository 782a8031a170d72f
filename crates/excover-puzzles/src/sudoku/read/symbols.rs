//! From the symbols of a whole puzzle to its digits.

use super::line::{BLANK, MINUS_ONE, NUMBER};
use super::{Entry, ReadError};
use crate::sudoku::{Alphabet, Grid};

/// The alphabet that some symbols are written in.
fn alphabet(symbols: &[u8], size: usize) -> Alphabet {
    let has = |test: &dyn Fn(u8) -> bool| symbols.iter().any(|&symbol| test(symbol));
    if size < 10 {
        return Alphabet::Digits;
    }
    if has(&|symbol| symbol >= NUMBER) {
        return Alphabet::Numbers;
    }
    if !has(&|symbol| matches!(symbol, b'1'..=b'9')) && has(&|symbol| symbol.is_ascii_uppercase() && symbol != b'X') {
        return Alphabet::Letters;
    }
    // `0` is a digit if something else marks the blanks, or if the grid could be full.
    let zeros = symbols.iter().filter(|&&symbol| symbol == b'0').count();
    let has_last = has(&|symbol| usize::from(symbol) == usize::from(b'A') + size - 10);
    let is_digit = zeros == size || has(&|symbol| matches!(symbol, BLANK | MINUS_ONE | b'X'));
    if (1..=size).contains(&zeros) && is_digit && !has_last { Alphabet::FromZero } else { Alphabet::Digits }
}

fn digit(symbol: u8, alphabet: Alphabet, size: usize) -> Option<u8> {
    let digit = match (symbol, alphabet) {
        (b'X', Alphabet::Letters) if size >= 24 => 24,
        (b'0', Alphabet::FromZero) => 1,
        (BLANK | MINUS_ONE | b'X' | b'0', _) => 0,
        (NUMBER.., _) => symbol - NUMBER,
        (b'A'.., Alphabet::Numbers) => return None,
        (_, Alphabet::Letters) => symbol - b'A' + 1,
        _ => char::from(symbol).to_digit(36)? as u8 + u8::from(alphabet == Alphabet::FromZero),
    };
    (usize::from(digit) <= size).then_some(digit)
}

/// The puzzle of some symbols. `line_of` gives the line of the file that a row is on.
pub(super) fn entry(symbols: &[u8], size: usize, line_of: impl Fn(usize) -> u64) -> Result<Entry, ReadError> {
    let (alphabet, mut grid) = (alphabet(symbols, size), Grid::blank(size));
    if alphabet != Alphabet::FromZero
        && symbols.contains(&MINUS_ONE)
        && let Some(cell) = symbols.iter().position(|&symbol| symbol == b'0')
    {
        let why = "there is a 0 as well as -1 for a blank: if the digits start at 0, add 1 to every cell";
        return Err(ReadError::at(line_of(cell / size), why.into()));
    }
    for (cell, &symbol) in symbols.iter().enumerate() {
        grid.cells_mut()[cell] = digit(symbol, alphabet, size).ok_or_else(|| {
            let text = if symbol >= NUMBER { (symbol - NUMBER).to_string() } else { char::from(symbol).into() };
            let (first, last) = (alphabet.symbol(1), alphabet.symbol(size as u8));
            let why = format!("`{text}` is no digit of a {size}x{size} puzzle, which has {first} to {last}");
            ReadError::at(line_of(cell / size), why)
        })?;
    }
    Ok(Entry { grid, alphabet, line: line_of(0), variant: None })
}
