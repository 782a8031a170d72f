//! Where a sheet has its days and its people.

use std::ops::Range;

use excover::format::table::{SAMPLE, heading_words, is_about_totals};

use super::days::{Calendar, DayName, WEEKDAYS};
use super::folded;
use super::skipped::is_note;
use crate::roster::ward::{MAX_DAYS, MAX_PEOPLE};

/// The last words of headings that mean the column of names, from the surest on.
const NAME_HEADINGS: [&str; 6] = ["name", "person", "nurse", "employee", "staff", "who"];

/// Something wrong in a cell of a sheet, by its row and column from 0.
#[derive(Debug)]
pub struct CellError {
    pub row: usize,
    pub column: usize,
    pub message: String,
    pub help: Option<String>,
}

impl CellError {
    pub fn new(row: usize, column: usize, message: impl Into<String>) -> Self {
        Self { row, column, message: message.into(), help: None }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// The rows and columns of a sheet, from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The rows of the headings: one, or one of weekdays and one of dates.
    pub header: Range<usize>,
    /// The column of the names.
    pub name: usize,
    /// The column of each day.
    pub days: Vec<usize>,
    /// The row of each person.
    pub people: Vec<usize>,
}

impl Layout {
    /// Finds the layout of rows that are equally long, and returns it with the days' headings.
    pub fn find(rows: &[Vec<String>]) -> Result<(Self, Vec<DayName>), CellError> {
        let (header, days) = header(rows)?;
        let mut layout = Self { header, name: 0, days, people: Vec::new() };
        let parse = |&column: &usize| {
            let message = || format!("the headings of this day don't agree: `{}`", layout.heading(rows, column));
            DayName::parse(&layout.heading(rows, column))
                .ok_or_else(|| CellError::new(layout.header.start, column, message()))
        };
        let names: Vec<DayName> = layout.days.iter().map(parse).collect::<Result<_, _>>()?;
        layout.check_neighbors(rows, &names)?;
        layout.name = layout.name_column(rows)?;
        layout.people = layout.person_rows(rows)?;
        layout.check_notes(rows)?;
        Ok((layout, names))
    }

    /// What the header says above a column.
    pub fn heading(&self, rows: &[Vec<String>], column: usize) -> String {
        let mut texts: Vec<&str> = rows[self.header.clone()].iter().map(|row| row[column].trim()).collect();
        texts.dedup();
        texts.join(" ").trim().into()
    }

    /// The columns that are no days.
    pub fn other_columns(&self, rows: &[Vec<String>]) -> impl Iterator<Item = usize> + Clone {
        (0..rows[0].len()).filter(|column| self.days.binary_search(column).is_err())
    }

    /// Refuses a heading just before the first day or after the last that looks like a day with a typo. Between two
    /// days a typo shows as a day that is missing.
    fn check_neighbors(&self, rows: &[Vec<String>], names: &[DayName]) -> Result<(), CellError> {
        let last = self.days.len() - 1;
        for (day, column, step) in [(0, self.days[0].wrapping_sub(1), 6), (last, self.days[last] + 1, 1)] {
            if column >= rows[0].len() {
                continue;
            }
            let (heading, neighbor) =
                (folded(&self.heading(rows, column)), folded(&self.heading(rows, self.days[day])));
            let is_typo = match names[day].weekday() {
                Some(weekday) => {
                    let expected = WEEKDAYS[(weekday + step) % 7].to_lowercase();
                    let expected = if neighbor.len() <= 4 { &expected[..3] } else { &expected };
                    !is_about_totals(&heading) && strsim::osa_distance(&heading, expected) == 1
                }
                None => {
                    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).count();
                    digits(&heading) > 0
                        && digits(&heading).abs_diff(digits(&neighbor)) <= 1
                        && heading.len().abs_diff(neighbor.len()) <= 1
                        && !heading.starts_with("week")
                }
            };
            // The first words may be a day, and the rest a remark.
            let starts_with_the_next_day = heading.match_indices(' ').any(|(end, _)| {
                let Some(name) = DayName::parse(&heading[..end]) else { return false };
                let mut names = names.to_vec();
                names.insert(if step == 1 { names.len() } else { 0 }, name);
                Calendar::new(names, None).is_ok()
            });
            if is_typo || starts_with_the_next_day && !is_about_totals(&heading) {
                let message = format!("`{}` looks like a day, and can't be read as one", self.heading(rows, column));
                return Err(CellError::new(self.header.start, column, message)
                    .with_help("correct it, put any remark in brackets, or move the column away from the days"));
            }
        }
        Ok(())
    }

    fn name_column(&self, rows: &[Vec<String>]) -> Result<usize, CellError> {
        let below = &rows[self.header.end..];
        let filled = self.other_columns(rows).filter(|&column| below.iter().any(|row| !row[column].is_empty()));
        let rank = |&column: &usize| {
            let words = heading_words(&self.heading(rows, column));
            let named = NAME_HEADINGS.iter().position(|name| words.last().is_some_and(|last| last == name));
            let has_letters = below.iter().any(|row| row[column].contains(char::is_alphabetic));
            (named.unwrap_or(NAME_HEADINGS.len()), named.is_some() && words.len() > 1, !has_letters)
        };
        filled.min_by_key(rank).ok_or_else(|| {
            CellError::new(self.header.start, 0, "the sheet has no people")
                .with_help("give each person a row, with a column headed `Name`")
        })
    }

    /// Refuses a row that has only a name where all others have more, since a note or a subheading would get shifts.
    fn check_notes(&self, rows: &[Vec<String>]) -> Result<(), CellError> {
        let is_bare = |&row: &usize| rows[row].iter().filter(|cell| !cell.is_empty()).count() == 1;
        let (bare, others): (Vec<usize>, Vec<usize>) = self.people.iter().copied().partition(is_bare);
        let is_always_filled =
            |&column: &usize| column != self.name && others.iter().all(|&row| !rows[row][column].is_empty());
        // A column of skills is often filled in for a few people only, so the rows with more must be a clear majority.
        match (bare.first(), self.other_columns(rows).find(is_always_filled)) {
            (Some(&row), Some(column)) if others.len() > 3 * bare.len() => {
                let help = format!(
                    "if this is a person, fill in `{}` as for the others, and if not, delete the row",
                    self.heading(rows, column)
                );
                Err(CellError::new(row, self.name, format!("`{}` stands alone in its row", rows[row][self.name]))
                    .with_help(help))
            }
            _ => Ok(()),
        }
    }

    fn person_rows(&self, rows: &[Vec<String>]) -> Result<Vec<usize>, CellError> {
        let mut people = Vec::new();
        for (index, row) in rows.iter().enumerate().skip(self.header.end) {
            let name = row[self.name].trim_end_matches(':');
            if name.is_empty()
                && row.iter().any(|cell| !cell.is_empty())
                && !row.iter().any(|cell| is_about_totals(cell) || is_note(cell))
            {
                return Err(CellError::new(index, self.name, "this row has no name")
                    .with_help("name the person, or delete the row"));
            }
            if !name.is_empty() && !is_about_totals(name) && !is_note(name) {
                people.push(index);
            }
        }
        match people.get(MAX_PEOPLE) {
            Some(&row) => Err(CellError::new(row, self.name, format!("a roster may have at most {MAX_PEOPLE} people"))),
            None if people.is_empty() => Err(CellError::new(self.header.start, self.name, "the sheet has no people")),
            None => Ok(people),
        }
    }
}

/// The rows of the header, and the columns of the days.
fn header(rows: &[Vec<String>]) -> Result<(Range<usize>, Vec<usize>), CellError> {
    let days_of = |row: &Vec<String>| -> Vec<(usize, DayName)> {
        row.iter().enumerate().filter_map(|(column, cell)| Some((column, DayName::parse(cell)?))).collect()
    };
    let mut sample: Vec<_> = rows.iter().take(SAMPLE).map(days_of).collect();
    // A title may have a date in it, and a person's row some numbers, so the header is the first row with many days.
    let most = sample.iter().map(Vec::len).max().unwrap_or(0);
    let Some(first) = sample.iter().position(|days| 2 * days.len() > most) else {
        let help =
            "give each day a column, headed by its date or by its name in English, as in `2027-03-01` or `Mon 1`";
        return Err(CellError::new(0, 0, "no row of this sheet names the days").with_help(help));
    };
    let days = std::mem::take(&mut sample[first]);
    if let Some(&(column, _)) = days.get(MAX_DAYS) {
        return Err(CellError::new(first, column, format!("a roster may have at most {MAX_DAYS} days")));
    }
    // Shift codes such as `M` or `1` pass for days too, but a person's row doesn't have a new one on each day.
    let has_second_row = sample.get(first + 1).is_some_and(|next| {
        let is_other_half = |(own, other): (&(usize, DayName), &(usize, DayName))| {
            own.0 == other.0 && own.1.is_only_weekday() != other.1.is_only_weekday()
        };
        let changes = next.windows(2).filter(|pair| pair[0].1 != pair[1].1).count();
        next.len() == days.len()
            && days.iter().zip(next).all(is_other_half)
            && changes > 0
            && 4 * changes >= 3 * (days.len() - 1)
    });
    Ok((first..first + 1 + usize::from(has_second_row), days.into_iter().map(|(column, _)| column).collect()))
}
