//! `excover pack`: its arguments, and the verbs that only it has.

mod export;
mod generate;

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use excover::Goal;
use excover::format::Text;
use excover::internal::printable;
use excover_puzzles::pack::burrtools::{self, BurrFile, BurrProblem};
use excover_puzzles::pack::{self, Aim, Date, Packed, Packing, Preset, Spec, SpecError};
use excover_puzzles::{Puzzle, Which};

use super::optimize::Optimize;
use super::verbs::SearchVerb;
use super::{Distinct, Setup};
use crate::failure::Failure;
use crate::flags::choice;
use crate::input::{Costs, EncodingFlag, Source};
use crate::report;

pub const FORMAT: &str = r####"A puzzle is a BurrTools file (.xmpuzzle), or a TOML file:

  box = [4, 5]          # or a picture: board = ".##/###/##?"
  set = "trominoes"     # or pentominoes, tetracubes, tetrahexes, hexiamonds, ...

  [pieces]
  T = "###/.#."
  domino = { shape = "##", count = "any" }

In a picture `#` is a cell, `?` one that may stay empty, and `.` a gap. A row ends at a line break or `/`, and a layer at
an empty line or `|`."####;

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum PackVerb {
    #[command(flatten)]
    Search(SearchVerb<PackArgs>),
    /// Find the packing with the most cells, the most or fewest pieces, or the least cost, and prove it
    Optimize(Best),
    /// Make challenge cards: a few pieces are given, and the others fit in just one way
    Generate(generate::Generate),
    /// Write the puzzle as an exact cover problem, as TOML, or with its assemblies for BurrTools
    Export(export::Export),
}

impl PackVerb {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Search(verb) => verb.run(),
            Self::Optimize(verb) => verb.run(),
            Self::Generate(verb) => verb.run(),
            Self::Export(verb) => verb.run(),
        }
    }
}

#[derive(Debug, Args)]
pub struct Best {
    /// What to look for [default: the file's `goal`, else most-cells]
    #[arg(long, value_parser = choice::<Aim>())]
    goal: Option<Aim>,
    /// Draw the K best packings
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    best: u32,
    /// Also draw the packings in this SVG file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    search: Optimize<PackArgs>,
}

impl Best {
    fn run(mut self) -> Result<(), Failure> {
        self.search.task.setup.goal = self.goal;
        let goal = |packing: &Packing| Goal::new(packing.spec().goal.unwrap_or_default().objective());
        self.search
            .run(Costs::Needed, false, self.svg.as_deref(), |packing| goal(packing).with_best(self.best as usize))
    }
}

#[derive(Debug, Args)]
pub struct PackClasses {
    #[command(flatten)]
    distinct: Distinct,
    /// As --distinct, but tell a solution from its mirror image
    #[arg(long)]
    rotations_only: bool,
}

impl From<PackClasses> for Which {
    fn from(flags: PackClasses) -> Self {
        if flags.rotations_only { Self::Distinct } else { flags.distinct.into() }
    }
}

#[derive(Debug, Args)]
pub struct PackArgs {
    /// The puzzle, in TOML or from BurrTools; `-` or none is standard input
    file: Option<PathBuf>,
    /// The problem of a BurrTools file, from 1 [default: 1]
    #[arg(long, value_name = "N", conflicts_with = "preset", value_parser = clap::value_parser!(u32).range(1..))]
    problem: Option<u32>,
    /// A puzzle that is built in
    #[arg(long, value_name = "NAME", conflicts_with = "file", ignore_case = true, value_parser = presets())]
    preset: Option<Preset>,
    /// The day that a calendar leaves open; one with weekdays needs the year [default: the file's `date`, else today]
    #[arg(long, value_name = "[YYYY-]MM-DD")]
    date: Option<Date>,
    /// Pieces that are in place, as a picture of the board with a letter for each, such as "LLLL/L"; it replaces
    /// the file's `fixed`
    #[arg(long, value_name = "PICTURE")]
    fixed: Option<String>,
    #[command(flatten)]
    encoding: EncodingFlag,
    // Flags of single verbs that change the puzzle.
    #[arg(skip)]
    rotations_only: bool,
    #[arg(skip)]
    goal: Option<Aim>,
    /// Whether a calendar that names no date stays without one.
    #[arg(skip)]
    keeps_undated: bool,
}

fn presets() -> impl TypedValueParser<Value = Preset> {
    let names = Preset::ALL.iter().map(|preset| PossibleValue::new(preset.name).help(preset.about));
    PossibleValuesParser::new(names).try_map(|name| Preset::named(&name).ok_or("not one of the presets"))
}

fn today() -> Date {
    let now = jiff::ZonedDateTime::now();
    Date::new(now.month() as u8, now.day() as u8).expect("today is a day of the year").in_year(now.year() as u16)
}

impl PackArgs {
    /// The puzzle, and the problem of a BurrTools file that it was made from.
    fn read(&self, costs: Costs) -> Result<(Packing, Option<BurrProblem>), Failure> {
        if let Some(preset) = self.preset {
            let unplaced = |error: SpecError| Failure::Usage(printable(&error.message).into());
            return Ok((self.changed(preset.spec(today()), costs, unplaced)?, None));
        }
        let source = Source::new(self.file.as_deref()).with_encoding(self.encoding);
        let bytes = source
            .read_whole(pack::MAX_BYTES, |start| burrtools::is_burr_file(start).then_some(burrtools::MAX_BYTES))?;
        if !burrtools::is_burr_file(&bytes) {
            let toml = Text::new(&bytes).to_str().map_err(|error| source.bad(error))?;
            let spec = Spec::read(toml).map_err(|error| source.bad(error))?;
            if self.problem.is_some() {
                return Err(Failure::Usage("--problem goes only with a BurrTools file".into()));
            }
            return Ok((self.changed(spec, costs, |error| source.bad(error.locate(toml)))?, None));
        }
        let file = BurrFile::read(&bytes).map_err(|error| source.bad(error))?;
        if let (None, names @ [first, _, ..]) = (self.problem, &file.problem_names()[..]) {
            let name = if first.is_empty() { String::new() } else { format!(", `{}`", printable(first)) };
            report::note(&format!("this is problem 1 of {}{name} (--problem N takes another)", names.len()));
        }
        let problem = file.problem(self.problem.unwrap_or(1) as usize).map_err(|error| source.bad(error))?;
        let spec = problem.spec().map_err(|error| source.bad(error))?;
        let unplaced = |error: SpecError| Failure::Usage(format!("{}: {}", source.name(), printable(&error.message)));
        Ok((self.changed(spec, costs, unplaced)?, Some(problem)))
    }

    /// The puzzle of a spec with what the flags change. `fail` words an error that is not one of a flag.
    fn changed(&self, spec: Spec, costs: Costs, fail: impl Fn(SpecError) -> Failure) -> Result<Packing, Failure> {
        let mut spec = match self.date {
            None if self.keeps_undated => spec,
            date => spec.on_date(date, today).map_err(|error| Failure::Usage(format!("--date: {error}")))?,
        };
        spec.fixed = self.fixed.as_deref().map(|fixed| generate::without_title(fixed).into()).or(spec.fixed);
        spec.rotations_only |= self.rotations_only;
        spec.goal = self.goal.or(spec.goal).or((costs == Costs::Needed).then(Aim::default));
        Packing::new(spec).map_err(|error| match error.keys.first().map(String::as_str) {
            Some("fixed") if self.fixed.is_some() => Failure::Usage(format!("--fixed: {}", printable(&error.message))),
            Some("date") if self.date.is_some() => Failure::Usage(format!("--date: {}", printable(&error.message))),
            _ => fail(error),
        })
    }
}

impl Setup for PackArgs {
    type Puzzle = Packing;
    type Classes = PackClasses;

    fn puzzle(&self, costs: Costs) -> Result<Packing, Failure> {
        let (packing, problem) = self.read(costs)?;
        if problem.is_some() {
            report::note(&format!("{} (`pack export --to xmpuzzle` hands them to BurrTools)", burrtools::NOTICE));
        }
        Ok(packing)
    }

    fn text(packing: &Packing, solution: &Packed, is_colored: bool) -> String {
        let drawing = packing.draw(solution);
        (if is_colored { drawing.colored_text() } else { drawing.text() })
            + &packing.legend(solution).unwrap_or_default()
    }

    fn choose_classes(&mut self, classes: PackClasses) -> Which {
        self.rotations_only = classes.rotations_only;
        classes.into()
    }
}
