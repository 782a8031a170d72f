//! Writing a problem's solutions in the form that the flags and the output's extension ask for.

use std::io;
use std::path::Path;

use excover::format::{SolutionWorkbook, SolutionWriter};
use excover::{BigUint, OptionId, Problem};

use crate::content::extension;
use crate::output::Output;

pub enum Answers {
    /// Text, JSON, CSV or TSV, which is written a solution at a time.
    Stream(SolutionWriter),
    /// A workbook, which the output collects and writes when it is finished.
    Workbook(Problem),
}

impl Answers {
    /// JSON if that is asked for, and otherwise a table or text, as the output's extension says.
    pub fn new(problem: &Problem, json: bool, output: Option<&Path>) -> Self {
        if json {
            return Self::Stream(SolutionWriter::json(problem));
        }
        Self::table(problem, output).unwrap_or_else(|| Self::Stream(SolutionWriter::text(problem)))
    }

    /// A table, if the output's extension asks for one.
    pub fn table(problem: &Problem, output: Option<&Path>) -> Option<Self> {
        match &*extension(output) {
            "csv" => Some(Self::Stream(SolutionWriter::sheet(problem, b','))),
            "tsv" => Some(Self::Stream(SolutionWriter::sheet(problem, b'\t'))),
            "xlsx" => Some(Self::Workbook(problem.clone())),
            _ => None,
        }
    }

    /// Writes one solution, with the order of its stabiliser if it stands for a class.
    pub fn write(
        &mut self,
        solution: &[OptionId],
        stabilizer: Option<&BigUint>,
        output: &mut Output,
    ) -> io::Result<()> {
        match self {
            Self::Stream(writer) => writer.write_class(solution, stabilizer, output),
            Self::Workbook(problem) => {
                output.workbook.get_or_insert_with(|| SolutionWorkbook::new(problem)).add(solution, stabilizer)
            }
        }
    }
}
