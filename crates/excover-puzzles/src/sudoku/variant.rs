//! Which kind of Sudoku is meant, as flags or a TOML file say it.

use std::fmt;
use std::str::FromStr;

use excover::Choice;
use serde::Deserialize;

use super::{Entry, Error, Reader};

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

/// A killer cage: cells whose digits differ and add up to `sum`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cage {
    /// The sum of the digits.
    pub sum: usize,
    /// The cells.
    pub cells: Vec<usize>,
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
    /// The size, if only one is meant.
    pub size: Option<usize>,
    /// The boxes, if not [the usual ones](BoxShape::usual).
    pub boxes: Option<BoxShape>,
    /// Both long diagonals hold every digit.
    pub diagonal: bool,
    /// The windows hold every digit too. They are boxes set one cell in from the edge and one cell apart.
    pub windoku: bool,
    /// Cells a knight's move apart differ.
    pub anti_knight: bool,
    /// Cells that touch, even at a corner, differ.
    pub anti_king: bool,
    /// Jigsaw regions in place of boxes: a label for each cell, row by row.
    pub regions: Option<Vec<char>>,
    /// Killer cages.
    pub cages: Vec<Cage>,
}

/// A rule that a [`Variant`] has or has not.
#[derive(Clone, Copy, Debug)]
pub struct Switch(fn(&mut Variant) -> &mut bool);

impl Choice for Switch {
    const CHOICES: &[(&str, Self, &str)] = &[
        ("diagonal", Self(|variant| &mut variant.diagonal), "Both long diagonals hold every digit"),
        ("windoku", Self(|variant| &mut variant.windoku), "So do the windows, one cell in from the edge"),
        ("anti-knight", Self(|variant| &mut variant.anti_knight), "Cells a knight's move apart differ"),
        ("anti-king", Self(|variant| &mut variant.anti_king), "Cells that touch at a corner differ"),
    ];
}

impl Switch {
    /// Whether the variant has this rule, to be read or changed.
    pub fn of(self, variant: &mut Variant) -> &mut bool {
        self.0(variant)
    }
}

/// The keys of a TOML file of rules.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct File {
    version: Option<u32>,
    size: Option<usize>,
    #[serde(rename = "box")]
    boxes: Option<String>,
    diagonal: bool,
    windoku: bool,
    #[serde(alias = "anti_knight")]
    anti_knight: bool,
    #[serde(alias = "anti_king")]
    anti_king: bool,
    regions: Option<String>,
    #[serde(alias = "cage")]
    cages: Vec<CageEntry>,
    #[serde(alias = "puzzle")]
    givens: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CageEntry {
    sum: usize,
    cells: CellNames,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "cells such as \"r1c1 r1c2\"")]
enum CellNames {
    Text(String),
    List(Vec<String>),
}

impl Variant {
    /// The size of the largest file of rules. A 25x25 killer takes some 20 kB.
    pub const MAX_BYTES: u64 = 8 << 20;

    /// The one size that this variant allows, if there is only one.
    pub fn fixed_size(&self) -> Option<usize> {
        let of_regions = self.regions.as_ref().map(|labels| nearest_root(labels.len()));
        self.size.or(self.boxes.map(|shape| shape.height * shape.width)).or(of_regions)
    }

    /// Reads a map of regions: one label for each cell, with any spaces, commas and line breaks between.
    pub fn parse_regions(text: &str) -> Vec<char> {
        text.chars().filter(|&label| !label.is_whitespace() && label != ',').collect()
    }

    /// Reads a variant from TOML, with the puzzle under `givens` if there is one.
    pub fn from_toml(text: &str) -> Result<(Self, Option<Entry>), Error> {
        if text.trim().is_empty() {
            return Err(Error::Rules("the file is empty".into()));
        }
        if text.len() as u64 > Self::MAX_BYTES {
            return Err(Error::Rules(format!("a file of rules has at most {} MB", Self::MAX_BYTES >> 20)));
        }
        let file: File = toml::from_str(text).map_err(|error| {
            let line = error.span().map_or(0, |span| text.bytes().take(span.start).filter(|&b| b == b'\n').count());
            Error::Rules(format!("line {}: {}", line + 1, error.message()))
        })?;
        if let Some(version) = file.version.filter(|&version| version != 1) {
            return Err(Error::Rules(format!("the file has version {version}, and only version 1 is known")));
        }
        let mut variant = Self {
            size: file.size,
            boxes: file.boxes.as_deref().map(str::parse).transpose()?,
            diagonal: file.diagonal,
            windoku: file.windoku,
            anti_knight: file.anti_knight,
            anti_king: file.anti_king,
            regions: file.regions.as_deref().map(Self::parse_regions),
            cages: Vec::new(),
        };
        let givens = file.givens.map(|text| Reader::new(text.as_bytes()).with_size(variant.fixed_size()).only());
        let givens = givens.transpose().map_err(|error| Error::Rules(format!("in `givens`, {error}")))?;
        variant.size = variant.fixed_size().or(givens.as_ref().map(|entry| entry.grid.size()));
        for (index, cage) in file.cages.into_iter().enumerate() {
            let size = *variant.size.get_or_insert(9);
            let names = match cage.cells {
                CellNames::Text(text) => text,
                CellNames::List(list) => list.join(" "),
            };
            let cells = names.split([' ', ',', '\t', '\n']).filter(|name| !name.is_empty()).map(|name| {
                parse_cell(name, size).ok_or_else(|| {
                    Error::Rules(format!("cage {}: `{name}` is no cell from r1c1 to r{size}c{size}", index + 1))
                })
            });
            variant.cages.push(Cage { sum: cage.sum, cells: cells.collect::<Result<_, _>>()? });
        }
        if let Some(size) = variant.size {
            variant.rules(size)?;
        }
        Ok((variant, givens))
    }
}

/// The whole number nearest to the square root.
pub(super) fn nearest_root(number: usize) -> usize {
    (number + number.isqrt()).isqrt()
}

fn parse_cell(name: &str, size: usize) -> Option<usize> {
    let (row, column) = name.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
    let index = |text: &str| text.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < size);
    index(row)?.checked_mul(size)?.checked_add(index(column)?)
}
