//! Edge lists, as typed or as a spreadsheet saves them.

use excover::Cost;
use excover::format::table::{NumberColumn, Row, Separator, Table, is_number};
use excover::format::{Diagnostic, ReadOptions, Text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Matching;
use super::columns::EdgeColumns;
use crate::rows::{saved_separator, starts_with_hash, without_comments};
use crate::spelling::as_seen;

pub(super) const FORM: &str = "a line has two names, then perhaps a weight; `# ` starts a comment";

type Edge<'a> = (&'a str, &'a str, Option<Cost>);

impl Matching {
    /// As [`read`](Self::read), but from a file's bytes, with options that settle what the file leaves open.
    pub fn read_with(source: &[u8], options: ReadOptions) -> Result<Self, Diagnostic> {
        let text = Text::new(source);
        let table = find_separator(Table::new(text, Separator::SPACES)?)?;
        let typed = table.separator == Separator::SPACES;
        let rows = without_comments(table, |row| if typed { is_typed_edge(row) } else { row.filled().len() >= 2 })?;
        let columns = EdgeColumns::find(table, &rows, options.header)?;
        let rows: Vec<&Row<'_>> = columns.body(&rows).collect();
        let Some(first) = rows.first() else { return Err(text.at_start("there are no edges").with_help(FORM)) };

        let mut weights = NumberColumn::new(table.separator, options.decimal);
        rows.iter().for_each(|row| weights.see(columns.weight_cell(row)));
        let (mut edges, mut unweighted): (Vec<Edge<'_>>, _) = (Vec::with_capacity(rows.len()), None);
        for row in &rows {
            let [from, to] = columns.ends(row)?;
            let weight = match (columns.weight, columns.weight_cell(row)) {
                (None, _) => None,
                (Some(column), "") => {
                    unweighted = unweighted.or(options.empty_cost.is_none().then_some((*row, column)));
                    options.empty_cost
                }
                (Some(column), cell) => Some(weights.read(cell).map_err(|(why, help)| {
                    table
                        .at(row, column, format_args!("this is no weight: {why}"))
                        .with_help(help.unwrap_or(FORM.into()))
                })?),
            };
            edges.push((from, to, weight));
        }
        let unweighted = unweighted.map(|(row, column)| {
            table
                .at(row, column, "this edge has no weight, so its cost is empty")
                .with_help(ReadOptions::EMPTY_COST_HELP)
        });
        // On a typed line, the field that is missing may as well be a name, so this is an error at once.
        if let Some(error) = unweighted.as_ref().filter(|_| typed) {
            return Err(error.clone());
        }
        if !source.is_ascii() {
            unify_spellings(&mut edges);
        }
        check_no_comment_in_name(table, &rows, &edges)?;
        if is_listed_both_ways(&edges) {
            let message = "every edge is listed in both directions, and may be meant as one edge or as two";
            let help = "list each edge once, and parallel edges in the same direction";
            return Err(text.at(first.place, message).with_help(help));
        }
        let unknown_weight = unweighted.or(columns.ambiguous_weights);
        let matching =
            Matching::with_weights(edges, unknown_weight.is_some()).map_err(|error| text.at(first.place, error))?;
        Ok(Matching { unknown_weight, ..matching })
    }
}

/// Gives names that look the same the spelling of the first of them.
fn unify_spellings(edges: &mut [Edge<'_>]) {
    let mut first = FxHashMap::default();
    for name in edges.iter_mut().flat_map(|(from, to, _)| [from, to]) {
        *name = *first.entry(as_seen(name)).or_insert(*name);
    }
}

/// Whether a typed line has two words, and then perhaps a number.
fn is_typed_edge(row: &Row<'_>) -> bool {
    row.width() == 2 || row.width() == 3 && (is_number(row.cell(2)) || row.cell(0).contains(char::is_numeric))
}

/// The `typed` table, or the same text with a spreadsheet's separator.
fn find_separator(typed: Table<'_>) -> Result<Table<'_>, Diagnostic> {
    let Some(separator) = saved_separator(typed) else { return Ok(typed) };
    let saved = typed.with_separator(separator);
    let lines: Vec<Row<'_>> = typed.sample().into_iter().filter(|row| !starts_with_hash(row)).collect();
    let is_edge = |row: &Row<'_>| {
        (row.width() == 2 || row.width() == 3 && is_number(row.cell(2)))
            && row.cell(0).contains(',') == row.cell(1).contains(',')
            && !row.cells().any(|word| word.starts_with([',', ';']) || word.ends_with([',', ';']))
    };
    if separator == Separator::SEMICOLON || lines.is_empty() || !lines.iter().all(is_edge) {
        return Ok(saved);
    }
    // Both readings give edges. Words that stand first on one line and second on another are vertices.
    let firsts: FxHashSet<&str> = lines.iter().map(|row| row.cell(0)).collect();
    let words_recur = lines.iter().any(|row| firsts.contains(row.cell(1)));
    if separator == Separator::COMMA {
        let is_point = |word: &str| !word.contains(char::is_alphabetic) || word.ends_with([')', ']']);
        let names_points = |row: &Row<'_>| !row.place.contains('"') && is_point(row.cell(0)) && is_point(row.cell(1));
        let only_weights_have_commas = lines.iter().all(|row| !row.cell(0).contains(','));
        let is_typed = words_recur || only_weights_have_commas || lines.iter().all(names_points);
        return Ok(if is_typed { typed } else { saved });
    }
    let cells: Vec<Row<'_>> = saved.sample().into_iter().filter(|row| !starts_with_hash(row)).collect();
    let words_are_even = lines.iter().all(|row| row.width() == lines[0].width());
    let cells_are_even = cells.iter().all(|row| row.filled().len() == cells[0].filled().len());
    let is_capitalized = |word: &str| word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase);
    match cells.iter().find(|row| row.filled().any(|(_, cell)| cell.contains(' '))) {
        // Tabs that only line words up leave empty cells, but each line has as many words.
        None => Ok(if words_are_even { typed } else { saved }),
        Some(row) if row.place.contains('"') || cells_are_even && !words_are_even => Ok(saved),
        Some(row) if row.filled().len() == 1 => Ok(typed),
        // One person's surname may be another's first name, so capitalised words prove nothing by recurring.
        Some(row) if words_recur && !row.cell(0).split(' ').all(is_capitalized) => Ok(typed),
        Some(row) => Err(saved
            .at(row, 0, "this line may be two names and a weight, or a name with a space and then a name")
            .with_help("put a tab between any two fields, and a name with a space in quotes")),
    }
}

/// Refuses `Bob # a note` in a spreadsheet's cell if `Bob` is a vertex too.
fn check_no_comment_in_name<'a>(table: Table<'a>, rows: &[&Row<'a>], edges: &[Edge<'_>]) -> Result<(), Diagnostic> {
    let mut vertices = FxHashSet::default();
    for (row, &(_, to, _)) in rows.iter().zip(edges) {
        let Some((name, _)) = to.split_once(" # ").filter(|_| !row.place.ends_with('"')) else { continue };
        if vertices.is_empty() {
            vertices.extend(edges.iter().flat_map(|&(from, to, _)| [from, to]));
        }
        if vertices.contains(name.trim_end()) {
            let error = table.text.at(row.place, format_args!("`{to}` may be a name, or `{name}` and a comment"));
            return Err(error.with_help("put the name in quotes, or the comment on a line of its own"));
        }
    }
    Ok(())
}

/// Whether there are several edges, and each is listed as often from either end, as in an adjacency list.
fn is_listed_both_ways(edges: &[Edge<'_>]) -> bool {
    let ascending = edges.iter().filter(|edge| edge.0 < edge.1).count();
    if ascending != edges.iter().filter(|edge| edge.0 > edge.1).count() {
        return false;
    }
    let mut surplus: FxHashMap<Edge<'_>, i64> = FxHashMap::default();
    for &(from, to, weight) in edges.iter().filter(|edge| edge.0 != edge.1) {
        *surplus.entry((from.min(to), from.max(to), weight)).or_default() += if from < to { 1 } else { -1 };
    }
    surplus.len() > 1 && surplus.values().all(|&surplus| surplus == 0)
}
