//! Reading a table of solutions, which a spreadsheet may have edited, sorted, rearranged and saved again.

use std::collections::{BTreeMap, HashSet};

use super::index::{OptionIndex, is_number, name_key};
use super::list::ListColumns;
use super::read::{by_label, check_label, times_to_list};
use super::sheet::{ITEM_SEPARATOR, own_heading};
use crate::format::Diagnostic;
use crate::format::table::{Row, Separator, Table, is_one_of, whole_number};
use crate::{OptionId, Problem};

const HEADINGS: [&str; 6] = ["solution", "option", "name", "cost", "items", "times"];

const RENUMBER: &str = "correct the cell under `option`, or empty it so that the row is read by its other cells";

pub(super) struct SavedSheet<'a, 'p> {
    table: Table<'a>,
    /// The number of rows up to and including the header.
    skipped: usize,
    solution: Option<usize>,
    number: Option<usize>,
    name: Option<usize>,
    items: Option<usize>,
    times: Option<usize>,
    list: Option<ListColumns<'p>>,
}

impl<'a, 'p> SavedSheet<'a, 'p> {
    /// The sheet, if the text has a header with two of its headings, of which one tells the options apart.
    pub fn find(table: Table<'a>, problem: &'p Problem) -> Option<Self> {
        let headings = HEADINGS.map(|word| own_heading(problem, word));
        Separator::SAVED.into_iter().map(|separator| table.with_separator(separator)).find_map(|table| {
            // A line of text such as `1: a,option,name` is no header.
            let is_text =
                |row: &Row<'_>| row.place.split_once(": ").is_some_and(|(number, _)| is_number(number.trim()));
            let sample = table.sample();
            let mut rows = sample.iter().zip(1..).filter(|(row, _)| !is_text(row) && row.filled().len() > 1);
            rows.find_map(|(row, skipped)| Self::with_header(table, row, skipped, &headings, problem))
        })
    }

    fn with_header(
        table: Table<'a>,
        row: &Row<'a>,
        skipped: usize,
        headings: &[String; 6],
        problem: &'p Problem,
    ) -> Option<Self> {
        let column = |heading: &String| Some(row.filled().find(|(_, cell)| is_one_of(cell, &[heading]))?.0);
        let columns @ [solution, number, name, _, items, times] = headings.each_ref().map(column);
        let list = ListColumns::find(problem, row, &columns).filter(|list| number.is_some() || list.is_whole());
        let is_header = list.is_some() || columns.iter().flatten().count() >= 2 && number.or(name).is_some();
        // The names are written after the numbers, and people give their column a heading of their own.
        let is_renamed = |column: &usize| {
            problem.has_option_names() && !is_one_of(row.cell(*column), &HEADINGS) && *column < row.width()
        };
        let name = name.or_else(|| Some(number? + 1).filter(is_renamed));
        is_header.then_some(Self { table, skipped, solution, number, name, items, times, list })
    }

    pub fn read(mut self, index: &OptionIndex<'_>, mut each: impl FnMut(&[OptionId])) -> Result<(), Diagnostic> {
        let mut solutions = BTreeMap::<u32, (Vec<_>, HashSet<_>)>::new();
        for row in self.table.rows().skip(self.skipped) {
            let row = row?;
            let solution = self.solution.map_or(Ok(1), |column| self.whole_number(&row, column))?;
            let (options, taken) = solutions.entry(solution).or_default();
            let option =
                if self.list.is_some() { self.listed(index, &row, taken) } else { self.option(index, &row, taken) };
            if let Some(option) = option? {
                options.extend(std::iter::repeat_n(option, self.times(index, option, &row)?));
                taken.insert(option);
            }
        }
        solutions.values().for_each(|(options, _)| each(options));
        if solutions.is_empty() { Err(self.table.text.at_start("the input holds no solution")) } else { Ok(()) }
    }

    /// How often the row takes its option.
    fn times(&self, index: &OptionIndex<'_>, option: OptionId, row: &Row<'a>) -> Result<usize, Diagnostic> {
        let Some(column) = self.times.filter(|&column| !row.cell(column).is_empty()) else { return Ok(1) };
        Ok(times_to_list(index, option, self.whole_number(row, column)?))
    }

    /// The option whose number the row has, if it has one.
    fn numbered(&self, index: &OptionIndex<'_>, row: &Row<'a>) -> Result<Option<OptionId>, Diagnostic> {
        let Some(column) = self.number.filter(|&column| !row.cell(column).is_empty()) else { return Ok(None) };
        let option = index.numbered(&self.whole_number(row, column)?.to_string());
        option.map(Some).map_err(|why| self.table.at(row, column, why))
    }

    /// The option of a row that has the cells of a list.
    fn listed(
        &mut self,
        index: &OptionIndex<'_>,
        row: &Row<'a>,
        taken: &HashSet<OptionId>,
    ) -> Result<Option<OptionId>, Diagnostic> {
        let (numbered, table) = (self.numbered(index, row)?, self.table);
        let located = |(column, why)| table.at(row, column, why);
        match (&mut self.list, numbered) {
            (Some(list), None) => list.option(row, taken).map_err(located),
            (Some(list), Some(option)) => {
                list.check(option, row).map(|()| numbered).map_err(|error| located(error).with_help(RENUMBER))
            }
            (None, _) => Ok(numbered),
        }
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
        let Some(option) = self.numbered(index, row)? else {
            let (column, label) = match (filled(self.name), filled(self.items)) {
                (Some(column), _) => (column, label(column).to_string()),
                (None, Some(column)) => (column, label(column).replace(ITEM_SEPARATOR, " ")),
                (None, None) => return Ok(None),
            };
            return by_label(index, &label, taken).map(Some).map_err(|why| self.table.at(row, column, why));
        };
        let (column, checked) = match (index.problem.option_name(option), self.name, filled(self.items)) {
            (name, Some(column), _) if name.is_some() || filled(self.name).is_some() => {
                (column, check_label(index, option, label(column)))
            }
            (_, _, Some(column)) if label(column) != name_key(&index.problem.join_items(option, ITEM_SEPARATOR)) => {
                (column, check_label(index, option, &label(column).replace(ITEM_SEPARATOR, " ")))
            }
            _ => return Ok(Some(option)),
        };
        checked.map(|()| Some(option)).map_err(|why| self.table.at(row, column, why).with_help(RENUMBER))
    }
}
