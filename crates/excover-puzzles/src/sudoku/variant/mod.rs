//! Which kind of Sudoku is meant.

mod fields;
mod toml;

use std::fmt;
use std::str::FromStr;

use excover::Choice;

use super::{Constraint, Error};

/// The height and width of a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoxShape {
    /// The rows in a box.
    pub height: usize,
    /// The columns in a box.
    pub width: usize,
}

impl BoxShape {
    /// The usual boxes of a size: as square as can be, and no taller than wide. A prime size has none.
    pub fn usual(size: usize) -> Option<Self> {
        let height = (2..=size.isqrt()).rev().find(|&height| size.is_multiple_of(height))?;
        Some(Self { height, width: size / height })
    }
}

impl FromStr for BoxShape {
    type Err = Error;

    /// Reads `ROWSxCOLUMNS`, such as `2x3`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let side = |side: &str| side.trim().parse::<u8>().ok().filter(|&side| side >= 2).map(usize::from);
        text.split_once(['x', 'X', '×'])
            .and_then(|(height, width)| Some(Self { height: side(height)?, width: side(width)? }))
            .ok_or_else(|| Error::Rules(format!("`{text}` is no box: give its rows and columns, such as 2x3")))
    }
}

impl fmt::Display for BoxShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.height, self.width)
    }
}

/// What a file says about its puzzle beside the rules. It has no effect on any answer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct About {
    /// The title, or empty.
    pub title: String,
    /// The setter, or empty.
    pub author: String,
    /// The rules in the setter's words, or empty.
    pub text: String,
    /// What the file holds that no rule accounts for. An answer may be wrong for that reason, so these are to be shown
    /// beside it.
    pub notes: Vec<String>,
}

/// A kind of Sudoku. The default is the classic one, and the variants mix freely.
///
/// ```
/// # use excover_puzzles::sudoku::Variant;
/// let rules = Variant { diagonal: true, ..Variant::default() }.rules(9)?;
/// assert_eq!(rules.houses().len(), 29);
/// # Ok::<(), excover_puzzles::sudoku::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    /// The size, if only one is meant. With overlapping grids it is the size of each, by default 9.
    pub size: Option<usize>,
    /// The boxes, if not [the usual ones](BoxShape::usual).
    pub boxes: Option<BoxShape>,
    /// Both long diagonals hold every digit.
    pub diagonal: bool,
    /// The diagonal from the top left holds every digit.
    pub falling_diagonal: bool,
    /// The diagonal from the bottom left holds every digit.
    pub rising_diagonal: bool,
    /// The windows hold every digit too. They are boxes set one cell in from the edge and one cell apart.
    pub windoku: bool,
    /// The cells that have the same place in their boxes hold every digit.
    pub disjoint_groups: bool,
    /// Cells a knight's move apart differ.
    pub anti_knight: bool,
    /// Cells that touch, even at a corner, differ.
    pub anti_king: bool,
    /// Cells that share a side are not consecutive, unless a white or a black dot lies between them.
    pub non_consecutive: bool,
    /// Cells that share a side are not in the ratio of any black dot, by default 2, unless a dot lies between them.
    pub negative_ratio: bool,
    /// Cells that share a side add up to neither 10 nor 5, unless an X or a V lies between them.
    pub negative_xv: bool,
    /// There are five grids, and the middle one shares a box with each of the others.
    pub samurai: bool,
    /// Other overlapping grids: the row and the column, from 0, of the top left cell of each.
    pub grids: Vec<(usize, usize)>,
    /// Jigsaw regions in place of boxes: a label for each cell, row by row, or [`NO_REGION`](Self::NO_REGION).
    pub regions: Option<Vec<char>>,
    /// Cages, lines, dots and other marks.
    pub constraints: Vec<Constraint>,
    /// The title and the like.
    pub about: About,
}

/// A rule that a [`Variant`] has or has not.
#[derive(Clone, Copy, Debug)]
pub struct Switch(fn(&Variant) -> bool, fn(&mut Variant));

macro_rules! switch {
    ($field:ident) => {
        Switch(|variant| variant.$field, |variant| variant.$field = true)
    };
}

impl Choice for Switch {
    const CHOICES: &[(&str, Self, &str)] = &[
        ("diagonal", switch!(diagonal), "Both long diagonals hold every digit"),
        ("falling-diagonal", switch!(falling_diagonal), "The diagonal from the top left holds every digit"),
        ("rising-diagonal", switch!(rising_diagonal), "The diagonal from the bottom left holds every digit"),
        ("windoku", switch!(windoku), "So do the windows, one cell in from the edge"),
        ("disjoint-groups", switch!(disjoint_groups), "So do the cells with the same place in their boxes"),
        ("anti-knight", switch!(anti_knight), "Cells a knight's move apart differ"),
        ("anti-king", switch!(anti_king), "Cells that touch at a corner differ"),
        ("non-consecutive", switch!(non_consecutive), "Neighbours without a dot are not consecutive"),
        ("negative-ratio", switch!(negative_ratio), "Of neighbours without a dot, neither is twice the other"),
        ("negative-xv", switch!(negative_xv), "Neighbours without an X or a V add up to neither 10 nor 5"),
        ("samurai", switch!(samurai), "Five grids, of which the middle one shares a box with each other"),
    ];
}

impl Switch {
    /// Whether the variant has this rule.
    pub fn is_on(self, variant: &Variant) -> bool {
        self.0(variant)
    }

    /// Gives the variant this rule.
    pub fn turn_on(self, variant: &mut Variant) {
        self.1(variant);
    }
}

impl Variant {
    /// The size of the largest file of rules. A 25x25 killer takes some 20 kB.
    pub const MAX_BYTES: u64 = 8 << 20;

    /// The label of a cell that is in no region.
    pub const NO_REGION: char = '.';

    /// The one size that this variant allows, if there is only one. For overlapping grids it is the side of the square
    /// that holds them all.
    pub fn fixed_size(&self) -> Option<usize> {
        if self.overlaps() {
            let furthest = self.corners().into_iter().map(|(top, left)| top.max(left)).max();
            return furthest.map(|start| start.saturating_add(self.grid_size()));
        }
        let of_regions = self.regions.as_ref().map(|labels| nearest_root(labels.len()));
        self.size.or(self.boxes.map(|shape| shape.height * shape.width)).or(of_regions)
    }

    pub(crate) fn overlaps(&self) -> bool {
        self.samurai || !self.grids.is_empty()
    }

    /// The size of each of the overlapping grids.
    pub(crate) fn grid_size(&self) -> usize {
        self.size.or(self.boxes.map(|shape| shape.height * shape.width)).unwrap_or(9)
    }

    /// The row and the column of the top left cell of each grid.
    pub(crate) fn corners(&self) -> Vec<(usize, usize)> {
        let mut corners = Vec::new();
        if self.samurai {
            let size = self.grid_size().min(super::MAX_SIZE);
            let shape = self.boxes.or(BoxShape::usual(size)).unwrap_or(BoxShape { height: size, width: size });
            let (down, right) = (size.saturating_sub(shape.height), size.saturating_sub(shape.width));
            corners.extend([(0, 0), (0, 2 * right), (down, right), (2 * down, 0), (2 * down, 2 * right)]);
        }
        // No more than one grid starts at each cell of the largest square, which bounds the work here.
        for &corner in &self.grids {
            if !corners.contains(&corner) && corners.len() <= super::MAX_SIZE * super::MAX_SIZE {
                corners.push(corner);
            }
        }
        corners.extend(corners.is_empty().then_some((0, 0)));
        corners
    }

    /// Reads a map of regions: one label for each cell, with any spaces, commas and line breaks between.
    pub fn parse_regions(text: &str) -> Vec<char> {
        text.chars().filter(|&label| !label.is_whitespace() && label != ',').collect()
    }

    /// The label that the region with this index gets when regions are made or read from a link.
    pub(crate) fn region_label(index: usize) -> char {
        char::from(b'A' + index as u8)
    }

    /// The rules of a puzzle that brings its `own`, with these on top. It is an error if they differ in size or regions.
    pub fn added_to(&self, own: &Self) -> Result<Self, Error> {
        fn either<T: Clone + PartialEq>(what: &str, given: &Option<T>, own: &Option<T>) -> Result<Option<T>, Error> {
            match (given, own) {
                (Some(a), Some(b)) if a != b => {
                    Err(Error::Rules(format!("the puzzle has its own {what}, and not those asked for")))
                }
                _ => Ok(own.clone().or_else(|| given.clone())),
            }
        }
        let mut both = own.clone();
        both.size = either("rows and columns", &self.size, &own.size)?;
        both.boxes = either("boxes", &self.boxes, &own.boxes)?;
        both.regions = either("regions", &self.regions, &own.regions)?;
        both.grids.extend(self.grids.iter().filter(|corner| !own.grids.contains(corner)));
        both.constraints.extend(self.constraints.iter().filter(|given| !own.constraints.contains(given)).cloned());
        Switch::CHOICES
            .iter()
            .filter(|(_, switch, _)| switch.is_on(self))
            .for_each(|(_, switch, _)| switch.turn_on(&mut both));
        Ok(both)
    }
}

/// The whole number nearest to the square root.
pub(super) fn nearest_root(number: usize) -> usize {
    (number + number.isqrt()).isqrt()
}

/// The row and the column, from 0, of a name such as `r1c2`. A place just outside the top or the left has -1.
pub(super) fn parse_place(name: &str) -> Option<(isize, isize)> {
    let (row, column) = name.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
    let index = |text: &str| text.parse::<u8>().ok().map(|number| isize::from(number) - 1);
    index(row).zip(index(column))
}

/// The cell at a row and a column, if a grid of this size has one there.
pub(super) fn cell_at((row, column): (isize, isize), size: usize) -> Option<usize> {
    let index = |at: isize| usize::try_from(at).ok().filter(|&at| at < size);
    index(row)?.checked_mul(size)?.checked_add(index(column)?)
}
