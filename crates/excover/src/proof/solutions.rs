//! The solutions of a proved listing. Several methods may find the same one, and it is logged once.

use rustc_hash::FxHashSet;

use super::formula::ConstraintId;
use super::log::Log;
use crate::OptionId;
use crate::problem::matrix::Lists;

/// The first solutions are kept until they have this many options in all, which takes 4 MB.
const MOST_KEPT_OPTIONS: usize = 1 << 20;

#[derive(Default)]
pub(super) struct LoggedSolutions {
    pub count: u64,
    /// The least value of the objective among them.
    pub least_cost: Option<i128>,
    /// Those that some method may find again.
    known: FxHashSet<Vec<OptionId>>,
    /// The first ones, in order.
    first: Lists<OptionId>,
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
        if self.first.values().len() < MOST_KEPT_OPTIONS {
            self.first.push(options.iter().copied());
        }
        let cost = log.formula.cost(options);
        self.count += 1;
        self.least_cost = Some(self.least_cost.map_or(cost, |least| least.min(cost)));
        Some(log.solution("solx", options))
    }

    /// Makes the proof hold only these solutions, if it can. The search between them shows nothing until it is finished.
    pub fn drop_other_steps(&self, log: &mut Log) {
        if self.first.len() as u64 == self.count && log.start_over() {
            self.first.iter().for_each(|options| _ = log.solution("solx", options));
        }
    }
}
