//! Lines and words of an input. Every piece is a slice of the input, so it knows its own place.

use std::fmt::Display;

use super::Diagnostic;
use crate::printable;

/// An input, without its byte order mark.
#[derive(Clone, Copy)]
pub(crate) struct Text<'a> {
    pub bytes: &'a [u8],
    line_end: u8,
}

impl<'a> Text<'a> {
    pub fn new(source: &'a [u8]) -> Self {
        let bytes = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
        // Beside line feeds a carriage return is white space, as it is to Knuth's programs.
        Self { bytes, line_end: if bytes.contains(&b'\n') { b'\n' } else { b'\r' } }
    }

    /// All lines, without white space at either end.
    pub fn lines(self) -> impl Iterator<Item = &'a [u8]> + Clone {
        self.bytes.split(move |&byte| byte == self.line_end).map(trim)
    }

    /// A diagnostic that points at `piece`, a slice of this text. It takes time in proportion to the text.
    pub fn at(self, piece: &[u8], message: impl Display) -> Diagnostic {
        let start = piece.as_ptr() as usize - self.bytes.as_ptr() as usize;
        let is_end = |&byte: &u8| byte == self.line_end;
        let line_start = self.bytes[..start].iter().rposition(is_end).map_or(0, |end| end + 1);
        let line_end = self.bytes[start..].iter().position(is_end).map_or(self.bytes.len(), |length| start + length);
        let end = line_end.min(start + piece.len());
        let [before, within, after] =
            [line_start..start, start..end, end..line_end].map(|part| String::from_utf8_lossy(&self.bytes[part]));
        Diagnostic {
            message: printable(&message.to_string()).into_owned(),
            help: None,
            line: self.bytes[..start].iter().filter(|byte| is_end(byte)).count() + 1,
            column: before.chars().count() + 1,
            span: before.len()..before.len() + within.len(),
            source_line: format!("{before}{within}{}", after.trim_end()).into(),
        }
    }

    /// A diagnostic about the text as a whole.
    pub fn at_start(self, message: impl Display) -> Diagnostic {
        self.at(&self.bytes[..0], message)
    }
}

/// White space as C's `isspace` has it.
pub(crate) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub(crate) fn trim(text: &[u8]) -> &[u8] {
    let start = text.iter().position(|&byte| !is_space(byte)).unwrap_or(0);
    &text[start..text.iter().rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1)]
}

pub(crate) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(|&byte| is_space(byte)).filter(|word| !word.is_empty())
}

pub(crate) fn split_once(text: &[u8], at: u8) -> Option<(&[u8], &[u8])> {
    text.iter().position(|&byte| byte == at).map(|place| (&text[..place], &text[place + 1..]))
}

/// A name as a string. Bytes that aren't UTF-8 become escapes, so that different names still look different.
pub(crate) fn to_name(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(|_| bytes.escape_ascii().to_string(), String::from)
}
