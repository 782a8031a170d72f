//! Errors in a spec, and their places in its file.

use std::fmt;

use excover::format::{Diagnostic, Text};
use toml::de::DeTable;

/// Why a [`Spec`](super::Spec) is no puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpecError {
    /// The keys that lead to the value at fault, as `pieces`, `L`, `shape`. There are none if the fault is that
    /// something is missing.
    pub keys: Vec<String>,
    /// The byte at fault, if that value is a picture.
    pub offset: Option<usize>,
    /// What is wrong.
    pub message: String,
}

impl SpecError {
    pub(super) fn new(keys: &[&str], message: impl fmt::Display) -> Self {
        Self { keys: keys.iter().map(|&key| key.into()).collect(), offset: None, message: message.to_string() }
    }

    /// An error at a byte of a picture.
    pub(super) fn in_picture(keys: &[&str], offset: usize, message: String) -> Self {
        Self { offset: Some(offset), ..Self::new(keys, message) }
    }

    /// The same error at its place in the file that the spec was read from.
    pub fn locate(&self, toml: &str) -> Diagnostic {
        let toml = with_line_feeds(toml);
        let (mut span, mut picture) = (0..0, None);
        if let Ok(root) = DeTable::parse(&toml) {
            let mut table = Some(root.get_ref());
            for key in &self.keys {
                let Some(value) = table.and_then(|table| table.get(key.as_str())) else { break };
                span = value.span();
                picture = value.get_ref().as_str();
                table = value.get_ref().as_table();
            }
            // A string with escapes is not in the file as it is, and is marked as a whole.
            if let Some((offset, start)) =
                self.offset.zip(picture.and_then(|picture| toml[span.clone()].rfind(picture)))
            {
                let start = span.start + start + offset;
                span = start..start + toml.get(start..).and_then(|rest| rest.chars().next()).map_or(0, char::len_utf8);
            }
        }
        Text::new(&toml).at_range(span, &self.message)
    }
}

impl fmt::Display for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = if self.keys.is_empty() { String::new() } else { format!("in `{}`: ", self.keys.join(".")) };
        f.write_str(&excover::internal::printable(&(place + &self.message)))
    }
}

impl std::error::Error for SpecError {}

pub(super) fn with_line_feeds(toml: &str) -> String {
    toml.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}
