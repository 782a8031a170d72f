//! Checking and pricing a timetable, student by student. Nothing here uses the graph of clashes or the model.

use std::collections::BTreeMap;

use excover::Cost;

use super::{MAX_SLOTS, Sittings, Timetable, counted};
use crate::Audit;

impl Timetable {
    /// The slot of each exam, from 1, if it has a valid one.
    fn audit_slots(&self, sittings: &Sittings, faults: &mut Vec<String>) -> Vec<Option<usize>> {
        let (exams, last) = (&self.enrolments.exams, self.rules.slots.unwrap_or(MAX_SLOTS));
        let mut slots = vec![None; exams.list.len()];
        for (name, &slot) in &sittings.slots {
            match exams.get("exam", name) {
                Ok(exam) if slots[exam].is_some() => faults.push(format!("{name} has two slots")),
                Ok(exam) => slots[exam] = Some(slot),
                Err(why) => faults.push(why),
            }
        }
        for ((name, slot), ties) in exams.list.iter().zip(&mut slots).zip(&self.rules.ties) {
            match *slot {
                None => faults.push(format!("{name} has no slot")),
                Some(number) if number == 0 || number > last => {
                    faults.push(format!("{name} is in slot {number}, and the slots are 1 to {last}"));
                    *slot = None;
                }
                Some(number) => {
                    let index = number - 1;
                    if ties.not.contains(&index) || ties.only.as_ref().is_some_and(|only| !only.contains(&index)) {
                        faults.push(format!("{name} may not be in {}", self.slot_name(index)));
                    }
                }
            }
        }
        slots
    }

    /// The room of each exam, if it has a valid one. With seats but no rooms, every exam is in room 0.
    fn audit_rooms(&self, sittings: &Sittings, faults: &mut Vec<String>) -> Vec<Option<usize>> {
        let (exams, names) = (&self.enrolments.exams, &self.rules.room_names);
        if names.list.is_empty() {
            return vec![Some(0); exams.list.len()];
        }
        let mut given = vec![None; exams.list.len()];
        for (name, room) in &sittings.rooms {
            exams.find(name).into_iter().for_each(|exam| given[exam] = Some(room));
        }
        let room_of = |(name, room): (&String, Option<&String>)| {
            let room = room.ok_or_else(|| format!("{name} has no room")).and_then(|room| names.get("room", room));
            room.map_err(|why| faults.push(why)).ok()
        };
        exams.list.iter().zip(given).map(room_of).collect()
    }

    fn audit_seats(&self, slots: &[Option<usize>], rooms: &[Option<usize>], faults: &mut Vec<String>) {
        let mut sizes = vec![0u32; slots.len()];
        self.enrolments.sits.iter().flatten().for_each(|&exam| sizes[exam] += 1);
        let mut held: BTreeMap<(usize, usize), Vec<usize>> = BTreeMap::new();
        for exam in 0..slots.len() {
            slots[exam].zip(rooms[exam]).into_iter().for_each(|place| held.entry(place).or_default().push(exam));
        }
        for ((slot, room), exams) in held {
            let place = match self.rules.room_names.list.get(room) {
                Some(name) => format!("{name} in {}", self.slot_name(slot - 1)),
                None => self.slot_name(slot - 1),
            };
            let (students, seats) =
                (exams.iter().map(|&exam| sizes[exam]).sum::<u32>(), self.rules.seating.rooms[room]);
            if students > seats {
                faults.push(format!("{place} has {students} students, and only {}", counted(seats, "seat")));
            }
            if exams.len() > 1 && !self.rules.seating.is_shared {
                faults.push(format!("{place} has more than one exam: {}", self.exam_names(&exams)));
            }
        }
    }

    pub(super) fn audit_sittings(&self, sittings: &Sittings) -> Audit {
        let mut faults = Vec::new();
        let slots = self.audit_slots(sittings, &mut faults);
        let rooms = self.audit_rooms(sittings, &mut faults);
        let (prices, per_day) = (&self.rules.prices.by_distance, self.rules.prices.per_day);
        // For two exams in one slot: the first student who sits both, and how many do.
        let mut clashes: BTreeMap<(usize, [usize; 2]), (usize, usize)> = BTreeMap::new();
        let mut close_pairs = vec![0i64; prices.len()];
        for (student, exams) in self.enrolments.sits.iter().enumerate() {
            let mut own: Vec<(usize, usize)> = exams.iter().filter_map(|&exam| Some((slots[exam]?, exam))).collect();
            own.sort_unstable();
            for (index, &(slot, exam)) in own.iter().enumerate() {
                for &(later, other) in &own[index + 1..] {
                    if later == slot {
                        clashes.entry((slot, [exam, other])).or_insert((student, 0)).1 += 1;
                    } else if later - slot <= prices.len() && (later - 1) / per_day == (slot - 1) / per_day {
                        close_pairs[later - slot - 1] += 1;
                    }
                }
            }
        }
        for ((slot, exams), (student, count)) in clashes {
            let (exams, slot) = (self.exam_names(&exams), self.slot_name(slot - 1));
            faults.push(format!("{exams} are both in {slot}, and {} both", self.students_sit(student, count)));
        }
        self.audit_seats(&slots, &rooms, &mut faults);
        let mut charges = Vec::new();
        if self.rules.slots.is_none() {
            let last = slots.iter().flatten().max().map_or(0, |&slot| slot as i64);
            charges.push((counted(last, "slot"), last));
        } else {
            for ((&pairs, &price), distance) in close_pairs.iter().zip(prices).zip(1..) {
                let (times, apart) = (counted(pairs, "time"), counted(distance, "slot"));
                charges.push((format!("{times} a student has two exams {apart} apart"), pairs * i64::from(price)));
            }
            charges.retain(|&(_, price)| price > 0);
        }
        let cost = charges.iter().map(|&(_, price)| price).sum::<i64>().into();
        Audit { faults, charges: charges.into_iter().map(|(what, price)| (what, Cost::from(price))).collect(), cost }
    }
}
