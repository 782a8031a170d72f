//! Reading a roster: a sheet with its rules, the same as plain data, or a file of the public benchmark.

mod cells;
mod curtois;
mod days;
mod layout;
mod rules;
mod scope;
mod skipped;
mod toml;

use excover::format::table::{Row, Separator, Sheet, column_letters, without_apostrophe};
use excover::format::{Diagnostic, Text};
use excover_puzzles::as_seen;
use jiff::civil::Date;
use rustc_hash::FxHashSet;
use serde::Deserialize;

pub(super) use self::days::Calendar;
use self::days::DayName;
use self::layout::CellError;
pub(super) use self::layout::Layout;
use self::scope::{Scope, Unit, weekdays};
pub(super) use self::skipped::may_be_a_name;
use self::toml::{Fields, Value};
use super::ward::{MAX_PRICE, MAX_SHIFTS, Person, REST, Requirement, Rule, Shift, Ward, weekends};
use super::{Filled, Line, Roster};
use crate::Invalid;

/// The size of the largest text of rules.
pub const MAX_RULES_BYTES: u64 = 1 << 20;
/// The most cells of a sheet. The most people on the most days take fewer than half.
const MAX_CELLS: usize = 2_000_000;
/// The longest shift or day of leave.
const MAX_SHIFT_MINUTES: u32 = 48 * 60;
/// The code of leave that needs no entry in the rules.
const LEAVE: &str = "leave";

/// Why a roster can't be read, and which of its two files is at fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    /// The sheet of people by days.
    #[error("in the sheet, {0}")]
    Sheet(Diagnostic),
    /// The rules.
    #[error("in the rules, {0}")]
    Rules(Diagnostic),
}

/// A sheet and its rules as plain data.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Data {
    /// The rows of the sheet, headings included. A cell is a string, a number or null.
    pub sheet: Vec<Vec<serde_json::Value>>,
    /// The rules, as a TOML text or as an object with the same keys.
    pub rules: serde_json::Value,
}

/// A mistake in either file, before the sheet's rows are turned into lines.
enum Misread {
    Sheet(CellError),
    Rules(Diagnostic),
}

impl From<CellError> for Misread {
    fn from(fault: CellError) -> Self {
        Self::Sheet(fault)
    }
}

impl From<Diagnostic> for Misread {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Rules(diagnostic)
    }
}

impl Misread {
    /// `at` makes the diagnostic for a row and a column of the sheet.
    fn placed(self, at: impl Fn(usize, usize, String) -> Diagnostic) -> ReadError {
        match self {
            Self::Sheet(fault) => {
                ReadError::Sheet(Diagnostic { help: fault.help, ..at(fault.row, fault.column, fault.message) })
            }
            Self::Rules(diagnostic) => ReadError::Rules(diagnostic),
        }
    }
}

/// A name as it is compared: in lower case, with single spaces, and with look-alike characters as one.
fn folded(name: &str) -> String {
    as_seen(name).to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether two names differ at most in letter case, spacing and look-alike characters.
pub(super) fn same_name(first: &str, second: &str) -> bool {
    let is_plain = |name: &str| name.bytes().all(|byte| byte.is_ascii_graphic());
    if is_plain(first) && is_plain(second) {
        first.eq_ignore_ascii_case(second)
    } else {
        folded(first) == folded(second)
    }
}

/// The rows with their cells trimmed, and all as long as the last column that is in use.
fn squared<'a, R: Iterator<Item = &'a str>>(rows: impl Iterator<Item = R> + Clone) -> Result<Vec<Vec<String>>, String> {
    let used =
        |row: R| row.enumerate().filter(|(_, cell)| !cell.trim().is_empty()).last().map_or(0, |(last, _)| last + 1);
    let width = rows.clone().map(used).max().unwrap_or(0);
    if rows.clone().count().saturating_mul(width) > MAX_CELLS {
        return Err(format!("a roster's sheet may have at most {MAX_CELLS} cells"));
    }
    let cells = |row: R| row.chain(std::iter::repeat("")).take(width).map(|cell| cell.trim().into()).collect();
    Ok(rows.map(cells).collect())
}

/// The place of a cell as a spreadsheet shows it, before a message.
fn in_cell(row: usize, column: usize, message: &str) -> String {
    format!("cell {}{}: {message}", column_letters(column), row + 1)
}

impl Roster {
    /// Reads a sheet of people by days, and the TOML text of its rules.
    pub fn new(sheet: &Sheet, rules: &[u8]) -> Result<Self, ReadError> {
        let table = sheet.table().map_err(ReadError::Sheet)?;
        let source: Vec<Row> = table.rows().take(MAX_CELLS + 1).collect::<Result<_, _>>().map_err(ReadError::Sheet)?;
        let of_file = |message| ReadError::Sheet(Diagnostic::of_file(message));
        if source.is_empty() {
            return Err(of_file("the sheet is empty".into()));
        }
        let rows = squared(source.iter().map(|row| row.cells().map(without_apostrophe))).map_err(of_file)?;
        Self::of_rows(rows, table.separator, rules).map_err(|mistake| {
            // A spreadsheet's own error says more than that the cell is no shift or number.
            if let Misread::Sheet(fault) = &mistake
                && let Err(error) = table.value(&source[fault.row], fault.column)
            {
                return ReadError::Sheet(error);
            }
            mistake.placed(|row, column, message| table.at(&source[row], column, message))
        })
    }

    /// Reads a sheet and its rules from plain data.
    pub fn from_data(data: &Data) -> Result<Self, ReadError> {
        let text = |cell: &serde_json::Value| match cell {
            serde_json::Value::Null => String::new(),
            serde_json::Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        let cells: Vec<Vec<String>> = data.sheet.iter().map(|row| row.iter().map(text).collect()).collect();
        let rows = squared(cells.iter().map(|row| row.iter().map(String::as_str)))
            .map_err(|message| ReadError::Sheet(Diagnostic::of_file(message)))?;
        let rules = match &data.rules {
            serde_json::Value::String(rules) => rules.clone(),
            rules => ::toml::to_string(rules).map_err(|error| {
                ReadError::Rules(Diagnostic::of_file(format!("these are not a table of rules: {error}")))
            })?,
        };
        let at = |row, column, message: String| Diagnostic::of_file(in_cell(row, column, &message));
        Self::of_rows(rows, Separator::COMMA, rules.as_bytes()).map_err(|mistake| mistake.placed(at))
    }

    /// Reads a file of Curtois and Qu's shift scheduling benchmark.
    pub fn from_curtois(file: &[u8]) -> Result<Self, Diagnostic> {
        Ok(Self::of_ward(curtois::read(file)?))
    }

    /// The roster of a ward whose days are named as in `Mon 0`, on a sheet that has only names and days.
    pub(super) fn of_ward(ward: Ward) -> Self {
        let (days, people) = (ward.days.len(), ward.people.len());
        let mut rows = vec![[vec!["Name".into()], ward.days.clone()].concat()];
        rows.extend(ward.people.iter().map(|person| [vec![person.name.clone()], vec![String::new(); days]].concat()));
        let layout = Layout { header: 0..1, name: 0, days: (1..=days).collect(), people: (1..=people).collect() };
        let names = ward.days.iter().map(|day| DayName::parse(day).expect("it names a day")).collect();
        Self { calendar: Calendar::new(names, None).expect("the days follow each other"), ward, rows, layout }
    }

    fn of_rows(rows: Vec<Vec<String>>, separator: Separator, rules: &[u8]) -> Result<Self, Misread> {
        if rules.len() as u64 > MAX_RULES_BYTES {
            return Err(Diagnostic::of_file(format!("the rules may have at most {MAX_RULES_BYTES} bytes")).into());
        }
        let text = Text::new(rules);
        let document = toml::parse(text)?;
        let keys = ["start", "history", "weekend", "wish_price", "shifts", "leave"].into_iter().chain(rules::kinds());
        let top = Value::root(text, &document).fields(&keys.collect::<Vec<_>>())?;
        let (layout, names) = Layout::find(&rows)?;
        let calendar = calendar(&rows, &layout, names, top.get("start"))?;
        let history =
            top.get("history").map(|history| history.whole(calendar.len() as u32 - 1)).transpose()?.unwrap_or(0)
                as usize;
        let scope = Scope {
            rows: &rows,
            layout: &layout,
            calendar: &calendar,
            separator,
            first_day: history,
            weekend: weekend(&top)?,
        };
        let weekend_days = scope.days_on(&scope.weekend, &top.table).unwrap_or_default();
        let weekends = weekends((0..calendar.len()).map(|day| weekend_days.contains(&day)));
        let mut ward = Ward { days: calendar.day_names(), history, weekends, ..Ward::default() };
        read_shifts(&mut ward, &top)?;
        let wish_price = top.get("wish_price").map(|price| price.whole(MAX_PRICE)).transpose()?.unwrap_or(1);
        skipped::check(&ward, &layout, &rows)?;
        read_people(&mut ward, &scope, wish_price)?;
        rules::read(&mut ward, &scope, &top)?;
        ward.check_size().map_err(Diagnostic::of_file)?;
        Ok(Self { ward, rows, layout, calendar })
    }

    /// Reads a sheet that is filled in.
    pub(super) fn read_filled(&self, rows: &[Vec<String>]) -> Result<Filled, Invalid> {
        let rows = squared(rows.iter().map(|row| row.iter().map(String::as_str))).map_err(Invalid)?;
        let (layout, names) =
            Layout::find(&rows).map_err(|fault| Invalid(in_cell(fault.row, fault.column, &fault.message)))?;
        if !self.calendar.matches(&names) {
            let [first, last] = [0, names.len() - 1].map(|day| layout.heading(&rows, layout.days[day]));
            let (own, days) = (self.ward.days_text(&(0..self.ward.days.len()).collect::<Vec<_>>()), names.len());
            return Err(Invalid(format!(
                "this sheet has {days} days, from `{first}` to `{last}`, and the roster is for {own}"
            )));
        }
        let line = |&row: &usize| {
            let shifts = layout.days.iter().map(|&column| rows[row][column].clone()).collect();
            Line { name: rows[row][layout.name].clone(), shifts }
        };
        Ok(Filled { days: self.ward.days.clone(), roster: layout.people.iter().map(line).collect() })
    }
}

fn calendar(
    rows: &[Vec<String>],
    layout: &Layout,
    names: Vec<DayName>,
    start: Option<&Value>,
) -> Result<Calendar, Misread> {
    let heading = |day: usize| layout.heading(rows, layout.days[day]);
    let calendar = Calendar::new(names.clone(), None).map_err(|day| {
        let Some(before) = day.checked_sub(1) else {
            return CellError::new(
                layout.header.start,
                layout.days[0],
                format!("there is no such day as `{}`", heading(0)),
            )
            .with_help("check the date, and that it falls on the weekday that is given");
        };
        let message = format!("`{}` is not the day after `{}`", heading(day), heading(before));
        match layout.days[before] + 1 {
            between if between < layout.days[day] => {
                let message = format!("{message}, and `{}` is not a day", layout.heading(rows, between));
                CellError::new(layout.header.start, between, message)
            }
            column => CellError::new(layout.header.start, column, message)
                .with_help("the sheet needs a column for every day, in order"),
        }
    })?;
    let Some(start) = start else { return Ok(calendar) };
    let date: Date = start.word()?.parse().map_err(|_| start.error("`start` is a date, as in 2027-03-01"))?;
    let misfit = |day| start.error(format!("the sheet's day `{}` doesn't go with this first day", heading(day))).into();
    Calendar::new(names, Some(date)).map_err(misfit)
}

/// The weekdays of a weekend.
fn weekend(top: &Fields) -> Result<Vec<usize>, Diagnostic> {
    let Some(value) = top.get("weekend") else { return Ok(vec![5, 6]) };
    let days = value.word().ok().and_then(|word| weekdays(&word)).filter(|days| days.len() <= 2);
    days.ok_or_else(|| {
        value
            .key_error("`weekend` is one day or two in a row, as in \"Fri-Sat\"")
            .with_help("rules on weekends stand under [[weekends]]")
    })
}

fn read_shifts(ward: &mut Ward, top: &Fields) -> Result<(), Diagnostic> {
    ward.shifts.push(Shift::rest());
    let shifts = top.require("shifts", "{ E = 7.5, L = 7.5, N = 10 }")?;
    for (table, is_leave) in [(Some(shifts), false), (top.get("leave"), true)] {
        for entry in table.map(Value::entries).transpose()?.unwrap_or_default() {
            let shift = read_shift(&entry)?;
            for word in [&shift.code].into_iter().chain(&shift.name) {
                let is_taken = ward.shifts.iter().chain(&ward.leave).any(|other| other.is_called(word));
                if is_taken
                    || word.is_empty()
                    || word.ends_with('?')
                    || cells::WORDS.iter().any(|(taken, _)| same_name(taken, word))
                {
                    return Err(entry
                        .key_error(format!("`{word}` already means something else in a cell"))
                        .with_help("choose another code or name"));
                }
            }
            let list = if is_leave { &mut ward.leave } else { &mut ward.shifts };
            if list.len() > MAX_SHIFTS {
                return Err(entry.key_error(format!("there may be at most {MAX_SHIFTS} of these")));
            }
            list.push(shift);
        }
    }
    if !ward.shifts.iter().chain(&ward.leave).any(|shift| shift.is_called(LEAVE)) {
        ward.leave.push(Shift { code: LEAVE.into(), name: None, minutes: 0 });
    }
    if ward.shifts.len() == 1 {
        Err(shifts.error("there are no shifts").with_help("give each a line such as E = 7.5"))
    } else {
        Ok(())
    }
}

fn read_shift(entry: &Value) -> Result<Shift, Diagnostic> {
    let fields = entry.is_table().then(|| entry.fields(&["hours", "name"])).transpose()?;
    let hours = fields.as_ref().map_or(Ok(entry), |fields| fields.require("hours", "7.5"))?;
    let name = fields.as_ref().and_then(|fields| fields.get("name")).map(Value::word).transpose()?;
    match Unit::Hours.of(hours)? {
        minutes if minutes <= MAX_SHIFT_MINUTES => Ok(Shift { code: entry.key.trim().into(), name, minutes }),
        _ => Err(hours.error(format!("a shift has at most {} hours", MAX_SHIFT_MINUTES / 60))),
    }
}

fn read_people(ward: &mut Ward, scope: &Scope, wish_price: u32) -> Result<(), CellError> {
    let (layout, mut names) = (scope.layout, FxHashSet::default());
    for &row in &layout.people {
        let name = &scope.rows[row][layout.name];
        if !names.insert(folded(name)) {
            return Err(CellError::new(row, layout.name, format!("`{name}` has a row already"))
                .with_help("give each person one row, and a name of their own"));
        }
        let mut person = Person { name: name.clone(), leave: vec![None; ward.days.len()], rules: Vec::new() };
        for (day, &column) in layout.days.iter().enumerate() {
            let text = &scope.rows[row][column];
            if text.is_empty() {
                if day < ward.history {
                    person.rules.push(Rule {
                        requirement: Requirement::Cell { day, choices: REST },
                        price: None,
                        line: None,
                    });
                }
                continue;
            }
            let (rule, leave) = cells::cell(ward, day, text, wish_price)
                .map_err(|(message, help)| CellError::new(row, column, message).with_help(help))?;
            person.rules.push(rule);
            person.leave[day] = leave;
        }
        ward.people.push(person);
    }
    Ok(())
}
