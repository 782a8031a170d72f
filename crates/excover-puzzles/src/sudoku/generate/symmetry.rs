//! Symmetries of the pattern of clues.

use std::fmt;
use std::str::FromStr;

use crate::sudoku::Error;

/// How the cells with clues are arranged. The digits in them have no symmetry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Symmetry {
    /// Any pattern.
    #[default]
    None,
    /// The same after a half turn, as in most newspapers.
    Rotate180,
    /// The same after a quarter turn.
    Rotate90,
    /// The right half mirrors the left.
    Mirror,
    /// The bottom half mirrors the top.
    Flip,
    /// Mirrored in the diagonal from the top left.
    Diagonal,
    /// Mirrored in the diagonal from the top right.
    AntiDiagonal,
    /// All the symmetries of a square.
    Full,
}

impl Symmetry {
    /// Every symmetry.
    pub const ALL: [Self; 8] = [
        Self::None,
        Self::Rotate180,
        Self::Rotate90,
        Self::Mirror,
        Self::Flip,
        Self::Diagonal,
        Self::AntiDiagonal,
        Self::Full,
    ];

    /// The name, as the command line has it.
    pub fn name(self) -> &'static str {
        ["none", "rotate180", "rotate90", "mirror", "flip", "diagonal", "anti-diagonal", "full"][self as usize]
    }

    /// The sets of cells that have clues together or not at all.
    pub fn orbits(self, size: usize) -> Vec<Vec<usize>> {
        let orbit = |cell: usize| {
            let (r, c) = (cell / size, cell % size);
            let (s, d) = (size - 1 - r, size - 1 - c);
            let images: &[_] = match self {
                Self::None => &[],
                Self::Rotate180 => &[(s, d)],
                Self::Rotate90 => &[(c, s), (s, d), (d, r)],
                Self::Mirror => &[(r, d)],
                Self::Flip => &[(s, c)],
                Self::Diagonal => &[(c, r)],
                Self::AntiDiagonal => &[(d, s)],
                Self::Full => &[(c, s), (s, d), (d, r), (r, d), (s, c), (c, r), (d, s)],
            };
            let mut cells: Vec<_> = images.iter().map(|(row, column)| row * size + column).chain([cell]).collect();
            cells.sort_unstable();
            cells.dedup();
            (cells[0] == cell).then_some(cells)
        };
        (0..size * size).filter_map(orbit).collect()
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    /// Reads a [name](Self::name), or a common synonym such as `rotational`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let plain = |name: &str| name.to_ascii_lowercase().replace(['-', '_'], "");
        match &plain(text)[..] {
            "180" | "rotational" | "rotation" | "central" | "halfturn" => Ok(Self::Rotate180),
            "90" | "quarterturn" => Ok(Self::Rotate90),
            "dihedral" => Ok(Self::Full),
            name => Self::ALL.into_iter().find(|symmetry| plain(symmetry.name()) == name).ok_or_else(|| {
                Error::Request(format!("`{text}` is no symmetry: choose from {}", Self::ALL.map(Self::name).join(", ")))
            }),
        }
    }
}
