//! The result of an optimisation, as text and as JSON.

use std::io::{self, Write};

use super::solution::{SolutionWriter, times_suffix, with_times, write_json_details};
use crate::{Cost, Gap, Optimum, Problem, Ranked, Status};

impl Optimum {
    /// Writes an object a line, with `status`, `cost`, `bound`, `options`, and `names` if the problem has any. With no
    /// solution it writes one, in which `cost` and `options` are null.
    pub fn write_json(&self, problem: &Problem, out: &mut impl Write) -> io::Result<()> {
        let status = self.status.word();
        if self.solutions.is_empty() {
            let bound = self.bound.as_ref().map_or_else(|| "null".into(), Cost::to_string);
            return writeln!(out, r#"{{"status":"{status}","cost":null,"bound":{bound},"options":null}}"#);
        }
        for Ranked { options, cost, bound } in &self.solutions {
            let numbers = serde_json::json!(options);
            write!(out, r#"{{"status":"{status}","cost":{cost},"bound":{bound},"options":{numbers}"#)?;
            write_json_details(problem, options, out)?;
            writeln!(out, "}}")?;
        }
        Ok(())
    }

    /// Writes the best solution as [`SolutionWriter::text`] does, and under it the [`summary`](Self::summary).
    pub fn write_best(&self, problem: &Problem, out: &mut impl Write) -> io::Result<()> {
        let Some(best) = self.solutions.first() else { return Ok(()) };
        SolutionWriter::text(problem).write(&best.options, out)?;
        writeln!(out, "{}", self.summary())
    }

    /// Writes a solution a line, as in `cost 3: 1 (a b), 4 (c)`.
    pub fn write_ranking(&self, problem: &Problem, out: &mut impl Write) -> io::Result<()> {
        for Ranked { options, cost, .. } in &self.solutions {
            write!(out, "cost {cost}:")?;
            for (place, (option, times)) in with_times(options).enumerate() {
                let comma = if place == 0 { "" } else { "," };
                write!(out, "{comma} {} ({}){}", option.number(), problem.describe(option), times_suffix(times))?;
            }
            problem.misses(options).iter().try_for_each(|miss| write!(out, "; {miss}"))?;
            writeln!(out)?;
        }
        Ok(())
    }

    /// As in `cost 31, optimal`, or `cost 33, bound 30, gap 9.10%`.
    pub fn summary(&self) -> String {
        let cost = self.solutions.first().map(|best| best.cost);
        match (self.status, cost) {
            (Status::Optimal, Some(cost)) => format!("cost {cost}, optimal"),
            (Status::Infeasible, _) => "no solution".into(),
            _ => Gap { cost, bound: self.bound }.to_string(),
        }
    }
}
