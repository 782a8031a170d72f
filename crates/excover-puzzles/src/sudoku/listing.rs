//! Every solution of a puzzle, and the digits that each cell has in some solution.

use super::kernel::Job;
use super::propagate::{Outcome, Propagator};
use super::sets::bits;
use super::{Error, Grid, Solver};

/// How many candidates are tried at once on the vector kernel: enough to fill its lanes. With more, many would be tried
/// that the solution of another shows anyway.
const TRIED_AT_ONCE: usize = 32;

/// The solutions of one puzzle, found as they are asked for and in the same order on every machine. It ends after its
/// first error.
#[derive(Debug)]
pub struct Solutions {
    solver: Solver,
    /// The search, unless the exact cover problem is searched.
    propagator: Option<Propagator>,
    has_ended: bool,
}

impl Solutions {
    /// The nodes of the search by propagation so far.
    pub fn nodes(&self) -> u64 {
        self.propagator.as_ref().map_or(self.solver.nodes, |propagator| propagator.nodes)
    }

    fn find(&mut self) -> Result<Option<Grid>, Error> {
        let Some(propagator) = &mut self.propagator else { return self.solver.next_cover_solution() };
        let (rules, control) = (&self.solver.rules, &self.solver.control);
        match propagator.advance(rules, control.node_limit().unwrap_or(u64::MAX), control)? {
            Outcome::Found => Ok(Some(propagator.solution(rules.size()))),
            Outcome::Finished => Ok(None),
            Outcome::Paused => Err(excover::Stop::Nodes.into()),
        }
    }
}

impl Iterator for Solutions {
    type Item = Result<Grid, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = if self.has_ended { None } else { self.find().transpose() };
        self.has_ended = !matches!(next, Some(Ok(_)));
        next
    }
}

impl Solver {
    /// Every solution of a puzzle.
    ///
    /// ```
    /// # use excover_puzzles::sudoku::*;
    /// assert_eq!(Solver::new(Rules::classic(4)?).solutions(&"1234341221..43..".parse()?)?.count(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solutions(&self, puzzle: &Grid) -> Result<Solutions, Error> {
        self.rules.check_size(puzzle)?;
        let (mut solver, mut propagator) = (Self { nodes: 0, ..self.clone() }, None);
        if self.propagates() || (self.uses_kernel() && !self.may_stall()) {
            propagator.insert(self.new_propagator()).start(&self.rules, Job::plain(puzzle));
            return Ok(Solutions { solver, propagator, has_ended: false });
        }
        let has_ended = !solver.begin_cover_listing(puzzle)?;
        Ok(Solutions { solver, propagator, has_ended })
    }

    /// A solution other than the `known` one, and whether a search of `budget` nodes settled that there is one or none.
    pub(super) fn other_solution(
        &self,
        puzzle: &Grid,
        known: &Grid,
        budget: u64,
        work: &mut u64,
    ) -> Result<(Option<Grid>, bool), Error> {
        let (rules, mut propagator) = (&self.rules, self.new_propagator());
        propagator.start(rules, Job::plain(puzzle));
        let found = loop {
            match propagator.advance(rules, budget, &self.control)? {
                Outcome::Found if propagator.solution(rules.size()) == *known => {}
                Outcome::Found => break (Some(propagator.solution(rules.size())), true),
                outcome => break (None, outcome == Outcome::Finished),
            }
        };
        *work += propagator.work();
        Ok(found)
    }

    /// Every solved grid, if there are fewer than `too_many` and a search of `budget` nodes finds them all.
    pub(super) fn solved_grids(&self, too_many: u64, budget: u64) -> Result<Option<Vec<Grid>>, Error> {
        let (rules, mut propagator, mut grids) = (&self.rules, self.new_propagator(), Vec::new());
        propagator.start(rules, Job::plain(&Grid::blank(rules.size())));
        while (grids.len() as u64) < too_many {
            match propagator.advance(rules, budget, &self.control)? {
                Outcome::Found => grids.push(propagator.solution(rules.size())),
                Outcome::Finished => return Ok(Some(grids)),
                Outcome::Paused => break,
            }
        }
        Ok(None)
    }

    /// For each cell, the digits that it has in some solution: bit `d - 1` stands for digit `d`. Setters call these the
    /// true candidates. Without a solution all are 0.
    ///
    /// ```
    /// # use excover_puzzles::sudoku::*;
    /// let candidates = Solver::new(Rules::classic(4)?).candidates(&"12..............".parse()?)?;
    /// assert_eq!(candidates[..4], [0b0001, 0b0010, 0b1100, 0b1100]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn candidates(&mut self, puzzle: &Grid) -> Result<Vec<u32>, Error> {
        let mut seen = vec![0; puzzle.cells().len()];
        let note = |seen: &mut [u32], solution: &Grid| {
            solution.givens().for_each(|placed| seen[placed.cell] |= 1 << (placed.digit - 1))
        };
        let answer = self.solve(puzzle)?;
        answer.solution.iter().for_each(|solution| note(&mut seen, solution));
        if answer.solutions < 2 {
            return Ok(seen);
        }
        if self.propagates() {
            return self.candidates_by_propagation(puzzle, seen);
        }
        let marks = self.rules.pencil_marks(puzzle)?;
        let mut untried = (0..marks.len()).flat_map(|cell| bits(marks[cell]).map(move |digit| (cell, digit)));
        loop {
            let unseen = untried.by_ref().filter(|&(cell, digit)| seen[cell] >> digit & 1 == 0);
            let trial = |(cell, digit): (usize, usize)| {
                let mut trial = puzzle.clone();
                trial.set(cell, digit as u8 + 1);
                trial
            };
            let trials: Vec<_> = unseen.take(if self.uses_kernel() { TRIED_AT_ONCE } else { 1 }).map(trial).collect();
            if trials.is_empty() {
                return Ok(seen);
            }
            self.solve_all(&trials, 1, |answer| answer.solution.iter().for_each(|solution| note(&mut seen, solution)))?;
        }
    }

    /// Looks for a solution with a new digit in each cell in turn. Once a cell has none, later searches leave it only the
    /// digits that were seen.
    fn candidates_by_propagation(&mut self, puzzle: &Grid, mut seen: Vec<u32>) -> Result<Vec<u32>, Error> {
        let (rules, control, mut propagator) = (&self.rules, &self.control, self.new_propagator());
        let (mut nodes_left, blanks) =
            (control.node_limit().unwrap_or(u64::MAX), rules.cells().filter(|&cell| puzzle.cells()[cell] == 0));
        let mut allowed = vec![u32::MAX; seen.len()];
        propagator.start(rules, Job::plain(puzzle));
        for cell in blanks {
            loop {
                allowed[cell] = !seen[cell];
                propagator.restart(rules, Job::plain(puzzle), Some(&allowed));
                let outcome = propagator.advance(rules, nodes_left, control)?;
                self.nodes += propagator.nodes;
                nodes_left = nodes_left.saturating_sub(propagator.nodes);
                match outcome {
                    Outcome::Found => propagator
                        .solution(rules.size())
                        .givens()
                        .for_each(|placed| seen[placed.cell] |= 1 << (placed.digit - 1)),
                    Outcome::Finished => break,
                    Outcome::Paused => return Err(excover::Stop::Nodes.into()),
                }
            }
            allowed[cell] = seen[cell];
        }
        Ok(seen)
    }
}
