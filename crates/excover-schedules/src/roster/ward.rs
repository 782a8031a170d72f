//! The days, shifts, people and rules of a roster, as the readers leave them. The checker and the models start from
//! here, and share nothing else.

use super::read::same_name;

/// The most days of a roster.
pub(super) const MAX_DAYS: usize = 400;
/// The most people of a roster.
pub(super) const MAX_PEOPLE: usize = 2000;
/// The most shifts. With rest they fit in [`Choices`].
pub(super) const MAX_SHIFTS: usize = 63;
/// The highest limit on a run. A run that breaks it fits in 64 bits, with a day on either side.
pub(super) const MAX_RUN: u32 = 62;
/// The highest price.
pub(super) const MAX_PRICE: u32 = 100_000;
/// The most that a person's line may cost, and the most covers. The search multiplies a cost by up to 2^30 and gives a
/// cover a price of up to 2^40, and the value of a line must stay below 2^60.
const MAX_LINE_COST: u64 = 500_000_000;
const MAX_COVERS: usize = 200_000;
/// The highest limit on a number of people, shifts or minutes.
pub(super) const MAX_LIMIT: u32 = 1_000_000;

/// What a person does on a day, as an index of [`Ward::shifts`]. It is 0 for rest.
pub(super) type Choice = u8;
/// A set of choices, with a bit for each. Bits beyond the last shift mean nothing.
pub(super) type Choices = u64;
/// The set that holds only rest.
pub(super) const REST: Choices = 1;
/// The set of all shifts.
pub(super) const WORK: Choices = !REST;
/// The code of a day of rest.
pub(super) const OFF: &str = "off";

/// Whether the set holds this choice.
pub(super) fn has(choices: Choices, choice: Choice) -> bool {
    choices >> choice & 1 == 1
}

/// The choices of a set, ascending.
pub(super) fn members(mut choices: Choices) -> impl Iterator<Item = Choice> + Clone {
    std::iter::from_fn(move || {
        let choice = (choices != 0).then(|| choices.trailing_zeros() as Choice)?;
        choices &= choices - 1;
        Some(choice)
    })
}

/// A shift, a kind of leave, or rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Shift {
    /// What a cell of the sheet says.
    pub code: String,
    /// A longer name, for the key under a chart.
    pub name: Option<String>,
    /// What it adds to a person's hours.
    pub minutes: u32,
}

impl Shift {
    pub fn rest() -> Self {
        Self { code: OFF.into(), name: None, minutes: 0 }
    }

    /// Whether the word is its code or its name, in any letter case.
    pub fn is_called(&self, word: &str) -> bool {
        same_name(&self.code, word) || self.name.as_ref().is_some_and(|name| same_name(name, word))
    }
}

/// The least and the most of something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Limits {
    pub min: u32,
    /// It is `u32::MAX` if there is no limit.
    pub max: u32,
}

impl Limits {
    pub const ANY: Self = Self { min: 0, max: u32::MAX };

    pub fn at_least(min: u32) -> Self {
        Self { min, ..Self::ANY }
    }

    pub fn at_most(max: u32) -> Self {
        Self { max, ..Self::ANY }
    }

    /// The limits that keep both. They may be crossed.
    pub fn and(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }
}

/// What a total adds up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Measure {
    /// The minutes of shifts and of leave. A price is paid for each hour or part of one.
    Minutes,
    /// The days with one of these choices.
    Days(Choices),
    /// The weekends with a shift on any of their days.
    Weekends,
}

/// What a rule asks of one person.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Requirement {
    /// The day has one of these choices. That is leave, a fixed shift or a wish.
    Cell { day: usize, choices: Choices },
    /// A total over these days, which are ascending, is within the limits.
    Total { measure: Measure, days: Vec<usize>, limits: Limits },
    /// Each run of days with these choices has a length within the limits. A run that touches the first day or the last
    /// may go on outside the roster, so it is never too short.
    Run { choices: Choices, limits: Limits },
    /// No days in a row have these choices.
    Never(Vec<Choices>),
    /// Of each weekend, both days are worked or neither.
    WholeWeekends,
}

/// A rule for one person.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Rule {
    pub requirement: Requirement,
    /// The price of each unit by which the rule is broken. A rule without a price is hard.
    pub price: Option<u32>,
    /// The line of the rules that states it. A cell of the sheet has none.
    pub line: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Person {
    pub name: String,
    /// For each day, the person's leave, as an index of [`Ward::leave`]. A rule makes that day one of rest.
    pub leave: Vec<Option<usize>>,
    pub rules: Vec<Rule>,
}

/// The people who count for some cover.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Team {
    /// What the rules call them. It is `None` for everybody.
    pub name: Option<String>,
    /// Whether each person belongs.
    pub members: Vec<bool>,
}

/// How many people of a team work some shifts on one day.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Cover {
    pub day: usize,
    pub choices: Choices,
    /// An index of [`Ward::teams`].
    pub team: usize,
    pub limits: Limits,
    /// The price of each person too few or too many. Cover without a price is hard.
    pub price: Option<u32>,
    /// The line of the rules that states it.
    pub line: usize,
}

/// A roster to fill in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Ward {
    /// The name of each day. No two are the same.
    pub days: Vec<String>,
    /// How many of the first days belong to the roster before. A run or a succession that is over within them is free.
    pub history: usize,
    /// The days of each weekend: two in a row, or one.
    pub weekends: Vec<Vec<usize>>,
    /// Rest, and then the shifts.
    pub shifts: Vec<Shift>,
    /// The kinds of leave.
    pub leave: Vec<Shift>,
    pub people: Vec<Person>,
    pub teams: Vec<Team>,
    pub covers: Vec<Cover>,
}

impl Ward {
    /// Refuses a ward whose sums could overflow in the search.
    pub fn check_size(&self) -> Result<(), String> {
        if self.covers.len() > MAX_COVERS {
            return Err(format!("the cover may have at most {MAX_COVERS} limits, over all days and shifts"));
        }
        let days = self.days.len() as u64;
        let longest = self.shifts.iter().chain(&self.leave).map(|shift| u64::from(shift.minutes)).max().unwrap_or(0);
        let most_units = |rule: &Rule| match rule.requirement {
            Requirement::Cell { .. } => 1,
            Requirement::Total { measure: Measure::Minutes, ref days, limits } => {
                (days.len() as u64 * longest).max(limits.min.into()).div_ceil(60)
            }
            Requirement::Total { ref days, limits, .. } => (days.len() as u64).max(limits.min.into()),
            Requirement::Run { limits, .. } => days * u64::from(limits.min.max(1)),
            Requirement::Never(_) | Requirement::WholeWeekends => days,
        };
        let most_cost = |person: &Person| {
            person.rules.iter().map(|rule| most_units(rule) * u64::from(rule.price.unwrap_or(0))).sum::<u64>()
        };
        match self.people.iter().find(|person| most_cost(person) > MAX_LINE_COST) {
            Some(person) => Err(format!(
                "the prices are too high: the rules of {} could cost more than {MAX_LINE_COST}",
                person.name
            )),
            None => Ok(()),
        }
    }

    /// The set of rest and all shifts.
    pub fn all_choices(&self) -> Choices {
        Choices::MAX >> (64 - self.shifts.len())
    }

    /// The shift, the leave or the rest that a choice stands for in a person's line.
    pub fn shift<'a>(&'a self, person: &Person, day: usize, choice: Choice) -> &'a Shift {
        match person.leave[day] {
            Some(leave) if choice == 0 => &self.leave[leave],
            _ => &self.shifts[usize::from(choice)],
        }
    }
}

/// The weekends among some days. `is_weekend` says for each day whether it belongs to one.
pub(super) fn weekends(is_weekend: impl Iterator<Item = bool>) -> Vec<Vec<usize>> {
    let days: Vec<usize> = is_weekend.enumerate().filter(|&(_, is_weekend)| is_weekend).map(|(day, _)| day).collect();
    days.chunk_by(|first, second| first + 1 == *second).map(<[usize]>::to_vec).collect()
}
