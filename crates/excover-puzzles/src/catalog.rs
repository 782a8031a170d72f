//! The table of the puzzles that are made from one number or one file, and need no flags.
//!
//! The command gives each of them all the verbs, and Python makes it by its name. So a new one is its own file, in
//! which it implements [`Listed`], and a line in [`listed_puzzles`](crate::listed_puzzles).

use excover::format::{Diagnostic, ReadOptions};

use crate::{Invalid, Puzzle};

/// What a puzzle is made from.
#[derive(Clone, Copy, Debug)]
pub enum Input<P> {
    /// A number.
    Number(fn(usize) -> Result<P, Invalid>),
    /// A file of at most `max_bytes`.
    File {
        /// Reads the puzzle from the file's bytes.
        read: fn(&[u8], ReadOptions) -> Result<P, Diagnostic>,
        /// The size past which a file is refused.
        max_bytes: u64,
        /// Makes the puzzle that is meant if no file is named.
        default: fn() -> P,
    },
}

/// A puzzle of the table.
pub trait Listed: Puzzle + Clone + std::fmt::Debug + Send + Sync + 'static {
    /// What the puzzle is made from.
    const INPUT: Input<Self>;
    /// One line of help that says what the number or the file is.
    const INPUT_HELP: &str;
}

/// Calls a macro with each listed puzzle: a line about it, its name, and its type.
#[macro_export]
macro_rules! listed_puzzles {
    ($each:ident) => {
        $each! {
            /// Arrange two each of 1 to N, with k numbers between the two k's
            Langford($crate::langford::Langford),
            /// Stack cubes so that no side shows a colour twice: Instant Insanity
            Insanity($crate::insanity::Insanity),
        }
    };
}
