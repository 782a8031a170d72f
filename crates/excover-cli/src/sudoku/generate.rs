//! `excover sudoku generate`.

use std::io::Write;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use clap::Args;
use excover::Progress;
use excover_puzzles::sudoku::{Alphabet, Generator, Rating, Request, Solver, Symmetry};
use serde_json::json;

use super::drawn;
use super::rules::RuleFlags;
use super::stream::engine_name;
use crate::failure::Failure;
use crate::flags::RunFlags;
use crate::output::Output;
use crate::report;
use crate::session::Session;

/// How long puzzles may wait in the output's buffer while more keep coming.
const DELAY: Duration = Duration::from_millis(50);

#[derive(Debug, Args)]
// Here `--symmetry` is that of the clues.
#[command(mut_arg("use_symmetry", |flag| flag.long("search-symmetry").hide(true)))]
pub struct Generate {
    /// How many puzzles
    #[arg(short = 'n', long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// Of the clues: none, rotate180, rotate90, mirror, flip, diagonal, anti-diagonal or full
    #[arg(long, value_name = "KIND", default_value = "none")]
    symmetry: Symmetry,
    /// A level (easy, medium, hard, expert, extreme), a rating, or a range such as 3.0-4.5
    #[arg(long, value_name = "RANGE", value_parser = Request::parse_difficulty, allow_hyphen_values = true)]
    difficulty: Option<RangeInclusive<Rating>>,
    /// A number of clues, or a range such as 28-32 [default: in 9x9, 36-40 if easy and 30-34 if medium; else minimal]
    #[arg(long, value_name = "RANGE", value_parser = Request::parse_clues, allow_hyphen_values = true)]
    clues: Option<RangeInclusive<usize>>,
    /// Leave no clue that could go, even in an easy or a medium puzzle
    #[arg(long, conflicts_with = "no_minimal")]
    minimal: bool,
    /// Keep clues that could go, where that brings the rating into range
    #[arg(long)]
    no_minimal: bool,
    /// Print {"puzzle":…,"solution":…,"clues":…} for each, with the rating if a difficulty is given
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    run: RunFlags,
}

impl Generate {
    pub fn run(mut self) -> Result<(), Failure> {
        let (session, started) = (Session::start(&self.run), Instant::now());
        let (variant, _) = self.rules.variant(None)?;
        let rules = variant.rules(variant.fixed_size().unwrap_or(9))?;
        let request = Request {
            seed: self.run.seed_or_draw(),
            count: self.count,
            symmetry: self.symmetry,
            ratings: self.difficulty,
            clues: self.clues,
            minimal: (self.minimal || self.no_minimal).then_some(self.minimal),
            ..Request::default()
        };
        let solver = Solver::new(rules).with_settings(self.run.settings());
        let solver = solver.with_control(session.control().without_progress());
        let mut generator = Generator::new(solver.clone(), &request)?;

        let (mut output, mut flushed) = (Output::stdout(), Instant::now());
        for (made, new) in (1..=self.count).zip(&mut generator) {
            let new = new?;
            if self.json {
                let (puzzle, solution) = (new.puzzle.to_string(), new.solution.to_string());
                let mut object = json!({"puzzle": puzzle, "solution": solution, "clues": new.puzzle.clues()});
                if let Some(rating) = new.rating {
                    object["rating"] = json!(rating);
                    object["level"] = json!(rating.level());
                }
                writeln!(output, "{object}")?;
            } else {
                if self.count == 1 && output.is_terminal() {
                    output.write_all(&drawn(solver.rules(), &new.puzzle, &new.puzzle, Alphabet::Digits)?)?;
                }
                writeln!(output, "{}", new.puzzle)?;
            }
            if output.is_terminal() {
                output.flush()?;
            } else if flushed.elapsed() >= DELAY {
                output.flush()?;
                flushed = Instant::now();
                session
                    .control()
                    .report(|| Progress { fraction: made as f64 / self.count as f64, ..Progress::default() });
            }
        }
        session.end_progress();
        if self.run.shows_stats() {
            let (engine, attempts, seconds) =
                (engine_name(&solver), generator.attempts(), started.elapsed().as_secs_f64());
            report::note(&format!(
                "engine:   {engine}\nattempts: {attempts}\nthreads:  {}\ntime:     {seconds:.3} s",
                self.run.threads()
            ));
        }
        output.finish()
    }
}
