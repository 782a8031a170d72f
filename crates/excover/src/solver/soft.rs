//! Optimising a problem with soft bounds, which is done on its [`Padded`] form.

use super::Solver;
use crate::problem::Padded;
use crate::{Decision, Error, Goal, Question};

impl Solver {
    /// Begins the optimisation with `more` decisions than those assumed. The padding keeps the options' ids, so the
    /// assumptions hold as they are.
    pub(super) fn begin_padded(&mut self, goal: Goal, more: &[Decision]) -> Result<(), Error> {
        self.problem.require_costs()?;
        self.refuse_classes("optimum")?;
        if self.scope() != super::Scope::All {
            return Err(Error::Declined("with soft bounds there is no optimum of invariant solutions".into()));
        }
        let padded = Padded::new(&self.problem, goal.objective, goal.best > 1)
            .map_err(|error| Error::Declined(error.to_string()))?;
        crate::plan::check_amounts(&self.settings, &padded.problem)?;
        let mut solver = Self::with_settings(&padded.problem, self.settings.clone()).with_control(self.control.clone());
        solver.assumptions.clone_from(&self.assumptions);
        solver.begin_with(Question::Optimum(goal), more)?;
        self.run = solver.run.take().map(|run| run.with_padding(Some(padded)));
        Ok(())
    }
}
