//! Small random universities, and all their timetables by brute force.

mod explaining;
mod reading;
mod searching;

use excover::{Control, Settings};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::instance::Place;
use super::{Enrolments, Room, Rules, Sittings, Tie, Timetable};
use crate::{Aim, Outcome, Schedule};

/// Up to `exams` exams and some students, with seats, rooms or ties at random. The ties name slots up to `slots`.
fn university(seed: u64, exams: u32, slots: u32) -> (Enrolments, Rules) {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut pairs = Vec::new();
    for student in 0..random.random_range(exams..3 * exams) {
        for _ in 0..[1, 2, 2, 2, 2, 3][random.random_range(0..6)] {
            pairs.push((format!("s{student}"), format!("e{}", random.random_range(0..exams))));
        }
    }
    let (enrolments, mut rules) = (Enrolments::new(pairs).unwrap(), Rules::default());
    match random.random_range(0..4) {
        0 => {}
        1 => rules.seats = Some(random.random_range(5..14)),
        kind => {
            rules.rooms = [("Hall", 5..11), ("Lab", 2..6)]
                .map(|(name, seats)| Room { name: name.into(), seats: random.random_range(seats) })
                .into();
            rules.one_exam_per_room = kind == 3;
        }
    }
    for _ in 0..random.random_range(0..4) {
        let exam = enrolments.exams()[random.random_range(0..enrolments.exams().len() as u32) as usize].clone();
        let list = format!("{}, {}", random.random_range(1..=slots), random.random_range(1..=slots));
        let (only, not) = if random.random() { (list, String::new()) } else { (String::new(), list) };
        rules.ties.push(Tie { exam, only, not });
    }
    (enrolments, rules)
}

/// The same with a number of slots, and random prices.
fn priced_university(seed: u64, exams: u32, slots: u32) -> Timetable {
    let (enrolments, rules) = university(seed, exams, slots);
    let close = [None, Some(vec![1]), Some(vec![2, 0, 5])][seed as usize % 3].clone();
    let per_day = seed.is_multiple_of(5).then_some(2);
    Timetable::new(enrolments, &Rules { slots: Some(slots as usize), close, per_day, ..rules }).unwrap()
}

fn sittings(timetable: &Timetable, places: &[Place]) -> Sittings {
    Sittings::new(places, timetable.enrolments.exams(), &timetable.rules.room_names.list)
}

/// Calls `visit` with each timetable in this many slots that starts with these places, until it returns true.
fn visit_timetables(
    timetable: &Timetable,
    slots: usize,
    places: &mut Vec<Place>,
    visit: &mut impl FnMut(&[Place]) -> bool,
) -> bool {
    let (exam, sits, seating) = (places.len(), &timetable.enrolments.sits, &timetable.rules.seating);
    if exam == timetable.enrolments.exams().len() {
        return visit(places);
    }
    let size = |exam: usize| sits.iter().filter(|own| own.contains(&exam)).count() as u32;
    for slot in timetable.rules.ties[exam].allowed(slots) {
        let is_there = |&other: &usize| other < exam && places[other].slot == slot;
        if sits.iter().any(|own| own.contains(&exam) && own.iter().any(is_there)) {
            continue;
        }
        for (room, &seats) in seating.rooms.iter().enumerate() {
            let place = Place { slot, room };
            let taken: u32 = (0..exam).filter(|&other| places[other] == place).map(size).sum();
            if taken + size(exam) <= seats && (seating.is_shared || taken == 0) {
                places.push(place);
                if visit_timetables(timetable, slots, places, visit) {
                    return true;
                }
                places.pop();
            }
        }
    }
    false
}

fn fits(timetable: &Timetable, slots: usize) -> bool {
    visit_timetables(timetable, slots, &mut Vec::new(), &mut |_| true)
}

fn optimize(timetable: &Timetable) -> Outcome<Sittings> {
    timetable.search(Aim::Cheapest, &Settings::default(), &Control::new()).unwrap()
}

/// A student for each pair, written as two letters.
fn enrolments_of(pairs: &str) -> Enrolments {
    let students = pairs.split(' ').zip(1..);
    let pairs =
        students.flat_map(|(exams, number)| exams.chars().map(move |exam| (format!("s{number}"), exam.to_string())));
    Enrolments::new(pairs).unwrap()
}
