//! The rows under a sheet's header that are notes or totals. None is skipped if it could also be a person.

use excover::format::table::{heading_words, is_about_totals, is_number, is_one_of};

use super::cells;
use super::layout::{CellError, Layout};
use crate::roster::ward::Ward;

/// The first words of a note in the column of names.
const NOTES: [&str; 8] = ["note", "notes", "comment", "comments", "legend", "updated", "revised", "printed"];
/// The words that are usual in the name of a row of totals, besides the shifts.
const TOTAL_WORDS: [&str; 25] = [
    "total", "subtotal", "sub", "grand", "ward", "team", "staff", "nurse", "people", "hour", "shift", "cover", "on",
    "duty", "working", "worked", "per", "daily", "weekly", "day", "week", "weekend", "early", "late", "night",
];

/// Whether a text starts as a note does. `Key` does so only before a colon or alone, since it may also start a name.
fn starts_as_note(text: &str) -> bool {
    text.split(':').next().is_some_and(|start| is_one_of(start.trim(), &["key"]))
        || heading_words(text).first().is_some_and(|first| is_one_of(first, &NOTES))
}

/// Whether a cell in the column of names looks like a note, or like a key to the shifts such as `E = early`.
pub(super) fn is_note(name: &str) -> bool {
    starts_as_note(name) || name.contains('=')
}

/// Whether a person's day may have this text.
fn is_request(ward: &Ward, text: &str) -> bool {
    !text.is_empty() && cells::cell(ward, 0, text, 1).is_ok()
}

/// Whether the name of a note or of totals could as well be a person's, as `Key`, `Legend Smith`, `Sam (FTE=0.8)` and
/// `Total Care agency` could.
pub fn may_be_a_name(ward: &Ward, name: &str) -> bool {
    if name.ends_with(':') || name.split_once(':').is_some_and(|(label, _)| starts_as_note(label)) {
        return false;
    }
    if is_about_totals(name) {
        let is_usual = |word: &str| is_one_of(word, &TOTAL_WORDS) || is_request(ward, word);
        return !heading_words(name).iter().all(|word| is_usual(word) || word.strip_suffix('s').is_some_and(is_usual));
    }
    if let Some((explained, _)) = name.split_once('=') {
        // A key explains a shift, or another code such as `AL` or `?`.
        let words: Vec<&str> = explained.split([' ', '(']).filter(|word| !word.is_empty()).collect();
        let is_code = words.len() < 2 && !explained.contains(char::is_lowercase);
        return !is_code && !words.last().is_some_and(|last| is_request(ward, last));
    }
    match name.split_whitespace().collect::<Vec<_>>()[..] {
        [only] => is_one_of(only, &["key"]),
        [first, second, ..] => is_one_of(first, &["note", "legend"]) && second.starts_with(char::is_uppercase),
        [] => false,
    }
}

/// Refuses a row that the layout skips, but that may be a person.
pub(super) fn check(ward: &Ward, layout: &Layout, rows: &[Vec<String>]) -> Result<(), CellError> {
    for index in (layout.header.end..rows.len()).filter(|index| layout.people.binary_search(index).is_err()) {
        let name = &rows[index][layout.name];
        if name.is_empty() || name.ends_with(':') {
            continue;
        }
        // In a row of totals a number is a total, even if a shift has it as its code. So are `7:30` and `80%`.
        let is_total = |cell: &&String| {
            let has_unit = cell.starts_with(|first: char| first.is_ascii_digit()) && !is_request(ward, cell);
            is_about_totals(name) && (is_number(cell) || has_unit)
        };
        let (totals, others): (Vec<_>, Vec<_>) = layout.days.iter().map(|&day| &rows[index][day]).partition(is_total);
        if others.iter().any(|cell| is_request(ward, cell)) || totals.is_empty() && may_be_a_name(ward, name) {
            let help = "if it is a person, write the name another way, and if not, end the cell with a colon";
            return Err(
                CellError::new(index, layout.name, format!("`{name}` may be a person or a note")).with_help(help)
            );
        }
    }
    Ok(())
}
