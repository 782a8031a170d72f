//! What rosters, timetables and cutting plans have in common.

use std::fmt;

use excover::format::table::OutputSheet;
use excover::internal::printable;
use excover::{Control, Cost, Error, Settings};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::{Chart, Invalid, Model, Outcome};

/// How far a search goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// It may end at the first solution that keeps the hard rules.
    Any,
    /// It looks for the cheapest solution, and for a proof of that.
    Cheapest,
}

/// What a checker finds in a solution.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Audit {
    /// A sentence for each breach of a hard rule. The solution is valid if there is none.
    pub faults: Vec<String>,
    /// What is paid for, in words, and how much.
    pub charges: Vec<(String, Cost)>,
    /// The cost of the solution, which is the sum of the charges.
    pub cost: Cost,
}

impl Audit {
    /// An object with `valid`, `cost`, `faults` and `charges`.
    pub fn to_json(&self) -> String {
        let charge = |(what, cost): &(String, Cost)| format!(r#"{{"for":{},"cost":{cost}}}"#, json!(what));
        let charges = self.charges.iter().map(charge).collect::<Vec<_>>().join(",");
        let (valid, cost, faults) = (self.faults.is_empty(), self.cost, json!(self.faults));
        format!(r#"{{"valid":{valid},"cost":{cost},"faults":{faults},"charges":[{charges}]}}"#)
    }
}

/// A line for each fault, or for each charge if there is no fault, and then the verdict.
impl fmt::Display for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.faults.is_empty() {
            self.faults.iter().try_for_each(|fault| writeln!(f, "{}", printable(fault)))?;
            return write!(f, "not valid");
        }
        let width = self.charges.iter().map(|(_, cost)| cost.to_string().len()).max().unwrap_or(0);
        self.charges.iter().try_for_each(|(what, cost)| writeln!(f, "{cost:>width$}  {}", printable(what)))?;
        write!(f, "valid, cost {}", self.cost)
    }
}

/// A planning problem with hard rules and a cost.
pub trait Schedule: Send + Sync + 'static {
    /// A solution in the planner's terms, with names and not indices. It serialises as an object, which has no field
    /// named `status`, `cost`, `bound` or `options`, and it ignores unknown fields when it is read back.
    type Solution: Clone + Send + Sync + Serialize + DeserializeOwned + 'static;

    /// Searches by the schedule's own methods. A limit is no error: the outcome then has the best solution so far and
    /// a true bound. Only settings that can't do the job give an error.
    fn search(&self, aim: Aim, settings: &Settings, control: &Control) -> Result<Outcome<Self::Solution>, Error>;

    /// Checks and prices a solution by the rules alone, with no code of the model or the search. The solution may come
    /// from a user, and so may hold anything.
    fn audit(&self, solution: &Self::Solution) -> Audit;

    /// Says in the planner's words why there is no solution, once a search has proved that. It may search for a short
    /// reason. If the `control` stops that, it gives the best reason that it has.
    fn explain(&self, settings: &Settings, control: &Control) -> String;

    /// The exact cover problem whose solutions are, one to one, those that keep the hard rules. It is built anew at
    /// each call, and is refused at once if it would be too large.
    fn model(&self) -> Result<Model<Self::Solution>, Invalid>;

    /// A valid solution as a spreadsheet.
    fn table(&self, solution: &Self::Solution) -> OutputSheet;

    /// Reads a [`table`](Self::table) back, as a user may have edited it. The first of `rows` is row 1 of the file, and
    /// the apostrophes that keep text as text in CSV are gone.
    fn read_table(&self, rows: &[Vec<String>]) -> Result<Self::Solution, Invalid>;

    /// A valid solution as it is shown in a terminal and in a picture.
    fn chart(&self, solution: &Self::Solution) -> Chart;
}
