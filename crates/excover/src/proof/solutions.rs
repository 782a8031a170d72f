//! The solutions of a proved listing. Several methods may find the same one, and it is logged once.

use rustc_hash::FxHashSet;

use super::formula::ConstraintId;
use super::log::Log;
use crate::OptionId;

#[derive(Default)]
pub(super) struct LoggedSolutions {
    pub count: u64,
    /// The least value of the objective among them.
    pub least_cost: Option<i128>,
    /// Those that some method may find again.
    known: FxHashSet<Vec<OptionId>>,
}

impl LoggedSolutions {
    /// Logs a solution, ascending, unless it is known. Returns the clause that excludes it.
    #[inline]
    pub fn add(&mut self, options: &[OptionId], may_recur: bool, log: &mut Log) -> Option<ConstraintId> {
        if self.known.contains(options) {
            return None;
        }
        if may_recur {
            self.known.insert(options.to_vec());
        }
        let cost = log.formula.cost(options);
        self.count += 1;
        self.least_cost = Some(self.least_cost.map_or(cost, |least| least.min(cost)));
        Some(log.solution("solx", options))
    }
}
