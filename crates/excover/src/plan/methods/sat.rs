//! CaDiCaL as a method. It enters a race only if it is forced, since [clause learning](super::learning) on the problem's
//! own bounds is mostly faster.

use num_bigint::BigUint;

use super::{Methods, Preparation};
use crate::plan::{Effort, Method, Ration, Stats, Subject};
use crate::reduce::{self, Reduced, reduce};
use crate::sat::{Answer, BYTES_PER_LITERAL, Oracle, encoding};
use crate::{Error, Stop};

/// A shorter turn is not worth waking its thread for.
const SHORTEST_TURN: u64 = 2_000_000;

pub(super) fn candidates(on: &Preparation<'_>) -> Methods {
    let Some(reduced) = &on.reduced else { return Vec::new() };
    vec![Box::new(SatMethod {
        original: on.original.clone(),
        simplify: on.settings.preprocess != Some(false),
        literals: encoding::literals(&reduced.matrix),
        memory: on.settings.firm_memory(),
        running: None,
        solutions: 0,
    })]
}

struct SatMethod {
    /// It does its own preprocessing, which has no budget.
    original: Subject,
    simplify: bool,
    /// About how many the encoding has.
    literals: u64,
    memory: usize,
    running: Option<(Oracle, Reduced)>,
    solutions: u64,
}

impl SatMethod {
    /// Whether the clauses fit in its memory: those of the encoding, and those that forbid the solutions so far.
    fn fits(&self) -> bool {
        let forbidding = self.running.as_ref().map_or(0, |(oracle, _)| oracle.forbidding_bytes());
        self.literals * BYTES_PER_LITERAL + forbidding <= self.memory as u64
    }
}

impl Method for SatMethod {
    fn name(&self) -> String {
        "SAT".into()
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        if self.running.is_none() && self.fits() {
            let Subject { matrix, job, .. } = &self.original;
            let Some(reduced) = reduce(matrix, job, self.simplify) else { return Ok(Some(BigUint::ZERO)) };
            if !encoding::fits(&reduced.matrix) {
                return Err(Error::Declined("the problem has too many entries for the SAT engine".into()));
            }
            self.literals = encoding::literals(&reduced.matrix);
            let oracle = Oracle::new(reduced.matrix.clone())
                .map_err(|error| Error::Declined(format!("the SAT engine got no thread: {error}")))?;
            self.running = Some((oracle, reduced));
        }
        let fits = self.fits();
        let Some((oracle, reduced)) = self.running.as_mut().filter(|_| fits) else { return Err(Stop::Memory.into()) };
        match oracle.run(ration.ticks.max(SHORTEST_TURN), ration.control) {
            Answer::Unknown => {}
            Answer::NoMore => return Ok(Some(self.solutions.into())),
            Answer::Solution(options, _) => {
                self.solutions += 1;
                if let Some(found) = ration.found {
                    found.add_reduced(Some(&reduced.reduction), |solution| solution.extend(options));
                }
            }
        }
        Ok(None)
    }

    fn effort(&self) -> Effort {
        let Some((oracle, _)) = &self.running else { return Effort::default() };
        // A solution that took no conflict is a node too, so that a node limit ends any count.
        oracle.effort() + Effort { ticks: reduce::TICKS_PER_ENTRY * self.original.matrix.size(), nodes: self.solutions }
    }

    fn probe_share(&self) -> Option<f64> {
        Some(0.0)
    }

    fn solutions(&self) -> u64 {
        self.solutions
    }

    fn report(&self, stats: &mut Stats) {
        let (solutions, conflicts) = (self.solutions, self.effort().nodes - self.solutions);
        let plural = if solutions == 1 { "" } else { "s" };
        stats.decisions.push(format!("SAT found {solutions} solution{plural} in {conflicts} conflicts"));
    }
}
