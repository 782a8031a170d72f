//! Well-known puzzles by name.

use super::{Date, Spec};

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
        preset!("kanoodle-pyramid", "the same pieces, made of spheres, in a pyramid of five layers"),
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
