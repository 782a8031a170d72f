//! The dates of calendar puzzles.

use std::fmt;
use std::str::FromStr;

use crate::Invalid;

/// One of the 366 days of the year, perhaps with its year. It parses from `MM-DD` and `YYYY-MM-DD`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Date {
    year: Option<u16>,
    pub(super) month: u8,
    pub(super) day: u8,
}

impl Date {
    /// The date, if there is such a day. Both count from 1.
    pub fn new(month: u8, day: u8) -> Option<Self> {
        let days = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31].get(usize::from(month).checked_sub(1)?)?;
        (1..=*days).contains(&day).then_some(Self { year: None, month, day })
    }

    /// The same day in this year, which a calendar with weekdays needs.
    pub fn in_year(self, year: u16) -> Self {
        Self { year: Some(year), ..self }
    }

    /// The day of the week in the Gregorian calendar, from 0 for Monday.
    pub(super) fn weekday(self) -> Result<usize, String> {
        let Some(year) = self.year.map(usize::from) else {
            return Err(format!("this calendar has weekdays, so give the year too, as in 2032-{self}"));
        };
        let is_leap_year = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        if (self.month, self.day) == (2, 29) && !is_leap_year {
            return Err(format!("{year} has no 29 February, so that day has no weekday"));
        }
        // Years start in March here, so that a leap day is the last. 400 years are a whole number of weeks.
        let (year, month) = (year + 400 - usize::from(self.month < 3), (usize::from(self.month) + 9) % 12);
        let days = 365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + usize::from(self.day);
        Ok((days + 1) % 7)
    }
}

/// Writes the date as `MM-DD`, after its year if it has one.
impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(year) = self.year {
            write!(f, "{year:04}-")?;
        }
        write!(f, "{:02}-{:02}", self.month, self.day)
    }
}

/// The first of January.
impl Default for Date {
    fn default() -> Self {
        Self { year: None, month: 1, day: 1 }
    }
}

impl FromStr for Date {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let day_of = |month: &str, day: &str| Self::new(month.parse().ok()?, day.parse().ok()?);
        let date = match text.trim().split('-').collect::<Vec<_>>()[..] {
            [month, day] => day_of(month, day),
            [year, month, day] if year.len() == 4 => {
                day_of(month, day).zip(year.parse().ok()).map(|(date, year)| date.in_year(year))
            }
            _ => None,
        };
        let advice = "give a day of the year as MM-DD or YYYY-MM-DD, such as 10-06 for the 6th of October";
        date.ok_or_else(|| Invalid(advice.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weekdays_follow_each_other_through_four_centuries() {
        // 1 January 1900 was a Monday.
        let mut expected = 0;
        for (year, month) in (1900..2300).flat_map(|year| (1..=12).map(move |month| (year, month))) {
            for weekday in (1..=31).filter_map(|day| Date::new(month, day)?.in_year(year).weekday().ok()) {
                assert_eq!(weekday, expected % 7, "{year}-{month}");
                expected += 1;
            }
        }
        assert_eq!(expected, 146_097);
    }
}
