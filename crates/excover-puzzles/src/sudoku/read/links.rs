//! Puzzles in links: those of f-puzzles and SudokuPad, and cells in the path or the query of any other.

use super::line::{is_comment, is_separator};
use crate::sudoku::{Grid, MAX_SIZE, Variant, fpuzzles};

/// What stands before the packed puzzle in a link.
const MARKERS: [&str; 7] = ["?load=", "&load=", "#load=", "/fpuzzles", "=fpuzzles", "/fpuz", "=fpuz"];
/// How lz-string packs `{`, with which the text of every puzzle starts.
const PACKED_START: &str = "N4";
/// The sites whose links may hold rules in a form that is not read.
const SETTERS_SITES: [&str; 5] =
    ["f-puzzles.com", "sudokupad.app", "app.crackingthecryptic.com", "sudokumaker.app", "sudokupad.svencodes.com"];
/// Words in a link that suggest further rules.
const VARIANT_WORDS: [&str; 9] =
    ["killer", "jigsaw", "sudokux", "sudoku-x", "diagonal", "windoku", "hyper", "knight", "kenken"];

/// Whether a word is all the cells of a puzzle of at least 6x6.
pub(super) fn is_cells(word: &str) -> bool {
    let size = word.len().isqrt();
    (6..=MAX_SIZE).contains(&size)
        && size * size == word.len()
        && word.bytes().all(|mark| mark.is_ascii_digit() || mark == b'.')
}

/// The link in a line, up to the next space or quote.
pub(super) fn link_in(text: &str) -> Option<&str> {
    if !text.as_bytes().contains(&b'/') {
        return None;
    }
    let is_end = |mark: char| mark.is_whitespace() || "\"'<>,;()".contains(mark);
    text.split(is_end).find(|word| word.contains("://") || (word.starts_with("www.") && word.contains('/')))
}

/// Undoes the escapes, such as `%2B`, of the characters that a puzzle can have.
fn unescaped(text: &str) -> String {
    let mut parts = text.split('%');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |whole, part| match part.get(..2).and_then(|code| u8::from_str_radix(code, 16).ok()) {
        Some(byte) => format!("{whole}{}{}", char::from(byte), &part[2..]),
        None => format!("{whole}%{part}"),
    })
}

/// The parts of a link's path and query that could be the cells of a puzzle.
pub(super) fn long_parts(link: &str) -> Vec<String> {
    let text = unescaped(link);
    let parts = text.split(['/', '?', '&', '=', '#', ':']).skip(3).filter(|part| part.len() >= 36);
    parts.map(|part| part.strip_suffix(".html").unwrap_or(part).to_owned()).collect()
}

/// The note for a puzzle whose cells stand in a link that names a variant.
pub(super) fn note_on(text: &str) -> Option<String> {
    let link = link_in(text)?.to_ascii_lowercase();
    let word = VARIANT_WORDS.iter().chain(&SETTERS_SITES).find(|word| link.contains(*word))?;
    Some(format!("the link says `{word}`, but only givens were read from this line: give any other rules yourself"))
}

/// The puzzle of a line that has an f-puzzles link, or the packed part of one alone.
pub(super) fn f_puzzles(text: &str) -> Option<Result<(Variant, Grid), String>> {
    if !(text.as_bytes().contains(&b'/') || text.as_bytes().contains(&b'N')) || is_comment(text) {
        return None;
    }
    let bare = text.trim().trim_matches('"');
    let after = |marker: &str| {
        text.match_indices(marker).map(|(at, _)| &text[at + marker.len()..]).find(|rest| rest.starts_with(PACKED_START))
    };
    let alone = || {
        ["fpuzzles", "fpuz", ""]
            .iter()
            .filter_map(|start| bare.strip_prefix(start))
            .find(|rest| rest.starts_with("N4I") && rest.split(' ').next().is_some_and(|word| word.len() > 40))
    };
    let Some(packed) = MARKERS.into_iter().find_map(after).or_else(alone) else {
        let names_a_puzzle = |site: &&str| {
            text.split_once(&format!("{site}/"))
                .is_some_and(|(_, rest)| rest.starts_with(|mark: char| mark.is_ascii_alphanumeric() || mark == '?'))
        };
        let why = "this link is a short one, or in a format other than that of f-puzzles: open it and export an f-puzzles link, or start the line with `# `";
        return (SETTERS_SITES.iter().any(names_a_puzzle)
            && !text.split(|mark| is_separator(mark) || mark == '/').any(is_cells))
        .then(|| Err(why.into()));
    };
    let end =
        packed.find(|mark: char| !mark.is_ascii_alphanumeric() && !"+/-=% ".contains(mark)).unwrap_or(packed.len());
    let json = fpuzzles::unpack(&unescaped(&packed[..end]));
    Some(json.and_then(|json| {
        let json = serde_json::from_str(&json).map_err(|_| "the link is damaged: what it holds is no JSON")?;
        fpuzzles::puzzle(&json)
    }))
}
