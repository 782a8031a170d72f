//! Reading the layouts of papers on counting exact covers in which the items are the numbers from 1.
//!
//! | Layout | Header | An option |
//! |---|---|---|
//! | DIMACS style, with `c` comments | `p ec ITEMS`, perhaps with the number of options after it | `s 1 4 7` |
//! | With lengths | `ITEMS OPTIONS` | `3 1 4 7` |

use super::names::ProblemReader;
use super::text::{Text, digits, to_name, words};
use super::{Diagnostic, Parsed, ReadOptions};
use crate::{Bounds, Cost};

fn dimacs_lines(text: Text<'_>) -> impl Iterator<Item = &[u8]> {
    text.lines().filter(|line| words(line).next().is_some_and(|first| first != b"c"))
}

/// Whether the first line that is no `c` comment starts with `p ec`.
pub(super) fn is_dimacs(text: Text<'_>) -> bool {
    dimacs_lines(text).next().is_some_and(|line| words(line).take(2).eq([&b"p"[..], b"ec"]))
}

pub(super) fn read_dimacs(text: Text<'_>) -> Result<Parsed, Diagnostic> {
    let mut lines = dimacs_lines(text);
    let header = lines.next().unwrap_or(text.bytes);
    let (items, options) = match words(header).skip(2).map(digits).collect::<Vec<_>>()[..] {
        [Some(items)] => (items, None),
        [Some(items), Some(options)] => (items, Some(options)),
        _ => return Err(text.at(header, "this line is `p ec` and the number of items, as in `p ec 7`")),
    };
    read(text, header, (items, options), lines, |line| match words(line).next() {
        Some(b"s") => Ok(()),
        _ => Err(text.at(line, "a line starts with `s` for an option, or with `c` for a comment")),
    })
}

/// Whether the line is a number and then that many words.
pub(super) fn starts_with_length(line: &[u8]) -> bool {
    words(line).next().and_then(digits).is_some_and(|length| length + 1 == words(line).count())
}

/// `header` holds the numbers of items and options, and `lines` are the options.
pub(super) fn read_with_lengths<'a>(
    text: Text<'a>,
    header: &'a [u8],
    [items, options]: [usize; 2],
    lines: impl Iterator<Item = &'a [u8]>,
) -> Result<Parsed, Diagnostic> {
    read(text, header, (items, Some(options)), lines, |line| match starts_with_length(line) {
        true => Ok(()),
        false => Err(text.at(line, "this option doesn't start with the number of its items, as the first one does")),
    })
}

/// The first word of each line is no item, and `check_start` looks at it.
fn read<'a>(
    text: Text<'a>,
    header: &'a [u8],
    (items, options): (usize, Option<usize>),
    lines: impl Iterator<Item = &'a [u8]>,
    check_start: impl Fn(&[u8]) -> Result<(), Diagnostic>,
) -> Result<Parsed, Diagnostic> {
    if items > text.most_items() {
        return Err(text.at(header, format!("a file of this size has at most {} items", text.most_items())));
    }
    let mut reader = ProblemReader::new(text, ReadOptions::default());
    for item in 1..=items {
        reader.declare(item.to_string().as_bytes(), header, Some(Bounds::ONCE))?;
    }
    for line in lines {
        check_start(line)?;
        for word in words(line).skip(1) {
            if !reader.is_declared(word) {
                return Err(text.at(word, format!("an item is a number from 1 to {items}, not `{}`", to_name(word))));
            }
            reader.add_use(word, word, None)?;
        }
        reader.end_option(line, Some(Cost::ZERO))?;
    }
    let parsed = reader.finish();
    options.map_or(Ok(()), |options| check_count(text, header, "options", options, parsed.problem.option_count()))?;
    Ok(parsed)
}

/// Refuses a file that has more or fewer of something than its header says, as one that was cut short does.
pub(super) fn check_count(
    text: Text<'_>,
    header: &[u8],
    what: &str,
    said: usize,
    found: usize,
) -> Result<(), Diagnostic> {
    if said == found {
        return Ok(());
    }
    Err(text.at(header, format!("this line gives {said} as the number of {what}, but the file has {found}")))
}
