//! The SAT solver as an entrant. It makes no forecast: it stands in reserve for when the search stalls.

use super::{Entrant, Forecast, Outcome, Stats, Subject};
use crate::sat::{Answer, BYTES_PER_LITERAL, Oracle, TICKS_PER_LITERAL, encoding};
use crate::search::{Effort, Ration};

/// A shorter turn is not worth waking its thread for.
const SHORTEST_TURN: u64 = 5_000_000;

pub(super) struct Satisfier {
    subject: Subject,
    /// About how many the encoding has.
    literals: u64,
    memory: usize,
    oracle: Option<Oracle>,
    solutions: u64,
}

impl Satisfier {
    pub fn new(subject: &Subject, memory: usize) -> Self {
        let literals = encoding::literals(&subject.matrix);
        Self { subject: subject.clone(), literals, memory, oracle: None, solutions: 0 }
    }

    /// Whether the clauses fit in its memory: those of the encoding, and those that forbid the solutions so far.
    pub fn fits(&self) -> bool {
        let forbidding = self.oracle.as_ref().map_or(0, Oracle::forbidding_bytes);
        self.literals * BYTES_PER_LITERAL + forbidding <= self.memory as u64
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
        self.literals * TICKS_PER_LITERAL
    }

    fn run(&mut self, ration: Ration<'_>) -> Outcome {
        if !self.fits() {
            return Outcome::OutOfMemory;
        }
        let oracle = match &mut self.oracle {
            Some(oracle) => oracle,
            None if !encoding::fits(&self.subject.matrix) => {
                return Outcome::Withdrawn("the problem has too many entries for the SAT engine".into());
            }
            None => match Oracle::new(self.subject.matrix.clone(), self.subject.job.clone()) {
                Ok(oracle) => self.oracle.insert(oracle),
                Err(error) => return Outcome::Withdrawn(format!("the SAT engine got no thread: {error}").into()),
            },
        };
        match oracle.run(ration.ticks.max(SHORTEST_TURN), ration.control) {
            Answer::Unknown => {}
            Answer::NoMore => return Outcome::Finished(self.solutions.into()),
            Answer::Solution(options, _) => {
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
        let (solutions, conflicts) = (self.solutions, self.effort().nodes - self.solutions);
        let plural = if solutions == 1 { "" } else { "s" };
        stats.decisions.push(format!("SAT found {solutions} solution{plural} in {conflicts} conflicts"));
    }
}
