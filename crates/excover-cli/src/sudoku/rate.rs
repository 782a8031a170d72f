//! `excover sudoku rate`.

use clap::Args;
use serde_json::json;

use super::stream::Task;
use super::verdict;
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
        self.task.answer(|solver, entries, sheet| {
            for entry in entries {
                let (plain, object) = match solver.rate(&entry.grid) {
                    Ok(report) => {
                        let (rating, level, nodes) = (report.rating, report.rating.level(), report.nodes);
                        let uses = |(technique, steps)| json!({"name": technique, "steps": steps});
                        let techniques: Vec<_> = report.techniques.iter().map(uses).collect();
                        let object = json!({
                            "status": "unique", "rating": rating, "level": level, "techniques": techniques, "nodes": nodes,
                        });
                        (format!("{rating} {level}"), object)
                    }
                    Err(error) => {
                        let status = verdict(error)?;
                        sheet.refuse(solver, entry);
                        (status.into(), json!({"status": status, "rating": null, "level": null}))
                    }
                };
                if self.json {
                    sheet.add_object(entry, object);
                } else if sheet.draws {
                    sheet.draw(solver, &entry.grid, entry.alphabet)?;
                    sheet.add_line(plain);
                } else {
                    // A puzzle that came with rules is written with them, where a line can hold them.
                    let link = entry.variant.as_ref().and_then(|_| solver.rules().variant().to_link(&entry.grid).ok());
                    sheet.add_line(format_args!("{} {plain}", link.unwrap_or_else(|| entry.grid.line(entry.alphabet))));
                }
            }
            Ok(())
        })
    }
}
