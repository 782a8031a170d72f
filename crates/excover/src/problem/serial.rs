//! How ids, decisions, costs and matrices are written in stored work. Later releases must read all of this.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::matrix::{Entry, Matrix, NO_COLOR};
use super::{Bounds, Cost, Decision, OptionId};

fn numbered<E: Error>(number: u64) -> Result<OptionId, E> {
    let index = number.checked_sub(1).filter(|&index| index < 1 << 31);
    index.map(|index| OptionId(index as u32)).ok_or_else(|| E::custom(format!("no option has the number {number}")))
}

/// An option is written as its number, from 1.
impl Serialize for OptionId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.number().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for OptionId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        numbered(u64::deserialize(deserializer)?)
    }
}

/// A decision is written as the option's number, which is negative for a ban.
impl Serialize for Decision {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let number = self.option().number() as i64;
        serializer.serialize_i64(if self.is_take() { number } else { -number })
    }
}

impl<'de> Deserialize<'de> for Decision {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = i64::deserialize(deserializer)?;
        numbered(number.unsigned_abs()).map(if number > 0 { Self::Take } else { Self::Ban })
    }
}

/// A cost is written as its units in a string and its decimals, since a bound may have more than 38 digits.
impl Serialize for Cost {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.units(self.decimals()).unwrap_or(0).to_string(), self.decimals()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Cost {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (units, decimals) = <(String, u8)>::deserialize(deserializer)?;
        Ok(Self::new(units.parse().map_err(D::Error::custom)?, decimals.into()))
    }
}

/// For `#[serde(with)]`: a number of any size as a string of digits.
pub mod digits {
    use num_bigint::BigUint;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    /// Writes the number.
    pub fn serialize<S: Serializer>(number: &BigUint, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }

    /// Reads the number.
    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BigUint, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

/// Each item is its bounds and its mark. Each option is a flat list of items, each followed by the code of its use.
#[derive(Serialize, Deserialize)]
struct StoredMatrix {
    items: Vec<(u32, u32, bool)>,
    options: Vec<Vec<u32>>,
}

impl Serialize for Matrix {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let items = self.bounds.iter().zip(&self.marked).map(|(bounds, &marked)| (bounds.min, bounds.max, marked));
        let flat = |entries: &[Entry]| entries.iter().flat_map(|entry| [entry.item, entry.code()]).collect();
        StoredMatrix { items: items.collect(), options: self.options.iter().map(flat).collect() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Matrix {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (stored, mut matrix) = (StoredMatrix::deserialize(deserializer)?, Self::default());
        for (min, max, marked) in stored.items {
            if min > max {
                return Err(D::Error::custom("an item's bounds are the wrong way round"));
            }
            matrix.add_item(Bounds::new(min, max), marked);
        }
        let mut last_use = vec![usize::MAX; matrix.item_count()];
        for (option, flat) in stored.options.iter().enumerate() {
            let (pairs, odd) = flat.as_chunks();
            let fitting = |&[item, code]: &[u32; 2]| {
                let is_new = std::mem::replace(last_use.get_mut(item as usize)?, option) != option;
                let may_have_color = matrix.bounds[item as usize].min == 0;
                Entry::of_code(item, code).filter(|entry| is_new && (entry.color() == NO_COLOR || may_have_color))
            };
            let entries: Option<Vec<Entry>> = pairs.iter().map(fitting).collect();
            let Some(entries) = entries.filter(|_| odd.is_empty()) else {
                return Err(D::Error::custom(format!("option {} does not fit the items", option + 1)));
            };
            matrix.options.push(entries);
        }
        Ok(matrix)
    }
}
