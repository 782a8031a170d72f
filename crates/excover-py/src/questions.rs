//! The questions to a problem, with their answers as plain values.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use excover::{
    Advance, BigUint, Error, Figure, Goal, Group, ItemId, OptionId, Problem, Question, Ranked, Solver, Status, Stop,
    Zdd,
};
use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::failure::{Failure, Fallible};
use crate::listing::{Listing, Solutions, solution_of};
use crate::problem::is_small;
use crate::run::{Answered, Run, Terms, Threads, choose, indices};
use crate::symmetry::Classes;
use crate::watch::aside;

/// What is known so far, and the exception for the limit if one ended the work.
pub type Partial<T> = (T, Option<Py<PyBaseException>>);
/// The nodes, solutions and seconds, each with its error, and the probes.
pub type Estimate = ((f64, f64), (f64, f64), (f64, f64), u64);
/// The weights, the modulus, the weights of a count without slack, and the message.
pub type Argument = (Vec<(usize, i64)>, Option<u32>, Vec<(usize, i64)>, String);
/// The items, the contested items, the message, whether it is minimal and the argument, or nothing if there is a solution.
pub type Conflict = Option<(Vec<usize>, Vec<usize>, String, bool, Option<Argument>)>;
pub type Explanation = Partial<Conflict>;
/// Solutions, each with its cost and bound.
pub type Ranking = Vec<(Vec<usize>, String, String)>;
pub type Optimum = Partial<Ranking>;

pub fn with_limit<T>(py: Python<'_>, known: T, stop: Option<Stop>) -> Partial<T> {
    (known, stop.map(|stop| PyErr::from(Failure::from(stop)).into_value(py)))
}

pub fn solver(problem: &Problem, terms: &Terms) -> Result<Solver, Error> {
    let mut solver = Solver::with_settings(problem, terms.settings.clone()).with_control(terms.control.clone());
    solver.assume(terms.decisions.iter().copied())?;
    solver.set_group(terms.group.as_ref().map(|generators| Group::new(problem, generators)).transpose()?)?;
    solver.set_scope(terms.scope);
    terms.proof.iter().for_each(|proof| solver.set_proof(proof));
    Ok(solver)
}

/// Puts a question to a new solver, on another thread.
pub fn ask<T: Send + 'static>(
    keywords: &Bound<'_, PyDict>,
    problem: &Problem,
    threads: Threads,
    question: impl FnOnce(&mut Solver) -> Fallible<T> + Send + 'static,
) -> PyResult<T> {
    let problem = problem.clone();
    ask_solver(keywords, threads, move |terms| solver(&problem, terms), question)
}

/// The same for the solver that `make` makes.
pub fn ask_solver<T: Send + 'static>(
    keywords: &Bound<'_, PyDict>,
    threads: Threads,
    make: impl FnOnce(&Terms) -> Result<Solver, Error> + Send + 'static,
    question: impl FnOnce(&mut Solver) -> Fallible<T> + Send + 'static,
) -> PyResult<T> {
    Run::new(keywords, threads)?.ask(keywords.py(), move |terms| match make(terms) {
        Ok(mut solver) => (question(&mut solver), terms.stats(|| solver.stats())),
        Err(error) => (Err(error.into()), None),
    })
}

/// A count or a listing, which begins with its first step.
struct Steps {
    problem: Problem,
    question: Question,
    solver: Option<Solver>,
}

impl Steps {
    fn new(problem: &Problem, question: Question) -> Self {
        Self { problem: problem.clone(), question, solver: None }
    }

    fn advance(&mut self, terms: &Terms, ticks: u64) -> Result<Advance<'_>, Error> {
        let solver = match self.solver.take() {
            Some(solver) => solver,
            None => solver(&self.problem, terms).and_then(|mut solver| solver.begin(self.question).map(|()| solver))?,
        };
        self.solver.insert(solver).advance(ticks)
    }

    fn end<T>(&self, terms: &Terms, result: Result<T, impl Into<Failure>>) -> Answered<T> {
        (result.map_err(Into::into), self.solver.as_ref().and_then(|solver| terms.stats(|| solver.stats())))
    }
}

fn starts_quickly(problem: &Problem, run: &Run) -> bool {
    is_small(problem) && !run.terms.needs_group() && run.terms.proof.is_none()
}

pub fn solve(py: Python<'_>, problem: &Problem, run: Run) -> PyResult<Option<Vec<usize>>> {
    let (mut steps, small) = (Steps::new(problem, Question::List), starts_quickly(problem, &run));
    run.ask_in_steps(py, small, move |terms, ticks| {
        let result = match steps.advance(terms, ticks) {
            Ok(Advance::Paused) => return None,
            Ok(Advance::Solution(solution)) => Ok(Some(indices(solution))),
            other => other.map(|_| None),
        };
        Some(steps.end(terms, result))
    })
}

pub fn count(py: Python<'_>, problem: &Problem, run: Run) -> PyResult<BigUint> {
    let (mut steps, small) = (Steps::new(problem, Question::Count), starts_quickly(problem, &run));
    run.ask_in_steps(py, small, move |terms, ticks| {
        let result = match steps.advance(terms, ticks) {
            Ok(Advance::Finished(count)) => Ok(count.clone()),
            Ok(_) => return None,
            Err(error) => Err(error),
        };
        Some(steps.end(terms, result))
    })
}

pub fn solutions(problem: &Problem, run: Run) -> Solutions {
    let (mut steps, terms) = (Steps::new(problem, Question::List), run.terms.clone());
    let small = starts_quickly(problem, &run);
    Solutions(Listing::new(run, small, move |ticks| {
        solution_of(steps.advance(&terms, ticks)).map_break(|end| steps.end(&terms, end))
    }))
}

pub fn classes(problem: &Problem, run: Run) -> Classes {
    let (mut steps, terms) = (Steps::new(problem, Question::List), run.terms.clone());
    Classes(Listing::new(run, false, move |ticks| {
        let solution = solution_of(steps.advance(&terms, ticks)).map_break(|end| steps.end(&terms, end))?;
        let stabilizer = || steps.solver.as_ref()?.stabilizer_order().cloned();
        ControlFlow::Continue(solution.map(|options| (options, stabilizer().expect("the scope is that of classes"))))
    }))
}

/// Makes an estimate, and turns its ticks into seconds by the time that takes.
pub fn estimate(make: impl FnOnce() -> Result<excover::Estimate, Error>) -> Fallible<Estimate> {
    let started = Instant::now();
    let estimate = make()?;
    let tick = started.elapsed().as_secs_f64() / estimate.ticks_spent.max(1) as f64;
    let times = |Figure { value, error }, factor: f64| (value * factor, error * factor);
    Ok((times(estimate.nodes, 1.0), times(estimate.solutions, 1.0), times(estimate.ticks, tick), estimate.probes))
}

pub fn explain(solver: &mut Solver) -> Fallible<(Conflict, Option<Stop>)> {
    let excover::Explanation::Conflict(conflict) = solver.explain()? else { return Ok((None, None)) };
    let indices = |items: &[ItemId]| items.iter().map(|item| item.index()).collect();
    let message = conflict.describe(solver.problem());
    let argument = conflict.argument.as_ref().map(|argument| plain_argument(argument, solver.problem()));
    let (items, contested) = (indices(&conflict.items), indices(&conflict.contested));
    Ok((Some((items, contested, message, conflict.minimal, argument)), conflict.stopped))
}

pub fn refute(solver: &mut Solver) -> Fallible<Option<Argument>> {
    Ok(solver.refute()?.map(|argument| plain_argument(&argument, solver.problem())))
}

fn plain_argument(argument: &excover::Argument, problem: &Problem) -> Argument {
    let indexed = |weights: &[(ItemId, i64)]| weights.iter().map(|&(item, weight)| (item.index(), weight)).collect();
    (indexed(&argument.weights), argument.modulus, indexed(&argument.tight), argument.describe(problem))
}

pub fn goal(objective: &str, best: usize) -> Fallible<Goal> {
    Ok(Goal::new(choose("objective", objective)?).with_best(best))
}

pub fn ranking(solutions: Vec<Ranked>) -> Ranking {
    let plain = |Ranked { options, cost, bound }| (indices(&options), cost.to_string(), bound.to_string());
    solutions.into_iter().map(plain).collect()
}

pub fn optimize(
    py: Python<'_>,
    problem: &Problem,
    run: Run,
    goal: Goal,
    greedy: bool,
    start: Option<Vec<OptionId>>,
) -> PyResult<Optimum> {
    let problem = problem.clone();
    let begin = move |mut solver: Solver| {
        let mut optimizer = solver.optimizer(goal)?;
        if let Some(start) = &start {
            solver.check_start(start)?;
            optimizer.offer(start);
        }
        Ok(optimizer)
    };
    let found = run.ask(py, move |terms| match solver(&problem, terms).and_then(begin) {
        Ok(mut optimizer) => {
            let found = if greedy { optimizer.run_to_first() } else { optimizer.run() };
            (found.map_err(Failure::from), terms.stats(|| optimizer.stats()))
        }
        Err(error) => (Err(error.into()), None),
    });
    let excover::Optimum { status, solutions, .. } = found?;
    Ok(with_limit(py, ranking(solutions), if let Status::Stopped(stop) = status { stop } else { None }))
}

/// All solutions as a decision diagram.
#[pyclass(frozen, module = "excover._core")]
pub struct Diagram(Arc<(Zdd, Problem)>);

impl Diagram {
    pub fn new(zdd: Zdd, problem: &Problem) -> Self {
        Self(Arc::new((zdd, problem.clone())))
    }

    fn write(
        &self,
        py: Python<'_>,
        write: impl FnOnce(&Zdd, &Problem, &mut Vec<u8>) -> std::io::Result<()> + Send + 'static,
    ) -> PyResult<Vec<u8>> {
        let (shared, mut text) = (self.0.clone(), Vec::new());
        Ok(aside(py, false, move || write(&shared.0, &shared.1, &mut text).map(|()| text))??)
    }
}

#[pymethods]
impl Diagram {
    fn count(&self) -> &BigUint {
        self.0.0.count()
    }

    fn node_count(&self) -> usize {
        self.0.0.node_count()
    }

    fn solution(&self, rank: BigUint) -> Option<Vec<usize>> {
        self.0.0.solution(&rank).map(|solution| indices(&solution))
    }

    fn graphillion(&self, py: Python<'_>, renumbered: bool) -> PyResult<Vec<u8>> {
        self.write(py, move |zdd, _, out| zdd.write_graphillion(renumbered, out))
    }

    fn dot(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.write(py, |zdd, problem, out| zdd.write_dot(problem, out))
    }
}
