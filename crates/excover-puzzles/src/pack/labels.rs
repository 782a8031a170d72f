//! The words on a board's cells, and the cells that `open` and `date` take off the board.

use serde::Serialize;

use super::picture::{self, Picture};
use super::{Date, Grid, Spec, SpecError};
use crate::puzzle::require;
use crate::{Invalid, MONTHS, WEEKDAYS, as_seen};

/// The most characters of a label. Every cell of a drawing is as wide as the longest label needs.
const MAX_LABEL: usize = 40;

/// Labels with fewer months than this are no calendar, and may just have a word such as `may`.
const LEAST_MONTHS: usize = 3;

/// A cell of the board with a word on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Label {
    /// The cell's layer, row and column, from 1.
    pub place: [usize; 3],
    /// The word.
    pub text: String,
    /// Whether the puzzle leaves the cell open, so that no piece may cover it.
    pub open: bool,
    /// Whether the cell may stay empty when it is not open.
    pub optional: bool,
    /// The letter of the cell's colour, if it has one.
    pub color: Option<char>,
}

impl Label {
    /// The board fills in what else it knows of the cell.
    fn new(place: [usize; 3], text: String) -> Self {
        Self { place, text, open: false, optional: false, color: None }
    }

    /// The cell's layer, row and column, from 0.
    pub(super) fn picture_place(&self) -> [usize; 3] {
        self.place.map(|number| number - 1)
    }
}

fn rows(text: &str) -> Result<Vec<picture::PictureRow<'_>>, SpecError> {
    picture::rows(text).map_err(|(offset, message)| SpecError::in_picture(&["labels"], offset, message))
}

/// The picture of a board of squares or cubes that is given only by its labels.
pub(super) fn board(text: &str) -> Result<String, SpecError> {
    let mut signs = Vec::new();
    for row in rows(text)? {
        let sign = |word| match word {
            "." => '.',
            "?" => '?',
            _ => '#',
        };
        signs.extend(
            row.text.split_whitespace().zip(0..).map(|(word, column)| ([row.layer, row.number, column], sign(word))),
        );
    }
    Ok(picture::write(signs.into_iter()))
}

/// The labels of a board. The words of a row go to the cells of that row in order, and a `.` stands for no cell.
fn read(text: &str, board: &Picture) -> Result<Vec<Label>, SpecError> {
    let (mut labels, mut cells) = (Vec::new(), &board.marks[..]);
    for row in rows(text)? {
        let (own, later) = cells.split_at(cells.partition_point(|mark| mark.place[..2] <= [row.layer, row.number][..]));
        cells = later;
        let words: Vec<&str> = row.text.split_whitespace().filter(|&word| word != ".").collect();
        let fault = |message| Err(SpecError::in_picture(&["labels"], row.offset, message));
        if words.len() != own.len() {
            let (words, cells) = (words.len(), own.len());
            return fault(format!(
                "this row has {words} labels for {cells} cells: write `#` for a cell without a label"
            ));
        }
        if words.iter().any(|word| word.chars().count() > MAX_LABEL) {
            return fault(format!("a label has at most {MAX_LABEL} characters"));
        }
        let labelled = own.iter().zip(words).filter(|(_, word)| !matches!(*word, "#" | "?"));
        labels.extend(labelled.map(|(mark, word)| Label::new(mark.place.map(|number| number + 1), word.into())));
    }
    Ok(labels)
}

/// The labels of the calendar preset: the months in two rows of six, and the days in rows of seven.
fn usual_calendar() -> Vec<Label> {
    let months = (0..12).map(|month| ([1, 1 + month / 6, 1 + month % 6], MONTHS[month][..3].to_string()));
    let days = (0..31).map(|day| ([1, 3 + day / 7, 1 + day % 7], (day + 1).to_string()));
    months.chain(days).map(|(place, text)| Label::new(place, text)).collect()
}

/// A label without its letter case, and without the full stop of an abbreviation.
fn folded(label: &str) -> String {
    as_seen(label.trim().trim_end_matches('.')).to_lowercase()
}

/// The names of the months or of the weekdays.
struct Names<'a> {
    key: &'static str,
    given: &'a [String],
    english: &'static [&'static str],
    /// The fewest letters of an English abbreviation.
    shortest: usize,
}

impl<'a> Names<'a> {
    fn months(spec: &'a Spec) -> Self {
        Self { key: "months", given: &spec.months, english: &MONTHS, shortest: 3 }
    }

    fn weekdays(spec: &'a Spec) -> Self {
        Self { key: "weekdays", given: &spec.weekdays, english: &WEEKDAYS, shortest: 2 }
    }

    /// The indices of the labels that name each month or weekday.
    fn find(&self, labels: &[String]) -> Vec<Vec<usize>> {
        let cells_of = |index: usize| match self.given.get(index).map(|name| folded(name)) {
            Some(name) => indices(labels, &|label| label == name),
            None => {
                let name = self.english[index].to_lowercase();
                indices(labels, &|label| label.len() >= self.shortest && name.starts_with(label))
            }
        };
        (0..self.english.len()).map(cells_of).collect()
    }

    /// The same if every one is on the board. None are found on a board without such labels.
    fn find_all(&self, labels: &[String]) -> Result<Option<Vec<Vec<usize>>>, SpecError> {
        let (key, number) = (self.key, self.english.len());
        if !self.given.is_empty() && self.given.len() != number {
            return Err(SpecError::new(&[key], format_args!("list all {number} {key}, from {} on", self.english[0])));
        }
        let found = self.find(labels);
        match found.iter().position(Vec::is_empty) {
            None => Ok(Some(found)),
            Some(_) if self.given.is_empty() && found.iter().all(Vec::is_empty) => Ok(None),
            Some(missing) => Err(match self.given.get(missing) {
                Some(name) => SpecError::new(&[key], format_args!("no cell has the label `{name}`")),
                None => {
                    let name = self.english[missing];
                    let message =
                        format_args!("no label is {name} in English: list the labels of the {key} as `{key}`");
                    SpecError::new(&["labels"], message)
                }
            }),
        }
    }
}

fn indices(labels: &[String], is_meant: &dyn Fn(&str) -> bool) -> Vec<usize> {
    (0..labels.len()).filter(|&index| is_meant(&labels[index])).collect()
}

/// The index of each label that a date leaves open. The labels are [`folded`].
fn of_date(spec: &Spec, date: Date, labels: &[String]) -> Result<Vec<usize>, SpecError> {
    let Some(months) = Names::months(spec).find_all(labels)? else {
        let message = "a date needs the months among the labels: if they are not in English, list them as `months`";
        return Err(SpecError::new(&["labels"], message));
    };
    let is_day = |label: &str| {
        let number = ["st", "nd", "rd", "th"].iter().find_map(|ending| label.strip_suffix(ending)).unwrap_or(label);
        number.parse() == Ok(date.day)
    };
    let month = &months[usize::from(date.month) - 1];
    // Months that are numbers would be taken for days too, and are refused below.
    let mut wanted = vec![("month", month.clone()), ("day", indices(labels, &is_day))];
    if let Some(mut weekdays) = Names::weekdays(spec).find_all(labels)? {
        let weekday = date.weekday().map_err(|message| SpecError::new(&["date"], message))?;
        wanted.push(("weekday", weekdays.swap_remove(weekday)));
    } else if labels.len() == MONTHS.len() + 31 + WEEKDAYS.len() {
        let message = "seven labels are neither months nor days: list them as `weekdays`, or write `#` in their place";
        return Err(SpecError::new(&["labels"], message));
    }
    let only = |(part, cells): (&str, Vec<usize>)| match cells[..] {
        [cell] => Ok(cell),
        _ => {
            let message = format_args!("{} cells have the label of the {part} of {date}, and one must", cells.len());
            Err(SpecError::new(&["labels"], message))
        }
    };
    wanted.into_iter().map(only).collect()
}

/// The labels of a board in reading order, with those marked that stay open.
pub(super) fn of_board(spec: &Spec, grid: Grid, board: &Picture) -> Result<Vec<Label>, SpecError> {
    let date = spec
        .date
        .as_ref()
        .map(|date| date.parse::<Date>().map_err(|error| SpecError::new(&["date"], error)))
        .transpose()?;
    let mut labels = match (&spec.labels, date) {
        (Some(text), _) => read(text, board)?,
        (None, Some(_)) if grid != Grid::Square => {
            return Err(SpecError::new(&["date"], "a `date` needs `labels`, unless the board is of squares"));
        }
        (None, Some(_)) => usual_calendar(),
        (None, None) => Vec::new(),
    };
    let words: Vec<String> = labels.iter().map(|label| folded(&label.text)).collect();
    let mut opened = date.map_or(Ok(Vec::new()), |date| of_date(spec, date, &words))?;
    let wanted: rustc_hash::FxHashSet<String> = spec.open.iter().map(|word| folded(word)).collect();
    let known: rustc_hash::FxHashSet<&String> = words.iter().collect();
    if let Some(word) = spec.open.iter().find(|word| !known.contains(&folded(word))) {
        return Err(SpecError::new(&["open"], format_args!("no cell has the label `{word}`")));
    }
    opened.extend(indices(&words, &|word| wanted.contains(word)));
    opened.into_iter().for_each(|index| labels[index].open = true);
    // Only the labels of the usual calendar can be off the board.
    let is_on_board =
        |label: &Label| board.marks.binary_search_by_key(&label.picture_place(), |mark| mark.place).is_ok();
    if let Some(Label { place: [_, row, column], .. }) = labels.iter().find(|label| label.open && !is_on_board(label)) {
        let message = format_args!("the date leaves row {row}, column {column} open: draw that cell on the board");
        return Err(SpecError::new(&["date"], message));
    }
    labels.retain(is_on_board);
    Ok(labels)
}

impl Spec {
    /// The puzzle for a date. Without one, a calendar that names no date and no open cells is for `today`, and any other
    /// puzzle stays as it is.
    pub fn on_date(mut self, date: Option<Date>, today: impl FnOnce() -> Date) -> Result<Self, Invalid> {
        let is_calendar = self.is_calendar();
        require!(
            is_calendar || date.is_none(),
            "only a calendar takes a date: give the puzzle `labels` with the months and the days, and list `months` that are not in English"
        );
        let is_undated = is_calendar && self.date.is_none() && self.open.is_empty();
        self.date = date.or_else(|| is_undated.then(today)).map(|date| date.to_string()).or(self.date);
        Ok(self)
    }

    /// Whether the puzzle takes a date: it has one, or it has months among its labels.
    pub fn is_calendar(&self) -> bool {
        let words =
            self.labels.iter().flat_map(|text| text.split(|sign: char| sign.is_whitespace() || "/|".contains(sign)));
        let months = Names::months(self).find(&words.map(folded).collect::<Vec<_>>());
        self.date.is_some()
            || !self.months.is_empty()
            || months.iter().filter(|cells| !cells.is_empty()).count() >= LEAST_MONTHS
    }
}
