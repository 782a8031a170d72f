//! Sudoku. A grid travels as bytes: its cells row by row, with 0 for a blank.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use excover::{BigUint, Control};
use excover_puzzles::sudoku::print;
use excover_puzzles::sudoku::{self, Book, Entry, Error, Grid, Reader, Request, Rules, Solver, canonical, in_parallel};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple, PyType};
use serde_json::{Value, json};

use crate::failure::{Failure, Fallible, input};
use crate::grids::{GridKind, alphabet, alphabet_index, long_list};
use crate::listing::Listing;
use crate::problem::{Problem, SHORT_TEXT};
use crate::run::{Run, Terms, Threads};
use crate::watch::{BREATH, INLINE, aside, breathe};

/// The puzzles that a thread takes at a time.
const BATCH: usize = 1024;

pub type Cells = Vec<u8>;
/// A grid, and the index of the alphabet it is written in.
pub type Written = (Cells, usize);
/// A new puzzle, and its rules if it has its own.
type Fresh = (Cells, Option<Variant>);

/// The rating, the level, and the number of steps of each technique.
type Rated = (f64, &'static str, Vec<(&'static str, usize)>);

fn written(entry: Entry) -> Written {
    (entry.grid.cells().into(), alphabet_index(entry.alphabet))
}

/// A kind of Sudoku, at any size that it allows.
#[pyclass(frozen, module = "excover._core")]
pub struct Variant {
    variant: sudoku::Variant,
    rules: Mutex<BTreeMap<usize, Arc<Rules>>>,
}

impl Variant {
    /// The native form of rules that are known to be valid.
    fn trusted(variant: &sudoku::Variant) -> Self {
        Self { variant: variant.clone(), rules: Mutex::default() }
    }

    /// Makes the grid of a puzzle that was read. If it has rules of its own, it gets those on top of these.
    fn grid_of<'py>(&self, kind: &GridKind<'py>, entry: &Entry) -> PyResult<Bound<'py, PyAny>> {
        let Some(own) = &entry.variant else { return kind.make(&entry.grid, entry.alphabet, None) };
        let both = Self::trusted(&self.variant.added_to(own).map_err(Failure::from)?);
        both.rules(entry.grid.size())?;
        kind.with_rules(both)?.make(&entry.grid, entry.alphabet, None)
    }

    fn rules(&self, size: usize) -> Fallible<Arc<Rules>> {
        let mut known = self.rules.lock().unwrap_or_else(PoisonError::into_inner);
        let rules = known.get(&size).cloned().map_or_else(|| self.variant.rules(size).map(Arc::new), Ok)?;
        Ok(known.entry(size).or_insert(rules).clone())
    }

    pub fn grid(&self, cells: &[u8]) -> Fallible<(Arc<Rules>, Grid)> {
        let grid = Grid::from_cells(cells)?;
        Ok((self.rules(grid.size())?, grid))
    }

    /// The one puzzle in a text.
    fn entry(&self, text: &str) -> Fallible<Entry> {
        // The reader's quick way with a 9x9 puzzle needs the end of its line.
        let mut line = [b'\n'; 82];
        let text = if text.len() == 81 {
            line[..81].copy_from_slice(text.as_bytes());
            &line
        } else {
            text.as_bytes()
        };
        Ok(Reader::new(text).with_size(self.fixed_size()).only()?)
    }

    /// Puts a question about one puzzle to a new solver.
    fn ask<T: Send + 'static>(
        &self,
        keywords: &Bound<'_, PyDict>,
        cells: &[u8],
        question: impl Fn(&mut Solver, &Grid) -> Result<T, Error> + Send + Sync + 'static,
    ) -> PyResult<T> {
        let ((rules, grid), py) = (self.grid(cells)?, keywords.py());
        // Most questions about a small grid take less time than a thread takes to start. The others start again.
        if keywords.is_empty() && grid.size() <= 9 {
            let mut solver = Solver::new(rules.clone()).with_control(Control::new().with_time_limit(INLINE));
            match py.detach(|| question(&mut solver, &grid)) {
                Err(Error::Stopped(_)) => {}
                answer => return Ok(answer.map_err(Failure::from)?),
            }
        }
        Run::new(keywords, Threads::All)?
            .ask(py, move |terms| (question(&mut solver(rules, terms), &grid).map_err(Failure::from), None))
    }
}

fn solver(rules: Arc<Rules>, terms: &Terms) -> Solver {
    Solver::new(rules).with_settings(terms.settings.clone()).with_control(terms.control.clone())
}

#[pymethods]
impl Variant {
    /// The variant with these fields, which are a JSON object with the keys of a TOML file.
    #[new]
    fn new(fields: &str) -> Fallible<Self> {
        let fields = serde_json::from_str(fields).map_err(input)?;
        match sudoku::Variant::from_fields(&fields)? {
            (variant, None) => Ok(Self::trusted(&variant)),
            (_, Some(_)) => Err(input("rules have no `givens`: give those as the puzzle")),
        }
    }

    /// The variant in a TOML file, and its givens.
    #[staticmethod]
    fn from_toml(text: &str) -> Fallible<(Self, Option<Written>)> {
        let (variant, givens) = sudoku::Variant::from_toml(text)?;
        Ok((Self::trusted(&variant), givens.map(written)))
    }

    fn fields(&self) -> String {
        self.variant.to_fields(None).into_iter().collect::<Value>().to_string()
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.fields(),)
    }

    /// A puzzle's `own` rules, with these on top.
    fn added_to(&self, own: &Self) -> Fallible<Self> {
        Ok(Self::trusted(&self.variant.added_to(&own.variant)?))
    }

    fn notes(&self) -> Vec<String> {
        self.variant.about.notes.clone()
    }

    /// A puzzle with these rules as a `link`, as `json` or as `toml`.
    fn write(&self, cells: &[u8], form: &str) -> Fallible<String> {
        let (_, grid) = self.grid(cells)?;
        match form {
            "link" => Ok(self.variant.to_link(&grid)?),
            "json" => Ok(self.variant.to_f_puzzles(&grid)?),
            "toml" => Ok(self.variant.to_toml(&grid)),
            _ => Err(input(format!("`{form}` is no form: choose link, json or toml"))),
        }
    }

    fn instructions(&self, cells: &[u8], symbols: usize) -> Fallible<Vec<String>> {
        Ok(self.grid(cells)?.0.instructions(alphabet(symbols)))
    }

    fn is_solved_by(&self, cells: &[u8]) -> Fallible<bool> {
        Ok(self.variant.is_solved_by(&self.grid(cells)?.1))
    }

    fn fixed_size(&self) -> Option<usize> {
        self.variant.fixed_size()
    }

    fn read_one<'py>(&self, kind: GridKind<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
        let entry = self.entry(text)?;
        if entry.variant.is_none() {
            self.rules(entry.grid.size())?;
        }
        self.grid_of(&kind, &entry)
    }

    fn read_all<'py>(&self, py: Python<'py>, kind: GridKind<'py>, text: Vec<u8>) -> PyResult<Bound<'py, PyList>> {
        let (size, is_short) = (self.fixed_size(), text.len() <= SHORT_TEXT);
        let read = move || Reader::new(&text[..]).with_size(size).map(|entry| Ok(entry?)).collect::<Fallible<Vec<_>>>();
        let entries = aside(py, is_short, read)??;
        let plain_size = |entry: &Entry| entry.variant.is_none().then(|| entry.grid.size());
        for size in entries.chunk_by(|a, b| plain_size(a) == plain_size(b)).filter_map(|run| plain_size(&run[0])) {
            self.rules(size)?;
        }
        long_list(py, entries.iter().map(|entry| self.grid_of(&kind, entry)))
    }

    fn make_grid<'py>(
        &self,
        kind: GridKind<'py>,
        cells: &[u8],
        symbols: usize,
        givens: Option<&[u8]>,
    ) -> PyResult<Bound<'py, PyAny>> {
        kind.make(&self.grid(cells)?.1, alphabet(symbols), givens)
    }

    fn draw(&self, cells: &[u8], symbols: usize) -> Fallible<String> {
        let (rules, grid) = self.grid(cells)?;
        Ok(print::draw(&rules, &grid, alphabet(symbols), |_, symbol| symbol)?)
    }

    fn clashes(&self, cells: &[u8], symbols: usize) -> Fallible<Vec<String>> {
        let (rules, grid) = self.grid(cells)?;
        Ok(rules.clashes(&grid)?.iter().map(|clash| clash.explain(&rules, alphabet(symbols))).collect())
    }

    fn problem(&self, cells: &[u8]) -> Fallible<Problem> {
        let (rules, grid) = self.grid(cells)?;
        Ok(Problem(rules.problem(&grid)?))
    }

    fn canonical(&self, py: Python<'_>, cells: &[u8]) -> Fallible<Cells> {
        let (rules, grid) = self.grid(cells)?;
        Ok(py.detach(|| canonical(&rules, &grid))?.cells().into())
    }

    fn solve(&self, keywords: &Bound<'_, PyDict>, cells: &[u8], unique: bool) -> PyResult<Option<Cells>> {
        let solution = self.ask(keywords, cells, move |solver, grid| {
            if unique { solver.unique_solution(grid).map(Some) } else { solver.first_solution(grid) }
        });
        Ok(solution?.map(|grid| grid.cells().into()))
    }

    /// The number of solutions up to `limit`, and the first. The keywords must have a proof.
    fn prove(&self, keywords: &Bound<'_, PyDict>, cells: &[u8], limit: Option<u64>) -> PyResult<(u64, Option<Cells>)> {
        let (rules, grid) = self.grid(cells)?;
        let answer = Run::new(keywords, Threads::One)?.ask(keywords.py(), move |terms| {
            let Some(proof) = &terms.proof else { return (Err(input("there is no proof to write")), None) };
            let (answer, stats) = solver(rules, terms).prove(&grid, limit.unwrap_or(u64::MAX), proof);
            (answer.map_err(Failure::from), terms.stats(|| stats))
        })?;
        Ok((answer.solutions, answer.solution.map(|grid| grid.cells().into())))
    }

    /// For each puzzle, which is a grid or text: an `answer` with its first solution, and whether that is the only one.
    /// There are no answers if some text has rules of its own.
    fn solve_all<'py>(
        &self,
        keywords: &Bound<'py, PyDict>,
        kind: GridKind<'py>,
        answer: &Bound<'py, PyType>,
        puzzles: &Bound<'py, PyList>,
    ) -> PyResult<Option<Bound<'py, PyList>>> {
        let py = keywords.py();
        let (mut grids, mut alphabets) = (Vec::with_capacity(puzzles.len()), Vec::with_capacity(puzzles.len()));
        for puzzle in puzzles {
            let (grid, alphabet) = match kind.parts(&puzzle)? {
                Some((cells, alphabet)) => (Grid::from_cells(cells.as_bytes()).map_err(Failure::from)?, alphabet),
                None => match self.entry(puzzle.cast::<PyString>()?.to_str()?)? {
                    Entry { grid, alphabet, variant: None, .. } => (grid, alphabet),
                    _ => return Ok(None),
                },
            };
            grids.push(grid);
            alphabets.push(alphabet);
            if grids.len().is_multiple_of(BREATH) {
                breathe(py)?;
            }
        }
        let same_size = |a: &Grid, b: &Grid| a.size() == b.size();
        let rules = grids.chunk_by(same_size).map(|run| self.rules(run[0].size())).collect::<Fallible<Vec<_>>>()?;
        let (grids, solved) = Run::new(keywords, Threads::All)?.ask(py, move |terms| {
            let mut solved = Vec::new();
            let outcome = grids.chunk_by(same_size).zip(rules).try_for_each(|(run, rules)| {
                let batches: Vec<_> = run.chunks(BATCH).collect();
                let answers = in_parallel(&mut solver(rules, terms).team(), batches.len(), |solver, batch| {
                    let mut answers = Vec::with_capacity(batches[batch].len());
                    solver.solve_all(batches[batch], 2, |own| answers.push((own.solution, own.solutions == 1)))?;
                    Fallible::Ok(answers)
                });
                answers.into_iter().try_for_each(|batch| batch.map(|batch| solved.push(batch)))
            });
            (outcome.map(|()| (grids, solved)), None)
        })?;
        let new_tuple = py.get_type::<PyTuple>().getattr("__new__")?;
        let answers = solved.into_iter().flatten().zip(grids.iter().zip(alphabets));
        long_list(
            py,
            answers.map(|((solution, is_unique), (puzzle, alphabet))| {
                let solution = solution.map(|grid| kind.make(&grid, alphabet, Some(puzzle.cells()))).transpose()?;
                new_tuple.call1((answer, (solution, is_unique)))
            }),
        )
        .map(Some)
    }

    fn count(&self, keywords: &Bound<'_, PyDict>, cells: &[u8], limit: Option<u64>) -> PyResult<BigUint> {
        self.ask(keywords, cells, move |solver, grid| solver.count(grid, limit))
    }

    fn rate(&self, keywords: &Bound<'_, PyDict>, cells: &[u8]) -> PyResult<Rated> {
        let report = self.ask(keywords, cells, |solver, grid| solver.rate(grid))?;
        let techniques = report.techniques.into_iter().map(|(technique, steps)| (technique.name(), steps));
        Ok((report.rating.into(), report.rating.level().name(), techniques.collect()))
    }

    fn level(&self, keywords: &Bound<'_, PyDict>, cells: &[u8]) -> PyResult<&'static str> {
        Ok(self.ask(keywords, cells, |solver, grid| solver.level(grid))?.name())
    }

    /// The next step or all of them, each in words and as JSON.
    fn steps(
        &self,
        keywords: &Bound<'_, PyDict>,
        cells: &[u8],
        symbols: usize,
        all: bool,
    ) -> PyResult<Vec<(String, String)>> {
        self.ask(keywords, cells, move |solver, grid| {
            let steps = if all { solver.path(grid)? } else { Vec::from_iter(solver.hint(grid, None)?) };
            Ok(steps
                .iter()
                .map(|step| (step.explain(solver.rules(), alphabet(symbols)), json!(step).to_string()))
                .collect())
        })
    }

    fn candidates(&self, keywords: &Bound<'_, PyDict>, cells: &[u8]) -> PyResult<Vec<u32>> {
        self.ask(keywords, cells, |solver, grid| solver.candidates(grid))
    }

    fn solutions(&self, keywords: &Bound<'_, PyDict>, cells: &[u8]) -> PyResult<Grids> {
        let (run, (rules, grid)) = (Run::new(keywords, Threads::One)?, self.grid(cells)?);
        let solutions = solver(rules, &run.terms).solutions(&grid).map_err(Failure::from)?;
        Ok(Grids::new(run, solutions.map(|solution| Ok((solution?.cells().into(), None)))))
    }

    fn generate(&self, keywords: &Bound<'_, PyDict>, wishes: Wishes) -> PyResult<Grids> {
        let run = Run::new(keywords, Threads::All)?;
        let request = wishes.request(run.terms.settings.seed)?;
        let solver = solver(request.starting_rules(&self.variant).map_err(Failure::from)?.into(), &run.terms);
        let generator =
            aside(keywords.py(), false, move || sudoku::Generator::new(solver, &request))?.map_err(Failure::from)?;
        Ok(Grids::new(
            run,
            generator.map(|new| new.map(|new| (new.puzzle.cells().into(), new.variant.as_deref().map(Self::trusted)))),
        ))
    }

    /// The puzzles of a book, each with its rules.
    fn compose(&self, keywords: &Bound<'_, PyDict>, sections: Vec<String>, symmetry: &str) -> PyResult<Vec<Fresh>> {
        let sections =
            sections.iter().map(|section| section.parse()).collect::<Result<_, Error>>().map_err(Failure::from)?;
        let (run, symmetry) = (Run::new(keywords, Threads::All)?, symmetry.parse().map_err(Failure::from)?);
        let book = Book { sections, variant: self.variant.clone(), symmetry, seed: run.terms.settings.seed };
        let puzzles = run.ask(keywords.py(), move |terms| {
            (
                Rules::classic(9).and_then(|rules| book.compose(&solver(rules.into(), terms))).map_err(Failure::from),
                None,
            )
        })?;
        Ok(puzzles.iter().map(|new| (new.puzzle.cells().into(), Some(Self::trusted(new.rules.variant())))).collect())
    }
}

/// What puzzles are wanted, as Python's `generator` has it.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Wishes {
    symmetry: String,
    difficulty: Option<String>,
    clues: Option<String>,
    minimal: Option<bool>,
    killer: bool,
    jigsaw: bool,
    pattern: Option<String>,
    needs: Option<String>,
}

impl Wishes {
    fn request(&self, seed: u64) -> Fallible<Request> {
        Ok(Request {
            seed,
            symmetry: self.symmetry.parse()?,
            ratings: self.difficulty.as_deref().map(Request::parse_difficulty).transpose()?,
            clues: self.clues.as_deref().map(Request::parse_clues).transpose()?,
            minimal: self.minimal,
            killer: self.killer,
            jigsaw: self.jigsaw,
            pattern: self.pattern.as_deref().map(Request::parse_pattern).transpose()?,
            needs: self.needs.as_deref().map(str::parse).transpose()?,
            ..Request::default()
        })
    }
}

/// An iterator over new puzzles, or over the solutions of one.
#[pyclass(module = "excover._core")]
pub struct Grids(Listing<Fresh>);

impl Grids {
    fn new(run: Run, mut grids: impl Iterator<Item = Result<Fresh, Error>> + Send + 'static) -> Self {
        Self(Listing::new(run, false, move |_| match grids.next() {
            Some(Ok(grid)) => ControlFlow::Continue(Some(grid)),
            end => ControlFlow::Break((end.transpose().map(drop).map_err(Failure::from), None)),
        }))
    }
}

#[pymethods]
impl Grids {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Fresh>> {
        self.0.next(py)
    }
}
