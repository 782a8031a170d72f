//! `excover analyze`.

use std::io::{self, Write};

use clap::Args;
use excover::{Analysis, BigUint, OptionId, Problem, Solver};

use super::Task;
use crate::failure::Failure;
use crate::output::Output;

#[derive(Debug, Args)]
pub struct Analyze {
    /// Print {"count":…,"frequencies":[…],"always":[…],"never":[…]}
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    task: Task,
}

impl Analyze {
    pub fn run(self) -> Result<(), Failure> {
        let (session, mut solver) = self.task.start()?;
        let analysis = session.ask(&mut solver, Solver::analyze)?;
        let mut output = Output::stdout();
        if self.json {
            // The frequencies may fill the memory, and as text they are larger still, so each is written at once.
            write!(output, r#"{{"count":{},"frequencies":["#, analysis.count)?;
            for (place, frequency) in analysis.frequencies.iter().enumerate() {
                write!(output, "{}{frequency}", if place == 0 { "" } else { "," })?;
            }
            let [always, never] = [analysis.always(), analysis.never()].map(|options| numbers(&options, ","));
            writeln!(output, r#"],"always":[{always}],"never":[{never}]}}"#)?;
        } else {
            write_table(solver.problem(), &analysis, &mut output)?;
        }
        output.finish()
    }
}

fn numbers(options: &[OptionId], between: &str) -> String {
    options.iter().map(|option| option.number().to_string()).collect::<Vec<_>>().join(between)
}

fn write_table(problem: &Problem, analysis: &Analysis, output: &mut Output) -> io::Result<()> {
    let count = &analysis.count;
    writeln!(output, "solutions: {count}")?;
    if *count == BigUint::ZERO {
        return Ok(());
    }
    for (title, options) in [("in all", analysis.always()), ("in none", analysis.never())] {
        writeln!(output, "{title}: {}", if options.is_empty() { "no option".into() } else { numbers(&options, " ") })?;
    }
    let width = count.to_string().len().max("solutions".len());
    writeln!(output, "\n{:>width$}    share  option", "solutions")?;
    for (option, frequency) in problem.options().zip(&analysis.frequencies) {
        // Rounding must not make "nearly all" look like all, or "hardly any" like none.
        let share = match u32::try_from((frequency * 20_000u32 + count) / (count * 2u32)).unwrap_or(0) {
            _ if frequency == count => "all".into(),
            _ if *frequency == BigUint::ZERO => "none".into(),
            0 => "<0.01%".into(),
            10_000 => ">99.99%".into(),
            parts => format!("{}.{:02}%", parts / 100, parts % 100),
        };
        writeln!(output, "{frequency:>width$} {share:>8}  {}: {}", option.number(), problem.describe(option))?;
    }
    Ok(())
}
