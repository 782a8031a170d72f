//! What puzzles are wanted, and the requests that are plainly impossible.

use std::ops::RangeInclusive;

use super::Symmetry;
use crate::sudoku::{Error, Level, Rating, Rules};

/// What puzzles are wanted.
#[derive(Clone, Debug)]
pub struct Request {
    /// The seed. With the rules, symmetry, ratings, clues and `minimal` it fixes the puzzles and their order, and a
    /// change in any of those gives unrelated puzzles.
    pub seed: u64,
    /// How many puzzles will be taken. If fewer can be shown to exist, the request is refused before the first. The
    /// stream is the same for any count, and goes on past it.
    pub count: u64,
    /// The symmetry of the clues.
    pub symmetry: Symmetry,
    /// The ratings allowed: see [`Level::ratings`] and [`parse_difficulty`](Self::parse_difficulty).
    pub ratings: Option<RangeInclusive<Rating>>,
    /// The numbers of clues allowed.
    pub clues: Option<RangeInclusive<usize>>,
    /// Whether no clue, or orbit of clues, may be one that could go. Only puzzles up to 9x9 are proved minimal.
    ///
    /// - `Some(true)`: every puzzle is minimal.
    /// - `Some(false)`: clues that could go are kept where that brings the rating into range.
    /// - `None`: puzzles are minimal, unless `clues` asks for more clues than minimal puzzles commonly have.
    ///
    /// Unless this is `Some(true)` or there is a range of `clues`, the levels easy and medium keep spare clues.
    pub minimal: Option<bool>,
    /// How much work may pass without a new puzzle before the request counts as one that can't be met. The default is
    /// some ten seconds of one core.
    pub patience: u64,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            seed: 0,
            count: 1,
            symmetry: Symmetry::None,
            ratings: None,
            clues: None,
            minimal: None,
            patience: 1_500_000_000,
        }
    }
}

/// The clues that a level keeps though they could go. Without them, even a puzzle of singles takes a person long to
/// solve.
pub(super) struct SpareClues {
    /// The numbers of clues in classic 9x9, which are those of newspapers.
    pub in_classic_nine: RangeInclusive<usize>,
    /// Under other rules, every clue that can go is removed, and this percentage of its blanks is filled in again.
    /// It is what takes a minimal 9x9 puzzle, with some 24 clues, to the start of the range above.
    pub percent_of_blanks: usize,
}

/// Reads `A`, `A-B` or `A..B`, where either end may be left out. `end` reads one end as the range that it stands for.
fn parse_range<T: Copy + PartialOrd>(
    text: &str,
    widest: RangeInclusive<T>,
    end: impl Fn(&str) -> Result<RangeInclusive<T>, Error>,
) -> Result<RangeInclusive<T>, Error> {
    let (low, high) = ["..=", "..", "-", ":"].iter().find_map(|dash| text.split_once(dash)).unwrap_or((text, text));
    let end = |part: &str| if part.trim().is_empty() && low != high { Ok(widest.clone()) } else { end(part.trim()) };
    let range = *end(low)?.start()..=*end(high)?.end();
    if range.is_empty() { Err(Error::Request(format!("the range `{text}` runs backwards"))) } else { Ok(range) }
}

impl Request {
    /// Reads a level such as `hard`, a rating such as `4.2`, or a range of either such as `3.0-4.5` or `hard-`.
    pub fn parse_difficulty(text: &str) -> Result<RangeInclusive<Rating>, Error> {
        parse_range(text, Rating::default()..=Rating::MAX, |end| match end.starts_with(char::is_alphabetic) {
            true => end.parse().map(Level::ratings),
            false => end.parse().map(|rating| rating..=rating),
        })
    }

    /// Reads a number of clues such as `24`, or a range such as `22-26`.
    pub fn parse_clues(text: &str) -> Result<RangeInclusive<usize>, Error> {
        parse_range(text, 0..=usize::MAX, |end| {
            end.parse().map(|clues| clues..=clues).map_err(|_| Error::Request(format!("`{end}` is no number of clues")))
        })
    }

    /// The spare clues that the request gets by default, if it asks for the level easy, medium or either.
    pub(super) fn spare_clues(&self) -> Option<SpareClues> {
        if self.clues.is_some() || self.minimal == Some(true) {
            return None;
        }
        let ratings = self.ratings.as_ref()?;
        let (easiest, hardest) = (ratings.start().level(), ratings.end().level());
        if ratings.start() != easiest.ratings().start() || ratings.end() != hardest.ratings().end() {
            return None;
        }
        match (easiest, hardest) {
            (Level::Easy, Level::Easy) => Some(SpareClues { in_classic_nine: 36..=40, percent_of_blanks: 20 }),
            (Level::Easy, Level::Medium) => Some(SpareClues { in_classic_nine: 30..=40, percent_of_blanks: 10 }),
            (Level::Medium, Level::Medium) => Some(SpareClues { in_classic_nine: 30..=34, percent_of_blanks: 10 }),
            _ => None,
        }
    }

    /// Refuses what is known to be impossible.
    pub(super) fn check(&self, rules: &Rules, orbits: &[Vec<usize>]) -> Result<(), Error> {
        let size = rules.size();
        // Without sums, two missing digits could change places. The other bounds are published results of searches.
        let fewest = match (size, rules.is_classic()) {
            (4, true) => 4,
            (6, true) => 8,
            (9, true) => 17,
            _ if rules.cages().is_empty() => size - 1,
            _ => 0,
        };
        let mut possible = vec![false; size * size + 1];
        possible[0] = true;
        for orbit in orbits {
            (orbit.len()..possible.len()).rev().for_each(|clues| possible[clues] |= possible[clues - orbit.len()]);
        }
        let why = match (&self.clues, &self.ratings) {
            (Some(clues), _) if *clues.end() < fewest => {
                format!("a unique {size}x{size} puzzle has at least {fewest} clues")
            }
            (Some(clues), _) if *clues.start() >= size * size => {
                format!("a {size}x{size} puzzle has fewer than {} clues", size * size)
            }
            (Some(clues), _) if !(fewest..size * size).any(|count| possible[count] && clues.contains(&count)) => {
                format!("no pattern with the symmetry {} has that many clues", self.symmetry)
            }
            (_, Some(ratings)) if ratings.is_empty() || ratings.end().tenths() < 10 => "ratings start at 1.0".into(),
            (_, Some(ratings))
                if !(ratings.start().tenths()..=ratings.end().tenths()).any(|tenths| Rating(tenths).can_occur()) =>
            {
                "no technique has such a rating: the first are 1.0, 1.2, 1.5, 1.7, 1.9, 2.0 and 2.3".into()
            }
            (Some(clues), Some(ratings)) if size * size - clues.start() < 4 && ratings.start().tenths() > 10 => {
                "a puzzle with fewer than four blanks is rated 1.0".into()
            }
            _ => return Ok(()),
        };
        Err(Error::Unmet(why))
    }
}
