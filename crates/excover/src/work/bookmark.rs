//! Leaving off a count or a listing, and going on with it elsewhere.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::plan::Saved;
use crate::{Engine, Error, Question, Solver};

/// Where a count or a listing stands: see [`Solver::resume`]. The default is its start. It means something only for
/// the problem, the assumptions and the question that it was taken for. The settings may differ.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub struct Bookmark(pub(super) Saved);

impl Bookmark {
    /// The number of solutions, if the question is answered.
    pub fn answer(&self) -> Option<&BigUint> {
        self.0.answer()
    }
}

impl Solver {
    /// As [`begin`](Self::begin), but from a bookmark of the same problem, assumptions and question. A listing gives the
    /// solutions that had not been handed out then, and a count gives the number of all.
    ///
    /// ```
    /// use excover::work::Bookmark;
    /// use excover::{Advance, Problem, Question, Solver};
    ///
    /// let problem: Problem = "a b\na\nb\na b".parse()?;
    /// let (mut bookmark, mut solutions) = (Bookmark::default(), 0);
    /// while bookmark.answer().is_none() {
    ///     let mut solver = Solver::new(&problem);
    ///     solver.resume(Question::List, &bookmark)?;
    ///     while solver.advance(u64::MAX)? == Advance::Paused {}
    ///     bookmark = solver.bookmark().expect("no solution is waiting");
    ///     solutions += u32::from(bookmark.answer().is_none());
    /// }
    /// assert_eq!(solutions, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn resume(&mut self, question: Question, bookmark: &Bookmark) -> Result<(), Error> {
        let why = match question {
            Question::List if self.settings().engine == Engine::Sat => {
                "a listing by the SAT engine can't be saved: use another engine"
            }
            Question::List if self.settings().method == crate::Method::Learning => {
                "a listing by clause learning can't be saved: use another method"
            }
            Question::Optimum(_) => "a bookmark does not hold the best solutions so far: use a ledger",
            _ => return self.restore(question, &bookmark.0),
        };
        Err(Error::Declined(why.into()))
    }

    /// Where the count or the listing under way stands. Taking it changes nothing.
    ///
    /// There is none while solutions that were found wait to be handed out. A question that was
    /// [`resume`](Self::resume)d, if only from the start, always has one when it has paused, finished or been stopped.
    pub fn bookmark(&self) -> Option<Bookmark> {
        self.saved().map(Bookmark)
    }
}
