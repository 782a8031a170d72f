//! N queens on an N by N board, no two in a row, a column or a diagonal.
//!
//! Rows and columns are primary items and diagonals secondary ones. Two other [methods](Method) solve it as well.
//!
//! ```
//! use excover_puzzles::queens::{Method, Queens};
//! use excover_puzzles::{PuzzleSolver, Which};
//!
//! let mut solver = PuzzleSolver::new(Queens::new(8, &[], Method::Auto)?);
//! assert_eq!(solver.count(Which::All)?, 92u32.into());
//! assert_eq!(solver.count(Which::Distinct)?, 12u32.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backtrack;
mod bitwise;
mod board;
mod kernel;
mod repair;
mod rows;
mod walker;

use std::sync::Arc;

use board::{Chessboard, Square};
use excover::plan::Plan;
use excover::{
    Branching, Choice, Control, Engine, Error, Estimate, ItemId, OptionId, Problem, Question, Settings, Solver,
};
use rows::{RowByRow, RowSearch};
use serde::{Deserialize, Serialize};

use crate::draw::{Drawing, Mosaic, Paint};
use crate::jobs::JobCount;
use crate::planner::Recipe;
use crate::puzzle::require;
use crate::{Invalid, Puzzle};

/// The largest board.
pub const MAX_SIZE: usize = 1000;
/// The largest board of [`Method::Bitwise`].
pub const MAX_BITWISE: usize = 32;
/// The least size at which local search is tried first. On a large board it finds a solution sooner than a tree search
/// does.
const REPAIR_FROM: usize = 24;

/// How queens are counted and listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// Counts are `Bitwise` if the board allows. Listings are `Cover`, on a large board after local search.
    #[default]
    Auto,
    /// Knuth's Algorithm B: row by row, trying every column.
    Backtrack,
    /// Walker's three masks. Counts use symmetry, vectors and threads.
    Bitwise,
    /// The exact cover problem, like any other puzzle.
    Cover,
}

impl Choice for Method {
    const CHOICES: &[(&str, Self, &str)] = &[
        ("auto", Self::Auto, "bitwise to count; cover to solve, on a large board after local search"),
        ("backtrack", Self::Backtrack, "Knuth's Algorithm B"),
        ("bitwise", Self::Bitwise, "Walker's three masks, for N up to 32"),
        ("cover", Self::Cover, "exact cover, with the diagonals as secondary items"),
    ];
}

/// A board, perhaps with some queens on it.
#[derive(Clone, Debug)]
pub struct Queens {
    board: Arc<Chessboard>,
    method: Method,
    problem: Problem,
}

/// A solution of [`Queens`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Columns {
    /// The column of each row's queen, from 1.
    pub columns: Vec<usize>,
}

impl Queens {
    /// A board of this size, with queens at these rows and columns, which count from 1.
    pub fn new(size: usize, placed: &[[usize; 2]], method: Method) -> Result<Self, Invalid> {
        require!(size <= MAX_SIZE, "a board has at most {MAX_SIZE} rows");
        require!(
            size <= MAX_BITWISE || method != Method::Bitwise,
            "the bitwise method takes at most {MAX_BITWISE} rows"
        );
        for [row, column] in placed {
            let within = [row, column].into_iter().all(|number| (1..=size).contains(number));
            require!(within, "row {row}, column {column} is off the board, whose rows and columns go from 1 to {size}");
        }
        let board = Chessboard::new(size, placed.iter().map(|square| square.map(|number| number - 1)).collect());
        Ok(Self { problem: board.problem(), board: Arc::new(board), method })
    }

    fn counts_bitwise(&self) -> bool {
        matches!(self.method, Method::Auto | Method::Bitwise) && self.board.size <= MAX_BITWISE
    }
}

fn attack([row, column]: Square, [other_row, other_column]: Square) -> bool {
    row == other_row || column == other_column || row.abs_diff(other_row) == column.abs_diff(other_column)
}

/// Describes the first two queens that attack each other, if any do.
fn describe_attack(queens: &[Square]) -> Option<String> {
    let mut pairs = queens.iter().enumerate().flat_map(|(index, &a)| queens[..index].iter().map(move |&b| [b, a]));
    let pair = pairs.find(|&[a, b]| attack(a, b))?;
    let [a, b] = pair.map(|[row, column]| format!("row {}, column {}", row + 1, column + 1));
    Some(format!("the queens at {a} and at {b} attack each other"))
}

impl Puzzle for Queens {
    type Solution = Columns;

    fn problem(&self) -> &Problem {
        &self.problem
    }

    fn decode(&self, options: &[OptionId]) -> Columns {
        Columns { columns: options.iter().map(|&option| self.board.square(option)[1] + 1).collect() }
    }

    fn check(&self, Columns { columns }: &Columns) -> Result<(), Invalid> {
        let size = self.board.size;
        require!(columns.len() == size, "there are {} queens, not {size}", columns.len());
        require!(columns.iter().all(|column| (1..=size).contains(column)), "a queen is off the board");
        for &[row, column] in &self.board.placed {
            require!(columns[row] == column + 1, "the queen that was placed in row {} has moved", row + 1);
        }
        let queens: Vec<Square> = columns.iter().enumerate().map(|(row, column)| [row, column - 1]).collect();
        describe_attack(&queens).map_or(Ok(()), |why| Err(Invalid(why)))
    }

    fn draw(&self, solution: &Columns) -> Drawing {
        let square = |row: usize, column: usize| match solution.columns[row] == column + 1 {
            true if self.board.placed.contains(&[row, column]) => ("Q".into(), Paint::BLUE),
            true => ("Q".into(), Paint::YELLOW),
            false => (".".into(), [Paint::LIGHT, Paint::DARK][(row + column) % 2]),
        };
        Mosaic::table(self.board.size, self.board.size, square).into()
    }

    fn symmetries(&self) -> Vec<Vec<ItemId>> {
        self.board.symmetries().into_iter().map(|symmetry| self.board.permutation(symmetry)).collect()
    }

    fn obstacle(&self) -> Option<String> {
        describe_attack(&self.board.placed)
    }

    fn guess(&self, attempt: u64, settings: &Settings, _: &Control) -> Option<Vec<OptionId>> {
        if self.method != Method::Auto || self.board.size < REPAIR_FROM {
            return None;
        }
        repair::repair(&self.board, settings.seed, attempt).map(|columns| self.board.options(columns))
    }

    fn plan(&self, question: Question) -> Option<Plan> {
        let board = self.board.clone();
        match (self.method, question) {
            (_, Question::Count) if self.counts_bitwise() && board.size > 0 => Some(Plan::new(move |settings| {
                Ok(JobCount::new(Arc::new(bitwise::EdgeJobs::new(board.clone(), settings.vectors)), settings))
            })),
            (Method::Backtrack, _) => Some(RowSearch::<backtrack::Backtrack>::plan(board)),
            (Method::Bitwise, _) => Some(RowSearch::<walker::Walker>::plan(board)),
            (Method::Auto | Method::Cover, _) => None,
        }
    }

    fn recipe(&self) -> Option<Recipe> {
        let placed = self.board.placed.iter().map(|square| square.map(|line| line + 1)).collect();
        Some(Recipe::Queens { size: self.board.size, placed, method: self.method })
    }

    /// Unless the count would be by exact cover, this estimates the tree that Algorithm B and Walker's method share.
    fn estimate(
        &self,
        mut solver: Solver,
        probes: Option<u64>,
        settings: &Settings,
        control: &Control,
    ) -> Result<Estimate, Error> {
        let node_ticks = match self.method {
            Method::Backtrack => backtrack::Backtrack::node_ticks(self.board.size),
            _ if self.counts_bitwise() => walker::Walker::node_ticks(self.board.size),
            _ => return solver.estimate(probes),
        };
        let mut row_by_row = Settings::default();
        row_by_row.engine = Engine::Links;
        row_by_row.branching = Branching::First;
        row_by_row.seed = settings.seed;
        let solver = Solver::with_settings(&self.board.row_by_row_problem(), row_by_row);
        let mut estimate = solver.with_control(control.clone()).estimate(probes)?;
        estimate.ticks.value = estimate.nodes.value * node_ticks as f64;
        estimate.ticks.error = estimate.nodes.error * node_ticks as f64;
        Ok(estimate)
    }
}
