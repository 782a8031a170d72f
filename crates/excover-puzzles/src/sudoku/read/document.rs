//! Holding back a JSON value until it is known whether it is from f-puzzles, whose keys may come in any order.

use crate::sudoku::{Grid, Variant, fpuzzles};

/// What the text of such a puzzle has, but for white space.
const SIGN: &[u8] = b"\"grid\":[[{";

/// The lines of a value that has not ended yet.
#[derive(Default)]
pub(super) struct Document {
    /// The number of its first line.
    pub line: u64,
    pub text: String,
    depth: usize,
    /// How much of the sign the last characters match. It stays once they match all.
    matched: usize,
}

impl Document {
    pub fn is_open(&self) -> bool {
        !self.text.is_empty()
    }

    /// Whether a line may start a puzzle, or a list of them.
    pub fn may_start(text: &str) -> bool {
        let text = text.trim();
        let text = text.strip_prefix('[').map_or(text, str::trim_start);
        let count = |brace: u8| text.bytes().filter(|&mark| mark == brace).count();
        // Most lines of JSON are whole objects with some other puzzle.
        text.is_empty() || (text.starts_with('{') && (text.contains("\"grid\"") || count(b'{') != count(b'}')))
    }

    /// Takes in a line, and returns whether enough is known. No string in JSON goes on past its line.
    pub fn feed(&mut self, line: u64, text: &str) -> bool {
        if !self.is_open() {
            self.line = line;
        }
        self.text.extend([text, "\n"]);
        let (mut in_string, mut is_escaped) = (false, false);
        for mark in text.bytes().filter(|mark| !mark.is_ascii_whitespace()) {
            if !self.is_f_puzzles() {
                self.matched = if mark == SIGN[self.matched] { self.matched + 1 } else { usize::from(mark == SIGN[0]) };
            }
            match mark {
                b'"' if !is_escaped => in_string = !in_string,
                b'{' | b'[' if !in_string => self.depth += 1,
                b'}' | b']' if !in_string => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            is_escaped = mark == b'\\' && !is_escaped;
        }
        self.depth == 0 || self.text.len() as u64 > Variant::MAX_BYTES
    }

    pub fn is_f_puzzles(&self) -> bool {
        self.matched == SIGN.len()
    }

    /// Its puzzles, or the line of a fault and the reason.
    pub fn puzzles(&self) -> Result<Vec<(Variant, Grid)>, (u64, String)> {
        if self.text.len() as u64 > Variant::MAX_BYTES {
            return Err((
                self.line,
                format!(
                    "f-puzzles JSON has at most {} MB: put each puzzle on a line of its own",
                    Variant::MAX_BYTES >> 20
                ),
            ));
        }
        let json: serde_json::Value =
            serde_json::from_str(self.text.trim_end().trim_end_matches(',')).map_err(|error| {
                let why = error.to_string();
                (
                    self.line + error.line().max(1) as u64 - 1,
                    format!("this is no JSON: {}", why.split(" at line").next().unwrap_or(&why)),
                )
            })?;
        let puzzles = json.as_array().map_or(std::slice::from_ref(&json), Vec::as_slice);
        puzzles.iter().map(|puzzle| fpuzzles::puzzle(puzzle).map_err(|why| (self.line, why))).collect()
    }
}
