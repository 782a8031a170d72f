//! Challenge cards: a few pieces are given, so that the others fit in just one way.
//!
//! A card starts as a random solution. Its pieces are taken away in a random order, each unless that would allow a
//! second solution or make the card too hard. Of several such cards, the one with the fewest pieces left is kept.
//!
//! ```
//! use excover_puzzles::pack::cards::{Cards, Difficulty};
//! use excover_puzzles::pack::{Packing, Spec};
//! use excover_puzzles::{PuzzleSolver, Which};
//!
//! let solver = PuzzleSolver::new(Packing::read("box = [6, 10]\nset = 'pentominoes'")?);
//! let card = Cards::new(&solver, Some(Difficulty::Easy)).next_card()?;
//! let challenge = Packing::new(Spec { fixed: Some(card.fixed), ..solver.puzzle().spec().clone() })?;
//! assert_eq!(PuzzleSolver::new(challenge).count(Which::All)?, 1u32.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod sheet;

use excover::{
    Branching, Choice, Decision, Engine, Error, ItemId, Method, OptionId, Settings, Solver, Stop, Uniqueness,
};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
#[cfg(feature = "pdf")]
pub use sheet::pdf;
pub use sheet::svg;

use super::model::Model;
use super::place::{Placement, placements_on};
use super::{Packed, Packing, Placed};
use crate::{Puzzle, PuzzleSolver};

/// The most cards that are made at once.
pub const MAX_CARDS: usize = 1000;
/// How many cards of the wanted difficulty are compared. More give fewer pieces, slowly: for the pentominoes in 6x10,
/// one card in three has the fewest that eight give.
const COMPARED: usize = 4;
/// How many solutions are tried in all before a card is given up.
const ATTEMPTS: usize = 300;
/// A card that takes more wrong placements than this is beyond any person, and is not looked into further.
const MOST_WRONG: u64 = 200_000;

/// How hard a card is, by the wrong placements that a plain search makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Difficulty {
    /// Fewer than 10.
    Easy,
    /// From 10 to 99.
    Medium,
    /// From 100 to 999.
    Hard,
    /// 1,000 and more.
    Expert,
}

impl Choice for Difficulty {
    const CHOICES: &[(&str, Self, &str)] = &[
        ("easy", Self::Easy, "fewer than 10 wrong placements"),
        ("medium", Self::Medium, "10 to 99"),
        ("hard", Self::Hard, "100 to 999"),
        ("expert", Self::Expert, "1,000 and more"),
    ];
}

impl Difficulty {
    /// The name in lower case.
    pub fn name(self) -> &'static str {
        Self::CHOICES[self as usize].0
    }

    fn most_wrong(self) -> u64 {
        [9, 99, 999, MOST_WRONG][self as usize]
    }

    fn of(wrong: u64) -> Self {
        [Self::Easy, Self::Medium, Self::Hard]
            .into_iter()
            .find(|level| wrong <= level.most_wrong())
            .unwrap_or(Self::Expert)
    }
}

/// A challenge with one solution.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Card {
    /// How hard it is.
    pub difficulty: Difficulty,
    /// The placements that lead nowhere, in a search that always goes on with the cell or the piece that has the fewest.
    pub wrong_placements: u64,
    /// The picture of the given pieces, as `fixed` takes it.
    pub fixed: String,
    /// The solution. The given pieces come first, and are marked as fixed.
    pub pieces: Vec<Placed>,
}

impl Card {
    /// The pieces that are given.
    pub fn given(&self) -> Packed {
        Packed { pieces: self.pieces.iter().filter(|piece| piece.fixed).cloned().collect() }
    }

    /// All pieces.
    pub fn solution(&self) -> Packed {
        Packed { pieces: self.pieces.clone() }
    }

    /// Such as "hard, 8 pieces to place".
    pub fn summary(&self) -> String {
        let left = self.pieces.iter().filter(|piece| !piece.fixed).count();
        format!("{}, {left} {} to place", self.difficulty.name(), if left == 1 { "piece" } else { "pieces" })
    }
}

/// Why no card was made.
#[derive(Debug, thiserror::Error)]
pub enum CardError {
    /// The puzzle has no solution.
    #[error("the puzzle has no solution")]
    NoSolution,
    /// Many solutions were tried, and none gave a new card of the wanted difficulty.
    #[error("{0}")]
    NotFound(String),
    /// The search was stopped.
    #[error(transparent)]
    Search(#[from] Error),
}

/// Makes cards, no two of them the same, even after a rotation or a reflection. The seed of the solver's settings decides which.
#[derive(Debug)]
pub struct Cards {
    solver: PuzzleSolver<Packing>,
    difficulty: Option<Difficulty>,
    rng: ChaCha8Rng,
    symmetries: Vec<Vec<ItemId>>,
    made: FxHashSet<Vec<Vec<ItemId>>>,
}

/// The options of a card.
struct Draft {
    given: Vec<OptionId>,
    solution: Vec<OptionId>,
    wrong: u64,
}

impl Cards {
    /// Without a difficulty, the cards have as few pieces given as are found.
    pub fn new(solver: &PuzzleSolver<Packing>, difficulty: Option<Difficulty>) -> Self {
        let (rng, mut solver) = (ChaCha8Rng::seed_from_u64(solver.settings.seed), solver.clone());
        // With several threads, a seed would not repeat its cards.
        solver.settings.threads = 1;
        solver.control = solver.control.without_progress();
        Self { symmetries: solver.puzzle.symmetries(), solver, difficulty, rng, made: FxHashSet::default() }
    }

    /// The items of the given options, after the symmetry that makes them least.
    fn canonical(&self, given: &[OptionId]) -> Vec<Vec<ItemId>> {
        let image = |symmetry: &Vec<ItemId>| {
            let items = |&option: &OptionId| {
                let mut items: Vec<ItemId> =
                    self.solver.puzzle.problem().uses(option).map(|used| symmetry[used.item.index()]).collect();
                items.sort_unstable();
                items
            };
            let mut options: Vec<_> = given.iter().map(items).collect();
            options.sort_unstable();
            options
        };
        self.symmetries.iter().map(image).min().unwrap_or_default()
    }

    /// The next card.
    pub fn next_card(&mut self) -> Result<Card, CardError> {
        let (mut drafts, mut hardest) = (Vec::new(), None);
        for _ in 0..ATTEMPTS {
            let solution = self.random_solution()?;
            let Some(draft) = self.thin_out(solution)? else { continue };
            let difficulty = Difficulty::of(draft.wrong);
            hardest = hardest.max(Some(difficulty));
            if self.difficulty.is_none_or(|wanted| wanted == difficulty)
                && !self.made.contains(&self.canonical(&draft.given))
            {
                drafts.push(draft);
                if drafts.len() == COMPARED {
                    break;
                }
            }
        }
        let Some(best) = drafts.into_iter().min_by_key(|draft| draft.given.len()) else {
            let why = match (hardest, self.difficulty) {
                (None, _) => "whichever pieces are given, the others fit in several ways".into(),
                (Some(hardest), Some(wanted)) if hardest < wanted => format!("the hardest was {}", hardest.name()),
                _ => format!("all were among the {} made before", self.made.len()),
            };
            let kind = self.difficulty.map_or("new", Difficulty::name);
            return Err(CardError::NotFound(format!("no {kind} card was found in {ATTEMPTS} attempts: {why}")));
        };
        self.made.insert(self.canonical(&best.given));
        Ok(self.card(best))
    }

    /// The first solution when the placements are in a random order.
    fn random_solution(&mut self) -> Result<Vec<OptionId>, CardError> {
        let packing = self.solver.puzzle.clone();
        let mut order: Vec<usize> = (0..packing.placements.len()).collect();
        shuffle(&mut order[packing.fixed..], &mut self.rng);
        let placements: Vec<Placement> = order.iter().map(|&index| packing.placements[index].clone()).collect();
        let model = Model::new(&packing.spec, &packing.board, &packing.pieces, &placements, packing.fixed, 1)
            .expect("the order is all that differs");
        let shuffled = Packing { placements: placements.into(), model, ..Packing::clone(&packing) };
        let solver = PuzzleSolver::with_settings(shuffled, self.solver.settings.clone())
            .with_control(self.solver.control.clone());
        let options = solver.first()?.ok_or(CardError::NoSolution)?.options;
        let mut solution: Vec<OptionId> = options
            .iter()
            .map(|&option| order.get(option.index()).map_or(option, |&index| OptionId::new(index)))
            .collect();
        solution.sort_unstable();
        Ok(solution)
    }

    /// Takes pieces away from a solution. There is no card if none can be spared.
    fn thin_out(&mut self, solution: Vec<OptionId>) -> Result<Option<Draft>, Error> {
        let packing = self.solver.puzzle.clone();
        // A hole is no piece, and a picture of letters can't say which way round a piece's colours lie.
        let can_be_given = |placement: &Placement| {
            let ways = placements_on(&packing.board, &packing.pieces.kinds, placement.kind, &placement.cells);
            ways.iter().all(|way| way == placement)
        };
        let mut given = solution.clone();
        given.retain(|option| packing.placements.get(option.index()).is_some_and(can_be_given));
        let mut order = given[packing.fixed..].to_vec();
        let is_whole = packing.packed(&solution).pieces.len() == given.len();
        let mut least_wrong = if is_whole { None } else { self.wrong_placements(&given, solution.len())? };
        shuffle(&mut order, &mut self.rng);
        for piece in order {
            let rest: Vec<OptionId> = given.iter().copied().filter(|&option| option != piece).collect();
            if let Some(wrong) = self.wrong_placements(&rest, solution.len())? {
                given = rest;
                least_wrong = Some(wrong);
            }
        }
        Ok(least_wrong.map(|wrong| Draft { given, solution, wrong }))
    }

    /// The wrong placements of a plain search, if these options leave one solution and the card is not too hard.
    fn wrong_placements(&self, given: &[OptionId], solution_size: usize) -> Result<Option<u64>, Error> {
        let mut plain = Settings::default();
        plain.engine = Engine::Links;
        plain.method = Method::Search;
        plain.branching = Branching::Fewest;
        for shortcut in [&mut plain.look_ahead, &mut plain.preprocess, &mut plain.parts, &mut plain.symmetry] {
            *shortcut = Some(false);
        }
        let most = self.difficulty.map_or(MOST_WRONG, Difficulty::most_wrong);
        // The root and the rest of the solution are nodes too.
        let right = (1 + solution_size - given.len()) as u64;
        let control = self.solver.control.clone().with_node_limit(most + right + 1);
        let mut solver = Solver::with_settings(&self.solver.puzzle.model.problem, plain).with_control(control);
        solver.assume(given.iter().copied().map(Decision::Take))?;
        match solver.unique() {
            Ok(Uniqueness::One(_)) => {
                Ok(Some(solver.stats().nodes.saturating_sub(right)).filter(|&wrong| wrong <= most))
            }
            Ok(_) | Err(Error::Stopped(Stop::Nodes)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn card(&self, Draft { given, solution, wrong }: Draft) -> Card {
        let packing = self.solver.puzzle();
        let others = solution.iter().filter(|option| !given.contains(option));
        let mut pieces = packing.packed(&given.iter().chain(others).copied().collect::<Vec<_>>()).pieces;
        pieces[..given.len()].iter_mut().for_each(|piece| piece.fixed = true);
        let start = Packed { pieces: pieces[..given.len()].into() };
        let fixed = packing.mosaic(&start).and_then(|mosaic| Ok(mosaic.text() + &packing.legend(&start)?));
        Card {
            difficulty: Difficulty::of(wrong),
            wrong_placements: wrong,
            fixed: fixed.expect("they are part of a solution"),
            pieces,
        }
    }
}

/// The numbers are drawn as `u32`, so that a seed gives the same cards on every machine.
fn shuffle<T>(list: &mut [T], rng: &mut ChaCha8Rng) {
    (1..list.len()).for_each(|last| list.swap(last, rng.random_range(0..=last as u32) as usize));
}
