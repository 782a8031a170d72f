//! The rules of a timetable, as a user gives them.

use serde::{Deserialize, Serialize};

use super::enrolments::{Enrolments, Names};
use super::instance::{Seating, Ties};
use super::spread::Prices;
use super::{MAX_ROOMS, MAX_SLOTS};

/// Carter, Laporte and Lee's prices for two exams that are 1 to 5 slots apart.
const DEFAULT_PRICES: [u32; 5] = [16, 8, 4, 2, 1];
/// The bound on a student's price takes time that doubles with each distance.
const MOST_DISTANCES: usize = 10;
/// With these limits, no sum of prices or of seats overflows.
const HIGHEST_PRICE: u32 = 1_000_000;
const MOST_SEATS: u32 = 10_000_000;

/// A room that is free in every slot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Room {
    /// Its name.
    pub name: String,
    /// The most students that it holds at once.
    pub seats: u32,
}

/// Ties an exam to some slots, or keeps it from some.
///
/// Slots are written as numbers from 1, ranges or names, with commas between: `1, 4-6, Fri am`. An exam with several
/// ties may have any slot of their `only` lists that is in no `not` list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tie {
    /// The exam's name.
    pub exam: String,
    /// The exam is in one of these slots, unless this is empty.
    pub only: String,
    /// The exam is in none of these slots.
    pub not: String,
}

/// What a timetable must keep to, besides giving no student two exams at once, and what it pays for.
///
/// With a number of slots, the cost is the price of exams that are close together. Without, it is the number of slots.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// The number of slots.
    pub slots: Option<usize>,
    /// A name for each slot. They also give the number of slots.
    pub slot_names: Vec<String>,
    /// The most students in one slot. It can't be given with `rooms`.
    pub seats: Option<u32>,
    /// Each exam is held in one of these rooms. Exams share a room while its seats last.
    pub rooms: Vec<Room>,
    /// Whether exams may not share a room.
    pub one_exam_per_room: bool,
    /// The exams that are tied to slots, or kept from them.
    pub ties: Vec<Tie>,
    /// What a student pays for two exams that are 1, 2 and more slots apart. The default is 16, 8, 4, 2 and 1.
    pub close: Option<Vec<u32>>,
    /// The slots of a day. With it, only exams on the same day have a price.
    pub per_day: Option<usize>,
}

/// [`Rules`] that make sense, with numbers in place of names.
#[derive(Clone, Debug)]
pub(super) struct CheckedRules {
    pub slots: Option<usize>,
    pub slot_names: Names,
    pub room_names: Names,
    pub seating: Seating,
    /// Those of each exam.
    pub ties: Vec<Ties>,
    pub prices: Prices,
}

fn require(holds: bool, message: impl Into<String>) -> Result<(), String> {
    if holds { Ok(()) } else { Err(message.into()) }
}

fn distinct<'a>(noun: &str, list: impl IntoIterator<Item = &'a String>) -> Result<Names, String> {
    let mut names = Names::default();
    for (number, name) in list.into_iter().enumerate() {
        require(!name.trim().is_empty(), format!("{noun} {} has no name", number + 1))?;
        require(names.add(name) == number, format!("two {noun}s are called `{name}`"))?;
    }
    Ok(names)
}

/// The slot, from 0, with this name or this number.
pub(super) fn slot_of(text: &str, names: &Names) -> Result<usize, String> {
    match text.trim().parse::<usize>() {
        Ok(number @ 1..=MAX_SLOTS) => Ok(number - 1),
        Ok(_) => Err(format!("slots are numbered from 1 to at most {MAX_SLOTS}, and `{text}` is not")),
        Err(_) => names.get("slot", text.trim()),
    }
}

/// The slots of a list such as `1, 4-6, Fri am`.
fn slots_of(list: &str, names: &Names) -> Result<Vec<usize>, String> {
    let mut slots = Vec::new();
    for part in list.split([',', ';']).filter(|part| !part.trim().is_empty()) {
        let ends = part.split_once(['-', '–']).map(|(first, last)| (slot_of(first, names), slot_of(last, names)));
        match (slot_of(part, names), ends) {
            (Ok(slot), _) => slots.push(slot),
            (_, Some((Ok(first), Ok(last)))) if first <= last => slots.extend(first..=last),
            (Err(why), _) => return Err(format!("{why}; write slots as in `1, 4-6`")),
        }
    }
    Ok(slots)
}

impl Rules {
    pub(super) fn check(&self, enrolments: &Enrolments) -> Result<CheckedRules, String> {
        let (named, slot_names) = (self.slot_names.len(), distinct("slot", &self.slot_names)?);
        for name in &slot_names.list {
            let is_clear = name.parse::<usize>().is_err() && !name.contains([',', ';']);
            require(is_clear, format!("a slot's name is no number and has no comma or semicolon, unlike `{name}`"))?;
        }
        let slots = self.slots.or((named > 0).then_some(named));
        if let Some(slots) = slots {
            require((1..=MAX_SLOTS).contains(&slots), format!("the number of slots is from 1 to {MAX_SLOTS}"))?;
            require(named == 0 || named == slots, format!("there are {slots} slots, but {named} names for them"))?;
        }
        require(
            slots.is_some() || self.close.is_none() && self.per_day.is_none(),
            "a price for exams that are close together needs a number of slots",
        )?;
        Ok(CheckedRules {
            slots,
            room_names: distinct("room", self.rooms.iter().map(|room| &room.name))?,
            seating: self.seating()?,
            ties: self.ties_of_exams(enrolments, &slot_names)?,
            prices: self.prices()?,
            slot_names,
        })
    }

    fn seating(&self) -> Result<Seating, String> {
        require(self.seats.is_none() || self.rooms.is_empty(), "give the seats of a slot or its rooms, and not both")?;
        require(!self.one_exam_per_room || !self.rooms.is_empty(), "one exam to a room needs a list of rooms")?;
        require(self.rooms.len() <= MAX_ROOMS, format!("there are more than {MAX_ROOMS} rooms, which is the limit"))?;
        let rooms: Vec<u32> = self.rooms.iter().map(|room| room.seats).chain(self.seats).collect();
        let are_in_range = rooms.iter().all(|seats| (1..=MOST_SEATS).contains(seats));
        require(are_in_range, format!("a number of seats is from 1 to {MOST_SEATS}"))?;
        Ok(if rooms.is_empty() { Seating::unlimited() } else { Seating { rooms, is_shared: !self.one_exam_per_room } })
    }

    fn prices(&self) -> Result<Prices, String> {
        let by_distance = self.close.clone().unwrap_or_else(|| DEFAULT_PRICES.into());
        require(by_distance.len() <= MOST_DISTANCES, format!("at most {MOST_DISTANCES} distances have a price"))?;
        let are_in_range = by_distance.iter().all(|&price| price <= HIGHEST_PRICE);
        require(are_in_range, format!("a price is at most {HIGHEST_PRICE}"))?;
        require(self.per_day != Some(0), "a day has at least one slot")?;
        Ok(Prices { by_distance, per_day: self.per_day.unwrap_or(usize::MAX) })
    }

    fn ties_of_exams(&self, enrolments: &Enrolments, slot_names: &Names) -> Result<Vec<Ties>, String> {
        let mut ties = vec![Ties::default(); enrolments.exams().len()];
        for tie in &self.ties {
            let own = &mut ties[enrolments.exams.get("exam", &tie.exam)?];
            let add = |slots: &mut Vec<usize>, list: &str| {
                slots.extend(slots_of(list, slot_names).map_err(|why| format!("the slots of `{}`: {why}", tie.exam))?);
                slots.sort_unstable();
                slots.dedup();
                Ok::<(), String>(())
            };
            if !tie.only.trim().is_empty() {
                add(own.only.get_or_insert_default(), &tie.only)?;
            }
            add(&mut own.not, &tie.not)?;
        }
        Ok(ties)
    }
}
