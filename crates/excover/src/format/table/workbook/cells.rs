//! The cells of a workbook's sheet, and how they are spelt as text. [`Sheet`](crate::format::table::Sheet) has the rules.

use std::collections::BTreeMap;

use calamine::{Data, Dimensions, ExcelDateTime};

use super::{MOST_BYTES, too_many_bytes};
use crate::format::Diagnostic;
use crate::format::table::sheet::LINE_BREAK;
use crate::format::table::{MOST_CELLS, column_letters, unambiguous};

/// Refuses a sheet that has this many rows and columns, if with `others` they are too many cells.
pub(super) fn check_extent(rows: u64, columns: u64, others: u64) -> Result<(), Diagnostic> {
    if rows.saturating_mul(columns).saturating_add(others) <= MOST_CELLS {
        return Ok(());
    }
    let corner = format!("{}{rows}", column_letters(columns.saturating_sub(1) as usize));
    Err(Diagnostic::of_file(format!("a sheet reaches to {corner}, which passes the limit of {MOST_CELLS} cells"))
        .with_help("delete any stray cells far from the table, or save the sheet as CSV"))
}

/// How a cell's format shows its number, as far as that changes what the number is taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NumberStyle {
    Plain,
    Percent,
    /// With zeros in front, up to this many digits, as in staff numbers.
    Padded(usize),
}

/// The cells that are not empty.
#[derive(Default)]
pub(super) struct Cells {
    /// The text of each cell by its row and column, from 0.
    texts: BTreeMap<(u32, u32), Box<str>>,
    rows: u64,
    columns: u64,
    bytes: u64,
}

impl Cells {
    pub fn set(&mut self, (row, column): (u32, u32), text: &str) -> Result<(), Diagnostic> {
        let text = text.trim();
        if text.is_empty() {
            return Ok(());
        }
        self.rows = self.rows.max(u64::from(row) + 1);
        self.columns = self.columns.max(u64::from(column) + 1);
        check_extent(self.rows, self.columns, 0)?;
        self.bytes += text.len() as u64;
        if self.bytes > MOST_BYTES {
            return Err(too_many_bytes());
        }
        self.texts.insert((row, column), text.into());
        Ok(())
    }

    /// Gives all cells of each merged range the value of its first, within the rows and columns that are in use.
    pub fn merge(&mut self, ranges: &[Dimensions]) -> Result<(), Diagnostic> {
        let mut merged = 0;
        // A title is alone in its row, and would pass for a header if it were in every column.
        let is_alone = |row: u32| self.texts.range((row, 0)..=(row, u32::MAX)).nth(1).is_none();
        let ranges: Vec<_> =
            ranges.iter().filter(|range| !is_alone(range.start.0) || range.start.1 == range.end.1).collect();
        for &Dimensions { start, end } in ranges {
            let Some(text) = self.texts.get(&start).cloned() else { continue };
            let (rows, columns) =
                (start.0..=end.0.min(self.rows as u32 - 1), start.1..=end.1.min(self.columns as u32 - 1));
            for place in rows.flat_map(|row| columns.clone().map(move |column| (row, column))) {
                merged += 1;
                if merged > MOST_CELLS {
                    return Err(super::damaged("its merged cells overlap"));
                }
                self.set(place, &text)?;
            }
        }
        Ok(())
    }

    /// A line for each row, with tabs between the cells.
    pub fn into_text(self) -> String {
        let (mut text, mut at) = (String::new(), (0, 0));
        for ((row, column), cell) in self.texts {
            if row > at.0 {
                text.extend((at.0..row).map(|_| '\n'));
                at.1 = 0;
            }
            text.extend((at.1..column).map(|_| '\t'));
            at = (row, column);
            let mut cell = String::from(cell);
            if cell.contains(char::is_control) {
                cell = cell.replace("\r\n", "\n").replace(['\n', '\r'], LINE_BREAK).replace(char::is_control, " ");
            }
            if cell.starts_with('"') {
                cell = format!("\"{}\"", cell.replace('"', "\"\""));
            }
            text.push_str(&cell);
        }
        text.push('\n');
        text
    }
}

/// The text of a cell.
pub(super) fn spell(data: Data, style: NumberStyle) -> String {
    match data {
        Data::Empty => String::new(),
        Data::String(text) => text,
        Data::Int(number) => spell_number(number as f64, style),
        Data::Float(number) => spell_number(number, style),
        Data::Bool(truth) => if truth { "TRUE" } else { "FALSE" }.into(),
        Data::DateTime(moment) => spell_moment(moment),
        Data::DateTimeIso(moment) => shorten_moment(&moment),
        Data::DurationIso(duration) => seconds_in(&duration).map_or(duration, spell_time),
        Data::Error(error) => error.to_string(),
    }
}

fn spell_number(number: f64, style: NumberStyle) -> String {
    let number = if style == NumberStyle::Percent { 100.0 * number } else { number };
    // Spreadsheets show 15 digits, which hides the error in a sum such as 0.1 + 0.2. Adding 0 drops the sign of -0.
    let shown = if number.fract() == 0.0 { number } else { format!("{number:.14e}").parse().unwrap_or(number) } + 0.0;
    let text = shown.to_string();
    match style {
        NumberStyle::Percent => text + "%",
        NumberStyle::Padded(digits) if shown >= 0.0 && shown.fract() == 0.0 => format!("{text:0>digits$}"),
        _ => unambiguous(text),
    }
}

fn spell_moment(moment: ExcelDateTime) -> String {
    const SECONDS_IN_A_DAY: f64 = 86_400.0;
    /// The number of the day after 9999-12-31, where the calendar of spreadsheets ends.
    const END_OF_CALENDAR: f64 = 2_958_466.0;
    let days = moment.as_f64();
    if moment.is_duration() || days < 1.0 {
        return spell_time(days * SECONDS_IN_A_DAY);
    }
    if !(1.0..END_OF_CALENDAR).contains(&days) {
        return spell_number(days, NumberStyle::Plain);
    }
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    shorten_moment(&format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}"))
}

/// An ISO date and time, without the seconds or the time if they are zero.
fn shorten_moment(moment: &str) -> String {
    match moment.split_once('T') {
        Some((date, "00:00:00")) => date.into(),
        Some((date, time)) if time.len() == 8 => format!("{date} {}", time.strip_suffix(":00").unwrap_or(time)),
        _ => moment.into(),
    }
}

/// Hours and minutes, and seconds unless they are zero.
fn spell_time(seconds: f64) -> String {
    let (sign, seconds) = (if seconds < 0.0 { "-" } else { "" }, seconds.abs().round() as u64);
    let time = format!("{sign}{:02}:{:02}", seconds / 3600, seconds / 60 % 60);
    if seconds % 60 == 0 { time } else { format!("{time}:{:02}", seconds % 60) }
}

/// The seconds in a duration such as `PT07H30M00S`.
fn seconds_in(duration: &str) -> Option<f64> {
    let (hours, rest) = duration.strip_prefix("PT")?.split_once('H')?;
    let (minutes, seconds) = rest.strip_suffix('S')?.split_once('M')?;
    Some(3600.0 * hours.parse::<f64>().ok()? + 60.0 * minutes.parse::<f64>().ok()? + seconds.parse::<f64>().ok()?)
}
