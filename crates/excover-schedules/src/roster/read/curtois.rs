//! The text format of Curtois and Qu's shift scheduling benchmark.
//!
//! Each section starts with a line such as `SECTION_STAFF`, and has lines of fields between commas. The first day is a
//! Monday, and days are numbered from 0.

use excover::format::{Diagnostic, Text};

use super::days::WEEKDAYS;
use crate::roster::ward::{
    Choices, Cover, Limits, MAX_DAYS, MAX_LIMIT, MAX_PEOPLE, MAX_PRICE, MAX_RUN, MAX_SHIFTS, Measure, OFF, Person,
    REST, Requirement, Rule, Shift, Team, WORK, Ward, weekends,
};

/// The sections, each with the fields of its lines.
const SECTIONS: [(&str, &str); 7] = [
    ("SECTION_HORIZON", "days"),
    ("SECTION_SHIFTS", "shift, minutes, shifts that can't follow"),
    (
        "SECTION_STAFF",
        "person, most shifts, most minutes, least minutes, longest run, shortest run, shortest rest, most weekends",
    ),
    ("SECTION_DAYS_OFF", "person, days"),
    ("SECTION_SHIFT_ON_REQUESTS", "person, day, shift, weight"),
    ("SECTION_SHIFT_OFF_REQUESTS", "person, day, shift, weight"),
    ("SECTION_COVER", "day, shift, people, weight for under, weight for over"),
];

/// A line of a section.
struct Record<'a> {
    number: usize,
    line: &'a str,
    fields: Vec<&'a str>,
    /// The names of the fields that it should have.
    layout: &'static str,
}

struct BenchmarkReader<'a> {
    text: Text<'a>,
    ward: Ward,
}

/// Reads a benchmark file.
pub fn read(bytes: &[u8]) -> Result<Ward, Diagnostic> {
    let text = Text::new(bytes);
    let [horizon, shifts, staff, days_off, wishes_for, wishes_against, cover] = sections(text)?;
    for (index, section) in [&horizon, &shifts, &staff].into_iter().enumerate() {
        if section.is_empty() {
            return Err(text.at_start(format!("{} is missing or empty", SECTIONS[index].0)));
        }
    }
    let mut reader = BenchmarkReader { text, ward: Ward { shifts: vec![Shift::rest()], ..Ward::default() } };
    reader.horizon(&horizon)?;
    let successions = reader.shifts(&shifts)?;
    staff.iter().try_for_each(|record| reader.person(record, &successions))?;
    days_off.iter().try_for_each(|record| reader.days_off(record))?;
    wishes_for.iter().try_for_each(|record| reader.wish(record, true))?;
    wishes_against.iter().try_for_each(|record| reader.wish(record, false))?;
    reader.ward.teams.push(Team { name: None, members: vec![true; staff.len()] });
    cover.iter().try_for_each(|record| reader.cover(record))?;
    reader.ward.check_size().map_err(Diagnostic::of_file)?;
    Ok(reader.ward)
}

fn sections(text: Text<'_>) -> Result<[Vec<Record<'_>>; 7], Diagnostic> {
    let (mut sections, mut current) = (<[Vec<Record>; 7]>::default(), None);
    let string = text.to_str()?;
    let line_end = if string.contains('\n') { '\n' } else { '\r' };
    for (index, line) in string.split(line_end).map(str::trim).enumerate() {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let section = SECTIONS.iter().position(|(name, _)| line.eq_ignore_ascii_case(name));
        match (section, current) {
            (Some(_), _) => current = section,
            (None, Some(section)) if !line.starts_with("SECTION_") => {
                let fields = line.split(',').map(str::trim).collect();
                sections[section].push(Record { number: index + 1, line, fields, layout: SECTIONS[section].1 });
            }
            (None, _) => {
                let names = SECTIONS.map(|(name, _)| name).join(", ");
                return Err(text
                    .at(line, "a section should start here")
                    .with_help(format!("the sections are {names}")));
            }
        }
    }
    Ok(sections)
}

impl<'a> BenchmarkReader<'a> {
    fn fields<const N: usize>(&self, record: &Record<'a>) -> Result<[&'a str; N], Diagnostic> {
        record.fields[..].try_into().map_err(|_| {
            let message = format!("this line has {} fields, and should have {N}", record.fields.len());
            self.text.at(record.line, message).with_help(format!("they are: {}", record.layout))
        })
    }

    fn number(&self, field: &str, most: u32) -> Result<u32, Diagnostic> {
        let number = field.parse::<i64>().ok().and_then(|number| u32::try_from(number).ok());
        let message = || format!("expected a whole number from 0 to {most}, not `{field}`");
        number.filter(|&number| number <= most).ok_or_else(|| self.text.at(field, message()))
    }

    fn day(&self, field: &str) -> Result<usize, Diagnostic> {
        Ok(self.number(field, self.ward.days.len() as u32 - 1)? as usize)
    }

    fn shift(&self, field: &str) -> Result<Choices, Diagnostic> {
        let index = self.ward.shifts[1..].iter().position(|shift| shift.code == field);
        index.map(|index| 2 << index).ok_or_else(|| self.text.at(field, format!("SECTION_SHIFTS has no `{field}`")))
    }

    fn rules_of(&mut self, field: &str) -> Result<&mut Vec<Rule>, Diagnostic> {
        let person = self.ward.people.iter_mut().find(|person| person.name == field);
        person
            .map(|person| &mut person.rules)
            .ok_or_else(|| self.text.at(field, format!("SECTION_STAFF has no `{field}`")))
    }

    /// Refuses a name that is empty or taken, and one too many.
    fn check_new<'n>(
        &self,
        name: &str,
        mut taken: impl ExactSizeIterator<Item = &'n String>,
        most: usize,
    ) -> Result<(), Diagnostic> {
        let message = if taken.len() >= most {
            format!("there may be at most {most} of these")
        } else if name.is_empty() {
            "the name is missing".into()
        } else if taken.any(|taken| taken == name) {
            format!("`{name}` is listed twice")
        } else {
            return Ok(());
        };
        Err(self.text.at(name, message))
    }

    fn horizon(&mut self, records: &[Record<'a>]) -> Result<(), Diagnostic> {
        if let Some(extra) = records.get(1) {
            return Err(self.text.at(extra.line, "SECTION_HORIZON has only one number"));
        }
        let [field] = self.fields(&records[0])?;
        let days = self.number(field, MAX_DAYS as u32)? as usize;
        if days == 0 {
            return Err(self.text.at(field, "a roster needs at least one day"));
        }
        self.ward.days = (0..days).map(|day| format!("{} {day}", &WEEKDAYS[day % 7][..3])).collect();
        self.ward.weekends = weekends((0..days).map(|day| day % 7 >= 5));
        Ok(())
    }

    /// Reads the shifts, and returns the rules on which may follow which.
    fn shifts(&mut self, records: &[Record<'a>]) -> Result<Vec<Rule>, Diagnostic> {
        for record in records {
            let [code, minutes, _] = self.fields(record)?;
            self.check_new(code, self.ward.shifts[1..].iter().map(|shift| &shift.code), MAX_SHIFTS)?;
            if code == OFF {
                return Err(self.text.at(code, format!("`{OFF}` stands for a day of rest, and can't be a shift")));
            }
            self.ward.shifts.push(Shift { code: code.into(), name: None, minutes: self.number(minutes, 48 * 60)? });
        }
        let mut rules = Vec::new();
        for record in records {
            let [code, _, followers] = self.fields(record)?;
            let mut banned = 0;
            for follower in parts(followers) {
                banned |= self.shift(follower)?;
            }
            if banned != 0 {
                rules.push(hard(Requirement::Never(vec![self.shift(code)?, banned]), record));
            }
        }
        Ok(rules)
    }

    fn person(&mut self, record: &Record<'a>, successions: &[Rule]) -> Result<(), Diagnostic> {
        let [name, most_shifts, most_minutes, least_minutes, longest, shortest, shortest_rest, most_weekends] =
            self.fields(record)?;
        self.check_new(name, self.ward.people.iter().map(|person| &person.name), MAX_PEOPLE)?;
        let days = self.ward.days.len();
        let total = |measure, limits| Requirement::Total { measure, days: (0..days).collect(), limits };
        let mut requirements = Vec::new();
        for part in parts(most_shifts) {
            let (shift, most) =
                part.split_once('=').ok_or_else(|| self.text.at(part, "expected a limit such as `E=14`"))?;
            let limits = Limits::at_most(self.number(most.trim(), MAX_LIMIT)?);
            requirements.push(total(Measure::Days(self.shift(shift.trim())?), limits));
        }
        let longest = match self.number(longest, MAX_LIMIT)? {
            unlimited if unlimited as usize >= days => u32::MAX,
            _ => self.number(longest, MAX_RUN)?,
        };
        let weekend_days = self.ward.weekends.concat();
        requirements.extend([
            total(Measure::Minutes, Limits::at_most(self.number(most_minutes, MAX_LIMIT)?)),
            total(Measure::Minutes, Limits::at_least(self.number(least_minutes, MAX_LIMIT)?)),
            Requirement::Run { choices: WORK, limits: Limits::at_most(longest) },
            Requirement::Run { choices: WORK, limits: Limits::at_least(self.number(shortest, MAX_RUN)?) },
            Requirement::Run { choices: REST, limits: Limits::at_least(self.number(shortest_rest, MAX_RUN)?) },
            Requirement::Total {
                measure: Measure::Weekends,
                days: weekend_days,
                limits: Limits::at_most(self.number(most_weekends, MAX_LIMIT)?),
            },
        ]);
        let rules = successions
            .iter()
            .cloned()
            .chain(requirements.into_iter().map(|requirement| hard(requirement, record)))
            .collect();
        self.ward.people.push(Person { name: name.into(), leave: vec![None; days], rules });
        Ok(())
    }

    fn days_off(&mut self, record: &Record<'a>) -> Result<(), Diagnostic> {
        for field in record.fields[1..].iter().filter(|field| !field.is_empty()) {
            let rule = hard(Requirement::Cell { day: self.day(field)?, choices: REST }, record);
            self.rules_of(record.fields[0])?.push(rule);
        }
        Ok(())
    }

    fn wish(&mut self, record: &Record<'a>, is_for: bool) -> Result<(), Diagnostic> {
        let [name, day, shift, weight] = self.fields(record)?;
        let (day, shift, price) = (self.day(day)?, self.shift(shift)?, self.number(weight, MAX_PRICE)?);
        let requirement = Requirement::Cell { day, choices: if is_for { shift } else { !shift } };
        self.rules_of(name)?.push(Rule { price: Some(price), ..hard(requirement, record) });
        Ok(())
    }

    fn cover(&mut self, record: &Record<'a>) -> Result<(), Diagnostic> {
        let [day, shift, people, under, over] = self.fields(record)?;
        let (day, choices, people) = (self.day(day)?, self.shift(shift)?, self.number(people, MAX_PEOPLE as u32)?);
        for (limits, price) in [(Limits::at_least(people), under), (Limits::at_most(people), over)] {
            let price = Some(self.number(price, MAX_PRICE)?);
            self.ward.covers.push(Cover { day, choices, team: 0, limits, price, line: record.number });
        }
        Ok(())
    }
}

fn hard(requirement: Requirement, record: &Record) -> Rule {
    Rule { requirement, price: None, line: Some(record.number) }
}

/// The parts of a field, which stand between bars.
fn parts(field: &str) -> impl Iterator<Item = &str> {
    field.split('|').map(str::trim).filter(|part| !part.is_empty())
}
