//! Problems and solutions as text. Whatever is written reads back with the same meaning, or is refused.
//!
//! ```
//! use excover::format::{self, Format};
//!
//! let problem = format::read(b"a b | x\na x:red\nb x:red |2.5\n", Format::Dlx)?.problem;
//! let mut json = Vec::new();
//! format::write_json(&problem, &mut json)?;
//! assert_eq!(format::read(&json, Format::Json)?.problem, problem);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod diagnostic;
mod dlx;
mod export;
mod group;
mod json;
mod list;
mod matrix;
pub(crate) mod names;
mod numbered;
mod opb;
mod optimum;
mod option_cells;
mod option_table;
mod options;
mod orlib;
mod solution;
pub mod table;
mod tables;
mod text;
mod write;

pub use diagnostic::Diagnostic;
pub use export::{write_cnf, write_lp};
pub use group::{point_name, read_group, write_cycles};
pub use list::{Each, ListHint, headings, list_hint};
pub use opb::write_opb;
pub use option_table::problem_sheet;
pub use options::{DecimalMark, ReadOptions};
#[cfg(feature = "workbooks")]
pub use solution::SolutionWorkbook;
pub use solution::{OptionIndex, SolutionWriter, read_solutions, solution_sheet};
pub use tables::{InputFile, TableError, TableOptions, read_file, read_table};
pub use text::{Text, not_text};
pub use write::{WriteError, write_dlx, write_json};

use crate::{Choice, Problem};
use table::{Separator, Sheet};

/// A way to write a problem.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Knuth's text format: a line of items, then an option a line. The `.ec` layouts of papers on counting are told
    /// from it by their first lines.
    #[default]
    Dlx,
    /// An object with `primary`, `secondary` and `options`.
    Json,
    /// Zeros and ones: a column per item and a row per option.
    Matrix,
    /// A spreadsheet: a column per item and a row per option, with names, costs and bounds. Commas, semicolons or
    /// tabs separate its cells.
    Csv,
    /// As `Csv`, but tabs are taken as the separator where the text leaves a doubt.
    Tsv,
    /// A set partitioning file of the OR-Library.
    Orlib,
}

impl Choice for Format {
    const CHOICES: &[(&str, Self, &str)] = &[
        ("dlx", Self::Dlx, "Knuth's text: a line of items, then an option a line; also the .ec layouts"),
        ("json", Self::Json, "an object with primary, secondary and options"),
        ("matrix", Self::Matrix, "zeros and ones: a column per item, a row per option"),
        ("csv", Self::Csv, "a spreadsheet: the same with names, costs and bounds"),
        ("tsv", Self::Tsv, "a spreadsheet with tabs"),
        ("orlib", Self::Orlib, "a set partitioning file of the OR-Library"),
    ];
}

impl Format {
    /// The format that a file's extension stands for, in any letter case. A workbook holds tables as CSV does, and
    /// [`read_file`] reads it.
    pub fn of_extension(extension: &str) -> Self {
        match &*extension.to_ascii_lowercase() {
            "json" => Self::Json,
            "csv" | "xlsx" | "xlsm" | "ods" => Self::Csv,
            "tsv" => Self::Tsv,
            _ => Self::Dlx,
        }
    }
}

/// A format that problems are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// See [`write_dlx`].
    Dlx,
    /// See [`write_json`].
    Json,
    /// See [`write_cnf`].
    Cnf,
    /// See [`write_lp`].
    Lp,
    /// See [`write_opb`]. This has no assumptions, and the least cost as its objective.
    Opb,
    /// See [`problem_sheet`].
    Csv,
    /// The same with tabs.
    Tsv,
    /// The same as a workbook. It needs the feature `workbooks`.
    Xlsx,
}

impl Choice for Target {
    const CHOICES: &[(&str, Self, &str)] = &[
        ("dlx", Self::Dlx, "Knuth's text"),
        ("json", Self::Json, "JSON, which can hold any name"),
        ("cnf", Self::Cnf, "DIMACS clauses for a SAT solver, with one model for each solution"),
        ("lp", Self::Lp, "CPLEX LP for an integer programming solver"),
        ("opb", Self::Opb, "pseudo-Boolean constraints, which a proof is checked against"),
        ("csv", Self::Csv, "a table with a column per item and a row per option"),
        ("tsv", Self::Tsv, "that table with tabs"),
        ("xlsx", Self::Xlsx, "that table as a workbook"),
    ];
}

impl Target {
    /// Whether the format has costs but no way to say that one is unknown.
    pub fn needs_costs(self) -> bool {
        matches!(self, Self::Dlx | Self::Lp)
    }

    /// Writes a problem.
    pub fn write(self, problem: &Problem, out: &mut impl std::io::Write) -> Result<(), WriteError> {
        match self {
            Self::Dlx => write_dlx(problem, out),
            Self::Json => write_json(problem, out),
            Self::Cnf => write_cnf(problem, out),
            Self::Lp => write_lp(problem, out),
            Self::Opb => write_opb(problem, &[], crate::Objective::LeastCost, out),
            Self::Csv => Ok(problem_sheet(problem)?.write_csv(Separator::COMMA, out)?),
            Self::Tsv => Ok(problem_sheet(problem)?.write_csv(Separator::TAB, out)?),
            #[cfg(feature = "workbooks")]
            Self::Xlsx => Ok(table::write_xlsx(&[problem_sheet(problem)?], out)?),
            #[cfg(not(feature = "workbooks"))]
            Self::Xlsx => Err(WriteError::Unwritable("this build of excover writes no workbooks".into())),
        }
    }
}

/// A problem that was read, and what its reader should be told.
#[derive(Clone, Debug)]
pub struct Parsed {
    /// The problem.
    pub problem: Problem,
    /// Things that are allowed but probably not meant.
    pub warnings: Vec<Diagnostic>,
    /// The error about the first [unknown cost](Problem::unknown_costs), for a caller that needs the costs.
    pub unknown_cost: Option<Diagnostic>,
}

/// Reads a problem from UTF-8 text. As in Knuth's programs, names in DLX text may be any bytes.
pub fn read(source: &[u8], format: Format) -> Result<Parsed, Diagnostic> {
    read_with(source, format, ReadOptions::default())
}

/// As [`read`], with options that settle what the text leaves open.
pub fn read_with(source: &[u8], format: Format, options: ReadOptions) -> Result<Parsed, Diagnostic> {
    let text = Text::new(source);
    text.check_not_binary()?;
    let read_table = |usual| {
        tables::read_option_table(
            &Sheet::of_text(source),
            usual,
            &TableOptions { reading: options, ..Default::default() },
        )
    };
    match format {
        Format::Dlx => dlx::read(text),
        Format::Json => json::read(text, options),
        Format::Matrix => matrix::read(text, options),
        Format::Csv => read_table(Separator::COMMA),
        Format::Tsv => read_table(Separator::TAB),
        Format::Orlib => orlib::read(text),
    }
}

/// Reads DLX text and drops the warnings.
impl std::str::FromStr for Problem {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        Ok(read(text.as_bytes(), Format::Dlx)?.problem)
    }
}
