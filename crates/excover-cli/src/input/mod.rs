//! The flags that say where a problem or a puzzle comes from, and how to read it.

mod list;
mod source;

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use excover::format::{self, DecimalMark, Format, OptionIndex, Parsed, ReadOptions, Target};
use excover::{Cost, Decision, Problem, Scope, Solver};

use crate::failure::Failure;
use crate::flags::choice;
use crate::report;
pub use source::{EncodingFlag, Source, encoding};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Header {
    /// the first row names the columns
    Yes,
    /// every row is data
    No,
}

// How to read a table of words.
#[derive(Clone, Debug, Args)]
pub struct TableFlags {
    #[command(flatten)]
    pub encoding: EncodingFlag,
    /// Whether the table starts with a header [default: by its first row]
    #[arg(long, value_name = "ANSWER", help_heading = "Reading", hide_short_help = true)]
    header: Option<Header>,
}

impl TableFlags {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.header = self.header.map(|header| header == Header::Yes);
        options
    }
}

// How to read a table that may have costs.
#[derive(Clone, Debug, Args)]
pub struct CostTableFlags {
    #[command(flatten)]
    pub table: TableFlags,
    /// The mark before a cost's decimals [default: by the other costs]
    #[arg(long, value_name = "MARK", value_parser = choice::<DecimalMark>(), help_heading = "Reading", hide_short_help = true)]
    decimal: Option<DecimalMark>,
    /// What an empty or null cost stands for [default: it is refused where costs are needed]
    #[arg(long, value_name = "N", allow_hyphen_values = true, help_heading = "Reading", hide_short_help = true)]
    empty_cost: Option<Cost>,
}

impl CostTableFlags {
    pub fn options(&self) -> ReadOptions {
        let mut options = self.table.options();
        options.decimal = self.decimal;
        options.empty_cost = self.empty_cost;
        options
    }
}

/// Whether a verb goes by the costs, so that an empty one is an error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Costs {
    Needed,
    Unneeded,
}

impl From<Target> for Costs {
    fn from(target: Target) -> Self {
        if target.needs_costs() { Self::Needed } else { Self::Unneeded }
    }
}

// Where a problem comes from.
#[derive(Clone, Debug, Args)]
pub struct ProblemFile {
    /// The problem; `-` or none is standard input
    file: Option<PathBuf>,
    /// Its format [default: by its extension, else dlx]
    #[arg(long, value_parser = choice::<Format>())]
    format: Option<Format>,
    /// Make it set cover: items that must be covered may be covered more often
    #[arg(long)]
    at_least_once: bool,
    #[command(flatten)]
    reading: CostTableFlags,
    #[command(flatten)]
    list: list::ListFlags,
}

impl ProblemFile {
    pub fn source(&self) -> Source<'_> {
        Source::new(self.file.as_deref()).with_encoding(self.reading.table.encoding)
    }

    /// Reads the problem, and shows its warnings.
    pub fn read(&self, costs: Costs) -> Result<Problem, Failure> {
        let source = self.source();
        let extension = self.file.as_deref().and_then(Path::extension).and_then(|extension| extension.to_str());
        let format = self.format.or(extension.map(Format::of_extension)).unwrap_or_default();
        let Parsed { problem, warnings, unknown_cost, .. } = self.list.read(source, format, self.reading.options())?;
        warnings.iter().for_each(|warning| report::input_warning(&source.name(), warning));
        match unknown_cost {
            Some(error) if costs == Costs::Needed => Err(source.bad(error)),
            _ => Ok(if self.at_least_once { problem.at_least_once() } else { problem }),
        }
    }
}

// Options to assume.
#[derive(Clone, Debug, Args)]
pub struct Assumptions {
    /// Only solutions with this option: its number, name or items, or several with commas between. Where a
    /// name is a number, write number:1 or name:1
    #[arg(long, value_name = "OPTION")]
    take: Vec<String>,
    /// Only solutions without this option
    #[arg(long, value_name = "OPTION")]
    ban: Vec<String>,
}

impl Assumptions {
    pub fn decisions(&self, problem: &Problem) -> Result<Vec<Decision>, Failure> {
        let index = OptionIndex::new(problem);
        let mut decisions = Vec::new();
        for (flag, texts, decide) in
            [("--take", &self.take, Decision::Take as fn(_) -> _), ("--ban", &self.ban, Decision::Ban)]
        {
            for text in texts {
                let options = index.find_all(text).map_err(|why| Failure::Usage(format!("{flag}: {why}")))?;
                decisions.extend(options.into_iter().map(decide));
            }
        }
        Ok(decisions)
    }
}

// A group of symmetries that is given.
#[derive(Clone, Debug, Args)]
pub struct GroupFlags {
    /// Use these symmetries, not those that are found: a generator a line, as cycles of items such as (a b c)(d e)
    #[arg(long, value_name = "FILE")]
    group: Option<PathBuf>,
    /// Only solutions that the whole group leaves unchanged
    #[arg(long)]
    invariant: bool,
}

impl GroupFlags {
    pub fn apply(&self, solver: &mut Solver) -> Result<(), Failure> {
        if let Some(path) = &self.group {
            let source = Source::new(Some(path));
            let group = format::read_group(&source.read()?, solver.problem()).map_err(|error| source.bad(error))?;
            solver.set_group(Some(group))?;
        }
        if self.invariant {
            solver.set_scope(Scope::Invariant);
        }
        Ok(())
    }
}
