//! `excover sudoku rate`.

use clap::Args;
use serde_json::json;

use super::stream::Task;
use super::{drawn, push_line, verdict};
use crate::failure::Failure;

#[derive(Debug, Args)]
pub struct Rate {
    /// Print an object for each puzzle, with its techniques and the nodes of the search
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    task: Task,
}

impl Rate {
    pub fn run(self) -> Result<(), Failure> {
        self.task.answer(|solver, entries, draws, sheet| {
            for entry in entries {
                let (line, puzzle) = (entry.line, entry.grid.line(entry.alphabet));
                let (plain, object) = match solver.rate(&entry.grid) {
                    Ok(report) => {
                        let (rating, level, nodes) = (report.rating, report.rating.level(), report.nodes);
                        let techniques = report
                            .techniques
                            .iter()
                            .map(|(technique, steps)| json!({"name": technique, "steps": steps}));
                        let techniques: Vec<_> = techniques.collect();
                        let object = json!({
                            "line": line, "puzzle": puzzle, "status": "unique",
                            "rating": rating, "level": level, "techniques": techniques, "nodes": nodes,
                        });
                        (format!("{rating} {level}"), object)
                    }
                    Err(error) => {
                        let status = verdict(error)?;
                        sheet.refuse(solver, entry);
                        (
                            status.into(),
                            json!({"line": line, "puzzle": puzzle, "status": status, "rating": null, "level": null}),
                        )
                    }
                };
                if self.json {
                    push_line(&mut sheet.text, object);
                } else if draws {
                    sheet.text = drawn(solver.rules(), &entry.grid, &entry.grid, entry.alphabet)?;
                    push_line(&mut sheet.text, plain);
                } else {
                    push_line(&mut sheet.text, format_args!("{puzzle} {plain}"));
                }
            }
            Ok(())
        })
    }
}
