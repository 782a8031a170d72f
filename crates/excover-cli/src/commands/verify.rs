//! `excover verify`.

use std::path::{Path, PathBuf};

use clap::Args;
use encoding_rs::Encoding;
use excover::format::read_solutions;
use excover::{OptionId, Problem};
use serde_json::json;

use crate::failure::Failure;
use crate::input::{Costs, EncodingFlag, ProblemFile, Source, encoding};
use crate::output::print_line;

// How a file of solutions is read.
#[derive(Clone, Copy, Debug, Args)]
pub struct SolutionFlags {
    /// The encoding of the solutions, if a spreadsheet has saved them in another than UTF-8
    #[arg(long, value_name = "NAME", value_parser = encoding, help_heading = "Reading", hide_short_help = true)]
    solution_encoding: Option<&'static Encoding>,
}

impl SolutionFlags {
    /// The file of solutions that goes with this problem's file.
    pub fn source<'a>(self, path: Option<&'a Path>, problem: &ProblemFile) -> Result<Source<'a>, Failure> {
        let source = Source::new(path).with_encoding(EncodingFlag { encoding: self.solution_encoding });
        if source.is_stdin() && problem.source().is_stdin() {
            return Err(Failure::Usage("the problem and the solution can't both be standard input".into()));
        }
        Ok(source)
    }
}

/// Calls `each` with every solution in the file.
pub fn for_each_solution(source: Source<'_>, problem: &Problem, each: impl FnMut(&[OptionId])) -> Result<(), Failure> {
    // `--encoding` is the only flag that advice on solutions names.
    let own_flag = |flag: &str, value: &str| format!("--solution-{flag} {value}");
    read_solutions(problem, &source.read_tables()?, each).map_err(|error| source.bad(error.respell_flags(own_flag)))
}

#[derive(Debug, Args)]
pub struct Verify {
    #[command(flatten)]
    problem: ProblemFile,
    /// One or more solutions, as text, JSON, CSV or .xlsx; `-` or none is standard input
    solution: Option<PathBuf>,
    #[command(flatten)]
    reading: SolutionFlags,
    /// Print {"valid":…,"solutions":…,"faults":[…]}
    #[arg(long)]
    json: bool,
}

impl Verify {
    pub fn run(self) -> Result<(), Failure> {
        const SHOWN: usize = 20;
        let source = self.reading.source(self.solution.as_deref(), &self.problem)?;
        let problem = self.problem.read(Costs::Unneeded)?;
        let (mut solutions, mut invalid, mut faults) = (0u64, 0u64, Vec::new());
        let mut misses = Vec::new();
        let check = |solution: &[_]| {
            solutions += 1;
            if solutions == 1 {
                misses = problem.misses(solution);
            }
            if let Err(violations) = excover::verify(&problem, solution) {
                invalid += 1;
                let shown = violations.iter().take(SHOWN - faults.len());
                faults.extend(shown.map(|violation| (solutions, violation.describe(&problem))));
            }
        };
        for_each_solution(source, &problem, check)?;
        let mut lines = vec![match (solutions, invalid) {
            (1, 0) => "valid".to_string(),
            (1, _) => "invalid".to_string(),
            (_, 0) => format!("valid: all {solutions} solutions"),
            _ => format!("invalid: {invalid} of {solutions} solutions"),
        }];
        for (number, fault) in &faults {
            lines.push(if solutions == 1 { format!("  {fault}") } else { format!("  solution {number}: {fault}") });
        }
        if solutions == 1 {
            lines.extend(misses.iter().map(|miss| format!("  missed: {miss}")));
        }
        let faults: Vec<_> = faults.iter().map(|(number, fault)| json!({"solution": number, "fault": fault})).collect();
        let object = json!({"valid": invalid == 0, "solutions": solutions, "invalid": invalid, "faults": faults});
        let printed = print_line(if self.json { object.to_string() } else { lines.join("\n") });
        if invalid == 0 { printed } else { Err(Failure::No(String::new())) }
    }
}
