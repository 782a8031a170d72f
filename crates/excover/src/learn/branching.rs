//! Which literal to decide next: the most active variable, with the value that has served it best.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::literal::Literal;
use super::order::Order;
use super::trail::{OPEN, Trail};

/// After each conflict, those before it count this much. Values from 0.9 to 0.95 do about equally on `bench/wide.py`.
const DECAY: f32 = 0.92;

pub(super) struct Branching {
    order: Order,
    /// For each variable, the value that it had last.
    saved: Vec<bool>,
    /// For each variable, its value on the longest trail that had no conflict, and that trail's length. Going back to
    /// those values finds solutions far sooner than the saved ones alone.
    target: Vec<Option<bool>>,
    target_length: usize,
    resets: u32,
}

impl Branching {
    /// Until there are conflicts, it takes options in a random order.
    pub fn new(variables: u32, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        Self {
            order: Order::new((0..variables).map(|_| 1e-3 * rng.random::<f32>()).collect()),
            saved: vec![true; variables as usize],
            target: vec![None; variables as usize],
            target_length: 0,
            resets: 0,
        }
    }

    pub fn ticks(&self) -> u64 {
        self.order.ticks
    }

    /// The next decision, unless every variable has a value.
    pub fn next(&mut self, trail: &Trail) -> Option<Literal> {
        if trail.literals.len() == self.saved.len() {
            return None;
        }
        loop {
            let variable = self.order.pop().expect("the heap has every open variable");
            let literal = Literal::of(variable as u32);
            if trail.value(literal) == OPEN {
                return Some(if self.target[variable].unwrap_or(self.saved[variable]) { literal } else { !literal });
            }
        }
    }

    #[inline(always)]
    pub fn note_undone(&mut self, literal: Literal) {
        self.saved[literal.variable()] = literal.is_positive();
        self.order.insert(literal.variable());
    }

    /// Notes the variables `involved` in a conflict, and the literals of the levels before it.
    pub fn note_conflict(&mut self, involved: &[u32], consistent: &[Literal]) {
        involved.iter().for_each(|&variable| self.order.bump(variable as usize));
        self.order.fade(DECAY);
        if consistent.len() > self.target_length {
            self.target_length = consistent.len();
            self.order.ticks += 2 * consistent.len() as u64;
            consistent.iter().for_each(|literal| self.target[literal.variable()] = Some(literal.is_positive()));
        }
    }

    /// Lets any trail become the target. Every second time it also forgets the values, and prefers banning and taking
    /// options in turn: the first suits colourings and circuits, and the second rosters.
    pub fn reset_values(&mut self) {
        self.resets += 1;
        self.target_length = 0;
        if self.resets.is_multiple_of(2) {
            self.saved.fill(self.resets.is_multiple_of(4));
            self.target.fill(None);
            self.order.ticks += self.saved.len() as u64;
        }
    }
}
