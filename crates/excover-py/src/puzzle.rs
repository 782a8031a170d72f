//! Every puzzle but Sudoku, behind one class.

use std::sync::Arc;

use excover::{BigUint, Cost, Error, OptionId, Solver};
use excover_puzzles::catalog::{Input, Listed};
use excover_puzzles::draw::{Drawing, Sheet};
use excover_puzzles::insanity::Insanity;
use excover_puzzles::latin::Latin;
use excover_puzzles::matching::Matching;
use excover_puzzles::queens::Queens;
use excover_puzzles::{PuzzleSolver, Which};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::failure::{Failure, Fallible, input};
use crate::listing::{Listing, Solutions, Source, solution_of};
use crate::packing::Changes;
use crate::problem::{Problem, is_small};
use crate::questions::{self, Estimate};
use crate::run::{Answered, Run, Terms, Threads, choose, indices, options};
use crate::text::{ReadKeywords, read_options};
use crate::watch::aside;

/// A puzzle's verbs, with solutions as indices.
pub trait Verbs: std::any::Any + Send + Sync {
    fn cover(&self) -> &excover::Problem;
    fn count_solver(&self, terms: &Terms, which: Which) -> Result<Solver, Error>;
    fn list(&self, terms: &Terms, which: Which) -> Box<dyn Source<Vec<usize>>>;
    fn sample(&self, terms: &Terms, number: usize) -> Answered<Vec<Vec<usize>>>;
    fn guess_size(&self, terms: &Terms, probes: Option<u64>) -> Fallible<Estimate>;
    fn why_none(&self, terms: &Terms) -> Option<String>;
    fn json(&self, solution: &[OptionId]) -> String;
    fn drawing(&self, solution: &[OptionId]) -> Drawing;
}

pub fn solver<P: excover_puzzles::Puzzle + Clone>(puzzle: &P, terms: &Terms) -> PuzzleSolver<P> {
    let mut solver =
        PuzzleSolver::with_settings(puzzle.clone(), terms.settings.clone()).with_control(terms.control.clone());
    terms.proof.iter().for_each(|proof| solver.set_proof(proof));
    solver
}

impl<P: excover_puzzles::Puzzle + Clone + Send + Sync + 'static> Verbs for P {
    fn cover(&self) -> &excover::Problem {
        self.problem()
    }

    fn count_solver(&self, terms: &Terms, which: Which) -> Result<Solver, Error> {
        solver(self, terms).count_solver(which)
    }

    fn list(&self, terms: &Terms, which: Which) -> Box<dyn Source<Vec<usize>>> {
        let (mut solutions, terms) = (solver(self, terms).solutions(which), terms.clone());
        Box::new(move |ticks| {
            solution_of(solutions.advance(ticks)).map_break(|end| (end, terms.stats(|| solutions.stats())))
        })
    }

    fn sample(&self, terms: &Terms, number: usize) -> Answered<Vec<Vec<usize>>> {
        let mut solver = solver(self, terms);
        let samples = solver.sample(number).map(|all| all.iter().map(|answer| indices(&answer.options)).collect());
        (samples.map_err(Failure::from), terms.stats(|| solver.stats()))
    }

    fn guess_size(&self, terms: &Terms, probes: Option<u64>) -> Fallible<Estimate> {
        let solver = solver(self, terms);
        questions::estimate(|| solver.estimate(probes))
    }

    fn why_none(&self, terms: &Terms) -> Option<String> {
        solver(self, terms).why_none()
    }

    fn json(&self, solution: &[OptionId]) -> String {
        serde_json::to_string(&self.decode(solution)).expect("a solution is an object")
    }

    fn drawing(&self, solution: &[OptionId]) -> Drawing {
        self.draw(&self.decode(solution))
    }
}

fn make_listed<P: Listed>(given: Option<TextOr<usize>>, reading: ReadKeywords) -> Fallible<P> {
    match (P::INPUT, given) {
        (Input::Number(make), Some(TextOr::Parts(number))) => make(number).map_err(input),
        (Input::File { read, .. }, Some(TextOr::Text(text))) => Ok(read(text.as_bytes(), read_options(reading)?)?),
        (Input::File { default, .. }, None) => Ok(default()),
        _ => Err(input(format!("this puzzle is made from: {}", P::INPUT_HELP))),
    }
}

#[pyclass(frozen, module = "excover._core")]
pub struct Puzzle(pub Arc<dyn Verbs>);

impl Puzzle {
    /// Makes a puzzle on another thread, since a large one takes seconds.
    fn make<P: Verbs + 'static>(py: Python<'_>, make: impl FnOnce() -> Fallible<P> + Send + 'static) -> PyResult<Self> {
        Ok(Self(Arc::new(aside(py, false, make)??)))
    }

    /// Decoding trusts its options, so they are checked first.
    fn checked(&self, solution: Vec<usize>) -> Fallible<Vec<OptionId>> {
        let mut solution = options(solution);
        solution.sort_unstable();
        let cover = self.0.cover();
        excover::verify(cover, &solution)
            .map_err(|wrong| input(format!("that is no solution of the puzzle: {}", wrong[0].describe(cover))))?;
        Ok(solution)
    }
}

#[pymethods]
impl Puzzle {
    /// Rows and columns count from 1.
    #[staticmethod]
    fn queens(py: Python<'_>, size: usize, placed: Vec<[usize; 2]>, algorithm: &str) -> PyResult<Self> {
        let method = choose("algorithm", algorithm)?;
        Self::make(py, move || Queens::new(size, &placed, method).map_err(input))
    }

    /// A puzzle of the library's table, by its name.
    #[staticmethod]
    #[pyo3(signature = (name, given, reading=ReadKeywords::default()))]
    fn listed(py: Python<'_>, name: &str, given: Option<TextOr<usize>>, reading: ReadKeywords) -> PyResult<Self> {
        macro_rules! make_by_name {
            ($($(#[$about:meta])* $name:ident($puzzle:ty),)*) => {
                $(if name.eq_ignore_ascii_case(stringify!($name)) {
                    return Self::make(py, move || make_listed::<$puzzle>(given, reading));
                })*
            };
        }
        excover_puzzles::listed_puzzles!(make_by_name);
        Err(input(format!("no puzzle is called {name}")).into())
    }

    #[staticmethod]
    #[pyo3(signature = (square, reduced, reading=ReadKeywords::default()))]
    fn latin(py: Python<'_>, square: Square, reduced: bool, reading: ReadKeywords) -> PyResult<Self> {
        Self::make(py, move || {
            let latin = match square {
                Square::Order(order) => Latin::new(order).map_err(input)?,
                Square::Text(text) => Latin::read_with(text.as_bytes(), read_options(reading)?)?,
                Square::Rows(rows) => Latin::partial(&rows).map_err(input)?,
            };
            Ok(if reduced { latin.reduced() } else { latin })
        })
    }

    #[staticmethod]
    fn insanity(py: Python<'_>, cubes: Option<TextOr<Vec<[String; 6]>>>, reading: ReadKeywords) -> PyResult<Self> {
        Self::make(py, move || match cubes {
            None => make_listed(None, reading),
            Some(TextOr::Text(text)) => make_listed(Some(TextOr::Text(text)), reading),
            Some(TextOr::Parts(cubes)) => {
                let cubes: Vec<_> = cubes.iter().map(|cube| cube.each_ref().map(String::as_str)).collect();
                Insanity::new(&cubes).map_err(input)
            }
        })
    }

    #[staticmethod]
    #[pyo3(signature = (edges, reading=ReadKeywords::default()))]
    fn matching(py: Python<'_>, edges: TextOr<Vec<Edge>>, reading: ReadKeywords) -> PyResult<Self> {
        Self::make(py, move || match edges {
            TextOr::Text(text) => Ok(Matching::read_with(text.as_bytes(), read_options(reading)?)?),
            TextOr::Parts(edges) => {
                let weight =
                    |text: &String| text.parse::<Cost>().map_err(|error| input(format!("{error}, not {text}")));
                let empty = read_options(reading)?.empty_cost;
                let edges = (edges.iter())
                    .map(|(from, to, text)| Ok((&**from, &**to, text.as_ref().map(weight).transpose()?.or(empty))));
                Matching::new(edges.collect::<Fallible<Vec<_>>>()?).map_err(input)
            }
        })
    }

    /// The puzzle in TOML, with some changes. Only errors in a user's `written` text give a line.
    #[staticmethod]
    #[pyo3(signature = (toml, fixed, written, changes=Changes::default()))]
    fn packing(py: Python<'_>, toml: String, fixed: Option<String>, written: bool, changes: Changes) -> PyResult<Self> {
        Self::make(py, move || crate::packing::read(&toml, fixed, written, changes))
    }

    fn problem(&self) -> Problem {
        Problem(self.0.cover().clone())
    }

    fn count(&self, keywords: &Bound<'_, PyDict>, distinct: bool) -> PyResult<BigUint> {
        let (puzzle, which) = (self.0.clone(), Which::distinct_if(distinct));
        let make = move |terms: &Terms| puzzle.count_solver(terms, which);
        questions::ask_solver(keywords, Threads::All, make, |solver| Ok(solver.count()?))
    }

    fn solutions(&self, keywords: &Bound<'_, PyDict>, distinct: bool) -> PyResult<Solutions> {
        let run = Run::new(keywords, Threads::One)?;
        let (puzzle, terms, mut source) = (self.0.clone(), run.terms.clone(), None);
        let pull = move |ticks| source.get_or_insert_with(|| puzzle.list(&terms, Which::distinct_if(distinct)))(ticks);
        Ok(Solutions(Listing::new(run, is_small(self.0.cover()), pull)))
    }

    fn sample(&self, keywords: &Bound<'_, PyDict>, number: usize) -> PyResult<Vec<Vec<usize>>> {
        let puzzle = self.0.clone();
        Run::new(keywords, Threads::All)?.ask(keywords.py(), move |terms| puzzle.sample(terms, number))
    }

    fn estimate(&self, keywords: &Bound<'_, PyDict>, probes: Option<u64>) -> PyResult<Estimate> {
        let puzzle = self.0.clone();
        Run::new(keywords, Threads::One)?.ask(keywords.py(), move |terms| (puzzle.guess_size(terms, probes), None))
    }

    fn why_none(&self, keywords: &Bound<'_, PyDict>) -> PyResult<Option<String>> {
        let puzzle = self.0.clone();
        Run::new(keywords, Threads::One)?.ask(keywords.py(), move |terms| (Ok(puzzle.why_none(terms)), None))
    }

    fn json(&self, solution: Vec<usize>) -> Fallible<String> {
        Ok(self.0.json(&self.checked(solution)?))
    }

    fn text(&self, solution: Vec<usize>) -> Fallible<String> {
        Ok(self.0.drawing(&self.checked(solution)?).text())
    }

    fn svg(&self, solutions: Vec<Vec<usize>>) -> Fallible<String> {
        let mut sheet = Sheet::new();
        for solution in solutions {
            sheet.add(&self.0.drawing(&self.checked(solution)?));
        }
        Ok(sheet.svg())
    }
}

/// Two names, and perhaps a weight.
type Edge = (String, String, Option<String>);

#[derive(FromPyObject)]
enum TextOr<T> {
    Text(String),
    Parts(T),
}

#[derive(FromPyObject)]
enum Square {
    Order(usize),
    Text(String),
    Rows(Vec<Vec<usize>>),
}
