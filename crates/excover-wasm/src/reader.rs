//! How a problem's file is to be read.

use excover::Choice;
use excover::format::table::Sheet;
use excover::format::{self, DecimalMark, Each, Format, TableError, TableOptions};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::Problem;
use crate::reply::{Remark, Reply, json};

/// The settings for reading a file. Where a method takes a `sheet`, the text is that of a workbook's sheet of that name.
#[wasm_bindgen]
pub struct Reader {
    options: TableOptions,
    /// The text and the sheet of each table of bounds.
    bounds: Vec<(Vec<u8>, Option<String>)>,
}

#[derive(Serialize)]
struct Columns {
    headings: Vec<String>,
    list: Option<ListHint>,
}

#[derive(Serialize)]
struct ListHint {
    each: Vec<String>,
    split: Vec<String>,
    cost: Option<String>,
}

fn table<'a>(text: &'a [u8], sheet: Option<&str>) -> Sheet<'a> {
    sheet.map_or_else(|| Sheet::of_text(text), |name| Sheet::of_workbook(name, text))
}

/// A table's headings, and if it looks like a list, how it might be read.
#[wasm_bindgen]
pub fn reader_columns(text: &[u8], sheet: Option<String>) -> String {
    let table = table(text, sheet.as_deref());
    let list = format::list_hint(&table).map(|hint| ListHint { each: hint.each, split: hint.split, cost: hint.cost });
    json(&Columns { headings: format::headings(&table), list })
}

#[wasm_bindgen]
impl Reader {
    /// The first three arguments settle what a text leaves open, and the others are headings of a table.
    #[wasm_bindgen(constructor)]
    pub fn new(
        decimal: Option<String>,
        header: Option<bool>,
        empty_cost: Option<String>,
        cost: Option<String>,
        repeats: Option<String>,
        split: Vec<String>,
    ) -> Reply<Reader> {
        let mut options = TableOptions::default();
        options.reading.decimal =
            decimal.map(|word| DecimalMark::from_word("`decimal`", &word)).transpose().map_err(Remark::new)?;
        options.reading.header = header;
        let no_cost = |error| Remark::new(format_args!("`emptyCost`: {error}"));
        options.reading.empty_cost = empty_cost.map(|cost| cost.parse()).transpose().map_err(no_cost)?;
        options.cost = cost;
        options.repeats = repeats;
        options.split = split;
        Ok(Self { options, bounds: Vec::new() })
    }

    /// Adds a rule of a list. If its `columns` are given apart, the text has only its bounds and prices.
    pub fn add_rule(&mut self, text: &str, columns: Option<String>, sum: Option<String>) -> Reply<()> {
        let rule = match (columns, sum) {
            (None, _) => text.parse(),
            (Some(columns), None) => Each::new(&columns, text),
            (Some(columns), Some(sum)) => Each::with_sum(&columns, &sum, text),
        };
        let number = self.options.each.len();
        self.options.each.push(rule.map_err(|why| Remark::new(format_args!("`each[{number}]`: {why}")))?);
        Ok(())
    }

    /// Adds a table of bounds for a list.
    pub fn add_bounds(&mut self, text: Vec<u8>, sheet: Option<String>) {
        self.bounds.push((text, sheet));
    }

    /// Reads a problem in the format of this name.
    pub fn read(&self, text: &[u8], format: &str, sheet: Option<String>) -> Reply<Problem> {
        let format = Format::from_word("`format`", format).map_err(Remark::new)?;
        let mut plain = TableOptions::default();
        plain.reading = self.options.reading;
        if self.options == plain && self.bounds.is_empty() && sheet.is_none() {
            return Ok(Problem::new(format::read_with(text, format, plain.reading)?));
        }
        if !matches!(format, Format::Csv | Format::Tsv) {
            return Err(Remark::new("`each`, `split`, `bounds`, `cost` and `repeats` are only for tables"));
        }
        let bounds: Vec<_> = self.bounds.iter().map(|(text, sheet)| table(text, sheet.as_deref())).collect();
        let parsed = format::read_table(&table(text, sheet.as_deref()), &bounds, &self.options);
        parsed
            .map(Problem::new)
            .map_err(|TableError { table, diagnostic }| Remark::from(diagnostic).in_bounds(table.checked_sub(1)))
    }
}
