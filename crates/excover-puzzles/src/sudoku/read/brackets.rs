//! Lists in brackets, as JSON and programming languages write them, turned into plain lines.
//!
//! Each innermost list becomes one line, however it was wrapped, and so does the text between lists.

#[derive(Default)]
pub(super) struct Brackets {
    depth: usize,
    /// The text since the last bracket, and the line it starts on.
    text: String,
    line: u64,
    /// Whether the last bracket opened a list.
    in_list: bool,
    /// The depth of a list that holds a solution, which is passed over.
    muted_from: Option<usize>,
}

impl Brackets {
    /// The line of the last bracket, and the bytes since, while some bracket is open.
    pub fn unclosed(&self) -> Option<(u64, usize)> {
        (self.depth > 0).then_some((self.line, self.text.len()))
    }

    /// Whether a line belongs to a list.
    pub fn claims(&self, text: &str) -> bool {
        let text = text.trim_start_matches([' ', '\t', '\u{feff}']);
        let Some((before, after)) = text.split_once(['[', '{']) else { return self.depth > 0 };
        let after = after.trim_start();
        let is_data = !after.starts_with(char::is_alphabetic) || after.starts_with("null") || after.starts_with("None");
        let opens = before.is_empty() || before.trim_end().ends_with(['=', '(']) || after.starts_with('[');
        self.depth > 0 || (is_data && opens && !text.starts_with('#') && !text.starts_with("//"))
    }

    /// Takes in a line, and adds the plain lines that it completes to `lines`.
    pub fn feed(&mut self, line: u64, text: &str, lines: &mut Vec<(u64, String)>) {
        if self.depth == 0 {
            self.line = line;
        }
        for mark in text.chars() {
            match mark {
                '[' | '{' => {
                    let key = self.text.rsplit(',').next().unwrap_or_default().to_ascii_lowercase();
                    self.flush(false, lines);
                    if key.contains("solution") || key.contains("answer") {
                        self.muted_from.get_or_insert(self.depth);
                    }
                    (self.depth, self.in_list, self.line) = (self.depth + 1, mark == '[', line);
                }
                ']' | '}' => {
                    self.flush(self.in_list, lines);
                    (self.depth, self.in_list, self.line) = (self.depth.saturating_sub(1), false, line);
                    self.muted_from = self.muted_from.filter(|&depth| depth < self.depth);
                }
                _ => self.text.push(mark),
            }
        }
        if self.depth == 0 {
            self.flush(false, lines);
        }
    }

    fn flush(&mut self, is_list: bool, lines: &mut Vec<(u64, String)>) {
        let text = std::mem::take(&mut self.text);
        if self.muted_from.is_some() || text.chars().all(|mark| mark == ',' || mark.is_whitespace()) {
            return;
        }
        let text = text.replace("null", ".").replace("None", ".");
        let items = || text.trim_end().trim_end_matches(',').split(',');
        if is_list && items().all(|item| item.trim().trim_matches(['"', '\'']).len() > 3) {
            // A list of rows or of puzzles, each a string.
            let mut line = self.line;
            for item in items() {
                lines.push((
                    line + item[..item.len() - item.trim_start().len()].matches('\n').count() as u64,
                    item.trim().into(),
                ));
                line += item.matches('\n').count() as u64;
            }
        } else {
            lines.push((self.line, items().map(str::trim).collect::<Vec<_>>().join(",")));
        }
    }
}
