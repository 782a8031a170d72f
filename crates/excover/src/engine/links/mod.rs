//! Dancing links: the engine that handles every problem, at any size.
//!
//! To learn the algorithm, read `lists` for the links and then `search` for the eight steps.

mod event;
mod lists;
mod search;
mod tournament;

use std::sync::Arc;

pub use event::Event;
use event::Watcher;
use lists::LinkedLists;
use search::AlgorithmX;
use tournament::Tournament;

use super::{Engine, Step, Tally, Tree};
use crate::Decision;
use crate::problem::matrix::Matrix;

#[derive(Clone, Debug)]
pub(crate) struct Links {
    search: AlgorithmX,
    /// There is a tournament only where a node changes far fewer links than there are items to scan.
    tournament: Option<Tournament>,
}

/// Calls a method of the search, with the tournament watching if there is one.
macro_rules! watched {
    ($links:ident.$method:ident($($argument:expr),*)) => {
        match &mut $links.tournament {
            Some(tournament) => $links.search.$method($($argument,)* tournament),
            None => $links.search.$method($($argument,)* &mut ()),
        }
    };
}

/// About how many nodes are unlinked when an option is taken at the root.
pub(crate) fn updates_per_node(matrix: &Matrix) -> u64 {
    let entries = matrix.entry_count() as u64;
    let length = entries.div_ceil(matrix.option_count().max(1) as u64);
    (length * length).saturating_mul(entries.div_ceil(matrix.item_count().max(1) as u64)).min(entries)
}

impl Links {
    pub fn new(matrix: Arc<Matrix>) -> Self {
        const ALWAYS_SCAN: u64 = 1000;
        let needy = matrix.bounds.iter().filter(|bounds| bounds.min > 0).count();
        let tournament = (needy as u64 > ALWAYS_SCAN.max(4 * updates_per_node(&matrix)))
            .then(|| Tournament::new(matrix.item_count()));
        Self { search: AlgorithmX::new(LinkedLists::new(matrix)), tournament }
    }

    /// An engine that always branches on the first open item.
    pub fn in_order(matrix: Arc<Matrix>) -> Self {
        let mut search = AlgorithmX::new(LinkedLists::new(matrix));
        search.first_item = true;
        Self { search, tournament: None }
    }

    /// Starts a job with `watcher` seeing every step. Only `run_watched` may follow.
    pub fn start_watched(&mut self, job: &[Decision], mut watcher: impl FnMut(Event)) {
        self.tournament = None;
        self.search.start(job, &mut watcher);
    }

    /// Goes on to the next branch or solution, with `watcher` seeing every step.
    pub fn run_watched(&mut self, mut watcher: impl FnMut(Event)) -> Step {
        let step = self.search.run(self.search.tally.ticks + 1, true, &mut watcher);
        #[cfg(debug_assertions)]
        self.search.lists.audit();
        step
    }
}

impl Engine for Links {
    fn start(&mut self, job: &[Decision]) {
        watched!(self.start(job));
    }

    fn run(&mut self, until: u64, listing: bool) -> Step {
        watched!(self.run(until, listing))
    }

    fn pass(&mut self) {
        watched!(self.pass());
    }

    fn reset(&mut self) {
        self.start(&[]);
        // Catching up now keeps the ticks of the next search from depending on the last.
        if let Some(tournament) = &mut self.tournament {
            tournament.fewest(&self.search.lists);
        }
        self.search.tally.clear();
    }

    fn fork(&self) -> Box<dyn Engine> {
        let mut other = Box::new(self.clone());
        other.reset();
        other
    }

    fn tally(&self) -> &Tally {
        &self.search.tally
    }

    fn tree(&self) -> &dyn Tree {
        &self.search.path
    }

    fn tree_mut(&mut self) -> &mut dyn Tree {
        &mut self.search.path
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{random_job, random_problem, rng};

    #[test]
    fn undoing_restores_every_link_exactly() {
        for seed in 0..500 {
            let rng = &mut rng(seed);
            let problem = random_problem(rng);
            let mut links = Links::new(problem.matrix().clone());
            let before = links.search.lists.clone();
            links.start(&random_job(&problem, rng));
            // Some searches finish, and others are dropped half way.
            links.run(seed * 20, false);
            links.start(&[]);
            assert_eq!(links.search.lists, before, "seed {seed}");
        }
    }

    #[test]
    fn the_tournament_picks_the_item_that_a_scan_picks() {
        for seed in 0..500 {
            let rng = &mut rng(seed);
            let problem = random_problem(rng);
            let job = random_job(&problem, rng);
            let solutions = |tournament| {
                let mut links = Links { tournament, ..Links::new(problem.matrix().clone()) };
                let mut options = Vec::new();
                links.start(&job);
                while links.run(u64::MAX, true) == Step::Solution {
                    links.tree().solution(&mut options);
                }
                (options, links.tally().nodes)
            };
            assert_eq!(solutions(Some(Tournament::new(problem.item_count()))), solutions(None), "seed {seed}");
        }
    }
}
