//! The flags that say which kind of Sudoku is meant.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use excover::Choice;
use excover_puzzles::sudoku::{BoxShape, Entry, MAX_SIZE, MIN_SIZE, Switch, Variant};

use crate::failure::Failure;
use crate::input::{EncodingFlag, Source};

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Size and variant")]
pub struct RuleFlags {
    /// The number of rows, from 4 to 25 [default: as written, or 9 for a new puzzle]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(MIN_SIZE as i64..=MAX_SIZE as i64))]
    size: Option<u8>,
    /// The rows and columns of a box, such as 3x2 [default: as square as can be, and no taller than wide]
    #[arg(long = "box", value_name = "RxC")]
    boxes: Option<BoxShape>,
    #[command(flatten)]
    switches: Switches,
    /// Jigsaw regions in place of boxes: a label for each cell, row by row
    #[arg(long, value_name = "MAP")]
    regions: Option<String>,
    /// Take rules, with cages, lines and other marks, from a TOML file
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    #[command(flatten)]
    encoding: EncodingFlag,
}

/// The rules of the library's table whose flags were given.
#[derive(Clone, Debug)]
struct Switches(Vec<Switch>);

impl FromArgMatches for Switches {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(
            Switch::CHOICES.iter().filter(|(word, ..)| matches.get_flag(word)).map(|&(_, switch, _)| switch).collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| self.0.extend(given.0))
    }
}

impl Args for Switches {
    fn augment_args(command: Command) -> Command {
        command.args(
            Switch::CHOICES
                .iter()
                .map(|&(word, _, help)| Arg::new(word).long(word).help(help).action(ArgAction::SetTrue)),
        )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl RuleFlags {
    /// A file of rules or of puzzles, in the encoding that was named.
    pub fn source<'a>(&self, path: Option<&'a Path>) -> Source<'a> {
        Source::new(path).with_encoding(self.encoding)
    }

    /// The variant of the flags, added to that of `--rules` or of a puzzle's own file, with that file's givens.
    pub fn variant(&self, own_file: Option<&Path>) -> Result<(Variant, Option<Entry>), Failure> {
        if own_file.is_some() && self.rules.is_some() {
            return Err(Failure::Usage("a .toml puzzle has its own rules, so it doesn't go with --rules".into()));
        }
        let (mut variant, givens) = match own_file.or(self.rules.as_deref()).map(|path| self.source(Some(path))) {
            Some(source) => Variant::from_toml(&source.read_text(Variant::MAX_BYTES)?)
                .map_err(|error| Failure::Usage(format!("{}: {error}", source.name())))?,
            None => Default::default(),
        };
        let size = self.size.map(usize::from);
        if let Some((flag, file)) = size.zip(variant.size).filter(|(flag, file)| flag != file) {
            return Err(Failure::Usage(format!("--size is {flag}, but the file's rules are for {file}x{file}")));
        }
        variant.size = size.or(variant.size);
        variant.boxes = self.boxes.or(variant.boxes);
        variant.regions = self.regions.as_deref().map(Variant::parse_regions).or(variant.regions);
        self.switches.0.iter().for_each(|switch| switch.turn_on(&mut variant));
        Ok((variant, givens))
    }
}
