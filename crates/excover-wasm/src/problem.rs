//! Exact cover problems.

use excover::format::{self, DecimalMark, Diagnostic, Format, ReadOptions};
use excover::{Bounds, Choice, Decision, OptionId, Question, Solver};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::Trace;
use crate::reply::{Remark, Reply, json};
use crate::search::{Search, settings, tell};

/// A problem that was read.
#[wasm_bindgen]
pub struct Problem {
    problem: excover::Problem,
    warnings: Vec<Diagnostic>,
}

#[derive(Serialize)]
struct Summary<'a> {
    primary: usize,
    secondary: usize,
    options: usize,
    warnings: Vec<Remark>,
    starved: Vec<&'a str>,
}

#[derive(Serialize)]
struct Matrix<'a> {
    items: Vec<Item<'a>>,
    options: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Item<'a> {
    name: &'a str,
    primary: bool,
    min: u32,
    max: Option<u32>,
}

#[derive(Serialize)]
struct Row<'a> {
    label: String,
    items: Vec<usize>,
    colors: Vec<Option<&'a str>>,
}

#[derive(Serialize)]
struct Solution {
    options: Vec<usize>,
    labels: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<String>,
}

impl Solution {
    fn new(problem: &excover::Problem, options: &[OptionId]) -> Self {
        Self {
            options: options.iter().map(|option| option.index()).collect(),
            labels: options.iter().map(|&option| problem.describe(option).to_string()).collect(),
            cost: (problem.has_costs() && problem.knows_costs(options))
                .then(|| problem.total_cost(options).to_string()),
        }
    }
}

#[wasm_bindgen]
impl Problem {
    /// Reads a problem in the format of this name. The other arguments settle what the text leaves open.
    #[wasm_bindgen(constructor)]
    pub fn new(
        source: &[u8],
        format: &str,
        decimal: Option<String>,
        header: Option<bool>,
        empty_cost: Option<String>,
    ) -> Reply<Problem> {
        let format = Format::from_word("`format`", format).map_err(Remark::new)?;
        let mut options = ReadOptions::default();
        options.decimal =
            decimal.map(|word| DecimalMark::from_word("`decimal`", &word)).transpose().map_err(Remark::new)?;
        options.header = header;
        let no_cost = |error| Remark::new(format_args!("`emptyCost`: {error}"));
        options.empty_cost = empty_cost.map(|cost| cost.parse()).transpose().map_err(no_cost)?;
        let format::Parsed { problem, warnings, .. } = format::read_with(source, format, options)?;
        Ok(Self { problem, warnings })
    }

    /// Its size, and what is odd about it.
    pub fn summary(&self) -> String {
        let problem = &self.problem;
        let primary = problem.items().filter(|&item| problem.is_primary(item)).count();
        json(&Summary {
            primary,
            secondary: problem.item_count() - primary,
            options: problem.option_count(),
            warnings: self.warnings.iter().cloned().map(Remark::from).collect(),
            starved: problem.starved_items(&[]).into_iter().map(|(item, _)| problem.item_name(item)).collect(),
        })
    }

    /// Its items and options.
    pub fn matrix(&self) -> String {
        let problem = &self.problem;
        let item = |item| {
            let Bounds { min, max } = problem.bounds(item);
            let max = (max != Bounds::UNLIMITED).then_some(max);
            Item { name: problem.item_name(item), primary: problem.is_primary(item), min, max }
        };
        let row = |option| Row {
            label: problem.describe(option).to_string(),
            items: problem.uses(option).map(|used| used.item.index()).collect(),
            colors: problem.uses(option).map(|used| used.color.map(|color| problem.color_name(color))).collect(),
        };
        json(&Matrix { items: problem.items().map(item).collect(), options: problem.options().map(row).collect() })
    }

    /// Begins to list or count the solutions that have the options to `take` and none to `ban`.
    pub fn search(&self, listing: bool, take: &[u32], ban: &[u32]) -> Reply<Search> {
        let problem = self.problem.clone();
        if let Some(unknown) = take.iter().chain(ban).find(|&&option| option as usize >= problem.option_count()) {
            let options = problem.option_count();
            return Err(Remark::new(format_args!("there is no option {unknown}: the {options} options count from 0")));
        }
        let id = |&option: &u32| OptionId::new(option as usize);
        Search::new(|control| {
            let mut solver = Solver::with_settings(&problem, settings()).with_control(control);
            solver.assume(take.iter().map(id).map(Decision::Take).chain(ban.iter().map(id).map(Decision::Ban)))?;
            solver.begin(if listing { Question::List } else { Question::Count })?;
            Ok(move |ticks| {
                Ok(tell(solver.advance(ticks)?, listing, |options| json(&Solution::new(&problem, options))))
            })
        })
    }

    /// Begins to watch the `links` engine search it.
    pub fn trace(&self) -> Trace {
        Trace::new(&self.problem)
    }
}
