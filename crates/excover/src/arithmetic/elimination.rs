//! Elimination modulo a prime power: all weights under which every option weighs a multiple of the modulus.
//!
//! Such weights form a module, which is kept as *generators*. A generator has a value for each parameter of an
//! [`Order`]. The work goes in rounds. A round works out every item's weight under every generator, collects a batch of
//! options that do not weigh zero, and combines the generators so that they do. The invariant is that the generators
//! span exactly the weights that respect the options so far. Once the items' total is zero under all of them, no
//! argument is left to find, so a problem that has solutions seldom pays for more than a few of its options.

use super::order::{Order, Scattered, Source};
use super::system::System;

/// Rows of weights are padded to a multiple of this, which the compiler turns into one vector.
const LANES: usize = 8;
type Lanes = [u16; LANES];
/// The most items or options of one step, which keeps a step far below a millisecond for few generators.
const STEP: usize = 256;
/// A batch has this many options more than there are generators, since some follow from the others.
const SPARE_OPTIONS: usize = 8;

/// A power of a prime. It is below 256, so a product of two residues fits in 16 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Modulus {
    pub prime: u16,
    pub value: u16,
    reciprocal: u16,
}

impl Modulus {
    /// All powers of a prime that are small enough, ascending.
    pub fn powers_of(prime: u16) -> impl Iterator<Item = Self> {
        let values = std::iter::successors(Some(prime), move |value| value.checked_mul(prime));
        values.take_while(|&value| value < 256).map(move |value| Self { prime, value, reciprocal: u16::MAX / value })
    }

    /// The remainder by Barrett's method, which vectors can do.
    #[inline(always)]
    pub fn reduce(self, number: u16) -> u16 {
        let quotient = ((u32::from(number) * u32::from(self.reciprocal)) >> 16) as u16;
        let rest = number - quotient * self.value;
        rest.min(rest.wrapping_sub(self.value))
    }

    /// The largest power of the prime that divides a residue other than zero.
    fn power_in(self, residue: u16) -> u16 {
        let mut power = 1;
        while residue.is_multiple_of(power * self.prime) {
            power *= self.prime;
        }
        power
    }

    /// Adds `factor` times `other` to `row`.
    #[inline(always)]
    fn add_multiple(self, row: &mut [u16], factor: u16, other: &[u16]) {
        row.iter_mut().zip(other).for_each(|(own, &other)| *own = self.reduce(*own + factor * other));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    /// The weights are worked out up to this step of the order.
    Weigh(usize),
    /// This many options have been looked at for the batch.
    Collect(usize),
    Eliminate,
    Finished,
}

pub(super) struct Elimination {
    pub modulus: Modulus,
    /// Each has its values for the parameters, for the items' total, and for the options of the batch.
    generators: Vec<Vec<u16>>,
    /// For each item, its weight under each generator, in `width` vectors.
    weights: Vec<Lanes>,
    width: usize,
    options: Scattered,
    /// Whether to give up when the items' total is zero under all generators.
    needs_total: bool,
    phase: Phase,
    pub ticks: u64,
}

impl Elimination {
    /// About the memory that it takes.
    pub fn bytes(system: &System, order: &Order) -> u64 {
        let parameters = (order.parameters + LANES + SPARE_OPTIONS) as u64;
        2 * parameters * (system.bounds.len() as u64 + 4 * parameters)
    }

    pub fn new(system: &System, order: &Order, modulus: Modulus) -> Self {
        let unit = |own: usize| (0..=order.parameters).map(|other| u16::from(other == own)).collect();
        Self {
            modulus,
            generators: (0..order.parameters).map(unit).collect(),
            weights: Vec::new(),
            width: 0,
            options: Scattered::new(system.options.len()),
            needs_total: true,
            phase: if order.parameters == 0 { Phase::Finished } else { Phase::Weigh(0) },
            ticks: 500 + (order.parameters * (100 + order.parameters / 2)) as u64,
        }
    }

    /// The same elimination, but one that also finds the weights under which the items' total is zero.
    pub fn for_any_total(self) -> Self {
        Self { needs_total: false, ..self }
    }

    /// Works for a short time. Returns whether it has finished.
    pub fn step(&mut self, system: &System, order: &Order) -> bool {
        match self.phase {
            Phase::Weigh(done) => self.weigh(system, order, done),
            Phase::Collect(seen) => self.collect(system, order, seen),
            Phase::Eliminate => self.eliminate(order),
            Phase::Finished => {}
        }
        self.phase == Phase::Finished
    }

    /// Works until it has finished or has taken `ticks` in all. Returns whether it has finished.
    pub fn run(&mut self, system: &System, order: &Order, ticks: u64) -> bool {
        while self.ticks < ticks && !self.step(system, order) {}
        self.phase == Phase::Finished
    }

    /// Once it has finished: the items' weights under each generator.
    pub fn generators(&self) -> impl Iterator<Item = Vec<i64>> {
        debug_assert_eq!(self.phase, Phase::Finished);
        let rows = || self.weights.as_flattened().chunks_exact(self.width * LANES);
        (0..self.generators.len()).map(move |generator| rows().map(|row| row[generator].into()).collect())
    }

    /// Once it has finished: goes on to the weights that are zero on the items whose bounds differ. Returns whether
    /// that changes anything.
    pub fn clear_loose_items(&mut self, system: &System, order: &Order) -> bool {
        for &(item, _) in order.steps.iter().filter(|(item, _)| !system.bounds[*item as usize].is_tight()) {
            if !self.generators.is_empty() {
                let row = self.row(item).to_vec();
                if self.add_to_batch(&row) {
                    self.phase = Phase::Eliminate;
                }
            }
        }
        self.phase != Phase::Finished
    }

    fn row(&self, item: u32) -> &[Lanes] {
        &self.weights[item as usize * self.width..][..self.width]
    }

    /// Makes `sum` the weights of an option.
    fn add_up(&mut self, system: &System, option: u32, sum: &mut [Lanes]) {
        let entries = &system.matrix.options[option];
        for (vector, sum) in sum.iter_mut().enumerate() {
            let mut lanes = [0; LANES];
            // So many residues can be added to one more without an overflow.
            for entries in entries.chunks(255) {
                for entry in entries {
                    let other = &self.weights[entry.item as usize * self.width + vector];
                    lanes = std::array::from_fn(|lane| lanes[lane] + other[lane]);
                }
                lanes = lanes.map(|lane| self.modulus.reduce(lane));
            }
            *sum = lanes;
        }
        self.ticks += (30 + (10 + 3 * entries.len()) * self.width) as u64;
    }

    fn weigh(&mut self, system: &System, order: &Order, done: usize) {
        let modulus = self.modulus;
        if done == 0 {
            self.width = self.generators.len().div_ceil(LANES);
            self.weights.clear();
            self.weights.resize(system.bounds.len() * self.width, [0; LANES]);
            self.generators.iter_mut().for_each(|generator| generator[order.parameters] = 0);
            self.ticks += 2 * self.weights.len() as u64;
        }
        let (mut row, mut total) = (vec![[0; LANES]; self.width], vec![0; self.width * LANES]);
        let end = order.steps.len().min(done + STEP);
        for &(item, source) in &order.steps[done..end] {
            match source {
                Source::Parameter(parameter) => {
                    let values = self.generators.iter().map(|generator| generator[parameter as usize]);
                    row.as_flattened_mut().iter_mut().zip(values).for_each(|(own, value)| *own = value);
                    self.ticks += 3 * self.generators.len() as u64;
                }
                Source::Option(option) => {
                    self.add_up(system, option, &mut row);
                    row.as_flattened_mut().iter_mut().for_each(|own| *own = modulus.reduce(modulus.value - *own));
                }
            }
            self.weights[item as usize * self.width..][..self.width].copy_from_slice(&row);
            let times = system.bounds[item as usize].min % u32::from(modulus.value);
            modulus.add_multiple(&mut total, times as u16, row.as_flattened());
            self.ticks += 30 + 10 * self.width as u64;
        }
        for (generator, part) in self.generators.iter_mut().zip(total) {
            generator[order.parameters] = modulus.reduce(generator[order.parameters] + part);
        }
        self.phase = if end < order.steps.len() { Phase::Weigh(end) } else { Phase::Collect(0) };
        if end == order.steps.len() {
            self.give_up_if_hopeless(order);
        }
    }

    fn give_up_if_hopeless(&mut self, order: &Order) {
        let is_of_use = |generator: &Vec<u16>| !self.needs_total || generator[order.parameters] != 0;
        if !self.generators.iter().any(is_of_use) {
            self.generators.clear();
            self.phase = Phase::Finished;
        }
    }

    fn batch_size(&self, order: &Order) -> usize {
        self.generators[0].len() - order.parameters - 1
    }

    /// Adds a row of weights that should be zero to the batch, unless it is zero. Returns whether it was added.
    fn add_to_batch(&mut self, row: &[Lanes]) -> bool {
        let is_new = row.iter().any(|&lanes| lanes != [0; LANES]);
        if is_new {
            self.generators.iter_mut().zip(row.as_flattened()).for_each(|(generator, &value)| generator.push(value));
            self.ticks += 5 * self.generators.len() as u64;
        }
        is_new
    }

    fn collect(&mut self, system: &System, order: &Order, seen: usize) {
        let mut row = vec![[0; LANES]; self.width];
        for _ in 0..STEP {
            let Some(place) = self.options.next() else {
                self.phase = if self.batch_size(order) == 0 { Phase::Finished } else { Phase::Eliminate };
                return;
            };
            self.add_up(system, system.options[place], &mut row);
            if self.add_to_batch(&row) && self.batch_size(order) >= self.generators.len() + SPARE_OPTIONS {
                self.phase = Phase::Eliminate;
                return;
            }
        }
        // A batch that fills slowly is closed when it has cost about as much as a new round will.
        let is_slow = seen > order.steps.len() && self.batch_size(order) > 0;
        self.phase = if is_slow { Phase::Eliminate } else { Phase::Collect(seen + STEP) };
    }

    /// Makes the last option of the batch weigh zero under all generators.
    fn eliminate(&mut self, order: &Order) {
        if self.batch_size(order) == 0 {
            self.phase = Phase::Weigh(0);
            return;
        }
        let modulus = self.modulus;
        let mut values: Vec<u16> = self.generators.iter_mut().filter_map(Vec::pop).collect();
        self.ticks += 100 + 15 * values.len() as u64;
        // The pivot is the value with the fewest factors of the prime, so it divides all the others.
        let places = (0..values.len()).filter(|&place| values[place] != 0);
        let Some(place) = places.min_by_key(|&place| modulus.power_in(values[place])) else { return };
        let (value, mut pivot) = (values.swap_remove(place), self.generators.swap_remove(place));
        let power = modulus.power_in(value);
        let minus_inverse = (1..modulus.value).find(|&own| modulus.reduce(own * value + power) == 0);
        let minus_inverse = minus_inverse.expect("the value over its power of the prime is a unit");
        for (generator, value) in self.generators.iter_mut().zip(values).filter(|(_, value)| *value != 0) {
            modulus.add_multiple(generator, modulus.reduce(value / power * minus_inverse), &pivot);
            self.ticks += 30 + pivot.len() as u64 / 2;
        }
        // A multiple of the pivot still respects the option, unless the value was a unit.
        pivot.iter_mut().for_each(|own| *own = modulus.reduce(*own * (modulus.value / power)));
        if pivot[..order.parameters].iter().any(|&own| own != 0) {
            self.generators.push(pivot);
        }
        self.ticks += 2 * u64::from(modulus.value);
        self.give_up_if_hopeless(order);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_of_16_bits_is_reduced_to_its_remainder() {
        for modulus in [2, 3, 5, 7, 11, 13, 127, 251].into_iter().flat_map(Modulus::powers_of) {
            assert!((0..=u16::MAX).all(|number| modulus.reduce(number) == number % modulus.value), "{modulus:?}");
        }
    }
}
