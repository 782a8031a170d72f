//! What only packing puzzles have: their files, their presets and their challenge cards.

use std::any::Any;
use std::sync::Arc;

use excover::Objective;
use excover_puzzles::pack::burrtools::{self, BurrFile, BurrProblem, ExportError};
use excover_puzzles::pack::cards::{self, Card, CardError, Cards};
use excover_puzzles::pack::{Date, Packing, Preset, Spec};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::failure::{Failure, Fallible, input};
use crate::puzzle::{Puzzle, solver};
use crate::run::{Run, Threads, choose};
use crate::watch::aside;

/// What a caller changes in a puzzle.
#[derive(Default, FromPyObject)]
#[pyo3(from_item_all)]
pub struct Changes {
    date: Option<String>,
    today: Option<String>,
    rotations_only: bool,
    /// Whether the options are to have costs: those of `goal`, or else of the puzzle's own goal.
    wants_goal: bool,
    goal: Option<String>,
}

pub fn read(toml: &str, fixed: Option<String>, written: bool, changes: Changes) -> Fallible<Packing> {
    let parse = |date: Option<String>| date.map(|date| date.parse::<Date>().map_err(input)).transpose();
    let (date, today) = (parse(changes.date)?, parse(changes.today)?);
    let mut spec = Spec::read(toml)?.on_date(date, || today.unwrap_or_default()).map_err(input)?;
    let replaced = [("fixed", fixed.is_some()), ("date", date.is_some())];
    spec.fixed = fixed.or(spec.fixed);
    spec.rotations_only |= changes.rotations_only;
    if changes.wants_goal {
        spec.goal =
            Some(changes.goal.map_or(Ok(spec.goal.unwrap_or_default()), |word| word.try_into().map_err(input))?);
    }
    Packing::new(spec).map_err(|error| {
        let is_replaced = replaced.iter().any(|&(key, is_given)| is_given && error.keys == [key]);
        if written && !is_replaced { error.locate(toml).into() } else { input(error) }
    })
}

fn packing_of(puzzle: &Puzzle) -> Fallible<Packing> {
    let any: &dyn Any = &*puzzle.0;
    any.downcast_ref().cloned().ok_or_else(|| input("this is no packing puzzle"))
}

/// A problem of a BurrTools file.
#[pyclass(frozen, module = "excover._core")]
pub struct BurrSource {
    problem: Arc<BurrProblem>,
    /// The names of all problems of the file.
    #[pyo3(get)]
    names: Vec<String>,
    /// The problem as a packing file.
    #[pyo3(get)]
    toml: String,
}

#[pymethods]
impl BurrSource {
    #[classattr]
    const MAX_BYTES: u64 = burrtools::MAX_BYTES;

    #[new]
    fn new(py: Python<'_>, file: Vec<u8>, number: usize) -> PyResult<Self> {
        let read = move || -> Fallible<Self> {
            let file = BurrFile::read(&file)?;
            let (problem, names) =
                (file.problem(number)?, file.problem_names().into_iter().map(String::from).collect());
            Ok(Self { toml: problem.spec()?.to_toml(), problem: Arc::new(problem), names })
        };
        Ok(aside(py, false, read)??)
    }

    #[staticmethod]
    fn is_file(start: &[u8]) -> bool {
        burrtools::is_burr_file(start)
    }
}

/// Functions of packing puzzles.
#[pyclass(frozen, module = "excover._core")]
pub struct Packings;

#[pymethods]
impl Packings {
    /// The TOML of a puzzle that is given as JSON with the same keys.
    #[staticmethod]
    fn toml_of_json(json: &str) -> Fallible<String> {
        // By way of a value, so that errors name no place in a text that the user never saw.
        Ok(serde_json::from_str(json).and_then(serde_json::from_value::<Spec>).map_err(input)?.to_toml())
    }

    #[staticmethod]
    fn toml_of_preset(name: &str, today: &str) -> Fallible<String> {
        let names = || Preset::ALL.iter().map(|preset| preset.name).collect::<Vec<_>>().join(", ");
        let preset =
            Preset::named(name).ok_or_else(|| input(format!("the preset is one of {}, not {name:?}", names())))?;
        Ok(preset.spec(today.parse().map_err(input)?).to_toml())
    }

    #[staticmethod]
    fn toml(puzzle: &Puzzle) -> Fallible<String> {
        Ok(packing_of(puzzle)?.spec().to_toml())
    }

    /// Whether the puzzle's goal is the greatest cost.
    #[staticmethod]
    fn maximizes(puzzle: &Puzzle) -> Fallible<bool> {
        Ok(packing_of(puzzle)?.spec().goal.unwrap_or_default().objective() == Objective::GreatestCost)
    }

    /// The bytes of a BurrTools file, the number of its assemblies, and notes for the user.
    #[staticmethod]
    fn export(
        keywords: &Bound<'_, PyDict>,
        puzzle: &Puzzle,
        source: Option<&BurrSource>,
        limit: usize,
    ) -> PyResult<(Vec<u8>, usize, Vec<String>)> {
        let (packing, source) = (packing_of(puzzle)?, source.map(|source| source.problem.clone()));
        Run::new(keywords, Threads::One)?.ask(keywords.py(), move |terms| {
            let exported =
                burrtools::export(&solver(&packing, terms), source.as_deref(), limit).map_err(|error| match error {
                    ExportError::Invalid(invalid) => input(invalid),
                    ExportError::Search(error) => Failure::from(error),
                });
            (exported.map(|file| (file.compressed(), file.assemblies, file.notes("`limit`"))), None)
        })
    }

    /// Makes challenge cards, each as JSON. There are none if the puzzle has no solution.
    #[staticmethod]
    fn cards(
        keywords: &Bound<'_, PyDict>,
        puzzle: &Puzzle,
        number: usize,
        difficulty: Option<&str>,
    ) -> PyResult<(Vec<String>, Option<String>)> {
        let (packing, difficulty) =
            (packing_of(puzzle)?, difficulty.map(|word| choose("difficulty", word)).transpose()?);
        if number > cards::MAX_CARDS {
            return Err(input(format!("at most {} cards are made at once", cards::MAX_CARDS)).into());
        }
        Run::new(keywords, Threads::One)?.ask(keywords.py(), move |terms| {
            let mut generator = Cards::new(&solver(&packing, terms), difficulty);
            let mut cards = Vec::new();
            let ended = (0..number).try_for_each(|_| {
                generator.next_card().map(|card| cards.push(serde_json::to_string(&card).expect("a card is an object")))
            });
            let made = match ended {
                Ok(()) | Err(CardError::NoSolution) => Ok((cards, None)),
                Err(CardError::NotFound(why)) if cards.is_empty() => Err(input(why)),
                Err(CardError::NotFound(why)) => Ok((cards, Some(why))),
                Err(CardError::Search(error)) => Err(error.into()),
            };
            (made, None)
        })
    }

    /// The cards as SVG, or with a `paper` as PDF.
    #[staticmethod]
    fn sheet(puzzle: &Puzzle, cards: Vec<String>, paper: Option<&str>, solved: bool) -> Fallible<Vec<u8>> {
        let packing = packing_of(puzzle)?;
        let cards: Vec<Card> =
            cards.iter().map(|json| serde_json::from_str(json).map_err(input)).collect::<Fallible<_>>()?;
        match paper {
            Some(paper) => cards::pdf(&packing, &cards, paper.parse().map_err(input)?).map_err(input),
            None => cards::svg(&packing, &cards, solved).map(String::into_bytes).map_err(input),
        }
    }
}
