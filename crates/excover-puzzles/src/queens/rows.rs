//! The two plain searches, row by row, as a method.

use std::sync::Arc;

use excover::plan::{Effort, Forecast, Loss, Method, Plan, Ration, Saved};
use excover::{BigUint, Error, Stats};
use serde::{Deserialize, Serialize};

use super::board::Chessboard;
use crate::jobs::LONGEST_CALL;

const ID: &str = "rows";

/// The saved work. Queens stand in these columns, from 0. All boards that come before this one have been searched, and
/// so has this one if it is full.
#[derive(Serialize, Deserialize)]
struct SavedRows {
    columns: Vec<usize>,
    count: u64,
}

pub(super) enum RowEvent {
    Paused,
    Solution,
    Exhausted,
}

/// A search that puts a queen in each row in turn, from left to right.
pub(super) trait RowByRow: Send + 'static {
    const NAME: &str;

    fn new(board: Arc<Chessboard>) -> Self;

    /// About how many ticks a node takes on a board of this size.
    fn node_ticks(size: usize) -> u64;

    /// Goes on for at most `budget` nodes, which it counts down, and adds each to the `profile` of its row.
    fn run(&mut self, budget: &mut u64, profile: &mut [u64]) -> RowEvent;

    /// Restores saved work, before the first run. It puts a queen in the next row, as if all earlier columns had been
    /// searched. A board that this fills counts as visited. Returns whether the queen can stand there.
    fn place(&mut self, column: usize) -> bool;

    /// The columns of the queens on the board. The search pauses only when it has just placed one.
    fn columns(&self) -> impl Iterator<Item = usize>;
}

pub(super) struct RowSearch<R> {
    rows: R,
    board: Arc<Chessboard>,
    profile: Vec<u64>,
    nodes: u64,
    solutions: u64,
    /// The share of the tree that earlier runs have searched.
    earlier_share: f64,
}

impl<R: RowByRow> RowSearch<R> {
    pub fn plan(board: Arc<Chessboard>) -> Plan {
        Plan::new(move |_| {
            let (rows, profile) = (R::new(board.clone()), vec![0; board.size]);
            Ok(Self { rows, board: board.clone(), profile, nodes: 0, solutions: 0, earlier_share: 0.0 })
        })
    }

    /// The share of the tree that has been searched, judged by the first three rows.
    fn finished_share(&self) -> f64 {
        self.rows.columns().zip(1..4).map(|(column, row)| column as f64 / (self.board.size as f64).powi(row)).sum()
    }
}

impl<R: RowByRow> Method for RowSearch<R> {
    fn name(&self) -> String {
        R::NAME.into()
    }

    fn advance(&mut self, mut ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        let given = (ration.ticks.min(LONGEST_CALL) / R::node_ticks(self.board.size)).max(1);
        let mut budget = given;
        let count = loop {
            match self.rows.run(&mut budget, &mut self.profile) {
                RowEvent::Paused => break None,
                RowEvent::Exhausted => break Some(self.solutions.into()),
                RowEvent::Solution => self.solutions += 1,
            }
            if let Some(found) = &mut ration.found {
                found.add(self.board.options(self.rows.columns()));
                break None;
            }
        };
        self.nodes += given - budget;
        Ok(count)
    }

    fn effort(&self) -> Effort {
        Effort { ticks: self.nodes * R::node_ticks(self.board.size), nodes: self.nodes }
    }

    fn forecast(&self) -> Forecast {
        let (share, ticks) = (self.finished_share(), self.effort().ticks as f64);
        if share > self.earlier_share {
            Forecast::new(ticks * (1.0 - share) / (share - self.earlier_share), 2.0)
        } else {
            Forecast::UNKNOWN
        }
    }

    fn solutions(&self) -> u64 {
        self.solutions
    }

    fn report(&self, stats: &mut Stats) {
        stats.profile.clone_from(&self.profile);
    }

    fn save(&self) -> Saved {
        Saved::of_method(ID, &SavedRows { columns: self.rows.columns().collect(), count: self.solutions })
    }

    fn restore(&mut self, saved: &Saved) -> Result<(), Error> {
        let SavedRows { columns, count } = saved.state(ID)?;
        let (size, mut rows) = (self.board.size, R::new(self.board.clone()));
        if columns.len() > size || !columns.iter().all(|&column| column < size && rows.place(column)) {
            return Err(Error::SavedWorkMismatch);
        }
        if size == 0 && count > 0 {
            rows.run(&mut 1, &mut []);
        }
        self.rows = rows;
        self.solutions = count;
        self.earlier_share = self.finished_share();
        Ok(())
    }

    fn loss_if_moved(&self) -> Loss {
        Loss::Little
    }
}
