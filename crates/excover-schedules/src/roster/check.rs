//! The checker. It reads each rule as it is stated, and shares no code with the pricer or the exact cover model.

use excover::Cost;

use super::read::same_name;
use super::ward::{Choice, Limits, Measure, Person, Requirement, Rule, Ward, has};
use super::{Filled, Line};
use crate::Audit;
use crate::wording::counted;

/// Checks and prices a filled sheet, which may hold anything.
pub(super) fn audit(ward: &Ward, filled: &Filled) -> Audit {
    let lines = match choices(ward, filled) {
        Ok(lines) => lines,
        Err(faults) => return Audit { faults, ..Audit::default() },
    };
    let (mut audit, mut cost) = (Audit::default(), 0);
    let mut record = |text: String, units: u32, price: Option<u32>| match price {
        None => audit.faults.push(text),
        Some(0) => {}
        Some(price) => {
            let charge = i64::from(units) * i64::from(price);
            cost += charge;
            audit.charges.push((text, charge.into()));
        }
    };
    for cover in &ward.covers {
        let members = lines.iter().zip(&ward.teams[cover.team].members);
        let present =
            members.filter(|&(line, &is_member)| is_member && has(cover.choices, line[cover.day])).count() as u32;
        let units = distance(present, cover.limits);
        if units > 0 {
            let text = format!(
                "{} has {}, against {}",
                ward.days[cover.day],
                counted(present, "person"),
                ward.cover_text(cover)
            );
            record(text, units, cover.price);
        }
    }
    for (person, line) in ward.people.iter().zip(&lines) {
        for rule in &person.rules {
            for (what, units) in breaches(ward, person, line, rule) {
                record(
                    format!("{} has {what}, against {}", person.name, ward.rule_text(person, rule)),
                    units,
                    rule.price,
                );
            }
        }
    }
    Audit { cost: Cost::from(cost), ..audit }
}

/// Each person's choices, in the ward's order, or else what keeps the sheet from being a roster of this ward.
pub(super) fn choices(ward: &Ward, filled: &Filled) -> Result<Vec<Vec<Choice>>, Vec<String>> {
    let (mut lines, mut faults) = (vec![None; ward.people.len()], Vec::new());
    for line in &filled.roster {
        let exact = ward.people.iter().position(|person| person.name == line.name);
        match exact.or_else(|| ward.people.iter().position(|person| same_name(&person.name, &line.name))) {
            None => faults.push(format!("`{}` is not one of the ward's people", line.name)),
            Some(person) if lines[person].is_some() => faults.push(format!("{} has two lines", line.name)),
            Some(person) => lines[person] = Some(line_choices(ward, &ward.people[person], line, &mut faults)),
        }
    }
    let missing = ward.people.iter().zip(&lines).filter(|(_, line)| line.is_none());
    faults.extend(missing.map(|(person, _)| format!("{} has no line", person.name)));
    if faults.is_empty() { Ok(lines.into_iter().flatten().collect()) } else { Err(faults) }
}

fn line_choices(ward: &Ward, person: &Person, line: &Line, faults: &mut Vec<String>) -> Vec<Choice> {
    if line.shifts.len() != ward.days.len() {
        faults.push(format!("{} has {} days, and the roster has {}", person.name, line.shifts.len(), ward.days.len()));
        return Vec::new();
    }
    let choice = |(day, code): (usize, &String)| {
        let exact = ward.shifts.iter().position(|shift| shift.code == *code);
        let shift = exact.or_else(|| ward.shifts.iter().position(|shift| shift.is_called(code)));
        if shift.is_none() && !code.is_empty() && !ward.shift(person, day, 0).is_called(code) {
            let is_leave = ward.leave.iter().any(|leave| leave.is_called(code));
            let why = if is_leave { "leave that the ward's sheet doesn't give" } else { "not a shift" };
            faults.push(format!("{} has `{code}` on {}, which is {why}", person.name, ward.days[day]));
        }
        shift.unwrap_or(0) as Choice
    };
    line.shifts.iter().enumerate().map(choice).collect()
}

/// How far a number is outside some limits.
fn distance(number: u32, limits: Limits) -> u32 {
    if number < limits.min { limits.min - number } else { number.saturating_sub(limits.max) }
}

/// Each place where a line breaks a rule: what the line has there, and how many times the price that costs.
fn breaches(ward: &Ward, person: &Person, line: &[Choice], rule: &Rule) -> Vec<(String, u32)> {
    let code = |day: usize| ward.shift(person, day, line[day]).code.as_str();
    let stretch = |start: usize, length: usize| ward.days_text(&(start..start + length).collect::<Vec<_>>());
    let mut found = Vec::new();
    match rule.requirement {
        Requirement::Cell { day, choices } => {
            if !has(choices, line[day]) {
                found.push((if line[day] == 0 { "the day off".into() } else { code(day).into() }, 1));
            }
        }
        Requirement::Total { measure, ref days, limits } => {
            let total = total(ward, person, line, measure, days);
            let units = distance(total, limits);
            if units > 0 {
                let units = if measure == Measure::Minutes { units.div_ceil(60) } else { units };
                found.push((ward.amount_text(measure, total), units));
            }
        }
        Requirement::Run { choices, limits } => {
            let mut start = 0;
            for run in line.chunk_by(|&first, &second| has(choices, first) == has(choices, second)) {
                let (length, end) = (run.len() as u32, start + run.len());
                let too_many = length.saturating_sub(limits.max).min(end.saturating_sub(ward.history) as u32);
                let is_closed = start > 0 && end < line.len() && end >= ward.history;
                let too_few = if is_closed { limits.min.saturating_sub(length) } else { 0 };
                if has(choices, run[0]) && too_many + too_few > 0 {
                    let amount = ward.amount_text(Measure::Days(choices), length);
                    found.push((format!("{amount} on {}", stretch(start, run.len())), too_many + too_few));
                }
                start = end;
            }
        }
        Requirement::Never(ref steps) => {
            for (start, days) in line.windows(steps.len()).enumerate() {
                let end = start + steps.len();
                if end > ward.history && steps.iter().zip(days).all(|(&step, &choice)| has(step, choice)) {
                    let codes: Vec<&str> = (start..end).map(code).collect();
                    found.push((format!("{} on {}", codes.join(" then "), stretch(start, steps.len())), 1));
                }
            }
        }
        Requirement::WholeWeekends => {
            for weekend in &ward.weekends {
                if let [first, second] = weekend[..]
                    && second >= ward.history
                    && (line[first] == 0) != (line[second] == 0)
                {
                    found.push((format!("a shift on only one of {}", stretch(first, 2)), 1));
                }
            }
        }
    }
    found
}

/// A measure of a person's line on some days.
pub(super) fn total(ward: &Ward, person: &Person, line: &[Choice], measure: Measure, days: &[usize]) -> u32 {
    match measure {
        Measure::Minutes => days.iter().map(|&day| ward.shift(person, day, line[day]).minutes).sum(),
        Measure::Days(choices) => days.iter().filter(|&&day| has(choices, line[day])).count() as u32,
        Measure::Weekends => {
            let is_worked = |weekend: &&Vec<usize>| weekend.iter().any(|day| line[*day] != 0 && days.contains(day));
            ward.weekends.iter().filter(is_worked).count() as u32
        }
    }
}
