//! Latin squares: each of N symbols once in every row and every column.
//!
//! The items are the cells, each symbol in each row, and each symbol in each column. An option writes a symbol in a
//! cell.
//!
//! ```
//! use excover_puzzles::latin::Latin;
//! use excover_puzzles::{PuzzleSolver, Which};
//!
//! assert_eq!(PuzzleSolver::new(Latin::new(4)?).count(Which::All)?, 576u32.into());
//! assert_eq!(PuzzleSolver::new(Latin::read("1 . .\n. 3 .\n. . .")?).count(Which::All)?, 1u32.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod counting;
mod read;
mod symmetries;

pub(crate) use counting::count_plan;
use excover::format::{Diagnostic, ReadOptions};
use excover::plan::Plan;
use excover::{Control, Decision, Error, ItemId, OptionId, Problem, ProblemBuilder, Question, Settings, Solver};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use crate::draw::{Drawing, Mosaic, Paint};
use crate::planner::Recipe;
use crate::puzzle::require;
use crate::{Invalid, Puzzle};

/// The largest order.
pub const MAX_ORDER: usize = 128;
/// The largest file of a square, which is far more than the greatest order needs.
pub const MAX_BYTES: u64 = 8 << 20;

/// A square to complete. Its symbols are 1 to N.
#[derive(Clone, Debug)]
pub struct Latin {
    order: usize,
    /// The rows, columns and symbols that are given, from 0, ascending. A cell may be given two symbols if the square
    /// was reduced.
    given: Vec<[usize; 3]>,
    /// The row, column and symbol of each option, ascending.
    entries: Vec<[usize; 3]>,
    /// What each symbol is drawn as.
    names: Vec<String>,
    problem: Problem,
}

/// A solution of [`Latin`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Square {
    /// The symbols of each row, from 1.
    pub rows: Vec<Vec<usize>>,
}

/// The three items of an entry: its cell, its symbol in its row, and its symbol in its column.
fn items(order: usize, [row, column, symbol]: [usize; 3]) -> [usize; 3] {
    [row * order + column, (order + row) * order + symbol, (2 * order + column) * order + symbol]
}

/// The first row and column of a reduced square.
fn border(order: usize) -> impl Iterator<Item = [usize; 3]> {
    (0..order).map(|column| [0, column, column]).chain((1..order).map(|row| [row, 0, row]))
}

impl Latin {
    /// The empty square of this order.
    pub fn new(order: usize) -> Result<Self, Invalid> {
        require!(order <= MAX_ORDER, "a square has at most {MAX_ORDER} rows");
        Ok(Self::with_given(order, Vec::new()))
    }

    /// A partial square, by its rows, with 0 for an empty cell.
    pub fn partial(rows: &[Vec<usize>]) -> Result<Self, Invalid> {
        let order = rows.len();
        require!(order <= MAX_ORDER, "a square has at most {MAX_ORDER} rows");
        let mut given = Vec::new();
        for (row, cells) in rows.iter().enumerate() {
            require!(cells.len() == order, "row {} has {} cells, and there are {order} rows", row + 1, cells.len());
            require!(cells.iter().all(|&symbol| symbol <= order), "row {} has a symbol above {order}", row + 1);
            given.extend(
                cells.iter().enumerate().filter_map(|(column, symbol)| Some([row, column, symbol.checked_sub(1)?])),
            );
        }
        Ok(Self::with_given(order, given))
    }

    /// Reads a partial square: a row a line, of numbers from 1 or letters from A, and `.` for an empty cell.
    pub fn read(text: &str) -> Result<Self, Diagnostic> {
        Self::read_with(text.as_bytes(), ReadOptions::default())
    }

    /// The same square with the first row and the first column in order.
    pub fn reduced(self) -> Self {
        Self { names: self.names, ..Self::with_given(self.order, border(self.order).chain(self.given).collect()) }
    }

    fn with_given(order: usize, mut given: Vec<[usize; 3]>) -> Self {
        given.sort_unstable();
        given.dedup();
        let mut builder = ProblemBuilder::new();
        for [first, second] in [['r', 'c'], ['r', 's'], ['c', 's']] {
            for index in 0..order * order {
                builder.primary(format!("{first}{}{second}{}", index / order + 1, index % order + 1));
            }
        }
        let mut uses = vec![0; 3 * order * order];
        given.iter().flat_map(|&entry| items(order, entry)).for_each(|item| uses[item] += 1);
        let all = (0..order.pow(3)).map(|index| [index / order / order, index / order % order, index % order]);
        let fits = |entry: &[usize; 3]| {
            items(order, *entry).map(|item| uses[item]) == [u32::from(given.binary_search(entry).is_ok()); 3]
        };
        let entries: Vec<[usize; 3]> = all.filter(fits).collect();
        for &entry in &entries {
            builder.option(items(order, entry).map(ItemId::new)).expect("three different items");
        }
        let names = (1..=order).map(|symbol| symbol.to_string()).collect();
        Self { order, given, entries, names, problem: builder.build() }
    }

    fn option(&self, entry: [usize; 3]) -> Option<OptionId> {
        self.entries.binary_search(&entry).ok().map(OptionId::new)
    }
}

impl Puzzle for Latin {
    type Solution = Square;

    fn problem(&self) -> &Problem {
        &self.problem
    }

    fn decode(&self, options: &[OptionId]) -> Square {
        let row = |options: &[OptionId]| options.iter().map(|option| self.entries[option.index()][2] + 1).collect();
        Square { rows: options.chunks(self.order.max(1)).map(row).collect() }
    }

    fn check(&self, Square { rows }: &Square) -> Result<(), Invalid> {
        let order = self.order;
        let is_square = rows.len() == order && rows.iter().all(|row| row.len() == order);
        require!(is_square, "the square is not {order} by {order}");
        for line in 0..order {
            for symbol in 1..=order {
                require!(rows[line].contains(&symbol), "row {} has no {symbol}", line + 1);
                require!(rows.iter().any(|row| row[line] == symbol), "column {} has no {symbol}", line + 1);
            }
        }
        for &[row, column, symbol] in &self.given {
            require!(rows[row][column] == symbol + 1, "row {}, column {} is not as given", row + 1, column + 1);
        }
        Ok(())
    }

    fn draw(&self, Square { rows }: &Square) -> Drawing {
        let cell =
            |row: usize, column: usize| (self.names[rows[row][column] - 1].clone(), Paint::nth(rows[row][column] - 1));
        Mosaic::table(self.order, self.order, cell).into()
    }

    fn symmetries(&self) -> Vec<Vec<ItemId>> {
        symmetries::generators(self.order, &self.given)
    }

    fn obstacle(&self) -> Option<String> {
        let describe = |item: usize| {
            let (line, second) = (item / self.order % self.order + 1, item % self.order);
            match item / self.order / self.order {
                0 => (format!("row {line}, column {}", second + 1), "symbol".into()),
                1 => (format!("row {line}"), format!("`{}`", self.names[second])),
                _ => (format!("column {line}"), format!("`{}`", self.names[second])),
            }
        };
        let mut used = vec![false; self.problem.item_count()];
        let mut given = self.given.iter().flat_map(|&entry| items(self.order, entry));
        if let Some((place, what)) = given.find(|&item| std::mem::replace(&mut used[item], true)).map(describe) {
            return Some(format!("{place} has more than one {what}"));
        }
        let (place, what) = describe(self.problem.starved_items(&[]).first()?.0.index());
        Some(format!("no {what} fits in {place}"))
    }

    /// The cyclic square, if it agrees with what is given.
    fn guess(&self, _: u64, _: &Settings, _: &Control) -> Option<Vec<OptionId>> {
        let order = self.order;
        (0..order * order)
            .map(|cell| self.option([cell / order, cell % order, (cell / order + cell) % order]))
            .collect()
    }

    /// Every square comes from just one reduced square, by one order of the columns and one of the rows below the
    /// first.
    fn sample(&self, solver: &mut Solver, samples: usize, settings: &Settings) -> Result<Vec<Vec<OptionId>>, Error> {
        if !self.given.is_empty() || self.order == 0 {
            return solver.sample(samples);
        }
        let option = |entry| self.option(entry).expect("an empty square has every entry");
        solver.assume(border(self.order).map(option).map(Decision::Take))?;
        // The solver draws with the same seed, so the shuffles take a random stream of their own.
        let mut random = ChaCha8Rng::seed_from_u64(settings.seed);
        random.set_stream(u64::MAX);
        let (mut rows, mut columns) = (Vec::from_iter(0..self.order), Vec::from_iter(0..self.order));
        let mut squares = solver.sample(samples)?;
        for square in &mut squares {
            rows[1..].shuffle(&mut random);
            columns.shuffle(&mut random);
            for taken in square.iter_mut() {
                let [row, column, symbol] = self.entries[taken.index()];
                *taken = option([rows[row], columns[column], symbol]);
            }
            square.sort_unstable();
        }
        Ok(squares)
    }

    fn plan(&self, question: Question) -> Option<Plan> {
        self.recipe().filter(|_| question == Question::Count)?.plan(&self.problem)
    }

    fn recipe(&self) -> Option<Recipe> {
        let reduced = self.given.iter().copied().eq(border(self.order));
        let is_empty = (reduced || self.given.is_empty()) && counting::ORDERS.contains(&self.order);
        Some(if is_empty { Recipe::Latin { order: self.order, reduced, by_solver: false } } else { Recipe::Solver })
    }
}
