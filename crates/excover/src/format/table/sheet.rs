//! Solutions for a spreadsheet: a row for each chosen option.

use std::collections::BTreeMap;
use std::io::{self, Write};

use csv::{QuoteStyle, WriterBuilder};

use super::grid::{Grid, SAMPLE, SEPARATORS};
use super::{is_one_of, whole_number};
use crate::format::Diagnostic;
use crate::format::text::{Text, to_name};
use crate::{OptionId, Problem, printable};

const HEADINGS: [&str; 5] = ["solution", "option", "name", "cost", "items"];

#[derive(Debug)]
pub(in crate::format) struct Sheet {
    pub separator: u8,
    pub written: u64,
}

impl Sheet {
    pub fn new(separator: u8) -> Self {
        Self { separator, written: 0 }
    }

    pub fn write(&mut self, problem: &Problem, solution: &[OptionId], out: &mut impl Write) -> io::Result<()> {
        let mut rows = Vec::new();
        if self.written == 0 {
            // Without a byte order mark Excel takes the text to be in a code page.
            if problem.options().any(|option| !cells(problem, option).concat().is_ascii()) {
                rows.extend("\u{feff}".as_bytes());
            }
            rows.extend(HEADINGS.map(str::as_bytes).join(&self.separator));
            rows.push(b'\n');
        }
        self.written += 1;
        let mut writer =
            WriterBuilder::new().delimiter(self.separator).quote_style(QuoteStyle::NonNumeric).from_writer(rows);
        let empty = solution.is_empty().then(Default::default);
        for cells in solution.iter().map(|&option| cells(problem, option)).chain(empty) {
            writer.write_field(self.written.to_string())?;
            writer.write_record(cells)?;
        }
        out.write_all(&writer.into_inner().map_err(|error| error.into_error())?)
    }
}

fn cells(problem: &Problem, option: OptionId) -> [String; 4] {
    let item = |used: crate::Use| match used.color {
        Some(color) => format!("{}:{}", problem.item_name(used.item), problem.color_name(color)),
        None => problem.item_name(used.item).to_string(),
    };
    let items = problem.uses(option).map(item).collect::<Vec<_>>().join(", ");
    let name = problem.option_name(option).unwrap_or_default();
    [option.number().to_string(), as_text(name), problem.cost(option).to_string(), as_text(&items)]
}

/// Puts an apostrophe before what a spreadsheet would take for a formula, a number, a date or a truth value.
fn as_text(name: &str) -> String {
    const MONTHS: &str = "january february march april may june july august september october november december";
    let name = printable(name);
    let (word, rest) = name.split_at(name.find(|c: char| !c.is_alphabetic()).unwrap_or(name.len()));
    let word = word.to_lowercase();
    let is_month = word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(&word));
    let is_date = is_month && rest.contains(|c: char| c.is_ascii_digit()) && !rest.contains(char::is_alphabetic);
    let is_value = rest.is_empty() && matches!(&*word, "true" | "false" | "inf" | "infinity" | "nan");
    if word.is_empty() && !rest.is_empty() || is_date || is_value { format!("'{name}") } else { name.into_owned() }
}

/// What a [`Sheet`] wrote, perhaps sorted, rearranged and saved again by a spreadsheet.
pub(in crate::format) struct SavedSheet<'a> {
    grid: Grid<'a>,
    /// The rows down to the header.
    skipped: usize,
    /// Those of the solutions' numbers and of the options'.
    columns: [usize; 2],
}

impl<'a> SavedSheet<'a> {
    /// The sheet, if the text has its header.
    pub fn find(text: Text<'a>) -> Option<Self> {
        SEPARATORS.into_iter().map(|separator| Grid { text, separator }).find_map(|grid| {
            grid.rows().take(SAMPLE).zip(1..).find_map(|(row, skipped)| {
                let column = |at: usize| Some(row.filled().find(|(_, cell)| is_one_of(cell, &HEADINGS[at..=at]))?.0);
                Some(Self { grid, skipped, columns: [column(0)?, column(1)?] })
            })
        })
    }

    /// Calls `each` with every solution. `find` looks up an option's number.
    pub fn read(
        self,
        find: impl Fn(&str) -> Result<OptionId, String>,
        mut each: impl FnMut(&[OptionId]),
    ) -> Result<(), Diagnostic> {
        let (grid, [solution, option]) = (self.grid, self.columns);
        let mut solutions = BTreeMap::<u32, Vec<_>>::new();
        for row in grid.rows().skip(self.skipped) {
            let number = |column| {
                let why = || format!("`{}` is not a whole number", to_name(row.cell(column)));
                whole_number(row.cell(column)).ok_or_else(|| grid.at(&row, column, why()))
            };
            let options = solutions.entry(number(solution)?).or_default();
            if !row.cell(option).is_empty() {
                options.push(find(&number(option)?.to_string()).map_err(|why| grid.at(&row, option, why))?);
            }
        }
        solutions.values().for_each(|options| each(options));
        if solutions.is_empty() { Err(grid.text.at_start("the input holds no solution")) } else { Ok(()) }
    }
}
