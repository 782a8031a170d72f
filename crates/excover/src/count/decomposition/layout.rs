//! What the bits of a layer's keys mean.
//!
//! A key says what is left of the problem within the scope, and not how that came about. It has two kinds of part.
//!
//! - A *ban* is a bit that rules out a class of options: those that the same earlier options conflict with. All conflicts
//!   are bans, whether they come from exact items, secondary items or colours.
//! - A *demand* says how many more options an item needs, and for an item with a larger bound how many it has room for.
//!
//! An option without a ban is allowed, and an item without a demand has its own bounds. Each layer is laid out anew, so
//! a key is only as long as its own layer needs.

use std::ops::Range;

use super::renaming::Renaming;
use super::schedule::Schedule;
use crate::Bounds;
use crate::bitset::words_for;
use crate::count::field::{Field, is_counter};

/// A longer key has far too many states anyway.
pub(super) const MOST_WORDS: usize = 16;
pub(super) const NO_BIT: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(super) struct Demand {
    pub item: u32,
    /// The options that it speaks of. Just before a fork, an item has one demand for each part.
    pub range: Range<u32>,
    pub need: Field,
    /// It has no bits unless the item is a counter.
    pub room: Field,
}

impl Demand {
    pub fn is_counter(&self) -> bool {
        self.room.bits > 0
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    pub scope: Range<u32>,
    /// The options that may be banned, ascending, each with its bit.
    pub bans: Vec<(u32, u32)>,
    pub demands: Vec<Demand>,
    /// Fields of equal length whose order does not matter.
    pub planes: Vec<Field>,
    pub bits: u32,
}

impl Layout {
    /// The layout for options in these classes, and for demands of these items and ranges, unless its key is too long.
    pub fn new(
        schedule: &Schedule,
        renaming: Option<&Renaming>,
        scope: Range<u32>,
        (members, class_count): (Vec<(u32, u32)>, usize),
        demands: Vec<(u32, Range<u32>)>,
    ) -> Option<Self> {
        let mut layout = Self { scope, bans: members, ..Self::default() };
        let mut bit_of = vec![NO_BIT; class_count];
        let is_symmetric =
            |renaming: &&Renaming| demands.iter().all(|own| renaming.keeps(schedule.uses(own.0, &own.1)));
        let rows = renaming.filter(is_symmetric).and_then(|renaming| layout.rows_of_classes(renaming, class_count));
        for plane in 0..rows.as_ref().map_or(0, |rows| rows[0].len()) {
            let rows = rows.as_ref()?;
            let field = layout.allocate(rows.len() as u32);
            rows.iter().zip(0..).for_each(|(row, place)| bit_of[row[plane] as usize] = field.first_bit() + place);
            layout.planes.push(field);
        }
        for (_, class) in &mut layout.bans {
            if bit_of[*class as usize] == NO_BIT {
                bit_of[*class as usize] = layout.bits;
                layout.bits += 1;
            }
            *class = bit_of[*class as usize];
        }
        for (item, range) in demands {
            let bounds = schedule.matrix.bounds[item as usize];
            let room_bits = if is_counter(bounds) { most_room(schedule, item).max(1).ilog2() + 1 } else { 0 };
            let (need, room) = (layout.allocate(room_bits.max(1)), layout.allocate(room_bits));
            layout.demands.push(Demand { item, range, need, room });
        }
        (layout.words() <= MOST_WORDS).then_some(layout)
    }

    pub fn words(&self) -> usize {
        words_for(self.bits as usize).max(1)
    }

    fn allocate(&mut self, bits: u32) -> Field {
        if bits == 0 {
            return Field::default();
        }
        if self.bits % 64 + bits > 64 {
            self.bits = self.bits.next_multiple_of(64);
        }
        self.bits += bits;
        Field { word: (self.bits - bits) / 64, shift: ((self.bits - bits) % 64) as u8, bits: bits as u8 }
    }

    /// The bit that bans an option, or `NO_BIT`.
    pub fn ban(&self, option: u32) -> u32 {
        self.bans.binary_search_by_key(&option, |&(own, _)| own).map_or(NO_BIT, |place| self.bans[place].1)
    }

    /// The demand of an item that speaks of an option.
    pub fn demand(&self, item: u32, option: u32) -> Option<&Demand> {
        self.demands.iter().find(|demand| demand.item == item && demand.range.contains(&option))
    }

    /// The classes that renaming moves, in rows with one of each plane. There are none unless renaming permutes the
    /// classes just as it does the planes. This is called while `bans` has classes in place of bits.
    fn rows_of_classes(&self, renaming: &Renaming, class_count: usize) -> Option<Vec<Vec<u32>>> {
        // For each class: its row and plane, or none if it stays in its place.
        let mut seats: Vec<Option<Option<(usize, usize)>>> = vec![None; class_count];
        let mut rows: Vec<Vec<u32>> = Vec::new();
        for &(option, class) in &self.bans {
            let mut seat = None;
            if let Some((options, plane)) = renaming.row(option) {
                let classes: Vec<u32> = options.iter().map(|&option| self.ban(option)).collect();
                if classes.contains(&NO_BIT) {
                    return None;
                }
                if classes.iter().any(|&other| other != class) {
                    let row = rows.iter().position(|row| *row == classes).unwrap_or(rows.len());
                    rows.extend((row == rows.len()).then_some(classes));
                    seat = Some((row, plane));
                }
            }
            if *seats[class as usize].get_or_insert(seat) != seat || rows.len() >= 64 {
                return None;
            }
        }
        (!rows.is_empty()).then_some(rows)
    }
}

/// The room of a counter that has no demand yet.
pub(super) fn most_room(schedule: &Schedule, item: u32) -> u64 {
    let Bounds { min, max } = schedule.matrix.bounds[item as usize];
    u64::from(max).min(schedule.uses(item, &(0..u32::MAX)).len() as u64).max(min.into())
}
