//! What word processors, spreadsheets and web pages do to a puzzle: undone where that is certain, and otherwise named.

use std::borrow::Cow;

use excover::internal::printable;

use super::cells::{is_missing, is_rounded};
use super::line::{Line, is_separator, symbol};

/// The fewest clues of a 9x9 puzzle.
const FEWEST_CLUES: usize = 17;

/// Turns an ellipsis back into three dots, and dashes of every length into hyphens.
pub(super) fn undo_typography(text: &str) -> Cow<'_, str> {
    const DASHES: [char; 7] = ['‐', '‑', '‒', '–', '—', '―', '−'];
    if text.is_ascii() { text.into() } else { text.replace('…', "...").replace(DASHES, "-").into() }
}

/// A line of exactly 81 digits and spaces, with dots for the spaces. No row and no smaller puzzle looks like that.
pub(super) fn spaces_as_dots(text: &str) -> Option<String> {
    let is_puzzle = text.len() == 81
        && text.contains("  ")
        && text.bytes().all(|byte| matches!(byte, b' ' | b'1'..=b'9'))
        && text.bytes().filter(u8::is_ascii_digit).count() >= FEWEST_CLUES
        && text.contains(['7', '8', '9']);
    is_puzzle.then(|| text.replace(' ', "."))
}

pub(super) fn not_a_cell(mark: char) -> String {
    format!("`{}` is neither a digit nor a blank", mark.escape_debug())
}

pub(super) fn wrong_row_length(cells: usize, size: usize) -> String {
    format!("{cells} cells, but a row of a {size}x{size} grid has {size}")
}

/// The message for a text that stands in the place of a puzzle.
pub(super) fn not_a_puzzle(text: &str) -> String {
    let shown: String = printable(text).chars().take(40).collect();
    if text.is_empty() {
        "the puzzle is missing".into()
    } else if is_rounded(text) {
        format!("`{shown}` is a puzzle that a spreadsheet has rounded as a number: format its cells as text")
    } else {
        format!("`{shown}` is no puzzle")
    }
}

/// The real fault of a text that was read as `line`, if the text would otherwise be passed over or get a misleading
/// message.
pub(super) fn diagnose(line: &Line, text: &str) -> Option<String> {
    match line {
        Line::Puzzle(_, 9..) | Line::Empty => return None,
        _ if has_spaces_for_blanks(line, text) => {
            return Some("spaces seem to stand for blanks, and can't be counted: write `.` or `0` for each".into());
        }
        Line::Puzzle(..) | Line::Row(_) => return None,
        Line::Title | Line::Decoration | Line::Fault(_) => {}
    }
    if is_missing(text.trim()) {
        return Some(format!("{}; to pass over the line, start it with #", not_a_puzzle(text.trim())));
    }
    if let Some(number) = text.split([' ', '\t', ',', ';', '"']).find(|word| is_rounded(word)) {
        return Some(not_a_puzzle(number));
    }
    // A puzzle with an unknown sign for its blanks has too few digits to look like cells.
    let is_cells = |word: &&str| {
        word.chars().count() == 81 && word.chars().filter(|mark| mark.is_numeric()).count() >= FEWEST_CLUES
    };
    let word = text.split(is_separator).find(is_cells).filter(|_| matches!(line, Line::Title))?;
    let is_stray = |&mark: &char| symbol(mark).is_none() || (mark.is_alphabetic() && !matches!(mark, 'x' | 'X'));
    let mut strays = word.chars().filter(is_stray);
    let stray = strays.next()?;
    // A checksum or an address has many letters.
    strays.all(|other| other == stray || other.is_numeric()).then(|| not_a_cell(stray))
}

/// Whether a line of nothing but digits, spaces and bars makes no sense unless its spaces are cells.
fn has_spaces_for_blanks(line: &Line, text: &str) -> bool {
    let is_space = |mark: char| matches!(mark, ' ' | '\u{a0}');
    if !text.chars().all(|mark| is_space(mark) || matches!(mark, '1'..='9' | '|')) || !text.trim().contains(is_space) {
        return false;
    }
    let exceeds = |symbols: &[u8], size: usize| {
        size < 9 && symbols.iter().any(|&symbol| usize::from(symbol) > usize::from(b'0') + size)
    };
    match line {
        Line::Fault(_) => text.contains("  ") || text.contains('\u{a0}'),
        // Two or three digits far apart are a row, unless they are the same, as in the size `9  9`.
        Line::Title => text.trim().contains("  ") && text.split_whitespace().min() != text.split_whitespace().max(),
        Line::Row(row) => {
            !row.in_table
                && text.contains("  ")
                && match row.symbols.len() {
                    // Sixteen may be a 4x4 puzzle. Other long rows would have a 0 or a letter.
                    16 => exceeds(&row.symbols, 4),
                    10.. => true,
                    size => exceeds(&row.symbols, size),
                }
        }
        Line::Puzzle(symbols, size) => text.contains("  ") && exceeds(symbols, *size),
        Line::Empty | Line::Decoration => false,
    }
}
