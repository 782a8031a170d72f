//! Independent parts as an entrant: each has a race of its own.
//!
//! Parts take turns, so that one with no solution ends the work however long another would take. When counting, their
//! counts are multiplied. When listing, one solution of each makes the first solution, and the rest is left to others.

use std::collections::VecDeque;

use num_bigint::BigUint;

use super::{Entrant, Forecast, Outcome, Race, Stats, Subject};
use crate::engine::Blueprint;
use crate::reduce::Reduced;
use crate::search::{Effort, Found, Ration};
use crate::{OptionId, Settings};

const FIRST_TURN: u64 = 300_000;
/// About what the race of even a small part takes, with an engine for each rule and a batch.
const RACE_BYTES: usize = 1 << 20;

pub(super) struct Part {
    pub race: Race,
    memory: usize,
    /// About what its engines take, however small that memory is.
    engine_bytes: usize,
    /// The race's ticks at which its turn ends.
    pub until: u64,
}

pub(super) struct Product {
    /// The parts not yet started, smallest last, and those under way, the next first.
    pub waiting: Vec<Reduced>,
    pub started: VecDeque<Part>,
    pub current: Option<Part>,
    /// With the memory that no part holds.
    settings: Settings,
    /// The memory for the engines of all parts under way, and what they take of it.
    engine_memory: usize,
    engine_bytes: usize,
    pub counts: Vec<BigUint>,
    /// When listing: the solution so far.
    pub solution: Option<Vec<OptionId>>,
    effort: Effort,
    /// What was done for the hardest part finished.
    hardest: Stats,
}

impl Product {
    pub fn new(mut parts: Vec<Reduced>, taken: &[OptionId], settings: &Settings, listing: bool) -> Self {
        parts.reverse();
        Self {
            waiting: parts,
            started: VecDeque::new(),
            current: None,
            settings: Settings {
                parts: settings.parts.filter(|&forced| !forced),
                preprocess: None,
                ..settings.clone()
            },
            engine_memory: settings.engine_memory(),
            engine_bytes: 0,
            counts: Vec::new(),
            solution: listing.then(|| taken.to_vec()),
            effort: Effort::default(),
            hardest: Stats::default(),
        }
    }

    /// A part that has had no turn, if there is memory for its engines, or else the one that has waited longest.
    fn next_part(&mut self) -> Option<Part> {
        if self.engine_bytes < self.engine_memory
            && let Some(part) = self.start_part()
        {
            return Some(part);
        }
        let Some(part) = self.started.pop_front() else { return self.start_part() };
        Some(Part { until: 2 * part.until, ..part })
    }

    pub fn start_part(&mut self) -> Option<Part> {
        let reduced = self.waiting.pop()?;
        let memory = self.settings.memory / (self.waiting.len() + 1);
        self.settings.memory -= memory;
        let settings = Settings { memory, ..self.settings.clone() };
        let plain = Subject::plain_blueprint(&reduced.matrix, &settings)
            .unwrap_or_else(|_| Blueprint::Links(reduced.matrix.clone()));
        self.effort.ticks += 10_000 + 50 * reduced.matrix.size();
        let engine_bytes = RACE_BYTES + plain.shared_bytes() + 4 * plain.bytes();
        self.engine_bytes += engine_bytes;
        let race = Race::new(Subject::from(&reduced), plain, None, &settings, self.solution.is_some());
        Some(Part { race, memory, engine_bytes, until: FIRST_TURN })
    }

    fn finish(&mut self, part: &Part) {
        self.settings.memory += part.memory;
        self.engine_bytes -= part.engine_bytes;
        if part.race.effort().ticks > self.hardest.ticks {
            self.hardest = part.race.stats();
        }
    }
}

impl Entrant for Product {
    fn name(&self) -> String {
        "independent parts".into()
    }

    fn run(&mut self, ration: Ration<'_>) -> Outcome {
        let Some(mut part) = self.current.take().or_else(|| self.next_part()) else {
            let (Some(solution), Some(found)) = (&self.solution, ration.found) else {
                return Outcome::Finished(product(std::mem::take(&mut self.counts)));
            };
            found.add(None, |options| options.extend(solution));
            return Outcome::Withdrawn("they gave the first solution".into());
        };
        let mut first = Found { wanted: 1, ..Found::default() };
        let before = part.race.effort();
        let ticks = ration.ticks.min(part.until.saturating_sub(before.ticks).div_ceil(ration.threads as u64)).max(1);
        let found = self.solution.is_some().then_some(&mut first);
        let outcome = part.race.run(Ration { ticks, threads: ration.threads, control: ration.control, found });
        let after = part.race.effort();
        self.effort = self.effort + (after - before);
        match (first.solutions.iter().next(), outcome) {
            (Some(options), _) => self.solution.iter_mut().for_each(|solution| solution.extend(options)),
            (_, Outcome::Finished(count)) if count == BigUint::ZERO => {
                self.finish(&part);
                return Outcome::Finished(count);
            }
            (_, Outcome::Finished(count)) => self.counts.push(count),
            (_, Outcome::Paused) => {
                if after.ticks < part.until {
                    self.current = Some(part)
                } else {
                    self.started.push_back(part)
                }
                return Outcome::Paused;
            }
            (_, withdrawn) => return withdrawn,
        }
        self.finish(&part);
        Outcome::Paused
    }

    fn scout(&mut self, ration: Ration<'_>, _: u32) -> Outcome {
        if self.solution.is_some() && ration.found.is_none() {
            return Outcome::Withdrawn("a solution was found without them".into());
        }
        self.run(ration)
    }

    fn effort(&self) -> Effort {
        self.effort
    }

    fn forecast(&self) -> Forecast {
        let started: f64 = self.started.iter().chain(&self.current).map(|part| part.race.forecast().ticks).sum();
        // One solution of each part is all that listing asks, and no rival can find that sooner.
        let ticks =
            if self.solution.is_some() { 0.0 } else { started + (FIRST_TURN * self.waiting.len() as u64) as f64 };
        Forecast { ticks, doubt: 1.0 }
    }

    fn best_threads(&self, offered: usize) -> usize {
        offered
    }

    fn report(&self, stats: &mut Stats) {
        let under_way = self.started.iter().chain(&self.current).map(|part| part.race.stats());
        if let Some(hardest) =
            under_way.chain([self.hardest.clone()]).max_by_key(|part| part.ticks).filter(|part| part.ticks > 0)
        {
            stats.method = format!("independent parts; for the hardest, {}", hardest.method);
            stats.decisions.extend(hardest.decisions.iter().map(|note| format!("in the hardest part: {note}")));
            stats.planning_ticks += hardest.planning_ticks;
            stats.threads = hardest.threads;
        }
    }
}

/// Multiplies neighbours in rounds, which keeps the factors of one size and the time short.
pub(super) fn product(mut factors: Vec<BigUint>) -> BigUint {
    while factors.len() > 1 {
        factors = factors.chunks(2).map(|pair| pair.iter().product()).collect();
    }
    factors.pop().unwrap_or_else(|| 1u32.into())
}
