//! Rosters: who works which shift on which day.
//!
//! A [`Roster`] is read from a sheet of people by days and a TOML text of rules. Its solution is that sheet, filled in.
//!
//! ```
//! use excover::format::table::Sheet;
//! use excover::{Control, Settings};
//! use excover_schedules::roster::Roster;
//! use excover_schedules::{Aim, Schedule};
//!
//! let sheet = Sheet::read(b"Name,Mon,Tue,Wed\nAnn,off,,\nBob,,D?,\n", None)?;
//! let rules = "shifts = { D = 8 }\ncover = { exactly = { D = 1 } }\nrun = { of = 'work', max = 2 }";
//! let roster = Roster::new(&sheet, rules.as_bytes())?;
//! let (filled, cost) = roster.search(Aim::Cheapest, &Settings::default(), &Control::new())?.best.unwrap();
//! assert_eq!(filled.roster[1].shifts, ["D", "D", "off"]);
//! assert_eq!(cost, 0.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The readers make a `Ward`. The checker reads its rules as they are stated, and everything else reads them as
//! `Constraints`. The search is a [branch and price](excover::price) in which a person's whole line is one option.

mod check;
mod constraints;
mod explain;
mod improve;
mod line;
mod model;
mod pricing;
mod read;
mod show;
#[cfg(test)]
mod tests;
mod ward;
mod words;

use excover::format::table::OutputSheet;
use excover::price::Search;
use excover::{Control, Cost, Error, OptionId, Settings, Stats, Status, Stop};
pub use read::{Data, MAX_RULES_BYTES, ReadError};
use serde::{Deserialize, Serialize};

use self::pricing::Pricing;
use self::read::{Calendar, Layout};
use self::ward::{Choice, Ward};
use crate::{Aim, Audit, Chart, Invalid, Model, Outcome, Schedule};

/// A sample sheet to start from, as CSV. It goes with [`SAMPLE_RULES`].
pub const SAMPLE_SHEET: &str = include_str!("sample/ward.csv");
/// Sample rules to start from, as TOML. They go with [`SAMPLE_SHEET`].
pub const SAMPLE_RULES: &str = include_str!("sample/ward.toml");

/// A roster to fill in, with its rules.
#[derive(Clone, Debug)]
pub struct Roster {
    ward: Ward,
    /// The cells of the user's sheet. All rows are equally long.
    rows: Vec<Vec<String>>,
    layout: Layout,
    calendar: Calendar,
}

/// A roster that is filled in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filled {
    /// The names of the days. The checker doesn't read them.
    #[serde(default)]
    pub days: Vec<String>,
    /// A line for each person.
    pub roster: Vec<Line>,
}

/// What one person does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// The person.
    pub name: String,
    /// For each day, the code of a shift or of leave, or `off`.
    pub shifts: Vec<String>,
}

impl Filled {
    fn new(ward: &Ward, lines: impl IntoIterator<Item = Vec<Choice>>) -> Self {
        let roster = ward.people.iter().zip(lines).map(|(person, line)| {
            let codes = line.iter().enumerate().map(|(day, &choice)| ward.shift(person, day, choice).code.clone());
            Line { name: person.name.clone(), shifts: codes.collect() }
        });
        Self { days: ward.days.clone(), roster: roster.collect() }
    }
}

impl Schedule for Roster {
    type Solution = Filled;

    fn search(&self, aim: Aim, settings: &Settings, control: &Control) -> Result<Outcome<Filled>, Error> {
        let mut stats = Stats::named("branch and price");
        let pricing = match Pricing::new(&self.ward, settings, control) {
            Ok(pricing) => pricing,
            Err(Stop::Memory) => return Err(Error::Stopped(Stop::Memory)),
            Err(stop) => {
                return Ok(Outcome { status: Status::Stopped(Some(stop)), best: None, bound: Some(Cost::ZERO), stats });
            }
        };
        let search = Search::new(&pricing.master, &pricing).with_settings(settings);
        let outcome = if aim == Aim::Any { search.with_target(i64::MAX) } else { search }.run(control);
        let best = outcome.best.zip(outcome.cost).map(|(selection, cost)| {
            let filled = Filled::new(&self.ward, selection.iter().map(|(column, _)| pricing.line(column)));
            debug_assert_eq!(
                Some(self.audit(&filled)).map(|audit| (audit.faults, audit.cost)),
                Some((Vec::new(), cost.into()))
            );
            (filled, cost.into())
        });
        // No price is negative.
        let bound = (outcome.status != Status::Infeasible).then(|| outcome.bound.unwrap_or(0).max(0).into());
        stats.nodes = outcome.nodes;
        stats.ticks = outcome.ticks;
        Ok(Outcome { status: outcome.status, best, bound, stats })
    }

    fn audit(&self, solution: &Filled) -> Audit {
        check::audit(&self.ward, solution)
    }

    fn explain(&self, settings: &Settings, control: &Control) -> String {
        explain::explain(&self.ward, settings, control)
    }

    fn model(&self) -> Result<Model<Filled>, Invalid> {
        let ((problem, assignments), ward) = (model::build(&self.ward)?, self.ward.clone());
        Ok(Model::new(problem, move |options: &[OptionId]| {
            let mut lines = vec![vec![0; ward.days.len()]; ward.people.len()];
            for &(person, day, choice) in options.iter().filter_map(|option| assignments.get(option.index())) {
                lines[person][day] = choice;
            }
            Filled::new(&ward, lines)
        }))
    }

    fn table(&self, solution: &Filled) -> OutputSheet {
        self.filled_sheet(solution)
    }

    fn read_table(&self, rows: &[Vec<String>]) -> Result<Filled, Invalid> {
        self.read_filled(rows)
    }

    fn chart(&self, solution: &Filled) -> Chart {
        self.roster_chart(solution)
    }
}
