//! Well-known puzzles by name.

use std::fmt;
use std::str::FromStr;

use super::Spec;
use crate::Invalid;

/// A puzzle that is built in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preset {
    /// The name that `--preset` takes.
    pub name: &'static str,
    /// What it is, in a few words.
    pub about: &'static str,
    toml: &'static str,
}

macro_rules! preset {
    ($name:literal, $about:literal) => {
        Preset { name: $name, about: $about, toml: include_str!(concat!("presets/", $name, ".toml")) }
    };
}

impl Preset {
    /// The one preset that depends on the date.
    pub const CALENDAR: Self = preset!("calendar", "eight pieces that leave a month and a day open");

    /// All presets.
    pub const ALL: &[Self] = &[
        Self::CALENDAR,
        preset!("pentominoes", "the twelve pentominoes in a 6x10 box"),
        preset!("scott", "the pentominoes on a chessboard without its centre"),
        preset!("solid-pentominoes", "the pentominoes in a 3x4x5 box"),
        preset!("soma", "the seven Soma pieces in a cube"),
        preset!("kanoodle", "twelve pieces of 3 to 5 cells in a 5x11 tray"),
        preset!("hexiamonds", "the twelve hexiamonds in a 6x6 rhombus"),
        preset!("tetrahexes", "the seven tetrahexes in a 4x7 rhombus"),
    ];

    /// The preset with this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|preset| preset.name.eq_ignore_ascii_case(name))
    }

    /// The puzzle. Only the calendar looks at the date.
    pub fn spec(self, date: Date) -> Spec {
        let mut spec = Spec::read(self.toml).expect("the presets are valid");
        if self == Self::CALENDAR {
            spec.date = Some(date.to_string());
        }
        spec
    }
}

/// One of the 366 days of the year. It parses from `MM-DD`, with or without a year before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Date {
    month: u8,
    day: u8,
}

impl Date {
    /// The date, if there is such a day. Both count from 1.
    pub fn new(month: u8, day: u8) -> Option<Self> {
        let days = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31].get(usize::from(month).checked_sub(1)?)?;
        (1..=*days).contains(&day).then_some(Self { month, day })
    }

    /// The layer, row and column of its month and of its day on a calendar, from 0. The months fill two rows of six,
    /// and the days follow in rows of seven.
    pub(super) fn places(self) -> [[usize; 3]; 2] {
        let (month, day) = (usize::from(self.month) - 1, usize::from(self.day) - 1);
        [[0, month / 6, month % 6], [0, 2 + day / 7, day % 7]]
    }
}

/// Writes the date as `MM-DD`.
impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}-{:02}", self.month, self.day)
    }
}

/// The first of January.
impl Default for Date {
    fn default() -> Self {
        Self { month: 1, day: 1 }
    }
}

impl FromStr for Date {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let mut parts: Vec<&str> = text.trim().split('-').collect();
        if parts.len() == 3 && parts[0].len() == 4 && parts[0].parse::<u16>().is_ok() {
            parts.remove(0);
        }
        let date = match parts[..] {
            [month, day] => month.parse().ok().zip(day.parse().ok()).and_then(|(month, day)| Self::new(month, day)),
            _ => None,
        };
        date.ok_or_else(|| Invalid("give a day of the year as MM-DD, such as 10-06 for the 6th of October".into()))
    }
}
