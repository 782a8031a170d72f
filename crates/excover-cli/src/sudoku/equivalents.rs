//! `excover sudoku canon` and `dedup`.

use std::io::Write;

use clap::Args;
use excover_puzzles::sudoku::{Grid, GridSet, canonical};
use serde_json::json;

use super::stream::Task;
use crate::failure::Failure;
use crate::output::Output;

#[derive(Debug, Args)]
pub struct Canon {
    /// Print {"line":…,"puzzle":…,"canon":…} for each puzzle
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    task: Task,
}

impl Canon {
    pub fn run(self) -> Result<(), Failure> {
        self.task.answer(|solver, entries, sheet| {
            for entry in entries {
                let least = canonical(solver.rules(), &entry.grid)?;
                if self.json {
                    let (puzzle, least) = (entry.grid.to_string(), least.to_string());
                    sheet.add_line(json!({"line": entry.line, "puzzle": puzzle, "canon": least}));
                } else {
                    sheet.draw(solver, &least, entry.alphabet)?;
                    sheet.add_line(least);
                }
            }
            Ok(())
        })
    }
}

#[derive(Debug, Args)]
pub struct Dedup {
    /// Print {"line":…,"puzzle":…} for each puzzle kept
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    task: Task,
}

impl Dedup {
    pub fn run(self) -> Result<(), Failure> {
        let (mut output, mut seen) = (Output::stdout(), GridSet::default());
        self.task.start()?.run(
            |solver, entries, forms: &mut Vec<Grid>| {
                entries
                    .iter()
                    .try_for_each(|entry| canonical(solver.rules(), &entry.grid).map(|least| forms.push(least)))
            },
            |session, entries, forms| {
                if output.is_terminal() {
                    session.end_progress();
                }
                for (entry, _) in entries.iter().zip(forms).filter(|(_, least)| seen.insert(least)) {
                    match self.json {
                        true => writeln!(output, "{}", json!({"line": entry.line, "puzzle": entry.grid.to_string()}))?,
                        false => writeln!(output, "{}", entry.grid)?,
                    }
                }
                Ok(output.flush()?)
            },
        )
    }
}
