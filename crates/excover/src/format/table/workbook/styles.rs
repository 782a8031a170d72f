//! The number formats of an `.xlsx` file. It keeps a date as a number of days, which only its format tells from others.

use super::values::NumberStyle;
use super::xml::{Node, number, walk};
use crate::format::Diagnostic;

/// The number style of each cell style, by its index.
pub(super) fn read(part: &[u8]) -> Result<Vec<NumberStyle>, Diagnostic> {
    /// Several times as many formats as spreadsheets allow.
    const IDS: usize = 1 << 16;
    let (mut defined, mut styles) = (Vec::new(), Vec::new());
    // Other lists, such as that of conditional formats, have elements with the same names.
    let (mut in_formats, mut in_styles) = (false, false);
    walk(part, &mut |node| {
        match node {
            Node::Start("numFmts", _) | Node::End("numFmts") => in_formats = !in_formats,
            Node::Start("cellXfs", _) | Node::End("cellXfs") => in_styles = !in_styles,
            Node::Start("numFmt", attributes) if in_formats => {
                let id = (number(&attributes.get("numFmtId")?)? as usize).min(IDS);
                defined.resize(defined.len().max(id + 1), None);
                defined[id] = Some(of_code(&attributes.get("formatCode")?));
            }
            Node::Start("xf", attributes) if in_styles => {
                let id = attributes.get("numFmtId")?.parse().unwrap_or(0);
                styles.push(defined.get(id).copied().flatten().unwrap_or_else(|| built_in(id)));
            }
            _ => {}
        }
        Ok(true)
    })?;
    Ok(styles)
}

/// The formats that a file need not define. Those from 27 on, but for 45 to 47, are East Asian and Thai.
fn built_in(id: usize) -> NumberStyle {
    match id {
        9 | 10 | 67 | 68 => NumberStyle::Percent,
        14..=17 | 22 | 27..=31 | 34..=36 | 50..=58 | 71..=74 | 77 | 81 => NumberStyle::Date,
        18..=21 | 32 | 33 | 45 | 47 | 75 | 76 | 78 | 80 => NumberStyle::TimeOfDay,
        46 | 79 => NumberStyle::Duration,
        _ => NumberStyle::Plain,
    }
}

/// The style of a format such as `0.0%`, `d mmm` or `[h]:mm`.
fn of_code(code: &str) -> NumberStyle {
    /// More digits than a spreadsheet keeps.
    const MOST_DIGITS: usize = 20;
    let (mut letters, mut plain) = (code.chars().map(|letter| letter.to_ascii_lowercase()), String::new());
    while let Some(letter) = letters.next() {
        match letter {
            ';' => break,
            '"' => _ = letters.find(|&letter| letter == '"'),
            '\\' | '_' | '*' => _ = letters.next(),
            // Brackets hold a colour, a condition, a language, or a unit of elapsed time.
            '[' => {
                let inside: String = letters.by_ref().take_while(|&letter| letter != ']').collect();
                if !inside.is_empty() && inside.chars().all(|letter| "hms".contains(letter)) {
                    return NumberStyle::Duration;
                }
            }
            _ => plain.push(letter),
        }
    }
    match plain {
        _ if plain.contains(['d', 'y']) => NumberStyle::Date,
        _ if plain.contains(['h', 's']) => NumberStyle::TimeOfDay,
        _ if plain.contains('m') => NumberStyle::Date,
        _ if plain.contains('%') => NumberStyle::Percent,
        _ if (2..MOST_DIGITS).contains(&plain.len()) && plain.chars().all(|digit| digit == '0') => {
            NumberStyle::Padded(plain.len())
        }
        _ => NumberStyle::Plain,
    }
}
