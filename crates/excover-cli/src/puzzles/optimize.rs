//! `optimize`, for the puzzles whose options have costs.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use excover::{Goal, Optimum, Ranked, Status};
use excover_puzzles::draw::Sheet;
use excover_puzzles::{Answer, Puzzle};

use super::show::is_colored;
use super::{PuzzleTask, Setup, no_solution};
use crate::checkpoint::CheckpointFlags;
use crate::content::Content;
use crate::failure::Failure;
use crate::input::Costs;
use crate::output::Output;
use crate::proof::{ProofFile, ProofFlags};
use crate::report;
use crate::watchdog::leave_time_to_answer;

#[derive(Debug, Args)]
pub struct Optimize<S: Setup> {
    /// Print each solution as an object on a line, with its "status", "cost", "bound" and "options"
    #[arg(long)]
    json: bool,
    /// Write to this file, which is replaced at the end
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pub task: PuzzleTask<S>,
    #[command(flatten)]
    checkpoint: CheckpointFlags,
    #[command(flatten)]
    proof: ProofFlags,
}

impl<S: Setup> Optimize<S> {
    /// Finds the best solutions by the goal for the puzzle. `is_ranking` lists them by their options, a line each, and
    /// `svg` is a file to draw them in.
    pub fn run(
        &self,
        costs: Costs,
        is_ranking: bool,
        svg: Option<&Path>,
        goal: impl FnOnce(&S::Puzzle) -> Goal,
    ) -> Result<(), Failure> {
        Content::Text.check(self.output.as_deref())?;
        Content::Svg.check(svg)?;
        if svg == Some(self.output.as_deref().unwrap_or(Path::new("-"))) {
            return Err(Failure::Usage("--svg needs a file of its own".into()));
        }
        self.proof.check(&self.checkpoint)?;
        let (session, mut solver) = self.task.start_with(costs)?;
        let proof = self.proof.open(|proof| solver.set_proof(proof))?.inspect(ProofFile::protect_bound);
        leave_time_to_answer();
        let (puzzle, mut output) = (solver.puzzle(), Output::of(Content::Text, self.output.as_deref())?);
        let picture = svg.map(|path| Output::of(Content::Svg, Some(path))).transpose()?;
        let goal = goal(puzzle);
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
        self.write(&optimum, puzzle, is_ranking, &mut output)?;
        output.finish_optimum(&optimum)?;
        if let Some(mut picture) = picture.filter(|_| !optimum.solutions.is_empty()) {
            let mut sheet = Sheet::new();
            optimum.solutions.iter().for_each(|found| S::draw(puzzle, &puzzle.decode(&found.options), &mut sheet));
            picture.write_all(sheet.svg().as_bytes())?;
            picture.finish_optimum(&optimum)?;
        }
        proof.map_or(Ok(()), |proof| proof.conclude_optimum(&optimum))?;
        match optimum.status {
            Status::Infeasible => Err(no_solution(&solver)),
            Status::Stopped(Some(stop)) => {
                if self.json || is_ranking || self.output.is_some() {
                    report::note(&optimum.summary());
                }
                Err(stop.into())
            }
            _ => Ok(()),
        }
    }

    fn write(&self, optimum: &Optimum, puzzle: &S::Puzzle, is_ranking: bool, output: &mut Output) -> io::Result<()> {
        match &optimum.solutions[..] {
            [] if self.json => optimum.write_json(puzzle.problem(), output),
            [] => Ok(()),
            all if self.json => all.iter().try_for_each(|Ranked { options, cost, bound }| {
                let answer = serde_json::to_string(&Answer::new(puzzle, options.clone()))?;
                let status = optimum.status.word();
                writeln!(output, r#"{{"status":"{status}","cost":{cost},"bound":{bound},{}"#, &answer[1..])
            }),
            _ if is_ranking => optimum.write_ranking(puzzle.problem(), output),
            [best, others @ ..] => {
                let text = |found: &Ranked| {
                    S::text(puzzle, &puzzle.decode(&found.options), is_colored(self.output.as_deref()))
                };
                writeln!(output, "{}{}", text(best), optimum.summary())?;
                others.iter().try_for_each(|found| writeln!(output, "\n{}cost {}", text(found), found.cost))
            }
        }
    }
}
