//! Tests of rosters, and the random wards that they share.

mod explaining;
mod reading;
mod solving;

use excover::format::table::Sheet;
use excover::{Control, Settings};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::ward::{Choice, Cover, Limits, Measure, Person, REST, Requirement, Rule, Shift, Team, WORK, Ward, weekends};
use super::{Filled, ReadError, Roster, check};
use crate::{Aim, Outcome, Schedule};

fn read(sheet: &str, rules: &str) -> Result<Roster, ReadError> {
    Roster::new(&Sheet::read(sheet.as_bytes(), None).unwrap(), rules.as_bytes())
}

fn optimize(roster: &Roster) -> Outcome<Filled> {
    roster.search(Aim::Cheapest, &Settings::default(), &Control::new()).unwrap()
}

/// Every way to pick one entry of each list.
fn combinations<T: Clone>(lists: &[Vec<T>]) -> Vec<Vec<T>> {
    lists.iter().fold(vec![Vec::new()], |starts, list| {
        starts
            .iter()
            .flat_map(|start| list.iter().map(|entry| [&start[..], std::slice::from_ref(entry)].concat()))
            .collect()
    })
}

/// The checker's cost of these lines, if they keep the hard rules.
pub(super) fn checked_cost(ward: &Ward, lines: Vec<Vec<Choice>>) -> Option<i64> {
    let audit = check::audit(ward, &Filled::new(ward, lines));
    audit.faults.is_empty().then(|| audit.cost.units(0).unwrap() as i64)
}

/// All lines that keep a person's hard rules, with their costs, by the checker.
pub(super) fn all_lines(ward: &Ward, person: usize) -> Vec<(Vec<Choice>, i64)> {
    let alone = Ward { people: vec![ward.people[person].clone()], covers: Vec::new(), ..ward.clone() };
    let lines = combinations(&vec![(0..ward.shifts.len() as Choice).collect(); ward.days.len()]);
    lines.into_iter().filter_map(|line| Some((line.clone(), checked_cost(&alone, vec![line])?))).collect()
}

/// Makes wards with every kind of rule, hard and priced.
pub(super) struct Generator(pub ChaCha8Rng);

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    fn limits(&mut self, most: u32) -> Limits {
        let (first, second) = (self.0.random_range(0..=most), self.0.random_range(0..=most));
        let (min, max) = (first.min(second), first.max(second));
        *[Limits::at_least(min), Limits::at_most(max), Limits { min, max }].choose(&mut self.0).unwrap()
    }

    fn price(&mut self) -> Option<u32> {
        self.0.random_bool(0.6).then(|| self.0.random_range(0..9))
    }

    fn rule(&mut self, ward: &Ward, line: usize) -> Rule {
        let (days, all) = (ward.days.len(), ward.all_choices());
        let choices =
            *[WORK, REST, self.0.random_range(1..all), self.0.random_range(1..all)].choose(&mut self.0).unwrap();
        let some: Vec<usize> = (ward.history..days).filter(|_| self.0.random_bool(0.9)).collect();
        let requirement = match self.0.random_range(0..9) {
            0 => Requirement::Cell { day: self.0.random_range(0..days), choices },
            1 | 2 => Requirement::Total {
                measure: Measure::Minutes,
                limits: self.limits(400 * some.len() as u32),
                days: some,
            },
            3 | 4 => Requirement::Total {
                measure: Measure::Days(choices),
                limits: self.limits(some.len() as u32 * 2 / 3),
                days: some,
            },
            5 => {
                let days = some.into_iter().filter(|day| ward.weekends.concat().contains(day)).collect();
                Requirement::Total { measure: Measure::Weekends, days, limits: self.limits(2) }
            }
            6 => Requirement::Run { choices, limits: self.limits(4) },
            7 => Requirement::Never((0..self.0.random_range(2..4)).map(|_| self.0.random_range(1..all)).collect()),
            _ => Requirement::WholeWeekends,
        };
        Rule { requirement, price: self.price(), line: Some(line) }
    }

    pub fn ward(&mut self, people: usize, days: usize, shifts: usize, rules: usize) -> Ward {
        let mut ward = Ward {
            days: (0..days).map(|day| format!("day {}", day + 1)).collect(),
            history: *[0, 0, 1, 2].choose(&mut self.0).unwrap(),
            // Short weeks give a short roster several weekends.
            weekends: weekends((self.0.random_range(0..3)..).take(days).map(|day| day % 3 > 0)),
            shifts: vec![Shift::rest()],
            leave: vec![Shift { code: "AL".into(), name: None, minutes: 445 }],
            ..Ward::default()
        };
        for shift in 0..shifts {
            let minutes = *[450, 450, 480, 600, 735].choose(&mut self.0).unwrap();
            ward.shifts.push(Shift { code: format!("S{shift}"), name: None, minutes });
        }
        for person in 0..people {
            let mut rules: Vec<Rule> = (0..rules).map(|line| self.rule(&ward, line + 1)).collect();
            let leave: Vec<Option<usize>> = (0..days).map(|_| self.0.random_bool(0.08).then_some(0)).collect();
            let rest = |day| Rule { requirement: Requirement::Cell { day, choices: REST }, price: None, line: None };
            rules.extend((0..days).filter(|&day| leave[day].is_some()).map(rest));
            ward.people.push(Person { name: format!("P{person}"), leave, rules });
        }
        ward.teams.push(Team { name: None, members: vec![true; people] });
        ward.teams.push(Team { name: Some("senior".into()), members: (0..people).map(|person| person > 0).collect() });
        for line in 0..2 * days {
            let (day, choices) = (self.0.random_range(0..days), self.0.random_range(1..=ward.all_choices()));
            let (team, limits) =
                (usize::from(self.0.random_bool(0.2)), self.limits(people as u32 - u32::from(people > 2)));
            ward.covers.push(Cover { day, choices, team, limits, price: self.price().or(self.price()), line });
        }
        ward
    }
}
