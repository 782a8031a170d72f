//! Lists in brackets, as JSON and programming languages write them, turned into plain lines.
//!
//! Each innermost list becomes one line, however it was wrapped, and so does the text between lists.

use excover::format::table::Separator;

use super::cells::{RowReaders, is_missing, names_puzzles, names_solutions};
use super::line::cell_symbol;

/// The line that stands for a puzzle which a list or an object lacks. The reader refuses it, with the message for a
/// missing puzzle.
const NO_PUZZLE: &str = "null";

#[derive(Default)]
pub(super) struct Brackets {
    depth: usize,
    /// The text since the last bracket, and the line it starts on.
    text: String,
    line: u64,
    /// Whether the last bracket opened a list.
    in_list: bool,
    /// The depth of a list that holds a solution, which is passed over.
    solution_depth: Option<usize>,
}

impl Brackets {
    /// The line of the last bracket, and the bytes since, while some bracket is open.
    pub fn unclosed(&self) -> Option<(u64, usize)> {
        (self.depth > 0).then_some((self.line, self.text.len()))
    }

    /// Whether a line belongs to a list.
    pub fn is_in_list(&self, text: &str) -> bool {
        let text = text.trim_start_matches([' ', '\t', '\u{feff}']);
        let Some((before, after)) = text.split_once(['[', '{']) else { return self.depth > 0 };
        let after = after.trim_start();
        let is_data = !after.starts_with(char::is_alphabetic) || after.starts_with("null") || after.starts_with("None");
        let opens = before.is_empty() || before.trim_end().ends_with(['=', '(']) || after.starts_with('[');
        self.depth > 0 || (is_data && opens && !text.starts_with('#') && !text.starts_with("//"))
    }

    /// Takes in a line, and adds the plain lines that it completes to `lines`.
    pub fn feed(&mut self, readers: &mut RowReaders, line: u64, text: &str, lines: &mut Vec<(u64, String)>) {
        if self.depth == 0 {
            self.line = line;
        }
        for mark in text.chars() {
            match mark {
                '[' | '{' => {
                    let holds_solution = names_solutions(self.text.rsplit(',').next().unwrap_or_default());
                    self.flush(readers, false, lines);
                    if holds_solution {
                        self.solution_depth.get_or_insert(self.depth);
                    }
                    self.depth += 1;
                    self.in_list = mark == '[';
                    self.line = line;
                }
                ']' | '}' => {
                    self.flush(readers, self.in_list, lines);
                    self.depth = self.depth.saturating_sub(1);
                    self.in_list = false;
                    self.line = line;
                    self.solution_depth = self.solution_depth.filter(|&depth| depth < self.depth);
                }
                _ => self.text.push(mark),
            }
        }
        if self.depth == 0 {
            self.flush(readers, false, lines);
        }
    }

    fn flush(&mut self, readers: &mut RowReaders, is_list: bool, lines: &mut Vec<(u64, String)>) {
        let text = std::mem::take(&mut self.text);
        if self.solution_depth.is_some() || text.chars().all(|mark| mark == ',' || mark.is_whitespace()) {
            return;
        }
        if is_list {
            self.add_list(readers, &text, lines);
        } else {
            lines.push((self.line, members(&text)));
        }
    }

    /// Adds a list of cells as one line, and a list of rows or of puzzles, each a string, as a line for each.
    fn add_list(&self, readers: &mut RowReaders, text: &str, lines: &mut Vec<(u64, String)>) {
        let flat = text.replace(['\n', '\r'], " ");
        let Ok(row) = readers.cut(Separator::COMMA, flat.trim_end().trim_end_matches(',')) else {
            return lines.push((self.line, flat.clone()));
        };
        let items = || row.cells().map(|item| item.trim_matches('\''));
        let is_absent = |item: &str| item.is_empty() || is_missing(item);
        let is_string = |item: &str| item.len() > 3 && !is_absent(item) && cell_symbol(item).is_none();
        // In a list of puzzles, any other item may be a missing puzzle. But a list with a number is the record of one
        // puzzle.
        let are_puzzles =
            items().any(|item| item.len() >= 16) && items().all(|item| is_string(item) || item.parse::<f64>().is_err());
        if !are_puzzles && !items().all(is_string) {
            let cells: Vec<_> = items().map(|item| if is_absent(item) { "." } else { item }).collect();
            return lines.push((self.line, cells.join(",")));
        }
        let (mut line, mut rest) = (self.line, text);
        for item in items() {
            if let Some((before, after)) = rest.split_once(item) {
                line += before.matches('\n').count() as u64;
                rest = after;
            }
            lines.push((line, if item.is_empty() { NO_PUZZLE } else { item }.into()));
        }
    }
}

/// The text between lists, such as an object's `"key": value` pairs, as one line without the solutions.
fn members(text: &str) -> String {
    let mut kept = Vec::new();
    for member in text.split(',').map(str::trim) {
        match member.split_once(':') {
            Some((key, _)) if names_solutions(key) => {}
            Some((key, value)) if names_puzzles(key) && is_missing(value) => return value.trim().into(),
            Some((key, value)) if names_puzzles(key) && matches!(value.trim(), "\"\"" | "''") => {
                return NO_PUZZLE.into();
            }
            None if is_missing(member) => return member.into(),
            _ => kept.push(member),
        }
    }
    kept.join(",")
}
