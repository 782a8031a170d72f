//! A schedule as an exact cover problem, for the verbs that every puzzle has.

use std::sync::Arc;

use excover::{OptionId, Problem};
use excover_puzzles::Puzzle;
use excover_puzzles::draw::{Drawing, Mosaic};

use crate::{Invalid, Paint, Schedule};

type Decoder<S> = dyn Fn(&[OptionId]) -> S + Send + Sync;

/// A name for an item that DLX text can hold.
pub(crate) fn one_word(name: &str) -> String {
    name.replace(|mark: char| mark.is_whitespace() || mark.is_control() || matches!(mark, ':' | '|'), "_")
}

/// The exact cover problem of a schedule, and the way back from its solutions.
#[derive(Clone)]
pub struct Model<S> {
    problem: Problem,
    decode: Arc<Decoder<S>>,
}

impl<S> Model<S> {
    /// `decode` turns a solution of the problem, whose options are ascending, into the planner's terms.
    pub fn new(problem: Problem, decode: impl Fn(&[OptionId]) -> S + Send + Sync + 'static) -> Self {
        Self { problem, decode: Arc::new(decode) }
    }
}

/// A schedule with its [`Model`]. Its solutions are those that keep the hard rules.
pub struct AsPuzzle<S: Schedule> {
    schedule: Arc<S>,
    model: Model<S::Solution>,
}

impl<S: Schedule> Clone for AsPuzzle<S> {
    fn clone(&self) -> Self {
        Self { schedule: self.schedule.clone(), model: self.model.clone() }
    }
}

impl<S: Schedule> AsPuzzle<S> {
    /// Builds the model, unless it is too large.
    pub fn new(schedule: impl Into<Arc<S>>) -> Result<Self, Invalid> {
        let schedule = schedule.into();
        Ok(Self { model: schedule.model()?, schedule })
    }

    /// The schedule.
    pub fn schedule(&self) -> &S {
        &self.schedule
    }
}

impl<S: Schedule> Puzzle for AsPuzzle<S> {
    type Solution = S::Solution;

    fn problem(&self) -> &Problem {
        &self.model.problem
    }

    fn decode(&self, options: &[OptionId]) -> S::Solution {
        (self.model.decode)(options)
    }

    fn check(&self, solution: &S::Solution) -> Result<(), Invalid> {
        self.schedule.audit(solution).faults.into_iter().next().map_or(Ok(()), |fault| Err(Invalid(fault)))
    }

    /// The cells of the chart, without its bars and notes.
    fn draw(&self, solution: &S::Solution) -> Drawing {
        let rows = self.schedule.chart(solution).rows;
        let columns = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let cell = |row: usize, column: usize| {
            let label = rows[row].cells.get(column).cloned().unwrap_or_default();
            (label.text, label.paint.unwrap_or(Paint::LIGHT))
        };
        Mosaic::table(rows.len(), columns, cell).into()
    }
}
