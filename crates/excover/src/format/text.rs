//! Lines and words of an input. Every piece is a slice of the input, so it knows its own place.

use std::fmt::Display;
use std::ops::Range;

use super::Diagnostic;
use crate::problem::printable;

/// An input without its byte order mark. It makes the diagnostics that point into it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Text<'a> {
    pub(crate) bytes: &'a [u8],
    line_end: u8,
}

/// The first bytes of files that people mistake for text, each with its error message.
const SIGNATURES: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", "this is a zip archive, not text: unpack it first"),
    (b"\xd0\xcf\x11\xe0", "this is an .xls workbook or another Office file, not text: save the sheet as CSV"),
    (b"\x1f\x8b", "this is a gzip file, not text: unpack it first, as with `gunzip`"),
    (b"\xfd7zXZ\0", "this is an xz file, not text: unpack it first, as with `unxz`"),
    (b"\x28\xb5\x2f\xfd", "this is a Zstandard file, not text: unpack it first, as with `unzstd`"),
    (b"%PDF-", "this is a PDF, not text"),
];

/// What a file is and what to do about it, if it is a workbook, an archive or the like. Its first kilobytes are enough.
pub fn not_text(start: &[u8]) -> Option<&'static str> {
    let &(_, message) = SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature))?;
    if super::table::is_workbook(start) {
        return Some("this is a workbook (.xlsx or .ods), not text: save the sheet as CSV");
    }
    Some(message)
}

impl<'a> Text<'a> {
    /// The input with these bytes, or this string.
    pub fn new(source: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        let source = source.as_ref();
        let bytes = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
        // Beside line feeds a carriage return is white space, as it is to Knuth's programs.
        Self { bytes, line_end: if bytes.contains(&b'\n') { b'\n' } else { b'\r' } }
    }

    /// Refuses what is not text in any encoding that extends ASCII.
    pub(crate) fn check_not_binary(self) -> Result<(), Diagnostic> {
        let without_excerpt = |error| Diagnostic { source_line: "".into(), span: 0..0, ..error };
        if let Some(message) = not_text(self.bytes) {
            return Err(without_excerpt(self.at_start(message)));
        }
        if self.bytes.contains(&0) {
            let zero = self.bytes.iter().position(|&byte| byte == 0).unwrap_or(0);
            let error = self.at_range(zero..zero, "this is not UTF-8 text: it has a zero byte");
            return Err(without_excerpt(error).with_help("if it is UTF-16, read it with `--encoding utf-16le`"));
        }
        Ok(())
    }

    /// The text as a string, or an error that says what it is if it is not UTF-8.
    pub fn to_str(self) -> Result<&'a str, Diagnostic> {
        self.check_not_binary()?;
        str::from_utf8(self.bytes).map_err(|error| {
            self.at_range(error.valid_up_to()..error.valid_up_to() + 1, "this is not UTF-8 text")
                .with_help("save it as UTF-8, or name its encoding, as in `--encoding windows-1252`")
        })
    }

    /// The most items that a header may announce, so that a short file can't make its reader build billions.
    pub(crate) fn most_items(self) -> usize {
        self.bytes.len().max(1 << 20)
    }

    /// All lines, without white space at either end.
    pub(crate) fn lines(self) -> impl Iterator<Item = &'a [u8]> + Clone {
        let mut rest = Some(self.bytes);
        std::iter::from_fn(move || {
            let bytes = rest?;
            let end = find(bytes, 0, |eight| bytes_below(eight ^ (EACH_BYTE * u64::from(self.line_end)), 1));
            rest = bytes.get(end + 1..);
            Some(trim(&bytes[..end]))
        })
    }

    /// A diagnostic that points at `piece`, a slice of this text. It takes time in proportion to the text.
    pub fn at(self, piece: &(impl AsRef<[u8]> + ?Sized), message: impl Display) -> Diagnostic {
        let piece = piece.as_ref();
        let start = piece.as_ptr() as usize - self.bytes.as_ptr() as usize;
        self.at_range(start..start + piece.len(), &message.to_string())
    }

    /// A diagnostic that points at these bytes, or at as many of them as are on one line.
    pub fn at_range(self, range: Range<usize>, message: &str) -> Diagnostic {
        let start = range.start.min(self.bytes.len());
        let is_end = |&byte: &u8| byte == self.line_end;
        let line_start = self.bytes[..start].iter().rposition(is_end).map_or(0, |end| end + 1);
        let line_end = self.bytes[start..].iter().position(is_end).map_or(self.bytes.len(), |length| start + length);
        let end = range.end.clamp(start, line_end);
        let [before, within, after] =
            [line_start..start, start..end, end..line_end].map(|part| String::from_utf8_lossy(&self.bytes[part]));
        Diagnostic {
            message: printable(message).into_owned(),
            help: None,
            line: self.bytes[..start].iter().filter(|byte| is_end(byte)).count() + 1,
            column: before.chars().count() + 1,
            span: before.len()..before.len() + within.len(),
            source_line: format!("{before}{within}{}", after.trim_end()).into(),
        }
    }

    /// A diagnostic about the text as a whole.
    pub fn at_start(self, message: impl Display) -> Diagnostic {
        self.at_range(0..0, &message.to_string())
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
    let mut end = 0;
    std::iter::from_fn(move || {
        while is_space(*line.get(end)?) {
            end += 1;
        }
        let start = end;
        // Control characters that are not white space belong to the word.
        while line.get(end).is_some_and(|&byte| !is_space(byte)) {
            end = find(line, end + 1, |eight| bytes_below(eight, b' ' + 1));
        }
        Some(&line[start..end])
    })
}

const EACH_BYTE: u64 = u64::MAX / 255;

/// A number whose lowest set bit is in the first of eight bytes that is below `limit`, which is at most 128.
#[inline(always)]
fn bytes_below(eight: u64, limit: u8) -> u64 {
    eight.wrapping_sub(EACH_BYTE * u64::from(limit)) & !eight & (EACH_BYTE << 7)
}

/// The place of the first byte from `start` on that `matches` marks, or else the length. It tests eight bytes at once,
/// since a loop over single bytes would end at a mispredicted branch for every word.
#[inline(always)]
fn find(bytes: &[u8], mut start: usize, matches: impl Fn(u64) -> u64) -> usize {
    while start < bytes.len() {
        // Near the end, the last eight bytes are shifted down.
        let from = start.min(bytes.len().saturating_sub(8));
        let eight = match bytes[from..].first_chunk() {
            Some(&eight) => u64::from_le_bytes(eight),
            None => bytes.iter().rev().fold(0, |eight, &byte| eight << 8 | u64::from(byte)),
        };
        let marks = matches(eight >> (8 * (start - from)));
        if marks != 0 {
            return (start + marks.trailing_zeros() as usize / 8).min(bytes.len());
        }
        start += 8;
    }
    bytes.len()
}

pub(crate) fn split_once(text: &[u8], at: u8) -> Option<(&[u8], &[u8])> {
    text.iter().position(|&byte| byte == at).map(|place| (&text[..place], &text[place + 1..]))
}

/// A name as a string. Bytes that aren't UTF-8 become escapes, so that different names still look different.
pub(crate) fn to_name(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(|_| bytes.escape_ascii().to_string(), String::from)
}

/// The value of up to nine digits.
pub(crate) fn digits(word: &[u8]) -> Option<usize> {
    let add = |number: usize, digit: &u8| digit.is_ascii_digit().then(|| 10 * number + usize::from(digit - b'0'));
    (word.len() <= 9).then(|| word.iter().try_fold(0, add))?
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;

    use super::*;

    #[test]
    fn lines_and_words_are_those_of_a_split_byte_by_byte() {
        let rng = &mut crate::testing::rng(0);
        for round in 0..20_000 {
            let alphabet = &b"a!\x80\xff\x8a\xa0\x01\x1f\0 \t\x0b\r\n"[..1 + round % 14];
            let bytes: Vec<u8> = (0..round % 41).map(|_| *alphabet.choose(rng).unwrap()).collect();
            let text = Text::new(&bytes);
            assert!(text.lines().eq(bytes.split(|&byte| byte == text.line_end).map(trim)), "{bytes:?}");
            assert!(words(&bytes).eq(bytes.split(|&byte| is_space(byte)).filter(|word| !word.is_empty())), "{bytes:?}");
        }
    }
}
