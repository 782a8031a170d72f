//! Edge lists, as typed or as a spreadsheet saves them.

use excover::Cost;
use excover::format::Diagnostic;
use rustc_hash::FxHashMap;

use super::Matching;
use crate::lines::{Text, fields};

const FORM: &str = "a line has two names, then perhaps a weight; `#` starts a comment";
/// Titles of the first two columns, in lower case, that mark a header.
const HEADERS: [[&str; 2]; 7] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["node1", "node2"],
    ["vertex1", "vertex2"],
    ["source", "destination"],
    ["tail", "head"],
];

type Edge<'a> = (&'a str, &'a str, Option<Cost>);

pub(super) fn read(text: &str) -> Result<Matching, Diagnostic> {
    let text = Text::new(text);
    let separator = separator(text);
    let mut edges: Vec<Edge> = Vec::new();
    for line in text.lines() {
        let mut fields = split(line, separator);
        while fields.pop_if(|field| field.is_empty()).is_some() {}
        match fields[..] {
            [] => {}
            _ if edges.is_empty() && is_header(&fields) => {}
            [from, to] | [from, to, _] if from.is_empty() || to.is_empty() => {
                return Err(text.at(line, "an end of this edge has no name").with_help(FORM));
            }
            [from, to] => edges.push((from, to, None)),
            [from, to, weight] => {
                let bad = |why| text.at(weight, format_args!("`{weight}` is no weight: {why}")).with_help(FORM);
                edges.push((from, to, Some(weight.parse().map_err(bad)?)));
            }
            [only] => return Err(text.at(only, "an edge has two ends, and this line has one").with_help(FORM)),
            [_, _, _, extra, ..] => return Err(text.at(extra, "this line has too many fields").with_help(FORM)),
        }
    }
    let Some(&(first, ..)) = edges.first() else {
        return Err(text.at_bytes(0..0, "there are no edges").with_help(FORM));
    };
    if is_listed_both_ways(&edges) {
        let message = "every edge is listed in both directions, and may be meant as one edge or as two";
        return Err(text.at(first, message).with_help("list each edge once, and parallel edges in the same direction"));
    }
    Matching::new(edges).map_err(|error| text.at(first, error))
}

/// The character between fields, or none for white space.
fn separator(text: Text<'_>) -> Option<char> {
    // Commas may also be within words, as in `0,0 0,1` or in a weight.
    let is_spaced = |line: &str| {
        let words = split(line, None);
        matches!(words.len(), 2 | 3)
            && words[0].contains(',') == words[1].contains(',')
            && !words.iter().any(|word| word.starts_with(',') || word.ends_with(','))
    };
    let has = |line: &str, separator| fields(line, |c| c == separator).len() > 1;
    let everywhere = |&separator: &char| text.lines().all(|line| has(line, separator));
    [';', '\t', ','].into_iter().find(everywhere).filter(|&found| found == ';' || !text.lines().all(is_spaced))
}

fn split(line: &str, separator: Option<char>) -> Vec<&str> {
    match separator {
        Some(separator) => fields(line, |c| c == separator),
        None => fields(line, char::is_whitespace).into_iter().filter(|word| !word.is_empty()).collect(),
    }
}

fn is_header(fields: &[&str]) -> bool {
    let titles: Vec<String> = fields.iter().map(|field| field.to_lowercase().replace([' ', '_'], "")).collect();
    let titles: Vec<&str> = titles.iter().map(String::as_str).collect();
    HEADERS.iter().any(|header| titles.starts_with(header))
        && fields.get(2).is_none_or(|third| third.parse::<Cost>().is_err())
        || matches!(titles[..], [_, _, "weight" | "cost"])
}

fn is_listed_both_ways(edges: &[Edge]) -> bool {
    let mut surplus: FxHashMap<Edge, i64> = FxHashMap::default();
    for &(from, to, weight) in edges.iter().filter(|edge| edge.0 != edge.1) {
        *surplus.entry((from.min(to), from.max(to), weight)).or_default() += if from < to { 1 } else { -1 };
    }
    surplus.len() > 1 && surplus.values().all(|&surplus| surplus == 0)
}
