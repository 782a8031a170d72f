//! The turns of the helpers. Each makes what it needs on its first turn, and leaves when it has nothing more to try.

use std::sync::Arc;

use super::{Helper, Listing};
use crate::arithmetic::Verdict;
use crate::optimize::{Incumbents, Search};
use crate::plan::{Aim, Effort, Ration};
use crate::proof::arithmetic::ProvedArithmetic;
use crate::proof::bounds::{BoundWriter, Cap, Extent};
use crate::proof::learning::ProvedLearner;
use crate::proof::log::Log;
use crate::proof::scout::Scout;
use crate::proof::symmetry::SymmetryBreaker;
use crate::proof::tree::ProvedTree;
use crate::reduce::Propagator;
use crate::search::{Backlog, Mean, OpenBranches, Outcome, Prober};
use crate::{Error, Settings, Stop};

/// A probe goes down the tree until about this much work is left below it, and then searches that.
const PROBE_TICKS: u64 = 30_000;
/// The relaxation leaves when its tree has this many nodes. Each takes the checker as long as a pass over the matrix.
const MOST_RELAXED_NODES: usize = 5000;

impl Listing {
    /// Gives a helper its turn, and adds its work to the past.
    pub(super) fn play(
        &mut self,
        helper: Helper,
        ticks: u64,
        ration: &Ration<'_>,
        log: &mut Log,
    ) -> Result<Outcome, Error> {
        let outcome = match helper {
            Helper::Probes => self.probe(ticks, log),
            Helper::Arithmetic => self.try_arithmetic(ticks, log),
            Helper::Relaxation => self.try_relaxation(ticks, ration, log),
            Helper::Scout => self.scout(ticks, ration, log)?,
            Helper::Symmetry => self.break_symmetry(ticks, log),
            Helper::Learning => self.learn(ticks, log)?,
        };
        if outcome != Outcome::Paused {
            self.winner = Some(match helper {
                Helper::Arithmetic => "arithmetic".into(),
                Helper::Relaxation => "the linear relaxation".into(),
                Helper::Scout => self.scout.iter().map(Scout::name).collect(),
                _ => "clause learning".into(),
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
        let (nodes, bytes) = search.certificate_size();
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
        let jobs = broken
            .cases
            .iter()
            .filter(|case| case.needs_search)
            .map(|case| OpenBranches::single((case.job(&log.formula), 1.0)));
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
