//! `excover sudoku hint`.

use clap::Args;
use excover_puzzles::sudoku::Step;
use serde_json::json;

use super::stream::Task;
use super::verdict;
use crate::failure::Failure;

#[derive(Debug, Args)]
pub struct Hint {
    /// Every step to the solution, a line each with its rating, and an empty line after the last
    #[arg(long)]
    all: bool,
    /// Print an object for each puzzle, with the cells, houses and chains of its steps
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    task: Task,
}

impl Hint {
    pub fn run(self) -> Result<(), Failure> {
        self.task.answer(|solver, entries, sheet| {
            for entry in entries {
                let steps = if self.all {
                    solver.path(&entry.grid)
                } else {
                    solver.hint(&entry.grid, None).map(Vec::from_iter)
                };
                let (steps, status) = match steps {
                    Ok(steps) => (steps, "unique"),
                    Err(error) => {
                        let status = verdict(error)?;
                        sheet.refuse(solver, entry);
                        (Vec::new(), status)
                    }
                };
                let words = |step: &Step| step.explain(solver.rules(), entry.alphabet);
                if self.json {
                    let with_words = |step: &Step| {
                        let mut object = json!(step);
                        object["text"] = words(step).into();
                        object
                    };
                    let steps: Vec<_> = steps.iter().map(with_words).collect();
                    sheet.add_object(entry, json!({"status": status, "steps": steps}));
                    continue;
                }
                sheet.draw(solver, &entry.grid, entry.alphabet)?;
                match &steps[..] {
                    [] => sheet.add_line(if status == "unique" { "solved" } else { status }),
                    [step] if !self.all => sheet.add_line(words(step)),
                    _ => steps.iter().for_each(|step| sheet.add_line(format_args!("{} {}", step.rating, words(step)))),
                }
                if self.all && !sheet.draws {
                    sheet.text.push(b'\n');
                }
            }
            Ok(())
        })
    }
}
