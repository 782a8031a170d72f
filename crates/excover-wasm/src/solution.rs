//! A problem's solutions on their way to JavaScript.

use excover::format::solution_sheet;
use excover::format::table::{OutputSheet, Separator};
use excover::{BigUint, OptionId, Problem};
use serde::Serialize;

#[derive(Serialize)]
pub struct Solution {
    options: Vec<usize>,
    /// Those of the options that no earlier solution had. JavaScript remembers the others.
    labels: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stabilizer: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    misses: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<Table>,
}

#[derive(Serialize)]
struct Table {
    /// The first has the headings.
    rows: Vec<Vec<String>>,
    csv: String,
    tsv: String,
}

impl Table {
    fn new(problem: &Problem, options: &[OptionId]) -> Self {
        let text = |sheet: &OutputSheet, separator| {
            let mut text = Vec::new();
            sheet.write_csv(separator, &mut text).expect("writing to memory succeeds");
            String::from_utf8(text).expect("cells are text")
        };
        let mut sheet = solution_sheet(problem, options);
        let csv = text(&sheet, Separator::COMMA);
        // The first column numbers the solutions of a file, and in the empty solution's row it is all that there is.
        sheet.rows.truncate(if options.is_empty() { 1 } else { usize::MAX });
        sheet.rows.iter_mut().for_each(|row| _ = row.remove(0));
        let rows = sheet.rows.iter().map(|row| row.iter().map(|cell| cell.text().into()).collect()).collect();
        Self { rows, csv, tsv: text(&sheet, Separator::TAB).trim_start_matches('\u{feff}').into() }
    }
}

/// Whether one solution may cost more than another.
pub fn has_costs(problem: &Problem) -> bool {
    problem.has_costs() || problem.has_soft_bounds()
}

pub fn indices(options: &[OptionId]) -> Vec<usize> {
    options.iter().map(|option| option.index()).collect()
}

/// Writes the solutions of one search.
pub struct SolutionWriter {
    problem: Problem,
    /// For each option, whether its label was sent.
    is_labeled: Vec<bool>,
    with_tables: bool,
}

impl SolutionWriter {
    pub fn new(problem: &Problem, with_tables: bool) -> Self {
        Self { problem: problem.clone(), is_labeled: vec![false; problem.option_count()], with_tables }
    }

    pub fn write(&mut self, options: &[OptionId], stabilizer: Option<&BigUint>) -> Solution {
        let problem = &self.problem;
        let is_new = |option: &&OptionId| !std::mem::replace(&mut self.is_labeled[option.index()], true);
        Solution {
            options: indices(options),
            labels: options.iter().filter(is_new).map(|&option| problem.describe(option).to_string()).collect(),
            cost: problem.solution_cost(options).filter(|_| has_costs(problem)).map(|cost| cost.to_string()),
            stabilizer: stabilizer.map(ToString::to_string),
            misses: problem.misses(options).iter().map(ToString::to_string).collect(),
            table: self.with_tables.then(|| Table::new(problem, options)),
        }
    }
}
