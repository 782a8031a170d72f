//! Well-known puzzles by name.

use std::str::FromStr;

use super::Spec;
use crate::Invalid;

/// A puzzle that is built in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preset {
    /// Its name.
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

    /// All of them.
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
            // The board's cells are the twelve months and then the days.
            let board = spec.board.as_mut().expect("the calendar is a picture");
            let cells: Vec<usize> = board.match_indices('#').map(|(byte, _)| byte).collect();
            for open in [cells[usize::from(date.month) - 1], cells[11 + usize::from(date.day)]] {
                board.replace_range(open..=open, ".");
            }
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
