//! Looking for an argument by arithmetic to show to the user.
//!
//! A race refutes what preprocessing has left of a problem, or one of its parts. An argument in the user's names has to
//! hold for the problem as it was given, so it is found anew.

use crate::arithmetic::{Refutation, Refuter, System, Verdict};
use crate::optimize::feasibility::{Feasibility, Relaxed};
use crate::reduce::{Propagator, Reason};
use crate::{Argument, Error, Solver};

/// A brief search may take 3 ms, a few times as long as reading the problem did, and a third of the latest question. A
/// race gives arithmetic and the relaxation less than a third each.
const BRIEF_TICKS: u64 = 10_000_000;
const BRIEF_TICKS_PER_ENTRY: u64 = 500;
const SHARE_OF_QUESTION: u64 = 3;
/// The ticks between two looks at the limits.
const TURN: u64 = 3_000_000;

impl Solver {
    /// Looks for an argument by arithmetic that no solution agrees with the assumptions. It does not search, so `None`
    /// does not mean that there is a solution. It finds none for a problem with amounts or repeats.
    ///
    /// ```
    /// use excover::{Problem, Solver};
    ///
    /// let problem: Problem = "a b c\na b\nb c\na c".parse()?;
    /// let argument = Solver::new(&problem).refute()?.expect("three can't be paired");
    /// assert_eq!(argument.modulus, Some(2));
    /// assert_eq!(
    ///     argument.describe(&problem),
    ///     "every option covers an even number of a, b and c, but they must be covered 3 times in all"
    /// );
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn refute(&self) -> Result<Option<Argument>, Error> {
        self.refuse_scopes("argument")?;
        self.refute_within(u64::MAX)
    }

    /// As [`refute`](Self::refute), but it gives up when a limit is reached, or when it has taken a fraction of the time
    /// of the latest question. It is for saying why that question found no solution.
    pub fn refute_briefly(&self) -> Option<Argument> {
        self.refute_within(self.brief_ticks(self.effort().ticks)).ok().flatten()
    }

    /// The ticks of a brief search after a question that has taken `spent`.
    pub(super) fn brief_ticks(&self, spent: u64) -> u64 {
        BRIEF_TICKS + BRIEF_TICKS_PER_ENTRY * self.problem.matrix().size() + spent / SHARE_OF_QUESTION
    }

    /// The search for weights and the relaxation may each take `ticks`.
    pub(super) fn refute_within(&self, ticks: u64) -> Result<Option<Argument>, Error> {
        if self.problem.has_amounts() || self.problem.has_repeats() {
            return Ok(None);
        }
        let mut state = Propagator::new(self.problem.matrix());
        let job = crate::plan::Subject::new(&self.problem, self.assumptions.iter().copied()).job;
        if state.assign(job, Reason::Decided).is_none() {
            return Ok(None);
        }
        let system = state.system();
        let starved = (0..self.problem.item_count() as u32).find(|&item| state.size(item) < state.need(item));
        let refutation = match starved {
            Some(item) => Refutation::by_one_item(&system, item),
            None => match self.refute_by_weights(&system, ticks)? {
                None => self.refute_by_relaxation(&state, &system, ticks)?,
                found => found,
            },
        };
        let (assumed, ticks) = (!self.assumptions.is_empty(), ticks.min(self.brief_ticks(0)));
        Ok(refutation.map(|refutation| Argument::simplest(&system, refutation, assumed, ticks)))
    }

    fn refute_by_weights(&self, system: &System, ticks: u64) -> Result<Option<Refutation>, Error> {
        let mut refuter = Refuter::new(system.clone(), self.settings.memory);
        while refuter.ticks() < ticks {
            self.control.check_setup()?;
            match refuter.advance(TURN) {
                Verdict::Unfinished => {}
                Verdict::Refuted(refutation) => return Ok(Some(refutation)),
                Verdict::NoArgument => break,
            }
        }
        Ok(None)
    }

    fn refute_by_relaxation(
        &self,
        state: &Propagator,
        system: &System,
        ticks: u64,
    ) -> Result<Option<Refutation>, Error> {
        let mut relaxation = Feasibility::new(state);
        while relaxation.ticks() < ticks && relaxation.bytes() <= self.settings.memory {
            self.control.check_setup()?;
            match relaxation.advance(TURN, &self.control) {
                None => {}
                Some(Relaxed::Refuted(multipliers)) => return Ok(Refutation::from_multipliers(system, &multipliers)),
                Some(Relaxed::NotRefuted) => break,
            }
        }
        Ok(None)
    }
}
