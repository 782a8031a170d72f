//! What every puzzle has in common.

use excover::plan::Plan;
use excover::{Control, Error, Estimate, ItemId, OptionId, Problem, ProblemBuilder, Question, Settings, Solver};
use serde::Serialize;

use crate::CellLayout;
use crate::draw::Drawing;
use crate::partial::PartialSymmetries;
use crate::planner::Recipe;

/// Why a puzzle can't be made, or why something is not a solution of it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub String);

/// Returns [`Invalid`] with this message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Invalid(format!($($message)+)));
        }
    };
}
pub(crate) use require;

/// A puzzle whose solutions are, one to one, those of an exact cover problem.
///
/// The first four methods are all that a puzzle needs. The others make it faster or more helpful, and apart from
/// [`symmetries`](Self::symmetries) they change no answer.
pub trait Puzzle {
    /// A solution in the puzzle's own terms. It serialises as an object.
    type Solution: Serialize;

    /// The exact cover problem.
    fn problem(&self) -> &Problem;

    /// Turns a solution of the problem, whose options are ascending, into the puzzle's terms.
    fn decode(&self, options: &[OptionId]) -> Self::Solution;

    /// Checks a solution by the puzzle's rules, without looking at the problem.
    fn check(&self, solution: &Self::Solution) -> Result<(), Invalid>;

    /// Draws a solution. It may panic on one that [`check`](Self::check) refuses.
    fn draw(&self, solution: &Self::Solution) -> Drawing;

    /// The group under which solutions count as the same: some generators, or all its members.
    ///
    /// Each symmetry lists the image of every item, and maps options to options and items to items with the same
    /// bounds. Colours keep their names.
    fn symmetries(&self) -> Vec<Vec<ItemId>> {
        Vec::new()
    }

    /// More symmetries, which apply to only some of the solutions. Only packings have any.
    #[doc(hidden)]
    fn partial_symmetries(&self) -> Option<PartialSymmetries> {
        None
    }

    /// Options that are in no solution. Every symmetry maps them to each other.
    fn dead_options(&self) -> Vec<OptionId> {
        Vec::new()
    }

    /// The cells of a small board, in an order that keeps those of each option close together. With it, a count may
    /// use a much quicker kernel, if every item is to be covered exactly once, and samples use the symmetries. That
    /// suits pieces that all differ.
    fn fill_order(&self) -> Vec<ItemId> {
        Vec::new()
    }

    /// Where the cells lie, if the puzzle is about covering a board with pieces. With it, a count may use a kernel that
    /// fills corners first, and a beam search looks for a first solution.
    fn cell_layout(&self) -> Option<CellLayout> {
        None
    }

    /// A plain reason why there is no solution. With one, nothing is searched.
    fn obstacle(&self) -> Option<String> {
        None
    }

    /// What would help a puzzle that has no solution. It may search for a little while.
    fn advice(&self, _settings: &Settings, _control: &Control) -> Option<String> {
        None
    }

    /// A solution found by a shortcut, ascending. A listing starts with attempts 0, 1, 2 and so on, until one fails or
    /// repeats another, and then searches for the rest.
    fn guess(&self, _attempt: u64, _settings: &Settings, _control: &Control) -> Option<Vec<OptionId>> {
        None
    }

    /// The puzzle's own way to count or list all solutions, in place of a search of the problem.
    fn plan(&self, _question: Question) -> Option<Plan> {
        None
    }

    /// What a job of a split stores to make that plan again. Only the puzzles of this crate have one.
    #[doc(hidden)]
    fn recipe(&self) -> Option<Recipe> {
        None
    }

    /// Draws independent, exactly uniform solutions, each ascending. `solver` is ready for the problem without its dead
    /// options.
    fn sample(&self, solver: &mut Solver, samples: usize, _settings: &Settings) -> Result<Vec<Vec<OptionId>>, Error> {
        solver.sample(samples)
    }

    /// Estimates the search. `solver` is ready for the problem without its dead options.
    fn estimate(
        &self,
        mut solver: Solver,
        probes: Option<u64>,
        _settings: &Settings,
        _control: &Control,
    ) -> Result<Estimate, Error> {
        solver.estimate(probes)
    }
}

/// A solution as options and in the puzzle's terms. It serialises as the solution's object with `options` added,
/// numbered from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Answer<S> {
    /// The options of the puzzle's problem, ascending.
    pub options: Vec<OptionId>,
    /// The same solution in the puzzle's terms.
    #[serde(flatten)]
    pub solution: S,
}

impl<S> Answer<S> {
    /// Decodes a solution of the puzzle's problem, ascending.
    pub fn new(puzzle: &impl Puzzle<Solution = S>, options: Vec<OptionId>) -> Self {
        let solution = puzzle.decode(&options);
        debug_assert_eq!(puzzle.check(&solution), Ok(()));
        Self { options, solution }
    }
}

/// Adds a primary item or a secondary one.
pub(crate) fn add_item(builder: &mut ProblemBuilder, name: impl Into<String>, is_primary: bool) -> ItemId {
    if is_primary { builder.primary(name) } else { builder.secondary(name) }
}
