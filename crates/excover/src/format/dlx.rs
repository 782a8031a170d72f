//! Reading Knuth's DLX text. It is read as bytes, since his programs tell names and colours apart by bytes.
//!
//! Text that his programs accept means what it means to them. Only text that they would refuse is tried with `//`
//! comments, a line of counts, or as one of the [`numbered`] layouts.

use super::names::ProblemReader;
use super::text::{Text, digits, split_once, to_name, words};
use super::{Diagnostic, Parsed, ReadOptions, matrix, numbered};
use crate::{Bounds, BuildError, Cost, CostError};

const AS_MATRIX: &str = "this looks like a 0/1 matrix: read it with `--format matrix`";

pub(super) fn read(text: Text<'_>) -> Result<Parsed, Diagnostic> {
    let lines = text.lines().filter(|line| line.first().is_some_and(|&first| first != b'|'));
    let uncommented = lines.clone().filter(|line| !line.starts_with(b"//"));
    let slashed = lines.clone().next().filter(|first| first.starts_with(b"//"));
    match (read_lines(text, lines), slashed) {
        (Ok(parsed), None) => Ok(parsed),
        (Ok(parsed), Some(first)) => settle_slashes(text, first, parsed, read_lines(text, uncommented)),
        (Err(_), _) if numbered::is_dimacs(text) => numbered::read_dimacs(text),
        (Err(error), None) => read_counted(text, uncommented).unwrap_or(Err(error)),
        (Err(_), Some(_)) => read_counted(text, uncommented.clone()).unwrap_or_else(|| read_lines(text, uncommented)),
    }
}

/// Picks a reading of text whose `first` line starts with `//`, and which is valid with that line `as_items`.
fn settle_slashes(
    text: Text<'_>,
    first: &[u8],
    as_items: Parsed,
    as_comment: Result<Parsed, Diagnostic>,
) -> Result<Parsed, Diagnostic> {
    let problem = &as_items.problem;
    let is_used = problem.options().flat_map(|option| problem.uses(option)).any(|used| used.item.index() == 0);
    match as_comment {
        Err(_) => Ok(as_items),
        Ok(parsed) if !is_used => Ok(parsed),
        Ok(_) => Err(text
            .at(first, "this line may be a comment, or list an item whose name starts with `//`")
            .with_help("start a comment with `|`, or give that item its bound, as in `1|//`")),
    }
}

/// Reads text whose first line gives the numbers of items and options, if the second line goes with those.
fn read_counted<'a>(
    text: Text<'a>,
    mut lines: impl Iterator<Item = &'a [u8]> + Clone,
) -> Option<Result<Parsed, Diagnostic>> {
    let (header, second) = (lines.next()?, lines.clone().next()?);
    let [Some(items), Some(options)] = words(header).take(3).map(digits).collect::<Vec<_>>()[..] else { return None };
    let lists_items = words(second).filter(|&word| word != b"|").count() == items;
    if numbered::starts_with_length(second) && (!lists_items || lines.clone().count() == options) {
        return Some(numbered::read_with_lengths(text, header, [items, options], lines));
    }
    // A row of a matrix is no line of counts.
    if matrix::is_row(header) && matrix::is_row(second) {
        return None;
    }
    match read_lines(text, lines) {
        Ok(parsed) => Some(
            numbered::check_count(text, header, "items", items, parsed.problem.item_count())
                .and_then(|()| numbered::check_count(text, header, "options", options, parsed.problem.option_count()))
                .map(|()| parsed),
        ),
        Err(error) => lists_items.then_some(Err(error)),
    }
}

/// Reads a line of items and then the options.
fn read_lines<'a>(text: Text<'a>, mut lines: impl Iterator<Item = &'a [u8]> + Clone) -> Result<Parsed, Diagnostic> {
    let Some(header) = lines.next() else {
        return Err(text
            .at_start("the input has no items")
            .with_help("the first line lists the items, and each further line is an option"));
    };
    let mut reader = ProblemReader::new(text, ReadOptions::default());
    let bounded = read_items(text, header, &mut reader).map_err(|error| advise(error, header, false))?;
    let first_option = lines.clone().next();
    for line in lines {
        if line.starts_with(b"//") && !words(line).next().is_some_and(|word| names_an_item(word, &reader)) {
            continue;
        }
        read_option(text, line, &bounded, &mut reader).map_err(|error| {
            let unrelated = Some(line) == first_option && !words(line).any(|word| names_an_item(word, &reader));
            advise(error, header, unrelated)
        })?;
    }
    if header.len() > 1 && matrix::is_row(header) && first_option.is_none_or(|line| line.len() == header.len()) {
        reader.warnings.push(text.at(header, "this line is read as the names of items").with_help(AS_MATRIX));
    }
    Ok(reader.finish())
}

fn names_an_item(word: &[u8], reader: &ProblemReader<'_>) -> bool {
    reader.is_declared(split_once(word, b':').map_or(word, |(name, _)| name))
}

/// Returns, for each primary item, whether its bounds are written.
fn read_items<'a>(text: Text<'a>, header: &'a [u8], reader: &mut ProblemReader<'a>) -> Result<Vec<bool>, Diagnostic> {
    let (mut primary, mut bounded) = (true, Vec::new());
    for mut word in words(header) {
        if let [b'|', rest @ ..] = word {
            if !std::mem::take(&mut primary) {
                return Err(text
                    .at(&word[..1], "the line of items has a second `|`")
                    .with_help("one `|` stands between the primary items and the secondary ones"));
            }
            if rest.is_empty() {
                continue;
            }
            word = rest;
        }
        let (bounds, name) = match split_once(word, b'|') {
            Some(_) if !primary => return Err(text.at(word, "a secondary item can't have bounds")),
            Some((bounds, name)) => (read_bounds(text, bounds, word)?, name),
            None => (Bounds::ONCE, word),
        };
        if name.is_empty() || name.contains(&b':') || name.contains(&b'|') {
            return Err(text
                .at(word, "an item needs a name without `:` or `|`")
                .with_help("bounds are written as in `2:3|name`, and colours belong in options"));
        }
        reader.declare(name, word, primary.then_some(bounds))?;
        if primary {
            bounded.push(name.len() < word.len());
        }
    }
    Ok(bounded)
}

fn read_bounds(text: Text<'_>, bounds: &[u8], word: &[u8]) -> Result<Bounds, Diagnostic> {
    let number = |digits: &[u8], default: u32| match digits {
        [] => Ok(default),
        _ if !digits.iter().all(u8::is_ascii_digit) => Err(text
            .at(word, format!("`{}` is not a bound", to_name(digits)))
            .with_help("write `2|a`, `2:3|a` or `1:|a`; the `|` before the secondary items needs a space before it")),
        _ => to_name(digits).parse().map_err(|_| text.at(digits, format!("a bound is at most {}", u32::MAX))),
    };
    Ok(match split_once(bounds, b':') {
        Some((min, max)) => Bounds::new(number(min, 0)?, number(max, Bounds::UNLIMITED)?),
        None => Bounds::exactly(number(bounds, 1)?),
    })
}

fn read_option<'a>(
    text: Text<'a>,
    line: &'a [u8],
    bounded: &[bool],
    reader: &mut ProblemReader<'a>,
) -> Result<(), Diagnostic> {
    let mut cost = Cost::ZERO;
    for word in words(line) {
        if let [b'|', b'*', times @ ..] = word {
            reader.set_repeats(read_repeats(text, times, word)?, word)?;
            continue;
        }
        if let [b'|', number @ ..] = word {
            let more = str::from_utf8(number).map_or(Err(CostError::NotANumber), str::parse);
            let sum = more.and_then(|more| cost.checked_add(more).ok_or(CostError::TooManyDigits));
            cost = sum.map_err(|error| {
                text.at(word, error)
                    .with_help("in an option `|` starts a cost, as in `|12`; a comment needs its own line")
            })?;
            continue;
        }
        // No item has a `:` in its name, so most words need no search for one.
        if reader.add_if_declared(word, word, None) {
            continue;
        }
        match split_once(word, b':') {
            None => reader.add_use(word, word, None)?,
            Some(([], _)) => return Err(text.at(word, "the item's name is missing before `:`")),
            Some((_, [])) => return Err(text.at(word, "the colour is missing after `:`")),
            Some((name, tag)) => match reader.item(name).and_then(|item| bounded.get(item.index())) {
                None => reader.add_use(name, name, Some(tag))?,
                Some(&has_bounds) => reader.add_amount(name, name, read_amount(text, name, tag, has_bounds)?)?,
            },
        }
    }
    reader.end_option(line, Some(cost)).map(drop)
}

/// A number too large for its type is read as one that the builder refuses.
fn whole_number(word: &[u8]) -> Option<u32> {
    word.iter().all(u8::is_ascii_digit).then(|| to_name(word).parse().unwrap_or(u32::MAX).min(u32::MAX - 1))
}

fn read_repeats(text: Text<'_>, times: &[u8], word: &[u8]) -> Result<u32, Diagnostic> {
    if times.is_empty() {
        return Ok(Bounds::UNLIMITED);
    }
    whole_number(times).ok_or_else(|| {
        text.at(word, format!("`{}` is not a number of times", to_name(times)))
            .with_help("`|*5` lets an option be taken up to 5 times, and `|*` as often as its items allow")
    })
}

/// What follows the `:` after a primary item. Only an item with written bounds takes an amount, so that a forgotten `|`
/// before the secondary items does not turn colours into amounts.
fn read_amount(text: Text<'_>, name: &[u8], tag: &[u8], has_bounds: bool) -> Result<u32, Diagnostic> {
    let no_color = || text.at(name, BuildError::ColoredPrimary { name: to_name(name), place: 0 });
    match whole_number(tag) {
        Some(amount) if has_bounds => Ok(amount),
        Some(_) => Err(no_color().with_help(format!(
            "list it after a `|` on the first line to make it secondary; for an amount, give it bounds, as in `0:100|{}`",
            to_name(name)
        ))),
        None if has_bounds => Err(no_color().with_help("an amount is a whole number, as in `seats:30`")),
        None => Err(no_color()),
    }
}

/// Names the likely cause when the file as a whole is not what the format expects. `unrelated` says that the first
/// option has nothing in common with the line of items.
fn advise(error: Diagnostic, header: &[u8], unrelated: bool) -> Diagnostic {
    let odd_separator =
        |line: &str| line.contains(|c: char| c == ',' || c == ';' || c.is_whitespace() && !c.is_ascii());
    let help = if matrix::is_row(header) && matrix::is_row(error.source_line.as_bytes()) {
        AS_MATRIX
    } else if header[0] == b'{' {
        "this looks like JSON: read it with `--format json`"
    } else if header.starts_with(b"# ") && unrelated
        || error.source_line.trim_start().starts_with("# ") && error.help.is_none()
    {
        "a comment starts with `|` or `//`; `#` is an ordinary name"
    } else if error.help.is_some() {
        return error;
    } else if odd_separator(&error.source_line) || unrelated && odd_separator(&to_name(header)) {
        "items are separated by plain spaces or tabs, and a title or comment starts with `|`"
    } else if unrelated {
        "the first line must list the items; a title or comment above it starts with `|`"
    } else if error.message.starts_with("unknown item") {
        "every item must be listed on the first line"
    } else {
        return error;
    };
    error.with_help(help)
}
