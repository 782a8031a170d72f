//! Which live options conflict: two do if they share an item that has room for only one of them, and don't agree on a
//! colour for it. A solution has at most one option of a *clique*, in which every two conflict.

use crate::problem::matrix::{Entry, NO_COLOR};
use crate::reduce::Propagator;

/// Whether a solution has at most one more use of the item, where uses that agree on a colour count as one.
pub(super) fn has_room_for_one(item: u32, domain: &Propagator) -> bool {
    domain.room(item) == 1
}

pub(super) fn clash(one: u32, other: u32) -> bool {
    one == NO_COLOR || one != other
}

/// Makes cliques maximal.
#[derive(Clone, Default)]
pub(super) struct Lifter {
    /// For each item, the last member that was seen to have it, as a count of all members so far, and its colour.
    marks: Vec<(u64, u32)>,
    members_seen: u64,
    candidates: Vec<u32>,
    pub ticks: u64,
}

impl Lifter {
    /// A clique stops growing after this many ticks. It is valid all the same.
    const MAX_TICKS: u64 = 200_000;

    /// Adds live options to a clique of live options until no more fit, and sorts it.
    pub fn lift(&mut self, clique: &mut Vec<u32>, domain: &Propagator) {
        let (matrix, until) = (domain.matrix(), self.ticks + Self::MAX_TICKS);
        self.marks.resize(matrix.item_count(), (0, NO_COLOR));
        let scarce = |option: u32| matrix.options[option].iter().filter(|entry| has_room_for_one(entry.item, domain));
        let rivals = |&&option: &&u32| scarce(option).map(|entry| domain.size(entry.item)).sum::<u32>();
        let Some(&first) = clique.iter().min_by_key(rivals) else { return };
        self.candidates.clear();
        for entry in scarce(first) {
            let column =
                domain.column(entry.item).filter(|&(option, color)| option != first && clash(entry.color(), color));
            self.candidates.extend(column.map(|(option, _)| option));
            self.ticks += 20 + 4 * domain.whole_column(entry.item).len() as u64;
        }
        for &member in clique.iter().filter(|&&member| member != first) {
            self.keep_rivals_of(member, domain);
        }
        while let Some(member) = self.candidates.pop().filter(|_| self.ticks < until) {
            clique.push(member);
            self.keep_rivals_of(member, domain);
        }
        clique.sort_unstable();
    }

    fn keep_rivals_of(&mut self, member: u32, domain: &Propagator) {
        let options = &domain.matrix().options;
        if self.candidates.is_empty() {
            return;
        }
        self.members_seen += 1;
        for entry in options[member].iter().filter(|entry| has_room_for_one(entry.item, domain)) {
            self.marks[entry.item as usize] = (self.members_seen, entry.color());
        }
        self.ticks += 30 + (self.candidates.len() * (15 + 2 * options[member].len())) as u64;
        let conflicts = |entry: &Entry| {
            let (seen, color) = self.marks[entry.item as usize];
            seen == self.members_seen && clash(color, entry.color())
        };
        self.candidates.retain(|&option| option != member && options[option].iter().any(conflicts));
    }
}
