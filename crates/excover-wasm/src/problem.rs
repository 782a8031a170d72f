//! Exact cover problems.

use excover::format::{self, DecimalMark, Diagnostic, Format, ReadOptions};
use excover::{Advance, Bounds, Choice, Control, Decision, Error, Group, OptionId, Question, Scope, Solver};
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
    /// What its questions take for granted.
    decisions: Vec<Decision>,
    group: Option<Group>,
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
    /// Those of the options that no earlier solution had. JavaScript remembers the others.
    labels: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stabilizer: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Symmetries<'a> {
    order: String,
    item_orbits: Vec<Vec<&'a str>>,
    option_orbits: Vec<Vec<usize>>,
    generators: Vec<String>,
}

impl<'a> Symmetries<'a> {
    fn new(group: &'a Group) -> Self {
        let problem = group.problem();
        let names = |orbit: &Vec<_>| orbit.iter().map(|&item| problem.item_name(item)).collect();
        Self {
            order: group.order().to_string(),
            item_orbits: group.item_orbits().iter().map(names).collect(),
            option_orbits: group.option_orbits().iter().map(|orbit| indices(orbit)).collect(),
            generators: group.generators().iter().map(|cycles| format::write_cycles(problem, cycles)).collect(),
        }
    }
}

fn indices(options: &[OptionId]) -> Vec<usize> {
    options.iter().map(|option| option.index()).collect()
}

impl Solution {
    fn new(problem: &excover::Problem, options: &[OptionId], is_labeled: &mut [bool]) -> Self {
        let is_new = |option: &&OptionId| !std::mem::replace(&mut is_labeled[option.index()], true);
        Self {
            options: indices(options),
            labels: options.iter().filter(is_new).map(|&option| problem.describe(option).to_string()).collect(),
            cost: (problem.has_costs() && problem.knows_costs(options))
                .then(|| problem.total_cost(options).to_string()),
            stabilizer: None,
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
        Ok(Self { problem, warnings, decisions: Vec::new(), group: None })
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

    /// Makes its questions be about the solutions that have the options to `take` and none to `ban`, and use the
    /// symmetries in the text of a `group` file.
    pub fn assume(&mut self, take: &[u32], ban: &[u32], group: Option<String>) -> Reply<()> {
        let options = self.problem.option_count();
        if let Some(unknown) = take.iter().chain(ban).find(|&&option| option as usize >= options) {
            return Err(Remark::new(format_args!("there is no option {unknown}: the {options} options count from 0")));
        }
        let id = |&option: &u32| OptionId::new(option as usize);
        self.decisions = take.iter().map(id).map(Decision::Take).chain(ban.iter().map(id).map(Decision::Ban)).collect();
        let read = |text: String| format::read_group(text.as_bytes(), &self.problem);
        self.group = group.map(read).transpose().map_err(|error| Remark::new(format_args!("`group`: {error}")))?;
        Ok(())
    }

    fn solver(&self, control: Control) -> Result<Solver, Error> {
        let mut solver = Solver::with_settings(&self.problem, settings()).with_control(control);
        solver.assume(self.decisions.iter().copied())?;
        solver.set_group(self.group.clone())?;
        Ok(solver)
    }

    /// Begins to list or count the solutions: all, one of each class, or the invariant ones.
    pub fn search(&self, listing: bool, distinct: bool, invariant: bool) -> Reply<Search> {
        let scope = match (distinct, invariant) {
            (true, true) => return Err(Remark::new("`distinct` and `invariant` don't go together")),
            (true, false) => Scope::Distinct,
            (false, true) => Scope::Invariant,
            (false, false) => Scope::All,
        };
        let mut question = Some(if listing { Question::List } else { Question::Count });
        let mut is_labeled = vec![false; self.problem.option_count()];
        Search::new(|control| {
            let mut solver = self.solver(control)?;
            solver.set_scope(scope);
            Ok(move |ticks| {
                if question.is_some() && scope != Scope::All && solver.advance_symmetries(ticks)?.is_none() {
                    return Ok(None);
                }
                question.take().map(|question| solver.begin(question)).transpose()?;
                let options = match solver.advance(ticks)? {
                    Advance::Solution(options) => options.to_vec(),
                    other => return Ok(tell(other, listing, |_| unreachable!("it is no solution"))),
                };
                let stabilizer = solver.stabilizer_order().map(ToString::to_string);
                Ok(Some(json(&Solution { stabilizer, ..Solution::new(solver.problem(), &options, &mut is_labeled) })))
            })
        })
    }

    /// An argument by arithmetic that there is no solution, or null if a brief look finds none.
    pub fn refute(&self) -> Reply<String> {
        let argument = self.solver(Control::new())?.refute_briefly();
        Ok(argument.map_or_else(|| "null".into(), |argument| argument.to_json(&self.problem)))
    }

    /// Begins to find its symmetries. They are the search's first answer.
    pub fn symmetries(&self) -> Reply<Search> {
        Search::new(|control| {
            let mut solver = self.solver(control)?;
            Ok(move |ticks| Ok(solver.advance_symmetries(ticks)?.map(|group| json(&Symmetries::new(&group)))))
        })
    }

    /// Begins to watch the `links` engine search it.
    pub fn trace(&self) -> Trace {
        Trace::new(&self.problem)
    }
}
