//! A search with look-ahead and failure weights that restarts below a few random options. It finds tilings of large
//! boards, in which a search without restarts stays for ever below one early mistake. It never finishes.

use num_bigint::BigUint;

use super::{Methods, Preparation};
use crate::Error;
use crate::engine::Blueprint;
use crate::engine::bits::{Batching, Rule, Strategy};
use crate::plan::{Effort, Method, Ration, Subject};
use crate::search::{Prober, luby};

/// Its time for each tick of a search that finds nothing, at first. That is halved after `PATIENCE` runs, and falls on
/// from there.
const TIME_SHARE: f64 = 0.6;
const PATIENCE: f64 = 30.0;
/// It looks ahead from items with at most this many options. On tilings 4 prunes too little, and 64 takes twice as long.
const LOOK_AHEAD: u32 = 8;
/// Each run begins with random options, until it has chosen one of this many subtrees.
const SUBTREES: f64 = 30.0;
/// A run takes this many nodes for each item, times a term of Luby's sequence. Shorter runs seldom reach a solution.
const NODES_PER_ITEM: u64 = 12;

pub(super) fn candidates(on: &Preparation<'_>) -> Methods {
    let Some(tables) = on.tables.clone().filter(|tables| tables.engine_bytes() <= on.memory) else { return Vec::new() };
    let strategy = Strategy { rule: Rule::Failures, look_ahead: LOOK_AHEAD, batching: Batching::Never };
    let (blueprint, subject) = (Blueprint::Bits(tables, strategy), on.subject.clone());
    vec![Box::new(Restarts { blueprint, subject, seed: on.settings.seed, prober: None, runs: 0, solutions: 0 })]
}

struct Restarts {
    blueprint: Blueprint,
    subject: Subject,
    seed: u64,
    prober: Option<Prober>,
    runs: u64,
    solutions: u64,
}

impl Method for Restarts {
    fn name(&self) -> String {
        "a search with restarts".into()
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        let Subject { matrix, reduction, .. } = &self.subject;
        let Some(prober) = &mut self.prober else {
            let roots = self.subject.whole_tree();
            self.prober = Some(Prober::new(self.blueprint.build(), roots, reduction.clone(), self.seed));
            return Ok(None);
        };
        let Some(found) = ration.found else { return Err(Error::Declined("it only lists".into())) };
        let shortest = NODES_PER_ITEM * matrix.item_count() as u64 * self.blueprint.node_ticks();
        let (until, ticks) = (prober.effort().ticks + ration.ticks, shortest.saturating_mul(luby(self.runs + 1)));
        let before = found.solutions.len();
        self.runs += u64::from(prober.run(until, SUBTREES, ticks, Some(found)).is_some());
        self.solutions += (found.solutions.len() - before) as u64;
        Ok(None)
    }

    fn effort(&self) -> Effort {
        // Each run counts for something, even if its root is a dead end.
        let own = Effort { ticks: self.setup_ticks() + 500 * self.runs, nodes: 0 };
        self.prober.iter().map(|prober| prober.effort() + own).sum()
    }

    fn setup_ticks(&self) -> u64 {
        self.blueprint.build_ticks()
    }

    fn time_share(&self, _: u64) -> Option<f64> {
        Some(TIME_SHARE / (1.0 + self.runs as f64 / PATIENCE / (1 + self.solutions) as f64))
    }

    fn solutions(&self) -> u64 {
        self.solutions
    }
}
