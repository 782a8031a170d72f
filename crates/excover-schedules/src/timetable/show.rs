//! A timetable as a chart, and as a table that can be read back.

use std::collections::BTreeMap;

use excover::format::table::{Cell, OutputSheet, whole_number};

use super::read::{EXAM, ROOM, columns_headed};
use super::rules::slot_of;
use super::{Sittings, Timetable, counted};
use crate::{Chart, ChartRow, Invalid, Label, Paint};

/// The characters that the exams of one row of a chart take at most. The whole row then fits a usual terminal.
const EXAM_CHARACTERS: usize = 72;

impl Timetable {
    /// The exams of each slot, from 1, and room, in the order of their names.
    fn by_place(&self, sittings: &Sittings) -> BTreeMap<(usize, Option<usize>), Vec<usize>> {
        let rooms = sittings
            .rooms
            .iter()
            .filter_map(|(exam, room)| Some((self.enrolments.exams.find(exam)?, self.rules.room_names.find(room)?)));
        let (rooms, mut held): (BTreeMap<_, _>, BTreeMap<_, Vec<usize>>) = (rooms.collect(), BTreeMap::new());
        for (name, &slot) in &sittings.slots {
            if let Some(exam) = self.enrolments.exams.find(name) {
                held.entry((slot, rooms.get(&exam).copied())).or_default().push(exam);
            }
        }
        held
    }

    /// The headings of the columns that say where an exam is.
    fn place_headings(&self) -> impl Iterator<Item = &'static str> {
        let (slots, rooms) = (&self.rules.slot_names.list, &self.rules.room_names.list);
        [Some("Slot"), slots.first().map(|_| "When"), rooms.first().map(|_| "Room")].into_iter().flatten()
    }

    /// The names of a slot, from 1, and of a room, as far as they have any.
    fn place_names(&self, slot: usize, room: Option<usize>) -> impl Iterator<Item = &str> {
        let room = room.map(|room| &self.rules.room_names.list[room]);
        self.rules.slot_names.list.get(slot.wrapping_sub(1)).into_iter().chain(room).map(String::as_str)
    }

    pub(super) fn sheet_of(&self, sittings: &Sittings) -> OutputSheet {
        let mut sheet =
            OutputSheet::new("Timetable", ["Exam"].into_iter().chain(self.place_headings()).chain(["Students"]));
        for ((slot, room), exams) in self.by_place(sittings) {
            for exam in exams {
                let start = [Cell::from(&*self.enrolments.exams()[exam]), slot.into()];
                let place = self.place_names(slot, room).map(Cell::from);
                sheet.push(start.into_iter().chain(place).chain([self.instance.sizes[exam].into()]));
            }
        }
        sheet
    }

    pub(super) fn sittings_of(&self, rows: &[Vec<String>]) -> Result<Sittings, Invalid> {
        let column = |row: &[String], nouns| columns_headed(row.iter().map(String::as_str), nouns).first().copied();
        let header = rows.iter().enumerate().find_map(|(index, row)| {
            let when = column(row, &[&["when"]]);
            Some((index, column(row, EXAM)?, column(row, &[&["slot", "period"]]).or(when)?, when, column(row, ROOM)))
        });
        let (header, exam, slot, when, room) =
            header.ok_or_else(|| Invalid("no row has the headings `Exam` and `Slot`".into()))?;
        let mut sittings = Sittings::default();
        for (row, number) in rows.iter().zip(1..).skip(header + 1) {
            let cell = |column: Option<usize>| column.and_then(|column| row.get(column)).map_or("", |cell| cell.trim());
            let (exam, slot, when, room) = (cell(Some(exam)), cell(Some(slot)), cell(when), cell(room));
            let wrong = |why: String| Invalid(format!("row {number}: {why}"));
            if slot.is_empty() {
                continue;
            }
            let names = &self.rules.slot_names;
            let slot =
                whole_number(slot).map_or_else(|| slot_of(slot, names).map(|slot| slot + 1), |slot| Ok(slot as usize));
            let slot = slot.map_err(wrong)?;
            if names.find(when).is_some_and(|named| named + 1 != slot) {
                return Err(wrong(format!("`{when}` is not slot {slot}: change both cells, or empty the name")));
            }
            if sittings.slots.insert(exam.into(), slot).is_some() {
                return Err(wrong(format!("`{exam}` has an earlier row too")));
            }
            if !room.is_empty() {
                sittings.rooms.insert(exam.into(), room.into());
            }
        }
        Ok(sittings)
    }

    pub(super) fn chart_of(&self, sittings: &Sittings) -> Chart {
        let names = self.enrolments.exams();
        let longest = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
        let headings: Vec<Label> = self.place_headings().chain(["Students", "Exams"]).map(Label::plain).collect();
        let first_exam = headings.len() - 1;
        let (mut rows, mut held) = (vec![ChartRow::from(headings)], self.by_place(sittings));
        let slots = self.rules.slots.or(sittings.slots.values().max().copied()).unwrap_or(0);
        for slot in 1..=slots {
            if held.range((slot, None)..(slot + 1, None)).next().is_none() {
                held.insert((slot, None), Vec::new());
            }
        }
        for ((slot, room), exams) in held {
            let mut cells = vec![Label::plain(slot.to_string())];
            cells.extend(self.place_names(slot, room).map(Label::plain));
            cells.resize(first_exam - 1, Label::default());
            cells.push(Label::plain(exams.iter().map(|&exam| self.instance.sizes[exam]).sum::<u32>().to_string()));
            for (index, &exam) in exams.iter().enumerate() {
                if index > 0 && index % (EXAM_CHARACTERS / (longest + 1)).max(1) == 0 {
                    rows.push(std::mem::replace(&mut cells, vec![Label::default(); first_exam]).into());
                }
                cells.push(Label::painted(&names[exam], Paint::nth(slot)));
            }
            rows.push(cells.into());
        }
        let (exams, students) = (counted(names.len(), "exam"), counted(self.enrolments.students().len(), "student"));
        Chart { rows, notes: vec![format!("{exams} of {students} in {}", counted(slots, "slot"))] }
    }
}
