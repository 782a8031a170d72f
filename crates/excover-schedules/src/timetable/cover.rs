//! A timetable as an exact cover problem.
//!
//! An option gives an exam a slot and a room. It covers the exam, an item for that slot of each clique that has the
//! exam, and the seats that it takes. With prices, it also colours an item of the exam with the slot, and each pair
//! of exams that clash has a priced option for each two slots.

use excover::{Bounds, BuildError, ColorId, Cost, ItemId, OptionId, Problem, ProblemBuilder, Use};

use super::clique;
use super::instance::{Instance, Place, Ties};
use super::spread::Prices;
use crate::as_puzzle::one_word;

/// The most uses of items by options in a problem. They take about a second to set up.
pub(super) const MOST_ENTRIES: usize = 10_000_000;

/// What a problem is built from.
#[derive(Clone, Copy)]
pub(super) struct Blueprint<'a> {
    pub instance: &'a Instance,
    pub slots: usize,
    /// A large clique. Without prices, timetables that differ only by renaming slots that no tie names are then left
    /// out, except those in which its exams take such slots in order.
    pub clique: &'a [usize],
    pub prices: Option<&'a Prices>,
    /// The names of the exams and of the rooms, if the items are to have names.
    pub names: Option<(&'a [String], &'a [String])>,
    pub most_entries: usize,
}

/// The exact cover problem, and what its options stand for.
pub(super) struct Cover {
    pub problem: Problem,
    /// The exam and place of each option. Those of pairs come later, and are not listed.
    options: Vec<(usize, Place)>,
    exams: usize,
}

impl Cover {
    /// The timetable that a solution stands for.
    pub fn decode(&self, solution: &[OptionId]) -> Vec<Place> {
        let mut places = vec![Place::default(); self.exams];
        for &(exam, place) in solution.iter().filter_map(|option| self.options.get(option.index())) {
            places[exam] = place;
        }
        places
    }
}

impl Blueprint<'_> {
    /// The problem, unless it has too many entries.
    pub fn build(self) -> Option<Cover> {
        let Self { instance, slots, .. } = self;
        let rooms = instance.seating.rooms.len();
        let pair_entries = self.prices.map_or(0, |_| instance.pairs().saturating_mul(3 * slots * slots));
        let members =
            (self.most_entries.checked_sub(pair_entries)? / (slots * rooms)).checked_sub(3 * instance.exams())?;
        let cliques = clique::cover(instance, self.clique, members)?;
        Some(self.build_with(&cliques).expect("the items differ, and the size is limited"))
    }

    fn name(&self, name: impl FnOnce(&[String], &[String]) -> String) -> String {
        self.names.map_or_else(String::new, |(exams, rooms)| one_word(&name(exams, rooms)))
    }

    /// The slots that each exam may have.
    fn open_slots(&self) -> Vec<Vec<usize>> {
        let ties = &self.instance.ties;
        let mut open: Vec<Vec<usize>> = ties.iter().map(|ties| ties.allowed(self.slots).collect()).collect();
        if self.prices.is_none() {
            let mut untied: Vec<usize> = (0..self.slots).collect();
            ties.iter().flat_map(Ties::named).for_each(|named| untied.retain(|&slot| slot != named));
            for (rank, &exam) in self.clique.iter().enumerate() {
                open[exam].retain(|slot| untied.binary_search(slot).ok().is_none_or(|place| place <= rank));
            }
        }
        open
    }

    fn build_with(&self, cliques: &[Vec<usize>]) -> Result<Cover, BuildError> {
        let Self { instance, slots, .. } = *self;
        let (seating, mut builder) = (&instance.seating, ProblemBuilder::new());
        let exams: Vec<ItemId> =
            (0..instance.exams()).map(|exam| builder.primary(self.name(|exams, _| exams[exam].clone()))).collect();
        let mut seats = Vec::new();
        for slot in (0..slots).filter(|_| seating.is_limited()) {
            for (room, &size) in seating.rooms.iter().enumerate() {
                let name =
                    self.name(|_, rooms| format!("{}@{}", rooms.get(room).map_or("seats", |name| name), slot + 1));
                seats.push(builder.bounded(name, Bounds::new(0, if seating.is_shared { size } else { 1 }))?);
            }
        }
        // For each exam, the item for the first slot of each of its cliques. Those for the other slots follow it.
        let mut first_items = vec![Vec::new(); exams.len()];
        for (clique, number) in cliques.iter().zip(1..) {
            for slot in 0..slots {
                let name = self.name(|_, _| format!("clash{number}@{}", slot + 1));
                // A clique with as many exams as there are slots has one in every slot.
                let item = if clique.len() == slots { builder.primary(name) } else { builder.secondary(name) };
                if slot == 0 {
                    clique.iter().for_each(|&exam| first_items[exam].push(item.index()));
                }
            }
        }
        let slot_items: Vec<ItemId> = exams.iter().filter_map(|_| self.prices.map(|_| builder.secondary(""))).collect();
        let colors: Vec<ColorId> = (0..slots).filter_map(|_| self.prices.map(|_| builder.color(""))).collect();
        let (open, mut options) = (self.open_slots(), Vec::new());
        for (exam, &size) in instance.sizes.iter().enumerate() {
            for &slot in &open[exam] {
                for room in (0..seating.rooms.len()).filter(|&room| seating.rooms[room] >= size) {
                    let cliques = first_items[exam].iter().map(|first| ItemId::new(first + slot));
                    let once = [exams[exam]].into_iter().chain(cliques).map(Use::from);
                    let color = slot_items.get(exam).map(|&item| Use::from((item, colors[slot])));
                    let seats = seats.get(slot * seating.rooms.len() + room);
                    let seats = seats.map(|&item| (item.into(), if seating.is_shared { size } else { 1 }));
                    builder.option_with_amounts(once.chain(color).map(|used| (used, 1)).chain(seats))?;
                    options.push((exam, Place { slot, room }));
                }
            }
        }
        if let Some(prices) = self.prices {
            let in_slot = |exam: usize, slot: usize| Use::from((slot_items[exam], colors[slot]));
            for (exam, clashes) in instance.clashes.iter().enumerate() {
                for clash in clashes.iter().filter(|clash| clash.exam as usize > exam) {
                    let (other, pair) = (clash.exam as usize, builder.primary(""));
                    for &slot in &open[exam] {
                        for &second in open[other].iter().filter(|&&second| second != slot) {
                            let option = builder.option([pair.into(), in_slot(exam, slot), in_slot(other, second)])?;
                            builder.set_cost(
                                option,
                                Cost::from(prices.between(slot, second) * i64::from(clash.students)),
                            )?;
                        }
                    }
                }
            }
        }
        Ok(Cover { problem: builder.build(), options, exams: exams.len() })
    }
}
