//! Bookmarks: leaving off a count or a listing, going on with it elsewhere, and cutting it into parts.

use super::{Advance, Error, Question, Solver};
use crate::plan::{Bookmark, MISFIT, PATIENCE, Race};
use crate::search::Cutting;
use crate::{Engine, OptionId};

/// The most solutions that one thread finds ahead in a resumable listing. A stop waits until they are handed out.
pub(super) const BATCH: usize = 8192;
/// About the ticks it takes a memo to fill a byte. Once it is full, a longer slice gains nothing.
const TICKS_PER_BYTE: u64 = 200;

/// How a stretch of work on a bookmark ended.
pub(crate) enum Stretch {
    Paused,
    Finished,
    Solution(Vec<OptionId>),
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
        if question == Question::List && self.settings.engine == Engine::Sat {
            return Err(Error::Declined("a listing by the SAT engine can't be saved: use another engine".into()));
        }
        self.take_up(question, bookmark)
    }

    pub(crate) fn take_up(&mut self, question: Question, bookmark: &Bookmark) -> Result<(), Error> {
        self.begin(question)?;
        let fits = bookmark.fits(self.problem.option_count(), question == Question::List);
        let mut run = self.run.take().filter(|_| fits).ok_or_else(|| Error::Declined(MISFIT.into()))?;
        run.race.resume(bookmark).ok_or_else(|| Error::Declined(MISFIT.into()))?;
        (run.resumable, run.count) = (true, bookmark.answer().cloned());
        self.run = Some(run);
        Ok(())
    }

    /// Where the question under way stands. Taking it changes nothing.
    ///
    /// There is none while solutions that were found wait to be handed out. A question that was
    /// [`resume`](Self::resume)d, if only from the start, always has one when it has paused, finished or been stopped.
    pub fn bookmark(&self) -> Option<Bookmark> {
        let run = self.run.as_ref().filter(|run| !run.has_waiting())?;
        Some(run.count.clone().map_or_else(|| run.race.bookmark(), Bookmark::finished))
    }

    /// Whether solutions that were found wait to be handed out, so that there is no bookmark.
    pub fn has_solutions_waiting(&self) -> bool {
        self.run.as_ref().is_some_and(super::Run::has_waiting)
    }

    pub(crate) fn race(&self) -> &Race {
        &self.run.as_ref().expect("a question was begun").race
    }

    /// Works from a bookmark until the end or a solution, or until `enough` says so and little would be lost by leaving off.
    ///
    /// A memo, a sweep or an undecided planner loses what it has learnt. It is given some seconds, and then as long as all
    /// its earlier stretches together, so that the work that is done again stays in proportion.
    pub(crate) fn stretch(
        &mut self,
        question: Question,
        bookmark: &Bookmark,
        mut enough: impl FnMut() -> bool,
    ) -> Result<Stretch, Error> {
        self.take_up(question, bookmark)?;
        let (before, setup) = self.race().time_spent();
        let least = 2 * setup + 100 * self.problem.matrix().size() + 100_000;
        let patience = before.min(TICKS_PER_BYTE.saturating_mul(self.settings.memory as u64)).max(PATIENCE);
        loop {
            let spent = self.race().time_spent().1;
            if spent >= least && enough() && (self.race().is_divisible() || spent >= patience) {
                return Ok(Stretch::Paused);
            }
            match self.advance(spent.max(least) / 8)? {
                Advance::Paused => {}
                Advance::Finished(_) => return Ok(Stretch::Finished),
                Advance::Solution(options) => return Ok(Stretch::Solution(options.to_vec())),
            }
        }
    }

    /// The usual way to cut into this many parts.
    pub(crate) fn cutting(&self, parts: usize, budget: u64) -> Cutting<'_> {
        Cutting {
            parts,
            grain: 0.0,
            fineness: 4,
            budget,
            afresh: false,
            seed: self.settings.seed,
            control: &self.control,
        }
    }
}
