//! `excover optimize`.

use std::path::PathBuf;

use clap::Args;
use excover::{Goal, Objective, Optimizer, Optimum, Problem, Solver, Status};

use super::answers::Answers;
use super::verify::{SolutionFlags, for_each_solution};
use super::{Task, no_solution};
use crate::checkpoint::CheckpointFlags;
use crate::content::Content;
use crate::failure::Failure;
use crate::input::{Costs, Source};
use crate::output::Output;
use crate::proof::{ProofFile, ProofFlags};
use crate::report;
use crate::watchdog::leave_time_to_answer;

// What counts as best.
#[derive(Clone, Debug, Args)]
pub struct ObjectiveFlags {
    /// Find the greatest cost
    #[arg(long)]
    maximize: bool,
    /// Find the fewest options, whatever they cost
    #[arg(long, conflicts_with = "maximize")]
    fewest: bool,
}

impl ObjectiveFlags {
    pub fn objective(&self) -> Objective {
        match (self.maximize, self.fewest) {
            (true, _) => Objective::GreatestCost,
            (_, true) => Objective::FewestOptions,
            _ => Objective::LeastCost,
        }
    }
}

// What counts as best, and how many of the best are wanted.
#[derive(Clone, Debug, Args)]
pub struct GoalFlags {
    #[command(flatten)]
    objective: ObjectiveFlags,
    /// Print the K best solutions, one a line
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    pub best: Option<u32>,
}

impl GoalFlags {
    pub fn goal(&self) -> Goal {
        Goal::new(self.objective.objective()).with_best(self.best.unwrap_or(1) as usize)
    }

    pub fn costs(&self) -> Costs {
        if self.goal().objective.needs_costs() { Costs::Needed } else { Costs::Unneeded }
    }
}

#[derive(Debug, Args)]
pub struct Optimize {
    #[command(flatten)]
    goal: GoalFlags,
    /// Stop at the greedy cover, with no proof
    #[arg(long, requires = "at_least_once", conflicts_with_all = ["best", "checkpoint", "proof"])]
    greedy: bool,
    /// Start from the solutions in this file, in any form that `verify` reads; `-` is standard input
    #[arg(long, value_name = "SOLUTION", conflicts_with = "greedy")]
    start: Option<PathBuf>,
    #[command(flatten)]
    reading: SolutionFlags,
    /// Print {"status":…,"cost":…,"bound":…,"options":[…]}, a line for each solution
    #[arg(long)]
    json: bool,
    /// Write to this file, which is replaced at the end; a .csv, .tsv or .xlsx file gets a row for each option
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    task: Task,
    #[command(flatten)]
    checkpoint: CheckpointFlags,
    #[command(flatten)]
    proof: ProofFlags,
}

/// An optimisation that knows the solutions in this file.
fn start_from(source: Source<'_>, solver: &mut Solver, goal: Goal) -> Result<Optimizer, Failure> {
    let mut starts = Vec::new();
    for_each_solution(source, solver.problem(), |options| starts.push(options.to_vec()))?;
    let mut optimizer = solver.optimizer(goal)?;
    for (options, number) in starts.iter().zip(1..) {
        if !optimizer.offer(options)
            && let Err(why) = solver.check_start(options)
        {
            let which = if starts.len() > 1 { format!(", solution {number}") } else { String::new() };
            return Err(Failure::Usage(format!("{}{which}: {why}", source.name())));
        }
    }
    Ok(optimizer)
}

impl Optimize {
    pub fn run(self) -> Result<(), Failure> {
        let content = Content::of_solutions(self.json);
        content.check(self.output.as_deref())?;
        self.proof.check(&self.checkpoint)?;
        let start =
            self.start.as_deref().map(|path| self.reading.source(Some(path), &self.task.problem)).transpose()?;
        let (session, mut solver) = self.task.start_with(self.goal.costs())?;
        let goal = self.goal.goal();
        let proof = self.proof.open(|proof| solver.set_proof(proof))?.inspect(ProofFile::protect_bound);
        let started = start.map(|source| start_from(source, &mut solver, goal)).transpose()?;
        leave_time_to_answer();
        let (problem, mut output) = (&solver.problem().clone(), Output::of(content, self.output.as_deref())?);
        if !problem.has_costs() && goal.objective.needs_costs() {
            report::note("no option has a cost, so all solutions are equally good; --fewest counts their options");
        }
        let known = started.as_ref().map(Optimizer::optimum);
        let optimum = match self.checkpoint.optimize(&mut solver, goal, known, &session, self.output.as_deref())? {
            Some(optimum) => optimum,
            None => {
                let mut optimizer = started.map_or_else(|| solver.optimizer(goal), Ok)?;
                let optimum = if self.greedy { optimizer.run_to_first() } else { optimizer.run() }?;
                session.finish(|| optimizer.stats());
                optimum
            }
        };
        self.write(&optimum, problem, &mut output)?;
        output.finish_optimum(&optimum)?;
        proof.map_or(Ok(()), |proof| proof.conclude_optimum(&optimum))?;
        let stopped = matches!(optimum.status, Status::Stopped(_));
        let said = self.output.is_none() && !self.json && self.goal.best.is_none() && !optimum.solutions.is_empty();
        if let Some(best) = optimum.solutions.first().filter(|_| self.output.is_some()) {
            problem.misses(&best.options).iter().for_each(|miss| report::note(&format!("missed: {miss}")));
        }
        if !said && (stopped || self.output.is_some() && optimum.status == Status::Optimal) {
            report::note(&optimum.summary());
        }
        match optimum.status {
            Status::Infeasible => Err(no_solution(&solver)),
            Status::Stopped(Some(stop)) => Err(stop.into()),
            _ => Ok(()),
        }
    }

    fn write(&self, optimum: &Optimum, problem: &Problem, output: &mut Output) -> std::io::Result<()> {
        match Answers::table(problem, self.output.as_deref()) {
            _ if self.json => optimum.write_json(problem, output),
            Some(mut sheet) => optimum.solutions.iter().try_for_each(|found| sheet.write(&found.options, None, output)),
            None if self.goal.best.is_some() => optimum.write_ranking(problem, output),
            None => optimum.write_best(problem, output),
        }
    }
}
