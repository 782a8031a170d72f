//! What one line of text is: cells, a title, decoration or a mistake.
//!
//! Cells come out as *symbols*, since their digits are known only once the whole grid is: [`BLANK`], [`MINUS_ONE`],
//! an ASCII digit or capital, or [`NUMBER`] plus a number of two figures.

use super::cells::{RowReaders, is_missing, separators};
use super::{links, mistakes, samurai};
use crate::sudoku::variant::nearest_root;
use crate::sudoku::{BoxShape, MAX_SIZE, MIN_SIZE};

pub(super) const BLANK: u8 = b'.';
/// A blank written as `-1`, beside which a 0 can't be taken for a blank too.
pub(super) const MINUS_ONE: u8 = b'-';
pub(super) const NUMBER: u8 = 128;

pub(super) enum Line {
    /// White space only.
    Empty,
    /// A comment or a border, which may stand anywhere.
    Decoration,
    /// Other text, which may stand between puzzles.
    Title,
    /// A whole puzzle, and its size.
    Puzzle(Vec<u8>, usize),
    /// A row of a grid. Sixteen cells are a row for now, though they may turn out to be a 4x4 puzzle.
    Row(GridRow),
    /// A line that is meant as cells but can't be read, with the reason.
    Fault(String),
}

pub(super) struct GridRow {
    pub symbols: Vec<u8>,
    /// Whether each cell is a field of a table, where an empty field is a blank.
    pub in_table: bool,
    /// Whether it has `-` for a blank.
    pub has_dashes: bool,
    /// Whether it has nothing but dashes, so that it may be a border. The block of rows around it decides that.
    pub may_be_border: bool,
}

/// What is known before a line is read.
#[derive(Clone, Copy)]
pub(super) struct LineContext {
    /// The size that was asked for.
    pub size: Option<usize>,
    /// The width of the rows so far, in an unfinished grid.
    pub width: Option<usize>,
}

pub(super) fn is_comment(text: &str) -> bool {
    let text = text.trim_start_matches(|mark: char| mark.is_whitespace() || mark == '\u{feff}');
    // A spreadsheet's errors, such as `#N/A`, start like comments.
    let first_word = || text.split(is_separator).next().unwrap_or(text);
    let is_error = || is_missing(first_word()) || is_missing(&format!("{}!", first_word()));
    let is_quoted_number = text.strip_prefix('"').and_then(after_row_number).is_some_and(|rest| rest.starts_with('"'));
    ["#", "//", "\"#"].iter().any(|start| text.starts_with(start)) && !is_error() && !is_quoted_number
}

/// The text after a number such as `#12`, if it starts with one.
fn after_row_number(text: &str) -> Option<&str> {
    let (number, rest) = text.split_at(text.find(is_separator)?);
    number.strip_prefix('#').filter(|number| is_label(number)).map(|_| rest)
}

fn is_blank_mark(mark: char) -> bool {
    matches!(mark, '.' | '*' | '_' | '-' | '?' | '·' | '•')
}

/// Whether a character is a letter other than `X`, which may stand for a blank.
fn is_letter(mark: char) -> bool {
    mark.is_ascii_alphabetic() && !matches!(mark, 'x' | 'X')
}

pub(super) fn is_separator(mark: char) -> bool {
    mark.is_whitespace() || ",;:|!+=\"'()[]{}\u{feff}".contains(mark) || ('\u{2500}'..='\u{257f}').contains(&mark)
}

pub(super) fn symbol(mark: char) -> Option<u8> {
    if is_blank_mark(mark) {
        Some(BLANK)
    } else {
        mark.is_ascii_alphanumeric().then(|| mark.to_ascii_uppercase() as u8)
    }
}

/// The symbol of a field that is one cell.
fn field_symbol(field: &str) -> Option<u8> {
    let mut marks = field.chars();
    match (marks.next(), marks.next(), marks.next()) {
        (None, ..) => Some(BLANK),
        (Some(mark), None, _) | (Some('0'), Some(mark @ '0'..='9'), None) => symbol(mark),
        (Some('-'), Some('1'), None) => Some(MINUS_ONE),
        (Some(a), Some(b), None) if is_blank_mark(a) && a == b => Some(BLANK),
        (Some('1'..='9'), Some('0'..='9'), None) => field.parse::<u8>().ok().map(|number| NUMBER + number),
        _ => None,
    }
}

/// The symbol of a table's cell, where a whole number may be written as `5.0`.
pub(super) fn cell_symbol(cell: &str) -> Option<u8> {
    let cell = cell.trim_matches('\'').trim();
    field_symbol(cell.strip_suffix(".0").filter(|whole| !whole.is_empty()).unwrap_or(cell))
}

/// Whether at least `part` in `whole` of a text's characters pass a test.
fn mostly(text: &str, (part, whole): (usize, usize), test: impl Fn(char) -> bool) -> bool {
    text.chars().filter(|&mark| test(mark)).count() * whole >= text.chars().count() * part
}

fn looks_numeric(text: &str) -> bool {
    mostly(text, (3, 4), |mark| symbol(mark).is_some() && !is_letter(mark))
}

/// Whether a token could be a count, a serial number or a size such as `16x16`.
fn is_label(token: &str) -> bool {
    token.len() <= 6
        && token.splitn(2, ['x', 'X']).all(|number| number.parse::<u32>().is_ok() && !number.starts_with('0'))
}

fn is_date(token: &str) -> bool {
    ['-', '.', '/'].into_iter().any(|separator| {
        let lengths: Vec<_> =
            token.split(separator).map(|part| part.parse::<u16>().map_or(0, |_| part.len())).collect();
        matches!(lengths[..], [4, 2, 2] | [2, 2, 4])
            || (separator == '/' && matches!(lengths[..], [1..=4, 1..=2, 1..=4]))
    })
}

/// Whether a grid may have this size, when the size that was asked for is `wanted`.
pub(super) fn is_allowed(size: usize, wanted: Option<usize>) -> bool {
    wanted.map_or((MIN_SIZE..=MAX_SIZE).contains(&size) && BoxShape::usual(size).is_some(), |wanted| wanted == size)
}

impl LineContext {
    fn allows(self, size: usize) -> bool {
        is_allowed(size, self.size) || (self.size == Some(samurai::SIZE) && samurai::SHORT_ROWS.contains(&size))
    }

    /// The size of the puzzle that has this many cells, unless they could be a row.
    fn puzzle_size(self, cells: usize) -> Option<usize> {
        let size = cells.isqrt();
        (size * size == cells && self.allows(size) && (cells > MAX_SIZE || self.size.is_some())).then_some(size)
    }

    /// The fault of a line with a number of cells that fits no size. The message names the size that is most likely
    /// meant.
    fn wrong_count(self, cells: usize) -> Line {
        let whole = cells > MAX_SIZE || self.size.is_some_and(|size| cells > 2 * size);
        let near = if whole { nearest_root(cells) } else { cells };
        let usual =
            [9, 16, 25, 4, 6, 12].into_iter().min_by_key(|size: &usize| size.abs_diff(near) + usize::from(*size != 9));
        // A line far from every size is most likely a piece of a 9x9 puzzle.
        let usual = usual.filter(|size| !whole || cells > 81 || cells.abs_diff(size * size) <= 2);
        let size = self.size.or(self.width.filter(|_| !whole)).or(usual).unwrap_or(9);
        if !whole {
            return Line::Fault(mistakes::wrong_row_length(cells, size));
        }
        let advice = if cells + 2 < size * size { ": if its line was wrapped, join the parts" } else { "" };
        Line::Fault(format!("{cells} cells, but a {size}x{size} puzzle has {}{advice}", size * size))
    }

    pub fn classify(self, readers: &mut RowReaders, text: &str) -> Line {
        if is_comment(text) {
            let why = "this line may be a comment, or a numbered puzzle: put a space after the `#`, or take it away";
            return match after_row_number(text.trim_start()).map(|rest| self.read_cells(readers, rest)) {
                Some(Line::Puzzle(..)) => Line::Fault(why.into()),
                _ => Line::Decoration,
            };
        }
        let text = mistakes::undo_typography(text);
        let text =
            mistakes::spaces_as_dots(&text).filter(|_| self.width.is_none() && self.allows(9)).map_or(text, Into::into);
        let line = self.read_cells(readers, &text);
        mistakes::diagnose(&line, &text).map_or(line, Line::Fault)
    }

    fn read_cells(self, readers: &mut RowReaders, text: &str) -> Line {
        let trimmed = text.trim_matches(|mark: char| mark.is_whitespace() || matches!(mark, '\u{feff}' | '\u{1a}'));
        let field = long_field(text).map(|field| self.read_field(field));
        if let Some(puzzle @ Line::Puzzle(..)) = field {
            return puzzle;
        }
        let in_link = links::link_in(text)
            .map(links::long_parts)
            .unwrap_or_default()
            .into_iter()
            .filter(|part| looks_numeric(part));
        // Of the parts of a link, one that is nearly a 9x9 puzzle is meant as one.
        let is_meant = |(part, read): &(String, Line)| matches!(read, Line::Puzzle(..)) || part.len().abs_diff(81) <= 2;
        if let Some((_, read)) = in_link.map(|part| (part.clone(), self.read_field(&part))).find(is_meant) {
            return read;
        }
        let content = text.split('#').next().and_then(|text| text.split("//").next()).unwrap_or(text);
        let line = match self.read_table_row(readers, content) {
            Some(line) => line,
            None if trimmed.is_empty() => Line::Empty,
            None => self.read_drawing(content).unwrap_or_else(|| self.read_tokens(content)),
        };
        match (line, field) {
            (puzzle @ Line::Puzzle(..), _) => puzzle,
            (line, field) => field.unwrap_or(line),
        }
    }

    fn read_field(self, field: &str) -> Line {
        match field.chars().map(|mark| symbol(mark).ok_or(mark)).collect::<Result<Vec<_>, _>>() {
            Err(mark) => Line::Fault(mistakes::not_a_cell(mark)),
            Ok(symbols) => match self.puzzle_size(symbols.len()) {
                Some(size) => Line::Puzzle(symbols, size),
                None => self.wrong_count(symbols.len()),
            },
        }
    }

    /// Reads a line whose fields are all single cells.
    fn read_table_row(self, readers: &mut RowReaders, text: &str) -> Option<Line> {
        let text = text.trim_matches([' ', '\r', '\n', '\u{feff}']);
        separators().filter(|separator| text.as_bytes().contains(&separator.0)).find_map(|separator| {
            let inner = text.strip_prefix('|').and_then(|text| text.strip_suffix('|')).filter(|_| separator.0 == b'|');
            let row = readers.cut(separator, inner.unwrap_or(text)).ok().filter(|row| row.width() >= MIN_SIZE)?;
            let symbols = row.cells().map(cell_symbol).collect::<Option<Vec<_>>>()?;
            let is_large = |symbol: &u8| *symbol >= NUMBER || is_letter(char::from(*symbol));
            if symbols.len() < 10 && symbols.iter().filter(|symbol| is_large(symbol)).count() > 1 || text.contains("--")
            {
                return None;
            }
            Some(match self.puzzle_size(symbols.len()) {
                Some(size) => Line::Puzzle(symbols, size),
                None if symbols.len() <= MAX_SIZE + 1 => {
                    Line::Row(GridRow { symbols, in_table: true, has_dashes: false, may_be_border: false })
                }
                None if text.chars().all(is_separator) => Line::Decoration,
                None => self.wrong_count(symbols.len()),
            })
        })
    }

    /// Reads a line that is drawn rather than written. Dashes, stars and underscores may be either.
    fn read_drawing(self, text: &str) -> Option<Line> {
        if text.chars().any(char::is_alphanumeric) {
            return None;
        }
        let blanks = text.chars().filter(|&mark| is_blank_mark(mark)).count();
        if text.contains(['-', '=', '~']) {
            let fits = self.width.map_or(self.allows(blanks), |width| blanks == width);
            let is_drawn = text.contains(['+', '=', '~']) || text.contains(|mark| mark != '-' && is_blank_mark(mark));
            let row =
                || GridRow { symbols: vec![BLANK; blanks], in_table: false, has_dashes: true, may_be_border: true };
            return Some(if fits && !is_drawn { Line::Row(row()) } else { Line::Decoration });
        }
        let fits = match self.width.or(self.size) {
            Some(width) => blanks == width || blanks == width * width,
            None => matches!(blanks, 4 | 6 | 9 | 16 | 81),
        };
        (blanks == 0 || !(fits || text.contains(['.', '·']))).then_some(Line::Decoration)
    }

    /// Reads cells that are written together or apart, up to a remark.
    fn read_tokens(self, text: &str) -> Line {
        let tokens: Vec<_> = text.split(is_separator).filter(|token| !token.is_empty()).collect();
        if tokens.len() <= 8 && tokens.first().is_some_and(|token| is_date(token)) && self.width.is_none() {
            return Line::Title;
        }
        let is_foreign = |token: &str| token.chars().any(|mark| symbol(mark).is_none());
        let is_word = |token: &str| {
            is_foreign(token)
                || (token.len() > 1 && token.chars().all(char::is_alphabetic) && token.contains(char::is_lowercase))
        };
        if let [first, rest @ ..] = &tokens[..]
            && self.width.is_none()
            && rest.first().map_or(!self.allows(first.len()), |next| is_word(next))
            && is_label(first)
        {
            return Line::Title;
        }
        let until = |stop: &dyn Fn(&str) -> bool| {
            &tokens[..tokens.iter().position(|token| stop(token)).unwrap_or(tokens.len())]
        };
        // Letters may be digits or the start of a remark, so each reading is tried.
        let readings =
            [until(&is_word), until(&is_foreign), until(&|token| is_foreign(token) || token.contains(is_letter))];
        let mut readings = readings.map(symbols_of);
        if readings[2].len() == 9 && tokens.iter().any(|token| is_word(token)) {
            readings.rotate_right(1);
        }

        // A whole puzzle may also have other fields before it.
        let spaced = tokens.split(|token| field_symbol(token).is_none()).max_by_key(|run| run.len()).map(symbols_of);
        let grouped = tokens.split(|token| is_word(token)).map(symbols_of).max_by_key(Vec::len);
        let short =
            tokens.iter().find(|token| token.len() == self.size.map_or(16, |size| size * size) && looks_numeric(token));
        let short = short.map(|token| symbols_of(&[token]));
        let wholes =
            || readings.iter().chain(&spaced).chain(&grouped).chain(&short).filter(|symbols| is_plausible(symbols));
        if let Some((symbols, size)) = wholes().find_map(|symbols| Some((symbols, self.puzzle_size(symbols.len())?))) {
            return Line::Puzzle(symbols.clone(), size);
        }
        if let Some(cells) = wholes().map(Vec::len).max().filter(|&cells| cells > 3 * MAX_SIZE / 2 && short.is_none()) {
            return self.wrong_count(cells);
        }

        let rows = || short.iter().chain(&readings).filter(|symbols| is_plausible(symbols));
        let row = rows().find(|symbols| Some(symbols.len()) == self.width);
        if let Some(symbols) = row.or_else(|| rows().find(|symbols| self.allows(symbols.len()))) {
            let has_dashes = text.contains('-');
            return Line::Row(GridRow { symbols: symbols.clone(), in_table: false, has_dashes, may_be_border: false });
        }
        // A line of mostly digits is meant as cells, so the one character that is none is to blame.
        let joined = tokens.concat();
        let foreign = joined.chars().find(|&mark| symbol(mark).is_none()).filter(|_| joined.len() >= 6);
        let letter = joined.chars().find(|&mark| is_letter(mark)).filter(|_| joined.len() == self.width.unwrap_or(9));
        match (foreign.or(letter).filter(|_| looks_numeric(&joined)), rows().next()) {
            (Some(mark), _) => Line::Fault(mistakes::not_a_cell(mark)),
            (None, Some(symbols)) => self.wrong_count(symbols.len()),
            (None, None) => Line::Title,
        }
    }
}

/// The symbols of some tokens: one for each if they are numbers set apart, or else one for each character.
fn symbols_of(tokens: &[&str]) -> Vec<u8> {
    // Among fewer than ten, `-1` is one cell only if no other token has two. Otherwise it is a blank and a 1.
    let are_apart = tokens.len() >= 10
        || (tokens.len() >= MIN_SIZE && tokens.iter().all(|&token| token.len() == 1 || token == "-1"));
    let apart = tokens.iter().map(|token| field_symbol(token)).collect::<Option<Vec<_>>>().filter(|_| are_apart);
    apart.unwrap_or_else(|| tokens.iter().flat_map(|token| token.chars()).filter_map(symbol).collect())
}

/// Whether symbols are more likely cells than words.
fn is_plausible(symbols: &[u8]) -> bool {
    let letters = || symbols.iter().filter(|&&symbol| is_letter(char::from(symbol)) && symbol < NUMBER);
    let size = if symbols.len() > MAX_SIZE + 1 { symbols.len().isqrt() + 1 } else { symbols.len() };
    let has_blanks = symbols.iter().filter(|&&symbol| matches!(symbol, BLANK | MINUS_ONE | b'0')).count() >= 2;
    let repeats = || letters().any(|letter| letters().filter(|&other| other == letter).nth(1).is_some());
    symbols.len() >= MIN_SIZE
        && letters().all(|&letter| size >= 10 && usize::from(letter - b'A') < size)
        && (has_blanks || symbols.len() > MAX_SIZE + 1 || !repeats())
}

/// The field of a line that is meant as a whole puzzle: the first long field of cells that is no checksum.
fn long_field(text: &str) -> Option<&str> {
    let is_cells = |field: &&str| {
        let is_written = field.contains(char::is_alphanumeric) || field.chars().all(|mark| mark == '.');
        let has_letters = field.len() >= 90 && mostly(field, (49, 50), |mark| symbol(mark).is_some());
        field.chars().count() > MAX_SIZE + 1 && is_written && (looks_numeric(field) || has_letters)
    };
    let fields = text.split(is_separator).filter(is_cells);
    let longest = fields.clone().map(str::len).max()?;
    // A checksum may come first, but it has letters and no blanks, and is a good deal shorter.
    let is_checksum =
        |field: &str| field.len() * 8 < longest * 7 && field.contains(is_letter) && !field.contains(['.', '*', '_']);
    fields.into_iter().find(|field| !is_checksum(field))
}
