//! Arguments by arithmetic as cutting planes.
//!
//! A count is one weighted sum of the items' bounds. A residue is two such sums, one with the weights and one with their
//! negatives, in which every option has a multiple of the modulus. Each is divided by the modulus and rounded, and the two
//! results contradict each other.

use super::log::Log;
use crate::arithmetic::{Refuter, Sums, System, Verdict};
use crate::optimize::Wide;
use crate::reduce::{Fate, Propagator};

pub(super) struct ProvedArithmetic {
    /// The forced moves at the root, the constraints that they leave, and the search for weights on those.
    state: Propagator,
    system: System,
    refuter: Refuter,
}

impl ProvedArithmetic {
    pub fn new(state: Propagator, memory: usize) -> Self {
        let system = state.system().with_roundable_residues();
        Self { refuter: Refuter::new(system.clone(), memory), system, state }
    }

    pub fn ticks(&self) -> u64 {
        self.refuter.ticks()
    }

    /// Works for about `ticks`. After a refutation, unit propagation leads to a conflict.
    pub fn advance(&mut self, ticks: u64, log: &mut Log) -> Verdict {
        let verdict = self.refuter.advance(ticks);
        if let Verdict::Refuted(refutation) = &verdict {
            self.write(&refutation.sums(&self.system), log);
        }
        verdict
    }

    fn write(&self, Sums { count, residue }: &Sums, log: &mut Log) {
        if let Some(weights) = count {
            log.comment("a count: the items' bounds, each times its weight");
            let bounds = (0..).zip(weights).filter_map(|(item, &weight)| self.weighted_bound(item, weight, log));
            log.sum(&bounds.collect::<Vec<_>>());
        }
        if let Some((modulus, sides)) = residue {
            log.comment(&format!(
                "a residue modulo {modulus}: two weighted sums of the items' bounds, divided and rounded"
            ));
            log.text("pol");
            for weights in sides {
                self.write_multiples(weights, count.as_deref(), log);
                log.number(*modulus).text(" d");
            }
            log.text(" +").derive();
        }
    }

    /// The bound that a weight stands for, with its factor. An item that needs nothing more has no lower bound to add.
    fn weighted_bound(&self, item: u32, weight: i64, log: &Log) -> Option<(u64, Wide)> {
        let counts = weight < 0 || weight > 0 && self.system.need(item) > 0;
        Some((log.formula.bound(item, weight < 0).filter(|_| counts)?, weight.unsigned_abs().into()))
    }

    /// Writes the sum for one side of a residue. Options that the `count` before it rules out are dropped.
    fn write_multiples(&self, weights: &[i64], count: Option<&[i64]>, log: &mut Log) {
        let (formula, state) = (log.formula.clone(), &self.state);
        let mut is_added = vec![false; weights.len()];
        log.begin_sum();
        for (item, &weight) in (0..).zip(weights) {
            if let Some((id, factor)) = self.weighted_bound(item, weight, log) {
                log.number(id).add_to_sum(factor);
                is_added[item as usize] = true;
            }
        }
        let mut true_literals = Vec::new();
        for option in 0..formula.matrix.option_count() as u32 {
            let items = formula.matrix.items(option).map(|item| item as usize);
            let added: i64 = items.clone().filter(|&item| is_added[item]).map(|item| weights[item]).sum();
            let lacking = items.clone().map(|item| weights[item]).sum::<i64>() - added;
            let is_ruled_out = count.is_some_and(|count| items.map(|item| count[item]).sum::<i64>() < 0);
            match if is_ruled_out && state.is_live(option) { Fate::Dropped } else { state.fate(option) } {
                // The lower bounds that were left out only say that options are not taken less than never.
                Fate::Live if lacking > 0 => log.literal(formula.taken(option)).add_to_sum(lacking.into()),
                Fate::Taken if added > 0 => true_literals.push(option),
                Fate::Dropped if added < 0 => true_literals.push(option),
                _ => {}
            }
        }
        // Rounding up the coefficient of a literal that is false does no harm. One that is true must be taken out first.
        true_literals.iter().for_each(|&option| _ = log.literal(formula.taken(option)).text(" w"));
    }
}
