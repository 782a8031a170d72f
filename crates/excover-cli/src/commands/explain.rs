//! `excover explain`.

use clap::Args;
use excover::{Explanation, ItemId, Solver};
use serde_json::json;

use super::Task;
use super::answers::Answers;
use crate::failure::Failure;
use crate::output::{Output, print_line};
use crate::report;
use crate::watchdog::leave_time_to_answer;

#[derive(Debug, Args)]
pub struct Explain {
    /// Print {"items":[…],"contested":[…],"minimal":…,"message":…,"argument":…}, or a solution as `solve` does
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    task: Task,
}

impl Explain {
    pub fn run(self) -> Result<(), Failure> {
        let (session, mut solver) = self.task.start()?;
        leave_time_to_answer();
        let explanation = session.ask(&mut solver, Solver::explain)?;
        let problem = solver.problem();
        let conflict = match explanation {
            Explanation::Conflict(conflict) => conflict,
            Explanation::Solution(solution) => {
                report::note("there is a solution:");
                let mut output = Output::stdout();
                Answers::new(problem, self.json, None).write(&solution, None, &mut output)?;
                return output.finish();
            }
        };
        let names = |items: &[ItemId]| json!(items.iter().map(|&item| problem.item_name(item)).collect::<Vec<_>>());
        let (message, minimal) = (conflict.describe(problem), conflict.minimal);
        let argument = conflict.argument.as_ref();
        let printed = match self.json {
            true => print_line(format_args!(
                r#"{{"items":{},"contested":{},"minimal":{minimal},"message":{},"argument":{}}}"#,
                names(&conflict.items),
                names(&conflict.contested),
                json!(message),
                argument.map_or_else(|| "null".into(), |argument| argument.to_json(problem))
            )),
            // The sentence about one item has its numbers already.
            false => match argument.filter(|own| own.weights.len() > 1).map(|own| own.describe(problem)) {
                Some(words) if words != message => print_line(format_args!("{message}\n{words}")),
                _ => print_line(message),
            },
        };
        if conflict.stopped.is_some() {
            report::note("this conflict may not be minimal");
        }
        Err(match (printed, conflict.stopped) {
            (Err(failure @ Failure::Usage(_)), _) => failure,
            (_, Some(stop)) => stop.into(),
            (_, None) => Failure::No(String::new()),
        })
    }
}
