//! Local search as a method. It finds solutions of large, loose problems, such as rosters, in which a tree search is lost
//! below an early mistake. It proves nothing, so it never finishes.

use num_bigint::BigUint;

use super::{Methods, Preparation};
use crate::Error;
use crate::plan::{Effort, Method, Ration};
use crate::reduce::Reduced;
use crate::search::Repair;

/// Its time for each tick of a search that finds nothing, at first. It mostly succeeds soon or never, so the share is
/// halved once it has had `PATIENCE_PER_ENTRY` ticks for each entry of the matrix, and falls on from there.
const TIME_SHARE: f64 = 0.6;
const PATIENCE_PER_ENTRY: u64 = 1_500;
const SETUP_TICKS_PER_ENTRY: u64 = 30;
const BYTES_PER_ENTRY: u64 = 40;

pub(super) fn candidates(on: &Preparation<'_>) -> Methods {
    let fits = |reduced: &Reduced| BYTES_PER_ENTRY * reduced.matrix.size() <= on.memory as u64;
    let Some(reduced) = on.reduced.clone().filter(fits) else { return Vec::new() };
    vec![Box::new(LocalSearch { reduced, seed: on.settings.seed, repair: None, solutions: 0 })]
}

struct LocalSearch {
    reduced: Reduced,
    seed: u64,
    repair: Option<Repair>,
    solutions: u64,
}

impl Method for LocalSearch {
    fn name(&self) -> String {
        "local search".into()
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        let Some(repair) = &mut self.repair else {
            self.repair = Some(Repair::new(self.reduced.matrix.clone(), self.seed));
            return Ok(None);
        };
        if let Some((options, found)) = repair.run(repair.effort().ticks + ration.ticks).zip(ration.found) {
            found.add_reduced(Some(&self.reduced.reduction), |solution| solution.extend(options));
            self.solutions += 1;
        }
        Ok(None)
    }

    fn effort(&self) -> Effort {
        self.repair.iter().map(|repair| repair.effort() + Effort { ticks: self.setup_ticks(), nodes: 0 }).sum()
    }

    fn setup_ticks(&self) -> u64 {
        SETUP_TICKS_PER_ENTRY * self.reduced.matrix.size()
    }

    fn time_share(&self, _: u64) -> Option<f64> {
        let patience = PATIENCE_PER_ENTRY * self.reduced.matrix.size() * (1 + self.solutions.min(100)) + 1;
        Some(TIME_SHARE / (1.0 + self.effort().ticks as f64 / patience as f64))
    }

    fn solutions(&self) -> u64 {
        self.solutions
    }
}
