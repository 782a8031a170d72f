//! `excover sudoku generate`.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Instant;

use clap::Args;
use excover::Progress;
use excover_puzzles::sudoku::{Alphabet, Generator, Rating, Request, Solver, Symmetry, Technique, Variant};
use serde_json::json;

use super::convert::Form;
use super::drawn;
use super::rules::RuleFlags;
use super::stream::{DELAY, engine_name};
use crate::failure::Failure;
use crate::flags::RunFlags;
use crate::output::Output;
use crate::report;
use crate::session::Session;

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
    /// Give each puzzle cages of its own, and no givens unless its difficulty needs them
    #[arg(long, alias = "cages")]
    killer: bool,
    /// Give each puzzle jigsaw regions of its own
    #[arg(long)]
    jigsaw: bool,
    /// The cells that are to have clues, as `x` and `.` or as another puzzle: the text, or a file with it
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    pattern: Option<String>,
    /// A technique that each puzzle needs, such as x-wing. Without --difficulty it needs none harder
    #[arg(long, value_name = "TECHNIQUE")]
    needs: Option<Technique>,
    /// Write each puzzle with its rules [default: link for a killer or a jigsaw, and otherwise the givens alone]
    #[arg(long, value_name = "FORM", conflicts_with = "json")]
    to: Option<Form>,
    /// Print {"puzzle":…,"solution":…,"clues":…} for each, with the rating if a difficulty is given, and any new rules
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    run: RunFlags,
}

impl Generate {
    fn read_pattern(&self, given: &str) -> Result<Vec<bool>, Failure> {
        let is_written_out =
            given.len() >= 16 && !given.contains(['/', '\\']) && given.matches(['.', '0', '-', '_']).count() > 3;
        if is_written_out && !Path::new(given).exists() {
            return Ok(Request::parse_pattern(given)?);
        }
        let source = self.rules.source(Some(Path::new(given)));
        Request::parse_pattern(&source.read_text(Variant::MAX_BYTES)?)
            .map_err(|error| Failure::Usage(format!("{}: {error}", source.name())))
    }

    pub fn run(mut self) -> Result<(), Failure> {
        let (session, started) = (Session::start(&self.run), Instant::now());
        let (variant, _) = self.rules.variant(None)?;
        if self.killer && (variant.samurai || !variant.grids.is_empty()) && !self.json && self.to.is_none() {
            return Err(Failure::Usage("a link can't state overlapping grids: give --to toml, or --json".into()));
        }
        if self.to == Some(Form::Toml) && self.count > 1 {
            return Err(Failure::Usage("a TOML file holds one puzzle, so --to toml doesn't go with -n".into()));
        }
        let pattern = self.pattern.as_deref().map(|text| self.read_pattern(text)).transpose()?;
        let request = Request {
            seed: self.run.seed_or_draw(),
            count: self.count,
            symmetry: self.symmetry,
            ratings: self.difficulty,
            clues: self.clues,
            minimal: (self.minimal || self.no_minimal).then_some(self.minimal),
            killer: self.killer,
            jigsaw: self.jigsaw,
            pattern,
            needs: self.needs,
            ..Request::default()
        };
        let rules = request.starting_rules(&variant)?;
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
                if let Some(own) = &new.variant {
                    object["rules"] = own.to_fields(None).into_iter().collect();
                    object["link"] = own.to_link(&new.puzzle).ok().into();
                }
                writeln!(output, "{object}")?;
            } else if let Some(form) = self.to.or(new.variant.as_ref().map(|_| Form::Link)) {
                writeln!(output, "{}", form.write(new.variant.as_deref().unwrap_or(&variant), &new.puzzle)?)?;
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
