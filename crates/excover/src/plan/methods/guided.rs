//! Dives that belief propagation guides, as a method. They complete Latin squares and colour graphs that are far
//! beyond any complete search. They prove nothing, so the method never finishes.

use num_bigint::BigUint;

use super::{Methods, Preparation};
use crate::Error;
use crate::engine::Blueprint;
use crate::plan::{Effort, Method, Ration, Subject};
use crate::problem::matrix::NO_COLOR;
use crate::search::{GuidedSearch, Outcome};

/// Its time for each tick of a search that finds nothing: at first, and after many dives. It mostly succeeds with one of
/// its first dives or never.
const TIME_SHARES: (f64, f64) = (4.0, 0.05);
const SETUP_TICKS_PER_ENTRY: u64 = 30;
const BYTES_PER_ENTRY: u64 = 40;

pub(super) fn candidates(on: &Preparation<'_>) -> Methods {
    let (matrix, Some(plain)) = (&on.subject.matrix, &on.plain) else { return Vec::new() };
    // Beliefs leave colours out.
    let colored = matrix.options.values().iter().filter(|entry| entry.color() != NO_COLOR).count();
    let bytes = BYTES_PER_ENTRY * matrix.size() + plain.blueprint.bytes() as u64;
    if 3 * colored > matrix.entry_count() || bytes > on.memory as u64 {
        return Vec::new();
    }
    let (subject, blueprint) = (on.subject.clone(), plain.blueprint.clone());
    vec![Box::new(Guided { subject, blueprint, seed: on.settings.seed, search: None, solutions: 0 })]
}

struct Guided {
    subject: Subject,
    blueprint: Blueprint,
    seed: u64,
    search: Option<GuidedSearch>,
    solutions: u64,
}

impl Method for Guided {
    fn name(&self) -> String {
        "belief propagation".into()
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        let Subject { matrix, job, reduction, .. } = &self.subject;
        let Some(search) = &mut self.search else {
            self.search = Some(GuidedSearch::new(matrix, self.blueprint.clone(), job, self.seed));
            return Ok(None);
        };
        match (search.run(search.effort().ticks + ration.ticks), ration.found) {
            (Outcome::NoMore, _) => return Ok(Some(BigUint::ZERO)),
            (Outcome::Solution(options), Some(found)) => {
                found.add_reduced(reduction.as_ref(), |solution| solution.extend(options));
                self.solutions += 1;
            }
            _ => {}
        }
        Ok(None)
    }

    fn effort(&self) -> Effort {
        self.search.iter().map(GuidedSearch::effort).sum()
    }

    fn setup_ticks(&self) -> u64 {
        SETUP_TICKS_PER_ENTRY * self.subject.matrix.size()
    }

    fn time_share(&self, _: u64) -> Option<f64> {
        let dives = self.search.as_ref().map_or(0, GuidedSearch::dives) as f64 / (1 + self.solutions) as f64;
        Some((TIME_SHARES.0 / (1.0 + dives / 2.0)).max(TIME_SHARES.1))
    }

    fn solutions(&self) -> u64 {
        self.solutions
    }
}
