//! Partial squares, as typed or as a spreadsheet saves them.

use excover::format::Diagnostic;

use super::{Latin, MAX_ORDER};
use crate::lines::{Text, cells};

const FORM: &str =
    "a line is a row of numbers from 1 or letters from A, with `.` for an empty cell; `#` starts a comment";

pub(super) fn read(text: &str) -> Result<Latin, Diagnostic> {
    let text = Text::new(text);
    let mut lines: Vec<(&str, Vec<&str>)> = text.rows().map(|line| (line, cells(line))).collect();
    let is_filled = |line: &(&str, Vec<&str>)| line.1.iter().any(|cell| !cell.is_empty());
    // A spreadsheet's title is one cell with a word in it.
    let is_title = |(line, cells): &(&str, Vec<&str>)| {
        let first = line.split([',', ';', '\t']).next().unwrap_or(line);
        let is_word = |word: &str| word.len() > 2 && word.chars().all(|c| c.is_alphabetic() || c == '=');
        cells.iter().all(|cell| cell.is_empty() || first.contains(cell)) && first.split(' ').any(is_word)
    };
    if lines.last().is_some_and(|line| line.0.contains([',', ';', '\t'])) {
        lines.drain(..lines.iter().take_while(|line| is_title(line)).count());
    }
    // A sheet may go on below a square that starts in its first row.
    if let Some(width) = lines.first().filter(|first| is_filled(first)).map(|first| first.1.len()) {
        while lines.len() > width && lines.pop_if(|line| !is_filled(line)).is_some() {}
    }
    // A separator after every row makes a column too many.
    let rows = lines.len();
    if lines.iter().all(|(_, cells)| cells.len() == rows + 1 && cells[rows].is_empty()) {
        lines.iter_mut().for_each(|(_, cells)| cells.truncate(rows));
    }
    // Rows of bare separators are rows of the square if it needs them, and else just empty lines.
    if lines.iter().any(|line| line.1.len() != lines.len()) {
        lines.retain(is_filled);
    }
    let order = lines.len();
    let Some(&(last, _)) = lines.last() else { return Err(text.at_bytes(0..0, "there are no rows").with_help(FORM)) };
    if order > MAX_ORDER {
        return Err(text.at(last, format_args!("a square has at most {MAX_ORDER} rows")));
    }
    if let Some((line, cells)) = lines.iter().find(|line| line.1.len() != order) {
        let message = format_args!("this row has {} cells, and the square has {order} rows", cells.len());
        return Err(text.at(line, message).with_help(FORM));
    }
    let all = || lines.iter().flat_map(|line| &line.1).copied();
    let is_blank = |cell: &str| matches!(cell, "" | "." | "_" | "-" | "?" | "*");
    if let Some(zero) = all().find(|&cell| cell == "0").filter(|_| all().any(is_blank)) {
        let message = "this 0 may be a symbol or an empty cell, since empty cells are also written another way";
        return Err(text.at(zero, message).with_help(FORM));
    }
    let letter = |cell: &str| cell.parse::<char>().ok().filter(char::is_ascii_alphabetic);
    let lettered = all().find(|cell| !is_blank(cell) && *cell != "0").and_then(letter).is_some() && order <= 26;
    let name = |symbol: usize| if lettered { char::from(b'@' + symbol as u8).to_string() } else { symbol.to_string() };
    let symbol = |cell: &&str| {
        let number = match letter(cell) {
            _ if is_blank(cell) || *cell == "0" => return Ok(0),
            Some(letter) if lettered => Some(usize::from(letter.to_ascii_uppercase() as u8 - b'@')),
            _ => cell.strip_suffix(".0").unwrap_or(cell).parse().ok().filter(|_| !lettered),
        };
        let unknown =
            || text.at(cell, format_args!("`{cell}` is not one of the symbols {} to {}", name(1), name(order)));
        number.filter(|number| (1..=order).contains(number)).ok_or_else(|| unknown().with_help(FORM))
    };
    let rows = lines.iter().map(|line| line.1.iter().map(symbol).collect()).collect::<Result<Vec<_>, _>>()?;
    let latin = Latin::partial(&rows).map_err(|invalid| text.at(last, invalid))?;
    Ok(Latin { names: (1..=order).map(name).collect(), ..latin })
}
