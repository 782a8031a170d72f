//! A rule of a list as it is typed, such as `Person=0:5` or `Day=2,under=10`.

use std::fmt;
use std::str::FromStr;

use crate::format::table::is_one_of;
use crate::{Cost, Penalty};

/// Bounds and their prices, each of which may be left unsaid. The bounds of a sum may have decimals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Limits {
    pub min: Option<Cost>,
    /// `Some(None)` says that there is no limit.
    pub max: Option<Option<Cost>>,
    pub penalty: Penalty,
}

impl Limits {
    /// These limits, with what they leave unsaid taken from `usual`.
    pub fn or(self, usual: Self) -> Self {
        let (own, other) = (self.penalty, usual.penalty);
        let penalty = Penalty { under: own.under.or(other.under), over: own.over.or(other.over) };
        Self { min: self.min.or(usual.min), max: self.max.or(usual.max), penalty }
    }

    /// The most decimals of a bound.
    pub fn decimals(self) -> u32 {
        self.min.into_iter().chain(self.max.flatten()).map(Cost::decimals).max().unwrap_or(0)
    }
}

/// A rule that makes an item of each value in a column of a list, and says how many of the chosen rows have that value.
///
/// | Text | Meaning |
/// |---|---|
/// | `Day=2`, `Day` | Exactly two rows for each day; exactly one |
/// | `Person=1:5`, `Person=:5`, `Person=1:` | One to five; at most five; at least one |
/// | `Person+Day=0:1` | At most one row for each pair of a person and a day |
/// | `Person=0:37.5,sum=Hours` | The rows of each person have at most 37.5 in the column `Hours` |
/// | `Day=2,under=10,over=3` | Each row too few costs 10, and each row too many costs 3 |
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Each {
    /// A heading, or several with `+` between them. It is empty if the rule is about all rows together.
    pub(super) columns: String,
    pub(super) sum: Option<String>,
    pub(super) limits: Limits,
}

impl Each {
    /// A rule about all chosen rows together, from what follows the first `=` of other rules: `0:500,sum=Price`.
    pub fn total(text: &str) -> Result<Self, String> {
        Self::new("", text)
    }

    /// As [`new`](Self::new), for the sum of the column with the heading `sum`.
    pub fn with_sum(columns: &str, sum: &str, text: &str) -> Result<Self, String> {
        Self::parse(columns, Some(sum.into()), text)
    }

    /// A rule from its two parts: a heading or several with `+` between them, and what follows the `=`.
    pub fn new(columns: &str, text: &str) -> Result<Self, String> {
        Self::parse(columns, None, text)
    }

    fn parse(columns: &str, mut sum: Option<String>, text: &str) -> Result<Self, String> {
        let mut parts = text.split(',').map(str::trim);
        let (min, max) = bounds(parts.next().unwrap_or_default())?;
        let mut penalty = Penalty::default();
        for part in parts {
            let price = |text: &str| number(text).ok_or_else(|| format!("`{part}`: a price is a number from 0 up"));
            let is_repeated = match part.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
                Some(("sum", column)) => sum.replace(column.to_string()).is_some(),
                Some(("under", text)) => penalty.under.replace(price(text)?).is_some(),
                Some(("over", text)) => penalty.over.replace(price(text)?).is_some(),
                _ => {
                    let known = "`sum=COLUMN`, `under=PRICE` or `over=PRICE`";
                    return Err(format!("a comma is followed by {known}, not by `{part}`; decimals follow a point"));
                }
            };
            if is_repeated {
                return Err(format!("`{part}` repeats what is already said"));
            }
        }
        if sum.is_none() && min.decimals().max(max.map_or(0, Cost::decimals)) > 0 {
            return Err("a number of rows is whole; to add up a column, write `,sum=COLUMN` after the bounds".into());
        }
        Ok(Self { columns: columns.into(), sum, limits: Limits { min: Some(min), max: Some(max), penalty } })
    }
}

fn number(text: &str) -> Option<Cost> {
    text.parse().ok().filter(|number| *number >= Cost::ZERO)
}

fn bounds(text: &str) -> Result<(Cost, Option<Cost>), String> {
    let parsed = || match text.split_once(':').map(|(min, max)| (min.trim(), max.trim())) {
        None => number(text).map(|times| (times, Some(times))),
        Some((min, max)) => {
            let min = if min.is_empty() { Cost::ZERO } else { number(min)? };
            Some((min, if is_one_of(max, &["", "any"]) { None } else { Some(number(max)?) }))
        }
    };
    match parsed() {
        Some((min, Some(max))) if min > max => Err(format!("the lower bound {min} exceeds the upper bound {max}")),
        Some(bounds) => Ok(bounds),
        None => Err(format!("bounds are written as `2`, `0:5` or `1:`, not as `{text}`")),
    }
}

impl FromStr for Each {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (columns, rest) = text.split_once('=').unwrap_or((text, "1"));
        match columns.trim() {
            "" => Err("a rule starts with the heading of a column, as in `Person=0:5`".into()),
            columns => Self::new(columns, rest),
        }
    }
}

impl fmt::Display for Each {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.columns.is_empty() {
            write!(f, "{}=", self.columns)?;
        }
        match (self.limits.min.unwrap_or_default(), self.limits.max.flatten()) {
            (min, Some(max)) if min == max => write!(f, "{min}")?,
            (min, Some(max)) => write!(f, "{min}:{max}")?,
            (min, None) => write!(f, "{min}:")?,
        }
        self.sum.iter().try_for_each(|column| write!(f, ",sum={column}"))?;
        self.limits.penalty.under.iter().try_for_each(|price| write!(f, ",under={price}"))?;
        self.limits.penalty.over.iter().try_for_each(|price| write!(f, ",over={price}"))
    }
}
