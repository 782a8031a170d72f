//! What is to be cut, and how it is cut, in the planner's terms.

use std::cmp::Reverse;
use std::str::FromStr;

use excover::Cost;
use excover::internal::printable;
use serde::{Deserialize, Serialize};

use crate::Invalid;

/// Every length and price has at most this many decimals, and is at most `LARGEST`. It then has at most 15 digits,
/// which a spreadsheet and a number in JSON keep exactly.
const DECIMALS: u32 = 6;
const LARGEST: i128 = 999_999_999;
/// The most kinds of pieces, lengths of stock, and pieces in all.
pub(super) const MOST_KINDS: usize = 10_000;
const MOST_STOCKS: usize = 1000;
pub(super) const MOST_PIECES: u32 = 1_000_000_000;

/// A length or a price in millionths, unless it is negative or past the limits.
pub(super) fn millionths(number: Cost) -> Option<u64> {
    number
        .units(DECIMALS)
        .filter(|units| (0..(LARGEST + 1) * 10i128.pow(DECIMALS)).contains(units))
        .map(|own| own as u64)
}

pub(super) fn from_millionths(units: i128) -> Cost {
    Cost::new(units, DECIMALS)
}

/// Checks a length or a price, which the message calls `what`.
pub(super) fn check_number(what: &str, number: Cost, may_be_zero: bool) -> Result<(), Invalid> {
    let rule = match millionths(number) {
        Some(units) if units > 0 || may_be_zero => return Ok(()),
        _ if number <= Cost::ZERO && may_be_zero => "must not be negative".into(),
        _ if number <= Cost::ZERO => "must be more than 0".into(),
        _ if number.decimals() > DECIMALS => format!("may have at most {DECIMALS} decimals"),
        _ => format!("may be at most {LARGEST}"),
    };
    Err(Invalid(format!("{what} {rule}, and this one is {number}")))
}

/// Some pieces that are alike.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    /// How much of the stock's length each takes.
    #[serde(with = "decimal")]
    pub width: Cost,
    /// How many there are.
    pub quantity: u32,
    /// What they are called, or nothing.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub label: String,
}

impl Piece {
    /// Pieces without a label.
    pub fn new(width: Cost, quantity: u32) -> Self {
        Self { width, quantity, label: String::new() }
    }

    /// As in `1200` or `1200 (shelf)`.
    pub(super) fn name(&self) -> String {
        if self.label.is_empty() {
            self.width.to_string()
        } else {
            format!("{} ({})", self.width, printable(&self.label))
        }
    }
}

/// A length of bar or roll that pieces are cut from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stock {
    /// Its length, in the unit of the widths.
    #[serde(with = "decimal")]
    pub length: Cost,
    /// The price of one.
    #[serde(with = "decimal", default = "one")]
    pub price: Cost,
    /// How many there are, if they may run out.
    #[serde(default)]
    pub limit: Option<u32>,
}

fn one() -> Cost {
    1.into()
}

impl Stock {
    /// Any number of this length, at a price of 1.
    pub fn new(length: Cost) -> Self {
        Self { length, price: one(), limit: None }
    }
}

/// Reads `LENGTH`, `LENGTH:PRICE`, `LENGTH:PRICE:LIMIT` or `LENGTH::LIMIT`.
impl FromStr for Stock {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let parse = || {
            let mut parts = text.splitn(3, ':').map(str::trim);
            let mut stock = Self::new(parts.next()?.parse().ok()?);
            if let Some(price) = parts.next().filter(|price| !price.is_empty()) {
                stock.price = price.parse().ok()?;
            }
            stock.limit = parts.next().map(str::parse).transpose().ok()?;
            Some(stock)
        };
        let form = "stock is written as LENGTH, LENGTH:PRICE or LENGTH:PRICE:LIMIT, such as 6000:42.50:12";
        parse().ok_or_else(|| Invalid(format!("{form}, and not as `{}`", printable(text))))
    }
}

/// What is to be cut, and from what. All lengths are in one unit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Order {
    /// The pieces. Exactly so many are cut.
    pub pieces: Vec<Piece>,
    /// The stock to choose from.
    pub stocks: Vec<Stock>,
    /// What the saw takes away between two pieces. The last piece may end flush with the stock.
    #[serde(with = "decimal", default)]
    pub kerf: Cost,
}

impl Order {
    /// The same order with one entry for each width and label, widest first, if it keeps the limits.
    pub(super) fn checked(mut self) -> Result<Self, Invalid> {
        check_number("the kerf", self.kerf, true)?;
        self.pieces.retain(|piece| piece.quantity > 0);
        self.pieces.iter().try_for_each(|piece| check_number("a width", piece.width, false))?;
        if self.pieces.iter().map(|piece| u64::from(piece.quantity)).sum::<u64>() > MOST_PIECES.into() {
            return Err(Invalid(format!("an order may have at most {MOST_PIECES} pieces")));
        }
        self.pieces.sort_by_cached_key(|piece| (Reverse(millionths(piece.width)), piece.label.clone()));
        self.pieces.dedup_by(|later, earlier| {
            let is_alike = later.width == earlier.width && later.label == earlier.label;
            if is_alike {
                earlier.quantity += later.quantity;
            }
            is_alike
        });
        if self.pieces.len() > MOST_KINDS {
            return Err(Invalid(format!("an order may have at most {MOST_KINDS} different pieces")));
        }
        if !(1..=MOST_STOCKS).contains(&self.stocks.len()) {
            return Err(Invalid(format!("an order needs from 1 to {MOST_STOCKS} lengths of stock")));
        }
        for (place, stock) in self.stocks.iter().enumerate() {
            check_number("a length of stock", stock.length, false)?;
            check_number("a price", stock.price, true)?;
            if self.stocks[..place].iter().any(|other| other.length == stock.length && other.price == stock.price) {
                return Err(Invalid(format!("the stock of length {} is given twice at one price", stock.length)));
            }
        }
        Ok(self)
    }
}

/// One way to cut a length of stock, and how often it is used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pattern {
    /// The length of the stock.
    #[serde(with = "decimal")]
    pub length: Cost,
    /// The price of one such length.
    #[serde(with = "decimal")]
    pub price: Cost,
    /// How many lengths are cut in this way.
    pub times: u32,
    /// The pieces that each gives.
    pub pieces: Vec<Piece>,
}

/// A cutting list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// The patterns, longest stock and widest pieces first.
    pub patterns: Vec<Pattern>,
}

/// For `#[serde(with)]`: a decimal is written as a number, and read from a number or a string.
mod decimal {
    use excover::Cost;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
    use serde_json::{Number, Value};

    pub fn serialize<S: Serializer>(number: &Cost, serializer: S) -> Result<S::Ok, S::Error> {
        number.to_string().parse::<Number>().map_err(ser::Error::custom)?.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Cost, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        text.parse().map_err(|_| de::Error::custom(format!("expected a number such as 12 or 4.5, not {value}")))
    }
}
