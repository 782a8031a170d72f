//! The proof that there are no solutions but those logged, which may be none.
//!
//! A tree search can always write it. But it writes millions of steps a second, and the checker takes hundreds of times
//! as long to read them. So the tree search waits while *helpers* look for a shorter proof, for a share of the time that
//! it is forecast to take. If the forecast was too low, the helpers get that share of the overrun.

mod helpers;

use std::ops::ControlFlow;
use std::sync::Arc;

use super::arithmetic::ProvedArithmetic;
use super::learning::ProvedLearner;
use super::log::Log;
use super::scout::Scout;
use super::solutions::LoggedSolutions;
use super::symmetry::SymmetryBreaker;
use super::tree::{Case, ProvedTree};
use crate::engine::Blueprint;
use crate::learn::{BYTES_PER_ENTRY, SETUP_TICKS_PER_ENTRY};
use crate::optimize::{Incumbents, Search};
use crate::plan::{Effort, Forecast, Plain, Ration, Stats, is_free};
use crate::reduce::Propagator;
use crate::search::{Mean, Outcome, Prober};
use crate::{Error, Method as Forced, OptionId, Settings};

/// The helpers' time for each tick of the tree search. With more, a proof on `links` takes over twice as long as the
/// plain search. `bits` is quick enough to leave them more.
const SHARE_ON_LINKS: f64 = 0.25;
const SHARE_ON_BITS: f64 = 0.5;
/// They get this much in any case, half a millisecond, in which arithmetic refutes most small problems that it can.
const LEAST_ALLOWANCE: f64 = 1_500_000.0;
/// Turns grow with the work so far, between these. The longest keeps the journals of the searches in the cache.
const TURNS: (u64, u64) = (50_000, 3_000_000);
/// After this many probes, more are made only while another helper is ready to use the time that they may forecast.
const FEWEST_PROBES: f64 = 8.0;
/// The scout leaves after as many solutions as show that none is unique.
const SCOUTED_SOLUTIONS: u64 = 2;
/// Clause learning leaves after this many solutions, since the checker must keep the clause of each one that it finds.
/// It stays if the tree search is forecast to take so many ticks, ten seconds, that its proof would have gigabytes.
const FEW_SOLUTIONS: u64 = 100;
const HOPELESS_TICKS: f64 = 3e10;
/// Clause learning begins only if it can have this long, 3 ms. Less could save the checker a second at most.
const SHORTEST_LEARNING: u64 = 10_000_000;
/// About the memory and the ticks that the relaxation takes to set up, for each unit of the matrix's size.
const RELAXATION_BYTES_PER_ENTRY: u64 = 200;
const RELAXATION_TICKS_PER_ENTRY: u64 = 200;

/// Takes a solution, and says whether more are wanted at once.
pub(super) type HandOut<'a> = dyn FnMut(&[OptionId]) -> ControlFlow<()> + 'a;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Helper {
    Probes,
    Arithmetic,
    Relaxation,
    Scout,
    Symmetry,
    Learning,
}

impl Helper {
    const ALL: [Self; 6] =
        [Self::Probes, Self::Arithmetic, Self::Relaxation, Self::Scout, Self::Symmetry, Self::Learning];

    /// Its part of the helpers' time. Of the last three only one is ready at a time.
    fn weight(self) -> u64 {
        match self {
            Self::Probes | Self::Relaxation => 1,
            Self::Arithmetic => 2,
            Self::Scout | Self::Symmetry | Self::Learning => 6,
        }
    }
}

pub(super) struct Listing {
    pub solutions: LoggedSolutions,
    settings: Settings,
    /// The forced moves at the root, unless they lead to a conflict.
    root: Option<Propagator>,
    /// The tree search and its engine, unless clause learning is forced.
    tree: Option<(ProvedTree, Blueprint)>,
    prober: Option<Prober>,
    probed_ticks: Mean,
    /// For each helper, whether it may still work, and its work since the tree search last started anew.
    is_left: [bool; Helper::ALL.len()],
    spent: [u64; Helper::ALL.len()],
    arithmetic: Option<ProvedArithmetic>,
    relaxation: Option<(Search, Arc<Incumbents>)>,
    scout: Option<Scout>,
    breaker: Option<SymmetryBreaker>,
    learner: Option<ProvedLearner>,
    /// The allowance that clause learning waits for, before it begins or begins again.
    learning_waits_for: u64,
    /// Whether the scout has found that there is no solution, and the clauses that have then broken symmetry.
    is_known_empty: bool,
    nogoods: Vec<Vec<u32>>,
    /// The work of all but the current tree search.
    past: Effort,
    /// The helper that ended the proof or found the latest solution, if one did.
    winner: Option<String>,
    notes: Vec<String>,
}

impl Listing {
    pub fn new(settings: &Settings, is_known_empty: bool, log: &Log) -> Result<Self, Error> {
        let (formula, size) = (&log.formula, log.formula.matrix.size());
        let mut root = Propagator::for_proof(&formula.matrix);
        let is_alive = root.decide(formula.job.iter().copied()).is_some();
        let (is_free, only_learns) = (is_free(settings), settings.method == Forced::Learning);
        let tree_settings = Settings { look_ahead: Some(false), batches: Some(false), ..settings.clone() };
        let blueprint = (!only_learns)
            .then(|| Plain::cached(&mut None, &formula.matrix, &tree_settings).map(|own| own.blueprint.clone()));
        let whole = vec![Case { taken: Vec::new(), needs_search: true }];
        let may_break = settings.allows_symmetry();
        let fits = |bytes_per_entry: u64| bytes_per_entry * size <= settings.memory as u64 / 4;
        let is_left = Helper::ALL.map(|helper| match helper {
            Helper::Probes | Helper::Arithmetic => is_free,
            Helper::Relaxation => is_free && fits(RELAXATION_BYTES_PER_ENTRY),
            Helper::Scout => (is_free || may_break) && !is_known_empty,
            Helper::Symmetry => may_break,
            Helper::Learning => only_learns || is_free && fits(BYTES_PER_ENTRY),
        });
        Ok(Self {
            solutions: LoggedSolutions::default(),
            settings: settings.clone(),
            root: is_alive.then_some(root),
            tree: blueprint.transpose()?.map(|blueprint| (ProvedTree::new(blueprint.clone(), whole), blueprint)),
            prober: None,
            probed_ticks: Mean::default(),
            is_left,
            spent: [0; Helper::ALL.len()],
            arithmetic: None,
            relaxation: None,
            scout: None,
            breaker: None,
            learner: None,
            learning_waits_for: SHORTEST_LEARNING + 4 * SETUP_TICKS_PER_ENTRY * size,
            is_known_empty,
            nogoods: Vec::new(),
            past: Effort { ticks: 20 * size, nodes: 0 },
            winner: None,
            notes: Vec::new(),
        })
    }

    fn tree_effort(&self) -> Effort {
        self.tree.iter().map(|(tree, _)| tree.effort()).sum()
    }

    pub fn effort(&self) -> Effort {
        self.past + self.tree_effort()
    }

    pub fn forecast(&self) -> Forecast {
        if self.probed_ticks.count == 0.0 {
            return Forecast::UNKNOWN;
        }
        let done = self.tree_effort().ticks as f64;
        Forecast::new((self.probed_ticks.value - done).max(done / 4.0) + self.allowance().max(0.0), f64::INFINITY)
    }

    pub fn name(&self) -> String {
        let tree = || self.tree.as_ref().filter(|_| self.learner.is_none()).map(|(_, blueprint)| blueprint.name());
        self.winner.clone().or_else(tree).unwrap_or_else(|| "clause learning".into())
    }

    pub fn report(&self, stats: &mut Stats) {
        stats.decisions.extend_from_slice(&self.notes);
        stats.profile = self.tree.as_ref().map(|(tree, _)| tree.profile()).unwrap_or_default();
    }

    /// The ticks that the helpers may still have before the tree search goes on.
    fn allowance(&self) -> f64 {
        let is_awaited = |helper: Helper| self.is_left[helper as usize];
        let Some((tree, blueprint)) = &self.tree else { return f64::INFINITY };
        let has_begun_breaking = self.breaker.as_ref().is_some_and(SymmetryBreaker::has_begun);
        if is_awaited(Helper::Symmetry) && (self.settings.symmetry == Some(true) || has_begun_breaking)
            || is_awaited(Helper::Probes) && self.probed_ticks.count == 0.0
        {
            return f64::INFINITY;
        }
        let share = if matches!(blueprint, Blueprint::Bits(..)) { SHARE_ON_BITS } else { SHARE_ON_LINKS };
        let whole = self.probed_ticks.value.max(tree.effort().ticks as f64);
        LEAST_ALLOWANCE + share * whole - self.spent.iter().sum::<u64>() as f64
    }

    /// The helper that is owed most time, of those that can work now.
    fn next_helper(&self, size: u64) -> Option<Helper> {
        let (allowance, is_left) = (self.allowance(), |helper: Helper| self.is_left[helper as usize]);
        let is_ready = |&helper: &Helper| match helper {
            _ if !is_left(helper) || allowance <= 0.0 => false,
            Helper::Symmetry => self.is_known_empty,
            Helper::Learning if is_left(Helper::Scout) || is_left(Helper::Symmetry) => false,
            Helper::Learning => self.learner.is_some() || allowance >= self.learning_waits_for as f64,
            Helper::Probes | Helper::Arithmetic | Helper::Relaxation | Helper::Scout => true,
        };
        let claimed = |&helper: &Helper| {
            let setup = if helper == Helper::Relaxation { RELAXATION_TICKS_PER_ENTRY * size } else { 0 };
            self.spent[helper as usize].max(setup) / helper.weight()
        };
        let ready = Helper::ALL.into_iter().filter(is_ready);
        let needs_probes = self.probed_ticks.count < FEWEST_PROBES || ready.clone().any(|own| own != Helper::Probes);
        ready.filter(|&helper| helper != Helper::Probes || needs_probes).min_by_key(claimed)
    }

    /// Works for one turn, and passes each new solution to `hand_out`. Returns whether there are no more. Unit
    /// propagation then leads to a conflict.
    pub fn advance(&mut self, ration: &Ration<'_>, hand_out: &mut HandOut<'_>, log: &mut Log) -> Result<bool, Error> {
        if self.root.is_none() {
            self.winner = Some("forced moves".into());
            return Ok(true);
        }
        let ticks = (self.effort().ticks / 8).clamp(TURNS.0, TURNS.1).min(ration.ticks);
        let Some(helper) = self.next_helper(log.formula.matrix.size()) else {
            return Ok(self.search_tree(ticks, hand_out, log));
        };
        let (before, outcome) = (self.past.ticks, self.play(helper, ticks, ration, log)?);
        self.spent[helper as usize] += (self.past.ticks - before).max(1);
        if let Outcome::Solution(options) = &outcome {
            if self.solutions.add(options, true, log).is_some() {
                _ = hand_out(options);
            }
            self.note_solution();
        }
        Ok(outcome == Outcome::NoMore)
    }

    /// Sends away the helpers that a solution leaves with nothing to do.
    fn note_solution(&mut self) {
        [Helper::Arithmetic, Helper::Relaxation, Helper::Symmetry].into_iter().for_each(|helper| self.dismiss(helper));
        if self.solutions.count >= SCOUTED_SOLUTIONS {
            self.dismiss(Helper::Scout);
        }
        if self.solutions.count > FEW_SOLUTIONS && self.tree.is_some() && self.probed_ticks.value < HOPELESS_TICKS {
            self.dismiss(Helper::Learning);
        }
    }

    fn dismiss(&mut self, helper: Helper) {
        self.is_left[helper as usize] = false;
        match helper {
            Helper::Arithmetic => self.arithmetic = None,
            Helper::Relaxation => self.relaxation = None,
            Helper::Scout => self.scout = None,
            Helper::Probes | Helper::Symmetry | Helper::Learning => {}
        }
    }

    fn search_tree(&mut self, ticks: u64, hand_out: &mut HandOut<'_>, log: &mut Log) -> bool {
        if let Some(learner) = self.learner.take() {
            self.learning_waits_for = 2 * learner.effort().ticks.max(self.learning_waits_for);
            learner.give_up(log);
        }
        self.winner = None;
        let may_recur = self.is_left[Helper::Scout as usize] || self.is_left[Helper::Learning as usize];
        let visit = |options: &[OptionId], log: &mut Log| {
            let clause = self.solutions.add(options, may_recur, log);
            (clause, if clause.is_some() { hand_out(options) } else { ControlFlow::Continue(()) })
        };
        let (tree, _) = self.tree.as_mut().expect("forced clause learning never waits");
        let is_finished = tree.advance(ticks, visit, log);
        if self.solutions.count > 0 {
            self.note_solution();
        }
        is_finished
    }
}
