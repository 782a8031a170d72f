//! What a reader has to say about a place in its input.

use std::fmt;
use std::ops::Range;

use crate::problem::printable;

/// An error or a warning, with the line it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The line, from 1. It is 0 if the file as a whole is at fault.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The text of that line.
    pub source_line: Box<str>,
    /// The bytes of `source_line` that are at fault.
    pub span: Range<usize>,
}

impl Diagnostic {
    /// An error about a file as a whole, which has no line.
    pub fn of_file(message: impl fmt::Display) -> Self {
        let message = printable(&message.to_string()).into_owned();
        Self { message, help: None, line: 0, column: 0, source_line: "".into(), span: 0..0 }
    }

    /// Adds advice, in place of any there was.
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Rewrites the flags that the advice names, such as `--decimal comma`, for an interface other than the command.
    /// `spell` is given the name and the value of each. The values of a flag that is repeated come together, with a line
    /// break between them.
    #[must_use]
    pub fn respell_flags(mut self, spell: impl Fn(&str, &str) -> String) -> Self {
        let respell = |piece: &str| {
            let Some(text) = piece.strip_prefix("--").filter(|text| text.contains(' ')) else { return piece.into() };
            let mut flags: Vec<(&str, String)> = Vec::new();
            for (name, value) in text.split(" --").filter_map(|flag| flag.split_once(' ')) {
                let value = value.trim_matches(['"', '\'']);
                match flags.last_mut() {
                    Some((last, values)) if *last == name => values.extend(["\n", value]),
                    _ => flags.push((name, value.into())),
                }
            }
            flags.iter().map(|(name, values)| spell(name, values)).collect::<Vec<_>>().join(", ")
        };
        self.help = self.help.map(|help| help.split('`').map(respell).collect::<Vec<_>>().join("`"));
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line > 0 {
            write!(f, "line {}, column {}: ", self.line, self.column)?;
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

impl std::error::Error for Diagnostic {}

/// A flag with its value, as advice names it.
pub(super) fn flag(name: &str, value: &str) -> String {
    format!("`{}`", flag_words(name, value))
}

/// A flag with its value, which is in quotes if a shell needs them.
pub(super) fn flag_words(name: &str, value: &str) -> String {
    let quote = match value.chars().all(|c| c.is_alphanumeric() || "=:+-_.,/".contains(c)) {
        true => "",
        false if value.contains(['"', '$', '!']) => "'",
        false => "\"",
    };
    format!("--{name} {quote}{}{quote}", printable(value))
}

/// The first names, as in "`a`, `b` and `c`".
pub(super) fn quoted_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 12;
    let mut names = names.into_iter();
    let mut parts: Vec<_> = names.by_ref().take(MOST).map(|name| format!("`{}`", printable(name.as_ref()))).collect();
    parts.extend(Some(names.count()).filter(|&more| more > 0).map(|more| format!("{more} more")));
    match parts.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => parts.concat(),
    }
}
