//! What a packing file says, before any geometry.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Not;

use excover::Cost;
use excover::format::{Diagnostic, Text};
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::spec_error::with_line_feeds;
use super::values::{self, Aim, Axis, Count, Grid};

/// The version of the file format.
pub(super) const VERSION: u32 = 1;
/// The size of the largest packing file.
pub const MAX_BYTES: u64 = 8 << 20;

/// A packing puzzle as it is written down. The fields are the keys of the TOML file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, default)]
pub struct Spec {
    /// The version of the format. Files without one are version 1.
    pub version: Option<u32>,
    /// The shape of the cells. By default it is that of the first set, or else squares.
    pub grid: Option<Grid>,
    /// A full board: rows and columns, with layers before them for a solid. It is `box` in a file.
    #[serde(rename = "box")]
    pub size: Option<Vec<usize>>,
    /// A picture of the board, in place of a box.
    pub board: Option<String>,
    /// How many of the `?` cells stay empty. On a board without any, how many of all its cells do.
    pub holes: Option<Count>,
    /// The directions in which the last cells of the board touch the first.
    #[serde(deserialize_with = "values::axes", skip_serializing_if = "Vec::is_empty")]
    pub wrap: Vec<Axis>,
    /// A picture of the board with a letter on each cell that has a colour.
    #[serde(alias = "colours")]
    pub colors: Option<String>,
    /// A word for each cell of the board, row by row. Among squares they also serve as the board, if none is given.
    pub labels: Option<String>,
    /// Labels whose cells stay open.
    #[serde(deserialize_with = "values::words", skip_serializing_if = "Vec::is_empty")]
    pub open: Vec<String>,
    /// Leaves the cells of this month, day and weekday open. It parses as a [`Date`](super::Date). A board without
    /// labels is taken to have those of the calendar preset.
    #[serde(deserialize_with = "values::word")]
    pub date: Option<String>,
    /// The labels of the twelve months, if they are not in English.
    #[serde(deserialize_with = "values::words", skip_serializing_if = "Vec::is_empty")]
    pub months: Vec<String>,
    /// The labels of the seven weekdays from Monday on, if they are not in English.
    #[serde(deserialize_with = "values::words", skip_serializing_if = "Vec::is_empty")]
    pub weekdays: Vec<String>,
    /// Whether pieces may be rotated, as by default.
    pub rotations: Option<bool>,
    /// Whether flat pieces may be turned over. By default they may if they may be rotated.
    pub flips: Option<bool>,
    /// Whether pieces of one shape are told apart if their names differ.
    #[serde(skip_serializing_if = "Not::not")]
    pub tell_apart: bool,
    /// Whether a solution and its mirror image are in different classes.
    #[serde(skip_serializing_if = "Not::not")]
    pub rotations_only: bool,
    /// Whether a solution and its mirror image are in one class whenever both can be built, as in BurrTools. By default
    /// that also takes a mirror image of every piece that they leave unused.
    #[serde(skip_serializing_if = "Not::not")]
    pub partial_mirrors: bool,
    /// What an optimisation looks for. With a goal, the options of the puzzle's problem have costs.
    pub goal: Option<Aim>,
    /// Named sets of pieces. It is `set` in a file.
    #[serde(rename = "set", deserialize_with = "sets", skip_serializing_if = "Vec::is_empty")]
    pub sets: Vec<Set>,
    /// A picture of the board with a letter on each cell of a piece that is already in place.
    pub fixed: Option<String>,
    /// For a colour of the pieces, the letters of the board's colours that it may lie on. By default that is its own.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub matches: BTreeMap<String, String>,
    /// Pieces by name.
    #[serde(deserialize_with = "pieces", skip_serializing_if = "BTreeMap::is_empty")]
    pub pieces: BTreeMap<String, Piece>,
}

/// A piece, and how many there are of it. A file may give just the picture.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    /// The picture of the piece.
    pub shape: String,
    /// How many copies there are.
    #[serde(default)]
    pub count: Count,
    /// A picture of the piece with a letter on each cell that has a colour.
    #[serde(alias = "colours")]
    pub colors: Option<String>,
    /// Whether the piece may be rotated, in place of what the puzzle says.
    pub rotations: Option<bool>,
    /// Whether the piece may be turned over, in place of what the puzzle says.
    pub flips: Option<bool>,
    /// The cost of each copy.
    #[serde(default, with = "values::cost")]
    pub cost: Option<Cost>,
}

impl From<&str> for Piece {
    fn from(shape: &str) -> Self {
        Self { shape: shape.into(), ..Self::default() }
    }
}

fn pieces<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<String, Piece>, D::Error> {
    struct Written(Piece);
    struct PictureOrTable;

    impl<'de> Visitor<'de> for PictureOrTable {
        type Value = Piece;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a picture, or a table with `shape` and `count` (other keys go above [pieces])")
        }

        fn visit_str<E>(self, shape: &str) -> Result<Piece, E> {
            Ok(shape.into())
        }

        fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<Piece, M::Error> {
            Piece::deserialize(MapAccessDeserializer::new(map))
        }
    }

    impl<'de> Deserialize<'de> for Written {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_any(PictureOrTable).map(Self)
        }
    }

    let mut pieces = BTreeMap::new();
    pieces.extend(
        BTreeMap::<String, Written>::deserialize(deserializer)?.into_iter().map(|(name, piece)| (name, piece.0)),
    );
    Ok(pieces)
}

/// All pieces of one size, such as `pentominoes` or `one-sided hexiamonds`. A file may give just the name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Set {
    /// The name of the set.
    pub name: String,
    /// The copies of each piece.
    #[serde(default)]
    pub count: Count,
    /// Whether the pieces may be rotated, in place of what the puzzle says.
    pub rotations: Option<bool>,
    /// Whether the pieces may be turned over, in place of what the puzzle says.
    pub flips: Option<bool>,
    /// The cost of each copy of each piece.
    #[serde(default, with = "values::cost")]
    pub cost: Option<Cost>,
}

impl From<&str> for Set {
    fn from(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

fn sets<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Set>, D::Error> {
    #[derive(Deserialize)]
    struct Written(#[serde(deserialize_with = "sets")] Vec<Set>);
    struct NameTableOrList;

    impl<'de> Visitor<'de> for NameTableOrList {
        type Value = Vec<Set>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a set: a name, a table with `name` and `count`, or a list of those")
        }

        fn visit_str<E>(self, name: &str) -> Result<Vec<Set>, E> {
            Ok(vec![name.into()])
        }

        fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<Vec<Set>, M::Error> {
            Ok(vec![Set::deserialize(MapAccessDeserializer::new(map))?])
        }

        fn visit_seq<S: SeqAccess<'de>>(self, mut list: S) -> Result<Vec<Set>, S::Error> {
            let mut sets = Vec::new();
            while let Some(Written(more)) = list.next_element()? {
                sets.extend(more);
            }
            Ok(sets)
        }
    }

    deserializer.deserialize_any(NameTableOrList)
}

impl Spec {
    /// Reads a packing file. [`Packing::new`](super::Packing::new) checks its pictures.
    pub fn read(toml: &str) -> Result<Self, Diagnostic> {
        if toml.len() as u64 > MAX_BYTES {
            return Err(Text::new("").at_start(format_args!("a packing file has at most {} MB", MAX_BYTES >> 20)));
        }
        let toml = with_line_feeds(toml);
        toml::from_str(&toml)
            .map_err(|error| Text::new(&toml).at_range(error.span().unwrap_or_default(), error.message().trim()))
    }

    /// The file that reads back as this spec, with the format's version.
    pub fn to_toml(&self) -> String {
        let spec = Self { version: self.version.or(Some(VERSION)), ..self.clone() };
        toml::to_string(&spec).expect("every field is a TOML value")
    }
}
