//! The header of an edge list: whether there is one, and which columns hold the ends and the weights.

use excover::format::Diagnostic;
use excover::format::table::{Row, Table, heading_words, is_number, whole_number};
use rustc_hash::FxHashSet;

use super::read::FORM;

/// Headings of the ends, in lower case and without spaces, that mark a header.
const ENDS: [[&str; 2]; 7] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["node1", "node2"],
    ["vertex1", "vertex2"],
    ["source", "destination"],
    ["tail", "head"],
];
/// Words in the heading of the weights.
const WEIGHTS: [&str; 8] = ["weight", "weights", "cost", "costs", "distance", "length", "price", "value"];
/// Headings of columns that hold no weights, even if they hold numbers.
const REMARKS: [&str; 8] = ["", "id", "label", "type", "name", "note", "notes", "comment"];
/// How many lines of titles may stand above a header.
const MAX_TITLES: usize = 10;

/// Where the fields of an edge stand.
pub(super) struct EdgeColumns<'a> {
    table: Table<'a>,
    /// The place of the header among the rows.
    header: Option<usize>,
    ends: [usize; 2],
    pub weight: Option<usize>,
    /// The first column that must be empty.
    end: usize,
    /// The error to give where weights are needed, if several columns could hold them.
    pub ambiguous_weights: Option<Diagnostic>,
}

impl<'a> EdgeColumns<'a> {
    pub fn find(table: Table<'a>, rows: &[Row<'a>], has_header: Option<bool>) -> Result<Self, Diagnostic> {
        let known = || (0..rows.len().min(MAX_TITLES + 1)).find(|&at| is_known_header(&rows[at], rows.get(at + 1)));
        let header = match has_header {
            Some(false) => None,
            Some(true) => known().or_else(|| rows.iter().position(|row| row.filled().len() >= 2)),
            None => known(),
        };
        let below = &rows[header.map_or(0, |header| header + 1)..];
        let first = below.iter().filter_map(|row| Some(row.filled().next()?.0)).min().unwrap_or(0);
        let mut columns =
            Self { table, header, ends: [first, first + 1], weight: None, end: first + 3, ambiguous_weights: None };
        let is_filled = |column: &usize| below.iter().any(|row| !row.cell(*column).is_empty());
        let Some(place) = header else {
            columns.weight = Some(first + 2).filter(is_filled);
            if has_header.is_none() && could_be_header(&columns, rows) {
                let error = table.text.at(rows[0].place, "this row may be a header or an edge");
                return Err(error.with_help("say which with `--header yes` or `--header no`"));
            }
            return Ok(columns);
        };
        let header = &rows[place];
        columns.ends = named_ends(header).map_or_else(|| unnamed_ends(table, header, below), Ok)?;
        columns.end =
            header.filled().next_back().map_or(0, |(last, _)| last + 1).max(columns.ends[0].min(columns.ends[1]) + 3);
        columns.find_weights(header, below);
        let is_edge = |row: &&Row<'a>| {
            columns.ends(row).is_ok() && columns.weight.is_none_or(|column| is_number(row.cell(column)))
        };
        if let Some(row) = rows[..place].iter().find(is_edge).filter(|_| has_header.is_none()) {
            let error = table.text.at(row.place, "this row is above the header, and may be a title or an edge");
            return Err(error.with_help("if it is a title, say that the header is below with `--header yes`"));
        }
        Ok(columns)
    }

    /// Picks the column of the weights: the one headed `weight`, or else `cost`, or else one whose heading has a word
    /// for weights, or else the one with numbers.
    fn find_weights(&mut self, header: &Row<'a>, rows: &[Row<'a>]) {
        let others = || (0..self.end).filter(|column| !self.ends.contains(column));
        let has_numbers = |&column: &usize| {
            // A column left of the ends with no heading is a data frame's index.
            let is_unheaded_third = header.cell(column).is_empty() && column > self.ends[0].max(self.ends[1]);
            (is_unheaded_third || !REMARKS.contains(&&*key(header.cell(column))))
                && rows.iter().any(|row| is_number(row.cell(column)))
        };
        let ranks: [Vec<usize>; 4] = [
            others().filter(|&column| key(header.cell(column)) == "weight").collect(),
            others().filter(|&column| key(header.cell(column)) == "cost").collect(),
            others().filter(|&column| is_weight_heading(header.cell(column))).collect(),
            others().filter(has_numbers).collect(),
        ];
        match ranks.iter().find(|rank| !rank.is_empty()).map(Vec::as_slice) {
            Some(&[first, second, ..]) => {
                let why = format!("the costs may be under `{}` or under `{}`", header.cell(first), header.cell(second));
                self.ambiguous_weights =
                    Some(self.table.at(header, second, why).with_help("head their column `weight`"));
            }
            found => self.weight = found.map(|columns| columns[0]),
        }
    }

    /// The rows of edges. Files that were joined repeat their header.
    pub fn body<'r>(&self, rows: &'r [Row<'a>]) -> impl Iterator<Item = &'r Row<'a>> + use<'r, 'a> {
        let header = self.header.map(|header| &rows[header]);
        let below = rows[self.header.map_or(0, |header| header + 1)..].iter();
        below.filter(move |row| header.is_none_or(|header| header.place != row.place))
    }

    /// The names of an edge's ends.
    pub fn ends<'r>(&self, row: &'r Row<'a>) -> Result<[&'r str; 2], Diagnostic> {
        let fault = |column, message| Err(self.table.at(row, column, message).with_help(FORM));
        if let Some((column, _)) = row.filled().find(|&(column, _)| column >= self.end) {
            return fault(column, "this line has too many fields");
        }
        match self.ends.into_iter().find(|&column| row.cell(column).is_empty()) {
            Some(_) if row.width() == 1 => fault(0, "an edge has two ends, and this line has one"),
            Some(column) => fault(column, "an end of this edge has no name"),
            None => Ok(self.ends.map(|column| row.cell(column))),
        }
    }

    /// The row's weight as it is written, without a comment after it.
    pub fn weight_cell<'r>(&self, row: &'r Row<'a>) -> &'r str {
        let cell = self.weight.map_or("", |column| row.cell(column));
        cell.split_once(" # ").map_or(cell, |(weight, _)| weight.trim_end())
    }
}

/// A heading in lower case, without its spaces and its unit.
fn key(heading: &str) -> String {
    heading_words(heading).concat()
}

fn is_weight_heading(heading: &str) -> bool {
    heading_words(heading).iter().any(|word| WEIGHTS.contains(&&**word))
}

fn named_ends(row: &Row<'_>) -> Option<[usize; 2]> {
    let column = |name: &str| Some(row.filled().find(|(_, heading)| key(heading) == name)?.0);
    ENDS.iter().find_map(|[from, to]| Some([column(from)?, column(to)?]))
}

/// The ends under a header in other words: the first two columns that are headed as neither weights nor remarks.
fn unnamed_ends<'a>(table: Table<'a>, header: &Row<'a>, rows: &[Row<'a>]) -> Result<[usize; 2], Diagnostic> {
    let mut columns: Vec<usize> = header.filled().map(|(column, _)| column).collect();
    for is_other in [is_weight_heading, |heading: &str| REMARKS.contains(&&*key(heading))] {
        let rest: Vec<usize> = columns.iter().copied().filter(|&column| !is_other(header.cell(column))).collect();
        if rest.len() >= 2 {
            columns = rest;
        }
    }
    // Whatever follows two ends and a weight is a remark.
    if let Some((weight, _)) = header.filled().find(|(_, heading)| is_weight_heading(heading))
        && columns.partition_point(|&column| column < weight) == 2
    {
        columns.truncate(2);
    }
    // Files that were joined repeat their header.
    let cells = |column| rows.iter().filter(|row| row.place != header.place).map(move |row| row.cell(column));
    let has_words = |&column: &usize| cells(column).any(|cell| !cell.is_empty() && !is_number(cell));
    // A column of numbers before two more columns may be numbering the rows.
    let may_count_rows = columns.len() > 2 && !has_words(&columns[0]) && has_words(&columns[1]);
    match columns[2..].iter().copied().find(has_words).or(may_count_rows.then(|| columns[2])) {
        None => Ok([columns[0], columns[1]]),
        Some(third) => {
            let [a, b, c] = [columns[0], columns[1], third].map(|column| header.cell(column));
            let error =
                table.at(header, third, format_args!("the ends may be under any two of `{a}`, `{b}` and `{c}`"));
            Err(error.with_help("head their columns `from` and `to`"))
        }
    }
}

/// Whether the row is plainly a header: it names the ends, or it has three headings or more, of which one is for
/// weights.
fn is_known_header(row: &Row<'_>, next: Option<&Row<'_>>) -> bool {
    let heads_weights = |(column, heading)| {
        let is_third = row.filled().nth(2).is_some_and(|(third, _)| third == column);
        is_weight_heading(heading) && (is_third || next.is_some_and(|next| is_number(next.cell(column))))
    };
    !row.filled().any(|(_, cell)| is_number(cell))
        && (named_ends(row).is_some() || row.filled().len() >= 3 && row.filled().any(heads_weights))
}

/// Whether the first row could as well be a header in unknown words, or the numbers of vertices and edges.
fn could_be_header(columns: &EdgeColumns<'_>, rows: &[Row<'_>]) -> bool {
    let [first, others @ ..] = rows else { return false };
    let names = columns.ends.map(|column| first.cell(column));
    // A data frame whose columns have no names is saved with the header `0,1,2`.
    let counts_columns = names == ["0", "1"] && others.iter().any(|row| !is_number(row.cell(columns.ends[0])));
    // A year among weights of another size may head their column.
    let is_year =
        |row: &Row<'_>| whole_number(columns.weight_cell(row)).is_some_and(|number| (1900..2100).contains(&number));
    let has_weight =
        is_number(columns.weight_cell(first)) && !counts_columns && (!is_year(first) || others.iter().any(is_year));
    if others.is_empty() || names.contains(&"") || has_weight {
        return false;
    }
    let vertices = || others.iter().flat_map(|row| columns.ends.map(|column| row.cell(column)));
    let is_count = |name, count: usize| whole_number(name).is_some_and(|number| number as usize == count);
    if is_count(names[1], others.len()) && is_count(names[0], vertices().collect::<FxHashSet<_>>().len()) {
        return true;
    }
    if vertices().any(|vertex| names.contains(&vertex)) {
        return false;
    }
    // `v1` among `v2` and `v3` is a vertex, and so is a letter among letters, unless the two are usual headings such as
    // `u` and `v`.
    let stem = |name: &str| name.contains(char::is_numeric).then(|| name.replace(char::is_numeric, ""));
    let is_letter = |name: &str| name.chars().count() == 1 && !name.contains(char::is_numeric);
    let are_usual = ["uv", "xy", "ij", "st"].contains(&&*names.concat().to_lowercase());
    let resembles = |name: &str| match stem(name) {
        None => is_letter(name) && !are_usual && vertices().any(is_letter),
        own => vertices().any(|vertex| stem(vertex) == own),
    };
    columns.weight.is_some() || first.filled().len() > 2 || !names.into_iter().any(resembles)
}
