//! Simulated annealing, which spreads out each student's exams.
//!
//! A move exchanges exams between two slots. It takes a *Kempe chain*: an exam, those in the other slot that clash
//! with it, those in the first slot that clash with them, and so on. No move therefore makes a clash. The annealing
//! runs in rounds, each twice as long as the one before, so that it has a good timetable whenever it is stopped.

use std::cmp::Reverse;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::instance::{ExamSet, Instance, Place, members_of_word};
use super::meter::Meter;
use super::spread::Prices;

/// The first temperature of a round, as a multiple of the first timetable's price for each exam, and the last, as a
/// multiple of the lowest price. Hotter stages only shuffle the Toronto timetables, and colder ones gain less than longer stages.
const HOTTEST: f64 = 1.0;
const COLDEST: f64 = 2.0;
/// Each stage of a round is this much cooler than the one before.
const COOLING: f64 = 0.97;
/// The moves that each stage of the first round tries, for each exam.
const FIRST_MOVES: u64 = 2;

pub(super) struct Annealer<'a> {
    instance: &'a Instance,
    slots: usize,
    /// For each slot, the other slots that have a price with it.
    near: Vec<Vec<(usize, i64)>>,
    places: Vec<Place>,
    held: Vec<ExamSet>,
    /// The free seats of each room in each slot.
    free: Vec<Vec<u32>>,
    /// For each exam and slot: the students that the exam has in common with the exams there.
    shared: Vec<u32>,
    cost: i64,
    pub best: Vec<Place>,
    pub best_cost: i64,
    /// The exams of a move, each with the place that it gets.
    chain: Vec<(usize, Place)>,
    /// The free seats of the move's two slots after it.
    free_after: [Vec<u32>; 2],
    hottest: f64,
    coldest: f64,
    temperature: f64,
    moves_per_stage: u64,
    moves_left: u64,
    /// The rounds that are finished.
    pub rounds: u32,
    random: ChaCha8Rng,
}

/// About `e^-x`, from operations that give the same result on every machine.
fn exp_of_minus(x: f64) -> f64 {
    (0..6).fold((1.0 - x / 64.0).max(0.0), |power, _| power * power)
}

impl<'a> Annealer<'a> {
    /// Starts from a timetable. It needs at least two slots to advance.
    pub fn new(instance: &'a Instance, slots: usize, prices: &Prices, places: Vec<Place>, seed: u64) -> Self {
        let exams = instance.exams();
        let near = |slot| (0..slots).map(move |other| (other, prices.between(slot, other))).filter(|near| near.1 > 0);
        let mut annealer = Self {
            instance,
            slots,
            near: (0..slots).map(|slot| near(slot).collect()).collect(),
            places: places.clone(),
            held: vec![ExamSet::of(exams, []); slots],
            free: vec![instance.seating.rooms.clone(); slots],
            shared: vec![0; exams * slots],
            cost: 0,
            best: places,
            best_cost: 0,
            chain: Vec::new(),
            free_after: Default::default(),
            hottest: 0.0,
            coldest: 0.0,
            temperature: 0.0,
            moves_per_stage: FIRST_MOVES * exams as u64,
            moves_left: 0,
            rounds: 0,
            random: ChaCha8Rng::seed_from_u64(seed),
        };
        for (exam, &Place { slot, room }) in annealer.places.iter().enumerate() {
            annealer.held[slot].insert(exam);
            annealer.free[slot][room] -= instance.seating.taken(instance.sizes[exam], room);
            for clash in &instance.clashes[exam] {
                annealer.shared[clash.exam as usize * slots + slot] += clash.students;
            }
        }
        let paid: Vec<i64> = (0..exams).map(|exam| annealer.price(exam, annealer.places[exam].slot, slots)).collect();
        annealer.cost = paid.iter().sum::<i64>() / 2;
        annealer.best_cost = annealer.cost;
        let cheapest = prices.by_distance.iter().filter(|&&price| price > 0).min().map_or(1.0, |&price| price.into());
        annealer.coldest = COLDEST * cheapest;
        annealer.hottest = (HOTTEST * annealer.cost as f64 / exams as f64).max(8.0 * annealer.coldest);
        annealer.temperature = annealer.hottest;
        annealer
    }

    /// What the exam's students would pay if it were in this slot, without the exams of the slot `ignored`.
    fn price(&self, exam: usize, slot: usize, ignored: usize) -> i64 {
        let shared = &self.shared[exam * self.slots..][..self.slots];
        let near = self.near[slot].iter().filter(|near| near.0 != ignored);
        near.map(|&(other, price)| price * i64::from(shared[other])).sum()
    }

    /// Adds the Kempe chain of an exam in one of the two slots to the move, and takes its exams out of `held`.
    fn add_chain(&mut self, exam: usize, pair: [usize; 2]) {
        let across = |slot: usize| Place { slot: pair[0] + pair[1] - slot, room: 0 };
        let mut next = self.chain.len();
        self.held[self.places[exam].slot].remove(exam);
        self.chain.push((exam, across(self.places[exam].slot)));
        while let Some(&(member, target)) = self.chain.get(next) {
            next += 1;
            if self.shared[member * self.slots + target.slot] == 0 {
                continue;
            }
            let words = self.held[target.slot].0.iter_mut().zip(&self.instance.neighbors[member].0);
            for (index, (held, neighbors)) in words.enumerate() {
                let joining = *held & neighbors;
                *held ^= joining;
                members_of_word(index, joining).for_each(|other| self.chain.push((other, across(target.slot))));
            }
        }
    }

    /// Finds rooms for the exams of the move, the largest first. Returns whether all fit.
    fn seat_chain(&mut self, pair: [usize; 2]) -> bool {
        let Instance { seating, sizes, .. } = self.instance;
        let side = |slot: usize| usize::from(slot == pair[1]);
        self.free_after.iter_mut().zip(pair).for_each(|(free, slot)| free.clone_from(&self.free[slot]));
        for &(exam, _) in &self.chain {
            let Place { slot, room } = self.places[exam];
            self.free_after[side(slot)][room] += seating.taken(sizes[exam], room);
        }
        if seating.rooms.len() > 1 {
            self.chain.sort_unstable_by_key(|&(exam, _)| (Reverse(sizes[exam]), exam));
        }
        self.chain.iter_mut().all(|(exam, target)| {
            let free = &mut self.free_after[side(target.slot)];
            let Some(room) = seating.best_fit(sizes[*exam], free) else { return false };
            free[room] -= seating.taken(sizes[*exam], room);
            target.room = room;
            true
        })
    }

    /// Finds rooms for the move, if need be by seating anew all exams of the two slots.
    fn seat(&mut self, pair: [usize; 2], ticks: &mut u64) -> bool {
        let rooms = self.instance.seating.rooms.len();
        let mut fits = self.seat_chain(pair);
        if !fits && rooms > 1 {
            for slot in pair {
                self.chain.extend(self.held[slot].iter().map(|exam| (exam, self.places[exam])));
            }
            fits = self.seat_chain(pair);
        }
        *ticks += (self.chain.len() * (20 + 4 * rooms)) as u64;
        fits
    }

    fn try_move(&mut self, ticks: &mut u64) {
        let instance = self.instance;
        let exam = self.random.random_range(0..instance.exams() as u32) as usize;
        let from = self.places[exam].slot;
        let pair = [from, (from + self.random.random_range(1..self.slots as u32) as usize) % self.slots];
        self.chain.clear();
        self.add_chain(exam, pair);
        // Where seats are short, an exam can move only if another comes the other way.
        if instance.seating.is_limited() && self.random.random() {
            let others = self.held[pair[1]].iter().count().max(1) as u32;
            let other = self.held[pair[1]].iter().nth(self.random.random_range(0..others) as usize);
            other.into_iter().for_each(|other| self.add_chain(other, pair));
        }
        let words = instance.exams().div_ceil(64);
        *ticks += (100 + self.chain.len() * (50 + 3 * words + 4 * self.near[from].len())) as u64;
        // Two exams of the chain that clash are in different slots of the pair, and stay as far apart.
        let change = |&(exam, target): &(usize, Place)| {
            let from = self.places[exam].slot;
            self.price(exam, target.slot, from) - self.price(exam, from, target.slot)
        };
        let change: i64 = self.chain.iter().map(change).sum();
        let is_made = (change <= 0 || self.random.random::<f64>() < exp_of_minus(change as f64 / self.temperature))
            && self.chain.iter().all(|&(exam, target)| instance.ties[exam].allows(target.slot))
            && self.seat(pair, ticks);
        if is_made {
            self.make_move(pair, change, ticks);
        }
        self.chain.iter().for_each(|&(exam, _)| self.held[self.places[exam].slot].insert(exam));
    }

    fn make_move(&mut self, pair: [usize; 2], change: i64, ticks: &mut u64) {
        for &(exam, target) in &self.chain {
            let from = std::mem::replace(&mut self.places[exam], target).slot;
            if from != target.slot {
                for clash in &self.instance.clashes[exam] {
                    let shared = &mut self.shared[clash.exam as usize * self.slots..];
                    shared[from] -= clash.students;
                    shared[target.slot] += clash.students;
                }
                *ticks += 4 * self.instance.clashes[exam].len() as u64;
            }
        }
        self.free_after.iter_mut().zip(pair).for_each(|(free, slot)| std::mem::swap(free, &mut self.free[slot]));
        self.cost += change;
        if self.cost < self.best_cost {
            self.best_cost = self.cost;
            self.best.copy_from_slice(&self.places);
            *ticks += self.places.len() as u64;
        }
    }

    /// Works for about `ticks`.
    pub fn advance(&mut self, ticks: u64, meter: &mut Meter) {
        let end = meter.ticks + ticks;
        while meter.ticks < end {
            if self.moves_left == 0 {
                self.temperature *= COOLING;
                if self.temperature < self.coldest {
                    self.temperature = self.hottest;
                    self.moves_per_stage *= 2;
                    self.rounds += 1;
                }
                self.moves_left = self.moves_per_stage;
            }
            self.moves_left -= 1;
            self.try_move(&mut meter.ticks);
            meter.nodes += 1;
        }
    }
}
