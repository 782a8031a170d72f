//! `excover pack export`, which knows two formats beyond those of exact cover problems.

use std::io::Write;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use excover::Choice;
use excover::format::Target;
use excover_puzzles::pack::burrtools::{self, ExportError};
use excover_puzzles::{Puzzle, PuzzleSolver};

use super::PackArgs;
use crate::commands::WriteFlags;
use crate::content::extension;
use crate::failure::Failure;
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
    #[command(flatten)]
    write: WriteFlags,
    #[command(flatten)]
    setup: PackArgs,
}

impl Export {
    pub fn run(self) -> Result<(), Failure> {
        let by_name = named(&extension(self.write.path())).filter(|format| !matches!(format, Format::Problem(_)));
        let format = self.to.or(by_name).unwrap_or(Format::Problem(Target::Dlx));
        if self.limit.is_some() && format != Format::Xmpuzzle {
            return Err(Failure::Usage("--limit goes only with --to xmpuzzle".into()));
        }
        self.write.start()?;
        if let Format::Problem(target) = format {
            // A packing has costs only if its file has a goal, or if the greatest cost is asked for.
            let (packing, _) =
                self.setup.read(if self.write.is_maximized() { Costs::Needed } else { Costs::Unneeded })?;
            return self.write.finish(packing.problem(), &[], target);
        }
        let (packing, problem) = self.setup.read(Costs::Unneeded)?;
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
