//! Leaving off a question, and going on with it elsewhere.

use super::{Run, Solver};
use crate::plan::Saved;
use crate::{Engine, Error, Piece, Question};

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
    pub fn resume(&mut self, question: Question, bookmark: &Saved) -> Result<(), Error> {
        let why = match question {
            Question::List if self.settings.engine == Engine::Sat => {
                "a listing by the SAT engine can't be saved: use another engine"
            }
            Question::Optimum(_) => "a bookmark does not hold the best solutions so far: use a ledger",
            _ => return self.restore(question, bookmark),
        };
        Err(Error::Declined(why.into()))
    }

    /// Begins any question from saved work. An optimisation then has to be offered the solutions that were known.
    pub(crate) fn restore(&mut self, question: Question, saved: &Saved) -> Result<(), Error> {
        // What all pieces share is settled once, before the relaxation is built, and binds the other methods too.
        let shared = Piece::shared_decisions(saved.pieces().unwrap_or_default());
        self.check_options(&shared)?;
        self.earlier = Default::default();
        self.begin_with(question, &shared)?;
        let mut run = self.run.take().expect("a question was just begun");
        run.is_resumable = true;
        match saved {
            Saved::Start => {}
            Saved::Finished(count) => run.finish(count * run.divisor),
            saved => run.method.restore(saved)?,
        }
        if run.aim.incumbents().is_some() && run.answer.is_none() {
            // The first step of branch and bound gives a bound and the greedy cover, even if the time is up.
            run.work(1, 1, &self.control)?;
        }
        self.run = Some(run);
        Ok(())
    }

    /// Where the count or the listing under way stands. Taking it changes nothing.
    ///
    /// There is none while solutions that were found wait to be handed out. A question that was
    /// [`resume`](Self::resume)d, if only from the start, always has one when it has paused, finished or been stopped.
    pub fn bookmark(&self) -> Option<Saved> {
        let run = self.run.as_ref().filter(|run| !run.has_waiting() && run.aim.incumbents().is_none())?;
        Some(run.answer.clone().map_or_else(|| run.method.save(), Saved::Finished))
    }

    /// Whether solutions that were found wait to be handed out, so that there is no bookmark.
    pub fn has_solutions_waiting(&self) -> bool {
        self.run.as_ref().is_some_and(Run::has_waiting)
    }
}
