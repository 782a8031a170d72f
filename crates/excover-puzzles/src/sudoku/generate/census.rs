//! Counting the puzzles of a kind, to refuse a request for more than there are.
//!
//! Random attempts can't tell a rare kind of puzzle from one that does not exist. But rules with few solved grids, such
//! as those of 4x4 or of a killer, can be searched in full. Clues single out one grid if they meet each of its
//! *unavoidable sets*: the cells in which it differs from another grid. So its puzzles are the hitting sets of those,
//! here with orbits of cells as the elements.
//!
//! The count is never below the number of puzzles that attempts can reach. For minimal puzzles it is exact.

use super::plan::GeneratorPlan;
use crate::sudoku::sets::CellSet;
use crate::sudoku::{Error, Grid, Rating, Rules, Solver};

/// Rules with this many solved grids have more puzzles than a census could count within its budget.
const TOO_MANY_GRIDS: u64 = 3000;
/// The work of a node in the search for hitting sets, and in that for solved grids, in the unit in which attempts count
/// their work.
const NODE_WORK: u64 = 20;
const GRID_NODE_WORK: u64 = 200;
/// The rating of a naked single. Up to this rating, a further clue never makes a puzzle harder.
const SINGLES: Rating = Rating(23);

/// How many puzzles each puzzle stands for by renaming its digits. Where digits are numbers it is one, since
/// renaming changes their sums and their order.
pub(super) fn renamings(rules: &Rules) -> u64 {
    if rules.treats_digits_alike() { (1..=rules.digits() as u64).fold(1, u64::saturating_mul) } else { 1 }
}

/// Refuses a plan if a census within `budget` shows that it has fewer than `wanted` puzzles.
pub(super) fn require(solver: &mut Solver, plan: &GeneratorPlan, wanted: u64, budget: u64) -> Result<(), Error> {
    let (size, renamings) = (solver.rules().size(), renamings(solver.rules()));
    if renamings >= TOO_MANY_GRIDS || plan.invents() || plan.pattern.is_some() {
        return Ok(());
    }
    let Some(grids) = solver.solved_grids(TOO_MANY_GRIDS, budget / GRID_NODE_WORK)? else {
        return Ok(());
    };
    if grids.is_empty() {
        return Err(Error::Unmet("no grid obeys these rules".into()));
    }
    let digits = solver.rules().digits();
    let mut tally = CensusTally { found: 0, too_hard: 0, enough: wanted.div_ceil(renamings), work_left: budget };
    for solution in grids
        .iter()
        .filter(|grid| renamings == 1 || grid.cells().iter().filter(|&&digit| digit != 0).take(digits).is_sorted())
    {
        tally.spend((grids.len() * size) as u64);
        let unavoidable = unavoidable_sets(plan, solution, &grids);
        Census { solver, plan, solution, unavoidable, tally: &mut tally }
            .extend(CellSet::default(), (0..plan.orbits.len()).collect())?;
        if tally.is_over() {
            return Ok(());
        }
    }
    let why = match tally.found * renamings {
        0 => "there is no puzzle of this kind".into(),
        1 => "there is only one puzzle of this kind".into(),
        found if plan.minimal => format!("there are only {found} puzzles of this kind"),
        found => format!("there are no more than {found} puzzles of this kind"),
    };
    Err(if tally.found == 0 && tally.too_hard > 0 {
        Error::UnmetIfMinimal(why)
    } else if grids.len() == 1 && *plan.clues.start() == 0 && (plan.minimal || plan.ratings.is_none()) {
        Error::Unmet(format!("{why}: the rules have one solution without any clue, so ask for a number of clues"))
    } else {
        Error::Unmet(why)
    })
}

/// The sets of orbits that the clues of `solution` must meet, the smallest first. No set contains another.
fn unavoidable_sets(plan: &GeneratorPlan, solution: &Grid, grids: &[Grid]) -> Vec<CellSet> {
    let difference = |other: &Grid| -> CellSet {
        let differs = |&cell: &usize| other.cells()[cell] != solution.cells()[cell];
        (0..plan.orbits.len()).filter(|&orbit| plan.orbits[orbit].iter().any(differs)).collect()
    };
    let mut differences: Vec<_> = grids.iter().filter(|&other| other != solution).map(difference).collect();
    differences.sort_by_cached_key(|set| set.iter().count());
    let mut sets: Vec<CellSet> = Vec::new();
    for difference in differences {
        if !sets.iter().any(|&smaller| (smaller - difference).is_empty()) {
            sets.push(difference);
        }
    }
    sets
}

struct CensusTally {
    /// The puzzles found so far, counting those that differ only by renaming as one.
    found: u64,
    /// The minimal puzzles that were left out only because their rating is too high.
    too_hard: u64,
    /// The number of puzzles with which the request can be met.
    enough: u64,
    work_left: u64,
}

impl CensusTally {
    fn spend(&mut self, work: u64) {
        self.work_left = self.work_left.saturating_sub(work);
    }

    /// Whether the census can no longer refuse the plan.
    fn is_over(&self) -> bool {
        self.found >= self.enough || self.work_left == 0
    }
}

/// The search for the puzzles of one solved grid.
struct Census<'a> {
    solver: &'a Solver,
    plan: &'a GeneratorPlan,
    solution: &'a Grid,
    unavoidable: Vec<CellSet>,
    tally: &'a mut CensusTally,
}

impl Census<'_> {
    /// Counts the puzzles whose clues are the `given` orbits and any of the `free` ones.
    fn extend(&mut self, given: CellSet, mut free: CellSet) -> Result<(), Error> {
        self.solver.control.check(0)?;
        self.tally.spend(NODE_WORK + self.unavoidable.len() as u64);
        let (plan, clues) = (self.plan, self.clues(given));
        if clues > *plan.clues.end() || clues + self.clues(free) < *plan.clues.start() || self.is_never_kept(given) {
            return Ok(());
        }
        let unmet = self.unavoidable.iter().copied().find(|&set| (set & given).is_empty());
        let choices = match unmet {
            Some(set) => set & free,
            None if plan.minimal => return self.count_minimal(given),
            None if self.is_too_easy(given)? => return Ok(()),
            None => {
                self.tally.found += u64::from(plan.clues.contains(&clues));
                free
            }
        };
        for orbit in choices.iter() {
            if self.tally.is_over() {
                break;
            }
            free.remove(orbit);
            let mut more = given;
            more.insert(orbit);
            self.extend(more, free)?;
        }
        Ok(())
    }

    fn clues(&self, orbits: CellSet) -> usize {
        orbits.iter().map(|orbit| self.plan.orbits[orbit].len()).sum()
    }

    /// Whether an attempt would remove one of these orbits, both from these clues and from any that include them.
    fn is_never_kept(&self, given: CellSet) -> bool {
        let plan = self.plan;
        if !plan.minimal && plan.ratings.is_some() {
            // Any clue may come back to make the puzzle easier.
            return false;
        }
        let (clues, floor) = (self.clues(given), if plan.minimal { 0 } else { *plan.clues.start() });
        // An orbit is needed if it alone meets some unavoidable set.
        let meetings = self.unavoidable.iter().map(|&set| set & given);
        let needed = meetings.filter(|met| met.iter().nth(1).is_none()).fold(CellSet::default(), |all, met| all | met);
        (given - needed).iter().any(|orbit| clues >= floor + plan.orbits[orbit].len())
    }

    fn count_minimal(&mut self, given: CellSet) -> Result<(), Error> {
        if !self.plan.clues.contains(&self.clues(given)) {
            return Ok(());
        }
        match &self.plan.ratings {
            None => self.tally.found += 1,
            Some(ratings) => match self.rating_up_to(given, *ratings.end())? {
                Some(rating) => self.tally.found += u64::from(ratings.contains(&rating)),
                None => self.tally.too_hard += 1,
            },
        }
        Ok(())
    }

    /// Whether these clues, and so any that include them, make a puzzle below the plan's ratings.
    fn is_too_easy(&mut self, given: CellSet) -> Result<bool, Error> {
        match self.plan.ratings.as_ref().map(|ratings| ratings.start().tenths()) {
            Some(least @ 11..) => Ok(self.rating_up_to(given, Rating(least - 1).min(SINGLES))?.is_some()),
            _ => Ok(false),
        }
    }

    fn rating_up_to(&mut self, given: CellSet, ceiling: Rating) -> Result<Option<Rating>, Error> {
        let mut puzzle = Grid::blank(self.solution.size());
        for &cell in given.iter().flat_map(|orbit| &self.plan.orbits[orbit]) {
            puzzle.set(cell, self.solution.cells()[cell]);
        }
        let (rating, _, work) = self.solver.rating_up_to(&puzzle, self.solution, ceiling)?;
        self.tally.spend(work);
        Ok(rating)
    }
}
