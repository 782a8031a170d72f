//! Solutions for a spreadsheet: a row for each chosen option.

use std::io;

use csv::{QuoteStyle, WriterBuilder};

use crate::problem::printable;
use crate::{BigUint, OptionId, Problem};

pub(super) const HEADINGS: [&str; 5] = ["solution", "option", "name", "cost", "items"];

/// What stands between an option's items in their cell.
pub(super) const ITEM_SEPARATOR: &str = ", ";

/// The rows of the solution with this `number`, from 1. Those of the first solution start with the header.
pub(super) fn rows(
    problem: &Problem,
    solution: &[OptionId],
    stabilizer: Option<&BigUint>,
    number: u64,
    separator: u8,
) -> io::Result<Vec<u8>> {
    let mut rows = Vec::new();
    if number == 1 {
        // Without a byte order mark Excel takes the text to be in a code page.
        if problem.options().any(|option| !cells(problem, option).concat().is_ascii()) {
            rows.extend("\u{feff}".as_bytes());
        }
        let headings = HEADINGS.into_iter().chain(stabilizer.map(|_| "stabilizer"));
        rows.extend(headings.map(str::as_bytes).collect::<Vec<_>>().join(&separator));
        rows.push(b'\n');
    }
    let mut writer = WriterBuilder::new().delimiter(separator).quote_style(QuoteStyle::NonNumeric).from_writer(rows);
    let empty = solution.is_empty().then(Default::default);
    for cells in solution.iter().map(|&option| cells(problem, option)).chain(empty) {
        writer.write_field(number.to_string())?;
        writer.write_record(cells.into_iter().chain(stabilizer.map(BigUint::to_string)))?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}

fn cells(problem: &Problem, option: OptionId) -> [String; 4] {
    let cost = if problem.knows_costs(&[option]) { problem.cost(option).to_string() } else { String::new() };
    let name = problem.option_name(option).unwrap_or_default();
    [option.number().to_string(), as_text(name), cost, as_text(&problem.join_items(option, ITEM_SEPARATOR))]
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
