//! The questions about a problem that need the planner.

use excover::format;
use excover::{
    Advance, Cancel, Choice, Control, Decision, Error, Explanation, Goal, Group, ItemId, Objective, OptionId, Question,
    Scope, Solver,
};
use serde::Serialize;
use serde_json::value::RawValue;
use wasm_bindgen::prelude::*;

use crate::Problem;
use crate::reply::{Remark, Reply, json};
use crate::search::{Search, settings, tell};
use crate::solution::{SolutionWriter, indices};
use crate::standing::standings;

#[wasm_bindgen]
extern "C" {
    /// The time in milliseconds. Rust has no clock on wasm32.
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

/// A problem, and what its questions take for granted.
#[wasm_bindgen]
pub struct Questions {
    problem: excover::Problem,
    unknown_cost: Option<format::Diagnostic>,
    decisions: Vec<Decision>,
    group: Option<Group>,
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

#[derive(Serialize)]
struct Reason<'a> {
    message: String,
    items: Vec<&'a str>,
    contested: Vec<&'a str>,
    minimal: bool,
    argument: Option<Box<RawValue>>,
}

impl Questions {
    fn solver(&self, control: Control) -> Result<Solver, Error> {
        let mut solver = Solver::with_settings(&self.problem, settings()).with_control(control);
        solver.assume(self.decisions.iter().copied())?;
        solver.set_group(self.group.clone())?;
        Ok(solver)
    }
}

#[wasm_bindgen]
impl Questions {
    /// Questions about the solutions that have the options to `take` and none to `ban`. They use the symmetries in the
    /// text of a `group` file.
    #[wasm_bindgen(constructor)]
    pub fn new(read: &Problem, take: &[u32], ban: &[u32], group: Option<String>) -> Reply<Questions> {
        let problem = read.problem.clone();
        let options = problem.option_count();
        if let Some(unknown) = take.iter().chain(ban).find(|&&option| option as usize >= options) {
            return Err(Remark::new(format_args!("there is no option {unknown}: the {options} options count from 0")));
        }
        let id = |&option: &u32| OptionId::new(option as usize);
        let decisions = take.iter().map(id).map(Decision::Take).chain(ban.iter().map(id).map(Decision::Ban)).collect();
        let group = group.map(|text| format::read_group(text.as_bytes(), &problem)).transpose();
        let group = group.map_err(|error| Remark::new(format_args!("`group`: {error}")))?;
        Ok(Self { problem, unknown_cost: read.unknown_cost.clone(), decisions, group })
    }

    /// Begins to list or count the solutions: all, one of each class, or the invariant ones.
    pub fn search(&self, listing: bool, distinct: bool, invariant: bool, tables: bool) -> Reply<Search> {
        let scope = match (distinct, invariant) {
            (true, true) => return Err(Remark::new("`distinct` and `invariant` don't go together")),
            (true, false) => Scope::Distinct,
            (false, true) => Scope::Invariant,
            (false, false) => Scope::All,
        };
        let mut question = Some(if listing { Question::List } else { Question::Count });
        let mut writer = SolutionWriter::new(&self.problem, tables);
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
                Ok(Some(json(&writer.write(&options, solver.stabilizer_order()))))
            })
        })
    }

    /// Begins to look for the best solution. The search answers whenever the status, the cost or the bound has changed.
    pub fn optimize(&self, objective: &str, tables: bool) -> Reply<Search> {
        let objective = Objective::from_word("`objective`", objective).map_err(Remark::new)?;
        if let Some(unknown) = self.unknown_cost.clone().filter(|_| objective.needs_costs()) {
            return Err(unknown.into());
        }
        let mut writer = SolutionWriter::new(&self.problem, tables);
        Search::new(|control| {
            let optimizer = self.solver(control)?.optimizer(Goal::new(objective))?;
            Ok(standings(optimizer, move |options| writer.write(options, None)))
        })
    }

    /// Why there is no solution, or null if there is one. It gives up after about so many `seconds`.
    pub fn explain(&self, seconds: f64) -> Reply<String> {
        let (cancel, deadline) = (Cancel::new(), now() + 1000.0 * seconds);
        let control = Control::new().with_cancel(&cancel).with_progress(move |_| {
            if now() >= deadline {
                cancel.cancel();
            }
        });
        let conflict = match self.solver(control)?.explain() {
            Ok(Explanation::Conflict(conflict)) => conflict,
            Ok(Explanation::Solution(_)) => return Ok("null".into()),
            Err(Error::Stopped(_)) => return Err(Remark::new("the time ran out before the problem was settled")),
            Err(other) => return Err(other.into()),
        };
        let problem = &self.problem;
        let names = |items: &[ItemId]| items.iter().map(|&item| problem.item_name(item)).collect();
        let argument = conflict.argument.as_ref().map(|argument| argument.to_json(problem));
        Ok(json(&Reason {
            message: conflict.describe(problem),
            items: names(&conflict.items),
            contested: names(&conflict.contested),
            minimal: conflict.minimal,
            argument: argument.map(|text| RawValue::from_string(text).expect("an argument writes itself as JSON")),
        }))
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
}
