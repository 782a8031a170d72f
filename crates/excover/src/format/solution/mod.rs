//! Writing solutions as text, as JSON and for a spreadsheet, and reading them back.
//!
//! In text a solution is an option a line, `NUMBER: NAME` or `NUMBER: ITEMS`, and an empty line stands between two
//! solutions. In JSON it is an object whose `options` are the numbers.

mod index;
mod read;
mod sheet;

use std::io::{self, Write};

pub use index::OptionIndex;
pub use read::read_solutions;
use sheet::Sheet;

use crate::{OptionId, Problem};

const EMPTY_SOLUTION: &str = "(no options)";

/// Writes a stream of solutions.
#[derive(Debug)]
pub struct SolutionWriter {
    problem: Problem,
    json: bool,
    sheet: Option<Sheet>,
    named: bool,
    started: bool,
    /// What is written for each option, made on first use.
    texts: Vec<Box<str>>,
}

impl SolutionWriter {
    /// A writer of text.
    pub fn text(problem: &Problem) -> Self {
        let texts = vec![Box::default(); problem.option_count()];
        Self { problem: problem.clone(), json: false, sheet: None, named: false, started: false, texts }
    }

    /// A writer of one JSON object a line: `options`, and `names` and `cost` if the problem has any.
    pub fn json(problem: &Problem) -> Self {
        let named = problem.options().any(|option| problem.option_name(option).is_some());
        Self { json: true, named, ..Self::text(problem) }
    }

    /// A writer for a spreadsheet, with a row for each option and `separator` between the cells. An apostrophe goes
    /// before a name that would be taken for a formula, a number or a date.
    pub fn sheet(problem: &Problem, separator: u8) -> Self {
        Self { sheet: Some(Sheet::new(separator)), ..Self::text(problem) }
    }

    /// What it writes: `text`, `JSON`, `CSV` or `TSV`.
    pub fn form(&self) -> &'static str {
        match &self.sheet {
            Some(sheet) if sheet.separator == b'\t' => "TSV",
            Some(_) => "CSV",
            None if self.json => "JSON",
            None => "text",
        }
    }

    /// Goes on with a stream that already holds this many solutions.
    pub fn continue_after(&mut self, solutions: u64) {
        self.started = solutions > 0;
        self.sheet.iter_mut().for_each(|sheet| sheet.written = solutions);
    }

    /// Writes one solution.
    pub fn write(&mut self, solution: &[OptionId], out: &mut impl Write) -> io::Result<()> {
        if let Some(sheet) = &mut self.sheet {
            return sheet.write(&self.problem, solution, out);
        }
        if self.json {
            out.write_all(b"{\"options\":[")?;
        } else if std::mem::replace(&mut self.started, true) {
            out.write_all(b"\n")?;
        }
        for (place, &option) in solution.iter().enumerate() {
            let text = &mut self.texts[option.index()];
            if text.is_empty() {
                *text = match self.json {
                    true => format!(",{}", option.number()).into(),
                    false => format!("{}: {}\n", option.number(), self.problem.describe(option)).into(),
                };
            }
            out.write_all(&text.as_bytes()[usize::from(self.json && place == 0)..])?;
        }
        if !self.json {
            return if solution.is_empty() { writeln!(out, "{EMPTY_SOLUTION}") } else { Ok(()) };
        }
        out.write_all(b"]")?;
        if self.named {
            let names: Vec<_> = solution.iter().map(|&option| self.problem.option_name(option)).collect();
            write!(out, ",\"names\":{}", serde_json::json!(names))?;
        }
        if self.problem.has_costs() && self.problem.knows_costs(solution) {
            write!(out, ",\"cost\":{}", self.problem.total_cost(solution))?;
        }
        out.write_all(b"}\n")
    }
}
