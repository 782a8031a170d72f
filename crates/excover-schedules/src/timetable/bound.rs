//! Counting arguments for the number of slots that a timetable needs.

use std::cmp::Reverse;

use super::instance::Instance;

/// Why there is no timetable in fewer slots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    /// This exam is larger than every room.
    TooLarge(usize),
    /// This exam may have none of the earlier slots.
    Tied(usize),
    /// Every two of these exams clash.
    Clique(Vec<usize>),
    /// The exams of at least `size` students need `needed` seats, and the rooms that are large enough have `offered`.
    Seats { size: u32, needed: u64, offered: u64 },
    /// There are `needed` exams of at least `size` students, and the rooms of a slot can hold `offered` of them.
    Exams { size: u32, needed: u64, offered: u64 },
}

/// A number of slots that every timetable has, and why. It is `usize::MAX` if no number is enough.
#[derive(Clone, Debug)]
pub(super) struct Need {
    pub slots: usize,
    pub reason: Reason,
}

/// The strongest of the arguments. Of equally strong ones it is the easiest to follow.
pub(super) fn slots_needed(instance: &Instance, clique: &[usize]) -> Need {
    let mut need = Need { slots: clique.len(), reason: Reason::Clique(clique.to_vec()) };
    let mut offer = |slots: usize, reason: Reason| {
        if slots > need.slots {
            need = Need { slots, reason };
        }
    };
    let (seating, horizon) = (&instance.seating, instance.tied_slots() + 1);
    for (exam, ties) in instance.ties.iter().enumerate() {
        offer(ties.allowed(horizon).next().map_or(usize::MAX, |slot| slot + 1), Reason::Tied(exam));
    }
    let mut exams: Vec<usize> = (0..instance.exams()).collect();
    exams.sort_by_key(|&exam| Reverse(instance.sizes[exam]));
    let mut seats: u64 = instance.sizes.iter().map(|&size| u64::from(size)).sum();
    for (rank, &exam) in exams.iter().enumerate().rev() {
        let size = instance.sizes[exam];
        let rooms = || seating.rooms.iter().filter(|&&room| room >= size);
        if rooms().next().is_none() {
            offer(usize::MAX, Reason::TooLarge(exams[0]));
            break;
        }
        let offered = rooms().map(|&room| u64::from(room)).sum();
        offer(seats.div_ceil(offered) as usize, Reason::Seats { size, needed: seats, offered });
        let offered = rooms().map(|&room| if seating.is_shared { u64::from(room / size) } else { 1 }).sum();
        let needed = rank as u64 + 1;
        offer(needed.div_ceil(offered) as usize, Reason::Exams { size, needed, offered });
        seats -= u64::from(size);
    }
    need
}
