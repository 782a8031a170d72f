//! What a packing file says, before any geometry.

use std::collections::BTreeMap;
use std::fmt;

use excover::format::{Diagnostic, Text};
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use toml::de::DeTable;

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
    /// Makes the board a calendar, and leaves the cells of this month and day open. It parses as a
    /// [`Date`](super::Date).
    pub date: Option<String>,
    /// Whether flat pieces may be turned over, as by default.
    pub flips: Option<bool>,
    /// Named sets of pieces. It is `set` in a file.
    #[serde(rename = "set", deserialize_with = "sets", skip_serializing_if = "Vec::is_empty")]
    pub sets: Vec<Set>,
    /// A picture of the board with a letter on each cell of a piece that is already in place.
    pub fixed: Option<String>,
    /// Pieces by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub pieces: BTreeMap<String, Piece>,
}

/// The shape of the cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Grid {
    /// Squares, or cubes on a board of several layers.
    Square,
    /// Hexagons.
    Hexagonal,
    /// Triangles.
    Triangular,
}

impl TryFrom<String> for Grid {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match &*name.trim().to_lowercase() {
            "square" | "squares" | "cubic" | "cube" | "cubes" => Ok(Self::Square),
            "hexagonal" | "hex" | "hexagon" | "hexagons" => Ok(Self::Hexagonal),
            "triangular" | "triangle" | "triangles" => Ok(Self::Triangular),
            _ => Err(format!("unknown grid `{name}`: it is square, cubic, hexagonal or triangular")),
        }
    }
}

/// How many copies of a piece a solution has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    /// The fewest copies.
    pub min: u32,
    /// The most copies, if there is a limit.
    pub max: Option<u32>,
}

impl Count {
    /// Exactly this many copies.
    pub const fn exactly(copies: u32) -> Self {
        Self { min: copies, max: Some(copies) }
    }
}

impl Default for Count {
    fn default() -> Self {
        Self::exactly(1)
    }
}

#[derive(Deserialize, Serialize)]
#[serde(untagged, expecting = "a count is a number, a range such as [0, 2] or [1, \"any\"], or \"any\"")]
enum WrittenCount {
    Number(u32),
    Word(String),
    Range(u32, u32),
    From(u32, String),
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let unlimited = |min, word: String| match word.trim().eq_ignore_ascii_case("any") {
            true => Ok(Self { min, max: None }),
            false => Err(de::Error::custom(format!(
                "the only word for a count is \"any\", not \"{word}\"; a range is written as [0, 2]"
            ))),
        };
        match WrittenCount::deserialize(deserializer)? {
            WrittenCount::Number(copies) => Ok(Self::exactly(copies)),
            WrittenCount::Range(min, max) => Ok(Self { min, max: Some(max) }),
            WrittenCount::Word(word) => unlimited(0, word),
            WrittenCount::From(min, word) => unlimited(min, word),
        }
    }
}

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let written = match (self.min, self.max) {
            (0, None) => WrittenCount::Word("any".into()),
            (min, None) => WrittenCount::From(min, "any".into()),
            (min, Some(max)) if min == max => WrittenCount::Number(min),
            (min, Some(max)) => WrittenCount::Range(min, max),
        };
        written.serialize(serializer)
    }
}

/// A piece, and how many there are of it. A file may give just the picture.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Piece {
    /// The picture of the piece.
    pub shape: String,
    /// How many copies there are.
    pub count: Count,
}

impl From<&str> for Piece {
    fn from(shape: &str) -> Self {
        Self { shape: shape.into(), count: Count::default() }
    }
}

impl<'de> Deserialize<'de> for Piece {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Table {
            shape: String,
            #[serde(default)]
            count: Count,
        }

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
                let Table { shape, count } = Table::deserialize(de::value::MapAccessDeserializer::new(map))?;
                Ok(Piece { shape, count })
            }
        }

        deserializer.deserialize_any(PictureOrTable)
    }
}

/// All pieces of one size, such as `pentominoes` or `one-sided hexiamonds`. A file may give just the name.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Set {
    /// The name of the set.
    pub name: String,
    /// The copies of each piece.
    #[serde(default)]
    pub count: Count,
}

impl From<&str> for Set {
    fn from(name: &str) -> Self {
        Self { name: name.into(), count: Count::default() }
    }
}

fn sets<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Set>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a set is a name, a table with `name` and `count`, or a list of those")]
    enum Written {
        Name(String),
        List(Vec<Written>),
        Table(Set),
    }

    fn flatten(written: Written) -> Vec<Set> {
        match written {
            Written::Name(name) => vec![name.as_str().into()],
            Written::Table(set) => vec![set],
            Written::List(list) => list.into_iter().flat_map(flatten).collect(),
        }
    }

    Written::deserialize(deserializer).map(flatten)
}

/// Why a [`Spec`] is no puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpecError {
    /// The keys that lead to the value at fault, as `pieces`, `L`, `shape`. There are none if the fault is that
    /// something is missing.
    pub keys: Vec<String>,
    /// The byte at fault, if that value is a picture.
    pub offset: Option<usize>,
    /// What is wrong.
    pub message: String,
}

impl SpecError {
    pub(super) fn new(keys: &[&str], message: impl fmt::Display) -> Self {
        Self { keys: keys.iter().map(|&key| key.into()).collect(), offset: None, message: message.to_string() }
    }

    /// An error at a byte of a picture.
    pub(super) fn in_picture(keys: &[&str], offset: usize, message: String) -> Self {
        Self { offset: Some(offset), ..Self::new(keys, message) }
    }

    /// The same error at its place in the file that the spec was read from.
    pub fn locate(&self, toml: &str) -> Diagnostic {
        let toml = with_line_feeds(toml);
        let (mut span, mut picture) = (0..0, None);
        if let Ok(root) = DeTable::parse(&toml) {
            let mut table = Some(root.get_ref());
            for key in &self.keys {
                let Some(value) = table.and_then(|table| table.get(key.as_str())) else { break };
                span = value.span();
                picture = value.get_ref().as_str();
                table = value.get_ref().as_table();
            }
            // A string with escapes is not in the file as it is, and is marked as a whole.
            if let Some((offset, start)) =
                self.offset.zip(picture.and_then(|picture| toml[span.clone()].rfind(picture)))
            {
                let start = span.start + start + offset;
                span = start..start + toml.get(start..).and_then(|rest| rest.chars().next()).map_or(0, char::len_utf8);
            }
        }
        Text::new(&toml).at_range(span, &self.message)
    }
}

impl fmt::Display for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = if self.keys.is_empty() { String::new() } else { format!("in `{}`: ", self.keys.join(".")) };
        f.write_str(&excover::internal::printable(&(place + &self.message)))
    }
}

impl std::error::Error for SpecError {}

fn with_line_feeds(toml: &str) -> String {
    toml.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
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
