//! Reading a problem from JSON. Values are kept as raw text until they are needed, so that each error has its place
//! and costs keep all their digits.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::names::ProblemReader;
use super::text::{Text, to_name};
use super::{Diagnostic, Parsed, ReadOptions};
use crate::{Bounds, Cost, Penalty};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `primary` and `options`")]
struct ProblemObject<'a> {
    #[serde(borrow)]
    primary: Vec<&'a RawValue>,
    #[serde(default, borrow)]
    secondary: Vec<&'a RawValue>,
    #[serde(borrow)]
    options: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PrimaryItem<'a> {
    #[serde(borrow)]
    name: &'a RawValue,
    #[serde(borrow)]
    min: Option<&'a RawValue>,
    /// Absent, a number, or null for no limit.
    #[serde(default, borrow, deserialize_with = "present")]
    max: Option<Option<&'a RawValue>>,
    #[serde(borrow)]
    under: Option<&'a RawValue>,
    #[serde(borrow)]
    over: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a list of items, or an object with `items`")]
struct OptionObject<'a> {
    #[serde(borrow)]
    name: Option<&'a RawValue>,
    #[serde(default, borrow)]
    items: Vec<&'a RawValue>,
    #[serde(default, borrow, deserialize_with = "pairs")]
    colors: Vec<(&'a RawValue, &'a RawValue)>,
    #[serde(default, borrow, deserialize_with = "pairs")]
    amounts: Vec<(&'a RawValue, &'a RawValue)>,
    #[serde(default, borrow, deserialize_with = "present")]
    repeats: Option<&'a RawValue>,
    /// Absent, or as it is written, `null` included.
    #[serde(default, borrow, deserialize_with = "present")]
    cost: Option<&'a RawValue>,
}

fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(value: D) -> Result<Option<T>, D::Error> {
    T::deserialize(value).map(Some)
}

/// An object's members in order, repeats included.
fn pairs<'de, D: Deserializer<'de>>(value: D) -> Result<Vec<(&'de RawValue, &'de RawValue)>, D::Error> {
    struct Pairs;
    impl<'de> Visitor<'de> for Pairs {
        type Value = Vec<(&'de RawValue, &'de RawValue)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object that maps items to colours or amounts")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
    value.deserialize_map(Pairs)
}

pub(super) fn read(text: Text<'_>, options: ReadOptions) -> Result<Parsed, Diagnostic> {
    text.to_str()?;
    if text.bytes.trim_ascii_start().first() != Some(&b'{') {
        return Err(text.at_start("a problem in JSON is an object with `primary` and `options`"));
    }
    let file: ProblemObject<'_> = parse(text, text.bytes)?;
    let mut reader = ProblemReader::new(text, options);
    for raw in file.primary {
        let item = match bytes(raw) {
            object @ [b'{', ..] => parse(text, object)?,
            _ => PrimaryItem { name: raw, min: None, max: None, under: None, over: None },
        };
        let min = item.min.map_or(Ok(1), |min| whole_number(text, "the bound", min))?;
        let max = match item.max {
            Some(Some(max)) => whole_number(text, "the bound", max)?,
            Some(None) => Bounds::UNLIMITED,
            None => min.max(1),
        };
        let price = |raw: Option<&RawValue>| raw.map(|price| cost(text, price.get())).transpose();
        let penalty = Penalty { under: price(item.under)?, over: price(item.over)? };
        reader.declare_soft(&name(text, bytes(item.name))?, bytes(raw), Bounds::new(min, max), penalty)?;
    }
    for raw in file.secondary {
        reader.declare(&name(text, bytes(raw))?, bytes(raw), None)?;
    }
    for raw in file.options {
        read_option(text, bytes(raw), &mut reader)?;
    }
    Ok(reader.finish())
}

/// A whole number, which a program that has only floats writes as `2.0`.
fn whole_number(text: Text<'_>, what: &str, raw: &RawValue) -> Result<u32, Diagnostic> {
    match raw.get().parse::<f64>() {
        Ok(value) if f64::from(value as u32) == value => Ok(value as u32),
        _ => Err(text.at(bytes(raw), format!("{what} {raw} is not a whole number from 0 to {}", u32::MAX))),
    }
}

fn read_option<'a>(text: Text<'a>, place: &'a [u8], reader: &mut ProblemReader<'a>) -> Result<(), Diagnostic> {
    if let Some(items) = plain_list(place) {
        for item in items {
            reader.add_use(&name(text, item)?, item, None)?;
        }
        return reader.end_option(place, Some(Cost::ZERO)).map(drop);
    }
    let option = match place {
        [b'[', ..] => OptionObject { items: parse(text, place)?, ..OptionObject::default() },
        _ => parse(text, place)?,
    };
    for item in option.items.into_iter().map(bytes) {
        reader.add_use(&name(text, item)?, item, None)?;
    }
    for (item, amount) in option.amounts {
        reader.add_amount(&name(text, bytes(item))?, bytes(item), whole_number(text, "the amount", amount)?)?;
    }
    if let Some(raw) = option.repeats {
        let help = "`repeats` is how often the option may be taken, or \"*\" for as often as its items allow";
        let times = match raw.get() {
            "\"*\"" => Bounds::UNLIMITED,
            _ => whole_number(text, "the number", raw).map_err(|error| error.with_help(help))?.min(u32::MAX - 1),
        };
        reader.set_repeats(times, bytes(raw))?;
    }
    for (item, color) in option.colors {
        reader.add_use(&name(text, bytes(item))?, bytes(item), Some(&name(text, bytes(color))?))?;
    }
    let cost = match option.cost.map(RawValue::get) {
        None => Some(Cost::ZERO),
        Some(empty @ ("null" | "\"\"")) => reader.empty_cost(|| text.at(empty, "this cost is empty")),
        Some(number) => Some(cost(text, number)?),
    };
    let id = reader.end_option(place, cost)?;
    if let Some(raw) = option.name {
        reader.builder.set_name(id, to_name(&name(text, bytes(raw))?));
    }
    Ok(())
}

/// A number, or one in a string.
fn cost(text: Text<'_>, number: &str) -> Result<Cost, Diagnostic> {
    number.trim_matches('"').parse().map_err(|error| text.at(number, error))
}

fn bytes(raw: &RawValue) -> &[u8] {
    raw.get().as_bytes()
}

/// The values in valid JSON, if that is a list with no escapes and no lists or objects inside. Most options are such
/// lists, and need not be parsed a second time.
fn plain_list(json: &[u8]) -> Option<impl Iterator<Item = &[u8]>> {
    let [b'[', inner @ .., b']'] = json else { return None };
    if inner.iter().any(|byte| matches!(byte, b'\\' | b'[' | b'{')) {
        return None;
    }
    let (mut rest, is_gap) = (inner, |&byte: &u8| byte == b',' || byte <= b' ');
    Some(std::iter::from_fn(move || {
        rest = &rest[rest.iter().position(|byte| !is_gap(byte))?..];
        let length = match rest {
            [b'"', string @ ..] => string.iter().position(|&byte| byte == b'"')? + 2,
            _ => rest.iter().position(is_gap).unwrap_or(rest.len()),
        };
        rest.split_off(..length)
    }))
}

/// A string, or a number as it is written.
fn name<'a>(text: Text<'a>, value: &'a [u8]) -> Result<Cow<'a, [u8]>, Diagnostic> {
    match value {
        [b'"', inner @ .., _] if !inner.contains(&b'\\') => Ok(inner.into()),
        [b'"', ..] => Ok(parse::<String>(text, value)?.into_bytes().into()),
        [b'-' | b'0'..=b'9', ..] => Ok(value.into()),
        other => Err(text.at(other, "a name is a string or a number")),
    }
}

/// Parses `piece`, a slice of `text`.
pub(super) fn parse<'a, T: Deserialize<'a>>(text: Text<'a>, piece: &'a [u8]) -> Result<T, Diagnostic> {
    serde_json::from_slice(piece).map_err(|error| {
        let lines_before = piece.split_inclusive(|&byte| byte == b'\n').take(error.line().saturating_sub(1));
        let offset = lines_before.map(<[u8]>::len).sum::<usize>() + error.column().saturating_sub(1);
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(what, _)| what);
        let offset = offset.min(piece.len());
        text.at(&piece[offset..offset], message)
    })
}
