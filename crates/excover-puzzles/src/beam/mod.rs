//! A beam search for a first solution of a large tiling, where a tree search stays for ever below an early mistake.
//!
//! A *round* places one piece after another on many boards side by side, and at each level keeps only the most promising
//! boards. A board promises more the smoother the edge of its open cells is, and the more of the awkward pieces it has
//! used, which leaves those that fit easily for the end. Each round learns which pieces are awkward, and the next round
//! keeps more boards. It proves nothing, so it only gets a share of the time in a listing's race.

mod board;
mod moves;
mod search;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use excover::plan::{Effort, Method, Plan, Ration};
use excover::{BigUint, Decision, Error, Problem};
use moves::Moves;
use search::{Beam, Step};

use crate::CellLayout;

/// Its time for each tick of a search that finds nothing. It starts with the first share, since the other methods solve
/// most small boards sooner. After `FULL_SHARE_AFTER` ticks of that search it has the second, about half of all time.
const TIME_SHARES: (f64, f64) = (1.0, 8.0);
const FULL_SHARE_AFTER: f64 = 1e9;
/// The share is halved after this many ticks of its own, some 30 s, and falls on from there. There may be no solution,
/// which only the others can show.
const PATIENCE: f64 = 1e11;
/// The part of the memory budget that it may take.
const MEMORY_SHARE: usize = 4;

/// The plan of a helper that finds solutions with none of the options that `bans` rules out.
pub(crate) fn plan(problem: &Problem, layout: CellLayout, bans: &[Decision]) -> Plan {
    let mut live = vec![true; problem.option_count()];
    for ban in bans {
        debug_assert!(matches!(ban, Decision::Ban(_)));
        live[ban.option().index()] = false;
    }
    let task = Arc::new(Task { problem: problem.clone(), layout, live });
    Plan::new(move |settings| {
        let (task, seed, memory) = (task.clone(), settings.seed, settings.memory / MEMORY_SHARE);
        Ok(BeamSearch { task, seed, memory, moves: None, beam: None, effort: Effort::default(), solutions: 0 })
    })
}

struct Task {
    problem: Problem,
    layout: CellLayout,
    /// For each option, whether a solution may have it.
    live: Vec<bool>,
}

struct BeamSearch {
    task: Arc<Task>,
    seed: u64,
    memory: usize,
    /// The tables are made first, a few options at a time, and then the beam.
    moves: Option<Moves>,
    beam: Option<Beam>,
    effort: Effort,
    solutions: u64,
}

impl Method for BeamSearch {
    fn name(&self) -> String {
        "beam search".into()
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        let Some(moves) = &mut self.moves else {
            self.effort.ticks += self.setup_ticks();
            self.moves = Some(Moves::new(&self.task)?);
            return Ok(None);
        };
        let until = self.effort.ticks.saturating_add(ration.ticks.max(1));
        while self.effort.ticks < until {
            if !moves.is_complete(&self.task) {
                self.effort.ticks += moves.add_next(&self.task, self.memory / 2)?;
                continue;
            }
            let beam = self.beam.get_or_insert_with(|| Beam::new(moves, self.seed, self.memory / 2));
            match beam.step(moves, &mut self.effort) {
                Step::Working => {}
                Step::Exhausted => return Err(Error::Declined("it has tried everything".into())),
                Step::Solution(options) => {
                    debug_assert_eq!(excover::verify(&self.task.problem, &options), Ok(()));
                    ration.found.into_iter().for_each(|found| found.add(options.iter().copied()));
                    self.solutions += 1;
                    break;
                }
            }
        }
        Ok(None)
    }

    fn effort(&self) -> Effort {
        self.effort
    }

    /// Most of this is sorting the cells.
    fn setup_ticks(&self) -> u64 {
        2_000 * self.task.layout.len() as u64
    }

    fn time_share(&self, race_ticks: u64) -> Option<f64> {
        let share = TIME_SHARES.0 + (TIME_SHARES.1 - TIME_SHARES.0) * (race_ticks as f64 / FULL_SHARE_AFTER).min(1.0);
        Some(share / (1.0 + self.effort.ticks as f64 / PATIENCE / (1 + self.solutions) as f64))
    }

    fn solutions(&self) -> u64 {
        self.solutions
    }
}
