//! Classic Sudoku, of any size that has boxes.

use excover_puzzles::sudoku::{
    Alphabet, Clash, Entry, Generator, Grid, Level, Rating, Reader, Request, Solver, Step, Variant,
};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::reply::{Remark, Reply, json};

/// A solver for each size and shape of box met so far. Where a method takes `boxes`, they are written as `3x2`.
#[wasm_bindgen]
#[derive(Default)]
pub struct Sudoku {
    solvers: Vec<Solver>,
    /// Whether the part of the module is loaded that has the planner, which all sizes but 9x9 may call.
    has_planner: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Position<'a> {
    size: usize,
    box_rows: usize,
    box_columns: usize,
    symbols: Vec<String>,
    cells: &'a [u8],
    peers: Vec<&'a [usize]>,
    marks: Vec<u32>,
    clashes: Vec<Repeat>,
}

#[derive(Serialize)]
struct Repeat {
    cells: [usize; 2],
    text: String,
}

#[derive(Serialize)]
struct Solved {
    solutions: u64,
    solution: Option<String>,
}

#[derive(Serialize)]
struct Rated {
    rating: Rating,
    level: Level,
}

#[derive(Serialize)]
struct Hint {
    #[serde(flatten)]
    step: Step,
    text: String,
    /// The cells of its houses.
    region: Vec<usize>,
}

#[derive(Serialize)]
struct Fresh {
    puzzle: String,
    solution: String,
}

impl Sudoku {
    fn solver(&mut self, variant: &Variant, size: usize) -> Reply<&mut Solver> {
        if size != 9 && !self.has_planner {
            return Err(Remark::new("the planner is not loaded"));
        }
        let fits = |solver: &Solver| solver.rules().size() == size && solver.rules().variant() == variant;
        let index = self.solvers.iter().position(fits).unwrap_or(self.solvers.len());
        if index == self.solvers.len() {
            self.solvers.push(Solver::new(variant.rules(size)?));
        }
        Ok(&mut self.solvers[index])
    }

    fn open(&mut self, text: &str, boxes: Option<String>) -> Reply<(&mut Solver, Grid, Alphabet)> {
        let variant = Variant { boxes: boxes.as_deref().map(str::parse).transpose()?, ..Variant::default() };
        let Entry { grid, alphabet, .. } = Reader::new(text.as_bytes()).only()?;
        Ok((self.solver(&variant, grid.size())?, grid, alphabet))
    }
}

#[wasm_bindgen]
impl Sudoku {
    /// One with no solver yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Tells it that the planner is loaded.
    pub fn allow_planner(&mut self) {
        self.has_planner = true;
    }

    /// The grid, its rules, and what those say of it without a search.
    pub fn read(&mut self, text: &str, boxes: Option<String>) -> Reply<String> {
        let (solver, grid, alphabet) = self.open(text, boxes)?;
        let rules = solver.rules();
        let boxes = rules.boxes().expect("classic rules have boxes");
        let repeat = |clash: &Clash| match *clash {
            Clash::Repeat { cells, .. } => Some(Repeat { cells, text: clash.explain(rules, alphabet) }),
            Clash::Sum { .. } => None,
        };
        Ok(json(&Position {
            size: grid.size(),
            box_rows: boxes.height,
            box_columns: boxes.width,
            symbols: (1..=grid.size() as u8).map(|digit| alphabet.symbol(digit)).collect(),
            cells: grid.cells(),
            peers: (0..grid.cells().len()).map(|cell| rules.peers(cell)).collect(),
            marks: rules.pencil_marks(&grid)?,
            clashes: rules.clashes(&grid)?.iter().filter_map(repeat).collect(),
        }))
    }

    /// A solution, and whether there is a second.
    pub fn solve(&mut self, text: &str, boxes: Option<String>) -> Reply<String> {
        let (solver, grid, alphabet) = self.open(text, boxes)?;
        let answer = solver.solve(&grid)?;
        Ok(json(&Solved { solutions: answer.solutions, solution: answer.solution.map(|grid| grid.line(alphabet)) }))
    }

    /// Its rating and level.
    pub fn rate(&mut self, text: &str, boxes: Option<String>) -> Reply<String> {
        let (solver, grid, _) = self.open(text, boxes)?;
        let rating = solver.rate(&grid)?.rating;
        Ok(json(&Rated { rating, level: rating.level() }))
    }

    /// Its level alone, which is quicker.
    pub fn level(&mut self, text: &str, boxes: Option<String>) -> Reply<String> {
        let (solver, grid, _) = self.open(text, boxes)?;
        Ok(json(&solver.level(&grid)?))
    }

    /// The easiest step, or null for a full grid.
    pub fn hint(&mut self, text: &str, boxes: Option<String>, marks: Option<Vec<u32>>) -> Reply<String> {
        let (solver, grid, alphabet) = self.open(text, boxes)?;
        let step = solver.hint(&grid, marks.as_deref())?;
        let rules = solver.rules();
        Ok(json(&step.map(|step| Hint {
            text: step.explain(rules, alphabet),
            region: step.houses.iter().flat_map(|&house| rules.cells_of(house)).copied().collect(),
            step,
        })))
    }

    /// A new puzzle. `clues` is empty, or the fewest and the most that it may have.
    pub fn generate(
        &mut self,
        size: usize,
        seed: u64,
        difficulty: Option<String>,
        symmetry: &str,
        clues: &[u32],
        minimal: Option<bool>,
    ) -> Reply<String> {
        let clues = clues.first_chunk().map(|&[fewest, most]| fewest as usize..=most as usize);
        let ratings = difficulty.as_deref().map(Request::parse_difficulty).transpose()?;
        let request = Request { seed, ratings, clues, minimal, symmetry: symmetry.parse()?, ..Request::default() };
        let mut generator = Generator::new(self.solver(&Variant::default(), size)?.clone(), &request)?;
        let new = generator.next().ok_or_else(|| Remark::new("no puzzle was found"))??;
        Ok(json(&Fresh { puzzle: new.puzzle.to_string(), solution: new.solution.to_string() }))
    }
}
