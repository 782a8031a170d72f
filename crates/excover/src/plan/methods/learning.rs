//! Clause learning as a method. It gets through trees that a search never would, where the same few options are to blame
//! for many dead ends. It finds solutions one by one, so it counts only where there are few.

use num_bigint::BigUint;

use super::{Forced, Methods, Preparation};
use crate::learn::{BYTES_PER_ENTRY, Learner, SETUP_TICKS_PER_ENTRY};
use crate::plan::{Effort, Method, Ration, Stats};
use crate::reduce::Reduced;
use crate::search::Outcome;
use crate::{Error, Stop};

/// Its time for each tick of a search that finds nothing, and what is added if truth tables stand in for all options.
/// Such a problem is plain logic, on which no other method has come near it.
const TIME_SHARES: (f64, f64) = (2.0, 10.0);
/// Unless it is forced, it leaves a count after this many solutions. There are then likely to be far too many for it.
const MOST_COUNTED: u64 = 100;

pub(super) fn candidates(on: &Preparation<'_>) -> Methods {
    let Some(reduced) = on.reduced.clone() else { return Vec::new() };
    let is_forced = on.forces(Forced::Learning);
    let memory = if is_forced { on.settings.firm_memory() } else { on.memory } as u64;
    let memory = memory.saturating_sub(BYTES_PER_ENTRY * reduced.matrix.size());
    if memory == 0 && !is_forced {
        return Vec::new();
    }
    vec![Box::new(Learning {
        reduced,
        seed: on.settings.seed,
        memory: memory as usize,
        is_forced,
        most_solutions: if is_forced || on.seeks_first() { u64::MAX } else { MOST_COUNTED },
        learner: None,
        solutions: 0,
    })]
}

struct Learning {
    reduced: Reduced,
    seed: u64,
    /// The bytes that the formula leaves for clauses.
    memory: usize,
    is_forced: bool,
    most_solutions: u64,
    learner: Option<Learner>,
    solutions: u64,
}

impl Method for Learning {
    fn name(&self) -> String {
        "clause learning".into()
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        if self.memory == 0 || self.learner.as_ref().is_some_and(Learner::is_out_of_memory) {
            return Err(Stop::Memory.into());
        }
        let Some(learner) = &mut self.learner else {
            self.learner = Some(Learner::new(self.reduced.matrix.clone(), self.seed, self.memory));
            return Ok(None);
        };
        if self.solutions >= self.most_solutions {
            return Err(Error::Declined("there are too many solutions to find one by one".into()));
        }
        match learner.run(learner.effort().ticks + ration.ticks) {
            Outcome::Paused => {}
            Outcome::NoMore => return Ok(Some(self.solutions.into())),
            Outcome::Solution(options) => {
                self.solutions += 1;
                if let Some(found) = ration.found {
                    found.add_reduced(Some(&self.reduced.reduction), |solution| solution.extend(options));
                }
            }
        }
        Ok(None)
    }

    fn effort(&self) -> Effort {
        // A solution that took no conflict is a node too, so that a node limit ends any count.
        self.learner.iter().map(|learner| learner.effort() + Effort { ticks: 0, nodes: self.solutions }).sum()
    }

    fn setup_ticks(&self) -> u64 {
        SETUP_TICKS_PER_ENTRY * self.reduced.matrix.size()
    }

    fn time_share(&self, _: u64) -> Option<f64> {
        let tabled = self.learner.as_ref().map_or(0.0, Learner::tabled_share);
        (!self.is_forced).then_some(TIME_SHARES.0 + TIME_SHARES.1 * tabled)
    }

    fn probe_share(&self) -> Option<f64> {
        Some(0.0)
    }

    fn solutions(&self) -> u64 {
        self.solutions
    }

    fn report(&self, stats: &mut Stats) {
        let conflicts = self.effort().nodes - self.solutions;
        stats.decisions.push(format!("clause learning met {conflicts} conflicts"));
    }
}
