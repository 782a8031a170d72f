//! `excover sudoku export` and `split`, which work on one puzzle's exact cover problem.

use clap::Args;
use excover::format::Target;
use excover::{Problem, Solver};

use super::puzzles::PuzzleFile;
use super::stream::Task;
use crate::commands::WriteFlags;
use crate::failure::Failure;
use crate::flags::choice;
use crate::session::Session;

#[derive(Debug, Args)]
pub struct Export {
    /// The format to write
    #[arg(long, value_name = "FORMAT", default_value = "dlx", value_parser = choice::<Target>())]
    to: Target,
    #[command(flatten)]
    write: WriteFlags,
    #[command(flatten)]
    puzzles: PuzzleFile,
}

impl Export {
    pub fn run(self) -> Result<(), Failure> {
        self.write.start()?;
        self.write.finish(&only_problem(&self.puzzles, "an exported file holds one problem")?, &[], self.to)
    }
}

/// Starts the clock, and makes the solver whose count is to be split.
pub fn start_count(task: &Task) -> Result<(Session, Solver), Failure> {
    let session = Session::start(&task.run);
    let problem = only_problem(&task.puzzles, "a split is of one count")?;
    let solver = Solver::with_settings(&problem, task.run.settings()).with_control(session.control());
    Ok((session, solver))
}

/// The problem of the one puzzle in the file. A second is refused, for the reason given.
fn only_problem(file: &PuzzleFile, reason: &str) -> Result<Problem, Failure> {
    let (puzzles, entry, rules) = file.only_puzzle(reason)?;
    rules.problem(&entry.grid).map_err(|error| puzzles.failure(&entry, error))
}
