//! Sudoku. A grid travels as bytes: its cells row by row, with 0 for a blank.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use excover::Choice;
use excover::{BigUint, Control};
use excover_puzzles::sudoku::print::{self, Booklet, Exhibit};
use excover_puzzles::sudoku::{
    self, BoxShape, Cage, Entry, Error, Grid, Reader, Request, Rules, Solver, Switch, canonical, in_parallel,
};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple, PyType};
use serde_json::json;

use crate::failure::{Failure, Fallible, input};
use crate::grids::{GridKind, alphabet, alphabet_index, long_list};
use crate::listing::Listing;
use crate::problem::{Problem, SHORT_TEXT};
use crate::run::{Run, Terms, Threads, choose};
use crate::watch::{BREATH, INLINE, aside, breathe};

/// The puzzles that a thread takes at a time.
const BATCH: usize = 1024;

type Cells = Vec<u8>;
/// A grid, and the index of the alphabet it is written in.
type Written = (Cells, usize);
/// The size, the box, the switches in the order of the library's table, the regions, and the cages with their sums.
type Fields = (Option<usize>, Option<(usize, usize)>, Vec<bool>, Option<String>, Vec<(usize, Vec<usize>)>);
/// A puzzle to print: its rules, its givens, perhaps its solution, and perhaps its level.
type Sheet = (Py<Variant>, Written, Option<Cells>, Option<String>);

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
    fn of(variant: sudoku::Variant) -> Fallible<Self> {
        let made = Self { variant, rules: Mutex::default() };
        made.variant.fixed_size().map(|size| made.rules(size)).transpose()?;
        Ok(made)
    }

    fn rules(&self, size: usize) -> Fallible<Arc<Rules>> {
        let mut known = self.rules.lock().unwrap_or_else(PoisonError::into_inner);
        let rules = known.get(&size).cloned().map_or_else(|| self.variant.rules(size).map(Arc::new), Ok)?;
        Ok(known.entry(size).or_insert(rules).clone())
    }

    fn grid(&self, cells: &[u8]) -> Fallible<(Arc<Rules>, Grid)> {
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
        if keywords.is_empty() && grid.size() <= 9 && rules.is_classic() {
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
    #[new]
    fn new(fields: Fields) -> Fallible<Self> {
        let (size, boxes, switches, regions, cages) = fields;
        let boxes = boxes.map(|(height, width)| format!("{height}x{width}").parse::<BoxShape>()).transpose()?;
        let regions = regions.as_deref().map(sudoku::Variant::parse_regions);
        let cages = cages.into_iter().map(|(sum, cells)| Cage { sum, cells }).collect();
        let mut variant = sudoku::Variant { size, boxes, regions, cages, ..Default::default() };
        for (is_on, (_, switch, _)) in switches.into_iter().zip(Switch::CHOICES) {
            *switch.of(&mut variant) = is_on;
        }
        Self::of(variant)
    }

    /// The variant in a TOML file, and its givens.
    #[staticmethod]
    fn from_toml(text: &str) -> Fallible<(Self, Option<Written>)> {
        let (variant, givens) = sudoku::Variant::from_toml(text)?;
        Ok((Self::of(variant)?, givens.map(written)))
    }

    fn fields(&self) -> Fields {
        let sudoku::Variant { size, boxes, regions, cages, .. } = &self.variant;
        let switches = Switch::CHOICES.iter().map(|(_, switch, _)| *switch.of(&mut self.variant.clone()));
        let (boxes, regions) =
            (boxes.map(|shape| (shape.height, shape.width)), regions.as_ref().map(String::from_iter));
        let cages = cages.iter().map(|cage| (cage.sum, cage.cells.clone())).collect();
        (*size, boxes, switches.collect(), regions, cages)
    }

    fn __getnewargs__(&self) -> (Fields,) {
        (self.fields(),)
    }

    fn fixed_size(&self) -> Option<usize> {
        self.variant.fixed_size()
    }

    fn read_one<'py>(&self, kind: GridKind<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
        let entry = self.entry(text)?;
        self.rules(entry.grid.size())?;
        kind.make(&entry.grid, entry.alphabet, None)
    }

    fn read_all<'py>(&self, py: Python<'py>, kind: GridKind<'py>, text: Vec<u8>) -> PyResult<Bound<'py, PyList>> {
        let (size, is_short) = (self.fixed_size(), text.len() <= SHORT_TEXT);
        let read = move || Reader::new(&text[..]).with_size(size).map(|entry| Ok(entry?)).collect::<Fallible<Vec<_>>>();
        let entries = aside(py, is_short, read)??;
        for same_size in entries.chunk_by(|a, b| a.grid.size() == b.grid.size()) {
            self.rules(same_size[0].grid.size())?;
        }
        long_list(py, entries.iter().map(|entry| kind.make(&entry.grid, entry.alphabet, None)))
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
    fn solve_all<'py>(
        &self,
        keywords: &Bound<'py, PyDict>,
        kind: GridKind<'py>,
        answer: &Bound<'py, PyType>,
        puzzles: &Bound<'py, PyList>,
    ) -> PyResult<Bound<'py, PyList>> {
        let py = keywords.py();
        let (mut grids, mut alphabets) = (Vec::with_capacity(puzzles.len()), Vec::with_capacity(puzzles.len()));
        for puzzle in puzzles {
            let (grid, alphabet) = match kind.parts(&puzzle)? {
                Some((cells, alphabet)) => (Grid::from_cells(cells.as_bytes()).map_err(Failure::from)?, alphabet),
                None => self.entry(puzzle.cast::<PyString>()?.to_str()?).map(|entry| (entry.grid, entry.alphabet))?,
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

    fn generate(
        &self,
        keywords: &Bound<'_, PyDict>,
        symmetry: &str,
        difficulty: Option<&str>,
        clues: Option<&str>,
        minimal: Option<bool>,
    ) -> PyResult<Generator> {
        let run = Run::new(keywords, Threads::All)?;
        let begin = || -> Fallible<_> {
            let ratings = difficulty.map(Request::parse_difficulty).transpose()?;
            let (clues, symmetry) = (clues.map(Request::parse_clues).transpose()?, symmetry.parse()?);
            let request =
                Request { seed: run.terms.settings.seed, symmetry, ratings, clues, minimal, ..Request::default() };
            Ok((solver(self.rules(self.fixed_size().unwrap_or(9))?, &run.terms), request))
        };
        let (solver, request) = begin()?;
        let mut generator =
            aside(keywords.py(), false, move || sudoku::Generator::new(solver, &request))?.map_err(Failure::from)?;
        Ok(Generator(Listing::new(run, false, move |_| match generator.next() {
            Some(Ok(new)) => ControlFlow::Continue(Some(new.puzzle.cells().into())),
            end => ControlFlow::Break((end.transpose().map(|_| ()).map_err(Failure::from), None)),
        })))
    }

    /// A PDF on this paper, or without one an SVG.
    #[staticmethod]
    fn print(
        py: Python<'_>,
        sheets: Vec<Sheet>,
        title: Option<String>,
        paper: Option<&str>,
        per_page: Option<usize>,
    ) -> PyResult<Vec<u8>> {
        let paper = paper.map(|paper| choose("paper", paper)).transpose()?;
        let gather = |(variant, (cells, symbols), solution, level): Sheet| -> Fallible<_> {
            let solution = solution.map(|cells| Grid::from_cells(&cells)).transpose()?;
            Ok((
                variant.get().grid(&cells)?,
                solution,
                level.map(|level| level.parse()).transpose().map_err(input)?,
                alphabet(symbols),
            ))
        };
        let sheets = sheets.into_iter().map(gather).collect::<Fallible<Vec<_>>>()?;
        let printed = aside(py, sheets.len() <= 1, move || {
            let exhibits = sheets.iter().map(|&((ref rules, ref puzzle), ref solution, level, alphabet)| Exhibit {
                rules,
                puzzle: puzzle.clone(),
                solution: solution.clone(),
                level,
                alphabet,
            });
            let exhibits: Vec<_> = exhibits.collect();
            match paper {
                Some(paper) => Booklet { title, paper, per_page }.pdf(&exhibits),
                None => print::svg(&exhibits, title.as_deref()).map(String::into_bytes),
            }
        });
        Ok(printed?.map_err(Failure::from)?)
    }
}

/// An endless iterator over new puzzles.
#[pyclass(module = "excover._core")]
pub struct Generator(Listing<Cells>);

#[pymethods]
impl Generator {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Cells>> {
        self.0.next(py)
    }
}
