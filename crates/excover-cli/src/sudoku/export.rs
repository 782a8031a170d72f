//! `excover sudoku export` and `split`, which work on one puzzle's exact cover problem.

use std::path::PathBuf;

use clap::Args;
use excover::format::write_dlx;
use excover::{Problem, Solver};

use super::stream::{PuzzleFile, Task};
use crate::failure::Failure;
use crate::output::Output;
use crate::session::Session;
use crate::watchdog::watch_interrupts;

#[derive(Debug, Args)]
pub struct Export {
    /// Write to this file, which is replaced at the end
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    puzzles: PuzzleFile,
}

impl Export {
    pub fn run(self) -> Result<(), Failure> {
        watch_interrupts();
        let problem = only_problem(&self.puzzles, "a DLX file holds one problem")?;
        let mut output = Output::new(self.output.as_deref())?;
        write_dlx(&problem, &mut output)?;
        output.finish()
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
    let (mut puzzles, mut entries) = (file.open()?, Vec::new());
    puzzles.read(&mut entries, 2, 2)?;
    match &entries[..] {
        [] => Err(Failure::Usage(format!("{} holds no puzzle", puzzles.name))),
        [entry] => {
            let problem = puzzles.variant.rules(entry.grid.size()).and_then(|rules| rules.problem(&entry.grid));
            problem.map_err(|error| puzzles.failure(entry, error))
        }
        [_, second, ..] => {
            Err(Failure::Usage(format!("{}: line {}: a second puzzle, but {reason}", puzzles.name, second.line)))
        }
    }
}
