//! Solutions for a spreadsheet: a row for each chosen option.

use std::io::{self, Write};

use csv::{QuoteStyle, WriterBuilder};

use crate::problem::printable;
use crate::{OptionId, Problem};

pub(super) const HEADINGS: [&str; 5] = ["solution", "option", "name", "cost", "items"];

#[derive(Debug)]
pub(super) struct Sheet {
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

/// The option's items, as a sheet lists them.
pub(super) fn items_cell(problem: &Problem, option: OptionId) -> String {
    let item = |used: crate::Use| match used.color {
        Some(color) => format!("{}:{}", problem.item_name(used.item), problem.color_name(color)),
        None => problem.item_name(used.item).to_string(),
    };
    problem.uses(option).map(item).collect::<Vec<_>>().join(", ")
}

fn cells(problem: &Problem, option: OptionId) -> [String; 4] {
    let cost = if problem.knows_costs(&[option]) { problem.cost(option).to_string() } else { String::new() };
    let name = problem.option_name(option).unwrap_or_default();
    [option.number().to_string(), as_text(name), cost, as_text(&items_cell(problem, option))]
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
