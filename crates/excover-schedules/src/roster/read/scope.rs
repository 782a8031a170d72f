//! What a rule's words pick from the sheet: its people, its days, and numbers from the people's own columns.

use excover::Cost;
use excover::format::Diagnostic;
use excover::format::table::{NumberColumn, Separator};
use excover::internal::suggest;

use super::days::{Calendar, DayName};
use super::layout::{CellError, Layout};
use super::toml::{Fields, Value};
use super::{Misread, folded};
use crate::roster::ward::{MAX_LIMIT, Team};
use crate::roster::words::listed;

/// A sheet whose layout and days are known.
pub struct Scope<'a> {
    pub rows: &'a [Vec<String>],
    pub layout: &'a Layout,
    pub calendar: &'a Calendar,
    pub separator: Separator,
    /// The first day that is not history.
    pub first_day: usize,
    /// The weekdays of a weekend, from 0 for Monday.
    pub weekend: Vec<usize>,
}

/// What a number counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Whole things.
    Whole,
    /// Hours, which are read as minutes.
    Hours,
    /// A share of full time, which is read in hundredths.
    Share,
}

impl Unit {
    /// Reads a number. `decimal` reads digits with a decimal mark.
    pub fn read(self, text: &str, decimal: &dyn Fn(&str) -> Option<Cost>) -> Result<u32, String> {
        let scaled = |text: &str, factor: i128| {
            let number = decimal(text)?;
            let (units, one) = (number.units(number.decimals())?, 10i128.checked_pow(number.decimals())?);
            (units >= 0 && (self != Self::Whole || one == 1))
                .then_some(units.checked_mul(factor)?.checked_add(one / 2)? / one)
        };
        let (number, expected) = match (self, text.split_once(':')) {
            (Self::Whole, _) => (scaled(text, 1), "a whole number"),
            (Self::Share, Some(_)) => {
                (Self::Hours.read(text, decimal).ok().map(|minutes| i128::from(minutes) * 100 / 60), "a number")
            }
            (Self::Share, None) => {
                (text.strip_suffix('%').map_or_else(|| scaled(text, 100), |percent| scaled(percent, 1)), "a number")
            }
            (Self::Hours, None) => (scaled(text.trim_end_matches('h'), 60), "hours, such as 7.5 or 7:30"),
            (Self::Hours, Some((hours, minutes))) => {
                let minutes = Some(minutes.strip_suffix(":00").unwrap_or(minutes)).filter(|minutes| minutes.len() == 2);
                let minutes = minutes.and_then(|minutes| minutes.parse::<u8>().ok()).filter(|&minutes| minutes < 60);
                (
                    hours
                        .parse::<u32>()
                        .ok()
                        .zip(minutes)
                        .map(|(hours, minutes)| i128::from(hours) * 60 + i128::from(minutes)),
                    "hours, such as 7.5 or 7:30",
                )
            }
        };
        match number {
            Some(number) if number <= i128::from(MAX_LIMIT) => Ok(number as u32),
            Some(_) => Err(format!("`{text}` is too large")),
            None => Err(format!("expected {expected}, not `{text}`")),
        }
    }

    /// Reads a number of the rules.
    pub fn of(self, value: &Value) -> Result<u32, Diagnostic> {
        self.read(&value.word()?, &|text| text.parse().ok()).map_err(|message| value.error(message))
    }
}

impl Scope<'_> {
    fn cells(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.layout.people.iter().map(move |&row| self.rows[row][column].as_str())
    }

    /// The column with this heading.
    fn column(&self, heading: &str) -> Result<usize, (String, String)> {
        let headings =
            || self.layout.other_columns(self.rows).map(|column| (column, self.layout.heading(self.rows, column)));
        let mut same = headings().filter(|(_, own)| folded(own) == folded(heading));
        match (same.next(), same.next()) {
            (Some((column, _)), None) => Ok(column),
            (Some(_), Some(_)) => Err((format!("the sheet has two columns `{heading}`"), "rename one".into())),
            (None, _) => {
                let known = || headings().map(|(_, heading)| heading).filter(|heading| !heading.is_empty());
                let help = suggest(heading, known())
                    .unwrap_or_else(|| format!("beside the days it has {}", listed(known(), "and")));
                Err((format!("the sheet has no column `{heading}`"), help))
            }
        }
    }

    /// Each person's number. The value is one number for all, or the heading of a column, whose empty cells give none.
    pub fn numbers(&self, value: &Value, unit: Unit) -> Result<Vec<Option<u32>>, Misread> {
        let word = value.word()?;
        let column = match (unit.of(value), self.column(&word)) {
            (Ok(number), _) => return Ok(vec![Some(number); self.layout.people.len()]),
            (_, Ok(column)) => column,
            (Err(error), _) if !word.starts_with(char::is_alphabetic) => return Err(error.into()),
            (_, Err((message, help))) => return Err(value.error(message).with_help(help).into()),
        };
        let mut reader = NumberColumn::new(self.separator, None);
        self.cells(column).for_each(|cell| reader.see(cell));
        let read = |(cell, &row): (&str, &usize)| {
            let number = (!cell.is_empty()).then(|| unit.read(cell, &|text| reader.read(text).ok()));
            number.transpose().map_err(|message| CellError::new(row, column, message).into())
        };
        self.cells(column).zip(&self.layout.people).map(read).collect()
    }

    /// The people whom a rule is for.
    pub fn team(&self, fields: &Fields) -> Result<Team, Diagnostic> {
        let Some(who) = fields.get("who") else {
            return Ok(Team { name: None, members: vec![true; self.layout.people.len()] });
        };
        if !who.is_table() {
            return self.team_in(who, &self.layout.other_columns(self.rows).collect::<Vec<_>>());
        }
        let (mut names, mut members) = (Vec::new(), vec![true; self.layout.people.len()]);
        for entry in who.entries()? {
            let column = self.column(entry.key).map_err(|(message, help)| entry.key_error(message).with_help(help))?;
            let team = self.team_in(&entry, &[column])?;
            members.iter_mut().zip(team.members).for_each(|(is_member, also)| *is_member &= also);
            names.push(format!("{} {}", entry.key, team.name.unwrap_or_default()));
        }
        if !members.contains(&true) {
            return Err(who.error("nobody in the sheet has all of these"));
        }
        Ok(Team { name: Some(names.join(", ")), members })
    }

    /// The people who have one of a value's words in one of these columns.
    fn team_in(&self, value: &Value, columns: &[usize]) -> Result<Team, Diagnostic> {
        let (mut names, mut members) = (Vec::new(), vec![false; self.layout.people.len()]);
        let parts = |column, cell: &str| -> Vec<String> {
            let parts = cell.split([',', ';', '/', '|', '+', '\n']).filter(|_| column != self.layout.name);
            parts.map(|part| part.trim_end_matches('.')).chain([cell]).map(folded).collect()
        };
        for element in value.list() {
            let word = element.word()?;
            let lower = folded(&word);
            let holders = |word: &str| -> Vec<(usize, Vec<bool>)> {
                let holders = |&column: &usize| {
                    (
                        column,
                        self.cells(column).map(|cell| parts(column, cell).iter().any(|part| part == word)).collect(),
                    )
                };
                columns.iter().map(holders).filter(|(_, holders): &(_, Vec<bool>)| holders.contains(&true)).collect()
            };
            let negated = lower.strip_prefix("not ").filter(|_| holders(&lower).is_empty());
            match &holders(negated.unwrap_or(&lower))[..] {
                [(_, holders)] => members
                    .iter_mut()
                    .zip(holders)
                    .for_each(|(is_member, &holds)| *is_member |= holds != negated.is_some()),
                [] => {
                    let known =
                        columns.iter().flat_map(|&column| self.cells(column).flat_map(move |cell| parts(column, cell)));
                    let help = suggest(&word, known)
                        .unwrap_or("write a name, or a word from one of the sheet's other columns".into());
                    return Err(element.error(format!("nobody in the sheet has `{word}`")).with_help(help));
                }
                [(first, _), (second, _), ..] => {
                    let [first, second] = [first, second].map(|&column| self.layout.heading(self.rows, column));
                    let help = format!("say which, as in who = {{ \"{first}\" = \"{word}\" }}");
                    return Err(element
                        .error(format!("`{word}` is in the columns `{first}` and `{second}`"))
                        .with_help(help));
                }
            }
            names.push(word);
        }
        if names.is_empty() {
            return Err(value.error("this list is empty"));
        }
        Ok(Team { name: Some(names.join(" or ")), members })
    }

    /// The days that a rule is for, ascending. They leave out the history.
    pub fn days(&self, fields: &Fields) -> Result<Vec<usize>, Diagnostic> {
        let days = fields.get("days").map(|value| self.named_days(value)).transpose()?;
        let except = fields.get("except").map(|value| self.named_days(value)).transpose()?.unwrap_or_default();
        let is_meant = |day: &usize| days.as_ref().is_none_or(|days| days.contains(day)) && !except.contains(day);
        Ok((self.first_day..self.calendar.len()).filter(is_meant).collect())
    }

    /// The days with one of these weekdays. `asker` is the value that needs to know.
    pub fn days_on(&self, weekdays: &[usize], asker: &Value) -> Result<Vec<usize>, Diagnostic> {
        let first = self.calendar.first_weekday().ok_or_else(|| {
            asker.error("the sheet's headings don't say which weekday each day is").with_help(START_HELP)
        })?;
        Ok((0..self.calendar.len()).filter(|day| weekdays.contains(&((first + day) % 7))).collect())
    }

    fn named_days(&self, value: &Value) -> Result<Vec<usize>, Diagnostic> {
        let mut days = Vec::new();
        for element in value.list() {
            let text = folded(&element.word()?);
            let has_weekdays_only = !text.contains(|character: char| character.is_ascii_digit());
            // A comma may be part of a date, as in `Monday, March 1`.
            let is_list = has_weekdays_only
                || DayName::parse(&text)
                    .is_none_or(|name| self.calendar.find(&name).is_none_or(|days| days.is_empty()));
            for part in text.split(|character| is_list && character == ',').map(str::trim) {
                days.extend(match (part, weekdays(part)) {
                    ("weekend" | "weekends", _) => self.days_on(&self.weekend, &element)?,
                    ("weekday" | "weekdays", _) => {
                        self.days_on(&(0..7).filter(|day| !self.weekend.contains(day)).collect::<Vec<_>>(), &element)?
                    }
                    (_, Some(weekdays)) => self.days_on(&weekdays, &element)?,
                    (_, None) => {
                        let (first, last) = part.split_once(" to ").or(part.split_once(" - ")).unwrap_or((part, part));
                        let (first, last) = (self.day(first, &element)?, self.day(last, &element)?);
                        if first > last {
                            return Err(element.error(format!("`{part}` ends before it starts")));
                        }
                        (first..=last).collect()
                    }
                });
            }
        }
        Ok(days)
    }

    /// The one day that a date names.
    fn day(&self, text: &str, value: &Value) -> Result<usize, Diagnostic> {
        const HELP: &str =
            "write days as in \"Sat\", \"Mon-Fri\", \"weekend\", \"2027-03-01\" or \"2027-03-01 to 2027-03-07\"";
        let name = DayName::parse(text).ok_or_else(|| value.error(format!("`{text}` is not a day")).with_help(HELP))?;
        let unclear = || value.error(format!("the sheet's headings don't show which day `{text}` is"));
        let days = self.calendar.find(&name).ok_or_else(|| {
            unclear().with_help(format!("write it as the sheet does, or else as in 2027-03-01 and {START_HELP}"))
        })?;
        match days[..] {
            [day] => Ok(day),
            [] => Err(value.error(format!("the sheet has no day `{text}`"))),
            _ => Err(unclear().with_help(HELP)),
        }
    }
}

const START_HELP: &str = "put the first date at the top of the rules, as in start = 2027-03-01";

/// The weekdays of `Sat` or of `Mon-Fri`, from 0 for Monday.
pub fn weekdays(text: &str) -> Option<Vec<usize>> {
    let (first, last) = text.split_once(" to ").or(text.split_once(['-', '–'])).unwrap_or((text, text));
    let (first, last) = (DayName::parse(first)?.weekday()?, DayName::parse(last)?.weekday()?);
    Some((0..=(last + 7 - first) % 7).map(|later| (first + later) % 7).collect())
}
