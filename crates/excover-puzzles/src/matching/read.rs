//! Edge lists, as typed or as a spreadsheet saves them.

use excover::Cost;
use excover::format::Diagnostic;
use rustc_hash::FxHashMap;

use super::Matching;
use crate::lines::{Text, fields};

const FORM: &str = "a line has two names, then perhaps a weight; `#` starts a comment";
/// Titles of the columns of the ends, in lower case, that mark a header.
const HEADERS: [[&str; 2]; 7] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["node1", "node2"],
    ["vertex1", "vertex2"],
    ["source", "destination"],
    ["tail", "head"],
];

const WEIGHTS: [&str; 6] = ["weight", "cost", "distance", "length", "price", "value"];
/// Titles of a third column that holds no weights.
const REMARKS: [&str; 7] = ["id", "label", "type", "name", "note", "notes", "comment"];
/// How many lines of titles may stand above a header.
const MAX_TITLES: usize = 10;

type Edge<'a> = (&'a str, &'a str, Option<Cost>);

/// Where the fields of an edge stand.
struct Layout {
    /// The header and the titles above it.
    skipped: usize,
    /// The character between fields, or none for white space.
    separator: Option<char>,
    ends: [usize; 2],
    weight: Option<usize>,
    width: usize,
}

pub(super) fn read(text: &str) -> Result<Matching, Diagnostic> {
    let text = Text::new(text);
    let bare = || Layout { skipped: 0, separator: separator(text), ends: [0, 1], weight: Some(2), width: 3 };
    let layout = header(text).unwrap_or_else(bare);
    let (mut edges, mut unweighted): (Vec<Edge>, _) = (Vec::new(), None);
    for line in text.lines().skip(layout.skipped) {
        let fields = split(line, layout.separator);
        let field = |column: usize| fields.get(column).copied().filter(|field| !field.is_empty());
        let fault = |piece, message: &str| Err(text.at(piece, message).with_help(FORM));
        match (&fields[..], layout.ends.map(field)) {
            ([], _) => {}
            ([only], _) => return fault(only, "an edge has two ends, and this line has one"),
            _ if fields.len() > layout.width => return fault(fields[layout.width], "this line has too many fields"),
            (_, [Some(from), Some(to)]) => {
                let weight = layout.weight.and_then(field).map(|field| {
                    let bad = |why| text.at(field, format_args!("`{field}` is no weight: {why}")).with_help(FORM);
                    with_point(field, layout.separator).parse().map_err(bad)
                });
                unweighted = unweighted.or(weight.is_none().then_some(line));
                edges.push((from, to, weight.transpose()?));
            }
            _ => return fault(line, "an end of this edge has no name"),
        }
    }
    if let Some(line) = unweighted.filter(|_| edges.iter().any(|edge| edge.2.is_some())) {
        return Err(text.at(line, "this edge has no weight, and others have").with_help("give it one, if only 0"));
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
    // A tab may only set the weights off.
    let ends_in_number = |line: &str| split(line, Some('\t')).last().is_none_or(|last| last.parse::<Cost>().is_ok());
    [';', '\t', ','].into_iter().find(everywhere).filter(|&found| match found {
        ';' => true,
        '\t' => !text.lines().all(|line| is_spaced(line) && ends_in_number(line)),
        _ => !text.lines().all(is_spaced),
    })
}

/// The fields of a line, without the empty ones at its end.
fn split(line: &str, separator: Option<char>) -> Vec<&str> {
    let mut fields = fields(line, |c| separator.map_or(c.is_whitespace(), |separator| c == separator));
    fields.retain(|field| separator.is_some() || !field.is_empty());
    while fields.pop_if(|field| field.is_empty()).is_some() {}
    fields
}

/// Files with semicolons have decimal commas. One before three digits may also group thousands, and is left to fail.
fn with_point(number: &str, separator: Option<char>) -> String {
    match number.split_once(',') {
        Some((whole, part)) if separator == Some(';') && part.len() != 3 => format!("{whole}.{part}"),
        _ => number.into(),
    }
}

/// What a header says. Each line above it must be a single field, and so no edge.
fn header(text: Text<'_>) -> Option<Layout> {
    let with = |separator: Option<char>| {
        let is_title = |line: &str| {
            let single = |separator| split(line, separator).len() <= 1;
            line.starts_with("sep=") || single(separator) && [';', '\t', ','].map(Some).into_iter().all(single)
        };
        let (above, line) = text.lines().enumerate().take(MAX_TITLES + 1).find(|(_, line)| !is_title(line))?;
        let titles: Vec<_> =
            split(line, separator).iter().map(|title| title.to_lowercase().replace([' ', '_'], "")).collect();
        if titles.iter().any(|title| title.parse::<Cost>().is_ok()) {
            return None;
        }
        let column = |name: &str| titles.iter().position(|title| title == name);
        let named = HEADERS.iter().find_map(|[from, to]| Some([column(from)?, column(to)?]));
        let weight = WEIGHTS.into_iter().find_map(column);
        let ends = named.or((titles.len() == 3 && weight == Some(2)).then_some([0, 1]))?;
        let width = titles.len().max(3);
        let is_third = |column: &usize| {
            width == 3 && !ends.contains(column) && titles.get(*column).is_none_or(|title| !REMARKS.contains(&&**title))
        };
        Some(Layout { skipped: above + 1, separator, ends, weight: weight.or((0..3).find(is_third)), width })
    };
    [Some(';'), Some('\t'), Some(','), None].into_iter().find_map(with)
}

fn is_listed_both_ways(edges: &[Edge]) -> bool {
    let mut surplus: FxHashMap<Edge, i64> = FxHashMap::default();
    for &(from, to, weight) in edges.iter().filter(|edge| edge.0 != edge.1) {
        *surplus.entry((from.min(to), from.max(to), weight)).or_default() += if from < to { 1 } else { -1 };
    }
    surplus.len() > 1 && surplus.values().all(|&surplus| surplus == 0)
}
