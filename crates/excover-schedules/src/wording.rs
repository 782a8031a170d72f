//! Lists and numbers in the sentences about schedules.

use std::fmt::Display;

/// `a`, `a and b` or `a, b and c`, with another word for `and` if need be. A list of more than `most` things is cut short,
/// and ends with how many more there are.
pub(crate) fn listed(things: impl IntoIterator<Item = impl Display>, and: &str, most: usize) -> String {
    let mut words: Vec<String> = things.into_iter().map(|thing| thing.to_string()).collect();
    if words.len() > most {
        let others = words.drain(most - 1..).count();
        words.push(format!("{others} more"));
    }
    match words.split_last() {
        Some((last, others @ [_, ..])) => format!("{} {and} {last}", others.join(", ")),
        _ => words.concat(),
    }
}

/// A number with its noun, as in `1 day` and `2 days`.
pub(crate) fn counted(number: impl Display, noun: &str) -> String {
    match (number.to_string().as_str(), noun) {
        ("1", _) => format!("1 {noun}"),
        (number, "person") => format!("{number} people"),
        (number, _) => format!("{number} {noun}s"),
    }
}
