//! How a workbook's numbers, dates and errors are spelt. [`Sheet`](crate::format::table::Sheet) has the rules.
//!
//! Numbers stay decimal throughout, so no digit changes on the way.

use crate::Cost;
use crate::format::table::{ERRORS, unambiguous};

const SECONDS_IN_A_DAY: i128 = 86_400;

/// What a cell's format shows its number as, as far as that changes what the number is taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NumberStyle {
    Plain,
    Percent,
    /// With zeros in front, up to this many digits, as in staff numbers.
    Padded(usize),
    /// A number of days: since the start of the calendar, since midnight, or as a length of time.
    Date,
    TimeOfDay,
    Duration,
}

/// The day that a workbook's dates are counted from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Epoch {
    #[default]
    Year1900,
    Year1904,
}

/// The number in `text`, as it is shown in this style. Text that is no number of at most 38 digits stays as it is.
pub(super) fn number(text: &str, style: NumberStyle, epoch: Epoch) -> String {
    let spelt = || {
        let number = to_15_digits(text.trim().parse().ok()?);
        let (units, decimals) = (number.units(number.decimals())?, number.decimals());
        let seconds = || rounded_quotient(units.checked_mul(SECONDS_IN_A_DAY)?, decimals);
        Some(match style {
            NumberStyle::Percent => format!("{}%", Cost::new(units.checked_mul(100)?, decimals)),
            NumberStyle::Padded(digits) if decimals == 0 && units >= 0 => format!("{units:0digits$}"),
            NumberStyle::Date => date(seconds()?, epoch)?,
            NumberStyle::TimeOfDay => time(seconds()? % SECONDS_IN_A_DAY),
            NumberStyle::Duration => time(seconds()?),
            NumberStyle::Plain | NumberStyle::Padded(_) => unambiguous(number.to_string()),
        })
    };
    spelt().unwrap_or_else(|| text.into())
}

/// The nearest integer to `units / 10^decimals`.
fn rounded_quotient(units: i128, decimals: u32) -> Option<i128> {
    let divisor = 10i128.checked_pow(decimals)?;
    Some(units.checked_add(units.signum() * (divisor / 2))? / divisor)
}

/// Spreadsheets show 15 digits, which hides the error in a sum such as 0.1 + 0.2. Digits before the point are all kept.
fn to_15_digits(number: Cost) -> Cost {
    let rounded = || {
        let units = number.units(number.decimals())?;
        let dropped = units.unsigned_abs().checked_ilog10()?.saturating_sub(14).min(number.decimals());
        Some(Cost::new(rounded_quotient(units, dropped)?, number.decimals() - dropped))
    };
    rounded().unwrap_or(number)
}

/// The date that many seconds after the epoch, with its time unless that is midnight.
fn date(seconds: i128, epoch: Epoch) -> Option<String> {
    /// The days from 1900 to 9999, where the calendar of spreadsheets ends.
    const DAYS: u32 = 2_958_464;
    let serial = u32::try_from(seconds.div_euclid(SECONDS_IN_A_DAY)).ok()?;
    let days_before = |year: u32| 365 * (year - 1900) + (year - 1) / 4 - (year - 1) / 100 + (year - 1) / 400 - 460;
    // The calendar of 1900 counts from 1, and has a 29 February that never was.
    let day = match (epoch, serial) {
        (Epoch::Year1900, 0) => return Some(time(seconds)),
        (Epoch::Year1900, ..=60) => serial - 1,
        (Epoch::Year1900, _) => serial - 2,
        (Epoch::Year1904, _) => serial.checked_add(days_before(1904))?,
    };
    let year = (1900 + day.min(DAYS) / 366..=9999).find(|&year| days_before(year + 1) > day)?;
    let february = 28 + days_before(year + 1) - days_before(year) - 365;
    let (mut month, mut day) = (1, day - days_before(year));
    for length in [31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30] {
        if day < length {
            break;
        }
        day -= length;
        month += 1;
    }
    Some(with_time(&format!("{year}-{month:02}-{:02}", day + 1), seconds % SECONDS_IN_A_DAY))
}

fn with_time(date: &str, seconds: i128) -> String {
    if seconds == 0 { date.into() } else { format!("{date} {}", time(seconds)) }
}

/// Hours and minutes, and seconds unless they are zero.
fn time(seconds: i128) -> String {
    let (sign, seconds) = (if seconds < 0 { "-" } else { "" }, seconds.unsigned_abs());
    let time = format!("{sign}{:02}:{:02}", seconds / 3600, seconds / 60 % 60);
    if seconds % 60 == 0 { time } else { format!("{time}:{:02}", seconds % 60) }
}

/// The seconds in hours, minutes and seconds that have these marks after the first two.
fn seconds_in(text: &str, marks: [char; 2]) -> Option<i128> {
    let (hours, rest) = text.split_once(marks[0])?;
    let (minutes, seconds) = rest.split_once(marks[1])?;
    let whole = |text: &str| text.parse::<u32>().ok().map(i128::from);
    let seconds: Cost = seconds.parse().ok()?;
    rounded_quotient(seconds.units(seconds.decimals())?, seconds.decimals())?
        .checked_add(3600 * whole(hours)? + 60 * whole(minutes)?)
}

/// A moment such as `2027-01-31T07:30:00`.
pub(super) fn iso_date(text: &str) -> String {
    let spelt = || {
        let (date, clock) = text.trim_end_matches('Z').split_once('T')?;
        Some(with_time(date, seconds_in(clock, [':', ':'])?))
    };
    spelt().unwrap_or_else(|| text.into())
}

/// A duration such as `PT07H30M00S`.
pub(super) fn iso_duration(text: &str) -> String {
    let spelt = || Some(time(seconds_in(text.strip_prefix("PT")?.strip_suffix('S')?, ['H', 'M'])?));
    spelt().unwrap_or_else(|| text.into())
}

pub(super) fn truth(text: &str) -> String {
    if matches!(text.trim(), "1" | "true" | "TRUE") { "TRUE" } else { "FALSE" }.into()
}

/// An error as a word that [`Table::value`](crate::format::table::Table::value) knows, whatever its language.
pub(super) fn error(text: &str) -> String {
    if ERRORS.contains(&text) { text } else { "#VALUE!" }.into()
}
