//! `excover sudoku export`.

use std::path::PathBuf;

use clap::Args;
use excover::format::write_dlx;

use super::stream::PuzzleFile;
use crate::failure::Failure;
use crate::output::Output;
use crate::session::watch_interrupts;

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
        let (mut puzzles, mut entries) = (self.puzzles.open()?, Vec::new());
        puzzles.read(&mut entries, 2, 2)?;
        if let Some(second) = entries.get(1) {
            let (name, line) = (&puzzles.name, second.line);
            return Err(Failure::Usage(format!(
                "{name}: line {line}: a second puzzle, but a DLX file holds one problem"
            )));
        }
        let mut output = Output::new(self.output.as_deref())?;
        for entry in &entries {
            let problem = puzzles.variant.rules(entry.grid.size()).and_then(|rules| rules.problem(&entry.grid));
            write_dlx(&problem.map_err(|error| puzzles.failure(entry, error))?, &mut output)?;
        }
        output.finish()
    }
}
