//! The arguments of `excover pack`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use excover::internal::printable;
use excover_puzzles::pack::{self, Date, Packing, Preset, Spec, SpecError};

use super::{Distinct, Setup};
use crate::failure::Failure;
use crate::input::{Costs, EncodingFlag, Source};

pub const FORMAT: &str = r####"A puzzle is a TOML file:

  box = [4, 5]          # or a picture: board = ".##/###/##?"
  set = "trominoes"     # or pentominoes, tetracubes, tetrahexes, hexiamonds, ...

  [pieces]
  T = "###/.#."
  domino = { shape = "##", count = "any" }

In a picture `#` is a cell, `?` one that may stay empty, and `.` a gap. A row ends at a line break or `/`, and a layer at
an empty line or `|`."####;

#[derive(Debug, Args)]
pub struct PackArgs {
    /// The puzzle, in TOML; `-` or none is standard input
    file: Option<PathBuf>,
    /// A puzzle that is built in
    #[arg(long, value_name = "NAME", conflicts_with = "file", ignore_case = true, value_parser = presets())]
    preset: Option<Preset>,
    /// The day that the calendar preset leaves open [default: today]
    #[arg(long, value_name = "MM-DD")]
    date: Option<Date>,
    /// Pieces that are in place, as a picture of the board with a letter for each, such as "LLLL/L"; it replaces
    /// the file's `fixed`
    #[arg(long, value_name = "PICTURE")]
    fixed: Option<String>,
    #[command(flatten)]
    encoding: EncodingFlag,
}

fn presets() -> impl TypedValueParser<Value = Preset> {
    let names = Preset::ALL.iter().map(|preset| PossibleValue::new(preset.name).help(preset.about));
    PossibleValuesParser::new(names).try_map(|name| Preset::named(&name).ok_or("not one of the presets"))
}

fn today() -> Date {
    let now = jiff::ZonedDateTime::now();
    Date::new(now.month() as u8, now.day() as u8).expect("today is a day of the year")
}

impl Setup for PackArgs {
    type Puzzle = Packing;
    type Classes = Distinct;

    fn puzzle(&self, _: Costs) -> Result<Packing, Failure> {
        let dated = self.preset == Some(Preset::CALENDAR);
        if self.date.is_some() && !dated {
            return Err(Failure::Usage("--date goes only with --preset calendar".into()));
        }
        let packing = |spec: Spec| Packing::new(Spec { fixed: self.fixed.clone().or(spec.fixed), ..spec });
        let bad_flag = |error: SpecError| Failure::Usage(format!("--fixed: {}", printable(&error.message)));
        if let Some(preset) = self.preset {
            return packing(preset.spec(self.date.or_else(|| dated.then(today)).unwrap_or_default())).map_err(bad_flag);
        }
        let source = Source::new(self.file.as_deref()).with_encoding(self.encoding);
        let toml = source.read_text(pack::MAX_BYTES)?;
        packing(Spec::read(&toml).map_err(|error| source.bad(error))?).map_err(|error| {
            if self.fixed.is_some() && error.keys == ["fixed"] {
                bad_flag(error)
            } else {
                source.bad(error.locate(&toml))
            }
        })
    }
}
