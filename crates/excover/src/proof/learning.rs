//! Clause learning as a proof. Each learnt clause follows by unit propagation from those before it.

use super::formula::ConstraintId;
use super::log::Log;
use super::tree::TICKS_PER_BYTE;
use crate::learn::{ClauseEvent, Learner, Literal, Meaning};
use crate::optimize::Wide;
use crate::search::{Effort, Outcome};
use crate::{Decision, OptionId};

pub(super) struct ProvedLearner {
    learner: Learner,
    /// For each variable of the learner, the proof's literal.
    literals: Vec<Literal>,
    /// The stretches of the proof that it has written, each as the constraint before it and its last.
    stretches: Vec<(ConstraintId, ConstraintId)>,
    /// The clause that forbids its latest solution. It can be derived only once that solution is logged.
    forbidding: Option<Vec<Literal>>,
    bytes: u64,
}

impl ProvedLearner {
    /// A search that knows the `nogoods`, which are sets of options that the proof has already ruled out. Only if it
    /// `may_define` does it bring variables of its own.
    pub fn new(nogoods: &[Vec<u32>], may_define: bool, seed: u64, memory: usize, log: &mut Log) -> Self {
        let (formula, first) = (log.formula.clone(), log.last_id());
        let (mut learner, meanings) = Learner::with_journal(formula.matrix.clone(), seed, memory, may_define);
        for &decision in &formula.job {
            match decision {
                Decision::Take(OptionId(option)) => learner.require(option),
                Decision::Ban(OptionId(option)) => learner.forbid(&[option]),
            }
        }
        nogoods.iter().for_each(|nogood| learner.forbid(nogood));
        let mut claims = Vec::new();
        let literal = |meaning: &Meaning| match *meaning {
            Meaning::Option(option) => formula.taken(option),
            Meaning::Color(item, color) => formula.colored(item, color),
            Meaning::Claim(item, ref options) => {
                let (claim, implies_one) = log.define_any(options);
                claims.push((item, implies_one));
                claim
            }
        };
        let literals = meanings.iter().map(literal).collect();
        // The claims on an item exclude each other, as its options do.
        for of_item in claims.chunk_by(|a, b| a.0 == b.0) {
            let ids = of_item.iter().map(|&(_, id)| id).chain(formula.bound(of_item[0].0, true));
            log.sum(&ids.map(|id| (id, Wide::ONE)).collect::<Vec<_>>());
        }
        Self { learner, literals, stretches: vec![(first, log.last_id())], forbidding: None, bytes: 0 }
    }

    pub fn effort(&self) -> Effort {
        self.learner.effort() + Effort { ticks: TICKS_PER_BYTE * self.bytes, nodes: 0 }
    }

    pub fn is_out_of_memory(&self) -> bool {
        self.learner.is_out_of_memory()
    }

    /// Works for about `ticks`. A solution must be logged before the next call. When there is no more, unit propagation
    /// leads to a conflict.
    pub fn advance(&mut self, ticks: u64, log: &mut Log) -> Outcome {
        let (first, bytes) = (log.last_id(), log.bytes());
        self.forbidding.take().into_iter().for_each(|clause| _ = log.rup(clause));
        let outcome = self.learner.run(self.learner.effort().ticks + ticks);
        let translate = |own: &Literal| {
            let literal = self.literals[own.variable()];
            if own.is_positive() { literal } else { !literal }
        };
        self.learner.read_journal(|event, clause| match event {
            ClauseEvent::Derived => _ = log.rup(clause.iter().map(translate)),
            ClauseEvent::Forbidding => self.forbidding = Some(clause.iter().map(translate).collect()),
            ClauseEvent::Dropped => log.text("del spec").clause(clause.iter().map(translate)).end(),
        });
        match self.stretches.last_mut() {
            Some(stretch) if stretch.1 == first => stretch.1 = log.last_id(),
            _ => self.stretches.push((first, log.last_id())),
        }
        self.bytes += log.bytes() - bytes;
        outcome
    }

    /// Deletes all that it has derived, so that the checker need not propagate it.
    pub fn give_up(self, log: &mut Log) {
        self.stretches.iter().for_each(|&(first, last)| log.delete_between(first, last));
    }
}
