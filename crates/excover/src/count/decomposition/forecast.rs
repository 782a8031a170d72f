//! How many states a walk has still to go through.
//!
//! The tree bounds the states before each step by a number of bits. Most of those states are impossible or equal, so a
//! layer of `b` bits is taken to have `2^(e b)` states, with the *exponent* `e` that fits the layers so far.

use super::schedule::Schedule;
use super::walk::TICKS_PER_TRANSITION;
use crate::search::Effort;

/// Steps are tallied by their bits, in this many parts of a bit.
const PARTS: f64 = 2.0;
/// The exponent tends to rise, and large layers miss the cache. So a forecast is raised by this power of its ratio to the
/// work so far. Without that, the walk keeps the lead on domino tilings from a sweep that is five times as fast.
const CAUTION: f64 = 0.2;

#[derive(Clone, Debug, Default)]
pub(super) struct Growth {
    /// For each number of bits, the steps that are begun and those that are not.
    begun: Vec<u32>,
    ahead: Vec<u32>,
    /// The states of the layers so far, and the most in one.
    states: u64,
    pub most_states: usize,
    /// The ticks of making transitions, and the states that are expanded with the work that took.
    making: u64,
    expanded: u64,
    expanding: Effort,
    exponent: f64,
}

fn place(bits: f32) -> usize {
    (f64::from(bits).min(200.0) * PARTS).round() as usize
}

fn states_of(steps: &[u32], exponent: f64) -> f64 {
    let ratio = (exponent / PARTS).exp2();
    steps.iter().rev().fold(0.0, |sum, &count| sum * ratio + f64::from(count))
}

impl Growth {
    pub fn new(schedule: &Schedule) -> Self {
        let length = schedule.steps.iter().map(|step| place(step.bits) + 1).max().unwrap_or(0);
        let mut ahead = vec![0; length];
        schedule.steps.iter().for_each(|step| ahead[place(step.bits)] += 1);
        Self { begun: vec![0; length], ahead, exponent: 1.0, ..Self::default() }
    }

    pub fn note_step(&mut self, bits: f32) {
        self.ahead[place(bits)] -= 1;
        self.begun[place(bits)] += 1;
    }

    /// A layer of this many states is about to be expanded, by a transition that took these ticks to make.
    pub fn note_layer(&mut self, states: usize, ticks: u64) {
        self.states += states as u64;
        self.most_states = self.most_states.max(states);
        self.making += ticks;
        // The exponent changes little from layer to layer, so a few steps of bisection around the last one are enough.
        for change in [0.16, 0.08, 0.04, 0.02, 0.01, 0.005] {
            let is_high = states_of(&self.begun, self.exponent) > self.states as f64;
            self.exponent = (self.exponent + if is_high { -change } else { change }).clamp(0.1, 1.05);
        }
    }

    pub fn note_expansion(&mut self, states: usize, effort: Effort) {
        self.expanded += states as u64;
        self.expanding += effort;
    }

    /// The ticks for the steps ahead and for some states of the current one, given what adding up an edge costs.
    pub fn ticks_left(&self, states_left: usize, per_edge: f64) -> f64 {
        let per_step = (self.making + 3 * TICKS_PER_TRANSITION) as f64 / (states_of(&self.begun, 0.0) + 1.0);
        let work = self.expanding.ticks as f64 + per_edge * self.expanding.nodes as f64;
        // The first few states cost far more than most will, so they are mixed with some of a usual cost.
        let per_state = (work + 2000.0 * 150.0) / (self.expanded as f64 + 2000.0);
        let expanding = (states_of(&self.ahead, self.exponent) + states_left as f64) * per_state;
        let caution = (expanding / (work + 1.0)).powf(CAUTION).clamp(1.0, 4.0);
        caution * expanding + states_of(&self.ahead, 0.0) * per_step
    }

    /// The factor by which `ticks_left` may well be too low. It grows with the bits by which the widest layer ahead
    /// exceeds all so far, and with the bits of that layer that the exponent leaves out. A dense problem has many of
    /// those, and its layers go on growing long after their bits have stopped.
    pub fn error_factor(&self) -> f64 {
        let widest = |steps: &[u32]| steps.iter().rposition(|&count| count > 0).unwrap_or(0) as f64 / PARTS;
        let unseen = (widest(&self.ahead) - widest(&self.begun)).max(0.0);
        1.5 * (unseen / 20.0 + widest(&self.ahead) * (1.0 - self.exponent).max(0.0) / 2.5).exp2()
    }
}
