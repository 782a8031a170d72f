//! `excover roster`, `timetable` and `cut`. Each brings its own arguments, as a [`ScheduleArgs`], and gets all verbs.

mod cut;
mod roster;
mod show;
mod timetable;
mod verbs;

use std::fmt::Debug;
use std::path::Path;

use clap::{Args, Subcommand};
use excover::format::Diagnostic;
use excover::format::table::Sheet;
use excover_puzzles::draw;
use excover_schedules::{AsPuzzle, Schedule};
use verbs::Verb;

use crate::failure::Failure;
use crate::input::{Costs, EncodingFlag, Source};
use crate::puzzles::{NoDistinct, Setup, SolutionOf};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum ScheduleCommand {
    /// Fill in a sheet of people by days, by rules for cover, hours and rest
    #[command(subcommand, after_long_help = roster::FORMAT)]
    Roster(roster::RosterVerb),
    /// Give each exam a slot, so that no student has two at once
    #[command(subcommand, after_long_help = timetable::FORMAT)]
    Timetable(Verb<timetable::TimetableArgs>),
    /// Cut an order of pieces from bars or rolls, at the least price
    #[command(subcommand, after_long_help = cut::FORMAT)]
    Cut(Verb<cut::CutArgs>),
}

impl ScheduleCommand {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Roster(verb) => verb.run(),
            Self::Timetable(verb) => verb.run(),
            Self::Cut(verb) => verb.run(),
        }
    }
}

/// The arguments that say which schedule is meant.
pub trait ScheduleArgs: Args + Debug {
    type Schedule: Schedule;

    /// Reads the files.
    fn schedule(&self) -> Result<Self::Schedule, Failure>;

    /// The encoding of all files.
    fn encoding(&self) -> EncodingFlag;

    /// Reads a file of text.
    fn read_text<T>(&self, path: &Path, read: impl FnOnce(&[u8]) -> Result<T, Diagnostic>) -> Result<T, Failure> {
        let source = Source::new(Some(path)).with_encoding(self.encoding());
        read(&source.read()?).map_err(|error| source.bad(error))
    }

    /// Reads a table, which may be a sheet of a workbook.
    fn read_sheet<T>(
        &self,
        path: &Path,
        sheet: Option<&str>,
        read: impl FnOnce(&Sheet<'_>) -> Result<T, Diagnostic>,
    ) -> Result<T, Failure> {
        let source = Source::new(Some(path)).with_encoding(self.encoding());
        Sheet::read(&source.read_tables()?, sheet).and_then(|sheet| read(&sheet)).map_err(|error| source.bad(error))
    }
}

// A schedule's arguments as those of a puzzle, for the verbs that work on its exact cover problem.
#[derive(Debug, Args)]
pub struct PuzzleArgs<A: ScheduleArgs> {
    #[command(flatten)]
    arguments: A,
}

impl<A: ScheduleArgs> Setup for PuzzleArgs<A> {
    type Puzzle = AsPuzzle<A::Schedule>;
    type Classes = NoDistinct;

    fn puzzle(&self, _: Costs) -> Result<Self::Puzzle, Failure> {
        Ok(AsPuzzle::new(self.arguments.schedule()?)?)
    }

    fn text(puzzle: &Self::Puzzle, solution: &SolutionOf<Self>, is_colored: bool) -> String {
        puzzle.schedule().chart(solution).text(is_colored)
    }

    fn draw(puzzle: &Self::Puzzle, solution: &SolutionOf<Self>, sheet: &mut draw::Sheet) {
        sheet.add_chart(&puzzle.schedule().chart(solution));
    }
}
