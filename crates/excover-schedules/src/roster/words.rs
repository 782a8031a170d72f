//! Rules, days and amounts in a ward manager's words.

use std::fmt::Display;

use excover::Cost;

use super::ward::{Choices, Cover, Limits, Measure, OFF, Person, REST, Requirement, Rule, Ward, members};
use crate::wording::{self, counted};

/// The most names or days that one sentence lists.
const MOST_LISTED: usize = 12;

pub(super) fn listed(words: impl IntoIterator<Item = impl Display>, and: &str) -> String {
    wording::listed(words, and, MOST_LISTED)
}

/// Minutes as hours, with at most two decimals.
pub(super) fn hours(minutes: impl Into<u64>) -> Cost {
    Cost::new((i128::from(minutes.into()) * 100 + 30) / 60, 2)
}

/// Limits as in `at least 2 days`. `amount` words a number with its unit, and `bare` without.
fn within(limits: Limits, bare: impl Fn(u32) -> String, amount: impl Fn(u32) -> String) -> String {
    match limits {
        Limits { min, max } if min == max && max > 0 => format!("exactly {}", amount(max)),
        Limits { min, max: u32::MAX } => format!("at least {}", amount(min)),
        Limits { min: 0, max } => format!("at most {}", amount(max)),
        Limits { min, max } => format!("{} to {}", bare(min), amount(max)),
    }
}

impl Ward {
    /// A set of choices, as in `E or L`, `work` or `off`.
    pub(super) fn choices_text(&self, choices: Choices) -> String {
        match choices & self.all_choices() {
            all if all == self.all_choices() => "anything".into(),
            work if work | REST == self.all_choices() && self.shifts.len() > 2 => "work".into(),
            choices => listed(members(choices).map(|choice| &self.shifts[usize::from(choice)].code), "or"),
        }
    }

    /// Some days, which are ascending, with each stretch of three or more as its first and last.
    pub(super) fn days_text(&self, days: &[usize]) -> String {
        let stretches = days.chunk_by(|first, second| first + 1 == *second).flat_map(|stretch| match *stretch {
            [first, _, .., last] => vec![format!("{} to {}", self.days[first], self.days[last])],
            _ => stretch.iter().map(|&day| self.days[day].clone()).collect(),
        });
        listed(stretches, "and")
    }

    /// An amount of a measure, as in `7.5 hours` or `3 N shifts`.
    pub(super) fn amount_text(&self, measure: Measure, amount: impl Into<u64>) -> String {
        let amount = amount.into();
        match measure {
            Measure::Minutes => format!("{} {}", hours(amount), if amount == 60 { "hour" } else { "hours" }),
            Measure::Weekends => counted(amount, "weekend"),
            Measure::Days(choices) => match self.choices_text(choices).as_str() {
                OFF => format!("{} off", counted(amount, "day")),
                "work" => counted(amount, "shift"),
                shifts => counted(amount, &format!("{shifts} shift")),
            },
        }
    }

    /// The days of a total, as in ` on Mon 1 to Sun 7`. It is empty if they are all that the measure can count.
    pub(super) fn span_text(&self, measure: Measure, days: &[usize]) -> String {
        let all = match measure {
            Measure::Weekends => self.weekends.iter().flatten().filter(|&&day| day >= self.history).count(),
            _ => self.days.len() - self.history,
        };
        if days.len() >= all { String::new() } else { format!(" on {}", self.days_text(days)) }
    }

    /// What a rule asks of a person, and where it is stated.
    pub(super) fn rule_text(&self, person: &Person, rule: &Rule) -> String {
        let requirement = match rule.requirement {
            Requirement::Cell { day, choices } => {
                let (allowed, banned) = (choices & self.all_choices(), !choices & self.all_choices());
                let what = match person.leave[day] {
                    Some(leave) if allowed == REST => self.leave[leave].code.clone(),
                    _ if banned.count_ones() < allowed.count_ones() && banned != REST => {
                        format!("no {}", self.choices_text(banned))
                    }
                    _ => self.choices_text(allowed),
                };
                format!("{what} on {}", self.days[day])
            }
            Requirement::Total { measure, ref days, limits } => {
                let bare =
                    |amount| if measure == Measure::Minutes { hours(amount).to_string() } else { format!("{amount}") };
                within(limits, bare, |amount| self.amount_text(measure, amount)) + &self.span_text(measure, days)
            }
            Requirement::Run { choices, limits } => {
                let amount = |days| self.amount_text(Measure::Days(choices), days);
                format!("{} in a row", within(limits, |days| days.to_string(), amount))
            }
            Requirement::Never(ref steps) => {
                let steps: Vec<String> = steps.iter().map(|&step| self.choices_text(step)).collect();
                format!("never {}", steps.join(" then "))
            }
            Requirement::WholeWeekends => "whole weekends".into(),
        };
        match rule.line {
            Some(line) => format!("{requirement} (line {line})"),
            None => format!("{requirement} (in the sheet)"),
        }
    }

    /// Who counts for a team's cover, as in ` (senior)`. It is empty for everybody.
    pub(super) fn team_text(&self, team: usize) -> String {
        self.teams[team].name.as_ref().map_or(String::new(), |name| format!(" ({name})"))
    }

    /// What a cover asks on its day, and where it is stated.
    pub(super) fn cover_text(&self, cover: &Cover) -> String {
        let people = within(cover.limits, |people| people.to_string(), |people| counted(people, "person"));
        format!("{people}{} {} (line {})", self.team_text(cover.team), self.duty_text(cover.choices), cover.line)
    }

    /// Where people with these choices are: `on E`, `at work` or `off`.
    pub(super) fn duty_text(&self, choices: Choices) -> String {
        match self.choices_text(choices).as_str() {
            OFF => OFF.into(),
            "work" => "at work".into(),
            shifts => format!("on {shifts}"),
        }
    }
}
