//! The search for weights that refute a problem, from the cheapest kind of argument to the dearest.

use super::assignment::{Assignment, Flow};
use super::classes::compare_classes;
use super::elimination::{Elimination, Modulus};
use super::order::Order;
use super::system::System;

/// These primes are always tried.
const SMALL_PRIMES: [u16; 3] = [2, 3, 5];
/// So are up to this many that the lengths of the options suggest. Each costs as much as a small one.
const MOST_SUGGESTED_PRIMES: usize = 3;
const BYTES_PER_ASSIGNED_OPTION: u64 = 64;

/// Weights that have been checked to show that a system has no solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Refutation {
    /// For each item.
    pub(super) weights: Vec<i64>,
    /// `None` for a counting argument.
    pub(super) modulus: Option<Modulus>,
    /// The weights of a count without slack, if the residues are those of the system that it leaves.
    pub(super) tight: Option<Vec<i64>>,
}

impl Refutation {
    /// The counting argument with these weights, if they make one.
    pub(super) fn by_count(system: &System, weights: Vec<i64>) -> Option<Self> {
        system.is_refuted_by_count(&weights).then_some(Self { weights, modulus: None, tight: None })
    }

    /// The counting argument that an item has too few options, if that is so.
    pub fn by_one_item(system: &System, item: u32) -> Option<Self> {
        Self::by_count(system, (0..system.bounds.len() as u32).map(|own| i64::from(own == item)).collect())
    }
}

/// What a [`Refuter`] knows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Unfinished,
    Refuted(Refutation),
    NoArgument,
}

enum Stage {
    Classes,
    Order,
    /// The elimination under way, and the primes that are still to come, last first.
    Residues(Order, Elimination, Vec<u16>),
    Network,
    Flow(Assignment),
    Finished,
}

pub(crate) struct Refuter {
    system: System,
    /// A count without slack, and the system that it leaves.
    tight: Option<(Vec<i64>, System)>,
    memory: u64,
    stage: Stage,
    /// The work of the stages that have ended.
    ticks: u64,
}

/// The primes to try, last first. An option of `n` items suggests the factors of `n`, and of `n - 1` in case one item is
/// of another kind than the rest.
pub(super) fn primes_for(order: &Order) -> Vec<u16> {
    let is_suggested = |&number: &usize| order.lengths.iter().any(|&length| length >= number && length % number <= 1);
    let is_prime = |&number: &usize| (2..number).all(|factor| !number.is_multiple_of(factor));
    let suggested = (7..=order.lengths.last().map_or(0, |&longest| longest.min(255))).filter(is_suggested);
    let suggested = suggested.filter(is_prime).take(MOST_SUGGESTED_PRIMES).map(|prime| prime as u16);
    let mut primes: Vec<u16> = SMALL_PRIMES.into_iter().chain(suggested).collect();
    primes.reverse();
    primes
}

/// An elimination modulo the highest power of a prime, which finds the arguments of the lower powers too.
pub(super) fn eliminate_by(system: &System, order: &Order, prime: u16) -> Elimination {
    Elimination::new(system, order, Modulus::powers_of(prime).last().expect("the prime is below 256"))
}

/// Takes one step of an elimination, and then looks for a refutation if it has finished.
pub(super) fn step_towards_residue(system: &System, order: &Order, elimination: &mut Elimination) -> Verdict {
    if !elimination.step(system, order) {
        return Verdict::Unfinished;
    }
    let (modulus, mut ticks) = (elimination.modulus, 0);
    let found = elimination.generators().find(|weights| {
        ticks += 15 * weights.len() as u64 + 1000;
        system.is_refuted_by_residue(weights, modulus.value)
    });
    elimination.ticks += ticks + if found.is_some() { system.pass_ticks() } else { 0 };
    match found {
        Some(weights) => Verdict::Refuted(Refutation { weights, modulus: Some(modulus), tight: None }),
        None if elimination.clear_loose_items(system, order) => Verdict::Unfinished,
        None => Verdict::NoArgument,
    }
}

impl Refuter {
    /// A search that leaves out whatever needs more than `memory` bytes.
    pub fn new(system: System, memory: usize) -> Self {
        Self { ticks: system.pass_ticks() / 2, system, tight: None, memory: memory as u64, stage: Stage::Classes }
    }

    pub fn ticks(&self) -> u64 {
        self.ticks
            + match &self.stage {
                Stage::Residues(_, elimination, _) => elimination.ticks,
                Stage::Flow(assignment) => assignment.ticks,
                Stage::Classes | Stage::Order | Stage::Network | Stage::Finished => 0,
            }
    }

    /// Whether it has nothing more to try.
    pub fn is_finished(&self) -> bool {
        matches!(self.stage, Stage::Finished)
    }

    /// Works for about `ticks`. How the work is cut into calls changes nothing else.
    pub fn advance(&mut self, ticks: u64) -> Verdict {
        let end = self.ticks().saturating_add(ticks);
        loop {
            if let Some(refutation) = self.step() {
                return Verdict::Refuted(refutation);
            }
            match self.stage {
                Stage::Finished => return Verdict::NoArgument,
                _ if self.ticks() >= end => return Verdict::Unfinished,
                _ => {}
            }
        }
    }

    /// As [`advance`](Self::advance), but does nothing if ordering the items alone would take most of the `ticks`.
    pub fn glance(&mut self, ticks: u64) -> Verdict {
        if 2 * Order::forecast_ticks(&self.system) > ticks { Verdict::Unfinished } else { self.advance(ticks) }
    }

    fn enter(&mut self, stage: Stage) {
        self.ticks = self.ticks();
        self.stage = stage;
    }

    fn step(&mut self) -> Option<Refutation> {
        let narrowed = self.tight.as_ref().map_or(&self.system, |(_, system)| system);
        match &mut self.stage {
            Stage::Classes => {
                self.enter(Stage::Order);
                return self.count_classes();
            }
            Stage::Order => {
                let order = Order::new(narrowed);
                self.ticks += order.ticks;
                let fits = Elimination::bytes(narrowed, &order) <= self.memory;
                let stage = if fits { Self::next_prime(narrowed, primes_for(&order), order) } else { Stage::Network };
                self.enter(stage);
            }
            Stage::Residues(order, elimination, primes) => match step_towards_residue(narrowed, order, elimination) {
                Verdict::Unfinished => {}
                Verdict::Refuted(refutation) => {
                    return Some(Refutation { tight: self.tight.as_ref().map(|(own, _)| own.clone()), ..refutation });
                }
                Verdict::NoArgument => {
                    let stage = Self::next_prime(narrowed, std::mem::take(primes), std::mem::take(order));
                    self.enter(stage);
                }
            },
            Stage::Network => {
                let fits = BYTES_PER_ASSIGNED_OPTION * self.system.options.len() as u64 <= self.memory;
                let assignment = fits.then(|| Assignment::new(&self.system)).flatten();
                self.enter(assignment.map_or(Stage::Finished, Stage::Flow));
            }
            Stage::Flow(assignment) => match assignment.step() {
                Flow::Unfinished => {}
                Flow::Found => self.enter(Stage::Finished),
                Flow::Impossible(weights) => {
                    self.enter(Stage::Finished);
                    let refutation = Refutation::by_count(&self.system, weights);
                    debug_assert!(refutation.is_some(), "a Hall set refutes the problem");
                    return refutation;
                }
            },
            Stage::Finished => {}
        }
        None
    }

    fn next_prime(system: &System, mut primes: Vec<u16>, order: Order) -> Stage {
        let Some(prime) = primes.pop() else { return Stage::Network };
        let elimination = eliminate_by(system, &order, prime);
        Stage::Residues(order, elimination, primes)
    }

    /// Compares classes of items. If they leave no slack, the residues are taken of what that leaves.
    fn count_classes(&mut self) -> Option<Refutation> {
        let comparisons = compare_classes(&self.system, &mut self.ticks);
        let mut sum = vec![0; self.system.bounds.len()];
        for comparison in comparisons {
            if comparison.slack < 0 {
                return Refutation::by_count(&self.system, comparison.weights);
            }
            if comparison.slack == 0 {
                sum.iter_mut().zip(comparison.weights).for_each(|(sum, weight)| *sum += weight);
            }
        }
        if sum.iter().all(|&weight| weight == 0) {
            return None;
        }
        self.ticks += 3 * self.system.pass_ticks();
        match self.system.tightened(&sum) {
            Some(system) => self.tight = Some((sum, system)),
            None => return Refutation::by_count(&self.system, sum),
        }
        None
    }
}
