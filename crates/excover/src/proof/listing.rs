//! The proof that there are no solutions but those logged, which may be none.
//!
//! A tree search can always write it. But it writes millions of steps a second, and the checker takes hundreds of times
//! as long to read them. So the tree search waits while *helpers* look for a shorter proof, for a share of the time that
//! it is forecast to take. If the forecast was too low, the helpers get that share of the overrun.

use std::sync::Arc;

use super::arithmetic::ProvedArithmetic;
use super::bounds::{BoundWriter, Cap, Extent};
use super::learning::ProvedLearner;
use super::log::Log;
use super::scout::Scout;
use super::solutions::LoggedSolutions;
use super::symmetry::SymmetryBreaker;
use super::tree::{Case, ProvedTree};
use crate::arithmetic::Verdict;
use crate::engine::Blueprint;
use crate::learn::{BYTES_PER_ENTRY, SETUP_TICKS_PER_ENTRY};
use crate::optimize::{Incumbents, Search};
use crate::plan::{Aim, Effort, Forecast, Plain, Ration, Stats, is_free};
use crate::reduce::Propagator;
use crate::search::{Backlog, Mean, OpenBranches, Outcome, Prober};
use crate::{Decision, Error, Method as Forced, OptionId, Settings, Stop};

/// The helpers' time for each tick of the tree search. With more, a proof on `links` takes over twice as long as the
/// plain search. `bits` is quick enough to leave them more.
const SHARE_ON_LINKS: f64 = 0.25;
const SHARE_ON_BITS: f64 = 0.5;
/// They get this much in any case, half a millisecond, in which arithmetic refutes most small problems that it can.
const LEAST_ALLOWANCE: f64 = 1_500_000.0;
/// Turns grow with the work so far, between these. The longest keeps the journals of the searches in the cache.
const TURNS: (u64, u64) = (50_000, 3_000_000);
/// A probe goes down the tree until about this much work is left below it, and then searches that.
const PROBE_TICKS: u64 = 30_000;
/// The scout leaves after as many solutions as show that none is unique.
const SCOUTED_SOLUTIONS: u64 = 2;
/// Clause learning leaves when the tree search has found this many solutions, since it is then unlikely to keep up.
const FEW_SOLUTIONS: u64 = 100;
/// Clause learning begins only if it can have this long, 3 ms. Less could save the checker a second at most.
const SHORTEST_LEARNING: u64 = 10_000_000;
/// The relaxation leaves when its tree has this many nodes. Each takes the checker as long as a pass over the matrix.
const MOST_RELAXED_NODES: usize = 5000;
/// About the memory and the ticks that the relaxation takes to set up, for each unit of the matrix's size.
const RELAXATION_BYTES_PER_ENTRY: u64 = 200;
const RELAXATION_TICKS_PER_ENTRY: u64 = 200;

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
    tree_solutions: u64,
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
    /// The helper that ended the proof, if one did.
    winner: Option<&'static str>,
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
            tree_solutions: 0,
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
        self.winner.map(String::from).or_else(tree).unwrap_or_else(|| "clause learning".into())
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
        let mut ready = Helper::ALL.into_iter().filter(is_ready);
        // Once the others have left, a better forecast is of no use.
        ready.clone().find(|&helper| helper != Helper::Probes).or(ready.find(|_| self.probed_ticks.count < 8.0))?;
        Helper::ALL.into_iter().filter(is_ready).min_by_key(claimed)
    }

    /// Works for one turn. It returns each solution once. When there is no more, unit propagation leads to a conflict.
    pub fn advance(&mut self, ration: &Ration<'_>, log: &mut Log) -> Result<Outcome, Error> {
        if self.root.is_none() {
            self.winner = Some("forced moves");
            return Ok(Outcome::NoMore);
        }
        let ticks = (self.effort().ticks / 8).clamp(TURNS.0, TURNS.1).min(ration.ticks);
        let Some(helper) = self.next_helper(log.formula.matrix.size()) else { return Ok(self.search_tree(ticks, log)) };
        let (before, outcome) = (self.past.ticks, self.play(helper, ticks, ration, log)?);
        self.spent[helper as usize] += (self.past.ticks - before).max(1);
        Ok(match outcome {
            Outcome::Solution(options) => self.log_solution(options, log),
            other => other,
        })
    }

    fn log_solution(&mut self, options: Vec<OptionId>, log: &mut Log) -> Outcome {
        let may_recur = self.is_left[Helper::Scout as usize] || self.is_left[Helper::Learning as usize];
        let is_new = self.solutions.add(&options, may_recur, log).is_some();
        self.note_solution();
        if is_new { Outcome::Solution(options) } else { Outcome::Paused }
    }

    /// Sends away the helpers that a solution leaves with nothing to do.
    fn note_solution(&mut self) {
        [Helper::Arithmetic, Helper::Relaxation, Helper::Symmetry].into_iter().for_each(|helper| self.dismiss(helper));
        if self.solutions.count >= SCOUTED_SOLUTIONS {
            self.dismiss(Helper::Scout);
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

    fn search_tree(&mut self, ticks: u64, log: &mut Log) -> Outcome {
        if let Some(learner) = self.learner.take() {
            self.learning_waits_for = 2 * learner.effort().ticks.max(self.learning_waits_for);
            learner.give_up(log);
        }
        let (tree, _) = self.tree.as_mut().expect("forced clause learning never waits");
        let outcome = tree.advance(ticks, log);
        let Outcome::Solution(options) = &outcome else { return outcome };
        let may_recur = self.is_left[Helper::Scout as usize] || self.is_left[Helper::Learning as usize];
        let Some(clause) = self.solutions.add(options, may_recur, log) else { return Outcome::Paused };
        tree.note_solution(clause);
        self.tree_solutions += 1;
        self.note_solution();
        if self.tree_solutions > FEW_SOLUTIONS {
            self.dismiss(Helper::Learning);
        }
        outcome
    }

    /// Gives a helper its turn, and adds its work to the past.
    fn play(&mut self, helper: Helper, ticks: u64, ration: &Ration<'_>, log: &mut Log) -> Result<Outcome, Error> {
        let outcome = match helper {
            Helper::Probes => self.probe(ticks, log),
            Helper::Arithmetic => self.try_arithmetic(ticks, log),
            Helper::Relaxation => self.try_relaxation(ticks, ration, log),
            Helper::Scout => self.scout(ticks, ration, log)?,
            Helper::Symmetry => self.break_symmetry(ticks, log),
            Helper::Learning => self.learn(ticks, log)?,
        };
        if outcome == Outcome::NoMore {
            self.winner = Some(match helper {
                Helper::Arithmetic => "arithmetic",
                Helper::Relaxation => "the linear relaxation",
                _ => "clause learning",
            });
        }
        Ok(outcome)
    }

    fn add_effort(&mut self, before: Effort, after: Effort) {
        self.past += Effort { ticks: after.ticks - before.ticks, nodes: after.nodes - before.nodes };
    }

    fn probe(&mut self, ticks: u64, log: &Log) -> Outcome {
        let (_, blueprint) = self.tree.as_ref().expect("there is a tree to probe");
        let new = || Prober::new(blueprint.build(), Backlog::single(log.formula.job.clone()), None, self.settings.seed);
        let prober = self.prober.get_or_insert_with(new);
        let before = prober.effort();
        while prober.effort().ticks < before.ticks + ticks {
            let (mean, spent) = (&mut self.probed_ticks, prober.effort().ticks);
            let max_weight = if mean.count < 2.0 { f64::INFINITY } else { mean.value / PROBE_TICKS as f64 };
            if let Some(probe) = prober.run(before.ticks + ticks, max_weight, 16 * PROBE_TICKS, None) {
                mean.add(probe.ticks);
            }
            if prober.effort().ticks == spent {
                break;
            }
        }
        let after = prober.effort();
        self.add_effort(before, after);
        Outcome::Paused
    }

    fn root(&self) -> Propagator {
        self.root.clone().expect("the root is alive")
    }

    fn try_arithmetic(&mut self, ticks: u64, log: &mut Log) -> Outcome {
        let before = self.arithmetic.as_ref().map_or(0, ProvedArithmetic::ticks);
        let new = |own: &Self| ProvedArithmetic::new(own.root(), own.settings.memory / 4);
        let mut arithmetic = self.arithmetic.take().unwrap_or_else(|| new(self));
        let verdict = arithmetic.advance(ticks, log);
        self.past.ticks += arithmetic.ticks() - before;
        match verdict {
            Verdict::Refuted(_) => return Outcome::NoMore,
            Verdict::NoArgument => self.dismiss(Helper::Arithmetic),
            Verdict::Unfinished => self.arithmetic = Some(arithmetic),
        }
        Outcome::Paused
    }

    /// Branch and bound without costs. Its tree is written only if it ends without a solution.
    fn try_relaxation(&mut self, ticks: u64, ration: &Ration<'_>, log: &mut Log) -> Outcome {
        let before: Effort = self.relaxation.iter().map(|(search, _)| search.effort()).sum();
        let (mut search, incumbents) = self.relaxation.take().unwrap_or_else(|| {
            let incumbents = Arc::new(Incumbents::without_costs(&log.formula.matrix));
            let settings = Settings { memory: self.settings.memory / 4, ..self.settings.clone() };
            (Search::certified(&incumbents, &log.formula.job, &settings), incumbents)
        });
        search.run(ticks, 1, ration.control);
        self.add_effort(before, search.effort());
        if let Some(options) = incumbents.best_options() {
            return Outcome::Solution(options);
        }
        if search.is_finished() {
            BoundWriter::default().write(&search, Cap { id: None, most: 0, condition: None }, Extent::Whole, log);
            return Outcome::NoMore;
        }
        let (nodes, bytes) = Some(search.certificate()).map(|own| (own.len(), own.added_bytes)).unwrap_or_default();
        if search.is_out_of_memory() || nodes > MOST_RELAXED_NODES || bytes > self.settings.memory / 8 {
            self.dismiss(Helper::Relaxation);
        } else {
            self.relaxation = Some((search, incumbents));
        }
        Outcome::Paused
    }

    fn scout(&mut self, ticks: u64, ration: &Ration<'_>, log: &Log) -> Result<Outcome, Error> {
        let scout = self.scout.get_or_insert_with(|| Scout::new(&log.formula, Aim::List, &self.settings));
        let (before, outcome) = (scout.effort(), scout.advance(ticks, ration.threads, ration.control)?);
        let after = scout.effort();
        self.add_effort(before, after);
        match outcome {
            Some(Outcome::NoMore) => {
                self.is_known_empty = self.solutions.count == 0;
                self.notes.push("the usual methods found the answer first".into());
            }
            None => self.dismiss(Helper::Symmetry),
            Some(outcome) => return Ok(outcome),
        }
        self.dismiss(Helper::Scout);
        Ok(Outcome::Paused)
    }

    /// Once symmetry is broken, the tree search starts anew on the cases that are left.
    fn break_symmetry(&mut self, ticks: u64, log: &mut Log) -> Outcome {
        let new = |own: &Self| SymmetryBreaker::new(&log.formula, own.root(), own.settings.memory / 8);
        let mut breaker = self.breaker.take().unwrap_or_else(|| new(self));
        let (before, is_finished) = (breaker.ticks(), breaker.advance(ticks, log));
        self.past.ticks += breaker.ticks() - before;
        if !is_finished {
            self.breaker = Some(breaker);
            return Outcome::Paused;
        }
        self.dismiss(Helper::Symmetry);
        let broken = breaker.finish();
        if broken.nogoods.is_empty() {
            return Outcome::Paused;
        }
        let jobs = broken.cases.iter().filter(|case| case.needs_search).map(|case| {
            let takes = case.taken.iter().map(|&option| Decision::Take(OptionId(option)));
            OpenBranches::single((log.formula.job.iter().copied().chain(takes).collect(), 1.0))
        });
        let jobs = Backlog::new(jobs.collect());
        self.notes.push(format!("symmetry: {} clauses leave {} cases", broken.nogoods.len(), jobs.len()));
        self.past += self.tree_effort();
        self.spent.fill(0);
        self.probed_ticks = Mean::default();
        match &mut self.prober {
            Some(prober) if !jobs.is_empty() => prober.turn_to(jobs),
            _ => self.dismiss(Helper::Probes),
        }
        if let Some((tree, blueprint)) = &mut self.tree {
            *tree = ProvedTree::new(blueprint.clone(), broken.cases);
        }
        self.nogoods = broken.nogoods;
        Outcome::Paused
    }

    fn learn(&mut self, ticks: u64, log: &mut Log) -> Result<Outcome, Error> {
        let before: Effort = self.learner.iter().map(ProvedLearner::effort).sum();
        let memory = if self.tree.is_some() { self.settings.memory / 2 } else { self.settings.firm_memory() };
        let new = || ProvedLearner::new(&self.nogoods, self.is_known_empty, self.settings.seed, memory, log);
        let learner = self.learner.get_or_insert_with(new);
        let (outcome, after, is_out_of_memory) =
            (learner.advance(ticks, log), learner.effort(), learner.is_out_of_memory());
        self.add_effort(before, after);
        // A solution that took no conflict is a node too, so that a node limit ends any count.
        self.past.nodes += u64::from(matches!(outcome, Outcome::Solution(_)));
        if is_out_of_memory && outcome == Outcome::Paused {
            if self.tree.is_none() {
                return Err(Stop::Memory.into());
            }
            self.dismiss(Helper::Learning);
        }
        Ok(outcome)
    }
}
