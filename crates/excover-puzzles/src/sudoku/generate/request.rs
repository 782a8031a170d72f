//! What puzzles are wanted, and the requests that are plainly impossible.

use std::ops::RangeInclusive;

use super::Symmetry;
use crate::sudoku::read::samurai;
use crate::sudoku::{
    BoxShape, Error, Grid, Kind, Level, MAX_SIZE, Rating, Reader, Rules, Technique, Variant, cell_name,
};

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
    /// Whether each puzzle gets cages of its own, which cover the grid. Unless its difficulty or `clues` call for givens,
    /// it has none.
    pub killer: bool,
    /// Whether each puzzle gets jigsaw regions of its own.
    pub jigsaw: bool,
    /// The cells that are to have clues, and no others: see [`parse_pattern`](Self::parse_pattern).
    pub pattern: Option<Vec<bool>>,
    /// A technique that is needed to solve each puzzle. Unless there are `ratings`, none harder is.
    pub needs: Option<Technique>,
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
            killer: false,
            jigsaw: false,
            pattern: None,
            needs: None,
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

    /// Reads a pattern of clues, row by row: `x`, `#`, `*` or any digit for a clue, and `.`, `0`, `-` or `_` for a blank.
    /// So a puzzle is a pattern too.
    pub fn parse_pattern(text: &str) -> Result<Vec<bool>, Error> {
        let as_puzzle: String = text.chars().map(|mark| if "xX#*".contains(mark) { '1' } else { mark }).collect();
        // A line that starts with `# ` is a comment, unless the text makes sense only as rows with `#` for a clue.
        let with_comments = text.lines().zip(as_puzzle.lines()).filter(|(line, _)| !line.starts_with("# "));
        let with_comments = with_comments.map(|(_, line)| line).collect::<Vec<_>>().join("\n");
        let entry = Reader::new(with_comments.as_bytes()).only().or_else(|_| Reader::new(as_puzzle.as_bytes()).only());
        let entry = entry.map_err(|error| Error::Request(format!("in the pattern, {error}")))?;
        Ok(entry.grid.cells().iter().map(|&digit| digit != 0).collect())
    }

    /// The rules for the solver that a [`Generator`](super::Generator) is to be given. The size is that of the variant or
    /// of the pattern, or else 9. A jigsaw of a size without boxes starts with no regions.
    pub fn starting_rules(&self, variant: &Variant) -> Result<Rules, Error> {
        let size = variant.fixed_size().or(self.pattern.as_ref().map(|pattern| pattern.len().isqrt())).unwrap_or(9);
        let pattern = self.pattern.iter().flatten().map(|&is_clue| u8::from(is_clue)).collect::<Vec<_>>();
        if variant.fixed_size().is_none() && Grid::from_cells(&pattern).is_ok_and(|grid| samurai::is_one(&grid)) {
            return Variant { samurai: true, ..variant.clone() }.rules(size);
        }
        if self.jigsaw && variant.regions.is_none() && size <= MAX_SIZE && BoxShape::usual(size).is_none() {
            return Variant { regions: Some(vec![Variant::NO_REGION; size * size]), ..variant.clone() }.rules(size);
        }
        variant.rules(size)
    }

    /// The ratings that a puzzle may have.
    pub(super) fn allowed_ratings(&self) -> Option<RangeInclusive<Rating>> {
        self.ratings.clone().or(self.needs.map(|technique| Rating::default()..=technique.hardest()))
    }

    /// The spare clues that the request gets by default, if it asks for the level easy, medium or either.
    pub(super) fn spare_clues(&self) -> Option<SpareClues> {
        if self.clues.is_some() || self.minimal == Some(true) || self.pattern.is_some() || self.killer {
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
        self.check_choices(rules).map_err(Error::Request)?;
        let (size, cells) = (rules.size(), rules.cells().count());
        // Without sums, two missing digits could change places. The other bounds are published results of searches.
        let fewest = match (size, rules.is_classic() && !self.killer && !self.jigsaw) {
            (4, true) => 4,
            (6, true) => 8,
            (9, true) => 17,
            _ if rules.treats_digits_alike() && !self.killer => rules.digits() - 1,
            _ => 0,
        };
        let mut possible = vec![false; size * size + 1];
        possible[0] = true;
        for orbit in orbits {
            (orbit.len()..possible.len()).rev().for_each(|clues| possible[clues] |= possible[clues - orbit.len()]);
        }
        let in_pattern = self.pattern.as_ref().map(|pattern| pattern.iter().filter(|&&is_clue| is_clue).count());
        let why = match (&in_pattern.map(|clues| clues..=clues).or(self.clues.clone()), &self.ratings) {
            (Some(clues), _) if *clues.end() < fewest => {
                format!("a unique {size}x{size} puzzle has at least {fewest} clues")
            }
            (Some(clues), _) if *clues.start() >= cells => {
                format!("a {size}x{size} puzzle has fewer than {} clues", cells)
            }
            (Some(clues), _) if !(fewest..cells).any(|count| possible[count] && clues.contains(&count)) => {
                format!("no pattern with the symmetry {} has that many clues", self.symmetry)
            }
            (_, Some(ratings)) if ratings.is_empty() || ratings.end().tenths() < 10 => "ratings start at 1.0".into(),
            (_, Some(ratings))
                if !(ratings.start().tenths()..=ratings.end().tenths()).any(|tenths| Rating(tenths).can_occur()) =>
            {
                "no technique has such a rating: the first are 1.0, 1.2, 1.5, 1.7, 1.9, 2.0 and 2.3".into()
            }
            (Some(clues), Some(ratings)) if cells - clues.start() < 4 && ratings.start().tenths() > 10 => {
                "a puzzle with fewer than four blanks is rated 1.0".into()
            }
            _ => return self.check_technique(rules).map_err(Error::Unmet),
        };
        Err(Error::Unmet(why))
    }

    /// Refuses choices that don't go together.
    fn check_choices(&self, rules: &Rules) -> Result<(), String> {
        let (size, variant) = (rules.size(), rules.variant());
        if self.jigsaw && (variant.overlaps() || variant.disjoint_groups) {
            return Err("overlapping grids and disjoint groups have boxes, so they can't be a jigsaw".into());
        }
        if self.killer && variant.constraints.iter().any(|constraint| constraint.kind == Kind::Cage) {
            return Err("the rules have cages already, so none can be made".into());
        }
        let Some(pattern) = &self.pattern else { return Ok(()) };
        if pattern.len() != size * size {
            return Err(format!(
                "the pattern has {} cells, but a {size}x{size} grid has {}",
                pattern.len(),
                size * size
            ));
        }
        if let Some(gap) = (0..pattern.len()).find(|&cell| pattern[cell] && !rules.layout.has_cell(cell)) {
            return Err(format!("the pattern has a clue at {}, which is in none of the grids", cell_name(size, gap)));
        }
        if self.clues.is_some() || self.minimal.is_some() || self.symmetry != Symmetry::None {
            return Err("a pattern fixes the clues, so it goes with no number of clues, no symmetry and no choice of minimal puzzles".into());
        }
        Ok(())
    }

    fn check_technique(&self, rules: &Rules) -> Result<(), String> {
        let Some(technique) = self.needs else { return Ok(()) };
        let has_cages = self.killer || rules.constraints().iter().any(|constraint| constraint.kind == Kind::Cage);
        let applies = match technique {
            Technique::CageSum => has_cages,
            Technique::HouseSum => self.killer || !rules.house_sums().is_empty(),
            Technique::Constraint => !rules.is_without_arithmetic(),
            Technique::UniqueRectangle | Technique::UniqueLoop | Technique::Bug => {
                rules.has_houses_only() && !self.killer
            }
            _ => true,
        };
        match &self.ratings {
            _ if !applies => Err(format!("the technique {technique} has no use under these rules")),
            Some(ratings) if *ratings.end() < technique.easiest() => {
                Err(format!("a puzzle that needs the technique {technique} is rated at least {}", technique.easiest()))
            }
            _ => Ok(()),
        }
    }
}
