//! Costs as spreadsheets show them: with a decimal comma, groups of thousands or a currency sign.

use crate::{Cost, CostError};

const CURRENCIES: [char; 6] = ['$', '€', '£', '¥', '₹', '₩'];

/// Whether the cell is negative, and its digits and marks.
fn bare(cell: &str) -> (bool, &str) {
    let is_trimming = |c: char| c.is_whitespace() || CURRENCIES.contains(&c);
    let cell = cell.trim_matches(is_trimming);
    let negative = cell.strip_prefix(['-', '−']).or_else(|| cell.strip_prefix('(')?.strip_suffix(')'));
    (negative.is_some(), negative.unwrap_or(cell).trim_matches(is_trimming))
}

/// The cost in a cell, if its decimals stand after `decimal_mark`. An empty cell costs nothing.
pub(super) fn parse(cell: &str, decimal_mark: char) -> Result<Cost, CostError> {
    if cell.is_empty() {
        return Ok(Cost::ZERO);
    }
    let (negative, number) = bare(cell);
    let (whole, fraction) = number.split_at(number.find(decimal_mark).unwrap_or(number.len()));
    let groups: Vec<&str> = whole.split(|c: char| matches!(c, '.' | ',' | '\'' | '’') || c.is_whitespace()).collect();
    if let [first, rest @ ..] = &groups[..]
        && !rest.is_empty()
        && !((1..=3).contains(&first.len()) && !first.starts_with('0') && rest.iter().all(|group| group.len() == 3))
    {
        return Err(CostError::NotANumber);
    }
    format!("{}{}{}", if negative { "-" } else { "" }, groups.concat(), fraction.replacen(decimal_mark, ".", 1)).parse()
}

/// What a cell tells of the decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hint {
    /// It means the same under either, or nothing under both.
    None,
    /// It is a number only under this one.
    Mark(char),
    /// It has this mark before three digits, which may be decimals or a group.
    Doubt(char),
}

pub(super) fn hint(cell: &str) -> Hint {
    if !cell.contains(['.', ',']) {
        return Hint::None;
    }
    match (parse(cell, '.'), parse(cell, ',')) {
        (Ok(_), Ok(_)) => Hint::Doubt(if cell.contains('.') { '.' } else { ',' }),
        (Ok(_), Err(_)) => Hint::Mark('.'),
        (Err(_), Ok(_)) => Hint::Mark(','),
        (Err(_), Err(_)) => Hint::None,
    }
}
