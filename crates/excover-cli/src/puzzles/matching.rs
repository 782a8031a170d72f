//! `excover matching`: the one verb that only it has.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, Subcommand};
use excover::{Optimum, Ranked, Status};
use excover_puzzles::matching::Matching;
use excover_puzzles::{Answer, Puzzle};

use super::classics::MatchingArgs;
use super::verbs::Verb;
use super::{PuzzleTask, no_solution};
use crate::checkpoint::CheckpointFlags;
use crate::commands::GoalFlags;
use crate::content::Content;
use crate::failure::Failure;
use crate::output::Output;
use crate::proof::{ProofFile, ProofFlags};
use crate::report;
use crate::watchdog::leave_time_to_answer;

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum MatchingVerb {
    #[command(flatten)]
    Common(Verb<MatchingArgs>),
    /// Find the perfect matching whose weights add up to the least, and prove it
    Optimize(Cheapest),
}

impl MatchingVerb {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Common(verb) => verb.run(),
            Self::Optimize(verb) => verb.run(),
        }
    }
}

#[derive(Debug, Args)]
// All perfect matchings of a graph have as many edges.
#[command(mut_arg("fewest", |flag| flag.hide(true)))]
pub struct Cheapest {
    #[command(flatten)]
    goal: GoalFlags,
    /// Print {"status":…,"cost":…,"bound":…,"options":[…],"pairs":[…]}, a line for each matching
    #[arg(long)]
    json: bool,
    /// Write to this file, which is replaced at the end
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    task: PuzzleTask<MatchingArgs>,
    #[command(flatten)]
    checkpoint: CheckpointFlags,
    #[command(flatten)]
    proof: ProofFlags,
}

impl Cheapest {
    fn run(self) -> Result<(), Failure> {
        Content::Text.check(self.output.as_deref())?;
        self.proof.check(&self.checkpoint)?;
        let (session, mut solver) = self.task.start_with(self.goal.costs())?;
        let proof = self.proof.open(|proof| solver.set_proof(proof))?.inspect(ProofFile::protect_bound);
        leave_time_to_answer();
        let (matching, mut output) = (solver.puzzle(), Output::of(Content::Text, self.output.as_deref())?);
        if !matching.is_weighted() {
            report::note("no edge has a weight, so all matchings are equally good");
        }
        let goal = self.goal.goal();
        let mut optimizer = solver.optimizer(goal)?;
        let (start, path) = (optimizer.optimum(), self.output.as_deref());
        let optimum = match self.checkpoint.optimize(&mut solver.cover_solver()?, goal, Some(start), &session, path)? {
            Some(optimum) => optimum,
            None => {
                let optimum = optimizer.run()?;
                session.finish(|| optimizer.stats());
                optimum
            }
        };
        self.write(&optimum, matching, &mut output)?;
        output.finish_optimum(&optimum)?;
        proof.map_or(Ok(()), |proof| proof.conclude_optimum(&optimum))?;
        match optimum.status {
            Status::Infeasible => Err(no_solution(&solver)),
            Status::Stopped(Some(stop)) => {
                if self.json || self.goal.best.is_some() || self.output.is_some() {
                    report::note(&optimum.summary());
                }
                Err(stop.into())
            }
            _ => Ok(()),
        }
    }

    fn write(&self, optimum: &Optimum, matching: &Matching, output: &mut Output) -> io::Result<()> {
        match &optimum.solutions[..] {
            [] if self.json => optimum.write_json(matching.problem(), output),
            [] => Ok(()),
            all if self.json => all.iter().try_for_each(|Ranked { options, cost, bound }| {
                let answer = serde_json::to_string(&Answer::new(matching, options.clone()))?;
                let status = optimum.status.word();
                writeln!(output, r#"{{"status":"{status}","cost":{cost},"bound":{bound},{}"#, &answer[1..])
            }),
            _ if self.goal.best.is_some() => optimum.write_ranking(matching.problem(), output),
            [best, ..] => {
                let pairs = matching.draw(&matching.decode(&best.options)).text();
                writeln!(output, "{pairs}{}", optimum.summary())
            }
        }
    }
}
