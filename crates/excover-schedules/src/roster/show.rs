//! A filled roster as the user's sheet, and as a chart to pin up.

use excover::format::table::{Cell, OutputSheet, is_about_totals};

use super::check;
use super::read::may_be_a_name;
use super::ward::{Choice, Measure, Ward};
use super::words::hours;
use super::{Filled, Roster};
use crate::{Chart, ChartRow, Label, Paint};

/// The shifts' colours in a workbook, which are pale so that they print well.
const FILLS: [u32; 8] = [0xFFF2CC, 0xDDEBF7, 0xD9D2E9, 0xE2EFDA, 0xFCE4D6, 0xD0F0F0, 0xF8D7E8, 0xE7DCC8];
const LEAVE_FILL: u32 = 0xD9D9D9;

impl Roster {
    /// The choices of a solution that the checker accepts.
    fn lines(&self, filled: &Filled) -> Vec<Vec<Choice>> {
        check::choices(&self.ward, filled).expect("only valid solutions are shown")
    }

    pub(super) fn filled_sheet(&self, filled: &Filled) -> OutputSheet {
        let (ward, layout) = (&self.ward, &self.layout);
        let copied = |text: &String| if text.is_empty() { Cell::default() } else { Cell::copied(text) };
        let mut rows: Vec<Vec<Cell>> = self.rows.iter().map(|row| row.iter().map(copied).collect()).collect();
        // A total of the days was one of the empty sheet, and is no longer true.
        for (row, texts) in self.rows.iter().enumerate().skip(layout.header.end) {
            if layout.people.binary_search(&row).is_err() && texts.iter().any(|text| is_about_totals(text)) {
                let stale = layout.days.iter().filter(|&&column| !is_about_totals(&texts[column]));
                stale.for_each(|&column| rows[row][column] = Cell::default());
                // Without its numbers, the row needs the colon to be read as totals again.
                if may_be_a_name(ward, &texts[layout.name]) {
                    rows[row][layout.name] = Cell::copied(format!("{}:", texts[layout.name]));
                }
            }
        }
        for ((person, line), &row) in ward.people.iter().zip(self.lines(filled)).zip(&layout.people) {
            for (day, (&column, choice)) in layout.days.iter().zip(line).enumerate() {
                let cell = Cell::copied(&ward.shift(person, day, choice).code);
                rows[row][column] = match choice {
                    0 if person.leave[day].is_some() => cell.with_fill(LEAVE_FILL),
                    0 => cell,
                    shift => cell.with_fill(FILLS[usize::from(shift - 1) % FILLS.len()]),
                };
            }
        }
        let frozen_columns = if layout.name < layout.days[0] { layout.name as u16 + 1 } else { 0 };
        OutputSheet { name: "Roster".into(), rows, header_rows: layout.header.end as u32, frozen_columns }
    }

    /// The people's lines with their hours, then how many work each shift, and a key.
    pub(super) fn roster_chart(&self, filled: &Filled) -> Chart {
        let (ward, lines) = (&self.ward, self.lines(filled));
        let days = || 0..ward.days.len();
        let row = |first: &str, cells: Vec<Label>, last: String| -> ChartRow {
            [vec![Label::plain(first)], cells, vec![Label::plain(last)]].concat().into()
        };
        let heading = |day: usize, text: String| match ward.weekends.iter().any(|weekend| weekend.contains(&day)) {
            true => Label::painted(text, Paint::DARK),
            false => Label::plain(text),
        };
        let (weekdays, numbers): (Vec<String>, Vec<String>) = days().map(|day| self.calendar.short_name(day)).unzip();
        let mut rows = Vec::new();
        for (texts, last) in [(weekdays, ""), (numbers, "Hours")].into_iter().filter(|(texts, _)| !texts[0].is_empty())
        {
            rows.push(row("", days().zip(texts).map(|(day, text)| heading(day, text)).collect(), last.into()));
        }
        let counted: Vec<usize> = (ward.history..ward.days.len()).collect();
        for (person, line) in ward.people.iter().zip(&lines) {
            let label = |day: usize| match (line[day], ward.shift(person, day, line[day])) {
                (0, leave) if person.leave[day].is_some() => Label::painted(&leave.code, Paint::DARK),
                (0, _) => Label::painted(".", Paint::LIGHT),
                (choice, shift) => Label::painted(&shift.code, Paint::nth(usize::from(choice))),
            };
            let minutes = check::total(ward, person, line, Measure::Minutes, &counted);
            rows.push(row(&person.name, days().map(label).collect(), hours(minutes).to_string()));
        }
        rows.push(ChartRow::default());
        for (choice, shift) in ward.shifts.iter().enumerate().skip(1) {
            let present = |day| {
                Label::plain(
                    lines.iter().filter(|line: &&Vec<Choice>| usize::from(line[day]) == choice).count().to_string(),
                )
            };
            rows.push(row(&format!("On {}", shift.code), days().map(present).collect(), String::new()));
        }
        Chart { rows, notes: key(ward) }
    }
}

/// The span of the roster, and what the codes that have names stand for.
fn key(ward: &Ward) -> Vec<String> {
    let named = ward
        .shifts
        .iter()
        .chain(&ward.leave)
        .filter_map(|shift| Some(format!("{} {}", shift.code, shift.name.as_ref()?)));
    let span = ward.days_text(&(0..ward.days.len()).collect::<Vec<_>>());
    [span, named.collect::<Vec<_>>().join(", ")].into_iter().filter(|note| !note.is_empty()).collect()
}
