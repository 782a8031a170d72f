//! Placing exams one at a time, each in the first slot that can take it.

use std::cmp::Reverse;

use super::instance::{Instance, Place};

/// A timetable that some exams are still missing from. Those that it has keep every rule.
pub(super) struct Draft<'a> {
    instance: &'a Instance,
    pub places: Vec<Option<Place>>,
    /// The free seats of each room in each slot.
    free: Vec<Vec<u32>>,
}

impl<'a> Draft<'a> {
    pub fn new(instance: &'a Instance, slots: usize) -> Self {
        Self { instance, places: vec![None; instance.exams()], free: vec![instance.seating.rooms.clone(); slots] }
    }

    pub fn put(&mut self, exam: usize, place: Place) {
        self.free[place.slot][place.room] -= self.instance.seating.taken(self.instance.sizes[exam], place.room);
        self.places[exam] = Some(place);
    }

    /// Puts the exam in the first slot that can take it, if there is one.
    pub fn put_first_fit(&mut self, exam: usize) -> Option<Place> {
        let instance = self.instance;
        let mut is_open = vec![true; self.free.len()];
        instance.clashing(exam).filter_map(|other| self.places[other]).for_each(|place| is_open[place.slot] = false);
        let place = instance.ties[exam].allowed(is_open.len()).filter(|&slot| is_open[slot]).find_map(|slot| {
            Some(Place { slot, room: instance.seating.best_fit(instance.sizes[exam], &self.free[slot])? })
        })?;
        self.put(exam, place);
        Some(place)
    }
}

/// Brélaz's DSATUR: the next exam is the one that has the fewest slots left, and then the most clashes. An exam that
/// fits in none of the `slots` gets no place.
pub(super) fn dsatur(instance: &Instance, slots: usize) -> Vec<Option<Place>> {
    let mut draft = Draft::new(instance, slots);
    let mut is_open: Vec<Vec<bool>> =
        instance.ties.iter().map(|ties| (0..slots).map(|slot| ties.allows(slot)).collect()).collect();
    let mut open_slots: Vec<usize> = is_open.iter().map(|own| own.iter().filter(|&&open| open).count()).collect();
    let mut waiting: Vec<usize> = (0..instance.exams()).collect();
    waiting.sort_by_key(|&exam| Reverse((instance.clashes[exam].len(), instance.sizes[exam])));
    while let Some(next) = (0..waiting.len()).min_by_key(|&place| open_slots[waiting[place]]) {
        let exam = waiting.remove(next);
        let Some(place) = draft.put_first_fit(exam) else { continue };
        for other in instance.clashing(exam) {
            open_slots[other] -= usize::from(std::mem::take(&mut is_open[other][place.slot]));
        }
    }
    draft.places
}
