//! `excover pack export`, which knows two formats beyond those of exact cover problems.

use std::io::Write;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use excover::format::Target;
use excover::{Choice, Objective};
use excover_puzzles::PuzzleSolver;
use excover_puzzles::pack::Aim;
use excover_puzzles::pack::burrtools::{self, ExportError};

use super::PackArgs;
use crate::commands::WriteFlags;
use crate::content::extension;
use crate::failure::Failure;
use crate::flags::choice;
use crate::input::Costs;
use crate::report;

/// The assemblies that are written unless more are asked for. BurrTools holds them all in memory, and takes a while
/// to take each apart.
const USUAL_LIMIT: u32 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Problem(Target),
    Toml,
    Xmpuzzle,
}

const OWN_FORMATS: [(&str, Format, &str); 2] = [
    ("toml", Format::Toml, "a packing file"),
    ("xmpuzzle", Format::Xmpuzzle, "a BurrTools file, with one solution of each class as its assemblies"),
];

fn formats() -> impl Iterator<Item = (&'static str, Format, &'static str)> {
    Target::CHOICES.iter().map(|&(word, target, help)| (word, Format::Problem(target), help)).chain(OWN_FORMATS)
}

fn named(word: &str) -> Option<Format> {
    formats().find(|(known, ..)| *known == word).map(|(_, format, _)| format)
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    let words = PossibleValuesParser::new(formats().map(|(word, _, help)| PossibleValue::new(word).help(help)));
    words.try_map(|word| named(&word).ok_or("not one of the formats"))
}

#[derive(Debug, Args)]
pub struct Export {
    /// The format to write [default: toml or xmpuzzle if the output is named so, else dlx]
    #[arg(long, value_name = "FORMAT", value_parser = format_parser())]
    to: Option<Format>,
    /// For xmpuzzle: write at most this many assemblies [default: 100000]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// Give the options the costs of this goal, as `pack optimize` does [default: the file's `goal`, else none]
    #[arg(long, value_parser = choice::<Aim>())]
    goal: Option<Aim>,
    #[command(flatten)]
    write: WriteFlags,
    #[command(flatten)]
    setup: PackArgs,
}

impl Export {
    pub fn run(mut self) -> Result<(), Failure> {
        let by_name = named(&extension(self.write.path())).filter(|format| !matches!(format, Format::Problem(_)));
        let format = self.to.or(by_name).unwrap_or(Format::Problem(Target::Dlx));
        if self.limit.is_some() && format != Format::Xmpuzzle {
            return Err(Failure::Usage("--limit goes only with --to xmpuzzle".into()));
        }
        self.write.start()?;
        self.setup.goal = self.goal;
        self.setup.keeps_undated = format == Format::Toml;
        let (packing, problem) = self.setup.read(Costs::Unneeded)?;
        if let Format::Problem(target) = format {
            let goal = packing.spec().goal;
            if goal.is_some() && self.write.has_objective() {
                return Err(Failure::Usage(
                    "the puzzle has a goal: change that with --goal, not with --maximize or --fewest".into(),
                ));
            }
            self.write.finish(&packing.least_cost_problem(), &[], target)?;
            if goal.is_some_and(|goal| goal.objective() == Objective::GreatestCost) {
                report::note("the costs are negative, so that the least cost is the puzzle's goal");
            }
            return Ok(());
        }
        let mut output = self.write.other_output()?;
        if format == Format::Toml {
            output.write_all(packing.spec().to_toml().as_bytes())?;
            return output.finish();
        }
        let solver = PuzzleSolver::new(packing).with_control(self.write.control());
        let exported = match burrtools::export(&solver, problem.as_ref(), self.limit.unwrap_or(USUAL_LIMIT) as usize) {
            Ok(exported) => exported,
            Err(ExportError::Invalid(invalid)) => return Err(invalid.into()),
            Err(ExportError::Search(error)) => return Err(error.into()),
        };
        let is_terminal = output.is_terminal();
        output.write_all(&if is_terminal { exported.xml.clone().into_bytes() } else { exported.compressed() })?;
        output.finish()?;
        exported.notes("--limit").iter().for_each(|note| report::note(note));
        Ok(())
    }
}
