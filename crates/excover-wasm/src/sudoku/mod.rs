//! Sudoku of any size, classic or with further rules.

mod puzzle;

use excover_puzzles::sudoku::{
    Alphabet, Clash, Generator, Grid, Kind, Level, Rating, Request, Rules, Solver, Step, Variant,
};
pub use puzzle::SudokuPuzzle;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::reply::{Remark, Reply, json};

/// How many solvers are kept. Every killer has rules of its own, so without a limit they would pile up.
const MOST_SOLVERS: usize = 4;

/// The solvers for the rules that were met last.
#[wasm_bindgen]
#[derive(Default)]
pub struct Sudoku {
    solvers: Vec<Solver>,
    /// Whether the part of the module is loaded that has the planner, which puzzles of more than 9 digits may call.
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
    gaps: Vec<usize>,
    peers: Vec<&'a [usize]>,
    marks: Vec<u32>,
    given_marks: Vec<u32>,
    clashes: Vec<Explained>,
    has_rules: bool,
    notes: &'a Vec<String>,
}

#[derive(Serialize)]
struct Explained {
    cells: Vec<usize>,
    text: String,
}

#[derive(Serialize)]
struct Solved<'a> {
    solutions: u64,
    solution: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: &'a Vec<String>,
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
    /// The cells of its houses and of its constraint.
    region: Vec<usize>,
}

#[derive(Serialize)]
struct Fresh {
    puzzle: String,
    solution: String,
}

/// For each blank, the pencil marks that belong to the puzzle, or 0 if it has none.
fn given_marks(rules: &Rules) -> Reply<Vec<u32>> {
    let allowed = rules.pencil_marks(&Grid::empty(rules.size())?)?;
    let mut marks = vec![0; allowed.len()];
    for constraint in rules.constraints().iter().filter(|constraint| constraint.kind == Kind::Candidates) {
        constraint.cells.iter().for_each(|&cell| marks[cell] = allowed[cell]);
    }
    Ok(marks)
}

impl Sudoku {
    fn solver(&mut self, variant: &Variant, size: usize) -> Reply<&mut Solver> {
        let fits = |solver: &Solver| solver.rules().size() == size && solver.rules().variant() == variant;
        let solver = match self.solvers.iter().position(fits) {
            Some(index) => self.solvers.remove(index),
            None => Solver::new(variant.rules(size)?),
        };
        self.solvers.truncate(MOST_SOLVERS - 1);
        self.solvers.insert(0, solver);
        Ok(&mut self.solvers[0])
    }

    /// The solver for a puzzle that is to be searched.
    fn searcher(&mut self, variant: &Variant, size: usize) -> Reply<&mut Solver> {
        let has_planner = self.has_planner;
        let solver = self.solver(variant, size)?;
        if solver.rules().digits() > 9 && !has_planner {
            return Err(Remark::new("the planner is not loaded"));
        }
        Ok(solver)
    }

    fn open(&mut self, puzzle: &SudokuPuzzle) -> Reply<(&mut Solver, Grid, Alphabet)> {
        let grid = puzzle.grid()?;
        let solver = self.searcher(&puzzle.variant, grid.size())?;
        let alphabet = puzzle.alphabet(solver.rules());
        Ok((solver, grid, alphabet))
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

    /// The grid, and what its rules say of it without a search.
    pub fn read(&mut self, puzzle: &SudokuPuzzle) -> Reply<String> {
        let grid = puzzle.grid()?;
        let rules = self.solver(&puzzle.variant, grid.size())?.rules();
        let alphabet = puzzle.alphabet(rules);
        let explained = |clash: &Clash| Explained { cells: clash.cells().into(), text: clash.explain(rules, alphabet) };
        let mut gaps: Vec<_> = (0..grid.cells().len()).collect();
        let mut cells = rules.cells().peekable();
        gaps.retain(|place| cells.next_if_eq(place).is_none());
        Ok(json(&Position {
            size: grid.size(),
            box_rows: rules.boxes().map_or(0, |boxes| boxes.height),
            box_columns: rules.boxes().map_or(0, |boxes| boxes.width),
            symbols: (1..=rules.digits() as u8).map(|digit| alphabet.symbol(digit)).collect(),
            cells: grid.cells(),
            gaps,
            peers: (0..grid.cells().len()).map(|cell| rules.peers(cell)).collect(),
            marks: rules.pencil_marks(&grid)?,
            given_marks: given_marks(rules)?,
            clashes: rules.clashes(&grid)?.iter().map(explained).collect(),
            has_rules: puzzle.has_rules(),
            notes: &puzzle.variant.about.notes,
        }))
    }

    /// A solution, and whether there is a second.
    pub fn solve(&mut self, puzzle: &SudokuPuzzle) -> Reply<String> {
        let (solver, grid, alphabet) = self.open(puzzle)?;
        let answer = solver.solve(&grid)?;
        let solution = answer.solution.map(|grid| grid.line(alphabet));
        Ok(json(&Solved { solutions: answer.solutions, solution, notes: &puzzle.variant.about.notes }))
    }

    /// Its first solutions, up to `limit`.
    pub fn solutions(&mut self, puzzle: &SudokuPuzzle, limit: usize) -> Reply<String> {
        let (solver, grid, alphabet) = self.open(puzzle)?;
        let mut lines = Vec::new();
        for solution in solver.solutions(&grid)?.take(limit) {
            lines.push(solution?.line(alphabet));
        }
        Ok(json(&lines))
    }

    /// For each cell, the digits that it has in some solution.
    pub fn candidates(&mut self, puzzle: &SudokuPuzzle) -> Reply<String> {
        let (solver, grid, _) = self.open(puzzle)?;
        Ok(json(&solver.candidates(&grid)?))
    }

    /// Its rating and level.
    pub fn rate(&mut self, puzzle: &SudokuPuzzle) -> Reply<String> {
        let (solver, grid, _) = self.open(puzzle)?;
        let rating = solver.rate(&grid)?.rating;
        Ok(json(&Rated { rating, level: rating.level() }))
    }

    /// Its level alone, which is quicker.
    pub fn level(&mut self, puzzle: &SudokuPuzzle) -> Reply<String> {
        let (solver, grid, _) = self.open(puzzle)?;
        Ok(json(&solver.level(&grid)?))
    }

    /// The easiest step, or null for a full grid.
    pub fn hint(&mut self, puzzle: &SudokuPuzzle, marks: Option<Vec<u32>>) -> Reply<String> {
        let (solver, grid, alphabet) = self.open(puzzle)?;
        let step = solver.hint(&grid, marks.as_deref())?;
        let rules = solver.rules();
        Ok(json(&step.map(|step| {
            let mut region: Vec<_> = step.houses.iter().flat_map(|&house| rules.cells_of(house)).copied().collect();
            if let Some(constraint) = step.constraint {
                region.extend(rules.constraints()[constraint].all_cells());
            }
            Hint { text: step.explain(rules, alphabet), region, step }
        })))
    }

    /// A new puzzle with the rules and the pattern of `start`, which gains any cages and regions that are made. `clues` is empty, or the
    /// fewest and the most that it may have.
    #[expect(clippy::too_many_arguments, reason = "an object would need a reader of its own in the module")]
    pub fn generate(
        &mut self,
        start: &mut SudokuPuzzle,
        size: Option<usize>,
        seed: u64,
        difficulty: Option<String>,
        symmetry: &str,
        clues: &[u32],
        minimal: Option<bool>,
        killer: bool,
        jigsaw: bool,
        needs: Option<String>,
    ) -> Reply<String> {
        if start.grid()?.clues() > 0 {
            return Err(Remark::new("the rules of a new puzzle have no `givens`"));
        }
        let request = Request {
            seed,
            ratings: difficulty.as_deref().map(Request::parse_difficulty).transpose()?,
            clues: clues.first_chunk().map(|&[fewest, most]| fewest as usize..=most as usize),
            minimal,
            symmetry: symmetry.parse()?,
            killer,
            jigsaw,
            pattern: start.pattern.take(),
            needs: needs.as_deref().map(str::parse).transpose()?,
            ..Request::default()
        };
        let rules = request.starting_rules(&Variant { size, ..Variant::default() }.added_to(&start.variant)?)?;
        let solver = self.searcher(rules.variant(), rules.size())?.clone();
        let new = Generator::new(solver, &request)?.next().ok_or_else(|| Remark::new("no puzzle was found"))??;
        start.variant = new.variant.as_deref().unwrap_or(rules.variant()).clone();
        Ok(json(&Fresh { puzzle: new.puzzle.to_string(), solution: new.solution.to_string() }))
    }
}
