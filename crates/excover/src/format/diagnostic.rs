//! What a reader has to say about a place in its input.

use std::fmt;
use std::ops::Range;

/// An error or a warning, with the line it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The text of that line.
    pub source_line: Box<str>,
    /// The bytes of `source_line` that are at fault.
    pub span: Range<usize>,
}

impl Diagnostic {
    /// Adds advice, in place of any there was.
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Rewrites the flags that the advice names, such as `--decimal comma`, for an interface other than the command.
    /// `spell` is given the name and the value of each.
    #[must_use]
    pub fn respell_flags(mut self, spell: impl Fn(&str, &str) -> String) -> Self {
        let respell = |piece: &str| match piece.strip_prefix("--").and_then(|flag| flag.split_once(' ')) {
            Some((name, value)) => spell(name, value),
            None => piece.into(),
        };
        self.help = self.help.map(|help| help.split('`').map(respell).collect::<Vec<_>>().join("`"));
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

impl std::error::Error for Diagnostic {}
