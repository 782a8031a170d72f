//! `--proof` for `excover sudoku solve` and `count`, which is about one puzzle.

use excover_puzzles::sudoku::{Answer, Entry, Error, Solver};

use super::sheet::Sheet;
use super::stream::Task;
use crate::failure::Failure;
use crate::output::Output;
use crate::proof::{self, ProofFlags};
use crate::session::Session;

/// Searches the only puzzle for up to `limit` solutions, and prints what `show` makes of the answer.
pub fn answer(
    task: &Task,
    flags: &ProofFlags,
    limit: u64,
    show: impl FnOnce(&mut Solver, &Entry, Answer, &mut Sheet) -> Result<(), Error>,
) -> Result<(), Failure> {
    let session = Session::start(&task.run);
    let (puzzles, entry, rules) = task.puzzles.only_puzzle("a proof is about one problem")?;
    let mut solver = Solver::new(rules).with_settings(task.run.settings()).with_control(session.control());
    let file = flags.open(|_| {})?.expect("a proof is asked for");
    let (answer, stats) = solver.prove(&entry.grid, limit, &file.proof);
    session.finish(|| stats);
    let mut output = Output::stdout();
    let mut sheet = Sheet { draws: output.is_terminal(), ..Sheet::default() };
    let shown = answer.and_then(|answer| show(&mut solver, &entry, answer, &mut sheet));
    let printed =
        shown.map_err(|error| puzzles.failure(&entry, error)).and_then(|()| sheet.print(&puzzles.name, &mut output));
    proof::conclude(Some(file), printed)?;
    if sheet.refused { Err(Failure::No(String::new())) } else { Ok(()) }
}
