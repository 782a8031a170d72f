//! The tables of the rules' TOML that are rules: cover, hours, counts, runs, successions, weekends and fair shares.

use excover::format::Diagnostic;

use super::scope::{Scope, Unit};
use super::toml::{Fields, Value};
use super::{Misread, cells, folded};
use crate::roster::ward::{
    Choices, Cover, Limits, MAX_PEOPLE, MAX_PRICE, MAX_RUN, Measure, REST, Requirement, Rule, WORK, Ward, has, members,
};

/// The most rules, and the most days that all people's rules may name together. The latter take 160 MB.
const MAX_RULES: usize = 1000;
const MAX_RULE_DAYS: usize = 20_000_000;
/// The most days of a succession. Its graph may double with each.
const MAX_SUCCESSION: usize = 8;

type Read = fn(&mut RuleReader, &Fields) -> Result<(), Misread>;

/// Each kind of rule with its keys, beside `who` and `price`. Fair shares come last, since they depend on the others.
const KINDS: [(&str, &[&str], Read); 7] = [
    ("cover", &["min", "max", "exactly", "shift", "days", "except"], |reader, fields| reader.cover(fields)),
    ("hours", &["min", "max", "exactly", "target", "within", "per", "days", "except"], |reader, fields| {
        reader.total(fields, Measure::Minutes)
    }),
    ("count", &["shift", "min", "max", "exactly", "target", "within", "per", "days", "except"], |reader, fields| {
        reader.count(fields)
    }),
    ("run", &["of", "min", "max", "exactly"], |reader, fields| reader.run(fields)),
    ("succession", &["never"], |reader, fields| reader.succession(fields)),
    ("weekends", &["whole", "min", "max", "exactly"], |reader, fields| reader.weekends(fields)),
    ("fair", &["share", "by", "within", "days", "except"], |reader, fields| reader.fair(fields)),
];

/// The keys under which rules stand.
pub fn kinds() -> impl Iterator<Item = &'static str> {
    KINDS.iter().map(|(kind, ..)| *kind)
}

/// Adds the rules of a TOML text to a ward that has its people.
pub fn read(ward: &mut Ward, scope: &Scope, top: &Fields) -> Result<(), Misread> {
    let mut reader = RuleReader { ward, scope, members: Vec::new(), price: None, line: 0, size: 0 };
    let mut rules = 0;
    for (kind, keys, read) in KINDS {
        for table in top.get(kind).map(Value::list).unwrap_or_default() {
            let fields = table.fields(&[keys, &["who", "price"]].concat())?;
            reader.members = scope.team(&fields)?.members;
            reader.price = fields
                .get("price")
                .filter(|price| price.one_of(&["hard"]).is_err())
                .map(|price| price.whole(MAX_PRICE))
                .transpose()?;
            reader.line = table.line();
            read(&mut reader, &fields)?;
            rules += 1;
            if rules > MAX_RULES || reader.size > MAX_RULE_DAYS {
                let message = format!(
                    "the rules pass the limit of {MAX_RULES} rules, or of {MAX_RULE_DAYS} days over all people and rules"
                );
                return Err(table.error(message).into());
            }
        }
    }
    Ok(())
}

struct RuleReader<'a> {
    ward: &'a mut Ward,
    scope: &'a Scope<'a>,
    /// Of the rule at hand: whom it is for, its price and its line.
    members: Vec<bool>,
    price: Option<u32>,
    line: usize,
    /// The days that the rules so far name, over all people.
    size: usize,
}

fn choices(ward: &Ward, value: &Value) -> Result<Choices, Diagnostic> {
    let one = |element: &Value| {
        cells::choices(ward, &element.word()?).map_err(|(message, help)| element.error(message).with_help(help))
    };
    match value.list().iter().try_fold(0, |all, element| one(element).map(|choices| all | choices))? {
        0 => Err(value.error("this list is empty")),
        choices => Ok(choices),
    }
}

fn no_limit(fields: &Fields) -> Diagnostic {
    fields.table.error("this rule has no limit").with_help("give it `min`, `max` or `exactly`")
}

/// The limits that a key such as `min` sets with a number.
fn limits_of(key: &str, number: u32, within: u32) -> Limits {
    match key {
        "min" => Limits::at_least(number),
        "max" => Limits::at_most(number),
        _ => Limits { min: number.saturating_sub(within), max: number + within },
    }
}

fn limit_entries<'a, 'f>(fields: &'f Fields<'a>) -> impl Iterator<Item = &'f Value<'a>> {
    fields.entries.iter().filter(|entry| ["min", "max", "exactly", "target"].contains(&entry.key))
}

impl RuleReader<'_> {
    /// Gives each person whom the rule is for these requirements.
    fn add(&mut self, requirements: impl Fn(usize) -> Vec<Requirement>) {
        for (index, person) in self.ward.people.iter_mut().enumerate() {
            if !self.members[index] || self.size > MAX_RULE_DAYS {
                continue;
            }
            for requirement in requirements(index) {
                self.size += person.leave.len();
                person.rules.push(Rule { requirement, price: self.price, line: Some(self.line) });
            }
        }
    }

    /// Each person's limits.
    fn limits(&self, fields: &Fields, unit: Unit) -> Result<Vec<Limits>, Misread> {
        let people = self.ward.people.len();
        let within = match (fields.get("within"), fields.get("target")) {
            (Some(within), None) => return Err(within.key_error("`within` needs a `target`").into()),
            (Some(within), Some(_)) => self.scope.numbers(within, unit)?,
            (None, _) => vec![None; people],
        };
        let mut all = vec![Limits::ANY; people];
        for entry in limit_entries(fields) {
            for (person, number) in
                self.scope.numbers(entry, unit)?.into_iter().enumerate().filter(|&(person, _)| self.members[person])
            {
                let within = within[person].filter(|_| entry.key == "target").unwrap_or(0);
                all[person] =
                    all[person].and(number.map_or(Limits::ANY, |number| limits_of(entry.key, number, within)));
                if all[person].min > all[person].max {
                    return Err(entry
                        .error(format!("this rule's least is above its most for {}", self.ward.people[person].name))
                        .into());
                }
            }
        }
        if limit_entries(fields).next().is_none() { Err(no_limit(fields).into()) } else { Ok(all) }
    }

    fn cover(&mut self, fields: &Fields) -> Result<(), Misread> {
        let mut wanted: Vec<(Choices, Limits)> = Vec::new();
        let shift = fields.get("shift").map(|shift| choices(self.ward, shift)).transpose()?;
        for limit in limit_entries(fields) {
            if limit.is_table() && shift.is_some() {
                return Err(limit.error(format!("with `shift`, `{}` is one number", limit.key)).into());
            }
            for entry in if limit.is_table() { limit.entries()? } else { vec![limit.clone()] } {
                let choices = match limit.is_table() {
                    true => cells::choices(self.ward, entry.key)
                        .map_err(|(message, help)| entry.key_error(message).with_help(help))?,
                    false => shift.unwrap_or(WORK & self.ward.all_choices()),
                };
                let index = wanted.iter().position(|&(known, _)| known == choices).unwrap_or_else(|| {
                    wanted.push((choices, Limits::ANY));
                    wanted.len() - 1
                });
                let limits = &mut wanted[index].1;
                *limits = limits.and(limits_of(limit.key, entry.whole(MAX_PEOPLE as u32)?, 0));
                if limits.min > limits.max {
                    return Err(entry.error("this rule's least is above its most").into());
                }
            }
        }
        if wanted.is_empty() {
            return Err(no_limit(fields).into());
        }
        let team = self.scope.team(fields)?;
        let team = self.ward.teams.iter().position(|known| *known == team).unwrap_or_else(|| {
            self.ward.teams.push(team);
            self.ward.teams.len() - 1
        });
        for day in self.scope.days(fields)? {
            let cover = |&(choices, limits): &(Choices, Limits)| Cover {
                day,
                choices,
                team,
                limits,
                price: self.price,
                line: self.line,
            };
            self.ward.covers.extend(wanted.iter().map(cover));
            self.size += wanted.len() * self.members.len();
        }
        Ok(())
    }

    fn count(&mut self, fields: &Fields) -> Result<(), Misread> {
        let shift = fields.get("shift").map(|shift| choices(self.ward, shift)).transpose()?;
        self.total(fields, Measure::Days(shift.unwrap_or(WORK & self.ward.all_choices())))
    }

    fn total(&mut self, fields: &Fields, measure: Measure) -> Result<(), Misread> {
        let limits = self.limits(fields, if measure == Measure::Minutes { Unit::Hours } else { Unit::Whole })?;
        let (days, first, end) = (self.scope.days(fields)?, self.scope.first_day, self.ward.days.len());
        let per = fields.get("per").map(|per| per.one_of(&["roster", "week", "week on average"])).transpose()?;
        let spans: Vec<(Vec<usize>, bool)> = match per {
            Some(1) => {
                let week = |start| days.iter().copied().filter(|day| (start..start + 7).contains(day)).collect();
                (first..end).step_by(7).map(|start| (week(start), start + 7 <= end)).collect()
            }
            _ => vec![(days, true)],
        };
        self.add(|person| {
            let Limits { mut min, mut max } = limits[person];
            if per == Some(2) {
                let length = (end - first) as u32;
                min = min * length / 7;
                max = max.checked_mul(length).map_or(u32::MAX, |total| total.div_ceil(7));
            }
            let total = |(days, is_whole): &(Vec<usize>, bool)| {
                let limits = Limits { min: if *is_whole { min } else { 0 }, max };
                (limits != Limits::ANY && !days.is_empty()).then(|| Requirement::Total {
                    measure,
                    days: days.clone(),
                    limits,
                })
            };
            spans.iter().filter_map(total).collect()
        });
        Ok(())
    }

    fn run(&mut self, fields: &Fields) -> Result<(), Misread> {
        let choices = choices(self.ward, fields.require("of", "\"work\"")?)?;
        let (limits, days) = (self.limits(fields, Unit::Whole)?, self.ward.days.len() as u32);
        if limits.iter().any(|limits| limits.min > MAX_RUN || (MAX_RUN + 1..days).contains(&limits.max)) {
            return Err(fields.table.error(format!("the limits of a run are at most {MAX_RUN} days")).into());
        }
        self.add(|person| {
            Vec::from_iter(
                (limits[person] != Limits::ANY).then_some(Requirement::Run { choices, limits: limits[person] }),
            )
        });
        Ok(())
    }

    fn succession(&mut self, fields: &Fields) -> Result<(), Misread> {
        for element in fields.require("never", "[\"L then E\"]")?.list() {
            let text = element.word()?.replace(" THEN ", " then ").replace(" Then ", " then ");
            let steps: Vec<&str> = text.split(" then ").map(|step| step.trim_end_matches(',')).collect();
            if !(2..=MAX_SUCCESSION).contains(&steps.len()) {
                let message = format!("a succession has 2 to {MAX_SUCCESSION} days, with `then` between them");
                return Err(element.error(message).with_help("write it as in \"L then E\"").into());
            }
            let step = |step| {
                cells::choices(self.ward, step).map_err(|(message, help)| element.error(message).with_help(help))
            };
            let steps: Vec<Choices> = steps.into_iter().map(step).collect::<Result<_, _>>()?;
            self.add(|_| vec![Requirement::Never(steps.clone())]);
        }
        Ok(())
    }

    /// The days of the weekends that a rule is for.
    fn weekend_days(&self, fields: &Fields) -> Result<Vec<usize>, Diagnostic> {
        let weekends = self.scope.days_on(&self.scope.weekend, &fields.table)?;
        Ok(self.scope.days(fields)?.into_iter().filter(|day| weekends.contains(day)).collect())
    }

    fn weekends(&mut self, fields: &Fields) -> Result<(), Misread> {
        let days = self.weekend_days(fields)?;
        let whole = fields.get("whole").map(Value::flag).transpose()?;
        if whole == Some(true) {
            self.add(|_| vec![Requirement::WholeWeekends]);
        }
        if whole.is_none() || limit_entries(fields).next().is_some() {
            let limits = self.limits(fields, Unit::Whole)?;
            let total = |limits| Requirement::Total { measure: Measure::Weekends, days: days.clone(), limits };
            self.add(|person| Vec::from_iter((limits[person] != Limits::ANY).then(|| total(limits[person]))));
        }
        Ok(())
    }

    /// Shares what the cover asks for among the people, by the days on which each may work it.
    fn fair(&mut self, fields: &Fields) -> Result<(), Misread> {
        let people = self.ward.people.len();
        let by = fields
            .get("by")
            .map(|by| self.scope.numbers(by, Unit::Share))
            .transpose()?
            .unwrap_or(vec![Some(1); people]);
        let within = fields.get("within").map(|within| within.whole(1000)).transpose()?.unwrap_or(0);
        for element in fields.require("share", "[\"N\", \"weekends\"]")?.list() {
            let (measure, choices, days) = match folded(&element.word()?).as_str() {
                "weekends" | "weekend" => (Measure::Weekends, WORK, self.weekend_days(fields)?),
                _ => choices(self.ward, &element)
                    .and_then(|choices| Ok((Measure::Days(choices), choices, self.scope.days(fields)?)))?,
            };
            let needs = |days: &[usize]| {
                days.iter().map(|&day| self.need(day, choices & !REST)).collect::<Vec<_>>().into_iter()
            };
            let needed: u64 = match measure {
                Measure::Weekends => {
                    days.chunk_by(|first, second| first + 1 == *second).filter_map(|days| needs(days).max()).sum()
                }
                _ => needs(&days).sum(),
            };
            if needed == 0 || has(choices, 0) {
                let help = "a fair share is a part of the shifts that the cover's `min` or `exactly` asks for";
                return Err(element.error("there is nothing of this to share").with_help(help).into());
            }
            let weight = |person: usize| {
                u64::from(by[person].unwrap_or(0))
                    * self.open_days(person, &days, choices)
                    * u64::from(self.members[person])
            };
            let weights: Vec<u64> = (0..people).map(weight).collect();
            let all: u64 = weights.iter().sum();
            self.add(|person| {
                let part = needed * weights[person];
                let limits = || Limits {
                    min: ((part / all) as u32).saturating_sub(within),
                    max: part.div_ceil(all) as u32 + within,
                };
                Vec::from_iter((part > 0).then(|| Requirement::Total { measure, days: days.clone(), limits: limits() }))
            });
        }
        Ok(())
    }

    /// How many people the cover asks for on some shifts of a day.
    fn need(&self, day: usize, choices: Choices) -> u64 {
        let covers: Vec<&Cover> = self.ward.covers.iter().filter(|cover| cover.day == day).collect();
        let most = |within: Choices| {
            covers
                .iter()
                .filter(|cover| cover.choices & !within == 0)
                .map(|cover| u64::from(cover.limits.min))
                .max()
                .unwrap_or(0)
        };
        members(choices & self.ward.all_choices()).map(|choice| most(1 << choice)).sum::<u64>().max(most(choices))
    }

    /// On how many of some days neither a person's cell nor a hard `max = 0` rules out all of these choices.
    fn open_days(&self, person: usize, days: &[usize], choices: Choices) -> u64 {
        let mut open = vec![choices & self.ward.all_choices(); self.ward.days.len()];
        for rule in self.ward.people[person].rules.iter().filter(|rule| rule.price.is_none()) {
            match rule.requirement {
                Requirement::Cell { day, choices } => open[day] &= choices,
                Requirement::Total { measure: own, ref days, limits: Limits { max: 0, .. } } => {
                    let banned = if let Measure::Days(banned) = own { banned } else { WORK };
                    days.iter().for_each(|&day| open[day] &= !banned);
                }
                _ => {}
            }
        }
        days.iter().filter(|&&day| open[day] != 0).count() as u64
    }
}
