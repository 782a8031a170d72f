//! The values of a packing file's keys, in the forms in which people write them.

use std::fmt;

use excover::{Bounds, Choice, Cost, Objective};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::SpecError;

/// The shape of the cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case", try_from = "String")]
pub enum Grid {
    /// Squares, or cubes on a board of several layers.
    Square,
    /// Hexagons.
    Hexagonal,
    /// Triangles.
    Triangular,
    /// Layers of triangular prisms.
    Prisms,
    /// Spheres, packed as closely as in a pyramid.
    Spheres,
    /// Cubes that are cut into 24 tetrahedra each, of which rhombic dodecahedra are made.
    Rhombic,
    /// Regular tetrahedra, and octahedra that are cut into eighths.
    TetraOcta,
}

impl TryFrom<String> for Grid {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match &*name.trim().to_lowercase() {
            "square" | "squares" | "cubic" | "cube" | "cubes" => Ok(Self::Square),
            "hexagonal" | "hex" | "hexagon" | "hexagons" => Ok(Self::Hexagonal),
            "triangular" | "triangle" | "triangles" => Ok(Self::Triangular),
            "prisms" | "prism" => Ok(Self::Prisms),
            "spheres" | "sphere" => Ok(Self::Spheres),
            "rhombic" => Ok(Self::Rhombic),
            "tetra-octa" => Ok(Self::TetraOcta),
            _ => Err(format!(
                "unknown grid `{name}`: it is square, cubic, hexagonal, triangular, prisms, spheres, rhombic or tetra-octa"
            )),
        }
    }
}

/// A direction of a board of squares or cubes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Axis {
    /// From the first layer to the last.
    Layers,
    /// From the first row to the last.
    Rows,
    /// From the first column to the last.
    Columns,
}

impl TryFrom<String> for Axis {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match name.trim().to_lowercase().trim_end_matches('s') {
            "layer" => Ok(Self::Layers),
            "row" => Ok(Self::Rows),
            "column" => Ok(Self::Columns),
            _ => Err(format!("a board wraps round its \"columns\", \"rows\" or \"layers\", not \"{name}\"")),
        }
    }
}

/// What makes one packing better than another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case", try_from = "String")]
pub enum Aim {
    /// The most cells covered.
    #[default]
    MostCells,
    /// The most pieces.
    MostPieces,
    /// The fewest pieces.
    FewestPieces,
    /// The least sum of the pieces' costs.
    LeastCost,
}

impl Aim {
    /// The objective for the costs of the puzzle's problem.
    pub fn objective(self) -> Objective {
        match self {
            Self::MostCells | Self::MostPieces => Objective::GreatestCost,
            Self::FewestPieces | Self::LeastCost => Objective::LeastCost,
        }
    }
}

impl Choice for Aim {
    const CHOICES: &[(&str, Self, &str)] = &[
        ("most-cells", Self::MostCells, "cover the most cells"),
        ("most-pieces", Self::MostPieces, "use the most pieces"),
        ("fewest-pieces", Self::FewestPieces, "use the fewest pieces"),
        ("least-cost", Self::LeastCost, "use the pieces whose costs add up to the least"),
    ];
}

impl TryFrom<String> for Aim {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        Self::from_word("the goal", &word.trim().replace([' ', '_'], "-"))
    }
}

/// How many copies of a piece a solution has, or how many holes.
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

    /// The bounds of an item, for the count that `keys` lead to.
    pub(super) fn bounds(self, keys: &[&str]) -> Result<Bounds, SpecError> {
        let bounds = Bounds::new(self.min, self.max.unwrap_or(Bounds::UNLIMITED));
        if bounds.min > bounds.max {
            return Err(SpecError::new(
                keys,
                format_args!("a range goes up, and {} is more than {}", bounds.min, bounds.max),
            ));
        }
        Ok(bounds)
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

/// A string, or the text of a number or a date that was written without quotes.
struct Word(String);

impl<'de> Deserialize<'de> for Word {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Words(mut words) = deserializer.deserialize_any(WordsVisitor { takes_list: false })?;
        Ok(Self(words.remove(0)))
    }
}

/// A list of words, or one alone.
struct Words(Vec<String>);

struct WordsVisitor {
    takes_list: bool,
}

impl<'de> Visitor<'de> for WordsVisitor {
    type Value = Words;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.takes_list { "a string, or a list of strings" } else { "a string or a number" })
    }

    fn visit_str<E>(self, text: &str) -> Result<Words, E> {
        Ok(Words(vec![text.into()]))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Words, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Words, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Words, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<Words, M::Error> {
        let date = toml::value::Datetime::deserialize(de::value::MapAccessDeserializer::new(map));
        date.map(|date| Words(vec![date.to_string()])).map_err(|_| de::Error::invalid_type(de::Unexpected::Map, &self))
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut list: S) -> Result<Words, S::Error> {
        if !self.takes_list {
            return Err(de::Error::invalid_type(de::Unexpected::Seq, &self));
        }
        let mut words = Vec::new();
        while let Some(Word(word)) = list.next_element()? {
            words.push(word);
        }
        Ok(Words(words))
    }
}

pub(super) fn word<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<Word>::deserialize(deserializer)?.map(|word| word.0))
}

pub(super) fn words<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(deserializer.deserialize_any(WordsVisitor { takes_list: true })?.0)
}

pub(super) fn axes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Axis>, D::Error> {
    words(deserializer)?.into_iter().map(|word| word.try_into().map_err(de::Error::custom)).collect()
}

/// A cost is read from a number or a string. It is written as a string unless it is whole, so that it keeps every digit.
pub(super) mod cost {
    use super::*;

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Cost>, D::Error> {
        word(deserializer)?.map(|text| text.trim().parse().map_err(de::Error::custom)).transpose()
    }

    pub fn serialize<S: Serializer>(cost: &Option<Cost>, serializer: S) -> Result<S::Ok, S::Error> {
        match cost.map(|cost| cost.to_string()) {
            None => serializer.serialize_none(),
            Some(text) => match text.parse::<i32>() {
                Ok(whole) => serializer.serialize_i32(whole),
                Err(_) => serializer.serialize_str(&text),
            },
        }
    }
}
