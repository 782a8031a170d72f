//! How each node of a batch was reached, to tell which options are in some solution.

use super::moves::{Moves, grow};
use super::slice::SLOTS;

const ROOT: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct Trail {
    /// Every move made: the move before it, and its option.
    moves: Vec<(u32, u32)>,
    /// The last move of each waiting node, and of each node of the round.
    waiting: Vec<u32>,
    round: Vec<u32>,
    /// For each option, whether it is in a solution found.
    pub useful: Vec<bool>,
}

impl Trail {
    pub fn start(&mut self, options: usize) {
        self.moves.clear();
        grow(&mut self.waiting, SLOTS);
        grow(&mut self.round, SLOTS);
        self.waiting[0] = ROOT;
        self.useful.clear();
        self.useful.resize(options, false);
    }

    pub fn len(&self) -> usize {
        self.moves.len()
    }

    /// Follows a round that popped the stack to this height, and then pushed its children and its survivors.
    pub fn follow(&mut self, height: usize, children: &Moves, forced: &Moves, survivors: &[u16]) {
        grow(&mut self.waiting, height + children.len() + 2 * SLOTS);
        self.round[..SLOTS].copy_from_slice(&self.waiting[height..][..SLOTS]);
        let (own, others) = self.waiting[height..].split_at_mut(children.len());
        own.iter_mut().zip(self.moves.len() as u32..).for_each(|(last, next)| *last = next);
        self.moves.extend(children.iter().map(|step| (self.round[step.slot], step.option as u32)));
        let numbered = forced.iter().zip(self.moves.len() as u32..);
        self.moves.extend(
            numbered.map(|(step, next)| (std::mem::replace(&mut self.round[step.slot], next), step.option as u32)),
        );
        others.iter_mut().zip(survivors).for_each(|(last, &slot)| *last = self.round[usize::from(slot)]);
    }

    /// Notes that the node in a slot of the round just followed is a solution.
    pub fn note_solution(&mut self, slot: usize) {
        let mut last = self.round[slot];
        while last != ROOT {
            let (before, option) = &mut self.moves[last as usize];
            self.useful[*option as usize] = true;
            // No later solution needs to walk this way again.
            last = std::mem::replace(before, ROOT);
        }
    }
}
