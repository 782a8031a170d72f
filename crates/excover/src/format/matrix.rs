//! Reading a plain matrix of zeros and ones. Its items are named by their column numbers, from 1.

use super::names::ProblemReader;
use super::table::is_one_of;
use super::text::{Text, is_space, to_name, trim};
use super::{Diagnostic, Parsed, ReadOptions};
use crate::{Bounds, Cost};

/// What people and array printers put between cells.
fn is_separator(byte: u8) -> bool {
    is_space(byte) || b",;|[](){}\"".contains(&byte)
}

fn fields(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(|&byte| is_separator(byte)).filter(|field| !field.is_empty())
}

fn is_binary(field: &[u8]) -> bool {
    field.iter().all(|byte| matches!(byte, b'0' | b'1'))
}

/// The value of a cell that is written as 0 or 1, with or without decimals.
fn cell(field: &[u8]) -> Option<bool> {
    match field {
        b"0" => Some(false),
        b"1" => Some(true),
        _ if !field.iter().any(|byte| b".eE".contains(byte)) => None,
        _ => to_name(field).parse::<f64>().ok().filter(|&value| value == 0.0 || value == 1.0).map(|value| value == 1.0),
    }
}

/// Whether the line could be a row of a matrix.
pub(super) fn is_row(line: &[u8]) -> bool {
    fields(line).next().is_some() && fields(line).all(|field| is_binary(field) || cell(field).is_some())
}

/// Whether a line above a matrix of this `width` is a title or the columns' names, and not a row with a mistake in it.
fn is_heading(line: &[u8], width: usize) -> bool {
    const MARKS: [&str; 13] = ["x", "o", "y", "n", "t", "f", ".", "-", "yes", "no", "true", "false", "nan"];
    let mut parts: Vec<&[u8]> = fields(line).collect();
    let is_word = |field: &&&[u8]| to_name(field).contains(char::is_alphabetic);
    if line[0].is_ascii_digit() || 2 * parts.iter().filter(is_word).count() < parts.len() {
        return false;
    }
    let cells = |parts: &[&[u8]]| parts.iter().filter(|part| is_binary(part) || cell(part).is_some()).count();
    let is_mark = |part: &&[u8]| cells(&[part]) == 1 || is_one_of(&to_name(part), &MARKS);
    if let [packed] = parts[..]
        && packed.len() == width
        && packed.chunks(1).all(|part| is_mark(&part) || part == b"l")
    {
        parts = packed.chunks(1).collect();
    }
    let has_shape_of_row = parts.len() == width || parts.iter().all(|part| part.len() == 1);
    // Columns may well be named x and y.
    let is_marks = parts.iter().all(is_mark) && !parts.concat().eq_ignore_ascii_case(b"xy");
    if has_shape_of_row { cells(&parts) == 0 && !is_marks } else { cells(&parts) <= 1 }
}

/// The rows on a line. A program may print several, as in `[[1, 0], [0, 1]]` or `A = [1 0; 0 1]`.
fn rows_on(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    let open = line.iter().position(|byte| b"[{".contains(byte)).unwrap_or(0);
    let line = if matches!(trim(&line[..open]), [.., b'=' | b'(']) { &line[open..] } else { line };
    let first = line.split(|byte| b"]});".contains(byte)).next().unwrap_or(line);
    let brackets = first.iter().filter(|byte| b"[{(".contains(byte)).count();
    let has_rows =
        line.first().is_some_and(|byte| b"[{(".contains(byte)) && (brackets > 1 || fields(first).count() > 1);
    // A semicolon ends a row only where something else stands between the cells.
    let ends: &[u8] = match (has_rows, fields(first).count() > 1) {
        (false, _) => b"",
        (true, false) => b"]})",
        (true, true) => b"]});",
    };
    line.split(move |byte| ends.contains(byte))
        .map(move |row| if has_rows { trim(row.strip_prefix(b",").unwrap_or(row)) } else { row })
}

pub(super) fn read(text: Text<'_>, options: ReadOptions) -> Result<Parsed, Diagnostic> {
    let uncommented = text.lines().filter(|line| !line.starts_with(b"#"));
    let filled = uncommented.flat_map(rows_on).filter(|line| fields(line).next().is_some());
    let lines = filled.filter(|line| line[0] != b'|' || is_row(line));
    let mut cells = Vec::new();
    if let Some(row) = lines.clone().find(|line| is_row(line)) {
        // Any error in this row is reported when its turn comes.
        _ = read_row(text, row, &mut cells);
    }
    let width = cells.len();
    let headings = lines.clone().take_while(|line| is_heading(line, width));
    let names_columns = |line: &[u8]| fields(line).count() == width;
    // NumPy writes a header as a comment.
    let comments = text.lines().map_while(|line| line.strip_prefix(b"#"));
    let is_commented = comments.last().is_some_and(names_columns) && lines.clone().next().is_some_and(is_row);
    let skipped = match options.header {
        Some(false) => 0,
        Some(true) if !is_commented && !headings.clone().any(names_columns) => headings.count() + 1,
        _ => headings.count(),
    };
    let (rows, mut reader) = (lines.skip(skipped), ProblemReader::new(text, options));
    let mut names: Vec<String> = Vec::new();
    for row in rows {
        read_row(text, row, &mut cells).map_err(|error| match error.help {
            None if names.is_empty() && options.header.is_none() => {
                error.with_help("if this line names the columns, say so with `--header yes`; a title starts with `#`")
            }
            _ => error,
        })?;
        if names.is_empty() {
            names.extend((1..=cells.len()).map(|column| column.to_string()));
            for name in &names {
                reader.declare(name.as_bytes(), row, Some(Bounds::ONCE))?;
            }
        } else if cells.len() != names.len() {
            return Err(text
                .at(row, format!("this row has {} cells, but the first has {}", cells.len(), names.len()))
                .with_help("write a 0 or a 1 in every column"));
        }
        for (name, _) in names.iter().zip(&cells).filter(|&(_, &one)| one) {
            reader.add_use(name.as_bytes(), row, None)?;
        }
        reader.end_option(row, Some(Cost::ZERO))?;
    }
    if names.is_empty() {
        return Err(text.at_start("the input has no row of zeros and ones"));
    }
    Ok(reader.finish())
}

fn read_row(text: Text<'_>, row: &[u8], cells: &mut Vec<bool>) -> Result<(), Diagnostic> {
    cells.clear();
    let packed = fields(row).nth(1).is_none();
    for field in fields(row) {
        match cell(field) {
            Some(one) => cells.push(one),
            None if packed && is_binary(field) => cells.extend(field.iter().map(|&digit| digit == b'1')),
            None => return Err(text.at(field, format!("a cell is 0 or 1, not `{}`", to_name(field)))),
        }
    }
    // Were an empty cell skipped, the cells after it would land in the wrong columns.
    let is_gap = |pair: &&[u8]| matches!(*pair, b",," | b";;" | b"\t\t");
    let inner = &row[..row.iter().rposition(|&byte| !is_separator(byte)).unwrap_or(0)];
    match inner.windows(2).find(is_gap).or(matches!(row[0], b',' | b';').then(|| &row[..1])) {
        Some(gap) => Err(text.at(gap, "this cell is empty").with_help("write a 0 or a 1 in every column")),
        None => Ok(()),
    }
}
