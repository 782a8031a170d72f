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
