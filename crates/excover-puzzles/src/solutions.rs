//! Listing a puzzle's solutions, or one of each class, in bounded memory.
//!
//! The first solutions are remembered, each class by its least member, so that they can be handed out as soon as they
//! are met. Once the memory for that is spent, a class that has not been met has all its members still to come, and it
//! is handed out when the search reaches the least of them. That works with a puzzle's guesses and kernels. A large
//! group is left to the solver's own search for classes.

use std::sync::Arc;

use excover::plan::{Cut, Plan};
use excover::work::Bookmark;
use excover::{Advance, BigUint, Decision, Error, Group, Members, OptionId, Problem, Question, Solver, Stats};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::partial::PartialSymmetries;
use crate::planner::bans;
use crate::{Answer, Puzzle, PuzzleSolver, Which, beam};

/// The most bytes for remembered solutions. With more, more classes are returned as soon as they are met.
const MEMORY: usize = 64 << 20;
/// About how many bytes a remembered solution takes beyond its options.
const OVERHEAD: usize = 64;
/// The most bytes for remembered solutions in a listing with a checkpoint, since each save writes them all.
const SAVED_MEMORY: usize = 4 << 20;
/// Up to this order, or if the puzzle lists the whole group, every member is tried on each solution.
const FEW_MEMBERS: usize = 64;

enum Stage {
    New,
    Guessing(u64),
    Searching(Box<Solver>),
}

/// Where a listing of [`Solutions`] stands. The default is its start.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ListingMark {
    stage: SavedStage,
    /// The solutions that are remembered.
    met: Vec<Vec<OptionId>>,
    /// The bytes that are left for more.
    room: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedStage {
    #[default]
    New,
    Guessing(u64),
    Searching(Bookmark),
    Finished,
}

/// A lazy iterator over a puzzle's solutions. If the search is stopped, its last item is the error.
#[must_use = "nothing is searched until the iterator is asked"]
pub struct Solutions<P> {
    solver: PuzzleSolver<P>,
    which: Which,
    stage: Stage,
    /// When listing classes: the group, and its members if classes are told apart by those.
    group: Option<Group>,
    members: Option<Members>,
    partial: Option<PartialSymmetries>,
    /// The part of the problem that is searched, if not all is.
    cut: Option<Cut>,
    remembered: FxHashSet<Vec<OptionId>>,
    /// The bytes that `remembered` may still take.
    bytes_left: usize,
    /// The latest solution that was returned.
    latest: Vec<OptionId>,
    /// How many solutions this run has returned.
    returned: BigUint,
    /// Whether the iterator has given its last item.
    ended: bool,
    /// Whether there are no more solutions.
    finished: bool,
    /// Whether it was resumed, and so must be able to say where it stands.
    resumed: bool,
}

impl<P: Puzzle> Solutions<P> {
    pub(crate) fn new(solver: PuzzleSolver<P>, which: Which) -> Self {
        let bytes_left = MEMORY.min(solver.settings.memory);
        Self {
            solver,
            which,
            stage: Stage::New,
            group: None,
            members: None,
            partial: None,
            cut: None,
            remembered: FxHashSet::default(),
            bytes_left,
            latest: Vec::new(),
            returned: BigUint::ZERO,
            ended: false,
            finished: false,
            resumed: false,
        }
    }

    /// Goes on from a mark of the same listing, or from the default mark. Call it before the listing first advances.
    /// After an error, a stop included, the listing is of no more use, and `mark` is still the one to keep.
    pub fn resume(&mut self, mark: &ListingMark) -> Result<(), Error> {
        self.resumed = true;
        self.bytes_left = self.bytes_left.min(SAVED_MEMORY);
        match &mark.stage {
            SavedStage::New => return Ok(()),
            SavedStage::Finished => self.finished = true,
            SavedStage::Guessing(attempt) => self.begin_guessing(*attempt)?,
            SavedStage::Searching(search) => {
                self.begin_guessing(0)?;
                self.begin_search(search)?;
            }
        }
        self.remembered = mark.met.iter().cloned().collect();
        self.bytes_left = mark.room;
        Ok(())
    }

    /// Where a listing that was resumed stands. There is no mark while solutions wait to be handed out, but there is
    /// always one when it is finished or was stopped.
    pub fn mark(&self) -> Option<ListingMark> {
        let stage = match &self.stage {
            _ if self.finished => return Some(ListingMark { stage: SavedStage::Finished, ..ListingMark::default() }),
            Stage::New => SavedStage::New,
            Stage::Guessing(attempt) => SavedStage::Guessing(*attempt),
            Stage::Searching(search) => SavedStage::Searching(search.bookmark()?),
        };
        Some(ListingMark { stage, met: self.remembered.iter().cloned().collect(), room: self.bytes_left })
    }

    /// Works for at most about `ticks`, each about a processor cycle, for a caller who needs the thread back.
    /// [`Answer::new`] decodes a solution. At the end it says how many this run has handed out.
    pub fn advance(&mut self, ticks: u64) -> Result<Advance<'_>, Error> {
        let PuzzleSolver { puzzle, settings, control, .. } = &self.solver;
        let found = match &mut self.stage {
            _ if self.finished => None,
            Stage::New if self.solver.proof.is_some() => {
                self.begin_solver(self.solver.export_solver(self.which), &Bookmark::default())?;
                None
            }
            Stage::New => {
                match puzzle.obstacle() {
                    Some(obstacle) => {
                        self.begin_plan(Plan::sum(Vec::new(), 1, obstacle), &Bookmark::default())?;
                        self.finished = true;
                    }
                    None => self.begin_guessing(0)?,
                }
                None
            }
            Stage::Guessing(attempt) => {
                control.check(0)?;
                let may_guess = self.bytes_left > 0 && self.group.is_some() == self.members.is_some();
                let guess = if may_guess { puzzle.guess(*attempt, settings, control) } else { None };
                *attempt += 1;
                let guess = guess.filter(|guess| self.remember(guess));
                if guess.is_none() {
                    self.begin_search(&Bookmark::default())?;
                }
                guess
            }
            Stage::Searching(search) => match search.advance(ticks)? {
                Advance::Paused => None,
                Advance::Finished(_) => {
                    self.finished = true;
                    None
                }
                Advance::Solution(options) => Some(options.to_vec()).filter(|options| self.should_return(options)),
            },
        };
        let Some(options) = found else {
            return Ok(if self.finished { Advance::Finished(&self.returned) } else { Advance::Paused });
        };
        self.latest = options;
        self.returned += 1u32;
        Ok(Advance::Solution(&self.latest))
    }

    fn begin_guessing(&mut self, attempt: u64) -> Result<(), Error> {
        if self.which == Which::Distinct {
            let group = self.solver.group()?;
            let is_listed = |members: &Members| members.order() <= (group.generators().len() + 1).max(FEW_MEMBERS);
            self.partial = self.solver.set_up(P::partial_symmetries)?;
            self.members =
                group.members(&self.solver.control)?.filter(|members| self.partial.is_none() && is_listed(members));
            self.group = Some(group);
        }
        self.stage = Stage::Guessing(attempt);
        Ok(())
    }

    fn begin_search(&mut self, bookmark: &Bookmark) -> Result<(), Error> {
        let puzzle = &self.solver.puzzle;
        if let Some(partial) = &self.partial {
            return self.begin_plan(partial.plan(puzzle.problem(), &puzzle.symmetries()), bookmark);
        }
        let dead = || self.solver.set_up(P::dead_options);
        let list = |problem: &Problem, dead: Vec<Decision>| {
            let beam = puzzle.cell_layout().map(|layout| beam::plan(problem, layout, &dead));
            Plan::list_with_helper(problem, dead, beam)
        };
        let plan = match (&self.group, puzzle.plan(Question::List)) {
            (Some(group), _) if self.members.is_none() => Plan::list_classes(group, bans(&dead()?)),
            (_, Some(own)) => own,
            // A plan lists each option once, so a problem with repeats is left to the solver.
            (None, None) if puzzle.problem().has_repeats() => {
                return self.begin_solver(self.solver.cover_solver()?, bookmark);
            }
            (None, None) => list(puzzle.problem(), bans(&dead()?)),
            (Some(group), None) => {
                let cut = Cut::new(group, &dead()?, &self.solver.control)?;
                Plan::of_cut(puzzle.problem(), self.cut.insert(cut), list)
            }
        };
        self.begin_plan(plan, bookmark)
    }

    fn begin_plan(&mut self, plan: Plan, bookmark: &Bookmark) -> Result<(), Error> {
        self.begin_solver(self.solver.plain_solver().with_planner(Arc::new(plan)), bookmark)
    }

    fn begin_solver(&mut self, mut search: Solver, bookmark: &Bookmark) -> Result<(), Error> {
        if self.resumed {
            search.resume(Question::List, bookmark)?;
        } else {
            search.begin(Question::List)?;
        }
        self.stage = Stage::Searching(Box::new(search));
        Ok(())
    }

    /// Remembers the solution's class. Returns whether the class is new.
    fn remember(&mut self, solution: &[OptionId]) -> bool {
        let new = self
            .remembered
            .insert(self.members.as_ref().map_or_else(|| solution.to_vec(), |own| own.least_image(solution)));
        if new {
            self.bytes_left = self.bytes_left.saturating_sub(size_of_val(solution) + OVERHEAD);
        }
        new
    }

    /// Whether to hand out a solution that the search has found.
    fn should_return(&mut self, solution: &[OptionId]) -> bool {
        let Some(members) = self.members.as_ref().filter(|members| members.order() > 1) else {
            return self.remembered.is_empty() || !self.remembered.contains(solution);
        };
        if self.bytes_left > 0 {
            return self.remember(solution);
        }
        let searched = |image: &[OptionId]| self.cut.as_ref().is_none_or(|cut| cut.contains(image));
        !members.images(solution).any(|image| *image < *solution && searched(&image))
            && !self.remembered.contains(&members.least_image(solution))
    }

    /// What was done so far, and why.
    pub fn stats(&self) -> Stats {
        match &self.stage {
            Stage::Searching(search) => search.stats(),
            Stage::New | Stage::Guessing(_) => Stats::named("the puzzle's own shortcut"),
        }
    }
}

impl<P: Puzzle> Iterator for Solutions<P> {
    type Item = Result<Answer<P::Solution>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.ended {
            match self.advance(u64::MAX) {
                Ok(Advance::Paused) => {}
                Ok(Advance::Solution(_)) => {
                    return Some(Ok(Answer::new(self.solver.puzzle(), std::mem::take(&mut self.latest))));
                }
                Ok(Advance::Finished(_)) => self.ended = true,
                Err(error) => {
                    self.ended = true;
                    return Some(Err(error));
                }
            }
        }
        None
    }
}

impl<P: Puzzle> std::iter::FusedIterator for Solutions<P> {}
