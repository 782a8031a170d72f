//! Solutions one at a time: the first, whether there is a second, and all of them lazily.

use std::borrow::BorrowMut;

use crate::{Advance, Error, OptionId, Question, Solver};

/// Whether a problem has no solution, one, or more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Uniqueness {
    /// There is none.
    None,
    /// This is the only one.
    One(Vec<OptionId>),
    /// Here are two, and there may be more.
    Several(Vec<OptionId>, Vec<OptionId>),
}

/// A lazy iterator over solutions, each ascending. If the search is stopped, its last item is the error.
#[derive(Debug)]
#[must_use = "nothing is searched until the iterator is asked"]
pub struct Solutions<S> {
    solver: S,
    begun: bool,
    ended: bool,
}

impl<S: BorrowMut<Solver>> Solutions<S> {
    fn find(&mut self) -> Result<Option<Vec<OptionId>>, Error> {
        let solver = self.solver.borrow_mut();
        if !std::mem::replace(&mut self.begun, true) {
            solver.begin(Question::List)?;
        }
        loop {
            match solver.advance(u64::MAX)? {
                Advance::Paused => {}
                Advance::Solution(solution) => return Ok(Some(solution.to_vec())),
                Advance::Finished(_) => return Ok(None),
            }
        }
    }
}

impl<S: BorrowMut<Solver>> Iterator for Solutions<S> {
    type Item = Result<Vec<OptionId>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = if self.ended { None } else { self.find().transpose() };
        self.ended = !matches!(next, Some(Ok(_)));
        next
    }
}

impl<S: BorrowMut<Solver>> std::iter::FusedIterator for Solutions<S> {}

impl Solver {
    /// The solutions, found as they are asked for.
    ///
    /// ```
    /// use excover::{Problem, Solver};
    ///
    /// let problem: Problem = "a b\na\nb\na b".parse()?;
    /// for solution in Solver::new(&problem).solutions() {
    ///     let lines: Vec<_> = solution?.iter().map(|&option| problem.describe(option).to_string()).collect();
    ///     assert!(lines == ["a", "b"] || lines == ["a b"]);
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solutions(&mut self) -> Solutions<&mut Self> {
        Solutions { solver: self, begun: false, ended: false }
    }

    /// The same, as an iterator that owns the solver.
    pub fn into_solutions(self) -> Solutions<Self> {
        Solutions { solver: self, begun: false, ended: false }
    }

    /// A solution, if there is one.
    pub fn first(&mut self) -> Result<Option<Vec<OptionId>>, Error> {
        self.solutions().next().transpose()
    }

    /// Searches up to the second solution.
    pub fn unique(&mut self) -> Result<Uniqueness, Error> {
        let mut solutions = self.solutions();
        Ok(match (solutions.next().transpose()?, solutions.next().transpose()?) {
            (Some(first), Some(second)) => Uniqueness::Several(first, second),
            (Some(only), None) => Uniqueness::One(only),
            (None, _) => Uniqueness::None,
        })
    }
}
