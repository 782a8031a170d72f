//! Ratings and hints: what a solver says of a puzzle that has one solution.

use std::collections::BTreeMap;

use super::logic::{SolvingPath, Techniques};
use super::{Error, Grid, Level, Rating, Solver, Step, Technique};

/// How hard a puzzle is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// The rating of the hardest step, or 0 for a full grid.
    pub rating: Rating,
    /// How many steps use each technique, from the easiest.
    pub techniques: BTreeMap<Technique, usize>,
    /// The nodes of the search that proved the solution unique.
    pub nodes: u64,
    /// The solution.
    pub solution: Grid,
}

impl Solver {
    /// Rates a puzzle by solving it as a person would.
    ///
    /// ```
    /// # use excover_puzzles::sudoku::*;
    /// let puzzle = "..3.2.6..9..3.5..1..18.64....81.29..7.......8..67.82....26.95..8..2.3..9..5.1.3..".parse()?;
    /// let rating = Solver::new(Rules::classic(9)?).rate(&puzzle)?.rating;
    /// assert_eq!(format!("{rating} {}", rating.level()), "1.2 easy");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rate(&mut self, puzzle: &Grid) -> Result<Report, Error> {
        let answer = self.solve(puzzle)?;
        let (nodes, solution) = (answer.nodes, answer.into_unique()?);
        let (mut rating, mut techniques) = (Rating::default(), BTreeMap::new());
        let mut path =
            SolvingPath::new(&self.rules, puzzle, &self.rules.pencil_marks(puzzle)?, &solution, &self.control);
        while let Some(step) = path.next_step()? {
            rating = rating.max(step.rating);
            *techniques.entry(step.technique).or_default() += 1;
        }
        Ok(Report { rating, techniques, nodes, solution })
    }

    /// The level of a puzzle. For an extreme one this is much quicker than its rating.
    pub fn level(&mut self, puzzle: &Grid) -> Result<Level, Error> {
        let solution = self.unique_solution(puzzle)?;
        let (rating, ..) = self.rating_up_to(puzzle, &solution, *Level::Expert.ratings().end())?;
        Ok(rating.map_or(Level::Extreme, Rating::level))
    }

    /// The easiest step from a position, or none if the grid is full.
    ///
    /// `marks` are a player's pencil marks, in the form of [`Rules::pencil_marks`](super::Rules::pencil_marks). What
    /// they have ruled out is not hinted at again. A cell without marks counts as having them all, and marks that a
    /// peer's digit rules out are ignored. A wrong digit gives [`Error::NoSolution`], and marks that lack the right
    /// digit [`Error::WrongMarks`].
    pub fn hint(&mut self, position: &Grid, marks: Option<&[u32]>) -> Result<Option<Step>, Error> {
        let solution = self.unique_solution(position)?;
        let mut left = self.rules().pencil_marks(position)?;
        if let Some(marks) = marks.filter(|marks| marks.len() != left.len()) {
            return Err(Error::Request(format!("marks for {} cells, but the grid has {}", marks.len(), left.len())));
        }
        for (cell, &marks) in marks.unwrap_or_default().iter().enumerate() {
            if marks != 0 && left[cell] != 0 {
                left[cell] &= marks;
                if marks >> (solution.cells()[cell] - 1) & 1 == 0 {
                    return Err(Error::WrongMarks { cell });
                }
            }
        }
        Ok(SolvingPath::new(&self.rules, position, &left, &solution, &self.control).next_step()?)
    }

    /// Every step from a puzzle to its solution. The hardest gives the puzzle its rating.
    pub fn path(&mut self, puzzle: &Grid) -> Result<Vec<Step>, Error> {
        let solution = self.unique_solution(puzzle)?;
        let mut path =
            SolvingPath::new(&self.rules, puzzle, &self.rules.pencil_marks(puzzle)?, &solution, &self.control);
        std::iter::from_fn(|| path.next_step().transpose()).map(|step| Ok(step?)).collect()
    }

    /// The rating of a puzzle whose only solution is known, unless it passes `ceiling`, the techniques that it uses, and the work that took.
    pub(super) fn rating_up_to(
        &self,
        puzzle: &Grid,
        solution: &Grid,
        ceiling: Rating,
    ) -> Result<(Option<Rating>, Techniques, u64), Error> {
        let mut path =
            SolvingPath::new(&self.rules, puzzle, &self.rules.pencil_marks(puzzle)?, solution, &self.control);
        let rating = path.rating_up_to(ceiling);
        self.control.check(0)?;
        Ok((rating, path.techniques(), path.work()))
    }
}
