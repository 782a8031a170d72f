//! Exam timetables: a slot for each exam, and perhaps a room, so that no student has two exams at once.
//!
//! ```
//! use excover::{Control, Settings, Status};
//! use excover_schedules::timetable::{Enrolments, Rules, Timetable};
//! use excover_schedules::{Aim, Schedule};
//!
//! let enrolments = Enrolments::new([("Ida", "Maths"), ("Ida", "Art"), ("Ben", "Art"), ("Ben", "Latin")])?;
//! let timetable = Timetable::new(enrolments, &Rules::default())?;
//! let outcome = timetable.search(Aim::Cheapest, &Settings::default(), &Control::new())?;
//! let (sittings, slots) = outcome.best.expect("there is a timetable");
//! assert_eq!((outcome.status, slots), (Status::Optimal, 2.into()));
//! assert_eq!(sittings.slots["Maths"], sittings.slots["Latin"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Step | Modules |
//! |---|---|
//! | Input | `read`, `enrolments` and `rules` make an `instance`, which is the graph of clashes in numbers. |
//! | Bounds | `clique` and `bound` count slots, and `spread` the price of each student. |
//! | Search | `search` starts with `greedy`. `fit` races `tabu` with the solver on a `cover`. `anneal` lowers the price. |
//! | Answer | `audit` checks it, `show` lays it out, and `explain` says why there is none. |

mod anneal;
mod audit;
mod bound;
mod clique;
mod cover;
mod enrolments;
mod explain;
mod fit;
mod greedy;
mod instance;
mod meter;
mod read;
mod rules;
mod search;
mod show;
mod spread;
mod tabu;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt::Display;

use cover::{Blueprint, MOST_ENTRIES};
pub use enrolments::Enrolments;
use excover::format::table::OutputSheet;
use excover::{Control, Cost, Error, Settings, Status};
use instance::{Instance, Place};
use meter::Meter;
pub use read::Layout;
use rules::CheckedRules;
pub use rules::{Room, Rules, Tie};
use search::Search;
use serde::{Deserialize, Serialize};

use crate::wording::{self, counted};
use crate::{Aim, Audit, Chart, Invalid, Model, Outcome, Schedule};

/// The most exams. The largest university of the Toronto benchmark has 2,419.
pub const MAX_EXAMS: usize = 10_000;
/// The most pairs of a student and an exam.
pub const MAX_ENROLMENTS: usize = 5_000_000;
/// The most exams of one student.
pub const MAX_EXAMS_OF_STUDENT: usize = 200;
/// The most pairs of exams that have a student in common.
pub const MAX_CLASHES: usize = 5_000_000;
/// The most slots.
pub const MAX_SLOTS: usize = 1000;
/// The most rooms.
pub const MAX_ROOMS: usize = 1000;

/// When and where each exam is held, by the exams' names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sittings {
    /// The slot of each exam, from 1.
    pub slots: BTreeMap<String, usize>,
    /// The room of each exam, if there are rooms.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub rooms: BTreeMap<String, String>,
}

impl Sittings {
    fn new(places: &[Place], exams: &[String], rooms: &[String]) -> Self {
        let named = || exams.iter().cloned().zip(places);
        Self {
            slots: named().map(|(exam, place)| (exam, place.slot + 1)).collect(),
            rooms: named().filter_map(|(exam, place)| Some((exam, rooms.get(place.room)?.clone()))).collect(),
        }
    }
}

/// Exams to be given slots.
#[derive(Clone, Debug)]
pub struct Timetable {
    enrolments: Enrolments,
    rules: CheckedRules,
    instance: Instance,
}

/// The most exams, slots or rooms that one sentence lists.
const MOST_LISTED: usize = 60;

fn listed(things: &[impl Display], and: &str) -> String {
    wording::listed(things, and, MOST_LISTED)
}

impl Timetable {
    /// The problem of these enrolments under these rules.
    pub fn new(enrolments: Enrolments, rules: &Rules) -> Result<Self, Invalid> {
        if enrolments.exams().is_empty() {
            return Err(Invalid("there are no enrolments".into()));
        }
        enrolments.check_no_lists()?;
        let rules = rules.check(&enrolments).map_err(Invalid)?;
        let (sizes, clashes) = enrolments.sizes_and_clashes()?;
        let instance = Instance::new(sizes, clashes, rules.ties.clone(), rules.seating.clone());
        Ok(Self { enrolments, rules, instance })
    }

    /// Who sits which exams.
    pub fn enrolments(&self) -> &Enrolments {
        &self.enrolments
    }

    /// What messages call a slot, which counts from 0.
    fn slot_name(&self, slot: usize) -> String {
        self.rules.slot_names.list.get(slot).cloned().unwrap_or_else(|| format!("slot {}", slot + 1))
    }

    fn exam_names(&self, exams: &[usize]) -> String {
        let mut names: Vec<&String> = exams.iter().map(|&exam| &self.enrolments.exams()[exam]).collect();
        names.sort_unstable();
        listed(&names, "and")
    }

    /// As in `Ida sits`, or `Ida and 2 others sit`, for so many students of whom this is one.
    fn students_sit(&self, student: usize, count: usize) -> String {
        let name = &self.enrolments.students()[student];
        if count == 1 { format!("{name} sits") } else { format!("{name} and {} sit", counted(count - 1, "other")) }
    }

    /// The least that the students pay if each has a timetable of their own, in slots that are enough for each.
    fn least_price(&self, slots: usize) -> i64 {
        let counts = || self.enrolments.sits.iter().map(Vec::len);
        let least = self.rules.prices.least_for_student(slots, counts().max().unwrap_or(0));
        counts().map(|exams| least[exams.min(slots)]).sum()
    }
}

impl Schedule for Timetable {
    type Solution = Sittings;

    fn search(&self, aim: Aim, settings: &Settings, control: &Control) -> Result<Outcome<Sittings>, Error> {
        let mut meter = Meter::new(control);
        let mut search = Search::new(&self.instance, settings, &mut meter);
        let slots = self.rules.slots.unwrap_or_else(|| Search::enough_slots(&self.instance));
        search.least_price = self.rules.slots.map_or(0, |slots| self.least_price(slots));
        let ended = search.find(slots, None).and_then(|()| match (aim, self.rules.slots) {
            (Aim::Any, _) => Ok(()),
            (Aim::Cheapest, None) => search.minimize_slots(None),
            (Aim::Cheapest, Some(slots)) => search.minimize_price(slots, &self.rules.prices),
        });
        let stop = match ended {
            Ok(()) => None,
            Err(Error::Stopped(stop)) => Some(stop),
            Err(error) => return Err(error),
        };
        let bound = Cost::from(self.rules.slots.map_or(search.fewest_slots as i64, |_| search.least_price));
        let bound = (search.fewest_slots <= slots).then_some(bound);
        let best = search.best.map(|places| {
            let sittings = Sittings::new(&places, self.enrolments.exams(), &self.rules.room_names.list);
            let Audit { faults, cost, .. } = self.audit(&sittings);
            assert!(faults.is_empty(), "a search made a timetable that breaks a rule: {faults:?}");
            (sittings, cost)
        });
        let status = match (bound, &best) {
            (None, _) => Status::Infeasible,
            (Some(bound), Some((_, cost))) if bound == *cost => Status::Optimal,
            _ => Status::Stopped(stop),
        };
        Ok(Outcome { status, best, bound, stats: meter.into_stats("timetable search") })
    }

    fn audit(&self, sittings: &Sittings) -> Audit {
        self.audit_sittings(sittings)
    }

    fn explain(&self, settings: &Settings, control: &Control) -> String {
        self.why_none(settings, control)
    }

    fn model(&self) -> Result<Model<Sittings>, Invalid> {
        let slots = self.rules.slots.ok_or_else(|| Invalid("this needs the number of slots".into()))?;
        let (exams, rooms) = (self.enrolments.exams().to_vec(), self.rules.room_names.list.clone());
        let (instance, names) = (&self.instance, Some((&exams[..], &rooms[..])));
        let blueprint = Blueprint { instance, slots, clique: &[], prices: None, names, most_entries: MOST_ENTRIES };
        let cover = blueprint.build().ok_or_else(|| {
            Invalid(format!("as an exact cover problem this timetable has more than {MOST_ENTRIES} uses of items"))
        })?;
        Ok(Model::new(cover.problem.clone(), move |options| Sittings::new(&cover.decode(options), &exams, &rooms)))
    }

    fn table(&self, sittings: &Sittings) -> OutputSheet {
        self.sheet_of(sittings)
    }

    fn read_table(&self, rows: &[Vec<String>]) -> Result<Sittings, Invalid> {
        self.sittings_of(rows)
    }

    fn chart(&self, sittings: &Sittings) -> Chart {
        self.chart_of(sittings)
    }
}
