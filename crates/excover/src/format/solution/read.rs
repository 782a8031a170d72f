//! Reading solutions that people may have edited. A name counts as much as a number: where they disagree, the solution
//! is refused, since checking the number would pass a roster that nobody has read.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::index::{OptionIndex, is_number, name_key};
use super::sheet::{HEADINGS, ITEM_SEPARATOR};
use super::{EMPTY_SOLUTION, STABILIZER};
use crate::format::table::{Row, Separator, Table, is_one_of, whole_number};
use crate::format::text::{Text, to_name};
use crate::format::{Diagnostic, json};
use crate::{Cost, OptionId, Problem};

/// Reads what a [`SolutionWriter`](super::SolutionWriter) wrote, and calls `each` with every solution in turn. A line
/// of text or a row may also have just an option's number, name or items. Whether the options solve the problem is for
/// [`verify`](crate::verify).
pub fn read_solutions(problem: &Problem, source: &[u8], each: impl FnMut(&[OptionId])) -> Result<(), Diagnostic> {
    let (text, index) = (Text::new(source), OptionIndex::new(problem));
    text.check_not_binary()?;
    match text.bytes.trim_ascii_start() {
        [] => Err(text.at_start("the input holds no solution")),
        [b'{', ..] => read_json(text, &index, each),
        _ => match SavedSheet::find(Table::new(text, Separator::COMMA)?, problem) {
            Some(sheet) => sheet.read(&index, each),
            None => read_text(text, &index, each),
        },
    }
}

/// Refuses a `label`, which is a name or a list of items, that is not this option's.
fn check_label(index: &OptionIndex<'_>, option: OptionId, label: &str) -> Result<(), String> {
    let described = index.problem.describe(option).to_string();
    if name_key(label) == described.trim() {
        return Ok(());
    }
    let meant = match index.named_or_with_items(label) {
        Some(options) if options.contains(&option) => return Ok(()),
        Some(options) => format!(", which is option {}", options[0].number()),
        None => String::new(),
    };
    Err(format!("option {} of this problem is `{described}`, not `{}`{meant}", option.number(), label.trim()))
}

/// The option with this name or these items. Among identical options it picks one that is not yet `taken`.
fn by_label(index: &OptionIndex<'_>, label: &str, taken: &HashSet<OptionId>) -> Result<OptionId, String> {
    let (problem, twins) = (index.problem, index.matching(label)?);
    let items = |&option: &OptionId| problem.uses(option).collect::<HashSet<_>>();
    if let Some(other) = twins[1..].iter().find(|other| items(other) != items(&twins[0])) {
        return Err(format!("`{label}` could be option {} or {}: give its number", twins[0].number(), other.number()));
    }
    Ok(*twins.iter().find(|twin| !taken.contains(twin)).unwrap_or(&twins[0]))
}

fn read_text(text: Text<'_>, index: &OptionIndex<'_>, mut each: impl FnMut(&[OptionId])) -> Result<(), Diagnostic> {
    let (mut options, mut taken, mut started) = (Vec::new(), HashSet::new(), false);
    for line in text.lines().chain([&[][..]]) {
        if line.is_empty() && std::mem::take(&mut started) {
            each(&options);
            options.clear();
            taken.clear();
        }
        started |= !line.is_empty();
        let words = to_name(line);
        let is_remark = words == EMPTY_SOLUTION || is_summary(&words) && index.named(&words).is_empty();
        if !line.is_empty() && !is_remark {
            let option = on_line(index, &words, &taken).map_err(|why| text.at(line, why))?;
            options.push(option);
            taken.insert(option);
        }
    }
    Ok(())
}

/// The option on one line of a solution.
fn on_line(index: &OptionIndex<'_>, line: &str, taken: &HashSet<OptionId>) -> Result<OptionId, String> {
    match line.split_once(':') {
        Some((number, "")) if is_number(number) => index.numbered(number),
        Some((number, label)) if is_number(number) && label.starts_with([' ', '\t']) => {
            let option = index.numbered(number)?;
            check_label(index, option, label).map(|()| option)
        }
        None if is_number(line) && index.named(line).is_empty() => {
            match (index.numbered(line), index.named_or_with_items(line)) {
                (numbered, None) => numbered,
                (Ok(option), Some(others)) if !others.contains(&option) => Err(format!(
                    "`{line}` is ambiguous: write `{line}:` for the option with that number, or `{}:` for the one with \
                     that item",
                    others[0].number()
                )),
                _ => by_label(index, line, taken),
            }
        }
        _ => by_label(index, line, taken),
    }
}

/// Whether a line of text is what `optimize` or a listing of classes says under a solution.
fn is_summary(line: &str) -> bool {
    let parts = line.strip_prefix("cost ").and_then(|rest| rest.split_once(", "));
    parts.is_some_and(|(cost, rest)| cost.parse::<Cost>().is_ok() && (rest == "optimal" || rest.starts_with("bound ")))
        || line.strip_prefix(STABILIZER).is_some_and(is_number)
}

fn read_json(text: Text<'_>, index: &OptionIndex<'_>, mut each: impl FnMut(&[OptionId])) -> Result<(), Diagnostic> {
    #[derive(Deserialize)]
    struct Solution<'a> {
        #[serde(borrow)]
        options: Vec<&'a RawValue>,
        names: Option<Vec<Option<String>>>,
    }
    let mut objects = serde_json::Deserializer::from_slice(text.bytes).into_iter::<&RawValue>();
    loop {
        let rest = &text.bytes[objects.byte_offset()..];
        let Some(object) = objects.next() else { return Ok(()) };
        let object = object.map_or(rest, |raw| raw.get().as_bytes());
        let Solution { options, names } = json::parse(text, object)?;
        if let Some(names) = names.as_ref().filter(|names| names.len() != options.len()) {
            return Err(
                text.at(object, format!("this solution has {} options, but {} names", options.len(), names.len()))
            );
        }
        let find = |place: usize| {
            let option = index.numbered(options[place].get())?;
            let name = names.as_ref().and_then(|names| names[place].as_ref());
            name.map_or(Ok(()), |name| check_label(index, option, name)).map(|()| option)
        };
        let located = |place| find(place).map_err(|why: String| text.at(options[place].get(), why));
        each(&(0..options.len()).map(located).collect::<Result<Vec<_>, _>>()?);
    }
}

/// What [`sheet::rows`](super::sheet::rows) wrote, perhaps edited, sorted, rearranged and saved again by a spreadsheet.
struct SavedSheet<'a> {
    table: Table<'a>,
    /// The number of rows up to and including the header.
    skipped: usize,
    solution: Option<usize>,
    number: Option<usize>,
    name: Option<usize>,
    items: Option<usize>,
}

impl<'a> SavedSheet<'a> {
    /// The sheet, if the text has a header with two of its headings, of which one tells the options apart.
    fn find(table: Table<'a>, problem: &Problem) -> Option<Self> {
        let has_names = problem.has_option_names();
        Separator::SAVED.into_iter().map(|separator| table.with_separator(separator)).find_map(|table| {
            table.sample().iter().zip(1..).find_map(|(row, skipped)| {
                let column = |heading| Some(row.filled().find(|(_, cell)| is_one_of(cell, &[heading]))?.0);
                let columns @ [solution, number, name, _, items] = HEADINGS.map(column);
                let is_header = columns.iter().flatten().count() >= 2 && number.or(name).is_some();
                // The names are written after the numbers, and people give their column a heading of their own.
                let is_renamed =
                    |column: &usize| has_names && !is_one_of(row.cell(*column), &HEADINGS) && *column < row.width();
                let name = name.or_else(|| Some(number? + 1).filter(is_renamed));
                // A line of text such as `1: a,option,name` is no header.
                let is_text = row.place.split_once(": ").is_some_and(|(number, _)| is_number(number));
                (is_header && !is_text).then_some(Self { table, skipped, solution, number, name, items })
            })
        })
    }

    fn read(self, index: &OptionIndex<'_>, mut each: impl FnMut(&[OptionId])) -> Result<(), Diagnostic> {
        let mut solutions = BTreeMap::<u32, (Vec<_>, HashSet<_>)>::new();
        for row in self.table.rows().skip(self.skipped) {
            let row = row?;
            let solution = self.solution.map_or(Ok(1), |column| self.whole_number(&row, column))?;
            let (options, taken) = solutions.entry(solution).or_default();
            if let Some(option) = self.option(index, &row, taken)? {
                options.push(option);
                taken.insert(option);
            }
        }
        solutions.values().for_each(|(options, _)| each(options));
        if solutions.is_empty() { Err(self.table.text.at_start("the input holds no solution")) } else { Ok(()) }
    }

    fn whole_number(&self, row: &Row<'a>, column: usize) -> Result<u32, Diagnostic> {
        let cell = row.cell(column);
        whole_number(cell).ok_or_else(|| self.table.at(row, column, format!("`{cell}` is not a whole number")))
    }

    /// The row's option. The row of the empty solution has none.
    fn option(
        &self,
        index: &OptionIndex<'_>,
        row: &Row<'a>,
        taken: &HashSet<OptionId>,
    ) -> Result<Option<OptionId>, Diagnostic> {
        let filled = |column: Option<usize>| column.filter(|&column| !row.cell(column).is_empty());
        // A sheet has an apostrophe before a name that a spreadsheet would change.
        let label = |column: usize| match row.cell(column).strip_prefix('\'') {
            Some(bare) if index.named(row.cell(column)).is_empty() || !index.named(bare).is_empty() => bare,
            _ => row.cell(column),
        };
        let Some(number) = filled(self.number) else {
            let (column, label) = match (filled(self.name), filled(self.items)) {
                (Some(column), _) => (column, label(column).to_string()),
                (None, Some(column)) => (column, label(column).replace(ITEM_SEPARATOR, " ")),
                (None, None) => return Ok(None),
            };
            return by_label(index, &label, taken).map(Some).map_err(|why| self.table.at(row, column, why));
        };
        let option = index.numbered(&self.whole_number(row, number)?.to_string());
        let option = option.map_err(|why| self.table.at(row, number, why))?;
        let (column, checked) = match (index.problem.option_name(option), self.name, filled(self.items)) {
            (name, Some(column), _) if name.is_some() || filled(self.name).is_some() => {
                (column, check_label(index, option, label(column)))
            }
            (_, _, Some(column)) if label(column) != name_key(&index.problem.join_items(option, ITEM_SEPARATOR)) => {
                (column, check_label(index, option, &label(column).replace(ITEM_SEPARATOR, " ")))
            }
            _ => return Ok(Some(option)),
        };
        let help = "correct the cell under `option`, or empty it so that the row is read by its name";
        checked.map(|()| Some(option)).map_err(|why| self.table.at(row, column, why).with_help(help))
    }
}
