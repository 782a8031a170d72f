//! Partial squares, as typed or as a spreadsheet saves them.

use excover::format::table::{Row, Separator, Table, whole_number};
use excover::format::{Diagnostic, ReadOptions, Text};

use super::{Latin, MAX_ORDER};
use crate::rows::{cells, starts_with_hash};

const FORM: &str =
    "a line is a row of numbers from 1 or letters from A, with `.` for an empty cell; `# ` starts a comment";

/// A row, and its cells.
type Line<'r, 'a> = (&'r Row<'a>, Vec<&'r str>);

impl Latin {
    /// As [`read`](Self::read), but from a file's bytes, with options that settle what the file leaves open.
    pub fn read_with(source: &[u8], options: ReadOptions) -> Result<Self, Diagnostic> {
        let text = Text::new(source);
        let table = find_separator(Table::new(text, Separator::SPACES)?);
        // No symbol starts with `#`. A row that is taken for a comment leaves the square a row short, which is an
        // error.
        let rows =
            table.all_rows().filter(|row| !row.as_ref().is_ok_and(starts_with_hash)).collect::<Result<Vec<_>, _>>()?;
        let lines = square_of(table, &rows, options.header);
        if options.header.is_none() && could_be_labeled(&lines) {
            let error = text.at(lines[0].0.place, "this row and the first column may be labels, or part of the square");
            return Err(error.with_help("say which with `--header yes` or `--header no`"));
        }
        let order = lines.len();
        let Some(&(last, _)) = lines.last() else { return Err(text.at_start("there are no rows").with_help(FORM)) };
        if order > MAX_ORDER {
            return Err(text.at(last.place, format_args!("a square has at most {MAX_ORDER} rows")));
        }
        if let Some((row, cells)) = lines.iter().find(|line| line.1.len() != order) {
            let message = format_args!("this row has {} cells, and the square has {order} rows", cells.len());
            let help = match lines[1..].iter().all(|line| line.1.len() + 1 == order) && options.header.is_none() {
                true => "say whether the first row is a header, with `--header yes` or `--header no`",
                false => FORM,
            };
            return Err(text.at(row.place, message).with_help(help));
        }
        let all =
            || lines.iter().flat_map(|(row, cells)| cells.iter().enumerate().map(move |(at, &cell)| (*row, at, cell)));
        let is_blank = |cell: &str| matches!(cell, "" | "." | "_" | "-" | "?" | "*");
        let is_zero = |cell: &str| whole_number(cell) == Some(0);
        if let Some((row, at, _)) = all().find(|cell| is_zero(cell.2)).filter(|_| all().any(|cell| is_blank(cell.2))) {
            let message = "this 0 may be a symbol or an empty cell, since empty cells are also written another way";
            return Err(table.at(row, at, message).with_help(FORM));
        }
        let letter = |cell: &str| cell.parse::<char>().ok().filter(char::is_ascii_alphabetic);
        let first_given = all().map(|cell| cell.2).find(|cell| !is_blank(cell) && !is_zero(cell));
        let lettered = first_given.and_then(letter).is_some() && order <= 26;
        let name =
            |symbol: usize| if lettered { char::from(b'@' + symbol as u8).to_string() } else { symbol.to_string() };
        let symbol = |(row, at, cell): (&Row<'_>, usize, &str)| {
            let number = match letter(cell) {
                _ if is_blank(cell) || is_zero(cell) => return Ok(0),
                Some(letter) if lettered => Some(usize::from(letter.to_ascii_uppercase() as u8 - b'@')),
                _ => whole_number(cell).map(|number| number as usize).filter(|_| !lettered),
            };
            let unknown = || format!("`{cell}` is not one of the symbols {} to {}", name(1), name(order));
            number
                .filter(|number| (1..=order).contains(number))
                .ok_or_else(|| table.at(row, at, unknown()).with_help(FORM))
        };
        let symbols = all().map(symbol).collect::<Result<Vec<_>, _>>()?;
        let square: Vec<Vec<usize>> = symbols.chunks(order).map(<[usize]>::to_vec).collect();
        let latin = Latin::partial(&square).map_err(|invalid| text.at(last.place, invalid))?;
        Ok(Latin { names: (1..=order).map(name).collect(), ..latin })
    }
}

/// The `typed` table, or the same text with the separator of its last row. Tabs beside spaces are taken as mere layout.
fn find_separator(typed: Table<'_>) -> Table<'_> {
    let cuts_last_row = |table: &Table<'_>| {
        let last = table.all_rows().map_while(Result::ok).filter(|row| !starts_with_hash(row)).last();
        last.is_some_and(|row| row.width() > 1 && !row.filled().any(|(_, cell)| cell.contains(' ')))
    };
    let saved =
        [Separator::SEMICOLON, Separator::COMMA, Separator::TAB].map(|separator| typed.with_separator(separator));
    saved.into_iter().find(cuts_last_row).unwrap_or(typed)
}

/// Whether the cells count upwards, in numbers or in letters.
fn are_consecutive(cells: &[&str]) -> bool {
    cells.windows(2).all(|pair| match (whole_number(pair[0]), pair[0].as_bytes()) {
        (Some(number), _) => whole_number(pair[1]) == number.checked_add(1),
        (None, [letter]) => pair[1].as_bytes() == [letter + 1],
        _ => false,
    })
}

/// Whether the corner is empty, and the rest of the first row and of the first column count upwards.
fn could_be_labeled(lines: &[Line<'_, '_>]) -> bool {
    let column: Vec<&str> = lines.iter().filter_map(|line| line.1.first().copied()).collect();
    let are_labels = |cells: &[&str]| cells.len() > 2 && cells[0].is_empty() && are_consecutive(&cells[1..]);
    are_labels(&column) && are_labels(&lines[0].1)
}

/// The rows of the square, without the titles above it and the empty cells around it.
fn square_of<'r, 'a>(table: Table<'a>, rows: &'r [Row<'a>], has_header: Option<bool>) -> Vec<Line<'r, 'a>> {
    // A title is one cell with a word in it.
    let is_title = |row: &&Row<'a>| {
        let is_word = |word: &str| word.len() > 2 && word.chars().all(char::is_alphabetic);
        table.separator != Separator::SPACES && row.filled().len() == 1 && row.cell(0).split(' ').any(is_word)
    };
    let mut below = rows.iter().skip_while(is_title).skip_while(|row| has_header == Some(true) && row.is_blank());
    let mut lines: Vec<Line<'r, 'a>> =
        below.clone().skip(usize::from(has_header == Some(true))).map(|row| (row, cells(table, row))).collect();
    // Below the empty corner of a header stand the labels of the rows.
    let has_corner = below.next().is_some_and(|header| header.cell(0).is_empty());
    if has_header == Some(true) && has_corner {
        lines.iter_mut().for_each(|(_, cells)| _ = cells.drain(..cells.len().min(1)));
    }
    let is_filled = |line: &Line<'r, 'a>| !line.0.is_blank();
    // A sheet may go on below a square that starts in its first row. But if there is just one row too many, and the
    // first numbers the columns, that one may be a header.
    let may_be_header =
        |cells: &[&str]| has_header.is_none() && lines.len() == cells.len() + 1 && are_consecutive(cells);
    let first = lines.first().filter(|first| is_filled(first));
    if first.is_some_and(|first| first.1.len() > 1 && may_be_header(&first.1)) && !lines.iter().all(is_filled) {
        return lines;
    }
    if let Some(width) = first.map(|first| first.1.len()) {
        while lines.len() > width && lines.pop_if(|line| !is_filled(line)).is_some() {}
    }
    // A separator after every row makes a column too many.
    let height = lines.len();
    if lines.iter().all(|(_, cells)| cells.len() == height + 1 && cells[height].is_empty()) {
        lines.iter_mut().for_each(|(_, cells)| cells.truncate(height));
    }
    // Rows of bare separators are rows of the square if it needs them, and else just empty lines.
    if lines.iter().any(|line| line.1.len() != lines.len()) {
        lines.retain(is_filled);
    }
    lines
}
