//! The caller's own solutions: those to start from, and those of [`Pricer::improve`].
//!
//! That heuristic is called between two rounds of pricing, so a long root or dive does not hold it up.

use std::sync::Arc;

use rand::Rng;

use super::context::Context;
use super::master::{Column, Selection};
use super::pricer::{Hint, Pricer};
use crate::Stop;

/// A call is given at least these ticks, or else one part in `CALL_SHARE` of the ticks so far.
const LEAST_TICKS: u64 = 30_000_000;
const CALL_SHARE: u64 = 50;
/// After a call, the search works this many times as long, and as much again for each call in a row that was in vain.
const PAUSE: u64 = 5;

/// When the heuristic is next called, and how many calls in a row have found nothing better.
#[derive(Default)]
pub(super) struct CallerTurn {
    due: u64,
    failures: u64,
}

impl<P: Pricer> Context<'_, P> {
    /// Calls the pricer's heuristic if that is due. The relaxation must be solved, or else have no options in its basis.
    pub fn call_heuristic(&mut self, taken: &[(Arc<Column>, u32)]) -> Result<(), Stop> {
        if self.ticks < self.caller_turn.due {
            return Ok(());
        }
        let (best, support) = (self.best.as_ref().map(|best| best.selection()), self.restricted.support());
        let taken = taken.iter().map(|(column, times)| (&**column, f64::from(*times)));
        let relaxed: Vec<_> = taken.chain(support.iter().map(|(column, value)| (&**column, *value))).collect();
        let (seed, ticks, ceiling) = (self.rng.random(), LEAST_TICKS.max(self.ticks / CALL_SHARE), self.ceiling());
        let target = self.target.max(self.bound);
        let mut hint = Hint { best: best.as_ref(), relaxed: &relaxed, target, seed, ticks, control: self.control };
        let found = self.pricing.pricer.improve(&mut hint, &mut self.pricing.scratches[0]);
        let spent = hint.ticks;
        if let Some(selection) = found {
            self.offer(shared(selection));
        }
        self.caller_turn.failures = if self.ceiling() == ceiling { self.caller_turn.failures + 1 } else { 0 };
        let pause = spent.max(ticks).saturating_mul(PAUSE * (1 + self.caller_turn.failures));
        self.caller_turn.due = self.ticks.saturating_add(pause);
        self.spend(spent)
    }
}

/// A caller's options in the form that the search keeps.
pub(super) fn shared(selection: Selection) -> Vec<(Arc<Column>, u32)> {
    let share = |(mut column, times): (Column, u32)| {
        column.normalize();
        (Arc::new(column), times)
    };
    selection.into_iter().map(share).collect()
}
