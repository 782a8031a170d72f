//! Lines and fields of a small text file. Every piece is a slice of the text, so it knows its own place.

use std::fmt::Display;
use std::ops::Range;

use excover::format::Diagnostic;
use excover::printable;

/// A text, without its byte order mark.
#[derive(Clone, Copy)]
pub(crate) struct Text<'a>(pub &'a str);

impl<'a> Text<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(text.strip_prefix('\u{feff}').unwrap_or(text))
    }

    /// The lines that hold something, without comments.
    pub fn lines(self) -> impl Iterator<Item = &'a str> + Clone {
        self.rows().filter(|line| !line.trim().is_empty())
    }

    /// The same, and lines of tabs too. A comment starts with a `#` at the start, or after a space and before one.
    pub fn rows(self) -> impl Iterator<Item = &'a str> + Clone {
        let lines = self.0.split(['\n', '\r']).filter(|line| !line.trim_start().starts_with('#'));
        let lines = lines.map(|line| line.split_once(" # ").map_or(line, |(before, _)| before));
        lines.filter(|line| !line.trim().is_empty() || line.contains('\t'))
    }

    /// A diagnostic that points at `piece`, a slice of this text.
    pub fn at(self, piece: &str, message: impl Display) -> Diagnostic {
        let start = piece.as_ptr() as usize - self.0.as_ptr() as usize;
        self.at_bytes(start..start + piece.len(), message)
    }

    /// A diagnostic that points at these bytes, or at as many of them as are on one line.
    pub fn at_bytes(self, span: Range<usize>, message: impl Display) -> Diagnostic {
        let boundary =
            |byte: usize| (0..=byte.min(self.0.len())).rfind(|&byte| self.0.is_char_boundary(byte)).unwrap_or(0);
        let start = boundary(span.start);
        let before = &self.0[..start];
        let line_start = before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let line_end = self.0[start..].find(['\n', '\r']).map_or(self.0.len(), |length| start + length);
        Diagnostic {
            message: printable(&message.to_string()).into_owned(),
            help: None,
            line: 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count(),
            column: 1 + before[line_start..].chars().count(),
            source_line: self.0[line_start..line_end].into(),
            span: start - line_start..boundary(span.end).clamp(start, line_end) - line_start,
        }
    }
}

/// The fields between separators, trimmed and without their quotes. Empty ones are kept.
pub(crate) fn fields(line: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let mut quoted = false;
    let parts = line.split(|c| {
        quoted ^= c == '"';
        !quoted && is_separator(c)
    });
    parts
        .map(str::trim)
        .map(|field| field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(field))
        .collect()
}

/// The fields between white space, commas and semicolons, without the empty ones.
fn words(line: &str) -> Vec<&str> {
    let mut words = fields(line, |c| c.is_whitespace() || matches!(c, ',' | ';'));
    words.retain(|word| !word.is_empty());
    words
}

/// A row's cells. In a spreadsheet's row they may be empty, and a row without separators has a cell a character.
pub(crate) fn cells(line: &str) -> Vec<&str> {
    // Tabs that stand at the ends of a row with spaces are layout.
    let tabbed = line.contains('\t') && !line.trim().contains(' ');
    if tabbed || line.contains([',', ';']) {
        return fields(line, |c| matches!(c, ',' | ';') || tabbed && c == '\t');
    }
    match words(line)[..] {
        [word] => word.split_inclusive(|_| true).collect(),
        ref words => words.to_vec(),
    }
}
