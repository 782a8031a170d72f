//! Lines that code more than givens: the killers of JSudoku and SumoCue, HoDoKu's library, and 729 pencil marks.

use super::line::{is_comment, is_separator};
use super::pencil;
use crate::sudoku::{BoxShape, Constraint, Grid, Kind, Variant, cell_name};

type Coded = Result<(Variant, Grid), String>;

/// The puzzle of a line in one of these forms.
pub(super) fn read(text: &str) -> Option<Coded> {
    // Nearly every line is none of them, and has to be passed on quickly.
    let has_signs = || text.bytes().filter(|&mark| mark == b':').count() >= 4;
    if (text.len() < 729 && !has_signs()) || is_comment(text) {
        return None;
    }
    let words = || text.split(|mark: char| mark.is_whitespace() || matches!(mark, '"' | ',' | ';'));
    let hodoku = || hodoku(text.trim().trim_matches('"'));
    words().find_map(killer).or_else(hodoku).or_else(|| text.split(is_separator).find_map(pencil_line))
}

/// Reads `3x3::k:` and a number for each cell, which is 256 times its cage's sum plus the number of its cage. A `d`
/// between the first colons adds both diagonals.
fn killer(word: &str) -> Option<Coded> {
    let mut parts = word.trim_end_matches(':').split(':');
    let (shape, flags) = (parts.next()?.parse::<BoxShape>().ok()?, parts.next()?);
    parts.next().filter(|kind| kind.eq_ignore_ascii_case("k")).map(|_| cages(shape, flags, parts))
}

fn cages<'a>(shape: BoxShape, flags: &str, codes: impl Iterator<Item = &'a str>) -> Coded {
    let size = shape.height * shape.width;
    let givens = Grid::empty(size).map_err(|error| error.to_string())?;
    if !flags.is_empty() && !flags.eq_ignore_ascii_case("d") {
        return Err(format!("the killer has the rule `{}`, which excover does not know", flags.escape_debug()));
    }
    let code = |text: &str| {
        text.parse::<u32>()
            .map(|code| code as usize)
            .map_err(|_| format!("`{}` is no code of a cage", text.escape_debug()))
    };
    let codes = codes.map(code).collect::<Result<Vec<_>, _>>()?;
    if codes.len() != size * size {
        return Err(format!("the killer has {} cells, but a {size}x{size} grid has {}", codes.len(), size * size));
    }
    let boxes = Some(shape).filter(|&shape| Some(shape) != BoxShape::usual(size));
    let mut variant = Variant { size: Some(size), boxes, diagonal: !flags.is_empty(), ..Variant::default() };
    // A cell whose sum is 0 is in no cage.
    for (first, &code) in codes.iter().enumerate().filter(|&(cell, code)| *code >= 256 && !codes[..cell].contains(code))
    {
        if let Some(other) = codes[..first].iter().position(|&other| other >= 256 && other % 256 == code % 256) {
            let (other, first) = (cell_name(size, other), cell_name(size, first));
            return Err(format!("{other} and {first} are in one cage, but have different sums"));
        }
        let cells = (first..codes.len()).filter(|&cell| codes[cell] == code);
        variant.constraints.push(Constraint::new(Kind::Cage, cells).with_values([code / 256]));
    }
    variant.validate_at(size).map_err(|error| error.to_string())?;
    Ok((variant, givens))
}

/// Reads `:technique:digits:cells:deleted:…`. A `+` marks a digit that a player has placed, and a deleted candidate is
/// written as its digit, row and column. The later fields give the expected step.
fn hodoku(text: &str) -> Option<Coded> {
    let fields: Vec<_> = text.strip_prefix(':')?.split(':').collect();
    let [technique, _, cells, deleted, ..] = fields[..] else { return None };
    let is_cells = cells.len() > 40 && cells.bytes().all(|mark| matches!(mark, b'0'..=b'9' | b'.' | b'+'));
    (is_cells && technique.starts_with(|mark: char| mark.is_ascii_digit())).then(|| {
        let digits: Vec<_> = cells.bytes().filter(|&mark| mark != b'+').map(|mark| mark.saturating_sub(b'0')).collect();
        if digits.len() != 81 {
            return Err(format!("{} cells, but a 9x9 puzzle has 81", digits.len()));
        }
        let mut marks: Vec<u32> =
            digits.iter().map(|&digit| if digit == 0 { 0x1ff } else { 1 << (digit - 1) }).collect();
        for candidate in deleted.split_whitespace() {
            let &[digit @ b'1'..=b'9', row @ b'1'..=b'9', column @ b'1'..=b'9'] = candidate.as_bytes() else {
                return Err(format!(
                    "`{}` is no candidate: that is a digit, a row and a column",
                    candidate.escape_debug()
                ));
            };
            marks[usize::from(row - b'1') * 9 + usize::from(column - b'1')] &= !(1 << (digit - b'1'));
        }
        pencil::puzzle(&marks)
    })
}

/// Reads nine characters for each cell, each the digit of its place or a blank.
fn pencil_line(word: &str) -> Option<Coded> {
    if word.len() != 729 || !word.bytes().all(|mark| matches!(mark, b'0'..=b'9' | b'.')) {
        return None;
    }
    let mut marks = [0; 81];
    for (place, mark) in word.bytes().enumerate().filter(|&(_, mark)| mark > b'0') {
        if usize::from(mark - b'1') != place % 9 {
            let (cell, digit) = (cell_name(9, place / 9), place % 9 + 1);
            return Some(Err(format!(
                "these 729 pencil marks have {} where {cell} can have only {digit} or a blank",
                char::from(mark)
            )));
        }
        marks[place / 9] |= 1 << (place % 9);
    }
    Some(pencil::puzzle(&marks))
}
