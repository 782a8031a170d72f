//! Sukaku Explainer's scale of difficulty, and the levels that divide it.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::sudoku::Error;

/// A difficulty on Sukaku Explainer's scale, exact to a tenth: 1.0 for the last cell of a house, up to 12.0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rating(pub(crate) u8);

impl Rating {
    /// The rating of a step that no technique finds, which nothing exceeds.
    pub const MAX: Self = Self(120);

    /// The rating of so many tenths.
    pub fn from_tenths(tenths: u8) -> Self {
        Self(tenths).min(Self::MAX)
    }

    /// The rating in tenths: 72 for 7.2.
    pub fn tenths(self) -> u8 {
        self.0
    }

    /// Whether some technique may give this rating. The easiest ones leave gaps between theirs.
    pub(crate) fn can_occur(self) -> bool {
        !matches!(self.0, 0..=9 | 11 | 13 | 14 | 16 | 18 | 21 | 22)
    }

    /// The level that the rating falls in.
    pub fn level(self) -> Level {
        Level::ALL.into_iter().find(|level| level.ratings().contains(&self)).unwrap_or(Level::Extreme)
    }
}

impl From<Rating> for f64 {
    fn from(rating: Rating) -> f64 {
        f64::from(rating.0) / 10.0
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0 / 10, self.0 % 10)
    }
}

impl FromStr for Rating {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let tenths = text.trim().parse::<f64>().map(|rating| (rating * 10.0).round());
        match tenths {
            Ok(tenths) if (0.0..=f64::from(Self::MAX.0)).contains(&tenths) => Ok(Self(tenths as u8)),
            _ => Err(Error::Request(format!("`{text}` is no rating from 0 to {}", Self::MAX))),
        }
    }
}

impl Serialize for Rating {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64((*self).into())
    }
}

/// A band of ratings, as a newspaper would name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Below 1.5: hidden singles in boxes.
    Easy,
    /// Below 2.5: singles of every kind, and patterns that give one at once.
    Medium,
    /// Below 5: locked candidates, subsets, small fish, wings and unique rectangles.
    Hard,
    /// Below 8: larger patterns and chains.
    Expert,
    /// 8 and above: forcing chains.
    Extreme,
}

impl Level {
    /// The levels, from the easiest.
    pub const ALL: [Self; 5] = [Self::Easy, Self::Medium, Self::Hard, Self::Expert, Self::Extreme];

    /// The ratings of this level.
    pub fn ratings(self) -> RangeInclusive<Rating> {
        let (least, most) = [(0, 14), (15, 24), (25, 49), (50, 79), (80, Rating::MAX.0)][self as usize];
        Rating(least)..=Rating(most)
    }

    /// The level's name, in lower case.
    pub fn name(self) -> &'static str {
        ["easy", "medium", "hard", "expert", "extreme"][self as usize]
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Level {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|level| level.name().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
            Error::Request(format!("`{text}` is no level: the levels are easy, medium, hard, expert and extreme"))
        })
    }
}
