//! Writing solutions as text, as JSON and for a spreadsheet, and reading them back.
//!
//! In text a solution is an option a line, `NUMBER: NAME` or `NUMBER: ITEMS`, and an empty line stands between two
//! solutions. An option that is taken several times has one line, which ends as in `(3 times)`. In JSON a solution is an
//! object whose `options` are the numbers, each as often as it is taken.

mod index;
mod list;
mod read;
mod saved_sheet;
mod sheet;
#[cfg(feature = "workbooks")]
mod workbook;

use std::io::{self, Write};

pub use index::OptionIndex;
pub use read::read_solutions;
use serde_json::json;
use sheet::Columns;
pub use sheet::solution_sheet;
#[cfg(feature = "workbooks")]
pub use workbook::SolutionWorkbook;

use super::table::{Separator, write_csv_rows};
use crate::{BigUint, Miss, OptionId, Problem};

const EMPTY_SOLUTION: &str = "(no options)";
const MISSED: &str = "missed: ";
const STABILIZER: &str = "stabiliser of order ";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Text,
    Json,
    Sheet { separator: u8 },
}

/// Writes a stream of solutions.
#[derive(Debug)]
pub struct SolutionWriter {
    problem: Problem,
    form: Form,
    /// How many solutions the stream holds.
    written: u64,
    /// What is written for each option, made on first use.
    texts: Vec<Box<str>>,
    columns: Columns,
}

impl SolutionWriter {
    /// A writer of text.
    pub fn text(problem: &Problem) -> Self {
        let texts = vec![Box::default(); problem.option_count()];
        Self { problem: problem.clone(), form: Form::Text, written: 0, texts, columns: Columns::new(problem) }
    }

    /// A writer of one JSON object a line: `options`, and `names`, `rows`, `missed` and `cost` if the problem has such.
    pub fn json(problem: &Problem) -> Self {
        Self { form: Form::Json, ..Self::text(problem) }
    }

    /// A writer for a spreadsheet, with a row for each option and `separator` between the cells. An apostrophe goes
    /// before a name that would be taken for a formula, a number or a date.
    pub fn sheet(problem: &Problem, separator: u8) -> Self {
        Self { form: Form::Sheet { separator }, ..Self::text(problem) }
    }

    /// What it writes: `text`, `JSON`, `CSV` or `TSV`.
    pub fn form(&self) -> &'static str {
        match self.form {
            Form::Text => "text",
            Form::Json => "JSON",
            Form::Sheet { separator: b'\t' } => "TSV",
            Form::Sheet { .. } => "CSV",
        }
    }

    /// Goes on with a stream that already holds this many solutions.
    pub fn continue_after(&mut self, solutions: u64) {
        self.written = solutions;
    }

    /// Writes one solution.
    pub fn write(&mut self, solution: &[OptionId], out: &mut impl Write) -> io::Result<()> {
        self.write_class(solution, None, out)
    }

    /// Writes one solution, with the order of its stabiliser if it stands for a class.
    pub fn write_class(
        &mut self,
        solution: &[OptionId],
        stabilizer: Option<&BigUint>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        self.written += 1;
        match self.form {
            Form::Text => self.write_text(solution, stabilizer, out),
            Form::Json => self.write_json(solution, stabilizer, out),
            Form::Sheet { separator } => {
                // The rows are collected first, because writing CSV ends with a flush.
                let (separator, mut text) = (Separator(separator), Vec::new());
                if self.written == 1 {
                    self.columns.write_header(stabilizer.is_some(), separator, &mut text)?;
                }
                write_csv_rows(&self.columns.rows(solution, stabilizer, self.written), separator, &mut text)?;
                out.write_all(&text)
            }
        }
    }

    fn write_text(
        &mut self,
        solution: &[OptionId],
        stabilizer: Option<&BigUint>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        if self.written > 1 {
            out.write_all(b"\n")?;
        }
        if solution.is_empty() {
            writeln!(out, "{EMPTY_SOLUTION}")?;
        } else if let Some(rows) = self.problem.list_rows() {
            list::write_text(rows, solution, out)?;
        } else {
            for (option, times) in with_times(solution) {
                let text = &mut self.texts[option.index()];
                if text.is_empty() {
                    *text = format!("{}: {}\n", option.number(), self.problem.describe(option)).into();
                }
                match times {
                    1 => out.write_all(text.as_bytes())?,
                    _ => writeln!(out, "{}{}", text.trim_end(), times_suffix(times))?,
                }
            }
        }
        self.problem.misses(solution).iter().try_for_each(|miss| writeln!(out, "{MISSED}{miss}"))?;
        stabilizer.map_or(Ok(()), |order| writeln!(out, "{STABILIZER}{order}"))
    }

    fn write_json(
        &mut self,
        solution: &[OptionId],
        stabilizer: Option<&BigUint>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        out.write_all(b"{\"options\":[")?;
        for (place, &option) in solution.iter().enumerate() {
            let text = &mut self.texts[option.index()];
            if text.is_empty() {
                *text = format!(",{}", option.number()).into();
            }
            out.write_all(&text.as_bytes()[usize::from(place == 0)..])?;
        }
        out.write_all(b"]")?;
        write_json_details(&self.problem, solution, out)?;
        if self.problem.has_costs()
            && let Some(cost) = self.problem.solution_cost(solution)
        {
            write!(out, ",\"cost\":{cost}")?;
        }
        if let Some(order) = stabilizer {
            write!(out, ",\"stabilizer\":{order}")?;
        }
        out.write_all(b"}\n")
    }
}

/// Each option of an ascending solution, with how often it is taken.
pub(super) fn with_times(solution: &[OptionId]) -> impl Iterator<Item = (OptionId, usize)> {
    solution.chunk_by(|one, other| one == other).map(|copies| (copies[0], copies.len()))
}

/// What follows an option that is taken this many times.
pub(super) fn times_suffix(times: usize) -> String {
    if times == 1 { String::new() } else { format!(" ({times} times)") }
}

/// Writes the members of a solution's JSON object that only some problems have: `names`, `rows` and `missed`.
pub(super) fn write_json_details(problem: &Problem, solution: &[OptionId], out: &mut impl Write) -> io::Result<()> {
    if problem.has_option_names() {
        let names: Vec<_> = solution.iter().map(|&option| problem.option_name(option)).collect();
        write!(out, r#","names":{}"#, json!(names))?;
    }
    if let Some(rows) = problem.list_rows() {
        let object = |&option: &OptionId| {
            let members = rows.headings().iter().zip(rows.row(option));
            let members: Vec<_> =
                members.map(|(heading, cell)| format!("{}:{}", json!(heading), json!(cell))).collect();
            format!("{{{}}}", members.join(","))
        };
        write!(out, r#","rows":[{}]"#, solution.iter().map(object).collect::<Vec<_>>().join(","))?;
    }
    if problem.has_soft_bounds() {
        let object = |miss: &Miss<'_>| {
            let price = miss.price.map_or_else(|| "null".into(), |price| price.to_string());
            format!(r#"{{"item":{},"has":{},"bound":{},"price":{price}}}"#, json!(miss.name), miss.covered, miss.bound)
        };
        write!(out, r#","missed":[{}]"#, problem.misses(solution).iter().map(object).collect::<Vec<_>>().join(","))?;
    }
    Ok(())
}
