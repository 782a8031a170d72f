//! Questions whose answers come with a [`Proof`].

use std::sync::Arc;

use super::{Run, Scope, Solver};
use crate::optimize::Incumbents;
use crate::plan::Aim;
use crate::proof::Formula;
use crate::{Error, Objective, Proof, Question};

impl Solver {
    /// Makes the next count, listing or optimisation write this proof. It is checked against the
    /// [OPB file](crate::format::write_opb) of the problem, with the same assumptions and objective.
    ///
    /// Only methods that keep their reasons can then answer, so the question may take far longer. A planner and a group
    /// are not used. There is no proof for a [scope](Self::set_scope), for saved work, for a cutoff or for several best
    /// solutions.
    pub fn set_proof(&mut self, proof: &Proof) {
        self.proof = Some(proof.clone());
    }

    pub(super) fn begin_proved(&mut self, question: Question, proof: &Proof) -> Result<(), Error> {
        if self.scope() != Scope::All {
            return Err(Error::Declined(
                "a proof is about all solutions, and not about classes or invariant ones".into(),
            ));
        }
        let goal = if let Question::Optimum(goal) = question { Some(goal) } else { None };
        if let Some(goal) = goal {
            if goal.best > 1 || goal.cutoff.is_some() {
                return Err(Error::Declined("a proof is of the one best cost, without a ranking or a cutoff".into()));
            }
            if goal.objective.needs_costs() {
                self.problem.require_costs()?;
            }
        }
        let objective = goal.map_or(Objective::LeastCost, |goal| goal.objective);
        let mut formula = Formula::new(&self.problem, &self.assumptions, objective)
            .map_err(|error| Error::Declined(error.to_string()))?;
        let (digits, padded) = (formula.digits.clone(), formula.padded.take());
        let aim = match goal {
            Some(goal) => Aim::Optimize(Arc::new(Incumbents::new(&formula.problem, goal, digits.as_deref()))),
            None if question == Question::Count => Aim::Count,
            None => Aim::List,
        };
        let run = Run::new(proof.start(formula, aim.clone(), &self.settings)?, aim, 1, digits);
        self.run = Some(run.with_padding(padded));
        Ok(())
    }
}
