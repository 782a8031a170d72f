//! A problem: reading, writing and looking into it, and the way to its questions.

use excover::format::{self, Format, Target};
use excover::{BigUint, Bounds, Decision, Objective, Violation};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::failure::{Failure, Fallible, input};
use crate::listing::Solutions;
use crate::pickle;
use crate::questions::{self, Diagram, Estimate, Explanation, Optimum};
use crate::run::{Run, Threads, choose, indices, options};
use crate::symmetry::{Classes, PlainGenerators, PlainGroup, plain_generators, plain_group};
use crate::tables;
use crate::text::{ReadKeywords, is_workbook, keyword};
use crate::watch::aside;

/// Text of this size is read in a few milliseconds.
pub const SHORT_TEXT: usize = 1 << 18;

/// Whether the problem's tables are built in a millisecond or so.
pub fn is_small(problem: &excover::Problem) -> bool {
    let uses = || problem.options().map(|option| problem.uses(option).len()).sum::<usize>();
    problem.item_count() + problem.option_count() <= 10_000 && uses() <= 50_000
}

type Keywords<'a, 'py> = &'a Bound<'py, PyDict>;

#[pyclass(frozen, eq, module = "excover._core")]
#[derive(PartialEq)]
pub struct Problem(pub excover::Problem);

type Miss = (usize, u64, u32, Option<String>, String);

impl Problem {
    /// These options in ascending order, if none is unknown or is listed more often than it may be taken.
    fn checked(&self, mut solution: Vec<usize>) -> Fallible<Vec<excover::OptionId>> {
        solution.sort_unstable();
        if solution.last().is_some_and(|&last| last >= self.0.option_count()) {
            return Err(input("there is no such option"));
        }
        let solution = options(solution);
        for copies in solution.chunk_by(|one, other| one == other) {
            match self.0.repeats(copies[0]) {
                most if copies.len() <= most as usize => {}
                1 => return Err(input("an option is listed twice")),
                most => {
                    return Err(input(format!("an option is listed more than the {most} times that it may be taken")));
                }
            }
        }
        Ok(solution)
    }

    fn aside<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&excover::Problem) -> T + Send + 'static,
    ) -> PyResult<T> {
        let problem = self.0.clone();
        aside(py, is_small(&problem), move || work(&problem))
    }
}

#[pymethods]
impl Problem {
    #[new]
    fn new(py: Python<'_>, pickled: Vec<u8>) -> PyResult<Self> {
        Ok(Self(aside(py, pickled.len() <= SHORT_TEXT, move || pickle::load(&pickled))??))
    }

    fn __getnewargs__(&self, py: Python<'_>) -> PyResult<(Vec<u8>,)> {
        Ok((self.aside(py, pickle::dump)?,))
    }

    /// The problem, and the warnings.
    #[staticmethod]
    fn read(
        py: Python<'_>,
        files: Vec<tables::File>,
        format: Option<&str>,
        extension: &str,
        reading: ReadKeywords,
        list: tables::ListKeywords,
    ) -> PyResult<(Self, Vec<String>)> {
        let format = format.map_or(Ok(Format::of_extension(extension)), |given| choose("format", given))?;
        let options = tables::table_options(reading, list)?;
        let is_short = files.iter().all(|(bytes, _)| bytes.len() <= SHORT_TEXT && !is_workbook(bytes));
        let parsed = aside(py, is_short, move || tables::read(&files, format, &options))??;
        let warnings = parsed.warnings.into_iter().map(|warning| warning.respell_flags(keyword).to_string());
        Ok((Self(parsed.problem), warnings.collect()))
    }

    fn write(&self, py: Python<'_>, format: &str) -> PyResult<Vec<u8>> {
        let target: Target = choose("format", format)?;
        Ok(self.aside(py, move |problem| {
            let mut text = Vec::new();
            target.write(problem, &mut text).map(|()| text).map_err(input)
        })??)
    }

    fn write_opb(&self, py: Python<'_>, take: Vec<usize>, ban: Vec<usize>, objective: &str) -> PyResult<Vec<u8>> {
        let objective: Objective = choose("objective", objective)?;
        let decisions =
            options(take).into_iter().map(Decision::Take).chain(options(ban).into_iter().map(Decision::Ban));
        let decisions: Vec<Decision> = decisions.collect();
        Ok(self.aside(py, move |problem| {
            let mut text = Vec::new();
            format::write_opb(problem, &decisions, objective, &mut text).map(|()| text).map_err(input)
        })??)
    }

    fn at_least_once(&self) -> Self {
        Self(self.0.at_least_once())
    }

    fn option_count(&self) -> usize {
        self.0.option_count()
    }

    fn cost_decimals(&self) -> u32 {
        self.0.cost_decimals()
    }

    fn idle_options(&self) -> Vec<usize> {
        indices(self.0.idle_options())
    }

    fn item_names(&self) -> Vec<&str> {
        self.0.items().map(|item| self.0.item_name(item)).collect()
    }

    fn color_names(&self) -> Vec<String> {
        pickle::color_names(&self.0)
    }

    /// The options' names, if all have one.
    fn option_names(&self) -> Option<Vec<&str>> {
        self.0.options().map(|option| self.0.option_name(option)).collect()
    }

    /// For each item its bounds, or `None` if it is secondary.
    fn bounds(&self) -> Vec<Option<(u32, Option<u32>)>> {
        let open = |Bounds { min, max }| (min, (max != Bounds::UNLIMITED).then_some(max));
        self.0.items().map(|item| self.0.is_primary(item).then(|| open(self.0.bounds(item)))).collect()
    }

    /// For each option its items, each with its colour and its amount.
    fn uses(&self) -> Vec<Vec<(usize, Option<usize>, u32)>> {
        let plain =
            |(used, amount): (excover::Use, u32)| (used.item.index(), used.color.map(|color| color.index()), amount);
        let uses = |option| self.0.uses(option).zip(self.0.amounts(option)).map(plain);
        self.0.options().map(|option| uses(option).collect()).collect()
    }

    fn repeats(&self) -> Vec<u32> {
        self.0.options().map(|option| self.0.repeats(option)).collect()
    }

    /// With the prices of the soft bounds that these options miss.
    fn total_cost(&self, solution: Vec<usize>) -> Fallible<String> {
        let solution = self.checked(solution)?;
        if !self.0.knows_costs(&solution) {
            self.0.require_costs().map_err(input)?;
        }
        Ok(self.0.solution_cost(&solution).ok_or_else(|| input("the cost has more than 38 digits"))?.to_string())
    }

    /// Each missed bound as its item, how often that is covered, the bound, the price and a sentence.
    fn misses(&self, solution: Vec<usize>) -> Fallible<Vec<Miss>> {
        let plain = |miss: excover::Miss<'_>| {
            (miss.item.index(), miss.covered, miss.bound, miss.price.map(|price| price.to_string()), miss.to_string())
        };
        Ok(self.0.misses(&self.checked(solution)?).into_iter().map(plain).collect())
    }

    /// If it was read from a list: the headings, and then the row of each of these options.
    fn rows(&self, solution: Vec<usize>) -> Fallible<Option<Vec<Vec<&str>>>> {
        let Some(rows) = self.0.list_rows() else { return Ok(None) };
        let headings = rows.headings().iter().map(String::as_str).collect();
        Ok(Some(
            [headings]
                .into_iter()
                .chain(self.checked(solution)?.into_iter().map(|own| rows.row(own).collect()))
                .collect(),
        ))
    }

    fn write_solutions(&self, py: Python<'_>, solutions: Vec<Vec<usize>>, extension: String) -> PyResult<Vec<u8>> {
        let solutions = solutions.into_iter().map(|solution| self.checked(solution)).collect::<Fallible<Vec<_>>>()?;
        let (problem, is_short) = (self.0.clone(), is_small(&self.0) && solutions.len() == 1);
        Ok(aside(py, is_short, move || tables::write_solutions(&problem, &solutions, &extension).map_err(input))??)
    }

    fn read_solutions(&self, py: Python<'_>, file: Vec<u8>) -> PyResult<Vec<Vec<usize>>> {
        let problem = self.0.clone();
        Ok(aside(py, false, move || {
            let mut solutions = Vec::new();
            let read = format::read_solutions(&problem, &file, |solution| solutions.push(indices(solution)));
            read.map(|()| solutions).map_err(Failure::from)
        })??)
    }

    /// Each violation as its kind, its item and its options.
    fn violations(&self, solution: Vec<usize>) -> Vec<(&'static str, Option<usize>, Vec<usize>)> {
        let plain = |violation| match violation {
            Violation::Unknown(option) => ("unknown", None, vec![option.index()]),
            Violation::Repeated(option) => ("repeated", None, vec![option.index()]),
            Violation::Idle(option) => ("idle", None, vec![option.index()]),
            Violation::OutOfBounds(item, options) => ("bounds", Some(item.index()), indices(&options)),
            Violation::Clash(item, first, second) => ("clash", Some(item.index()), indices(&[first, second])),
        };
        excover::verify(&self.0, &options(solution)).err().into_iter().flatten().map(plain).collect()
    }

    fn solve(&self, keywords: Keywords) -> PyResult<Option<Vec<usize>>> {
        questions::solve(keywords.py(), &self.0, Run::new(keywords, Threads::One)?)
    }

    fn count(&self, keywords: Keywords) -> PyResult<BigUint> {
        questions::count(keywords.py(), &self.0, Run::new(keywords, Threads::All)?)
    }

    fn solutions(&self, keywords: Keywords) -> PyResult<Solutions> {
        Ok(questions::solutions(&self.0, Run::new(keywords, Threads::One)?))
    }

    fn classes(&self, keywords: Keywords) -> PyResult<Classes> {
        Ok(questions::classes(&self.0, Run::new(keywords, Threads::One)?))
    }

    fn symmetries(&self, keywords: Keywords, with_costs: bool) -> PyResult<PlainGroup> {
        questions::ask(keywords, &self.0, Threads::One, move |solver| {
            Ok(plain_group(&if with_costs { solver.symmetries_with_costs() } else { solver.symmetries() }?))
        })
    }

    fn read_group(&self, py: Python<'_>, text: Vec<u8>) -> PyResult<PlainGenerators> {
        let read = move |problem: &_| format::read_group(&text, problem).map_err(Failure::from);
        Ok(plain_generators(&self.aside(py, read)??))
    }

    fn sample(&self, keywords: Keywords, number: usize) -> PyResult<Vec<Vec<usize>>> {
        questions::ask(keywords, &self.0, Threads::All, move |solver| {
            Ok(solver.sample(number)?.iter().map(|sample| indices(sample)).collect())
        })
    }

    fn analyze(&self, keywords: Keywords) -> PyResult<(BigUint, Vec<BigUint>)> {
        questions::ask(keywords, &self.0, Threads::All, |solver| {
            Ok(solver.analyze().map(|analysis| (analysis.count, analysis.frequencies))?)
        })
    }

    fn estimate(&self, keywords: Keywords, probes: Option<u64>) -> PyResult<Estimate> {
        questions::ask(keywords, &self.0, Threads::One, move |solver| questions::estimate(|| solver.estimate(probes)))
    }

    fn refute(&self, keywords: Keywords) -> PyResult<Option<questions::Argument>> {
        questions::ask(keywords, &self.0, Threads::One, questions::refute)
    }

    fn explain(&self, keywords: Keywords) -> PyResult<Explanation> {
        let (explanation, stop) = questions::ask(keywords, &self.0, Threads::One, questions::explain)?;
        Ok(questions::with_limit(keywords.py(), explanation, stop))
    }

    fn optimize(
        &self,
        keywords: Keywords,
        objective: &str,
        best: usize,
        greedy: bool,
        start: Option<Vec<usize>>,
    ) -> PyResult<Optimum> {
        let goal = questions::goal(objective, best)?;
        questions::optimize(keywords.py(), &self.0, Run::new(keywords, Threads::All)?, goal, greedy, start.map(options))
    }

    fn zdd(&self, keywords: Keywords) -> PyResult<Diagram> {
        questions::ask(keywords, &self.0, Threads::All, |solver| Ok(Diagram::new(solver.zdd()?, solver.problem())))
    }
}
