//! Rosters, timetables and cutting orders, behind one class. Their data and their solutions cross as JSON.

use std::sync::Arc;

use excover::format::Diagnostic;
use excover::format::table::Sheet;
use excover::{Error, Status};
use excover_schedules::cut::{Columns, Cutting, Order, read_pieces};
use excover_schedules::roster::{ReadError, Roster, SAMPLE_RULES, SAMPLE_SHEET};
use excover_schedules::timetable::{Enrolments, Layout, Room, Tie, Timetable};
use excover_schedules::{Aim, AsPuzzle, Form, Outcome, read_solutions, write_solution};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::failure::{Failure, Fallible, input};
use crate::puzzle::Puzzle;
use crate::questions::{Partial, with_limit};
use crate::run::{Run, Terms, Threads, choose};
use crate::watch::aside;

fn from_json<T: DeserializeOwned>(json: &str) -> Fallible<T> {
    // By way of a value, so that errors name no place in a text that the user never saw.
    serde_json::from_str(json).and_then(serde_json::from_value).map_err(input)
}

fn to_json(data: &impl Serialize) -> String {
    serde_json::to_string(data).expect("it is plain data")
}

/// A schedule's verbs, with solutions as JSON.
trait Verbs: Send + Sync {
    fn search(&self, aim: Aim, terms: &Terms) -> Result<Outcome<String>, Error>;
    fn explain(&self, terms: &Terms) -> String;
    fn audit(&self, solution: &str) -> Fallible<String>;
    fn read(&self, file: &[u8]) -> Fallible<Vec<String>>;
    fn show(&self, solution: &str, format: &str) -> Fallible<Vec<u8>>;
    fn puzzle(self: Arc<Self>) -> Fallible<Puzzle>;
}

impl<S: excover_schedules::Schedule> Verbs for S {
    fn search(&self, aim: Aim, terms: &Terms) -> Result<Outcome<String>, Error> {
        let Outcome { status, best, bound, stats } = S::search(self, aim, &terms.settings, &terms.control)?;
        Ok(Outcome { status, best: best.map(|(solution, cost)| (to_json(&solution), cost)), bound, stats })
    }

    fn explain(&self, terms: &Terms) -> String {
        S::explain(self, &terms.settings, &terms.control)
    }

    fn audit(&self, solution: &str) -> Fallible<String> {
        Ok(S::audit(self, &from_json(solution)?).to_json())
    }

    fn read(&self, file: &[u8]) -> Fallible<Vec<String>> {
        Ok(read_solutions(self, file)?.iter().map(to_json).collect())
    }

    fn show(&self, solution: &str, format: &str) -> Fallible<Vec<u8>> {
        let (solution, mut bytes) = (from_json(solution)?, Vec::new());
        if let Some(fault) = S::audit(self, &solution).faults.first() {
            return Err(input(format!("that is no solution: {fault}")));
        }
        if format == "rows" {
            let rows = self.table(&solution).rows;
            let rows: Vec<Vec<_>> = rows.iter().map(|row| row.iter().map(|cell| cell.text()).collect()).collect();
            return Ok(to_json(&rows).into());
        }
        write_solution(self, &solution, Form::of_extension(format).unwrap_or(Form::Text), None, &mut bytes)
            .map_err(input)?;
        Ok(bytes)
    }

    fn puzzle(self: Arc<Self>) -> Fallible<Puzzle> {
        Ok(Puzzle(Arc::new(AsPuzzle::<S>::new(self).map_err(input)?)))
    }
}

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Self {
        let (file, error) = match error {
            ReadError::Sheet(error) => ("sheet", error),
            ReadError::Rules(error) => ("rules", error),
        };
        match error.into() {
            Self::Format(why, line, column) => Self::Format(format!("in the {file}, {why}"), line, column),
            other => other,
        }
    }
}

/// Each student with an exam.
type Pairs = Vec<(String, String)>;

fn pairs_of(enrolments: Enrolments) -> Pairs {
    enrolments.pairs().map(|(student, exam)| (student.into(), exam.into())).collect()
}

/// Reads a table on another thread, since a large one takes seconds.
fn read_sheet<T: Send + 'static>(
    py: Python<'_>,
    (file, sheet): (Vec<u8>, Option<String>),
    read: impl FnOnce(&Sheet<'_>) -> Result<T, Diagnostic> + Send + 'static,
) -> PyResult<T> {
    Ok(aside(py, false, move || read(&Sheet::read(&file, sheet.as_deref())?))?.map_err(Failure::from)?)
}

/// Whether there is proved to be no solution, the best solution with its cost, and the bound.
type Found = (bool, Option<(String, String)>, Option<String>);

#[pyclass(frozen, module = "excover._core")]
pub struct Schedule(Arc<dyn Verbs>);

impl Schedule {
    fn make<S: Verbs + 'static>(py: Python<'_>, make: impl FnOnce() -> Fallible<S> + Send + 'static) -> PyResult<Self> {
        Ok(Self(Arc::new(aside(py, false, make)??)))
    }
}

#[pymethods]
impl Schedule {
    #[staticmethod]
    fn roster(py: Python<'_>, file: Vec<u8>, sheet: Option<String>, rules: String) -> PyResult<Self> {
        Self::make(py, move || Ok(Roster::new(&Sheet::read(&file, sheet.as_deref())?, rules.as_bytes())?))
    }

    #[staticmethod]
    fn roster_of_data(py: Python<'_>, json: String) -> PyResult<Self> {
        Self::make(py, move || Ok(Roster::from_data(&from_json(&json)?)?))
    }

    #[staticmethod]
    fn curtois(py: Python<'_>, file: Vec<u8>) -> PyResult<Self> {
        Self::make(py, move || Ok(Roster::from_curtois(&file)?))
    }

    /// The text of a sheet and of its rules.
    #[staticmethod]
    fn sample_roster() -> (&'static str, &'static str) {
        (SAMPLE_SHEET, SAMPLE_RULES)
    }

    #[staticmethod]
    fn timetable(py: Python<'_>, pairs: Pairs, rules: String) -> PyResult<Self> {
        Self::make(py, move || {
            Timetable::new(Enrolments::new(pairs).map_err(input)?, &from_json(&rules)?).map_err(input)
        })
    }

    /// `layout` has the headings of the students and of the exams, and whether there is no header.
    #[staticmethod]
    fn read_enrolments(
        py: Python<'_>,
        file: Vec<u8>,
        sheet: Option<String>,
        layout: (Option<String>, Option<String>, bool),
    ) -> PyResult<Pairs> {
        let layout = Layout { student: layout.0, exam: layout.1, has_no_header: layout.2 };
        read_sheet(py, (file, sheet), move |sheet| Enrolments::read(sheet, &layout).map(pairs_of))
    }

    #[staticmethod]
    fn read_toronto(py: Python<'_>, file: Vec<u8>) -> PyResult<Pairs> {
        Ok(aside(py, false, move || Enrolments::read_toronto(&file).map(pairs_of))?.map_err(Failure::from)?)
    }

    #[staticmethod]
    fn read_rooms(py: Python<'_>, file: Vec<u8>, sheet: Option<String>) -> PyResult<String> {
        Ok(to_json(&read_sheet(py, (file, sheet), Room::read)?))
    }

    #[staticmethod]
    fn read_ties(py: Python<'_>, file: Vec<u8>, sheet: Option<String>, pairs: Pairs) -> PyResult<String> {
        let enrolments = aside(py, false, move || Enrolments::new(pairs))?.map_err(input)?;
        Ok(to_json(&read_sheet(py, (file, sheet), move |sheet| Tie::read(sheet, &enrolments))?))
    }

    #[staticmethod]
    fn cutting(py: Python<'_>, order: String) -> PyResult<Self> {
        Self::make(py, move || Cutting::new(from_json(&order)?).map_err(input))
    }

    /// `headings` are those of the widths, the quantities and the labels.
    #[staticmethod]
    fn read_pieces(
        py: Python<'_>,
        file: Vec<u8>,
        sheet: Option<String>,
        headings: [Option<String>; 3],
        decimal: Option<&str>,
    ) -> PyResult<String> {
        let [width, quantity, label] = headings;
        let columns =
            Columns { width, quantity, label, decimal: decimal.map(|mark| choose("decimal", mark)).transpose()? };
        Ok(to_json(&read_sheet(py, (file, sheet), move |sheet| read_pieces(sheet, &columns))?))
    }

    #[staticmethod]
    fn read_bpplib(file: &[u8]) -> Fallible<String> {
        Ok(to_json(&Order::read_bpplib(file)?))
    }

    fn search(&self, keywords: &Bound<'_, PyDict>, cheapest: bool) -> PyResult<Partial<Found>> {
        let (schedule, aim) = (self.0.clone(), if cheapest { Aim::Cheapest } else { Aim::Any });
        let outcome = Run::new(keywords, Threads::One)?.ask(keywords.py(), move |terms| {
            let outcome = schedule.search(aim, terms).map_err(Failure::from);
            let stats = outcome.as_ref().ok().and_then(|outcome| terms.stats(|| outcome.stats.clone()));
            (outcome, stats)
        })?;
        let best = outcome.best.map(|(solution, cost)| (solution, cost.to_string()));
        let found = (outcome.status == Status::Infeasible, best, outcome.bound.map(|bound| bound.to_string()));
        Ok(with_limit(keywords.py(), found, if let Status::Stopped(stop) = outcome.status { stop } else { None }))
    }

    fn explain(&self, keywords: &Bound<'_, PyDict>) -> PyResult<String> {
        let schedule = self.0.clone();
        Run::new(keywords, Threads::One)?.ask(keywords.py(), move |terms| (Ok(schedule.explain(terms)), None))
    }

    fn audit(&self, py: Python<'_>, solution: &str) -> Fallible<String> {
        py.detach(|| self.0.audit(solution))
    }

    fn read_solutions(&self, py: Python<'_>, file: &[u8]) -> Fallible<Vec<String>> {
        py.detach(|| self.0.read(file))
    }

    /// A solution in the form that an extension stands for, or else as text. `rows` gives its cells as JSON.
    fn show(&self, py: Python<'_>, solution: &str, format: &str) -> Fallible<Vec<u8>> {
        py.detach(|| self.0.show(solution, format))
    }

    fn puzzle(&self, py: Python<'_>) -> PyResult<Puzzle> {
        let schedule = self.0.clone();
        Ok(aside(py, false, move || schedule.puzzle())??)
    }
}
