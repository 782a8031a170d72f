//! `excover sudoku candidates`.

use clap::Args;
use excover_puzzles::sudoku::print::{draw_candidates, write_candidates};
use serde_json::json;

use super::stream::Task;
use crate::failure::Failure;

#[derive(Debug, Args)]
pub struct Candidates {
    /// Print one line for each puzzle, with a digit or a dot for each digit of each cell: 729 characters in 9x9
    #[arg(long, conflicts_with = "json")]
    line: bool,
    /// Print {"line":…,"puzzle":…,"count":…,"candidates":[[…],…]} for each puzzle
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    task: Task,
}

impl Candidates {
    pub fn run(self) -> Result<(), Failure> {
        self.task.answer(|solver, entries, sheet| {
            for entry in entries {
                let (sets, rules) = (solver.candidates(&entry.grid)?, solver.rules());
                let count: u32 = sets.iter().map(|set| set.count_ones()).sum();
                if count == 0 {
                    sheet.refuse(solver, entry);
                }
                if self.json {
                    let digits = |set: &u32| {
                        (1..=rules.digits()).filter(|digit| set >> (digit - 1) & 1 != 0).collect::<Vec<_>>()
                    };
                    sheet.add_object(
                        entry,
                        json!({"count": count, "candidates": sets.iter().map(digits).collect::<Vec<_>>()}),
                    );
                } else if count == 0 {
                    sheet.add_line("none");
                } else if self.line {
                    sheet.add_line(write_candidates(rules, &sets, entry.alphabet));
                } else {
                    sheet.add_line(format_args!(
                        "{}# {count} candidates",
                        draw_candidates(rules, &sets, entry.alphabet)
                    ));
                }
            }
            Ok(())
        })
    }
}
