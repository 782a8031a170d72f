//! `excover estimate`.

use std::time::Instant;

use clap::Args;
use excover::Figure;
use serde_json::json;

use super::Task;
use crate::failure::Failure;
use crate::output::print_line;
use crate::session::Session;

// How to estimate the search of a task.
#[derive(Debug, Args)]
pub struct Estimate<T: Args> {
    /// Follow this many random paths [default: 10000, or fewer if they are long]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..))]
    probes: Option<u64>,
    /// Print nodes, solutions and seconds, each with its _error, as one object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub task: T,
}

impl Estimate<Task> {
    pub fn run(self) -> Result<(), Failure> {
        let (session, mut solver) = self.task.start()?;
        self.print(&session, |probes| solver.estimate(probes))
    }
}

impl<T: Args> Estimate<T> {
    /// Makes the estimate with so many probes, and prints the result.
    pub fn print(
        &self,
        session: &Session,
        estimate: impl FnOnce(Option<u64>) -> Result<excover::Estimate, excover::Error>,
    ) -> Result<(), Failure> {
        let started = Instant::now();
        let estimate = estimate(self.probes)?;
        session.end_progress();
        let tick = started.elapsed().as_secs_f64() / estimate.ticks_spent.max(1) as f64;
        let (nodes, solutions) = (estimate.nodes, estimate.solutions);
        let seconds = Figure { value: estimate.ticks.value * tick, error: estimate.ticks.error * tick };
        if self.json {
            return print_line(json!({
                "nodes": nodes.value, "nodes_error": nodes.error,
                "solutions": solutions.value, "solutions_error": solutions.error,
                "seconds": seconds.value, "seconds_error": seconds.error,
                "probes": estimate.probes,
            }));
        }
        let met = if solutions.value == 0.0 { "no probe met one".into() } else { with_error(solutions, 1.0) };
        let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
        let (unit, word) = units.into_iter().find(|&(unit, _)| seconds.value >= 2.0 * unit).unwrap_or((1.0, "seconds"));
        print_line(format_args!(
            "nodes      {}\nsolutions  {met}\ntime       {} {word} of plain search on one thread\nprobes     {}",
            with_error(nodes, 1.0),
            with_error(seconds, unit),
            estimate.probes
        ))
    }
}

/// The figure in these units, with its standard error.
fn with_error(figure: Figure, unit: f64) -> String {
    let huge = figure.value / unit >= 1e7;
    let short = |number: f64| match number / unit {
        0.0 => "0".into(),
        number if huge => format!("{number:.2e}"),
        number @ 100.0..1e7 => format!("{number:.0}"),
        number @ 0.001..100.0 => format!("{number:.*}", (2.0 - number.log10().floor()) as usize),
        number => format!("{number:.2e}"),
    };
    if figure.value.is_finite() {
        format!("{} ± {}", short(figure.value), short(figure.error))
    } else {
        "over 1e308".into()
    }
}
