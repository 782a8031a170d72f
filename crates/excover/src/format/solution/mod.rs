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

use crate::{BigUint, OptionId, Problem};

const EMPTY_SOLUTION: &str = "(no options)";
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
}

impl SolutionWriter {
    /// A writer of text.
    pub fn text(problem: &Problem) -> Self {
        let texts = vec![Box::default(); problem.option_count()];
        Self { problem: problem.clone(), form: Form::Text, written: 0, texts }
    }

    /// A writer of one JSON object a line: `options`, and `names` and `cost` if the problem has any.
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
            Form::Sheet { separator } => {
                return out.write_all(&sheet::rows(&self.problem, solution, stabilizer, self.written, separator)?);
            }
            Form::Json => out.write_all(b"{\"options\":[")?,
            Form::Text if self.written > 1 => out.write_all(b"\n")?,
            Form::Text => {}
        }
        let is_json = self.form == Form::Json;
        for (place, &option) in solution.iter().enumerate() {
            let text = &mut self.texts[option.index()];
            if text.is_empty() {
                *text = match is_json {
                    true => format!(",{}", option.number()).into(),
                    false => format!("{}: {}\n", option.number(), self.problem.describe(option)).into(),
                };
            }
            out.write_all(&text.as_bytes()[usize::from(is_json && place == 0)..])?;
        }
        if !is_json {
            if solution.is_empty() {
                writeln!(out, "{EMPTY_SOLUTION}")?;
            }
            return stabilizer.map_or(Ok(()), |order| writeln!(out, "{STABILIZER}{order}"));
        }
        out.write_all(b"]")?;
        write_json_names(&self.problem, solution, out)?;
        if self.problem.has_costs() && self.problem.knows_costs(solution) {
            write!(out, ",\"cost\":{}", self.problem.total_cost(solution))?;
        }
        if let Some(order) = stabilizer {
            write!(out, ",\"stabilizer\":{order}")?;
        }
        out.write_all(b"}\n")
    }
}

/// Writes the member `names` of a solution's JSON object, if the problem has any names.
pub(super) fn write_json_names(problem: &Problem, solution: &[OptionId], out: &mut impl Write) -> io::Result<()> {
    if problem.has_option_names() {
        let names: Vec<_> = solution.iter().map(|&option| problem.option_name(option)).collect();
        write!(out, r#","names":{}"#, serde_json::json!(names))?;
    }
    Ok(())
}
