//! What the two plain searches, row by row, have in common: limits, progress and statistics.

use std::sync::Arc;

use excover::{Control, Error, Progress, Question, Stats};

use super::board::Board;
use crate::jobs::RATION;
use crate::mark::{Mark, Place, misfit};
use crate::search::{Plan, Search, Step};

pub(super) enum Event {
    Paused,
    Solution,
    Exhausted,
}

/// A search that puts a queen in each row in turn, from left to right.
pub(super) trait Rows: Send + 'static {
    const NAME: &str;

    fn new(board: Arc<Board>) -> Self;

    /// About what a node costs on a board of this size.
    fn node_ticks(size: usize) -> u64;

    /// Goes on for at most `budget` nodes, which it counts down, and adds each to the `profile` of its row.
    fn run(&mut self, budget: &mut u64, profile: &mut [u64]) -> Event;

    /// Before it has run: puts a queen in the next row, as if all columns before hers were searched. A board that she
    /// fills counts as visited. Returns whether she can stand there.
    fn place(&mut self, column: usize) -> bool;

    /// The columns of the queens that stand. It pauses only when it has just placed one.
    fn columns(&self) -> impl Iterator<Item = usize>;
}

pub(super) struct RowSearch<R> {
    rows: R,
    board: Arc<Board>,
    question: Question,
    control: Control,
    profile: Vec<u64>,
    nodes: u64,
    solutions: u64,
}

impl<R: Rows> RowSearch<R> {
    pub fn plan(board: Arc<Board>, question: Question) -> Plan {
        Plan::new(move |_, control| {
            let (rows, profile) = (R::new(board.clone()), vec![0; board.size]);
            Ok(Self { rows, board, question, control, profile, nodes: 1, solutions: 0 })
        })
    }

    fn progress(&self) -> Progress {
        let size = self.board.size as f64;
        let fraction = self.rows.columns().zip(1..4).map(|(column, row)| column as f64 / size.powi(row)).sum();
        Progress { fraction, nodes: self.nodes, solutions: self.solutions, gap: None }
    }
}

impl<R: Rows> Search for RowSearch<R> {
    fn advance(&mut self, ticks: u64) -> Result<Step, Error> {
        self.control.check(self.nodes)?;
        let allowed = self.control.node_limit().map_or(u64::MAX, |limit| limit - self.nodes);
        let given = (ticks.min(RATION) / R::node_ticks(self.board.size)).clamp(1, allowed);
        let mut budget = given;
        let step = loop {
            match self.rows.run(&mut budget, &mut self.profile) {
                Event::Paused => break Step::Paused,
                Event::Exhausted => break Step::Finished(self.solutions.into()),
                Event::Solution => self.solutions += 1,
            }
            if self.question == Question::List {
                break Step::Solution(self.board.options(self.rows.columns()));
            }
        };
        self.nodes += given - budget;
        if step == Step::Paused {
            self.control.report(|| self.progress());
        }
        Ok(step)
    }

    fn stats(&self) -> Stats {
        let mut stats = Stats::default();
        (stats.method, stats.threads, stats.profile) = (R::NAME.into(), 1, self.profile.clone());
        (stats.nodes, stats.ticks) = (self.nodes, self.nodes * R::node_ticks(self.board.size));
        stats
    }

    fn resume(&mut self, mark: &Mark) -> Result<(), Error> {
        let Place::Rows { columns, count } = &mark.0 else {
            return (mark.0 == Place::Start).then_some(()).ok_or_else(misfit);
        };
        let size = self.board.size;
        if columns.len() > size || !columns.iter().all(|&column| column < size && self.rows.place(column)) {
            return Err(misfit());
        }
        if size == 0 && *count > 0 {
            self.rows.run(&mut 1, &mut []);
        }
        self.solutions = *count;
        Ok(())
    }

    fn mark(&self) -> Option<Mark> {
        Some(Mark(Place::Rows { columns: self.rows.columns().collect(), count: self.solutions }))
    }
}
