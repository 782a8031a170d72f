//! The puzzles of a graded book.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

use excover::{Choice, Progress};

use super::print::Exhibit;
use super::{
    Alphabet, Error, Generator, Grid, GridSet, Level, Rating, Request, Rules, Solver, Switch, Symmetry, Variant,
    canonical,
};

/// After so many new puzzles in a row that are like earlier ones, there are taken to be no more. The 288 solved grids of
/// 4x4 need some 300 for their last.
const MOST_REPEATS: usize = 3000;

/// Some puzzles of one kind and one difficulty.
#[derive(Clone, Debug)]
pub struct Section {
    /// How many.
    pub count: usize,
    /// The ratings allowed, or none for any.
    pub ratings: Option<RangeInclusive<Rating>>,
    /// The rules, beside those of the whole book.
    pub variant: Variant,
    /// Whether each puzzle gets cages of its own.
    pub killer: bool,
    /// Whether each puzzle gets regions of its own.
    pub jigsaw: bool,
}

impl FromStr for Section {
    type Err = Error;

    /// Reads a count and further words in any order, such as `20 easy` or `5:hard:killer:6x6`. A word is a level or a
    /// range of ratings, `killer`, `jigsaw`, a size, or a [switch](Switch) such as `anti-knight`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let fault = |why: &str| Error::Request(format!("in the section `{text}`, {why}"));
        let mut section = Self { count: 0, ratings: None, variant: Variant::default(), killer: false, jigsaw: false };
        let words = text.to_ascii_lowercase();
        for word in words.split([' ', ':', ',', '=', '+']).filter(|word| !word.is_empty()) {
            let size = word
                .split_once(['x', '×'])
                .filter(|(rows, columns)| rows == columns)
                .and_then(|(rows, _)| rows.parse().ok());
            if let Some((_, switch, _)) = Switch::CHOICES.iter().find(|(known, ..)| *known == word) {
                switch.turn_on(&mut section.variant);
                continue;
            }
            let is_repeated = match (word, word.parse(), Request::parse_difficulty(word)) {
                ("killer" | "killers", ..) => std::mem::replace(&mut section.killer, true),
                ("jigsaw" | "jigsaws", ..) => std::mem::replace(&mut section.jigsaw, true),
                ("classic", ..) => false,
                _ if size.is_some() => std::mem::replace(&mut section.variant.size, size).is_some(),
                (_, Ok(count), _) => std::mem::replace(&mut section.count, count) != 0,
                (_, _, Ok(ratings)) => section.ratings.replace(ratings).is_some(),
                _ => {
                    let switches: Vec<_> = Switch::CHOICES.iter().map(|&(word, ..)| word).collect();
                    return Err(fault(&format!(
                        "`{word}` is no count, level or size such as 6x6, and none of killer, jigsaw, {}",
                        switches.join(", ")
                    )));
                }
            };
            if is_repeated {
                return Err(fault(&format!("`{word}` says again what an earlier word says: give each section apart")));
            }
        }
        if section.count == 0 {
            Err(fault("there must be a number of puzzles from 1, as in `20 easy`"))
        } else {
            Ok(section)
        }
    }
}

/// A puzzle of a book.
#[derive(Clone, Debug)]
pub struct BookPuzzle {
    /// Its rules.
    pub rules: Arc<Rules>,
    /// Its givens.
    pub puzzle: Grid,
    /// Its only solution.
    pub solution: Grid,
    /// Its rating.
    pub rating: Rating,
}

impl BookPuzzle {
    /// The puzzle as it is printed, with its level and its answer.
    pub fn exhibit(&self) -> Exhibit<'_> {
        let (puzzle, solution) = (self.puzzle.clone(), Some(self.solution.clone()));
        Exhibit { rules: &self.rules, puzzle, solution, level: Some(self.rating.level()), alphabet: Alphabet::Digits }
    }
}

/// What a book is to hold.
///
/// ```
/// # use excover_puzzles::sudoku::*;
/// let book = Book { sections: vec!["2 easy".parse()?, "1 hard killer".parse()?], seed: 1, ..Book::default() };
/// let puzzles = book.compose(&Solver::new(Rules::classic(9)?))?;
/// assert_eq!(puzzles[2].rating.level(), Level::Hard);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Book {
    /// The sections, in order.
    pub sections: Vec<Section>,
    /// The rules of all its puzzles.
    pub variant: Variant,
    /// The symmetry of the clues.
    pub symmetry: Symmetry,
    /// The seed, which fixes the book.
    pub seed: u64,
}

impl Book {
    /// The most puzzles in a book.
    pub const MOST_PUZZLES: usize = 100_000;

    /// Makes the puzzles, with the threads and limits of a solver for any rules. No two have the same solution, and no two
    /// classic ones are equivalent. Within a section they come from the easiest.
    pub fn compose(&self, like: &Solver) -> Result<Vec<BookPuzzle>, Error> {
        let total = self.sections.iter().fold(0, |total: usize, section| total.saturating_add(section.count));
        if !(1..=Self::MOST_PUZZLES).contains(&total) {
            return Err(Error::Request(format!("a book has from 1 to {} puzzles, not {total}", Self::MOST_PUZZLES)));
        }
        let in_section = |number: usize| {
            move |error: Error| match error {
                Error::Unmet(why) | Error::UnmetIfMinimal(why) => Error::Unmet(format!("section {number}: {why}")),
                Error::Stopped(_) => error,
                _ => Error::Request(format!("section {number}: {error}")),
            }
        };
        // A fault in any section is found before the work on the first.
        let sources = (1..)
            .zip(&self.sections)
            .map(|(number, section)| self.source(number, section, like).map_err(in_section(number)));
        let sources = sources.collect::<Result<Vec<_>, _>>()?;
        let (mut puzzles, mut solutions, mut forms) =
            (Vec::<BookPuzzle>::new(), GridSet::default(), GridSet::default());
        for ((number, section), (shared, mut generator)) in (1..).zip(&self.sections).zip(sources) {
            let (first, mut repeats) = (puzzles.len(), 0);
            while puzzles.len() < first + section.count {
                let new = generator.next().filter(|_| repeats < MOST_REPEATS).unwrap_or_else(|| {
                    Err(Error::Unmet(format!(
                        "only {} puzzles were found that are unlike all others in the book",
                        puzzles.len() - first
                    )))
                });
                let new = new.map_err(in_section(number))?;
                let rules = new.variant.map_or(Ok(shared.clone()), |own| own.rules(shared.size()).map(Arc::new))?;
                let form = canonical(&rules, &new.puzzle).ok();
                if form.as_ref().is_some_and(|form| forms.contains(form)) || !solutions.insert(&new.solution) {
                    repeats += 1;
                    continue;
                }
                repeats = 0;
                if let Some(form) = form {
                    forms.insert(&form);
                }
                puzzles.push(BookPuzzle {
                    rules,
                    puzzle: new.puzzle,
                    solution: new.solution,
                    rating: new.rating.unwrap_or_default(),
                });
                like.control
                    .report(|| Progress { fraction: puzzles.len() as f64 / total as f64, ..Progress::default() });
            }
            puzzles[first..].sort_by_key(|puzzle| puzzle.rating);
        }
        Ok(puzzles)
    }

    /// The rules of a section, and the stream of its puzzles.
    fn source(&self, number: usize, section: &Section, like: &Solver) -> Result<(Arc<Rules>, Generator), Error> {
        let request = Request {
            // Two sections of one kind must not be offered the same puzzles.
            seed: self.seed.wrapping_add((number as u64) << 40),
            symmetry: self.symmetry,
            ratings: Some(section.ratings.clone().unwrap_or(Rating::default()..=*Level::Expert.ratings().end())),
            killer: section.killer,
            jigsaw: section.jigsaw,
            ..Request::default()
        };
        let rules = Arc::new(request.starting_rules(&self.variant.added_to(&section.variant)?)?);
        let solver = like.for_rules(rules.clone()).with_control(like.control.clone().without_progress());
        Ok((rules, Generator::new(solver, &request)?))
    }
}
