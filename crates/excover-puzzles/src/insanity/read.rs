//! Cubes, as typed or as a spreadsheet saves them.

use excover::format::table::{Row, Separator, Table};
use excover::format::{Diagnostic, ReadOptions, Text};
use rustc_hash::FxHashSet;

use super::{FACES, Insanity};
use crate::rows::{cells, saved_separator, without_comments};

const FORM: &str = "a line has a cube's colours in the order top, front, right, back, left, bottom";

impl Insanity {
    /// As [`read`](Self::read), but from a file's bytes, with options that settle what the file leaves open.
    pub fn read_with(source: &[u8], options: ReadOptions) -> Result<Self, Diagnostic> {
        let text = Text::new(source);
        let table = find_separator(Table::new(text, Separator::SPACES)?);
        let rows = without_comments(table, |row| row.filled().len() >= FACES.len())?;
        let lines: Vec<Vec<&str>> = rows.iter().map(|row| colors(table, row)).collect();
        let columns = |line: &[&str]| match options.header {
            Some(false) => [None; 6],
            _ => FACES.map(|face| line.iter().position(|cell| cell.eq_ignore_ascii_case(face))),
        };
        let is_header = |line: &Vec<&str>| columns(line).iter().all(Option::is_some);
        // The number of rows above the first cube or header.
        let skipped = match (lines.iter().position(is_header), options.header) {
            (Some(header), _) => header,
            (None, Some(true)) => {
                lines.iter().position(|line| line.len() >= FACES.len()).map_or(0, |header| header + 1)
            }
            (None, _) => 0,
        };
        let (mut cubes, mut order, mut width) = (Vec::new(), [0, 1, 2, 3, 4, 5], 6);
        for (index, (row, line)) in rows.iter().zip(&lines).enumerate() {
            let fault = |message: &str| Err(text.at(row.place, message).with_help(FORM));
            let named = columns(line);
            if index < skipped && (options.header == Some(true) || row.filled().len() < FACES.len()) {
                if named.iter().any(Option::is_some) && line.len() >= FACES.len() {
                    return fault("this header doesn't name all six faces");
                }
            } else if index < skipped {
                return fault("this line is above the header, and may be a title or a cube");
            } else if is_header(line) {
                order = named.map(Option::unwrap_or_default);
                width = line.len();
            } else if named.iter().any(Option::is_some) {
                return fault("this header doesn't name all six faces");
            } else if !(6..=width).contains(&line.len()) {
                return fault(&format!("a cube has six faces, and this line has {}", line.len()));
            } else {
                let cube = order.map(|column| line.get(column).copied().unwrap_or_default());
                if let Some(face) = cube.iter().position(|color| color.is_empty()) {
                    return fault(&format!("the {} of this cube has no colour", FACES[face]));
                }
                cubes.push(cube);
            }
        }
        let Some(last) = rows.last().filter(|_| !cubes.is_empty()) else {
            return Err(text.at_start("there are no cubes").with_help(FORM));
        };
        if options.header.is_none() && cubes.len() == rows.len() && could_be_header(&cubes) {
            let error = text.at(rows[0].place, "this row may be a header or a cube");
            return Err(error.with_help("say which with `--header yes` or `--header no`"));
        }
        Self::new(&cubes).map_err(|invalid| text.at(last.place, invalid))
    }
}

/// The `typed` table, or the same text with a spreadsheet's separator. Tabs that only line up six words count as typed.
fn find_separator(typed: Table<'_>) -> Table<'_> {
    match saved_separator(typed) {
        Some(Separator::TAB) if typed.sample().iter().all(|row| row.width() == FACES.len()) => typed,
        separator => typed.with_separator(separator.unwrap_or(Separator::SPACES)),
    }
}

/// The cells of a row, without the empty ones at its end. A word with both capitals and small letters stays whole.
fn colors<'r>(table: Table<'_>, row: &'r Row<'_>) -> Vec<&'r str> {
    if row.width() == 1 && row.place.contains(char::is_uppercase) && row.place.contains(char::is_lowercase) {
        return vec![row.cell(0)];
    }
    let mut colors = cells(table, row);
    while colors.pop_if(|cell| cell.is_empty()).is_some() {}
    colors
}

/// Whether the first cube has six different colours, two or more of which no other cube has. A header in other
/// words would look like that, even if `R` stands for both right and red.
fn could_be_header(cubes: &[[&str; 6]]) -> bool {
    let colors =
        |cubes: &[[&str; 6]]| cubes.iter().flatten().map(|color| color.to_lowercase()).collect::<FxHashSet<_>>();
    let first = colors(&cubes[..1]);
    cubes.len() > 1 && first.len() == FACES.len() && first.difference(&colors(&cubes[1..])).count() >= 2
}
