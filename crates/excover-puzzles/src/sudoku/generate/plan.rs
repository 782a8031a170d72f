//! A request with its defaults settled for one set of rules, in the terms that attempts use.

use std::ops::RangeInclusive;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::Request;
use crate::sudoku::{Error, Rating, Solver, Technique};

/// The attempts that show how many clues minimal puzzles commonly have. In 9x9 they take under a millisecond.
const SAMPLE: u64 = 16;

#[derive(Clone, Debug)]
pub(super) struct GeneratorPlan {
    /// The seed of the random numbers. Each attempt has a stream of its own.
    pub key: [u8; 32],
    /// The sets of cells that have clues together or not at all.
    pub orbits: Vec<Vec<usize>>,
    pub ratings: Option<RangeInclusive<Rating>>,
    pub clues: RangeInclusive<usize>,
    pub minimal: bool,
    /// The percentage of its blanks that a puzzle gets back as spare clues.
    pub spare_percent: usize,
    pub killer: bool,
    pub jigsaw: bool,
    /// The cells that have clues, if those are fixed.
    pub pattern: Option<Vec<usize>>,
    pub needs: Option<Technique>,
}

impl GeneratorPlan {
    pub fn new(solver: &mut Solver, request: &Request) -> Result<Self, Error> {
        let (rules, size) = (solver.rules(), solver.rules().size());
        let mut orbits = request.symmetry.orbits(size);
        orbits.retain(|orbit| orbit.iter().any(|&cell| rules.layout.has_cell(cell)));
        if !orbits.iter().flatten().all(|&cell| rules.layout.has_cell(cell)) {
            return Err(Error::Request(format!("the grids don't lie with the symmetry {}", request.symmetry)));
        }
        // A killer that is to be easier than its cages make it gets givens.
        let is_minimal = request.minimal.unwrap_or(
            !request.killer
                || request.ratings.as_ref().is_none_or(|ratings| *ratings.end() >= Technique::CageSum.easiest()),
        );
        request.check(solver.rules(), &orbits)?;
        let mut plan = Self {
            key: key(&Request::default()),
            orbits,
            ratings: None,
            clues: 0..=rules.cells().count() - 1,
            minimal: is_minimal && rules.digits() <= 9,
            spare_percent: 0,
            killer: request.killer,
            jigsaw: request.jigsaw,
            pattern: request.pattern.as_ref().map(|pattern| (0..pattern.len()).filter(|&cell| pattern[cell]).collect()),
            needs: None,
        };
        if let Some(spare) = request.spare_clues() {
            plan.minimal = false;
            if size == 9 && solver.rules().is_classic() && !request.jigsaw {
                plan.clues = spare.in_classic_nine;
            } else {
                plan.spare_percent = spare.percent_of_blanks;
            }
        } else if let Some(clues) = &request.clues {
            let fewest = *clues.start();
            if plan.minimal && fewest > 0 {
                let common = plan.most_clues_in_a_sample(solver)?;
                if request.minimal.is_none() {
                    plan.minimal = fewest <= common;
                } else if fewest > common + (common / 4).max(size) {
                    // Each further clue makes minimal puzzles many times rarer: attempts would find none with so many.
                    let why =
                        format!("minimal puzzles of this kind seldom have over {common} clues, let alone {fewest}");
                    return Err(Error::Unmet(why));
                }
            }
            plan.clues = fewest..=*clues.end().min(plan.clues.end());
        }
        Ok(Self { key: key(request), ratings: request.allowed_ratings(), needs: request.needs, ..plan })
    }

    /// Whether each puzzle has rules of its own.
    pub fn invents(&self) -> bool {
        self.killer || self.jigsaw
    }

    fn most_clues_in_a_sample(&self, solver: &mut Solver) -> Result<usize, Error> {
        let sample = self.attempts(solver, 0..SAMPLE)?.into_iter().filter_map(|attempt| attempt.puzzle);
        Ok(sample.map(|new| new.puzzle.clues()).max().unwrap_or(0))
    }
}

/// The seed's key with the request mixed in. Otherwise attempt `n` would start from the same solved grid for every
/// request, and the easy and hard puzzles of one book would share their answers.
fn key(request: &Request) -> [u8; 32] {
    let mut choices = [0; 12];
    choices[0] = request.symmetry as u8;
    choices[1] = request.minimal.map_or(0, |minimal| 1 + u8::from(minimal));
    if let Some(ratings) = &request.ratings {
        choices[2..5].copy_from_slice(&[1, ratings.start().tenths(), ratings.end().tenths()]);
    }
    if let Some(clues) = &request.clues {
        // An open end is `usize::MAX`, which is not the same on every machine.
        let bytes = |&clues: &usize| u16::try_from(clues).unwrap_or(u16::MAX).to_le_bytes();
        choices[5] = 1;
        choices[6..8].copy_from_slice(&bytes(clues.start()));
        choices[8..10].copy_from_slice(&bytes(clues.end()));
    }
    choices[10] = u8::from(request.killer) + 2 * u8::from(request.jigsaw);
    choices[11] = request.needs.map_or(0, |technique| 1 + technique as u8);
    let mut key = ChaCha8Rng::seed_from_u64(request.seed).get_seed();
    key.iter_mut().zip(choices).for_each(|(byte, choice)| *byte ^= choice);
    key
}
