//! Solving as a person would: always by the easiest technique that makes progress.
//!
//! The hardest step on that path is the puzzle's rating. A classic puzzle up to 9x9 is worked in its canonical form, so
//! equivalent puzzles take the same path even where two chains tie.

mod basics;
mod board;
mod chains;
mod constraints;
mod explain;
mod implications;
mod links;
mod rating;
mod step;
mod uniqueness;
mod wings;

use std::collections::VecDeque;

use excover::{Control, Stop};
pub use rating::{Level, Rating};
pub use step::{Inference, Step, Technique};

use super::canon::Arrangement;
use super::sets::count;
use super::{Grid, Rules};
use board::{MarkedBoard, candidate, cell_and_digit};
use chains::Forcing;
use implications::{Mode, Power};
use step::EasiestSteps;
pub(crate) use step::Techniques;

/// What the slower techniques need beside the pencil marks, and the work that all techniques have done.
struct PathContext<'a> {
    solution: Grid,
    control: &'a Control,
    /// Roughly the number of candidates looked at.
    work: u64,
}

impl PathContext<'_> {
    fn should_stop(&self) -> bool {
        self.control.check(0).is_err()
    }
}

/// How the steps of a technique are found.
enum Finder {
    Plain(fn(&MarkedBoard, &mut EasiestSteps)),
    /// A technique that comes in several sizes, and the size.
    Sized(fn(&MarkedBoard, usize, &mut EasiestSteps), usize),
    Alternating,
    Forcing(Technique, Mode),
    Search,
}

/// The techniques in the order they are tried, each with its least rating.
const TECHNIQUE_ORDER: &[(u8, Finder)] = &[
    (10, Finder::Plain(basics::hidden_singles)),
    (17, Finder::Plain(basics::direct_locked)),
    (20, Finder::Sized(basics::direct_hidden_subsets, 2)),
    (23, Finder::Plain(basics::naked_singles)),
    (24, Finder::Plain(constraints::direct)),
    (25, Finder::Sized(basics::direct_hidden_subsets, 3)),
    (26, Finder::Plain(basics::locked)),
    (29, Finder::Plain(constraints::house_sums)),
    (30, Finder::Sized(basics::naked_subsets, 2)),
    (32, Finder::Sized(basics::fish, 2)),
    (34, Finder::Sized(basics::hidden_subsets, 2)),
    (36, Finder::Sized(basics::naked_subsets, 3)),
    (38, Finder::Sized(basics::fish, 3)),
    (40, Finder::Sized(basics::hidden_subsets, 3)),
    (40, Finder::Sized(links::linked, 2)),
    (42, Finder::Sized(wings::small_wings, 2)),
    (44, Finder::Sized(wings::small_wings, 3)),
    (45, Finder::Plain(uniqueness::loops)),
    (50, Finder::Sized(basics::naked_subsets, 4)),
    (52, Finder::Sized(basics::fish, 4)),
    (54, Finder::Sized(basics::hidden_subsets, 4)),
    (54, Finder::Sized(links::linked, 3)),
    (55, Finder::Sized(wings::large_wings, 3)),
    (56, Finder::Plain(uniqueness::bivalue_universal_grave)),
    (63, Finder::Sized(wings::large_wings, 4)),
    (62, Finder::Plain(wings::aligned_pairs)),
    (66, Finder::Sized(wings::large_wings, 5)),
    (65, Finder::Alternating),
    (75, Finder::Plain(wings::aligned_triples)),
    (75, Finder::Forcing(Technique::Nishio, Mode { cells: false, ..Mode::full(Power::Dynamic) })),
    (80, Finder::Forcing(Technique::ForcingChains, Mode::full(Power::Static))),
    (85, Finder::Forcing(Technique::DynamicChains, Mode::full(Power::Dynamic))),
    (90, Finder::Forcing(Technique::DynamicChainsPlus, Mode::full(Power::Patterns))),
    (100, Finder::Forcing(Technique::NestedChains, Mode::full(Power::Nested))),
    (Rating::MAX.0, Finder::Search),
];

/// The steps that solve a puzzle, in order. It ends early if told to stop, or if a step would pass the ceiling.
pub(crate) struct SolvingPath<'a> {
    board: MarkedBoard<'a>,
    /// How the board's grid was made from the caller's.
    arrangement: Option<Arrangement>,
    context: PathContext<'a>,
    ceiling: Rating,
    /// The steps that were found together, and are still to be taken.
    queue: VecDeque<Step>,
    techniques: Techniques,
}

impl<'a> SolvingPath<'a> {
    /// The path from a position whose only solution is `solution`, with `marks` that keep every digit of it.
    pub fn new(rules: &'a Rules, grid: &Grid, marks: &[u32], solution: &Grid, control: &'a Control) -> Self {
        let arrangement = Arrangement::least(rules, grid);
        let (board, solution) = match &arrangement {
            None => (MarkedBoard::new(rules, grid.clone(), marks), solution.clone()),
            Some(arrangement) => {
                let size = rules.size();
                let sources: Vec<_> = (0..size)
                    .map(|digit| cell_and_digit(arrangement.source_candidate(size, candidate(0, digit))).1)
                    .collect();
                let renamed = |marks: u32| (0..size).fold(0, |set, digit| set | (marks >> sources[digit] & 1) << digit);
                let marks: Vec<_> =
                    (0..marks.len()).map(|cell| renamed(marks[arrangement.source_cell(size, cell)])).collect();
                (MarkedBoard::new(rules, arrangement.apply(grid), &marks), arrangement.apply(solution))
            }
        };
        let context = PathContext { solution, control, work: 0 };
        Self {
            board,
            arrangement,
            context,
            ceiling: Rating::MAX,
            queue: VecDeque::new(),
            techniques: Techniques::default(),
        }
    }

    /// The rating of the hardest step, unless it passes `ceiling` or the path is stopped.
    pub fn rating_up_to(&mut self, ceiling: Rating) -> Option<Rating> {
        self.ceiling = ceiling;
        let hardest = std::iter::from_fn(|| self.take_step()).map(|step| step.rating).max();
        self.is_solved().then(|| hardest.unwrap_or_default())
    }

    /// The techniques of the steps so far.
    pub fn techniques(&self) -> Techniques {
        self.techniques
    }

    fn is_solved(&self) -> bool {
        self.board.grid == self.context.solution
    }

    pub fn work(&self) -> u64 {
        self.context.work
    }

    /// All the easiest steps of the first technique that has any, the shortest first.
    fn find_steps(&mut self) -> Vec<Step> {
        let (board, context, mut found) = (&self.board, &mut self.context, EasiestSteps::default());
        for &(base, ref finder) in TECHNIQUE_ORDER {
            if (base > 50 || base == 24) && context.should_stop() {
                break;
            }
            // A few techniques are tried before one that is rated lower, so look a little past the ceiling.
            if base > self.ceiling.0 + 1 {
                break;
            }
            context.work += (board.marks.len() * if base < 40 { 1 } else { board.size }) as u64;
            match *finder {
                Finder::Plain(find) => find(board, &mut found),
                Finder::Sized(find, size) => find(board, size, &mut found),
                Finder::Alternating => chains::alternating(board, context, &mut found),
                Finder::Forcing(technique, mode) => Forcing { technique, base, mode }.find(board, context, &mut found),
                Finder::Search => {
                    let cell = board.blank_cells().min_by_key(|&cell| count(board.marks[cell]));
                    let placement = cell.map(|cell| candidate(cell, usize::from(context.solution.cells()[cell]) - 1));
                    found.offer(Step { placement, ..Step::new(Technique::Search, base) });
                }
            }
            if !found.steps.is_empty() {
                break;
            }
        }
        found.steps.retain(|step| step.rating <= self.ceiling);
        found.steps.sort_by_cached_key(|step| step.chains.iter().map(Vec::len).sum::<usize>() as u64);
        found.steps
    }

    /// Applies the next step that still achieves something.
    fn take_step(&mut self) -> Option<Step> {
        loop {
            if self.queue.is_empty() && !self.is_solved() {
                self.queue = self.find_steps().into();
            }
            let (mut step, board) = (self.queue.pop_front()?, &mut self.board);
            step.placement = step.placement.filter(|placement| board.marks[placement.cell] != 0);
            step.eliminations.retain(|elimination| board.has(elimination.cell, cell_and_digit(*elimination).1));
            if let Some((cell, digit)) = step.placement.map(cell_and_digit) {
                board.place(cell, digit);
            } else if step.eliminations.is_empty() {
                continue;
            }
            for &elimination in &step.eliminations {
                let (cell, digit) = cell_and_digit(elimination);
                board.remove(cell, digit);
            }
            self.techniques.insert(step.technique);
            return Some(step);
        }
    }

    /// Takes the next step, and gives it in the caller's cells and digits. There is none once the puzzle is solved.
    pub fn next_step(&mut self) -> Result<Option<Step>, Stop> {
        let Some(mut step) = self.take_step() else {
            // A path ends short of the solution only if it was stopped.
            return if self.is_solved() { Ok(None) } else { self.context.control.check(0).map(|()| None) };
        };
        if let Some(arrangement) = &self.arrangement {
            let rules = self.board.rules;
            step.candidates_mut()
                .for_each(|candidate| *candidate = arrangement.source_candidate(rules.size(), *candidate));
            step.houses.iter_mut().for_each(|house| *house = arrangement.source_house(rules, *house));
        }
        step.eliminations.sort_unstable();
        Ok(Some(step))
    }
}
