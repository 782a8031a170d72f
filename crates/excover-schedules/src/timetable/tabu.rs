//! Tabu search for a timetable in a given number of slots.
//!
//! The exams that have a place keep every rule, and the others wait. A step places a waiting exam, and removes the
//! exams that clash with it or whose seats it needs. It picks the place where those weigh least. An exam gains weight
//! each time that it is placed at the expense of others, so the hard exams come to stay and the easy ones move.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::instance::{Instance, Place};
use super::meter::Meter;

/// An exam stays out of the slot that it lost for up to this many steps.
const TENURE: u64 = 10;
/// A step that never comes, until which an exam stays out of a slot that its ties forbid.
const NEVER: u64 = u64::MAX;

pub(super) struct Tabu<'a> {
    instance: &'a Instance,
    slots: usize,
    places: Vec<Option<Place>>,
    waiting: Vec<usize>,
    /// The exams of each slot and room.
    held: Vec<Vec<usize>>,
    /// The weight of an exam changes only while it waits.
    pub weights: Vec<u64>,
    /// For each exam and slot: the weight of the exams there that clash with it.
    clashing: Vec<u64>,
    /// For each exam and slot: the step until which the exam stays out.
    tabu_until: Vec<u64>,
    step: u64,
    random: ChaCha8Rng,
    /// The exams that must leave a room, and those that may.
    leaving: Vec<usize>,
    staying: Vec<usize>,
}

impl<'a> Tabu<'a> {
    /// Starts from places that keep every rule. Those in later slots than it has are dropped.
    pub fn new(instance: &'a Instance, slots: usize, start: &[Option<Place>], seed: u64) -> Self {
        let exams = instance.exams();
        let forbidden = instance.ties.iter().flat_map(|ties| (0..slots).map(|slot| !ties.allows(slot)));
        let mut tabu = Self {
            instance,
            slots,
            places: vec![None; exams],
            waiting: Vec::new(),
            held: vec![Vec::new(); slots * instance.seating.rooms.len()],
            weights: vec![1; exams],
            clashing: vec![0; exams * slots],
            tabu_until: forbidden.map(|is_forbidden| if is_forbidden { NEVER } else { 0 }).collect(),
            step: 0,
            random: ChaCha8Rng::seed_from_u64(seed),
            leaving: Vec::new(),
            staying: Vec::new(),
        };
        for (exam, place) in start.iter().enumerate() {
            match place.filter(|place| place.slot < slots) {
                Some(place) => tabu.put(exam, place),
                None => tabu.waiting.push(exam),
            }
        }
        tabu
    }

    fn index(&self, place: Place) -> usize {
        place.slot * self.instance.seating.rooms.len() + place.room
    }

    fn put(&mut self, exam: usize, place: Place) {
        let (index, weight) = (self.index(place), self.weights[exam]);
        self.held[index].push(exam);
        self.places[exam] = Some(place);
        self.instance.clashing(exam).for_each(|other| self.clashing[other * self.slots + place.slot] += weight);
    }

    fn remove(&mut self, exam: usize) {
        let place = self.places[exam].take().expect("only an exam with a place is removed");
        let (index, weight) = (self.index(place), self.weights[exam]);
        self.held[index].retain(|&other| other != exam);
        self.instance.clashing(exam).for_each(|other| self.clashing[other * self.slots + place.slot] -= weight);
        self.tabu_until[exam * self.slots + place.slot] = self.step + 1 + self.random.random_range(0..TENURE);
        self.waiting.push(exam);
    }

    /// Fills `leaving` with exams that must give up their seats to this one, apart from those that clash with it.
    /// Returns their weight and the seats that are then free, unless the room is too small.
    fn make_room(&mut self, exam: usize, place: Place, ticks: &mut u64) -> Option<(u64, u32)> {
        let Instance { seating, sizes, neighbors, .. } = self.instance;
        let taken = |exam: usize| seating.taken(sizes[exam], place.room);
        let room_for_others = seating.rooms[place.room].checked_sub(taken(exam))?;
        self.leaving.clear();
        if !seating.is_limited() {
            return Some((0, 0));
        }
        let held = &self.held[self.index(place)];
        self.staying.clear();
        self.staying.extend(held.iter().filter(|&&other| !neighbors[exam].contains(other)));
        let mut load: u32 = self.staying.iter().map(|&other| taken(other)).sum();
        *ticks += 30 + 6 * held.len() as u64;
        while load > room_for_others {
            // The next to leave has the least weight for each seat that it frees and that is needed.
            let freed = |other: usize| u64::from(taken(other).min(load - room_for_others));
            let others = self.staying.iter().enumerate();
            let (next, _) = others
                .min_by(|(_, a), (_, b)| (self.weights[**a] * freed(**b)).cmp(&(self.weights[**b] * freed(**a))))?;
            *ticks += 30 + 10 * self.staying.len() as u64;
            load -= taken(self.staying[next]);
            self.leaving.push(self.staying.swap_remove(next));
        }
        // A large exam that left late may have made room for a small one that left early.
        self.leaving.retain(|&other| {
            let fits = load + taken(other) <= room_for_others;
            load += if fits { taken(other) } else { 0 };
            !fits
        });
        Some((self.leaving.iter().map(|&other| self.weights[other]).sum(), room_for_others - load))
    }

    /// The place for an exam that removes the least weight, and then leaves the fewest seats free in its room.
    fn best_place(&mut self, exam: usize, ticks: &mut u64) -> Option<Place> {
        let (mut best, mut least) = (None, (u64::MAX, 0));
        let first = self.random.random_range(0..self.slots as u32) as usize;
        for slot in (first..self.slots).chain(0..first) {
            let clashing = self.clashing[exam * self.slots + slot];
            if clashing > least.0 || self.tabu_until[exam * self.slots + slot] > self.step {
                continue;
            }
            for room in 0..self.instance.seating.rooms.len() {
                let place = Place { slot, room };
                if let Some((weight, free)) = self.make_room(exam, place, ticks)
                    && (clashing + weight, free) < least
                {
                    (best, least) = (Some(place), (clashing + weight, free));
                }
            }
        }
        best
    }

    fn take_step(&mut self, ticks: &mut u64) {
        self.step += 1;
        *ticks += 150 + 6 * self.slots as u64;
        let turn = self.random.random_range(0..self.waiting.len() as u32) as usize;
        let exam = self.waiting[turn];
        let Some(place) = self.best_place(exam, ticks) else { return };
        self.waiting.swap_remove(turn);
        self.make_room(exam, place, ticks);
        let mut leaving = std::mem::take(&mut self.leaving);
        let rooms = &self.held[self.index(Place { room: 0, ..place })..][..self.instance.seating.rooms.len()];
        leaving.extend(rooms.iter().flatten().filter(|&&other| self.instance.neighbors[exam].contains(other)));
        leaving.iter().for_each(|&other| self.remove(other));
        self.weights[exam] += u64::from(!leaving.is_empty());
        self.put(exam, place);
        let moved = leaving.iter().chain([&exam]);
        *ticks += moved.map(|&exam| 100 + 3 * self.instance.clashes[exam].len() as u64).sum::<u64>();
        self.leaving = leaving;
    }

    /// Works for about `ticks`, and returns the timetable once every exam has a place.
    pub fn advance(&mut self, ticks: u64, meter: &mut Meter) -> Option<Vec<Place>> {
        let end = meter.ticks + ticks;
        while !self.waiting.is_empty() && meter.ticks < end {
            self.take_step(&mut meter.ticks);
            meter.nodes += 1;
        }
        self.places.iter().copied().collect()
    }
}
