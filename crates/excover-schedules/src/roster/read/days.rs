//! Days as people type them: `2027-03-01`, `1/3/27`, `Mon 1 Mar`, `Monday`, `Day 1`.
//!
//! One heading may mean many dates. The days of a sheet follow each other, so a [`Calendar`] tries every first date and
//! every way to read the numbers, and keeps those that fit all headings. It knows whatever they agree on.

use excover_puzzles::MONTHS;
pub use excover_puzzles::WEEKDAYS;
use jiff::civil::Date;

/// A set of weekdays has bit 0 for Monday.
const ALL_WEEKDAYS: u8 = 0x7f;
/// The readings that a calendar keeps. Among so many, any two dates that the headings leave open differ.
const READINGS_KEPT: usize = 256;

/// What the name of a day says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DayName {
    weekdays: u8,
    month: Option<i8>,
    numbers: Vec<i16>,
}

impl DayName {
    /// Reads the name of a day, or returns `None` if the text is something else. A remark in brackets may follow it.
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_whole(text).or_else(|| Self::parse_whole(text.split_once(['(', '['])?.0))
    }

    fn parse_whole(text: &str) -> Option<Self> {
        // A date that a program wrote may have a time after it.
        let date =
            text.find(':').map_or(Some(text), |colon| text[..colon].rsplit_once([' ', 'T']).map(|(date, _)| date))?;
        let date = date.to_lowercase();
        let characters: Vec<char> = date.chars().collect();
        let kind = |character: &char| (character.is_ascii_digit(), character.is_alphanumeric());
        let mut name = Self { weekdays: ALL_WEEKDAYS, month: None, numbers: Vec::new() };
        let words =
            characters.chunk_by(|first, second| kind(first) == kind(second)).filter(|word| word[0].is_alphanumeric());
        let mut words = words.map(|word| word.iter().collect::<String>()).peekable();
        while let Some(word) = words.next() {
            let begins = |full: &&str| full.to_lowercase().starts_with(&word);
            if word.starts_with(|first: char| first.is_ascii_digit()) {
                name.numbers.push(word.parse().ok()?);
                words.next_if(|word| ["st", "nd", "rd", "th"].contains(&word.as_str()) && !date.contains(" th"));
            } else if ["week", "wk", "w"].contains(&word.as_str())
                && words.next_if(|word| word.parse::<u8>().is_ok() && words_follow(&date, word)).is_some()
            {
            } else if let Some(month) =
                MONTHS.iter().position(begins).filter(|_| word.len() >= 3 && name.month.is_none())
            {
                name.month = Some(month as i8 + 1);
            } else if WEEKDAYS.iter().any(begins) || word == "weds" {
                name.weekdays &= (0..7)
                    .filter(|&day| begins(&WEEKDAYS[day]) || word == "weds" && day == 2)
                    .map(|day| 1 << day)
                    .sum::<u8>();
            } else if !["day", "of"].contains(&word.as_str()) {
                return None;
            }
        }
        let is_day = match (name.month, &name.numbers[..]) {
            (None, []) => name.weekdays != ALL_WEEKDAYS,
            (None, &[number]) => number <= 999,
            (None, [_, _] | [_, _, _]) | (Some(_), [_, _]) => true,
            (Some(_), &[day]) => day <= 31,
            _ => false,
        };
        (is_day && name.weekdays != 0).then_some(name)
    }

    /// The weekday, from 0 for Monday, if that is all that it says.
    pub fn weekday(&self) -> Option<usize> {
        (self.is_only_weekday() && self.weekdays.is_power_of_two()).then(|| self.weekdays.trailing_zeros() as usize)
    }

    pub fn is_only_weekday(&self) -> bool {
        self.numbers.is_empty()
    }

    /// Whether it may name the day with this date, which is so many days after the first.
    fn fits(&self, date: Date, index: usize, style: Style) -> bool {
        let (year, month, day) = (date.year(), i16::from(date.month()), i16::from(date.day()));
        let is_year = |number| number == year || number == year % 100;
        let pair = if style.is_day_first { [day, month] } else { [month, day] };
        self.weekdays >> date.weekday().to_monday_zero_offset() & 1 == 1
            && self.month.is_none_or(|named| i16::from(named) == month)
            && match (self.month, &self.numbers[..]) {
                (_, []) => true,
                (Some(_), &[number]) => number == day,
                (Some(_), &[first, second]) => first == day && is_year(second) || [first, second] == [year, day],
                (_, &[number]) => match style.numbering {
                    Numbering::Dates => number == day,
                    Numbering::Days(first) => number == first + index as i16,
                    Numbering::Weeks(first) => number == first + index as i16 / 7 && self.weekdays != ALL_WEEKDAYS,
                },
                (_, &[first, second]) => [first, second] == pair,
                (_, &[first, second, third]) => {
                    [first, second] == pair && is_year(third) || [first, second, third] == [year, month, day]
                }
                _ => false,
            }
    }
}

/// Whether a name has letters after this number. They tell week 3 in `W3 Mon` from Wednesday in `W 3`.
fn words_follow(name: &str, number: &str) -> bool {
    let (before, after) = name.split_once(number).unwrap_or_default();
    after.contains(char::is_alphabetic) || before.chars().filter(|character| character.is_alphabetic()).count() > 1
}

/// What a lone number in a heading counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Numbering {
    /// The day of the month.
    Dates,
    /// The days of the roster, from this number on.
    Days(i16),
    /// Its weeks, from this number on.
    Weeks(i16),
}

/// A way to read the numbers of a heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Style {
    is_day_first: bool,
    numbering: Numbering,
}

impl Style {
    /// The styles that headings may have whose first is this one.
    fn all(first: &DayName) -> impl Iterator<Item = Self> + Clone {
        let number = first.numbers.first().copied().unwrap_or(0);
        let numberings = [Numbering::Dates, Numbering::Days(number), Numbering::Weeks(number)];
        let numberings =
            numberings.into_iter().take(if first.numbers.len() == 1 && first.month.is_none() { 3 } else { 1 });
        numberings.flat_map(|numbering| [true, false].map(|is_day_first| Self { is_day_first, numbering }))
    }
}

/// The days from this one on.
fn dates(first: Date) -> impl Iterator<Item = Date> {
    std::iter::successors(Some(first), |date| date.tomorrow().ok())
}

/// How many of the names fit the days from a first date on.
fn fitting(names: &[DayName], first: Date, style: Style) -> usize {
    names
        .iter()
        .zip(dates(first))
        .enumerate()
        .take_while(|&(index, (name, date))| name.fits(date, index, style))
        .count()
}

/// What the headings of a sheet say about its days.
#[derive(Clone, Debug)]
pub struct Calendar {
    names: Vec<DayName>,
    /// First dates and styles that fit all headings.
    readings: Vec<(Date, Style)>,
}

impl Calendar {
    /// The calendar of days with these names, which start on `start` if that is known. If no dates fit, returns the
    /// index of the first name that doesn't go with those before it.
    pub fn new(names: Vec<DayName>, start: Option<Date>) -> Result<Self, usize> {
        let year = names[0].numbers.iter().find(|&&number| (1000..9999).contains(&number));
        let (first_year, last_year) = year.map_or((2000, 2099), |&year| (year, year));
        let firsts = dates(start.unwrap_or(Date::constant(first_year, 1, 1)));
        let firsts = firsts.take_while(|&first| start.map_or(first.year() <= last_year, |start| first == start));
        let (mut readings, mut longest) = (Vec::new(), 0);
        for reading in firsts.flat_map(|first| Style::all(&names[0]).map(move |style| (first, style))) {
            let length = fitting(&names, reading.0, reading.1);
            longest = longest.max(length);
            if length == names.len() {
                readings.push(reading);
            }
            if readings.len() == READINGS_KEPT {
                break;
            }
        }
        if readings.is_empty() { Err(longest) } else { Ok(Self { names, readings }) }
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// What all readings say about a day, if they agree.
    fn agreed<T: PartialEq>(&self, day: usize, fact: impl Fn(Date, Style) -> T) -> Option<T> {
        let span = jiff::Span::new().days(day as i64);
        let mut facts = self.readings.iter().map(|&(first, style)| fact(first.saturating_add(span), style));
        let first = facts.next()?;
        facts.all(|other| other == first).then_some(first)
    }

    /// The weekday of the first day, from 0 for Monday, if it is known.
    pub fn first_weekday(&self) -> Option<usize> {
        self.agreed(0, |date, _| date.weekday().to_monday_zero_offset() as usize)
    }

    /// The days that a name stands for, or `None` if that depends on what the headings leave open.
    pub fn find(&self, name: &DayName) -> Option<Vec<usize>> {
        let same: Vec<usize> = (0..self.len()).filter(|&day| self.names[day] == *name).collect();
        if !same.is_empty() {
            return Some(same);
        }
        let has_year = name.numbers.len() + usize::from(name.month.is_some()) == 3;
        if has_year && self.agreed(0, |date, _| date).is_none() {
            return None;
        }
        let fits = (0..self.len()).map(|day| self.agreed(day, |date, style| name.fits(date, day, style)));
        Some(
            fits.collect::<Option<Vec<bool>>>()?
                .iter()
                .enumerate()
                .filter(|(_, fits)| **fits)
                .map(|(day, _)| day)
                .collect(),
        )
    }

    /// Whether another sheet's headings may name the same days.
    pub fn matches(&self, names: &[DayName]) -> bool {
        let fit = |&(first, _): &(Date, Style)| {
            Style::all(&names[0]).any(|style| fitting(names, first, style) == names.len())
        };
        names.len() == self.len() && self.readings.iter().any(fit)
    }

    fn weekday_name(&self, day: usize) -> Option<&'static str> {
        self.first_weekday().map(|first| WEEKDAYS[(first + day) % 7])
    }

    /// The day of the month, the heading's own number if the next day has another, or else the day's place from 1.
    fn number(&self, day: usize) -> i16 {
        let is_numbered = self.names.iter().all(|name| name.numbers.len() == 1)
            && self.names.windows(2).all(|pair| pair[0].numbers != pair[1].numbers);
        let own = self.names[day].numbers.first().filter(|_| is_numbered).copied();
        self.agreed(day, |date, _| date.day().into()).or(own).unwrap_or(day as i16 + 1)
    }

    /// A name for each day, as in `Mon 1 Mar`, `Mon 1` or `day 1`. No two are the same.
    pub fn day_names(&self) -> Vec<String> {
        let name = |day| {
            let month =
                self.agreed(day, |date, _| date.month()).map(|month| format!(" {}", &MONTHS[month as usize - 1][..3]));
            let weekday = self.weekday_name(day).map(|name| format!("{} ", &name[..3]));
            let weekday = weekday.unwrap_or(if month.is_some() { "" } else { "day " }.into());
            format!("{weekday}{}{}", self.number(day), month.unwrap_or_default())
        };
        let names: Vec<String> = (0..self.len()).map(name).collect();
        let distinct = |(day, name): (usize, &String)| match names[..day].contains(name) {
            true => format!("{name} of week {}", day / 7 + 1),
            false => name.clone(),
        };
        names.iter().enumerate().map(distinct).collect()
    }

    /// The two lines above a day's column in a chart: the weekday, if it is known, and a number.
    pub fn short_name(&self, day: usize) -> (String, String) {
        (self.weekday_name(day).map_or("", |name| &name[..2]).into(), self.number(day).to_string())
    }
}
