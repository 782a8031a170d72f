//! The SAT solver as an entrant. It makes no forecast: it stands in reserve for when the search stalls.

use super::{Entrant, Forecast, Outcome, Stats, Subject};
use crate::sat::{Answer, Oracle, TICKS_PER_LITERAL};
use crate::search::{Effort, Ration};

/// About the literals that the encoding has for an entry of the matrix, and the bytes that CaDiCaL takes for them.
const LITERALS_PER_ENTRY: u64 = 7;
const BYTES_PER_ENTRY: u64 = 500;

pub(super) struct Satisfier {
    subject: Subject,
    oracle: Option<Oracle>,
    solutions: u64,
}

impl Satisfier {
    pub fn new(subject: &Subject) -> Self {
        Self { subject: subject.clone(), oracle: None, solutions: 0 }
    }

    pub fn fits(&self, memory: usize) -> bool {
        self.subject.matrix.size() * BYTES_PER_ENTRY <= memory as u64
    }
}

impl Entrant for Satisfier {
    fn name(&self) -> String {
        "SAT".into()
    }

    fn is_reserve(&self) -> bool {
        true
    }

    fn entry_fee(&self) -> u64 {
        self.subject.matrix.size() * LITERALS_PER_ENTRY * TICKS_PER_LITERAL
    }

    fn run(&mut self, ration: Ration<'_>) -> Outcome {
        let Some(oracle) = &mut self.oracle else {
            self.oracle = Oracle::new(&self.subject.matrix, &self.subject.job, ration.control);
            return Outcome::Paused;
        };
        let conflicts = ration.control.node_limit().unwrap_or(u64::MAX).saturating_sub(oracle.effort().nodes);
        match oracle.run(conflicts, ration.control) {
            Answer::Unknown => {}
            Answer::NoMore => return Outcome::Finished(self.solutions.into()),
            Answer::Solution(options) => {
                self.solutions += 1;
                if let Some(found) = ration.found {
                    found.add(self.subject.lift.as_ref(), |solution| solution.extend(options));
                }
            }
        }
        Outcome::Paused
    }

    fn effort(&self) -> Effort {
        // A solution that took no conflict is a node too, so that a node limit ends any count.
        self.oracle.as_ref().map_or_else(Effort::default, Oracle::effort) + Effort { ticks: 0, nodes: self.solutions }
    }

    fn forecast(&self) -> Forecast {
        Forecast::UNKNOWN
    }

    fn best_threads(&self, _: usize) -> usize {
        1
    }

    fn solutions(&self) -> u64 {
        self.solutions
    }

    fn report(&self, stats: &mut Stats) {
        stats.decisions.push(format!("CaDiCaL met {} conflicts", self.effort().nodes - self.solutions));
    }
}
