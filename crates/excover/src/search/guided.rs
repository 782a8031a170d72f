//! Dives that take the options which are [believed](super::beliefs) most likely, with restarts.
//!
//! A dive takes a few options, updates the beliefs, and goes on until it has a solution or is stuck. Its last decisions
//! are the least sure, so an engine then searches below ever fewer of them, for as long as the dive took.

use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::beliefs::Beliefs;
use super::{Effort, Outcome};
use crate::engine::{Blueprint, Engine, Step};
use crate::problem::matrix::Matrix;
use crate::reduce::{Fate, Propagator};
use crate::{Decision, OptionId};

/// A dive begins with this many updates of the beliefs, which start from nothing.
const FIRST_UPDATES: u32 = 8;
/// Between two updates, the first dive takes one option for so many items that need one. That is ten times as fast as
/// one option at a time, and as good on Latin squares and colourings. Each later dive takes fewer.
const ITEMS_PER_OPTION: usize = 50;
/// The priors differ by up to this much, so that each dive breaks ties in another way. More misleads it.
const NOISE: f64 = 0.2;
/// A dive bans an option that leads to a dead end at once, and gives up after this many.
const MOST_DEAD_ENDS: u32 = 10;

enum Stage {
    Starting,
    Diving {
        updates: u32,
        dead_ends: u32,
    },
    /// The engine searches below the decisions that are left, having dropped `dropped`, until its ticks reach `until`.
    Searching {
        dropped: usize,
        until: u64,
    },
}

pub(crate) struct GuidedSearch {
    blueprint: Blueprint,
    engine: Option<Box<dyn Engine>>,
    state: Propagator,
    /// The length of the trail after the job, unless that has no solution.
    root: Option<usize>,
    beliefs: Beliefs,
    /// The job, and then the decisions of this dive.
    decisions: Vec<Decision>,
    job_length: usize,
    stage: Stage,
    rng: ChaCha8Rng,
    dives: usize,
    /// The ticks when this dive began.
    dive_start: u64,
    effort: Effort,
}

impl GuidedSearch {
    /// A search for solutions of the blueprint's matrix that agree with a job.
    pub fn new(matrix: &Arc<Matrix>, blueprint: Blueprint, job: &[Decision], seed: u64) -> Self {
        let mut state = Propagator::new(matrix);
        Self {
            root: state.decide(job.iter().copied()).map(|()| state.trail().len()),
            state,
            blueprint,
            engine: None,
            beliefs: Beliefs::new(matrix),
            decisions: job.to_vec(),
            job_length: job.len(),
            stage: Stage::Starting,
            rng: ChaCha8Rng::seed_from_u64(seed),
            dives: 0,
            dive_start: 0,
            effort: Effort { ticks: 20 * matrix.size(), nodes: 0 },
        }
    }

    pub fn effort(&self) -> Effort {
        let own = Effort { ticks: self.state.ticks + self.beliefs.ticks, nodes: 0 };
        self.effort + own + self.engine.iter().map(|engine| engine.tally().into()).sum()
    }

    /// The dives that have ended.
    pub fn dives(&self) -> usize {
        self.dives
    }

    /// Works until its ticks reach `until`, or until it has a solution. It may give the same solution again.
    pub fn run(&mut self, until: u64) -> Outcome {
        let Some(root) = self.root else { return Outcome::NoMore };
        while self.effort().ticks < until {
            let solution = match std::mem::replace(&mut self.stage, Stage::Starting) {
                Stage::Starting => {
                    self.dive_start = self.effort().ticks;
                    self.effort.ticks += 200;
                    self.state.undo(root);
                    self.decisions.truncate(self.job_length);
                    self.beliefs.reset(&self.state, || 1.0 + NOISE * self.rng.random::<f64>());
                    self.stage = Stage::Diving { updates: 0, dead_ends: 0 };
                    None
                }
                Stage::Diving { updates, dead_ends } => self.dive(updates, dead_ends),
                Stage::Searching { dropped, until: end } => self.search(dropped, end, until),
            };
            self.dives += usize::from(matches!(self.stage, Stage::Starting));
            if let Some(solution) = solution {
                debug_assert!(self.state.matrix().is_solution(solution.iter().map(|option| option.0)));
                return Outcome::Solution(solution);
            }
        }
        Outcome::Paused
    }

    /// Updates the beliefs once, and takes the likeliest options.
    fn dive(&mut self, updates: u32, mut dead_ends: u32) -> Option<Vec<OptionId>> {
        let needy = self.beliefs.update(&self.state);
        if needy == 0 {
            let taken = self.state.kept().filter(|&option| self.state.fate(option) == Fate::Taken);
            return Some(taken.map(OptionId).collect());
        }
        let wanted = if updates < FIRST_UPDATES { 0 } else { 1 + needy / ITEMS_PER_OPTION / (self.dives + 1) };
        let likeliest = self.beliefs.likeliest(wanted, &self.state);
        if likeliest.is_empty() && wanted > 0 {
            return self.begin_search();
        }
        for option in likeliest {
            let (length, take, ban) = (self.state.trail().len(), Decision::Take(option), Decision::Ban(option));
            if !self.state.is_live(option.0) {
                continue;
            }
            self.effort.nodes += 1;
            if self.state.decide([take]).is_some() {
                self.decisions.push(take);
                continue;
            }
            self.state.undo(length);
            dead_ends += 1;
            if dead_ends > MOST_DEAD_ENDS || self.state.decide([ban]).is_none() {
                return self.begin_search();
            }
            self.decisions.push(ban);
            break;
        }
        self.stage = Stage::Diving { updates: updates + 1, dead_ends };
        None
    }

    fn begin_search(&mut self) -> Option<Vec<OptionId>> {
        let dive_ticks = self.effort().ticks - self.dive_start;
        let engine = self.engine.get_or_insert_with(|| {
            self.effort.ticks += self.blueprint.build_ticks();
            self.blueprint.build()
        });
        let until = engine.tally().ticks + dive_ticks;
        self.search_higher(0, until);
        None
    }

    /// Drops a third as many decisions again as are `dropped` already, and lets the engine search below the rest.
    fn search_higher(&mut self, dropped: usize, until: u64) {
        let more = 2 + dropped / 3;
        self.decisions.truncate(self.decisions.len().saturating_sub(more).max(self.job_length));
        self.engine.as_mut().expect("the dive has made it").start(&self.decisions);
        self.stage = Stage::Searching { dropped: dropped + more, until };
    }

    /// Lets the engine work until its own ticks reach `end`, or all ticks reach `pause`.
    fn search(&mut self, dropped: usize, end: u64, pause: u64) -> Option<Vec<OptionId>> {
        let left = pause - self.effort().ticks;
        let engine = self.engine.as_mut().expect("the dive has made it");
        match engine.run(end.min(engine.tally().ticks.saturating_add(left)), true) {
            Step::Solution => {
                let mut solution = Vec::new();
                engine.tree().solution(&mut solution);
                return Some(solution);
            }
            _ if engine.tally().ticks >= end => {}
            Step::Paused => self.stage = Stage::Searching { dropped, until: end },
            Step::Done if self.decisions.len() > self.job_length => self.search_higher(dropped, end),
            Step::Done => {}
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Settings;
    use crate::plan::{Plain, Subject};
    use crate::testing::{brute_force, random_job, random_problem, rng};

    #[test]
    fn it_finds_only_solutions_and_finds_one_for_nearly_every_small_problem() {
        let (mut solvable, mut solved) = (0, 0);
        for seed in 0..2000 {
            let rng = &mut rng(seed);
            let problem = random_problem(rng);
            let Subject { matrix, job, .. } = Subject::new(&problem, random_job(&problem, rng));
            let blueprint = Plain::cached(&mut None, &matrix, &Settings::default()).unwrap().blueprint.clone();
            let (all, mut search) = (brute_force(&problem, &job), GuidedSearch::new(&matrix, blueprint, &job, seed));
            solvable += usize::from(!all.is_empty());
            match search.run(300_000) {
                Outcome::Solution(mut options) => {
                    options.sort_unstable();
                    assert!(all.contains(&options), "seed {seed}");
                    solved += 1;
                }
                Outcome::NoMore => assert!(all.is_empty(), "seed {seed}"),
                Outcome::Paused => {}
            }
        }
        assert!(solvable > 500 && 100 * solved >= 99 * solvable, "{solved} of {solvable}");
    }
}
