//! Numbers as spreadsheets show them: with a decimal comma, groups of thousands or a currency sign.

use super::Separator;
use crate::format::DecimalMark::{self, Comma, Point};
use crate::{Cost, CostError};

const CURRENCIES: [char; 6] = ['$', '€', '£', '¥', '₹', '₩'];

/// The reader of a column of numbers. What `1.200` means depends on the column's other cells, so it must
/// [`see`](Self::see) them all before it reads one.
#[derive(Clone, Copy, Debug)]
pub struct NumberColumn {
    /// The mark that the user gave.
    given: Option<DecimalMark>,
    /// The mark of the first cell that is a number under only one.
    shown: Option<DecimalMark>,
    /// The mark that goes with the table's separator.
    usual: DecimalMark,
    /// Whether every cell has the usual mark and three decimals, as when a program wrote them, and no currency sign.
    uniform: bool,
}

impl NumberColumn {
    /// The reader of a column in a table with this separator, and with this decimal mark if it is known.
    pub fn new(separator: Separator, given: Option<DecimalMark>) -> Self {
        let usual = if separator == Separator::SEMICOLON { Comma } else { Point };
        Self { given, shown: None, usual, uniform: true }
    }

    /// Learns what a cell tells of the decimal mark.
    pub fn see(&mut self, cell: &str) {
        if cell.is_empty() || self.given.or(self.shown).is_some() {
            return;
        }
        self.uniform &= cell.contains(symbol(self.usual)) && !cell.contains(CURRENCIES);
        if cell.contains(['.', ',']) {
            self.shown = match (parse(cell, Point), parse(cell, Comma)) {
                (Ok(_), Err(_)) => Some(Point),
                (Err(_), Ok(_)) => Some(Comma),
                _ => None,
            };
        }
    }

    /// The number in a cell, or else what is wrong and perhaps what to do.
    pub fn read(&self, cell: &str) -> Result<Cost, (String, Option<String>)> {
        let known = self.given.or(self.shown).or(self.uniform.then_some(self.usual));
        let mark = known.unwrap_or(self.usual);
        let other = || parse(cell, if mark == Point { Comma } else { Point });
        match parse(cell, mark) {
            Ok(number) if known.is_some() || !cell.contains(['.', ',']) => Ok(number),
            Ok(number) => match other() {
                Ok(second) if second != number => {
                    let (point, comma) = if mark == Point { (number, second) } else { (second, number) };
                    let help = format!("`--decimal point` reads it as {point}, and `--decimal comma` as {comma}");
                    Err((format!("`{cell}` may have thousands or decimals"), Some(help)))
                }
                _ => Ok(number),
            },
            Err(_) if other().is_ok() => {
                let source = if self.given.is_some() { "the given decimal mark" } else { "the costs above" };
                Err((format!("`{cell}` doesn't go with {source}: decimals follow `{}`", symbol(mark)), None))
            }
            Err(error) => Err((format!("{error}, not `{cell}`"), None)),
        }
    }
}

/// Whether the cell is a number under either decimal mark.
pub fn is_number(cell: &str) -> bool {
    parse(cell, Point).is_ok() || parse(cell, Comma).is_ok()
}

/// The cell as a whole number, such as `12` or `12,0`, unless its value depends on the decimal mark.
pub fn whole_number(cell: &str) -> Option<u32> {
    let number = match (parse(cell, Point), parse(cell, Comma)) {
        (Ok(point), Ok(comma)) if point != comma => return None,
        (point, comma) => point.or(comma).ok()?,
    };
    number.units(0)?.try_into().ok().filter(|_| !cell.contains(CURRENCIES))
}

/// A number with a decimal point, and with one more zero if its three decimals could pass for thousands.
pub(crate) fn unambiguous(number: String) -> String {
    let has_two_readings = number.contains('.') && parse(&number, Comma).is_ok();
    if has_two_readings { number + "0" } else { number }
}

fn symbol(mark: DecimalMark) -> char {
    if mark == Point { '.' } else { ',' }
}

fn parse(cell: &str, mark: DecimalMark) -> Result<Cost, CostError> {
    if cell.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.' && mark == Point) {
        return cell.parse();
    }
    let is_trimming = |c: char| c.is_whitespace() || CURRENCIES.contains(&c);
    let cell = cell.trim_matches(is_trimming);
    let negative = cell.strip_prefix(['-', '−']).or_else(|| cell.strip_prefix('(')?.strip_suffix(')'));
    let number = negative.unwrap_or(cell).trim_matches(is_trimming);
    let (whole, fraction) = number.split_at(number.find(symbol(mark)).unwrap_or(number.len()));
    let groups: Vec<&str> = whole.split(|c: char| matches!(c, '.' | ',' | '\'' | '’') || c.is_whitespace()).collect();
    if let [first, rest @ ..] = &groups[..]
        && !rest.is_empty()
    {
        let first = first.strip_prefix('+').unwrap_or(first);
        let fits = |group: &str, least| (least..=3).contains(&group.len()) && group.bytes().all(|b| b.is_ascii_digit());
        if !fits(first, 1) || first.starts_with('0') || !rest.iter().all(|group| fits(group, 3)) {
            return Err(CostError::NotANumber);
        }
    }
    let sign = if negative.is_some() { "-" } else { "" };
    format!("{sign}{}{}", groups.concat(), fraction.replacen(symbol(mark), ".", 1)).parse()
}
